//! Spaceships that have been lifted off a soup's tiles, and are moved by arithmetic while nothing is near them.

use crate::geom::{Bounds, Cell};
use crate::kernel::{Kernel, SLAB_GENERATIONS, SLAB_HEIGHT, Slab};
use crate::objects::{CellList, Heading, Trajectory};

/// Cells that are further apart than this cannot affect each other during a pass.
pub const CLEARANCE: i64 = 2 * SLAB_GENERATIONS as i64;
/// A ship this long stays within one slab during its trial.
pub const LONGEST_SHIP: i64 = SLAB_HEIGHT - CLEARANCE;

/// A group of cells that has the same shape after a pass, in another place.
pub struct Ship {
    /// Its cells, counted from the corner of `bounds`.
    cells: CellList,
    pub bounds: Bounds,
    /// How far it moves in a pass.
    shift: Cell,
}

impl Ship {
    /// Runs the cells alone for one pass, and returns them as a ship if they have only moved.
    pub fn on_trial(kernel: &Kernel, cells: &[Cell]) -> Option<Self> {
        const MARGIN: Cell = Cell::new(CLEARANCE / 2, CLEARANCE / 2);
        let bounds = Bounds::of(cells);
        let cells: CellList = cells.iter().map(|&cell| cell - bounds.first).collect();
        let mut before = Slab::default();
        for &cell in cells.iter() {
            before.set(cell + MARGIN);
        }
        let empty = &Slab::default();
        let mut after = Slab::default();
        kernel.slab(&[empty, empty, empty, empty, &before, empty, empty, empty, empty], &mut after);
        let mut later = Vec::with_capacity(cells.len());
        after.each_cell(|cell| later.push(cell - MARGIN));
        let shift = cells.shift_to(&later.into()).filter(|shift| *shift != Cell::default())?;
        Some(Self { cells, bounds, shift })
    }

    pub fn pass(&mut self) {
        self.bounds = self.bounds.moved(self.shift);
    }

    fn trajectory(&self) -> Trajectory {
        Trajectory::new(self.bounds, Heading::new(self.shift, SLAB_GENERATIONS))
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.trajectory().may_meet(&other.trajectory(), CLEARANCE)
    }

    pub fn population(&self) -> u64 {
        self.cells.len() as u64
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().map(|&cell| cell + self.bounds.first)
    }
}
