//! The questions that come before work or a file is lost.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Key, ScrollArea};

use super::form::{Dialog, Ending, Form};
use crate::app::action::TabAction;
use crate::app::files::Purpose;
use crate::app::intent::Intent;
use crate::app::scene::Scene;
use crate::document::{Consent, Loss, RecoveryFile, Request, file_name};

const WIDTH: f32 = 420.0;

/// Holds the consent that Discard gives.
pub struct SaveChanges(pub Consent);

impl Dialog for SaveChanges {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Save your changes?", WIDTH);
        form.ui.label(format!("{} has edits that are not saved.", scene.snapshot.name));
        form.ask(vec![("Save", TabAction::Save.into()), ("Discard (D)", Intent::Discard(self.0))]);
        if form.ending.is_none() && form.is_pressed(Key::D) {
            form.intents.push(Intent::Discard(self.0));
            form.ending = Some(Ending::Answered);
        }
    }
}

pub struct FinishExport;

impl Dialog for FinishExport {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Finish the export first?", WIDTH);
        form.ui.label(format!("{} is still being exported.", scene.snapshot.name));
        form.ask(vec![("Finish it", Intent::FinishExport), ("Stop it", Intent::StopExport)]);
    }
}

pub struct Overwrite {
    pub path: PathBuf,
    pub losses: Vec<Loss>,
}

impl Dialog for Overwrite {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&format!("Overwrite {}?", file_name(&self.path)), WIDTH);
        form.ui.label("This would lose:");
        for loss in &self.losses {
            form.ui.label(format!("  •  {loss}"));
        }
        let overwrite = Intent::Request(Request::Save { accepted: self.losses.clone() });
        form.ask(vec![("Overwrite", overwrite), ("Save as…", Intent::ChooseFile(Purpose::Save))]);
    }
}

pub struct Replace {
    pub path: PathBuf,
    /// What would write there.
    pub request: Request,
}

impl Dialog for Replace {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&format!("Replace {}?", file_name(&self.path)), WIDTH);
        form.ui.label("A file with this name already exists.");
        form.ask(vec![("Replace", Intent::Request(self.request.clone().replacing()))]);
    }
}

/// Holds the files, so that a second copy of the program does not offer them too.
#[derive(Default)]
pub struct Recover {
    /// Each with its pattern's name.
    pub files: Vec<(String, Arc<RecoveryFile>)>,
}

impl Dialog for Recover {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        enum Answer {
            Recover,
            Delete,
        }
        form.title("Recover unsaved work?", WIDTH);
        form.ui.label("lightcone was ended while these had unsaved edits:");
        ScrollArea::vertical().max_height(form.room() / 2.0).show(form.ui, |ui| {
            for (name, _) in &self.files {
                ui.label(format!("  •  {name}"));
            }
        });
        let files = self.files.iter().map(|(_, file)| Arc::clone(file));
        match form.choose(vec![("Recover", Answer::Recover), ("Delete", Answer::Delete)], "Later") {
            Some(Answer::Recover) => form.intents.push(Intent::Recover(files.collect())),
            Some(Answer::Delete) => {
                for file in files {
                    file.delete();
                }
            }
            None => {}
        }
    }
}
