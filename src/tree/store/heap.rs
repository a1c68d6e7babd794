//! The part of a store that only the holder of its lock touches, and the upkeep that keeps it under the cap.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::ThreadPool;

use super::arena::Arena;
use super::blocks::Blocks;
use super::collect::Marker;
use super::id::{Id, Key, SquareKind};
use super::index::{Index, SLOT_BYTES};
use super::marks::{BLOCK_BYTES, BLOCK_UNITS, Marks};
use super::memory::Region;
use super::writer::Allocator;
use crate::control::Control;
use crate::error::{Error, Result};

/// A block's cost against the cap: itself, and its share of the collector's three bitmaps and lists.
const BLOCK_COST: usize = BLOCK_BYTES + 128;

/// The first index takes an eighth of a small cap, within these numbers of slots.
const FIRST_SLOTS: std::ops::RangeInclusive<usize> = 1 << 10..=1 << 13;
/// Shrinking leaves at least this many.
const FEWEST_SLOTS_KEPT: usize = 1 << 12;
/// Each growth visits every entry, so a table with fewer slots, where memory is no object, grows fourfold.
const SMALL_INDEX: usize = 1 << 20;
/// How full the index may get, in percent: for speed, and once the cap has stopped it growing.
const USUAL_LOAD: usize = 55;
const CRAMPED_LOAD: usize = 80;
/// The load at which the index and the arena are planned to fill up together.
const PLANNED_LOAD: usize = 60;

/// A number that nothing else in the process has.
fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Stands for one way of computing results, such as a rule. A store keeps the results of one at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WhoseResults(u64);

