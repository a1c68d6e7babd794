//! The status line.

use egui::{Align, Context, FontId, Label, Layout, Pos2, RichText, Sense, TopBottomPanel, Ui};
use lightcone_core::count::{brief, brief_signed, brief_size, brief_step, raised};
use lightcone_core::geom::exp2;
use lightcone_core::pattern::Pattern;

use super::rule::common_name;
use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;
use crate::model::view::View;

/// Beyond 2 to this power, a zoom is shown as a power.
const LARGEST_PLAIN_ZOOM: f64 = 13.0;
/// A field's width is a multiple of this many points, so that its neighbours keep still as its digits change.
const WIDTH_STEP: f32 = 14.0;
const LEAST_GAP: f32 = 10.0;
const LONGEST_RULE_SHOWN: usize = 26;
const WIDTH_FOR_ALL: f32 = 1000.0;
const MEMORY_WIDTH: f32 = 110.0;

/// Writes a zoom as a ratio of cells to pixels, such as `1:16` close up and `2⁴⁰:1` from far out.
fn scale(zoom: f64) -> String {
    let log2 = zoom.abs();
    let ratio = match log2.exp2() {
        _ if log2 > LARGEST_PLAIN_ZOOM => format!("2{}", raised(log2.round() as u64)),
        ratio if ratio >= 10.0 => format!("{ratio:.0}"),
        ratio => format!("{ratio:.1}"),
    };
    let ratio = ratio.trim_end_matches(".0");
    if zoom >= 0.0 { format!("1:{ratio}") } else { format!("{ratio}:1") }
}

fn field<T>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> T) -> T {
    let start = ui.cursor().left();
    ui.weak(name);
    let outcome = value(ui);
    let width = ui.cursor().left() - start;
    ui.add_space(((width + LEAST_GAP) / WIDTH_STEP).ceil() * WIDTH_STEP - width);
    outcome
}

fn text_field(ui: &mut Ui, name: &str, text: String) {
    field(ui, name, |ui| ui.strong(text));
}

/// While a large pattern plays, its population is counted less often than the picture changes.
fn show_population(ui: &mut Ui, scene: &Scene, view: &View) {
    let snapshot = scene.snapshot;
    if snapshot.generation_on_show != snapshot.pattern.generation {
        let lagging = if view.ahead.is_some() { "This count is" } else { "This count and the picture are" };
        let generation = brief(&snapshot.pattern.generation);
        ui.strong("about")
            .on_hover_text(format!("{lagging} from generation {generation}. Pause to see it exactly."));
    }
    look::figure(ui, &snapshot.population);
}

fn rule_button(ui: &mut Ui, scene: &Scene) -> Option<Intent> {
    let rule = &scene.snapshot.pattern.rule;
    let rule = common_name(rule).map_or(rule.to_string(), |name| format!("{name} ({rule})"));
    let mut shown = rule.clone();
    if rule.chars().count() > LONGEST_RULE_SHOWN {
        shown = rule.chars().take(LONGEST_RULE_SHOWN - 2).chain(['…']).collect();
    }
    let response = ui.add(Label::new(RichText::new(shown).strong()).sense(Sense::CLICK));
    let tip = format!("{rule}\n{}", scene.settings.keys.with_hint("Click to change", WindowAction::Rule));
    response.on_hover_text(tip).clicked().then(|| WindowAction::Rule.into())
}

pub fn show(context: &Context, scene: &Scene, view: &View, pointer: Option<Pos2>) -> Option<Intent> {
    let mut intent = None;
    TopBottomPanel::bottom("status").exact_height(24.0).show(context, |ui| {
        ui.style_mut().override_font_id = Some(FontId::proportional(look::COMPACT));
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal_centered(|ui| {
            field(ui, "Generation", |ui| look::figure(ui, &scene.snapshot.generation_on_show));
            field(ui, "Population", |ui| show_population(ui, scene, view));
            intent = field(ui, "Rule", |ui| rule_button(ui, scene));
            if ui.max_rect().width() >= WIDTH_FOR_ALL {
                text_field(ui, "Step", brief_step(scene.playback.step()));
            }
            if let Some(log2) = scene.playback.speed_log2 {
                text_field(ui, "Gen/s", brief(&exp2(log2)));
            }
            text_field(ui, "Zoom", scale(view.camera.zoom()));
            if let Some(cell) = pointer.map(|pointer| view.cell(pointer)) {
                let Pattern { plane, rule, .. } = view.pattern(&scene.snapshot.pattern);
                text_field(ui, "x", brief_signed(&cell.x));
                text_field(ui, "y", brief_signed(&cell.y));
                if rule.states() > 2 && view.shows_single_cells() {
                    let label = rule.look().label(plane.state_at(&cell));
                    let state = RichText::new(label.trim_start_matches("state ")).strong();
                    field(ui, "State", |ui| ui.add(Label::new(state).truncate()));
                }
            }
            if ui.available_width() > MEMORY_WIDTH {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let tip = format!("For all tabs. The cap is {}", brief_size(scene.usage.limit));
                    ui.strong(brief_size(scene.usage.bytes)).on_hover_text(tip);
                    ui.weak("Memory");
                });
            }
        });
    });
    intent
}
