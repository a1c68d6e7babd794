//! From a picture's greys to cells: which side of a threshold is alive, and how many pixels make a cell.

use image::GrayImage;
use num_integer::Integer;

use crate::error::Result;
use crate::geom::Point;
use crate::tree::{Builder, Layout, Plane, Rows};

/// A cell between grid lines is at least this many times as wide as a line. Blocks side by side have a wider gap.
const NARROWEST_RULED_CELL: u32 = 3;
/// A picture of fewer cells than this may well be mostly live ones, so its dark part is always the live one.
const FEWEST_CELLS_TO_INVERT: u32 = 16;

/// How a picture's pixels become cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tracing {
    /// The lightest grey that counts as dark.
    pub threshold: u8,
    pub is_light_alive: bool,
    pub lattice: Lattice,
}

/// Where the cells lie in a picture. All of these are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    /// The distance from one cell to the next.
    pub pitch: u32,
    /// A cell's own side, which is less than the pitch if there are grid lines.
    side: u32,
    /// The corner of the first cell.
    first: [u32; 2],
}

impl Lattice {
    pub fn of_pitch(pitch: u32) -> Self {
        Self { pitch, side: pitch, first: [0; 2] }
    }

    /// How many columns and rows of cells a picture has.
    pub fn cells_in(self, greys: &GrayImage) -> [u32; 2] {
        let [left, top] = self.first;
        [greys.width() - left, greys.height() - top].map(|pixels| pixels.div_ceil(self.pitch))
    }
}

/// What is known of the runs of live pixels along one axis.
#[derive(Default)]
struct Runs {
    first_start: Option<u32>,
    /// The greatest common divisor of the distances between their starts.
    start_pitch: u32,
    /// The greatest common divisor of their lengths.
    unit: u32,
    longest: u32,
}

impl Runs {
    fn add(&mut self, start: u32, end: u32) {
        let first = *self.first_start.get_or_insert(start);
        self.start_pitch = self.start_pitch.gcd(&first.abs_diff(start));
        self.unit = self.unit.gcd(&(end - start));
        self.longest = self.longest.max(end - start);
    }
}

impl Tracing {
    /// Guesses how a picture was drawn. A crisp drawing gives its own cells back, and any other a cell for each pixel.
    pub fn guess(greys: &GrayImage, is_light_alive: Option<bool>) -> Self {
        let counts = counts_of_greys(greys);
        let used = || (0..=u8::MAX).filter(|grey| counts[usize::from(*grey)] > 0);
        let [darkest, lightest] = [used().next(), used().next_back()].map(Option::unwrap_or_default);
        let halfway = if darkest == lightest { u8::MAX / 2 } else { darkest.midpoint(lightest) };
        let with_threshold = |threshold: u8| {
            let dark = Self::fitted(greys, threshold, false);
            let is_light_alive = is_light_alive.unwrap_or_else(|| dark.covers_background(greys, &counts));
            if is_light_alive { Self::fitted(greys, threshold, true) } else { dark }
        };
        let as_drawing = with_threshold(halfway);
        if as_drawing.lattice.pitch > 1 || used().count() <= 2 {
            as_drawing
        } else {
            with_threshold(best_threshold(&counts))
        }
    }

    fn is_alive(&self, grey: u8) -> bool {
        (grey > self.threshold) == self.is_light_alive
    }

    /// Whether the dark pixels, which this tracing takes as alive, are more likely the background.
    fn covers_background(&self, greys: &GrayImage, counts: &[u64; 256]) -> bool {
        let dark: u64 = counts[..=usize::from(self.threshold)].iter().sum();
        let all: u64 = counts.iter().sum();
        let [columns, rows] = self.lattice.cells_in(greys);
        let is_dark = |x: u32, y: u32| self.is_alive(greys[(x, y)].0[0]);
        let (width, height) = greys.dimensions();
        let has_dark_border = (0..width).all(|x| is_dark(x, 0) && is_dark(x, height - 1))
            && (0..height).all(|y| is_dark(0, y) && is_dark(width - 1, y));
        let is_large = columns.min(rows) > 2 && columns * rows >= FEWEST_CELLS_TO_INVERT;
        is_large && dark < all && (has_dark_border || 3 * dark > 2 * all)
    }

