//! Winding objects back a generation. Life cannot be run backwards, but whatever repeats has a phase before this one.

use super::cache::{Cluster, LONGEST_PERIOD, ObjectCache};
use super::cells::{WIDEST_LOG2, moved};
use super::survey::{Effort, survey};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Cell, Point};
use crate::pattern::Pattern;

const MOST_REWOUND_CELLS: u32 = 1 << 20;

/// The live cells of the generation before, and the place that they are counted from. It has been checked that they
/// become this pattern's.
pub fn wound_back(pattern: &Pattern, control: &Control) -> Result<(Vec<Cell>, Point)> {
    let refuse = |why: &str| Err(Error::Invalid(format!("it cannot be wound back, because {why}")));
    let Some(area) = pattern.plane.bounds() else { return Ok(Default::default()) };
    if pattern.plane.population() > MOST_REWOUND_CELLS.into() || area.longer_side().bits() > WIDEST_LOG2 {
        return refuse("it has more than 2^20 cells, or is wider than 2^60");
    }
    let mut cache = ObjectCache::new(&pattern.rule.unbounded(), LONGEST_PERIOD)?;
    if cache.decay.is_some() {
        return refuse("its rule has dying cells");
    }
    let now = cache.look_at(pattern, &area);
    let clusters = survey(&mut cache, &now, Effort::Last, control)?.clusters;
    if clusters.iter().any(Cluster::is_changing) {
        return refuse("part of it does not repeat when left alone");
    }
    let mut before = Vec::new();
    for (species, at) in clusters.iter().flat_map(Cluster::objects) {
        control.check()?;
        let last_phase =
            (1..species.period).fold(species.cells.clone(), |cells, _| cache.stepper.step(&cells));
        before.extend(moved(&last_phase, at - species.shift));
    }
    before.sort_unstable();
    before.dedup();
    let mut again = cache.stepper.step(&before);
    cache.walls.act_on(&before, &mut again);
    if again != now {
        return refuse("its objects would be touching a generation earlier");
    }
    Ok((before, area.first()))
}
