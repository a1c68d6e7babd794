//! A square that parts are put on, and then joined by routes.

use super::links::{Link, PERIOD, SIDE, SQUARE};
use crate::circuits::routes::{
    Component, Effort, Footprint, Glider, Goal, Leg, Obstacles, Octagon, Placed, Search, eaters_for,
};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell};
use crate::objects::CellList;

/// So many cells of a lane are kept free of parts, at each end of a route that has yet to be laid.
const RESERVED: i64 = 80;
/// An eater is put at most this many cells further on than was asked.
const FURTHEST_EATER: i64 = 40;
/// The wires are laid in at most this many orders.
const MOST_ATTEMPTS: usize = 20;
const EFFORT: Effort = Effort { most_turns: 12_000, turns_to_improve: 3000 };

/// A glider that must become exactly another, once in each of the square's periods.
pub struct Wire {
    pub from: Glider,
    /// The links that it must take on the way, at any time. One of no length is only a place to pass.
    pub via: Vec<Link>,
    pub to: Glider,
}

impl Wire {
    pub fn direct(from: Glider, to: Glider) -> Self {
        Self { from, via: Vec::new(), to }
    }
}

#[derive(Clone)]
pub struct Board<'a> {
    reflectors: &'a [&'a Component],
    parts: Vec<Placed<'a>>,
    obstacles: Obstacles,
    /// The lanes that are kept freefor routes that have yet to be laid.
    reserved: Vec<Leg>,
    control: &'a Control,
}

fn no_room<T>(what: &str, glider: Glider) -> Result<T> {
    Err(Error::Invalid(format!("the cell has no room for {what} at ({}, {})", glider.lead.x, glider.lead.y)))
}

