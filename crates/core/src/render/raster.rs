//! From tiles of populations to pixels, at a cost set by the canvas and not by the pattern.

use super::camera::Camera;
use super::colours::StateColours;
use super::lines::{draw_far_lines, draw_grid_edge, draw_grid_lines};
use super::overlay::Overlay;
use super::palette::{Colour, Shading, Style, blend};
use super::target::Target;
use super::tiles::Tiles;
use super::trails::{TRAIL_FRAMES, Trails};
use super::{hexagons, icons, shade};
use crate::geom::Level;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::{Layout, Plane};

/// Grid lines appear once a cell is 2 to this power pixels wide.
const GRID_ZOOM: f64 = 2.5;
/// A few lone pixels are easy to miss. So once dots are of this level or higher, and if no more than [`MOST_ENLARGED`]
/// are lit, each is drawn 3×3 pixels large.
const LOWEST_ENLARGED: Level = 2;
/// Lone pixels are enlarged only if no more than this many are lit.
const MOST_ENLARGED: usize = 200;
/// An enlarged pixel takes the colour this far up the palette's ramp.
const ENLARGED_STRENGTH: f32 = 0.8;
/// Icons appear once a cell is 2 to this power pixels wide.
const ICON_ZOOM: f64 = 2.8;

/// All that a picture shows.
#[derive(Clone, Copy)]
pub struct Scenery<'a> {
    pub plane: &'a Plane,
    pub rule: &'a Rule,
    /// The frames before this one, oldest first, for a palette that leaves trails.
    pub earlier: &'a [Plane],
    pub overlays: &'a [Overlay],
}

impl<'a> Scenery<'a> {
    pub fn of(pattern: &'a Pattern) -> Self {
        Self { plane: &pattern.plane, rule: &pattern.rule, earlier: &[], overlays: &[] }
    }

    fn has_colours(&self) -> bool {
        let look = self.rule.look();
        self.plane.layout() == Layout::Bytes && !(look.colours.is_empty() && look.icons.is_empty())
    }
}

/// Draws patterns. It keeps its working memory from one frame to the next.
#[derive(Default)]
pub struct Raster {
    tiles: Tiles,
    dot_row: Vec<u32>,
    trails: Trails,
    /// The picture of square cells from which a slanted one is made.
    upright: Vec<Colour>,
}

impl Raster {
    pub fn draw(&mut self, target: &mut Target, scenery: Scenery, camera: &Camera, style: &Style) {
        if target.size.contains(&0) {
            return;
        }
        if camera.is_slanted {
            return self.draw_slanted(target, scenery, camera, style);
        }
        let palette = &style.palette;
        let newborn = if scenery.has_colours() { None } else { palette.newborn };
        match newborn {
            Some(newborn) => self.draw_with_trails(target, scenery, camera, style, newborn),
            None => {
                self.trails.clear();
                self.draw_cells(target, scenery, camera, style);
            }
        }
        if style.grid_lines && camera.zoom() >= GRID_ZOOM && self.tiles.dot_level == 0 {
            draw_grid_lines(target, &self.tiles, camera, palette);
        } else if style.grid_lines && style.far_lines {
            draw_far_lines(target, camera, palette);
        }
        if let Some(grid) = scenery.rule.grid() {
            draw_grid_edge(target, grid, camera, palette);
        }
        for overlay in scenery.overlays {
            self.overlay(target, overlay, camera);
        }
    }

    fn draw_slanted(&mut self, target: &mut Target, scenery: Scenery, camera: &Camera, style: &Style) {
        let size = hexagons::upright_size(target.size, camera);
        let mut pixels = std::mem::take(&mut self.upright);
        pixels.resize(size[0] * size[1], Colour::default());
        let mut upright = Target { pixels: &mut pixels, stride: size[0], size };
        self.draw(
            &mut upright,
            scenery,
            &camera.upright(),
            &Style { grid_lines: false, icons: false, ..*style },
        );
        let has_lines = style.grid_lines && camera.zoom() >= GRID_ZOOM;
        hexagons::slant(target, &upright, camera, has_lines.then_some(style.palette.major_line));
        self.upright = pixels;
    }

