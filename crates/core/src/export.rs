//! Writing a picture as a PNG, or a run as an animated GIF.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, Frame, ImageError, RgbaImage};
use num_bigint::BigUint;
use num_integer::Integer;

use crate::analysis::{Behaviour, identify};
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::draft::Draft;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::Label;
use crate::geom::{Point, Rect};
use crate::pattern::Pattern;
use crate::render::{
    Camera, Raster, Scenery, Size, Style, TRAIL_FRAMES, cells_under_label, check_size, draw_labels,
    label_size,
};
use crate::tree::Plane;
use crate::velocity::Velocity;

pub const MOST_FRAMES: usize = 10_000;
/// The share of the progress bar for running the pattern. The rest is for drawing and encoding it.
const RUNNING_SHARE: f32 = 0.3;
/// The GIF encoder's speed, from 1 to 30. It trades quality for time only in a frame that has more
/// colours than a GIF's palette.
const GIF_SPEED: i32 = 10;
/// The highest frame rate of a GIF. A GIF counts in hundredths of a second, and browsers slow down any frame that lasts
/// fewer than two.
pub const MOST_FRAMES_A_SECOND: u32 = 50;

/// The pattern is run for up to this many generations in search of a seamless loop.
const LOOP_GENERATIONS: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Frames(usize),
    /// As many frames as take the picture through one period.
    Loop,
}

#[derive(Clone)]
pub struct Export {
    pub size: Size,
    pub style: Style,
    /// The view to draw. `None` fits the pattern, or in an animation all that it covers in any frame.
    pub camera: Option<Camera>,
    /// If there is an area, only the cells in it are drawn.
    pub area: Option<Rect>,
    /// The camera and the area move at this speed.
    pub follow: Option<Velocity>,
    pub length: Length,
    /// Generations from one frame to the next.
    pub step: BigUint,
    pub frames_a_second: u32,
    /// The frames before the first, oldest first, for a palette that leaves trails.
    pub earlier: Vec<Plane>,
    pub labels: Vec<Label>,
}

/// What a picture of a whole pattern shows: its cells, and the labels that can be read beside them.
pub fn whole_area(cells: Option<Rect>, labels: &[Label], size: Size) -> Option<Rect> {
    let mut whole = cells?;
    for label in labels {
        let with_label = whole.union(&cells_under_label(label));
        let cell_width = Camera::showing(Some(with_label.clone()), size).zoom().exp2();
        if label_size(label, cell_width as f32).is_some() {
            whole = with_label;
        }
    }
    Some(whole)
}

