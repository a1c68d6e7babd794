//! What a preview's card says.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::Color32;
use egui_phosphor::regular as icon;
use lightcone_core::circuits::{Crowding, Departure, Effect, Preview};
use lightcone_core::count::brief;
use lightcone_core::objects::Species;
use lightcone_core::velocity::compass_point;

use crate::model::look;

/// With more kinds of object, or more lanes, than these in one clause, they are only counted.
const MOST_NAMED: usize = 3;

/// Returns the card's icon and its colour. It is green only if all is proved to be restored, with no condition.
pub fn mark_of(preview: &Preview) -> (&'static str, Color32) {
    match preview.effect {
        Effect::Destroys => (icon::WARNING_CIRCLE, look::RED),
        Effect::Changes => (icon::WARNING, look::AMBER),
        Effect::Restores if preview.is_proved && preview.herschel_at.is_none() => {
            (icon::CHECK_CIRCLE, look::GREEN)
        }
        Effect::Restores | Effect::None => (icon::EYE, look::BLUE),
    }
}

fn plural(name: &str) -> Option<String> {
    match name {
        "loaf" => Some("loaves".into()),
        _ if name.ends_with("spaceship") && !name.contains(" of ") => Some(format!("{name}s")),
        _ if name.contains(' ') || name.ends_with(['s', 'x', 'y', 'f']) => None,
        _ => Some(format!("{name}s")),
    }
}

fn counted(name: &str, count: usize) -> String {
    match plural(name) {
        _ if count == 1 => name.into(),
        Some(plural) => format!("{count} {plural}"),
        None => format!("{count} × {name}"),
    }
}

/// Names some objects, as in "2 blocks and beehive".
fn listed<'a>(objects: impl IntoIterator<Item = &'a Arc<Species>>) -> String {
    listed_names(objects.into_iter().map(|species| species.title()))
}

pub fn listed_names(names: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    if counts.len() > MOST_NAMED {
        return counted("object", counts.values().sum());
    }
    Vec::from_iter(counts.iter().map(|(name, count)| counted(name, *count))).join(" and ")
}

/// Names the ships of some lanes, and says whether that is more than one ship.
fn ships_of(lanes: &[Departure]) -> (String, bool) {
    if lanes.iter().all(|lane| lane.is_single) {
        return (listed(lanes.iter().map(|lane| &lane.species)), lanes.len() > 1);
    }
    let name = lanes[0].species.title();
    let is_one_kind = lanes.iter().all(|lane| lane.species.title() == name);
    (plural(&name).filter(|_| is_one_kind).unwrap_or("spaceships".into()), true)
}

fn clause_of_departures(lanes: &[Departure]) -> String {
    let (ships, are_several) = ships_of(lanes);
    let verb = if are_several { "leave" } else { "leaves" };
    if lanes.len() > MOST_NAMED {
        return format!("{ships} {verb} on {} lanes", lanes.len());
    }
    let mut headings: Vec<&str> = lanes.iter().map(|lane| compass_point(lane.species.shift)).collect();
    headings.sort_unstable();
    headings.dedup();
    format!("{ships} {verb} to the {}", headings.join(" and "))
}

/// Lists what is removed and made, and which ships leave.
fn clauses_of(preview: &Preview) -> Vec<String> {
    let remains = &preview.remains;
    let mut clauses = Vec::new();
    for (objects, fate) in [
        (&remains.removed, "removed"),
        (&remains.removed_anyway, "removed as it would be without this"),
        (&remains.prevented, "no longer made"),
        (&remains.made, "made"),
    ] {
        clauses.extend((!objects.is_empty()).then(|| format!("{} {fate}", listed(objects))));
    }
    if remains.idled > 0 && preview.stopped_period.is_none() {
        clauses.push(format!("{} further on no longer reached", counted("object", remains.idled)));
    }
    if !preview.taken.is_empty() && (preview.effect != Effect::Restores || preview.departures.is_empty()) {
        clauses.push(format!("{} stopped", ships_of(&preview.taken).0));
    }
    if !preview.departures.is_empty() {
        clauses.push(clause_of_departures(&preview.departures));
    }
    clauses
}

fn headline_of(preview: &Preview) -> Option<String> {
    let generation = |time: i64| brief(&(&preview.start + time.unsigned_abs()));
    if let Some(time) = preview.fails_at.filter(|_| preview.effect == Effect::Destroys) {
        let ships = preview
            .taken
            .first()
            .and_then(|lane| plural(&lane.species.title()))
            .unwrap_or("spaceships".into());
        let why = match preview.crowding {
            Some(Crowding::TooOften { interval, repeat_time }) => {
                format!(": {ships} come every {interval}, and it needs {repeat_time}")
            }
            Some(Crowding::OutOfStep { interval, period }) => {
                format!(": {ships} come every {interval}, and it needs a multiple of {period}")
            }
            None => String::new(),
        };
        return Some(format!("It fails at generation {}{why}.", generation(time)));
    }
    if let Some(period) = preview.stopped_period {
        return Some(format!("The pattern no longer repeats every {period} generations."));
    }
    let herschel = preview.herschel_at.map(|time| {
        format!("a conduit takes the Herschel that comes out at generation {}", generation(time))
    });
    match (preview.effect, herschel) {
        (Effect::Restores, None) => Some("All is restored.".into()),
        (Effect::Restores, Some(herschel)) => Some(format!("All is restored, once {herschel}.")),
        (Effect::None, None) => Some("It touches nothing.".into()),
        (Effect::None, Some(herschel)) => Some(format!("It touches nothing, once {herschel}.")),
        (_, Some(herschel)) => Some(format!("This supposes that {herschel}.")),
        (_, None) => clauses_of(preview).is_empty().then(|| "It changes what is there.".into()),
    }
}

pub fn summary_of(preview: &Preview) -> String {
    let mut sentences = Vec::from_iter(headline_of(preview));
    let clauses = clauses_of(preview);
    // Once the cause of a failure is known, a list of the wreckage would only bury it.
    if !clauses.is_empty() && preview.crowding.is_none() {
        sentences.push(look::sentence(&clauses.join(", ")));
    }
    if !preview.is_proved {
        let generations = brief(&preview.generations.unsigned_abs().into());
        sentences.push(format!("That is nearby, over the next {generations} generations."));
    }
    sentences.join(" ")
}
