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

/// How a two-state pattern is coloured, on either theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Colours {
    /// Blue to white
    #[default]
    Ice,
    /// Red to yellow
    Ember,
    /// Greens
    Moss,
    /// Greys, for print
    Ink,
    /// New cells are warm and old ones cool, and those that die leave a fading trail
    Trails,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub background: Colour,
    /// The colours of live cells, from the sparsest to the densest. Even the first is plain to see.
    pub ramp: [Colour; 3],
    /// The colour of an ordinary grid line.
    pub minor_line: Colour,
    /// The colour of every tenth grid line.
    pub major_line: Colour,
    /// The colour of the space beyond a bounded grid.
    pub outside: Colour,
    /// The colour of a bounded grid's edge.
    pub edge: Colour,
    /// The colour of a new cell, if cells are coloured by their age. An old cell then has the middle
    /// colour of the ramp.
    pub newborn: Option<Colour>,
}

impl Palette {
    pub const DARK: Self = Self {
        background: [13, 16, 23, 255],
        ramp: [[78, 104, 226, 255], [46, 184, 206, 255], [240, 250, 255, 255]],
        minor_line: [25, 30, 41, 255],
        major_line: [39, 46, 62, 255],
        outside: [30, 33, 42, 255],
        edge: [214, 158, 62, 255],
        newborn: None,
    };
    pub const LIGHT: Self = Self {
        background: [252, 252, 250, 255],
        ramp: [[96, 166, 214, 255], [48, 92, 196, 255], [14, 22, 48, 255]],
        minor_line: [234, 235, 236, 255],
        major_line: [212, 215, 220, 255],
        outside: [226, 227, 230, 255],
        edge: [190, 120, 20, 255],
        newborn: None,
    };

    pub fn new(colours: Colours, is_light: bool) -> Self {
        let theme = if is_light { Self::LIGHT } else { Self::DARK };
        let with_ramp = |on_dark: [u32; 3], on_light: [u32; 3]| Self {
            ramp: if is_light { on_light } else { on_dark }.map(opaque),
            ..theme
        };
        match colours {
            Colours::Ice => theme,
            Colours::Ember => with_ramp([0xb03a2e, 0xf08c28, 0xffe08a], [0xe8a060, 0xd0501c, 0x861808]),
            Colours::Moss => with_ramp([0x2e7d4f, 0x58c878, 0xb4ffa0], [0x8cc08c, 0x3c8c50, 0x0c4c24]),
            Colours::Ink => with_ramp([0x6c6c6c, 0xb4b4b4, 0xffffff], [0xa0a0a0, 0x585858, 0x000000]),
            Colours::Trails => {
                Self { newborn: Some(opaque(if is_light { 0xe0501c } else { 0xffe27a })), ..theme }
            }
        }
    }

    /// The colour a fraction of the way up the ramp.
    pub fn live(&self, strength: f32) -> Colour {
        let [sparse, middle, dense] = self.ramp;
        if strength < 0.5 {
            blend(sparse, middle, strength * 2.0)
        } else {
            blend(middle, dense, strength * 2.0 - 1.0)
        }
    }
}

/// Makes an opaque colour from one written as 0xRRGGBB.
fn opaque(rgb: u32) -> Colour {
    (rgb << 8 | 0xff).to_be_bytes()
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
    /// Whether faint lines are drawn at round numbers of cells, where cells are too small for grid lines.
    pub far_lines: bool,
    /// Whether states are drawn as their icons when seen close up, if the rule has any.
    pub icons: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            palette: Palette::DARK,
            shading: Shading::Density,
            coarseness: 0,
            grid_lines: true,
            far_lines: false,
            icons: true,
        }
    }
}
