//! Writing a picture as a PNG, or a run as an animated GIF.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, Frame, ImageError};
use num_bigint::BigUint;

use crate::control::Stage;
use crate::draft::Draft;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::render::{Camera, Size, Style, check_size, picture};
use crate::state::State;

pub const MOST_FRAMES: usize = 10_000;
/// The share of the progress bar for running the pattern. The rest is for drawing and encoding it.
const RUNNING_SHARE: f32 = 0.3;
/// From 1 to 30. It trades quality for time only in a frame that has more colours than a GIF's palette.
const GIF_SPEED: i32 = 10;
/// A GIF counts in hundredths of a second, and browsers slow down any frame that lasts fewer than two.
const MOST_FRAMES_A_SECOND: u32 = 50;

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

fn from_image_error(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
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
        let states = self.state_of_each_frame(engine, first, stage.part(0.0, RUNNING_SHARE))?;
        // One camera for all the frames, so that the picture does not jitter.
        let covered = states.iter().filter_map(State::extent).reduce(|a, b| a.union(&b));
        let camera = self.camera.clone().unwrap_or_else(|| Camera::showing(covered, self.size));
        if Self::is_animation(path)? {
            draft.finish(|out| self.write_gif(out, &states, &camera, stage.part(RUNNING_SHARE, 1.0)))
        } else {
            draft.finish(|out| self.write_png(out, &states[0], &camera))
        }
    }

    fn state_of_each_frame(&self, engine: &mut Engine, first: &State, stage: Stage) -> Result<Vec<State>> {
        let mut states = vec![first.clone()];
        for frame in 1..self.frames {
            states.push(engine.advance(&states[frame - 1], &self.step, Stage::silent(stage.control))?);
            stage.report(self.progress_after(frame));
        }
        states.iter().map(|state| state.shown(stage.control)).collect()
    }

    fn write_png(&self, out: impl Write, state: &State, camera: &Camera) -> Result<()> {
        let image = picture(state, self.size, Some(camera), &self.style);
        image.write_with_encoder(PngEncoder::new(out)).map_err(from_image_error)
    }

    fn write_gif(&self, out: impl Write, states: &[State], camera: &Camera, stage: Stage) -> Result<()> {
        let mut encoder = GifEncoder::new_with_speed(out, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite).map_err(from_image_error)?;
        let delay = Delay::from_numer_denom_ms(1000, self.frames_a_second.clamp(1, MOST_FRAMES_A_SECOND));
        for (frame, state) in states.iter().enumerate() {
            stage.control.check()?;
            let image = picture(state, self.size, Some(camera), &self.style);
            encoder.encode_frame(Frame::from_parts(image, 0, 0, delay)).map_err(from_image_error)?;
            stage.report(self.progress_after(frame));
        }
        Ok(())
    }

    fn progress_after(&self, frame: usize) -> f32 {
        (frame + 1) as f32 / self.frames as f32
    }
}

#[cfg(test)]
mod tests {
    use image::AnimationDecoder;
    use image::codecs::gif::GifDecoder;

    use super::*;
    use crate::control::Control;
    use crate::naive;
    use crate::render::Palette;
    use crate::rule::Rule;

    #[test]
    fn an_animation_keeps_a_still_life_in_one_place() {
        let block = naive::moved(&naive::picture("OO OO"), -8, -8);
        let state = naive::state(&(&block | &naive::picture(naive::GLIDER)), &Rule::default(), 4 << 20);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.gif");
        let export = Export {
            size: [90, 90],
            style: Style::default(),
            camera: None,
            frames: 10,
            step: 4u8.into(),
            frames_a_second: 10,
        };
        export.save(&path, &mut Engine::new(1).unwrap(), &state, Stage::whole(&Control::new())).unwrap();

        let file = io::Cursor::new(std::fs::read(path).unwrap());
        let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
        assert_eq!(frames.len(), 10);
        // The block is above the glider, so it has the first lit pixel.
        let first_lit =
            |frame: &Frame| frame.buffer().pixels().position(|pixel| pixel.0 == Palette::DARK.ramp[2]);
        let block_corner = first_lit(&frames[0]).unwrap();
        for frame in &frames {
            assert_eq!(first_lit(frame), Some(block_corner));
        }
        assert_ne!(frames[0].buffer(), frames[9].buffer());
    }
}
