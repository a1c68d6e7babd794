//! Where a pattern comes from.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::file_name;
use super::recovery::RecoveryFile;
use crate::editor::random_fill;
use crate::error::Result;
use crate::formats::{Pattern, Reader, split_path};
use crate::geom::{Point, Rect};
use crate::library::Bundled;
use crate::state::State;

const SOUP_SIDE: u16 = 256;

#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    /// A file that was picked while browsing the library.
    LibraryFile(PathBuf),
    Bundled(&'static Bundled),
    StandardInput,
    Clipboard(Arc<str>),
    Empty,
    Soup {
        density: f64,
        seed: u64,
    },
    Recovery(Arc<RecoveryFile>),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::LibraryFile(path) => file_name(path),
            Self::Bundled(pattern) => pattern.name().into(),
            Self::StandardInput => "standard input".into(),
            Self::Clipboard(_) => "Clipboard".into(),
            Self::Empty => "Untitled".into(),
            Self::Soup { .. } => "Random soup".into(),
            Self::Recovery(_) => "the recovered work".into(),
        }
    }

    /// A pattern within a zip has none.
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) | Self::LibraryFile(path) if split_path(path).1.is_none() => Some(path),
            _ => None,
        }
    }

    /// Whether people go from one such pattern to the next, and would not want a tab left for each.
    pub fn is_browsed(&self) -> bool {
        matches!(self, Self::LibraryFile(_) | Self::Bundled(_) | Self::Soup { .. })
    }

    /// Of recovered work, this gives only the present.
    pub fn read(&self, reader: Reader) -> Result<Pattern> {
        let read_text = |text: &str| reader.read(text.as_bytes(), Some(text.len() as u64));
        match self {
            Self::File(path) | Self::LibraryFile(path) => reader.open(path),
            Self::Bundled(pattern) => read_text(pattern.text),
            Self::StandardInput => reader.read(std::io::stdin(), None),
            Self::Clipboard(text) => read_text(text),
            Self::Empty => Ok(Pattern::of(State::empty(reader.store))),
            Self::Soup { density, seed } => {
                let corner = -i32::from(SOUP_SIDE / 2);
                let rect = Rect::new(Point::new(corner, corner), SOUP_SIDE, SOUP_SIDE);
                let plane = reader
                    .store
                    .build(reader.control, |builder| random_fill(builder, &rect, *density, *seed))?;
                Ok(Pattern::of(State { plane, ..State::empty(reader.store) }))
            }
            Self::Recovery(file) => Ok(Pattern::of(file.restore(reader)?.editor.state().clone())),
        }
    }
}
