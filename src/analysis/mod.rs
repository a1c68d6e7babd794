//! Finding out what a pattern does, and showing how the engine does it.

mod cost;
mod identify;
mod probe;
mod repeat;
mod series;
#[cfg(test)]
mod tests;
mod trend;
mod verdict;
mod walk;

pub use cost::StepCost;
pub use identify::{DEFAULT_REACH, identify};
pub use series::{Sample, Series};
pub use verdict::{Behaviour, Verdict};
pub use walk::{MemoEntry, Recursion, Walk};
