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
use std::sync::atomic::{AtomicBool, AtomicU32};

use arrayvec::ArrayVec;
use parking_lot::Mutex;
use rayon::ThreadPool;

use super::squares::{BATCH, Ids, centres_of_four, four_squares, nine_squares};
use super::turn::Turn;
use super::{base_case, byte_base};
use crate::control::Stage;
use crate::engine::compiled::{AnyKernel, Compiled};
use crate::engine::step::{Scale, Step};
use crate::engine::threads::{Computed, Counters, Threads};
use crate::geom::Level;
use crate::tree::{Advance, Builder, Full, Id, Layout, MOST_AT_ONCE, SharedId, Writer, Writers, with_stack};

/// Above this level nothing is offered to other threads, since each task that one takes may need a new
/// stack as deep as its level.
const HIGHEST_FORK: Level = 72;
/// Work is offered to another thread if it is about as much as this many nodes of the lowest stepped level. A lower
/// number keeps more threads busy, but makes smaller batches, which are slower.
const LEAST_FORK: usize = 32;
/// This takes the place of [`LEAST_FORK`] in a tree of bytes, where a node of the lowest stepped level has a sixteenth
/// of the cells.
const LEAST_FORK_OF_BYTES: usize = 256;
/// The progress bar is divided into this many parts. Each call is given a *share* of them, which it divides among its
/// own calls.
const WHOLE_SHARE: u32 = 1 << 14;
/// The last node computed is noted at this many of the lowest levels, which are small enough to be shown.
const NOTED_LEVELS: usize = 4;
/// The clock is not read in this many of the lowest levels, from the base up. Higher up, reading it costs nothing
/// beside the work.
const UNTIMED_LEVELS: Level = 3;

/// Why the recursion unwound. It can start again from the root, and finds its work in the memo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Full(Full),
    Cancelled,
    /// The step has turned out long enough to be worth more threads.
    Long,
    /// The memo's turn is over.
    Late,
}

impl From<Full> for Halt {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

/// Who works on an attempt.
#[derive(Clone, Copy)]
pub enum Workers<'a> {
    /// The calling thread works alone, and halts once its count of computed results passes this number.
    AloneUntil(u64),
    Pool(&'a ThreadPool),
}

impl<'a> Workers<'a> {
    pub const ALONE: Self = Self::AloneUntil(u64::MAX);

    pub fn pool(self) -> Option<&'a ThreadPool> {
        match self {
            Self::AloneUntil(_) => None,
            Self::Pool(pool) => Some(pool),
        }
    }
}

/// One attempt at a step.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub compiled: &'a Compiled,
    pub scale: Scale,
    pub step: Step,
    pub threads: &'a Threads,
    pub workers: Workers<'a>,
    /// Whether to count the uses of each result for the collector, which is done when memory is short.
    pub counts_uses: bool,
    pub turn: Option<&'a Turn>,
    pub stage: Stage<'a>,
}

/// What an attempt's threads tell each other.
#[derive(Default)]
struct Shared<'s> {
    halted: AtomicBool,
    /// The sum of the shares that are done.
    progress: AtomicU32,
    first_halt: Mutex<Option<Halt>>,
    /// The nodes that were being worked on when the threads halted, each with one of its parts.
    unfinished: Mutex<Vec<[Id<'s>; 2]>>,
    /// The nodes that each thread computed last, indexed by the thread's number.
    last_computed: Vec<LastComputed<'s>>,
}

/// The last node that one thread computed at each level, counting up from the base.
#[derive(Default)]
#[repr(align(128))]
struct LastComputed<'s>([SharedId<'s>; NOTED_LEVELS]);

/// What belongs to the thread that a call is running on.
struct Thread<'a, 's> {
    writer: Writer<'a, 's>,
    counters: &'a Counters,
    last_computed: &'a LastComputed<'s>,
}

struct Recursion<'a, 's> {
    attempt: Attempt<'a>,
    /// The writers of the pool's threads, or `None` if one thread works alone.
    writers: Option<&'a Writers<'a, 's>>,
    shared: &'a Shared<'s>,
}

