//! What a file or the clipboard turns out to hold, when that may need a box: a picture, or many patterns.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::{BITMAP_HEAD, Bitmap, Collection, has_pattern_extension, is_bitmap};
use lightcone_documents::document::{Source, file_name};

use super::trace_picture::PictureUse;

/// A larger file is not looked through for more patterns, since that reads it a second time.
const LARGEST_LISTED: u64 = 32 << 20;

pub enum Arrival {
    Picture {
        name: String,
        bitmap: Arc<Bitmap>,
        wanted_for: PictureUse,
    },
    /// A picture could not be read. The text is the whole message.
    Failure(String),
    Patterns {
        name: String,
        collection: Arc<Collection>,
        path: Option<PathBuf>,
    },
    OnePattern,
}

/// Whether a path leads to a picture that is not named as a pattern. It reads only the start of the file.
pub fn is_picture_file(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && !has_pattern_extension(path)
        && File::open(path).and_then(|file| file.take(BITMAP_HEAD).read_to_end(&mut head)).is_ok()
        && is_bitmap(&head)
}

impl Arrival {
    pub fn of_picture(name: String, bitmap: Result<Bitmap>, wanted_for: PictureUse) -> Self {
        match bitmap {
            Ok(bitmap) => Self::Picture { name, bitmap: Arc::new(bitmap), wanted_for },
            Err(error) => Self::Failure(format!("Could not open {name}: {error}")),
        }
    }

    pub fn of_picture_file(path: &Path) -> Self {
        Self::of_picture(
            file_name(path),
            File::open(path).map_err(Error::from).and_then(Bitmap::read),
            PictureUse::Open,
        )
    }

    /// Looks through a source's text. One that cannot be read fails here in silence, since opening it says why.
    pub fn of_text(source: &Source, control: &Control) -> Result<Self> {
        let (collection, path) = match source {
            Source::File(path) if path.is_file() && path.metadata()?.len() <= LARGEST_LISTED => {
                (Collection::read(File::open(path)?, control)?, Some(path.clone()))
            }
            Source::Clipboard(text) => (Collection::read(text.as_bytes(), control)?, None),
            Source::Overruled(source, _) => return Self::of_text(source, control),
            _ => return Ok(Self::OnePattern),
        };
        Ok(match collection.count() {
            1 => Self::OnePattern,
            _ => Self::Patterns { name: source.name(), collection: Arc::new(collection), path },
        })
    }
}
