//! A hexagonal rule's cells as hexagons: each row lies half a cell to the left of the one above.
//!
//! The cells are first drawn as squares on a wider canvas, from which the slanted picture is then picked.

use super::camera::{Camera, HEXAGON_ZOOM, Size, nearest_hexagon};
use super::palette::Colour;
use super::target::Target;

/// The square picture has this many cells to spare on each side, since a hexagon reaches into other rows.
const SPARE_CELLS: f64 = 2.0;
/// A pixel within this many pixels of a hexagon's edge is part of its outline. It is just over a half, so that an edge
/// which runs between two pixels is still drawn.
const LINE_REACH: f32 = 0.51;

/// The size of the square picture that covers a slanted one. Both have the same middle.
pub fn upright_size([width, height]: Size, camera: &Camera) -> Size {
    let spare = (SPARE_CELLS * camera.zoom().exp2()).ceil() as usize + 1;
    [width + 2 * (height / 4 + spare), height + 2 * spare]
}

/// Draws the slanted picture by picking pixels from the `upright` one. `line` is the colour between hexagons, if they
/// are to be outlined.
pub fn slant(target: &mut Target, upright: &Target, camera: &Camera, line: Option<Colour>) {
    let [width, height] = target.size;
    let [left, top] = [0, 1].map(|axis| (upright.size[axis] - target.size[axis]) / 2);
    let cell = camera.zoom().exp2() as f32;
    let upright_camera = camera.upright();
    let first_cell = upright_camera.cell_at([0.0; 2], upright.size);
    let [first_x, first_y] = upright_camera.pixel_of(&first_cell, upright.size).map(|at| at as f32);
    for y in 0..height {
        let start = left as f32 + (y as f32 + 0.5 - (height / 2) as f32) / 2.0;
        if camera.zoom() < HEXAGON_ZOOM {
            let row = &upright.pixels[(top + y) * upright.stride + start.round() as usize..];
            target.row(y).copy_from_slice(&row[..width]);
            continue;
        }
        let down = ((top + y) as f32 + 0.5 - first_y) / cell;
        for (x, pixel) in target.row(y).iter_mut().enumerate() {
            let ([column, row], to_edge) = nearest_hexagon([(start + x as f32 + 0.5 - first_x) / cell, down]);
            let centre = |first: f32, number: i32| (first + (number as f32 + 0.5) * cell) as usize;
            *pixel = match line {
                Some(line) if to_edge * cell < LINE_REACH => line,
                _ => upright.pixels[centre(first_y, row) * upright.stride + centre(first_x, column)],
            };
        }
    }
}
