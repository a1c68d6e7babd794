//! `lightcone census`.

use std::io::{self, Write};

use clap::Args;
use lightcone_core::analysis::{Census, CensusReport, DEFAULT_SETTLING_GENERATIONS, census};
use lightcone_core::objects::{Species, UNCLASSIFIED};
use lightcone_core::universe::Universe;

use super::count::Count;
use super::each::{json_line, print_each};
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
    /// Print one line for each pattern, if the file has several
    #[arg(long)]
    each: bool,

    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let max_generations = match &self.max_generations {
            Some(count) => count.get()?.clone(),
            None => DEFAULT_SETTLING_GENERATIONS.into(),
        };
        let take = |universe: &mut Universe| {
            with_progress("Settling", |control, _| {
                census(&mut universe.engine, &universe.file.pattern, &max_generations, control)
            })
        };
        if self.each {
            return print_each(&self.input, self.json, |universe| {
                let objects = take(universe)?;
                if self.json { json_line(&CensusReport::of(&objects)) } else { Ok(in_one_line(&objects)) }
            });
        }
        let objects = take(&mut self.input.load()?)?;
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

fn in_one_line(census: &Census) -> String {
    let objects = census.entries.iter().map(|entry| {
        let title = entry.species.as_deref().map_or(UNCLASSIFIED.into(), Species::title);
        format!("{} × {title}", entry.copies.len())
    });
    format!("{} {}", census.summary(), objects.collect::<Vec<_>>().join(", ")).trim_end().into()
}
