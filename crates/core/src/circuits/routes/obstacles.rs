//! What a route must keep clear of.

use num_integer::Integer;

use super::component::Placed;
use super::footprint::{Footprint, Octagon};
use super::glider::Glider;

/// Gliders that pass a crossing, or one place on a lane, this many generations apart do not touch.
const SAFE_INTERVAL: i64 = 22;

/// A straight stretch that gliders fly along.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// One of the gliders, at the start.
    pub start: Glider,
    /// The cells that they fly.
    pub length: i64,
    /// The others come multiples of this many generations from that one. It is 0 if there are none.
    pub period: i64,
    pub area: Octagon,
}

impl Leg {
    pub fn new(start: Glider, length: i64, period: i64) -> Self {
        Self { start, length, period, area: Octagon::of_flight(start, length) }
    }

    pub fn end(&self) -> Glider {
        self.start.forward(self.length)
    }

    /// Whether a glider of one could hit a glider of the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        if !self.area.touches(&other.area) {
            return false;
        }
        let [own, theirs] = [self.start, other.start];
        let interval = match own.heading.dot(theirs.heading) {
            0 => own.time_level_with(theirs.lead) - theirs.time_level_with(own.lead),
            1.. => own.time_level_with(theirs.lead) - theirs.time,
            _ => return true,
        };
        match self.period.gcd(&other.period) {
            0 => interval.abs() < SAFE_INTERVAL,
            period => interval.rem_euclid(period).min((-interval).rem_euclid(period)) < SAFE_INTERVAL,
        }
    }
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// Where anything but a glider is ever alive.
    pub solid: Footprint,
    /// A route may cross these between their gliders.
    pub traffic: Vec<Leg>,
}

impl Obstacles {
    pub fn add(&mut self, part: &Placed) {
        self.solid.add(&part.component.footprint, part.offset);
    }

    pub fn have_room_for(&self, part: &Placed) -> bool {
        !self.solid.touches_footprint(&part.component.footprint, part.offset)
            && !self.traffic.iter().any(|leg| part.touches(leg.area))
    }
}
