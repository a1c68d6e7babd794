//! Drawing each cell as its state's icon.

use super::colours::{StateColours, legible};
use super::palette::{Colour, Palette, blend};
use super::target::Target;
use super::tiles::Tiles;
use crate::rule::{Icon, Look};

/// A pixel is the mean of this many samples each way, so that a small icon keeps its shape.
const SAMPLES: usize = 3;

/// An icon's pixels by rows, at `side` pixels wide.
fn scaled(icon: &Icon, side: usize, colour: Colour, palette: &Palette) -> Vec<Colour> {
    let sample = |x: usize, y: usize| {
        let own = |at: usize| (2 * at + 1) * icon.side / (2 * side * SAMPLES);
        match icon.pixels[own(y) * icon.side + own(x)] {
            Icon::CLEAR => palette.background,
            [grey, ..] if icon.is_tinted => blend(palette.background, colour, f32::from(grey) / 255.0),
            rgb => legible(rgb, palette),
        }
    };
    let pixel = |i: usize| {
        let mut sum = [0; 4];
        for part in 0..SAMPLES * SAMPLES {
            let sample = sample(i % side * SAMPLES + part % SAMPLES, i / side * SAMPLES + part / SAMPLES);
            sum = std::array::from_fn(|channel| sum[channel] + usize::from(sample[channel]));
        }
        sum.map(|channel| (channel / (SAMPLES * SAMPLES)) as u8)
    };
    (0..side * side).map(pixel).collect()
}

/// Draws each cell as its state's icon. Each dot of `tiles` must be one cell's state, and a cell is
/// about `side` pixels wide.
pub fn paint(
    target: &mut Target,
    tiles: &Tiles,
    side: usize,
    look: &Look,
    colours: &StateColours,
    palette: &Palette,
) {
    let mut icons: Vec<Option<Vec<Colour>>> = vec![None; colours.by_state.len()];
    let mut buffer = Vec::new();
    let within_icon = |fraction: u8| usize::from(fraction) * side / 256;
    for (y, (&dot_y, &down)) in tiles.down.dot_of_pixel.iter().zip(&tiles.down.fraction_of_dot).enumerate() {
        let pixels = target.row(y);
        pixels.fill(palette.background);
        let Some(states) = tiles.row_of_dots(dot_y, &mut buffer) else { continue };
        let places = tiles.across.dot_of_pixel.iter().zip(&tiles.across.fraction_of_dot);
        for (pixel, (&dot_x, &across)) in pixels.iter_mut().zip(places) {
            let state = states[dot_x as usize] as usize;
            let Some(icon) = look.icon(state as u8) else { continue };
            let icon =
                icons[state].get_or_insert_with(|| scaled(icon, side, colours.by_state[state], palette));
            *pixel = icon[within_icon(down) * side + within_icon(across)];
        }
    }
}
