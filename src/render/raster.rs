//! From tiles of populations to pixels, at a cost set by the canvas and not by the pattern.

use std::ops::Range;

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::{Camera, Size};
use super::palette::{Colour, Shading, Style, blend};
use super::tiles::{SIDE, Tiles};
use crate::rule::Grid;
use crate::tree::{Plane, Tally};

/// Few enough that a picture, with its other colours, fits a GIF's palette exactly.
const SHADES: usize = 200;
/// Grid lines appear once a cell is 2 to this power pixels wide.
const GRID_ZOOM: f64 = 2.5;
/// When no more dots than this are lit, from far out, each is drawn larger.
const FEW_DOTS: usize = 200;

/// A canvas within a buffer of RGBA pixels.
pub struct Target<'a> {
    /// From the canvas's first pixel.
    pub pixels: &'a mut [Colour],
    /// Pixels from one row to the next.
    pub stride: usize,
    pub size: Size,
}

impl Target<'_> {
    fn row(&mut self, y: usize) -> &mut [Colour] {
        &mut self.pixels[y * self.stride..][..self.size[0]]
    }

    /// Fills the part of a rectangle that is on the canvas.
    fn fill(&mut self, columns: Range<i64>, rows: Range<i64>, colour: Colour) {
        let clip = |range: Range<i64>, size: usize| {
            range.start.clamp(0, size as i64) as usize..range.end.clamp(0, size as i64) as usize
        };
        let columns = clip(columns, self.size[0]);
        for y in clip(rows, self.size[1]).filter(|_| !columns.is_empty()) {
            self.row(y)[columns.clone()].fill(colour);
        }
    }
}

/// Draws patterns. It keeps its working memory from one frame to the next.
#[derive(Default)]
pub struct Raster {
    tiles: Tiles,
    line: Vec<u32>,
}

impl Raster {
    pub fn draw(
        &mut self,
        target: &mut Target,
        plane: &Plane,
        grid: Option<&Grid>,
        camera: &Camera,
        style: &Style,
    ) {
        if target.size.contains(&0) {
            return;
        }
        self.tiles.gather(plane, camera, target.size, style.coarseness);
        let lit = if self.tiles.level >= 2 && style.coarseness == 0 { self.few_dots() } else { None };
        self.shade(style);
        self.blit(
            target,
            |row, dots, line| match line {
                Some(line) => row
                    .iter_mut()
                    .zip(dots)
                    .for_each(|(pixel, dot)| *pixel = line[*dot as usize].to_ne_bytes()),
                None => row.fill(style.palette.background),
            },
            true,
        );
        for [x, y] in lit.unwrap_or_default() {
            target.fill(x - 1..x + 2, y - 1..y + 2, style.palette.live(0.8));
        }
        if style.grid_lines && camera.zoom() >= GRID_ZOOM && self.tiles.level == 0 {
            self.grid_lines(target, camera, style);
        }
        if let Some(grid) = grid {
            grid_edge(target, grid, camera, style);
        }
    }

    /// Draws a second pattern's live cells over the picture, in a colour that it shows through.
    pub fn overlay(&mut self, target: &mut Target, plane: &Plane, camera: &Camera, colour: Colour) {
        self.tiles.gather(plane, camera, target.size, 0);
        self.blit(
            target,
            |row, dots, line| {
                let Some(line) = line else { return };
                row.iter_mut()
                    .zip(dots)
                    .filter(|(_, dot)| line[**dot as usize] != 0)
                    .for_each(|(pixel, _)| *pixel = blend(*pixel, colour, 0.62));
            },
            false,
        );
    }

