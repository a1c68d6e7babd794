//! Showing the generations of a large pattern that lie between the worker's batches, by stepping what is in view.

use lightcone_core::geom::Rect;
use lightcone_core::light_cone::LightCone;
use lightcone_core::pattern::Pattern;
use lightcone_documents::worker::{LONGEST_BATCH, OnShow};

use super::tab::Tab;
use crate::model::view::View;

/// The cells that a view shows.
fn area_of(view: &View) -> Rect {
    let area = view.camera.view(view.size());
    // Slanted rows stick out to both sides.
    if view.camera.is_slanted { area.grown(area.height.clone()) } else { area }
}

/// The generations for which a view can do without a new picture of the whole. If its light cone cannot be stepped,
/// that is as long as light takes to cross a pixel.
fn most_lag_of(view: &View, whole: &Pattern) -> u32 {
    let cells_to_a_pixel = (-view.camera.zoom()).exp2() / whole.rule.law().radius() as f64;
    if cells_to_a_pixel >= LONGEST_BATCH.into() || LightCone::suits(whole, &area_of(view)) {
        LONGEST_BATCH
    } else {
        cells_to_a_pixel as u32
    }
}

impl Tab {
    /// Works out which generation to show, some seconds after the last frame. A tab that another keeps pace with must
    /// have all of each generation.
    pub fn choose_generation(&mut self, seconds: f32, needs_each_whole: bool) {
        let playback = self.document.playback();
        let whole = &self.snapshot.pattern;
        let may_lag = playback.is_playing() && !needs_each_whole && *playback.step() < LONGEST_BATCH.into();
        let most_lag = if may_lag { self.views().map(|view| most_lag_of(view, whole)).min() } else { None };
        match self.document.next_frame(seconds.into(), most_lag.unwrap_or(1)) {
            OnShow::Unchanged => {}
            OnShow::Snapshot => {
                self.snapshot.generation_on_show = whole.generation.clone();
                self.is_leading = false;
            }
            OnShow::Ahead(generation) => {
                self.snapshot.span.last = generation.clone().max(self.snapshot.span.last.clone());
                self.snapshot.generation_on_show = generation;
                self.is_leading = true;
            }
        }
    }

    /// Gives each view its cells at the generation on show. Call it once the views have moved for this frame.
    pub fn step_what_is_in_view(&mut self) {
        let whole = &self.snapshot.pattern;
        let area_if_suited =
            |view: &View| self.is_leading.then(|| area_of(view)).filter(|area| LightCone::suits(whole, area));
        let areas: Vec<Option<Rect>> = self.views().map(area_if_suited).collect();
        let suited: Vec<Rect> = areas.iter().flatten().cloned().collect();
        if suited.is_empty() {
            self.light_cone = None;
        } else if self.light_cone.is_none() {
            self.light_cone = LightCone::new().ok();
        }
        // If the cones cannot be stepped, the views show the whole as it was, and the status line says that it lags.
        let generation = &self.snapshot.generation_on_show;
        let ahead = self.light_cone.as_mut().and_then(|cone| cone.at(whole, &suited, generation).ok());

        let last_frame = self.views().find_map(|view| view.ahead.clone());
        for (view, area) in self.split.with_mut(&mut self.view).zip(areas) {
            view.ahead = area.and(ahead.clone());
        }
        let has_moved = suited != self.areas_stepped;
        self.areas_stepped = suited;
        match (last_frame, ahead) {
            // Earlier cones may not have the cells that have come into view.
            (Some(_), _) if has_moved => self.earlier.clear(),
            (Some(last), Some(next)) => self.note_frame(last, &next.generation),
            (Some(_), None) | (None, Some(_)) => self.earlier.clear(),
            (None, None) => {}
        }
    }
}
