//! How much of the machine may be used.

use std::num::NonZero;

/// The default cap is never less than this.
const LEAST_DEFAULT_MEMORY: usize = 256 << 20;

/// How much of the machine a [`Universe`](crate::Universe) may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The memory cap in bytes, which is taken only as needed. The default is half of the machine's memory.
    pub memory: usize,
    /// The default is every core.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        let total = crate::machine::memory();
        let memory = usize::try_from(total / 2).unwrap_or(usize::MAX / 4).max(LEAST_DEFAULT_MEMORY);
        Self { memory, threads: std::thread::available_parallelism().map_or(1, NonZero::get) }
    }
}
