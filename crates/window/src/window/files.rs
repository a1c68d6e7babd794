//! Asking for the path of a file or a folder, and using it.

use std::path::PathBuf;
use std::sync::Arc;

use lightcone_core::golly;
use lightcone_documents::document::{Destination, DocumentId, Notice, Request, Source};
use lightcone_documents::script::Script;

use super::app::App;
use crate::dialogs::entry;
use crate::dialogs::file_browser::FileBrowser;
use crate::dialogs::file_chooser::{Suggestion, can_be_listed};
use crate::dialogs::file_dialog::{Choice, Chooser, FileDialog};
use crate::dialogs::questions::SaveChanges;
use crate::library::panel;
use crate::model::intent::Intent;
use crate::model::purpose::Purpose;
use crate::tabs::row::Placement;

impl App {
    /// Whether the front tab has edits to save, and the generation on show does not hold all that was drawn.
    pub fn would_leave_out_a_drawing(&self) -> bool {
        let snapshot = &self.tabs.front().snapshot;
        snapshot.is_changed && snapshot.other_drawings().next().is_some()
    }

    pub fn ask_what_to_save(&mut self) {
        let front = self.tabs.front();
        front.pause();
        self.dialogs
            .open(Some(front.id()), SaveChanges::new(Vec::new(), front.view.camera.view(front.view.size())));
    }

    /// Pauses a tab, and says where a file for it might go.
    fn suggest(&self, id: DocumentId, purpose: &Purpose) -> Option<Suggestion> {
        let tab = self.tabs.get(id)?;
        tab.pause();
        Some(Suggestion::new(purpose, &tab.snapshot, &self.settings))
    }

    pub fn type_path(&mut self, id: DocumentId, purpose: Purpose) {
        let Some(Suggestion { folder, name }) = self.suggest(id, &purpose) else { return };
        let text = folder.join(name).to_string_lossy().into();
        self.dialogs.open(Some(id), entry::TypePath { purpose, text });
    }

    pub fn choose_file(&mut self, id: DocumentId, purpose: Purpose) {
        let (None, Some(suggestion)) = (&self.file_dialog, self.suggest(id, &purpose)) else { return };
        let chooser = if self.environment.has_file_dialog {
            let owner = self.dialog_owner.upgrade();
            Chooser::of_the_desktop(
                &purpose,
                suggestion,
                owner.as_deref(),
                Arc::clone(&self.environment.wake),
            )
        } else {
            Chooser::Browser(FileBrowser::open(&self.context, &purpose, suggestion))
        };
        self.file_dialog = Some(FileDialog { document: id, purpose, chooser });
    }

    /// Takes a key while the file browser is open, and returns false if the key is for egui. As in desktops' own
    /// dialogs, Ctrl+L or the start of a path changes to a box in which the path is typed.
    pub fn take_key_in_browser(&mut self, key: &str) -> bool {
        // The browser's own Esc would close only a question that it is asking.
        if key == "Esc" {
            self.end_file_dialog(Choice::Cancelled);
            return true;
        }
        let has_field =
            self.is_in_text() || self.file_browser().is_some_and(|browser| browser.has_name_field);
        let starts_a_path = matches!(key, "/" | "~") && !has_field;
        let is_chord = key == "Ctrl+L";
        if let Some(FileDialog { document, purpose, .. }) =
            self.file_dialog.take_if(|_| is_chord || starts_a_path)
        {
            self.type_path(document, purpose);
        }
        is_chord
    }

    /// Acts on the file dialog, if it has ended.
    pub fn take_chosen_file(&mut self) {
        if let Some(choice) = self.file_dialog.as_ref().and_then(FileDialog::choice) {
            self.end_file_dialog(choice);
        }
    }

    fn end_file_dialog(&mut self, choice: Choice) {
        let Some(FileDialog { document, purpose, .. }) = self.file_dialog.take() else { return };
        match choice {
            Choice::Path(path) => self.use_file(document, purpose, Destination { path, may_replace: true }),
            Choice::NoDialog => {
                self.environment.has_file_dialog = false;
                self.choose_file(document, purpose);
            }
            Choice::Cancelled if matches!(purpose, Purpose::ForScript { .. }) => {
                self.worker.answer_script(None)
            }
            Choice::Cancelled => self.leaving.cancel(),
        }
        self.context.request_repaint();
    }

    pub fn use_file(&mut self, id: DocumentId, purpose: Purpose, mut destination: Destination) {
        destination.path = std::path::absolute(&destination.path).unwrap_or(destination.path);
        if let Some(extension) =
            self.tabs.get(id).and_then(|tab| purpose.extension_for(&tab.snapshot.pattern))
            && destination.path.extension().is_none()
        {
            destination.path.set_extension(extension);
            // It is no longer the file that the user may have been asked about.
            destination.may_replace = false;
        }
        let request = match purpose {
            Purpose::Open => return self.open(Source::File(destination.path), Placement::Current),
            Purpose::Folder | Purpose::Zip => return self.add_folder(destination.path),
            Purpose::Script => return self.run_script(Script::File(destination.path)),
            Purpose::ScriptsFolder => return self.settings.scripts_folder = Some(destination.path),
            Purpose::GollyFolder => return self.choose_golly(destination.path),
            Purpose::ForScript { .. } => {
                return self.worker.answer_script(Some(destination.path.to_string_lossy().into()));
            }
            Purpose::Write(output) => Request::Write(output, destination),
        };
        self.carry_out(id, Intent::Request(request));
    }

    fn choose_golly(&mut self, folder: PathBuf) {
        if !["Patterns", "Rules", "Scripts"].iter().any(|part| folder.join(part).is_dir()) {
            let text = format!(
                "{} is not Golly's folder, which has Patterns, Rules and Scripts in it.",
                folder.display()
            );
            return self.notices.add(Notice::error(text));
        }
        self.environment.options.golly = golly::folder(Some(&folder));
        self.settings.golly_folder = Some(folder);
        self.panels.library = panel::Library::new(&self.environment);
        self.send_folders();
    }

    fn add_folder(&mut self, folder: PathBuf) {
        if !can_be_listed(&folder) {
            self.notices.add(Notice::error(format!("{} is neither a folder nor a zip.", folder.display())));
        } else if !self.settings.folders.contains(&folder) {
            self.settings.folders.push(folder);
        }
    }
}
