//! Where a tab's canvas looks, and how that follows the pattern.
//!
//! egui measures in *points*. The buffer that cells are drawn in has *pixels*, which for the camera count
//! from the canvas's corner.

use std::sync::Arc;

use egui::{Pos2, Vec2, pos2};
use lightcone_core::analysis::BusyPlaceFinder;
use lightcone_core::formats::{Bookmark, ViewerScript};
use lightcone_core::geom::{Point, Rect};
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{CLOSEST_ZOOM, Camera, Size};
use lightcone_core::tree::Plane;
use lightcone_core::velocity::Velocity;
use num_bigint::BigUint;

use super::action::Direction;
use super::glide::Glide;
use super::momentum::Momentum;
use super::visits::Visits;

/// Fitting leaves room round a small pattern: a cell is at most 2 to this power points wide.
const FIT_ZOOM: f64 = 4.0;
/// A cell must be this many points wide for the mouse to pick it out.
const NARROWEST_AIMED_AT: f32 = 4.0;
/// Zooms closer together than this differ only by rounding.
pub const ZOOM_ROUNDING: f64 = 1e-6;
/// This much of a pixel is added to a position, so that a whole pixel does not round down after its trip through an
/// `f32` in points.
const PIXEL_ROUNDING: f64 = 0.01;
/// Shapes are cut off this many points outside the canvas, where their edges do not show.
const OVERHANG: f32 = 20.0;
/// Zooming in from far out holds on to a cell that is within this many points.
const HOLDING_REACH: f32 = 60.0;

/// How a view moves by itself as the pattern changes.
#[derive(Clone, PartialEq)]
pub enum Tracking {
    /// The user has moved the view, and it stays there.
    Off,
    /// The view keeps the whole pattern in sight.
    Fit,
    /// The view keeps the body in sight, which is everything but what has escaped. It never zooms in past `closest`.
    Body {
        closest: f64,
    },
    /// The view was following the body, and has come down to the cells so that the user can draw.
    Landed {
        has_drawn: bool,
    },
    Follow(Velocity),
    /// The view fits the busy place that last had these bounds.
    BusyPlace(Rect),
}

impl Tracking {
    /// Whether the view keeps up with the pattern by itself.
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Off | Self::Landed { has_drawn: true })
    }
}

/// What was last fitted, and to a canvas of which size.
#[derive(Clone)]
pub(super) struct Fitted {
    pub cells: Rect,
    pub size: Size,
}

/// Where following began. Each frame starts from there, so that rounding does not add up.
#[derive(Clone)]
pub(super) struct Anchor {
    pub camera: Camera,
    pub generation: BigUint,
}

#[derive(Clone)]
pub struct View {
    pub camera: Camera,
    pub tracking: Tracking,
    /// The canvas, in points.
    pub rect: egui::Rect,
    /// The number of the buffer's pixels to a point.
    pub scale: f32,
    /// The pattern is to be fitted once the canvas has a size.
    pub wants_fit: bool,
    /// The framing that the pattern's file asks for, in place of the first fit.
    pub wanted_framing: Option<ViewerScript>,
    /// Roughly where each thing is that has escaped from the body. The list is empty unless the body is tracked.
    pub escaped: Vec<Point>,
    /// The cells in view, while the generation on show is ahead of the whole pattern's.
    pub ahead: Option<Pattern>,
    pub visits: Visits,
    /// What finds the busy place again, if one is tracked.
    pub(super) finder: Option<Arc<BusyPlaceFinder>>,
    /// What the view was last fitted to. It is forgotten when the user moves the view.
    pub(super) fitted: Option<Fitted>,
    pub(super) tracked_generation: BigUint,
    pub(super) anchor: Option<Anchor>,
    /// Where the body was when the pattern was opened or last edited, once that has been worked out.
    pub(super) home: Option<Rect>,
    pub(super) glide: Option<Glide>,
    momentum: Momentum,
}

