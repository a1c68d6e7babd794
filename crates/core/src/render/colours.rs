//! The colours of a rule's states: on a theme's background, and blended from far away.

use ahash::AHashMap;

use super::palette::{Colour, Palette, Shading, Style, blend};
use crate::geom::Level;
use crate::rule::{Look, Rgb};
use crate::tree::byte_leaf::{self, BYTE_LEAF_LEVEL};
use crate::tree::{Arena, Id, Key, Layout, PackedPopulation};

/// On a dark background, a state is made at least this much lighter than the background, out of 255.
const LEAST_CONTRAST_ON_DARK: f32 = 22.0;
/// On a light background, a state is made at least this much darker than the background, out of 255.
const LEAST_CONTRAST_ON_LIGHT: f32 = 70.0;
/// Rules' colours are chosen for a black background, so one that is darker than this, out of 255, is meant to be faint.
const FAINT_BRIGHTNESS: f32 = 32.0;
/// On a light background, a faint colour is mixed with this share of the background.
const FAINT_FADE: f32 = 0.84;
/// From far away, the sparsest dot shows this much of its colour.
const LEAST_STRENGTH: f32 = 0.6;

fn brightness([red, green, blue, _]: Colour) -> f32 {
    0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue)
}

/// A rule's colour, changed as little as it takes to be seen on the palette's background.
pub fn legible([red, green, blue]: Rgb, palette: &Palette) -> Colour {
    let colour = [red, green, blue, u8::MAX];
    let (own, background) = (brightness(colour), brightness(palette.background));
    if background < 128.0 {
        let least = background + LEAST_CONTRAST_ON_DARK;
        return blend(colour, [u8::MAX; 4], ((least - own) / (255.0 - own)).max(0.0));
    }
    if own < FAINT_BRIGHTNESS {
        return blend(colour, palette.background, FAINT_FADE);
    }
    // Bright colours are pressed together below the limit, and not cut off at it, so that they stay distinct.
    let most = background - LEAST_CONTRAST_ON_LIGHT;
    let knee = most / 2.0;
    let wanted = if own > knee { knee + (own - knee) * (most - knee) / (255.0 - knee) } else { own };
    blend(colour, [0, 0, 0, u8::MAX], 1.0 - wanted / own.max(1.0))
}

/// The colour in which a state is drawn.
pub fn colour_of_state(look: &Look, state: u8, palette: &Palette) -> Colour {
    let Some(index) = state.checked_sub(1) else { return palette.background };
    look.colours.get(usize::from(index)).map_or(palette.live(1.0), |rgb| legible(*rgb, palette))
}

/// The sum of some cells' colours, with their number in place of alpha.
type Sum = [f32; 4];

pub struct StateColours {
    pub by_state: [Colour; 256],
    /// What a cell in each state adds to a `Sum`. State 0 adds nothing.
    addends: [[u32; 4]; 256],
    shading: Shading,
    /// The colours of the whole squares that have been drawn as dots in this frame.
    known: AHashMap<Key, u32>,
}

impl StateColours {
    pub fn new(look: &Look, style: &Style) -> Self {
        let by_state: [Colour; 256] =
            std::array::from_fn(|state| colour_of_state(look, state as u8, &style.palette));
        let mut addends = by_state.map(|[red, green, blue, _]| [red, green, blue, 1].map(u32::from));
        addends[0] = [0; 4];
        Self { by_state, addends, shading: style.shading, known: AHashMap::new() }
    }

    fn sum<'a>(&self, states: impl Iterator<Item = &'a u8>) -> Sum {
        let add = |sum: [u32; 4], state: &u8| {
            std::array::from_fn(|i| sum[i] + self.addends[usize::from(*state)][i])
        };
        states.fold([0; 4], add).map(|channel| channel as f32)
    }

    /// A dot's colour as the `u32` with its bytes, or 0 if it has no cells.
    fn dot(&self, [red, green, blue, count]: Sum, density: f32) -> u32 {
        if count == 0.0 {
            return 0;
        }
        let mean = [red, green, blue].map(|channel| (channel / count) as u8);
        let strength = match self.shading {
            Shading::Density => LEAST_STRENGTH + (1.0 - LEAST_STRENGTH) * density.sqrt(),
            Shading::AnyAlive => 1.0,
        };
        u32::from_ne_bytes(blend(self.by_state[0], [mean[0], mean[1], mean[2], u8::MAX], strength))
    }

    /// The dot for `side` by `side` cells of a leaf, from (`x`, `y`).
    pub fn part_of_leaf(&self, states: &byte_leaf::States, x: usize, y: usize, side: usize) -> u32 {
        let sum = self.sum(states[y..y + side].iter().flat_map(|row| &row[x..x + side]));
        self.dot(sum, sum[3] / (side * side) as f32)
    }

    /// The dot for a whole square. Above the leaves it blends one leaf from each quarter, so that a frame
    /// costs by the canvas and not by the tree.
    pub fn square<'s>(&mut self, arena: Arena<'s>, id: Id<'s>, level: Level) -> u32 {
        if let Some(&dot) = self.known.get(&id.key()) {
            return dot;
        }
        let population = PackedPopulation::of(arena, id, level, Layout::Bytes);
        let mut sum = [0.0; 4];
        let (parts, part_level) =
            if level > BYTE_LEAF_LEVEL { (arena.children(id), level - 1) } else { ([id; 4], level) };
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let leaf = fullest_leaf(arena, part, part_level);
            let sample = self.sum(byte_leaf::states(arena.byte_leaf(leaf)).as_flattened().iter());
            let weight = PackedPopulation::of(arena, part, part_level, Layout::Bytes).share_of(population)
                as f32
                / sample[3];
            sum = std::array::from_fn(|i| sum[i] + sample[i] * weight);
        }
        let dot = self.dot(sum, (population.log2() - 2.0 * f64::from(level)).exp2() as f32);
        self.known.insert(id.key(), dot);
        dot
    }
}

/// The leaf that is reached by always going to the child with the most cells.
fn fullest_leaf<'s>(arena: Arena<'s>, id: Id<'s>, level: Level) -> Id<'s> {
    (BYTE_LEAF_LEVEL..level).rev().fold(id, |id, level| {
        let children = arena.children(id).into_iter();
        children
            .max_by_key(|child| PackedPopulation::of(arena, *child, level, Layout::Bytes))
            .unwrap_or_default()
    })
}
