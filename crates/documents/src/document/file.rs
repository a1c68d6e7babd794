//! A document's file, and what writing over it would lose.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lightcone_core::count::brief;
use lightcone_core::error::plain;
use lightcone_core::export::Export;
use lightcone_core::formats::{Comment, Format, Holdings};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::RuleText;
use num_bigint::BigUint;

/// A file's name, fit to be shown.
pub fn file_name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Something that a file holds, or a pattern has, and that saving would not keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The file holds this generation, and the pattern is at another.
    Generation(BigUint),
    /// Another program has written the file, and left it at this version.
    OutsideChanges(FileVersion),
    /// Another tab has written the file, or something unknown may have.
    OtherChanges,
    /// What could not be read from the file, or what its format cannot hold.
    Part(&'static str),
}

impl Loss {
    /// Whether a user who has agreed to this loss need not be asked about `later`.
    fn settles(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::Generation(_), Self::Generation(_)) => true,
            (Self::Part(agreed), Self::Part(part)) => agreed == part,
            _ => false,
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Generation(generation) => {
                write!(f, "generation {}, which the file holds now", brief(generation))
            }
            Self::OutsideChanges(_) => f.write_str("the changes that another program has made to it"),
            Self::OtherChanges => f.write_str("whatever was saved in it since this work began"),
            Self::Part(part) => f.write_str(part),
        }
    }
}

/// What must be answered before a file is written.
pub enum Question {
    /// The document has no file that it can be saved in.
    Where,
    /// Saving in the document's own file would cause these losses.
    Overwrite { path: PathBuf, losses: Vec<Loss> },
    /// A file already exists at the path that this output was to be written to.
    Replace(PathBuf, Output),
    /// The user's rules folder already has a different file at the path where this rule's text was to go.
    ReplaceRule(PathBuf, RuleText),
}

/// A file to write.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    /// The user has been asked about replacing a file at this path.
    pub may_replace: bool,
}

/// What can be written to a file of the user's choice.
#[derive(Clone)]
pub enum Output {
    /// The pattern itself. The file then becomes the document's own.
    Pattern,
    /// The selected cells, under this name, for the library.
    Stamp(String),
    Picture(Box<Export>),
    Populations,
    /// The tally of a soup search, as JSON.
    Tally(Arc<str>),
}

/// A file's modification time and size, which show whether it has been written since it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileVersion {
    modified: Option<SystemTime>,
    bytes: u64,
}

impl FileVersion {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok(), bytes: metadata.len() })
    }
}

#[derive(Clone)]
pub struct OwnFile {
    pub path: PathBuf,
    /// The file's version when it was last read or written. It is `None` if the file may have changed since then,
    /// whatever its time and size say.
    pub version: Option<FileVersion>,
    /// What the file holds, or `None` if that is not known.
    pub holdings: Option<Holdings>,
    /// The losses that the user has already accepted for saves in this file.
    pub agreed: Vec<Loss>,
}

impl OwnFile {
    pub fn new(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { path, version: None, holdings: None, agreed: Vec::new() }
    }

    /// Returns what saving `pattern` in this file would lose, or `None` if the file's name is not that of a format
    /// which can be written.
    pub fn losses(&self, pattern: &Pattern, comments: &[Comment]) -> Option<Vec<Loss>> {
        let (format, _) = Format::of_path(&self.path).ok()?;
        let mut losses = Vec::new();
        match (self.version, FileVersion::of(&self.path)) {
            (Some(known), Some(now)) if known != now => losses.push(Loss::OutsideChanges(now)),
            (None, Some(_)) => losses.push(Loss::OtherChanges),
            _ => {}
        }
        if let Some(holdings) = &self.holdings {
            if holdings.generation != pattern.generation {
                losses.push(Loss::Generation(holdings.generation.clone()));
            }
            losses.extend(holdings.dropped_by(pattern).into_iter().map(Loss::Part));
        }
        losses.extend(format.losses(pattern, comments).into_iter().map(Loss::Part));
        losses.retain(|loss| !self.agreed.iter().any(|agreed| agreed.settles(loss)));
        Some(losses)
    }

    /// Whether a path leads to this file, through links or not.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path.canonicalize().is_ok_and(|own| path.canonicalize().is_ok_and(|other| own == other))
    }
}
