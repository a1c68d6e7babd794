//! What floats over the canvas: notices, progress, the paste controls and a verdict.

use std::time::{Duration, Instant};

use egui::{Align, Align2, Area, Context, Id, Label, ProgressBar, RichText, Ui, vec2};

use crate::app::actions::Action;
use crate::app::{App, look};
use crate::count::brief;
use crate::editor::{Command, PasteMode};
use crate::error::plain;
use crate::tree::Symmetry;

/// A job that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Notice,
    Warning,
    Error,
}

#[derive(Default)]
pub struct Notices(Vec<(Severity, String, Instant)>);

impl Notices {
    pub fn add(&mut self, severity: Severity, text: &str) {
        let text = plain(text);
        // There is time to read it twice.
        let seconds = if severity == Severity::Notice { 2 } else { 5 } + text.len() as u64 / 10;
        self.0.retain(|(_, shown, _)| *shown != text);
        self.0.drain(..self.0.len().saturating_sub(3));
        self.0.push((severity, text, Instant::now() + Duration::from_secs(seconds)));
    }
}

impl App {
    /// Shows one card, stacked from the top or the bottom of the canvas. `used` is the height taken so far.
    fn card(
        &mut self,
        context: &Context,
        id: Id,
        from: Align,
        used: &mut f32,
        contents: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let canvas = self.view.rect;
        let at = if from == Align::Min {
            canvas.center_top() + vec2(0.0, *used + 10.0)
        } else {
            canvas.center_bottom() - vec2(0.0, *used + 10.0)
        };
        let area =
            Area::new(id).pivot(Align2([Align::Center, from])).fixed_pos(at).fade_in(false).movable(false);
        let response = area.show(context, |ui| {
            ui.set_max_width((canvas.width() - 40.0).clamp(200.0, 860.0));
            look::card(ui).show(ui, |ui| ui.horizontal(|ui| contents(self, ui)));
        });
        *used += response.response.rect.height() + 6.0;
    }

    pub(in crate::app) fn cards(&mut self, context: &Context) {
        let (top, bottom, now) = (&mut 0.0, &mut 0.0, Instant::now());
        let wrapped = |ui: &mut Ui, text: &str, spare: f32| {
            ui.scope(|ui| {
                ui.set_max_width(ui.available_width() - spare);
                ui.add(Label::new(text).wrap());
            })
        };
        let closed =
            |ui: &mut Ui| ui.add(egui::Button::new("×").frame(false)).on_hover_text("Dismiss").clicked();
        self.notices.0.retain(|(.., until)| *until > now);
        for (severity, text, until) in self.notices.0.clone() {
            context.request_repaint_after(until - now);
            self.card(context, Id::new(&text), Align::Min, top, |this, ui| {
                let (mark, colour) =
                    [("✔", look::GREEN), ("⚠", look::AMBER), ("⚠", look::RED)][severity as usize];
                ui.colored_label(colour, mark);
                wrapped(ui, &text, 24.0);
                if closed(ui) {
                    this.notices.0.retain(|(_, shown, _)| *shown != text);
                }
            });
        }
        if let Some(verdict) = self.verdict.clone() {
            self.card(context, Id::new(verdict.to_string()), Align::Min, top, |this, ui| {
                wrapped(ui, &verdict.to_string(), 100.0);
                if verdict.kind.speed().is_some() {
                    this.action_button(ui, Action::Follow, "Follow");
                }
                this.verdict.take_if(|_| closed(ui));
            });
        }

        if let Some(activity) = self
            .worker
            .activity()
            .filter(|activity| activity.began.elapsed() > PATIENCE && !activity.control.is_cancelled())
        {
            self.card(context, Id::new("progress"), Align::Max, bottom, |this, ui| {
                ui.label(format!("{}…  {} s", activity.label, activity.began.elapsed().as_secs()));
                ui.add(
                    ProgressBar::new(activity.control.progress())
                        .desired_width(200.0)
                        .desired_height(8.0)
                        .fill(look::BLUE),
                );
                this.action_button(ui, Action::Stop, "Cancel (Esc)");
            });
        }
        if self.snapshot.ghost.is_some() {
            self.card(context, Id::new("paste"), Align::Max, bottom, Self::paste_controls);
            if let Some(rule) = self.foreign_rule() {
                self.card(context, Id::new("rule"), Align::Max, bottom, |this, ui| {
                    wrapped(
                        ui,
                        &format!(
                            "This pattern is for {rule}, and the rule here is {}.",
                            this.snapshot.state.rule
                        ),
                        130.0,
                    );
                    if ui.button("Switch the rule").clicked() {
                        this.command(Command::SetRule(rule));
                    }
                });
            }
        } else if let Some(rect) = self.snapshot.selection.clone() {
            // Only text, so that it never takes a click from the canvas.
            let cells = self
                .snapshot
                .selected_population
                .as_ref()
                .map(|count| format!(", {} alive", brief(count)))
                .unwrap_or_default();
            let text = format!("Selection: {} by {}{cells}", brief(&rect.width), brief(&rect.height));
            let painter = context.layer_painter(egui::LayerId::background());
            let galley = painter.layout_no_wrap(
                text,
                egui::FontId::proportional(12.5),
                look::ink(context, look::GREEN),
            );
            let place = Align2::LEFT_BOTTOM
                .anchor_size(self.view.rect.left_bottom() + vec2(14.0, -12.0), galley.size());
            painter.rect_filled(place.expand2(vec2(8.0, 5.0)), 6, context.style().visuals.window_fill);
            painter.galley(place.min, galley, look::GREEN);
        }
        self.welcoming &= !self.snapshot.unsaved;
        if self.welcoming {
            self.card(context, Id::new("welcome"), Align::Max, bottom, |this, ui| {
                ui.label("Enter plays, H is Hyperspeed, and the mouse draws. Or");
                this.action_button(ui, Action::Billion, RichText::new("grow a billion cells").strong());
                this.welcoming &= !closed(ui);
            });
        }
    }

    /// The ghost's rule, if that is not this document's.
    fn foreign_rule(&self) -> Option<crate::rule::Rule> {
        let rule = &self.snapshot.ghost.as_ref()?.state.rule;
        (rule.phases() != self.snapshot.state.rule.phases()).then(|| rule.clone())
    }

    fn paste_controls(&mut self, ui: &mut Ui) {
        ui.label("Click to place");
        ui.separator();
        let tips = [
            "Add its live cells",
            "Replace all that is under it",
            "Invert the cells under its live ones",
            "Keep only the cells that are alive in both",
        ];
        for (mode, tip) in PasteMode::ALL.into_iter().zip(tips) {
            ui.selectable_value(&mut self.paste_mode, mode, format!("{mode:?}"))
                .on_hover_text(format!("{tip}  (Shift+M for the next mode)"));
        }
        ui.separator();
        for (symmetry, text) in [
            (Symmetry::Anticlockwise, "⟲"),
            (Symmetry::Clockwise, "⟳"),
            (Symmetry::FlipX, "⬌"),
            (Symmetry::FlipY, "⬍"),
        ] {
            self.action_button(ui, Action::Transform(symmetry), text);
        }
        self.action_button(ui, Action::AdvancePiece, "+1");
        self.action_button(ui, Action::Stop, "Cancel");
    }
}
