//! Finding out what a pattern does, and showing how the engine does it.

mod identify;
mod repeat;
mod series;
#[cfg(test)]
mod tests;
mod trend;
mod walk;

pub use identify::{DEFAULT_REACH, Kind, Verdict, identify};
pub use series::{Sample, Series, Work};
pub use walk::{Entry, Recursion, Walk};
