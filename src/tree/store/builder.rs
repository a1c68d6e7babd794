//! The right to add to a store, and the upkeep that needs every writer stopped.

use std::sync::Arc;

use parking_lot::MutexGuard;
use rayon::ThreadPool;

use super::blocks::{BLOCK_BYTES, BLOCK_UNITS, Blocks, Full, Kind, Marks};
use super::collect::Marker;
use super::index::{Index, SLOT};
use super::node::{Arena, Id, LEAF_LEVEL, Quad};
use super::writer::{Lane, Square, Writer};
use super::{Root, Store};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Level;
use crate::kernel::Leaf;
use crate::rule::Phases;

/// A block's cost against the cap: itself, and its share of the collector's three bitmaps and lists.
const BLOCK_COST: usize = BLOCK_BYTES + 128;

/// The part of a store that only its builder touches.
pub struct Heap {
    index: Index,
    blocks: Blocks,
    lanes: Vec<Lane>,
    limit: usize,
    /// Memory that the engine uses outside the store.
    reserved: usize,
    /// The index could not grow, and may fill up further than is best for speed.
    cramped: bool,
    /// The rule that the results belong to.
    phases: Option<Phases>,
    collections: u64,
}

impl Heap {
    pub fn new(limit: usize) -> Option<Self> {
        let index = Index::new((limit / 64).clamp(1 << 10, 1 << 13))?;
        let (blocks, lanes) = (Blocks::new(), vec![Lane::default()]);
        Some(Self { index, blocks, lanes, limit, reserved: 0, cramped: false, phases: None, collections: 0 })
    }

    fn bytes(&self) -> usize {
        self.blocks.resident() * BLOCK_COST + self.index.bytes() + self.reserved
    }
}

/// What a store holds and has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub bytes: usize,
    pub limit: usize,
    pub squares: usize,
    pub collections: u64,
}

/// The sole right to add to a store. Nothing is collected except through it, so the ids that it
/// hands out are safe until it is told to collect.
pub struct Builder<'a> {
    store: &'a Arc<Store>,
    heap: MutexGuard<'a, Heap>,
    pub control: &'a Control,
}

impl<'a> Builder<'a> {
    pub(super) fn new(store: &'a Arc<Store>, control: &'a Control) -> Self {
        let mut builder = Self { store, heap: store.heap.lock(), control };
        builder.set_limits();
        builder
    }

