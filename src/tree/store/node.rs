//! What a node holds, and where it lives.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::memory::{Region, prefetch};
use crate::geom::Level;
use crate::kernel::Leaf;

/// Leaves are 32 cells wide.
pub const LEAF_LEVEL: Level = 5;

/// The bytes of a node. A leaf takes four such units.
pub const UNIT: usize = 32;

/// A leaf or a node: its place in the arena. Equal squares have equal ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Id(pub(super) u32);

/// Four squares, in the order north-west, north-east, south-west, south-east.
pub type Quad = [Id; 4];

impl Id {
    /// Empty space, at every level. The arena starts with zeros, so this reads as an empty
    /// leaf, and as a node whose children and result are empty.
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// A place where one thread leaves an id for another.
#[derive(Default)]
pub struct SharedId(AtomicU32);

impl SharedId {
    pub fn set(&self, id: Id) {
        self.0.store(id.0, Relaxed);
    }

    pub fn take(&self) -> Option<Id> {
        Some(Id(self.0.swap(0, Relaxed))).filter(|id| !id.is_empty())
    }
}

/// Which of a node's results is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// A quarter of its width, the most that the node can foresee.
    Full,
    /// A shorter step, under a tag from 1 to 16382 of the engine's choosing.
    Short(u16),
}

/// A result; or a thread's claim that it means to compute one, which is only advice; or neither.
#[derive(Clone, Copy)]
pub struct Memo(u32);

impl Memo {
    #[inline(always)]
    pub fn known(self) -> Option<Id> {
        (self.0 < CLAIMED).then_some(Id(self.0))
    }

    #[inline(always)]
    pub fn or_empty(self) -> Id {
        std::hint::select_unpredictable(self.0 < CLAIMED, Id(self.0), Id::EMPTY)
    }

    #[inline(always)]
    pub fn is_missing(self) -> bool {
        self.0 == MISSING
    }
}

const MISSING: u32 = u32::MAX;
const CLAIMED: u32 = u32::MAX - 1;
const TAG_SHIFT: u32 = 32;
const USES_SHIFT: u32 = 46;
const LEVEL_SHIFT: u32 = 50;
const SHORT_MASK: u64 = (1 << USES_SHIFT) - 1;
pub const MOST_USES: u32 = 15;

/// A square of level 6 or more. Its children never change. The rest is cache, where threads that
/// race write equal values, or at worst erase one that can be computed again.
#[repr(C, align(32))]
pub struct Node {
    pub children: Quad,
    full: AtomicU32,
    /// A [`Tally`](crate::tree::Tally), or 0 until someone asks.
    pub(in crate::tree) tally: AtomicU32,
    /// From the low end: a short result, its tag, a count of recent uses, and the level.
    /// One word, so that a result is never seen under another's tag.
    packed: AtomicU64,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(children: Quad, level: Level) -> Self {
        let packed = AtomicU64::new(u64::from(level) << LEVEL_SHIFT | u64::from(MISSING));
        Self { children, full: AtomicU32::new(MISSING), tally: AtomicU32::new(0), packed }
    }

    pub(super) fn level(&self) -> Level {
        (self.packed.load(Relaxed) >> LEVEL_SHIFT) as Level
    }

    #[inline(always)]
    pub fn memo(&self, advance: Advance) -> Memo {
        let value = match advance {
            Advance::Full => self.full.load(Acquire),
            Advance::Short(tag) => match self.packed.load(Acquire) & SHORT_MASK {
                // Only the empty node is all zeros.
                short if short >> TAG_SHIFT == u64::from(tag) || short == 0 => short as u32,
                _ => MISSING,
            },
        };
        Memo(value)
    }

    #[inline(always)]
    fn set(&self, advance: Advance, value: u32) {
        match advance {
            Advance::Full => self.full.store(value, Release),
            Advance::Short(tag) => {
                let rest = self.packed.load(Relaxed) & !SHORT_MASK;
                self.packed.store(rest | u64::from(tag) << TAG_SHIFT | u64::from(value), Release);
            }
        }
    }

