//! Running any pattern until it settles, and listing what is left.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use ahash::AHashMap;
use num_bigint::BigUint;

use crate::control::{Control, Stage};
use crate::count::grouped;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{Cell, Point, Rect};
use crate::objects::{
    CellList, Cluster, Effort, LONGEST_PERIOD, ListStepper, ObjectCache, Species, Surveyor, WIDEST_LOG2,
    Walls, as_replicators,
};
use crate::pattern::Pattern;
use crate::tree::Plane;

/// How many generations a pattern is given to settle, unless told otherwise.
pub const DEFAULT_SETTLING_GENERATIONS: u32 = 1 << 20;
/// A census lists as many cells as the memory cap has room for, but always allows this many.
const LEAST_ROOM: usize = 1 << 16;
/// A census never lists more cells than this, whatever the cap.
const MOST_LISTED_CELLS: usize = 1 << 23;
const BYTES_FOR_A_CELL: usize = 160;
/// A pattern may grow to this population before it is given up, however small it began.
const MOST_GROWN_CELLS: u32 = 1 << 19;
/// A large pattern may grow to this many times its first population.
const MOST_GROWTH: u32 = 4;
/// Replicators are no longer looked for when this many changing clusters have turned out to be none.
const MOST_FAILED_REPLICATORS: usize = 16;
/// Each step is a multiple of this, and so of the common periods. Settled ash then keeps its population.
const FIRST_STEP: u32 = 120;
/// The step doubles after this many steps.
const STEPS_OF_ONE_LENGTH: u32 = 4;

/// One copy of an object.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectCopy {
    /// Its cells, counted from [`Census::origin`].
    pub cells: CellList,
    /// How far it moves in one period.
    pub shift: Cell,
}

/// All the copies of one object, or all that could not be classified.
pub struct Entry {
    pub species: Option<Arc<Species>>,
    /// The copies, in reading order of their first cells.
    pub copies: Vec<ObjectCopy>,
}

pub struct Census {
    pub pattern: Pattern,
    pub origin: Point,
    /// Whether nothing more will happen. If not, the entries are only what there is at this moment.
    pub is_settled: bool,
    /// The entries, with the commonest first and the unclassified last.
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
        copy.cells.bounds().rect().moved(&self.origin)
    }
}

fn entries_of(clusters: &[Cluster]) -> Vec<Entry> {
    let mut by_code = BTreeMap::new();
    let mut unclassified = Vec::new();
    for cluster in clusters {
        if cluster.objects().next().is_none() {
            unclassified.push(ObjectCopy { cells: cluster.cells(), shift: Cell::default() });
        }
        for (species, at) in cluster.objects() {
            let new = || Entry { species: Some(species.clone()), copies: Vec::new() };
            let copy = ObjectCopy { cells: species.cells.moved(at), shift: species.shift };
            by_code.entry((&species.apgcode, &species.offspring)).or_insert_with(new).copies.push(copy);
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

/// Puts replicators in place of the changing clusters that are made of them.
fn with_replicators(
    stepper: &ListStepper,
    clusters: Vec<Cluster>,
    control: &Control,
) -> Result<Vec<Cluster>> {
    let mut failures = 0;
    // A replicator leaves many clusters of a few shapes.
    let mut known: AHashMap<CellList, Vec<Cluster>> = AHashMap::new();
    let mut all = Vec::new();
    for cluster in clusters {
        control.check()?;
        if !cluster.is_changing() || failures == MOST_FAILED_REPLICATORS {
            all.push(cluster);
        } else if let Some(replicators) =
            known.get(&cluster.shape.cells).cloned().or_else(|| as_replicators(stepper, &cluster.shape.cells))
        {
            all.extend(
                replicators
                    .iter()
                    .map(|copy| Cluster { origin: copy.origin + cluster.origin, ..copy.clone() }),
            );
            known.insert(cluster.shape.cells.clone(), replicators);
        } else {
            failures += 1;
            all.push(cluster);
        }
    }
    Ok(all)
}

/// A pattern, with the parts of it that a census looks at.
struct Subject {
    pattern: Pattern,
    live: Plane,
    walls: Plane,
}

impl Subject {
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
        let walls = &Walls::within(&pattern.plane, &pattern.rule, &area);
        let mut surveyor = Surveyor { cache, walls, control };
        let found = surveyor.survey(&CellList::live_in(&pattern, &area), effort)?;
        let clusters = if found.is_settled {
            found.clusters
        } else if let Some(steady) = surveyor.steady(&found.clusters)? {
            steady.clusters
        } else if effort == Effort::Last && !walls.is_empty() {
            found.clusters
        } else if effort == Effort::Last {
            with_replicators(&cache.stepper, found.clusters, control)?
        } else {
            Vec::new()
        };
        let entries = entries_of(&clusters);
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
    let mut now = Subject::of(start.simplified(control)?, control)?;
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
        let next = Subject::of(engine.advance(&now.pattern, &count, stage)?, control)?;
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