    pub fn arena(&self) -> &'a Arena {
        &self.store.arena
    }

    pub fn pin(&self, id: Id, level: Level) -> Root {
        self.store.pin(id, level)
    }

    pub fn usage(&self) -> Usage {
        let heap = &*self.heap;
        Usage {
            bytes: heap.bytes(),
            limit: heap.limit,
            squares: heap.blocks.claimed(),
            collections: heap.collections,
        }
    }

    pub fn node(&mut self, children: Quad, level: Level) -> Result<Id> {
        self.intern(&children, level)
    }

    pub fn leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.intern(leaf, LEAF_LEVEL)
    }

    fn intern<S: Square>(&mut self, square: &S, level: Level) -> Result<Id> {
        self.write(|writer| writer.intern(square, level))
    }

    /// Runs `add`, again if the index had to grow for it. It never collects.
    pub fn write<T>(&mut self, mut add: impl FnMut(Writer) -> Result<T, Full>) -> Result<T> {
        loop {
            self.control.check()?;
            match add(self.writer(None)) {
                Ok(value) => return Ok(value),
                Err(Full::Index) if self.grow_index(None)? => {}
                Err(_) => return Err(Error::OutOfMemory),
            }
        }
    }

    /// Runs `job`, and if the store fills up, collects and runs it once more. So `job` must
    /// start from roots, and pin what it returns.
    pub fn retrying<T>(&mut self, mut job: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        match job(self) {
            Err(Error::OutOfMemory) => {
                self.shrink()?;
                job(self)
            }
            outcome => outcome,
        }
    }

    /// Makes sure that there are writers for the threads numbered below `threads`.
    pub fn prepare_lanes(&mut self, threads: usize) {
        let count = self.heap.lanes.len().max(threads);
        self.heap.lanes.resize_with(count, Lane::default);
    }

    /// The writer for a thread of a pool, or for the only thread that is writing. No two threads
    /// may use the same one at once.
    #[inline]
    pub fn writer(&self, thread: Option<usize>) -> Writer<'_> {
        let heap = &*self.heap;
        let lane = &heap.lanes[thread.unwrap_or(0)];
        Writer {
            arena: self.arena(),
            slots: heap.index.slots(),
            blocks: &heap.blocks,
            lane,
            shared: thread.is_some(),
        }
    }

    fn set_limits(&mut self) {
        let heap = &mut *self.heap;
        let for_blocks = heap.limit.saturating_sub(heap.index.bytes() + heap.reserved);
        heap.blocks.most_resident = (for_blocks / BLOCK_COST).min(self.store.arena.0.len() / BLOCK_BYTES);
        let slots = heap.index.slots().len();
        heap.blocks.most_claimed = if heap.cramped { slots / 5 * 4 } else { slots / 20 * 11 };
    }

    /// Makes room in the index. Returns false if the cap forbids it.
    pub fn grow_index(&mut self, pool: Option<&ThreadPool>) -> Result<bool> {
        let heap = &mut *self.heap;
        let slots = heap.index.slots().len();
        // Each growth visits every entry, so small tables, where memory is no object, grow faster.
        let wanted = slots * if slots < 1 << 20 { 4 } else { 2 };
        // The size at which the index and the arena would fill up together.
        let per_slot = SLOT + heap.blocks.resident() * BLOCK_COST / heap.blocks.claimed().max(1) * 6 / 10;
        let balanced = heap.limit.saturating_sub(heap.reserved) / per_slot;
        // The last growth comes early, while there is still room for both tables.
        let wanted = if balanced < wanted * 2 { balanced } else { wanted };
        let size = wanted.min(heap.limit.saturating_sub(heap.bytes()) / SLOT).min(u32::MAX as usize);
        let grown =
            (size > slots + slots / 4).then(|| heap.index.resized(size, pool, self.control)).flatten();
        self.control.check()?;
        let helped = grown.is_some() || !heap.cramped;
        heap.cramped = grown.is_none();
        if let Some(index) = grown {
            heap.index = index;
        }
        self.set_limits();
        Ok(helped)
    }

    /// Counts `bytes` of other memory against the cap, in place of the last such amount.
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        let fits = |heap: &Heap| heap.bytes() - heap.reserved + bytes <= heap.limit;
        if bytes > self.heap.reserved && !fits(&self.heap) {
            return Err(Error::OutOfMemory);
        }
        self.heap.reserved = bytes;
        self.set_limits();
        Ok(())
    }

    pub fn set_limit(&mut self, limit: usize) -> Result<()> {
        self.heap.limit = limit.min(self.store.arena.0.len());
        self.set_limits();
        if self.heap.bytes() > limit { self.shrink() } else { Ok(()) }
    }

    /// Drops every result, unless they already belong to this rule.
    pub fn adopt_rule(&mut self, phases: &Phases) {
        if self.heap.phases.replace(*phases).is_some_and(|old| old != *phases) {
            self.everything().nodes().for_each(|id| self.arena().node(id).age(|_| false));
        }
    }

    fn everything(&self) -> Marks {
        let mut marks = Marks::new(self.heap.blocks.top());
        for entry in self.heap.index.entries() {
            marks.insert(entry.id(), entry.kind());
        }
        marks
    }

    /// Frees what is not under a root. The `working` nodes survive with their results, and so do
    /// other results, for as long as the survivors take less than `share` of the arena.
    pub fn collect(&mut self, working: &[Id], share: f32) -> Result<()> {
        let mut marker = Marker::new(self.arena(), self.heap.blocks.top());
        for (id, level) in self.store.pinned() {
            self.control.check()?;
            marker.square(id, level);
        }
        working.iter().for_each(|id| marker.node_and_results(*id));
        if share > 0.0 {
            let all = self.everything();
            marker.best_results(&all, (all.units as f32 * share) as usize, self.control)?;
        }
        let survivors = marker.marks;
        survivors.nodes().for_each(|id| self.arena().node(id).age(|result| survivors.contains(result)));
        let heap = &mut *self.heap;
        heap.index.retain(|id| survivors.contains(id));
        heap.blocks.sweep(survivors);
        heap.lanes.fill_with(Lane::default);
        heap.collections += 1;
        Ok(())
    }

    /// Keeps only what is under a root, and gives the rest of the memory back to the system.
    pub fn shrink(&mut self) -> Result<()> {
        self.collect(&[], 0.0)?;
        let heap = &mut *self.heap;
        heap.blocks.release_spare(&self.store.arena);
        let size = (heap.blocks.claimed() * 3).max(1 << 12);
        if size * 4 < heap.index.slots().len()
            && let Some(index) = heap.index.resized(size, None, self.control)
        {
            (heap.index, heap.cramped) = (index, false);
        }
        self.set_limits();
        Ok(())
    }

    /// The share of the store that is free, by the tightest of its three measures.
    pub fn headroom(&self) -> f32 {
        let blocks = &self.heap.blocks;
        let units = (blocks.most_resident * BLOCK_UNITS).max(1) as f32;
        let of_kind = |kind: Kind| (blocks.room(kind) * kind.units()) as f32 / units;
        let of_index = 1.0 - blocks.claimed() as f32 / blocks.most_claimed as f32;
        // Nodes are a quarter the size of leaves, and need less room to go as far.
        (of_kind(Kind::Node) * 2.0).min(of_kind(Kind::Leaf)).min(of_index)
    }
}
