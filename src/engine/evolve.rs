//! HashLife: the memoised, doubling-step recursion.
//!
//! Nothing in Life travels faster than one cell a generation. So a square decides the future of
//! its central half for as many generations as a quarter of its width, whatever lies outside.
//! That future is the square's *result*. Equal squares are one node, so a result computed once
//! serves every place and time at which the square turns up again.
//!
//! A result is made from smaller results. Cut the square into 4×4 parts, and take the nine
//! overlapping sub-squares of 2×2 parts:
//!
//! ```text
//!   a b c d      ab bc cd   ef fg gh   ij jk kl        1 2 3        12 23        w x
//!   e f g h  ->  ef fg gh   ij jk kl   mn no op   ->   4 5 6   ->   45 56   ->   y z
//!   i j k l                                            7 8 9        45 56
//!   m n o p      the nine sub-squares               their results   78 89      the result
//! ```
//!
//! Their results tile a smaller region, half of the way into the future. Four overlapping squares
//! of those results have results in turn, which are the other half of the way, and join into the
//! answer. Each level so doubles the step. For a shorter step, the second round only takes the
//! four squares' centres, and time moves in the first round alone.
//!
//! Above the leaves nearly all the cost is waiting for memory. So the recursion takes a batch of
//! nodes through each stage together, and their waits overlap. Batches are also what threads share
//! out: a thread claims the nodes that it means to compute, and others do their own work first.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use arrayvec::ArrayVec;
use parking_lot::Mutex;

use super::crew::Counters;
use crate::control::Stage;
use crate::geom::Level;
use crate::kernel::{Kernel, Leaf, MOST_GENERATIONS};
use crate::tree::{Advance, Builder, Full, Id, LEAF_LEVEL, MOST_AT_ONCE, Node, Quad, Writer, each, quad_at};

/// The most nodes in a batch.
const BATCH: usize = 28;
const _: () = assert!(9 * BATCH <= MOST_AT_ONCE);

/// The lowest level that can take a short step: 4×4 leaves, which go straight to the kernel.
pub const LOWEST_STEPPED: Level = LEAF_LEVEL + 2;
/// Above this level nothing forks, which bounds how much stack a stolen task can need.
const HIGHEST_FORK: Level = 72;
/// Progress is counted in parts of this.
const WHOLE: u32 = 1 << 14;

type Ids = ArrayVec<Id, MOST_AT_ONCE>;

/// A step of 2^`log2` generations. `odd` marks the one generation that takes a rule with two
/// tables from an odd generation; every other step starts from an even one.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub log2: u32,
    pub odd: bool,
}

impl Step {
    /// Which of its results a node of `level` gives for this step.
    pub fn advance(self, level: Level) -> Advance {
        if level < LOWEST_STEPPED || level <= self.log2 + 2 {
            Advance::Full
        } else {
            Advance::Short(if self.odd { 1 } else { self.log2 as u16 + 2 })
        }
    }
}

/// Why the recursion unwound. It can start again from the root, and finds its work in the memo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Full(Full),
    Cancelled,
    /// It has turned out long enough to be worth more threads.
    Long,
}

impl From<Full> for Halt {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

fn add(counter: &AtomicU64, amount: usize) {
    counter.store(counter.load(Relaxed) + amount as u64, Relaxed);
}

/// How an attempt uses threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// This one, which halts once its count of computed results passes the number.
    OneUntil(u64),
    /// Those of the pool that this one belongs to.
    Pool,
}

/// One attempt at a step.
pub struct Attempt<'a> {
    pub builder: &'a Builder<'a>,
    pub kernel: &'a Kernel,
    pub step: Step,
    pub threads: Threads,
    /// Memory is short, so uses are counted for the collector.
    pub crowded: bool,
    pub counters: &'a [Counters],
    pub stage: Stage<'a>,
    pub shared: Shared,
}

/// What an attempt's threads tell each other.
#[derive(Default)]
pub struct Shared {
    halted: AtomicBool,
    done: AtomicU32,
    /// The first reason to halt, and the nodes that were being worked on.
    wreck: Mutex<(Option<Halt>, Vec<Id>)>,
}