/// The run that is to be drawn.
struct Film {
    frames: Vec<Pattern>,
    /// The frames before the first of `frames`, for a palette that leaves trails.
    earlier: Vec<Plane>,
    follow: Option<Velocity>,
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
        if !Self::is_animation(path)? && self.length != Length::Frames(1) {
            return Err(Error::Invalid("a PNG has one frame; use .gif for an animation".into()));
        }
        if matches!(self.length, Length::Frames(frames) if !(1..=MOST_FRAMES).contains(&frames)) {
            return Err(Error::Limit(format!("an animation has from 1 to {MOST_FRAMES} frames")));
        }
        check_size(self.size)
    }

    pub fn save(&self, path: &Path, engine: &mut Engine, first: &Pattern, stage: Stage) -> Result<()> {
        self.check(path)?;
        let draft = Draft::new(path)?;
        let film = self.film(engine, first, stage.part(0.0, RUNNING_SHARE))?;
        let start = &film.frames[0].generation;
        // One camera for all the frames, so that the picture does not jitter.
        let extent =
            |pattern: &Pattern| Some(pattern.area_to_fit()?.moved(&film.travel(&pattern.generation, start)));
        let covered = || film.frames.iter().filter_map(extent).reduce(|a, b| a.union(&b));
        let mut camera = self
            .camera
            .clone()
            .unwrap_or_else(|| Camera::showing(whole_area(covered(), &self.labels, self.size), self.size));
        if self.camera.is_some() {
            film.carry(&mut camera, &first.generation, start);
        }
        if Self::is_animation(path)? {
            return draft.finish(|out| self.write_gif(out, &film, &camera, stage.part(RUNNING_SHARE, 1.0)));
        }
        let scenery = Scenery { earlier: &film.earlier, ..Scenery::of(&film.frames[0]) };
        let image = self.picture(&mut Raster::default(), scenery, &camera);
        draft.finish(|out| image.write_with_encoder(PngEncoder::new(out)).map_err(from_image_error))
    }

    fn picture(&self, raster: &mut Raster, scenery: Scenery, camera: &Camera) -> RgbaImage {
        let mut image = raster.picture(scenery, self.size, camera, &self.style);
        draw_labels(&mut image, &self.labels, camera, &self.style.palette);
        image
    }

    fn film(&self, engine: &mut Engine, first: &Pattern, stage: Stage) -> Result<Film> {
        let control = stage.control;
        let mut film =
            Film { frames: Vec::new(), earlier: self.earlier.clone(), follow: self.follow.clone() };
        let mut pattern = first.clone();
        let mut lead_in = 0;
        let frames = match self.length {
            Length::Frames(frames) => frames,
            Length::Loop => {
                let (since, period) = self.find_loop(engine, first, &mut film, control)?;
                pattern = engine.advance(first, &(since - &first.generation), Stage::silent(control))?;
                let frames = usize::try_from(&period / period.gcd(&self.step))
                    .ok()
                    .filter(|frames| *frames <= MOST_FRAMES);
                let too_long = || {
                    Error::Limit(format!(
                        "its period of {} needs over {MOST_FRAMES} frames; use a step that divides it",
                        brief(&period)
                    ))
                };
                // The first frame's trails must be those that the last frame leads to.
                lead_in = if self.style.palette.newborn.is_some() { TRAIL_FRAMES } else { 0 };
                frames.ok_or_else(too_long)?
            }
        };
        for frame in 0..lead_in + frames {
            if frame > 0 {
                pattern = engine.advance(&pattern, &self.step, Stage::silent(control))?;
            }
            let seen = self.seen(&pattern, first, &film, control)?;
            if frame < lead_in {
                film.earlier.push(seen.plane)
            } else {
                film.frames.push(seen)
            }
            stage.report((frame + 1) as f32 / (lead_in + frames) as f32);
        }
        Ok(film)
    }

    /// The cells of a pattern that are drawn.
    fn seen(&self, pattern: &Pattern, first: &Pattern, film: &Film, control: &Control) -> Result<Pattern> {
        let Some(area) = &self.area else { return Ok(pattern.clone()) };
        let area = area.moved(&film.travel(&first.generation, &pattern.generation));
        let plane = pattern.plane.store().build(control, |builder| pattern.plane.cropped(builder, &area))?;
        Ok(Pattern { plane, ..pattern.clone() })
    }

    /// The generation from which the picture repeats, and its period. A spaceship is followed.
    fn find_loop(
        &self,
        engine: &mut Engine,
        first: &Pattern,
        film: &mut Film,
        control: &Control,
    ) -> Result<(BigUint, BigUint)> {
        let verdict = identify(engine, first, &LOOP_GENERATIONS.into(), control)?;
        if let (Behaviour::Repeats { period, shift }, Some(since)) = (&verdict.behaviour, verdict.since) {
            if !first.rule.has_marks() {
                film.follow = verdict.behaviour.velocity();
                return Ok((since, period.clone()));
            }
            // The verdict is about the live cells. An oscillator's marks need a period or two more, and a
            // spaceship's trail never repeats.
            let marked =
                engine.advance(first, &(since + period * 2u8 - &first.generation), Stage::silent(control))?;
            if shift.is_zero()
                && let Some(period) = self.period_in_area(engine, &marked, first, film, control)?
            {
                return Ok((marked.generation, period.into()));
            }
        }
        // The whole does not repeat, but a part may, as a gun does once its gliders have crossed the area.
        if self.area.is_some() {
            let settled = engine.advance(first, &MOST_FRAMES.into(), Stage::silent(control))?;
            for start in [first, &settled] {
                if let Some(period) = self.period_in_area(engine, start, first, film, control)? {
                    return Ok((start.generation.clone(), period.into()));
                }
            }
        }
        Err(Error::Invalid(
            "it does not repeat; run it until it does, or export only a part that does".into(),
        ))
    }

    /// After how many generations the area's cells are again as they are at `start`.
    fn period_in_area(
        &self,
        engine: &mut Engine,
        start: &Pattern,
        first: &Pattern,
        film: &Film,
        control: &Control,
    ) -> Result<Option<usize>> {
        let cells = self.seen(start, first, film, control)?.plane;
        let mut pattern = start.clone();
        for period in 1..=MOST_FRAMES {
            pattern = engine.advance(&pattern, &1u8.into(), Stage::silent(control))?;
            let back = film.travel(&pattern.generation, &start.generation);
            let now = self.seen(&pattern, first, film, control)?.plane.moved(&back);
            if cells.store().build(control, |builder| now.has_cells_of(builder, &cells))? {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    fn write_gif(&self, out: impl Write, film: &Film, first_camera: &Camera, stage: Stage) -> Result<()> {
        let mut encoder = GifEncoder::new_with_speed(out, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite).map_err(from_image_error)?;
        let mut raster = Raster::default();
        let mut earlier = film.earlier.clone();
        for (frame, pattern) in film.frames.iter().enumerate() {
            stage.control.check()?;
            let mut camera = first_camera.clone();
            film.carry(&mut camera, &film.frames[0].generation, &pattern.generation);
            let image =
                self.picture(&mut raster, Scenery { earlier: &earlier, ..Scenery::of(pattern) }, &camera);
            encoder
                .encode_frame(Frame::from_parts(image, 0, 0, self.delay(frame)))
                .map_err(from_image_error)?;
            earlier.push(pattern.plane.clone());
            stage.report((frame + 1) as f32 / film.frames.len() as f32);
        }
        Ok(())
    }

    /// Returns how long a frame lasts. Each ends at the hundredth of a second nearest to its true end, so that the rate
    /// is right on the whole.
    fn delay(&self, frame: usize) -> Delay {
        let rate = self.frames_a_second.clamp(1, MOST_FRAMES_A_SECOND);
        let hundredths_until = |frame: usize| (100 * frame as u32 + rate / 2) / rate;
        Delay::from_numer_denom_ms(10 * (hundredths_until(frame + 1) - hundredths_until(frame)), 1)
    }
}

impl Film {
    /// How far the followed velocity carries the view between two generations.
    fn travel(&self, from: &BigUint, to: &BigUint) -> Point {
        self.follow.as_ref().map(|velocity| velocity.between(from, to)).unwrap_or_default()
    }

    fn carry(&self, camera: &mut Camera, from: &BigUint, to: &BigUint) {
        if let Some(Velocity { shift, period }) = &self.follow {
            camera.travel(shift, &(to - from).into(), period);
        }
    }
}
