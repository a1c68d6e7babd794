//! Finding a population that repeats, or that gains the same amount in every period.
//!
//! A trend is guessed from a *window* of generations in a row that ends at the horizon. Short spot checks
//! then test it as far as `max_generations`, and a search backwards finds where it began.
//!
//! ```text
//! start                   horizon                 max_generations
//!   |        <-- [ window ]|    ::     ::       ::         ::|
//! ```

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::probe::{DEFAULT_MAX_GENERATIONS, Probe, changes_in};
use super::verdict::{Behaviour, Verdict};
use crate::engine::Scale;
use crate::error::{Error, Result};
use crate::geom::pow2;
use crate::objects::period_of_growth;

const LONGEST_WINDOW: usize = 1 << 14;
/// A large tree is slow to step, so its longest window is this divided by its number of squares.
const WINDOW_EFFORT: usize = 1 << 25;
/// Most periods are short, so these fractions of the longest window are tried in turn.
const WINDOW_DIVISORS: [usize; 3] = [64, 8, 1];

/// How many generations in a row make a spot check.
const SPOT_CHECK: usize = 8;
/// Steady growth at most doubles in twice the time, if it began early enough to be seen. A population that
/// is multiplied by more than this has no trend worth looking for.
const MOST_GROWTH_IN_TWICE_THE_TIME: u8 = 3;
/// A population has no trend if it is this many times as large on the way as at the end, as a replicator's is between
/// powers of two.
const MOST_SWING: u8 = 16;
/// Past the last horizon, each spot check is about this many times as far as the last.
const FAR_GROWTH: u8 = 3;
/// No spot check is further than 2 to this power.
const FURTHEST_LOG2: u32 = 64;
/// The spot checks past the last horizon end when the engine has computed this many results for them.
const FAR_EFFORT: u64 = 1 << 18;

/// The populations in a window, and how they go on.
struct Trend {
    /// Where the window starts.
    offset: BigUint,
    populations: Vec<BigInt>,
    period: usize,
}

/// The last spot check that was made.
struct FarCheck {
    offset: BigUint,
    holds: bool,
}

/// Looks for a trend in the generations before `horizon` that spot checks up to `max_generations` bear out.
pub fn find_trend(
    probe: &mut Probe,
    horizon: &BigUint,
    max_generations: &BigUint,
) -> Result<Option<Verdict>> {
    let half = horizon / 2u8;
    let end = probe.live_at(horizon)?;
    if end.population() > probe.live_at(&half)?.population() * MOST_GROWTH_IN_TWICE_THE_TIME {
        return Ok(None);
    }
    if probe.live_at(&(horizon * 5u8 / 7u8))?.population() > end.population() * MOST_SWING {
        return Ok(None);
    }
    let affordable = (WINDOW_EFFORT / end.tree_size().squares().max(1)).clamp(SPOT_CHECK, LONGEST_WINDOW);
    let longest_window = affordable.min(half.to_usize().unwrap_or(usize::MAX));
    for divisor in WINDOW_DIVISORS {
        let window = longest_window / divisor;
        if window < SPOT_CHECK {
            continue;
        }
        if let Some(trend) = Trend::guess(probe, horizon - window, window)?
            && trend.is_borne_out(probe, horizon, max_generations)?
        {
            let far = trend.check_further(probe, max_generations)?;
            let checked = Some(&probe.start.generation + far.offset);
            if !far.holds {
                // Whatever it does, it does not begin to until after the last horizon.
                return Ok(Some(Verdict::sampled(Behaviour::Unknown, None, checked)));
            }
            let beginning = trend.beginning(probe, longest_window)?;
            let behaviour = trend.behaviour_from(&beginning);
            let since = &probe.start.generation + beginning;
            return Ok(Some(Verdict::sampled(behaviour, Some(since), checked)));
        }
    }
    Ok(None)
}

impl Trend {
    /// Returns the trend of the populations in a window, if they are constant or grow in every phase.
    fn guess(probe: &mut Probe, offset: BigUint, window: usize) -> Result<Option<Self>> {
        let populations = probe.populations(&offset, window + 1)?;
        let Some(period) = changes_in(&populations).and_then(|changes| period_of_growth(&changes)) else {
            return Ok(None);
        };
        let trend = Self { offset, populations, period };
        let holds = trend.gains().all(|gain| gain.is_zero()) || trend.gains().all(|gain| gain.is_positive());
        Ok(holds.then_some(trend))
    }

    /// Returns what the population gains in the period that begins at a generation of the window.
    fn gain_from(&self, phase: usize) -> BigInt {
        &self.populations[phase + self.period] - &self.populations[phase]
    }

