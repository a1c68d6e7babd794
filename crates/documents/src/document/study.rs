//! Questions about a pattern that change nothing: what it is, what it leaves, what moves in it and where it is busy.
//!
//! A new kind of question needs a [`Study`] and an [`Answer`] here, and the window's `tabs/answers.rs` shows the answer.

use std::sync::Arc;

use lightcone_core::analysis::{
    self, BusyPlaceFinder, Census, DEFAULT_MAX_GENERATIONS, DEFAULT_SETTLING_GENERATIONS, Details, Found,
    Pursuit, Verdict, identify,
};
use lightcone_core::analysis::{FlightPlan, Itinerary, Planner};
use lightcone_core::control::Control;
use lightcone_core::editor::Editor;
use lightcone_core::engine::Engine;
use lightcone_core::error::Result;
use lightcone_core::formats::Bookmark;
use lightcone_core::geom::Rect;
use lightcone_core::objects::plane_of;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::Size;

use super::description::{CancelPolicy, Description};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Study {
    Identify,
    /// Lists the objects of the selection or the whole. The document moves to the generation at which that has settled.
    Census,
    /// Finds how fast the front of the selection, or of the whole pattern, moves.
    Pursue,
    /// Finds where the pattern has something other than spaceships in free flight.
    FindBusyPlaces,
    /// Plans a flight for a view of this size, which has `scale` pixels to a point.
    PlanFlight {
        itinerary: Itinerary,
        size: Size,
        scale: f64,
    },
}

pub enum Answer {
    Identity(Box<Identity>),
    Census(TakenCensus),
    Pursuit(Pursuit),
    /// The bounds of the busy places, with the busiest first, and what can keep track of them.
    BusyPlaces(Vec<Rect>, Arc<BusyPlaceFinder>),
    FlightPlan(FlightPlan),
}

impl Study {
    pub(super) fn describe(self) -> Description {
        let job = |progress| Description::new(progress, CancelPolicy::Freely);
        match self {
            Self::Identify => job("Identifying"),
            Self::Census => job("Settling").to("take a census"),
            Self::Pursue => job("Measuring its speed"),
            Self::FindBusyPlaces => job("Looking for the action").to("find the action"),
            Self::PlanFlight { .. } => job("Planning the flight").to("fly"),
        }
    }

    pub(super) fn answer(self, editor: &Editor, engine: &mut Engine, control: &Control) -> Result<Answer> {
        Ok(match self {
            Self::Identify => Answer::Identity(Identity::of(editor, engine, control)?.into()),
            Self::Census => Answer::Census(TakenCensus::of(editor, engine, control)?),
            Self::Pursue => Answer::Pursuit(analysis::pursue(engine, &editor.subject(control)?, control)?),
            Self::PlanFlight { itinerary, size, scale } => {
                let planner = Planner { engine, pattern: editor.pattern(), size, control };
                Answer::FlightPlan(planner.plan(itinerary, &Bookmark::all_in(editor.comments()), scale)?)
            }
            Self::FindBusyPlaces => {
                let finder = BusyPlaceFinder::new(&editor.pattern().rule)?;
                Answer::BusyPlaces(finder.busy_places(editor.pattern())?, finder.into())
            }
        })
    }
}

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

/// Returns the whole pattern to study. Hyperspeed soon spreads a pattern too wide to list. Its last edit has the same future, and is much quicker to study.
fn whole(editor: &Editor) -> &Pattern {
    const WIDEST_STUDIED_LOG2: u64 = 40;
    let now = editor.pattern();
    let is_wide = now.plane.bounds().is_some_and(|bounds| bounds.longer_side().bits() > WIDEST_STUDIED_LOG2);
    let mut edits =
        editor.history.timeline().into_iter().filter(|moment| moment.is_edit).map(|moment| &moment.pattern);
    edits.rfind(|edit| is_wide && edit.generation <= now.generation).unwrap_or(now)
}

/// Returns the selection to study, or the whole pattern if the selection has no cells, as when it has been left somewhere and forgotten.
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
    fn of(editor: &Editor, engine: &mut Engine, control: &Control) -> Result<Self> {
        let (pattern, scope) = subject(editor, control)?;
        let verdict = identify(engine, &pattern, &DEFAULT_MAX_GENERATIONS.into(), control)?;
        Ok(Self { scope, details: Details::of(engine, &pattern, &verdict, control)?, verdict })
    }
}

#[derive(Clone)]
pub struct TakenCensus {
    pub scope: Scope,
    pub census: Arc<Census>,
    /// Whether it is of a selection that had to be run by itself, so that its objects are nowhere on the pattern's timeline.
    pub is_apart: bool,
}

impl TakenCensus {
    fn of(editor: &Editor, engine: &mut Engine, control: &Control) -> Result<Self> {
        let (pattern, scope) = subject(editor, control)?;
        let census = analysis::census(engine, &pattern, &DEFAULT_SETTLING_GENERATIONS.into(), control)?;
        let is_apart = scope == Scope::Selection && census.pattern.generation != pattern.generation;
        Ok(Self { scope, census: Arc::new(census), is_apart })
    }
}

/// Returns every copy in one entry of a census.
pub fn copies_of(census: &Census, entry: usize, control: &Control) -> Result<Found> {
    let copies = &census.entries[entry].copies;
    let all = || copies.iter().flat_map(|copy| copy.cells.iter()).copied();
    let cells =
        census.pattern.plane.store().build(control, |builder| plane_of(builder, all(), &census.origin))?;
    Ok(Found { cells, count: copies.len().into() })
}

/// Returns what Identify says of an object, as lines for its comments.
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
