//! A steady movement, and how people write one.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::error::{Error, quoted};
use crate::geom::{Cell, Point};

/// A movement of `shift` cells in `period` generations, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Velocity {
    pub shift: Point,
    pub period: BigInt,
}

impl Velocity {
    pub fn new(shift: &Point, period: &BigUint) -> Self {
        let period = BigInt::from(period.clone());
        let common = shift.x.gcd(&shift.y).gcd(&period);
        Self { shift: Point::new(&shift.x / &common, &shift.y / &common), period: period / common }
    }

    /// How far something at this velocity goes from one generation to another, in whole cells. The steps of a journey
    /// add up exactly.
    pub fn between(&self, from: &BigUint, to: &BigUint) -> Point {
        let since_zero = |generation: &BigUint| {
            let along = |cells: &BigInt| (cells * BigInt::from(generation.clone())).div_floor(&self.period);
            Point::new(along(&self.shift.x), along(&self.shift.y))
        };
        &since_zero(to) - &since_zero(from)
    }
}

/// Writes a speed as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`. What stays where it is has none.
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

/// Returns the one of the eight points of the compass that has the same signs as a move.
pub fn compass_point(shift: Cell) -> &'static str {
    const POINTS: [[&str; 3]; 3] = [
        ["north-west", "north", "north-east"],
        ["west", "nowhere", "east"],
        ["south-west", "south", "south-east"],
    ];
    POINTS[(shift.y.signum() + 1) as usize][(shift.x.signum() + 1) as usize]
}

impl fmt::Display for Velocity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})c/{}", self.shift.x, self.shift.y, self.period)
    }
}

/// The cells to the right and down that a word such as `west`, `NE` or `south-east` stands for.
fn direction(word: &str) -> Option<[i8; 2]> {
    let mut letters = word.replace(['-', ' '], "");
    for (names, letter) in
        [(["north", "up"], "n"), (["south", "down"], "s"), (["east", "right"], "e"), (["west", "left"], "w")]
    {
        letters = names.iter().fold(letters, |letters, name| letters.replace(name, letter));
    }
    let place =
        ["nw", "n", "ne", "w", "", "e", "sw", "s", "se"].iter().position(|known| *known == letters)? as i8;
    (!letters.is_empty()).then_some([place % 3 - 1, place / 3 - 1])
}

fn parse(text: &str) -> Option<Velocity> {
    let number = |text: &str| text.trim().parse::<i64>().ok();
    let (cells, rest) = text.split_once('c')?;
    let rest = rest.trim_start();
    let (period, word) = match rest.strip_prefix('/').map(str::trim_start) {
        Some(rest) => rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())),
        None => ("1", rest),
    };
    let period: BigUint = period.parse::<u64>().ok().filter(|period| !period.is_zero())?.into();
    let shift = match cells.trim().trim_matches(['(', ')']).split_once(',') {
        Some((x, y)) if word.trim().is_empty() => Point::new(number(x)?, number(y)?),
        Some(_) => return None,
        None => {
            let cells = BigInt::from(if cells.trim().is_empty() { 1 } else { number(cells)? });
            let [x, y] = direction(word.trim())?;
            Point::new(&cells * x, cells * y)
        }
    };
    Some(Velocity::new(&shift, &period))
}

impl FromStr for Velocity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(&text.to_lowercase().replace('−', "-")).ok_or_else(|| {
            Error::Invalid(format!(
                "{} is not a velocity; write one as c/4 SE, 2c/5 west or (2,-1)c/6",
                quoted(text)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_velocity_is_read_as_people_write_it() {
        for (text, expected) in [
            ("c/4 SE", "(1,1)c/4"),
            ("2c/4 left", "(-1,0)c/2"),
            ("(2, −1)c/6", "(2,-1)c/6"),
            ("c north-east", "(1,-1)c/1"),
        ] {
            assert_eq!(text.parse::<Velocity>().unwrap().to_string(), expected);
        }
        for text in ["c/4", "c/0 N", "(1,1)c/4 N", "fast"] {
            assert!(text.parse::<Velocity>().is_err(), "{text}");
        }
    }
}
