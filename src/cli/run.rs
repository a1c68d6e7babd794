//! `lightcone run`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use num_bigint::BigUint;
use num_traits::Zero;

use super::count::{Count, parse_step, parse_typed};
use super::terminal::with_progress;
use super::{Failure, Input, about, tell};
use crate::control::Stage;
use crate::draft::Draft;
use crate::error::Result;
use crate::formats::Format;
use crate::geom::{check_limit, fraction};
use crate::tree::Census;

#[derive(Args)]
pub struct Run {
    /// How far to advance: 1000000, 1,000,000, 1e6, 1.5e9, 10^6 or 2^64
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_typed)]
    generations: Count,
    /// Advance in steps of this size, and print a line after each
    #[arg(long, value_name = "N", value_parser = parse_step)]
    step: Option<Count>,
    /// Save the result as .rle, .mc, .cells or .lif, with or without .gz
    #[arg(long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print each line as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

/// Prints a big integer, without the cost of one when it is small.
struct Decimal<'a, T>(&'a T);

impl<T: std::fmt::Display + num_traits::ToPrimitive> std::fmt::Display for Decimal<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0.to_i64() {
            Some(small) => small.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

/// Nothing here needs escaping in JSON: the numbers are digits, and a rule has no quote or backslash.
fn print(
    out: &mut impl Write,
    json: bool,
    generation: &BigUint,
    rule: &str,
    census: &Census,
) -> io::Result<()> {
    let (generation, population) = (Decimal(generation), Decimal(&census.population));
    let bounds =
        census.bounds.as_ref().map(|b| (Decimal(&b.x), Decimal(&b.y), Decimal(&b.width), Decimal(&b.height)));
    if json {
        write!(
            out,
            r#"{{"generation":"{generation}","population":"{population}","rule":"{rule}","bounds":"#
        )?;
    } else {
        write!(out, "generation {generation}, population {population}, rule {rule}")?;
    }
    match (bounds, json) {
        (Some((x, y, w, h)), true) => {
            writeln!(out, r#"{{"x":"{x}","y":"{y}","width":"{w}","height":"{h}"}}}}"#)
        }
        (Some((x, y, w, h)), false) => writeln!(out, ", {w} by {h} at ({x}, {y})"),
        (None, true) => writeln!(out, "null}}"),
        (None, false) => writeln!(out),
    }
}

impl Run {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let total = self.generations.get()?;
        let step = self.step.as_ref().map_or(Ok(total), Count::get)?;
        // A bad destination is better found before a long run than after it.
        if let Some(path) = &self.output {
            Format::of_path(path).and_then(|_| Draft::new(path)).map_err(about(path))?;
        }
        let mut universe = self.input.load()?;
        check_limit(&(universe.generation() + total), "the generation")?;
        let rule = universe.rule().to_string();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());

        let last = with_progress("Running", |control, bar| -> Result<_> {
            let mut run = universe.engine.start(&universe.pattern.state, control)?;
            let (mut left, mut flushed) = (total.clone(), Instant::now());
            let (mut done, part) = (0.0, f64::from(fraction(step, total)));
            loop {
                let count = step.min(&left).clone();
                run.advance(&count, Stage::whole(control).part(done as f32, (done + part).min(1.0) as f32))?;
                (left, done) = (left - count, done + part);
                if left.is_zero() {
                    return Ok((
                        run.census(),
                        if self.output.is_some() { Some(run.finish()?) } else { None },
                    ));
                }
                let census = run.census();
                print(&mut out, self.json, run.generation(), &rule, &census)?;
                if out.buffer().len() > out.capacity() / 2 || flushed.elapsed() > Duration::from_millis(20) {
                    control.report(done as f32);
                    bar.suspend(|| out.flush())?;
                    flushed = Instant::now();
                }
            }
        });
        let (census, state) = last?;
        let generation = universe.generation() + total;
        if let (Some(path), Some(state)) = (&self.output, state) {
            universe.pattern.state = state;
            let notices =
                with_progress("Saving", |control, _| universe.save(path, control)).map_err(about(path))?;
            notices.iter().for_each(|notice| tell("note", Some(path), notice));
        }
        print(&mut out, self.json, &generation, &rule, &census)?;
        Ok(out.flush()?)
    }
}
