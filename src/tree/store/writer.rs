//! Finding or adding squares, and keeping their results, from any number of threads at once.

use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use arrayvec::ArrayVec;

use super::arena::Arena;
use super::blocks::{Blocks, Cursor, Full};
use super::id::{Id, Key, Quad, Scope, SquareKind, each};
use super::index::{Entry, Hash};
use super::memory::{Region, prefetch};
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

/// What the memo has for one of a node's results: the result, a thread's claim on it, or nothing.
#[derive(Clone, Copy)]
pub struct Memo<'s>(u32, Scope<'s>);

impl<'s> Memo<'s> {
    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.0 < CLAIMED
    }

    /// Neither known nor claimed.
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
        let key = std::hint::select_unpredictable(self.is_known(), Key(self.0), Key::EMPTY);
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
        let words = |quad: &Quad| bytemuck::cast::<[u32; 4], [u64; 2]>(each(quad, |id| id.key().0));
        words(&arena.children(id)) == words(self)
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
        Hash::of_leaf::<16>(bytemuck::cast(*self), Self::KIND)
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
        Hash::of_leaf(*self, Self::KIND)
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
    pub region: &'w Region,
    pub slots: &'w [AtomicU64],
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

/// A look-up that is under way.
struct Search {
    /// Which of the squares it is for.
    position: u32,
    hash: Hash,
    /// The slot to look at next.
    slot: usize,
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

    /// Fills `ids` with those of up to [`MOST_AT_ONCE`] leaves of bytes.
    #[inline]
    pub fn byte_leaves(&self, leaves: &[ByteLeaf], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(leaves, ids)
    }

    /// Fills `ids` with those of up to [`MOST_AT_ONCE`] nodes.
    #[inline]
    pub fn nodes(&self, quads: &[Quad<'s>], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(quads, ids)
    }

    /// Fills `ids` with those of up to [`MOST_AT_ONCE`] leaves.
    #[inline]
    pub fn leaves(&self, leaves: &[Leaf], ids: &mut [Id<'s>]) -> Result<(), Full> {
        self.intern_all(leaves, ids)
    }

    #[inline]
    fn intern<C: Contents<'s>>(&self, square: &C) -> Result<Id<'s>, Full> {
        if square.is_empty() {
            return Ok(Id::EMPTY);
        }
        let hash = square.hash();
        self.find_or_add(square, hash, hash.home(self.tables.slots.len()))
    }

    /// A look-up waits on memory twice: for its slot, and for the square that the slot names. Taking
    /// all the squares through each stage in turn lets those waits overlap.
    #[inline]
    fn intern_all<C: Contents<'s>>(&self, squares: &[C], ids: &mut [Id<'s>]) -> Result<(), Full> {
        let slots = self.tables.slots;
        let mut searches = ArrayVec::<Search, MOST_AT_ONCE>::new();
        for (position, (square, id)) in squares.iter().zip(&mut *ids).enumerate() {
            *id = Id::EMPTY;
            let hash = square.hash();
            let slot = hash.home(slots.len());
            prefetch(slots.as_ptr().wrapping_add(slot));
            // An empty square is dropped again, which is cheaper than a branch that cannot be predicted.
            searches.push(Search { position: position as u32, hash, slot });
            searches.truncate(searches.len() - usize::from(square.is_empty()));
        }
        for search in &mut searches {
            loop {
                let entry = Entry(slots[search.slot].load(Relaxed));
                if entry.is_vacant() | (entry.hash() == search.hash) {
                    C::prefetch(self.arena(), entry.key());
                    break;
                }
                search.slot = self.slot_after(search.slot);
            }
        }
        for search in &searches {
            let position = search.position as usize;
            ids[position] = self.find_or_add(&squares[position], search.hash, search.slot)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn slot_after(&self, at: usize) -> usize {
        if at + 1 == self.tables.slots.len() { 0 } else { at + 1 }
    }

    /// Probes from the slot `at`. It ends, because the blocks never hand out so many squares that the
    /// index has no vacant slot.
    #[inline(always)]
    fn find_or_add<C: Contents<'s>>(&self, square: &C, hash: Hash, mut at: usize) -> Result<Id<'s>, Full> {
        let Tables { arena, region, slots, blocks } = self.tables;
        loop {
            let slot = &slots[at];
            let mut entry = Entry(slot.load(Acquire));
            if entry.is_vacant() {
                let cursor = &self.allocator.0[C::KIND as usize];
                let key = cursor.peek(blocks, region, C::KIND)?;
                let address = arena.address(match C::KIND {
                    SquareKind::Node => key.0 as usize,
                    SquareKind::Leaf => key.leaf_unit(),
                    SquareKind::ByteLeaf => key.byte_leaf_unit(),
                });
                // SAFETY: the slot is free and in this thread's block, and has not been published.
                unsafe { square.write(address) };
                match self.publish(slot, Entry::new(hash, key)) {
                    Ok(()) => {
                        cursor.advance();
                        prefetch(address.wrapping_add(WRITE_AHEAD));
                        // SAFETY: the square has just been written, and no collection runs during `'s`.
                        return Ok(unsafe { Id::new(key) });
                    }
                    Err(winner) => entry = winner,
                }
            }
            // SAFETY: the index holds only squares that have been written and not collected.
            let id = unsafe { Id::new(entry.key()) };
            if entry.hash() == hash && square.is_at(arena, id) {
                return Ok(id);
            }
            at = self.slot_after(at);
        }
    }

    /// Fills a slot that was vacant, or returns what another thread has put there first.
    #[inline(always)]
    fn publish(&self, slot: &AtomicU64, entry: Entry) -> Result<(), Entry> {
        if !self.has_company {
            slot.store(entry.0, Release);
            return Ok(());
        }
        match slot.compare_exchange(Entry::VACANT.0, entry.0, Release, Acquire) {
            Ok(_) => Ok(()),
            Err(winner) => Err(Entry(winner)),
        }
    }
}
