//! Making the edits of later generations at the start, so that one saved generation holds them all.

use num_bigint::BigUint;

use super::edits;
use super::history::History;
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::tree::{Mix, Plane};

/// Returns a start that runs into the last edit of a timeline. That has been checked by running it.
pub fn start_with_all_edits(history: &History, engine: &mut Engine, control: &Control) -> Result<Pattern> {
    let timeline = history.timeline();
    let edits: Vec<&Pattern> =
        timeline.iter().filter(|moment| moment.is_edit).map(|moment| &moment.pattern).collect();
    let [earlier @ .., last] = &edits[..] else { unreachable!("a timeline starts with an edit") };
    if earlier.is_empty() {
        return Err(Error::Invalid("there are no edits after the start".into()));
    }
    earlier
        .iter()
        .rev()
        .try_fold((*last).clone(), |later, earlier| with_edit_of(earlier, &later, engine, control))
}

/// Adds to a pattern, and takes from it, the objects that an edit added and took some generations later.
fn with_edit_of(
    earlier: &Pattern,
    edited: &Pattern,
    engine: &mut Engine,
    control: &Control,
) -> Result<Pattern> {
    let refusal = || {
        let generation = brief(&edited.generation);
        Error::Invalid(format!(
            "the edit at generation {generation} would have another future if it were made earlier"
        ))
    };
    if earlier.rule != edited.rule {
        return Err(refusal());
    }
    let store = earlier.plane.store();
    let count: BigUint = &edited.generation - &earlier.generation;
    let mut live_after =
        |pattern: &Pattern| engine.advance(pattern, &count, Stage::whole(control))?.live_plane(control);
    let unedited = live_after(earlier)?;
    let wanted = edited.live_plane(control)?;
    let earlier_form = |with: &Plane, without: &Plane| {
        let plane = store.build(control, |builder| with.mixed(builder, Mix::Minus, without))?;
        let objects = Pattern { plane, rule: earlier.rule.without_marks().unbounded(), ..earlier.clone() };
        match edits::wound_back(&objects, &count, control) {
            Err(Error::Invalid(_)) => Err(refusal()),
            outcome => outcome.map(|pattern| pattern.plane),
        }
    };
    let added = earlier_form(&wanted, &unedited)?;
    let removed = earlier_form(&unedited, &wanted)?;
    let start = store.build(control, |builder| {
        let plane = earlier.plane.painted(builder, &removed, 0)?.painted(builder, &added, 1)?;
        earlier.with_plane(builder, plane)
    })?;
    let reached = live_after(&start)?;
    let walls = [start.wall_plane(control)?, edited.wall_plane(control)?];
    let is_same = store.build(control, |builder| {
        Ok(reached.has_cells_of(builder, &wanted)? && walls[0].has_cells_of(builder, &walls[1])?)
    })?;
    if is_same { Ok(start) } else { Err(refusal()) }
}
