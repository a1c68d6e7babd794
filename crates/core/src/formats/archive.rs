//! Zip files of patterns and rules. They are only read, straight from the archive, and their scripts are ignored.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::extensions::has_pattern_extension;
use crate::error::{Error, Result, quoted};
use crate::rule::{RuleText, stem_of_rule_file};

pub const EXTENSION: &str = "zip";
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// A zip is read from its end, so one that comes through a pipe is held in memory, up to this size.
const LARGEST_HELD: u64 = 256 << 20;
/// The most bytes that all the rules in a zip may take together, once unpacked.
const MOST_RULE_BYTES: usize = 64 << 20;

pub fn hold(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(LARGEST_HELD + 1).read_to_end(&mut bytes)? as u64 > LARGEST_HELD {
        return Err(Error::Limit("a zip from a pipe is limited to 256 MiB; open it as a file".into()));
    }
    Ok(bytes)
}

pub fn is_named_as_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// The file that a path is in, and its name within that if the file is a zip.
pub fn split_path(path: &Path) -> (&Path, Option<String>) {
    let mut folders = path.ancestors().skip(1);
    let Some(zip) = folders.find(|folder| is_named_as_zip(folder) && folder.is_file()) else {
        return (path, None);
    };
    let parts = path.iter().skip(zip.iter().count()).map(|part| part.to_string_lossy());
    (zip, Some(parts.collect::<Vec<_>>().join("/")))
}

/// Calls `visit` with the path and the bytes of each pattern in a zip, until it returns false.
pub fn each_pattern_in(zip: &Path, mut visit: impl FnMut(PathBuf, &mut dyn Read) -> bool) -> Result<()> {
    let file = File::open(zip)?;
    let mut archive = Archive::new(&file)?;
    for name in archive.patterns() {
        if !archive.with_entry(&name, |entry, _| Ok(visit(zip.join(&name), entry)))? {
            break;
        }
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the zip cannot be read ({})", crate::error::plain(&error.to_string())))
}

pub struct Archive<R> {
    directory: ZipArchive<R>,
    /// Each file's number, by its name with `/` between folders and no `./` in front.
    numbers: BTreeMap<String, usize>,
    input: R,
}

impl<R: Read + Seek + Clone> Archive<R> {
    pub fn new(input: R) -> Result<Self> {
        let directory = ZipArchive::new(input.clone()).map_err(damaged)?;
        let tidied = |name: &str| name.replace('\\', "/").trim_start_matches("./").to_owned();
        let numbers = directory
            .file_names()
            .enumerate()
            .filter_map(|(number, name)| Some((tidied(&name.ok()?), number)))
            .collect();
        Ok(Self { directory, numbers, input })
    }

    /// Gives `take` a file's bytes and its size. The header in front of the file is trusted over the directory, which
    /// some programs leave stale. A zip that was written as a stream has sizes only in its directory.
    fn with_entry<T>(&mut self, name: &str, take: impl FnOnce(&mut dyn Read, u64) -> Result<T>) -> Result<T> {
        let &number = self.numbers.get(name).ok_or_else(|| damaged(ZipError::FileNotFound))?;
        let start = self.directory.by_index(number).map_err(damaged)?.header_start();
        self.input.seek(SeekFrom::Start(start))?;
        if let Ok(Some(mut entry)) = zip::read::read_zipfile_from_stream(&mut self.input)
            && entry.size() > 0
        {
            let size = entry.size();
            return take(&mut entry, size);
        }
        let mut entry = self.directory.by_index(number).map_err(damaged)?;
        let size = entry.size();
        take(&mut entry, size)
    }

    /// The files that are not hidden, those nearest the top first. None of these names leads out of the zip.
    fn names(&self) -> Vec<String> {
        let is_ordinary = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(':');
        let names = self.numbers.keys().cloned();
        let mut names: Vec<String> = names.filter(|name| name.split('/').all(is_ordinary)).collect();
        names.sort_by_cached_key(|name| (name.matches('/').count(), name.to_lowercase()));
        names
    }

    pub fn patterns(&self) -> Vec<String> {
        self.names().into_iter().filter(|name| has_pattern_extension(Path::new(name))).collect()
    }

    pub fn lacks_patterns(&self) -> Error {
        let has_scripts = self.names().iter().any(|name| name.ends_with(".lua") || name.ends_with(".py"));
        let content =
            if has_scripts { "only scripts, which are never run from a zip" } else { "no pattern file" };
        Error::Invalid(format!("the zip holds {content}"))
    }

    pub fn rules(&mut self) -> Result<Vec<RuleText>> {
        let mut rules = Vec::new();
        let mut total_bytes = 0;
        for name in self.names() {
            let Some(stem) = stem_of_rule_file(Path::new(&name)) else { continue };
            let rule = self.with_entry(&name, |entry, _| {
                RuleText::read(stem, &name, entry).map_err(|why| Error::Invalid(format!("a rule {why}")))
            })?;
            total_bytes += rule.text.len();
            if total_bytes > MOST_RULE_BYTES {
                return Err(Error::Limit("the rules in the zip are over the limit of 64 MiB".into()));
            }
            rules.push(RuleText { is_carried: true, ..rule });
        }
        Ok(rules)
    }

    /// Gives `take` a file's bytes, and its size.
    pub fn read<T>(&mut self, name: &str, take: impl FnOnce(&mut dyn Read, u64) -> Result<T>) -> Result<T> {
        let outcome = self.with_entry(name, |entry, size| {
            // A file cannot get past the limit on size by understating its own.
            let mut limited = entry.take(size.saturating_add(1));
            let outcome = take(&mut limited, size);
            if limited.limit() == 0 { Err(damaged("a file in it is larger than it says")) } else { outcome }
        });
        match outcome {
            Err(Error::Io(error)) => Err(damaged(error)),
            Err(Error::Format { line, cause }) => {
                Err(Error::Format { line, cause: format!("in {}, {cause}", quoted(name)) })
            }
            outcome => outcome,
        }
    }
}
