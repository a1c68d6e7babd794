//! One spaceship in free flight: exactly where it is at every generation.

use std::sync::Arc;

use super::list::CellList;
use super::species::Species;
use super::trajectory::lane;
use crate::geom::Cell;

/// A spaceship that flies straight on for ever, and always has.
#[derive(Clone)]
pub struct Flight {
    pub species: Arc<Species>,
    /// Where its [lead](super::lead::Lead) is at `time`.
    pub lead: Cell,
    /// The generation, within the first period, at which it is in the phase that has the lead.
    pub time: i64,
}

/// All the ships of one kind that fly along one lane in one direction have the same key.
pub type LaneKey = (Option<Arc<CellList>>, Cell, i128);
/// One ship has the same key, whenever it is seen.
pub type ShipKey = (LaneKey, Cell, i64);

impl Flight {
    /// Returns the flight of an object whose first cell is at `place` at generation `now`, if it is a spaceship.
    pub fn of(species: &Arc<Species>, place: Cell, now: i64) -> Option<Self> {
        let lead = species.lead.as_ref()?;
        let period = species.period as i64;
        let time = now + lead.phase as i64;
        Some(Self {
            species: Arc::clone(species),
            lead: place + lead.cell - species.shift * time.div_euclid(period),
            time: time.rem_euclid(period),
        })
    }

    pub fn shift(&self) -> Cell {
        self.species.shift
    }

    pub fn period(&self) -> i64 {
        self.species.period as i64
    }

    fn form(&self) -> Option<&Arc<CellList>> {
        self.species.lead.as_ref().map(|lead| &lead.form)
    }

    /// Whether both are the same kind of ship, flying the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.shift() == other.shift() && self.form() == other.form()
    }

    /// Returns the number of the lane that its lead follows.
    pub fn lane(&self) -> i128 {
        lane(self.shift(), self.lead)
    }

    pub fn lane_key(&self) -> LaneKey {
        (self.form().cloned(), self.shift(), self.lane())
    }

    pub fn shares_lane_with(&self, other: &Self) -> bool {
        self.lane_key() == other.lane_key()
    }

    pub fn ship_key(&self) -> ShipKey {
        (self.lane_key(), self.lead, self.time)
    }

    /// Returns where its lead is at a time, to within one period's move.
    pub fn place_at(&self, time: i64) -> Cell {
        self.lead + self.shift() * (time - self.time).div_euclid(self.period())
    }

    /// Returns the time at which its lead shows nearest to a cell.
    pub fn time_beside(&self, cell: Cell) -> i64 {
        let stride = self.shift().dot(self.shift());
        let periods = (2 * (cell - self.lead).dot(self.shift()) + stride).div_euclid(2 * stride);
        self.time + periods * self.period()
    }
}
