//! Levels, points and rectangles of any size. x grows to the right and y grows downward.

use std::ops::{Add, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use crate::error::{Error, Result};

/// A square of level `n` is 2^`n` cells wide.
pub type Level = u32;

/// Generations and coordinates are exact up to two to this power.
pub const LIMIT_LOG2: u32 = 10_000;

/// 2^`exponent`, as whichever big integer is wanted.
pub fn pow2<T: From<BigUint>>(exponent: u32) -> T {
    (BigUint::one() << exponent).into()
}

pub fn within_limit(value: &BigUint) -> bool {
    value.bits() <= u64::from(LIMIT_LOG2) || *value == pow2(LIMIT_LOG2)
}

/// Refuses a number above 2^[`LIMIT_LOG2`]. `what` is the subject of the message.
pub fn check_limit(value: &BigUint, what: &str) -> Result<()> {
    if within_limit(value) {
        return Ok(());
    }
    Err(Error::Limit(format!("{what} would pass the limit of 2^{LIMIT_LOG2}; use a smaller one")))
}

/// The base-2 logarithm of a number that may be too large for an `f64`.
pub fn log2(value: &BigUint) -> f64 {
    let dropped = value.bits().saturating_sub(64);
    (value >> dropped).to_f64().map_or(0.0, f64::log2) + dropped as f64
}

/// The integer nearest to 2^`exponent`, to an `f64`'s precision.
pub fn exp2(exponent: f64) -> BigUint {
    let dropped = (exponent.floor() - 52.0).max(0.0);
    BigUint::from((exponent - dropped).exp2().round() as u64) << dropped as u64
}

/// `part` divided by `whole`.
pub fn fraction(part: &BigUint, whole: &BigUint) -> f32 {
    (log2(part) - log2(whole)).exp2() as f32
}

/// A cell's position, or the difference between two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: BigInt,
    pub y: BigInt,
}

impl Point {
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The point (2^`level`, 2^`level`).
    pub fn diagonal(level: Level) -> Self {
        Self { x: pow2(level), y: pow2(level) }
    }

    pub fn is_zero(&self) -> bool {
        self.x.is_zero() && self.y.is_zero()
    }
}

impl Add<&Point> for &Point {
    type Output = Point;
    fn add(self, other: &Point) -> Point {
        Point::new(&self.x + &other.x, &self.y + &other.y)
    }
}

impl Sub<&Point> for &Point {
    type Output = Point;
    fn sub(self, other: &Point) -> Point {
        Point::new(&self.x - &other.x, &self.y - &other.y)
    }
}

/// A rectangle of at least one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row; y grows downward.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    pub(crate) fn new(corner: Point, width: impl Into<BigUint>, height: impl Into<BigUint>) -> Self {
        Self { x: corner.x, y: corner.y, width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both cells.
    pub(crate) fn spanning(a: &Point, b: &Point) -> Self {
        let corner = Point::new((&a.x).min(&b.x).clone(), (&a.y).min(&b.y).clone());
        let size = a - b;
        Self::new(corner, size.x.magnitude() + 1u8, size.y.magnitude() + 1u8)
    }

    /// The top-left cell.
    pub(crate) fn first(&self) -> Point {
        Point::new(self.x.clone(), self.y.clone())
    }

    /// The bottom-right cell.
    pub(crate) fn last(&self) -> Point {
        &(&self.first() + &self.size()) - &Point::new(1, 1)
    }

    pub(crate) fn size(&self) -> Point {
        Point::new(self.width.clone(), self.height.clone())
    }

    /// The middle cell, or the one below and to the right of the middle.
    pub(crate) fn centre(&self) -> Point {
        &self.first() + &Point::new(&self.width >> 1, &self.height >> 1)
    }

    pub(crate) fn longer_side(&self) -> &BigUint {
        (&self.width).max(&self.height)
    }

    pub(crate) fn contains(&self, cell: &Point) -> bool {
        let last = self.last();
        self.x <= cell.x && cell.x <= last.x && self.y <= cell.y && cell.y <= last.y
    }

    pub(crate) fn moved(&self, by: &Point) -> Self {
        Self::new(&self.first() + by, self.width.clone(), self.height.clone())
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let (a, b) = (self.last(), other.last());
        let first = Point::new((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone());
        Self::spanning(&first, &Point::new(a.x.max(b.x), a.y.max(b.y)))
    }

    /// The largest distance of any edge from the axes.
    pub(crate) fn reach(&self) -> BigUint {
        let last = self.last();
        let edges = [&self.x, &self.y, &last.x, &last.y].map(BigInt::magnitude);
        edges.into_iter().max().cloned().unwrap_or_default()
    }
}