    /// Returns the tracing whose lattice is the coarsest that all live pixels lie on.
    fn fitted(greys: &GrayImage, threshold: u8, is_light_alive: bool) -> Self {
        let tracing = Self { threshold, is_light_alive, lattice: Lattice::of_pitch(1) };
        let [across, down] = tracing.runs(greys);
        let (Some(left), Some(top)) = (across.first_start, down.first_start) else { return tracing };
        let start_pitch = across.start_pitch.gcd(&down.start_pitch);
        let unit = across.unit.gcd(&down.unit);
        let are_equal_squares = across.longest.max(down.longest) == unit;
        let has_grid_lines = are_equal_squares
            && unit >= NARROWEST_RULED_CELL
            && (unit + 1..=unit + unit / NARROWEST_RULED_CELL).contains(&start_pitch);
        let mut pitch = if has_grid_lines { start_pitch } else { unit.gcd(&start_pitch) };
        // Lone cells all die at once, so squares that would be lone cells are more likely blocks.
        if are_equal_squares
            && pitch == unit
            && pitch.is_multiple_of(2)
            && !tracing.has_squares_that_touch(greys, pitch, [left, top])
        {
            pitch /= 2;
        }
        let side = if has_grid_lines { unit } else { pitch };
        Self { lattice: Lattice { pitch, side, first: [left % pitch, top % pitch] }, ..tracing }
    }

    /// Whether any two live squares of a lattice meet at a corner.
    fn has_squares_that_touch(&self, greys: &GrayImage, pitch: u32, [left, top]: [u32; 2]) -> bool {
        let is_alive =
            |x: u32, y: u32| greys.get_pixel_checked(x, y).is_some_and(|grey| self.is_alive(grey.0[0]));
        let starts = |first: u32, end: u32| (first % pitch..end).step_by(pitch as usize);
        starts(top, greys.height()).any(|y| {
            starts(left, greys.width()).any(|x| {
                let [right, below] = [x + pitch, y + pitch];
                (is_alive(x, y) && is_alive(right, below)) || (is_alive(right, y) && is_alive(x, below))
            })
        })
    }

    /// Measures the runs of live pixels along the rows, and those down the columns.
    fn runs(&self, greys: &GrayImage) -> [Runs; 2] {
        let [mut across, mut down] = [Runs::default(), Runs::default()];
        let note = |runs: &mut Runs, open: &mut Option<u32>, at: u32, is_alive: bool| match (*open, is_alive)
        {
            (None, true) => *open = Some(at),
            (Some(start), false) => {
                runs.add(start, at);
                *open = None;
            }
            _ => {}
        };
        let mut open_columns = vec![None; greys.width() as usize];
        for (y, row) in (0..).zip(greys.chunks(greys.width() as usize)) {
            let mut open = None;
            for ((x, &grey), column) in (0..).zip(row).zip(&mut open_columns) {
                note(&mut across, &mut open, x, self.is_alive(grey));
                note(&mut down, column, y, self.is_alive(grey));
            }
            note(&mut across, &mut open, greys.width(), false);
        }
        for column in &mut open_columns {
            note(&mut down, column, greys.height(), false);
        }
        [across, down]
    }

    /// Whether the mean grey of a cell's pixels makes it alive.
    pub fn is_cell_alive(&self, greys: &GrayImage, column: u32, row: u32) -> bool {
        let Lattice { pitch, side, first } = self.lattice;
        let span = |start: u32, end: u32| start as usize..end.min(start + side) as usize;
        let columns = span(first[0] + column * pitch, greys.width());
        let rows = span(first[1] + row * pitch, greys.height());
        let count = columns.len() * rows.len();
        let pixels: &[u8] = greys;
        let own = rows.flat_map(|y| &pixels[y * greys.width() as usize..][columns.clone()]);
        self.is_alive((own.map(|grey| usize::from(*grey)).sum::<usize>() / count) as u8)
    }

    pub fn cells(&self, greys: &GrayImage, builder: &mut Builder) -> Result<Plane> {
        let [width, height] = self.lattice.cells_in(greys);
        let mut rows = Rows::new(builder, Layout::Bits);
        for row in 0..height {
            for column in 0..width {
                rows.bits(self.is_cell_alive(greys, column, row).into(), 1)?;
            }
            rows.next_row(1)?;
        }
        rows.finish(Point::default())
    }
}

/// How many pixels have each grey.
pub fn counts_of_greys(greys: &GrayImage) -> [u64; 256] {
    let mut counts = [0; 256];
    for &grey in greys.iter() {
        counts[usize::from(grey)] += 1;
    }
    counts
}

/// Returns the threshold that leaves the most variance between the dark and the light pixels. This is Otsu's method.
fn best_threshold(counts: &[u64; 256]) -> u8 {
    let count_and_mean = |greys: std::ops::Range<usize>| {
        let count: f64 = greys.clone().map(|grey| counts[grey] as f64).sum();
        let sum: f64 = greys.map(|grey| counts[grey] as f64 * grey as f64).sum();
        (count, sum / count.max(1.0))
    };
    let variance = |threshold: &u8| {
        let first_light = usize::from(*threshold) + 1;
        let (dark, dark_mean) = count_and_mean(0..first_light);
        let (light, light_mean) = count_and_mean(first_light..counts.len());
        dark * light * (light_mean - dark_mean).powi(2)
    };
    (0..u8::MAX).max_by(|a, b| variance(a).total_cmp(&variance(b))).unwrap_or_default()
}
