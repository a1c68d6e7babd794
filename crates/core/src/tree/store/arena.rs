//! Reading leaves and nodes. Nothing in the arena ever moves, and reading it takes no lock.

#![expect(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use super::id::{FIRST_LEAF, Id, Key, Quad, Scope, SquareKind, UNIT, each};
use super::memory::{Reservation, prefetch};
use super::node::Node;
use crate::kernel::{ByteLeaf, Leaf};

const CACHE_LINE: usize = 64;

/// A store's squares, as they can be read during the scope `'s`.
#[derive(Clone, Copy)]
pub struct Arena<'s> {
    start: *mut u8,
    scope: Scope<'s>,
}

// SAFETY: a square's cells and children never change while it has an id, and the rest of a node is atomic.
unsafe impl Send for Arena<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Arena<'_> {}

impl<'s> Arena<'s> {
    /// Makes an arena that reads a reservation's memory.
    ///
    /// # Safety
    /// Every `Id<'s>` must be of the store whose memory this is.
    pub(super) unsafe fn new(reservation: &'s Reservation) -> Self {
        Self { start: reservation.start(), scope: PhantomData }
    }

    #[inline(always)]
    pub(super) fn address(self, unit: usize) -> *mut u8 {
        self.start.wrapping_add(unit * UNIT)
    }

    #[inline(always)]
    pub(super) fn node(self, id: Id<'s>) -> &'s Node {
        assert!(id.key().0 < FIRST_LEAF, "a leaf was taken for a node");
        // SAFETY: the id names a node of this arena, which was written before its id was published and
        // is not collected during `'s`.
        unsafe { &*self.address(id.key().0 as usize).cast() }
    }

    /// A node whose cache is to be written. The empty node has none, since it is the empty leaf too.
    #[inline(always)]
    pub(super) fn writable_node(self, id: Id<'s>) -> &'s Node {
        assert!(!id.is_empty(), "the empty node has no cache");
        self.node(id)
    }

    #[inline(always)]
    pub fn leaf(self, id: Id<'s>) -> &'s Leaf {
        debug_assert!(id.is_empty() || id.key().kind() == SquareKind::Leaf, "this is no leaf of bits");
        // SAFETY: a leaf's id is valid as in `node`. Any other id leads to the arena's first bytes,
        // which are zeros and are never written.
        unsafe { &*self.address(id.key().leaf_unit()).cast() }
    }

    #[inline(always)]
    pub fn byte_leaf(self, id: Id<'s>) -> &'s ByteLeaf {
        debug_assert!(id.is_empty() || id.key().kind() == SquareKind::ByteLeaf, "this is no leaf of bytes");
        // SAFETY: as in `leaf`.
        unsafe { &*self.address(id.key().byte_leaf_unit()).cast() }
    }

    #[inline(always)]
    pub fn children(self, id: Id<'s>) -> Quad<'s> {
        // SAFETY: the collector keeps the children of every node that it keeps, and an id is only its key.
        unsafe { std::mem::transmute::<[Key; 4], Quad<'s>>(self.node(id).children) }
    }

    /// The 4×4 children of four nodes, by rows.
    #[inline(always)]
    pub fn sixteen(self, quad: Quad<'s>) -> [[Id<'s>; 4]; 4] {
        let [nw, ne, sw, se] = each(&quad, |id| self.children(*id));
        [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ]
    }

    /// Whether a node has its full result, and whether it has a short one.
    pub fn has_results(self, id: Id<'s>) -> [bool; 2] {
        self.node(id).results().map(|result| result.is_some())
    }

    /// Returns the population that [`Self::remember_population`] was given for a node, or 0 if it was given none.
    #[inline(always)]
    pub fn remembered_population(self, id: Id<'s>) -> u32 {
        self.node(id).population.load(Relaxed)
    }

    #[inline(always)]
    pub fn remember_population(self, id: Id<'s>, population: u32) {
        self.writable_node(id).population.store(population, Relaxed);
    }

    #[inline(always)]
    pub fn prefetch_node(self, id: Id<'s>) {
        self.prefetch_node_at(id.key());
    }

    #[inline(always)]
    pub fn prefetch_leaf(self, id: Id<'s>) {
        self.prefetch_leaf_at(id.key());
    }

    #[inline(always)]
    pub fn prefetch_byte_leaf(self, id: Id<'s>) {
        self.prefetch_byte_leaf_at(id.key());
    }

    #[inline(always)]
    pub(super) fn prefetch_byte_leaf_at(self, key: Key) {
        prefetch(self.address(key.byte_leaf_unit()));
    }

    #[inline(always)]
    pub(super) fn prefetch_node_at(self, key: Key) {
        prefetch(self.address(key.0 as usize));
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf_at(self, key: Key) {
        let address = self.address(key.leaf_unit());
        prefetch(address);
        prefetch(address.wrapping_add(CACHE_LINE));
    }
}
