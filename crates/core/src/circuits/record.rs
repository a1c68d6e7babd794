//! What is alive in an area during a run. Places are counted from the area's corner.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::sandbox::Sandbox;
use super::tracks::{LOOK_INTERVAL, Track, Tracker};
use crate::error::Result;
use crate::geom::{Cell, Rect};
use crate::objects::{CellList, Cluster, ObjectCache};
use crate::pattern::Pattern;

/// A bit for each generation of the run's *ending*, from the last one back.
type Generations = u128;

pub struct Record {
    /// Every cell that is ever alive, and when it is so in the ending.
    lives: AHashMap<Cell, Generations>,
    first_cells: CellList,
    /// The generations in the ending.
    ending: u32,
    /// The still lifes and the phases of oscillators that were seen in the ending, with their periods.
    objects: BTreeMap<Vec<Cell>, usize>,
    pub tracks: Vec<Track>,
}

impl Record {
    /// With no cache, it has no objects and no tracks.
    pub fn of(
        pattern: &Pattern,
        area: &Rect,
        generations: i64,
        sandbox: &mut Sandbox,
        cache: Option<&mut ObjectCache>,
    ) -> Result<Self> {
        let ending = (generations / 2).min(Generations::BITS.into());
        let mut tracker = cache.map(|cache| Tracker::new(cache, area));
        let mut lives = AHashMap::<Cell, Generations>::new();
        let mut objects = BTreeMap::new();
        sandbox.run(pattern, generations, 1, |now, time| {
            let time_left = generations - time;
            let bit = if time_left < ending { 1 << time_left } else { 0 };
            now.plane.each_cell_in(area, |cell, state| {
                if now.rule.is_alive(state) {
                    *lives.entry(cell).or_default() |= bit;
                }
            });
            let Some(tracker) = tracker.as_mut().filter(|_| time % LOOK_INTERVAL == 0) else { return };
            for (species, place) in tracker.look(now, time).iter().flat_map(Cluster::objects) {
                if time_left < ending && species.shift == Cell::default() {
                    objects.insert(species.cells.moved(place).to_vec(), species.period);
                }
            }
        })?;
        Ok(Self {
            lives,
            first_cells: CellList::live_in(pattern, area),
            ending: ending as u32,
            objects,
            tracks: tracker.map(Tracker::finish).unwrap_or_default(),
        })
    }

    pub fn envelope(&self) -> impl Iterator<Item = Cell> {
        self.lives.keys().copied()
    }

    pub fn ever_has(&self, cell: Cell) -> bool {
        self.lives.contains_key(&cell)
    }

    /// When, in the ending, some cells are all alive.
    pub fn times_of(&self, cells: &[Cell]) -> Generations {
        let of_cell = |cell| self.lives.get(cell).copied().unwrap_or(0);
        cells.iter().map(of_cell).fold(Generations::MAX, |all, own| all & own)
    }

    /// The objects that are there for most of the ending. A working machine has others, which come and go.
    pub fn lasting_objects(&self) -> impl Iterator<Item = &[Cell]> {
        let lasts = |(cells, period): &(&Vec<Cell>, &usize)| {
            self.times_of(cells).count_ones() * **period as u32 > self.ending / 2
        };
        self.objects.iter().filter(lasts).map(|(cells, _)| cells.as_slice())
    }

    /// Whether an object is there in the ending, and was at the start.
    pub fn has_kept(&self, object: &[Cell]) -> bool {
        let was_alive = |cell: &Cell| self.first_cells.binary_search(cell).is_ok();
        let is_still_life = self.objects.get(object) == Some(&1);
        // An oscillator may have been in another phase.
        let was_there =
            if is_still_life { object.iter().all(was_alive) } else { object.iter().any(was_alive) };
        was_there && self.times_of(object) != 0
    }
}
