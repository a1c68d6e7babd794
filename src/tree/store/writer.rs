//! Finding or adding squares, from any number of threads at once.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use arrayvec::ArrayVec;

use super::blocks::{Blocks, Cursor, Full, Kind};
use super::index::{Entry, Hash, home};
use super::memory::prefetch;
use super::node::{Arena, Id, Node, Quad};
use crate::geom::Level;
use crate::kernel::Leaf;

/// The most squares that one call takes.
pub const MOST_AT_ONCE: usize = 256;

/// One thread's cursors, by kind, on cache lines of their own.
#[derive(Default)]
#[repr(align(128))]
pub struct Lane([Cursor; 2]);

/// One thread's way to add to the store. It cannot make room: when it reports [`Full`], every
/// thread must stop so that the [`Builder`](super::Builder) can.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub arena: &'a Arena,
    pub(super) slots: &'a [AtomicU64],
    pub(super) blocks: &'a Blocks,
    pub(super) lane: &'a Lane,
    /// Whether other threads may be writing too.
    pub(super) shared: bool,
}

/// The contents of a leaf or a node.
pub trait Square {
    const KIND: Kind;
    fn is_empty(&self) -> bool;
    fn hash(&self) -> Hash;
    fn prefetch(arena: &Arena, id: Id);
    fn is_at(&self, arena: &Arena, id: Id) -> bool;
    /// # Safety
    /// `slot` must be a free slot of this kind that no other thread has.
    unsafe fn write(&self, slot: *mut u8, level: Level);
}

impl Square for Quad {
    const KIND: Kind = Kind::Node;
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self[0].0 | self[1].0 | self[2].0 | self[3].0 == 0
    }
    #[inline(always)]
    fn hash(&self) -> Hash {
        Hash::of_node(self)
    }
    #[inline(always)]
    fn prefetch(arena: &Arena, id: Id) {
        arena.prefetch_node(id);
    }
    #[inline(always)]
    fn is_at(&self, arena: &Arena, id: Id) -> bool {
        arena.children(id) == *self
    }
    #[inline(always)]
    unsafe fn write(&self, slot: *mut u8, level: Level) {
        // SAFETY: the caller owns the slot, which has a node's size and alignment.
        unsafe { slot.cast::<Node>().write(Node::new(*self, level)) }
    }
}

impl Square for Leaf {
    const KIND: Kind = Kind::Leaf;
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.iter().fold(0, |any, row| any | row) == 0
    }
    #[inline(always)]
    fn hash(&self) -> Hash {
        Hash::of_leaf(self)
    }
    #[inline(always)]
    fn prefetch(arena: &Arena, id: Id) {
        arena.prefetch_leaf(id);
    }
    #[inline(always)]
    fn is_at(&self, arena: &Arena, id: Id) -> bool {
        self.iter().zip(arena.leaf(id)).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
    }
    #[inline(always)]
    unsafe fn write(&self, slot: *mut u8, _: Level) {
        // SAFETY: the caller owns the slot, which has a leaf's size.
        unsafe { slot.cast::<Leaf>().write(*self) }
    }
}

impl Writer<'_> {
    /// The id of a square.
    #[inline]
    pub fn intern<S: Square>(&self, square: &S, level: Level) -> Result<Id, Full> {
        if square.is_empty() {
            return Ok(Id::EMPTY);
        }
        let hash = square.hash();
        self.probe(square, level, hash, home(hash, self.slots.len()))
    }

    /// The ids of many squares.
    ///
    /// A look-up waits on memory twice: for its slot, and for the square that the slot names.
    /// Taking all the squares through each stage in turn lets those waits overlap.
    #[inline]
    pub fn intern_all<S: Square>(&self, squares: &[S], level: Level, ids: &mut [Id]) -> Result<(), Full> {
        let mut searches = ArrayVec::<(u32, Hash, usize), MOST_AT_ONCE>::new();
        for (i, (square, id)) in squares.iter().zip(&mut *ids).enumerate() {
            *id = Id::EMPTY;
            let hash = square.hash();
            let at = home(hash, self.slots.len());
            prefetch(self.slots.as_ptr().wrapping_add(at));
            // An empty square is dropped again, which is cheaper than a branch that cannot be predicted.
            searches.push((i as u32, hash, at));
            searches.truncate(searches.len() - usize::from(square.is_empty()));
        }
        for (_, hash, at) in &mut searches {
            loop {
                let entry = Entry(self.slots[*at].load(Relaxed));
                if (entry.0 == 0) | (entry.hash() == *hash) {
                    S::prefetch(self.arena, entry.id());
                    break;
                }
                *at = self.after(*at);
            }
        }
        for &(i, hash, at) in &searches {
            ids[i as usize] = self.probe(&squares[i as usize], level, hash, at)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// Ends, because no more slots are handed out than leave the index with vacancies.
    #[inline(always)]
    fn probe<S: Square>(&self, square: &S, level: Level, hash: Hash, mut at: usize) -> Result<Id, Full> {
        loop {
            let slot = &self.slots[at];
            let mut entry = Entry(slot.load(Acquire));
            if entry.0 == 0 {
                let cursor = &self.lane.0[S::KIND as usize];
                let id = cursor.peek(self.blocks, S::KIND)?;
                // SAFETY: the slot is free and in this thread's block, and has not been published.
                unsafe { square.write(self.arena.address(id), level) };
                let new = Entry::new(hash, id).0;
                let outcome = if self.shared {
                    slot.compare_exchange(0, new, Release, Acquire)
                } else {
                    slot.store(new, Release);
                    Ok(0)
                };
                match outcome {
                    Ok(_) => {
                        cursor.advance();
                        prefetch(self.arena.address(id).wrapping_add(512));
                        return Ok(id);
                    }
                    Err(winner) => entry = Entry(winner),
                }
            }
            if entry.hash() == hash && square.is_at(self.arena, entry.id()) {
                return Ok(entry.id());
            }
            at = self.after(at);
        }
    }
}
