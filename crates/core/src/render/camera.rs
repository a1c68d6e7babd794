//! The map between cells and pixels. It is exact at any position.
//!
//! Pixels count from the canvas's top-left corner; the middle of the first is (0.5, 0.5). A *position*
//! is a place among the cells, in fixed point, so that it can lie part of the way across one.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::geom::{LIMIT_LOG2, Point, Rect, exp2, log2};

/// A canvas's width and height in pixels.
pub type Size = [usize; 2];

/// A position has this many bits after the binary point.
pub(super) const FRACTION_BITS: u32 = 32;
/// The closest zoom, at which a cell is 2^6 = 64 pixels wide.
pub const CLOSEST_ZOOM: f64 = 6.0;
const FURTHEST_ZOOM: f64 = -(LIMIT_LOG2 as f64);
const DEFAULT_ZOOM: f64 = 4.0;
/// A fitted rectangle takes this share of the canvas, which leaves a margin.
pub const FITTED_SHARE: f64 = 0.9;
/// Lengths in pixels are kept to this many bits after the binary point, to be worked on as integers.
const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: f64 = (1 << SUBPIXEL_BITS) as f64;
/// No place is reported as further than this many pixels from the middle of the canvas. At this distance an `f32` can
/// still tell pixels apart.
const FURTHEST_PIXEL: f64 = 1e6;
/// A share of the way between two cameras is rounded to one part in this many, to be worked on as an integer.
const SHARE_STEPS: u64 = 1 << 20;
/// From this zoom on, slanted cells are large enough to have six sides.
pub(super) const HEXAGON_ZOOM: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The position at the middle of the canvas.
    centre: Point,
    /// A cell is 2^`zoom` pixels wide.
    zoom: f64,
    /// Whether each row is drawn half a cell to the left of the one above, as hexagons lie.
    pub is_slanted: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Point::default(), zoom: DEFAULT_ZOOM, is_slanted: false }
    }
}

/// The position of a rectangle's middle.
fn middle(rect: &Rect) -> Point {
    let along = |first: &BigInt, length: BigInt| (first << FRACTION_BITS) + (length << FRACTION_BITS) / 2;
    let size = rect.size();
    Point { x: along(&rect.x, size.x), y: along(&rect.y, size.y) }
}

/// How far a point is from the middle of the canvas, in pixels.
fn from_middle([x, y]: [f64; 2], [width, height]: Size) -> [f64; 2] {
    [x - (width / 2) as f64, y - (height / 2) as f64]
}

/// The column and row of the hexagon at a place among the cells, and about how far inside it that is.
#[inline]
pub(super) fn nearest_hexagon([x, y]: [f32; 2]) -> ([i32; 2], f32) {
    // A regular hexagon's rows would be this far apart. Here they are stretched to a whole cell.
    const ROW_PITCH_SQUARED: f32 = 0.75;
    // Casting rounds towards zero, so a shift makes it round down.
    let floor = |at: f32| (at + 2.0) as i32 - 2;
    let in_row = |row: i32| {
        let down = y - (row as f32 + 0.5);
        let along = x - down / 2.0;
        let column = floor(along);
        let across = along - (column as f32 + 0.5);
        ([column, row], across * across + ROW_PITCH_SQUARED * down * down, 0.5 - across.abs())
    };
    let upper_row = floor(y - 0.5);
    let (upper, lower) = (in_row(upper_row), in_row(upper_row + 1));
    let (cell, _, to_side) = if upper.1 <= lower.1 { upper } else { lower };
    (cell, to_side.min((upper.1 - lower.1).abs() / 2.0))
}

impl Camera {
    /// Shows all of `rect`, with a margin, and with cells no wider than 2^`closest` pixels.
    pub fn fitting(rect: &Rect, [width, height]: Size, closest: f64) -> Self {
        let fit = |pixels: usize, cells| (pixels.max(1) as f64 * FITTED_SHARE).log2() - log2(cells);
        let mut zoom = fit(width, &rect.width).min(fit(height, &rect.height)).clamp(FURTHEST_ZOOM, closest);
        if zoom >= 1.0 {
            // Cells this large look uneven unless each has a whole number of pixels.
            zoom = zoom.exp2().floor().log2();
        }
        Self { centre: middle(rect), zoom, is_slanted: false }
    }

