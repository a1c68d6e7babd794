//! Building a tree from the top down the page, a strip of leaves at a time.

use super::plane::{Plane, Square};
use super::store::{Builder, Id, LEAF_LEVEL};
use crate::error::Result;
use crate::geom::{Level, Point};

/// One value in each of the columns `start..end`.
#[derive(Clone, Copy, Debug)]
pub struct Run<T> {
    pub start: u128,
    pub end: u128,
    pub value: T,
}

impl<T: Copy + Default + PartialEq> Run<T> {
    /// Adds this run to the right of `runs`. Blank runs are left out and equal ones are joined.
    #[inline]
    pub fn append_to(self, runs: &mut Vec<Self>) {
        match runs.last_mut() {
            _ if self.value == T::default() || self.start == self.end => {}
            Some(last) if last.end == self.start && last.value == self.value => last.end = self.end,
            _ => runs.push(self),
        }
    }

    /// Drops from `runs` those that end by `column`, and returns the value there with the
    /// column at which it next changes.
    #[inline]
    pub(super) fn seek(runs: &mut &[Self], column: u128) -> (T, u128) {
        while runs.first().is_some_and(|run| run.end <= column) {
            *runs = &runs[1..];
        }
        match runs.first() {
            Some(run) if run.start <= column => (run.value, run.end),
            Some(run) => (T::default(), run.start),
            None => (T::default(), u128::MAX),
        }
    }
}

struct Strip {
    row: u128,
    runs: Vec<Run<Id>>,
}

/// Joins strips in pairs into strips of the next level, as carries do in a binary counter.
/// It holds one strip a level, and a run of any length costs the same at each level.
#[derive(Default)]
pub struct Strips {
    /// By level, from the leaves up: a strip that waits for the one below it.
    waiting: Vec<Option<Strip>>,
}

impl Strips {
    /// Adds a row of leaves, below all the earlier ones.
    pub fn push(&mut self, builder: &mut Builder, row: u128, runs: Vec<Run<Id>>) -> Result<()> {
        if runs.is_empty() { Ok(()) } else { self.add(builder, 0, Strip { row, runs }) }
    }

    fn add(&mut self, builder: &mut Builder, height: usize, strip: Strip) -> Result<()> {
        if height == self.waiting.len() {
            self.waiting.push(None);
        }
        match self.waiting[height].take() {
            Some(upper) if upper.row / 2 == strip.row / 2 => self.carry(builder, height, &upper, &strip.runs),
            earlier => {
                self.waiting[height] = Some(strip);
                earlier.map_or(Ok(()), |earlier| self.carry(builder, height, &earlier, &[]))
            }
        }
    }

    /// Makes a strip of the next level out of `first` and the strip below it.
    fn carry(
        &mut self,
        builder: &mut Builder,
        height: usize,
        first: &Strip,
        below: &[Run<Id>],
    ) -> Result<()> {
        let (mut upper, mut lower) =
            if first.row.is_multiple_of(2) { (&first.runs[..], below) } else { (below, &first.runs[..]) };
        let (mut runs, mut start) = (Vec::new(), 0);
        loop {
            let ((nw, upper_end), (sw, lower_end)) =
                (Run::seek(&mut upper, start * 2), Run::seek(&mut lower, start * 2));
            if upper.is_empty() && lower.is_empty() {
                break;
            }
            let (ne, se) = (Run::seek(&mut upper, start * 2 + 1).0, Run::seek(&mut lower, start * 2 + 1).0);
            let end = (upper_end.min(lower_end) / 2).max(start + 1);
            let value = builder.node([nw, ne, sw, se], LEAF_LEVEL + 1 + height as Level)?;
            Run { start, end, value }.append_to(&mut runs);
            start = end;
        }
        self.add(builder, height + 1, Strip { row: first.row / 2, runs })
    }

    /// `origin` is the top-left cell of the leaf in row 0 and column 0.
    pub fn finish(mut self, builder: &mut Builder, origin: Point) -> Result<Plane> {
        let mut square = Square { id: Id::EMPTY, level: LEAF_LEVEL, origin };
        let mut height = 0;
        while height < self.waiting.len() {
            if let Some(strip) = self.waiting[height].take() {
                if height + 1 == self.waiting.len()
                    && strip.row == 0
                    && strip.runs.last().is_some_and(|run| run.end == 1)
                {
                    (square.id, square.level) = (strip.runs[0].value, LEAF_LEVEL + height as Level);
                } else {
                    self.carry(builder, height, &strip, &[])?;
                }
            }
            height += 1;
        }
        square.into_plane(builder)
    }

    /// Builds a tree from leaves in any order. Each has its column and row, counted from `origin`.
    pub fn from_leaves(
        builder: &mut Builder,
        mut leaves: Vec<([i128; 2], Id)>,
        origin: &Point,
    ) -> Result<Plane> {
        leaves.sort_unstable_by_key(|&([x, y], _)| (y, x));
        // The tree's grid is laid from the origin, so that patterns cut from one tree share its nodes.
        let first = [0, 1].map(|axis| leaves.iter().map(|(place, _)| place[axis]).min().unwrap_or(0).min(0));
        let first = first
            .map(|least| if least == 0 { 0 } else { -(least.unsigned_abs().next_power_of_two() as i128) });
        let mut strips = Self::default();
        for row in leaves.chunk_by(|a, b| a.0[1] == b.0[1]) {
            let mut runs = Vec::with_capacity(row.len());
            for &([x, _], value) in row {
                let start = x.abs_diff(first[0]);
                Run { start, end: start + 1, value }.append_to(&mut runs);
            }
            strips.push(builder, row[0].0[1].abs_diff(first[1]), runs)?;
        }
        strips.finish(builder, origin + &Point::new(first[0] * 32, first[1] * 32))
    }
}
