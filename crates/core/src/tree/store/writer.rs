//! Finding or adding squares, and keeping their results, from any number of threads at once.

#![expect(unsafe_code)]

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::arena::Arena;
use super::blocks::{Blocks, Cursor, Full};
use super::hash::{Address, Hash};
use super::id::{Id, Key, Quad, Scope, SquareKind, each};
use super::index::{Bucket, bucket_after};
use super::mark_bits::{MarkBits, set_bits};
use super::memory::{Reservation, prefetch};
use super::node::{Advance, CLAIMED, MISSING, Node};
use crate::kernel::{ByteLeaf, Leaf};

/// The most squares that one call takes.
pub const MOST_AT_ONCE: usize = 256;
/// Slots are filled in order, so the memory this many bytes ahead of a new square is fetched early.
const WRITE_AHEAD: usize = 512;

/// One thread's cursors, by kind, on cache lines of their own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Allocator([Cursor; SquareKind::COUNT]);

impl Allocator {
    /// Adds to `squares` every square that this allocator's thread has placed since the last collection.
    pub fn add_to(&self, squares: &mut MarkBits) {
        for (cursor, kind) in self.0.iter().zip(SquareKind::ALL) {
            cursor.add_to(squares, kind);
        }
    }
}

/// What the memo has for one of a node's results: the result, a thread's claim on it, or nothing.
#[derive(Clone, Copy)]
pub struct Memo<'s>(u32, Scope<'s>);

impl<'s> Memo<'s> {
    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.0 < CLAIMED
    }

    /// Whether the result is neither known nor claimed.
    #[inline(always)]
    pub fn is_missing(self) -> bool {
        self.0 == MISSING
    }

    #[inline(always)]
    pub fn known(self) -> Option<Id<'s>> {
        self.is_known().then(|| self.or_empty())
    }

    /// The result if it is known, and otherwise the empty square, without a branch.
    #[inline(always)]
    pub fn or_empty(self) -> Id<'s> {
        let key = select_unpredictable(self.is_known(), Key(self.0), Key::EMPTY);
        // SAFETY: a collection erases every result that it frees, and none runs while there is a writer.
        unsafe { Id::new(key) }
    }
}

/// The contents of a leaf or a node.
trait Contents<'s> {
    const KIND: SquareKind;
    fn is_empty(&self) -> bool;
    fn hash(&self) -> Hash;
    fn prefetch(arena: Arena<'s>, key: Key);
    fn is_at(&self, arena: Arena<'s>, id: Id<'s>) -> bool;
    /// # Safety
    /// `slot` must be a free slot of this kind that no other thread has.
    unsafe fn write(&self, slot: *mut u8);
}

impl<'s> Contents<'s> for Quad<'s> {
    const KIND: SquareKind = SquareKind::Node;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self[0].key().0 | self[1].key().0 | self[2].key().0 | self[3].key().0 == 0
    }

    #[inline(always)]
    fn hash(&self) -> Hash {
        Hash::of_node(each(self, |id| id.key()))
    }

    #[inline(always)]
    fn prefetch(arena: Arena<'s>, key: Key) {
        arena.prefetch_node_at(key);
    }

    #[inline(always)]
    fn is_at(&self, arena: Arena<'s>, id: Id<'s>) -> bool {
        let whole = |quad: &Quad| bytemuck::cast::<[u32; 4], u128>(each(quad, |id| id.key().0));
        whole(&arena.children(id)) == whole(self)
    }

    #[inline(always)]
    unsafe fn write(&self, slot: *mut u8) {
        // SAFETY: the caller owns the slot, which has a node's size and alignment.
        unsafe { slot.cast::<Node>().write(Node::new(each(self, |id| id.key()))) }
    }
}

impl<'s> Contents<'s> for Leaf {
    const KIND: SquareKind = SquareKind::Leaf;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.iter().fold(0, |any, row| any | row) == 0
    }

    #[inline(always)]
    fn hash(&self) -> Hash {
        Hash::of_leaf::<16>(bytemuck::cast(*self))
    }

    #[inline(always)]
    fn prefetch(arena: Arena<'s>, key: Key) {
        arena.prefetch_leaf_at(key);
    }

    #[inline(always)]
    fn is_at(&self, arena: Arena<'s>, id: Id<'s>) -> bool {
        self.iter().zip(arena.leaf(id)).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
    }

    #[inline(always)]
    unsafe fn write(&self, slot: *mut u8) {
        // SAFETY: the caller owns the slot, which has a leaf's size.
        unsafe { slot.cast::<Leaf>().write(*self) }
    }
}

