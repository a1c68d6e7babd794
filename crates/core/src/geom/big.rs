//! Levels, points and rectangles of any size.

use std::cmp::{max, min};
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

/// Whether `value` is at most 2^[`LIMIT_LOG2`].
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
    // The top 64 bits are more than an `f64` keeps, and each bit below them adds 1.
    let low_bits = value.bits().saturating_sub(64);
    let top = value >> low_bits;
    top.to_f64().map_or(0.0, f64::log2) + low_bits as f64
}

/// The integer nearest to 2^`exponent`, to an `f64`'s precision.
pub fn exp2(exponent: f64) -> BigUint {
    // An `f64` gives the leading 1 and this many bits after it. Any bits below those are zero.
    const FRACTION_BITS: f64 = (f64::MANTISSA_DIGITS - 1) as f64;
    let low_bits = (exponent.floor() - FRACTION_BITS).max(0.0);
    let top = (exponent - low_bits).exp2().round() as u64;
    BigUint::from(top) << low_bits as u64
}

/// `part` divided by `whole`. It goes by logarithms, since either may be too large for a float.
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

    pub fn times(&self, factor: &BigInt) -> Self {
        Self::new(&self.x * factor, &self.y * factor)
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
    #[doc(hidden)]
    pub fn new(corner: Point, width: impl Into<BigUint>, height: impl Into<BigUint>) -> Self {
        Self { x: corner.x, y: corner.y, width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both cells.
    #[doc(hidden)]
    pub fn spanning(a: &Point, b: &Point) -> Self {
        let corner = Point::new(min(&a.x, &b.x).clone(), min(&a.y, &b.y).clone());
        let apart = a - b;
        Self::new(corner, apart.x.magnitude() + 1u8, apart.y.magnitude() + 1u8)
    }

    /// The top-left cell.
    #[doc(hidden)]
    pub fn first(&self) -> Point {
        Point::new(self.x.clone(), self.y.clone())
    }

    /// The bottom-right cell.
    #[doc(hidden)]
    pub fn last(&self) -> Point {
        let just_outside = &self.first() + &self.size();
        &just_outside - &Point::new(1, 1)
    }

    #[doc(hidden)]
    pub fn size(&self) -> Point {
        Point::new(self.width.clone(), self.height.clone())
    }

    /// The middle cell, or the one below and to the right of the middle.
    #[doc(hidden)]
    pub fn centre(&self) -> Point {
        &self.first() + &Point::new(&self.width >> 1, &self.height >> 1)
    }

    #[doc(hidden)]
    pub fn longer_side(&self) -> &BigUint {
        max(&self.width, &self.height)
    }

    #[doc(hidden)]
    pub fn contains(&self, cell: &Point) -> bool {
        let last = self.last();
        self.x <= cell.x && cell.x <= last.x && self.y <= cell.y && cell.y <= last.y
    }

    #[doc(hidden)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let (own_last, other_last) = (self.last(), other.last());
        self.x <= other_last.x && other.x <= own_last.x && self.y <= other_last.y && other.y <= own_last.y
    }

    /// Whether all of another rectangle lies within this one.
    #[doc(hidden)]
    pub fn holds(&self, other: &Self) -> bool {
        self.contains(&other.first()) && self.contains(&other.last())
    }

    #[doc(hidden)]
    pub fn moved(&self, by: &Point) -> Self {
        Self::new(&self.first() + by, self.width.clone(), self.height.clone())
    }

    /// Returns this rectangle with a margin of `margin` cells added on every side.
    #[doc(hidden)]
    pub fn grown(&self, margin: impl Into<BigUint>) -> Self {
        let margin = margin.into();
        let margin = Point::new(margin.clone(), margin);
        Self::spanning(&(&self.first() - &margin), &(&self.last() + &margin))
    }

    /// The smallest rectangle that holds both this one and `other`.
    #[doc(hidden)]
    pub fn union(&self, other: &Self) -> Self {
        let own_last = self.last();
        let other_last = other.last();
        let first = Point::new(min(&self.x, &other.x).clone(), min(&self.y, &other.y).clone());
        let last = Point::new(max(own_last.x, other_last.x), max(own_last.y, other_last.y));
        Self::spanning(&first, &last)
    }

    /// The largest distance of any edge from the axes.
    #[doc(hidden)]
    pub fn furthest_coordinate(&self) -> BigUint {
        let last = self.last();
        let edges = [&self.x, &self.y, &last.x, &last.y].map(BigInt::magnitude);
        edges.into_iter().max().cloned().unwrap_or_default()
    }
}