#[derive(Clone, Copy)]
struct Thread<'a> {
    writer: Writer<'a>,
    counters: &'a Counters,
}

impl Attempt<'_> {
    /// The result of a node, or why there is none yet, with the nodes that a collection must keep.
    pub fn run(self, root: Id, level: Level) -> Result<Id, (Halt, Vec<Id>)> {
        let mut ids = [root];
        let outcome =
            crate::tree::with_stack(level, || self.resolve(&self.thread(), &[root], &mut ids, level, WHOLE));
        let (first, working) = self.shared.wreck.into_inner();
        outcome.map(|()| ids[0]).map_err(|halt| (first.unwrap_or(halt), working))
    }

    fn thread(&self) -> Thread<'_> {
        let number = if self.threads == Threads::Pool { rayon::current_thread_index() } else { None };
        Thread { writer: self.builder.writer(number), counters: &self.counters[number.unwrap_or(0)] }
    }

    /// Fills `results` with the result of each node, from the memo or by computing it.
    fn resolve(
        &self,
        thread: &Thread,
        nodes: &[Id],
        results: &mut [Id],
        level: Level,
        share: u32,
    ) -> Result<(), Halt> {
        let (arena, advance) = (thread.writer.arena, self.step.advance(level));
        add(&thread.counters.asked, nodes.len());
        // Hits and misses come in no order that a processor could predict, so they are sorted without a branch.
        let (mut open, mut count) = ([0u8; MOST_AT_ONCE], 0);
        for (i, (&id, result)) in nodes.iter().zip(&mut *results).enumerate() {
            let memo = arena.node(id).memo(advance);
            (*result, open[count]) = (memo.or_empty(), i as u8);
            count += usize::from(memo.known().is_none());
        }
        if self.crowded {
            nodes
                .iter()
                .map(|id| arena.node(*id))
                .filter(|node| node.memo(advance).known().is_some())
                .for_each(Node::count_use);
        }
        let (open, mut pending) = (&open[..count], Ids::new());
        for id in open.iter().map(|i| nodes[usize::from(*i)]) {
            let node = arena.node(id);
            if node.memo(advance).is_missing() {
                node.claim(advance);
                for child in node.children {
                    if level == LEAF_LEVEL + 1 {
                        arena.prefetch_leaf(child)
                    } else {
                        arena.prefetch_node(child)
                    }
                }
                pending.push(id);
            }
        }
        let mut share = share;
        loop {
            if let Err(halt) = self.compute(thread, &pending, level, std::mem::take(&mut share)) {
                pending.iter().for_each(|id| arena.node(*id).withdraw_claim(advance));
                return Err(halt);
            }
            // What other threads claimed and have not finished, this one now helps with.
            pending.clear();
            for &i in open {
                let id = nodes[usize::from(i)];
                match arena.node(id).memo(advance).known() {
                    Some(known) => results[usize::from(i)] = known,
                    _ if pending.contains(&id) => {}
                    _ => pending.push(id),
                }
            }
            if pending.is_empty() {
                return Ok(());
            }
            // Their owners work from the front.
            pending.reverse();
        }
    }

    /// Puts the results of distinct nodes in the memo.
    fn compute(&self, thread: &Thread, mut nodes: &[Id], level: Level, mut share: u32) -> Result<(), Halt> {
        while !nodes.is_empty() {
            let fork = self.should_fork(nodes.len(), level);
            let (first, rest) = nodes.split_at(if fork { nodes.len() / 2 } else { nodes.len().min(BATCH) });
            let part = if share == 0 { 0 } else { share * first.len() as u32 / nodes.len() as u32 };
            (nodes, share) = (rest, share - part);
            if fork {
                let (first, rest) = rayon::join(
                    || self.compute(thread, first, level, part),
                    || self.compute(&self.thread(), rest, level, share),
                );
                return first.and(rest);
            }
            self.batch(thread, first, level, part)?;
        }
        self.credit(share);
        Ok(())
    }

    fn should_fork(&self, nodes: usize, level: Level) -> bool {
        if self.threads != Threads::Pool || nodes < 2 || !(LOWEST_STEPPED..=HIGHEST_FORK).contains(&level) {
            return false;
        }
        // Smaller batches are slower, so work is offered only when the last offer has been taken,
        // and only when it is likely to outweigh the cost of handing it over.
        let weight = nodes << (level - LOWEST_STEPPED).min(8);
        weight >= 32 && rayon_core::current_thread_has_pending_tasks() == Some(false)
    }

    fn credit(&self, share: u32) {
        if share > 0 {
            self.stage.report((self.shared.done.fetch_add(share, Relaxed) + share) as f32 / WHOLE as f32);
        }
    }

    fn batch(&self, thread: &Thread, nodes: &[Id], level: Level, share: u32) -> Result<(), Halt> {
        let (arena, advance) = (thread.writer.arena, self.step.advance(level));
        let mut nodes: ArrayVec<Id, BATCH> = nodes.iter().copied().collect();
        if self.threads == Threads::Pool {
            nodes.retain(|id| arena.node(*id).memo(advance).known().is_none());
        }
        let mut results = [Id::EMPTY; BATCH];
        let results = &mut results[..nodes.len()];
        if level < LOWEST_STEPPED {
            self.by_kernel(thread, &nodes, results)?;
            self.credit(share);
        } else if level == LOWEST_STEPPED && advance != Advance::Full {
            self.by_tiles(thread, &nodes, results)?;
            self.credit(share);
        } else {
            self.check(thread)?;
            let (mut nine, mut four) = (Ids::new(), Ids::new());
            if let Err(halt) = self.recurse(thread, &nodes, level, share, [&mut nine, &mut four], results) {
                self.shared.halted.store(true, Relaxed);
                let (first, working) = &mut *self.shared.wreck.lock();
                first.get_or_insert(halt);
                working.extend(nine.iter().chain(&four).filter(|id| !id.is_empty()));
                return Err(halt);
            }
        }
        for (id, result) in nodes.iter().zip(results) {
            arena.node(*id).remember(advance, *result);
        }
        add(&thread.counters.computed, nodes.len());
        if let (Some(last), Some(&id)) =
            (thread.counters.last.get((level - LEAF_LEVEL - 1) as usize), nodes.last())
        {
            last.set(id);
        }
        Ok(())
    }

    fn check(&self, thread: &Thread) -> Result<(), Halt> {
        match self.threads {
            // If another thread halted, its reason is the one that counts.
            _ if self.stage.control.is_cancelled() || self.shared.halted.load(Relaxed) => {
                Err(Halt::Cancelled)
            }
            Threads::OneUntil(most) if thread.counters.computed.load(Relaxed) > most => Err(Halt::Long),
            _ => Ok(()),
        }
    }

    /// The two rounds. `nine` and `four` get the squares that each round works on.
    fn recurse(
        &self,
        thread: &Thread,
        nodes: &[Id],
        level: Level,
        share: u32,
        [nine, four]: [&mut Ids; 2],
        results: &mut [Id],
    ) -> Result<(), Halt> {
        let full = self.step.advance(level) == Advance::Full;
        let second_share = if full { share / 2 } else { 0 };
        sub_squares(&thread.writer, nodes, level - 1, nine)?;
        let mut parts = [Id::EMPTY; 9 * BATCH];
        self.resolve(thread, nine, &mut parts[..nine.len()], level - 1, share - second_share)?;
        if full {
            regroup(&thread.writer, &parts[..nine.len()], level - 1, false, four)?;
            self.resolve(thread, four, &mut parts[..four.len()], level - 1, second_share)?;
        } else {
            regroup(&thread.writer, &parts[..nine.len()], level - 2, true, four)?;
            parts[..four.len()].copy_from_slice(four);
        }
        Ok(thread.writer.intern_all(parts[..four.len()].as_chunks::<4>().0, level - 1, results)?)
    }

    /// Results for nodes of four leaves.
    #[inline(never)]
    fn by_kernel(&self, thread: &Thread, nodes: &[Id], results: &mut [Id]) -> Result<(), Full> {
        let arena = thread.writer.arena;
        let mut leaves = ArrayVec::<Leaf, BATCH>::new();
        for (i, &id) in nodes.iter().enumerate() {
            leaves.push([0; 32]);
            self.kernel.quad(&each(&arena.children(id), |leaf| arena.leaf(*leaf)), &mut leaves[i]);
        }
        thread.writer.intern_all(&leaves, LEAF_LEVEL, results)
    }

    /// Results for nodes of 4×4 leaves, over a step that the kernel can take in one call.
    #[inline(never)]
    fn by_tiles(&self, thread: &Thread, nodes: &[Id], results: &mut [Id]) -> Result<(), Full> {
        let arena = thread.writer.arena;
        let generations = MOST_GENERATIONS.min(1 << self.step.log2);
        let grids: ArrayVec<_, BATCH> = nodes.iter().map(|id| arena.sixteen(arena.children(*id))).collect();
        grids.as_flattened().as_flattened().iter().for_each(|id| arena.prefetch_leaf(*id));
        let mut quads: ArrayVec<Quad, BATCH> = grids.iter().map(|grid| quad_at(grid, 1, 1)).collect();
        let (mut changed, mut places) =
            (ArrayVec::<Leaf, { 4 * BATCH }>::new(), ArrayVec::<usize, { 4 * BATCH }>::new());
        for place in 0..4 * nodes.len() {
            let (grid, x, y) = (&grids[place / 4], place % 2, place / 2 % 2);
            let around: [Id; 9] = std::array::from_fn(|i| grid[y + i / 3][x + i % 3]);
            if around != [Id::EMPTY; 9] {
                let mut leaf = *arena.leaf(around[4]);
                if self
                    .kernel
                    .tile(&each(&around, |id| arena.leaf(*id)), generations, self.step.odd, &mut leaf)
                    .rows
                    != 0
                {
                    changed.push(leaf);
                    places.push(place);
                }
            }
        }
        let mut ids = [Id::EMPTY; 4 * BATCH];
        thread.writer.intern_all(&changed, LEAF_LEVEL, &mut ids)?;
        places.iter().zip(ids).for_each(|(place, id)| quads[place / 4][place % 4] = id);
        thread.writer.intern_all(&quads, LEAF_LEVEL + 1, results)
    }
}

