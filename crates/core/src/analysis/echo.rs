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
use crate::pattern::Pattern;

/// So many populations, a stride apart, make an *echo*.
const ECHO_LENGTH: usize = 6;
/// The short cut is given up when the cells have ruled out this many periods.
const MOST_FAILURES: u32 = 8;

struct Listener {
    /// The offsets in the first stride at which each echo begins, from the last.
    first_echoes: AHashMap<VecDeque<BigInt>, Vec<u64>>,
    latest: VecDeque<BigInt>,
    last_generation: BigUint,
}

impl Listener {
    fn new(probe: &mut Probe, max_generations: &BigUint) -> Result<Self> {
        let span = ECHO_LENGTH * STRIDE as usize;
        let populations = probe.populations(&BigUint::ZERO, span)?;
        let mut first_echoes = AHashMap::<_, Vec<u64>>::new();
        for offset in (0..STRIDE).rev() {
            let echo = populations[offset as usize..].iter().step_by(STRIDE as usize).cloned().collect();
            first_echoes.entry(echo).or_default().push(offset);
        }
        let last_generation = &probe.start.generation + max_generations + span;
        Ok(Self { first_echoes, latest: VecDeque::new(), last_generation })
    }

    /// Runs on until one of the first echoes has come again, and returns the pattern then.
    fn listen(&mut self, probe: &mut Probe, from: &Pattern) -> Result<Option<Pattern>> {
        let mut run = probe.engine.start(from, probe.control)?;
        let stride = BigUint::from(STRIDE);
        while *run.generation() < self.last_generation && run.hold_ships()? {
            run.advance(&stride, Stage::silent(probe.control))?;
            if self.latest.len() == ECHO_LENGTH {
                self.latest.pop_front();
            }
            self.latest.push_back(run.live_population()?.into());
            if self.first_echoes.contains_key(&self.latest) {
                return run.finish().map(Some);
            }
        }
        Ok(None)
    }
}

/// The verdict on such a pattern, if it is back to an early shape in time. `None` proves nothing.
pub fn find_echo(probe: &mut Probe, max_generations: &BigUint) -> Result<Option<Verdict>> {
    if !probe.engine.start(probe.start, probe.control)?.hold_ships()? {
        return Ok(None);
    }
    let mut listener = Listener::new(probe, max_generations)?;
    let mut later = probe.start.clone();
    for _ in 0..MOST_FAILURES {
        let Some(heard) = listener.listen(probe, &later)? else { break };
        later = heard;
        // The last offset gives the least period.
        for offset in &listener.first_echoes[&listener.latest] {
            let earlier = probe.at(&(offset + (ECHO_LENGTH as u64 - 1) * STRIDE).into())?;
            let period = &later.generation - &earlier.generation;
            if period <= *max_generations
                && let Some(shift) = shift_between(&earlier, &later, probe.control)?
            {
                return verdict_on(probe, &earlier, period, shift);
            }
        }
    }
    Ok(None)
}
