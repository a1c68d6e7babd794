//! What is drawn over the cells: the lines between them, and the edge of a bounded grid.

use std::f64::consts::LOG10_2;
use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::Camera;
use super::palette::{Colour, Palette, blend};
use super::target::Target;
use super::tiles::Tiles;
use crate::geom::Point;
use crate::rule::Grid;

/// Every line at a multiple of this is a major one.
const MAJOR_SPACING: u32 = 10;
/// More pixels than any canvas has, yet few enough to add to one another.
const FAR: i64 = i64::MAX / 4;
const EDGE_PIXELS: i64 = 1;
/// The lines that show from far out are at least this many pixels apart.
const CLOSEST_FAR_LINES: f64 = 20.0;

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

/// Draws a line behind the cells at every multiple of a power of ten.
///
/// A pattern that grows evenly looks the same at every scale, so only these lines show that the view is moving out.
pub fn draw_far_lines(target: &mut Target, camera: &Camera, palette: &Palette) {
    let least_spacing_log10 = CLOSEST_FAR_LINES.log10() - camera.zoom() * LOG10_2;
    let power = least_spacing_log10.ceil().max(1.0);
    // Lines fade as they crowd together, so that none appears or vanishes at once.
    let strength = (power - least_spacing_log10).min(1.0) as f32;
    let minor = blend(palette.background, palette.major_line, strength);
    let major = palette.major_line;

    let spacing = BigInt::from(MAJOR_SPACING).pow(power as u32);
    let view = camera.view(target.size);
    let mut cell = Point::new(view.x.next_multiple_of(&spacing), view.y.next_multiple_of(&spacing));
    let major_spacing = &spacing * MAJOR_SPACING;
    let colour_at = |at: &BigInt| if at.is_multiple_of(&major_spacing) { major } else { minor };
    let mut columns = Vec::new();
    let mut row_colours = vec![None; target.size[1]];
    loop {
        let [x, y] = camera.pixel_of(&cell, target.size).map(|at| at as usize);
        if x >= target.size[0] && y >= target.size[1] {
            break;
        }
        if x < target.size[0] {
            columns.push((x, colour_at(&cell.x)));
        }
        if y < target.size[1] {
            row_colours[y] = Some(colour_at(&cell.y));
        }
        cell = &cell + &Point::new(spacing.clone(), spacing.clone());
    }

    let paint_behind = |pixel: &mut Colour, colour| {
        if *pixel == palette.background {
            *pixel = colour;
        }
    };
    for (y, row_colour) in row_colours.into_iter().enumerate() {
        let pixels = target.row(y);
        for &(x, colour) in &columns {
            paint_behind(&mut pixels[x], colour);
        }
        if let Some(colour) = row_colour {
            pixels.iter_mut().for_each(|pixel| paint_behind(pixel, colour));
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
