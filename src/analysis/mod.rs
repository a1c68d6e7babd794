//! Finding out what a pattern does, and showing how the engine does it.

mod body;
mod cost;
mod find;
mod identify;
mod probe;
mod pursuit;
mod repeat;
mod series;
#[cfg(test)]
mod tests;
mod trend;
mod verdict;
mod walk;

pub use body::Body;
pub use cost::StepCost;
pub use find::{Found, find};
pub use identify::{DEFAULT_REACH, identify};
pub use pursuit::{Pursuit, pursue};
pub use series::{Sample, Series};
pub use verdict::{Behaviour, Verdict};
pub use walk::{MemoEntry, Recursion, Walk};
