//! Whether a pattern is running, and how fast.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::One;

use crate::editor::UndoGroup;
use crate::engine::{DOUBLING_SECONDS, Pace};
use crate::geom::{LIMIT_LOG2, pow2};

/// Steps a second, from full speed down to slow motion.
const RATES: [u32; 7] = [60, 30, 15, 8, 4, 2, 1];
const USUAL_SLOWNESS: usize = 1;

#[derive(Clone, Debug)]
struct Hyperspeed {
    pace: Pace,
    /// The step that stopping brings back.
    earlier_step: BigUint,
    /// A generation at which it stops by itself.
    goal: Option<BigUint>,
}

#[derive(Clone, Debug)]
pub struct Drive {
    /// While it plays, the group that makes all the steps of this run one step for undo.
    run: Option<UndoGroup>,
    step: BigUint,
    /// Which of the rates is in use.
    slowness: usize,
    hyperspeed: Option<Hyperspeed>,
    /// The run waits, as during a stroke.
    pub is_held: bool,
    /// The base-2 logarithm of the generations a second that this run has reached.
    pub speed_log2: Option<f64>,
}

impl Default for Drive {
    fn default() -> Self {
        Self {
            run: None,
            step: BigUint::one(),
            slowness: USUAL_SLOWNESS,
            hyperspeed: None,
            is_held: false,
            speed_log2: None,
        }
    }
}

impl Drive {
    pub fn is_playing(&self) -> bool {
        self.run.is_some()
    }

    pub fn is_hyperspeed(&self) -> bool {
        self.hyperspeed.is_some()
    }

    pub fn step(&self) -> &BigUint {
        &self.step
    }

    /// The most steps in a second.
    pub fn rate(&self) -> u32 {
        RATES[self.slowness]
    }

    /// The run that steps should be taken for now.
    pub(super) fn active_run(&self) -> Option<UndoGroup> {
        self.run.filter(|_| !self.is_held)
    }

    pub(super) fn interval(&self) -> Duration {
        Duration::from_secs_f64(if self.is_hyperspeed() {
            DOUBLING_SECONDS
        } else {
            1.0 / f64::from(self.rate())
        })
    }

    pub fn play(&mut self) {
        self.run.get_or_insert_with(UndoGroup::unique);
    }

    /// Pausing keeps the step that Hyperspeed has reached.
    pub fn pause(&mut self) {
        self.run = None;
        self.hyperspeed = None;
        self.speed_log2 = None;
    }

    /// Pauses, and goes back to the step from before Hyperspeed.
    pub fn stop(&mut self) {
        if let Some(hyperspeed) = self.hyperspeed.take() {
            self.step = hyperspeed.earlier_step;
        }
        self.pause();
    }

    pub fn start_hyperspeed(&mut self, goal: Option<BigUint>) {
        let pace = Pace::new(self.step.bits() as u32 - 1);
        let earlier_step = std::mem::replace(&mut self.step, pow2(pace.log2));
        self.hyperspeed = Some(Hyperspeed { pace, earlier_step, goal });
        self.play();
    }

    /// Starts Hyperspeed, or holds the step that it has reached.
    pub fn toggle_hyperspeed(&mut self) {
        if self.is_hyperspeed() { self.hyperspeed = None } else { self.start_hyperspeed(None) }
    }

    pub fn set_step(&mut self, step: BigUint) {
        self.step = step;
        self.hyperspeed = None;
    }

    pub fn faster(&mut self) {
        if self.slowness > 0 && self.step.is_one() {
            self.slowness -= 1;
        } else {
            let next_power_of_two = self.step.bits() as u32;
            self.slowness = 0;
            self.set_step(pow2(next_power_of_two.min(LIMIT_LOG2)));
        }
    }

    pub fn slower(&mut self) {
        if self.step.is_one() {
            self.slowness = (self.slowness + 1).min(RATES.len() - 1);
            self.hyperspeed = None;
        } else {
            let previous_power_of_two = (&self.step - 1u8).bits() as u32 - 1;
            self.set_step(pow2(previous_power_of_two));
        }
    }

    /// How far the next step goes from `generation`. `None`, and a stop, if the goal has been reached.
    pub(super) fn next_step(&mut self, generation: &BigUint) -> Option<BigUint> {
        match self.hyperspeed.as_ref().and_then(|hyperspeed| hyperspeed.goal.as_ref()) {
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
        if let Some(Hyperspeed { pace, .. }) = &mut self.hyperspeed
            && *step == self.step
        {
            pace.record(seconds);
            self.step = pow2(pace.log2);
        }
    }
}
