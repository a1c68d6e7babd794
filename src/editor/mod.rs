//! The document: commands, the selection, the clipboard, and one history for undo and time travel.

mod clip;
mod command;
mod document;
mod history;
pub mod recovery;
#[cfg(test)]
mod tests;

pub use clip::{Clip, random_fill};
pub use command::{Command, PasteMode, Pen};
pub use document::Document;
