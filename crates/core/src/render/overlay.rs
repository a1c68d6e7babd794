//! Cells that are drawn over a pattern without being part of it.

use super::palette::Colour;
use crate::tree::Plane;

/// Cells that are drawn over a pattern. In each of its colours, alpha says how much of the picture under it is hidden.
#[derive(Clone)]
pub struct Overlay {
    pub plane: Plane,
    /// The colour of every cell, unless single cells show and `by_state` has a colour for them.
    pub colour: Colour,
    /// The colour of each state, starting from state 0. It may be empty.
    pub by_state: Vec<Colour>,
}

impl Overlay {
    pub fn flat(plane: Plane, colour: Colour) -> Self {
        Self { plane, colour, by_state: Vec::new() }
    }
}

impl PartialEq for Overlay {
    fn eq(&self, other: &Self) -> bool {
        self.plane.is_same_tree(&other.plane)
            && self.colour == other.colour
            && self.by_state == other.by_state
    }
}
