//! Choosing, for small steps, between the memo and the direct path.
//!
//! Which is faster depends on the pattern and changes as it evolves, so it is measured: the favourite
//! runs for a *spell*, the other gets a short *trial*, and the cheaper becomes the favourite. Spells
//! double while the favourite keeps winning. Trials grow with them, which gives the memo time to fill.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Memo,
    Direct,
}

/// In seconds.
const FIRST_SPELL: f64 = 0.0005;
const LONGEST_SPELL: f64 = 4.0;
/// A trial is given up once it has lost one part in this many of a spell.
const TRIALS_PER_SPELL: f64 = 12.0;
/// Leaving the memo lets it go cold, so the direct path must be cheaper by this factor.
const DIRECT_HANDICAP: f64 = 1.3;
/// The first steps on a path pay for getting onto it, and say little about its speed.
const WARM_UP_STEPS: u32 = 2;
const LEAST_TRIAL_STEPS: u32 = WARM_UP_STEPS + 2;
/// The cost is averaged over about this many steps.
const AVERAGED_STEPS: u32 = 8;
/// About how fast tiles are laid out.
const TILES_A_SECOND: f64 = 1e6;

/// A step, and the time that it has taken so far.
#[derive(Clone, Copy, Default)]
struct TimedStep {
    generations: usize,
    seconds: f64,
}

/// What has been measured since the path last changed.
#[derive(Default)]
struct Stint {
    steps: u32,
    seconds: f64,
    /// In a trial, how much longer it has taken than the favourite would have.
    seconds_lost: f64,
}

pub struct Chooser {
    path: Path,
    /// During a trial, the favourite's seconds per generation.
    to_beat: Option<f64>,
    /// A moving average of this path's seconds per generation.
    cost: f64,
    stint: Stint,
    spell: f64,
    current_step: TimedStep,
    /// Overrides the clock.
    pub forced: Option<Path>,
}

impl Default for Chooser {
    fn default() -> Self {
        Self {
            path: Path::Memo,
            to_beat: None,
            cost: 0.0,
            stint: Stint::default(),
            spell: FIRST_SPELL,
            current_step: TimedStep::default(),
            forced: None,
        }
    }
}

impl Chooser {
    /// Adds to the cost of the step last chosen for.
    pub fn charge(&mut self, time: Duration) {
        self.current_step.seconds += time.as_secs_f64();
    }

    /// The path for a step of `generations`.
    pub fn choose(&mut self, generations: usize) -> Path {
        if self.current_step.generations == generations {
            self.record(self.current_step);
            self.reconsider();
        } else {
            // Steps of different sizes cannot be compared, so a changing step, as in Hyperspeed, gets the memo.
            *self = Self { forced: self.forced, ..Self::default() };
        }
        self.current_step = TimedStep { generations, seconds: 0.0 };
        self.forced.unwrap_or(self.path)
    }

    fn record(&mut self, step: TimedStep) {
        let generations = step.generations as f64;
        self.stint.steps += 1;
        self.stint.seconds += step.seconds;
        if let Some(to_beat) = self.to_beat {
            self.stint.seconds_lost += step.seconds - to_beat * generations;
        }
        let averaged = self.stint.steps.saturating_sub(WARM_UP_STEPS).clamp(1, AVERAGED_STEPS);
        self.cost += (step.seconds / generations - self.cost) / f64::from(averaged);
    }

    fn trial_allowance(&self) -> f64 {
        self.spell / TRIALS_PER_SPELL
    }

    /// Starts or ends a trial, if it is time to.
    fn reconsider(&mut self) {
        let Stint { steps, seconds, seconds_lost } = self.stint;
        let Some(to_beat) = self.to_beat else {
            if seconds >= self.spell && steps >= LEAST_TRIAL_STEPS {
                self.to_beat = Some(self.cost);
                self.change_path();
            }
            return;
        };
        if steps < LEAST_TRIAL_STEPS {
            return;
        }
        let handicap = if self.path == Path::Direct { DIRECT_HANDICAP } else { 1.0 / DIRECT_HANDICAP };
        if seconds >= self.trial_allowance() && self.cost * handicap < to_beat {
            // A memo that has lost to the tiles by far is costly to try again, so the spell must pay for that.
            let lost_by = (to_beat - self.cost * DIRECT_HANDICAP) * self.current_step.generations as f64;
            let next_loss =
                if self.path == Path::Direct { f64::from(LEAST_TRIAL_STEPS) * lost_by } else { 0.0 };
            self.end_trial((2.0 * TRIALS_PER_SPELL * next_loss).clamp(FIRST_SPELL, LONGEST_SPELL));
        } else if seconds_lost >= self.trial_allowance() || seconds >= self.spell {
            self.lose_trial();
        }
    }

    /// Forgets the step under way, which is too long for there to be a choice.
    pub fn skip(&mut self) {
        self.current_step = TimedStep::default();
    }

    /// The most tiles for which the direct path is worth setting up.
    pub fn most_tiles(&self) -> usize {
        let Some(cost) = self.to_beat else { return usize::MAX };
        let shortest_trial = f64::from(LEAST_TRIAL_STEPS) * cost * self.current_step.generations as f64;
        ((shortest_trial + self.trial_allowance()) * TILES_A_SECOND) as usize
    }

    /// The direct path was chosen, but cannot be taken.
    pub fn refuse_direct(&mut self) {
        if self.path == Path::Direct {
            self.lose_trial();
        }
    }

    fn lose_trial(&mut self) {
        self.end_trial((2.0 * self.spell).min(LONGEST_SPELL));
        self.change_path();
    }

    /// The next spell is longer than `spell` if that is needed to pay for what this trial lost.
    fn end_trial(&mut self, spell: f64) {
        self.spell = spell.max(self.stint.seconds_lost * TRIALS_PER_SPELL);
        self.to_beat = None;
    }

    fn change_path(&mut self) {
        self.path = if self.path == Path::Memo { Path::Direct } else { Path::Memo };
        self.stint = Stint::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time that many steps take, as a multiple of what the better path alone would.
    fn slowdown(chooser: &mut Chooser, memo_micros: u64, direct_micros: u64) -> f64 {
        const STEPS: u64 = 20_000;
        let mut total = 0;
        for _ in 0..STEPS {
            let micros = if chooser.choose(1) == Path::Memo { memo_micros } else { direct_micros };
            chooser.charge(Duration::from_micros(micros));
            total += micros;
        }
        total as f64 / (STEPS * memo_micros.min(direct_micros)) as f64
    }

    #[test]
    fn it_follows_whichever_path_is_cheaper() {
        let mut chooser = Chooser::default();
        assert!(slowdown(&mut chooser, 400, 30) < 1.2);
        assert!(slowdown(&mut chooser, 200, 2000) < 2.2);
        assert!(slowdown(&mut chooser, 200, 2000) < 1.2);
    }

    #[test]
    fn a_changing_step_gets_the_memo() {
        let mut chooser = Chooser::default();
        slowdown(&mut chooser, 400, 30);
        for i in 0..100 {
            chooser.charge(Duration::from_secs(1));
            assert_eq!(chooser.choose(2 + i % 2), Path::Memo);
        }
    }
}
