//! Counting the live cells in a large square round each cell, by sliding the square along.
//!
//! The count in each column changes by one cell at each end from a row to the next. The total changes by one column at
//! each end from a cell to the next. So a cell costs the same at any range, and all that is kept fits the nearest cache.

use std::ops::Range;

use super::window::Window;
use crate::geom::Bounds;

pub struct SlidingSquare<'a> {
    window: &'a Window<'a>,
    radius: i64,
    /// The part of the window outside which every cell is empty.
    used: Bounds,
    /// The columns whose totals are wanted.
    wanted: Range<i64>,
    /// The number of live cells in `counted_rows`, for each column of the window. An extra first entry stays 0.
    counts: Vec<u16>,
    counted_rows: Range<i64>,
}

impl<'a> SlidingSquare<'a> {
    pub fn new(window: &'a Window<'a>, radius: usize, used: Bounds, wanted: Bounds) -> Self {
        let radius = radius as i64;
        let top = wanted.first.y - radius;
        Self {
            window,
            radius,
            used,
            wanted: wanted.columns(),
            counts: vec![0; window.side + 1],
            counted_rows: top..top,
        }
    }

    /// Adds row `y` to the counts if `change` is 1, and removes it if `change` is `u16::MAX`, which is
    /// −1 wrapped round.
    #[inline(always)]
    fn count_row(&mut self, y: i64, change: u16) {
        if self.used.rows().contains(&y) {
            let counts = &mut self.counts[self.used.first.x as usize + 1..];
            for (count, state) in counts.iter_mut().zip(self.window.row(y, self.used.columns())) {
                *count = count.wrapping_add(if *state == 1 { change } else { 0 });
            }
        }
    }

    /// Writes the totals of a row that is below all those asked for so far.
    #[inline(always)]
    pub fn totals_of_row(&mut self, y: i64, totals: &mut [u32]) {
        let rows = y - self.radius..y + self.radius + 1;
        for entering in self.counted_rows.end..rows.end {
            self.count_row(entering, 1);
        }
        for leaving in self.counted_rows.start..rows.start {
            self.count_row(leaving, u16::MAX);
        }
        self.counted_rows = rows;

        // It starts from the square round the cell before the first.
        let leaving = &self.counts[(self.wanted.start - self.radius) as usize..];
        let (first_square, entering) = leaving.split_at(2 * self.radius as usize + 1);
        let totals = &mut totals[..(self.wanted.end - self.wanted.start) as usize];
        for ((change, entering), leaving) in totals.iter_mut().zip(entering).zip(leaving) {
            *change = u32::from(*entering).wrapping_sub(u32::from(*leaving));
        }
        let mut total: u32 = first_square.iter().map(|count| u32::from(*count)).sum();
        for change in totals {
            total = total.wrapping_add(*change);
            *change = total;
        }
    }
}
