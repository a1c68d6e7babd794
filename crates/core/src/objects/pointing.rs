//! Naming the object at one place, quickly enough to do it under the pointer.

use std::sync::Arc;

use super::cache::{ObjectCache, Species};
use super::cells::moved;
use super::flight::Flight;
use super::groups::grouped;
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Only the cells this near are looked at,
const RADIUS: i64 = 48;
/// and only a group of at most so many, with at most this period, is named.
const MOST_NAMED_CELLS: usize = 200;
const LONGEST_PERIOD: usize = 60;
/// In some phases an object falls into pieces, so these distances between its cells are tried in turn.
const DISTANCES: [i64; 3] = [2, 4, 7];

pub struct Pointed {
    pub species: Arc<Species>,
    /// If it is a spaceship.
    pub flight: Option<Flight>,
}

pub struct Namer {
    rule: Rule,
    /// `None` under a rule that has no census.
    cache: Option<ObjectCache>,
}

impl Namer {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), cache: ObjectCache::for_glances(rule, LONGEST_PERIOD) }
    }

    /// The object that has a cell at or beside `place`, if it would repeat when left alone. It takes no lock.
    pub fn object_at(&mut self, pattern: &Pattern, place: &Point) -> Option<Pointed> {
        if self.rule != pattern.rule {
            *self = Self::new(&pattern.rule);
        }
        let cache = self.cache.as_mut()?;
        let centre = Cell::new(RADIUS, RADIUS);
        let area = Rect::spanning(&(place - &centre.point()), &(place + &centre.point()));
        let cells = cache.look_at(pattern, &area);
        let distance = |cell: &Cell| (cell.x - RADIUS).abs().max((cell.y - RADIUS).abs());
        let nearest = cells.iter().copied().min_by_key(distance).filter(|cell| distance(cell) <= 1)?;
        for gap in DISTANCES {
            let group = grouped(&cells, gap).into_iter().find(|group| group.contains(&nearest))?;
            let Bounds { first, last } = Bounds::of(&group);
            let may_be_cut_off = distance(&first).max(distance(&last)) + gap > RADIUS;
            if may_be_cut_off || group.len() > MOST_NAMED_CELLS {
                return None;
            }
            let cluster = cache.cluster(group);
            let has_nearest = |(species, at): &(&Arc<Species>, Cell)| {
                moved(&species.cells, *at).any(|cell| cell == nearest)
            };
            if let Some((species, at)) = cluster.objects().find(has_nearest) {
                let flight = Flight::of(species, &(&area.first() + &at.point()), &pattern.generation);
                return Some(Pointed { species: species.clone(), flight });
            }
        }
        None
    }
}
