//! Drawing the cells into the window's buffer, under all that egui draws.

use egui::Color32;

use super::look;
use super::view::View;
use crate::render::{Camera, Raster, Size, Style, Target};
use crate::state::State;
use crate::tree::Plane;

/// All that decides the picture, so that an unchanged one is not drawn again.
pub struct Picture {
    /// The colour behind the panels.
    backdrop: Color32,
    /// The canvas, in the buffer.
    corner: [usize; 2],
    size: Size,
    camera: Camera,
    style: Style,
    state: State,
    ghost: Option<Plane>,
}

impl Picture {
    pub fn new(backdrop: Color32, view: &View, style: Style, state: State, ghost: Option<Plane>) -> Self {
        Self {
            backdrop,
            corner: view.corner(),
            size: view.size(),
            camera: view.camera.clone(),
            style,
            state,
            ghost,
        }
    }

    fn has_layout_of(&self, other: &Self) -> bool {
        self.backdrop == other.backdrop && self.corner == other.corner && self.size == other.size
    }

    fn has_canvas_of(&self, other: &Self) -> bool {
        let has_same_ghost = match (&self.ghost, &other.ghost) {
            (Some(own), Some(other)) => own.is_same_tree(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        has_same_ghost
            && self.camera == other.camera
            && self.style == other.style
            && self.state.plane.is_same_tree(&other.state.plane)
            && self.state.rule == other.state.rule
    }
}

#[derive(Default)]
pub struct Painter {
    raster: Raster,
    /// What the buffer holds.
    painted: Option<Picture>,
}

impl Painter {
    /// The buffer no longer holds what was last painted.
    pub fn forget(&mut self) {
        self.painted = None;
    }

    pub fn paint(&mut self, picture: Picture, pixels: &mut [[u8; 4]], buffer: Size) {
        match self.painted.take().filter(|old| old.has_layout_of(&picture)) {
            Some(old) if old.has_canvas_of(&picture) => {}
            Some(_) => self.paint_canvas(&picture, pixels, buffer),
            None => {
                pixels.fill(picture.backdrop.to_array());
                self.paint_canvas(&picture, pixels, buffer);
            }
        }
        self.painted = Some(picture);
    }

    fn paint_canvas(&mut self, picture: &Picture, pixels: &mut [[u8; 4]], buffer: Size) {
        let Picture { corner, camera, style, state, ghost, .. } = picture;
        let size = [0, 1].map(|axis| picture.size[axis].min(buffer[axis].saturating_sub(corner[axis])));
        if size.contains(&0) {
            return;
        }
        let stride = buffer[0];
        let target = &mut Target { pixels: &mut pixels[corner[1] * stride + corner[0]..], stride, size };
        let ghost = ghost.as_ref().map(|ghost| (ghost, look::AMBER.to_array()));
        self.raster.draw_with_ghost(target, &state.plane, ghost, &state.rule, camera, style);
    }
}
