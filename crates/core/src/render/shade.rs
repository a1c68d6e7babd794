//! Turning each dot's population into its colour, in place. A colour is held as the `u32` with its bytes.

use super::palette::{Colour, Palette};
use crate::geom::Level;
use crate::tree::PackedPopulation;

/// The number of shades of density. They are few enough that a picture, with its other colours, fits a
/// GIF's palette exactly.
const SHADES: usize = 200;
/// Below this population, a table of every population's colour is quicker than working out each dot's.
const TABLE_LIMIT: u32 = 1 << 12;
/// The share of live cells at which a dot gets the top colour of the ramp. No still life is denser.
pub const FULL_DENSITY: f64 = 0.5;
/// The ramp goes by this root of the density. The eye then sees about equal steps from a stream of gliders to ash, and
/// from ash to stripes.
pub const DENSITY_ROOT: f64 = 4.0;

/// Lights fully every dot that has a live cell.
pub fn any_alive(dots: &mut [u32], palette: &Palette) {
    let background = u32::from_ne_bytes(palette.background);
    let lit = u32::from_ne_bytes(palette.live(1.0));
    for dot in dots {
        *dot = if *dot == 0 { background } else { lit };
    }
}

/// Replaces the state in each dot with that state's colour.
pub fn by_state(dots: &mut [u32], colours: &[Colour; 256]) {
    for dot in dots {
        *dot = u32::from_ne_bytes(colours[usize::from(*dot as u8)]);
    }
}

/// Gives empty dots the background colour. The other dots hold their colours already.
pub fn empty_dots(dots: &mut [u32], palette: &Palette) {
    for dot in dots {
        *dot = if *dot == 0 { u32::from_ne_bytes(palette.background) } else { *dot };
    }
}

/// Gives dots that are squares of `level` the colours of their densities, which mean the same in every picture.
pub fn by_density(dots: &mut [u32], level: Level, palette: &Palette) {
    let shades: [u32; SHADES] =
        std::array::from_fn(|i| u32::from_ne_bytes(palette.live(i as f32 / (SHADES - 1) as f32)));
    let full_log2 = 2.0 * f64::from(level) + FULL_DENSITY.log2();
    let colour_of = |dot: u32| {
        let strength = ((PackedPopulation(dot).log2() - full_log2) / DENSITY_ROOT).exp2().min(1.0);
        shades[(strength * (SHADES - 1) as f64) as usize]
    };
    let densest = dots.iter().copied().max().unwrap_or(0);
    let mut table: Vec<u32> = (0..=densest.min(TABLE_LIMIT)).map(colour_of).collect();
    table[0] = u32::from_ne_bytes(palette.background);
    // Large populations mostly come in runs of equal squares.
    let mut last = (0, table[0]);
    for dot in dots {
        *dot = table.get(*dot as usize).copied().unwrap_or_else(|| {
            if last.0 != *dot {
                last = (*dot, colour_of(*dot));
            }
            last.1
        });
    }
}
