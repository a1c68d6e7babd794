//! A short cut for a spaceship or oscillator that is mostly streams of gliders, whose period may be millions.
//!
//! With its ships held, the pattern's population can be read after every stride at almost no cost. If the pattern comes
//! back, the populations that it began with come back too, from one of the generations in the first stride. Only then
//! are the cells compared.

use std::collections::VecDeque;

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};

use super::probe::Probe;
use super::repeat::{shift_between, verdict_on};
use super::verdict::Verdict;
use crate::control::Stage;
use crate::engine::STRIDE;
use crate::error::Result;
use crate::geom::log2;
use crate::pattern::Pattern;

/// This many populations, a stride apart, make a *signature*.
const SIGNATURE_LENGTH: usize = 6;
/// The short cut is given up when the cells have ruled out this many periods.
const MOST_FAILURES: u32 = 8;
/// The short cut is given up when the pattern is this many times as wide as it was, and so is not likely to come back.
const MOST_SPREAD: u8 = 8;

/// A search that can be taken a little further in each round.
pub struct PopulationSearch {
    /// For each signature, the offsets in the first stride at which it begins, with the latest first.
    first_signatures: AHashMap<VecDeque<BigInt>, Vec<u64>>,
    latest_signature: VecDeque<BigInt>,
    /// The pattern as far as the search has run it.
    latest: Pattern,
    failures: u32,
}

fn width_of(pattern: &Pattern) -> BigUint {
    pattern.plane.bounds().map(|bounds| bounds.longer_side().clone()).unwrap_or_default()
}

impl PopulationSearch {
    /// Begins a search, if the pattern is mostly spaceships that the engine can hold.
    pub fn new(probe: &mut Probe) -> Result<Option<Self>> {
        if !probe.engine.start(probe.start, probe.control)?.hold_ships()? {
            return Ok(None);
        }
        let populations = probe.populations(&BigUint::ZERO, SIGNATURE_LENGTH * STRIDE as usize)?;
        let mut first_signatures = AHashMap::<_, Vec<u64>>::new();
        for offset in (0..STRIDE).rev() {
            let signature = populations[offset as usize..].iter().step_by(STRIDE as usize).cloned().collect();
            first_signatures.entry(signature).or_default().push(offset);
        }
        let latest = probe.start.clone();
        Ok(Some(Self { first_signatures, latest_signature: VecDeque::new(), latest, failures: 0 }))
    }

    /// Returns the verdict if the pattern comes back with a period of at most `longest_period`. `None` proves nothing.
    pub fn look_up_to(&mut self, probe: &mut Probe, longest_period: &BigUint) -> Result<Option<Verdict>> {
        let last_generation = &probe.start.generation + longest_period + SIGNATURE_LENGTH as u64 * STRIDE;
        while self.is_hopeful(probe) && self.run_to_signature(probe, &last_generation)? {
            // The last offset gives the least period.
            for offset in &self.first_signatures[&self.latest_signature] {
                let earlier = probe.at(&(offset + (SIGNATURE_LENGTH as u64 - 1) * STRIDE).into())?;
                let period = &self.latest.generation - &earlier.generation;
                if period <= *longest_period
                    && let Some(shift) = shift_between(&earlier, &self.latest, probe.control)?
                {
                    return verdict_on(probe, &earlier, period, shift);
                }
            }
            self.failures += 1;
        }
        Ok(None)
    }

    fn is_hopeful(&self, probe: &Probe) -> bool {
        self.failures < MOST_FAILURES && width_of(&self.latest) <= width_of(probe.start) * MOST_SPREAD
    }

    /// Runs on until one of the first signatures has come again, and says whether one has by `last_generation`.
    fn run_to_signature(&mut self, probe: &mut Probe, last_generation: &BigUint) -> Result<bool> {
        let stage = probe.next_step();
        let share_done = |generation: &BigUint| (log2(generation) - log2(last_generation)).exp2() as f32;
        let mut run = probe.engine.start(&self.latest, probe.control)?;
        let mut has_come = false;
        while !has_come && run.generation() < last_generation {
            if !run.hold_ships()? {
                self.failures = MOST_FAILURES;
                return Ok(false);
            }
            run.advance(&STRIDE.into(), Stage::silent(probe.control))?;
            stage.report(share_done(run.generation()));
            if self.latest_signature.len() == SIGNATURE_LENGTH {
                self.latest_signature.pop_front();
            }
            self.latest_signature.push_back(run.live_population()?.into());
            has_come = self.first_signatures.contains_key(&self.latest_signature);
        }
        self.latest = run.finish()?;
        Ok(has_come)
    }
}
