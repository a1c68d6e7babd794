//! The arguments that the headless commands share, and loading the pattern that they name.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use lightcone_core::control::Control;
use lightcone_core::count::parse_size;
use lightcone_core::error::Result;
use lightcone_core::formats::{PatternFile, Reader};
use lightcone_core::options::Options;
use lightcone_core::universe::Universe;

use super::messages::{Failure, about, tell};
use super::progress::with_progress;

/// The pattern that a command reads.
#[derive(Args)]
pub struct Input {
    /// A pattern in any supported format, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    choice: RuleChoice,
    #[command(flatten)]
    allowance: Allowance,
}

/// Which rule a pattern is taken to have.
#[derive(Args)]
pub struct RuleChoice {
    /// Run under this rule in place of the file's own
    #[arg(long, value_name = "R")]
    pub rule: Option<String>,
}

/// Where a command looks for rules, and how much of the machine it takes.
#[derive(Args)]
pub struct Allowance {
    /// Look for .rule files in this folder too; it may be given more than once
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// The memory cap, such as 512M or 4G [default: half of the machine's memory]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Whether a path stands for standard input or output.
pub fn is_standard_stream(file: &Path) -> bool {
    file == Path::new("-")
}

/// Reads a pattern, and prints its warnings.
pub fn load(file: &Path, choice: &RuleChoice, options: &Options) -> Result<Universe, Failure> {
    let loaded = with_progress("Reading", |control, _| {
        Universe::load(options, choice.rule.as_deref(), control, |reader| {
            if is_standard_stream(file) { reader.read(io::stdin(), None) } else { reader.open(file) }
        })
    });
    let universe = loaded.map_err(about(file))?;
    for warning in universe.warnings() {
        tell("warning", Some(file), warning);
    }
    Ok(universe)
}

impl Input {
    /// Makes a universe under this input's rule and allowance, and lets `read` fill it.
    pub fn load_by(
        &self,
        control: &Control,
        read: impl FnOnce(Reader) -> Result<PatternFile>,
    ) -> Result<Universe> {
        Universe::load(&self.allowance.options(), self.choice.rule.as_deref(), control, read)
    }
    pub fn load(&self) -> Result<Universe, Failure> {
        load(&self.file, &self.choice, &self.allowance.options())
    }
}

impl Allowance {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.rules.clone_from(&self.rules);
        if let Some(memory) = self.memory {
            options.memory = memory;
        }
        if let Some(threads) = self.threads {
            options.threads = threads.into();
        }
        options
    }
}
