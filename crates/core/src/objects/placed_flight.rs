//! A spaceship's path and timing, in the terms that circuit builders use. They stay the same as it flies.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::flight::Flight;
use super::species::Species;
use super::trajectory::across;
use crate::count::{brief, brief_signed};
use crate::geom::{Cell, Point};
use crate::velocity::compass_point;

/// A [`Flight`] anywhere on the plane and at any generation, however far from 0.
#[derive(Clone)]
pub struct PlacedFlight {
    pub species: Arc<Species>,
    /// Where its [lead](super::lead::Lead) is at `generation`.
    lead: Point,
    generation: BigInt,
}

fn dot(point: &Point, by: Cell) -> BigInt {
    &point.x * by.x + &point.y * by.y
}

fn counted(count: &BigInt, thing: &str) -> String {
    let ending = if count.abs() == BigInt::from(1) { "" } else { "s" };
    format!("{} {thing}{ending}", brief(count.magnitude()))
}

impl PlacedFlight {
    /// Returns the flight of an object whose first cell is at a place, if it is a spaceship.
    pub fn of(species: &Arc<Species>, place: &Point, generation: &BigUint) -> Option<Self> {
        let Flight { species, lead, time } = Flight::of(species, Cell::default(), 0)?;
        Some(Self {
            species,
            lead: place + &lead.point(),
            generation: BigInt::from(generation.clone()) + time,
        })
    }

    fn shift(&self) -> Cell {
        self.species.shift
    }

    fn period(&self) -> BigInt {
        self.species.period.into()
    }

    /// Returns the number of its lane. For a glider that is x − y or x + y, which counts half-diagonals.
    pub fn lane(&self) -> BigInt {
        dot(&self.lead, across(self.shift()))
    }

    /// Returns the colour that its lead has on a chessboard. Only a diagonal ship keeps to one.
    pub fn colour(&self) -> Option<&'static str> {
        let is_diagonal = self.shift().x.abs() == self.shift().y.abs();
        is_diagonal.then(|| if self.lane().is_even() { "white" } else { "black" })
    }

    /// Returns the generation at which it is level with the cell (0, 0), rounded down.
    pub fn timing(&self) -> BigInt {
        self.generation_on_line(self.shift(), &Point::default())
    }

    /// Returns when it meets the line through a cell that is square to `normal`. It must not be parallel to that line.
    fn generation_on_line(&self, normal: Cell, cell: &Point) -> BigInt {
        let distance = dot(&(cell - &self.lead), normal);
        &self.generation + (distance * self.period()).div_floor(&self.shift().dot(normal).into())
    }

    /// Returns where its lead is at a generation, to within one period's move.
    pub fn place_at(&self, generation: &BigInt) -> Point {
        let periods = (generation - &self.generation).div_floor(&self.period());
        &self.lead + &self.shift().point().times(&periods)
    }

    /// Returns the place on its path that is about level with a cell.
    pub fn place_beside(&self, cell: &Point) -> Point {
        self.place_at(&self.generation_on_line(self.shift(), cell))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.shift() == other.shift() && self.lane() == other.lane() && self.timing() == other.timing()
    }

    /// Describes it, as in `south-east, lane 4, white, timing −12`.
    pub fn description(&self) -> String {
        let colour = self.colour().map(|colour| format!("{colour}, ")).unwrap_or_default();
        let [lane, timing] = [self.lane(), self.timing()].map(|number| brief_signed(&number));
        format!("{}, lane {lane}, {colour}timing {timing}", compass_point(self.shift()))
    }

    /// Says how this ship differs from another. Moving both alike changes none of it.
    pub fn difference_from(&self, first: &Self) -> String {
        let mut clauses = Vec::new();
        let is_parallel = across(self.shift()) == across(first.shift());
        if is_parallel {
            let lanes = self.lane() - first.lane();
            let apart = format!("{} apart", counted(&lanes, "lane"));
            clauses.push(if lanes.is_zero() { "same lane".into() } else { apart });
        }
        if let (Some(own), Some(other)) = (self.colour(), first.colour()) {
            clauses.push(if own == other { "same colour" } else { "other colour" }.into());
        }
        clauses.push(if is_parallel { self.timing_beside(first) } else { self.timing_across(first) });
        clauses.join(", ")
    }

    fn timing_beside(&self, first: &Self) -> String {
        // Both speeds along this one's heading, multiplied by both periods so as to be whole.
        let own_speed = first.period() * self.shift().dot(self.shift());
        let first_speed = self.period() * self.shift().dot(first.shift());
        if own_speed == first_speed {
            let delay = self.timing() - first.timing();
            return match delay.is_negative() {
                _ if delay.is_zero() => "level with it".into(),
                true => format!("{} ahead", counted(&delay, "generation")),
                false => format!("{} behind", counted(&delay, "generation")),
            };
        }
        let gap = dot(&(&first.lead - &self.lead), self.shift()) * self.period() * first.period();
        let head_start = &own_speed * &self.generation - &first_speed * &first.generation;
        let generation = (gap + head_start).div_floor(&(own_speed - first_speed));
        format!("level with it at generation {}", brief_signed(&generation))
    }

    fn timing_across(&self, first: &Self) -> String {
        let own = self.generation_on_line(across(first.shift()), &first.lead);
        let delay = own - first.generation_on_line(across(self.shift()), &self.lead);
        match delay.is_negative() {
            _ if delay.is_zero() => "at the crossing together with it".into(),
            true => format!("at the crossing {} earlier", counted(&delay, "generation")),
            false => format!("at the crossing {} later", counted(&delay, "generation")),
        }
    }
}
