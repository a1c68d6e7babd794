//! Saying what a pattern is, by looking ever further ahead.
//!
//! The search goes in rounds, and each round's horizon is the budget that all the methods share. So none of them can spend
//! long on a pattern that another would soon explain.

use num_bigint::BigUint;

use super::by_corner::find_return;
use super::by_population::PopulationSearch;
use super::probe::Probe;
use super::repeat::find_repeat;
use super::trend::find_trend;
use super::verdict::{Behaviour, Verdict};
use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{LIMIT_LOG2, log2, pow2};
use crate::pattern::Pattern;

/// The first round looks only this far, so that a simple pattern gets its answer at once.
const FIRST_HORIZON: u8 = 16;
/// Each round looks this many times as far as the one before.
const HORIZON_GROWTH: u8 = 4;
/// The search by population looks this many times as far as the horizon, since a generation costs it so much less.
const POPULATION_LEAD: u16 = 1 << 12;
/// Up to this horizon, a search for an exact repeat is cheap enough to make for any pattern.
const ALWAYS_SEARCHED: u32 = 1 << 10;
/// About how many steps a round takes, for the progress bar.
const LIKELY_STEPS: f32 = 40.0;

/// Looks up to `max_generations` generations ahead. The verdict is about the live cells.
pub fn identify(
    engine: &mut Engine,
    start: &Pattern,
    max_generations: &BigUint,
    control: &Control,
) -> Result<Verdict> {
    let verdict = search(engine, start, max_generations, control)?;
    Ok(Verdict { is_hexagonal: start.rule.look().is_hexagonal, ..verdict })
}

fn search(
    engine: &mut Engine,
    start: &Pattern,
    max_generations: &BigUint,
    control: &Control,
) -> Result<Verdict> {
    let max_generations = max_generations.clone().min(pow2::<BigUint>(LIMIT_LOG2) - &start.generation);
    let start = &start.simplified(control)?;
    let mut probe = Probe::new(engine, start, control);
    if let Some(verdict) = find_return(&mut probe, &max_generations)? {
        return Ok(verdict);
    }
    let mut by_population = PopulationSearch::new(&mut probe)?;
    let done_at = |horizon: &BigUint| (log2(&(horizon + 1u8)) / log2(&(&max_generations + 2u8))) as f32;
    let mut horizon = BigUint::from(FIRST_HORIZON).min(max_generations.clone());
    loop {
        let round = Stage::whole(control).part(done_at(&(&horizon / HORIZON_GROWTH)), done_at(&horizon));
        probe.begin_round(round, LIKELY_STEPS);
        let longest_period = (&horizon * POPULATION_LEAD).min(max_generations.clone());
        if let Some(search) = &mut by_population
            && let Some(verdict) = search.look_up_to(&mut probe, &longest_period)?
        {
            return Ok(verdict);
        }
        if let Some(verdict) = verdict_within(&mut probe, &horizon, &max_generations)? {
            return Ok(verdict);
        }
        if horizon == max_generations {
            let checked = Some(&start.generation + max_generations);
            return Ok(Verdict::sampled(Behaviour::Unknown, None, checked));
        }
        horizon = (horizon * HORIZON_GROWTH).min(max_generations.clone());
    }
}

/// Makes one round of the search for a repeat or a trend.
fn verdict_within(
    probe: &mut Probe,
    horizon: &BigUint,
    max_generations: &BigUint,
) -> Result<Option<Verdict>> {
    let end = probe.at(horizon)?;
    let is_empty = |probe: &mut Probe, pattern: &Pattern| Ok(probe.live(pattern)?.is_empty());
    if is_empty(probe, &end)? {
        let since = probe.first_generation(&end.generation, is_empty)?;
        return Ok(Some(Verdict::proved(Behaviour::Dies, since)));
    }
    let is_spreading = probe.is_spreading(horizon)?;
    if (!is_spreading || *horizon <= ALWAYS_SEARCHED.into())
        && let Some(verdict) = find_repeat(probe, horizon)?
    {
        return Ok(Some(verdict));
    }
    // A pattern that stays in a box must repeat in the end, which is more to say than a trend. So for
    // such a pattern, a trend is accepted only in the last round.
    if is_spreading || horizon == max_generations {
        find_trend(probe, horizon, max_generations)
    } else {
        Ok(None)
    }
}
