//! Rules, the quadtree, the engine, the formats, and all else that works on a pattern.
//!
//! It serves the package `lightcone`, whose library shows the part that is offered to users. The rest may change in
//! any release.

pub mod analysis;
pub mod circuits;
pub mod control;
pub mod count;
pub mod draft;
pub mod editor;
pub mod engine;
pub mod error;
pub mod export;
pub mod formats;
pub mod geom;
pub mod golly;
pub mod kernel;
pub mod light_cone;
pub mod machine;
pub mod objects;
pub mod options;
pub mod pattern;
pub mod render;
pub mod rule;
pub mod signals;
pub mod solve;
pub mod soups;
pub mod tree;
pub mod universe;
pub mod velocity;
