//! `lightcone render`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use num_bigint::{BigInt, BigUint};

use super::count::{Count, parse_step, parse_typed};
use super::terminal::with_progress;
use super::{Failure, Input, about};
use crate::control::Stage;
use crate::draft::Draft;
use crate::export::Export;
use crate::geom::{Point, Rect, within_limit};
use crate::render::{Camera, Palette, Shading, Size, Style};

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Dark,
    Light,
}

#[derive(Args)]
pub struct Render {
    /// The picture to write: a .png, or an animated .gif
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// How far to advance before the first frame
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_typed)]
    generations: Count,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = parse_size)]
    size: Size,
    /// How many frames a GIF has [default: 30]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_step)]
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
    /// The colours
    #[arg(long, value_enum, default_value = "dark")]
    theme: Theme,
    /// Leave the grid lines out
    #[arg(long)]
    no_grid: bool,
    #[command(flatten)]
    input: Input,
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let size = || {
        text.split_once(['x', 'X', '×'])
            .and_then(|(w, h)| Some([w.trim().parse().ok()?, h.trim().parse().ok()?]))
    };
    size().ok_or("write a size as 800x600")
}

fn parse_view(text: &str) -> Result<Rect, &'static str> {
    let number =
        |part: &str| part.trim().parse::<BigInt>().ok().filter(|number| within_limit(number.magnitude()));
    let side = |side: &BigInt| side.to_biguint().filter(|side| *side > BigUint::ZERO);
    let rect = || match &text.split(',').map(number).collect::<Option<Vec<_>>>()?[..] {
        [x, y, width, height] => {
            Some(Rect::new(Point::new(x.clone(), y.clone()), side(width)?, side(height)?))
        }
        _ => None,
    };
    rect().ok_or("write a view as its top-left cell and its size: -10,-10,60,40")
}

impl Render {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let palette = [Palette::DARK, Palette::LIGHT][self.theme as usize];
        let animated = Export::is_animation(&self.output).map_err(about(&self.output))?;
        let export = Export {
            size: self.size,
            style: Style { palette, shading: self.shading, grid_lines: !self.no_grid, ..Style::default() },
            camera: self.view.map(|view| Camera::fitting(&view, self.size, 6.0)),
            frames: self.frames.unwrap_or(if animated { 30 } else { 1 }),
            step: self.step.get()?.clone(),
            frames_a_second: self.fps,
        };
        export.check(&self.output).and_then(|()| Draft::new(&self.output)).map_err(about(&self.output))?;
        let (generations, mut universe) = (self.generations.get()?, self.input.load()?);
        with_progress("Running", |control, _| universe.advance(generations.clone(), control))?;
        let save = |control: &_, _: &_| {
            export.save(&self.output, &mut universe.engine, &universe.pattern.state, Stage::whole(control))
        };
        with_progress("Drawing", save).map_err(about(&self.output))
    }
}
