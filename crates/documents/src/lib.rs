//! Open documents, the scripts that act on them, and the thread that they run on.
//!
//! It serves the package `lightcone`, and may change in any release.

pub mod document;
pub mod script;
pub mod worker;