    /// Shows all of `rect` as closely as it can. With nothing to show, it is the default camera.
    pub fn showing(rect: Option<Rect>, size: Size) -> Self {
        rect.map(|rect| Self::fitting(&rect, size, CLOSEST_ZOOM)).unwrap_or_default()
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The difference between the positions of two neighbouring pixels.
    pub(super) fn pixel_width(&self) -> BigInt {
        exp2(f64::from(FRACTION_BITS) - self.zoom).into()
    }

    /// The difference between two positions that are `right` and `down` pixels apart.
    fn displacement(&self, [right, down]: [f64; 2]) -> Point {
        let pixels = [if self.is_slanted { right + down / 2.0 } else { right }, down];
        let pixel_width = self.pixel_width();
        let [x, y] = pixels.map(|pixels| {
            let subpixels = (pixels * SUBPIXELS).round() as i64;
            (&pixel_width * subpixels) >> SUBPIXEL_BITS
        });
        Point { x, y }
    }

    pub(super) fn position_at(&self, pixel: [f64; 2], size: Size) -> Point {
        &self.centre + &self.displacement(from_middle(pixel, size))
    }

    /// The cell that is drawn in the pixel under a point.
    pub fn cell_at(&self, pixel: [f64; 2], size: Size) -> Point {
        let position = self.position_at(pixel.map(|at| at.floor() + 0.5), size);
        let square = Point::new(&position.x >> FRACTION_BITS, &position.y >> FRACTION_BITS);
        if !self.is_slanted || self.zoom < HEXAGON_ZOOM {
            return square;
        }
        let fraction =
            |at: &BigInt| (at & BigInt::from(u32::MAX)).to_f32().unwrap_or_default() / u32::MAX as f32;
        let ([right, down], _) = nearest_hexagon([fraction(&position.x), fraction(&position.y)]);
        &square + &Point::new(right, down)
    }

    pub(super) fn upright(&self) -> Self {
        Self { is_slanted: false, ..self.clone() }
    }

    /// Returns the pixel at a cell's top-left corner. Places far outside the canvas are brought nearer.
    pub fn pixel_of(&self, cell: &Point, size: Size) -> [f64; 2] {
        let pixel_width = self.pixel_width();
        let along = |cell: &BigInt, centre: &BigInt, side: usize| {
            let from_centre = (cell << FRACTION_BITS) - centre;
            let subpixels: BigInt = (from_centre << SUBPIXEL_BITS) / &pixel_width;
            let pixels = subpixels.to_f64().unwrap_or_default() / SUBPIXELS;
            pixels.clamp(-FURTHEST_PIXEL, FURTHEST_PIXEL) + (side / 2) as f64
        };
        let [x, y] = [along(&cell.x, &self.centre.x, size[0]), along(&cell.y, &self.centre.y, size[1])];
        [if self.is_slanted { x - (y - (size[1] / 2) as f64) / 2.0 } else { x }, y]
    }

    /// The top-left and bottom-right corners of a rectangle.
    pub fn pixels_of(&self, rect: &Rect, size: Size) -> [[f64; 2]; 2] {
        [self.pixel_of(&rect.first(), size), self.pixel_of(&(&rect.first() + &rect.size()), size)]
    }

    /// The cells in view.
    pub fn view(&self, size: Size) -> Rect {
        let last_pixel = size.map(|side| side as f64 - 1.0);
        Rect::spanning(&self.cell_at([0.0; 2], size), &self.cell_at(last_pixel, size))
    }

    /// Moves the view over the pattern by some pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = &self.centre + &self.displacement(pixels);
    }

    /// Sets the zoom, and keeps what is at `pixel` there.
    pub fn zoom_about(&mut self, zoom: f64, pixel: [f64; 2], size: Size) {
        let fixed = self.position_at(pixel, size);
        self.zoom = zoom.clamp(FURTHEST_ZOOM, CLOSEST_ZOOM);
        self.centre = &fixed - &self.displacement(from_middle(pixel, size));
    }

    pub fn centre_on(&mut self, rect: &Rect) {
        self.centre = middle(rect);
    }

    /// The camera that is a share of the way from this one to another.
    ///
    /// The zoom changes evenly. The middle of the closer view moves along a straight line on the screen, so it stays in
    /// sight however great the change of zoom is.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let (far, near, nearness) =
            if self.zoom <= other.zoom { (self, other, share) } else { (other, self, 1.0 - share) };
        let zoom = far.zoom + (near.zoom - far.zoom) * nearness;
        let mut camera = Self { zoom, is_slanted: self.is_slanted, ..near.clone() };
        let remaining = ((1.0 - nearness) * SHARE_STEPS as f64) as u64;
        let scaled =
            |cells: &BigInt| cells * camera.pixel_width() * remaining / (far.pixel_width() * SHARE_STEPS);
        let offset = &far.centre - &near.centre;
        camera.centre = &near.centre + &Point::new(scaled(&offset.x), scaled(&offset.y));
        camera
    }

    /// Moves by `cells` × `times` ÷ `over`.
    pub fn travel(&mut self, cells: &Point, times: &BigInt, over: &BigInt) {
        let scaled = |cells: &BigInt| ((cells * times) << FRACTION_BITS) / over;
        self.centre = &self.centre + &Point::new(scaled(&cells.x), scaled(&cells.y));
    }
}
