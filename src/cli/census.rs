//! `lightcone census`.

use std::io::{self, Write};

use clap::Args;
use lightcone_core::analysis::{CensusReport, DEFAULT_SETTLING_GENERATIONS, census};

use super::count::Count;
use super::input::Input;
use super::messages::{Failure, print_json, tell};
use super::progress::with_progress;

#[derive(Args)]
pub struct Arguments {
    /// How long to wait for the pattern to settle [default: 2^20]
    #[arg(long, value_name = "N", value_parser = Count::parse)]
    max_generations: Option<Count>,
    /// Print the objects as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let max_generations = match &self.max_generations {
            Some(count) => count.get()?.clone(),
            None => DEFAULT_SETTLING_GENERATIONS.into(),
        };
        let mut universe = self.input.load()?;
        let objects = with_progress("Settling", |control, _| {
            census(&mut universe.engine, &universe.file.pattern, &max_generations, control)
        })?;
        let report = CensusReport::of(&objects);
        if !self.json {
            return Ok(writeln!(io::stdout(), "{}", report.text())?);
        }
        if !objects.is_settled && !objects.has_producers() {
            tell("warning", None, &objects.summary());
        }
        print_json(&report)
    }
}