impl Attempt<'_> {
    /// The result of a node, or why there is none yet.
    pub fn run<'s>(self, builder: &mut Builder<'s>, root: Id<'s>, level: Level) -> Result<Id<'s>, Halt> {
        let mut shared = Shared::default();
        let threads = self.workers.pool().map_or(1, ThreadPool::current_num_threads);
        shared.last_computed.resize_with(threads, LastComputed::default);
        let outcome = match self.workers {
            Workers::AloneUntil(_) => {
                let recursion = Recursion { attempt: self, writers: None, shared: &shared };
                recursion.root_result(&recursion.thread(0, builder.writer()), root, level)
            }
            Workers::Pool(pool) => {
                let writers = builder.writers(pool);
                let recursion = Recursion { attempt: self, writers: Some(&writers), shared: &shared };
                pool.install(|| recursion.root_result(&recursion.pool_thread(), root, level))
            }
        };
        builder.keep_unfinished(shared.unfinished.get_mut(), self.workers.pool().is_some());
        for last in &shared.last_computed {
            let nodes =
                last.0.iter().map(SharedId::get).zip(self.scale.base..).filter(|(id, _)| !id.is_empty());
            let computed = |(id, level)| Computed { node: builder.bookmark(id), level, step: self.step };
            self.threads.note_recent(nodes.map(computed));
        }
        // The other threads stop because the first one did, so its reason is the one that counts.
        outcome.map_err(|halt| shared.first_halt.into_inner().unwrap_or(halt))
    }
}

impl<'a, 's> Recursion<'a, 's> {
    fn thread(&self, number: usize, writer: Writer<'a, 's>) -> Thread<'a, 's> {
        Thread {
            writer,
            counters: &self.attempt.threads.counters[number],
            last_computed: &self.shared.last_computed[number],
        }
    }

    fn pool_thread(&self) -> Thread<'a, 's> {
        let own = self.writers.and_then(Writers::for_this_thread);
        let (number, writer) = own.expect("only the pool's threads take shared work");
        self.thread(number, writer)
    }

