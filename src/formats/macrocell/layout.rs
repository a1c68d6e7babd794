//! The geometry that reading and writing share.
//!
//! The file's leaves are 8×8 and the store's are 32×32, so the two smaller sizes exist only here.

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

/// Four quarters as one square of `level`, which is at most [`LEVEL_8`].
pub fn join_small([nw, ne, sw, se]: [Square8; 4], level: Level) -> Square8 {
    let half_side = 1 << (level - 1);
    let north = nw | (ne << half_side);
    let south = sw | (se << half_side);
    north | (south << (8 * half_side))
}
