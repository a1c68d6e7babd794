//! From tiles of populations to pixels, at a cost set by the canvas and not by the pattern.

use super::camera::Camera;
use super::lines::{draw_grid_edge, draw_grid_lines};
use super::palette::{Colour, Shading, Style, blend};
use super::shade;
use super::target::Target;
use super::tiles::Tiles;
use crate::geom::Level;
use crate::rule::Grid;
use crate::tree::Plane;

/// Grid lines appear once a cell is 2 to this power pixels wide.
const GRID_ZOOM: f64 = 2.5;
/// A few lone pixels are easy to miss. So once dots are of this level, and if no more than
/// [`MOST_ENLARGED`] are lit, each is drawn 3×3 pixels large, this far up the palette's ramp.
const LOWEST_ENLARGED: Level = 2;
const MOST_ENLARGED: usize = 200;
const ENLARGED_STRENGTH: f32 = 0.8;
const OVERLAY_OPACITY: f32 = 0.62;

/// Draws patterns. It keeps its working memory from one frame to the next.
#[derive(Default)]
pub struct Raster {
    tiles: Tiles,
    dot_row: Vec<u32>,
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
        let palette = &style.palette;
        self.tiles.gather(plane, camera, target.size, style.coarseness);
        let dots_are_cells = self.tiles.dot_level == 0;
        // This comes before shading, which overwrites the populations.
        let may_enlarge = self.tiles.dot_level >= LOWEST_ENLARGED && style.coarseness == 0;
        let enlarged = if may_enlarge { self.tiles.lit_pixels(MOST_ENLARGED) } else { None };

        if style.shading == Shading::Density && !dots_are_cells {
            shade::by_density(self.tiles.dots_mut(), palette);
        } else {
            shade::any_alive(self.tiles.dots_mut(), palette);
        }
        self.paint_shaded_dots(target, palette.background);

        for [x, y] in enlarged.unwrap_or_default() {
            target.fill(x - 1..x + 2, y - 1..y + 2, palette.live(ENLARGED_STRENGTH));
        }
        if style.grid_lines && camera.zoom() >= GRID_ZOOM && dots_are_cells {
            draw_grid_lines(target, &self.tiles, camera, palette);
        }
        if let Some(grid) = grid {
            draw_grid_edge(target, grid, camera, palette);
        }
    }

    /// Draws a second pattern's live cells over the picture, in a colour that it shows through.
    pub fn overlay(&mut self, target: &mut Target, plane: &Plane, camera: &Camera, colour: Colour) {
        self.tiles.gather(plane, camera, target.size, 0);
        for (y, &dot_y) in self.tiles.down.dot_of_pixel.iter().enumerate() {
            let Some(populations) = self.tiles.row_of_dots(dot_y, &mut self.dot_row) else { continue };
            for (pixel, &dot_x) in target.row(y).iter_mut().zip(&self.tiles.across.dot_of_pixel) {
                if populations[dot_x as usize] != 0 {
                    *pixel = blend(*pixel, colour, OVERLAY_OPACITY);
                }
            }
        }
    }

    fn paint_shaded_dots(&mut self, target: &mut Target, background: Colour) {
        let dot_of_row = &self.tiles.down.dot_of_pixel;
        for (y, &dot_y) in dot_of_row.iter().enumerate() {
            if y > 0 && dot_of_row[y - 1] == dot_y {
                target.copy_row_above(y);
            } else if let Some(colours) = self.tiles.row_of_dots(dot_y, &mut self.dot_row) {
                for (pixel, &dot_x) in target.row(y).iter_mut().zip(&self.tiles.across.dot_of_pixel) {
                    *pixel = colours[dot_x as usize].to_ne_bytes();
                }
            } else {
                target.row(y).fill(background);
            }
        }
    }
}
