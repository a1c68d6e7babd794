//! Writing each document's recovery file, on a thread of its own so that a long step never delays it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lightcone_core::editor::Revision;
use lightcone_core::error::Result;
use parking_lot::{Condvar, Mutex};

use super::mailbox::Shared;
use crate::document::{Backup, DocumentId, Notice, RecoveryFile};

/// How long after an edit its backup is written.
const AFTER_EDIT: Duration = Duration::from_secs(2);
/// How long after a move in time its backup is written. This can be long, since such a move risks no work.
const AFTER_TRAVEL: Duration = Duration::from_secs(30);

/// A change that a document's recovery file is waiting for.
struct Update {
    due: Instant,
    /// The backup to write, or `None` if the file is to be deleted.
    backup: Option<Backup>,
}

#[derive(Default)]
struct Schedule {
    updates: BTreeMap<DocumentId, Update>,
    /// For each document with unsaved work, the revision last offered.
    offered: BTreeMap<DocumentId, Revision>,
    /// Recovery files that documents were restored from, and now keep as their own.
    adopted: Vec<(DocumentId, Arc<RecoveryFile>)>,
    is_stopped: bool,
}

#[derive(Default)]
struct Files {
    by_document: BTreeMap<DocumentId, Arc<RecoveryFile>>,
    has_warned: bool,
}

pub struct Backups {
    /// The folder for the recovery files. If there is none, nothing is written.
    folder: Option<PathBuf>,
    shared: Arc<Shared>,
    /// The updates that are waiting. This lock is held only briefly, so that offering a backup never waits for a disk.
    schedule: Mutex<Schedule>,
    changed: Condvar,
    /// The recovery files. This lock is held for as long as files are being written, and is taken before the
    /// schedule's.
    files: Mutex<Files>,
}

impl Backups {
    pub fn start(folder: Option<PathBuf>, shared: Arc<Shared>) -> Result<Arc<Self>> {
        let backups = Arc::new(Self {
            folder,
            shared,
            schedule: Mutex::default(),
            changed: Condvar::new(),
            files: Mutex::default(),
        });
        let own = Arc::clone(&backups);
        std::thread::Builder::new().name("backups".into()).spawn(move || {
            while own.wait_until_due() {
                let now = Instant::now();
                own.carry_out(|update| update.due <= now);
            }
        })?;
        Ok(backups)
    }

    /// Schedules the writing of a document's unsaved work. `None` says that it has none, and deletes its recovery file.
    pub fn offer(&self, document: DocumentId, backup: Option<Backup>) {
        let mut schedule = self.schedule.lock();
        if schedule.is_stopped {
            return;
        }
        let last = schedule.offered.remove(&document);
        let delay = match &backup {
            None if last.is_none() => return,
            None => Duration::ZERO,
            Some(backup) if last == Some(backup.revision) => AFTER_TRAVEL,
            Some(_) => AFTER_EDIT,
        };
        if let Some(backup) = &backup {
            schedule.offered.insert(document, backup.revision);
        }
        // A stream of edits does not put the writing off.
        let due = Instant::now() + delay;
        let due = schedule.updates.get(&document).map_or(due, |waiting| waiting.due.min(due));
        schedule.updates.insert(document, Update { due, backup });
        self.changed.notify_one();
    }

    pub fn adopt(&self, document: DocumentId, file: Arc<RecoveryFile>) {
        self.schedule.lock().adopted.push((document, file));
    }

    /// Waits until an update is due. Returns false once there will be nothing more to write.
    fn wait_until_due(&self) -> bool {
        let mut schedule = self.schedule.lock();
        while !schedule.is_stopped {
            match schedule.updates.values().map(|update| update.due).min() {
                Some(due) if due <= Instant::now() => return true,
                Some(due) => _ = self.changed.wait_until(&mut schedule, due),
                None => self.changed.wait(&mut schedule),
            }
        }
        false
    }

    fn carry_out(&self, is_wanted: impl Fn(&Update) -> bool) {
        let mut files = self.files.lock();
        let mut schedule = self.schedule.lock();
        files.by_document.extend(schedule.adopted.drain(..));
        let updates: Vec<_> = schedule.updates.extract_if(.., |_, update| is_wanted(update)).collect();
        drop(schedule);
        for (document, update) in updates {
            if let Err(error) = self.write(&mut files, document, update.backup)
                && !files.has_warned
            {
                files.has_warned = true;
                self.shared.notify(Notice::warning(format!("Unsaved work cannot be backed up: {error}")));
            }
        }
    }

    fn write(&self, files: &mut Files, document: DocumentId, backup: Option<Backup>) -> Result<()> {
        let Some(backup) = backup else {
            if let Some(file) = files.by_document.remove(&document) {
                file.delete();
            }
            return Ok(());
        };
        let Some(folder) = &self.folder else { return Ok(()) };
        let file = match files.by_document.entry(document) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Arc::new(RecoveryFile::create(folder)?)),
        };
        file.write(&backup)
    }

    /// Writes now all that is waiting.
    pub fn flush(&self) {
        self.carry_out(|_| true);
    }

    /// Writes all that is waiting, and leaves the files for the next start.
    pub fn stop(&self) {
        self.schedule.lock().is_stopped = true;
        self.changed.notify_one();
        self.flush();
        self.files.lock().by_document.clear();
    }

    /// Deletes every file, and writes no more.
    pub fn delete_all(&self) {
        let mut schedule = self.schedule.lock();
        schedule.is_stopped = true;
        let due = Instant::now();
        for document in std::mem::take(&mut schedule.offered).into_keys() {
            schedule.updates.insert(document, Update { due, backup: None });
        }
        drop(schedule);
        self.stop();
    }
}
