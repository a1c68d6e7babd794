//! Writing a picture as a PNG, or a run as an animated GIF.

use std::io;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::naive;
    use crate::render::Palette;
    use crate::rule::Rule;

    #[test]
    fn an_animation_keeps_a_still_life_in_one_place() {
        use image::AnimationDecoder;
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
        let decoder =
            image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        let first_lit =
            |frame: &image::Frame| frame.buffer().pixels().position(|pixel| pixel.0 == Palette::DARK.ramp[2]);
        assert_eq!(frames.len(), 10);
        assert!(
            frames
                .iter()
                .all(|frame| first_lit(frame).is_some() && first_lit(frame) == first_lit(&frames[0]))
        );
        assert_ne!(frames[0].buffer(), frames[9].buffer());
    }
}
