//! Showing the answer to a study of a tab's pattern.

use std::sync::Arc;

use lightcone_core::analysis::{Body, BusyPlaceFinder, Pursuit};
use lightcone_core::geom::Rect;
use lightcone_documents::document::{Answer, Notice, Scope, TakenCensus};

use super::tab::Tab;
use crate::model::split::{MOST_VIEWS, Split};
use crate::model::view::Tracking;

impl Tab {
    /// Shows an answer, or returns a notice if there is nothing to show.
    pub fn take_answer(&mut self, answer: Answer) -> Option<Notice> {
        match answer {
            Answer::Identity(identity) => self.annotations.identity = Some(*identity),
            Answer::Census(taken_census) => self.show_census(taken_census),
            Answer::FlightPlan(plan) => self.start_flight(plan),
            Answer::Pursuit(pursuit) => self.pursue(pursuit),
            Answer::BusyPlaces(places, _) if places.is_empty() => {
                return Some(Notice::information("There is nothing here but spaceships in free flight."));
            }
            Answer::BusyPlaces(places, finder) => self.show_busy_places(places, &finder),
        }
        None
    }

    /// Shows the whole pattern in the first view, and a busy place in each of the others.
    fn show_busy_places(&mut self, mut busy_places: Vec<Rect>, finder: &Arc<BusyPlaceFinder>) {
        self.stop_following();
        self.split = Split::default();
        busy_places.truncate(MOST_VIEWS - 1);
        // The views run clockwise from the top right, so the highest busy place belongs in the first.
        busy_places.sort_by(|a, b| a.y.cmp(&b.y));
        for busy_place in busy_places {
            let mut view = self.view.clone();
            view.watch(busy_place, Arc::clone(finder));
            self.split.add(view);
        }
        self.fit_to(self.snapshot.pattern.area_to_fit());
        self.view.tracking = Tracking::Fit;
    }

    /// Keeps a census, and frames the ash if the whole pattern has become that.
    pub fn show_census(&mut self, taken_census: TakenCensus) {
        if taken_census.scope == Scope::Whole {
            self.stop_following();
            self.view.wants_fit = false;
            self.fit_to(Body::of(&taken_census.census.pattern.plane, None).bounds);
        }
        self.annotations.taken_census = Some(taken_census);
    }

    fn pursue(&mut self, Pursuit { velocity, place, generation }: Pursuit) {
        self.view.centre_on(&place + &velocity.between(&generation, &self.snapshot.pattern.generation));
        self.follow(velocity);
    }
}
