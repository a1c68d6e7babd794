//! Colouring by age, with trails. Each pixel keeps a bit for each of the last eight frames: whether it was lit.
//!
//! So a picture depends only on those frames. Going on by one costs one more drawing, and any other change
//! draws all eight again.

use super::camera::{Camera, Size};
use super::palette::{Colour, Palette, blend};
use super::target::Target;
use crate::tree::Plane;

/// How many frames before the present leave their mark.
pub const TRAIL_FRAMES: usize = u8::BITS as usize - 1;
/// The freshest part of a trail is this share of the way from the background to the trail's colour.
const TRAIL_STRENGTH: f32 = 0.34;
const TRAIL_COLOUR: Colour = [214, 72, 140, 255];

#[derive(Default)]
pub struct Trails {
    /// The camera, canvas size and coarseness with which `lit` was drawn.
    view: Option<(Camera, Size, u32)>,
    frames: Vec<Plane>,
    /// For each pixel, a bit for each frame in which it was lit, with the latest frame in the lowest bit.
    lit: Vec<u8>,
}

fn are_same(a: &[Plane], b: &[Plane]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_tree(b))
}

/// The colour of a cell that has just died.
pub fn freshest_trail(palette: &Palette) -> Colour {
    blend(palette.background, TRAIL_COLOUR, TRAIL_STRENGTH)
}

impl Trails {
    /// Lets go of the frames.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Takes the frames to show, oldest first, and returns how many of the last of them must be drawn and added.
    pub fn begin(&mut self, frames: Vec<Plane>, camera: &Camera, size: Size, coarseness: u32) -> usize {
        let view = Some((camera.clone(), size, coarseness));
        let old = std::mem::replace(&mut self.frames, frames);
        let earlier = &self.frames[..self.frames.len() - 1];
        let goes_on = !old.is_empty() && are_same(&old[old.len().saturating_sub(TRAIL_FRAMES)..], earlier);
        if self.view == view && goes_on {
            return 1;
        }
        if self.view == view && are_same(&old, &self.frames) {
            return 0;
        }
        self.view = view;
        self.lit.clear();
        self.frames.len()
    }

    pub fn frame_from_end(&self, count: usize) -> Plane {
        self.frames[self.frames.len() - count].clone()
    }

    /// Notes which pixels of the next frame are lit. A pixel that is lit in the first frame counts as
    /// having always been lit.
    pub fn add(&mut self, target: &mut Target, background: Colour) {
        let [width, height] = target.size;
        let lit_bits = if self.lit.is_empty() { u8::MAX } else { 1 };
        self.lit.resize(width * height, 0);
        let background = u32::from_ne_bytes(background);
        for (y, bits) in self.lit.chunks_mut(width).enumerate() {
            for (bits, pixel) in bits.iter_mut().zip(&*target.row(y)) {
                *bits = *bits << 1 | if u32::from_ne_bytes(*pixel) == background { 0 } else { lit_bits };
            }
        }
    }

    pub fn paint(&self, target: &mut Target, palette: &Palette, newborn: Colour) {
        let colours: [Colour; 256] = std::array::from_fn(|bits| match bits as u8 {
            0 => palette.background,
            bits if bits & 1 == 1 => {
                blend(newborn, palette.ramp[1], (bits.trailing_ones() - 1) as f32 / TRAIL_FRAMES as f32)
            }
            bits => {
                let faded = (bits.trailing_zeros() - 1) as f32 / TRAIL_FRAMES as f32;
                blend(palette.background, TRAIL_COLOUR, TRAIL_STRENGTH * (1.0 - faded))
            }
        });
        for (y, bits) in self.lit.chunks(target.size[0]).enumerate() {
            for (pixel, bits) in target.row(y).iter_mut().zip(bits) {
                *pixel = colours[usize::from(*bits)];
            }
        }
    }
}
