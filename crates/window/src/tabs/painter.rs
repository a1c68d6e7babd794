//! Drawing the cells into the window's buffer, under all that egui draws.

use egui::Color32;
use lightcone_core::editor::PasteMode;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{Camera, Overlay, Raster, Scenery, Size, Style, Target, colour_of_state};
use lightcone_core::tree::Plane;

use super::overlays;
use super::tab::Tab;
use crate::model::settings::Settings;
use crate::model::view::View;

/// All that decides the picture, so that an unchanged one is not drawn again.
pub struct Picture {
    /// The colour behind the panels.
    backdrop: Color32,
    panes: Vec<Pane>,
}

/// One view's part of the picture.
struct Pane {
    /// The pane's top-left pixel in the buffer.
    corner: [usize; 2],
    size: Size,
    camera: Camera,
    style: Style,
    pattern: Pattern,
    earlier: Vec<Plane>,
    overlays: Vec<Overlay>,
}

fn are_same(own: &[Plane], other: &[Plane]) -> bool {
    own.len() == other.len() && own.iter().zip(other).all(|(own, other)| own.is_same_tree(other))
}

impl Picture {
    pub fn new<'a>(
        backdrop: Color32,
        tabs: impl Iterator<Item = &'a Tab>,
        settings: &Settings,
        mode: PasteMode,
    ) -> Self {
        Self {
            backdrop,
            panes: tabs
                .flat_map(|tab| tab.views().map(move |view| Pane::new(tab, view, settings, mode)))
                .collect(),
        }
    }

    fn has_layout_of(&self, other: &Self) -> bool {
        let place = |pane: &Pane| (pane.corner, pane.size);
        self.backdrop == other.backdrop && self.panes.iter().map(place).eq(other.panes.iter().map(place))
    }
}

impl Pane {
    fn new(tab: &Tab, view: &View, settings: &Settings, mode: PasteMode) -> Self {
        let mut style = Style { far_lines: true, ..settings.style_at(&view.camera) };
        let Tab { snapshot, earlier, .. } = tab;
        // A script may have given a two-state pattern a colour.
        if let [_] = snapshot.pattern.rule.look().colours[..] {
            style.palette.ramp = [colour_of_state(snapshot.pattern.rule.look(), 1, &style.palette); 3];
            style.palette.newborn = None;
        }
        Self {
            corner: view.corner(),
            size: view.size(),
            camera: view.camera.clone(),
            style,
            pattern: view.pattern(&snapshot.pattern).clone(),
            earlier: if tab.light_cone.is_some() && view.ahead.is_none() {
                Vec::new()
            } else {
                earlier.clone()
            },
            overlays: overlays::of(tab, &style.palette, mode),
        }
    }

    fn has_canvas_of(&self, other: &Self) -> bool {
        self.overlays == other.overlays
            && are_same(&self.earlier, &other.earlier)
            && self.camera == other.camera
            && self.style == other.style
            && self.pattern.plane.is_same_tree(&other.pattern.plane)
            && self.pattern.rule == other.pattern.rule
            && self.pattern.rule.look().colours == other.pattern.rule.look().colours
    }
}

#[derive(Default)]
pub struct Painter {
    /// A raster for each pane, since each raster remembers its last frames.
    rasters: Vec<Raster>,
    /// What the buffer holds.
    painted: Option<Picture>,
}

impl Painter {
    /// Forgets the last picture, so that the next is painted in full. Call this when the buffer no longer holds it.
    pub fn forget(&mut self) {
        self.painted = None;
    }

    pub fn paint(&mut self, picture: Picture, pixels: &mut [[u8; 4]], buffer: Size) {
        let old = self.painted.take().filter(|old| old.has_layout_of(&picture));
        if old.is_none() {
            pixels.fill(picture.backdrop.to_array());
        }
        self.rasters.resize_with(picture.panes.len(), Raster::default);
        for (number, (pane, raster)) in picture.panes.iter().zip(&mut self.rasters).enumerate() {
            if old.as_ref().is_none_or(|old| !old.panes[number].has_canvas_of(pane)) {
                pane.paint(raster, pixels, buffer);
            }
        }
        self.painted = Some(picture);
    }
}

impl Pane {
    fn paint(&self, raster: &mut Raster, pixels: &mut [[u8; 4]], buffer: Size) {
        let Self { corner, camera, style, pattern, earlier, overlays, .. } = self;
        let size = [0, 1].map(|axis| self.size[axis].min(buffer[axis].saturating_sub(corner[axis])));
        if size.contains(&0) {
            return;
        }
        let stride = buffer[0];
        let target = &mut Target { pixels: &mut pixels[corner[1] * stride + corner[0]..], stride, size };
        raster.draw(target, Scenery { earlier, overlays, ..Scenery::of(pattern) }, camera, style);
    }
}
