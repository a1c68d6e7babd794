//! The timeline under the canvas.

use egui::{
    Align2, Context, Event, FontId, PointerButton, Pos2, Rect, Sense, Stroke, TopBottomPanel, Ui, pos2, vec2,
};
use lightcone_core::count::brief;
use lightcone_core::editor::{Command, UndoGroup};
use lightcone_core::geom::{exp2, log2};
use lightcone_documents::document::Span;
use num_bigint::BigUint;

use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

/// A span of more than 2 to this power generations is drawn on a logarithmic scale.
const LINEAR_LOG2: f64 = 13.0;
/// A generation picked with the pointer keeps only this many leading binary digits. No pointer is finer, and a rounder
/// number takes fewer jumps to reach.
const POINTER_DIGITS: u64 = 13;
/// A pointer within this many points of the mark of an edit means that generation.
const MARK_REACH: f32 = 3.0;
/// The room kept for the last generation's label, so that the track keeps still as that grows.
const END_LABEL_WIDTH: f32 = 150.0;
/// The track can be grabbed this many points beyond its ends.
const GRAB_MARGIN: f32 = 8.0;

/// A drag along the timeline.
pub struct Scrubbing {
    /// The timeline's scale when the drag began.
    scale: Scale,
    /// The generation last asked for.
    generation: Option<BigUint>,
    group: UndoGroup,
}

/// Maps generations to places from 0 to 1.
#[derive(Clone)]
struct Scale {
    first: BigUint,
    length: BigUint,
}

impl Scale {
    fn of(span: &Span) -> Self {
        Self { first: span.first.clone(), length: &span.last - &span.first }
    }

    fn is_logarithmic(&self) -> bool {
        log2(&self.length) > LINEAR_LOG2
    }

    fn place(&self, generation: &BigUint) -> f32 {
        let elapsed = generation.max(&self.first) - &self.first;
        let length_log2 = log2(&self.length);
        let place = if self.is_logarithmic() {
            log2(&(elapsed + 1u8)) / length_log2
        } else {
            (log2(&elapsed) - length_log2).exp2()
        };
        if place.is_finite() { place.min(1.0) as f32 } else { 0.0 }
    }

    fn generation(&self, place: f32) -> BigUint {
        if place >= 1.0 {
            return &self.first + &self.length;
        }
        let place = f64::from(place.max(0.0));
        let length_log2 = log2(&self.length);
        let elapsed = if self.is_logarithmic() {
            exp2(place * length_log2) - 1u8
        } else {
            BigUint::from((place * length_log2.exp2()).round() as u64)
        };
        let dropped_digits = elapsed.bits().saturating_sub(POINTER_DIGITS);
        &self.first + (elapsed >> dropped_digits << dropped_digits)
    }
}

/// A scale, laid along a strip of the screen.
struct Track {
    scale: Scale,
    rect: Rect,
}

impl Track {
    fn generation_at(&self, point: Pos2) -> BigUint {
        self.scale.generation((point.x - self.rect.left()) / self.rect.width())
    }

    fn point_of(&self, generation: &BigUint) -> Pos2 {
        pos2(self.rect.left() + self.scale.place(generation) * self.rect.width(), self.rect.center().y)
    }

    fn paint(&self, ui: &Ui, present: &BigUint, edits: &[BigUint]) {
        let painter = ui.painter();
        let start = self.rect.left_center();
        let knob = self.point_of(present);
        painter.line_segment(
            [start, self.rect.right_center()],
            Stroke::new(3.0, ui.visuals().widgets.inactive.bg_fill),
        );
        painter.line_segment([start, knob], Stroke::new(3.0, look::BLUE));
        for edit in edits.iter().map(|generation| self.point_of(generation)) {
            painter.vline(edit.x, edit.y - 6.0..=edit.y + 6.0, Stroke::new(2.0, look::AMBER));
        }
        painter.circle(knob, 5.0, egui::Color32::WHITE, Stroke::new(2.0, look::BLUE));
    }
}

