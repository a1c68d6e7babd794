//! What the window is given of the world around it, so that a test can give it another.

use std::path::PathBuf;

use lightcone_core::options::Options;
use lightcone_documents::worker::Waker;

pub type ExampleScripts = &'static [(&'static str, &'static str)];

#[derive(Clone)]
pub struct Environment {
    pub settings_file: Option<PathBuf>,
    pub recovery_folder: Option<PathBuf>,
    /// Where the user's stamps are kept.
    pub stamps_folder: Option<PathBuf>,
    /// Where the tallies of soup searches are kept.
    pub tallies_folder: Option<PathBuf>,
    /// Where the user's scripts are, unless the settings have another.
    pub scripts_folder: Option<PathBuf>,
    /// The options for the engine and for files. Their memory cap applies unless the settings have another.
    pub options: Options,
    /// Whether to use the desktop's file dialog. Without it, the window shows a browser of its own.
    pub has_file_dialog: bool,
    /// The file name and the text of each script that comes with the program.
    pub example_scripts: ExampleScripts,
    pub wake: Waker,
}

impl Environment {
    pub fn of_this_user(example_scripts: ExampleScripts, wake: Waker) -> Self {
        let folders = directories::ProjectDirs::from("", "", "lightcone");
        Self {
            settings_file: folders.as_ref().map(|folders| folders.config_dir().join("settings.json")),
            stamps_folder: folders.as_ref().map(|folders| folders.data_dir().join("stamps")),
            tallies_folder: folders.as_ref().map(|folders| folders.data_dir().join("tallies")),
            scripts_folder: folders.as_ref().map(|folders| folders.data_dir().join("scripts")),
            recovery_folder: folders.map(|folders| folders.data_local_dir().join("recovery")),
            options: Options::default(),
            has_file_dialog: true,
            example_scripts,
            wake,
        }
    }

    /// Golly's pattern collection, where it is installed.
    pub fn golly_patterns(&self) -> Option<PathBuf> {
        Some(self.options.golly.as_ref()?.join("Patterns")).filter(|folder| folder.is_dir())
    }
}
