//! Everything round and over the canvas. A panel reads the scene, keeps only what is its own, and returns
//! what it wants done.

pub mod bars;
pub mod canvas;
mod cards;
mod inspector;
mod library;
mod node_pictures;
pub mod palette;
mod plots;
mod quadtree;
pub mod status;
pub mod tab_strip;
pub mod timeline;
mod walk_player;

pub use cards::Cards;
pub use timeline::Scrubbing;

use crate::app::environment::Environment;

/// The panels that remember something from one frame to the next.
pub struct Panels {
    pub library: library::Library,
    pub inspector: inspector::Inspector,
    pub plots: plots::Plots,
}

impl Panels {
    pub fn new(environment: &Environment) -> Self {
        Self {
            library: library::Library::new(environment),
            inspector: inspector::Inspector::default(),
            plots: plots::Plots::default(),
        }
    }
}
