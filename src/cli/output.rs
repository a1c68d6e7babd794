//! A command's `--output`, which is checked before any long work is done.

use std::path::Path;

use lightcone_core::draft::Draft;
use lightcone_core::error::Error;
use lightcone_core::formats::{Comment, Format, Holdings, Saver};
use lightcone_core::pattern::Pattern;
use same_file::Handle;

use super::input::is_standard_stream;
use super::messages::{Failure, about, tell};

/// Checks that a pattern could be saved at `output`, and fails if not.
pub fn check_destination(output: &Path) -> Result<(), Failure> {
    if !is_standard_stream(output) {
        Format::of_path(output).map_err(about(output))?;
        Draft::new(output).map_err(about(output))?;
    }
    Ok(())
}

pub fn save(saver: Saver, output: &Path) -> Result<(), Failure> {
    let notices = if is_standard_stream(output) {
        saver.write(&mut std::io::stdout(), Format::Rle)?
    } else {
        saver.save(output).map_err(about(output))?.notices
    };
    for notice in notices {
        tell("note", Some(output), &notice);
    }
    Ok(())
}

/// Whether the output is the file that the input comes from, by whatever path or redirection.
pub fn is_own_input(output: &Path, input: &Path) -> bool {
    // Opening a named pipe a second time could wait for ever.
    let plain_file = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if is_standard_stream(input) { Handle::stdin().ok() } else { plain_file(input) };
    input.is_some() && input == plain_file(output)
}

/// A command's input, when its output is to take that file's place.
pub struct ReplacedInput {
    holdings: Holdings,
    /// The names of the things that the file holds, but that the format its extension stands for cannot write.
    unwritable: Vec<&'static str>,
}

impl ReplacedInput {
    pub fn new(
        output: &Path,
        holdings: Holdings,
        pattern: &Pattern,
        comments: &[Comment],
    ) -> Result<Self, Failure> {
        let (format, _) = Format::of_path(output).map_err(about(output))?;
        Ok(Self { holdings, unwritable: format.losses(pattern, comments) })
    }

    /// Fails if saving this pattern would drop anything but the file's generation.
    pub fn check(&self, output: &Path, new: &Pattern) -> Result<(), Failure> {
        let dropped = [self.holdings.dropped_by(new), self.unwritable.clone()].concat();
        if dropped.is_empty() {
            return Ok(());
        }
        let cause =
            format!("saving over the input would lose {}; give --output another file", dropped.join(" and "));
        Err(about(output)(Error::Invalid(cause)))
    }
}
