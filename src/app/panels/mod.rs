//! Everything round and over the canvas.

mod bars;
mod cards;
mod inspector;
mod library;
mod plots;
mod quadtree;
mod status;
mod timeline;

pub use cards::{Notices, Severity};
pub use inspector::Inspector;
pub use library::Library;
pub use plots::Plots;
pub use timeline::Timeline;