    fn draw_with_trails(
        &mut self,
        target: &mut Target,
        scenery: Scenery,
        camera: &Camera,
        style: &Style,
        newborn: Colour,
    ) {
        let recent = &scenery.earlier[scenery.earlier.len().saturating_sub(TRAIL_FRAMES)..];
        let frames = recent.iter().chain([scenery.plane]).cloned().collect();
        let plain = Style { shading: Shading::AnyAlive, ..*style };
        for from_end in (1..=self.trails.begin(frames, camera, target.size, style.coarseness)).rev() {
            let plane = self.trails.frame_from_end(from_end);
            self.draw_cells(target, Scenery { plane: &plane, ..scenery }, camera, &plain);
            self.trails.add(target, style.palette.background);
        }
        self.trails.paint(target, &style.palette, newborn);
    }

    fn draw_cells(&mut self, target: &mut Target, scenery: Scenery, camera: &Camera, style: &Style) {
        let palette = &style.palette;
        let look = scenery.rule.look();
        self.tiles.colours = scenery.has_colours().then(|| StateColours::new(look, style));
        self.tiles.gather(scenery.plane, camera, target.size, style.coarseness);
        let dots_are_cells = self.tiles.dot_level == 0;
        // This comes before shading, which overwrites the populations.
        let enlarged = if style.coarseness == 0 { self.lone_pixels() } else { Vec::new() };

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
                let level = self.tiles.dot_level;
                let dots = self.tiles.dots_mut();
                match colours {
                    Some(colours) if dots_are_cells => shade::by_state(dots, &colours.by_state),
                    Some(_) => shade::empty_dots(dots, palette),
                    None if style.shading == Shading::Density && !dots_are_cells => {
                        shade::by_density(dots, level, palette)
                    }
                    None => shade::any_alive(dots, palette),
                }
                self.paint_shaded_dots(target, palette.background);
            }
        }
        for [x, y] in enlarged {
            let own = target.row(y as usize)[x as usize];
            target.fill(
                x - 1..x + 2,
                y - 1..y + 2,
                if scenery.has_colours() { own } else { palette.live(ENLARGED_STRENGTH) },
            );
        }
    }

    /// The lit pixels, if they are few and far enough away to be worth enlarging.
    fn lone_pixels(&self) -> Vec<[i64; 2]> {
        let is_far = self.tiles.dot_level >= LOWEST_ENLARGED;
        if is_far { self.tiles.lit_pixels(MOST_ENLARGED).unwrap_or_default() } else { Vec::new() }
    }

    fn overlay(&mut self, target: &mut Target, overlay: &Overlay, camera: &Camera) {
        self.tiles.gather(&overlay.plane, camera, target.size, 0);
        let by_state = if self.tiles.dot_level == 0 { &overlay.by_state[..] } else { &[] };
        for (y, &dot_y) in self.tiles.down.dot_of_pixel.iter().enumerate() {
            let Some(dots) = self.tiles.row_of_dots(dot_y, &mut self.dot_row) else { continue };
            for (pixel, &dot_x) in target.row(y).iter_mut().zip(&self.tiles.across.dot_of_pixel) {
                let dot = dots[dot_x as usize] as usize;
                if dot != 0 {
                    let [red, green, blue, alpha] = *by_state.get(dot).unwrap_or(&overlay.colour);
                    *pixel = blend(*pixel, [red, green, blue, u8::MAX], f32::from(alpha) / 255.0);
                }
            }
        }
        let [red, green, blue, alpha] = overlay.colour;
        if alpha > 0 {
            for [x, y] in self.lone_pixels() {
                target.fill(x - 1..x + 2, y - 1..y + 2, [red, green, blue, u8::MAX]);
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
