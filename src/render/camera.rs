//! The map between cells and pixels. It is exact at any position.
//!
//! Pixels count from the canvas's top-left corner; the middle of the first is (0.5, 0.5).

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::geom::{LIMIT_LOG2, Point, Rect, exp2, log2};

/// A canvas's width and height in pixels.
pub type Size = [usize; 2];

/// Positions within the camera have this many binary places.
pub(super) const PLACES: u32 = 32;
const CLOSEST: f64 = 6.0;
const FURTHEST: f64 = -(LIMIT_LOG2 as f64);

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The position at the middle of the canvas.
    centre: Point,
    /// A cell is 2^`zoom` pixels wide.
    zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Point::default(), zoom: 4.0 }
    }
}

fn middle(rect: &Rect) -> Point {
    let twice = &(&rect.first() + &rect.first()) + &rect.size();
    Point::new(twice.x << (PLACES - 1), twice.y << (PLACES - 1))
}

impl Camera {
    /// Shows all of `rect`, with a margin, and with cells no wider than 2^`closest` pixels.
    pub fn fitting(rect: &Rect, [width, height]: Size, closest: f64) -> Self {
        let fit = |pixels: usize, cells| (pixels.max(1) as f64 * 0.9).log2() - log2(cells);
        let mut zoom = fit(width, &rect.width).min(fit(height, &rect.height)).clamp(FURTHEST, closest);
        if zoom >= 1.0 {
            // Cells this large look uneven unless each has a whole number of pixels.
            zoom = zoom.exp2().floor().log2();
        }
        Self { centre: middle(rect), zoom }
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The width of a pixel.
    pub(super) fn pixel(&self) -> BigInt {
        exp2(f64::from(PLACES) - self.zoom).into()
    }

    fn span(&self, pixels: [f64; 2]) -> Point {
        let pixel = self.pixel();
        let [x, y] = pixels.map(|pixels| (&pixel * (pixels * 256.0).round() as i64) >> 8);
        Point { x, y }
    }

    fn from_middle(pixel: [f64; 2], size: Size) -> [f64; 2] {
        [0, 1].map(|axis| pixel[axis] - (size[axis] / 2) as f64)
    }

    pub(super) fn position_at(&self, pixel: [f64; 2], size: Size) -> Point {
        &self.centre + &self.span(Self::from_middle(pixel, size))
    }

    /// The cell that is drawn in the pixel under a point.
    pub fn cell_at(&self, pixel: [f64; 2], size: Size) -> Point {
        let position = self.position_at(pixel.map(|at| at.floor() + 0.5), size);
        Point::new(position.x >> PLACES, position.y >> PLACES)
    }

    /// Where a cell's top-left corner is. Places far outside the canvas are brought nearer.
    pub fn pixel_of(&self, cell: &Point, size: Size) -> [f64; 2] {
        let pixel = self.pixel();
        let along = |cell: &BigInt, centre: &BigInt, size: usize| {
            let pixels: BigInt = (((cell << PLACES) - centre) << 8) / &pixel;
            (pixels.to_f64().unwrap_or_default() / 256.0).clamp(-1e6, 1e6) + (size / 2) as f64
        };
        [along(&cell.x, &self.centre.x, size[0]), along(&cell.y, &self.centre.y, size[1])]
    }

    /// The top-left and bottom-right corners of a rectangle.
    pub fn pixels_of(&self, rect: &Rect, size: Size) -> [[f64; 2]; 2] {
        [self.pixel_of(&rect.first(), size), self.pixel_of(&(&rect.first() + &rect.size()), size)]
    }

    /// The cells in view.
    pub fn view(&self, size: Size) -> Rect {
        Rect::spanning(&self.cell_at([0.0; 2], size), &self.cell_at(size.map(|side| side as f64 - 1.0), size))
    }

    /// Moves the view over the pattern by some pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = &self.centre + &self.span(pixels);
    }

    /// Sets the zoom, and keeps what is at `pixel` there.
    pub fn zoom_about(&mut self, zoom: f64, pixel: [f64; 2], size: Size) {
        let fixed = self.position_at(pixel, size);
        self.zoom = zoom.clamp(FURTHEST, CLOSEST);
        self.centre = &fixed - &self.span(Self::from_middle(pixel, size));
    }

    pub fn centre_on(&mut self, rect: &Rect) {
        self.centre = middle(rect);
    }

    /// Moves by `cells` × `times` ÷ `over`.
    pub fn travel(&mut self, cells: &Point, times: &BigInt, over: &BigInt) {
        let scaled = |cells: &BigInt| ((cells * times) << PLACES) / over;
        self.centre = &self.centre + &Point::new(scaled(&cells.x), scaled(&cells.y));
    }
}
