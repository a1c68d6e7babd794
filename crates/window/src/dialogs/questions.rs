//! The questions that come before work or a file is lost.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Image, ScrollArea, TextureHandle, Ui, Vec2, vec2};
use lightcone_core::count::brief;
use lightcone_core::geom::Rect;
use lightcone_core::render::{Camera, picture};
use lightcone_core::rule::RuleText;
use lightcone_documents::document::{
    Consent, Destination, DocumentId, Loss, Output, RecoveryFile, Request, file_name,
};
use num_bigint::BigUint;

use super::form::{Dialog, Form};
use crate::model::action::WindowAction;
use crate::model::intent::{Intent, OtherDrawings};
use crate::model::look;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;

const WIDTH: f32 = 470.0;

/// The size in points of each picture in the question about drawings.
const PICTURE_SIZE: Vec2 = vec2(132.0, 96.0);
const MOST_PICTURED: usize = 3;
/// A cell in such a picture is at most 2 to this power pixels wide.
const CLOSEST_PICTURE_ZOOM: f64 = 3.5;

pub struct SaveChanges {
    /// The consent for each tab that is still to be asked about, with the one on show first. There are none if the
    /// tab is only being saved, and not closed.
    consents: Vec<(DocumentId, Consent)>,
    /// A caption and a picture for each generation that is at stake. They are made when the box first shows.
    pictures: Vec<(String, TextureHandle)>,
    /// The cells that were in view.
    in_view: Rect,
}

/// Says when a generation is, in words that tell it from the present even if both are huge numbers.
fn when(generation: &BigUint, present: &BigUint) -> String {
    match generation.cmp(present) {
        Ordering::Less if brief(generation) == brief(present) => {
            format!("{} generations earlier", brief(&(present - generation)))
        }
        Ordering::Greater if brief(generation) == brief(present) => {
            format!("{} generations later", brief(&(generation - present)))
        }
        _ => format!("generation {}", brief(generation)),
    }
}

impl SaveChanges {
    pub fn new(consents: Vec<(DocumentId, Consent)>, in_view: Rect) -> Self {
        Self { consents, pictures: Vec::new(), in_view }
    }

    fn make_pictures(&mut self, context: &Context, scene: &Scene) {
        let snapshot = scene.snapshot;
        let on_screen = snapshot.is_changed.then_some(("On the screen", &snapshot.pattern));
        let drawn = snapshot.other_drawings().map(|drawing| ("Your drawing", drawing));
        let size = [PICTURE_SIZE.x, PICTURE_SIZE.y].map(|side| (side * context.pixels_per_point()) as usize);
        for (title, pattern) in on_screen.into_iter().chain(drawn).take(MOST_PICTURED) {
            // Of a large pattern, the part in view is the likeliest to show what was drawn.
            let shows_part = |whole: &Rect| {
                whole.longer_side() > self.in_view.longer_side() && pattern.plane.touches(&self.in_view, 0)
            };
            let area = pattern
                .area_to_fit()
                .map(|whole| if shows_part(&whole) { self.in_view.clone() } else { whole });
            let camera = area.map(|area| Camera::fitting(&area, size, CLOSEST_PICTURE_ZOOM));
            let image = picture(pattern, size, camera.as_ref(), &scene.settings.thumbnail_style());
            let caption = format!("{title},\n{}", when(&pattern.generation, &snapshot.pattern.generation));
            self.pictures.push((caption, look::texture(context, &image)));
        }
    }

    fn show_pictures(&mut self, ui: &mut Ui, scene: &Scene) {
        if self.pictures.is_empty() {
            self.make_pictures(ui.ctx(), scene);
        }
        ui.horizontal(|ui| {
            for (caption, texture) in &self.pictures {
                ui.vertical(|ui| {
                    ui.set_width(PICTURE_SIZE.x);
                    ui.add(Image::new(texture).fit_to_exact_size(PICTURE_SIZE).corner_radius(look::CORNER));
                    ui.small(caption);
                });
            }
        });
    }
}

impl Dialog for SaveChanges {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        let snapshot = scene.snapshot;
        let is_closing = !self.consents.is_empty();
        if is_closing {
            form.title("Save your changes?", WIDTH);
            form.ui.label(format!("{} has edits that are not saved.", snapshot.name));
        } else {
            form.title("Save your drawing too?", WIDTH);
            form.ui.label("What is on the screen is not the generation that you drew.");
        }
        let others = snapshot.other_drawings().count();
        let save = match others {
            0 => "Save",
            1 if snapshot.is_changed => "Save both",
            1 => "Save it too",
            _ => "Save all",
        };
        let mut answers = vec![(save, Intent::SaveWith(OtherDrawings::Save))];
        if is_closing {
            answers.push(("Discard", Intent::Discard(self.consents[..1].to_vec())));
        }
        if others > 0 {
            self.show_pictures(form.ui, scene);
            form.ui.label(match others {
                1 => "A file holds only one generation, so this drawing gets a second file beside the first."
                    .into(),
                _ => format!(
                    "A file holds only one generation, so each of {others} drawings gets a file of its own."
                ),
            });
        }
        if !is_closing || (others > 0 && snapshot.is_changed) {
            answers.push(("Only the screen", Intent::SaveWith(OtherDrawings::Discard)));
        }
        if let [only] = &snapshot.drawings[..]
            && !is_closing
        {
            answers.push(("Only the drawing", Intent::SaveAt(only.generation.clone())));
        }
        if self.consents.len() > 1 {
            form.ui.label(format!("Tabs with unsaved edits: {}.", self.consents.len()));
            answers.push(("Discard all", Intent::Discard(self.consents.clone())));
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

/// The box that offers to recover unsaved work. It holds the files, so that a second copy of the program does not offer
/// them too.
#[derive(Default)]
pub struct Recover {
    /// The recovery files, each with the name of its pattern.
    pub files: Vec<(String, Arc<RecoveryFile>)>,
}

impl Dialog for Recover {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        enum Answer {
            Recover,
            Delete,
        }
        form.title("Recover unsaved work?", WIDTH);
        form.ui.label("lightcone was ended while these were open and not saved:");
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
