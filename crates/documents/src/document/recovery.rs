//! Recovery files, from which unsaved work comes back after a crash.
//!
//! The first line of one is a JSON header. After that, each pattern that the header lists follows as
//! macrocell text of the given length: the timeline's edits in order, and then the present.
//!
//! Whoever owns a recovery file holds a lock on a second file beside it. The system drops that lock however
//! the program ends, so a file whose lock is free has been abandoned.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lightcone_core::draft::Draft;
use lightcone_core::editor::{Editor, History, Revision, UndoGroup};
use lightcone_core::error::{Error, Result, plain};
use lightcone_core::formats::{Comment, Reader, labels_from_corner, with_labels_moved, write_tree};
use lightcone_core::geom::Point;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::{Rule, RulePlaces, RuleText};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 2;
/// A recovery file keeps the edits of only this many of the latest generations, since each is a whole pattern. It keeps
/// more if the present comes from an earlier edit.
const MOST_EDITS: usize = 32;
/// The most bytes that are read as a header. The limit is large because the header holds the text of any rule files.
const LONGEST_HEADER: u64 = 1 << 30;

const HOLDS_ANY_STATE: &str = "//256";

const EXTENSION: &str = "recovery";
const LOCK_EXTENSION: &str = "lock";
const DAMAGED_EXTENSION: &str = "damaged";

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    name: String,
    /// The file that the work began from.
    path: Option<PathBuf>,
    parts: Vec<StoredTree>,
    /// The rule files that the parts use, which are stored because they may not be found again. Version 1 has none.
    #[serde(default)]
    rule_files: Vec<RuleText>,
}

#[derive(Serialize, Deserialize)]
struct StoredTree {
    bytes: u64,
    /// How far to move the cells, as decimal strings. A tree is written as it is cut up, since centring it
    /// would have to wait for the engine.
    offset: [String; 2],
    /// The pattern's real rule. The macrocell text names a stand-in that needs no file and has no grid, since its cells
    /// are not yet in their places.
    rule: String,
    /// The index, in the header's `rule_files`, of the file that defines the rule.
    #[serde(default)]
    rule_file: Option<usize>,
}

fn damaged(why: impl ToString) -> Error {
    Error::Invalid(format!("the recovery file is damaged ({})", why.to_string()))
}

/// The contents of a recovery file. Making a backup is cheap, and writing it needs no lock on the store.
pub struct Backup {
    pub revision: Revision,
    name: String,
    path: Option<PathBuf>,
    comments: Arc<[Comment]>,
    patterns: Vec<Pattern>,
}

/// Counts the bytes that are written to it.
struct ByteCount(u64);

impl Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Backup {
    pub(super) fn of(history: &History, name: &str, path: Option<&Path>) -> Self {
        let now = history.now();
        let edits = history.timeline().into_iter().filter(|moment| moment.is_edit);
        let mut patterns: Vec<Pattern> = edits.map(|moment| moment.pattern.clone()).collect();
        // The edit that the present comes from stays, however many follow it.
        let base =
            patterns.iter().rposition(|pattern| pattern.generation <= now.pattern.generation).unwrap_or(0);
        patterns.drain(..patterns.len().saturating_sub(MOST_EDITS).min(base));
        patterns.push(now.pattern.clone());
        // JSON cannot hold a path that is not Unicode.
        let path = path.filter(|path| path.to_str().is_some()).map(Path::to_owned);
        Self {
            revision: now.revision,
            name: name.into(),
            path,
            comments: Arc::clone(&now.comments),
            patterns,
        }
    }

    /// Writes the pattern at `index` as macrocell text. Returns the position at which a reader will put its tree.
    fn write_part(&self, index: usize, out: &mut dyn Write) -> Result<Point> {
        let pattern = &self.patterns[index];
        let comments = if index == 0 { &self.comments[..] } else { &[] };
        let moved = labels_from_corner(pattern, comments);
        let comments = moved.as_deref().unwrap_or(comments);
        let rule = if pattern.rule.states() > 2 { HOLDS_ANY_STATE.parse()? } else { Rule::default() };
        write_tree(out, &Pattern { rule, ..pattern.clone() }, comments)
    }

    fn write(&self, out: &mut dyn Write) -> Result<()> {
        // The parts are written twice, the first time only to measure them, so that none is held in memory.
        let mut parts = Vec::new();
        let mut rule_files: Vec<RuleText> = Vec::new();
        for (index, pattern) in self.patterns.iter().enumerate() {
            let mut bytes = ByteCount(0);
            let Point { x, y } = pattern.plane.origin() - &self.write_part(index, &mut bytes)?;
            let rule_file = pattern.rule.file().map(|file| {
                rule_files.iter().position(|known| known == file).unwrap_or_else(|| {
                    rule_files.push(file.clone());
                    rule_files.len() - 1
                })
            });
            parts.push(StoredTree {
                bytes: bytes.0,
                offset: [x.to_string(), y.to_string()],
                rule: pattern.rule.to_string(),
                rule_file,
            });
        }
        let header =
            Header { version: VERSION, name: self.name.clone(), path: self.path.clone(), parts, rule_files };
        serde_json::to_writer(&mut *out, &header).map_err(io::Error::from)?;
        writeln!(out)?;
        for index in 0..self.patterns.len() {
            self.write_part(index, out)?;
        }
        Ok(())
    }
}

