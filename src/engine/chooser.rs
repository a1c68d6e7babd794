//! Choosing, for small steps, between the memo and the direct path.
//!
//! Which is faster depends on the pattern and changes as it evolves, so it is measured: the
//! favourite runs for a spell, the other gets a short trial, and the cheaper becomes the favourite.
//! Spells double while the favourite keeps winning. Trials grow with them, which gives the memo
//! time to fill. A trial is given up once it has lost a twelfth of a spell.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Memo,
    Direct,
}

const FIRST_SPELL: f64 = 0.0005;
const LEAST_SPELL_STEPS: u32 = 10;
const LONGEST_SPELL: f64 = 4.0;
const TRIALS_PER_SPELL: f64 = 12.0;
const DIRECT_HANDICAP: f64 = 1.3;
/// The first steps on a path pay for getting onto it, and say little about its speed.
const WARM_UP: u32 = 2;

pub struct Chooser {
    path: Path,
    /// During a trial, the favourite's seconds per generation.
    to_beat: Option<f64>,
    /// A moving average of this path's seconds per generation.
    cost: f64,
    steps: u32,
    spent: f64,
    /// How much longer this trial has taken than the favourite would have.
    lost: f64,
    spell: f64,
    /// The time and the generations of the step under way.
    open: (f64, f64),
    /// Overrides the clock.
    pub forced: Option<Path>,
}

impl Default for Chooser {
    fn default() -> Self {
        let (path, open) = (Path::Memo, (0.0, 0.0));
        Self {
            path,
            to_beat: None,
            cost: 0.0,
            steps: 0,
            spent: 0.0,
            lost: 0.0,
            spell: FIRST_SPELL,
            open,
            forced: None,
        }
    }
}

impl Chooser {
    /// Adds to the cost of the step last chosen for.
    pub fn charge(&mut self, time: Duration) {
        self.open.0 += time.as_secs_f64();
    }

    /// The path for a step of `generations`.
    pub fn choose(&mut self, generations: usize) -> Path {
        let (time, last) = std::mem::replace(&mut self.open, (0.0, generations as f64));
        if last != self.open.1 {
            // Steps of different sizes cannot be compared, so a changing step, as in Hyperspeed, gets the memo.
            *self = Self { open: self.open, forced: self.forced, ..Self::default() };
        } else {
            self.steps += 1;
            self.spent += time;
            self.lost += self.to_beat.map_or(0.0, |to_beat| time - to_beat * last);
            self.cost +=
                (time / last - self.cost) / f64::from(self.steps.saturating_sub(WARM_UP).clamp(1, 8));
        }
        // Leaving the memo lets it go cold, so the direct path must be clearly the cheaper.
        let handicap = if self.path == Path::Direct { DIRECT_HANDICAP } else { 1.0 / DIRECT_HANDICAP };
        let allowance = self.spell / TRIALS_PER_SPELL;
        match self.to_beat {
            _ if self.steps < WARM_UP + 2 => {}
            None if self.spent >= self.spell && self.steps >= LEAST_SPELL_STEPS => {
                self.to_beat = Some(self.cost);
                self.change_path();
            }
            Some(to_beat) if self.spent >= allowance && self.cost * handicap < to_beat => {
                self.end_trial(true)
            }
            Some(_) if self.lost >= allowance || self.spent >= self.spell => self.end_trial(false),
            _ => {}
        }
        self.forced.unwrap_or(self.path)
    }

    /// Forgets the step under way, which is too long for there to be a choice.
    pub fn skip(&mut self) {
        self.open = (0.0, 0.0);
    }

    /// The most tiles for which the direct path is worth setting up.
    pub fn most_tiles(&self) -> usize {
        const TILES_A_SECOND: f64 = 1e6;
        match self.to_beat {
            Some(cost) => {
                ((4.0 * cost * self.open.1 + self.spell / TRIALS_PER_SPELL) * TILES_A_SECOND) as usize
            }
            None => usize::MAX,
        }
    }

    /// The direct path was chosen, but cannot be taken.
    pub fn refuse_direct(&mut self) {
        if self.path == Path::Direct {
            self.end_trial(false);
        }
    }

    fn end_trial(&mut self, won: bool) {
        let doubled = if won { FIRST_SPELL } else { (2.0 * self.spell).min(LONGEST_SPELL) };
        self.spell = doubled.max(self.lost * TRIALS_PER_SPELL);
        self.to_beat = None;
        if !won {
            self.change_path();
        }
    }

    fn change_path(&mut self) {
        self.path = if self.path == Path::Memo { Path::Direct } else { Path::Memo };
        (self.steps, self.spent, self.lost) = (0, 0.0, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time that 20,000 steps take, as a multiple of what the better path alone would.
    fn regret(chooser: &mut Chooser, memo: u64, direct: u64) -> f64 {
        let mut step = || {
            let micros = if chooser.choose(1) == Path::Memo { memo } else { direct };
            chooser.charge(Duration::from_micros(micros));
            micros
        };
        (0..20_000).map(|_| step()).sum::<u64>() as f64 / (20_000 * memo.min(direct)) as f64
    }

    #[test]
    fn it_follows_whichever_path_is_cheaper() {
        let mut chooser = Chooser::default();
        assert!(regret(&mut chooser, 400, 30) < 1.2);
        assert!(regret(&mut chooser, 200, 2000) < 2.2);
        assert!(regret(&mut chooser, 200, 2000) < 1.2);
        assert!(
            (0..100)
                .all(|i| (chooser.charge(Duration::from_secs(1)), chooser.choose(2 + i % 2)).1 == Path::Memo)
        );
    }
}