    /// The pixels of the lit dots, if there are only a few.
    fn few_dots(&self) -> Option<Vec<[i64; 2]>> {
        let (tiles, mut lit) = (&self.tiles, Vec::new());
        for (place, &tile) in tiles.places.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            for (i, _) in tiles.distinct[tile as usize].iter().enumerate().filter(|(_, tally)| **tally != 0) {
                let dot =
                    [place % tiles.extent[0] * SIDE + i % SIDE, place / tiles.extent[0] * SIDE + i / SIDE];
                if let [Ok(x), Ok(y)] = [0, 1].map(|axis| tiles.dots[axis].binary_search(&(dot[axis] as u32)))
                {
                    lit.push([x as i64, y as i64]);
                }
            }
            if lit.len() > FEW_DOTS {
                return None;
            }
        }
        Some(lit)
    }

    /// Turns each dot's population into its colour.
    fn shade(&mut self, style: &Style) {
        let dots = self.tiles.distinct.as_flattened_mut();
        let (background, full) =
            (u32::from_ne_bytes(style.palette.background), u32::from_ne_bytes(style.palette.live(1.0)));
        let (least, most) = match style.shading {
            Shading::Density if self.tiles.level > 0 => {
                // Less one, so that an empty dot wraps round and is never the least.
                let (least, most) = dots.iter().fold((u32::MAX, 0), |(least, most), dot| {
                    (least.min(dot.wrapping_sub(1)), most.max(*dot))
                });
                (least.saturating_add(1), most)
            }
            _ => (1, 1),
        };
        if least >= most {
            return dots.iter_mut().for_each(|dot| *dot = if *dot == 0 { background } else { full });
        }
        let shades: [u32; SHADES] =
            std::array::from_fn(|i| u32::from_ne_bytes(style.palette.live(i as f32 / (SHADES - 1) as f32)));
        let floor = Tally(least).share_of(Tally(most));
        let colour = |dot: u32| match dot {
            0 => background,
            // The root spreads out the sparse end of the range, where most of a pattern usually is.
            _ => {
                shades[(((Tally(dot).share_of(Tally(most)) - floor) / (1.0 - floor)).sqrt()
                    * (SHADES - 1) as f64) as usize]
            }
        };
        if most < 1 << 14 {
            let colours: Vec<u32> = (0..=most).map(colour).collect();
            dots.iter_mut().for_each(|dot| *dot = colours[*dot as usize]);
        } else {
            dots.iter_mut().for_each(|dot| *dot = colour(*dot));
        }
    }

    /// Calls `paint` with each row of pixels, each pixel's dot, and that row's dots unless all
    /// are empty. If `opaque`, a row with the same dots as the last is copied from it instead.
    fn blit(
        &mut self,
        target: &mut Target,
        paint: impl Fn(&mut [Colour], &[u32], Option<&[u32]>),
        opaque: bool,
    ) {
        let Tiles { dots: [columns, rows], extent, places, distinct, .. } = &self.tiles;
        for (y, &dot) in rows.iter().enumerate() {
            if opaque && y > 0 && rows[y - 1] == dot {
                let above = (y - 1) * target.stride;
                target.pixels.copy_within(above..above + target.size[0], y * target.stride);
                continue;
            }
            let places = &places[dot as usize / SIDE * extent[0]..][..extent[0]];
            let empty = places.iter().all(|tile| *tile == 0);
            self.line.clear();
            for &tile in places.iter().filter(|_| !empty) {
                self.line.extend_from_slice(&distinct[tile as usize][dot as usize % SIDE * SIDE..][..SIDE]);
            }
            paint(target.row(y), columns, (!empty).then_some(&self.line));
        }
    }

    /// The first row and the first column of pixels of each cell become a line.
    fn grid_lines(&self, target: &mut Target, camera: &Camera, style: &Style) {
        let first = camera.cell_at([0.0; 2], target.size);
        let [columns, rows] = [(0, first.x), (1, first.y)].map(|(axis, first)| {
            let (dots, tenths) =
                (&self.tiles.dots[axis], first.mod_floor(&10.into()).to_u32().unwrap_or_default());
            let starts = (1..dots.len()).filter(|&pixel| dots[pixel] != dots[pixel - 1]);
            starts
                .map(|pixel| (pixel, usize::from((dots[pixel] - dots[0] + tenths).is_multiple_of(10))))
                .collect::<Vec<_>>()
        });
        let mut rows = rows.into_iter().peekable();
        for y in 0..target.size[1] {
            let (row, line) =
                (target.row(y), rows.next_if(|(start, _)| *start == y).map(|(_, weight)| weight));
            if let Some(weight) = line {
                row.fill(style.palette.lines[weight]);
            }
            columns
                .iter()
                .for_each(|&(x, weight)| row[x] = style.palette.lines[weight.max(line.unwrap_or(0))]);
        }
    }
}

/// Shades what lies beyond a bounded grid, and draws its edge.
fn grid_edge(target: &mut Target, grid: &Grid, camera: &Camera, style: &Style) {
    let view = camera.view(target.size);
    let corners = camera.pixels_of(&grid.rect_around(&view), target.size);
    let [[left, top], [right, bottom]] = corners.map(|corner| corner.map(|at| (at - 0.5).ceil() as i64));
    let [(left, right), (top, bottom)] = [(0, left, right), (1, top, bottom)].map(|(axis, start, end)| {
        if grid.size()[axis] == 0 { (-9, i64::MAX / 2) } else { (start, end.max(start + 1)) }
    });
    for (colour, reach) in [(style.palette.outside, i64::MAX / 4), (style.palette.edge, 1)] {
        target.fill(left - reach..right + reach, top - reach..top, colour);
        target.fill(left - reach..right + reach, bottom..bottom + reach, colour);
        target.fill(left - reach..left, top..bottom, colour);
        target.fill(right..right + reach, top..bottom, colour);
    }
}
