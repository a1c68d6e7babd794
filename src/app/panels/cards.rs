//! What floats over the canvas: notices, progress, the paste controls, a verdict and the greeting.

use std::time::{Duration, Instant};

use egui::{
    Align, Align2, Area, Button, Context, FontId, Id, Label, LayerId, ProgressBar, Rect, RichText, Ui, vec2,
};

use super::tab_strip::Title;
use crate::analysis::Verdict;
use crate::app::action::{TabAction, WindowAction};
use crate::app::intent::{Card, Intent};
use crate::app::look;
use crate::app::notices::ShownNotice;
use crate::app::scene::Scene;
use crate::count::brief;
use crate::document::Severity;
use crate::editor::{Clip, Command, PasteMode};
use crate::tree::Symmetry;
use crate::worker::Activity;

/// A job that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(400);
/// The space between the canvas's edge and a card, and between cards.
const MARGIN: f32 = 10.0;
const GAP: f32 = 6.0;
const WIDTHS: std::ops::RangeInclusive<f32> = 200.0..=860.0;

/// All that there may be a card for, besides what the scene has.
pub struct Cards<'a> {
    pub notices: &'a [ShownNotice],
    pub verdict: Option<&'a Verdict>,
    pub activity: Option<&'a Activity>,
    /// The tab that the activity is for, if that is not the front one.
    pub other_tab: Option<&'a Title>,
    pub shows_hint: bool,
    pub offers_last_tabs: bool,
}

/// Cards that are stacked from the top or from the bottom of the canvas.
struct Stack<'a> {
    context: &'a Context,
    canvas: Rect,
    from: Align,
    height: f32,
}

impl Stack<'_> {
    fn add(&mut self, id: impl std::hash::Hash, contents: impl FnOnce(&mut Ui)) {
        let offset = vec2(0.0, self.height + MARGIN);
        let place = if self.from == Align::Min {
            self.canvas.center_top() + offset
        } else {
            self.canvas.center_bottom() - offset
        };
        let area = Area::new(Id::new(id)).pivot(Align2([Align::Center, self.from])).fixed_pos(place);
        let shown = area.fade_in(false).movable(false).show(self.context, |ui| {
            ui.set_max_width((self.canvas.width() - 4.0 * MARGIN).clamp(*WIDTHS.start(), *WIDTHS.end()));
            look::card(ui).show(ui, |ui| ui.horizontal(contents));
        });
        self.height += shown.response.rect.height() + GAP;
    }
}

/// Text that wraps so as to leave `spare` points for the buttons after it.
fn wrapped(ui: &mut Ui, text: &str, spare: f32) {
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width() - spare);
        ui.add(Label::new(text).wrap());
    });
}

fn dismiss_button(ui: &mut Ui, card: Card) -> Option<Intent> {
    ui.add(Button::new("×").frame(false)).on_hover_text("Dismiss").clicked().then_some(Intent::Dismiss(card))
}

impl Cards<'_> {
    pub fn show(&self, context: &Context, scene: &Scene, canvas: Rect) -> Vec<Intent> {
        let mut intents = Vec::new();
        let mut top = Stack { context, canvas, from: Align::Min, height: 0.0 };
        for notice in self.notices {
            context.request_repaint_after(notice.until.saturating_duration_since(Instant::now()));
            top.add(&notice.text, |ui| intents.extend(show_notice(ui, notice)));
        }
        if let Some(verdict) = self.verdict {
            top.add(verdict.to_string(), |ui| {
                wrapped(ui, &verdict.to_string(), 100.0);
                if verdict.behaviour.speed().is_some() {
                    intents.extend(scene.button(ui, TabAction::Follow, "Follow"));
                }
                intents.extend(dismiss_button(ui, Card::Verdict));
            });
        }
        if self.offers_last_tabs {
            top.add("last tabs", |ui| {
                let count = scene.last_tab_count;
                ui.label(if count == 1 {
                    "1 tab was open last time.".into()
                } else {
                    format!("{count} tabs were open last time.")
                });
                intents.extend(scene.button(ui, WindowAction::ReopenTabs, RichText::new("Reopen").strong()));
                intents.extend(dismiss_button(ui, Card::LastTabs));
            });
        }

        let mut bottom = Stack { context, canvas, from: Align::Max, height: 0.0 };
        if let Some(activity) = self.activity
            && activity.began.elapsed() > PATIENCE
            && !activity.control.is_cancelled()
        {
            bottom.add("progress", |ui| intents.extend(self.show_progress(ui, activity, scene)));
        }
        if let Some(ghost) = &scene.snapshot.ghost {
            bottom.add("paste", |ui| show_paste_controls(ui, scene, &mut intents));
            if ghost.state.rule.law() != scene.snapshot.state.rule.law() {
                bottom.add("rule", |ui| intents.extend(offer_rule(ui, ghost, scene)));
            }
        } else {
            describe_selection(context, scene, canvas);
        }
        if self.shows_hint {
            bottom.add("welcome", |ui| {
                let keys = &scene.settings.keys;
                let play = keys.hint(TabAction::Play).unwrap_or("▶".into());
                let hyperspeed = keys.hint(TabAction::Hyperspeed).unwrap_or("⚡".into());
                ui.label(format!("{play} plays, {hyperspeed} is Hyperspeed, and the mouse draws. Or"));
                intents.extend(scene.button(
                    ui,
                    WindowAction::Billion,
                    RichText::new("grow a billion cells").strong(),
                ));
                intents.extend(dismiss_button(ui, Card::Welcome));
            });
        }
        intents
    }

    fn show_progress(&self, ui: &mut Ui, activity: &Activity, scene: &Scene) -> Option<Intent> {
        let place = self.other_tab.map(|tab| format!(" in {}", tab.name)).unwrap_or_default();
        ui.label(format!("{}{place}…  {} s", activity.label, activity.began.elapsed().as_secs()));
        ui.add(
            ProgressBar::new(activity.control.progress())
                .desired_width(200.0)
                .desired_height(8.0)
                .fill(look::BLUE),
        );
        scene.button(ui, WindowAction::Stop, scene.settings.keys.with_hint("Cancel", WindowAction::Stop))
    }
}

