//! Every phase of a pattern that comes back to its own shape.

use super::cells::{moved, shift_between};
use super::stepper::ListStepper;
use super::walls::Walls;
use crate::geom::{Bounds, Cell};

/// A pattern is followed until it has had this many cells, over all its generations,
pub const MOST_WORK: usize = 1 << 22;
/// or has grown wider by this many times the rule's radius, as it does when something escapes.
pub const MOST_GROWTH: i64 = 64;

pub struct Cycle {
    pub phases: Vec<Vec<Cell>>,
    /// How far the first phase has moved when it comes again.
    pub shift: Cell,
}

impl Cycle {
    /// `None` if the cells turn into something else, or do not come back within `longest_period` or the limits.
    pub fn find(stepper: &ListStepper, walls: &Walls, cells: &[Cell], longest_period: usize) -> Option<Self> {
        let widest = Bounds::of(cells).longer_side() + MOST_GROWTH * stepper.radius();
        let mut phases = vec![cells.to_vec()];
        let mut work = 0;
        while phases.len() <= longest_period {
            let latest = &phases[phases.len() - 1];
            work += latest.len() * stepper.cost();
            if work > MOST_WORK {
                return None;
            }
            let mut next = stepper.step(latest);
            walls.act_on(latest, &mut next);
            if let Some(shift) = shift_between(cells, &next) {
                return Some(Self { phases, shift });
            }
            // As in Brent's search for a cycle, this phase moves on at each power of two.
            let earlier = &phases[phases.len().next_power_of_two() / 2];
            let is_another_cycle = shift_between(earlier, &next).is_some();
            if next.is_empty() || is_another_cycle || Bounds::of(&next).longer_side() > widest {
                return None;
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> usize {
        self.phases.len()
    }

    /// The cells one generation after a phase.
    pub fn after(&self, phase: usize) -> Vec<Cell> {
        self.phases.get(phase + 1).cloned().unwrap_or_else(|| moved(&self.phases[0], self.shift).collect())
    }

    /// Every cell that is ever alive, as seen by someone who travels with the pattern.
    pub fn envelope(&self) -> Vec<Cell> {
        let period = self.period() as i64;
        let mut envelope = Vec::new();
        for (time, cells) in (0..).zip(&self.phases) {
            let [x, y] = [self.shift.x, self.shift.y].map(|whole| (whole * time).div_euclid(period));
            envelope.extend(moved(cells, Cell::new(-x, -y)));
        }
        envelope.sort_unstable();
        envelope.dedup();
        envelope
    }
}

/// The least period of a sequence: its length, less that of its longest *border*, which is a shorter
/// prefix that is also a suffix. The borders are found as in the Knuth-Morris-Pratt search.
pub fn least_period<T: PartialEq>(items: &[T]) -> usize {
    // `borders[i]` is the length of the longest border of `items[..=i]`.
    let mut borders = vec![0; items.len()];
    for i in 1..items.len() {
        let mut border = borders[i - 1];
        while border > 0 && items[i] != items[border] {
            border = borders[border - 1];
        }
        if items[i] == items[border] {
            border += 1;
        }
        borders[i] = border;
    }
    items.len() - borders.last().unwrap_or(&0)
}
