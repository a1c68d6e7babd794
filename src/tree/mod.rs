//! Patterns as hash-consed quadtrees: storing, building, measuring and editing them.

mod census;
mod edit;
mod plane;
mod rows;
mod store;
mod strips;
#[cfg(test)]
mod tests;

pub use census::{Census, Tally, occupied};
pub use edit::{Mix, Symmetry};
pub use plane::{Plane, Square};
pub use rows::{Rows, Scatter};
pub use store::{
    Advance, Arena, Builder, Full, Id, LEAF_LEVEL, MOST_AT_ONCE, Node, Quad, SharedId, Store, UNIT, Usage,
    Writer, each, quad_at,
};
pub use strips::{Run, Strips};

use crate::geom::Level;

/// Runs a walk that recurses once for each of `level` levels, on a stack that can hold it.
pub fn with_stack<T>(level: Level, walk: impl FnOnce() -> T) -> T {
    let needed = (level as usize + 16) * (16 << 10);
    stacker::maybe_grow(needed, needed + (1 << 20), walk)
}
