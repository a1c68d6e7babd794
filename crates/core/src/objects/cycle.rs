//! Finding periods: of a list of cells that comes back to its own shape, and of a sequence of populations.

use super::list::CellList;
use super::stepper::ListStepper;
use crate::geom::Cell;

/// A pattern is followed until it has had this many cells over all its generations, which takes some 50 ms.
const MOST_WORK: usize = 1 << 22;
/// A pattern is given up when it has grown wider by this many times the rule's radius, as it does when something escapes.
pub const MOST_GROWTH: i64 = 64;

/// Every phase of a pattern that comes back to its own shape.
pub struct Cycle {
    pub phases: Vec<CellList>,
    /// How far the first phase has moved when it comes again.
    pub shift: Cell,
}

impl Cycle {
    /// Returns `None` if the cells turn into something else, or do not come back within `longest_period` or the limits.
    pub fn find(stepper: &ListStepper, cells: &CellList, longest_period: usize) -> Option<Self> {
        let widest = cells.bounds().longer_side() + MOST_GROWTH * stepper.radius();
        let mut phases = vec![cells.clone()];
        let mut work = 0;
        while phases.len() <= longest_period {
            let latest = &phases[phases.len() - 1];
            work += latest.len() * stepper.cost();
            if work > MOST_WORK {
                return None;
            }
            let next = stepper.step(latest);
            if let Some(shift) = cells.shift_to(&next) {
                return Some(Self { phases, shift });
            }
            // As in Brent's search for a cycle, this phase moves on at each power of two.
            let earlier = &phases[phases.len().next_power_of_two() / 2];
            let is_another_cycle = earlier.shift_to(&next).is_some();
            if next.is_empty() || is_another_cycle || next.bounds().longer_side() > widest {
                return None;
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> usize {
        self.phases.len()
    }

    /// Returns the cells one generation after a phase.
    pub fn after(&self, phase: usize) -> CellList {
        self.phases.get(phase + 1).cloned().unwrap_or_else(|| self.phases[0].moved(self.shift))
    }

    /// Returns the cells at any generation, earlier or later, where the first phase is at generation 0.
    pub fn at(&self, generation: i64) -> CellList {
        let period = self.period() as i64;
        self.phases[generation.rem_euclid(period) as usize].moved(self.shift * generation.div_euclid(period))
    }

    /// Returns every cell that is ever alive, as seen by someone who travels with the pattern.
    pub fn envelope(&self) -> CellList {
        let mut envelope = Vec::new();
        for (time, cells) in self.phases.iter().enumerate() {
            let travelled = travelled(self.shift, self.period(), time);
            envelope.extend(cells.iter().map(|&cell| cell - travelled));
        }
        envelope.into()
    }
}

/// Returns how far something has gone after a time, rounded down, if it moves by `shift` in each `period`.
pub fn travelled(shift: Cell, period: usize, time: usize) -> Cell {
    let [x, y] = [shift.x, shift.y].map(|whole| (whole * time as i64).div_euclid(period as i64));
    Cell::new(x, y)
}

/// Returns the least period of a sequence. That is its length, less the length of its longest *border*: a shorter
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

/// A period of populations counts only if it has been seen this many times.
pub const FEWEST_PERIODS: usize = 3;

/// Returns the least period in which a population gains as much as it did one period before.
///
/// The gain may be 0, and it may differ from phase to phase: a new lightweight spaceship adds 9 cells to the even
/// generations and 12 to the odd ones.
pub fn period_of_growth(populations: &[i64]) -> Option<usize> {
    // Whatever ruled out one period is likely to rule out the next, so each check begins there.
    let mut last_fault = 0;
    (1..=populations.len() / FEWEST_PERIODS).find(|&period| {
        let gain = |start: usize| populations[start + period] - populations[start];
        let starts = populations.len() - 2 * period;
        let from = last_fault.min(starts - 1);
        let fault = (from..starts).chain(0..from).find(|&start| gain(start) != gain(start + period));
        last_fault = fault.unwrap_or(0);
        fault.is_none()
    })
}
