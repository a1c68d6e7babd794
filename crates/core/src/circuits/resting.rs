//! *Resting* objects are still lifes and oscillators. A circuit works if each of them keeps coming back.

use std::sync::Arc;

use ahash::AHashMap;

use crate::geom::{Bounds, Cell};
use crate::objects::{CellList, Cluster, Species};

/// One phase of a still life or an oscillator, in its place.
#[derive(Clone)]
pub struct RestingObject {
    pub species: Arc<Species>,
    pub cells: CellList,
}

impl RestingObject {
    pub fn all_in(clusters: &[Cluster]) -> Vec<Self> {
        let resting = clusters.iter().flat_map(Cluster::objects).filter(|(species, _)| !species.moves());
        resting
            .map(|(species, at)| Self { species: Arc::clone(species), cells: species.cells.moved(at) })
            .collect()
    }

    /// Whether another is this object, perhaps in a different phase.
    pub fn is_same(&self, other: &Self) -> bool {
        if self.species.period == 1 {
            return self.cells == other.cells;
        }
        self.species.apgcode == other.species.apgcode && self.cells.iter().any(|cell| other.cells.has(*cell))
    }

    pub fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.is_same(other))
    }
}

/// When one object was last whole in a run, and when it was last not. It is *whole* while all its cells are alive and
/// no other cell touches them.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    /// How many of its cells, and of those that touch them, are in the wrong state.
    faults: usize,
    pub last_whole: Option<i64>,
    pub last_disturbed: Option<i64>,
}

/// Follows some objects through a run.
pub struct PresenceWatch {
    /// For a cell, the numbers of the objects that it concerns, and whether each of them needs it alive.
    concerns: AHashMap<Cell, Vec<(usize, bool)>>,
    last_cells: CellList,
    pub presences: Vec<Presence>,
}

impl PresenceWatch {
    pub fn new(objects: &[RestingObject]) -> Self {
        let mut concerns = AHashMap::<Cell, Vec<(usize, bool)>>::new();
        for (number, RestingObject { cells, .. }) in objects.iter().enumerate() {
            let touched: CellList =
                cells.iter().flat_map(|cell| Bounds::of(&[*cell]).grown(1).cells()).collect();
            for cell in touched {
                concerns.entry(cell).or_default().push((number, cells.has(cell)));
            }
        }
        let absent = |object: &RestingObject| Presence { faults: object.cells.len(), ..Presence::default() };
        Self { concerns, last_cells: CellList::default(), presences: objects.iter().map(absent).collect() }
    }

    /// Takes the cells of the next generation. Only those that have changed are looked up.
    pub fn look(&mut self, cells: &CellList, time: i64) {
        let last_cells = std::mem::replace(&mut self.last_cells, cells.clone());
        let mut before = last_cells.iter().peekable();
        for cell in cells.iter() {
            while let Some(dead) = before.next_if(|old| *old < cell) {
                self.note_change(*dead, false);
            }
            if before.next_if_eq(&cell).is_none() {
                self.note_change(*cell, true);
            }
        }
        for dead in before {
            self.note_change(*dead, false);
        }
        for presence in &mut self.presences {
            if presence.faults == 0 {
                presence.last_whole = Some(time);
            } else {
                presence.last_disturbed = Some(time);
            }
        }
    }

    fn note_change(&mut self, cell: Cell, is_alive: bool) {
        for &(number, needs_it_alive) in self.concerns.get(&cell).into_iter().flatten() {
            if is_alive == needs_it_alive {
                self.presences[number].faults -= 1;
            } else {
                self.presences[number].faults += 1;
            }
        }
    }
}