impl<'s> Contents<'s> for ByteLeaf {
    const KIND: SquareKind = SquareKind::ByteLeaf;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.iter().fold(0, |any, row| any | row) == 0
    }

    #[inline(always)]
    fn hash(&self) -> Hash {
        Hash::of_leaf(*self)
    }

    #[inline(always)]
    fn prefetch(arena: Arena<'s>, key: Key) {
        arena.prefetch_byte_leaf_at(key);
    }

    #[inline(always)]
    fn is_at(&self, arena: Arena<'s>, id: Id<'s>) -> bool {
        self.iter().zip(arena.byte_leaf(id)).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
    }

    #[inline(always)]
    unsafe fn write(&self, slot: *mut u8) {
        // SAFETY: the caller owns the slot, which has this leaf's size and alignment.
        unsafe { slot.cast::<ByteLeaf>().write(*self) }
    }
}

/// What the writers of one store have in common, for as long as `'w` holds its index in place.
#[derive(Clone, Copy)]
pub(super) struct Tables<'w, 's> {
    pub arena: Arena<'s>,
    pub reservation: &'w Reservation,
    pub buckets: &'w [Bucket],
    pub blocks: &'w Blocks,
}

/// One thread's way to add to the store. It cannot make room: when it reports [`Full`], every thread
/// must stop so that the builder or the collector can.
#[derive(Clone, Copy)]
pub struct Writer<'w, 's> {
    tables: Tables<'w, 's>,
    allocator: &'w Allocator,
    has_company: bool,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl<'w, 's> Writer<'w, 's> {
    /// # Safety
    /// During `'w` no other thread may use `allocator`, nor write at all unless `has_company`.
    #[inline(always)]
    pub(super) unsafe fn new(tables: Tables<'w, 's>, allocator: &'w Allocator, has_company: bool) -> Self {
        Self { tables, allocator, has_company, stays_on_its_thread: PhantomData }
    }

    #[inline(always)]
    pub fn arena(&self) -> Arena<'s> {
        self.tables.arena
    }

    #[inline(always)]
    pub fn memo(&self, node: Id<'s>, advance: Advance) -> Memo<'s> {
        Memo(self.arena().node(node).result(advance), PhantomData)
    }

    #[inline(always)]
    pub fn remember(&self, node: Id<'s>, advance: Advance, result: Id<'s>) {
        self.arena().writable_node(node).set_result(advance, result.key().0);
    }

    /// Tells the other threads that this one means to compute a result.
    #[inline(always)]
    pub fn claim(&self, node: Id<'s>, advance: Advance) {
        self.arena().writable_node(node).set_result(advance, CLAIMED);
    }

    pub fn withdraw_claim(&self, node: Id<'s>, advance: Advance) {
        if self.memo(node, advance).0 == CLAIMED {
            self.arena().writable_node(node).set_result(advance, MISSING);
        }
    }

    /// Notes that a result of this node saved work, which makes the collector keener to keep it.
    #[inline(always)]
    pub fn count_use(&self, node: Id<'s>) {
        if !node.is_empty() {
            self.arena().writable_node(node).count_use();
        }
    }

    #[inline]
    pub fn node(&self, children: &Quad<'s>) -> Result<Id<'s>, Full> {
        self.intern(children)
    }

    #[inline]
    pub fn leaf(&self, leaf: &Leaf) -> Result<Id<'s>, Full> {
        self.intern(leaf)
    }

    #[inline]
    pub fn byte_leaf(&self, leaf: &ByteLeaf) -> Result<Id<'s>, Full> {
        self.intern(leaf)
    }

    /// Finds or adds up to [`MOST_AT_ONCE`] leaves of bytes, and writes their ids to `ids`.
    #[inline]
    pub fn byte_leaves(&self, leaves: &[ByteLeaf], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(leaves, ids)
    }

