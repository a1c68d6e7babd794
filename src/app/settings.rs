//! What is remembered from one start to the next.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::keymap::Keymap;
use crate::document::{Notice, Source};
use crate::draft::Draft;
use crate::error::Result;
use crate::library::BUNDLED;
use crate::render::{Colours, Palette, Shading, Style};

/// Each version has added keys, which take their defaults in a file from an earlier one.
const VERSION: u64 = 3;
const MOST_RECENT: usize = 12;
const MOST_COARSENESS: u32 = 3;

/// What a tab showed, in a form from which it can be opened again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RememberedTab {
    File(PathBuf),
    /// The stem of a bundled pattern.
    Bundled(String),
}

impl RememberedTab {
    /// `None` if the pattern is no longer there.
    pub fn source(&self) -> Option<Source> {
        match self {
            Self::File(path) => path.is_file().then(|| Source::File(path.clone())),
            Self::Bundled(stem) => BUNDLED.iter().find(|pattern| pattern.stem == stem).map(Source::Bundled),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u64,
    pub light: bool,
    pub colours: Colours,
    pub shading: Shading,
    pub coarseness: u32,
    pub grid_lines: bool,
    pub icons: bool,
    pub hexagons: bool,
    /// Otherwise it zooms.
    pub wheel_pans: bool,
    /// In points.
    pub window: [u32; 2],
    pub folders: Vec<PathBuf>,
    pub recent: Vec<PathBuf>,
    /// In bytes. `None` is half of the machine's memory.
    pub memory: Option<usize>,
    pub keys: Keymap,
    pub tabs: Vec<RememberedTab>,
    /// `None` is the usual one.
    pub scripts_folder: Option<PathBuf>,
    pub recent_scripts: Vec<PathBuf>,
    pub script_keys: BTreeMap<String, PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            light: false,
            colours: Colours::default(),
            shading: Shading::default(),
            coarseness: 0,
            grid_lines: true,
            icons: true,
            hexagons: true,
            wheel_pans: false,
            window: [1200, 780],
            folders: Vec::new(),
            recent: Vec::new(),
            memory: None,
            keys: Keymap::default(),
            tabs: Vec::new(),
            scripts_folder: None,
            recent_scripts: Vec::new(),
            script_keys: BTreeMap::new(),
        }
    }
}

fn put_first(recent: &mut Vec<PathBuf>, path: PathBuf) {
    recent.retain(|known| *known != path);
    recent.insert(0, path);
    recent.truncate(MOST_RECENT);
}

impl Settings {
    pub fn style(&self) -> Style {
        Style {
            palette: Palette::new(self.colours, self.light),
            shading: self.shading,
            coarseness: self.coarseness.min(MOST_COARSENESS),
            grid_lines: self.grid_lines,
            icons: self.icons,
        }
    }

    pub fn add_recent(&mut self, path: PathBuf) {
        put_first(&mut self.recent, path);
    }

    pub fn scripts_folder_or<'a>(&'a self, usual: &'a Option<PathBuf>) -> Option<&'a Path> {
        self.scripts_folder.as_deref().or(usual.as_deref())
    }

    pub fn add_recent_script(&mut self, path: PathBuf) {
        put_first(&mut self.recent_scripts, path);
    }

    fn write(mut self, path: &Path) -> Result<()> {
        // JSON cannot hold a path that is not Unicode.
        self.folders.retain(|path| path.to_str().is_some());
        self.recent.retain(|path| path.to_str().is_some());
        self.recent_scripts.retain(|path| path.to_str().is_some());
        self.script_keys.retain(|_, path| path.to_str().is_some());
        self.scripts_folder.take_if(|path| path.to_str().is_none());
        self.tabs.retain(|tab| !matches!(tab, RememberedTab::File(path) if path.to_str().is_none()));
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        Draft::new(path)?.finish(|out| {
            serde_json::to_writer_pretty(&mut *out, &self).map_err(io::Error::from)?;
            Ok(writeln!(out)?)
        })
    }
}

/// Why a file's settings are not in use.
struct Unusable {
    reason: String,
    /// The file is still there, and must not be written over.
    is_in_the_way: bool,
}

