//! Adding squares to a store.

#![expect(unsafe_code)]

use std::sync::Arc;

use rayon::ThreadPool;

use super::arena::Arena;
use super::blocks::Full;
use super::heap::{Heap, Usage};
use super::id::{Id, Key, Quad};
use super::root::{Root, Store};
use super::writer::{Allocator, Tables, Writer};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::kernel::{ByteLeaf, Leaf};

/// Adds squares during the scope `'s`, in which nothing is collected.
pub struct Builder<'s> {
    store: &'s Arc<Store>,
    heap: &'s mut Heap,
    arena: Arena<'s>,
    control: &'s Control,
}

/// A way to find a square again in a later scope, unless there has been a collection. It does not keep
/// the square alive.
#[derive(Clone, Copy)]
pub struct Bookmark {
    key: Key,
    epoch: u64,
}

impl<'s> Builder<'s> {
    /// # Safety
    /// `heap` must be the store's own, and nothing else may make ids of the scope `'s`.
    pub(super) unsafe fn new(store: &'s Arc<Store>, heap: &'s mut Heap, control: &'s Control) -> Self {
        // SAFETY: all ids of the scope come from this builder, and so from this store.
        let arena = unsafe { Arena::new(&store.reservation) };
        Self { store, heap, arena, control }
    }

    pub fn arena(&self) -> Arena<'s> {
        self.arena
    }

    pub fn store(&self) -> &'s Arc<Store> {
        self.store
    }

    /// The job's control. Building ends early if it is cancelled.
    pub fn control(&self) -> &'s Control {
        self.control
    }

    pub fn usage(&self) -> Usage {
        self.heap.usage()
    }

    /// Counts `bytes` of other memory against the cap, in place of the last such amount.
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.heap.reserve(bytes)
    }

    /// A root's id, if it is in this store.
    pub fn id_of(&self, root: &Root) -> Option<Id<'s>> {
        // SAFETY: the root has kept the square until now, and nothing is collected during `'s`.
        Arc::ptr_eq(root.store(), self.store).then(|| unsafe { Id::new(root.key()) })
    }

    pub fn pin(&self, id: Id<'s>) -> Root {
        // SAFETY: the id is this store's, and nothing is collected during `'s`.
        unsafe { self.store.pin(id.key()) }
    }

    pub fn bookmark(&self, id: Id<'s>) -> Bookmark {
        Bookmark { key: id.key(), epoch: self.heap.epoch }
    }

    pub fn find(&self, bookmark: Bookmark) -> Option<Id<'s>> {
        // SAFETY: an equal epoch means the same store, and no collection since the bookmark was made.
        (bookmark.epoch == self.heap.epoch).then(|| unsafe { Id::new(bookmark.key) })
    }

    /// Names the nodes that a stopped step was working on, each with one of its parts. Collections keep them
    /// with their results, so that the step can go on from where it was.
    ///
    /// A step on one thread always goes back to the same place. A step on several does not, so with `keeps_earlier` the
    /// nodes that were named before stay too, until they have a result.
    pub fn keep_unfinished(&mut self, pairs: &[[Id<'s>; 2]], keeps_earlier: bool) {
        let unfinished = &mut self.heap.unfinished;
        // SAFETY: every collection has kept the unfinished nodes.
        let has_result = |node: Key| self.arena.has_results(unsafe { Id::new(node) }).contains(&true);
        unfinished.retain(|[node, _]| keeps_earlier && !has_result(*node));
        unfinished.extend(pairs.iter().map(|pair| pair.map(Id::key)));
        unfinished.sort_unstable();
        unfinished.dedup();
    }

    pub fn node(&mut self, children: Quad<'s>) -> Result<Id<'s>> {
        self.write(|writer| writer.node(&children))
    }

    pub fn leaf(&mut self, leaf: &Leaf) -> Result<Id<'s>> {
        self.write(|writer| writer.leaf(leaf))
    }

    pub fn byte_leaf(&mut self, leaf: &ByteLeaf) -> Result<Id<'s>> {
        self.write(|writer| writer.byte_leaf(leaf))
    }

    /// Runs `add` with a writer. If the index fills up, it grows the index and runs `add` again.
    pub fn write<T>(&mut self, mut add: impl FnMut(Writer<'_, 's>) -> Result<T, Full>) -> Result<T> {
        loop {
            self.control.check()?;
            // SAFETY: the heap and the reservation are of one store.
            unsafe { self.heap.rehash(&self.store.reservation, None, self.control) }?;
            match add(self.writer()) {
                Ok(value) => return Ok(value),
                Err(Full::Index) if self.heap.grow_index() => {}
                Err(_) => return Err(Error::OutOfMemory),
            }
        }
    }

    #[inline]
    fn tables(&self) -> Tables<'_, 's> {
        assert!(!self.heap.needs_rehash(), "a job went on after it was cancelled");
        Tables {
            arena: self.arena,
            reservation: &self.store.reservation,
            buckets: self.heap.index.buckets(),
            blocks: &self.heap.blocks,
        }
    }

    /// The writer for this thread, working alone.
    #[inline]
    pub fn writer(&mut self) -> Writer<'_, 's> {
        // SAFETY: the writer borrows the builder exclusively, and cannot leave this thread.
        unsafe { Writer::new(self.tables(), &self.heap.allocators[0], false) }
    }

    /// The writers for the threads of a pool.
    pub fn writers<'w>(&'w mut self, pool: &'w ThreadPool) -> Writers<'w, 's> {
        let count = self.heap.allocators.len().max(pool.current_num_threads());
        self.heap.allocators.resize_with(count, Allocator::default);
        Writers { tables: self.tables(), allocators: &self.heap.allocators, pool }
    }
}

/// Gives each thread of one pool a writer of its own.
pub struct Writers<'w, 's> {
    tables: Tables<'w, 's>,
    allocators: &'w [Allocator],
    pool: &'w ThreadPool,
}

impl<'w, 's> Writers<'w, 's> {
    /// Returns the calling thread's number in the pool and its writer, or `None` if the thread is not in the pool.
    #[inline]
    pub fn for_this_thread(&self) -> Option<(usize, Writer<'w, 's>)> {
        let number = self.pool.current_thread_index()?;
        // SAFETY: only this thread has this number in this pool, the writer cannot leave it, and there
        // are no other writers while `self` borrows the builder.
        Some((number, unsafe { Writer::new(self.tables, &self.allocators[number], true) }))
    }
}
