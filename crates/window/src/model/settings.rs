//! What is remembered from one start to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lightcone_core::render::{Camera, Colours, Palette, Shading, Style};
use lightcone_documents::document::Source;
use lightcone_patterns::BUNDLED;
use serde::{Deserialize, Serialize};

use super::keymap::Keymap;

/// The version of the settings file. Each version has added keys, which take their defaults in a file from an earlier
/// one.
pub const VERSION: u64 = 4;
pub const MOST_RECENT: usize = 12;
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
    /// Returns the source to open the tab from, or `None` if the pattern is no longer there.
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
    pub version: u64,
    pub light: bool,
    pub colours: Colours,
    pub shading: Shading,
    pub coarseness: u32,
    pub grid_lines: bool,
    pub icons: bool,
    pub hexagons: bool,
    /// Whether the mouse wheel pans the view. Otherwise it zooms.
    pub wheel_pans: bool,
    /// Whether to show what would come of a paste or a move.
    pub previews: bool,
    /// Whether a part that is being pasted goes to a lane nearby.
    pub snaps: bool,
    /// The width and the height of the window, in points.
    pub window: [u32; 2],
    pub folders: Vec<PathBuf>,
    pub recent: Vec<PathBuf>,
    /// The memory cap in bytes. `None` means half of the machine's memory.
    pub memory: Option<usize>,
    pub keys: Keymap,
    pub tabs: Vec<RememberedTab>,
    /// The folder of the user's scripts. `None` means the usual folder.
    pub scripts_folder: Option<PathBuf>,
    /// The folder that Golly is installed in. `None` means wherever Golly's installers put it.
    pub golly_folder: Option<PathBuf>,
    pub recent_scripts: Vec<PathBuf>,
    pub script_keys: BTreeMap<String, PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            light: false,
            colours: Colours::Trails,
            shading: Shading::default(),
            coarseness: 0,
            grid_lines: true,
            icons: true,
            hexagons: true,
            wheel_pans: false,
            previews: true,
            snaps: true,
            window: [1200, 780],
            folders: Vec::new(),
            recent: Vec::new(),
            memory: None,
            keys: Keymap::default(),
            tabs: Vec::new(),
            scripts_folder: None,
            golly_folder: None,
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
            far_lines: false,
            icons: self.icons,
        }
    }

    /// The style for a view. Ages mean nothing once a pixel covers many cells, so from far out it shows their density.
    pub fn style_at(&self, camera: &Camera) -> Style {
        let mut style = self.style();
        style.palette.newborn.take_if(|_| camera.zoom() < 0.0);
        style
    }

    /// The style for a small picture of one moment, which has no trails to show.
    pub fn thumbnail_style(&self) -> Style {
        let mut style = Style { coarseness: 0, grid_lines: false, ..self.style() };
        style.palette.newborn = None;
        style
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

    /// Returns the settings without any path that is not Unicode, since JSON cannot hold one.
    pub fn with_only_unicode_paths(mut self) -> Self {
        self.folders.retain(|path| path.to_str().is_some());
        self.recent.retain(|path| path.to_str().is_some());
        self.recent_scripts.retain(|path| path.to_str().is_some());
        self.script_keys.retain(|_, path| path.to_str().is_some());
        self.scripts_folder.take_if(|path| path.to_str().is_none());
        self.golly_folder.take_if(|path| path.to_str().is_none());
        self.tabs.retain(|tab| !matches!(tab, RememberedTab::File(path) if path.to_str().is_none()));
        self
    }
}
