//! What a pattern can turn out to be, and the words for it.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::count::{brief, brief_signed};
use crate::geom::Point;
use crate::velocity::Velocity;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviour {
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
    pub behaviour: Behaviour,
    /// The first generation from which it holds.
    pub since: Option<BigUint>,
    /// For what is not proved, the last generation that was looked at.
    pub checked: Option<BigUint>,
    /// Directions have other names on such a grid.
    pub is_hexagonal: bool,
}

impl Behaviour {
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

    pub fn velocity(&self) -> Option<Velocity> {
        let Self::Repeats { period, shift } = self else { return None };
        (!shift.is_zero()).then(|| Velocity::new(shift, period))
    }
}

/// As `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`. `None` for what stays where it is.
pub fn speed_of(shift: &Point, period: &BigUint, is_hexagonal: bool) -> Option<String> {
    if shift.is_zero() {
        return None;
    }
    let mut steps = vec![shift.x.magnitude().clone(), shift.y.magnitude().clone()];
    // A hexagonal grid has a third axis, along (1, 1). Any move is along the two nearest, which have the least steps.
    steps.extend(is_hexagonal.then(|| (&shift.x - &shift.y).magnitude().clone()));
    steps.sort_unstable();
    let (x, y) = (&steps[0], &steps[1]);
    // A speed is written in lowest terms.
    let common = x.gcd(y).gcd(period);
    let longer = x.max(y) / &common;
    let shorter = x.min(y) / &common;
    let period = period / &common;

    let numerator = if longer.is_one() { String::new() } else { longer.to_string() };
    let denominator = if period.is_one() { String::new() } else { format!("/{period}") };
    Some(if shorter.is_zero() {
        format!("{numerator}c{denominator} orthogonal")
    } else if shorter == longer {
        format!("{numerator}c{denominator} diagonal")
    } else {
        format!("({longer},{shorter})c{denominator} oblique")
    })
}

impl Verdict {
    pub fn speed(&self) -> Option<String> {
        let Behaviour::Repeats { period, shift } = &self.behaviour else { return None };
        speed_of(shift, period, self.is_hexagonal)
    }

    /// What is not proved.
    pub(super) fn sampled(behaviour: Behaviour, since: Option<BigUint>, checked: Option<BigUint>) -> Self {
        Self { behaviour, since, checked, is_hexagonal: false }
    }

    pub fn proved(behaviour: Behaviour, since: BigUint) -> Self {
        Self::sampled(behaviour, Some(since), None)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let since = self.since.as_ref().map(brief).unwrap_or_default();
        let checked = self.checked.as_ref().map(brief).unwrap_or_default();
        let finding = match &self.behaviour {
            Behaviour::Dies => return write!(f, "It dies: nothing lives from generation {since}."),
            Behaviour::Unknown => {
                return write!(
                    f,
                    "Unknown: no repeat or steady growth was found up to generation {checked}."
                );
            }
            Behaviour::Repeats { period, shift } => match self.speed() {
                Some(speed) => {
                    let dx = brief_signed(&shift.x);
                    let dy = brief_signed(&shift.y);
                    format!("A {speed} spaceship of period {} that moves ({dx}, {dy})", brief(period))
                }
                None if period.is_one() => "A still life".to_owned(),
                None => format!("An oscillator of period {}", brief(period)),
            },
            Behaviour::Trend { period, growth } if growth.is_zero() => {
                format!("It settles: the population repeats with period {}", brief(period))
            }
            Behaviour::Trend { period, growth } => {
                let gain = if growth.is_one() { "1 cell".into() } else { format!("{} cells", brief(growth)) };
                let span = if period.is_one() {
                    "generation".into()
                } else {
                    format!("{} generations", brief(period))
                };
                format!("It grows by {gain} every {span}")
            }
        };
        write!(f, "{finding}, from generation {since}.")?;
        if self.checked.is_some() {
            write!(f, " This rests on the population alone, sampled up to generation {checked}.")?;
        }
        Ok(())
    }
}
