//! `lightcone identify`.

use std::io::{self, Write};

use clap::Args;
use serde::Serialize;

use super::count::{Count, parse_typed};
use super::terminal::with_progress;
use super::{Failure, Input};
use crate::analysis::{DEFAULT_REACH, Kind, Verdict, identify};

#[derive(Args)]
pub struct Identify {
    /// How far ahead to look [default: 2^24]
    #[arg(long, value_name = "N", value_parser = parse_typed)]
    max_generations: Option<Count>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report {
    kind: &'static str,
    period: Option<String>,
    dx: Option<String>,
    dy: Option<String>,
    growth: Option<String>,
    since: Option<String>,
    checked: Option<String>,
}

impl Report {
    fn of(Verdict { kind, since, checked }: &Verdict) -> Self {
        let (period, shift, growth) = match kind {
            Kind::Repeats { period, shift } => (Some(period), Some(shift), None),
            Kind::Trend { period, growth } => {
                (Some(period), None, Some(growth).filter(|growth| growth.bits() > 0))
            }
            Kind::Dies | Kind::Unknown => (None, None, None),
        };
        let [period, growth, since, checked] =
            [period, growth, since.as_ref(), checked.as_ref()].map(|count| count.map(ToString::to_string));
        let (dx, dy) = shift.map(|shift| (shift.x.to_string(), shift.y.to_string())).unzip();
        Self { kind: kind.name(), period, dx, dy, growth, since, checked }
    }
}

impl Identify {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let default = DEFAULT_REACH.into();
        let reach = self.max_generations.as_ref().map_or(Ok(&default), Count::get)?;
        let mut universe = self.input.load()?;
        let verdict = with_progress("Identifying", |control, _| {
            identify(&mut universe.engine, &universe.pattern.state, reach, control)
        })?;
        let line = if self.json {
            serde_json::to_string(&Report::of(&verdict)).map_err(io::Error::from)?
        } else {
            verdict.to_string()
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}
