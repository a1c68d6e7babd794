//! Asking for patterns to be opened: at the start, and after it.

use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::formats::Bitmap;
use lightcone_documents::document::{
    CancelPolicy, DocumentId, Message, Notice, RecoveryFile, Request, Source,
};
use lightcone_patterns::Bundled;

use super::app::{App, ClipboardUse};
use crate::dialogs::arrival::{Arrival, is_picture_file};
use crate::dialogs::questions::Recover;
use crate::dialogs::trace_picture::PictureUse;
use crate::model::background::Job;
use crate::tabs::row::{Opening, Placement};
use crate::tabs::tab::{Launch, Tab};

const FIRST_PATTERN: &str = "pinwheel";

/// The LifeViewer commands for the first pattern. The view is set low, so that the welcome covers no cells.
const FIRST_COMMANDS: &str = "ZOOM 5 Y 16";

const NESTED_CAPTION: &str =
    "Each square is a machine of Life that plays one cell of a larger Life, and the bright ones are alive.";

impl App {
    /// Opens the patterns named on the command line, and offers the tabs and the unsaved work from the last time.
    pub fn start(&mut self, sources: Vec<Source>) {
        let is_bare = sources.is_empty();
        self.greeting.last_tabs =
            self.settings.tabs.iter().filter(|tab| tab.source().is_some()).cloned().collect();
        if is_bare {
            self.show(Source::Bundled(Bundled::named(FIRST_PATTERN)), Launch::Playing, FIRST_COMMANDS);
        }
        self.open_all(sources);
        self.greeting.shows_hint = is_bare;
        self.greeting.offers_last_tabs = is_bare && !self.greeting.last_tabs.is_empty();
        self.offer_recovery();
    }

    fn offer_recovery(&mut self) {
        let Some(folder) = &self.environment.recovery_folder else { return };
        let mut question = Recover::default();
        for file in RecoveryFile::claim_abandoned(folder) {
            match file.name() {
                Ok(name) => question.files.push((name, Arc::new(file))),
                Err(error) => {
                    let text = format!(
                        "Unsaved work was found, but {error}. It has been kept in {}.",
                        folder.display()
                    );
                    self.notices.add(Notice::warning(text));
                }
            }
        }
        if !question.files.is_empty() {
            self.dialogs.open(None, question);
        }
    }

    pub fn open(&mut self, source: Source, placement: Placement) {
        self.ask_to_open(source, placement, Launch::Paused, "");
    }

    /// Opens a pattern in the current tab's place, with some LifeViewer commands for its view and its speed.
    pub fn show(&mut self, source: Source, launch: Launch, commands: &'static str) {
        self.ask_to_open(source, Placement::Current, launch, commands);
    }

    pub(super) fn ask_to_open(
        &mut self,
        source: Source,
        placement: Placement,
        launch: Launch,
        commands: &'static str,
    ) {
        if let Some(run) = &self.script {
            return self
                .notices
                .add(Notice::warning(format!("Nothing can be opened until {} has ended.", run.name)));
        }
        if self.take_if_rule(&source) {
            return;
        }
        match source.clone() {
            Source::File(path) if is_picture_file(&path) => {
                return self.look_through(move |_| Ok(Arrival::of_picture_file(&path)));
            }
            text @ (Source::File(_) | Source::Clipboard(_) | Source::Overruled(..)) => {
                self.look_through(move |control| Arrival::of_text(&text, control))
            }
            _ => {}
        }
        let front = self.tabs.front();
        let like = front.id();
        if placement == Placement::Current && front.snapshot.is_disposable {
            // The front tab is about to be taken over, so nobody will see the end of a long jump in it.
            self.worker.cancel(|document, policy| document == like && policy == CancelPolicy::Freely);
        }
        let is_browsed = source.is_browsed();
        if placement == Placement::Current && is_browsed {
            self.worker.cancel(|document, _| self.tabs.is_browsing_to(document));
        }
        self.notices.drop_seen();
        self.greeting.shows_hint = false;
        self.end_tour();
        let is_soup = matches!(source, Source::Soup(..));
        if let Source::Soup(recipe, _) = source {
            self.panels.lab.soup.set(recipe);
        }
        let bundled = if let Source::Bundled(pattern) = source { Some(pattern) } else { None };
        let caption = match bundled {
            _ if matches!(source, Source::Nested(_)) => Some(NESTED_CAPTION.into()),
            Some(pattern) if commands.is_empty() => Some(pattern.description()),
            _ => None,
        };
        let document = self.worker.new_document();
        document.send(Message::Open { source, like: Some(like) });
        self.tabs.expect(Opening {
            document,
            placement,
            bundled,
            is_browsed,
            is_soup,
            launch,
            commands,
            caption,
        });
    }

