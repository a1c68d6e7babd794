//! The *busy places* of a pattern: where it has something other than spaceships in free flight.
//!
//! In 16 generations a glider moves clear of where it was. So a leaf in which several cells are alive both before and
//! after has something that stays, and it is *busy* if it has changed too. Such leaves that lie together are a busy place.

use std::collections::BTreeMap;

use ahash::AHashMap;

use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::kernel::{Block, Isa, Kernel, Leaf, MOST_GENERATIONS};
use crate::objects::groups::Groups;
use crate::objects::{WIDEST_LOG2, table_of};
use crate::pattern::Pattern;
use crate::rule::{Phases, Rule};
use crate::tree::{LEAF_LEVEL, LEAF_SIDE, PackedPopulation, Plane, each, population, with_stack};

/// A leaf has something that stays if this many of its cells are alive both before and after. A block has this many.
const FEWEST_STAYING: u32 = 4;
/// Busy places count as separate if they are apart by about the pattern's longer side divided by this.
const PARTS: i64 = 32;
/// A place with no busy leaf counts if it has this share of the leaves of the largest.
const LEAST_IDLE_SHARE: f32 = 0.2;
/// The most cells that are looked at in a whole pattern.
const MOST_SCANNED_CELLS: u32 = 1 << 24;
/// The most cells that are looked at in each frame, round a busy place that is being watched.
const MOST_WATCHED_CELLS: f64 = 400_000.0;
/// A busy place is looked for again within this many cells of its last bounds, plus half of their longer side.
const LEAST_WANDER: u16 = 256;
/// A square that is this many cells wide can be seen cell by cell in a quarter of the window.
const CLOSE_UP_SIDE: i64 = 256;

/// A group of leaves, each of which has something that stays.
#[derive(Clone, Copy)]
struct Patch {
    bounds: Bounds,
    leaves: usize,
    busy_leaves: usize,
}

impl Patch {
    fn join(self, other: Self) -> Self {
        let leaves = self.leaves + other.leaves;
        Self {
            bounds: self.bounds.union(other.bounds),
            leaves,
            busy_leaves: self.busy_leaves + other.busy_leaves,
        }
    }
}

/// Looks for busy places under one rule. It takes no lock, so the window may use it while a step is under way.
pub struct BusyPlaceFinder {
    rule: Rule,
    /// There is no kernel for a rule that has no two-state table. All its cells are then taken to stay.
    kernel: Option<Kernel>,
}

/// Returns an upper bound on the number of cells in an area.
fn cells_round(plane: &Plane, area: &Rect) -> f64 {
    plane.read(|arena, root| {
        let level = (area.longer_side().bits() as u32).clamp(LEAF_LEVEL, root.level);
        let count = |id| PackedPopulation::of(arena, id, level, root.layout).log2().exp2();
        let first = area.first();
        let corner = Point::new(first.x.max(root.origin.x.clone()), first.y.max(root.origin.y.clone()));
        with_stack(root.level, || root.quad_at(arena, &corner, level).into_iter().map(count).sum())
    })
}

impl BusyPlaceFinder {
    pub fn new(rule: &Rule) -> Result<Self> {
        let isa = Isa::choose()?;
        let table = table_of(rule.without_marks().law()).filter(|_| rule.states() == 2 || rule.has_marks());
        Ok(Self { rule: rule.clone(), kernel: table.map(|table| Kernel::new(isa, &Phases::of(&table))) })
    }

    /// Returns a patch for each leaf of an area that has something which stays, counted from the area's corner.
    fn patches_in(&self, plane: &Plane, area: &Rect) -> Vec<Patch> {
        const EMPTY: Leaf = [0; LEAF_SIDE];
        let mut leaves = AHashMap::<Cell, Leaf>::new();
        plane.each_cell_in(area, |cell, state| {
            if self.rule.is_alive(state) {
                let leaf = leaves.entry(cell >> LEAF_LEVEL).or_default();
                leaf[cell.y as usize % LEAF_SIDE] |= 1 << (cell.x as usize % LEAF_SIDE);
            }
        });
        let patch_of = |(&place, before): (&Cell, &Leaf)| {
            let after = self.kernel.as_ref().map_or(*before, |kernel| {
                let around: [_; 9] = std::array::from_fn(|which| place + Cell::neighbour(which));
                let mut block = Block::EMPTY;
                block.fill_from_nine(&each(&around, |place| leaves.get(place).unwrap_or(&EMPTY)));
                kernel.trace(&block).leaf
            });
            let staying = population(&std::array::from_fn(|y| before[y] & after[y]));
            let first = place * LEAF_SIDE as i64;
            let bounds = Bounds { first, last: first + Cell::new(1, 1) * (LEAF_SIDE as i64 - 1) };
            (staying >= FEWEST_STAYING).then_some(Patch {
                bounds,
                leaves: 1,
                busy_leaves: usize::from(after != *before),
            })
        };
        const { assert!(MOST_GENERATIONS == 16, "a glider must get clear of where it was") };
        leaves.iter().filter_map(patch_of).collect()
    }

