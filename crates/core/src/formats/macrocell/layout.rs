//! The geometry that reading and writing share.
//!
//! The file's leaves are 8×8 cells or 2×2 states, and the store's are four times as wide, so the two smaller
//! sizes of each exist only here.

use crate::geom::{Level, Point};

/// Up to 8×8 cells, a byte to a row. The lowest bit is the top-left cell.
pub type Square8 = u64;
/// 16×16 cells, by rows.
pub type Square16 = [u16; 16];

pub const LEVEL_8: Level = 3;
pub const LEVEL_16: Level = 4;

/// A root's top-left cell. Golly's tree has y pointing up, which moves it down by one.
pub fn root_origin(level: Level) -> Point {
    &Point::new(0, 1) - &Point::diagonal(level - 1)
}

/// 4×4 states, by rows. Smaller squares lie in its top-left corner.
pub type States4 = [[u8; 4]; 4];

/// What starts each line of a rule table that the file carries. Golly takes such a line for a comment.
pub const TABLE_TAG: &str = "#T ";
