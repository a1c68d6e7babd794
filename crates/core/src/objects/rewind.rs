//! Winding objects back. Life cannot be run backwards, but whatever repeats has phases before this one.

use num_bigint::BigUint;

use super::cache::{Cluster, LONGEST_PERIOD, ObjectCache};
use super::list::{CellList, WIDEST_LOG2};
use super::survey::{Effort, Surveyor};
use super::walls::Walls;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::pattern::Pattern;

const MOST_REWOUND_CELLS: u32 = 1 << 20;
/// A count of generations has at most this many binary digits, so that no cell's place overflows.
const LONGEST_COUNT_LOG2: u64 = 50;

pub fn cannot_wind_back(why: &str) -> Error {
    Error::Invalid(format!("it cannot be wound back, because {why}"))
}

/// A pattern's live cells in groups, each of which repeats alone or else is changing.
struct Separated {
    cache: ObjectCache,
    clusters: Vec<Cluster>,
    corner: Point,
}

fn separated(pattern: &Pattern, control: &Control) -> Result<Separated> {
    let mut cache = ObjectCache::new(&pattern.rule.unbounded(), LONGEST_PERIOD)?;
    let Some(area) = pattern.plane.bounds() else {
        return Ok(Separated { cache, clusters: Vec::new(), corner: Point::default() });
    };
    if pattern.plane.population() > MOST_REWOUND_CELLS.into() || area.longer_side().bits() > WIDEST_LOG2 {
        return Err(cannot_wind_back("it has more than 2^20 cells, or is wider than 2^60"));
    }
    if cache.stepper.has_dying_cells() {
        return Err(cannot_wind_back("its rule has dying cells"));
    }
    let walls = &Walls::within(&pattern.plane, &pattern.rule, &area);
    let survey = Surveyor { cache: &mut cache, walls, control }
        .survey(&CellList::live_in(pattern, &area), Effort::Last)?;
    Ok(Separated { cache, clusters: survey.clusters, corner: area.first() })
}

/// Returns the cells that do not repeat when left alone, and the place that they are counted from.
pub fn changing_cells(pattern: &Pattern, control: &Control) -> Result<(CellList, Point)> {
    let Separated { clusters, corner, .. } = separated(pattern, control)?;
    Ok((CellList::union(clusters.iter().filter(|cluster| cluster.is_changing()).map(Cluster::cells)), corner))
}

/// Returns each object as it was some generations before, and the place that the cells are counted from. The objects
/// may have been touching then, so the caller must check the result by running it.
pub fn wound_back(pattern: &Pattern, count: &BigUint, control: &Control) -> Result<(CellList, Point)> {
    let count = i64::try_from(count).ok().filter(|count| *count <= 1 << LONGEST_COUNT_LOG2);
    let count = count.ok_or_else(|| cannot_wind_back("that is more than 2^50 generations"))?;
    let Separated { cache, clusters, corner } = separated(pattern, control)?;
    if clusters.iter().any(Cluster::is_changing) {
        return Err(cannot_wind_back("part of it does not repeat when left alone"));
    }
    let mut objects = Vec::new();
    for (species, at) in clusters.iter().flat_map(Cluster::objects) {
        control.check()?;
        let period = species.period as i64;
        let phase = cache.stepper.advance(&species.cells, (-count).rem_euclid(period) as usize);
        objects.push(phase.moved(at + species.shift * (-count).div_euclid(period)));
    }
    Ok((CellList::union(objects), corner))
}
