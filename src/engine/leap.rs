//! Jumps through the memo: a power of two at a time, within the memory cap.

use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use super::crew::Crew;
use super::evolve::{Attempt, Halt, LOWEST_STEPPED, Step, Threads};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::geom::{Point, fraction, pow2};
use crate::kernel::Kernel;
use crate::tree::{Builder, Full, Id, Plane, Square};

/// How often a step that does not fit in memory is halved before it is given up.
const MOST_SPLITS: u32 = 8;

pub struct Leaper<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub kernel: &'a Kernel,
    pub crew: &'a Crew,
}

impl Leaper<'_, '_> {
    /// Advances by any count, one binary digit at a time. `odd` is as for [`Step`].
    pub fn jump(&mut self, plane: &Plane, count: &BigUint, odd: bool, stage: Stage) -> Result<Plane> {
        let even = if odd { count - 1u8 } else { count.clone() };
        let mut digits: Vec<u32> =
            (0..even.bits()).filter(|bit| even.bit(*bit)).map(|bit| bit as u32).collect();
        // Long steps first: they then start from the generations that earlier jumps have filled
        // the memo for. But each later step walks the whole tree, and with thousands of digits that
        // tree may be thousands of levels deep, so there the middle digits go from short to long.
        digits.sort_by_key(|&log2| {
            if even.bits() > 256 && log2 > 0 { i64::from(log2) - 20_000 } else { -i64::from(log2) }
        });
        let first = odd.then_some(Step { log2: 0, odd });
        let steps = first.into_iter().chain(digits.into_iter().map(|log2| Step { log2, odd: false }));
        let (mut plane, mut done) = (plane.clone(), 0.0);
        for step in steps {
            let part = fraction(&pow2(step.log2), count);
            plane = self.leap(&plane, step, MOST_SPLITS, stage.part(done, done + part))?;
            done += part;
        }
        Ok(plane)
    }

    fn leap(&mut self, plane: &Plane, step: Step, splits: u32, stage: Stage) -> Result<Plane> {
        match self.leap_whole(plane, step, stage) {
            Err(Error::OutOfMemory) if splits > 0 && step.log2 > 1 => {
                let half = Step { log2: step.log2 - 1, ..step };
                let midway = self.leap(plane, half, splits - 1, stage.part(0.0, 0.5))?;
                self.leap(&midway, half, splits - 1, stage.part(0.5, 1.0))
            }
            outcome => outcome,
        }
    }

    fn leap_whole(&mut self, plane: &Plane, step: Step, stage: Stage) -> Result<Plane> {
        if plane.is_empty() {
            return Ok(plane.clone());
        }
        // The result is the central half, and must hold the pattern after it has spread at light speed.
        let level = (plane.level + 2).max(step.log2 + 3).max(LOWEST_STEPPED);
        let padded = self.builder.retrying(|builder| {
            let square = plane.square().padded(builder, level)?;
            Ok(Plane::pinned(builder, square))
        })?;
        let result = self.result(&padded, step, stage)?;
        self.builder.retrying(|builder| result.square().into_plane(builder))
    }

    /// The centre of a root, one step on.
    pub fn result(&mut self, root: &Plane, step: Step, stage: Stage) -> Result<Plane> {
        let solo = self.crew.counters[0].computed.load(Relaxed) + self.crew.solo_results;
        let mut threads = Threads::OneUntil(if self.crew.threads() > 1 { solo } else { u64::MAX });
        let mut computed_at_collection = None;
        self.builder.prepare_lanes(self.crew.threads());
        let id = loop {
            let pool = (threads == Threads::Pool).then(|| self.crew.pool()).flatten();
            let usage = self.builder.usage();
            let attempt = Attempt {
                builder: self.builder,
                kernel: self.kernel,
                step,
                threads,
                crowded: usage.collections > 0 || usage.bytes > usage.limit / 2,
                counters: &self.crew.counters,
                stage,
                shared: Default::default(),
            };
            let run = || attempt.run(root.id(), root.level);
            let outcome = if let Some(pool) = pool { pool.install(run) } else { run() };
            self.crew.note_recent(step, usage.collections);
            let (halt, working) = match outcome {
                Ok(id) => break id,
                Err(wreck) => wreck,
            };
            stage.control.check()?;
            match halt {
                Halt::Long if self.crew.pool().is_some() => threads = Threads::Pool,
                Halt::Long => threads = Threads::OneUntil(u64::MAX),
                Halt::Full(Full::Index) if self.builder.grow_index(pool)? => {}
                _ => {
                    let computed = Some(self.crew.counts().1);
                    let stuck = std::mem::replace(&mut computed_at_collection, computed) == computed;
                    if stuck && threads != Threads::Pool {
                        return Err(Error::OutOfMemory);
                    }
                    // With little room, threads only push each other's work out.
                    if self.make_room(&working)? < self.crew.threads() << 17 || stuck {
                        threads = Threads::OneUntil(u64::MAX);
                    }
                }
            }
        };
        let origin = &root.origin + &Point::diagonal(root.level - 2);
        Ok(Plane::pinned(self.builder, Square { id, level: root.level - 1, origin }))
    }

    /// Collects, keeping the best results if that frees enough, and returns about how many bytes are free.
    fn make_room(&mut self, working: &[Id]) -> Result<usize> {
        for (kept, enough) in [(0.4, 0.1), (0.0, 0.02)] {
            self.builder.collect(working, kept)?;
            let headroom = self.builder.headroom();
            if headroom >= enough {
                return Ok((headroom * self.builder.usage().limit as f32) as usize);
            }
        }
        Err(Error::OutOfMemory)
    }
}
