//! The *rehash*: a visit to every square, to refill the index or drop results, before another can be added.
//!
//! It is done in slices, so that cancelling takes effect at once. The next job then carries on with it.

#![expect(unsafe_code)]

use arrayvec::ArrayVec;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::arena::Arena;
use super::hash::Hash;
use super::id::{Id, SquareKind};
use super::index::Index;
use super::mark_bits::{BLOCK_UNITS, MarkBits};
use super::memory::prefetch;
use crate::control::Control;
use crate::error::{Error, Result};

#[cfg(test)]
thread_local! {
    /// Makes each task on this thread panic.
    pub static FAILS: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A thread rehashes this many blocks in one task, which takes about half a millisecond.
const BLOCKS_IN_TASK: usize = 256;
/// A thread touches this many buckets of a new index in one task, which takes about half a millisecond.
const BUCKETS_IN_TASK: usize = 1 << 15;
/// Each thread does this many tasks between two checks for cancellation. More tasks make cancelling slower, and fewer
/// make the threads wait for each other more often.
const TASKS_IN_SLICE: usize = 8;

/// Which results the nodes are to forget.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forget {
    #[default]
    None,
    /// Nodes forget the results that a collection has freed.
    Freed,
    All,
}

#[derive(Default)]
pub struct PendingRehash {
    forget: Forget,
    /// Whether the index is new, and so has no entries for the blocks that are still to be done.
    fills_index: bool,
    tasks_touched: usize,
    tasks_done: usize,
    /// Whether tasks are running. If one panics, this stays set, and nothing says how much of its slice was done.
    is_under_way: bool,
}

/// Runs the tasks numbered from `*done` up to `count`, and keeps `done` up to date so that a cancelled run can resume.
pub fn in_slices(
    done: &mut usize,
    count: usize,
    pool: Option<&ThreadPool>,
    control: &Control,
    task: impl Fn(usize) + Sync,
) -> Result<()> {
    while *done < count {
        control.check()?;
        let threads = pool.map_or(1, ThreadPool::current_num_threads);
        let slice = *done..count.min(*done + threads * TASKS_IN_SLICE);
        *done = slice.end;
        match pool {
            Some(pool) if slice.len() > 1 => pool.install(|| slice.into_par_iter().for_each(&task)),
            _ => slice.for_each(&task),
        }
    }
    Ok(())
}

impl PendingRehash {
    pub fn is_done(&self) -> bool {
        self.forget == Forget::None && !self.fills_index
    }

    /// Fails for good after a panic, since results may then name freed squares. Trees can still be read.
    fn check_intact(&self) -> Result<()> {
        if self.is_under_way {
            return Err(Error::Invalid(
                "an earlier fault has damaged the store; save your work and restart".into(),
            ));
        }
        Ok(())
    }

    /// Whether the index has been filled in part, so that the work cannot simply begin again.
    pub fn is_begun(&self) -> bool {
        self.tasks_done > 0
    }

    /// Makes the rehash forget these results too. It must not have been begun.
    pub fn forget(&mut self, which: Forget) {
        assert!(!self.is_begun());
        self.forget = self.forget.max(which);
    }

    /// Says that the index has been replaced by an empty one.
    pub fn fill_index(&mut self) {
        *self = Self { fills_index: true, tasks_touched: 0, tasks_done: 0, ..*self };
    }

    /// # Safety
    /// `squares` must be all those of `arena`, and the same as in any earlier call that was cancelled.
    pub unsafe fn finish(
        &mut self,
        arena: Arena,
        index: &Index,
        squares: &MarkBits,
        pool: Option<&ThreadPool>,
        control: &Control,
    ) -> Result<()> {
        self.check_intact()?;
        let Self { forget, fills_index, .. } = *self;
        if fills_index {
            let stretches: Vec<_> = index.buckets().chunks(BUCKETS_IN_TASK).collect();
            let touch = |task: usize| Index::touch(stretches[task]);
            in_slices(&mut self.tasks_touched, stretches.len(), pool, control, touch)?;
        }
        let tasks = squares.blocks().div_ceil(BLOCKS_IN_TASK);
        let has_company = pool.is_some() && tasks > 1;
        self.is_under_way = true;
        let outcome = in_slices(&mut self.tasks_done, tasks, pool, control, |task| {
            #[cfg(test)]
            assert!(!FAILS.get(), "a test's fault");
            let first = task * BLOCKS_IN_TASK;
            for block in first.max(1)..squares.blocks().min(first + BLOCKS_IN_TASK) {
                // SAFETY: these squares are in the arena, and their ids end with this call.
                let ids = || squares.in_block(block).map(|key| unsafe { Id::new(key) });
                let kind = squares.kind_of(block);
                if forget != Forget::None && kind == SquareKind::Node {
                    let keep = |result| forget == Forget::Freed && squares.contains(result);
                    ids().for_each(|id| arena.node(id).age(keep));
                }
                if fills_index {
                    add_to_index(arena, index, ids(), kind, has_company);
                }
            }
        });
        self.is_under_way = false;
        outcome?;
        *self = Self::default();
        Ok(())
    }
}

/// Adds the squares of one block. Their buckets are all fetched first, so that the waits overlap.
fn add_to_index<'s>(
    arena: Arena<'s>,
    index: &Index,
    ids: impl Iterator<Item = Id<'s>>,
    kind: SquareKind,
    has_company: bool,
) {
    let buckets = index.buckets();
    let mut entries = ArrayVec::<_, BLOCK_UNITS>::new();
    for id in ids {
        let hash = match kind {
            SquareKind::Node => Hash::of_node(arena.node(id).children),
            SquareKind::Leaf => Hash::of_leaf::<16>(bytemuck::cast(*arena.leaf(id))),
            SquareKind::ByteLeaf => Hash::of_leaf(*arena.byte_leaf(id)),
        };
        let address = hash.address(buckets.len());
        prefetch(buckets.as_ptr().wrapping_add(address.bucket as usize));
        entries.push((address, id.key()));
    }
    for &(address, key) in &entries {
        index.put(address, key, has_company);
    }
}
