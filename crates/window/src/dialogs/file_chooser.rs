//! Choosing a file or a folder.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use lightcone_core::formats;
use lightcone_core::golly::is_gollys;
use lightcone_documents::document::{DocumentId, Output, Snapshot};
use lightcone_documents::worker::Waker;

use crate::model::background::Job;
use crate::model::purpose::Purpose;
use crate::model::settings::Settings;

/// A desktop with no file dialog looks like one where the user cancelled, only quicker than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
/// For more cells than this, macrocell is suggested: it is the only format that a very large pattern fits.
const LARGEST_RLE_POPULATION: u32 = 10_000_000;

/// A path as people type or paste one: perhaps in quotes, or starting with `~` or `file://`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let text = text.strip_prefix("file://").unwrap_or(text);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

/// A name with only what every system allows in a file's name.
pub fn file_stem(name: &str) -> String {
    let is_allowed = |character: char| character.is_alphanumeric() || "_+()'".contains(character);
    let words = name.split(|character| !is_allowed(character)).filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-");
    if stem.is_empty() { "pattern".into() } else { stem }
}

/// Whether the library can list what is in it.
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

        let is_huge = snapshot.population > LARGEST_RLE_POPULATION.into();
        let extension = if matches!(purpose, Purpose::Write(Output::Pattern)) && is_huge {
            Some("mc")
        } else {
            purpose.extension()
        };
        let stem = file_stem(snapshot.name.split(['.', ':']).next().unwrap_or_default());
        Self { folder, name: extension.map(|extension| format!("{stem}.{extension}")).unwrap_or_default() }
    }
}

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

/// The desktop's file dialog, which is waited for on another thread so that drawing goes on.
pub struct FileDialog {
    pub document: DocumentId,
    pub purpose: Purpose,
    job: Job<Choice>,
}

impl FileDialog {
    pub fn open(
        document: DocumentId,
        purpose: Purpose,
        suggestion: Suggestion,
        owner: Option<&winit::window::Window>,
        wake: Waker,
    ) -> Self {
        let mut dialog =
            rfd::AsyncFileDialog::new().set_title(purpose.title()).set_directory(suggestion.folder);
        if let Some(owner) = owner {
            dialog = dialog.set_parent(owner);
        }
        // macOS needs the dialog to be started from the main thread.
        let answer: Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
            Purpose::Open => {
                let extensions = [formats::readable_extensions(), vec!["gz", "zip", "rule"]].concat();
                Box::pin(
                    dialog
                        .add_filter("Life patterns", &extensions)
                        .add_filter("All files", &["*"])
                        .pick_file(),
                )
            }
            Purpose::Folder
            | Purpose::ScriptsFolder
            | Purpose::GollyFolder
            | Purpose::ForScript { is_folder: true, .. } => Box::pin(dialog.pick_folder()),
            Purpose::ForScript { is_new: false, .. } => Box::pin(dialog.pick_file()),
            Purpose::Script => Box::pin(dialog.add_filter("Scripts", &["lua", "py"]).pick_file()),
            Purpose::Zip => Box::pin(dialog.add_filter("Zip files", &["zip"]).pick_file()),
            Purpose::Write(_) | Purpose::ForScript { .. } => {
                Box::pin(dialog.set_file_name(suggestion.name).save_file())
            }
        };
        let asked = Instant::now();
        let job = Job::start("file dialog", wake, move |_| {
            Ok(match pollster::block_on(answer) {
                Some(file) => Choice::Path(file.path().into()),
                None if asked.elapsed() < QUICKEST_CANCEL => Choice::NoDialog,
                None => Choice::Cancelled,
            })
        });
        Self { document, purpose, job }
    }

    pub fn choice(&self) -> Option<Choice> {
        Some(self.job.take_outcome()?.unwrap_or(Choice::NoDialog))
    }
}