impl WhoseResults {
    pub fn unique() -> Self {
        Self(unique_number())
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

/// Tells how much memory a store takes, with no lock.
#[derive(Clone)]
pub(super) struct Gauge {
    blocks: Arc<AtomicUsize>,
    other_bytes: Arc<AtomicUsize>,
}

impl Gauge {
    pub fn bytes(&self) -> usize {
        self.blocks.load(Relaxed) * BLOCK_COST + self.other_bytes.load(Relaxed)
    }
}

pub(super) struct Heap {
    pub gauge: Gauge,
    pub index: Index,
    pub blocks: Blocks,
    /// One for each thread that has written.
    pub allocators: Vec<Allocator>,
    /// Squares that a stopped step was working on, which collections keep with their results.
    pub unfinished: Vec<Key>,
    /// Unique to this store, and to the time between two of its collections.
    pub epoch: u64,
    arena_bytes: usize,
    limit: usize,
    /// Memory that is used outside the store, and counted against its cap.
    reserved: usize,
    /// The index could not grow, and may fill up further than is best for speed.
    cramped: bool,
    results: Option<WhoseResults>,
    collections: u64,
}

impl Heap {
    pub fn new(arena_bytes: usize) -> Option<Self> {
        let slots = (arena_bytes / 8 / SLOT_BYTES).clamp(*FIRST_SLOTS.start(), *FIRST_SLOTS.end());
        let blocks = Blocks::new();
        let mut heap = Self {
            gauge: Gauge { blocks: Arc::clone(&blocks.resident), other_bytes: Arc::default() },
            index: Index::new(slots)?,
            blocks,
            allocators: vec![Allocator::default()],
            unfinished: Vec::new(),
            epoch: unique_number(),
            arena_bytes,
            limit: arena_bytes,
            reserved: 0,
            cramped: false,
            results: None,
            collections: 0,
        };
        heap.share_out_the_cap();
        Some(heap)
    }

    fn bytes(&self) -> usize {
        self.blocks.resident() * BLOCK_COST + self.index.bytes() + self.reserved
    }

    pub fn usage(&self) -> Usage {
        Usage {
            bytes: self.bytes(),
            limit: self.limit,
            squares: self.blocks.claimed(),
            collections: self.collections,
        }
    }

    /// Gives the blocks what the index and the reserved memory leave.
    fn share_out_the_cap(&mut self) {
        self.gauge.other_bytes.store(self.index.bytes() + self.reserved, Relaxed);
        let for_blocks = self.limit.saturating_sub(self.index.bytes() + self.reserved);
        self.blocks.most_resident = for_blocks / BLOCK_COST;
        let load = if self.cramped { CRAMPED_LOAD } else { USUAL_LOAD };
        self.blocks.most_claimed = self.index.slots().len() * load / 100;
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit.min(self.arena_bytes);
        self.share_out_the_cap();
    }

    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes == self.reserved {
            return Ok(());
        }
        let total = self.bytes() - self.reserved + bytes;
        if bytes > self.reserved && total > self.limit {
            return Err(Error::OutOfMemory);
        }
        self.reserved = bytes;
        self.share_out_the_cap();
        Ok(())
    }

    /// How many slots the index should have next, as far as the cap allows.
    fn next_index_size(&self) -> usize {
        let slots = self.index.slots().len();
        let usual = if slots < SMALL_INDEX { slots * 4 } else { slots * 2 };
        let bytes_per_square = self.blocks.resident() * BLOCK_COST / self.blocks.claimed().max(1);
        let bytes_per_slot = SLOT_BYTES + bytes_per_square * PLANNED_LOAD / 100;
        let last = self.limit.saturating_sub(self.reserved) / bytes_per_slot;
        // The last growth comes early, while there is still room for the old table beside the new.
        let wanted = if last < usual * 2 { last } else { usual };
        let affordable = self.limit.saturating_sub(self.bytes()) / SLOT_BYTES;
        wanted.min(affordable).min(u32::MAX as usize)
    }

    /// Makes room in the index. Returns false if the cap forbids it.
    pub fn grow_index(&mut self, pool: Option<&ThreadPool>, control: &Control) -> Result<bool> {
        let slots = self.index.slots().len();
        let size = self.next_index_size();
        let is_worthwhile = size > slots + slots / 4;
        let grown = if is_worthwhile { self.index.resized(size, pool, control) } else { None };
        control.check()?;
        // Becoming cramped makes room too, once.
        let has_room = grown.is_some() || !self.cramped;
        self.cramped = grown.is_none();
        if let Some(index) = grown {
            self.index = index;
        }
        self.share_out_the_cap();
        Ok(has_room)
    }

    fn all_squares(&self) -> Marks {
        let mut marks = Marks::new(self.blocks.top());
        for key in self.index.keys() {
            marks.insert(key);
        }
        marks
    }

    /// Drops every result, unless they are already `whose`.
    ///
    /// # Safety
    /// `region` must be this heap's arena.
    pub unsafe fn keep_results_of(&mut self, whose: WhoseResults, region: &Region) {
        if self.results.is_some_and(|old| old != whose) {
            // SAFETY: the only ids made for this arena are the ones below, from this store's index.
            let arena = unsafe { Arena::new(region) };
            for key in self.all_squares().nodes() {
                // SAFETY: the index holds only squares that have not been collected.
                arena.node(unsafe { Id::new(key) }).age(|_| false);
            }
        }
        self.results = Some(whose);
    }

    /// Frees what is not under `roots`. Results survive for as long as the survivors take less than
    /// `share` of the arena. If it is cancelled, it has changed nothing.
    ///
    /// # Safety
    /// `region` must be this heap's arena, and every square that anyone can still read must lie under `roots`.
    pub unsafe fn collect(
        &mut self,
        region: &Region,
        roots: &[Key],
        share: f32,
        control: &Control,
    ) -> Result<()> {
        // SAFETY: the marker gets only roots, unfinished squares and keys from the index, all of this arena.
        let mut marker = unsafe { Marker::new(Arena::new(region), self.blocks.top()) };
        for &root in roots {
            control.check()?;
            marker.mark_tree(root);
        }
        for &key in &self.unfinished {
            marker.mark_with_results(key);
        }
        if share > 0.0 {
            let all = self.all_squares();
            let budget = (all.units() as f32 * share) as usize;
            marker.mark_best_results(&all, budget, control)?;
        }
        let survivors = marker.finish();
        self.index.retain(|key| survivors.contains(key));
        self.blocks.sweep(survivors, region);
        self.allocators.fill_with(Allocator::default);
        self.collections += 1;
        self.epoch = unique_number();
        Ok(())
    }

    /// Gives back to the system the empty blocks, and an index that is much too large.
    ///
    /// # Safety
    /// `region` must be this heap's arena.
    pub unsafe fn release_memory(&mut self, region: &Region, control: &Control) {
        // SAFETY: the heap's arena is that of its blocks.
        unsafe { self.blocks.release_spare(region) };
        let size = (self.blocks.claimed() * 3).max(FEWEST_SLOTS_KEPT);
        if size * 4 < self.index.slots().len()
            && let Some(index) = self.index.resized(size, None, control)
        {
            self.index = index;
            self.cramped = false;
        }
        self.share_out_the_cap();
    }

    /// The share of the store that is free, by the tightest of its three measures.
    pub fn headroom(&self) -> f32 {
        let blocks = &self.blocks;
        let units = (blocks.most_resident * BLOCK_UNITS).max(1) as f32;
        let free_for = |kind: SquareKind| (blocks.room(kind) * kind.units()) as f32 / units;
        // Nodes are a quarter the size of leaves, and need less room to go as far.
        let for_nodes = free_for(SquareKind::Node) * 2.0;
        // A store usually holds one kind of leaf, and then has no gaps for the other.
        let for_leaves = free_for(SquareKind::Leaf).max(free_for(SquareKind::ByteLeaf));
        let in_index = 1.0 - blocks.claimed() as f32 / blocks.most_claimed as f32;
        for_nodes.min(for_leaves).min(in_index)
    }
}
