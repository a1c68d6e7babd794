//! The file that the settings are kept in, which every running copy of the program shares.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use lightcone_core::draft::Draft;
use lightcone_core::error::{Error, Result};
use lightcone_documents::document::Notice;
use serde_json::{Map, Value};

use super::settings::{MOST_RECENT, Settings, VERSION};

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

/// The keys of the lists that have the newest path first.
const RECENT_LISTS: [&str; 2] = ["recent", "recent_scripts"];

/// Makes in `file` the changes that this copy of the program has made, and keeps those of any other.
fn merge(file: &mut Map<String, Value>, before: &Map<String, Value>, after: &Map<String, Value>) {
    file.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    for (key, new) in after.iter().filter(|(key, new)| before.get(*key) != Some(new)) {
        match (file.get_mut(key), before.get(key), new) {
            (Some(Value::Object(theirs)), Some(Value::Object(old)), Value::Object(new)) => {
                merge(theirs, old, new)
            }
            (Some(Value::Array(theirs)), Some(Value::Array(old)), Value::Array(new)) if key == "folders" => {
                let added: Vec<Value> = new.iter().filter(|folder| !old.contains(folder)).cloned().collect();
                theirs.retain(|folder| {
                    !added.contains(folder) && (new.contains(folder) || !old.contains(folder))
                });
                theirs.extend(added);
            }
            (Some(Value::Array(theirs)), Some(Value::Array(old)), Value::Array(new))
                if RECENT_LISTS.contains(&key.as_str()) =>
            {
                // The paths that have not been used since the last save are still in their old order, at the end.
                let is_unused_from = |start: &usize| {
                    let mut old = old.iter();
                    new[*start..].iter().all(|path| old.any(|known| known == path))
                };
                let used = &new[..(0..new.len()).find(is_unused_from).unwrap_or(new.len())];
                theirs.retain(|path| !used.contains(path));
                theirs.splice(..0, used.to_vec());
                theirs.truncate(MOST_RECENT);
            }
            _ => _ = file.insert(key.clone(), new.clone()),
        }
    }
}

fn as_json(settings: &Settings) -> Map<String, Value> {
    match serde_json::to_value(settings.clone().with_only_unicode_paths()) {
        Ok(Value::Object(keys)) => keys,
        _ => unreachable!("the settings are a struct of plain values"),
    }
}

fn write_changes(path: &Path, before: &Settings, after: &Settings) -> Result<()> {
    let mut merged = match read(path) {
        Ok(settings) if path.exists() => as_json(&settings),
        Err(Unusable { reason, is_in_the_way: true }) => return Err(Error::Invalid(reason)),
        _ => as_json(before),
    };
    merge(&mut merged, &as_json(before), &as_json(after));
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Draft::new(path)?.finish(|out| {
        serde_json::to_writer_pretty(&mut *out, &merged).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}

pub struct SettingsFile {
    /// The file's path, or `None` if there is nowhere that may be written.
    path: Option<PathBuf>,
    /// This copy's settings, as they were last read or saved.
    contents: Settings,
}

impl SettingsFile {
    /// Reads the settings. This never fails: if the file cannot be used, it returns the defaults and a notice.
    pub fn open(path: Option<PathBuf>) -> (Self, Option<Notice>) {
        match path.as_deref().map_or(Ok(Settings::default()), read) {
            Ok(contents) => (Self { path, contents }, None),
            Err(Unusable { reason, is_in_the_way }) => {
                let path = if is_in_the_way { None } else { path };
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

    /// Saves the settings if they have changed. Returns a notice if the saving failed.
    pub fn save(&mut self, settings: &Settings) -> Option<Notice> {
        let path = self.path.as_ref()?;
        if *settings == self.contents {
            return None;
        }
        let before = std::mem::replace(&mut self.contents, settings.clone());
        let error = write_changes(path, &before, settings).err()?;
        Some(Notice::warning(format!("The settings could not be saved in {}: {error}", path.display())))
    }
}

#[cfg(test)]
mod tests {
    use lightcone_core::render::{Colours, Shading};

    use super::*;
    use crate::model::action::TabAction;
    use crate::model::settings::RememberedTab;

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
    fn a_version_4_file_opens_whole() {
        let expected = Settings { golly_folder: Some("/programs/golly-5.0".into()), ..Settings::default() };
        assert_eq!(read_whole("tests/data/settings-v4.json"), expected);
    }

    #[test]
    fn two_copies_of_the_program_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, r#"{"recent": ["/old", "/older"], "folders": ["/kept", "/removed"]}"#).unwrap();
        let mut copies = [(); 2].map(|()| SettingsFile::open(Some(path.clone())).0);
        let mut change = |copy: usize, change: fn(&mut Settings)| {
            let mut settings = copies[copy].contents().clone();
            change(&mut settings);
            assert!(copies[copy].save(&settings).is_none());
        };
        change(0, |settings| settings.add_recent("/first".into()));
        change(0, |settings| settings.folders = vec!["/kept".into(), "/added".into()]);
        change(0, |settings| _ = settings.script_keys.insert("F11".into(), "/a.lua".into()));
        change(1, |settings| settings.add_recent("/second".into()));
        change(1, |settings| settings.add_recent("/older".into()));
        change(1, |settings| settings.folders.push("/more".into()));
        change(1, |settings| _ = settings.script_keys.insert("F12".into(), "/b.lua".into()));
        change(0, |settings| settings.light = true);

        let saved = read_whole(path.to_str().unwrap());
        assert_eq!(saved.recent, ["/older", "/second", "/first", "/old"].map(PathBuf::from));
        assert_eq!(saved.folders, ["/kept", "/added", "/more"].map(PathBuf::from));
        assert!(saved.light && saved.script_keys.len() == 2);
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