    #[inline(always)]
    pub fn remember(&self, advance: Advance, result: Id) {
        self.set(advance, result.0);
    }

    #[inline(always)]
    pub fn claim(&self, advance: Advance) {
        self.set(advance, CLAIMED);
    }

    pub fn withdraw_claim(&self, advance: Advance) {
        if self.memo(advance).0 == CLAIMED {
            self.set(advance, MISSING);
        }
    }

    /// Notes that a result of this node saved work, which makes the collector keener to keep it.
    #[inline(always)]
    pub fn count_use(&self) {
        let packed = self.packed.load(Acquire);
        if packed != 0 && (packed >> USES_SHIFT) as u32 & MOST_USES < MOST_USES {
            self.packed.store(packed + (1 << USES_SHIFT), Release);
        }
    }

    pub(super) fn uses(&self) -> u32 {
        (self.packed.load(Relaxed) >> USES_SHIFT) as u32 & MOST_USES
    }

    /// The full and the short result.
    pub fn results(&self) -> [Option<Id>; 2] {
        [self.full.load(Relaxed), self.packed.load(Relaxed) as u32].map(|id| (id < CLAIMED).then_some(Id(id)))
    }

    /// Forgets the results that fail `keep`, and halves the count of uses.
    pub(super) fn age(&self, keep: impl Fn(Id) -> bool) {
        let [full, short] = self.results().map(|result| result.filter(|id| keep(*id)));
        self.full.store(full.map_or(MISSING, |id| id.0), Relaxed);
        let short = if short.is_some() { self.packed.load(Relaxed) & SHORT_MASK } else { MISSING.into() };
        let rest = u64::from(self.level()) << LEVEL_SHIFT | u64::from(self.uses() / 2) << USES_SHIFT;
        self.packed.store(rest | short, Relaxed);
    }
}

/// Where leaves and nodes live. Nothing in it ever moves, and reading it takes no lock.
///
/// Its readers rely on one rule, which the whole crate keeps: an id is used only with the store
/// that made it, and only while it is safe from the collector. That is, while it lies under a
/// [`Root`](super::Root), or while the [`Builder`](super::Builder) that found it has not collected.
pub struct Arena(pub(super) Region);

impl Arena {
    #[inline(always)]
    pub(super) fn address(&self, id: Id) -> *mut u8 {
        debug_assert!((id.0 as usize) < self.0.len() / UNIT);
        self.0.start().wrapping_add(id.0 as usize * UNIT)
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        // SAFETY: ids are in bounds and aligned. A slot is written before its id is published,
        // and by the rule above it is not reused while the id is in use.
        unsafe { &*self.address(id).cast() }
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        // SAFETY: as in `node`.
        unsafe { &*self.address(id).cast() }
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        self.node(id).children
    }

    /// The 4×4 children of four nodes, by rows.
    #[inline(always)]
    pub fn sixteen(&self, quad: Quad) -> [[Id; 4]; 4] {
        let [a, b, c, d] = each(&quad, |id| self.children(*id));
        [
            [a[0], a[1], b[0], b[1]],
            [a[2], a[3], b[2], b[3]],
            [c[0], c[1], d[0], d[1]],
            [c[2], c[3], d[2], d[3]],
        ]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        prefetch(self.address(id));
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        prefetch(self.address(id));
        prefetch(self.address(id).wrapping_add(64));
    }
}

/// The 2×2 part of a grid whose first entry is in column `x` of row `y`.
#[inline(always)]
pub fn quad_at<const N: usize>(grid: &[[Id; N]; N], x: usize, y: usize) -> Quad {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

/// `array::map`, which the compiler does not always inline.
#[inline(always)]
pub fn each<T, U: Copy, const N: usize>(items: &[T; N], map: impl Fn(&T) -> U) -> [U; N] {
    let mut mapped = [map(&items[0]); N];
    for i in 1..N {
        mapped[i] = map(&items[i]);
    }
    mapped
}
