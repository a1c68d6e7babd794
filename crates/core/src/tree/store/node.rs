//! What a node holds: four children that never change, and a cache of what is known about them.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::id::Key;

/// Which of a node's results is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// The result a quarter of the node's width in generations on, which is the furthest that the node can foresee.
    Full,
    /// The result of a shorter step, under a tag of the engine's choosing, which is never 0.
    Short(u16),
}

/// Stands in place of a result's key when nobody has computed the result.
pub(super) const MISSING: u32 = u32::MAX;
/// Stands in place of a result's key when a thread means to compute the result. This is only advice to the others.
pub(super) const CLAIMED: u32 = u32::MAX - 1;

/// A node's count of uses rises no higher than this.
pub(super) const MOST_USES: u32 = 15;

// The word `short` holds three fields, so that a result is never seen under another's tag:
//
//   63        48 47        32 31                      0
//   |   uses    |    tag     |      result's key      |
const TAG_SHIFT: u32 = 32;
const USES_SHIFT: u32 = 48;
const TAGGED_RESULT: u64 = (1 << USES_SHIFT) - 1;

/// Four children, and a cache of their results and population. Threads that race on the cache write equal values, or at
/// worst erase one that can be computed again.
#[repr(C, align(32))]
pub(super) struct Node {
    pub children: [Key; 4],
    full: AtomicU32,
    /// The population in the form that `PackedPopulation` gives it, or 0 until someone asks.
    pub population: AtomicU32,
    short: AtomicU64,
}

impl Node {
    #[inline(always)]
    pub fn new(children: [Key; 4]) -> Self {
        Self {
            children,
            full: AtomicU32::new(MISSING),
            population: AtomicU32::new(0),
            short: AtomicU64::new(MISSING.into()),
        }
    }

    /// A result's key, or [`MISSING`] or [`CLAIMED`].
    #[inline(always)]
    pub fn result(&self, advance: Advance) -> u32 {
        match advance {
            Advance::Full => self.full.load(Acquire),
            Advance::Short(tag) => {
                let tagged = self.short.load(Acquire) & TAGGED_RESULT;
                // Only the empty node is all zeros, and its result is empty under every tag.
                let matches = tagged >> TAG_SHIFT == u64::from(tag) || tagged == 0;
                if matches { tagged as u32 } else { MISSING }
            }
        }
    }

    #[inline(always)]
    pub fn set_result(&self, advance: Advance, value: u32) {
        match advance {
            Advance::Full => self.full.store(value, Release),
            Advance::Short(tag) => {
                let uses = self.short.load(Relaxed) & !TAGGED_RESULT;
                self.short.store(uses | u64::from(tag) << TAG_SHIFT | u64::from(value), Release);
            }
        }
    }

    /// The full and the short result, where they are known.
    pub fn results(&self) -> [Option<Key>; 2] {
        let values = [self.full.load(Relaxed), self.short.load(Relaxed) as u32];
        values.map(|value| (value < CLAIMED).then_some(Key(value)))
    }

    #[inline(always)]
    pub fn count_use(&self) {
        let short = self.short.load(Acquire);
        if ((short >> USES_SHIFT) as u32) < MOST_USES {
            self.short.store(short + (1 << USES_SHIFT), Release);
        }
    }

    pub fn uses(&self) -> u32 {
        (self.short.load(Relaxed) >> USES_SHIFT) as u32
    }

    /// Forgets the results that fail `keep`, and halves the count of uses.
    pub fn age(&self, keep: impl Fn(Key) -> bool) {
        let [full, short] = self.results().map(|result| result.filter(|key| keep(*key)));
        self.full.store(full.map_or(MISSING, |key| key.0), Relaxed);
        let tagged = if short.is_some() { self.short.load(Relaxed) & TAGGED_RESULT } else { MISSING.into() };
        let uses = u64::from(self.uses() / 2) << USES_SHIFT;
        self.short.store(uses | tagged, Relaxed);
    }
}
