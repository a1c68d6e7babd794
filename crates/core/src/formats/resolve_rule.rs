//! From a file's cells and notes to a pattern under the rule that it will run by, saying what that loses.

use super::comment::Topic;
use super::file_rule::{HIGHEST_MARK, no_such_state};
use super::holdings::{CELLS_OUTSIDE, EXTRA_STATES, RULE_TABLE};
use super::notes::Notes;
use super::text::at_line;
use super::trailer::INLINE_PLACE;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::{Rule, WALL};
use crate::tree::{Layout, Plane, StoreLock};

pub fn resolve_rule(plane: Plane, notes: &mut Notes, store: &mut StoreLock) -> Result<Pattern> {
    let written = as_written(plane, notes, store)?;
    keep_unused_rules(notes, &written.rule)?;
    let rule = match notes.rule.replacement.clone() {
        Some(text) => notes.rule.look_up(&text)?,
        None => written.rule.clone(),
    };
    if written.rule.is_carried() && written.rule.unbounded() != rule.unbounded() {
        notes.dropped.push(RULE_TABLE);
    }
    if let Some(loss) = written.states_lost_under(&rule) {
        notes.warnings.push(format!("under {rule}, {loss}"));
        notes.dropped.push(EXTRA_STATES);
    }

    let uncropped = store.build(|builder| written.cells_under(builder, &rule))?;
    let pattern = store.build(|builder| {
        Pattern { rule: rule.clone(), ..written.clone() }.with_plane(builder, uncropped.clone())
    })?;
    if !pattern.plane.is_same_tree(&uncropped) {
        let outside = uncropped.population() - pattern.plane.population();
        notes
            .warnings
            .push(format!("{outside} of its cells lie outside the grid of {rule}, and are left out"));
        notes.dropped.push(CELLS_OUTSIDE);
    }
    Ok(pattern)
}

/// Returns the pattern under the file's own rule, which has all the cells' states. The cells may be in either layout.
fn as_written(mut plane: Plane, notes: &mut Notes, store: &mut StoreLock) -> Result<Pattern> {
    let highest = plane.states_used().last().copied().unwrap_or(0);
    let rule = if notes.rule.stated.is_none() && highest > 1 {
        guessed_rule(highest, notes)?
    } else {
        notes.rule.so_far()?
    };
    if usize::from(highest) >= rule.states() {
        if !rule.has_marks() || highest > HIGHEST_MARK {
            let line = notes.rule.stated.as_ref().map_or(1, |stated| stated.line);
            return Err(at_line(no_such_state(highest.into()), line));
        }
        let nearest = |state: u8| if state > WALL { 2 - state % 2 } else { state };
        plane = store.build(|builder| plane.restated(builder, Layout::Bytes, nearest))?;
        notes
            .warnings
            .push(format!("{rule} has no states above {WALL}, so those cells are plain live or dead ones"));
        notes.dropped.push(EXTRA_STATES);
    }
    Ok(Pattern { plane, rule, generation: notes.generation.clone() })
}

/// Chooses a rule for cells in several states that come with none. That is the caller's rule if it has enough states,
/// and otherwise LifeHistory, as is usual on the forums, or LifeSuper for higher states.
fn guessed_rule(highest: u8, notes: &mut Notes) -> Result<Rule> {
    if let Some(replacement) = notes.rule.replacement.clone() {
        let rule = notes.rule.look_up(&replacement)?;
        if usize::from(highest) < rule.states() {
            return Ok(rule);
        }
    }
    let name = if highest <= WALL { "LifeHistory" } else { "LifeSuper" };
    notes
        .warnings
        .push(format!("it names no rule, and has cells in several states, so it was taken as {name}"));
    name.parse()
}

/// Rules that followed the pattern, and do not define its own, are kept as comments.
fn keep_unused_rules(notes: &mut Notes, rule: &Rule) -> Result<()> {
    for carried in notes.rule.places.carried.clone() {
        let follows_pattern = carried.place == INLINE_PLACE;
        if follows_pattern && rule.file().is_none_or(|own| own.text != carried.text) {
            carried.text.lines().try_for_each(|line| notes.add_comment(Topic::Remark, line))?;
        }
    }
    Ok(())
}
