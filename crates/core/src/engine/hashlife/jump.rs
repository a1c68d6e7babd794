//! Jumps through the memo: a power of two at a time, within the memory cap.

use num_bigint::BigUint;
use rayon::ThreadPool;

use super::evolve::{Attempt, Halt, Workers};
use super::turn::Turn;
use crate::control::Stage;
use crate::engine::compiled::Compiled;
use crate::engine::step::{Scale, Step};
use crate::engine::threads::Threads;
use crate::error::{Error, Result};
use crate::geom::{Point, fraction, pow2};
use crate::tree::{Full, Plane, Square, StoreLock};

/// How often a step that does not fit in memory is halved before it is given up.
const MOST_SPLITS: u32 = 8;
/// A count with more binary digits than this makes a tree so deep that walking it is the main cost.
const MANY_DIGITS: u64 = 256;
/// A collection keeps results until the survivors take this share of the arena. Keeping more saves computing them
/// again, but brings the next collection sooner.
const KEPT_SHARE: f32 = 0.4;
/// If a collection leaves less than this share of the store free, a second one drops the results too.
const ENOUGH_FREE: f32 = 0.1;
/// A step fails for lack of memory if less than this share of the store is free after every result has gone, since it
/// would do nothing but collect.
const LEAST_FREE: f32 = 0.02;
/// If less than this share of the store is free after a collection, the step goes on with one thread, since several
/// would only push each other's work out.
const LEAST_FREE_FOR_THREADS: f32 = 0.25;

/// The steps that add up to `count`, one for each of its binary digits, in the order to take them.
fn steps_for(count: &BigUint, from_odd: bool) -> Vec<Step> {
    let rest = if from_odd { count - 1u8 } else { count.clone() };
    let mut digits: Vec<u32> = (0..rest.bits()).filter(|bit| rest.bit(*bit)).map(|bit| bit as u32).collect();
    if rest.bits() <= MANY_DIGITS {
        // Long steps first: they then start from the generations that earlier jumps have filled the memo for.
        digits.reverse();
    } else if rest.bit(0) {
        // Short steps first, while the tree is shallow. Only a single generation must still come last,
        // because every other step starts from an even one.
        digits.rotate_left(1);
    }
    let to_even = from_odd.then_some(Step { log2: 0, odd: true });
    to_even.into_iter().chain(digits.into_iter().map(Step::even)).collect()
}

/// A jump that is under way.
pub struct Jump {
    /// The cells after the steps that have been taken so far.
    pub plane: Plane,
    count: BigUint,
    /// The steps still to take, in reverse order, so that the next one is at the end.
    steps_left: Vec<Step>,
    /// The fraction of the count that has been covered.
    done: f32,
}

impl Jump {
    /// Plans a jump of `count` generations. `from_odd` says that the rule's second table comes first.
    pub fn new(plane: &Plane, count: &BigUint, from_odd: bool) -> Self {
        let steps_left = steps_for(count, from_odd).into_iter().rev().collect();
        Self { plane: plane.clone(), count: count.clone(), steps_left, done: 0.0 }
    }
}

pub struct Jumper<'a> {
    pub store: StoreLock<'a>,
    pub compiled: &'a Compiled,
    pub threads: &'a Threads,
    /// The limit on the memo's time, if there is one. Work that goes on past its end is cancelled.
    turn: Option<Turn>,
}

impl<'a> Jumper<'a> {
    pub fn new(store: StoreLock<'a>, compiled: &'a Compiled, threads: &'a Threads) -> Self {
        Self { store, compiled, threads, turn: None }
    }

    pub fn scale(&self) -> Result<Scale> {
        self.compiled
            .scale
            .ok_or_else(|| Error::Invalid("a rule of so long a range does not use the memo".into()))
    }

    /// Advances by any count. `from_odd` says that the rule's second table comes first.
    pub fn jump(&mut self, plane: &Plane, count: &BigUint, from_odd: bool, stage: Stage) -> Result<Plane> {
        let mut jump = Jump::new(plane, count, from_odd);
        self.finish(&mut jump, stage)?;
        Ok(jump.plane)
    }

    pub fn finish(&mut self, jump: &mut Jump, stage: Stage) -> Result<()> {
        while let Some(&step) = jump.steps_left.last() {
            let done = jump.done + fraction(&pow2(step.log2), &jump.count);
            jump.plane = self.step_or_split(&jump.plane, step, MOST_SPLITS, stage.part(jump.done, done))?;
            jump.steps_left.pop();
            jump.done = done;
        }
        Ok(())
    }

