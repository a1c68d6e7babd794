//! What a pattern can turn out to be, and the words for it.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::count::{brief, brief_signed};
use crate::geom::Point;
use crate::velocity::{Velocity, speed_of};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Dies,
    /// The cells repeat exactly, moved by `shift`.
    Repeats {
        period: BigUint,
        shift: Point,
    },
    /// The population gains the same in each period as in the one before, which may be nothing.
    Trend {
        period: BigUint,
        /// The cells gained in the period that begins at the verdict's `since`.
        growth: BigUint,
        /// The fewest and the most cells gained in a period. They differ if new spaceships change in size as they fly.
        gains: [BigUint; 2],
    },
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub behaviour: Behaviour,
    /// The first generation from which the behaviour holds.
    pub since: Option<BigUint>,
    /// The last generation that was looked at, if the verdict is not proved.
    pub checked: Option<BigUint>,
    /// Whether the grid is hexagonal, which gives directions other names.
    pub is_hexagonal: bool,
}

impl Behaviour {
    /// Returns the word that `lightcone identify --json` has for it.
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

impl Verdict {
    pub fn speed(&self) -> Option<String> {
        let Behaviour::Repeats { period, shift } = &self.behaviour else { return None };
        speed_of(shift, period, self.is_hexagonal)
    }

    /// Makes a verdict that rests on samples, and is not proved.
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
            Behaviour::Trend { period, growth, .. } if growth.is_zero() => {
                format!("It settles: the population repeats with period {}", brief(period))
            }
            Behaviour::Trend { period, gains: [least, most], .. } => {
                let gain = match least {
                    _ if least != most => {
                        format!("{} to {} cells, depending on the phase,", brief(least), brief(most))
                    }
                    _ if least.is_one() => "1 cell".into(),
                    _ => format!("{} cells", brief(least)),
                };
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