fn read(path: &Path) -> Result<Settings, Unusable> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Settings::default()),
        Err(error) => {
            let reason = format!("The settings in {} could not be read: {error}", path.display());
            return Err(Unusable { reason, is_in_the_way: true });
        }
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let value = serde_json::from_str::<serde_json::Value>(&text);
    if value.as_ref().is_ok_and(|value| value["version"].as_u64() > Some(VERSION)) {
        let reason =
            "The settings are from a newer version of lightcone. They are left as they are, and not used.";
        return Err(Unusable { reason: reason.into(), is_in_the_way: true });
    }
    match value.and_then(serde_json::from_value) {
        Ok(settings) => Ok(Settings { version: VERSION, ..settings }),
        Err(error) => {
            let aside = path.with_extension("damaged");
            let reason = format!(
                "The settings file was damaged ({error}). It has been set aside as {}.",
                aside.display()
            );
            Err(Unusable { reason, is_in_the_way: fs::rename(path, &aside).is_err() })
        }
    }
}

/// The file that the settings are kept in.
pub struct SettingsFile {
    /// `None` if there is nowhere that may be written.
    path: Option<PathBuf>,
    contents: Settings,
}

impl SettingsFile {
    /// Never fails: if the file cannot be used, the defaults come with a notice.
    pub fn open(path: Option<PathBuf>) -> (Self, Option<Notice>) {
        match path.as_deref().map_or(Ok(Settings::default()), read) {
            Ok(contents) => (Self { path, contents }, None),
            Err(Unusable { reason, is_in_the_way }) => {
                let path = path.filter(|_| !is_in_the_way);
                (Self { path, contents: Settings::default() }, Some(Notice::warning(reason)))
            }
        }
    }

    pub fn contents(&self) -> &Settings {
        &self.contents
    }

    /// Saves a change, unless it is only to the window's size, which changes in bursts.
    pub fn save_choices(&mut self, settings: &Settings) -> Option<Notice> {
        let but_for_size = Settings { window: self.contents.window, ..settings.clone() };
        if but_for_size == self.contents { None } else { self.save(settings) }
    }

    /// Returns a notice if that failed.
    pub fn save(&mut self, settings: &Settings) -> Option<Notice> {
        let path = self.path.as_ref().filter(|_| *settings != self.contents)?;
        self.contents = settings.clone();
        let error = settings.clone().write(path).err()?;
        Some(Notice::warning(format!("The settings could not be saved in {}: {error}", path.display())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::action::TabAction;

    fn read_whole(path: &str) -> Settings {
        let (file, notice) = SettingsFile::open(Some(path.into()));
        assert!(notice.is_none(), "{notice:?}");
        file.contents
    }

    #[test]
    fn a_version_1_file_opens_whole() {
        let expected = Settings {
            light: true,
            shading: Shading::AnyAlive,
            coarseness: 2,
            grid_lines: false,
            window: [900, 600],
            folders: vec!["/patterns".into()],
            recent: vec!["/patterns/gun.rle".into()],
            memory: Some(1 << 29),
            ..Settings::default()
        };
        assert_eq!(read_whole("tests/data/settings-v1.json"), expected);
    }

    #[test]
    fn a_version_2_file_opens_whole() {
        let Settings { wheel_pans, keys, tabs, .. } = read_whole("tests/data/settings-v2.json");
        assert!(wheel_pans);
        assert_eq!(keys.action_for("P"), Some(TabAction::Play.into()));
        assert_eq!(keys.action_for("H"), None);
        assert_eq!(
            tabs,
            [RememberedTab::File("/patterns/gun.rle".into()), RememberedTab::Bundled("glider".into())]
        );
    }

    #[test]
    fn a_version_3_file_opens_whole() {
        let expected = Settings {
            colours: Colours::Trails,
            icons: false,
            hexagons: false,
            scripts_folder: Some("/scripts".into()),
            recent_scripts: vec!["/scripts/a.lua".into()],
            script_keys: [("F12".into(), "/scripts/b.py".into())].into(),
            ..Settings::default()
        };
        assert_eq!(read_whole("tests/data/settings-v3.json"), expected);
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (text, kept_as) in
            [("{\"light\": tr", "settings.damaged"), ("{\"version\": 99}", "settings.json")]
        {
            fs::write(&path, text).unwrap();
            let (mut file, notice) = SettingsFile::open(Some(path.clone()));
            assert!(notice.is_some() && file.contents == Settings::default());
            assert!(file.save_choices(&Settings { light: true, ..Settings::default() }).is_none());
            assert_eq!(fs::read_to_string(folder.path().join(kept_as)).unwrap(), text);
            let (reopened, _) = SettingsFile::open(Some(path.clone()));
            assert_eq!(reopened.contents.light, kept_as != "settings.json");
        }
    }
}
