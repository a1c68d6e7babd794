//! The bars and strips round the canvas, and the plots. A panel reads the scene, keeps only what is its own, and
//! returns what it wants done.

pub mod bars;
pub mod cards;
pub mod info;
pub mod palette;
pub mod plots;

pub mod rule;
mod rule_explorer;
mod speed_slider;
pub mod status;
pub mod tab_strip;
pub mod timeline;
pub mod toolbar;
pub mod tour;
mod trip;
pub mod welcome;

pub use cards::Cards;
pub use timeline::Scrubbing;