impl Default for View {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            tracking: Tracking::Off,
            rect: egui::Rect::ZERO,
            scale: 1.0,
            wants_fit: true,
            wanted_framing: None,
            escaped: Vec::new(),
            ahead: None,
            visits: Visits::default(),
            finder: None,
            fitted: None,
            tracked_generation: BigUint::ZERO,
            anchor: None,
            home: None,
            glide: None,
            momentum: Momentum::default(),
        }
    }
}

impl View {
    /// The pattern to draw and to point at, given the whole one. It may be right only within the view.
    pub fn pattern<'a>(&'a self, whole: &'a Pattern) -> &'a Pattern {
        self.ahead.as_ref().unwrap_or(whole)
    }

    fn in_buffer(&self, point: Pos2) -> [usize; 2] {
        [point.x, point.y].map(|at| (at * self.scale).round() as usize)
    }

    /// The canvas's first pixel in the buffer.
    pub fn corner(&self) -> [usize; 2] {
        self.in_buffer(self.rect.min)
    }

    pub fn size(&self) -> Size {
        let (start, end) = (self.corner(), self.in_buffer(self.rect.max));
        [0, 1].map(|axis| end[axis].saturating_sub(start[axis]).max(1))
    }

    fn pixel(&self, point: Pos2) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(point[axis] * self.scale) + PIXEL_ROUNDING - self.corner()[axis] as f64)
    }

    pub fn cell(&self, point: Pos2) -> Point {
        self.camera.cell_at(self.pixel(point), self.size())
    }

    /// Where some cells are on the screen.
    pub fn screen_rect(&self, cells: &Rect) -> egui::Rect {
        let [left, top] = self.corner();
        let [min, max] = self.camera.pixels_of(cells, self.size()).map(|[x, y]| {
            let point = pos2(x as f32 + left as f32, y as f32 + top as f32) / self.scale;
            self.rect.expand(OVERHANG).clamp(point)
        });
        egui::Rect { min, max }
    }

    /// Where a cell's top-left corner is on the screen, or somewhere far off it.
    pub fn point_of(&self, cell: &Point) -> Pos2 {
        let [left, top] = self.corner();
        let [x, y] = self.camera.pixel_of(cell, self.size());
        pos2(x as f32 + left as f32, y as f32 + top as f32) / self.scale
    }

    /// Where a cell's middle is on the screen, or somewhere far off it.
    pub fn middle_of(&self, cell: &Point) -> Pos2 {
        self.point_of(cell).lerp(self.point_of(&(cell + &Point::new(1, 1))), 0.5)
    }

    /// The width of a cell on the screen, in points.
    pub fn cell_width(&self) -> f32 {
        self.camera.zoom().exp2() as f32 / self.scale
    }

    /// The corners of some cells on the screen, clockwise. On hexagons they make a parallelogram.
    pub fn outline(&self, cells: &Rect) -> Vec<Pos2> {
        if !self.camera.is_slanted {
            let rect = self.screen_rect(cells);
            return vec![rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        }
        let (first, size) = (cells.first(), cells.size());
        let offsets = [Point::default(), Point::new(size.x.clone(), 0), size.clone(), Point::new(0, size.y)];
        offsets.iter().map(|offset| self.point_of(&(&first + offset))).collect()
    }

    pub fn shows(&self, cells: &Rect) -> bool {
        self.camera.view(self.size()).holds(cells)
    }

    /// Whether a cell is at least a pixel wide.
    pub fn shows_single_cells(&self) -> bool {
        self.camera.zoom() > -ZOOM_ROUNDING
    }

    /// Whether a cell is large enough for the mouse to pick it out.
    pub fn can_aim_at_cells(&self) -> bool {
        self.cell_width() >= NARROWEST_AIMED_AT
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    /// Ends any glide, because the view is about to be pointed at and must keep still. A flight down to the cells
    /// arrives at once.
    pub fn stop_gliding(&mut self) {
        if let Some(glide) = self.glide.take()
            && glide.to.zoom() > self.camera.zoom()
        {
            self.camera = glide.to;
        }
    }

    /// The camera that the view has, or is gliding to.
    pub fn goal(&self) -> &Camera {
        self.glide.as_ref().map_or(&self.camera, |glide| &glide.to)
    }

    /// The zoom at which a small pattern is shown, and the user draws.
    pub fn comfortable_zoom(&self) -> f64 {
        (FIT_ZOOM + f64::from(self.scale).log2()).min(CLOSEST_ZOOM)
    }

    /// Starts a glide down to a cell.
    pub fn fly_to(&mut self, cell: Point) {
        let mut goal = self.camera.clone();
        goal.zoom_about(self.comfortable_zoom(), [0.0; 2], [0; 2]);
        goal.centre_on(&Rect::new(cell, 1u8, 1u8));
        self.jump(|_, _| ());
        self.glide = Some(Glide::new(self.camera.clone(), goal));
    }

    /// The live cell that is meant by a point which was aimed at from far out, or the cell under it if none is in view.
    pub fn cell_meant_at(&self, point: Pos2, plane: &Plane) -> Point {
        let under = self.cell(point);
        plane.cell_near(&under).filter(|cell| self.rect.contains(self.point_of(cell))).unwrap_or(under)
    }

    /// Speeds up a zoom of some doublings if the user has been asking for one after another. `time` is in seconds.
    pub fn hurry(&mut self, doublings: f64, time: f64, pattern: &Pattern) -> f64 {
        let way_left = if doublings > 0.0 {
            -self.camera.zoom()
        } else {
            pattern.area_to_fit().map_or(0.0, |whole| self.camera.zoom() - self.fitting(&whole).zoom())
        };
        self.momentum.boost(doublings, time, way_left)
    }

    /// Pans or zooms the view for the user. Moves in quick succession count as one for Back and Forward.
    pub fn steer(&mut self, change: impl FnOnce(&mut Camera, Size)) {
        self.visits.nudge(&self.camera);
        self.move_camera(change);
    }

    /// Moves the view to another place at once, and remembers the old place for Back.
    pub fn jump(&mut self, change: impl FnOnce(&mut Camera, Size)) {
        self.visits.leave(&self.camera);
        self.move_camera(change);
    }

    pub fn revisit(&mut self, direction: Direction) {
        if let Some(camera) = self.visits.go(direction, &self.camera) {
            self.move_camera(|own, _| *own = camera);
        }
    }

    pub fn bookmark(&self, name: String) -> Bookmark {
        Bookmark {
            name,
            cell: self.cell(self.rect.center()),
            zoom: self.camera.zoom() - f64::from(self.scale).log2(),
        }
    }

    pub fn visit(&mut self, Bookmark { cell, zoom, .. }: Bookmark) {
        let zoom = zoom + f64::from(self.scale).log2();
        self.jump(|camera, size| {
            camera.zoom_about(zoom, [0.0; 2], size);
            camera.centre_on(&Rect::new(cell, 1u8, 1u8));
        });
    }

    /// Changes the camera, which ends any fitting or glide. Following at a velocity goes on from the new place.
    fn move_camera(&mut self, change: impl FnOnce(&mut Camera, Size)) {
        let size = self.size();
        change(&mut self.camera, size);
        self.anchor = None;
        self.fitted = None;
        self.glide = None;
        if !matches!(self.tracking, Tracking::Follow(_)) {
            self.tracking = Tracking::Off;
        }
    }

    /// Sets the camera outright, as a script does, and cancels any first fit that is still to come.
    pub fn set_camera(&mut self, camera: Camera) {
        self.wants_fit = false;
        self.wanted_framing = None;
        self.move_camera(|own, _| *own = camera);
    }

    /// Shows a busy place, and stays with it.
    pub fn watch(&mut self, busy_place: Rect, finder: Arc<BusyPlaceFinder>) {
        self.wants_fit = false;
        self.fit(Some(busy_place.clone()));
        self.tracking = Tracking::BusyPlace(busy_place);
        self.finder = Some(finder);
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.jump(|camera, _| camera.centre_on(&Rect::new(cell, 1u8, 1u8)));
    }

    pub fn follow(&mut self, velocity: Velocity, from_generation: &BigUint) {
        self.tracking = Tracking::Follow(velocity);
        self.tracked_generation.clone_from(from_generation);
        self.anchor = None;
    }

    /// Takes note that the same cells have been given another generation, which is not a move in time.
    pub fn renumber(&mut self, generation: &BigUint) {
        self.tracked_generation.clone_from(generation);
        self.anchor = None;
    }

    /// Gives the view its place in the window. If the cells are held, as during a stroke, they keep theirs on the screen.
    pub fn place(&mut self, rect: egui::Rect, is_held: bool) {
        let middle = |view: &Self| [0, 1].map(|axis| (view.corner()[axis] + view.size()[axis] / 2) as f64);
        let before = middle(self);
        let has_changed = self.rect != rect;
        self.rect = rect;
        if !(has_changed && is_held) {
            return;
        }
        let after = middle(self);
        self.camera.pan([after[0] - before[0], after[1] - before[1]]);
        self.anchor = None;
        let size = self.size();
        if let Some(fitted) = &mut self.fitted {
            fitted.size = size;
        }
    }

    pub fn set_zoom(&mut self, zoom: f64) {
        self.steer(|camera, size| camera.zoom_about(zoom, size.map(|side| (side / 2) as f64), size));
    }

    /// Zooms by some doublings about the middle of the pixel under a point.
    pub fn zoom_at(&mut self, point: Pos2, doublings: f64) {
        let pixel = self.pixel(point).map(|at| at.floor() + 0.5);
        self.steer(|camera, size| camera.zoom_about(camera.zoom() + doublings, pixel, size));
    }

    /// Zooms as [`Self::zoom_at`] does. From far out, where nobody can aim at a cell, zooming in also draws the nearest
    /// cell toward the point, if it is close or the view would otherwise lose it.
    pub fn zoom_holding_on(&mut self, point: Pos2, doublings: f64, plane: &Plane) {
        let may_hold = doublings > 0.0 && !self.shows_single_cells();
        let nearest = may_hold.then(|| plane.cell_near(&self.cell(point))).flatten();
        let held = nearest.map(|cell| (self.point_of(&cell) - point, cell));
        let held = held.filter(|(offset, _)| self.rect.contains(point + *offset));
        self.zoom_at(point, doublings);
        if let Some((offset, cell)) = held
            && (offset.length() <= HOLDING_REACH || !self.shows_any_of(plane))
        {
            self.drag(point + offset / doublings.exp2() as f32 - self.point_of(&cell));
        }
    }

    /// Whether any of the plane's cells are in view. It may also return true for cells that are just outside.
    pub fn shows_any_of(&self, plane: &Plane) -> bool {
        plane.touches(&self.camera.view(self.size()), (-self.camera.zoom()).max(0.0) as u32)
    }

    /// Drags the pattern by some points.
    pub fn drag(&mut self, points: Vec2) {
        let pixels = [points.x, points.y].map(|points| f64::from(-points * self.scale));
        self.steer(|camera, _| camera.pan(pixels));
    }

    /// Fits the view to `cells` at once. With nothing to fit, it shows the origin.
    pub fn fit(&mut self, cells: Option<Rect>) {
        let cells = cells.unwrap_or_else(|| Rect::new(Point::default(), 1u8, 1u8));
        self.camera = self.fitting(&cells);
        self.anchor = None;
        self.glide = None;
        self.fitted = Some(Fitted { cells, size: self.size() });
    }

    pub fn fitting(&self, cells: &Rect) -> Camera {
        self.fitting_in(cells, self.size(), self.comfortable_zoom())
    }

    /// Returns a camera that fits `cells` as [`Camera::fitting`] does, and that is slanted if the view is.
    pub fn fitting_in(&self, cells: &Rect, size: Size, closest: f64) -> Camera {
        // Slanted rows stick out to both sides.
        let overhang = if self.camera.is_slanted { &cells.height / 4u8 } else { BigUint::ZERO };
        let corner = &cells.first() - &Point::new(overhang.clone(), 0);
        let covered = Rect::new(corner, &cells.width + overhang * 2u8, cells.height.clone());
        let mut camera = Camera::fitting(&covered, size, closest);
        camera.is_slanted = self.camera.is_slanted;
        camera
    }
}
