//! Questions about a pattern: what it is, and what it leaves.

use std::sync::Arc;

use lightcone_core::analysis::{
    self, Census, DEFAULT_MAX_GENERATIONS, DEFAULT_SETTLING_GENERATIONS, Details, Found, Verdict, identify,
};
use lightcone_core::control::Control;
use lightcone_core::editor::Editor;
use lightcone_core::engine::Engine;
use lightcone_core::error::Result;
use lightcone_core::objects::plane_of;
use lightcone_core::pattern::Pattern;

/// What an answer describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Selection,
    Whole,
}

impl Scope {
    pub fn title(self) -> &'static str {
        match self {
            Self::Selection => "The selection",
            Self::Whole => "The whole pattern",
        }
    }
}

/// Hyperspeed soon spreads a pattern too wide to list. Its last edit has the same future, and is much quicker to study.
fn whole(editor: &Editor) -> &Pattern {
    const WIDEST_STUDIED_LOG2: u64 = 40;
    let now = editor.pattern();
    let is_wide = now.plane.bounds().is_some_and(|bounds| bounds.longer_side().bits() > WIDEST_STUDIED_LOG2);
    let mut edits =
        editor.history.timeline().into_iter().filter(|moment| moment.is_edit).map(|moment| &moment.pattern);
    edits.rfind(|edit| is_wide && edit.generation <= now.generation).unwrap_or(now)
}

/// The selection, unless it has no cells, as when it has been left somewhere and forgotten.
fn subject(editor: &Editor, control: &Control) -> Result<(Pattern, Scope)> {
    let selected = editor.subject(control)?;
    if editor.selection().is_none() || selected.plane.is_empty() {
        return Ok((whole(editor).clone(), Scope::Whole));
    }
    Ok((selected, Scope::Selection))
}

pub struct Identity {
    pub scope: Scope,
    pub verdict: Verdict,
    pub details: Details,
}

impl Identity {
    pub(super) fn of(editor: &Editor, engine: &mut Engine, control: &Control) -> Result<Self> {
        let (pattern, scope) = subject(editor, control)?;
        let verdict = identify(engine, &pattern, &DEFAULT_MAX_GENERATIONS.into(), control)?;
        Ok(Self { scope, details: Details::of(engine, &pattern, &verdict, control)?, verdict })
    }
}

#[derive(Clone)]
pub struct TakenCensus {
    pub scope: Scope,
    pub census: Arc<Census>,
    /// It is of a selection that had to be run by itself, so its objects are nowhere on the pattern's timeline.
    pub is_apart: bool,
}

impl TakenCensus {
    pub(super) fn of(editor: &Editor, engine: &mut Engine, control: &Control) -> Result<Self> {
        let (pattern, scope) = subject(editor, control)?;
        let census = analysis::census(engine, &pattern, &DEFAULT_SETTLING_GENERATIONS.into(), control)?;
        let is_apart = scope == Scope::Selection && census.pattern.generation != pattern.generation;
        Ok(Self { scope, census: Arc::new(census), is_apart })
    }
}

/// Every copy in one entry of a census.
pub fn copies_of(census: &Census, entry: usize, control: &Control) -> Result<Found> {
    let copies = &census.entries[entry].copies;
    let all = || copies.iter().flat_map(|copy| &copy.cells).copied();
    let cells =
        census.pattern.plane.store().build(control, |builder| plane_of(builder, all(), &census.origin))?;
    Ok(Found { cells, count: copies.len().into() })
}

/// What Identify says of an object, as lines for its comments.
pub(super) fn description_of(
    object: &Pattern,
    engine: &mut Engine,
    control: &Control,
) -> Result<Vec<String>> {
    let verdict = identify(engine, object, &DEFAULT_MAX_GENERATIONS.into(), control)?;
    let details = Details::of(engine, object, &verdict, control)?;
    let lines = details.lines().into_iter().map(|(label, value)| format!("{label}: {value}"));
    Ok([details.headline(&verdict)].into_iter().chain(lines).collect())
}
