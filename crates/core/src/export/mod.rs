//! Writing a picture of a pattern, or a film of its run or of a flight over it.

mod recorder;

use std::path::Path;

use image::RgbaImage;
use num_bigint::BigUint;
use num_integer::Integer;
use recorder::{AddFrame, record, write_png};

use crate::analysis::{Behaviour, identify};
use crate::analysis::{Itinerary, Planner};
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::draft::Draft;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::Bookmark;
use crate::formats::Label;
use crate::geom::{Point, Rect};
use crate::pattern::Pattern;
use crate::render::{
    Camera, Raster, Scenery, Size, Style, TRAIL_FRAMES, cells_under_label, check_size, draw_labels,
    label_size,
};
use crate::tree::Plane;
use crate::velocity::Velocity;

pub use recorder::{Medium, numbered_path};

pub const MOST_FRAMES: usize = 10_000;
/// The share of the progress bar for running the pattern. The rest is for drawing and encoding it.
const RUNNING_SHARE: f32 = 0.3;
/// In a flight, frames that are more than this many generations apart leave no trail, as in the window.
const LONGEST_TRAIL_STEP: u8 = 32;
/// The highest frame rate of a GIF. A GIF counts in hundredths of a second, and browsers slow down any frame that lasts
/// fewer than two.
pub const MOST_FRAMES_A_SECOND: u32 = 50;

/// The pattern is run for up to this many generations in search of a seamless loop.
const LOOP_GENERATIONS: u32 = 1 << 16;

#[derive(Clone, PartialEq)]
pub enum Length {
    Frames(usize),
    /// As many frames as take the picture through one period.
    Loop,
    /// A flight, which chooses its own views and steps.
    Flight(FlightFilm),
}

#[derive(Clone, PartialEq)]
pub struct FlightFilm {
    pub itinerary: Itinerary,
    pub bookmarks: Vec<Bookmark>,
    /// How many of the picture's pixels there are to each point of a bookmark's zoom.
    pub scale: f64,
    /// With no number of frames, it lasts as long as in the window.
    pub frames: Option<usize>,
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
    /// The kind of file to suggest. The name that is chosen in the end decides.
    pub medium: Medium,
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

impl Export {
    /// Refuses what [`save`](Self::save) would, before any work is done.
    pub fn check(&self, path: &Path) -> Result<()> {
        Medium::of_path(path)?;
        if matches!(self.length, Length::Frames(frames) | Length::Flight(FlightFilm { frames: Some(frames), .. }) if !(1..=MOST_FRAMES).contains(&frames))
        {
            return Err(Error::Limit(format!("an animation has from 1 to {MOST_FRAMES} frames")));
        }
        check_size(self.size)
    }

    /// Whether saving at this path writes a numbered PNG for each frame.
    pub fn is_numbered(&self, path: &Path) -> bool {
        Medium::of_path(path).is_ok_and(|medium| medium == Medium::Png) && self.length != Length::Frames(1)
    }

    pub fn save(&self, path: &Path, engine: &mut Engine, first: &Pattern, stage: Stage) -> Result<()> {
        self.check(path)?;
        if Medium::of_path(path)? == Medium::Png && !self.is_numbered(path) {
            let mut draft = Some(Draft::new(path)?);
            let mut write = |image| write_png(draft.take().expect("there is one frame"), &image);
            return self.draw_run(engine, first, stage, &mut write);
        }
        record(path, self.size, self.frames_a_second.clamp(1, MOST_FRAMES_A_SECOND), |add| {
            match &self.length {
                Length::Flight(flight) => self.draw_flight(flight, engine, first, stage, add),
                Length::Frames(_) | Length::Loop => self.draw_run(engine, first, stage, add),
            }
        })
    }

    fn draw_flight(
        &self,
        flight: &FlightFilm,
        engine: &mut Engine,
        first: &Pattern,
        stage: Stage,
        add: &mut AddFrame,
    ) -> Result<()> {
        let planner = Planner { engine, pattern: first, size: self.size, control: stage.control };
        let plan = planner.plan(flight.itinerary, &flight.bookmarks, flight.scale)?;
        let frames = flight.frames.unwrap_or(plan.frames_at(self.frames_a_second).min(MOST_FRAMES));
        let mut raster = Raster::default();
        let mut pattern = first.clone();
        let mut earlier = Vec::new();
        for frame in 0..frames {
            let shot = plan.shot(frame as f64, frames);

            add(self.picture(
                &mut raster,
                Scenery { earlier: &earlier, ..Scenery::of(&pattern) },
                &shot.camera,
            ))?;
            earlier.push(pattern.plane.clone());
            let kept = if shot.step > LONGEST_TRAIL_STEP.into() { 0 } else { TRAIL_FRAMES };
            earlier.drain(..earlier.len().saturating_sub(kept));
            pattern = engine.advance(&pattern, &shot.step, Stage::silent(stage.control))?;
            stage.control.check()?;
            stage.report((frame + 1) as f32 / frames as f32);
        }
        Ok(())
    }

    fn draw_run(&self, engine: &mut Engine, first: &Pattern, stage: Stage, add: &mut AddFrame) -> Result<()> {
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
        self.draw_film(&film, &camera, stage.part(RUNNING_SHARE, 1.0), add)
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
            Length::Flight(_) => unreachable!("a flight is drawn as it runs"),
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

    fn draw_film(&self, film: &Film, first_camera: &Camera, stage: Stage, add: &mut AddFrame) -> Result<()> {
        let mut raster = Raster::default();
        let mut earlier = film.earlier.clone();
        for (frame, pattern) in film.frames.iter().enumerate() {
            stage.control.check()?;
            let mut camera = first_camera.clone();
            film.carry(&mut camera, &film.frames[0].generation, &pattern.generation);
            let image =
                self.picture(&mut raster, Scenery { earlier: &earlier, ..Scenery::of(pattern) }, &camera);
            add(image)?;
            earlier.push(pattern.plane.clone());
            stage.report((frame + 1) as f32 / film.frames.len() as f32);
        }
        Ok(())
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
