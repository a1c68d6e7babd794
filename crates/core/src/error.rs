//! Everything that can go wrong, worded for the person who will read it.

use std::io;

/// Why an operation was refused or did not finish. The pattern is always left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is damaged, is no pattern, or names a rule that cannot be run.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Format {
        /// The number of the line that is at fault, counted from 1.
        line: u64,
        /// What is wrong on that line.
        cause: String,
    },
    /// A rule, a count or another value makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The request is past one of the documented limits.
    #[error("{0}")]
    Limit(String),
    /// The work does not fit under the memory cap.
    #[error("out of memory: the pattern does not fit under the memory cap; raise the cap")]
    OutOfMemory,
    /// [`Control::cancel`](crate::Control::cancel) was called.
    #[error("cancelled")]
    Cancelled,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes a user's text safe for a terminal or for one line of a file.
pub fn plain(text: &str) -> String {
    text.replace(disturbs_layout, " ")
}

fn disturbs_layout(c: char) -> bool {
    let separates_lines = matches!(c, '\u{2028}' | '\u{2029}');
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || separates_lines || changes_direction
}

/// The start of a user's text, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 48;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("\"{}…\"", plain(&text[..end])),
        None => format!("\"{}\"", plain(text)),
    }
}
