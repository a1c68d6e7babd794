//! Which of many moving boxes another one will come to, and when. All lengths here are in quarters of a cell.
//!
//! Seen from a box of one heading, all those of another move the same way. So each keeps to a line, its *lane*,
//! and only the few lanes that pass close to the box matter. On each of those, the nearest comes first.
//!
//! ```text
//!           lane 2  . . . . . . b . . . . . b
//!   +---+   lane 1  . . . b . . . . b . .        <- how they move, seen from a
//!   | a |   lane 0  . . . . . . . . . . . b
//!   +---+   lane -1 . . . . . b . .
//! ```

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::geom::{Bounds, Cell};

/// What all the boxes of one heading have in common.
#[derive(Clone, Copy)]
pub struct Course {
    /// How far a box moves in one generation, in quarters of a cell.
    pub velocity: Cell,
    /// The offset from a box's top-left corner to the opposite one, in quarters of a cell.
    pub size: Cell,
}

/// How a box on one course comes to those on another, its *targets*. A box is given by its corner at generation 0.
pub struct Approach {
    /// The box's velocity minus that of its targets.
    closing: Cell,
    /// The direction of the lanes, as a vector in its lowest terms.
    direction: Cell,
    /// The places, counted from the box's corner, at which a target's corner makes contact.
    contact: Bounds,
    /// The lanes that pass through `contact`, counted from the box's own lane.
    contact_lanes: RangeInclusive<i64>,
    /// The least distance along the lanes of any place in `contact`, counted from the box's corner.
    pub contact_distance: i64,
}

fn lane_of(direction: Cell, corner: Cell) -> i64 {
    direction.x * corner.y - direction.y * corner.x
}

fn distance_of(direction: Cell, corner: Cell) -> i64 {
    direction.x * corner.x + direction.y * corner.y
}

impl Approach {
    /// Works out how a box on the course `own` comes to boxes on the course `targets`. Two boxes are in contact while
    /// they are at most `gap` apart.
    pub fn new(own: Course, targets: Course, gap: i64) -> Self {
        let closing = own.velocity - targets.velocity;
        // Boxes of one course never move against each other, and are put in the order that they fly in.
        let along = if closing == Cell::default() { -own.velocity } else { closing };
        let common = along.x.gcd(&along.y).max(1);
        let direction = Cell::new(along.x / common, along.y / common);
        let contact = Bounds { first: -targets.size, last: own.size }.grown(gap);
        let Bounds { first, last } = contact;
        let corners = [first, last, Cell::new(first.x, last.y), Cell::new(last.x, first.y)];
        let turned =
            Bounds::of(&corners.map(|at| Cell::new(distance_of(direction, at), lane_of(direction, at))));
        let contact_lanes = turned.first.y..=turned.last.y;
        Self { closing, direction, contact, contact_lanes, contact_distance: turned.first.x }
    }

    pub fn key(&self, target: Cell, number: usize) -> Key {
        Key { lane: lane_of(self.direction, target), distance: distance_of(self.direction, target), number }
    }

    /// Whether a target is in contact at generation 0.
    pub fn touches(&self, own: Cell, target: Cell) -> bool {
        self.contact.contains(target - own)
    }

    /// The generations of contact with a target on one of the lanes that pass close, rounded outward.
    pub fn generations(&self, own: Cell, target: Cell) -> RangeInclusive<i64> {
        let Bounds { first, last } = self.contact.moved(own - target);
        let mut start = i64::MIN;
        let mut end = i64::MAX;
        for (speed, least, most) in [(self.closing.x, first.x, last.x), (self.closing.y, first.y, last.y)] {
            if speed != 0 {
                let [entering, leaving] = if speed > 0 { [-most, -least] } else { [least, most] };
                start = start.max(entering.div_euclid(speed.abs()));
                end = end.min(-(-leaving).div_euclid(speed.abs()));
            }
        }
        start..=end
    }
}

/// A target's place in [`Lanes`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    lane: i64,
    pub distance: i64,
    /// The number of the ship or claimed square that this key stands for.
    number: usize,
}

/// The targets of one approach, by lane, and on each lane in the order in which they are met.
#[derive(Default)]
pub struct Lanes(pub BTreeSet<Key>);

impl Lanes {
    /// The bytes that one key takes, in a set whose nodes are half full.
    pub const KEY_BYTES: usize = 2 * size_of::<Key>();

    /// Shows `is_enough` the targets on each lane that passes close to a box, in order, until it returns true for
    /// that lane. It starts at, or a little before, the first that the box has not passed by `generation`.
    pub fn visit_ahead(
        &self,
        approach: &Approach,
        own: Cell,
        generation: i64,
        mut is_enough: impl FnMut(usize) -> bool,
    ) {
        let here = approach.key(own + approach.closing * generation, 0);
        let distance = here.distance + approach.contact_distance;
        let last_lane = here.lane + approach.contact_lanes.end();
        let from = |lane| self.0.range(Key { lane, distance, number: 0 }..);
        let mut lane = here.lane + approach.contact_lanes.start();
        let mut keys = from(lane);
        while let Some(key) = keys.next().filter(|key| key.lane <= last_lane) {
            // Most lanes have one target, so a search is made only at the second that is not wanted.
            if key.lane < lane || (key.lane == lane && key.distance < distance) {
                keys = from(lane);
                continue;
            }
            let is_done = key.distance >= distance && is_enough(key.number);
            lane = key.lane + i64::from(is_done);
        }
    }

    /// The targets that come after one on its lane.
    pub fn behind(&self, key: Key) -> impl Iterator<Item = usize> {
        let later = self.0.range(Key { number: key.number + 1, ..key }..);
        later.take_while(move |other| other.lane == key.lane).map(|other| other.number)
    }
}