    fn gains(&self) -> impl Iterator<Item = BigInt> {
        (0..self.period).map(|phase| self.gain_from(phase))
    }

    fn behaviour_from(&self, offset: &BigUint) -> Behaviour {
        let growth = self.predict(offset + self.period) - self.predict(offset.clone());
        let gains =
            [self.gains().min(), self.gains().max()].map(|gain| gain.unwrap_or_default().into_parts().1);
        Behaviour::Trend { period: self.period.into(), growth: growth.into_parts().1, gains }
    }

    /// Predicts the population at an offset, which may be before the window.
    fn predict(&self, offset: BigUint) -> BigInt {
        let distance = BigInt::from(offset) - BigInt::from(self.offset.clone());
        let (periods, phase) = distance.div_mod_floor(&self.period.into());
        let phase = phase.to_usize().unwrap_or_default();
        &self.populations[phase] + self.gain_from(phase) * periods
    }

    /// Returns the last of `count` generations from `offset` whose population is not as predicted.
    fn last_miss(&self, probe: &mut Probe, offset: &BigUint, count: usize) -> Result<Option<usize>> {
        let populations = probe.populations(offset, count)?;
        Ok((0..count).rfind(|&i| populations[i] != self.predict(offset + i)))
    }

    fn passes_spot_check(&self, probe: &mut Probe, offset: &BigUint) -> Result<bool> {
        Ok(self.last_miss(probe, offset, SPOT_CHECK)?.is_none())
    }

    fn is_borne_out(&self, probe: &mut Probe, horizon: &BigUint, max_generations: &BigUint) -> Result<bool> {
        let mut last_checked = horizon.clone();
        while last_checked < *max_generations {
            // About a third further each time. The distances are uneven, so that the checks do not all
            // fall on one phase of some longer period.
            last_checked = (&last_checked + &last_checked / 3u8 + 1u8).min(max_generations.clone());
            if !self.passes_spot_check(probe, &(&last_checked + 1u8 - SPOT_CHECK))? {
                return Ok(false);
            }
        }
        // A pattern that stops spreading may yet repeat exactly, which a later round would find.
        Ok(horizon == max_generations || probe.is_spreading(max_generations)?)
    }

    /// Makes spot checks past the last horizon for as long as they are cheap. It makes none if the user has asked for a
    /// horizon shorter than the default.
    fn check_further(&self, probe: &mut Probe, max_generations: &BigUint) -> Result<FarCheck> {
        let mut last = FarCheck { offset: max_generations.clone(), holds: true };
        let effort_ends = probe.engine.counts().computed + FAR_EFFORT;
        let mut pattern = probe.at(max_generations)?;
        // The memo is of no use at the edges of a bounded grid, or under a long range.
        let is_wanted = *max_generations >= DEFAULT_MAX_GENERATIONS.into()
            && pattern.rule.grid().is_none()
            && Scale::of(pattern.rule.law()).is_some();
        while is_wanted
            && last.holds
            && last.offset < pow2(FURTHEST_LOG2)
            && probe.engine.counts().computed < effort_ends
        {
            // One jump for the engine, and one generation, so that the phase moves on.
            let step = pow2::<BigUint>((&last.offset * FAR_GROWTH).bits() as u32 - 1) + 1u8;
            pattern = match probe.after(&pattern, &step) {
                Err(Error::OutOfMemory | Error::Limit(_)) => break,
                later => later?,
            };
            last.offset += step;
            last.holds =
                BigInt::from(probe.live(&pattern)?.population()) == self.predict(last.offset.clone());
        }
        Ok(last)
    }

    /// Finds the offset from which the trend holds.
    fn beginning(&self, probe: &mut Probe, window: usize) -> Result<BigUint> {
        // Halving crosses a long way quickly, but it is only a guide, because a trend can come and go.
        let mut failing = BigUint::ZERO;
        let mut passing = self.offset.clone();
        while &passing - &failing > window.into() {
            let middle = (&failing + &passing) / 2u8;
            if self.passes_spot_check(probe, &middle)? {
                passing = middle;
            } else {
                failing = middle;
            }
        }
        // So every generation is checked from a little after that point, going back a window at a time.
        let mut holds_from = (passing + window).min(self.offset.clone());
        while !holds_from.is_zero() {
            let count = window.min(holds_from.to_usize().unwrap_or(usize::MAX));
            let first = holds_from - count;
            if let Some(miss) = self.last_miss(probe, &first, count)? {
                return Ok(first + miss + 1u8);
            }
            holds_from = first;
        }
        Ok(holds_from)
    }
}
