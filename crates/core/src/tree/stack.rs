//! Room on the stack for walking a tree, which may be ten thousand levels deep.

use crate::geom::Level;

/// The most stack that any walk takes for one level. The engine's batches need the most.
const BYTES_PER_LEVEL: usize = 16 << 10;
/// What a walk's innermost calls need, counted in levels.
const SPARE_LEVELS: usize = 16;
/// A new stack gets this much extra, so that walks within the walk do not each need another.
const EXTRA_BYTES: usize = 1 << 20;

/// Runs a walk that recurses once for each of `level` levels, on a stack that can hold it.
pub fn with_stack<T>(level: Level, walk: impl FnOnce() -> T) -> T {
    let needed = (level as usize + SPARE_LEVELS) * BYTES_PER_LEVEL;
    stacker::maybe_grow(needed, needed + EXTRA_BYTES, walk)
}
