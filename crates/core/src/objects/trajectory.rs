//! Where something will be for all time, and whether two such things can ever meet.

use num_integer::Integer;

use crate::geom::{Bounds, Cell};

/// A velocity, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Heading {
    pub shift: Cell,
    pub period: i64,
}

impl Heading {
    pub const STILL: Self = Self { shift: Cell::new(0, 0), period: 1 };

    pub fn new(shift: Cell, period: usize) -> Self {
        let period = period as i64;
        let common = period.gcd(&shift.x).gcd(&shift.y);
        Self { shift: Cell::new(shift.x / common, shift.y / common), period: period / common }
    }

    /// Returns the direction in which this moves, as seen by something on another heading.
    fn seen_from(self, other: Self) -> Cell {
        self.shift * other.period - other.shift * self.period
    }
}

/// Returns the shortest move that is square to a direction. Lanes are counted along it, and opposite directions share it.
pub fn across(direction: Cell) -> Cell {
    let common = direction.x.gcd(&direction.y);
    let across = Cell::new(direction.y / common, -direction.x / common);
    if (across.x, across.y) > (0, 0) { across } else { -across }
}

/// Returns the number of the lane that runs through a cell in a direction. For a glider that is x − y or x + y.
pub fn lane(direction: Cell, cell: Cell) -> i128 {
    let across = across(direction);
    i128::from(across.x) * i128::from(cell.x) + i128::from(across.y) * i128::from(cell.y)
}

/// The gun, puffer or rake behind a stream. It lets out a copy in each period, in which it moves by `shift`.
#[derive(Clone, Copy, Debug)]
pub struct Emitter {
    pub shift: Cell,
    pub period: usize,
}

/// A box that moves steadily for ever, or an endless stream of such boxes.
#[derive(Clone, Copy, Debug)]
pub struct Trajectory {
    /// Where the box is now. For a stream, this is the newest copy.
    pub bounds: Bounds,
    pub heading: Heading,
    /// What will make more copies, if this is a stream.
    pub emitter: Option<Emitter>,
}

impl Trajectory {
    pub fn new(bounds: Bounds, heading: Heading) -> Self {
        Self { bounds, heading, emitter: None }
    }

    pub fn still(bounds: Bounds) -> Self {
        Self::new(bounds, Heading::STILL)
    }

    /// Returns the stream of this box and of all the copies that an emitter will send after it.
    pub fn repeated_by(self, emitter: Emitter) -> Self {
        Self { emitter: Some(emitter), ..self }
    }

    /// Whether any box of this can ever come within `distance` of any box of another. False is certain.
    pub fn may_meet(&self, other: &Self, distance: i64) -> bool {
        if self.emitter.is_none() && other.emitter.is_none() {
            return self.bounds.will_come_within(
                distance,
                other.bounds,
                self.heading.seen_from(other.heading),
            );
        }
        self.sweeps_over(other, distance) && self.shares_a_lane_with(other, distance)
    }

    /// Returns the headings of the two ends of a stream. A single box has the same one twice.
    fn ends(&self) -> [Heading; 2] {
        [
            self.heading,
            self.emitter.map_or(self.heading, |emitter| Heading::new(emitter.shift, emitter.period)),
        ]
    }

    /// Whether the two would meet if streams had no gaps.
    ///
    /// A copy spends some time on its emitter's heading and the rest on its own. So the moves that one box can make
    /// against another fill the wedge between the directions in which the ends of one move against those of the other.
    fn sweeps_over(&self, other: &Self, distance: i64) -> bool {
        let directions = self.ends().map(|own| other.ends().map(|theirs| own.seen_from(theirs)));
        let directions = directions.as_flattened();
        let is_hit = |direction: &Cell| self.bounds.will_come_within(distance, other.bounds, *direction);
        // If no edge of the wedge hits the other box, that is either wholly inside the wedge or wholly outside.
        let corner = self.bounds.moves_to(other.bounds, distance).first;
        let is_between = |a: Cell, b: Cell| a.cross(b) > 0 && a.cross(corner) >= 0 && corner.cross(b) >= 0;
        directions.iter().any(is_hit)
            || directions.iter().any(|a| directions.iter().any(|b| is_between(*a, *b)))
    }

    /// Whether some copy would hit some copy of the other if all had always been flying. Sparse streams can cross unharmed.
    ///
    /// Seen from the other's boxes, each of these keeps to a lane, and from copy to copy the lane changes by a fixed step.
    fn shares_a_lane_with(&self, other: &Self, distance: i64) -> bool {
        let direction = self.heading.seen_from(other.heading);
        if direction == Cell::default() {
            return true;
        }
        // Lanes are counted in fractions of a cell that are small enough for both steps to be whole.
        let fraction = i128::from(self.heading.period * other.heading.period);
        let step_of = |stream: &Self| {
            let Some(Emitter { shift, period }) = stream.emitter else { return 0 };
            let spacing = shift * stream.heading.period - stream.heading.shift * period as i64;
            lane(direction, spacing) * fraction / i128::from(stream.heading.period)
        };
        let step = step_of(self).gcd(&step_of(other));
        let lanes =
            self.bounds.moves_to(other.bounds, distance).corners().map(|at| lane(direction, at) * fraction);
        let lowest = lanes.into_iter().fold(i128::MAX, i128::min);
        let highest = lanes.into_iter().fold(i128::MIN, i128::max);
        let nearest_below = if step == 0 { 0 } else { highest - highest.rem_euclid(step) };
        (lowest..=highest).contains(&nearest_below)
    }
}
