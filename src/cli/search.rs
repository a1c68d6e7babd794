//! `lightcone search`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};
use lightcone_core::count::parse_small_count;
use lightcone_core::error::Error;
use lightcone_core::rule::Rule;
use lightcone_core::signals;
use lightcone_core::soups::{self, LARGEST_SOUP, Recipe, SavedTally, SearchReport, SoupSymmetry, lock_tally};

use super::input::Allowance;
use super::messages::{Failure, about, print_json, tell};
use super::progress::with_progress;

#[derive(Args)]
pub struct Search {
    /// The rule: a Generations rule, or one with two states and no B0
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: String,
    /// How many soups to run
    #[arg(long, value_name = "N", default_value = "10000", value_parser = parse_small_count)]
    soups: u64,
    /// The first soup's seed; each later soup has the next [default: 0, or where the tally left off]
    #[arg(long, value_name = "N", value_parser = parse_small_count)]
    seed: Option<u64>,
    /// One of Catagolue's, such as C1, C2_4, D2_+1 or D8_1
    #[arg(long, value_name = "S", default_value = "C1", value_parser = str::parse::<SoupSymmetry>)]
    symmetry: SoupSymmetry,
    /// The side of a whole soup [default: 16 for C1 and D2_x, and otherwise 32]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..=i64::from(LARGEST_SOUP)))]
    size: Option<u16>,
    /// The share of a soup's cells that are alive
    #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = value_parser!(u8).range(1..=100))]
    density: u8,
    /// Carry on from the tally in this file, if there is one, and keep it up to date
    #[arg(long, value_name = "FILE")]
    tally: Option<PathBuf>,
    /// Add the tally in this file, such as one from another machine; it may be given more than once
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// Print the tally as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    allowance: Allowance,
}

impl Search {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let options = self.allowance.options();
        let size = self.size.unwrap_or(self.symmetry.usual_size());
        let mut recipe = Recipe { size, percent: self.density, symmetry: self.symmetry, seed: 0 };
        let rule = Rule::find(&self.rule, &options)?.without_marks();
        let _lock = self.tally.as_deref().map(|path| lock_tally(path).map_err(about(path))).transpose()?;
        let mut earlier = match self.tally.as_deref().filter(|path| path.exists()) {
            Some(path) => SavedTally::open(path, &rule, &recipe).map_err(about(path))?,
            None => SavedTally::default(),
        };
        recipe.seed = self.seed.or(earlier.next_seed()).unwrap_or_default();
        for path in &self.add {
            SavedTally::open(path, &rule, &recipe)
                .and_then(|saved| earlier.add(saved))
                .map_err(about(path))?;
        }
        let search = Arc::new(soups::Search::after(earlier, &rule, recipe, Some(self.soups))?);
        let arguments = Arc::new(self);
        arguments.keep(&search)?;
        let interrupted = (Arc::clone(&arguments), Arc::clone(&search));
        signals::on_termination(move || {
            let (arguments, search) = interrupted;
            if let Err(error) = arguments.keep(&search) {
                tell("error", None, &error.to_string());
            }
            // The program is ending, and there is nowhere else to print.
            let _ = arguments.print(&search);
        });

        let mut has_warned = false;
        with_progress("Searching", |control, bar| {
            search.run_with(options.threads, options.memory, control, || {
                if search.tally().is_explosive() && !std::mem::replace(&mut has_warned, true) {
                    bar.suspend(|| {
                        tell(
                            "warning",
                            None,
                            "most soups explode under this rule, so a search will find little",
                        )
                    });
                }
                arguments.keep(&search)
            })
        })?;
        arguments.print(&search)
    }

    fn keep(&self, search: &soups::Search) -> Result<(), Error> {
        let Some(path) = &self.tally else { return Ok(()) };
        search.save(path).map_err(|error| {
            Error::Invalid(format!("the tally cannot be kept in {}: {error}", path.display()))
        })
    }

    fn print(&self, search: &soups::Search) -> Result<(), Failure> {
        let report = SearchReport::of(search, &search.tally());
        if self.json { print_json(&report) } else { Ok(writeln!(io::stdout(), "{}", report.text())?) }
    }
}