    /// The bounds of each busy place, busiest first.
    pub fn busy_places(&self, pattern: &Pattern) -> Result<Vec<Rect>> {
        let Some(area) = pattern.plane.bounds() else { return Ok(Vec::new()) };
        if pattern.plane.population() > MOST_SCANNED_CELLS.into() || area.longer_side().bits() > WIDEST_LOG2 {
            return Err(Error::Limit(format!(
                "it has more than 2^24 cells, or is wider than 2^{WIDEST_LOG2}"
            )));
        }
        let longer_side = Bounds::of_rect(&area, &area.first()).map_or(0, Bounds::longer_side);
        let level = (longer_side / PARTS).max(2 * LEAF_SIDE as i64).ilog2();
        let patches = self.patches_in(&pattern.plane, &area);
        let mut by_part = BTreeMap::<Cell, Patch>::new();
        for &patch in &patches {
            by_part
                .entry(patch.bounds.first >> level)
                .and_modify(|own| *own = own.join(patch))
                .or_insert(patch);
        }
        let mut places = joined_where_they_touch(by_part);
        let most_leaves = places.iter().map(|place| place.leaves).max().unwrap_or(0);
        places.retain(|place| {
            place.busy_leaves > 0 || place.leaves as f32 >= LEAST_IDLE_SHARE * most_leaves as f32
        });
        places
            .sort_by_key(|place| (std::cmp::Reverse((place.busy_leaves, place.leaves)), place.bounds.first));
        // A view of most of a large pattern would only repeat the view of the whole.
        let is_too_wide = |bounds: Bounds| bounds.longer_side() > (longer_side / 2).max(CLOSE_UP_SIDE);
        let framed = |place: &Patch| {
            if is_too_wide(place.bounds) { busiest_part(&patches, place.bounds) } else { place.bounds }
        };
        Ok(places.iter().map(|place| framed(place).rect().moved(&area.first())).collect())
    }

    /// Returns the bounds of what is now at or near a busy place, unless that is nothing or too much to look at.
    pub fn look_again(&self, plane: &Plane, last_bounds: &Rect) -> Option<Rect> {
        let area = last_bounds.grown(last_bounds.longer_side() / 2u8 + LEAST_WANDER);
        if area.longer_side().bits() > WIDEST_LOG2 || cells_round(plane, &area) > MOST_WATCHED_CELLS {
            return None;
        }
        let all = self.patches_in(plane, &area).into_iter().reduce(Patch::join)?;
        // In a machine that is busy everywhere, all of the area qualifies, and the view would widen in every frame.
        let has_spread =
            all.bounds.longer_side() + 2 * LEAF_SIDE as i64 >= i64::try_from(area.longer_side()).ok()?;
        (!has_spread).then(|| all.bounds.rect().moved(&area.first()))
    }
}

/// The square of side [`CLOSE_UP_SIDE`] that has the most busy leaves among the patches within some bounds.
fn busiest_part(patches: &[Patch], bounds: Bounds) -> Bounds {
    let level = CLOSE_UP_SIDE.ilog2();
    let mut busy_leaves = AHashMap::<Cell, usize>::new();
    for patch in patches.iter().filter(|patch| bounds.contains(patch.bounds.first)) {
        *busy_leaves.entry(patch.bounds.first >> level).or_default() += patch.busy_leaves;
    }
    let Some((place, _)) = busy_leaves.into_iter().max_by_key(|&(place, count)| (count, place)) else {
        return bounds;
    };
    let first = place * CLOSE_UP_SIDE;
    Bounds { first, last: first + Cell::new(1, 1) * (CLOSE_UP_SIDE - 1) }
}

fn joined_where_they_touch(by_part: BTreeMap<Cell, Patch>) -> Vec<Patch> {
    let places: Vec<Cell> = by_part.keys().copied().collect();
    let groups = Groups::within(&places, 1).gather(by_part.into_values());
    groups.into_iter().filter_map(|group| group.into_iter().reduce(Patch::join)).collect()
}
