//! Boxes that wait for an answer. Enter takes the first button, which never loses anything, and Esc cancels.

pub mod about;
pub mod arrival;
pub mod command_palette;
pub mod entry;
pub mod export;
pub mod file_browser;
pub mod file_chooser;
pub mod file_dialog;
pub mod form;
pub mod help;
pub mod key_editor;
pub mod label;
mod pattern_list;
pub mod questions;
mod queue;
pub mod settings;
pub mod trace_picture;

pub use queue::Dialogs;
