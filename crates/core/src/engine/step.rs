//! One step through the memo, and which of a node's results it needs.

use crate::geom::Level;
use crate::pattern::layout_of;
use crate::rule::Law;
use crate::tree::{Advance, Layout};

/// The tag of a short result for an odd step. The tags for even steps follow it, in order of length.
const ODD_TAG: u16 = 1;
/// A rule with a longer radius than this does not use the memo, because a square that can foresee even two generations
/// is too large to turn up twice.
const LONGEST_MEMOISED_RADIUS: usize = 64;
/// Under a rule of longer range, the recursion's base is never below this level, because each window of cells has much
/// overhead.
const LOWEST_RANGE_BASE: Level = 5;

/// The sizes at which a law's recursion works.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub layout: Layout,
    /// Nodes of this level get their full results from the kernel.
    pub base: Level,
    /// Nothing travels faster than 2 to this power cells a generation.
    pub speed_log2: u32,
}

impl Scale {
    /// Returns the scale of a law, or `None` if the law never uses the memo.
    pub fn of(law: &Law) -> Option<Self> {
        let layout = layout_of(law);
        let speed_log2 = law.radius().next_power_of_two().ilog2();
        let base = match law {
            _ if law.radius() > LONGEST_MEMOISED_RADIUS => return None,
            // A full result is then an even number of generations on, as a law that alternates needs.
            Law::Range(_) => (speed_log2 + 3).max(LOWEST_RANGE_BASE),
            _ => layout.leaf_level() + 1,
        };
        Some(Self { layout, base, speed_log2 })
    }

    /// The lowest level that can take a short step, which goes straight to the kernel.
    pub fn lowest_stepped(self) -> Level {
        self.base + 1
    }

    /// Returns the base-2 logarithm of how many generations a node of `level` can foresee.
    pub fn foresight_log2(self, level: Level) -> u32 {
        level - 2 - self.speed_log2
    }
}

/// A step of 2^`log2` generations.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub log2: u32,
    /// Whether this is the single generation that takes a rule with two tables on from an odd generation. Every other
    /// step starts from an even one.
    pub odd: bool,
}

impl Step {
    pub fn even(log2: u32) -> Self {
        Self { log2, odd: false }
    }

    /// Which of its results a node of `level` gives for this step.
    pub fn advance(self, level: Level, scale: Scale) -> Advance {
        if level <= scale.base || scale.foresight_log2(level) <= self.log2 {
            Advance::Full
        } else if self.odd {
            Advance::Short(ODD_TAG)
        } else {
            Advance::Short(ODD_TAG + 1 + self.log2 as u16)
        }
    }
}
