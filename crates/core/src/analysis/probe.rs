//! Looking at the future of one pattern.
//!
//! An *offset* counts generations from the pattern's start, which need not be generation 0. The *horizon*
//! is the offset up to which one round of the search looks. The last horizon is `max_generations`.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::pow2;
use crate::pattern::Pattern;
use crate::tree::Plane;

/// How many generations ahead to look, unless told otherwise.
pub const DEFAULT_MAX_GENERATIONS: u32 = 1 << 24;
/// How many times the bounds are measured to tell whether a pattern is spreading.
const SPREAD_MEASUREMENTS: u8 = 8;

pub struct Probe<'a> {
    pub engine: &'a mut Engine,
    pub start: &'a Pattern,
    pub control: &'a Control,
    /// This round's share of the progress bar.
    round: Stage<'a>,
    /// How many steps this round has taken.
    steps: f32,
    /// How many steps this round is likely to take.
    likely_steps: f32,
}

impl<'a> Probe<'a> {
    pub fn new(engine: &'a mut Engine, start: &'a Pattern, control: &'a Control) -> Self {
        Self { engine, start, control, round: Stage::silent(control), steps: 0.0, likely_steps: 1.0 }
    }

    pub fn begin_round(&mut self, round: Stage<'a>, likely_steps: f32) {
        self.round = round;
        self.steps = 0.0;
        self.likely_steps = likely_steps;
    }

    /// Returns the next step's share of the progress bar. The shares get smaller, so that the bar keeps moving however
    /// many steps there are.
    pub fn next_step(&mut self) -> Stage<'a> {
        let done = |steps: f32| steps / (steps + self.likely_steps);
        let stage = self.round.part(done(self.steps), done(self.steps + 1.0));
        self.steps += 1.0;
        stage.report(0.0);
        stage
    }

    pub fn after(&mut self, pattern: &Pattern, count: &BigUint) -> Result<Pattern> {
        let stage = self.next_step();
        self.engine.advance(pattern, count, stage)
    }

    pub fn at(&mut self, offset: &BigUint) -> Result<Pattern> {
        self.after(self.start, offset)
    }

    /// Returns the cells that a verdict is about.
    pub fn live(&self, pattern: &Pattern) -> Result<Plane> {
        pattern.live_plane(self.control)
    }

    pub fn live_at(&mut self, offset: &BigUint) -> Result<Plane> {
        let pattern = self.at(offset)?;
        self.live(&pattern)
    }

    /// Returns the populations of `count` generations in a row, the first of them at `offset`.
    pub fn populations(&mut self, offset: &BigUint, count: usize) -> Result<Vec<BigInt>> {
        let pattern = self.at(offset)?;
        let stage = self.next_step();
        let mut run = self.engine.start(&pattern, self.control)?;
        let mut populations = vec![run.live_population()?.into()];
        while populations.len() < count {
            run.advance(&BigUint::one(), Stage::silent(self.control))?;
            populations.push(run.live_population()?.into());
            stage.report(populations.len() as f32 / count as f32);
        }
        Ok(populations)
    }

    /// Finds the first generation at which `holds` is true. It must be true from then on, and at `last`.
    ///
    /// This is a binary search that steps only by powers of two, each of which is one jump for the engine.
    pub fn first_generation(
        &mut self,
        last: &BigUint,
        mut holds: impl FnMut(&mut Self, &Pattern) -> Result<bool>,
    ) -> Result<BigUint> {
        if holds(self, self.start)? {
            return Ok(self.start.generation.clone());
        }
        let mut latest_failing = self.start.clone();
        for step_log2 in (0..(last - &self.start.generation).bits()).rev() {
            let step = pow2(step_log2 as u32);
            if &latest_failing.generation + &step < *last {
                let pattern = self.after(&latest_failing, &step)?;
                if !holds(self, &pattern)? {
                    latest_failing = pattern;
                }
            }
        }
        Ok(latest_failing.generation + 1u8)
    }

    /// Whether the pattern's bounds grow all through the second half of `horizon`, as no cycle's can for long.
    pub fn is_spreading(&mut self, horizon: &BigUint) -> Result<bool> {
        let half = horizon / 2u8;
        let interval = &half / SPREAD_MEASUREMENTS;
        let mut pattern = self.at(&half)?;
        let mut previous_size = BigUint::ZERO;
        for _ in 0..SPREAD_MEASUREMENTS {
            pattern = self.after(&pattern, &interval)?;
            let size =
                self.live(&pattern)?.bounds().map(|bounds| bounds.width + bounds.height).unwrap_or_default();
            if size <= previous_size {
                return Ok(false);
            }
            previous_size = size;
        }
        Ok(true)
    }
}

/// Returns how far each population is from the first, unless one is too far for sums of a few to fit in 64 bits.
pub fn changes_in(populations: &[BigInt]) -> Option<Vec<i64>> {
    const MOST_DIGITS: u64 = 40;
    let change = |population| {
        let change: BigInt = population - &populations[0];
        i64::try_from(&change).ok().filter(|_| change.bits() <= MOST_DIGITS)
    };
    populations.iter().map(change).collect()
}
