//! Spaceships that have been lifted off a soup's tiles, and are moved by arithmetic while nothing is near them.

use crate::geom::{Bounds, Cell};
use crate::kernel::{Kernel, SLAB_GENERATIONS, SLAB_HEIGHT, Slab};
use crate::objects::{moved, shift_between};

/// Cells that are further apart than this cannot affect each other during a pass.
pub const CLEARANCE: i64 = 2 * SLAB_GENERATIONS as i64;
/// A ship this long stays within one slab during its trial.
pub const LONGEST_SHIP: i64 = SLAB_HEIGHT - CLEARANCE;

/// Cells that a pass only moves.
pub struct Ship {
    /// Counted from the corner of `bounds`.
    cells: Vec<Cell>,
    pub bounds: Bounds,
    /// In a pass.
    shift: Cell,
}

impl Ship {
    /// Gives the cells a pass by themselves, to see whether they are a ship.
    pub fn on_trial(kernel: &Kernel, cells: &[Cell]) -> Option<Self> {
        const MARGIN: Cell = Cell::new(CLEARANCE / 2, CLEARANCE / 2);
        let bounds = Bounds::of(cells);
        let cells: Vec<Cell> = moved(cells, -bounds.first).collect();
        let mut before = Slab::default();
        for cell in moved(&cells, MARGIN) {
            before.set(cell);
        }
        let empty = &Slab::default();
        let mut after = Slab::default();
        kernel.slab(&[empty, empty, empty, empty, &before, empty, empty, empty, empty], &mut after);
        let mut later = Vec::with_capacity(cells.len());
        after.each_cell(|cell| later.push(cell - MARGIN));
        let shift = shift_between(&cells, &later).filter(|shift| *shift != Cell::default())?;
        Some(Self { cells, bounds, shift })
    }

    pub fn pass(&mut self) {
        self.bounds = self.bounds.moved(self.shift);
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.bounds.will_come_within(CLEARANCE, other.bounds, self.shift - other.shift)
    }

    pub fn population(&self) -> u64 {
        self.cells.len() as u64
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        moved(&self.cells, self.bounds.first)
    }
}