impl<'a> Board<'a> {
    pub fn new(reflectors: &'a [&'a Component], control: &'a Control) -> Self {
        Self { reflectors, parts: Vec::new(), obstacles: Obstacles::default(), reserved: Vec::new(), control }
    }

    /// Keeps all later parts and routes from crossing the edge of an area.
    pub fn fence(&mut self, area: Bounds) {
        let Bounds { first, last } = area;
        let rows = area.columns().flat_map(|x| [Cell::new(x, first.y), Cell::new(x, last.y)]);
        let columns = area.rows().flat_map(|y| [Cell::new(first.x, y), Cell::new(last.x, y)]);
        self.obstacles.solid.add(&Footprint::of(rows.chain(columns)), Cell::default());
    }

    /// Keeps room for a part that not every square has.
    pub fn keep_room_for(&mut self, part: &Placed) {
        self.obstacles.add(part);
    }

    pub fn has_room_for(&self, part: &Placed) -> bool {
        self.obstacles.have_room_for(part) && !self.reserved.iter().any(|leg| part.touches(leg.area))
    }

    fn add(&mut self, part: Placed<'a>) {
        self.obstacles.add(&part);
        self.parts.push(part);
    }

    /// Adds the first of some parts that there is room for, and returns it.
    pub fn add_one_of(&mut self, parts: impl IntoIterator<Item = Placed<'a>>) -> Option<Placed<'a>> {
        let part = parts.into_iter().find(|part| self.has_room_for(part))?;
        self.add(part);
        Some(part)
    }

    /// Puts down a part that takes this glider, in the first orientation that does.
    pub fn place(&mut self, orientations: &'a [Component], glider: Glider) -> Result<Placed<'a>> {
        let facing = orientations.iter().find(|part| part.input.heading == glider.heading);
        self.add_one_of(facing.map(|part| part.taking(glider))).map_or_else(|| no_room("a part", glider), Ok)
    }

    /// Notes that gliders of a period fly some cells from a place.
    pub fn fly(&mut self, glider: Glider, cells: i64, period: i64) {
        self.obstacles.traffic.push(Leg::new(glider, cells, period));
    }

    /// Notes a flight that crosses the square's edge. The part of it beyond is the same as a neighbour's flight in here.
    pub fn fly_across(&mut self, glider: Glider, cells: i64) {
        let moved = Bounds::default().grown(1).cells().map(|square| glider.moved(square * SIDE));
        let square = Octagon::of_bounds(SQUARE);
        for glider in moved.filter(|glider| Octagon::of_flight(*glider, cells).touches(&square)) {
            self.fly(glider, cells, PERIOD);
        }
    }

    /// Lets gliders fly at least some cells, and then into an eater.
    pub fn eat(&mut self, glider: Glider, cells: i64, period: i64) -> Result<()> {
        let eaters = (cells..cells + FURTHEST_EATER).flat_map(|cells| eaters_for(glider.forward(cells)));
        let Some(eater) = self.add_one_of(eaters) else { return no_room("an eater", glider) };
        self.fly(glider, glider.distance_to(eater.input().lead), period);
        Ok(())
    }

    /// Keeps the start of a lane free, until a route is laid from it.
    pub fn reserve_from(&mut self, glider: Glider) {
        self.reserved.push(Leg::new(glider, RESERVED, PERIOD));
    }

    /// Keeps the end of a lane free, until a route is laid to it.
    pub fn reserve_to(&mut self, glider: Glider) {
        self.reserve_cells_to(glider, RESERVED);
    }

    pub fn reserve_cells_to(&mut self, glider: Glider, cells: i64) {
        self.reserved.push(Leg::new(glider.forward(-cells), cells, PERIOD));
    }

    /// Lays a route, if one is found, and returns its glider at the target.
    pub fn try_route(&mut self, goal: Goal, effort: Effort) -> Result<Option<Glider>> {
        self.reserved.retain(|leg| leg.start.lead != goal.from.lead && leg.end().lead != goal.to.lead);
        let mut obstacles = self.obstacles.clone();
        obstacles.traffic.extend(&self.reserved);
        let reflectors = self.reflectors;
        let Some(way) = Search::new(goal, &obstacles, reflectors, effort).next_way(self.control)? else {
            return Ok(None);
        };
        for part in &way.parts {
            self.add(*part);
        }
        self.obstacles.traffic.extend(&way.legs);
        Ok(Some(way.arrival()))
    }

    /// Leads gliders of a period to a place, and returns one of them there.
    pub fn route(&mut self, from: Glider, to: Glider, period: i64) -> Result<Glider> {
        let arrival = self.try_route(Goal { from, to, is_timed: false, period }, EFFORT)?;
        arrival.map_or_else(|| no_room("a route to the lane", to), Ok)
    }

    /// Returns whether there was room for a wire.
    fn try_wire(&mut self, wire: &Wire) -> Result<bool> {
        let mut from = wire.from;
        for link in &wire.via {
            let goal = Goal { from, to: link.start, is_timed: false, period: PERIOD };
            let Some(start) = self.try_route(goal, EFFORT)? else { return Ok(false) };
            from = Link { start, ..*link }.end();
        }
        Ok(self.try_route(Goal { from, to: wire.to, is_timed: true, period: PERIOD }, EFFORT)?.is_some())
    }

    /// Lays wires in order. If one finds no room, it all begins again with that one first.
    pub fn lay(&mut self, mut wires: Vec<Wire>) -> Result<()> {
        'attempts: for _ in 0..MOST_ATTEMPTS {
            let mut board = self.clone();
            for index in 0..wires.len() {
                if !board.try_wire(&wires[index])? {
                    wires[..=index].rotate_right(1);
                    continue 'attempts;
                }
            }
            *self = board;
            return Ok(());
        }
        no_room("a wire to the lane", wires[0].to)
    }

    /// Returns the cells of all the parts at rest.
    pub fn cells_at(&self, now: i64) -> CellList {
        CellList::union(self.parts.iter().map(|part| part.cells_at(now)))
    }
}
