//! A document's file, and what writing over it would lose.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use num_bigint::BigUint;

use crate::count::brief;
use crate::error::plain;
use crate::formats::{Comment, Format};
use crate::state::State;

/// A file's name, fit to be shown.
pub fn file_name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Something that a file holds, or a pattern has, and that saving would not keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The file holds this generation, and the pattern is at another.
    Generation(BigUint),
    /// Another tab or another program has written the file.
    OtherChanges,
    /// What could not be read from the file, or what its format cannot hold.
    Part(&'static str),
}

impl Loss {
    /// Whether someone who has agreed to this need not be asked about a later loss.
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
            Self::OtherChanges => f.write_str("whatever was saved in it since this work began"),
            Self::Part(part) => f.write_str(part),
        }
    }
}

/// What must be answered before a file is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// The document has no file that it can be saved in.
    Where,
    /// Saving in the document's own file would lose these.
    Overwrite { path: PathBuf, losses: Vec<Loss> },
    /// There is another file at this path.
    Replace(PathBuf),
}

/// A file to write.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    /// The user has been asked about replacing a file at this path.
    pub may_replace: bool,
}

impl Destination {
    pub(super) fn question(&self) -> Option<Question> {
        (!self.may_replace && self.path.exists()).then(|| Question::Replace(self.path.clone()))
    }
}

/// What shows that a file has been written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    bytes: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok(), bytes: metadata.len() })
    }
}

#[derive(Clone)]
pub struct OwnFile {
    pub path: PathBuf,
    /// As it was when it was read or written. `None` if it may have changed since, whatever it looks like.
    pub stamp: Option<Stamp>,
    /// The generation that it holds, if that is known.
    pub generation: Option<BigUint>,
    /// What it holds that was not read.
    pub unread: Option<&'static str>,
    /// What the user has agreed that saving in it may lose.
    pub agreed: Vec<Loss>,
}

impl OwnFile {
    pub fn new(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { path, stamp: None, generation: None, unread: None, agreed: Vec::new() }
    }

    /// What saving a pattern in this file would lose. `None` if the file's name is of no format that is written.
    pub fn losses(&self, state: &State, comments: &[Comment]) -> Option<Vec<Loss>> {
        let (format, _) = Format::of_path(&self.path).ok()?;
        let mut losses = Vec::new();
        if Stamp::of(&self.path).is_some_and(|now| Some(now) != self.stamp) {
            losses.push(Loss::OtherChanges);
        }
        let other_generation = self.generation.as_ref().filter(|held| **held != state.generation);
        losses.extend(other_generation.cloned().map(Loss::Generation));
        losses.extend(self.unread.map(Loss::Part));
        losses.extend(format.losses(state, comments).into_iter().map(Loss::Part));
        losses.retain(|loss| !self.agreed.iter().any(|agreed| agreed.settles(loss)));
        Some(losses)
    }

    /// Whether a path leads to this file, through links or not.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path.canonicalize().is_ok_and(|own| path.canonicalize().is_ok_and(|other| own == other))
    }
}
