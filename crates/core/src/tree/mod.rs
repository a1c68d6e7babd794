//! Patterns as hash-consed quadtrees: storing, building, measuring and editing them.
//!
//! An edit visits a distinct node, or a distinct group of neighbours, only once. So it costs by the size
//! of the tree, and not by area or population.

pub mod byte_leaf;
mod cells;
mod copy;
mod cut;
mod extent;
pub mod flat;
mod layout;
mod leaf;
mod mix;
mod nearest;
mod packed_population;
mod patches;
mod plane;
mod restate;
mod rows;
mod run_count;
mod square;
mod stack;
mod store;
mod strips;
mod symmetry;

pub use cells::CellWalk;
pub use extent::{Extent, TreeSize};
pub use layout::Layout;
pub use leaf::{Axis, LEAF_LEVEL, LEAF_SIDE, occupied, population};
pub use mix::Mix;
pub use packed_population::PackedPopulation;
pub use patches::Patches;
pub use plane::Plane;
pub use rows::{Rows, Scatter};
pub use square::Square;
pub use stack::with_stack;
pub use store::{
    Advance, Arena, Bookmark, Builder, Full, HugeArray, Id, Key, MOST_AT_ONCE, Quad, SharedId, Store,
    StoreLock, UNIT, Usage, WhoseResults, Writer, Writers, each, prefetch, quad_at,
};
pub use strips::{Run, Strips};
