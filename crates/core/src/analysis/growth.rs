//! What else there is to say of a pattern that grows: its code, the producer behind it, or that it is quadratic.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::probe::Probe;
use super::verdict::{Behaviour, Verdict};
use crate::error::Result;
use crate::geom::log2;
use crate::objects::{
    Effort, LONGEST_PERIOD, ObjectCache, PERIODS_FOR_A_CODE, Producer, WIDEST_LOG2, cells_in, growth_code,
    survey, with_producers,
};

/// A producer is looked for this long after the growth has begun, in turn, since its trail must first get clear.
const WAITS: [u32; 3] = [400, 1700, 7001];
/// It is looked for only among this many cells.
const MOST_CELLS: u32 = 1 << 16;
/// How many times each doubling of the time doubles the population. A stream's population varies with its ships' phase.
const QUADRATIC: Range<f64> = 1.95..2.05;
const ROUGHLY_LINEAR: Range<f64> = 0.25..1.75;

#[derive(Default)]
pub struct Growth {
    pub apgcode: Option<String>,
    pub producer: Option<Producer>,
    pub is_quadratic: bool,
}

impl Growth {
    pub fn of(probe: &mut Probe, verdict: &Verdict) -> Result<Self> {
        let offset_of = |generation: &Option<BigUint>| Some(generation.as_ref()? - &probe.start.generation);
        match (&verdict.behaviour, offset_of(&verdict.since), offset_of(&verdict.checked)) {
            (Behaviour::Trend { period, growth }, Some(since), _) if !growth.is_zero() => {
                let apgcode = code_after(probe, &since, period.to_usize().unwrap_or_default())?;
                Ok(Self { apgcode, producer: producer_after(probe, &since, false)?, is_quadratic: false })
            }
            (Behaviour::Unknown, _, Some(checked)) => {
                let exponents = exponents(probe, &checked)?;
                let grows_as = |range: Range<f64>| {
                    exponents.is_some_and(|both| both.iter().all(|it| range.contains(it)))
                };
                if grows_as(QUADRATIC) {
                    return Ok(Self { is_quadratic: true, ..Self::default() });
                }
                // The gain may differ from phase to phase, which is no trend.
                let mut producer = producer_after(probe, &BigUint::ZERO, true)?;
                if producer.is_none() && grows_as(ROUGHLY_LINEAR) {
                    producer = producer_with_the_same_growth(probe, &checked)?;
                }
                Ok(Self {
                    apgcode: producer.as_ref().map(|it| it.species.apgcode.to_string()),
                    producer,
                    is_quadratic: false,
                })
            }
            _ => Ok(Self::default()),
        }
    }
}

fn code_after(probe: &mut Probe, offset: &BigUint, period: usize) -> Result<Option<String>> {
    let populations = probe.populations(offset, period * PERIODS_FOR_A_CODE)?;
    let populations: Option<Vec<i64>> = populations.iter().map(ToPrimitive::to_i64).collect();
    Ok(populations.and_then(|populations| growth_code(&populations)))
}

/// Of the latest offset that is quick to reach again.
fn last_log2(checked: &BigUint) -> u64 {
    /// A later generation may not have been reached in one jump.
    const FURTHEST_LOG2: u64 = 24;
    checked.bits().saturating_sub(1).min(FURTHEST_LOG2)
}

/// How many times the population doubled, in each of the last two doublings of the time.
fn exponents(probe: &mut Probe, checked: &BigUint) -> Result<Option<[f64; 2]>> {
    /// A shorter run shows no exponent.
    const SHORTEST_LOG2: u64 = 8;
    let last_log2 = last_log2(checked);
    if last_log2 < SHORTEST_LOG2 {
        return Ok(None);
    }
    let mut logs = Vec::new();
    for time_log2 in last_log2 - 2..=last_log2 {
        logs.push(log2(&probe.live_at(&(BigUint::from(1u8) << time_log2))?.population()));
    }
    Ok(Some([logs[1] - logs[0], logs[2] - logs[1]]))
}

/// A large gun has spaceships between its parts, so it cannot be proved to be alone. It is taken to be what grows if the
/// whole pattern, much later, has its code.
fn producer_with_the_same_growth(probe: &mut Probe, checked: &BigUint) -> Result<Option<Producer>> {
    let Some(producer) = producer_after(probe, &BigUint::ZERO, false)? else { return Ok(None) };
    let code = code_after(probe, &(BigUint::from(1u8) << last_log2(checked)), producer.whole_period())?;
    Ok((code.as_deref() == Some(&producer.species.apgcode)).then_some(producer))
}

/// `must_be_alone` asks for proof that nothing else goes on, which a trend has already shown.
fn producer_after(probe: &mut Probe, offset: &BigUint, must_be_alone: bool) -> Result<Option<Producer>> {
    let rule = &probe.start.rule;
    let Some(mut cache) = ObjectCache::new(rule, LONGEST_PERIOD).ok().filter(|_| rule.states() == 2) else {
        return Ok(None);
    };
    for wait in WAITS {
        let plane = probe.live_at(&(offset + wait))?;
        let area = plane.bounds().filter(|area| area.longer_side().bits() <= WIDEST_LOG2);
        let Some(area) = area.filter(|_| plane.population() <= MOST_CELLS.into()) else { break };
        let effort = if must_be_alone { Effort::Quick } else { Effort::Last };
        let clusters =
            survey(&mut cache, &cells_in(&plane, &area, |_| true), effort, probe.control)?.clusters;
        if must_be_alone && with_producers(&mut cache, &clusters, probe.control)?.is_none() {
            continue;
        }
        if let Some(producer) = Producer::of_whole(&mut cache, &clusters, probe.control)? {
            return Ok(Some(producer));
        }
    }
    Ok(None)
}
