//! The Route tool's card, and its box for an exact delay.

use egui::{RichText, Ui};
use lightcone_core::circuits::PlannedRoute;
use lightcone_core::circuits::routes::LONGEST_DELAY;
use lightcone_core::count::{brief, parse_count};
use lightcone_core::editor::{Command, PasteMode};
use lightcone_core::error::{Error, Result};

use super::verdict::listed_names;
use crate::dialogs::form::{Dialog, Form, Reading};
use crate::model::annotations::RouteEnds;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

const WIDTH: f32 = 400.0;

/// Says what to click next, or what has been found.
pub fn show_route(ui: &mut Ui, ends: &RouteEnds, outcome: Option<&Result<PlannedRoute>>) -> Vec<Intent> {
    let mut intents = Vec::new();
    match (ends.places.len(), outcome) {
        (0, _) => _ = ui.label("Click a glider, or its blue lane, where the route should start."),
        (1, _) => _ = ui.label("Now click the lane, or the part, that the glider should go to."),
        (_, None) => _ = ui.label("Looking for a route…"),
        (_, Some(Err(error))) => _ = ui.label(look::sentence(&error.to_string())),
        (_, Some(Ok(PlannedRoute { clip: None, .. }))) => _ = ui.label("The glider gets there already."),
        (_, Some(Ok(PlannedRoute { clip: Some(clip), in_the_way, parts, delay, .. }))) => {
            let delay = brief(&delay.unsigned_abs().into());
            ui.label(format!(
                "With {}, the glider gets there in {delay} generations.",
                listed_names(parts.iter().cloned())
            ));
            if ui.button(RichText::new("Place it").strong()).clicked() {
                intents.push(
                    Command::PlaceSnapped {
                        clip: Box::new(clip.clone()),
                        mode: PasteMode::Or,
                        in_the_way: in_the_way.clone(),
                    }
                    .into(),
                );
            }
        }
    }
    if ends.places.len() == 2 && ui.button("Exact delay…").clicked() {
        let simplest = outcome.and_then(|outcome| outcome.as_ref().ok()).map(|route| route.delay);
        intents.push(Intent::AskForDelay(ends.delay.or(simplest)));
    }
    intents
}

pub struct DelayBox(String);

impl DelayBox {
    pub fn new(delay: Option<i64>) -> Self {
        Self(delay.map(|delay| delay.to_string()).unwrap_or_default())
    }
}

impl Dialog for DelayBox {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("The route's delay", WIDTH);
        let delay = form.field(&mut self.0, |text| {
            let description =
                "The generations from one end to the other. Leave it empty for the simplest route.".into();
            if text.trim().is_empty() {
                return Ok(Reading { value: None, description });
            }
            let delay = i64::try_from(parse_count(text)?).ok().filter(|delay| *delay <= LONGEST_DELAY);
            let delay =
                delay.ok_or_else(|| Error::Limit("a route can take at most 2^20 generations".into()))?;
            Ok(Reading { value: Some(delay), description })
        });
        form.submit("Find a route", delay.map(Intent::SetDelay));
    }
}
