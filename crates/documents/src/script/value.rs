//! What a call takes and returns, in either language.

use lightcone_core::error::{Error, Result};
use lightcone_core::geom::{Point, Rect};

/// A script's coordinates are below 2 to this power, so that sums of them fit in 64 bits.
pub const REACH_LOG2: u32 = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nothing,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Integers(Vec<i64>),
    Texts(Vec<String>),
    /// Raw bytes, which pass only between `golly.py` and its Rust half.
    Bytes(Vec<u8>),
    /// Several results in Lua, and a tuple in Python.
    Several(Vec<Value>),
}

macro_rules! value_from {
    ($($type:ty => $make:expr),* $(,)?) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

value_from! {
    () => |()| Value::Nothing,
    bool => Value::Flag,
    i64 => Value::Integer,
    usize => |count| Value::Integer(count as i64),
    f64 => Value::Number,
    String => Value::Text,
    &str => |text: &str| Value::Text(text.into()),
    Vec<i64> => Value::Integers,
}

impl<T: Into<Value>, const COUNT: usize> From<[T; COUNT]> for Value {
    fn from(values: [T; COUNT]) -> Self {
        Self::Several(values.map(Into::into).into())
    }
}

pub fn invalid<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(why.into()))
}

pub fn too_far() -> Error {
    Error::Limit(format!("a script can reach only the cells within 2^{REACH_LOG2} of the origin"))
}

pub fn checked_coordinate(coordinate: impl TryInto<i64>) -> Result<i64> {
    coordinate.try_into().ok().filter(|at: &i64| at.unsigned_abs() >> REACH_LOG2 == 0).ok_or_else(too_far)
}

/// Returns a rectangle as the list `{x, y, width, height}`, or an empty list if there is none.
pub fn rect_value(rect: Option<&Rect>) -> Result<Value> {
    let Some(Rect { x, y, width, height, .. }) = rect else { return Ok(Vec::new().into()) };
    Ok(vec![
        checked_coordinate(x)?,
        checked_coordinate(y)?,
        checked_coordinate(width)?,
        checked_coordinate(height)?,
    ]
    .into())
}

/// The arguments of one call, which are taken in order.
pub struct Arguments {
    values: std::vec::IntoIter<Value>,
    taken: usize,
}

/// A kind of argument.
pub trait Parameter: Sized {
    const DESCRIPTION: &str;

    fn from_value(value: Value) -> Option<Self>;
}

impl Parameter for i64 {
    const DESCRIPTION: &str = "a whole number";

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Integer(integer) => Some(integer),
            Value::Flag(flag) => Some(flag.into()),
            Value::Number(number) => (number.fract() == 0.0).then_some(number as i64),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }
}

impl Parameter for bool {
    const DESCRIPTION: &str = "true or false";

    fn from_value(value: Value) -> Option<Self> {
        i64::from_value(value).map(|integer| integer != 0)
    }
}

impl Parameter for String {
    const DESCRIPTION: &str = "a string";

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(text),
            Value::Integer(integer) => Some(integer.to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

impl Parameter for Vec<i64> {
    const DESCRIPTION: &str = "a list of whole numbers";

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Integers(integers) = value { Some(integers) } else { None }
    }
}

impl Parameter for Vec<u8> {
    const DESCRIPTION: &str = "bytes";

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Bytes(bytes) = value { Some(bytes) } else { None }
    }
}

impl Arguments {
    pub fn new(values: Vec<Value>) -> Self {
        Self { values: values.into_iter(), taken: 0 }
    }

    fn refuse<T>(&self, wanted: &str) -> Result<T> {
        invalid(format!("argument {} must be {wanted}", self.taken))
    }

    pub fn optional<T: Parameter>(&mut self) -> Result<Option<T>> {
        self.taken += 1;
        match self.values.next().unwrap_or_default() {
            Value::Nothing => Ok(None),
            value => {
                T::from_value(value).map_or_else(|| self.refuse(T::DESCRIPTION), |value| Ok(Some(value)))
            }
        }
    }

    pub fn required<T: Parameter>(&mut self) -> Result<T> {
        self.optional()?.map_or_else(|| self.refuse(T::DESCRIPTION), Ok)
    }

    pub fn text(&mut self) -> Result<String> {
        self.required()
    }

    pub fn text_or(&mut self, default: &str) -> Result<String> {
        Ok(self.optional()?.unwrap_or_else(|| default.into()))
    }

    pub fn integer_in(&mut self, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
        let integer = self.required()?;
        if range.contains(&integer) {
            Ok(integer)
        } else {
            self.refuse(&format!("from {} to {}", range.start(), range.end()))
        }
    }

    /// Takes an argument that must be 0 or 1, and returns it as false or true.
    pub fn choice(&mut self) -> Result<bool> {
        Ok(self.integer_in(0..=1)? == 1)
    }

    /// Takes an argument that is a number of generations, and so must not be negative.
    pub fn count(&mut self) -> Result<u64> {
        Ok(self.integer_in(0..=i64::MAX)?.unsigned_abs())
    }

    /// Takes an argument that is a rectangle. Returns `None` for an empty list.
    pub fn rect(&mut self) -> Result<Option<Rect>> {
        match self.required::<Vec<i64>>()?[..] {
            [] => Ok(None),
            [x, y, width, height] if width > 0 && height > 0 => {
                let corner = Point::new(checked_coordinate(x)?, checked_coordinate(y)?);
                Ok(Some(Rect::new(
                    corner,
                    checked_coordinate(width)?.unsigned_abs(),
                    checked_coordinate(height)?.unsigned_abs(),
                )))
            }
            _ => self.refuse("empty, or x, y, width and height with both sides above 0"),
        }
    }
}
