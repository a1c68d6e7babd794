//! Small patterns as lists of live cells. Every list here is in reading order.

use crate::error::Result;
use crate::geom::{Cell, Point, Rect};
use crate::tree::{Builder, Plane, Scatter};

/// A pattern can be listed if it is less than 2 to this power cells wide.
pub const WIDEST_LOG2: u64 = 60;

pub fn moved(cells: &[Cell], by: Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&cell| cell + by)
}

/// The move that turns one list into another, if one does. Neither is empty.
pub fn shift_between(from: &[Cell], to: &[Cell]) -> Option<Cell> {
    let shift = *to.first()? - *from.first()?;
    (from.len() == to.len() && moved(from, shift).eq(to.iter().copied())).then_some(shift)
}

/// The cells that are not among `others`, which must be sorted.
pub fn without(cells: &[Cell], others: &[Cell]) -> Vec<Cell> {
    cells.iter().copied().filter(|cell| others.binary_search(cell).is_err()).collect()
}

pub fn union(a: &[Cell], b: &[Cell]) -> Vec<Cell> {
    let mut cells = [a, b].concat();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The cells that are in just one of two lists.
pub fn differences(a: &[Cell], b: &[Cell]) -> Vec<Cell> {
    [without(a, b), without(b, a)].concat()
}

/// The cells of an area that are in the states wanted, counted from its corner. State 0 is never wanted.
pub fn cells_in(plane: &Plane, area: &Rect, is_wanted: impl Fn(u8) -> bool) -> Vec<Cell> {
    let mut cells = Vec::new();
    plane.each_cell_in(area, |cell, state| {
        if is_wanted(state) {
            cells.push(cell);
        }
    });
    cells.sort_unstable();
    cells
}

/// `origin` is where the cell (0, 0) goes.
pub fn plane_of(
    builder: &mut Builder,
    cells: impl IntoIterator<Item = Cell>,
    origin: &Point,
) -> Result<Plane> {
    let mut scatter = Scatter::default();
    for cell in cells {
        scatter.set(cell.x.into(), cell.y.into());
    }
    scatter.finish(builder, origin)
}
