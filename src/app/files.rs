//! Choosing files, and the questions that keep opening and saving from losing work.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::dialogs::Dialog;
use super::{App, Severity, catalogue};
use crate::count::brief;
use crate::export::Export;
use crate::formats::Format;
use crate::worker::{Request, Source};

/// A desktop with no file dialog looks like one where the user cancelled, only quicker than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    Save,
    Picture(Box<Export>),
    Csv,
    Folder,
}

/// What waits for the question about unsaved work.
#[derive(Clone)]
pub enum Next {
    Open(Source, Option<BigUint>),
    Quit,
}

enum Choice {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

#[derive(Default)]
pub struct Files {
    choosing: Option<(Purpose, Receiver<Choice>)>,
    /// How many saves are under way, and what waits for them.
    saving: usize,
    pub after_save: Option<Next>,
    /// The file that the user has agreed to overwrite.
    pub agreed: Option<PathBuf>,
    /// The clipboard is being fetched to be opened, and not pasted.
    pub opens_clipboard: bool,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Save => "Save the pattern",
            Self::Picture(_) => "Export a picture",
            Self::Csv => "Export the populations",
            Self::Folder => "Add a folder to the library",
        }
    }

    /// The extension of a file that is written.
    fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open | Self::Folder => None,
            Self::Save => Some("rle"),
            Self::Picture(export) => Some(if export.frames > 1 { "gif" } else { "png" }),
            Self::Csv => Some("csv"),
        }
    }
}

/// A path as people type or paste one: perhaps in quotes, or starting with `~` or `file://`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let text = text.strip_prefix("file://").unwrap_or(text);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

impl App {
    pub(super) fn open(&mut self, source: Source, goal: Option<BigUint>) {
        self.leave(Next::Open(source, goal));
    }

    /// Goes on to `next`, after a question if that would lose edits.
    pub(super) fn leave(&mut self, next: Next) {
        self.take_news();
        if self.files.saving > 0 {
            self.files.after_save = Some(next);
        } else if self.snapshot.unsaved || self.editing {
            self.pause();
            self.dialogs.open(Dialog::Discard(next));
        } else {
            self.proceed(next);
        }
        (self.wake)();
    }

    pub(super) fn proceed(&mut self, next: Next) {
        match next {
            Next::Open(source, goal) => {
                self.worker.cancel();
                (self.notices, self.files.agreed) = Default::default();
                self.worker.send(Request::Open(source, goal));
            }
            Next::Quit => self.quitting = true,
        }
    }

    pub(super) fn take_clipboard(&mut self, text: Option<String>) {
        match text.filter(|text| !text.trim().is_empty()) {
            Some(text) if self.files.opens_clipboard => {
                self.open(Source::Text("Clipboard".into(), text.into()), None)
            }
            None if self.files.opens_clipboard => {
                self.notices.add(Severity::Error, "The clipboard holds no text.")
            }
            text => {
                self.pause();
                self.worker.send(Request::Paste(text));
            }
        }
    }

    /// Saves to the open file, after a question if that would lose something.
    pub(super) fn save(&mut self) {
        let moving = self.worker.drive().playing || !self.worker.is_current(&self.snapshot) && !self.editing;
        self.pause();
        let (origin, state) = (&self.snapshot.origin, &self.snapshot.state);
        let Some((path, (format, _))) =
            origin.path.clone().and_then(|path| Format::of_path(&path).ok().map(|format| (path, format)))
        else {
            return self.choose_file(Purpose::Save);
        };
        let earlier = (moving || origin.generation != state.generation)
            .then(|| format!("generation {}, which the file holds now", brief(&origin.generation)));
        let others = origin.dropped.into_iter().chain(format.losses(state, &origin.comments));
        let losses: Vec<String> = earlier.into_iter().chain(others.map(str::to_owned)).collect();
        if losses.is_empty() || self.files.agreed.as_ref() == Some(&path) {
            self.save_to(path);
        } else {
            self.dialogs.open(Dialog::Overwrite(path, losses));
        }
    }

    pub(super) fn save_to(&mut self, path: PathBuf) {
        self.files.saving += 1;
        self.worker.send(Request::Save(path, self.snapshot.document));
    }

