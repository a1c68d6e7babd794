//! What the window has for scripts: their menu, their questions, and keys and clicks in Golly's words.

pub mod dialogs;
pub mod events;
pub mod menu;
pub mod printout;
