//! What is worked out in the background about a piece that is being placed: where it can snap, and its preview.

use lightcone_core::circuits::{
    Conduit, Lanes, LiftedPart, Outlet, Part, PlannedRoute, Preview, Proposal, RouteRequest,
};
use lightcone_core::control::Control;
use lightcone_core::editor::{Clip, Region};
use lightcone_core::error::Result;
use lightcone_core::geom::{Point, Rect};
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

impl Neighbourhood {
    fn round(place: &Point, pattern: &Pattern) -> Self {
        Self { pattern: pattern.clone(), area: Lanes::area_round(place) }
    }
}

impl PartialEq for Neighbourhood {
    fn eq(&self, other: &Self) -> bool {
        self.pattern.is_same(&other.pattern) && self.area == other.area
    }
}

#[derive(Clone)]
struct SelectedRegion {
    pattern: Pattern,
    region: Region,
}

impl SelectedRegion {
    fn of(snapshot: &Snapshot) -> Option<Self> {
        Some(Self { pattern: snapshot.pattern.clone(), region: snapshot.region()? })
    }
}

impl PartialEq for SelectedRegion {
    fn eq(&self, other: &Self) -> bool {
        self.pattern.is_same(&other.pattern) && self.region.is_same(&other.region)
    }
}

/// A ghost, or a selected part that can be dragged, and the pattern that it may go on.
pub struct InHand<'a> {
    /// Its cells with those of its input.
    pub ghost: &'a Clip,
    /// The cells that are placed if it does not snap.
    pub unsnapped: &'a Clip,
    pub under: &'a Pattern,
    /// How far the pointer has taken it from where those clips are.
    pub offset: Point,
}

impl InHand<'_> {
    pub fn hanging(&self) -> Rect {
        self.ghost.region.rect.moved(&self.offset)
    }
}

/// What a ghost takes, if it can snap.
enum Snappable {
    Ships(Part),
    Herschel(Conduit),
}

impl Snappable {
    fn of((ghost, rule): &(Clip, Rule), control: &Control) -> Result<Option<Self>> {
        if let Some(conduit) = Conduit::of(ghost, rule, control)? {
            return Ok(Some(Self::Herschel(conduit)));
        }
        Ok(Part::of(ghost, rule, control)?.map(Self::Ships))
    }
}

#[derive(Default)]
pub struct Lookahead {
    lifted: Latest<SelectedRegion, Option<LiftedPart>>,
    snappable: Latest<(Clip, Rule), Option<Snappable>>,
    lanes: Latest<Neighbourhood, Lanes>,
    outlet: Latest<Neighbourhood, Option<Outlet>>,
    preview: Latest<Proposal, Preview>,
    /// The lanes that the Route tool shows, and its route.
    lanes_to_route: Latest<Neighbourhood, Lanes>,
    route: Latest<RouteRequest, PlannedRoute>,
}

impl Lookahead {
    /// Collects the results of the background jobs, and returns whether any has ended.
    pub fn take_outcomes(&mut self) -> bool {
        let Self { lifted, snappable, lanes, outlet, preview, lanes_to_route, route } = self;
        [
            lanes_to_route.take_outcome(),
            route.take_outcome(),
            lifted.take_outcome(),
            snappable.take_outcome(),
            lanes.take_outcome(),
            outlet.take_outcome(),
            preview.take_outcome(),
        ]
        .contains(&true)
    }

    pub fn is_waiting(&self) -> bool {
        let Self { lifted, snappable, lanes, outlet, preview, lanes_to_route, route } = self;
        lanes_to_route.is_waiting()
            || route.is_waiting()
            || lifted.is_waiting()
            || snappable.is_waiting()
            || lanes.is_waiting()
            || outlet.is_waiting()
            || preview.is_waiting()
    }

    /// Asks whether the selection is a part. With no snapshot, it is not to snap.
    pub fn ask_about_selection(&mut self, snapshot: Option<&Snapshot>, wake: &Waker) {
        let selected = snapshot.and_then(SelectedRegion::of);
        self.lifted
            .ask(selected, wake, |asked, control| LiftedPart::of(&asked.pattern, &asked.region, control));
    }

