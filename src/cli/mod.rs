//! The command line, and the commands that need no display.

mod census;
mod count;
mod each;
mod identify;
mod input;
mod messages;
mod nest;
mod output;
mod progress;
mod render;
mod run;
mod script;
mod search;
mod solve;
mod soup;
mod summary;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use lightcone_core::error::{Error, plain};
use messages::{Failure, tell};

/// The scripts that the window's menu offers as examples.
#[cfg(feature = "gui")]
const EXAMPLE_SCRIPTS: &[(&str, &str)] = &[
    ("glider-ring.lua", include_str!("../../scripts/glider-ring.lua")),
    ("mirror.lua", include_str!("../../scripts/mirror.lua")),
    ("stamp-gliders.lua", include_str!("../../scripts/stamp-gliders.lua")),
    ("busiest-soup.py", include_str!("../../scripts/busiest-soup.py")),
    ("mirror.py", include_str!("../../scripts/mirror.py")),
];

/// A fast, exact viewer and editor for Conway's Life.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Patterns to open in the window, each in a tab, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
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
    Render(Box<render::Render>),
    /// Run a pattern until it settles, and list the objects that are left
    Census(census::Arguments),
    /// Run random soups, and keep a tally of what they leave
    Search(search::Search),
    /// Write one soup, from a search's seed or from Catagolue's id
    Soup(soup::Soup),
    /// Run one of Golly's scripts, in Lua or Python
    Script(script::Script),
    /// Find cells that do what you want: a parent, something that repeats, or a collision of gliders
    #[command(subcommand)]
    Solve(solve::Solve),
    /// Make Life inside Life: turn each cell into a square of circuitry that plays it
    Nest(nest::Nest),
}

/// The commands and their flags, from which the man pages and the completions are made.
pub fn arguments() -> clap::Command {
    Cli::command()
}

/// What `cargo` builds for Windows has a console, and keeps it until it ends. So the window runs in a second process
/// with none, and this one ends. Returns whether that process has started.
#[cfg(all(windows, feature = "gui"))]
fn restart_without_console() -> bool {
    use std::io::IsTerminal;
    use std::os::windows::process::CommandExt;
    use std::process::{self, Stdio};
    const DETACHED_PROCESS: u32 = 0x8;

    // This is false in the second process, and for someone who wants the messages in a file.
    if !io::stderr().is_terminal() {
        return false;
    }
    let Ok(program) = std::env::current_exe() else { return false };
    let mut command = process::Command::new(program);
    command.args(std::env::args_os().skip(1)).creation_flags(DETACHED_PROCESS);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().is_ok()
}

#[cfg(feature = "gui")]
fn window(files: Vec<PathBuf>) -> Result<(), Failure> {
    use lightcone_documents::document::Source;
    #[cfg(windows)]
    if !files.contains(&"-".into()) && restart_without_console() {
        return Ok(());
    }
    let source =
        |file: PathBuf| if file.as_os_str() == "-" { Source::StandardInput } else { Source::File(file) };
    Ok(lightcone_window::run(files.into_iter().map(source).collect(), EXAMPLE_SCRIPTS)?)
}

#[cfg(not(feature = "gui"))]
fn window(_files: Vec<PathBuf>) -> Result<(), Failure> {
    Err(Error::Invalid("this build has no window; `lightcone run` works without one".into()).into())
}

pub fn main() -> ExitCode {
    // Usage errors quote what was typed, so they are made from a copy without control characters.
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        let tidy = std::env::args_os().map(|argument| plain(&argument.to_string_lossy()));
        Cli::try_parse_from(tidy).err().unwrap_or(error).exit()
    });
    // The window and a search have work to save first, and set this up for themselves.
    if !matches!(cli.command, None | Some(Command::Search(_))) {
        lightcone_core::signals::on_termination(|| ());
    }
    let outcome = match cli.command {
        None => window(cli.files),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Identify(identify)) => identify.execute(),
        Some(Command::Render(render)) => render.execute(),
        Some(Command::Census(census)) => census.execute(),
        Some(Command::Search(search)) => search.execute(),
        Some(Command::Soup(soup)) => soup.execute(),
        Some(Command::Script(script)) => script.execute(),
        Some(Command::Solve(solve)) => solve.execute(),
        Some(Command::Nest(nest)) => nest.execute(),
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
