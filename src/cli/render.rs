//! `lightcone render`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lightcone_core::analysis::Itinerary;
use lightcone_core::control::Stage;
use lightcone_core::draft::Draft;
use lightcone_core::export::{Export, Length};
use lightcone_core::export::{FlightFilm, Medium};
use lightcone_core::formats::Bookmark;
use lightcone_core::formats::Label;
use lightcone_core::geom::{Point, Rect, within_limit};
use lightcone_core::render::{CLOSEST_ZOOM, Camera, Colours, Palette, Shading, Size, Style, TRAIL_FRAMES};
use lightcone_core::velocity::Velocity;
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::count::Count;
use super::input::Input;
use super::messages::{Failure, about};
use super::progress::with_progress;

/// The help for `--frames` quotes this.
const DEFAULT_FILM_FRAMES: usize = 30;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Theme {
    Dark,
    Light,
}

#[derive(Args)]
pub struct Render {
    /// What to write: a .png, an animated .gif, or a video (.mp4, .webm, .mkv or .mov) through ffmpeg
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// How far to advance before the first frame
    #[arg(long, value_name = "N", default_value = "0", value_parser = Count::parse)]
    generations: Count,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = parse_size)]
    size: Size,
    /// How many frames there are; a .png then gets a number for each [default: 1 for a .png, and otherwise 30]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Film a flight, whose steps suit the scale in view
    #[arg(long, value_enum, value_name = "ROUTE", num_args = 0..=1, require_equals = true, default_missing_value = "out")]
    #[arg(conflicts_with_all = ["loops", "follow", "step", "view"])]
    flight: Option<Itinerary>,

    /// Film exactly one period of the pattern, or of the cells in --view
    #[arg(long = "loop", conflicts_with = "frames")]
    loops: bool,
    /// Move the view at a velocity such as "c/4 SE" or "(2,-1)c/6"
    #[arg(long, value_name = "VELOCITY", value_parser = str::parse::<Velocity>)]
    follow: Option<Velocity>,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = Count::parse_step)]
    step: Count,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=50))]
    fps: u32,
    /// The cells to show [default: all that the pattern covers in any frame]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_view, allow_hyphen_values = true)]
    view: Option<Rect>,
    /// How a pixel that covers several cells is coloured
    #[arg(long, value_enum, default_value_t)]
    shading: Shading,
    /// The colours of a two-state pattern
    #[arg(long, value_enum, default_value_t)]
    colours: Colours,
    /// The background
    #[arg(long, value_enum, default_value = "dark")]
    theme: Theme,
    /// Leave the grid lines out
    #[arg(long)]
    no_grid: bool,
    /// Leave the pattern's labels out
    #[arg(long)]
    no_labels: bool,
    #[command(flatten)]
    input: Input,
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    const ADVICE: &str = "write a size as 800x600";
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(ADVICE)?;
    let side = |text: &str| text.trim().parse().map_err(|_| ADVICE);
    Ok([side(width)?, side(height)?])
}

fn parse_view(text: &str) -> Result<Rect, &'static str> {
    const ADVICE: &str = "write a view as its top-left cell and its size: -10,-10,60,40";
    let number = |text: &str| match text.trim().parse::<BigInt>() {
        Ok(number) if within_limit(number.magnitude()) => Ok(number),
        _ => Err(ADVICE),
    };
    let side = |text: &str| match number(text)? {
        side if side.is_positive() => Ok(side.magnitude().clone()),
        _ => Err(ADVICE),
    };
    let parts: Vec<&str> = text.split(',').collect();
    let [x, y, width, height] = parts[..] else { return Err(ADVICE) };
    Ok(Rect::new(Point::new(number(x)?, number(y)?), side(width)?, side(height)?))
}

impl Render {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let mut export = self.export()?;
        // A bad destination is better found before a long run than after it.
        export.check(&self.output).map_err(about(&self.output))?;
        Draft::new(&self.output).map_err(about(&self.output))?;

        let generations = self.generations.get()?;
        let mut universe = self.input.load()?;
        if let Length::Flight(flight) = &mut export.length {
            flight.bookmarks = Bookmark::all_in(&universe.file.comments);
        }
        if !self.no_labels {
            export.labels = Label::all_in(&universe.file.comments);
        }
        // The last steps before the first frame are taken one by one, for their trails.
        let most_trails = if self.colours == Colours::Trails { TRAIL_FRAMES } else { 0 };
        let trails =
            usize::try_from(generations / &export.step).map_or(most_trails, |steps| steps.min(most_trails));
        with_progress("Running", |control, _| {
            universe.advance(generations - &export.step * BigUint::from(trails), control)?;
            (0..trails).try_for_each(|_| {
                export.earlier.push(universe.file.pattern.plane.clone());
                universe.advance(export.step.clone(), control)
            })
        })?;
        let saved = with_progress("Drawing", |control, _| {
            export.save(&self.output, &mut universe.engine, &universe.file.pattern, Stage::whole(control))
        });
        saved.map_err(about(&self.output))
    }

    fn export(&self) -> Result<Export, Failure> {
        let palette = Palette::new(self.colours, self.theme == Theme::Light);
        let medium = Medium::of_path(&self.output).map_err(about(&self.output))?;
        let default_frames = if medium == Medium::Png { 1 } else { DEFAULT_FILM_FRAMES };
        let length = match self.flight {
            Some(itinerary) => Length::Flight(FlightFilm {
                itinerary,
                bookmarks: Vec::new(),
                scale: 1.0,
                frames: self.frames,
            }),
            None if self.loops => Length::Loop,
            None => Length::Frames(self.frames.unwrap_or(default_frames)),
        };
        Ok(Export {
            size: self.size,
            style: Style { palette, shading: self.shading, grid_lines: !self.no_grid, ..Style::default() },
            camera: self.view.as_ref().map(|view| Camera::fitting(view, self.size, CLOSEST_ZOOM)),
            area: if self.loops { self.view.clone() } else { None },
            follow: self.follow.clone(),
            earlier: Vec::new(),
            labels: Vec::new(),
            length,
            medium,
            step: self.step.get()?.clone(),
            frames_a_second: self.fps,
        })
    }
}
