//! From tiles of populations to pixels, at a cost set by the canvas and not by the pattern.

use super::camera::Camera;
use super::colours::StateColours;
use super::lines::{draw_grid_edge, draw_grid_lines};
use super::palette::{Colour, Shading, Style, blend};
use super::target::Target;
use super::tiles::Tiles;
use super::{hexagons, icons, shade};
use crate::geom::Level;
use crate::rule::Rule;
use crate::tree::{Layout, Plane};

/// Grid lines appear once a cell is 2 to this power pixels wide.
const GRID_ZOOM: f64 = 2.5;
/// A few lone pixels are easy to miss. So once dots are of this level, and if no more than
/// [`MOST_ENLARGED`] are lit, each is drawn 3×3 pixels large, this far up the palette's ramp.
const LOWEST_ENLARGED: Level = 2;
const MOST_ENLARGED: usize = 200;
const ENLARGED_STRENGTH: f32 = 0.8;
/// Icons appear once a cell is 2 to this power pixels wide.
const ICON_ZOOM: f64 = 2.8;
const OVERLAY_OPACITY: f32 = 0.62;

/// Draws patterns. It keeps its working memory from one frame to the next.
#[derive(Default)]
pub struct Raster {
    tiles: Tiles,
    dot_row: Vec<u32>,
    /// The picture of square cells from which a slanted one is made.
    upright: Vec<Colour>,
}

impl Raster {
    pub fn draw(&mut self, target: &mut Target, plane: &Plane, rule: &Rule, camera: &Camera, style: &Style) {
        self.draw_with_ghost(target, plane, None, rule, camera, style);
    }

    /// The ghost's live cells are drawn over the pattern, in a colour that it shows through.
    pub fn draw_with_ghost(
        &mut self,
        target: &mut Target,
        plane: &Plane,
        ghost: Option<(&Plane, Colour)>,
        rule: &Rule,
        camera: &Camera,
        style: &Style,
    ) {
        if target.size.contains(&0) {
            return;
        }
        if camera.is_slanted {
            let size = hexagons::upright_size(target.size, camera);
            let mut pixels = std::mem::take(&mut self.upright);
            pixels.resize(size[0] * size[1], Colour::default());
            let mut upright = Target { pixels: &mut pixels, stride: size[0], size };
            let plain = Style { grid_lines: false, icons: false, ..*style };
            self.draw_with_ghost(&mut upright, plane, ghost, rule, &camera.upright(), &plain);
            let has_lines = style.grid_lines && camera.zoom() >= GRID_ZOOM;
            hexagons::slant(target, &upright, camera, has_lines.then_some(style.palette.major_line));
            self.upright = pixels;
            return;
        }
        self.draw_cells(target, plane, rule, camera, style);
        if let Some((ghost, colour)) = ghost {
            self.overlay(target, ghost, camera, colour);
        }
    }

    fn draw_cells(
        &mut self,
        target: &mut Target,
        plane: &Plane,
        rule: &Rule,
        camera: &Camera,
        style: &Style,
    ) {
        let palette = &style.palette;
        let look = rule.look();
        let has_colours =
            plane.layout() == Layout::Bytes && !(look.colours.is_empty() && look.icons.is_empty());
        self.tiles.colours = has_colours.then(|| StateColours::new(look, style));
        self.tiles.gather(plane, camera, target.size, style.coarseness);
        let dots_are_cells = self.tiles.dot_level == 0;
        // This comes before shading, which overwrites the populations.
        let may_enlarge = self.tiles.dot_level >= LOWEST_ENLARGED && style.coarseness == 0;
        let enlarged = if may_enlarge { self.tiles.lit_pixels(MOST_ENLARGED) } else { None };

        let shows_icons =
            style.icons && dots_are_cells && camera.zoom() >= ICON_ZOOM && !look.icons.is_empty();
        match self.tiles.colours.take() {
            Some(colours) if shows_icons => {
                icons::paint(
                    target,
                    &self.tiles,
                    camera.zoom().exp2().round() as usize,
                    look,
                    &colours,
                    palette,
                );
            }
            colours => {
                let dots = self.tiles.dots_mut();
                match colours {
                    Some(colours) if dots_are_cells => shade::by_state(dots, &colours.by_state),
                    Some(_) => shade::empty_dots(dots, palette),
                    None if style.shading == Shading::Density && !dots_are_cells => {
                        shade::by_density(dots, palette)
                    }
                    None => shade::any_alive(dots, palette),
                }
                self.paint_shaded_dots(target, palette.background);
            }
        }

        for [x, y] in enlarged.unwrap_or_default() {
            let colour = if has_colours {
                target.row(y as usize)[x as usize]
            } else {
                palette.live(ENLARGED_STRENGTH)
            };
            target.fill(x - 1..x + 2, y - 1..y + 2, colour);
        }
        if style.grid_lines && camera.zoom() >= GRID_ZOOM && dots_are_cells {
            draw_grid_lines(target, &self.tiles, camera, palette);
        }
        if let Some(grid) = rule.grid() {
            draw_grid_edge(target, grid, camera, palette);
        }
    }

    fn overlay(&mut self, target: &mut Target, plane: &Plane, camera: &Camera, colour: Colour) {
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
