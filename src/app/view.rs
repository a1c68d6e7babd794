//! Where the canvas looks, and how that follows the pattern.

use egui::{Pos2, pos2};
use num_bigint::{BigInt, BigUint};

use crate::analysis::Kind;
use crate::geom::{Point, Rect};
use crate::render::{Camera, Size};
use crate::state::State;

/// Fitting leaves room round a small pattern: a cell is at most 2 to this power points wide.
const FIT_ZOOM: f64 = 4.0;

#[derive(Clone, PartialEq)]
pub enum Tracking {
    Off,
    Fit,
    /// Keeps pace with a spaceship whose speed is known, or else with the pattern's middle.
    Follow(Option<Kind>),
}

pub struct View {
    pub camera: Camera,
    pub tracking: Tracking,
    /// The canvas, in points.
    pub rect: egui::Rect,
    /// Buffer pixels to a point.
    pub scale: f32,
    /// The pattern is to be fitted once the canvas has a size.
    pub opening: bool,
    /// What was last fitted, and to which size, until the user moves the view.
    fitted: Option<(Rect, Size)>,
    /// The generation that was last tracked.
    generation: BigUint,
    /// Where following began, so that rounding does not add up.
    anchor: Option<(Camera, BigUint)>,
}

impl Default for View {
    fn default() -> Self {
        let (camera, fitted, generation, anchor) = Default::default();
        Self {
            camera,
            tracking: Tracking::Off,
            rect: egui::Rect::ZERO,
            scale: 1.0,
            opening: true,
            fitted,
            generation,
            anchor,
        }
    }
}

impl View {
    /// The canvas's first pixel in the buffer.
    pub fn corner(&self) -> [usize; 2] {
        [self.rect.min.x, self.rect.min.y].map(|at| (at * self.scale).round() as usize)
    }

    pub fn size(&self) -> Size {
        let (end, corner) = ([self.rect.max.x, self.rect.max.y], self.corner());
        [0, 1].map(|axis| ((end[axis] * self.scale).round() as usize).saturating_sub(corner[axis]).max(1))
    }

    pub fn pixel(&self, point: Pos2) -> [f64; 2] {
        // The small addition keeps a whole pixel whole after its trip through an `f32` in points.
        [0, 1].map(|axis| f64::from(point[axis] * self.scale) + 0.01 - self.corner()[axis] as f64)
    }

    pub fn cell(&self, point: Pos2) -> Point {
        self.camera.cell_at(self.pixel(point), self.size())
    }

    /// Where some cells are on the screen, cut off a little outside the canvas.
    pub fn screen_rect(&self, rect: &Rect) -> egui::Rect {
        let corner = self.corner();
        let point =
            |[x, y]: [f64; 2]| pos2(x as f32 + corner[0] as f32, y as f32 + corner[1] as f32) / self.scale;
        let [min, max] =
            self.camera.pixels_of(rect, self.size()).map(|pixel| self.rect.expand(20.0).clamp(point(pixel)));
        egui::Rect { min, max }
    }

    pub fn shows(&self, rect: &Rect) -> bool {
        let view = self.camera.view(self.size());
        view.contains(&rect.first()) && view.contains(&rect.last())
    }

    /// The user moves the view, which ends fitting. Following goes on from the new place.
    pub fn steer(&mut self, change: impl FnOnce(&mut Camera, Size)) {
        let size = self.size();
        change(&mut self.camera, size);
        (self.anchor, self.fitted) = (None, None);
        if self.tracking == Tracking::Fit {
            self.tracking = Tracking::Off;
        }
    }

    pub fn set_zoom(&mut self, zoom: f64) {
        self.steer(|camera, size| camera.zoom_about(zoom, size.map(|side| (side / 2) as f64), size));
    }

    pub fn fit(&mut self, rect: Option<Rect>) {
        let rect = rect.unwrap_or_else(|| Rect::new(Point::default(), 1u8, 1u8));
        (self.camera, self.anchor) = (self.fitting(&rect), None);
        self.fitted = Some((rect, self.size()));
    }

    fn fitting(&self, rect: &Rect) -> Camera {
        Camera::fitting(rect, self.size(), (FIT_ZOOM + f64::from(self.scale).log2()).min(6.0))
    }

    pub fn track(&mut self, state: &State) {
        if std::mem::take(&mut self.opening) {
            self.fit(state.extent());
        }
        let (size, following) = (self.size(), matches!(self.tracking, Tracking::Follow(_)));
        if let Some((rect, _)) = self.fitted.take_if(|(_, fitted)| *fitted != size).filter(|_| !following) {
            self.fit(Some(rect));
        }
        let before = std::mem::replace(&mut self.generation, state.generation.clone());
        match &self.tracking {
            Tracking::Off => self.anchor = None,
            _ if before == state.generation => {}
            // The view is left alone for as long as it serves, which is calmer than fitting every frame.
            Tracking::Fit => {
                let poor = |extent: &Rect| {
                    !self.shows(extent) || self.fitting(extent).zoom() > self.camera.zoom() + 2.0
                };
                if let Some(extent) = state.extent().filter(poor) {
                    self.fit(Some(extent));
                }
            }
            Tracking::Follow(Some(Kind::Repeats { period, shift })) => {
                let (camera, since) = self.anchor.get_or_insert((self.camera.clone(), before));
                self.camera = camera.clone();
                self.camera.travel(
                    shift,
                    &(BigInt::from(state.generation.clone()) - BigInt::from(since.clone())),
                    &period.clone().into(),
                );
            }
            Tracking::Follow(_) => {
                state.plane.bounds().iter().for_each(|bounds| self.camera.centre_on(bounds))
            }
        }
    }
}
