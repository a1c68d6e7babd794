//! The two ways in which a tree holds its cells.

use super::byte_leaf::{self, BYTE_LEAF_LEVEL};
use super::leaf::{self, Axis, LEAF_LEVEL};
use super::store::{Arena, Id};
use crate::geom::Level;

/// What the leaves of a tree are. Everything above them is the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// 32×32 cells that are dead or alive.
    #[default]
    Bits,
    /// 8×8 cells with a state each. These leaves are small because a rule table works a cell at a time, so the memo
    /// beats computing a result even for much smaller squares than it does with bits.
    Bytes,
}

impl Layout {
    #[inline(always)]
    pub fn leaf_level(self) -> Level {
        match self {
            Self::Bits => LEAF_LEVEL,
            Self::Bytes => BYTE_LEAF_LEVEL,
        }
    }

    /// Starts bringing a square of `level` into the processor's cache.
    #[inline(always)]
    pub fn prefetch<'s>(self, arena: Arena<'s>, id: Id<'s>, level: Level) {
        match self {
            _ if level > self.leaf_level() => arena.prefetch_node(id),
            Self::Bits => arena.prefetch_leaf(id),
            Self::Bytes => arena.prefetch_byte_leaf(id),
        }
    }

    /// How many cells of a leaf are not in state 0.
    #[inline]
    pub(super) fn population<'s>(self, arena: Arena<'s>, leaf: Id<'s>) -> u32 {
        match self {
            Self::Bits => leaf::population(arena.leaf(leaf)),
            Self::Bytes => byte_leaf::population(arena.byte_leaf(leaf)),
        }
    }

    /// A bit for each of a leaf's columns (along x) or rows (along y) that is not empty.
    #[inline]
    pub(super) fn occupied<'s>(self, arena: Arena<'s>, leaf: Id<'s>, axis: Axis) -> u32 {
        match self {
            Self::Bits => leaf::occupied(arena.leaf(leaf), axis),
            Self::Bytes => byte_leaf::occupied(arena.byte_leaf(leaf), axis),
        }
    }

    /// The state of one cell of a leaf.
    pub fn state<'s>(self, arena: Arena<'s>, leaf: Id<'s>, x: usize, y: usize) -> u8 {
        match self {
            Self::Bits => (arena.leaf(leaf)[y] >> x & 1) as u8,
            Self::Bytes => arena.byte_leaf(leaf)[y].to_le_bytes()[x],
        }
    }
}
