//! Writing a picture as a PNG, or a run as an animated GIF.

use std::io;
use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, Frame, ImageError, RgbaImage};
use num_bigint::BigUint;

use super::{Camera, Raster, Size, Style, Target};
use crate::control::Stage;
use crate::engine::{Engine, State};
use crate::error::{Error, Result};
use crate::formats::Draft;
use crate::rule::Grid;
use crate::tree::Plane;

/// The longest side of a picture.
pub const LARGEST_PICTURE: usize = 8192;
const MOST_FRAMES: usize = 10_000;

#[derive(Clone)]
pub struct Export {
    pub size: Size,
    pub style: Style,
    /// `None` fits the pattern: in an animation, all that it covers in any frame.
    pub camera: Option<Camera>,
    pub frames: usize,
    /// Generations from one frame to the next.
    pub step: BigUint,
    pub frames_a_second: u32,
}

fn failed(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}

pub fn check_size(size: Size) -> Result<()> {
    if size.iter().all(|side| (1..=LARGEST_PICTURE).contains(side)) {
        return Ok(());
    }
    Err(Error::Limit(format!("a picture's sides are from 1 to {LARGEST_PICTURE} pixels")))
}

/// With no camera, the whole pattern.
pub fn picture(state: &State, size: Size, camera: Option<&Camera>, style: &Style) -> RgbaImage {
    let fitted = || Some(Camera::fitting(&state.extent()?, size, 6.0));
    draw(&state.plane, state.rule.grid(), size, &camera.cloned().or_else(fitted).unwrap_or_default(), style)
}

/// A tree's root, filling a picture whose side is a power of two.
pub fn square_picture(plane: &Plane, side: usize, style: &Style) -> RgbaImage {
    let mut camera = Camera::default();
    camera.zoom_about(f64::from(side.ilog2()) - f64::from(plane.level), [0.0; 2], [0; 2]);
    camera.centre_on(&plane.square().rect());
    draw(plane, None, [side; 2], &camera, style)
}

fn draw(plane: &Plane, grid: Option<&Grid>, size: Size, camera: &Camera, style: &Style) -> RgbaImage {
    let mut image = RgbaImage::new(size[0] as u32, size[1] as u32);
    let target = &mut Target { pixels: image.as_chunks_mut().0, stride: size[0], size };
    Raster::default().draw(target, plane, grid, camera, style);
    image
}

impl Export {
    /// Whether a file's name asks for an animation.
    pub fn is_animation(path: &Path) -> Result<bool> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" => Ok(false),
            Some(extension) if extension == "gif" => Ok(true),
            _ => Err(Error::Invalid("a picture's name must end in .png or .gif".into())),
        }
    }

    /// Refuses what [`save`](Self::save) would, before any work is done.
    pub fn check(&self, path: &Path) -> Result<()> {
        if !Self::is_animation(path)? && self.frames > 1 {
            return Err(Error::Invalid("a PNG has one frame; use .gif for an animation".into()));
        }
        if !(1..=MOST_FRAMES).contains(&self.frames) {
            return Err(Error::Limit(format!("an animation has from 1 to {MOST_FRAMES} frames")));
        }
        check_size(self.size)
    }

    pub fn save(&self, path: &Path, engine: &mut Engine, first: &State, stage: Stage) -> Result<()> {
        self.check(path)?;
        let draft = Draft::new(path)?;
        let part = |stage: Stage, frame: usize| stage.report((frame + 1) as f32 / self.frames as f32);
        let mut states = vec![first.clone()];
        for frame in 1..self.frames {
            states.push(engine.advance(&states[frame - 1], &self.step, Stage::silent(stage.control))?);
            part(stage.part(0.0, 0.3), frame);
        }
        // One camera for all the frames, so that the picture does not jitter.
        let covered = states.iter().filter_map(State::extent).reduce(|a, b| a.union(&b));
        let camera = self
            .camera
            .clone()
            .or_else(|| Some(Camera::fitting(&covered?, self.size, 6.0)))
            .unwrap_or_default();
        let picture = |state: &State| picture(state, self.size, Some(&camera), &self.style);
        draft.finish(|out| {
            if !Self::is_animation(path)? {
                return picture(first).write_with_encoder(PngEncoder::new(out)).map_err(failed);
            }
            let mut encoder = GifEncoder::new_with_speed(out, 10);
            encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
            let delay = Delay::from_numer_denom_ms(1000, self.frames_a_second.clamp(1, 50));
            for (frame, state) in states.iter().enumerate() {
                stage.control.check()?;
                encoder.encode_frame(Frame::from_parts(picture(state), 0, 0, delay)).map_err(failed)?;
                part(stage.part(0.3, 1.0), frame);
            }
            Ok(())
        })
    }
}
