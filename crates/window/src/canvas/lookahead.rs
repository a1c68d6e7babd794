//! What is worked out in the background about a piece that is being placed: its lane, and its preview.

use lightcone_core::circuits::{Lanes, Part, Preview, Proposal};
use lightcone_core::editor::Clip;
use lightcone_core::error::Result;
use lightcone_core::geom::Rect;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_documents::document::Snapshot;
use lightcone_documents::worker::Waker;

use crate::model::latest::Latest;

#[derive(Clone)]
struct Neighbourhood {
    pattern: Pattern,
    area: Rect,
}

impl PartialEq for Neighbourhood {
    fn eq(&self, other: &Self) -> bool {
        self.pattern.is_same(&other.pattern) && self.area == other.area
    }
}

#[derive(Default)]
pub struct Lookahead {
    part: Latest<(Clip, Rule), Option<Part>>,
    lanes: Latest<Neighbourhood, Lanes>,
    preview: Latest<Proposal, Preview>,
}

impl Lookahead {
    /// Collects the results of the background jobs, and returns whether any has ended.
    pub fn take_outcomes(&mut self) -> bool {
        [self.part.take_outcome(), self.lanes.take_outcome(), self.preview.take_outcome()].contains(&true)
    }

    pub fn is_waiting(&self) -> bool {
        self.part.is_waiting() || self.lanes.is_waiting() || self.preview.is_waiting()
    }

    /// Asks for the ghost to be worked out as a part, and for the lanes near it. `hanging` is where the ghost is, or
    /// `None` if it is not to snap.
    pub fn ask_for_lanes(&mut self, snapshot: &Snapshot, hanging: Option<&Rect>, wake: &Waker) {
        let pattern = &snapshot.pattern;
        let ghost = hanging.and(snapshot.ghost.clone()).map(|ghost| (ghost, pattern.rule.clone()));
        self.part.ask(ghost, wake, |(ghost, rule), control| Part::of(ghost, rule, control));
        // A ghost that has just been flipped is still a part, so its lanes are kept while that is checked.
        let is_part = matches!(self.part.answer(), Some((_, Ok(Some(_)))));
        let around =
            |rect: &Rect| Neighbourhood { pattern: pattern.clone(), area: Lanes::area_round(&rect.centre()) };
        let neighbourhood = hanging.filter(|_| is_part).map(around);
        self.lanes
            .ask(neighbourhood, wake, |asked, control| Lanes::within(&asked.pattern, &asked.area, control));
    }

    pub fn ask_for_preview(&mut self, proposal: Option<Proposal>, wake: &Waker) {
        self.preview.ask(proposal, wake, Proposal::preview);
    }

    /// The snapshot's ghost as a part, and the lanes near it, once both are known.
    pub fn part_and_lanes(&self, snapshot: &Snapshot) -> Option<(&Part, &Lanes)> {
        let ((ghost, rule), Ok(Some(part))) = self.part.answer()? else { return None };
        let (Neighbourhood { pattern, .. }, Ok(lanes)) = self.lanes.answer()? else { return None };
        let is_same_part = snapshot.ghost.as_ref() == Some(ghost) && snapshot.pattern.rule == *rule;
        (is_same_part && snapshot.pattern.is_same(pattern)).then_some((part, lanes))
    }

    /// Returns the latest preview, unless it is overdue. It may be a moment behind the pointer, which is calmer than
    /// flickering.
    pub fn preview(&self) -> Option<&Result<Preview>> {
        self.preview.answer().filter(|_| !self.preview.is_overdue()).map(|(_, preview)| preview)
    }

    pub fn is_preview_overdue(&self) -> bool {
        self.preview.is_overdue()
    }
}
