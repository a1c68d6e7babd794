//! The pixels that are drawn on.

use std::ops::Range;

use super::camera::Size;
use super::palette::Colour;

/// A canvas within a buffer of RGBA pixels.
pub struct Target<'a> {
    /// The buffer, starting at the canvas's first pixel.
    pub pixels: &'a mut [Colour],
    /// The number of pixels from the start of one row to the start of the next.
    pub stride: usize,
    pub size: Size,
}

impl Target<'_> {
    pub(super) fn row(&mut self, y: usize) -> &mut [Colour] {
        &mut self.pixels[y * self.stride..][..self.size[0]]
    }

    pub(super) fn copy_row_above(&mut self, y: usize) {
        let above = (y - 1) * self.stride;
        self.pixels.copy_within(above..above + self.size[0], y * self.stride);
    }

    /// Fills the part of a rectangle that is on the canvas.
    pub(super) fn fill(&mut self, columns: Range<i64>, rows: Range<i64>, colour: Colour) {
        let [width, height] = self.size;
        let columns = clip(columns, width);
        if columns.is_empty() {
            return;
        }
        for y in clip(rows, height) {
            self.row(y)[columns.clone()].fill(colour);
        }
    }
}

fn clip(range: Range<i64>, length: usize) -> Range<usize> {
    let nearest = |at: i64| at.clamp(0, length as i64) as usize;
    nearest(range.start)..nearest(range.end)
}
