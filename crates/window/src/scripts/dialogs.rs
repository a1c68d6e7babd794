//! A script's questions, and the sheet on which scripts get their keys.

use std::path::PathBuf;

use egui::{Grid, Label, ScrollArea};
use lightcone_core::error::plain;
use lightcone_documents::document::file_name;

use crate::dialogs::form::{Dialog, Form, Reading};
use crate::model::intent::Intent;
use crate::model::keys;
use crate::model::look::icon;
use crate::model::scene::Scene;

const WIDTH: f32 = 480.0;
/// A box shows only this many lines of a script's message.
const MOST_LINES: usize = 500;

fn show_text(form: &mut Form, text: &str) {
    let lines: Vec<String> = text.lines().take(MOST_LINES).map(plain).collect();
    ScrollArea::vertical()
        .max_height(form.room() * 0.8)
        .show(form.ui, |ui| ui.add(Label::new(lines.join("\n")).selectable(true)));
}

pub struct AskText {
    pub title: String,
    pub prompt: String,
    pub text: String,
}

impl Dialog for AskText {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&self.title, WIDTH);
        show_text(form, &self.prompt);
        let answer = form
            .field(&mut self.text, |text| Ok(Reading { value: text.to_owned(), description: String::new() }));
        form.submit("OK", Some(Intent::Answer(answer)));
    }
}

pub struct AskChoice {
    pub title: String,
    pub message: String,
    pub answers: Vec<String>,
    pub way_out: Option<String>,
}

impl Dialog for AskChoice {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(&self.title, WIDTH);
        show_text(form, &self.message);
        let answers = self.answers.iter().map(|answer| (answer.as_str(), Some(answer.clone())));
        let answer = form
            .choose_or_escape(answers.chain(self.way_out.as_deref().map(|label| (label, None))).collect());
        form.intents.extend(answer.map(Intent::Answer));
    }
}

pub struct ScriptKeys {
    scripts: Vec<PathBuf>,
    /// The script that the next key is for.
    listening: Option<PathBuf>,
    heard: Option<String>,
}

impl ScriptKeys {
    pub fn new(mut scripts: Vec<PathBuf>) -> Self {
        scripts.sort_by_cached_key(|path| (file_name(path), path.clone()));
        scripts.dedup();
        Self { scripts, listening: None, heard: None }
    }
}

impl Dialog for ScriptKeys {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        if let Some(key) = self.heard.take() {
            form.intents.push(Intent::BindScript(key, self.listening.take()));
        }
        form.title("Keys for scripts", WIDTH);
        form.ui.weak("These are the scripts in your folder, and the recent ones. A script's key comes before any action's.");
        ScrollArea::vertical().max_height(form.room() * 0.8).show(form.ui, |ui| {
            Grid::new("scripts").num_columns(2).show(ui, |ui| {
                for script in &self.scripts {
                    ui.label(file_name(script)).on_hover_text(script.to_string_lossy());
                    ui.horizontal(|ui| {
                        for (key, _) in
                            scene.settings.script_keys.iter().filter(|(_, bound)| *bound == script)
                        {
                            if ui.button(format!("{}  {}", keys::label(key), icon::X)).clicked() {
                                form.intents.push(Intent::BindScript(key.clone(), None));
                            }
                        }
                        if self.listening.as_ref() == Some(script) {
                            ui.label("Press a key, or Esc");
                        } else if ui.button("Add a key").clicked() {
                            self.listening = Some(script.clone());
                        }
                    });
                    ui.end_row();
                }
            })
        });
        form.close_button();
    }

    fn take_key(&mut self, key: &str) -> bool {
        let is_listening = self.listening.is_some();
        if key == "Esc" {
            self.listening = None;
        } else if is_listening {
            self.heard = Some(key.into());
        }
        is_listening
    }
}
