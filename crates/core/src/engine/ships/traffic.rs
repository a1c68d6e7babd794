//! The held ships, and when each of them needs looking at.
//!
//! A *far* ship costs nothing until its alarm. A *near* one is checked in every pass. Two things always hold:
//!
//! - Of any two ships that will meet, at least one has a `meeting` that is no later.
//! - On each lane, the first far ship that will come to a claimed square has an alarm that is no later.
//!
//! So a new claim disturbs only one ship on a lane, however long the stream is. That ship passes the news on when it
//! becomes near.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::meetings::{Meetings, NEVER, ShipBox};
use super::shapes::HEADINGS;
use super::shapes::{PERIOD, ShipPhase, ShipPhases};
use crate::geom::{Bounds, Cell};

/// Alarms that no longer count are dropped once the queue holds more than two for each ship, plus this many.
const SPARE_ALARMS: usize = 1024;
/// A ship that lands sooner than this many passes after it took off is only a part of some puffer or gun.
const LONG_FLIGHT: i64 = 16;

/// A ship at some pass.
#[derive(Clone, Copy)]
pub struct Placed {
    pub shape: u8,
    pub anchor: Cell,
}

/// What the matter has in an area during a pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Nothing,
    /// The area has no cells in this pass, but there have been some close by.
    Claim,
    Trail,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Watch {
    /// The ship is checked in every pass, at least until the pass `until`.
    Near { until: i64 },
    /// The ship is not checked until the pass `alarm`. `has_news` says that the ships behind it may not know of a
    /// claim.
    Far { alarm: i64, has_news: bool },
    /// The ship has become matter, and its number is free for another.
    Landed,
}

#[derive(Clone, Copy)]
struct Ship {
    /// Where the ship would have been at pass 0.
    start: Placed,
    /// The pass of the ship's first meeting with another, as last worked out. The other ship may have landed since.
    meeting: i64,
    watch: Watch,
    /// The pass from which it has been held.
    took_off: i64,
}

pub struct Traffic {
    shapes: Arc<ShipPhases>,
    meetings: Meetings,
    /// The ships, indexed by the numbers that [`Meetings`] gave them.
    ships: Vec<Ship>,
    near: Vec<usize>,
    alarms: BinaryHeap<Reverse<(i64, usize)>>,
    pub population: u64,
    /// The last pass in which a ship landed after a long flight.
    pub last_arrival: i64,
}

fn box_of(shape: &ShipPhase, anchor: Cell) -> ShipBox {
    ShipBox { heading: shape.heading, corner: anchor * PERIOD + shape.ship_box.first }
}

impl Placed {
    fn after(self, passes: i64, shapes: &ShipPhases) -> Self {
        Self { anchor: self.anchor + shapes.get(self.shape).stride() * passes, ..self }
    }
}

impl Traffic {
    /// Starts by holding `first_ships`, whose places are those at pass 0.
    pub fn new(shapes: Arc<ShipPhases>, first_ships: &[Placed]) -> Self {
        let mut meetings = Meetings::new(&shapes);
        meetings.start_with(first_ships.iter().map(|ship| box_of(shapes.get(ship.shape), ship.anchor)));
        let ship = |(number, &start): (usize, &Placed)| {
            let (meeting, _) = meetings.next_meeting(number, 0);
            Ship { start, meeting, watch: Watch::Far { alarm: meeting, has_news: false }, took_off: 0 }
        };
        let ships = first_ships.iter().enumerate().map(ship).collect();
        let population = first_ships.iter().map(|ship| shapes.get(ship.shape).cells.len() as u64).sum();
        let mut traffic = Self {
            shapes,
            meetings,
            ships,
            near: Vec::new(),
            alarms: BinaryHeap::new(),
            population,
            last_arrival: 0,
        };
        traffic.set_alarms_anew();
        traffic
    }

    pub fn bytes(&self) -> usize {
        self.meetings.bytes()
            + self.ships.capacity() * size_of::<Ship>()
            + self.alarms.capacity() * size_of::<Cell>()
    }

    /// About the memory that holding some ships would take.
    pub fn bytes_for(ships: &[Placed], shapes: &ShipPhases) -> usize {
        let has_axis = |axis: &usize| ships.iter().any(|ship| shapes.get(ship.shape).heading / 2 == *axis);
        let headings = 2 * (0..HEADINGS.len() / 2).filter(has_axis).count();
        ships.len() * (Meetings::bytes_of_a_box(headings) + size_of::<Ship>() + size_of::<Cell>())
    }

    /// The most ships that have been held at one time.
    pub fn most_ships(&self) -> usize {
        self.ships.len()
    }

    pub fn near_count(&self) -> usize {
        self.near.len()
    }

    pub fn ships_at(&self, now: i64) -> impl Iterator<Item = Placed> {
        let held = self.ships.iter().filter(|ship| ship.watch != Watch::Landed);
        held.map(move |ship| ship.start.after(now, &self.shapes))
    }

    /// The first pass, from `now` on, in which any ship needs looking at.
    pub fn next_event(&self, now: i64) -> i64 {
        if self.near.is_empty() {
            self.alarms.peek().map_or(NEVER, |Reverse((alarm, _))| *alarm)
        } else {
            now
        }
    }

