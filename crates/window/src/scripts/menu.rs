//! The lists of scripts in the Scripts menu.

use std::path::{Path, PathBuf};

use egui::{Button, Id, ScrollArea, Ui};
use lightcone_documents::script::{Language, Script};

use crate::model::environment::Environment;
use crate::model::intent::Intent;
use crate::model::keys;
use crate::model::scene::Scene;
use crate::model::settings::Settings;

/// How many levels of folders are looked in.
const DEPTH: usize = 3;
const MOST_LISTED: usize = 500;

/// Lists the scripts in a folder and the folders within it. Packages such as `gplus` are left out.
pub fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let is_package = |path: &Path| ["init.lua", "__init__.py"].iter().any(|name| path.join(name).exists());
    let walk =
        walkdir::WalkDir::new(folder).max_depth(DEPTH).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_package(entry.path())).flatten();
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| Language::of_path(path).is_some())
        .take(MOST_LISTED)
        .collect()
}

fn examples(environment: &Environment) -> impl Iterator<Item = Script> {
    environment.example_scripts.iter().map(|&(name, text)| Script::Text(name.into(), text.into()))
}

/// All that the menu lists, once each.
pub fn all_scripts(settings: &Settings, environment: &Environment) -> Vec<Script> {
    let own_folder = settings.scripts_folder_or(&environment.scripts_folder);
    let golly = environment.options.golly.as_ref();
    let folders = own_folder.map(PathBuf::from).into_iter().chain(golly.map(|golly| golly.join("Scripts")));
    let mut paths = settings.recent_scripts.clone();
    paths.extend(
        folders.flat_map(|folder| scripts_in(&folder)).filter(|path| !settings.recent_scripts.contains(path)),
    );
    paths.into_iter().map(Script::File).chain(examples(environment)).collect()
}

/// A folder's scripts, and the pass of the interface in which they were last shown.
#[derive(Clone)]
struct Listing {
    scripts: Vec<PathBuf>,
    pass: u64,
}

/// Shows a folder's scripts in a menu. The folder is read when the menu opens, and not in every frame while it stays
/// open.
fn list_folder(ui: &mut Ui, scene: &Scene, folder: &Path) -> Option<Intent> {
    let id = Id::new(("scripts", folder));
    let pass = ui.ctx().cumulative_pass_nr();
    let earlier = ui.data(|data| data.get_temp::<Listing>(id));
    let still_open = earlier.filter(|listing| listing.pass + 1 == pass);
    let scripts = still_open.map_or_else(|| scripts_in(folder), |listing| listing.scripts);
    let chosen = list(ui, scene, scripts.iter().cloned().map(Script::File));
    ui.data_mut(|data| data.insert_temp(id, Listing { scripts, pass }));
    chosen
}

fn list(ui: &mut Ui, scene: &Scene, scripts: impl IntoIterator<Item = Script>) -> Option<Intent> {
    let mut chosen = None;
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.7).show(ui, |ui| {
        for script in scripts {
            let is_own =
                |(_, path): &(&String, &PathBuf)| matches!(&script, Script::File(own) if own == *path);
            let key = scene.settings.script_keys.iter().find(is_own).map(|(key, _)| keys::label(key));
            let button = Button::new(script.name()).shortcut_text(key.unwrap_or_default());
            if ui.add_enabled(scene.script.is_none(), button).clicked() {
                chosen = Some(Intent::RunScript(script));
            }
        }
    });
    chosen
}

pub fn show(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let mut intents = Vec::new();
    ui.separator();
    if let Some(folder) = scene.settings.scripts_folder_or(&scene.environment.scripts_folder) {
        ui.menu_button("My scripts", |ui| {
            intents.extend(list_folder(ui, scene, folder));
            ui.weak(format!("These are the .lua and .py files in {}", folder.display()));
        });
    }
    let recent = &scene.settings.recent_scripts;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent scripts", |ui| {
            intents.extend(list(ui, scene, recent.iter().cloned().map(Script::File)))
        })
    });
    ui.menu_button("Examples", |ui| intents.extend(list(ui, scene, examples(scene.environment))));
    if let Some(golly) = &scene.environment.options.golly {
        ui.menu_button("Golly's scripts", |ui| {
            intents.extend(list_folder(ui, scene, &golly.join("Scripts")))
        });
    }
    intents
}
