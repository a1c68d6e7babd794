//! The file dialog: the desktop's if it has one, and otherwise the window's own browser.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

use lightcone_documents::document::DocumentId;
use lightcone_documents::worker::Waker;

use super::file_browser::FileBrowser;
use super::file_chooser::{Kind, Suggestion};
use crate::model::background::Job;
use crate::model::purpose::Purpose;

/// A dialog that is cancelled sooner than this is taken never to have appeared. A desktop with no file dialog reports a
/// cancel, but quicker than any user could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

pub enum Chooser {
    /// The desktop's own dialog. It is waited for on another thread, so that drawing goes on.
    Desktop(Job<Choice>),
    Browser(FileBrowser),
}

pub struct FileDialog {
    pub document: DocumentId,
    pub purpose: Purpose,
    pub chooser: Chooser,
}

impl Chooser {
    pub fn of_the_desktop(
        purpose: &Purpose,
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
        let answer: Pin<Box<dyn Future<Output = _> + Send>> = match Kind::of(purpose) {
            Kind::Folder => Box::pin(dialog.pick_folder()),
            Kind::NewFile => Box::pin(dialog.set_file_name(suggestion.name).save_file()),
            Kind::File(None) => Box::pin(dialog.pick_file()),
            Kind::File(Some((title, extensions))) => {
                Box::pin(dialog.add_filter(title, &extensions).add_filter("All files", &["*"]).pick_file())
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
        Self::Desktop(job)
    }
}

impl FileDialog {
    /// Returns what the user chose, or `None` until the dialog has ended.
    pub fn choice(&self) -> Option<Choice> {
        Some(match &self.chooser {
            Chooser::Desktop(job) => job.take_outcome()?.unwrap_or(Choice::NoDialog),
            Chooser::Browser(browser) => browser.choice()?.map_or(Choice::Cancelled, Choice::Path),
        })
    }
}
