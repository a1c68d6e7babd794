//! Boxes that wait for an answer. Enter takes the first button, which never loses anything, and Esc cancels.

pub mod command_palette;
pub mod entry;
pub mod export;
pub mod file_chooser;
pub mod form;
pub mod help;
pub mod key_editor;
pub mod label;
pub mod questions;
mod queue;
pub mod rule;

pub use queue::Dialogs;
