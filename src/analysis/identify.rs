//! Saying what a pattern is, by looking ever further ahead.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::control::{Control, Stage};
use crate::count::{brief, brief_signed};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{LIMIT_LOG2, Point, fraction, pow2};
use crate::state::State;

/// How many generations ahead to look, unless told otherwise.
pub const DEFAULT_REACH: u32 = 1 << 24;
/// Up to here a search for an exact repeat is cheap enough to make for any pattern.
const ALWAYS_SEARCHED: u32 = 1 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Dies,
    /// The cells repeat exactly, moved by `shift`.
    Repeats {
        period: BigUint,
        shift: Point,
    },
    /// The population gains `growth`, which may be 0, in each period.
    Trend {
        period: BigUint,
        growth: BigUint,
    },
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub kind: Kind,
    /// The first generation from which it holds.
    pub since: Option<BigUint>,
    /// For what is not proved, the last generation that was looked at.
    pub checked: Option<BigUint>,
}

/// Looks at the future of one pattern.
pub(super) struct Probe<'a> {
    pub engine: &'a mut Engine,
    pub start: &'a State,
    pub control: &'a Control,
}

impl Probe<'_> {
    pub fn after(&mut self, state: &State, count: &BigUint) -> Result<State> {
        self.engine.advance(state, count, Stage::silent(self.control))
    }

    /// The pattern this many generations from the start.
    pub fn at(&mut self, count: &BigUint) -> Result<State> {
        self.after(self.start, count)
    }

    /// The first generation at which `holds`, given that it does from then on, and at `last`.
    pub fn first_generation(
        &mut self,
        last: &BigUint,
        mut holds: impl FnMut(&mut Self, &State) -> Result<bool>,
    ) -> Result<BigUint> {
        let mut before = self.start.clone();
        if holds(self, &before)? {
            return Ok(before.generation);
        }
        for bit in (0..(last - &before.generation).bits()).rev() {
            let step = pow2(bit as u32);
            if &before.generation + &step < *last {
                let state = self.after(&before, &step)?;
                if !holds(self, &state)? {
                    before = state;
                }
            }
        }
        Ok(before.generation + 1u8)
    }

    /// Whether the pattern's bounds grow all through the second half of `horizon`, as no cycle's can for long.
    pub fn is_spreading(&mut self, horizon: &BigUint) -> Result<bool> {
        let (mut state, mut size) = (self.at(&(horizon / 2u8))?, BigUint::ZERO);
        for _ in 0..8 {
            state = self.after(&state, &(horizon / 16u8))?;
            let new = state.plane.bounds().map(|bounds| bounds.width + bounds.height).unwrap_or_default();
            if new <= std::mem::replace(&mut size, new.clone()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Looks up to `reach` generations ahead.
pub fn identify(engine: &mut Engine, start: &State, reach: &BigUint, control: &Control) -> Result<Verdict> {
    let reach = reach.clone().min(pow2::<BigUint>(LIMIT_LOG2) - &start.generation);
    let mut probe = Probe { engine, start, control };
    let proved = |kind, since| Ok(Verdict { kind, since: Some(since), checked: None });
    let checked = Some(&start.generation + &reach);
    let mut horizon = BigUint::from(16u8).min(reach.clone());
    loop {
        let end = probe.at(&horizon)?;
        if end.plane.is_empty() {
            return proved(
                Kind::Dies,
                probe.first_generation(&end.generation, |_, state| Ok(state.plane.is_empty()))?,
            );
        }
        let (spreading, last) = (probe.is_spreading(&horizon)?, horizon == reach);
        if (!spreading || horizon <= ALWAYS_SEARCHED.into())
            && let Some((kind, since)) = probe.repeat(&horizon)?
        {
            return proved(kind, since);
        }
        // A pattern that stays in a box must repeat in the end, which is more to say than a trend.
        if (last || spreading)
            && let Some((kind, since)) = probe.trend(&horizon, &reach)?
        {
            return Ok(Verdict { kind, since: Some(since), checked });
        }
        if last {
            return Ok(Verdict { kind: Kind::Unknown, since: None, checked });
        }
        control.report(fraction(&horizon, &reach).sqrt());
        horizon = (horizon * 4u8).min(reach.clone());
    }
}

impl Kind {
    /// As `lightcone identify --json` has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Dies => "dies",
            Self::Repeats { shift, .. } if !shift.is_zero() => "spaceship",
            Self::Repeats { period, .. } if period.is_one() => "still-life",
            Self::Repeats { .. } => "oscillator",
            Self::Trend { growth, .. } if growth.is_zero() => "settles",
            Self::Trend { .. } => "grows",
            Self::Unknown => "unknown",
        }
    }

    /// A spaceship's speed, as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let Self::Repeats { period, shift } = self else { return None };
        let (x, y) = (shift.x.magnitude(), shift.y.magnitude());
        let common = x.gcd(y).gcd(period);
        let (long, short, period) = (x.max(y) / &common, x.min(y) / &common, period / &common);
        let over = if period.is_one() { String::new() } else { format!("/{period}") };
        let times = if long.is_one() { String::new() } else { long.to_string() };
        match () {
            _ if long.is_zero() => None,
            _ if short.is_zero() => Some(format!("{times}c{over} orthogonal")),
            _ if short == long => Some(format!("{times}c{over} diagonal")),
            _ => Some(format!("({long},{short})c{over} oblique")),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [since, checked] =
            [&self.since, &self.checked].map(|count| count.as_ref().map(brief).unwrap_or_default());
        let signed: fn(&BigInt) -> String = brief_signed;
        match (&self.kind, self.kind.speed()) {
            (Kind::Dies, _) => return write!(f, "It dies: nothing lives from generation {since}."),
            (Kind::Unknown, _) => {
                return write!(
                    f,
                    "Unknown: no repeat or steady growth was found up to generation {checked}."
                );
            }
            (Kind::Repeats { period, shift }, Some(speed)) => {
                write!(
                    f,
                    "A {speed} spaceship of period {} that moves ({}, {})",
                    brief(period),
                    signed(&shift.x),
                    signed(&shift.y)
                )
            }
            (Kind::Repeats { period, .. }, None) if period.is_one() => write!(f, "A still life"),
            (Kind::Repeats { period, .. }, None) => write!(f, "An oscillator of period {}", brief(period)),
            (Kind::Trend { period, growth }, _) if growth.is_zero() => {
                write!(f, "It settles: the population repeats with period {}", brief(period))
            }
            (Kind::Trend { period, growth }, _) => {
                write!(f, "It grows by {} cells every {} generations", brief(growth), brief(period))
            }
        }?;
        write!(f, ", from generation {since}.")?;
        if self.checked.is_some() {
            write!(f, " This rests on the population alone, sampled up to generation {checked}.")?;
        }
        Ok(())
    }
}
