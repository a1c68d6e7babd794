//! Which of a document's drawings are safe in a file.
//!
//! A *drawing* is the pattern as the user left it after editing one generation. A file holds one generation, and Life
//! cannot be run backwards, so a drawing is lost with its document unless it has been saved at that very generation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lightcone_core::editor::Revision;

#[derive(Clone)]
pub struct KeptDrawings {
    /// The file that holds each drawing. A drawing with no file can be had again some other way, or is not wanted.
    files: BTreeMap<Revision, Option<PathBuf>>,
}

impl Default for KeptDrawings {
    /// Counts only the pattern that the document was opened with as safe, since that can be opened again.
    fn default() -> Self {
        Self { files: [(Revision::default(), None)].into() }
    }
}

impl KeptDrawings {
    /// Counts no drawing as safe. This is for recovered work, of which nothing is known to be in a file.
    pub fn none() -> Self {
        Self { files: BTreeMap::new() }
    }

    pub fn has(&self, drawing: Revision) -> bool {
        self.files.contains_key(&drawing)
    }

    pub fn let_go(&mut self, drawing: Revision) {
        self.files.insert(drawing, None);
    }

    pub fn note_saved(&mut self, drawing: Revision, path: &Path) {
        self.files.entry(drawing).or_insert_with(|| Some(path.into()));
    }

    /// Records that the file at `path` has been overwritten. The drawing that it held is at risk again, unless
    /// `is_agreed` says that the user has just agreed to lose it.
    pub fn note_overwritten(&mut self, path: &Path, is_agreed: bool) {
        self.files.retain(|_, file| is_agreed || file.as_deref() != Some(path));
        for file in self.files.values_mut() {
            file.take_if(|file| file == path);
        }
    }
}

/// Returns an unused path beside `file`. Its name is the file's stem, then `suffix`, then `ending`.
pub fn free_path_beside(file: &Path, suffix: &str, ending: &str) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut path = file.with_file_name(format!("{stem}-{suffix}{ending}"));
    let mut copy = 1;
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path.set_file_name(format!("{stem}-{suffix}-{copy}{ending}"));
    }
    path
}