    fn root_result(&self, thread: &Thread<'a, 's>, root: Id<'s>, level: Level) -> Result<Id<'s>, Halt> {
        let mut result = [Id::EMPTY];
        with_stack(level, || self.resolve(thread, &[root], &mut result, level, WHOLE_SHARE))?;
        Ok(result[0])
    }

    /// Fills `results` with the result of each node, from the memo or by computing it.
    fn resolve(
        &self,
        thread: &Thread<'a, 's>,
        nodes: &[Id<'s>],
        results: &mut [Id<'s>],
        level: Level,
        mut share: u32,
    ) -> Result<(), Halt> {
        let writer = &thread.writer;
        let advance = self.attempt.step.advance(level, self.attempt.scale);
        thread.counters.asked.add(nodes.len());

        // Hits and misses come in no order that a processor could predict, so they are sorted without a
        // branch: each position is written down, and only a miss is counted.
        let mut misses = [0u8; MOST_AT_ONCE];
        let mut miss_count = 0;
        for (position, (&id, result)) in nodes.iter().zip(&mut *results).enumerate() {
            let memo = writer.memo(id, advance);
            *result = memo.or_empty();
            misses[miss_count] = position as u8;
            miss_count += usize::from(!memo.is_known());
        }
        let misses = misses[..miss_count].iter().map(|position| usize::from(*position));
        if self.attempt.counts_uses {
            for &id in nodes.iter().filter(|id| writer.memo(**id, advance).is_known()) {
                writer.count_use(id);
            }
        }

        // Claiming also drops the repeats, since a node's second appearance finds it claimed.
        let mut own = Ids::new();
        for id in misses.clone().map(|position| nodes[position]) {
            if writer.memo(id, advance).is_missing() {
                writer.claim(id, advance);
                prefetch_children(writer, id, level, self.attempt.scale);
                own.push(id);
            }
        }
        loop {
            if let Err(halt) = self.compute(thread, &own, level, share) {
                for &id in &own {
                    writer.withdraw_claim(id, advance);
                }
                return Err(halt);
            }
            share = 0;
            // What other threads claimed and have not finished, this one now helps with.
            own.clear();
            for position in misses.clone() {
                let id = nodes[position];
                match writer.memo(id, advance).known() {
                    Some(result) => results[position] = result,
                    None if own.contains(&id) => {}
                    None => own.push(id),
                }
            }
            if own.is_empty() {
                return Ok(());
            }
            // The thread that claimed them takes them from first to last. Going the other way, this one
            // meets it in the middle, and does not compute the same nodes at the same time.
            own.reverse();
        }
    }

    /// Puts the results of distinct nodes in the memo.
    fn compute(
        &self,
        thread: &Thread<'a, 's>,
        mut nodes: &[Id<'s>],
        level: Level,
        mut share: u32,
    ) -> Result<(), Halt> {
        while !nodes.is_empty() {
            let fork = self.should_fork(nodes.len(), level);
            let (first, rest) = nodes.split_at(if fork { nodes.len() / 2 } else { nodes.len().min(BATCH) });
            let first_share = if share == 0 { 0 } else { share * first.len() as u32 / nodes.len() as u32 };
            share -= first_share;
            nodes = rest;
            if fork {
                let (first, rest) = rayon::join(
                    || self.compute_task(first, level, first_share),
                    || self.compute_task(rest, level, share),
                );
                return first.and(rest);
            }
            self.compute_batch(thread, first, level, first_share)?;
        }
        self.report_done(share);
        Ok(())
    }

    /// Runs [`Self::compute`] as a task on the pool. A thread may take a task while it is deep in work of its own, so
    /// the task checks the stack afresh.
    fn compute_task(&self, nodes: &[Id<'s>], level: Level, share: u32) -> Result<(), Halt> {
        with_stack(level, || self.compute(&self.pool_thread(), nodes, level, share))
    }

    fn should_fork(&self, nodes: usize, level: Level) -> bool {
        let lowest = self.attempt.scale.lowest_stepped();
        if self.writers.is_none() || nodes < 2 || !(lowest..=HIGHEST_FORK).contains(&level) {
            return false;
        }
        // Smaller batches are slower, so work is offered only when the last offer has been taken, and only
        // when it is likely to outweigh the cost of handing it over. A level is taken to double the work.
        let least = if self.attempt.scale.layout == Layout::Bits { LEAST_FORK } else { LEAST_FORK_OF_BYTES };
        let work = nodes << (level - lowest).min(least.ilog2());
        work >= least && rayon_core::current_thread_has_pending_tasks() == Some(false)
    }

    fn report_done(&self, share: u32) {
        if share > 0 {
            let done = self.shared.progress.fetch_add(share, Relaxed) + share;
            self.attempt.stage.report(done as f32 / WHOLE_SHARE as f32);
        }
    }

    fn compute_batch(
        &self,
        thread: &Thread<'a, 's>,
        nodes: &[Id<'s>],
        level: Level,
        share: u32,
    ) -> Result<(), Halt> {
        let Attempt { scale, step, .. } = self.attempt;
        let writer = &thread.writer;
        let advance = step.advance(level, scale);
        let mut nodes: ArrayVec<Id, BATCH> = nodes.iter().copied().collect();
        if self.writers.is_some() {
            nodes.retain(|id| !writer.memo(*id, advance).is_known());
        }
        let mut results = [Id::EMPTY; BATCH];
        let results = &mut results[..nodes.len()];
        if level == scale.base || (level == scale.lowest_stepped() && advance != Advance::Full) {
            self.call_kernel(writer, &nodes, level, results)?;
            thread.counters.by_kernel.add(nodes.len());
            self.report_done(share);
        } else {
            self.check_for_halt(thread, level)?;
            let mut rounds = Rounds::default();
            if let Err(halt) = self.take_rounds(thread, &nodes, level, share, &mut rounds, results) {
                self.note_halt(halt, &nodes, &rounds);
                return Err(halt);
            }
        }
        for (&id, &result) in nodes.iter().zip(&*results) {
            writer.remember(id, advance, result);
        }
        thread.counters.computed.add(nodes.len());
        if let Some(last) = thread.last_computed.0.get((level - scale.base) as usize)
            && let Some(&id) = nodes.last()
        {
            last.set(id);
        }
        Ok(())
    }

    /// Asks the kernel for the nodes' results: full ones at the base level, or short ones just above it.
    fn call_kernel(
        &self,
        writer: &Writer<'a, 's>,
        nodes: &[Id<'s>],
        level: Level,
        results: &mut [Id<'s>],
    ) -> Result<(), Full> {
        let Attempt { compiled, scale, step, .. } = self.attempt;
        let is_full = level == scale.base;
        match &compiled.kernel {
            AnyKernel::Bits(kernel) if is_full => base_case::full_results(writer, kernel, nodes, results),
            AnyKernel::Bits(kernel) => base_case::short_results(writer, kernel, step, nodes, results),
            AnyKernel::Bytes(kernel) if !kernel.is_near() => {
                let step = if is_full { Step::even(scale.foresight_log2(level)) } else { step };
                byte_base::window_results(writer, kernel, compiled.law.radius(), step, level, nodes, results)
            }
            AnyKernel::Bytes(kernel) if is_full => byte_base::full_results(writer, kernel, nodes, results),
            AnyKernel::Bytes(kernel) => byte_base::short_results(writer, kernel, step, nodes, results),
        }
    }

    fn check_for_halt(&self, thread: &Thread, level: Level) -> Result<(), Halt> {
        if self.attempt.stage.control.is_cancelled() || self.shared.halted.load(Relaxed) {
            return Err(Halt::Cancelled);
        }
        let is_timed = level >= self.attempt.scale.base + UNTIMED_LEVELS;
        if is_timed && self.attempt.turn.is_some_and(|turn| turn.is_over(self.attempt.threads)) {
            return Err(Halt::Late);
        }
        match self.attempt.workers {
            Workers::AloneUntil(most) if thread.counters.computed.get() > most => Err(Halt::Long),
            _ => Ok(()),
        }
    }

    #[cold]
    fn note_halt(&self, halt: Halt, nodes: &[Id<'s>], rounds: &Rounds<'s>) {
        self.shared.first_halt.lock().get_or_insert(halt);
        self.shared.halted.store(true, Relaxed);
        let mut unfinished = self.shared.unfinished.lock();
        for (&node, parts) in
            nodes.iter().zip(rounds.nine.chunks(9)).chain(nodes.iter().zip(rounds.four.chunks(4)))
        {
            unfinished.extend(parts.iter().filter(|part| !part.is_empty()).map(|&part| [node, part]));
        }
    }

    /// Computes the nodes' results by the two rounds that the picture at the top of this file shows.
    fn take_rounds(
        &self,
        thread: &Thread<'a, 's>,
        nodes: &[Id<'s>],
        level: Level,
        share: u32,
        Rounds { nine, four }: &mut Rounds<'s>,
        results: &mut [Id<'s>],
    ) -> Result<(), Halt> {
        let writer = &thread.writer;
        let is_full = self.attempt.step.advance(level, self.attempt.scale) == Advance::Full;
        let second_share = if is_full { share / 2 } else { 0 };
        let mut parts = [Id::EMPTY; 9 * BATCH];

        nine_squares(writer, nodes, nine)?;
        let nine_results = &mut parts[..nine.len()];
        self.resolve(thread, nine, nine_results, level - 1, share - second_share)?;

        let quarters: &[Id] = if is_full {
            four_squares(writer, nine_results, four)?;
            let four_results = &mut parts[..four.len()];
            self.resolve(thread, four, four_results, level - 1, second_share)?;
            four_results
        } else {
            centres_of_four(writer, nine_results, four)?;
            four
        };
        Ok(writer.nodes(quarters.as_chunks::<4>().0, results)?)
    }
}

/// The squares that each round works on, for all the nodes of a batch.
#[derive(Default)]
struct Rounds<'s> {
    nine: Ids<'s>,
    four: Ids<'s>,
}

#[inline(always)]
fn prefetch_children<'s>(writer: &Writer<'_, 's>, node: Id<'s>, level: Level, scale: Scale) {
    let arena = writer.arena();
    for child in arena.children(node) {
        scale.layout.prefetch(arena, child, level - 1);
    }
}
