//! Building a tree from the top of the page down, a *strip* of squares at a time.

use super::layout::Layout;
use super::plane::Plane;
use super::square::Square;
use super::store::{Builder, Id};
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
        if self.value == T::default() || self.start == self.end {
            return;
        }
        match runs.last_mut() {
            Some(last) if last.end == self.start && last.value == self.value => last.end = self.end,
            _ => runs.push(self),
        }
    }

    /// Drops from `runs` those that end by `column`, and returns the value there with the column at
    /// which it next changes.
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

/// A row of squares of one level.
struct Strip<'s> {
    row: u128,
    runs: Vec<Run<Id<'s>>>,
}

impl<'s> Strip<'s> {
    /// Returns the strip's square, if it has only one and that is in the first row and column.
    fn sole_square(&self) -> Option<Id<'s>> {
        match self.runs[..] {
            [Run { end: 1, value, .. }] if self.row == 0 => Some(value),
            _ => None,
        }
    }
}

/// Joins strips in pairs into strips of the next level, as carries do in a binary counter. It holds one
/// strip a level, and a run of any length costs the same at each level.
pub struct Strips<'s> {
    layout: Layout,
    /// The level of the squares that are pushed.
    lowest: Level,
    /// For each level from `lowest` up, the strip that is waiting for the one below it on the page.
    waiting: Vec<Option<Strip<'s>>>,
}

impl<'s> Strips<'s> {
    pub fn new(layout: Layout, lowest: Level) -> Self {
        Self { layout, lowest, waiting: Vec::new() }
    }

    /// Adds a row of squares, below all the earlier ones.
    pub fn push(&mut self, builder: &mut Builder<'s>, row: u128, runs: Vec<Run<Id<'s>>>) -> Result<()> {
        if runs.is_empty() { Ok(()) } else { self.add(builder, 0, Strip { row, runs }) }
    }

    fn add(&mut self, builder: &mut Builder<'s>, height: usize, strip: Strip<'s>) -> Result<()> {
        if height == self.waiting.len() {
            self.waiting.push(None);
        }
        let Some(earlier) = self.waiting[height].take() else {
            self.waiting[height] = Some(strip);
            return Ok(());
        };
        if earlier.row / 2 == strip.row / 2 {
            return self.carry(builder, height, &earlier, &strip.runs);
        }
        self.waiting[height] = Some(strip);
        self.carry(builder, height, &earlier, &[])
    }

    /// Makes a strip of the next level out of `strip` and the other of its pair, which may be empty.
    fn carry(
        &mut self,
        builder: &mut Builder<'s>,
        height: usize,
        strip: &Strip<'s>,
        other: &[Run<Id<'s>>],
    ) -> Result<()> {
        let is_upper = strip.row.is_multiple_of(2);
        let (mut upper, mut lower) =
            if is_upper { (&strip.runs[..], other) } else { (other, &strip.runs[..]) };
        let mut runs = Vec::new();
        let mut start = 0;
        loop {
            let (nw, upper_change) = Run::seek(&mut upper, start * 2);
            let (sw, lower_change) = Run::seek(&mut lower, start * 2);
            if upper.is_empty() && lower.is_empty() {
                break;
            }
            let (ne, _) = Run::seek(&mut upper, start * 2 + 1);
            let (se, _) = Run::seek(&mut lower, start * 2 + 1);
            let end = (upper_change.min(lower_change) / 2).max(start + 1);
            Run { start, end, value: builder.node([nw, ne, sw, se])? }.append_to(&mut runs);
            start = end;
        }
        self.add(builder, height + 1, Strip { row: strip.row / 2, runs })
    }

    /// Returns the finished tree. `origin` is the top-left cell of the square in row 0 and column 0.
    pub fn finish(mut self, builder: &mut Builder<'s>, origin: Point) -> Result<Plane> {
        let mut height = 0;
        while height < self.waiting.len() {
            if let Some(strip) = self.waiting[height].take() {
                let is_highest = height + 1 == self.waiting.len();
                if is_highest && let Some(id) = strip.sole_square() {
                    let level = self.lowest + height as Level;
                    return Square { id, level, origin, layout: self.layout }.into_plane(builder);
                }
                self.carry(builder, height, &strip, &[])?;
            }
            height += 1;
        }
        Square { id: Id::EMPTY, level: self.lowest, origin, layout: self.layout }.into_plane(builder)
    }

    /// Builds a tree from squares in any order. Each has its column and row, counted from `origin`.
    pub fn gather(
        mut self,
        builder: &mut Builder<'s>,
        mut squares: Vec<([i128; 2], Id<'s>)>,
        origin: &Point,
    ) -> Result<Plane> {
        squares.sort_unstable_by_key(|&([x, y], _)| (y, x));
        // The tree starts a power of two before the origin, so that patterns cut from one tree share its nodes.
        let start_along = |axis: usize| match squares.iter().map(|(place, _)| place[axis]).min() {
            Some(least) if least < 0 => -(least.unsigned_abs().next_power_of_two() as i128),
            _ => 0,
        };
        let (left, top) = (start_along(0), start_along(1));
        for row in squares.chunk_by(|([_, a], _), ([_, b], _)| a == b) {
            let mut runs = Vec::with_capacity(row.len());
            for &([x, _], value) in row {
                let start = x.abs_diff(left);
                Run { start, end: start + 1, value }.append_to(&mut runs);
            }
            let ([_, y], _) = row[0];
            self.push(builder, y.abs_diff(top), runs)?;
        }
        let corner = origin + &Point::new(left << self.lowest, top << self.lowest);
        self.finish(builder, corner)
    }
}
