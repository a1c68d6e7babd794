//! Choosing what survives a collection.

#![expect(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use rayon::ThreadPool;

use super::arena::Arena;
use super::id::{Id, Key, SquareKind};
use super::mark_bits::{MarkBits, UNITS_IN_WORD, WORDS_IN_BLOCK, set_bits};
use super::node::{MOST_USES, Node};
use super::rehash::in_slices;
use crate::control::Control;
use crate::error::Result;

/// Nodes are opened this many at a time, so that their waits for memory overlap.
const AT_ONCE: usize = 64;
/// The number of bands into which nodes are sorted by their counts of uses: 8 to 15, 4 to 7, 2 to 3, 1, and none.
const BANDS: usize = MOST_USES.ilog2() as usize + 2;
const BLOCKS_IN_TASK: usize = 1024;
/// One node may wait to be opened for every this many units of the budget, so that the budget is not overshot by much.
const UNITS_FOR_EACH_WAITING: usize = 1 << 12;

/// For one word of a bitmap of nodes, a bit for each node that has a result, in the band of its count of uses.
type Bands = [AtomicU64; BANDS];

pub struct Marker<'s, 'c> {
    arena: Arena<'s>,
    control: &'c Control,
    marks: MarkBits,
    /// Marked nodes whose children are still to be marked.
    open: Vec<Key>,
}

impl<'s, 'c> Marker<'s, 'c> {
    /// # Safety
    /// Every key given to the marker must name a square that is in the arena.
    pub unsafe fn new(arena: Arena<'s>, blocks: usize, control: &'c Control) -> Self {
        Self { arena, control, marks: MarkBits::new(blocks), open: Vec::new() }
    }

    fn node(&self, key: Key) -> &'s Node {
        // SAFETY: the key is one that the marker was given, or a child or a result of one.
        self.arena.node(unsafe { Id::new(key) })
    }

    /// Marks a square, and in due course everything under it.
    #[inline(always)]
    pub fn mark(&mut self, key: Key) {
        if self.marks.insert(key) && key.kind() == SquareKind::Node {
            self.arena.prefetch_node_at(key);
            self.open.push(key);
        }
    }

    /// Marks a square as `mark` does, and its results too if it is a node.
    pub fn mark_with_results(&mut self, key: Key) {
        self.mark(key);
        if key.kind() == SquareKind::Node {
            for result in self.node(key).results().into_iter().flatten() {
                self.mark(result);
            }
        }
    }

    /// Marks children until no more than `most_waiting` nodes are open.
    fn descend(&mut self, most_waiting: usize) -> Result<()> {
        while self.open.len() > most_waiting {
            self.control.check()?;
            let newest = self.open.len().saturating_sub(AT_ONCE);
            let batch: ArrayVec<Key, AT_ONCE> = self.open.drain(newest..).collect();
            for key in batch {
                for child in self.node(key).children {
                    self.mark(child);
                }
            }
        }
        Ok(())
    }

    /// Sorts the nodes that have results into bands by their counts of uses, in one pass over the arena that all
    /// threads share.
    fn sort_by_uses(&self, all: &MarkBits, pool: Option<&ThreadPool>) -> Result<Vec<Bands>> {
        let words: Vec<Bands> = (0..all.blocks() * WORDS_IN_BLOCK).map(|_| Bands::default()).collect();
        in_slices(&mut 0, all.blocks().div_ceil(BLOCKS_IN_TASK), pool, self.control, |task| {
            let first = task * BLOCKS_IN_TASK;
            let blocks = first.max(1)..all.blocks().min(first + BLOCKS_IN_TASK);
            for block in blocks.filter(|block| all.kind_of(*block) == SquareKind::Node) {
                all.in_block(block).for_each(|key| {
                    let node = self.node(key);
                    let has_result = node.results() != [None; 2];
                    let band = (u32::BITS - node.uses().leading_zeros()) as usize;
                    let word = &words[key.0 as usize / UNITS_IN_WORD][band];
                    let bit = u64::from(has_result) << (key.0 as usize % UNITS_IN_WORD);
                    word.store(word.load(Relaxed) | bit, Relaxed);
                });
            }
        })?;
        Ok(words)
    }

    /// Marks the results most worth keeping, until the marks cover `budget` units. Those that were used most
    /// often lately are the likeliest to be used again. Last come the unused results of nodes that survive anyway.
    pub fn mark_best_results(
        &mut self,
        all: &MarkBits,
        budget: usize,
        pool: Option<&ThreadPool>,
    ) -> Result<()> {
        self.descend(0)?;
        let words = self.sort_by_uses(all, pool)?;
        let most_waiting = AT_ONCE.min(budget / UNITS_FOR_EACH_WAITING);
        for band in (0..BANDS).rev() {
            for (number, bands) in words.iter().enumerate() {
                self.control.check()?;
                let wanted = if band == 0 { self.marks.word(number) } else { u64::MAX };
                for bit in set_bits(bands[band].load(Relaxed) & wanted) {
                    if self.marks.units() >= budget {
                        return Ok(());
                    }
                    self.mark_with_results(Key::at((number * UNITS_IN_WORD) as u32 + bit, SquareKind::Node));
                    self.descend(most_waiting)?;
                }
            }
        }
        Ok(())
    }

    pub fn into_survivors(mut self) -> Result<MarkBits> {
        self.descend(0)?;
        Ok(self.marks)
    }
}
