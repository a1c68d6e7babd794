//! The tests' own reading of a bounded grid in canonical form. A grid is centred on the origin.

use super::cells::{Cell, Cells};

#[derive(Default)]
pub struct Edges {
    /// The letter that names the kind of grid, or `None` for the unbounded plane.
    letter: Option<char>,
    /// The grid's width and height, where 0 is infinite.
    pub size: [i64; 2],
    is_starred: [bool; 2],
    shift: [i64; 2],
}

impl Edges {
    /// Splits a rule's text into its name and its grid.
    pub fn split_off(rule: &str) -> (&str, Self) {
        let Some((name, grid)) = rule.split_once(':') else { return (rule, Self::default()) };
        let sides = <[&str; 2]>::from(grid[1..].split_once(',').unwrap_or((&grid[1..], &grid[1..])));
        let shift_starts = |side: &str| side.find(['+', '-']).unwrap_or(side.len());
        let edges = Self {
            letter: grid.chars().next(),
            size: sides.map(|side| side[..shift_starts(side)].trim_end_matches('*').parse().unwrap()),
            is_starred: sides.map(|side| side.contains('*')),
            shift: sides.map(|side| side[shift_starts(side)..].parse().unwrap_or(0)),
        };
        (name, edges)
    }

    /// Returns a cell's position counted from the grid's top-left cell.
    pub fn place_of(&self, (x, y): Cell) -> Cell {
        (x + self.size[0] / 2, y + self.size[1] / 2)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (i, j) = self.place_of(cell);
        let is_within = |at: i64, size: i64| size == 0 || (0..size).contains(&at);
        is_within(i, self.size[0]) && is_within(j, self.size[1])
    }

    /// The cell whose state is seen at a place, which may be outside the grid.
    pub fn seen_at(&self, cell: Cell) -> Option<Cell> {
        if self.contains(cell) {
            return Some(cell);
        }
        let (i, j) = self.place_of(cell);
        let [w, h] = self.size;
        let side = |at: i64, size: i64| if size == 0 { 0 } else { i64::from(at >= size) - i64::from(at < 0) };
        let (beside, beyond) = (side(i, w), side(j, h));
        let (i, j) = match self.letter? {
            'P' => return None,
            'T' => (i + beyond * self.shift[0], j + beside * self.shift[1]),
            'K' if self.is_starred[0] && beyond != 0 => (w - 1 - self.shift[0] - i, j),
            'K' if self.is_starred[1] && beside != 0 => (i, h - 1 - self.shift[1] - j),
            'K' => (i, j),
            _ if beside != 0 && beyond != 0 => (i - beside, j - beyond),
            'C' if beyond != 0 => (w - 1 - i, j),
            'C' => (i, h - 1 - j),
            _ => match (beside, beyond) {
                (0, -1) => (0, i),
                (0, _) => (w - 1, i),
                (-1, _) => (j, 0),
                _ => (j, w - 1),
            },
        };
        let wrapped = |at: i64, size: i64| if size == 0 { at } else { at.rem_euclid(size) - size / 2 };
        Some((wrapped(i, w), wrapped(j, h)))
    }

    /// The places just outside the grid at which one of these cells is seen.
    pub fn copies_of(&self, cells: &[Cell]) -> Vec<Cell> {
        if self.letter.is_none() {
            return Vec::new();
        }
        let live: Cells = cells.iter().copied().collect();
        let span = |size: i64, along: fn(&Cell) -> i64| match size {
            0 => (cells.iter().map(along).min().unwrap_or(0), cells.iter().map(along).max().unwrap_or(0)),
            _ => (-1 - size / 2, size - size / 2),
        };
        let ((left, right), (top, bottom)) =
            (span(self.size[0], |cell| cell.0), span(self.size[1], |cell| cell.1));
        let mut ring: Cells = (left..=right).flat_map(|x| [(x, top), (x, bottom)]).collect();
        ring.extend((top..=bottom).flat_map(|y| [(left, y), (right, y)]));
        let is_copy = |cell: &Cell| {
            !self.contains(*cell) && self.seen_at(*cell).is_some_and(|seen| live.contains(&seen))
        };
        ring.into_iter().filter(is_copy).collect()
    }
}
