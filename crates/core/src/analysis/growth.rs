//! What else there is to say of a pattern that grows: its code, the producer or the replicator behind it, or that it is
//! quadratic.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::probe::{Probe, changes_in};
use super::verdict::{Behaviour, Verdict};
use crate::error::Result;
use crate::geom::log2;
use crate::objects::{
    CellList, Effort, FEWEST_PERIODS, LONGEST_PERIOD, ListStepper, ObjectCache, Producer, Species, Surveyor,
    WIDEST_LOG2, Walls, growth_code, replicators_in,
};

/// A producer or a replicator is looked for after each of these waits, in generations, since it may first have to get
/// clear of the rest. The waits have no common factor, so that they fall on different phases.
const WAITS: [u32; 4] = [0, 401, 1700, 7001];
/// Nothing is looked for among more cells than this.
const MOST_SEARCHED_CELLS: u32 = 1 << 16;
/// Growth is called quadratic if each doubling of the time doubles the population this many times.
const QUADRATIC: Range<f64> = 1.95..2.05;

#[derive(Default)]
pub struct Growth {
    pub apgcode: Option<String>,
    pub producer: Option<Producer>,
    pub replicator: Option<Arc<Species>>,
    pub is_quadratic: bool,
}

impl Growth {
    pub fn of(probe: &mut Probe, verdict: &Verdict) -> Result<Self> {
        let offset_of = |generation: &Option<BigUint>| Some(generation.as_ref()? - &probe.start.generation);
        match (&verdict.behaviour, offset_of(&verdict.since), offset_of(&verdict.checked)) {
            (Behaviour::Trend { period, growth, .. }, Some(since), _) if !growth.is_zero() => {
                let populations =
                    probe.populations(&since, period.to_usize().unwrap_or_default() * FEWEST_PERIODS)?;
                let apgcode = changes_in(&populations).and_then(|changes| growth_code(&changes));
                let producer = producer_after(probe, &since, apgcode.as_deref())?;
                Ok(Self { apgcode, producer, ..Self::default() })
            }
            (Behaviour::Unknown, _, Some(checked)) => {
                if let Some(replicator) = replicator_in(probe)? {
                    return Ok(Self { replicator: Some(replicator), ..Self::default() });
                }
                if exponents(probe, &checked)?
                    .is_some_and(|both| both.iter().all(|it| QUADRATIC.contains(it)))
                {
                    return Ok(Self { is_quadratic: true, ..Self::default() });
                }
                // The population's period may have been too long to find.
                let producer = producer_after(probe, &BigUint::ZERO, None)?;
                let apgcode = producer.as_ref().map(|producer| producer.species.apgcode.to_string());
                Ok(Self { apgcode, producer, ..Self::default() })
            }
            _ => Ok(Self::default()),
        }
    }
}

/// Returns the logarithm of the latest offset that is quick to reach again.
fn last_log2(checked: &BigUint) -> u64 {
    /// A generation beyond 2 to this power may not have been reached in one jump.
    const FURTHEST_LOG2: u64 = 24;
    checked.bits().saturating_sub(1).min(FURTHEST_LOG2)
}

/// Returns how many times the population doubled, in each of the last two doublings of the time.
fn exponents(probe: &mut Probe, checked: &BigUint) -> Result<Option<[f64; 2]>> {
    /// A run of fewer than 2 to this power generations is too short to show an exponent.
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

/// Lists the live cells at an offset, unless they are too many or too far apart, or there are walls.
fn cells_at(probe: &mut Probe, offset: &BigUint) -> Result<Option<CellList>> {
    let pattern = probe.at(offset)?;
    let can_be_listed = pattern.plane.population() <= MOST_SEARCHED_CELLS.into() && !pattern.rule.has_marks();
    let area =
        pattern.plane.bounds().filter(|area| can_be_listed && area.longer_side().bits() <= WIDEST_LOG2);
    Ok(area.map(|area| CellList::live_in(&pattern, &area)))
}

/// Looks for a replicator that the whole pattern turns into copies of.
fn replicator_in(probe: &mut Probe) -> Result<Option<Arc<Species>>> {
    let Ok(stepper) = ListStepper::of(&probe.start.rule) else { return Ok(None) };
    for wait in &WAITS[..2] {
        let Some(cells) = cells_at(probe, &BigUint::from(*wait))? else { break };
        if let Some((species, _)) = replicators_in(&stepper, &cells) {
            return Ok(Some(species));
        }
    }
    Ok(None)
}

/// Looks for the one producer that makes a pattern grow from an offset on.
///
/// Either it is proved that nothing will disturb the producer, or the whole pattern has been seen to have its `code`.
fn producer_after(probe: &mut Probe, offset: &BigUint, code: Option<&str>) -> Result<Option<Producer>> {
    let Ok(cache) = &mut ObjectCache::new(&probe.start.rule, LONGEST_PERIOD) else { return Ok(None) };
    let mut surveyor = Surveyor { cache, walls: &Walls::default(), control: probe.control };
    for wait in WAITS {
        let Some(cells) = cells_at(probe, &(offset + wait))? else { break };
        let clusters = surveyor.survey(&cells, Effort::Last)?.clusters;
        if let Some(mut steady) = surveyor.steady(&clusters)? {
            return Ok(steady.producers.pop().filter(|_| steady.producers.is_empty()));
        }
        if code.is_some()
            && let Some(producer) = surveyor.only_producer(&clusters)?
            && code == Some(&producer.species.apgcode)
        {
            return Ok(Some(producer));
        }
    }
    Ok(None)
}
