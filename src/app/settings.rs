//! What is remembered from one start to the next.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::render::{Palette, Shading, Style};

const VERSION: u64 = 1;
const MOST_RECENT: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u64,
    pub light: bool,
    pub shading: Shading,
    pub coarseness: u32,
    pub grid_lines: bool,
    /// In points.
    pub window: [u32; 2],
    pub folders: Vec<PathBuf>,
    pub recent: Vec<PathBuf>,
    /// In bytes. `None` is half of the machine's memory.
    pub memory: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        let (shading, folders, recent) = Default::default();
        Self {
            version: VERSION,
            light: false,
            shading,
            coarseness: 0,
            grid_lines: true,
            window: [1200, 780],
            folders,
            recent,
            memory: None,
        }
    }
}

impl Settings {
    pub fn style(&self) -> Style {
        let palette = if self.light { Palette::LIGHT } else { Palette::DARK };
        Style {
            palette,
            shading: self.shading,
            coarseness: self.coarseness.min(3),
            grid_lines: self.grid_lines,
        }
    }

    pub fn add_recent(&mut self, path: PathBuf) {
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

/// The settings, and the file that they are kept in.
pub struct Stored {
    pub now: Settings,
    written: Settings,
    path: Option<PathBuf>,
}

impl Stored {
    /// Never fails: if the file cannot be used, the defaults come with a notice.
    pub fn load(mut path: Option<PathBuf>) -> (Self, Option<String>) {
        let (settings, notice) = match path.as_deref().map(read) {
            Some(Ok(settings)) => (settings, None),
            Some(Err((notice, keep))) => {
                path.take_if(|_| keep);
                (Settings::default(), Some(notice))
            }
            None => (Settings::default(), None),
        };
        (Self { now: settings.clone(), written: settings, path }, notice)
    }

    /// Saves a change at once, unless it is only to the window's size, which changes in bursts.
    pub fn save_choices(&mut self) -> Option<String> {
        (Settings { window: self.written.window, ..self.now.clone() } != self.written)
            .then(|| self.save())
            .flatten()
    }

    /// Returns a notice if that failed.
    pub fn save(&mut self) -> Option<String> {
        let path = self.path.as_ref().filter(|_| self.now != self.written)?;
        self.written = self.now.clone();
        let mut settings = self.now.clone();
        // JSON cannot hold a path that is not Unicode.
        [&mut settings.folders, &mut settings.recent]
            .into_iter()
            .for_each(|paths| paths.retain(|path| path.to_str().is_some()));
        let write = || -> crate::error::Result<()> {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let text = serde_json::to_string_pretty(&settings).map_err(std::io::Error::from)?;
            Draft::new(path)?.finish(|out| Ok(writeln!(out, "{text}")?))
        };
        write().err().map(|error| format!("The settings could not be saved in {}: {error}", path.display()))
    }
}

/// On failure, a notice, and whether the file must be left alone.
fn read(path: &Path) -> Result<Settings, (String, bool)> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Settings::default()),
        Err(error) => {
            return Err((format!("The settings in {} could not be read: {error}", path.display()), true));
        }
    };
    let value = serde_json::from_str::<serde_json::Value>(&encoding_rs::UTF_8.decode(&bytes).0);
    if value.as_ref().is_ok_and(|value| value["version"].as_u64() > Some(VERSION)) {
        return Err((
            "The settings are from a newer version of lightcone. They are left as they are, and not used."
                .into(),
            true,
        ));
    }
    value.and_then(serde_json::from_value).map_err(|error| {
        let aside = path.with_extension("damaged");
        let stuck = fs::rename(path, &aside).is_err();
        (
            format!("The settings file was damaged ({error}). It has been set aside as {}.", aside.display()),
            stuck,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_file_opens_whole() {
        let (stored, notice) = Stored::load(Some("tests/data/settings-v1.json".into()));
        let (folders, recent) = (vec!["/patterns".into()], vec!["/patterns/gun.rle".into()]);
        let expected = Settings {
            version: 1,
            light: true,
            shading: Shading::AnyAlive,
            coarseness: 2,
            grid_lines: false,
            window: [900, 600],
            folders,
            recent,
            memory: Some(1 << 29),
        };
        assert_eq!((stored.now, notice), (expected, None));
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (text, kept_as) in [("{\"light\": tr", "settings.damaged"), ("{\"version\": 2}", "settings.json")]
        {
            fs::write(&path, text).unwrap();
            let (mut stored, notice) = Stored::load(Some(path.clone()));
            assert!(notice.is_some() && stored.now == Settings::default());
            stored.now.light = true;
            assert_eq!(stored.save_choices(), None);
            assert_eq!(fs::read_to_string(folder.path().join(kept_as)).unwrap(), text);
            assert_eq!(Stored::load(Some(path.clone())).0.now.light, kept_as != "settings.json");
        }
    }
}