fn show_notice(ui: &mut Ui, notice: &ShownNotice) -> Option<Intent> {
    match notice.severity {
        Severity::Information => ui.colored_label(look::GREEN, "✔"),
        Severity::Warning => ui.colored_label(look::AMBER, "⚠"),
        Severity::Error => ui.colored_label(look::RED, "⚠"),
    };
    wrapped(ui, &notice.text, 24.0);
    dismiss_button(ui, Card::Notice(notice.text.clone()))
}

fn offer_rule(ui: &mut Ui, ghost: &Clip, scene: &Scene) -> Option<Intent> {
    let rule = &ghost.state.rule;
    wrapped(
        ui,
        &format!("This pattern is for {rule}, and the rule here is {}.", scene.snapshot.state.rule),
        130.0,
    );
    ui.button("Switch the rule").clicked().then(|| Command::SetRule(rule.clone()).into())
}

fn show_paste_controls(ui: &mut Ui, scene: &Scene, intents: &mut Vec<Intent>) {
    ui.label("Click to place");
    ui.separator();
    for mode in PasteMode::ALL {
        let effect = match mode {
            PasteMode::Or => "Add its live cells",
            PasteMode::Copy => "Replace all that is under it",
            PasteMode::Xor => "Invert the cells under its live ones",
            PasteMode::And => "Keep only the cells that are alive in both",
        };
        let next = scene.settings.keys.hint(WindowAction::NextPasteMode);
        let tip = next.map_or(effect.into(), |key| format!("{effect} ({key} for the next mode)"));
        if ui
            .selectable_label(scene.choices.paste_mode == mode, format!("{mode:?}"))
            .on_hover_text(tip)
            .clicked()
        {
            intents.push(Intent::SetPasteMode(mode));
        }
    }
    ui.separator();
    intents.extend(scene.button(ui, TabAction::Transform(Symmetry::Anticlockwise), "⟲"));
    intents.extend(scene.button(ui, TabAction::Transform(Symmetry::Clockwise), "⟳"));
    intents.extend(scene.button(ui, TabAction::Transform(Symmetry::FlipX), "⬌"));
    intents.extend(scene.button(ui, TabAction::Transform(Symmetry::FlipY), "⬍"));
    intents.extend(scene.button(ui, TabAction::AdvancePiece, "+1"));
    intents.extend(scene.button(ui, WindowAction::Stop, "Cancel"));
}

/// Only painted, and not a card, so that it never takes a click from the canvas.
fn describe_selection(context: &Context, scene: &Scene, canvas: Rect) {
    let Some(rect) = &scene.snapshot.selection else { return };
    let mut text = format!("Selection: {} by {}", brief(&rect.width), brief(&rect.height));
    if let Some(count) = &scene.snapshot.selected_population {
        text += &format!(", {} alive", brief(count));
    }
    let painter = context.layer_painter(LayerId::background());
    let galley = painter.layout_no_wrap(text, FontId::proportional(12.5), look::ink(context, look::GREEN));
    let place = Align2::LEFT_BOTTOM.anchor_size(canvas.left_bottom() + vec2(14.0, -12.0), galley.size());
    painter.rect_filled(place.expand2(vec2(8.0, 5.0)), 6, context.style().visuals.window_fill);
    painter.galley(place.min, galley, look::GREEN);
}
