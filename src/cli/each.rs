//! `--each`, which gives one line for each pattern of a text that has several.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result, plain};
use lightcone_core::formats::{
    Collection, PatternFile, Reader, each_pattern_in, is_named_as_zip, text_in_path,
};
use lightcone_core::universe::Universe;

use super::input::{Input, is_standard_stream};
use super::messages::{Failure, about, print_json, tell};

/// Where the patterns come from.
enum Patterns {
    Text(Collection),
    Zip(Vec<PathBuf>),
}

impl Patterns {
    fn of(file: &Path, control: &Control) -> Result<Self> {
        let input: Box<dyn Read> = match text_in_path(file) {
            Some(text) => Box::new(text.as_bytes()),
            None if is_standard_stream(file) => Box::new(io::stdin()),
            None if is_named_as_zip(file) => {
                let mut paths = Vec::new();
                each_pattern_in(file, |path, _| {
                    paths.push(path);
                    true
                })?;
                return Ok(Self::Zip(paths));
            }
            None => Box::new(File::open(file)?),
        };
        Ok(Self::Text(Collection::read(input, control)?))
    }

    fn count(&self) -> usize {
        match self {
            Self::Text(collection) => collection.count(),
            Self::Zip(paths) => paths.len(),
        }
    }

    fn name(&self, number: usize) -> String {
        match self {
            Self::Text(collection) => collection.name(number),
            Self::Zip(paths) => plain(&paths[number].file_name().unwrap_or_default().to_string_lossy()),
        }
    }

    fn read(&self, number: usize, file: &Path, reader: Reader) -> Result<PatternFile> {
        match self {
            Self::Text(collection) => {
                reader.read_one_of(collection, number, Some(file).filter(|file| file.is_file()))
            }
            Self::Zip(paths) => reader.open(&paths[number]),
        }
    }
}

/// Prints the line that `describe` makes of each pattern. One that fails gets a line too, so that the lines keep in step
/// with the patterns, and the command fails only at the end.
pub fn print_each(
    input: &Input,
    json: bool,
    describe: impl Fn(&mut Universe) -> Result<String>,
) -> Result<(), Failure> {
    let control = &Control::new();
    let file = input.file.as_path();
    let patterns = Patterns::of(file, control).map_err(about(file))?;

    let mut failures = 0;
    for number in 0..patterns.count() {
        let name = patterns.name(number);
        let read = |reader: Reader| patterns.read(number, file, reader);
        let line = input.load_by(control, read).and_then(|mut universe| {
            for warning in universe.warnings() {
                tell("warning", Some(file), &format!("{name}: {warning}"));
            }
            describe(&mut universe)
        });
        failures += usize::from(line.is_err());
        match line {
            Ok(line) if json => writeln!(io::stdout(), "{line}")?,
            Ok(line) => writeln!(io::stdout(), "{name}: {line}")?,
            Err(error) if json => print_json(&serde_json::json!({ "error": error.to_string() }))?,
            Err(error) => writeln!(io::stdout(), "{name}: error: {}", plain(&error.to_string()))?,
        }
    }
    if failures > 0 {
        let cause =
            format!("{failures} of its {} patterns failed, and their lines say why", patterns.count());
        return Err(about(file)(Error::Invalid(cause)));
    }
    Ok(())
}

pub fn json_line(result: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(result).map_err(io::Error::from)?)
}
