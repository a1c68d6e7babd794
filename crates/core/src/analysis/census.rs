//! Running any pattern until it settles, and listing what is left.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::control::{Control, Stage};
use crate::count::grouped;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::objects::{
    Cluster, Effort, LONGEST_PERIOD, ObjectCache, Species, WIDEST_LOG2, moved, survey, with_producers,
};
use crate::pattern::Pattern;
use crate::tree::Plane;

/// How many generations a pattern is given to settle, unless told otherwise.
pub const DEFAULT_SETTLING_GENERATIONS: u32 = 1 << 20;
/// It lists as many cells as the memory cap has room for, within these bounds.
const LEAST_ROOM: usize = 1 << 16;
const MOST_LISTED_CELLS: usize = 1 << 23;
const BYTES_FOR_A_CELL: usize = 160;
/// A pattern is not run past this population, or this many times its first, whichever is more.
const MOST_GROWN_CELLS: u32 = 1 << 19;
const MOST_GROWTH: u32 = 4;
/// Each step is a multiple of this, and so of the common periods. Settled ash then keeps its population.
const FIRST_STEP: u32 = 120;
/// The step doubles after this many.
const STEPS_OF_ONE_LENGTH: u32 = 4;

/// One copy of an object.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectCopy {
    /// Counted from [`Census::origin`].
    pub cells: Vec<Cell>,
    /// How far it moves in one period.
    pub shift: Cell,
}

/// All the copies of one object, or all that could not be classified.
pub struct Entry {
    pub species: Option<Arc<Species>>,
    /// In reading order of their first cells.
    pub copies: Vec<ObjectCopy>,
}

pub struct Census {
    pub pattern: Pattern,
    pub origin: Point,
    /// If not, the entries are only what there is at this moment.
    pub is_settled: bool,
    /// The commonest first, and the unclassified last.
    pub entries: Vec<Entry>,
}

impl Census {
    /// Whether guns, puffers or rakes go on, and nothing else does.
    pub fn has_producers(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.species.as_ref().is_some_and(|species| species.producer.is_some()))
    }

    pub fn rect_of(&self, copy: &ObjectCopy) -> Rect {
        Bounds::of(&copy.cells).rect().moved(&self.origin)
    }
}

fn entries_of(clusters: &[Cluster]) -> Vec<Entry> {
    let mut by_code = BTreeMap::new();
    let mut unclassified = Vec::new();
    for cluster in clusters {
        if cluster.objects().next().is_none() {
            unclassified.push(ObjectCopy { cells: cluster.cells().collect(), shift: Cell::default() });
        }
        for (species, at) in cluster.objects() {
            let new = || Entry { species: Some(species.clone()), copies: Vec::new() };
            let copy = ObjectCopy { cells: moved(&species.cells, at).collect(), shift: species.shift };
            by_code.entry(&species.apgcode).or_insert_with(new).copies.push(copy);
        }
    }
    let mut entries: Vec<Entry> = by_code.into_values().collect();
    entries.sort_by_key(|entry| Reverse(entry.copies.len()));
    if !unclassified.is_empty() {
        entries.push(Entry { species: None, copies: unclassified });
    }
    for entry in &mut entries {
        entry.copies.sort_unstable();
    }
    entries
}

/// A pattern, with the parts of it that a census looks at.
struct Sample {
    pattern: Pattern,
    live: Plane,
    walls: Plane,
}

impl Sample {
    fn of(pattern: Pattern, control: &Control) -> Result<Self> {
        Ok(Self { live: pattern.live_plane(control)?, walls: pattern.wall_plane(control)?, pattern })
    }

    fn bounds(&self) -> Option<Rect> {
        self.live.bounds().into_iter().chain(self.walls.bounds()).reduce(|a, b| a.union(&b))
    }

    fn population(&self) -> BigUint {
        self.live.population() + self.walls.population()
    }

    fn can_be_listed(&self, most_cells: &BigUint) -> bool {
        let is_narrow = self.bounds().is_none_or(|bounds| bounds.longer_side().bits() <= WIDEST_LOG2);
        is_narrow && self.population() <= *most_cells
    }

    fn census(&self, cache: &mut ObjectCache, effort: Effort, control: &Control) -> Result<Census> {
        let pattern = self.pattern.clone();
        let Some(area) = self.bounds() else {
            return Ok(Census { pattern, origin: Point::default(), is_settled: true, entries: Vec::new() });
        };
        let cells = cache.look_at(&pattern, &area);
        let found = survey(cache, &cells, effort, control)?;
        let steady = if found.is_settled { None } else { with_producers(cache, &found.clusters, control)? };
        let is_wanted = found.is_settled || steady.is_some() || effort == Effort::Last;
        let entries = if is_wanted { entries_of(&steady.unwrap_or(found.clusters)) } else { Vec::new() };
        Ok(Census { pattern, origin: area.first(), is_settled: found.is_settled, entries })
    }
}

/// Runs a pattern for up to `max_generations` generations.
pub fn census(
    engine: &mut Engine,
    start: &Pattern,
    max_generations: &BigUint,
    control: &Control,
) -> Result<Census> {
    let mut cache = ObjectCache::new(&start.rule, LONGEST_PERIOD)?;
    let mut now = Sample::of(start.simplified(control)?, control)?;
    let cap = start.plane.store().lock(control).usage().limit;
    let room = BigUint::from((cap / BYTES_FOR_A_CELL).clamp(LEAST_ROOM, MOST_LISTED_CELLS));
    if !now.can_be_listed(&room) {
        let limit = format!("under this memory cap a census takes at most {} cells", grouped(&room));
        return Err(Error::Limit(format!("{limit}, within 2^60 of each other; select a part")));
    }
    let most_cells = (now.population() * MOST_GROWTH).max(MOST_GROWN_CELLS.into()).min(room);
    let end = &start.generation + max_generations;
    let mut step = BigUint::from(FIRST_STEP);
    let mut effort = Some(Effort::Thorough);
    let doublings = (max_generations / FIRST_STEP / STEPS_OF_ONE_LENGTH).bits() + 1;
    let share_of_a_step = 1.0 / (doublings as f32 * STEPS_OF_ONE_LENGTH as f32);
    let mut steps = 0;
    while now.pattern.generation < end {
        if let Some(effort) = effort {
            let census = now.census(&mut cache, effort, control)?;
            if census.is_settled || census.has_producers() {
                return Ok(census);
            }
        }
        let done = steps as f32 * share_of_a_step;
        let stage = Stage::whole(control).part(done, done + share_of_a_step);
        let count = step.clone().min(&end - &now.pattern.generation);
        let next = Sample::of(engine.advance(&now.pattern, &count, stage)?, control)?;
        if !next.can_be_listed(&most_cells) {
            break;
        }
        steps += 1;
        let is_doubling = steps % STEPS_OF_ONE_LENGTH == 0;
        if is_doubling {
            step *= 2u8;
        }
        // A rarer period changes the population, so a survey is made at each doubling in any case.
        let is_steady = next.population() == now.population();
        effort = (is_steady || is_doubling).then_some(Effort::Quick);
        now = next;
    }
    now.census(&mut cache, Effort::Last, control)
}