/// Appends the nine sub-squares of each node. Four of them are its children.
#[inline(never)]
pub fn sub_squares(writer: &Writer, nodes: &[Id], level: Level, nine: &mut Ids) -> Result<(), Full> {
    let mut quads = ArrayVec::<Quad, { 5 * BATCH }>::new();
    for &id in nodes {
        let grid = writer.arena.sixteen(writer.arena.children(id));
        quads.extend(each(&[(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)], |&(x, y)| quad_at(&grid, x, y)));
    }
    let mut between = [Id::EMPTY; 5 * BATCH];
    writer.intern_all(&quads, level, &mut between)?;
    for (&id, &[n, w, c, e, s]) in nodes.iter().zip(between.as_chunks().0) {
        let [nw, ne, sw, se] = writer.arena.children(id);
        nine.extend([nw, n, ne, w, c, e, sw, s, se]);
    }
    Ok(())
}

/// Appends the four overlapping squares that each nine results make, or only their centres.
#[inline(never)]
pub fn regroup(
    writer: &Writer,
    results: &[Id],
    level: Level,
    centres: bool,
    four: &mut Ids,
) -> Result<(), Full> {
    if centres {
        results.iter().for_each(|id| writer.arena.prefetch_node(*id));
    }
    let mut quads = ArrayVec::<Quad, { 4 * BATCH }>::new();
    for grid in results.as_chunks::<3>().0.as_chunks::<3>().0 {
        quads.extend(each(&[(0, 0), (1, 0), (0, 1), (1, 1)], |&(x, y)| quad_at(grid, x, y)));
    }
    if centres {
        quads.iter_mut().for_each(|quad| *quad = quad_at(&writer.arena.sixteen(*quad), 1, 1));
    }
    four.extend(quads.iter().map(|_| Id::EMPTY));
    writer.intern_all(&quads, level, four)
}
