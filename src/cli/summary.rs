//! The line that `lightcone run` prints after each step.

use std::fmt::{self, Display};
use std::io::{self, Write};

use lightcone_core::tree::Extent;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};

/// One line of output. Scripts rely on the names and the order of these fields.
#[derive(Serialize)]
pub struct Summary<'a> {
    generation: Decimal<'a, BigUint>,
    population: Decimal<'a, BigUint>,
    rule: &'a str,
    bounds: Option<Bounds<'a>>,
}

#[derive(Serialize)]
struct Bounds<'a> {
    x: Decimal<'a, BigInt>,
    y: Decimal<'a, BigInt>,
    width: Decimal<'a, BigUint>,
    height: Decimal<'a, BigUint>,
}

impl<'a> Summary<'a> {
    pub fn new(generation: &'a BigUint, rule: &'a str, extent: &'a Extent) -> Self {
        let bounds = extent.bounds.as_ref().map(|rect| Bounds {
            x: Decimal(&rect.x),
            y: Decimal(&rect.y),
            width: Decimal(&rect.width),
            height: Decimal(&rect.height),
        });
        Self { generation: Decimal(generation), population: Decimal(&extent.population), rule, bounds }
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { generation, population, rule, bounds } = self;
        write!(out, "generation {generation}, population {population}, rule {rule}")?;
        match bounds {
            Some(Bounds { x, y, width, height }) => writeln!(out, ", {width} by {height} at ({x}, {y})"),
            None => writeln!(out),
        }
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, QuotedIntegers))?;
        out.write_all(b"\n")
    }
}

/// Prints a big integer, without the cost of one when it is small.
struct Decimal<'a, T>(&'a T);

impl<T: Display + ToPrimitive> Display for Decimal<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.to_i64() {
            Some(small) => small.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl<T: Display + ToPrimitive> Serialize for Decimal<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_i64() {
            Some(small) => serializer.serialize_i64(small),
            None => serializer.collect_str(self.0),
        }
    }
}

/// Every number is a string, because most readers of JSON round one above 2^53. Quoting the small ones
/// here spares them the formatting and escaping of a string, which would show in a run of small steps.
struct QuotedIntegers;

impl Formatter for QuotedIntegers {
    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, value: i64) -> io::Result<()> {
        out.write_all(b"\"")?;
        CompactFormatter.write_i64(out, value)?;
        out.write_all(b"\"")
    }
}
