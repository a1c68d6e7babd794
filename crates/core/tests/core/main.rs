//! The tests that run patterns, most of them beside the plain set of cells in the crate `naive`.
//!
//! They stand outside the library so that its optimised code is compiled only once.

mod analysis;
mod census;
mod circuits;
mod claims;
mod editor;
mod engine;
mod engine_ships;
mod engine_states;
mod export;
mod format_states;
mod formats;
mod kernel;
mod kit;
mod nest;
mod objects;
mod render;
mod routes;
mod rule;
mod solve;
mod soups;
mod tree;
