//! The window: tabs, a canvas, the bars around it, and the panels that fold away.
//!
//! A frame goes one way. The window shows each panel a read-only `Scene` of the front tab. Panels return `Intent`s,
//! which `window::perform` carries out, mostly by sending a message to a document. The worker's replies come back
//! through `window::replies`.
//!
//! Each folder uses only those above it:
//!
//! | Folder | Job |
//! |---|---|
//! | `model` | What every panel may read and ask for: actions, menus, keys, settings, the view, the scene and intents |
//! | `dialogs` | The boxes that wait for an answer |
//! | `inspector`, `library`, `lab`, `solve`, `scripts` | A feature each, with its panels and whatever it does in the background |
//! | `canvas` | The pointer over the cells, and what is drawn on top of them |
//! | `panels` | The bars and strips round the canvas, and the plots |
//! | `tabs` | A tab, the row of them, and closing them |
//! | `window` | All of those together, and carrying out what they ask for |
//! | `shell` | The real window and its graphics. Nothing else needs a display |

#![cfg(feature = "gui")]

mod building;
mod canvas;
mod dialogs;
mod inspector;
mod lab;
mod library;
mod model;
mod panels;
mod scripts;
mod shell;
mod solve;
mod tabs;
#[cfg(test)]
mod tests;
mod window;

pub use shell::run;
