//! Editing a pattern: commands, the selection, and one history for undo and time travel.

mod apply;
mod clip;
mod command;
pub mod edits;
mod history;
pub mod labels;
mod region;
mod shapes;
mod to_start;

pub use apply::{Editor, Lifted};
pub use clip::{Clip, PasteMode};
pub use command::{Command, Pen};
pub use history::{History, Moment, Revision, UndoGroup};
pub use region::Region;
pub use shapes::{random_fill, random_states};
