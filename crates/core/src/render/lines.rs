//! What is drawn over the cells: the lines between them, and the edge of a bounded grid.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::Camera;
use super::palette::Palette;
use super::target::Target;
use super::tiles::Tiles;
use crate::rule::Grid;

/// Every line at a multiple of this is a major one.
const MAJOR_SPACING: u32 = 10;
/// More pixels than any canvas has, yet few enough to add to one another.
const FAR: i64 = i64::MAX / 4;
const EDGE_PIXELS: i64 = 1;

/// A row or a column of pixels that is a grid line.
struct Line {
    pixel: usize,
    is_major: bool,
}

/// The lines along one axis, given each pixel's dot and the coordinate of the cell in the first pixel.
fn lines_along(dot_of_pixel: &[u32], first_cell: &BigInt) -> Vec<Line> {
    let first_past_major = first_cell.mod_floor(&MAJOR_SPACING.into()).to_u32().unwrap_or_default();
    let mut lines = Vec::new();
    for pixel in 1..dot_of_pixel.len() {
        if dot_of_pixel[pixel] != dot_of_pixel[pixel - 1] {
            let past_major = first_past_major + (dot_of_pixel[pixel] - dot_of_pixel[0]);
            lines.push(Line { pixel, is_major: past_major.is_multiple_of(MAJOR_SPACING) });
        }
    }
    lines
}

/// Makes a line of the first row and the first column of pixels of each cell. Each dot must be one cell.
pub fn draw_grid_lines(target: &mut Target, tiles: &Tiles, camera: &Camera, palette: &Palette) {
    let first_cell = camera.cell_at([0.0; 2], target.size);
    let columns = lines_along(&tiles.across.dot_of_pixel, &first_cell.x);
    let mut rows = lines_along(&tiles.down.dot_of_pixel, &first_cell.y).into_iter().peekable();
    for y in 0..target.size[1] {
        let pixels = target.row(y);
        if let Some(row) = rows.next_if(|row| row.pixel == y) {
            if row.is_major {
                // A major line is drawn over those that cross it.
                pixels.fill(palette.major_line);
                continue;
            }
            pixels.fill(palette.minor_line);
        }
        for column in &columns {
            pixels[column.pixel] = if column.is_major { palette.major_line } else { palette.minor_line };
        }
    }
}

/// Shades what lies beyond a bounded grid, and draws its edge.
pub fn draw_grid_edge(target: &mut Target, grid: &Grid, camera: &Camera, palette: &Palette) {
    let view = camera.view(target.size);
    let [[left, top], [right, bottom]] = camera.pixels_of(&grid.rect_around(&view), target.size);
    let [width, height] = grid.size();
    // A side of 0 is infinite, so its ends are out of sight.
    let columns = if width == 0 { -FAR..FAR } else { pixels_between(left, right) };
    let rows = if height == 0 { -FAR..FAR } else { pixels_between(top, bottom) };
    for (colour, thickness) in [(palette.outside, FAR), (palette.edge, EDGE_PIXELS)] {
        // +--------------------+
        // |       above        |
        // +------+-----+-------+
        // | left |     | right |
        // +------+-----+-------+
        // |       below        |
        // +--------------------+
        let outer_columns = columns.start - thickness..columns.end + thickness;
        target.fill(outer_columns.clone(), rows.start - thickness..rows.start, colour);
        target.fill(outer_columns.clone(), rows.end..rows.end + thickness, colour);
        target.fill(outer_columns.start..columns.start, rows.clone(), colour);
        target.fill(columns.end..outer_columns.end, rows.clone(), colour);
    }
}

/// The pixels whose middles lie between two places, and at least one.
fn pixels_between(start: f64, end: f64) -> Range<i64> {
    let first_pixel_from = |at: f64| (at - 0.5).ceil() as i64;
    let first = first_pixel_from(start);
    first..first_pixel_from(end).max(first + 1)
}
