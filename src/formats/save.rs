//! Writing a file so that it is always either the old one or the whole new one.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::Result;

/// A file that is being written beside its destination. Dropping it leaves no trace.
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        // Saving through a link changes the file that it leads to.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&destination).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file").into());
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
        }
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Created as any file is, so that it gets the usual permissions and not a temporary file's.
        let create = |path: &Path| fs::File::create_new(path);
        let file = tempfile::Builder::new()
            .prefix(".lightcone-")
            .make_in(folder.unwrap_or(Path::new(".")), create)?;
        if let Some(old) = old {
            // Some file systems have no permissions to set.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        Ok(Self { file, destination })
    }

    pub fn finish<T>(self, write: impl FnOnce(&mut BufWriter<&fs::File>) -> Result<T>) -> Result<T> {
        let mut out = BufWriter::with_capacity(1 << 16, self.file.as_file());
        let value = write(&mut out)?;
        out.flush()?;
        drop(out);
        self.file.as_file().sync_all()?;
        self.file.persist(&self.destination).map_err(|error| error.error)?;
        Ok(value)
    }
}
