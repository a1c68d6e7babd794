//! How a picture looks.

use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

/// How a pixel that covers several cells is coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Shading {
    /// Brighter where more cells are alive
    #[default]
    Density,
    /// Fully lit where any cell is alive
    AnyAlive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub background: Colour,
    /// Live cells, from the sparsest in view to the densest. The first is already plain to see.
    pub ramp: [Colour; 3],
    /// Grid lines. Every tenth is a major one.
    pub minor_line: Colour,
    pub major_line: Colour,
    /// Beyond a bounded grid, and its edge.
    pub outside: Colour,
    pub edge: Colour,
}

impl Palette {
    pub const DARK: Self = Self {
        background: [13, 16, 23, 255],
        ramp: [[52, 96, 168, 255], [84, 190, 226, 255], [236, 248, 255, 255]],
        minor_line: [25, 30, 41, 255],
        major_line: [39, 46, 62, 255],
        outside: [30, 33, 42, 255],
        edge: [214, 158, 62, 255],
    };
    pub const LIGHT: Self = Self {
        background: [252, 252, 250, 255],
        ramp: [[128, 168, 216, 255], [40, 104, 184, 255], [14, 26, 52, 255]],
        minor_line: [234, 235, 236, 255],
        major_line: [212, 215, 220, 255],
        outside: [226, 227, 230, 255],
        edge: [190, 120, 20, 255],
    };

    /// The colour a fraction of the way up the ramp.
    pub(super) fn live(&self, strength: f32) -> Colour {
        let [sparse, middle, dense] = self.ramp;
        if strength < 0.5 {
            blend(sparse, middle, strength * 2.0)
        } else {
            blend(middle, dense, strength * 2.0 - 1.0)
        }
    }
}

/// The colour a fraction of the way from one to another.
pub(super) fn blend(from: Colour, to: Colour, fraction: f32) -> Colour {
    std::array::from_fn(|channel| {
        let from = f32::from(from[channel]);
        let to = f32::from(to[channel]);
        (from + (to - from) * fraction).round() as u8
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub palette: Palette,
    pub shading: Shading,
    /// A node is shaded as one dot once it is less than 2^(`coarseness` + 1) pixels wide.
    pub coarseness: u32,
    pub grid_lines: bool,
    /// Close up, states are drawn as their icons if the rule has any.
    pub icons: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            palette: Palette::DARK,
            shading: Shading::Density,
            coarseness: 0,
            grid_lines: true,
            icons: true,
        }
    }
}