    /// Goes on with a jump for one turn, and returns false if the turn ended first. The jump can then be taken up
    /// again, and finds its work in the memo.
    pub fn finish_in(&mut self, turn: Turn, jump: &mut Jump, stage: Stage) -> Result<bool> {
        self.turn = Some(turn);
        let outcome = self.finish(jump, stage);
        self.turn = None;
        match outcome {
            Err(Error::Cancelled) => stage.control.check().map(|()| false),
            outcome => outcome.map(|()| true),
        }
    }

    fn step_or_split(&mut self, plane: &Plane, step: Step, splits_left: u32, stage: Stage) -> Result<Plane> {
        match self.step(plane, step, stage) {
            Err(Error::OutOfMemory) if splits_left > 0 && step.log2 > 1 => {
                let half = Step::even(step.log2 - 1);
                let midway = self.step_or_split(plane, half, splits_left - 1, stage.part(0.0, 0.5))?;
                self.step_or_split(&midway, half, splits_left - 1, stage.part(0.5, 1.0))
            }
            outcome => outcome,
        }
    }

    fn step(&mut self, plane: &Plane, step: Step, stage: Stage) -> Result<Plane> {
        if plane.is_empty() {
            return Ok(plane.clone());
        }
        // The result is the central half, and must hold the pattern after it has spread at light speed.
        let scale = self.scale()?;
        let level = (plane.level() + 2).max(step.log2 + scale.speed_log2 + 3).max(scale.lowest_stepped());
        let padded = self
            .store
            .build(|builder| Ok(plane.square_in(builder)?.padded(builder, level)?.pinned(builder)))?;
        let result = self.result(&padded, step, stage)?;
        self.store.build(|builder| result.square_in(builder)?.into_plane(builder))
    }

    /// The centre of a root, one step on. It makes attempts, and between them removes whatever halted the last.
    pub fn result(&mut self, root: &Plane, step: Step, stage: Stage) -> Result<Plane> {
        let threads = self.threads;
        let mut workers = Workers::ALONE;
        if threads.count() > 1 {
            workers = Workers::AloneUntil(threads.counters[0].computed.get() + threads.results_alone);
        }
        let mut computed_at_last_collection = None;
        loop {
            let halt = match self.attempt(root, step, workers, stage)? {
                Ok(result) => return Ok(result),
                Err(halt) => halt,
            };
            stage.control.check()?;
            if halt == Halt::Late {
                return Err(Error::Cancelled);
            }
            if halt == Halt::Long {
                workers = threads.pool().map_or(Workers::ALONE, Workers::Pool);
                continue;
            }
            if halt == Halt::Full(Full::Index) && self.store.grow_index() {
                continue;
            }
            let computed = Some(threads.counts().computed);
            let is_stuck = computed == computed_at_last_collection;
            computed_at_last_collection = computed;
            if is_stuck && workers.pool().is_none() {
                return Err(Error::OutOfMemory);
            }
            let headroom = self.make_room(workers.pool())?;
            let free_bytes = (headroom * self.store.usage().limit as f32) as usize;
            let is_crowded =
                headroom < LEAST_FREE_FOR_THREADS || free_bytes < threads.count() * threads.least_room;
            if workers.pool().is_some() && (is_stuck || is_crowded) {
                // The next attempt, on one thread, lets go of what the others left unfinished.
                workers = Workers::ALONE;
                computed_at_last_collection = None;
            } else if headroom < LEAST_FREE {
                return Err(Error::OutOfMemory);
            }
        }
    }

    fn attempt(
        &mut self,
        root: &Plane,
        step: Step,
        workers: Workers<'a>,
        stage: Stage,
    ) -> Result<Result<Plane, Halt>> {
        self.store.rehash(workers.pool())?;
        let usage = self.store.usage();
        let counts_uses = usage.collections > 0 || usage.bytes > usage.limit / 2;
        let attempt = Attempt {
            compiled: self.compiled,
            scale: self.scale()?,
            step,
            threads: self.threads,
            workers,
            counts_uses,
            turn: self.turn.as_ref(),
            stage,
        };
        self.store.build_once(|builder| {
            let Square { id, level, origin, layout } = root.square_in(builder)?;
            let origin = &origin + &Point::diagonal(level - 2);
            let outcome = attempt.run(builder, id, level);
            Ok(outcome.map(|id| Square { id, level: level - 1, origin, layout }.pinned(builder)))
        })
    }

    /// Collects, keeping the best results if that frees enough, and returns the share that is free.
    fn make_room(&mut self, pool: Option<&ThreadPool>) -> Result<f32> {
        self.store.collect(KEPT_SHARE, pool)?;
        if self.store.headroom() < ENOUGH_FREE {
            self.store.collect(0.0, pool)?;
        }
        Ok(self.store.headroom())
    }
}