    /// Holds a ship, unless it is too close to another of its heading.
    pub fn take_off(&mut self, ship: Placed, now: i64) -> bool {
        let start = ship.after(-now, &self.shapes);
        let shape = self.shapes.get(ship.shape);
        let ship_box = box_of(shape, start.anchor);
        if self.meetings.is_crowded(ship_box) {
            return false;
        }
        let number = self.meetings.add(ship_box);
        // Its meetings are worked out when it is first checked, which is in this pass.
        let ship = Ship { start, meeting: now, watch: Watch::Near { until: now }, took_off: now };
        match self.ships.get_mut(number) {
            Some(free) => *free = ship,
            None => self.ships.push(ship),
        }
        self.near.push(number);
        self.population += shape.cells.len() as u64;
        true
    }

    /// Takes note that matter has been in the square in this column and row.
    pub fn claim(&mut self, place: Cell, now: i64) {
        let Self { meetings, ships, alarms, .. } = self;
        meetings.claim(place, now, |number, arrival| tell(&mut ships[number], number, arrival, alarms));
    }

    /// Forgets every claimed square. The matter must then make all its claims again.
    pub fn forget_claims(&mut self) {
        self.meetings.forget_claims();
    }

    fn set_alarms_anew(&mut self) {
        let alarm_of = |(number, ship): (usize, &Ship)| match ship.watch {
            Watch::Far { alarm, .. } if alarm != NEVER => Some(Reverse((alarm, number))),
            _ => None,
        };
        self.alarms = self.ships.iter().enumerate().filter_map(alarm_of).collect();
    }

    fn answer_alarms(&mut self, now: i64) {
        while let Some(&Reverse((due, number))) = self.alarms.peek().filter(|Reverse((due, _))| *due <= now) {
            self.alarms.pop();
            if matches!(self.ships[number].watch, Watch::Far { alarm, .. } if alarm == due) {
                self.make_near(number, now);
            }
        }
    }

    fn make_near(&mut self, number: usize, now: i64) {
        let Watch::Far { has_news, .. } = self.ships[number].watch else { return };
        self.ships[number].watch = Watch::Near { until: now };
        self.near.push(number);
        let is_far = |follower: &usize| matches!(self.ships[*follower].watch, Watch::Far { .. });
        if has_news && let Some(follower) = self.meetings.followers(number).find(is_far) {
            let arrival = *self.meetings.next_claim(follower, now).start();
            tell(&mut self.ships[follower], follower, arrival, &mut self.alarms);
        }
    }

    /// Lets go of the ships that would touch something in this pass, and adds them to `landing`.
    pub fn land(&mut self, now: i64, presence_in: impl Fn(Bounds) -> Presence, landing: &mut Vec<Placed>) {
        self.answer_alarms(now);
        // The list grows when a far ship is met.
        let mut checked = 0;
        while let Some(&number) = self.near.get(checked) {
            checked += 1;
            let ship = &mut self.ships[number];
            let Watch::Near { until } = &mut ship.watch else { continue };
            let placed = ship.start.after(now, &self.shapes);
            match presence_in(self.shapes.get(placed.shape).swept.moved(placed.anchor)) {
                Presence::Nothing => {}
                Presence::Claim => *until = (*until).max(now + 1),
                Presence::Trail => {
                    landing.push(self.remove(number, now));
                    continue;
                }
            }
            if ship.meeting <= now {
                let (meeting, other) = self.meetings.next_meeting(number, now);
                ship.meeting = meeting;
                if meeting <= now {
                    self.make_near(other, now);
                    landing.extend([number, other].map(|number| self.remove(number, now)));
                }
            }
        }
        if !landing.is_empty() {
            self.near.retain(|number| self.ships[*number].watch != Watch::Landed);
        }
    }

    fn remove(&mut self, number: usize, now: i64) -> Placed {
        let ship = &mut self.ships[number];
        ship.watch = Watch::Landed;
        if now - ship.took_off >= LONG_FLIGHT {
            self.last_arrival = now;
        }
        self.meetings.remove(number);
        self.population -= self.shapes.get(ship.start.shape).cells.len() as u64;
        ship.start.after(now, &self.shapes)
    }

    /// Stops watching the ships that will be clear of everything in the pass after this one.
    pub fn end_pass(&mut self, now: i64) {
        let next = now + 1;
        let Self { meetings, ships, alarms, near, .. } = self;
        near.retain(|&number| {
            let ship = &mut ships[number];
            if matches!(ship.watch, Watch::Near { until } if until >= next) {
                return true;
            }
            let contact = meetings.next_claim(number, next);
            if *contact.start() <= next + 1 {
                ship.watch = Watch::Near { until: *contact.end() };
                return true;
            }
            let alarm = ship.meeting.min(*contact.start());
            ship.watch = Watch::Far { alarm, has_news: false };
            if alarm != NEVER {
                alarms.push(Reverse((alarm, number)));
            }
            false
        });
        if self.alarms.len() > 2 * self.ships.len() + SPARE_ALARMS {
            self.set_alarms_anew();
        }
    }
}

/// Tells a ship of a claim that it comes to in the pass `arrival`. Returns false if it is near, and need not know.
fn tell(
    ship: &mut Ship,
    number: usize,
    arrival: i64,
    alarms: &mut BinaryHeap<Reverse<(i64, usize)>>,
) -> bool {
    let Watch::Far { alarm, has_news } = &mut ship.watch else { return false };
    *has_news = true;
    if arrival < *alarm {
        *alarm = arrival;
        alarms.push(Reverse((arrival, number)));
    }
    true
}
