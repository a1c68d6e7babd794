//! Whether the pattern is running, and how fast.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::One;

use crate::engine::{DOUBLING_SECONDS, Pace};
use crate::geom::{LIMIT_LOG2, pow2};

/// Steps a second, from full speed down to slow motion.
const RATES: [u32; 7] = [60, 30, 15, 8, 4, 2, 1];

#[derive(Clone, Debug)]
pub struct Drive {
    pub playing: bool,
    pub step: BigUint,
    slowness: usize,
    /// Under Hyperspeed, its pace and the step that Esc brings back.
    hyper: Option<(Pace, BigUint)>,
    /// A generation at which this Hyperspeed run stops.
    pub(super) goal: Option<BigUint>,
}

impl Default for Drive {
    fn default() -> Self {
        Self { playing: false, step: BigUint::one(), slowness: 1, hyper: None, goal: None }
    }
}

impl Drive {
    pub fn is_hyper(&self) -> bool {
        self.hyper.is_some()
    }

    /// The most steps in a second.
    pub fn rate(&self) -> u32 {
        RATES[self.slowness]
    }

    pub(super) fn interval(&self) -> Duration {
        Duration::from_secs_f64(if self.is_hyper() { DOUBLING_SECONDS } else { 1.0 / f64::from(self.rate()) })
    }

    /// Pausing keeps the step that Hyperspeed has reached.
    pub fn pause(&mut self) {
        (self.playing, self.hyper) = (false, None);
    }

    /// Pauses, and goes back to the step from before Hyperspeed.
    pub fn stop(&mut self) {
        if let Some((_, step)) = self.hyper.take() {
            self.step = step;
        }
        self.playing = false;
    }

    /// Starts Hyperspeed, or holds the step that it has reached.
    pub fn toggle_hyper(&mut self) {
        self.goal = None;
        if self.hyper.take().is_none() {
            let pace = Pace::new(self.step.bits() as u32 - 1);
            let step = pow2(pace.log2);
            self.hyper = Some((pace, std::mem::replace(&mut self.step, step)));
            self.playing = true;
        }
    }

    pub fn set_step(&mut self, step: BigUint) {
        (self.step, self.hyper) = (step, None);
    }

    pub fn faster(&mut self) {
        if self.slowness > 0 && self.step.is_one() {
            self.slowness -= 1;
        } else {
            self.slowness = 0;
            self.set_step(pow2((self.step.bits() as u32).min(LIMIT_LOG2)));
        }
    }

    pub fn slower(&mut self) {
        if self.step.is_one() {
            (self.slowness, self.hyper) = ((self.slowness + 1).min(RATES.len() - 1), None);
        } else {
            self.set_step(pow2((&self.step - 1u8).bits() as u32 - 1));
        }
    }

    /// How far the next step goes from `generation`. `None`, and a stop, if the goal has been reached.
    pub(super) fn next_step(&mut self, generation: &BigUint) -> Option<BigUint> {
        match self.goal.as_ref().filter(|_| self.is_hyper()) {
            Some(goal) if goal <= generation => {
                self.stop();
                None
            }
            Some(goal) => Some((goal - generation).min(self.step.clone())),
            None => Some(self.step.clone()),
        }
    }

    /// Takes note of a step's time, from which Hyperspeed chooses the next.
    pub(super) fn record(&mut self, step: &BigUint, seconds: f64) {
        if let Some((pace, _)) = self.hyper.as_mut().filter(|_| *step == self.step) {
            pace.record(seconds);
            self.step = pow2(pace.log2);
        }
    }
}
