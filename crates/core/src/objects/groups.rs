//! Finding which cells lie close together.

use crate::geom::Cell;

/// Items, numbered from 0, in groups that can be joined.
pub struct Groups {
    /// Each leads towards the lowest item of its group.
    parents: Vec<usize>,
    count: usize,
}

impl Groups {
    /// Each item begins alone.
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items).collect(), count: items }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn lowest(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let a = self.lowest(a);
        let b = self.lowest(b);
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
    }

    /// Each item's group. The groups are numbered from 0, in the order of their lowest items.
    pub fn labels(&self) -> Vec<usize> {
        let mut labels = Vec::with_capacity(self.parents.len());
        let mut next = 0;
        for (item, &parent) in self.parents.iter().enumerate() {
            if parent == item {
                labels.push(next);
                next += 1;
            } else {
                labels.push(labels[parent]);
            }
        }
        labels
    }

    /// Sorts values, one for each item, into their groups.
    pub fn gather<T>(&self, values: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        /// Most objects have no more cells than this.
        const USUAL_SIZE: usize = 8;
        let mut groups: Vec<Vec<T>> = (0..self.count).map(|_| Vec::with_capacity(USUAL_SIZE)).collect();
        for (label, value) in self.labels().into_iter().zip(values) {
            groups[label].push(value);
        }
        groups
    }
}

/// Calls `join` with enough pairs of indices to connect all the cells that are within `distance` of each other.
pub fn link_within(cells: &[Cell], distance: i64, mut join: impl FnMut(usize, usize)) {
    for (i, pair) in cells.windows(2).enumerate() {
        if pair[0].y == pair[1].y && pair[1].x - pair[0].x <= distance {
            join(i, i + 1);
        }
    }
    for rows_down in 1..=distance {
        link_to_row(cells, rows_down, distance, &mut join);
    }
}

/// Calls `join` with the indices of each cell of `from`, and of the cell of `to` that is `offset` from it.
pub fn link_at(from: &[Cell], to: &[Cell], offset: Cell, mut join: impl FnMut(usize, usize)) {
    let mut other = 0;
    for (i, &cell) in from.iter().enumerate() {
        while to.get(other).is_some_and(|other| *other < cell + offset) {
            other += 1;
        }
        if to.get(other) == Some(&(cell + offset)) {
            join(i, other);
        }
    }
}

/// Of the cells in range in one row, each is linked along that row to the first or to the last.
fn link_to_row(cells: &[Cell], rows_down: i64, distance: i64, join: &mut impl FnMut(usize, usize)) {
    let mut start = 0;
    let mut end = 0;
    for (i, &cell) in cells.iter().enumerate() {
        let first = cell + Cell::new(-distance, rows_down);
        let last = cell + Cell::new(distance, rows_down);
        while cells.get(start).is_some_and(|other| *other < first) {
            start += 1;
        }
        while cells.get(end).is_some_and(|other| *other <= last) {
            end += 1;
        }
        if start < end {
            join(i, start);
            join(i, end - 1);
        }
    }
}

/// The groups of cells that are within `distance` of each other.
pub fn grouped(cells: &[Cell], distance: i64) -> Vec<Vec<Cell>> {
    let mut groups = Groups::new(cells.len());
    link_within(cells, distance, |a, b| groups.join(a, b));
    groups.gather(cells.iter().copied())
}