/// Writes the first and last generation at the panel's ends, and returns the space between them.
fn label_ends(ui: &Ui, span: &Span, scale: &Scale) -> Rect {
    let area = ui.max_rect();
    let weak = ui.visuals().weak_text_color();
    let font = FontId::proportional(look::SMALL);
    let (note, colour) =
        if span.is_shortened { (" (memory cap)", look::ink(ui.ctx(), look::AMBER)) } else { ("", weak) };
    let first = format!("{}{note}", brief(&span.first));
    let left =
        ui.painter().text(area.left_center(), Align2::LEFT_CENTER, first, font.clone(), colour).right();
    let last = format!("{}{}", brief(&span.last), if scale.is_logarithmic() { " (log scale)" } else { "" });
    let right = (area.right() - END_LABEL_WIDTH).max(left + 20.0);
    ui.painter().text(pos2(right + look::WIDE_GAP, area.center().y), Align2::LEFT_CENTER, last, font, weak);
    Rect::from_x_y_ranges(left + 14.0..=right, area.y_range())
}

pub fn show(context: &Context, scene: &Scene, scrubbing: &mut Option<Scrubbing>) -> Option<Intent> {
    let mut intent = None;
    TopBottomPanel::bottom("timeline").exact_height(22.0).show(context, |ui| {
        let span = &scene.snapshot.span;
        let scale = scrubbing.as_ref().map_or_else(|| Scale::of(span), |scrubbing| scrubbing.scale.clone());
        let track = Track { rect: label_ends(ui, span, &scale), scale };
        let grip = track.rect.expand2(vec2(GRAB_MARGIN, 0.0));
        let response = ui.interact(grip, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "Timeline"));

        let edit_near = |point: Pos2| {
            span.edits.iter().find(|edit| (track.point_of(edit).x - point.x).abs() <= MARK_REACH).cloned()
        };
        let generation_at = |point| edit_near(point).unwrap_or_else(|| track.generation_at(point));

        // egui's own drag is not used, because it misses one that begins and ends within a frame.
        let is_grab = |event: &Event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                grip.contains(pos) && scene.is_exposed(ui, pos)
            }
            _ => false,
        };
        if ui.input(|input| input.events.clone()).iter().any(is_grab) {
            *scrubbing =
                Some(Scrubbing { scale: track.scale.clone(), generation: None, group: UndoGroup::unique() });
        }
        if let Some(scrubbing) = scrubbing
            && let Some(generation) = context.pointer_latest_pos().map(generation_at)
            && scrubbing.generation.as_ref() != Some(&generation)
        {
            scrubbing.generation = Some(generation.clone());
            intent = Some(Intent::Do(Command::GoTo(generation), scrubbing.group));
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            *scrubbing = None;
        }

        if track.scale.length > BigUint::ZERO
            && let Some(point) = response.hover_pos()
        {
            let generation = generation_at(point);
            let note = if span.edits.contains(&generation) { ", where you made an edit" } else { "" };
            response.on_hover_text_at_pointer(format!("Generation {}{note}", brief(&generation)));
        }
        let asked_for = scrubbing.as_ref().and_then(|scrubbing| scrubbing.generation.as_ref());
        track.paint(ui, asked_for.unwrap_or(&scene.snapshot.generation_on_show), &span.edits);
    });
    intent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_exact_and_the_middle_comes_back_to_its_place() {
        for length in
            [BigUint::from(1000u16), BigUint::from(10u64.pow(18) + 1), lightcone_core::geom::pow2(9_999)]
        {
            let scale = Scale { first: 7u8.into(), length: length.clone() };
            assert_eq!([-0.1, 1.0].map(|place| scale.generation(place)), [7u8.into(), length + 7u8]);
            assert!((scale.place(&scale.generation(0.4)) - 0.4).abs() < 0.001);
        }
    }
}