    pub(super) fn saved(&mut self, path: Option<PathBuf>) {
        self.files.saving -= 1;
        let next = self.files.after_save.take_if(|_| self.files.saving == 0 || path.is_none());
        let Some(path) = path else { return };
        self.settings.now.add_recent(path);
        next.into_iter().for_each(|next| self.proceed(next));
    }

    /// Where to start looking, or what to call a new file.
    fn suggestion(&self, purpose: &Purpose) -> (PathBuf, String) {
        let origin = &self.snapshot.origin;
        let near = origin.path.as_ref().or(self.settings.now.recent.first()).and_then(|path| path.parent());
        let folder = near.map(PathBuf::from).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let stem = origin.name.split(['.', ',', ':']).next().unwrap_or_default().replace(' ', "-");
        // Macrocell is the only format that a very large pattern fits.
        let huge =
            matches!(purpose, Purpose::Save) && self.snapshot.population > BigUint::from(10_000_000u32);
        (
            folder,
            purpose
                .extension()
                .map(|extension| format!("{stem}.{}", if huge { "mc" } else { extension }))
                .unwrap_or_default(),
        )
    }

    pub(super) fn type_path(&mut self, purpose: Purpose) {
        self.pause();
        let (folder, name) = self.suggestion(&purpose);
        self.dialogs.open(Dialog::Path(purpose, folder.join(name).to_string_lossy().into()));
    }

    /// Shows the desktop's dialog, and waits for it on another thread so that drawing goes on.
    pub(super) fn choose_file(&mut self, purpose: Purpose) {
        if self.files.choosing.is_some() {
            return;
        }
        self.pause();
        let (folder, name) = self.suggestion(&purpose);
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title()).set_directory(folder);
        // macOS needs the dialog to be started from the main thread.
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
            Purpose::Open => Box::pin(
                dialog
                    .add_filter("Life patterns", catalogue::EXTENSIONS)
                    .add_filter("All files", &["*"])
                    .pick_file(),
            ),
            Purpose::Folder => Box::pin(dialog.pick_folder()),
            _ => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let ((sender, receiver), wake, asked) = (mpsc::channel(), Arc::clone(&self.wake), Instant::now());
        std::thread::spawn(move || {
            let choice = match pollster::block_on(answer) {
                Some(file) => Choice::Path(file.path().into()),
                None if asked.elapsed() < QUICKEST_CANCEL => Choice::NoDialog,
                None => Choice::Cancelled,
            };
            // The window may have closed meanwhile.
            let _ = sender.send(choice);
            wake();
        });
        self.files.choosing = Some((purpose, receiver));
    }

    pub(super) fn take_chosen_file(&mut self) {
        let Some(choice) = self.files.choosing.as_ref().and_then(|(_, receiver)| receiver.try_recv().ok())
        else {
            return;
        };
        let Some((purpose, _)) = self.files.choosing.take() else { return };
        match choice {
            Choice::Path(path) => self.chosen(purpose, path, true),
            Choice::NoDialog => self.type_path(purpose),
            Choice::Cancelled => self.files.after_save = None,
        }
    }

    /// `confirmed` says that the user has already been asked about replacing a file at this path.
    pub(super) fn chosen(&mut self, purpose: Purpose, path: PathBuf, confirmed: bool) {
        let mut full = std::path::absolute(&path).unwrap_or(path);
        let added = purpose
            .extension()
            .filter(|_| full.extension().is_none())
            .is_some_and(|extension| full.set_extension(extension));
        match purpose {
            Purpose::Open => self.open(Source::File(full), None),
            Purpose::Folder if !full.is_dir() => {
                self.notices.add(Severity::Error, &format!("{} is not a folder.", full.display()))
            }
            Purpose::Folder if self.settings.now.folders.contains(&full) => {}
            Purpose::Folder => self.settings.now.folders.push(full),
            _ if full.exists() && (added || !confirmed) => self.dialogs.open(Dialog::Replace(purpose, full)),
            Purpose::Save => self.save_to(full),
            Purpose::Picture(export) => self.worker.send(Request::Export(full, *export)),
            Purpose::Csv => self.worker.send(Request::ExportCsv(full)),
        }
    }
}
