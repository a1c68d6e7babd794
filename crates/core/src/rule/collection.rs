//! Looking for a rule's file anywhere within a folder or a zip.

use std::fs::File;
use std::path::Path;

use walkdir::WalkDir;
use zip::ZipArchive;

use super::text::{RuleText, stem_of_rule_file};

/// The search looks in this many levels of folders.
const DEPTH: usize = 6;
/// The search of a folder looks at no more than this many files.
const MOST_FILES: usize = 200_000;

/// Reads the rule file called `stem` from a folder or a zip, or returns `None` if there is none. A collection that
/// cannot be read counts as having no rules, since the window's library says what is wrong with it.
pub fn find(stem: &str, collection: &Path) -> Option<Result<RuleText, String>> {
    let is_wanted = |path: &Path| stem_of_rule_file(path) == Some(stem);
    if collection.is_dir() {
        let entries =
            WalkDir::new(collection).max_depth(DEPTH).sort_by_file_name().into_iter().take(MOST_FILES);
        let entry = entries.flatten().find(|entry| is_wanted(entry.path()))?;
        return Some(RuleText::open(entry.path()));
    }
    let mut archive = ZipArchive::new(File::open(collection).ok()?).ok()?;
    let name = archive.file_names().flatten().find(|name| is_wanted(Path::new(&**name)))?.into_owned();
    let place = collection.join(&name);
    Some(RuleText::read(stem, &place.to_string_lossy(), archive.by_name(&name).ok()?))
}