    /// Finds or adds up to [`MOST_AT_ONCE`] nodes, and writes their ids to `ids`.
    #[inline]
    pub fn nodes(&self, quads: &[Quad<'s>], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(quads, ids)
    }

    /// Finds or adds up to [`MOST_AT_ONCE`] leaves of bits, and writes their ids to `ids`.
    #[inline]
    pub fn leaves(&self, leaves: &[Leaf], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(leaves, ids)
    }

    #[inline]
    fn intern<C: Contents<'s>>(&self, square: &C) -> Result<Id<'s>, Full> {
        if square.is_empty() {
            return Ok(Id::EMPTY);
        }
        self.find_or_add(square, square.hash().address(self.tables.buckets.len()))
    }

    /// Finds or adds many squares at once, and writes their ids to `ids`.
    ///
    /// A look-up waits on memory twice: for its bucket, and for the square that the bucket names. Taking all the
    /// squares through each stage in turn lets those waits overlap. Most are found at the first try, but no processor
    /// could predict which, so these stages have no branches.
    #[inline]
    fn intern_all<C: Contents<'s>>(&self, squares: &[C], ids: &mut [Id<'s>]) -> Result<(), Full> {
        let Tables { arena, buckets, .. } = self.tables;
        let ids = &mut ids[..squares.len()];
        let mut addresses = ArrayVec::<Address, MOST_AT_ONCE>::new();
        addresses.extend(squares.iter().map(|square| {
            let address = square.hash().address(buckets.len());
            prefetch(buckets.as_ptr().wrapping_add(address.bucket as usize));
            address
        }));
        for ((square, address), id) in squares.iter().zip(&addresses).zip(&mut *ids) {
            let likeliest = buckets[address.bucket as usize].likeliest(address.tag).if_of_kind(C::KIND);
            let key = select_unpredictable(square.is_empty(), Key::EMPTY, likeliest);
            C::prefetch(arena, key);
            // SAFETY: the index holds only squares that have been written and not collected.
            *id = unsafe { Id::new(key) };
        }
        for start in (0..squares.len()).step_by(u64::BITS as usize) {
            let mut not_found = 0u64;
            for (square, id) in squares[start..].iter().zip(&ids[start..]).take(u64::BITS as usize).rev() {
                not_found = not_found << 1 | u64::from(!square.is_at(arena, *id));
            }
            for position in set_bits(not_found).map(|bit| start + bit as usize) {
                ids[position] = self.find_or_add(&squares[position], addresses[position])?;
            }
        }
        Ok(())
    }

    /// Returns a square's id, adding the square if it is new. The search always ends, because the blocks never hand out
    /// so many squares that the index has no vacant entry.
    #[inline(always)]
    fn find_or_add<C: Contents<'s>>(&self, square: &C, address: Address) -> Result<Id<'s>, Full> {
        let Tables { arena, reservation, buckets, blocks } = self.tables;
        let mut at = address.bucket as usize;
        loop {
            let bucket = &buckets[at];
            let seen = bucket.tags();
            for entry in seen.matching(address.tag) {
                // SAFETY: the index holds only squares that have been written and not collected.
                let id = unsafe { Id::new(bucket.key(entry).if_of_kind(C::KIND)) };
                if square.is_at(arena, id) {
                    return Ok(id);
                }
            }
            let Some(entry) = seen.first_vacant() else {
                at = bucket_after(buckets, at);
                continue;
            };
            let cursor = &self.allocator.0[C::KIND as usize];
            let key = cursor.peek(blocks, reservation, C::KIND)?;
            let slot = arena.address(match C::KIND {
                SquareKind::Node => key.0 as usize,
                SquareKind::Leaf => key.leaf_unit(),
                SquareKind::ByteLeaf => key.byte_leaf_unit(),
            });
            // SAFETY: the slot is free and in this thread's block, and has not been published.
            unsafe { square.write(slot) };
            if bucket.try_add(seen, entry, (address.tag, key), self.has_company) {
                cursor.advance();
                prefetch(slot.wrapping_add(WRITE_AHEAD));
                // SAFETY: the square has just been written, and no collection runs during `'s`.
                return Ok(unsafe { Id::new(key) });
            }
        }
    }
}
