//! Errors, warnings and notes, on standard error, and a result as JSON on standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lightcone_core::error::{Error, plain};

/// An error, and the file that it concerns.
pub struct Failure(pub Error, pub Option<PathBuf>);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into(), None)
    }
}

/// For `map_err`: says which file an error concerns.
pub fn about(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| Failure(error, Some(path.into()))
}

/// Prints a line such as `warning: glider.rle: the file looks cut off`.
pub fn tell(severity: &str, path: Option<&Path>, message: &str) {
    let text = match path {
        Some(path) if path == "-" => format!("standard input: {message}"),
        Some(path) => format!("{}: {message}", path.display()),
        None => message.to_owned(),
    };
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{severity}: {}", plain(&text));
}

pub fn print_json(result: &impl serde::Serialize) -> Result<(), Failure> {
    let line = serde_json::to_string(result).map_err(io::Error::from)?;
    Ok(writeln!(io::stdout(), "{line}")?)
}
