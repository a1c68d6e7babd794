//! The window's own file browser, for a desktop that has no file dialog.

use std::path::PathBuf;

use egui::{Align2, Context, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::file_chooser::{Kind, Suggestion};
use crate::model::look::select_all;
use crate::model::purpose::Purpose;

const SIZE: egui::Vec2 = vec2(720.0, 440.0);
/// The browser leaves this much of the window to its own title and frame.
const SPARE: egui::Vec2 = vec2(40.0, 80.0);

/// The field for a new file's name has the focus after this many passes of the interface.
const PASSES_TO_OPEN: u32 = 3;

pub struct FileBrowser {
    dialog: Box<FileDialog>,
    passes: u32,
    /// Whether the browser has a field for the name of a new file.
    pub has_name_field: bool,
}

impl FileBrowser {
    pub fn open(context: &Context, purpose: &Purpose, Suggestion { folder, name }: Suggestion) -> Self {
        let size = SIZE.min(context.content_rect().size() - SPARE);
        let mut dialog = FileDialog::new()
            .title(purpose.title())
            .initial_directory(folder)
            .default_file_name(&name)
            .anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
            .min_size(size)
            .max_size(size)
            .default_size(size);
        let config = dialog.config_mut();
        config.resizable = false;
        config.labels.open_button = "Open".into();
        config.labels.save_button = "Save".into();
        config.labels.cancel_button = "Cancel".into();
        let kind = Kind::of(purpose);
        let has_name_field = matches!(kind, Kind::NewFile);
        if has_name_field {
            // Otherwise Enter would answer the browser's question about replacing a file with yes.
            config.keybindings.submit.clear();
        }
        match kind {
            Kind::Folder => dialog.pick_directory(),
            Kind::NewFile => dialog.save_file(),
            Kind::File(filter) => {
                if let Some((title, extensions)) = filter {
                    dialog = dialog.add_file_filter_extensions(title, extensions).default_file_filter(title);
                }
                dialog.pick_file();
            }
        }
        Self { dialog: Box::new(dialog), passes: 0, has_name_field }
    }

    pub fn show(&mut self, context: &Context) {
        self.dialog.update(context);
        self.passes += 1;
        // The browser would select only the stem of the name, and a typed name would then get two extensions.
        if let Some(field) = context.memory(|memory| memory.focused()).filter(|_| self.is_opening()) {
            select_all(context, field);
        }
        if self.is_opening() || self.choice().is_some() {
            context.request_repaint();
        }
    }

    /// Whether the browser has only just appeared, and cannot take typing yet.
    pub fn is_opening(&self) -> bool {
        self.passes <= PASSES_TO_OPEN
    }

    /// Returns `None` while the browser is open. Once it has closed, the inner value is the path that was chosen, if
    /// one was.
    pub fn choice(&self) -> Option<Option<PathBuf>> {
        match self.dialog.state() {
            DialogState::Open => None,
            DialogState::Picked(path) => Some(Some(path.clone())),
            _ => Some(None),
        }
    }
}
