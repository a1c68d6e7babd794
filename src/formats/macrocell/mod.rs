//! Golly's macrocell format: a quadtree, a node to a line, with 8×8 leaves.

mod read;
mod write;

pub use read::read;
pub use write::{write, write_tree};

use crate::geom::{Level, Point};

/// A root's top-left cell. Golly's tree has y pointing up, which moves it down by one.
fn root_origin(level: Level) -> Point {
    &Point::new(0, 1) - &Point::diagonal(level - 1)
}
