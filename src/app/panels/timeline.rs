//! The timeline under the canvas.

use egui::{Align2, Context, FontId, Sense, Stroke, TopBottomPanel, pos2, vec2};
use num_bigint::BigUint;

use crate::app::{App, look};
use crate::count::brief;
use crate::editor::Command;
use crate::geom::{exp2, log2};

/// A longer span than 2 to this power is drawn on a logarithmic scale.
const LINEAR_LOG2: f64 = 13.0;

#[derive(Default)]
pub struct Timeline {
    /// During a drag: the scale when it began, and the generation last asked for.
    drag: Option<(Scale, BigUint)>,
}

#[derive(Clone)]
struct Scale {
    first: BigUint,
    length: BigUint,
}

impl Scale {
    fn is_logarithmic(&self) -> bool {
        log2(&self.length) > LINEAR_LOG2
    }

    fn place(&self, generation: &BigUint) -> f32 {
        let (since, length) = (generation.max(&self.first) - &self.first, log2(&self.length));
        let place = if self.is_logarithmic() {
            log2(&(since + 1u8)) / length
        } else {
            (log2(&since) - length).exp2()
        };
        if place.is_finite() { place.min(1.0) as f32 } else { 0.0 }
    }

    fn generation(&self, place: f32) -> BigUint {
        let (place, length) = (f64::from(place.clamp(0.0, 1.0)), log2(&self.length));
        let since = match () {
            _ if place >= 1.0 => self.length.clone(),
            _ if self.is_logarithmic() => exp2(place * length) - 1u8,
            _ => BigUint::from((place * length.exp2()).round() as u64),
        };
        // No pointer is finer than this, and fewer binary digits are fewer jumps.
        let dropped = if place < 1.0 { since.bits().saturating_sub(LINEAR_LOG2 as u64) } else { 0 };
        &self.first + (since >> dropped << dropped)
    }
}

impl App {
    pub(in crate::app) fn timeline_panel(&mut self, context: &Context) {
        TopBottomPanel::bottom("timeline").exact_height(24.0).show(context, |ui| {
            let span = self.snapshot.span.clone();
            let current = Scale { length: &span.last - &span.first, first: span.first.clone() };
            let scale = self.timeline.drag.as_ref().map_or(current, |(scale, _)| scale.clone());
            let (area, weak) = (ui.max_rect(), ui.visuals().weak_text_color());
            let label = |at, anchor, text: String, colour| {
                ui.painter().text(at, anchor, text, FontId::proportional(11.0), colour)
            };
            let start = if span.shortened {
                format!("{} (memory cap)", brief(&span.first))
            } else {
                brief(&span.first)
            };
            let left = label(
                area.left_center(),
                Align2::LEFT_CENTER,
                start,
                if span.shortened { look::AMBER } else { weak },
            )
            .right();
            label(
                area.right_center(),
                Align2::RIGHT_CENTER,
                format!("{}{}", brief(&span.last), if scale.is_logarithmic() { "  log" } else { "" }),
                weak,
            );
            let track = egui::Rect::from_x_y_ranges(
                left + 14.0..=(area.right() - 116.0).max(left + 20.0),
                area.y_range(),
            );
            let response =
                ui.interact(track.expand2(vec2(8.0, 0.0)), ui.id().with("track"), Sense::CLICK | Sense::DRAG);

            let under = |at: egui::Pos2| scale.generation((at.x - track.left()) / track.width());
            // Not egui's own drag, which misses one that begins and ends within a frame.
let begins = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pos, pressed: true, button: egui::PointerButton::Primary, .. }
    if response.rect.contains(*pos) && context.layer_id_at(*pos).is_none_or(|layer| layer == ui.layer_id()));
let (events, at, down) = ui.input(|input| (input.events.clone(), input.pointer.latest_pos(), input.pointer.primary_down()));
let held = self.timeline.drag.is_some() || !self.dialogs.is_open() && events.iter().any(begins);
match at.filter(|_| held).map(under) {
                Some(generation)
                    if self.timeline.drag.as_ref().is_none_or(|(_, last)| *last != generation) =>
                {
                    let continues = self.timeline.drag.is_some();
                    self.travel(Command::GoTo { generation: generation.clone(), continues });
                    self.timeline.drag = Some((scale.clone(), generation));
                }
                _ => {}
}
self.timeline.drag.take_if(|_| !down);
            if let Some(at) = response.hover_pos().filter(|_| scale.length > BigUint::ZERO) {
                response.on_hover_text_at_pointer(format!("Generation {}", brief(&under(at))));
            }

            let at = |generation: &BigUint| {
                pos2(track.left() + scale.place(generation) * track.width(), track.center().y)
            };
            let now = at(self
                .timeline
                .drag
                .as_ref()
                .map_or(&self.snapshot.state.generation, |(_, generation)| generation));
            let painter = ui.painter();
            painter.line_segment(
                [track.left_center(), track.right_center()],
                Stroke::new(3.0, ui.visuals().widgets.inactive.bg_fill),
            );
            painter.line_segment([track.left_center(), now], Stroke::new(3.0, look::BLUE));
            for edit in span.edits.iter().map(at) {
                painter.line_segment(
                    [edit - vec2(0.0, 6.0), edit + vec2(0.0, 6.0)],
                    Stroke::new(2.0, look::AMBER),
                );
            }
            painter.circle(now, 5.5, ui.visuals().strong_text_color(), Stroke::new(2.0, look::BLUE));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_exact_and_the_middle_comes_back_to_its_place() {
        for length in [BigUint::from(1000u16), BigUint::from(10u64.pow(18) + 1), crate::geom::pow2(9_999)] {
            let scale = Scale { first: 7u8.into(), length: length.clone() };
            assert_eq!([-0.1, 1.0].map(|place| scale.generation(place)), [7u8.into(), length + 7u8]);
            assert!((scale.place(&scale.generation(0.4)) - 0.4).abs() < 0.001);
        }
    }
}
