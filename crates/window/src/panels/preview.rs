//! What a preview's card says.

use std::collections::BTreeMap;

use egui::Color32;
use lightcone_core::circuits::{Effect, Preview};
use lightcone_core::count::brief;
use lightcone_core::velocity::compass_point;

use crate::model::look::{self, icon};

/// With more kinds of ship and heading than these, only the lanes are counted.
const MOST_NAMED: usize = 3;

pub fn mark_of(preview: &Preview) -> (&'static str, Color32) {
    match preview.effect {
        Effect::Destroys => (icon::WARNING_CIRCLE, look::RED),
        Effect::Restores if preview.left.is_empty() => (icon::CHECK_CIRCLE, look::GREEN),
        Effect::Restores | Effect::Changes => (icon::WARNING, look::AMBER),
        Effect::None => (icon::EYE, look::BLUE),
    }
}

fn departures_of(preview: &Preview) -> String {
    let mut lanes = BTreeMap::<(String, &str), usize>::new();
    for departure in &preview.departures {
        *lanes.entry((departure.species.title(), compass_point(departure.species.shift))).or_default() += 1;
    }
    if lanes.len() > MOST_NAMED {
        return format!("Spaceships leave on {} lanes.", preview.departures.len());
    }
    let clause = |((name, heading), count): ((String, &str), usize)| match count {
        1 => format!("{name} to the {heading}"),
        _ => format!("{name} to the {heading} on {count} lanes"),
    };
    match lanes.into_iter().map(clause).collect::<Vec<_>>().join(", ") {
        clauses if clauses.is_empty() => "No new spaceship leaves.".into(),
        clauses => format!("Leaving: {clauses}."),
    }
}

pub fn summary_of(preview: &Preview) -> String {
    let effect = match preview.effect {
        Effect::None => "it touches nothing",
        Effect::Restores if preview.left.is_empty() => "all is restored",
        Effect::Restores => "nothing is destroyed",
        Effect::Destroys => "what is red is destroyed",
        Effect::Changes => "it changes what is there",
    };
    let left = if preview.left.is_empty() { "" } else { ", and what is blue is left behind" };
    let generations = brief(&preview.generations.unsigned_abs().into());
    let summary = format!("Over the next {generations} generations {effect}{left}.");
    if preview.effect == Effect::Changes { summary } else { format!("{summary} {}", departures_of(preview)) }
}
