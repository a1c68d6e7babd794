//! Writing a file so that it is always either the old one or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempPath;

use crate::error::Result;

const BUFFER_BYTES: usize = 64 << 10;
/// The most symbolic links that are followed in a row, which is as many as Linux follows.
const MOST_LINKS: usize = 40;

/// The temporary files that exist now. Each is made, renamed or removed only under this lock.
static UNFINISHED: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

/// Removes every unfinished file, for a process that is about to end without unwinding. From then on, any
/// thread that starts or finishes a draft waits for that end.
pub fn abandon_all() {
    let mut unfinished = UNFINISHED.lock();
    unfinished.clear();
    std::mem::forget(unfinished);
}

/// A file that is being written beside its destination. Dropping it leaves no trace.
pub struct Draft {
    file: File,
    entry: Entry,
    destination: PathBuf,
}

/// A draft's path in [`UNFINISHED`]. Dropping it removes the file.
struct Entry(PathBuf);

impl Entry {
    fn take(&self, unfinished: &mut Vec<TempPath>) -> Option<TempPath> {
        let position = unfinished.iter().position(|path| **path == self.0)?;
        Some(unfinished.swap_remove(position))
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let mut unfinished = UNFINISHED.lock();
        drop(self.take(&mut unfinished));
    }
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let destination = end_of_links(path)?;
        let old = fs::metadata(&destination).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file").into());
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
        }
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        let (file, entry) = create_in(folder.unwrap_or(Path::new(".")))?;
        if let Some(old) = old {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, entry, destination })
    }

    /// Writes the contents, and puts the file in its place.
    pub fn finish<T>(self, write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, &self.file);
        let value = write(&mut out)?;
        out.flush()?;
        drop(out);
        self.file.sync_all()?;
        let mut unfinished = UNFINISHED.lock();
        let path = self.entry.take(&mut unfinished).expect("a draft is listed until it ends");
        path.persist(&self.destination).map_err(|error| error.error)?;
        Ok(value)
    }
}

/// Follows symbolic links to the path that saving should write, even if there is no file there yet.
pub fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it is a link that leads round in a circle"))
}

fn create_in(folder: &Path) -> io::Result<(File, Entry)> {
    let mut unfinished = UNFINISHED.lock();
    // Created as any file is, so that it gets the usual permissions and not a temporary file's.
    let create = |path: &Path| File::create_new(path);
    let (file, path) = tempfile::Builder::new().prefix(".lightcone-").make_in(folder, create)?.into_parts();
    let entry = Entry(path.to_path_buf());
    unfinished.push(path);
    Ok((file, entry))
}
