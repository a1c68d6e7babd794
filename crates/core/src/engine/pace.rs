//! Hyperspeed: choosing each step from what the last ones cost.
//!
//! While steps are quick, each is twice the last. Once they are slow, a longer step is worth its
//! wait only if it covers more generations a second. If it does not, the step stays short enough
//! for the picture to keep moving, and a longer one is tried again now and then.

/// The least time from one doubling to the next, so that the eye can follow.
pub const DOUBLING_SECONDS: f64 = 1.0 / 15.0;
/// A step that takes less than this many seconds is always doubled.
const QUICK: f64 = 0.15;
/// A step that takes more than this many seconds is halved, unless it has proved better than the half.
const SLOW: f64 = 1.0;
/// With ships held, steps are as long as they can be within this many seconds. A longer step would save only the making
/// of a tree, and the picture would change less often.
const LONGEST_FLIGHT: f64 = 0.44;
/// A doubling has paid if it raises the generations covered in a second by more than this factor. A lower value accepts
/// longer waits for a smaller gain.
const GAIN: f64 = 1.15;
/// If doubling raises a step's cost by less than this factor, the cost is mostly in walking the tree.
const FLAT: f64 = 1.45;
/// A longer step is tried again after the size has been kept for this many steps.
const PATIENCE: u32 = 6;
/// After slow steps, the size may double up to this many times at once, to make up for lost doublings.
const MOST_MADE_UP: f64 = 3.0;
/// At most this many lost doublings are remembered, to be made up later.
const MOST_OWED: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
struct TimedStep {
    log2: u32,
    seconds: f64,
}

#[derive(Clone, Debug)]
pub struct Pace {
    /// The next step is 2 to this power.
    pub log2: u32,
    last: Option<TimedStep>,
    /// How many steps in a row have had this size.
    held: u32,
    /// How many doublings have been lost because steps took longer than [`DOUBLING_SECONDS`].
    owed: f64,
    /// The time of the quickest step with ships held, which is about that of making the tree.
    quickest_flight: f64,
}

impl Pace {
    pub fn new(log2: u32) -> Self {
        Self { log2, last: None, held: 0, owed: 0.0, quickest_flight: f64::INFINITY }
    }

    /// Takes note of how long a step took with ships held, and chooses the next. Other steps go to [`Self::record`].
    pub fn record_flight(&mut self, seconds: f64) {
        self.quickest_flight = self.quickest_flight.min(seconds);
        self.last = None;
        // If making the tree is slow, a step may still take as much time again for flying.
        let longest = LONGEST_FLIGHT.max(2.0 * self.quickest_flight);
        if 2.0 * seconds - self.quickest_flight < longest {
            self.log2 += 1;
        } else if seconds > longest {
            self.log2 = self.log2.saturating_sub(1);
        }
    }

    /// Takes note of how long the step took, and chooses the next.
    pub fn record(&mut self, seconds: f64) {
        let shorter = self.last.filter(|last| last.log2 < self.log2);
        let cost_of_doubling = shorter.map(|shorter| {
            let doublings = f64::from(self.log2 - shorter.log2);
            (seconds / shorter.seconds).powf(1.0 / doublings)
        });
        self.last = Some(TimedStep { log2: self.log2, seconds });
        self.owed += seconds / DOUBLING_SECONDS;
        let doublings = match cost_of_doubling {
            // Short steps would only walk the tree again, so make up for lost doublings.
            Some(factor) if factor < FLAT => self.owed.clamp(1.0, MOST_MADE_UP) as i32,
            _ if seconds < QUICK || self.log2 == 0 => 1,
            Some(factor) if factor < 2.0 / GAIN => 1,
            Some(_) if seconds > SLOW => -1,
            _ if self.held >= PATIENCE => 1,
            _ => 0,
        };
        self.owed = (self.owed - f64::from(doublings.max(0))).clamp(0.0, MOST_OWED);
        self.held = if doublings == 0 { self.held + 1 } else { 0 };
        self.log2 = self.log2.saturating_add_signed(doublings);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of the first 200 steps, and the logarithm of the next one's size.
    fn times(cost: impl Fn(f64) -> f64) -> (Vec<f64>, u32) {
        let mut pace = Pace::new(0);
        let mut step = || {
            let seconds = cost(f64::from(pace.log2).exp2());
            pace.record(seconds);
            seconds
        };
        ((0..200).map(|_| step()).collect(), pace.log2)
    }

    #[test]
    fn a_machine_doubles_at_every_step() {
        assert_eq!(times(|_| 0.001).1, 200);
    }

    #[test]
    fn chaos_keeps_the_picture_moving() {
        let (times, log2) = times(|generations| generations * 1e-4);
        assert!(times.iter().all(|seconds| *seconds < 2.0) && log2 >= 11, "{times:?}");
    }

    #[test]
    fn held_ships_give_a_picture_every_half_second_and_spend_half_the_time_flying() {
        for making_a_tree in [0.005, 0.05, 0.12] {
            let mut pace = Pace::new(8);
            for step in 0..100 {
                let flying = f64::from(pace.log2).exp2() * 1.7e-6;
                pace.record_flight(making_a_tree + flying);
                assert!(making_a_tree + flying < 0.5 && (step < 20 || flying > 0.8 * making_a_tree.max(0.1)));
            }
        }
    }

    #[test]
    fn a_heavy_tree_is_not_walked_for_every_small_step() {
        let (times, _) = times(|generations| 0.5 + generations * 1e-4);
        assert!(times.iter().take_while(|seconds| **seconds < 1.0).count() <= 7, "{times:?}");
    }
}
