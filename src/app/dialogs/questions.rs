//! The questions that come before work or a file is lost.

use std::path::Path;

use super::Form;
use crate::app::App;
use crate::app::files::{Next, Purpose};
use crate::error::plain;
use crate::worker::{Abandoned, Source};

fn name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl App {
    pub(super) fn discard_question(&mut self, form: &mut Form, next: &Next) {
        form.title("Save your changes?", 400.0);
        form.ui.label(format!("{} has edits that are not saved.", self.snapshot.origin.name));
        let discard_key = !form.opening && form.ui.input(|input| input.key_pressed(egui::Key::D));
        match form.buttons(&["Save", "Discard (D)"], true, Some("Cancel")).or(discard_key.then_some(1)) {
            Some(0) => {
                self.files.after_save = Some(next.clone());
                self.save();
            }
            Some(_) => {
                form.done = true;
                self.proceed(next.clone());
            }
            None => {}
        }
    }

    pub(super) fn overwrite_question(&mut self, form: &mut Form, path: &Path, losses: &[String]) {
        form.title(&format!("Overwrite {}?", name(path)), 420.0);
        form.ui.label("This would lose:");
        losses.iter().for_each(|loss| drop(form.ui.label(format!("  •  {loss}"))));
        match form.buttons(&["Overwrite", "Save as…"], true, Some("Cancel")) {
            Some(0) => {
                self.files.agreed = Some(path.into());
                self.save_to(path.into());
            }
            Some(_) => self.choose_file(Purpose::Save),
            None => {}
        }
    }

    pub(super) fn replace_question(&mut self, form: &mut Form, purpose: &Purpose, path: &Path) {
        form.title(&format!("Replace {}?", name(path)), 400.0);
        form.ui.label("A file with this name already exists.");
        if form.buttons(&["Replace"], true, Some("Cancel")).is_some() {
            self.chosen(purpose.clone(), path.into(), true);
        }
    }

    pub(super) fn recovery_question(&mut self, form: &mut Form, abandoned: &mut Vec<Abandoned>) {
        form.title("Recover unsaved work?", 420.0);
        form.ui.label(format!("lightcone was ended while {} had unsaved edits.", abandoned[0].name));
        if abandoned.len() > 1 {
            form.ui.weak(format!(
                "{} more will be offered after this one, or at the next start.",
                abandoned.len() - 1
            ));
        }
        match form.buttons(&["Recover", "Delete"], true, Some("Later")) {
            Some(0) => self.open(Source::Recovery(abandoned[0].path.clone()), None),
            Some(_) => {
                abandoned.remove(0).discard();
                form.done = abandoned.is_empty();
            }
            None => {}
        }
    }
}
