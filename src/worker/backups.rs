//! Writing recovery files in the background, and finding those that a crash left behind.
//!
//! Each running copy has a file of its own, and holds a lock on a second one beside it. The
//! system drops that lock however the copy ends, so a file whose lock is free is abandoned.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::{Event, Shared};
use crate::editor::recovery::{self, Backup};
use crate::error::{Error, Result};

const EXTENSION: &str = "recovery";
/// How long after an edit its backup is written.
const AFTER_EDIT: Duration = Duration::from_secs(2);
/// The same for a move in time, which loses no work.
const AFTER_TRAVEL: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Pending {
    /// When to write, and what. No backup means that the file is to be deleted.
    next: Option<(Instant, Option<Backup>)>,
    /// The document and revision last offered.
    version: Option<(u64, u64)>,
}

#[derive(Default)]
struct Files {
    /// This copy's lock and its path, once it has needed one.
    lock: Option<(File, PathBuf)>,
    /// A recovered file, which goes once its work is safe in this copy's.
    inherited: Option<PathBuf>,
    closed: bool,
}

pub struct Backups {
    folder: PathBuf,
    pending: Mutex<Pending>,
    changed: Condvar,
    files: Mutex<Files>,
}

fn delete(path: &Path) {
    // A file that will not go is offered once more, which does no harm.
    let _ = (fs::remove_file(path.with_extension(EXTENSION)), fs::remove_file(path.with_extension("lock")));
}

pub(super) fn set_aside_if_damaged(path: &Path, error: &Error) {
    if matches!(error, Error::Invalid(_) | Error::Format { .. }) {
        let _ =
            (fs::rename(path, path.with_extension("damaged")), fs::remove_file(path.with_extension("lock")));
    }
}

impl Backups {
    pub(super) fn start(folder: PathBuf, shared: Arc<Shared>) -> Result<Arc<Self>> {
        let backups = Arc::new(Self {
            folder,
            pending: Mutex::default(),
            changed: Condvar::new(),
            files: Mutex::default(),
        });
        let (this, mut warned) = (Arc::clone(&backups), false);
        std::thread::Builder::new().name("backups".into()).spawn(move || {
            loop {
                if let Err(error) = this.write(this.wait())
                    && !std::mem::replace(&mut warned, true)
                {
                    shared.emit(Event::Warning(format!("Unsaved work cannot be backed up: {error}")));
                }
            }
        })?;
        Ok(backups)
    }

    /// The unsaved work with its version, or `None` if there is none.
    pub(super) fn offer(&self, work: Option<((u64, u64), Backup)>) {
        let (pending, (version, backup)) = (&mut *self.pending.lock(), work.unzip());
        let delay = match std::mem::replace(&mut pending.version, version) {
            None if version.is_none() => return,
            _ if version.is_none() => Duration::ZERO,
            last if last == version => AFTER_TRAVEL,
            _ => AFTER_EDIT,
        };
        let due = Instant::now() + delay;
        pending.next = Some((pending.next.as_ref().map_or(due, |(earlier, _)| due.min(*earlier)), backup));
        self.changed.notify_one();
    }

    fn wait(&self) -> Option<Backup> {
        let mut pending = self.pending.lock();
        loop {
            match pending.next.as_ref().map(|(due, _)| *due) {
                Some(due) if due <= Instant::now() => {
                    return pending.next.take().and_then(|(_, backup)| backup);
                }
                Some(due) => drop(self.changed.wait_until(&mut pending, due)),
                None => self.changed.wait(&mut pending),
            }
        }
    }

    fn write(&self, backup: Option<Backup>) -> Result<()> {
        let files = &mut *self.files.lock();
        match backup.filter(|_| !files.closed) {
            Some(backup) => {
                let (_, path) = match &mut files.lock {
                    Some(lock) => lock,
                    none => {
                        fs::create_dir_all(&self.folder)?;
                        let lock = tempfile::Builder::new()
                            .prefix("work-")
                            .suffix(".lock")
                            .tempfile_in(&self.folder)?;
                        lock.as_file().lock()?;
                        none.insert(lock.keep().map_err(|error| error.error)?)
                    }
                };
                backup.save(&path.with_extension(EXTENSION))?;
            }
            None => files.lock.take().iter().for_each(|(_, path)| delete(path)),
        }
        files.inherited.take().iter().for_each(|path| delete(path));
        Ok(())
    }

    pub(super) fn take_over(&self, recovered: &Path) {
        self.files.lock().inherited = Some(recovered.into());
    }

    pub(super) fn close(&self) {
        self.files.lock().closed = true;
        // With nothing to write, nothing can fail.
        let _ = self.write(None);
    }
}

/// A recovery file that no running copy owns.
pub struct Abandoned {
    pub path: PathBuf,
    /// The pattern's name.
    pub name: String,
    /// Held while it is on offer, so that a second copy does not offer it too.
    _lock: File,
}

impl Abandoned {
    /// The files in a folder, newest first, and a notice for each that cannot be read.
    pub fn find(folder: &Path) -> (Vec<Self>, Vec<String>) {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION)).collect();
        paths.sort_by_key(|path| {
            std::cmp::Reverse(fs::metadata(path).and_then(|metadata| metadata.modified()).ok())
        });
        let (mut found, mut notices) = (Vec::new(), Vec::new());
        for path in paths {
            let Some(lock) =
                File::create(path.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())
            else {
                continue;
            };
            match recovery::open(&path) {
                Ok((header, _)) => {
                    found.push(Self { path, name: crate::error::plain(&header.name), _lock: lock })
                }
                Err(error) => {
                    set_aside_if_damaged(&path, &error);
                    notices.push(format!(
                        "Unsaved work was found, but {error}. It has been kept in {}.",
                        folder.display()
                    ));
                }
            }
        }
        (found, notices)
    }

    pub fn discard(self) {
        delete(&self.path);
    }
}
