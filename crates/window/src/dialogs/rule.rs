//! The box for changing the rule.

use lightcone_core::editor::Command;
use lightcone_core::error::{Error, Result};
use lightcone_core::options::Options;
use lightcone_core::rule::{NAMED, NAMED_WITH_STATES, Rule, RulePlaces};
use lightcone_documents::document::Snapshot;
use num_bigint::BigInt;

use super::form::{Dialog, Form, Reading};
use crate::model::scene::Scene;

const WIDTH: f32 = 470.0;

/// A rule and its description, or why there is none.
type LookedUp = Result<(Rule, String), String>;

pub struct SetRule {
    text: String,
    places: RulePlaces,
    /// The last text that was looked up, and what was found, since a look-up may read a file.
    found: Option<(String, LookedUp)>,
}

impl SetRule {
    pub fn new(snapshot: &Snapshot, options: &Options) -> Self {
        let rule = &snapshot.pattern.rule;
        let mut places = RulePlaces::of(options);
        if let Some(path) = &snapshot.path {
            places = places.beside(path);
        }
        places.carried.extend(rule.file().filter(|file| file.is_carried).cloned());
        Self { text: rule.to_string(), places, found: None }
    }
}

fn describe(rule: &Rule, snapshot: &Snapshot) -> String {
    let mut description = rule.to_string();
    let notation = rule.unbounded().to_string();
    let mut names = NAMED.iter().chain(NAMED_WITH_STATES);
    if let Some((name, _)) = names.find(|(name, named)| *named == notation && name != named) {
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

impl Dialog for SetRule {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Rule", WIDTH);
        let Self { text, places, found } = self;
        let rule = form.field(text, |text| {
            found.take_if(|(known, _)| known != text);
            let (_, outcome) = found.get_or_insert_with(|| {
                let rule = Rule::look_up(text, places).map_err(|error| error.to_string());
                (text.into(), rule.map(|rule| (rule.clone(), describe(&rule, scene.snapshot))))
            });
            let (value, description) = outcome.clone().map_err(Error::Invalid)?;
            Ok(Reading { value, description })
        });
        for list in [NAMED, NAMED_WITH_STATES] {
            form.ui.add_space(6.0);
            form.ui.horizontal_wrapped(|ui| {
                for (name, notation) in list {
                    if ui.button(*name).on_hover_text(*notation).clicked() {
                        let grid = text.find(':').map_or("", |colon| &text[colon..]);
                        *text = format!("{notation}{grid}");
                    }
                }
            });
        }
        form.ui.weak("Also B2-a/S12, B2/S34H, 23/3/8, R2,C2,S6-9,B7-8 or a .rule file's name, with a grid such as :T100,100.");
        form.submit("Set", rule.map(|rule| Command::SetRule(rule).into()));
    }
}
