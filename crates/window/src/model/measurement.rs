//! What the Measure tool has been given: the ends of a ruler, or one or two spaceships.

use lightcone_core::geom::Point;
use lightcone_core::objects::PlacedFlight;

/// A ship stays picked as time moves, so that a reflector's output can be set beside its input.
#[derive(Clone, Default)]
pub struct Measurement {
    pub ruler: Option<[Point; 2]>,
    pub first_ship: Option<PlacedFlight>,
    pub second_ship: Option<PlacedFlight>,
}

impl Measurement {
    pub fn ships(&self) -> impl Iterator<Item = &PlacedFlight> {
        self.first_ship.iter().chain(&self.second_ship)
    }

    /// A later ship takes the place of the second. With none, it starts afresh.
    pub fn pick(&mut self, ship: Option<PlacedFlight>) {
        match (ship, &self.first_ship) {
            (None, _) => *self = Self::default(),
            (Some(ship), None) => self.first_ship = Some(ship),
            (Some(ship), Some(first)) => self.second_ship = Some(ship).filter(|ship| !ship.is_same(first)),
        }
    }
}
