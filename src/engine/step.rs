//! One step through the memo, and which of a node's results it needs.

use crate::geom::Level;
use crate::tree::{Advance, LEAF_LEVEL};

/// The lowest level that can take a short step: 4×4 leaves, which go straight to the kernel.
pub const LOWEST_STEPPED: Level = LEAF_LEVEL + 2;

/// The tag of a short result for an odd step. Those of the others follow it, in order of length.
const ODD_TAG: u16 = 1;

/// A step of 2^`log2` generations.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub log2: u32,
    /// It is the one generation that takes a rule with two tables on from an odd generation. Every other
    /// step starts from an even one.
    pub odd: bool,
}

impl Step {
    pub fn even(log2: u32) -> Self {
        Self { log2, odd: false }
    }

    /// Which of its results a node of `level` gives for this step.
    pub fn advance(self, level: Level) -> Advance {
        let needs_all_it_can_foresee = level <= self.log2 + 2;
        if level < LOWEST_STEPPED || needs_all_it_can_foresee {
            Advance::Full
        } else if self.odd {
            Advance::Short(ODD_TAG)
        } else {
            Advance::Short(ODD_TAG + 1 + self.log2 as u16)
        }
    }
}
