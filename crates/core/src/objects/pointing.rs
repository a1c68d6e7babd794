//! Naming the object at one place, quickly enough to do it under the pointer.

use std::sync::Arc;

use super::cache::ObjectCache;
use super::list::CellList;
use super::placed_flight::PlacedFlight;
use super::species::Species;
use super::walls::Walls;
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Only the cells within this distance of the pointer are looked at.
const RADIUS: i64 = 48;
/// A larger group of cells than this is not named, since that would hold up a frame.
const MOST_NAMED_CELLS: usize = 200;
/// An object with a longer period than this is not named.
const LONGEST_PERIOD: usize = 60;
/// In some phases an object falls into pieces, so these distances between its cells are tried in turn.
const DISTANCES: [i64; 3] = [2, 4, 7];

pub struct Pointed {
    pub species: Arc<Species>,
    /// Its flight, if it is a spaceship.
    pub flight: Option<PlacedFlight>,
}

pub struct Namer {
    rule: Rule,
    /// There is no cache under a rule that has no census.
    cache: Option<ObjectCache>,
}

impl Namer {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), cache: ObjectCache::for_glances(rule, LONGEST_PERIOD) }
    }

    /// Returns the object that has a cell at or beside `place`, if it would repeat when left alone. It takes no lock.
    pub fn object_at(&mut self, pattern: &Pattern, place: &Point) -> Option<Pointed> {
        if self.rule != pattern.rule {
            *self = Self::new(&pattern.rule);
        }
        let cache = self.cache.as_mut()?;
        let centre = Cell::new(RADIUS, RADIUS);
        let area = Rect::spanning(&(place - &centre.point()), &(place + &centre.point()));
        let cells = CellList::live_in(pattern, &area);
        let walls = Walls::within(&pattern.plane, &pattern.rule, &area);
        let distance = |cell: &Cell| (cell.x - RADIUS).abs().max((cell.y - RADIUS).abs());
        let nearest = cells.iter().copied().min_by_key(distance).filter(|cell| distance(cell) <= 1)?;
        for gap in DISTANCES {
            let group = cells.groups(gap).into_iter().find(|group| group.has(nearest))?;
            let Bounds { first, last } = Bounds::of(&group);
            let may_be_cut_off = distance(&first).max(distance(&last)) + gap > RADIUS;
            if may_be_cut_off || group.len() > MOST_NAMED_CELLS {
                return None;
            }
            let cluster = cache.cluster_among(group, &walls);
            let has_nearest = |(species, at): &(&Arc<Species>, Cell)| species.cells.has(nearest - *at);
            if let Some((species, at)) = cluster.objects().find(has_nearest) {
                let flight = PlacedFlight::of(species, &(&area.first() + &at.point()), &pattern.generation);
                return Some(Pointed { species: species.clone(), flight });
            }
        }
        None
    }
}