/// What comes back from a recovery file.
pub(super) struct Restored {
    pub editor: Editor,
    pub name: String,
    pub path: Option<PathBuf>,
}

/// A recovery file that this program owns. Dropping it leaves the file for the next start.
pub struct RecoveryFile {
    path: PathBuf,
    _lock: File,
}

impl RecoveryFile {
    /// Takes a new name in a folder. The file itself appears with the first backup.
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let lock = tempfile::Builder::new()
            .prefix("work-")
            .suffix(&format!(".{LOCK_EXTENSION}"))
            .tempfile_in(folder)?;
        lock.as_file().lock()?;
        let (lock, lock_path) = lock.keep().map_err(|error| error.error)?;
        Ok(Self { path: lock_path.with_extension(EXTENSION), _lock: lock })
    }

    /// Takes over the files in a folder that no running program owns, oldest first.
    pub fn claim_abandoned(folder: &Path) -> Vec<Self> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok());
        let claim = |path: PathBuf| {
            let lock = File::create(path.with_extension(LOCK_EXTENSION)).ok()?;
            lock.try_lock().ok()?;
            Some(Self { path, _lock: lock })
        };
        paths.into_iter().filter_map(claim).collect()
    }

    pub fn write(&self, backup: &Backup) -> Result<()> {
        Draft::new(&self.path)?.finish(|out| backup.write(out))
    }

    pub fn delete(&self) {
        // A file that cannot be deleted is offered once more, which does no harm.
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension(LOCK_EXTENSION));
    }

    /// Renames the file if `error` says that it is damaged, so that it is kept but not offered again.
    fn set_aside_if_damaged(&self, error: &Error) {
        let is_damaged = matches!(error, Error::Invalid(_) | Error::Format { .. });
        if is_damaged && fs::rename(&self.path, self.path.with_extension(DAMAGED_EXTENSION)).is_ok() {
            self.delete();
        }
    }

    /// Reads the header, and returns it with the file positioned just after it.
    fn open(&self) -> Result<(Header, BufReader<File>)> {
        let mut file = BufReader::new(File::open(&self.path)?);
        let mut line = Vec::new();
        file.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)?;
        let header: serde_json::Value = serde_json::from_slice(&line).map_err(damaged)?;
        if header["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Error::Limit("the recovery file is from a newer version of lightcone".into()));
        }
        Ok((serde_json::from_value(header).map_err(damaged)?, file))
    }

    /// Reads the name of the pattern that the file holds.
    pub fn name(&self) -> Result<String> {
        let (header, _) = self.open().inspect_err(|error| self.set_aside_if_damaged(error))?;
        Ok(plain(&header.name))
    }

    pub(super) fn restore(&self, reader: Reader) -> Result<Restored> {
        self.read(reader).inspect_err(|error| self.set_aside_if_damaged(error))
    }

    fn read(&self, reader: Reader) -> Result<Restored> {
        let (header, mut file) = self.open()?;
        let mut patterns = Vec::new();
        let mut comments = Vec::new();
        for part in &header.parts {
            let mut text = file.by_ref().take(part.bytes);
            let read = reader.read(&mut text, None)?;
            if text.limit() > 0 {
                return Err(damaged("it is cut off"));
            }
            let [x, y] = part.offset.each_ref().map(|offset| offset.parse().map_err(damaged));
            let offset = Point { x: x?, y: y? };
            let plane = read.pattern.plane.moved(&offset);
            let carried =
                part.rule_file.and_then(|index| header.rule_files.get(index)).cloned().into_iter().collect();
            let rule = Rule::look_up(&part.rule, &RulePlaces { carried, ..RulePlaces::default() })?;
            plane.states_used().into_iter().try_for_each(|state| rule.check_state(state))?;
            let pattern = Pattern { rule, ..read.pattern };
            patterns.push(
                reader.store.build(reader.control, |builder| pattern.with_plane(builder, plane.clone()))?,
            );
            comments.extend(with_labels_moved(&read.comments, || offset).unwrap_or(read.comments));
        }
        let [start, edits @ .., present] = &patterns[..] else { return Err(damaged("it holds no pattern")) };
        let mut editor = Editor::new(start.clone(), comments.into());
        for edit in edits {
            editor.history.edit(edit.clone(), None, UndoGroup::unique());
        }
        if present.generation != editor.pattern().generation {
            editor.history.travel(present.clone(), UndoGroup::unique());
        }
        Ok(Restored { editor, name: plain(&header.name), path: header.path })
    }
}
