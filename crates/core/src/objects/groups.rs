//! Finding which cells lie close together.

use crate::geom::Cell;

/// Items, numbered from 0, in groups that can be joined.
pub struct Groups {
    /// Each item's parent is a lower item of its group, or itself if it is the lowest.
    parents: Vec<usize>,
    count: usize,
}

impl Groups {
    /// Makes a group for each item.
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items).collect(), count: items }
    }

    /// Groups some cells, which are in reading order, so that each is within `distance` of another in its group.
    pub fn within(cells: &[Cell], distance: i64) -> Self {
        let mut groups = Self::new(cells.len());
        link_within(cells, distance, |a, b| groups.join(a, b));
        groups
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

    /// Returns the number of each item's group. The groups are numbered from 0, in the order of their lowest items.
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
        let mut groups: Vec<Vec<T>> = (0..self.count).map(|_| Vec::new()).collect();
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
        link_to_row(cells, cells, rows_down, distance, &mut join);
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

/// Links each cell of `from` to the first and the last of `cells` that are in range of it, some rows further down. Those
/// between are linked along that row by [`link_within`].
pub fn link_to_row(
    from: &[Cell],
    cells: &[Cell],
    rows_down: i64,
    distance: i64,
    join: &mut impl FnMut(usize, usize),
) {
    let mut start = 0;
    let mut end = 0;
    for (i, &cell) in from.iter().enumerate() {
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
