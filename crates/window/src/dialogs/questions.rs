//! The questions that come before work or a file is lost.

use std::path::PathBuf;
use std::sync::Arc;

use egui::ScrollArea;
use lightcone_core::count::brief;
use lightcone_core::rule::RuleText;
use lightcone_documents::document::{
    Consent, Destination, DocumentId, Loss, Output, RecoveryFile, Request, file_name,
};

use super::form::{Dialog, Form};
use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;

const WIDTH: f32 = 440.0;

/// Holds the consent for each tab that is still to be asked about, with the one on show first.
pub struct SaveChanges(pub Vec<(DocumentId, Consent)>);

impl Dialog for SaveChanges {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Save your changes?", WIDTH);
        form.ui.label(format!("{} has edits that are not saved.", scene.snapshot.name));
        if let Some(generation) = scene.snapshot.last_edit_ahead() {
            form.ui
                .label(format!("The last is at generation {}, so Save goes there first.", brief(generation)));
        }
        let mut answers =
            vec![("Save", Intent::SaveAllEdits), ("Discard", Intent::Discard(self.0[..1].to_vec()))];
        if self.0.len() > 1 {
            form.ui.label(format!("Tabs with unsaved edits: {}.", self.0.len()));
            answers.push(("Discard all", Intent::Discard(self.0.clone())));
        }
        form.ask_before_loss(answers);
    }
}

pub struct FinishExport;

impl Dialog for FinishExport {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Finish the export first?", WIDTH);
        form.ui.label(format!("{} is still being exported.", scene.snapshot.name));
        form.ask_before_loss(vec![("Finish it", Intent::FinishExport), ("Stop it", Intent::StopExport)]);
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
        let save_as = Intent::ChooseFile(Purpose::Write(Output::Pattern));
        let mut answers = vec![("Save as…", save_as), ("Overwrite", overwrite)];
        if self.losses.iter().any(|loss| matches!(loss, Loss::OutsideChanges(_) | Loss::OtherChanges)) {
            answers.push(("Reload", WindowAction::Reload.into()));
        }
        form.ask_before_loss(answers);
    }
}

pub struct Replace {
    pub path: PathBuf,
    pub output: Output,
}

impl Dialog for Replace {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&format!("Replace {}?", file_name(&self.path)), WIDTH);
        form.ui.label("A file with this name already exists.");
        let rename = match &self.output {
            Output::Stamp(_) => WindowAction::KeepStamp.into(),
            output => Intent::ChooseFile(Purpose::Write(output.clone())),
        };
        let destination = Destination { path: self.path.clone(), may_replace: true };
        let replace = Intent::Request(Request::Write(self.output.clone(), destination));
        form.ask_before_loss(vec![("Another name…", rename), ("Replace", replace)]);
    }
}

pub struct ReplaceRule {
    pub path: PathBuf,
    pub text: RuleText,
}

impl Dialog for ReplaceRule {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&format!("Replace {}?", file_name(&self.path)), WIDTH);
        form.ui.label(
            "You already have another rule with this name. Patterns that name it would run by the new one.",
        );
        let replace = Intent::Request(Request::InstallRule { text: self.text.clone(), may_replace: true });
        form.ask_before_loss(vec![("Keep mine", Intent::Cancel), ("Replace", replace)]);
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
        match form.choose_before_loss(vec![("Recover", Answer::Recover), ("Delete", Answer::Delete)], "Later")
        {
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
