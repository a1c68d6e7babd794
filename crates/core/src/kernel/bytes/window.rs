//! What a kernel of bytes is given to step.

use std::ops::Range;

use crate::geom::{Bounds, Cell};

/// A square of cells by rows, with a margin as wide as the rule's radius round those that are wanted.
pub struct Window<'a> {
    /// The states by rows, followed by [`Window::SLACK`] more bytes.
    pub cells: &'a [u8],
    /// The window's width and height in cells, including the margins.
    pub side: usize,
    /// Whether the window is at an odd generation.
    pub odd: bool,
    /// Whether the window's first cell is a triangle that is upside down.
    pub is_flipped: bool,
}

impl Window<'_> {
    /// Vectors may run this far past the last cell.
    pub const SLACK: usize = 64;

    #[inline(always)]
    pub fn row(&self, y: i64, columns: Range<i64>) -> &[u8] {
        let start = y as usize * self.side;
        &self.cells[start + columns.start as usize..start + columns.end as usize]
    }

    /// The smallest part that holds all the cells that are not 0.
    #[inline(always)]
    pub fn used_part(&self) -> Option<Bounds> {
        let mut in_columns = vec![0; self.side];
        let mut rows: Option<Range<i64>> = None;
        for (y, row) in (0..).zip(self.cells.chunks_exact(self.side).take(self.side)) {
            let mut in_row = 0;
            for (in_column, state) in in_columns.iter_mut().zip(row) {
                *in_column |= state;
                in_row |= state;
            }
            if in_row != 0 {
                rows = Some(rows.map_or(y, |rows| rows.start)..y + 1);
            }
        }
        let left = in_columns.iter().position(|states| *states != 0)?;
        let right = in_columns.iter().rposition(|states| *states != 0)?;
        Some(Bounds::of_spans(left as i64..right as i64 + 1, rows?))
    }

    /// Returns the part of the window that lies inside a margin of this width.
    pub fn inner_part(&self, margin: usize) -> Bounds {
        Bounds { first: Cell::default(), last: Cell::new(1, 1) * (self.side as i64 - 1) }
            .grown(-(margin as i64))
    }
}
