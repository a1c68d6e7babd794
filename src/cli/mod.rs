//! The command line, and the commands that need no display.

mod count;
mod identify;
mod render;
mod run;
mod terminal;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::count::parse_size;
use crate::error::{Error, plain};
use crate::options::Options;
use crate::rule::Rule;
use crate::universe::Universe;
use terminal::with_progress;

/// A fast, exact viewer and editor for Conway's Life.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// A pattern to open in the window, or - for standard input
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a pattern, and print its generation, population and bounds
    Run(run::Run),
    /// Say whether a pattern dies, repeats, travels, settles or grows
    Identify(identify::Identify),
    /// Draw a pattern as a PNG, or its run as an animated GIF
    Render(render::Render),
}

/// What every headless command reads, and with how much of the machine.
#[derive(Args)]
struct Input {
    /// A pattern in any supported format, or - for standard input
    file: PathBuf,
    /// Run under this rule in place of the file's own
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// The memory cap, such as 512M or 4G [default: half of the machine's memory]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// An error, and the file that it concerns.
struct Failure(Error, Option<PathBuf>);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into(), None)
    }
}

fn about(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| Failure(error, Some(path.into()))
}

fn tell(kind: &str, path: Option<&Path>, message: &str) {
    use io::Write;
    let name = path
        .map(|path| if path == "-" { "standard input: ".into() } else { format!("{}: ", path.display()) });
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", plain(&(name.unwrap_or_default() + message)));
}

impl Input {
    fn load(&self) -> Result<Universe, Failure> {
        let mut options = Options::default();
        options.memory = self.memory.unwrap_or(options.memory);
        options.threads = self.threads.map_or(options.threads, usize::from);
        let rule: Option<Rule> = self.rule.as_deref().map(str::parse).transpose()?;
        let universe = with_progress("Reading", |control, _| {
            Universe::load(&options, rule.as_ref(), control, |reader| {
                if self.file == Path::new("-") {
                    reader.read(io::stdin(), None)
                } else {
                    reader.open(&self.file)
                }
            })
        });
        let universe = universe.map_err(about(&self.file))?;
        universe.warnings().iter().for_each(|warning| tell("warning", Some(&self.file), warning));
        Ok(universe)
    }
}

#[cfg(feature = "gui")]
fn window(file: Option<PathBuf>) -> Result<(), Failure> {
    use crate::worker::Source;
    Ok(crate::app::run(
        file.map(|file| if file == Path::new("-") { Source::StandardInput } else { Source::File(file) }),
    )?)
}

#[cfg(not(feature = "gui"))]
fn window(_file: Option<PathBuf>) -> Result<(), Failure> {
    Err(Error::Invalid("this build has no window; `lightcone run` works without one".into()).into())
}

pub fn main() -> ExitCode {
    // Usage errors quote what was typed, so they are made from a copy without control characters.
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        let tidy = std::env::args_os().map(|argument| plain(&argument.to_string_lossy()));
        Cli::try_parse_from(tidy).err().unwrap_or(error).exit()
    });
    if cli.command.is_some() {
        crate::signals::on_termination(|| ());
    }
    let outcome = match cli.command {
        None => window(cli.file),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Identify(identify)) => identify.execute(),
        Some(Command::Render(render)) => render.execute(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(Error::Io(error), None)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(Failure(error, path)) => {
            tell("error", path.as_deref(), &error.to_string());
            ExitCode::FAILURE
        }
    }
}
