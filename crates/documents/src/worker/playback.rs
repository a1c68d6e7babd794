//! Whether a pattern is running, and how fast.

use std::time::Duration;

use lightcone_core::editor::{Command, UndoGroup};
use lightcone_core::engine::{DOUBLING_SECONDS, Pace};
use lightcone_core::geom::{LIMIT_LOG2, log2, pow2};
use num_bigint::BigUint;
use num_traits::One;

/// The rates that Faster and Slower go through, in steps a second, from full speed down to slow motion.
const RATES: [u32; 7] = [60, 30, 15, 8, 4, 2, 1];
const NORMAL_RATE: u32 = 30;
/// The slowest notch of the speed, which is one generation a second.
pub const SLOWEST_NOTCH: i32 = -5;

#[derive(Clone, Debug)]
struct Hyperspeed {
    pace: Pace,
    /// The generation at which Hyperspeed stops by itself, if there is one.
    goal: Option<BigUint>,
}

#[derive(Clone, Debug)]
pub struct Playback {
    /// The undo group that makes all the steps of this run one step for undo. It is `None` while the pattern is paused.
    run: Option<UndoGroup>,
    step: BigUint,
    /// The most steps in a second.
    rate: u32,
    /// The generation at which playing pauses. Hyperspeed ignores it.
    pub stop_at: Option<BigUint>,
    /// The generation at which playing goes back to the start. Hyperspeed ignores it.
    pub restart_at: Option<BigUint>,
    hyperspeed: Option<Hyperspeed>,
    /// The step from before Hyperspeed. It is remembered while Hyperspeed runs, and while the step that it reached is held.
    earlier_step: Option<BigUint>,
    /// Whether the run is waiting, as it does during a stroke.
    pub is_held: bool,
    /// The views can do without a new picture of the whole pattern for this many generations.
    pub most_lag: u32,
    /// The base-2 logarithm of the generations a second that this run has reached.
    pub speed_log2: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            run: None,
            step: BigUint::one(),
            rate: NORMAL_RATE,
            stop_at: None,
            restart_at: None,
            hyperspeed: None,
            earlier_step: None,
            is_held: false,
            most_lag: 1,
            speed_log2: None,
        }
    }
}

impl Playback {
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
        self.rate
    }

    pub fn set_rate(&mut self, steps_a_second: u64) {
        self.rate = steps_a_second.clamp(1, RATES[0].into()) as u32;
    }

    /// Returns the run's undo group if steps should be taken now, or `None` if the run is paused or held.
    pub fn active_run(&self) -> Option<UndoGroup> {
        if self.is_held { None } else { self.run }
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

    /// Pauses the run. If that is at Hyperspeed, the step from before Hyperspeed comes back.
    pub fn pause(&mut self) {
        if self.is_hyperspeed() {
            self.leave_hyperspeed();
        }
        self.run = None;
        self.speed_log2 = None;
    }

    /// Goes back to the step from before Hyperspeed, even if the step that it reached has been held.
    pub fn leave_hyperspeed(&mut self) {
        if let Some(step) = self.earlier_step.take() {
            self.set_step(step);
        }
    }

    pub fn start_hyperspeed(&mut self, goal: Option<BigUint>) {
        let pace = Pace::new(self.step.bits() as u32 - 1);
        let step = std::mem::replace(&mut self.step, pow2(pace.log2));
        self.earlier_step.get_or_insert(step);
        self.hyperspeed = Some(Hyperspeed { pace, goal });
        self.play();
    }

    /// Returns a playback for another pattern, which is to run as this one does. Hyperspeed starts its doubling again.
    pub fn afresh(&self) -> Self {
        let step = self.earlier_step.as_ref().filter(|_| self.is_hyperspeed()).unwrap_or(&self.step);
        let mut playback = Self { step: step.clone(), rate: self.rate, ..Self::default() };
        if self.is_hyperspeed() {
            playback.start_hyperspeed(None);
        } else if self.is_playing() {
            playback.play();
        }
        playback
    }

    /// Starts Hyperspeed, or holds the step that it has reached.
    pub fn toggle_hyperspeed(&mut self) {
        if self.is_hyperspeed() { self.hyperspeed = None } else { self.start_hyperspeed(None) }
    }

    pub fn set_step(&mut self, step: BigUint) {
        self.step = step;
        self.hyperspeed = None;
        self.earlier_step = None;
    }

    /// The generations in a second, if the engine keeps up.
    pub fn wanted_speed(&self) -> BigUint {
        &self.step * self.rate
    }

    pub fn is_normal(&self) -> bool {
        self.step.is_one() && self.rate == NORMAL_RATE && !self.is_hyperspeed()
    }

    /// Returns about how many calls of [`faster`](Self::faster) lead from the normal speed to this one. The number is
    /// negative for a slower speed.
    pub fn notch(&self) -> i32 {
        (log2(&self.wanted_speed()) - f64::from(NORMAL_RATE).log2()).round() as i32
    }

    /// Sets the speed that is this many notches faster than the normal one.
    pub fn set_notch(&mut self, notch: i32) {
        self.set_step(BigUint::one());
        self.rate = NORMAL_RATE;
        for _ in 0..notch.abs() {
            if notch > 0 { self.faster() } else { self.slower() }
        }
    }

    pub fn faster(&mut self) {
        if self.step.is_one()
            && let Some(rate) = RATES.into_iter().rfind(|rate| *rate > self.rate)
        {
            self.rate = rate;
        } else {
            let next_power_of_two = self.step.bits() as u32;
            self.rate = RATES[0];
            self.set_step(pow2(next_power_of_two.min(LIMIT_LOG2)));
        }
    }

    pub fn slower(&mut self) {
        if self.step.is_one() {
            self.rate = RATES.into_iter().find(|rate| *rate < self.rate).unwrap_or(self.rate);
            self.set_step(BigUint::one());
        } else {
            let previous_power_of_two = (&self.step - 1u8).bits() as u32 - 1;
            self.set_step(pow2(previous_power_of_two));
        }
    }

    /// Returns the next move from `generation`, of some steps at once. If Hyperspeed has reached its goal, it pauses the run and returns
    /// `None`.
    pub(super) fn next_move(&mut self, generation: &BigUint, steps: u32) -> Option<Command> {
        let limits = match &self.hyperspeed {
            Some(Hyperspeed { goal: Some(goal), .. }) if goal <= generation => {
                self.pause();
                return None;
            }
            Some(Hyperspeed { goal, .. }) => [goal, &None],
            None if self.restart_at.as_ref() == Some(generation) => return Some(Command::Reset),
            None => [&self.stop_at, &self.restart_at],
        };
        let to_limits =
            limits.into_iter().flatten().filter(|limit| *limit > generation).map(|limit| limit - generation);
        Some(Command::Advance(to_limits.fold(&self.step * steps, Ord::min)))
    }

    /// Takes note that a step has ended at `generation`, and pauses if the run is to stop there.
    pub(super) fn arrive(&mut self, generation: &BigUint) {
        if !self.is_hyperspeed() && self.stop_at.as_ref() == Some(generation) {
            self.pause();
        }
    }

    /// Takes note of a step's time, from which Hyperspeed chooses the next.
    pub(super) fn record(&mut self, step: &BigUint, seconds: f64, holds_ships: bool) {
        if let Some(Hyperspeed { pace, .. }) = &mut self.hyperspeed
            && *step == self.step
        {
            if holds_ships {
                pace.record_flight(seconds)
            } else {
                pace.record(seconds)
            }
            self.step = pow2(pace.log2);
        }
    }
}