    /// Asks what the piece in hand can snap to. If that is no conduit, it asks for the outlet near `selected` instead.
    pub fn ask_where_to_snap(
        &mut self,
        in_hand: Option<&InHand>,
        selected: Option<(&Rect, &Pattern)>,
        wake: &Waker,
    ) {
        let ghost = in_hand.map(|piece| (piece.ghost.clone(), piece.under.rule.clone()));
        self.snappable.ask(ghost, wake, Snappable::of);
        // A ghost that has just been flipped is still a part, so its lanes are kept while that is checked.
        let snappable = self.snappable.answer().and_then(|(_, answer)| answer.as_ref().ok()?.as_ref());
        let around = in_hand.map(|piece| Neighbourhood::round(&piece.hanging().centre(), piece.under));
        let for_lanes = around.clone().filter(|_| matches!(snappable, Some(Snappable::Ships(_))));
        self.lanes.ask(for_lanes, wake, |asked, control| Lanes::within(&asked.pattern, &asked.area, control));
        let for_conduit = around.filter(|_| matches!(snappable, Some(Snappable::Herschel(_))));
        let for_selection = selected.map(|(rect, pattern)| Neighbourhood::round(&rect.centre(), pattern));
        self.outlet.ask(for_selection.or(for_conduit), wake, |asked, control| {
            Outlet::within(&asked.pattern, &asked.area, control)
        });
    }

    /// Asks for the lanes near a place, and for a route.
    pub fn ask_for_route(
        &mut self,
        near: Option<(Point, &Pattern)>,
        request: Option<RouteRequest>,
        wake: &Waker,
    ) {
        let around = near.map(|(place, pattern)| Neighbourhood::round(&place, pattern));
        self.lanes_to_route
            .ask(around, wake, |asked, control| Lanes::within(&asked.pattern, &asked.area, control));
        self.route.ask(request, wake, RouteRequest::plan);
    }

    pub fn lanes_to_route(&self) -> Option<&Lanes> {
        self.lanes_to_route.answer()?.1.as_ref().ok()
    }

    /// Returns the route that was last asked for, once it is known.
    pub fn route(&self) -> Option<&Result<PlannedRoute>> {
        self.route.answer().filter(|_| !self.route.is_waiting()).map(|(_, route)| route)
    }

    pub fn ask_for_preview(&mut self, proposal: Option<Proposal>, wake: &Waker) {
        self.preview.ask(proposal, wake, Proposal::preview);
    }

    /// The snapshot's selection, once it is known to be a part.
    pub fn selected_part(&self, snapshot: &Snapshot) -> Option<&LiftedPart> {
        let (asked, Ok(part)) = self.lifted.answer()? else { return None };
        part.as_ref().filter(|_| SelectedRegion::of(snapshot).as_ref() == Some(asked))
    }

    fn snappable(&self, piece: &InHand) -> Option<&Snappable> {
        let ((ghost, rule), Ok(snappable)) = self.snappable.answer()? else { return None };
        snappable.as_ref().filter(|_| piece.ghost == ghost && piece.under.rule == *rule)
    }

    /// The piece in hand as a part, and the lanes near it, once both are known.
    pub fn part_and_lanes(&self, piece: &InHand) -> Option<(&Part, &Lanes)> {
        let Snappable::Ships(part) = self.snappable(piece)? else { return None };
        let (Neighbourhood { pattern, .. }, Ok(lanes)) = self.lanes.answer()? else { return None };
        piece.under.is_same(pattern).then_some((part, lanes))
    }

    /// The piece in hand as a conduit, and the outlet near it, once both are known.
    pub fn conduit_and_outlet(&self, piece: &InHand) -> Option<(&Conduit, &Outlet)> {
        let Snappable::Herschel(conduit) = self.snappable(piece)? else { return None };
        Some((conduit, self.outlet_of(piece.under)?))
    }

    pub fn outlet_of(&self, pattern: &Pattern) -> Option<&Outlet> {
        let (asked, Ok(outlet)) = self.outlet.answer()? else { return None };
        outlet.as_ref().filter(|_| asked.pattern.is_same(pattern))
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