    /// If the source is a rule's file, installs it among the user's own and makes it the front tab's rule. Returns
    /// whether the source is such a file.
    pub fn take_if_rule(&mut self, source: &Source) -> bool {
        match source.read_rule() {
            Some(Ok(text)) => {
                self.tabs.front().pause_and_request(Request::InstallRule { text, may_replace: false })
            }
            Some(Err(error)) => self.notices.add(Notice::error(error.to_string())),
            None => return false,
        }
        true
    }

    /// Finds out on another thread whether something that is being opened needs a box.
    fn look_through(&mut self, look: impl FnOnce(&Control) -> Result<Arrival> + Send + 'static) {
        self.dialogs.expect(Job::start("looking through", Arc::clone(&self.environment.wake), look));
    }

    /// Opens pasted text as a pattern.
    pub fn open_text(&mut self, text: String) {
        self.open(Source::pasted(&text, &self.tabs.front().snapshot.pattern.rule), Placement::Current);
    }

    /// What a picture on the clipboard would be for, if the clipboard is wanted and a picture would do.
    pub fn use_for_a_picture(&self) -> Option<PictureUse> {
        match self.wanted_clipboard? {
            ClipboardUse::Open => Some(PictureUse::Open),
            ClipboardUse::Request(_, request) if matches!(request(None), Request::Paste(_)) => {
                Some(PictureUse::Paste)
            }
            _ => None,
        }
    }

    /// The shell's answer when the clipboard is wanted and holds a picture, with four bytes for each pixel.
    pub fn take_clipboard_picture(
        &mut self,
        wanted_for: PictureUse,
        [width, height]: [u32; 2],
        samples: Vec<u8>,
    ) {
        self.wanted_clipboard = None;
        let bitmap = move || Bitmap::of_rgba(width, height, &samples);
        self.look_through(move |_| Ok(Arrival::of_picture("Clipboard".into(), bitmap(), wanted_for)));
    }

    /// Opens each source in a tab, with the first in front.
    pub fn open_all(&mut self, sources: Vec<Source>) {
        for (i, source) in sources.into_iter().enumerate() {
            self.open(source, if i == 0 { Placement::Current } else { Placement::Behind });
        }
    }

    /// Opens those of the last time's tabs that are not open already.
    pub fn reopen_last_tabs(&mut self) {
        // The pattern that greets is about to be taken over, so it does not count as open.
        let is_counted = |tab: &&Tab| !tab.snapshot.is_disposable || tab.id() != self.tabs.front().id();
        let open: Vec<_> = self.tabs.all().iter().filter(is_counted).filter_map(Tab::remembered).collect();
        let missing = self.greeting.last_tabs.drain(..).filter(|tab| !open.contains(tab));
        let sources = missing.filter_map(|tab| tab.source()).collect();
        self.greeting.offers_last_tabs = false;
        self.open_all(sources);
    }

    pub fn duplicate(&mut self, original: DocumentId) {
        let document = self.worker.new_document();
        document.send(Message::Duplicate(original));
        self.tabs.expect(Opening::paused(document, Placement::CopyOf(original)));
    }

    pub fn reopen_closed_tab(&mut self) {
        let document = self.worker.new_document();
        document.send(Message::Reopen);
        self.tabs.expect(Opening::paused(document, Placement::NewTab));
    }

    /// Opens a tab's file again. The new tab takes the old one's place when it is ready, unless that has unsaved edits.
    pub fn reload(&mut self, id: DocumentId) {
        // It may be the answer to a question that came while leaving, and the user wants to see the file.
        self.leaving.cancel();
        let Some(tab) = self.tabs.get_mut(id) else { return };
        tab.annotations.is_file_changed = false;
        if let Some(path) = tab.snapshot.path.clone() {
            self.open(Source::File(path), Placement::ReloadOf(id));
        }
    }
}
