//! The one place in which the rule is changed: by typing it, by picking a well-known one, or case by case.

use egui::{ComboBox, Id, Key, TextEdit, Ui};
use lightcone_core::editor::Command;
use lightcone_core::rule::{NAMED, NAMED_WITH_STATES, Rule, RulePlaces};
use lightcone_documents::document::{Identity, Snapshot};
use num_bigint::BigInt;

use super::rule_explorer::Explorer;
use crate::model::action::TabAction;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;
use crate::model::sides::Side;

/// A rule and its description, or why there is none.
type LookedUp = Result<(Rule, String), String>;

#[derive(Default)]
pub struct RulePanel {
    text: String,
    /// The rule that the text was last filled in from.
    filled_from: Option<Rule>,
    /// The last text that was looked up, and what was found, since a look-up may read a file.
    found: Option<(String, LookedUp)>,
    /// The panel has just been asked for, so what is typed next is a rule.
    pub wants_focus: bool,
    explorer: Explorer,
}

/// The name that people know a rule by, if it has one besides its notation.
pub fn common_name(rule: &Rule) -> Option<&'static str> {
    let notation = rule.unbounded().to_string();
    let mut names = NAMED.iter().chain(NAMED_WITH_STATES);
    names.find(|(name, named)| *named == notation && name != named).map(|(name, _)| *name)
}

fn describe(rule: &Rule, snapshot: &Snapshot) -> String {
    let mut description = rule.to_string();
    if let Some(name) = common_name(rule) {
        description += &format!(" ({name})");
    }
    if rule.states() > 2 {
        description += &format!(", with {} states", rule.states());
    }
    if let Some(loss) = snapshot.pattern.states_lost_under(rule) {
        description += &format!(". Under it, {loss}");
    }
    if let Some(grid) = rule.grid()
        && snapshot.pattern.plane.bounds().is_some_and(|bounds| grid.margin(&bounds) < BigInt::ZERO)
    {
        description += ". Cells outside this grid will be removed.";
    }
    description
}

fn look_up(text: &str, scene: &Scene) -> LookedUp {
    let snapshot = scene.snapshot;
    let mut places = RulePlaces::of(&scene.environment.options);
    if let Some(path) = &snapshot.path {
        places = places.beside(path);
    }
    places.carried.extend(snapshot.pattern.rule.file().filter(|file| file.is_carried).cloned());
    let rule = Rule::look_up(text, &places).map_err(|error| error.to_string())?;
    let description = describe(&rule, snapshot);
    Ok((rule, description))
}

impl RulePanel {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, identity: Option<&Identity>) -> Vec<Intent> {
        let rule = &scene.snapshot.pattern.rule;
        if self.wants_focus || self.filled_from.as_ref() != Some(rule) {
            self.text = rule.to_string();
            self.filled_from = Some(rule.clone());
            self.found = None;
        }
        ui.label("The rule says when cells are born and die. Life is B3/S23: Born with 3 neighbours, Surviving with 2 or 3.");
        let mut intents = self.show_field(ui, scene);
        intents.extend(self.show_well_known(ui, scene));
        if rule.has_marks() || rule.history_form().is_some() {
            let toggle = ui.checkbox(&mut rule.has_marks(), "Mark where cells have lived");
            let tip = scene.settings.keys.tooltip(TabAction::ToggleHistory.into());
            intents.extend(toggle.on_hover_text(tip).clicked().then(|| TabAction::ToggleHistory.into()));
        }
        ui.separator();
        intents.extend(self.explorer.show(ui, rule, identity));
        intents
    }

    /// Shows the field in which a rule is typed. As in a box, Enter sets the rule and closes the panel, and Esc only
    /// closes it.
    fn show_field(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let line =
            TextEdit::singleline(&mut self.text).id(Id::new("rule")).desired_width(f32::INFINITY).margin(6);
        let field = ui.add(line).on_hover_text(
            "Also B2-a/S12, B2/S34H, 23/3/8, R2,C2,S6-9,B7-8 or a .rule file's name, with a grid such as :T100,100.",
        );
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            look::select_all(ui.ctx(), field.id);
        }
        self.found.take_if(|(known, _)| *known != self.text);
        let (_, found) = self.found.get_or_insert_with(|| (self.text.clone(), look_up(&self.text, scene)));

        let ends_with = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (is_entered, is_escaped) = (ends_with(Key::Enter), ends_with(Key::Escape));
        let mut intents = Vec::new();
        match found {
            Ok((rule, description)) => {
                ui.weak(&*description);
                let is_new = Some(&*rule) != self.filled_from.as_ref();
                if is_entered || (is_new && ui.button("Use this rule").clicked()) {
                    intents.push(Command::SetRule(rule.clone()).into());
                }
            }
            Err(why) => {
                ui.colored_label(look::ink(ui.ctx(), look::RED), look::sentence(why));
                if is_entered {
                    field.request_focus();
                }
            }
        }
        if is_escaped || (is_entered && found.is_ok()) {
            intents.push(Intent::CloseSide(Side::Rule));
        }
        intents
    }

    fn show_well_known(&self, ui: &mut Ui, scene: &Scene) -> Option<Intent> {
        let grid = self.text.find(':').map_or("", |colon| &self.text[colon..]);
        let mut chosen = None;
        ComboBox::from_id_salt("well-known rules").selected_text("Well-known rules").height(320.0).show_ui(
            ui,
            |ui| {
                for (name, notation) in NAMED.iter().chain(NAMED_WITH_STATES) {
                    if ui.selectable_label(false, *name).on_hover_text(*notation).clicked() {
                        chosen = Some(look_up(&format!("{notation}{grid}"), scene));
                    }
                }
            },
        );
        Some(match chosen? {
            Ok((rule, _)) => Command::SetRule(rule).into(),
            Err(why) => Intent::Notify(lightcone_documents::document::Notice::error(why)),
        })
    }
}
