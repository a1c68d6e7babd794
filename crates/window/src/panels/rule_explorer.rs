//! The rule explorer: a picture for each case of birth or survival, which a click turns on or off.

use egui::{Button, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use lightcone_core::editor::Command;
use lightcone_core::rule::{Rule, Transition, bit};
use lightcone_documents::document::Identity;

use crate::model::intent::Intent;
use crate::model::look;

const MOST_RECENT: usize = 6;
/// The width of one cell in a case's picture, in points.
const CELL: f32 = 6.0;
/// The margin round the nine cells of a case's picture, in points.
const PADDING: f32 = 3.0;
/// A random rule has no birth with fewer neighbours than this, since such rules explode.
const FEWEST_FOR_BIRTH: usize = 3;
/// The chance that a random rule has any given birth with exactly `FEWEST_FOR_BIRTH` neighbours.
const FIRST_BIRTH_CHANCE: f32 = 0.85;
/// The chance that a random rule has any given survival, or birth with more than `FEWEST_FOR_BIRTH` neighbours.
const OTHER_CHANCE: f32 = 0.3;

/// A transition, as the rule and the identified pattern have it.
#[derive(Clone, Copy)]
struct Case {
    transition: Transition,
    is_on: bool,
    /// Whether switching this transition would change the pattern that was identified.
    is_needed: bool,
}

impl Case {
    fn name(&self) -> String {
        let Transition { is_survival, count, letter, .. } = self.transition;
        format!(
            "{}{count}{}",
            if is_survival { 'S' } else { 'B' },
            letter.map(String::from).unwrap_or_default()
        )
    }

    fn may_be_random(&self) -> bool {
        self.transition.is_survival || self.transition.count >= FEWEST_FOR_BIRTH
    }
}

#[derive(Default)]
pub struct Explorer {
    /// The rules that the explorer has changed from, with the latest first.
    recent: Vec<Rule>,
}

fn cases_of(rule: &Rule, identity: Option<&Identity>) -> Option<Vec<Case>> {
    let own = rule.transitions()?;
    let range = identity.and_then(|identity| identity.details.rules.as_ref());
    let bounds: Vec<_> =
        range.into_iter().flatten().filter_map(|name| name.parse::<Rule>().ok()?.transitions()).collect();
    let case = |&(transition, is_on): &(Transition, bool)| {
        let is_needed = bounds.len() == 2 && bounds.iter().all(|bound| bound.contains(&(transition, is_on)));
        Case { transition, is_on, is_needed }
    };
    Some(own.iter().map(case).collect())
}

fn turn_one_at_random(cases: &mut [Case], may_turn: impl Fn(&Case) -> bool) {
    let candidates: Vec<&mut Case> =
        cases.iter_mut().filter(|case| case.may_be_random() && may_turn(case)).collect();
    if let Some(case) = fastrand::choice(candidates) {
        case.is_on = !case.is_on;
    }
}

fn randomise(cases: &mut [Case]) {
    for case in cases {
        let is_first_birth = !case.transition.is_survival && case.transition.count == FEWEST_FOR_BIRTH;
        let chance = if is_first_birth { FIRST_BIRTH_CHANCE } else { OTHER_CHANCE };
        case.is_on = case.may_be_random() && fastrand::f32() < chance;
    }
}

impl Explorer {
    pub fn show(&mut self, ui: &mut Ui, rule: &Rule, identity: Option<&Identity>) -> Option<Intent> {
        let Some(mut cases) = cases_of(rule, identity) else {
            ui.weak(
                "Only a two-state rule of birth and survival, such as Life, can be changed case by case.",
            );
            return None;
        };
        let has_range = cases.iter().any(|case| case.is_needed);
        let living = |cases: &[Case]| -> Vec<Transition> {
            cases.iter().filter(|case| case.is_on).map(|case| case.transition).collect()
        };
        let before = living(&cases);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            if ui.button("Random").clicked() {
                randomise(&mut cases);
            }
            if ui
                .button("Near")
                .on_hover_text("Switch one birth or survival condition, chosen at random")
                .clicked()
            {
                turn_one_at_random(&mut cases, |_| true);
            }
            let keep = ui
                .add_enabled(has_range, Button::new("Keep it"))
                .on_hover_text("Switch one condition at random, but none that the identified pattern needs");
            if keep.on_disabled_hover_text("First identify a spaceship or an oscillator").clicked() {
                turn_one_at_random(&mut cases, |case| !case.is_needed);
            }
            ui.add_enabled_ui(!self.recent.is_empty(), |ui| {
                ui.menu_button("Recent", |ui| {
                    chosen = self.recent.iter().find(|rule| ui.button(rule.to_string()).clicked()).cloned()
                });
            });
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.weak("Each picture is a cell with its neighbours. Click one to switch that birth (B) or survival (S).");
            if has_range {
                ui.weak("What was identified needs those with an amber edge to stay as they are.");
            }
            let is_same_row = |a: &Case, b: &Case| {
                (a.transition.is_survival, a.transition.count)
                    == (b.transition.is_survival, b.transition.count)
            };
            for row in cases.chunk_by_mut(is_same_row) {
                show_row(ui, row);
            }
        });
        let after = living(&cases);
        let chosen = chosen.or_else(|| (after != before).then(|| rule.with_transitions(&after))?)?;
        self.recent.retain(|known| known != rule);
        self.recent.insert(0, rule.clone());
        self.recent.truncate(MOST_RECENT);
        Some(Command::SetRule(chosen).into())
    }
}

/// Shows the cases with one count of neighbours, after a button that switches them all.
fn show_row(ui: &mut Ui, row: &mut [Case]) {
    ui.horizontal_top(|ui| {
        let are_all_on = row.iter().all(|case| case.is_on);
        let whole = Case { transition: Transition { letter: None, ..row[0].transition }, ..row[0] };
        if ui.add(Button::new(whole.name()).selected(are_all_on).min_size(vec2(34.0, 0.0))).clicked() {
            row.iter_mut().for_each(|case| case.is_on = !are_all_on);
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            for case in row {
                case.is_on ^= show_picture(ui, case);
            }
        });
    });
}

/// Shows the picture of one case, and returns whether it has been clicked.
fn show_picture(ui: &mut Ui, case: &Case) -> bool {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(3.0 * CELL + 2.0 * PADDING), Sense::CLICK);
    let label = format!("Case {}", case.name());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, case.is_on, &label));
    let visuals = ui.visuals();
    let (fill, ink) = match case.is_on {
        true => (visuals.selection.bg_fill, visuals.selection.stroke.color),
        false => (visuals.extreme_bg_color, visuals.weak_text_color().gamma_multiply(0.6)),
    };
    let edge = match case.is_needed {
        true => Stroke::new(1.5, look::ink(ui.ctx(), look::AMBER)),
        false => Stroke::new(1.0, if response.hovered() { look::BLUE } else { visuals.window_stroke.color }),
    };
    ui.painter().rect(rect, 3, fill, edge, StrokeKind::Inside);
    for place in (0..9).filter(|place| case.transition.cells & bit::NW >> place != 0) {
        let corner =
            rect.min + Vec2::splat(PADDING + 0.5) + vec2((place % 3) as f32, (place / 3) as f32) * CELL;
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(CELL - 1.0)), 0, ink);
    }
    response.on_hover_text(case.name()).clicked()
}
