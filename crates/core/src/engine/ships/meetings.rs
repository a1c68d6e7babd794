//! Saying when a held ship will next come into contact with another, or with a claimed square.

use std::ops::RangeInclusive;

use ahash::AHashSet;
use slab::Slab;

use super::lanes::{Approach, Course, Lanes};
use super::shapes::{HEADINGS, PASS, PERIOD, ShipPhases};
use crate::geom::Cell;

/// The pass of something that will not happen.
pub const NEVER: i64 = i64::MAX;
/// The side of a claimed square.
pub const CLAIM_SIDE: i64 = 16;
/// The heading given to claimed squares, which are treated as boxes that do not move.
const STILL: usize = HEADINGS.len();

/// A ship, as the box round it.
#[derive(Clone, Copy)]
pub struct ShipBox {
    pub heading: usize,
    /// The box's top-left corner at generation 0, in quarters of a cell.
    pub corner: Cell,
}

pub struct Meetings {
    /// The approach for each pair of headings, indexed by the heading of a box and then by that of its targets.
    approaches: [[Approach; STILL + 1]; STILL + 1],
    /// The targets on their lanes, indexed by the heading of a box and then by that of its targets. They are kept only
    /// for boxes of the headings in use.
    lanes: [[Lanes; STILL + 1]; STILL],
    /// The headings of all the ships so far, and their opposites.
    headings_in_use: Vec<usize>,
    boxes: Slab<ShipBox>,
    /// The corner of each claimed square, in quarters.
    claims: Vec<Cell>,
    claimed: AHashSet<Cell>,
}

fn opposite(heading: usize) -> usize {
    heading ^ 1
}

fn passes(generations: RangeInclusive<i64>) -> RangeInclusive<i64> {
    generations.start().div_euclid(PASS)..=generations.end().div_euclid(PASS)
}

impl Meetings {
    pub fn new(shapes: &ShipPhases) -> Self {
        let course = |heading: usize| match HEADINGS.get(heading) {
            Some(&velocity) => Course { velocity, size: shapes.box_size(heading) },
            None => Course { velocity: Cell::default(), size: Cell::new(1, 1) * ((CLAIM_SIDE - 1) * PERIOD) },
        };
        let courses: [Course; STILL + 1] = std::array::from_fn(course);
        let gap = shapes.contact * PERIOD;
        Self {
            approaches: courses.map(|own| courses.map(|targets| Approach::new(own, targets, gap))),
            lanes: Default::default(),
            headings_in_use: Vec::new(),
            boxes: Slab::new(),
            claims: Vec::new(),
            claimed: AHashSet::new(),
        }
    }

    /// The memory that a ship or a claim takes while this many headings are in use.
    pub fn bytes_of_a_box(headings: usize) -> usize {
        headings * Lanes::KEY_BYTES + 2 * size_of::<ShipBox>()
    }

    pub fn bytes(&self) -> usize {
        (self.boxes.len() + self.claims.len()) * Self::bytes_of_a_box(self.headings_in_use.len())
    }

    /// Starts keeping the lanes that ships of a heading, and of its opposite, need.
    fn use_heading(&mut self, new: usize) {
        if self.headings_in_use.contains(&new) {
            return;
        }
        for heading in [new, opposite(new)] {
            self.headings_in_use.push(heading);
            let approaches = &self.approaches[heading];
            for targets in (0..STILL).filter(|targets| *targets != heading) {
                let boxes = self.boxes.iter().filter(|(_, ship_box)| ship_box.heading == targets);
                let keys = boxes.map(|(ship, ship_box)| approaches[targets].key(ship_box.corner, ship));
                self.lanes[heading][targets].0 = keys.collect();
            }
            let keys =
                self.claims.iter().enumerate().map(|(claim, corner)| approaches[STILL].key(*corner, claim));
            self.lanes[heading][STILL].0 = keys.collect();
        }
    }

    /// Takes in the first ships, which are numbered from 0. This is quicker than adding them one by one.
    pub fn start_with(&mut self, boxes: impl Iterator<Item = ShipBox>) {
        self.boxes = boxes.enumerate().collect();
        for ship in 0..self.boxes.len() {
            self.use_heading(self.boxes[ship].heading);
        }
    }

