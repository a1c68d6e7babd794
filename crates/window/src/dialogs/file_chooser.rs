//! What is suggested and accepted when a file or a folder is chosen.

use std::path::{Path, PathBuf};

use lightcone_core::formats;
use lightcone_core::golly::is_gollys;
use lightcone_documents::document::Snapshot;

use crate::model::purpose::Purpose;
use crate::model::settings::Settings;

/// Reads a path as people type or paste one: perhaps in quotes, or starting with `~` or `file://`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let text = text.strip_prefix("file://").unwrap_or(text);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

/// Turns a name into a file's stem, with only the characters that every system allows there.
pub fn file_stem(name: &str) -> String {
    let is_allowed = |character: char| character.is_alphanumeric() || "_+()'".contains(character);
    let words = name.split(|character| !is_allowed(character)).filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-");
    if stem.is_empty() { "pattern".into() } else { stem }
}

/// Whether the path is a folder or a zip, whose contents the library can list.
pub fn can_be_listed(path: &Path) -> bool {
    path.is_dir() || (path.is_file() && formats::is_named_as_zip(path))
}

/// Where to start looking, and what to call a new file.
pub struct Suggestion {
    pub folder: PathBuf,
    pub name: String,
}

impl Suggestion {
    pub fn new(purpose: &Purpose, snapshot: &Snapshot, settings: &Settings) -> Self {
        // Some dialogs do not appear at all if they are told to start in a folder that has gone.
        if let Purpose::ForScript { folder, name, .. } = purpose
            && folder.is_dir()
        {
            return Self { folder: folder.clone(), name: name.clone() };
        }
        let scripts = if matches!(purpose, Purpose::Script) { &settings.recent_scripts[..] } else { &[] };
        let known_files = scripts.iter().chain(&snapshot.path).chain(&settings.recent);
        let is_usable =
            |folder: &&Path| folder.is_dir() && (purpose.extension().is_none() || !is_gollys(folder));
        let nearest = known_files.filter_map(|path| path.parent()).find(is_usable);
        let fallback = || std::env::current_dir().ok().or_else(std::env::home_dir).unwrap_or_default();
        let folder = nearest.map_or_else(fallback, Path::to_owned);

        let extension = purpose.extension_for(&snapshot.pattern);
        let stem = file_stem(snapshot.name.split(['.', ':']).next().unwrap_or_default());
        Self { folder, name: extension.map(|extension| format!("{stem}.{extension}")).unwrap_or_default() }
    }
}

/// What kind of thing a path must lead to.
pub enum Kind {
    Folder,
    NewFile,
    /// A file that exists. The value is the title and the extensions of the filter that the dialog starts with, if any.
    File(Option<(&'static str, Vec<&'static str>)>),
}

impl Kind {
    pub fn of(purpose: &Purpose) -> Self {
        match purpose {
            Purpose::Open => {
                let others = ["gz", "zip", "rule", "json", "csv"];
                let extensions =
                    [&formats::readable_extensions()[..], &others, &formats::BITMAP_EXTENSIONS].concat();
                Self::File(Some(("Patterns and pictures", extensions)))
            }
            Purpose::Folder
            | Purpose::ScriptsFolder
            | Purpose::GollyFolder
            | Purpose::ForScript { is_folder: true, .. } => Self::Folder,
            Purpose::ForScript { is_new: false, .. } => Self::File(None),
            Purpose::Script => Self::File(Some(("Scripts", vec!["lua", "py"]))),
            Purpose::Zip => Self::File(Some(("Zip files", vec!["zip"]))),
            Purpose::Write(_) | Purpose::ForScript { .. } => Self::NewFile,
        }
    }
}
