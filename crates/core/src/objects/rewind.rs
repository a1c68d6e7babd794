//! Winding objects back. Life cannot be run backwards, but whatever repeats has phases before this one.

use super::cache::{Cluster, LONGEST_PERIOD, ObjectCache};
use super::list::{CellList, WIDEST_LOG2};
use super::survey::{Effort, Surveyor};
use super::walls::Walls;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::pattern::Pattern;

const MOST_REWOUND_CELLS: u32 = 1 << 20;

/// Returns the live cells of the generation before, and the place that they are counted from. It has been checked that
/// they become this pattern's.
pub fn wound_back(pattern: &Pattern, control: &Control) -> Result<(CellList, Point)> {
    let refuse = |why: &str| Err(Error::Invalid(format!("it cannot be wound back, because {why}")));
    let Some(area) = pattern.plane.bounds() else { return Ok(Default::default()) };
    if pattern.plane.population() > MOST_REWOUND_CELLS.into() || area.longer_side().bits() > WIDEST_LOG2 {
        return refuse("it has more than 2^20 cells, or is wider than 2^60");
    }
    let cache = &mut ObjectCache::new(&pattern.rule.unbounded(), LONGEST_PERIOD)?;
    if cache.stepper.has_dying_cells() {
        return refuse("its rule has dying cells");
    }
    let now = CellList::live_in(pattern, &area);
    let walls = &Walls::within(&pattern.plane, &pattern.rule, &area);
    let clusters = Surveyor { cache, walls, control }.survey(&now, Effort::Last)?.clusters;
    if clusters.iter().any(Cluster::is_changing) {
        return refuse("part of it does not repeat when left alone");
    }

    let mut objects = Vec::new();
    for (species, at) in clusters.iter().flat_map(Cluster::objects) {
        control.check()?;
        objects.push(cache.stepper.advance(&species.cells, species.period - 1).moved(at - species.shift));
    }
    let before = CellList::union(objects);
    if cache.stepper.among(walls).step(&before) != now {
        return refuse("its objects would be touching a generation earlier");
    }
    Ok((before, area.first()))
}