    pub fn add(&mut self, ship_box: ShipBox) -> usize {
        self.use_heading(ship_box.heading);
        let ship = self.boxes.insert(ship_box);
        for &other in self.headings_in_use.iter().filter(|other| **other != ship_box.heading) {
            let key = self.approaches[other][ship_box.heading].key(ship_box.corner, ship);
            self.lanes[other][ship_box.heading].0.insert(key);
        }
        ship
    }

    pub fn remove(&mut self, ship: usize) {
        let ship_box = self.boxes.remove(ship);
        for &other in self.headings_in_use.iter().filter(|other| **other != ship_box.heading) {
            let key = self.approaches[other][ship_box.heading].key(ship_box.corner, ship);
            self.lanes[other][ship_box.heading].0.remove(&key);
        }
    }

    /// Returns the first pass, from `now` on, in which a ship is in contact with another, and that other's number. The
    /// pass is [`NEVER`] if there is none.
    pub fn next_meeting(&self, ship: usize, now: i64) -> (i64, usize) {
        let ShipBox { heading, corner } = self.boxes[ship];
        let mut first = (NEVER, ship);
        for &targets in self.headings_in_use.iter().filter(|targets| **targets != heading) {
            let approach = &self.approaches[heading][targets];
            self.lanes[heading][targets].visit_ahead(approach, corner, now * PASS, |other| {
                let contact = passes(approach.generations(corner, self.boxes[other].corner));
                let is_to_come = *contact.end() >= now;
                if is_to_come {
                    first = first.min((now.max(*contact.start()), other));
                }
                is_to_come
            });
        }
        first
    }

    /// Whether a new ship would be in contact with one of its own heading, as it then would be for ever.
    pub fn is_crowded(&self, ShipBox { heading, corner }: ShipBox) -> bool {
        let approach = &self.approaches[heading][heading];
        let own_key = approach.key(corner, 0);
        let mut is_crowded = false;
        self.lanes[opposite(heading)][heading].visit_ahead(approach, corner, 0, |other| {
            let other = self.boxes[other].corner;
            is_crowded |= approach.touches(corner, other);
            approach.key(other, 0).distance > own_key.distance - approach.contact_distance
        });
        is_crowded
    }

    /// The first run of passes, from `now` on, in which a ship is in contact with a claimed square.
    pub fn next_claim(&self, ship: usize, now: i64) -> RangeInclusive<i64> {
        let ShipBox { heading, corner } = self.boxes[ship];
        let approach = &self.approaches[heading][STILL];
        let mut first = NEVER..=NEVER;
        self.lanes[heading][STILL].visit_ahead(approach, corner, now * PASS, |claim| {
            let contact = passes(approach.generations(corner, self.claims[claim]));
            let is_to_come = *contact.end() >= now;
            if is_to_come && contact.start() < first.start() {
                first = contact;
            }
            is_to_come
        });
        first
    }

    /// Claims the square in this column and row. If that is new, `is_enough` is shown the ships that will come
    /// into contact with it, and the pass in which each will, in order on each lane until it returns true.
    pub fn claim(&mut self, place: Cell, now: i64, mut is_enough: impl FnMut(usize, i64) -> bool) {
        if !self.claimed.insert(place) {
            return;
        }
        let corner = place * (CLAIM_SIDE * PERIOD);
        for &heading in &self.headings_in_use {
            let key = self.approaches[heading][STILL].key(corner, self.claims.len());
            self.lanes[heading][STILL].0.insert(key);
            // A box that stands still meets the ships of a lane in the same order as a ship that comes head-on does.
            let approach = &self.approaches[STILL][heading];
            self.lanes[opposite(heading)][heading].visit_ahead(approach, corner, now * PASS, |ship| {
                let contact = passes(approach.generations(corner, self.boxes[ship].corner));
                *contact.end() >= now && is_enough(ship, *contact.start())
            });
        }
        self.claims.push(corner);
    }

    pub fn forget_claims(&mut self) {
        self.claims.clear();
        self.claimed.clear();
        for lanes in &mut self.lanes {
            lanes[STILL] = Lanes::default();
        }
    }

    /// The ships behind one on its lane, nearest first.
    pub fn followers(&self, ship: usize) -> impl Iterator<Item = usize> {
        let ShipBox { heading, corner } = self.boxes[ship];
        let key = self.approaches[opposite(heading)][heading].key(corner, ship);
        self.lanes[opposite(heading)][heading].behind(key)
    }
}
