//! Finding an installed Golly. Nothing needs one, but its rules, patterns and scripts are used if it is there.

use std::path::{Path, PathBuf};

/// The environment variable that names Golly's folder, in place of all others. If it is empty, no Golly is used.
const VARIABLE: &str = "LIGHTCONE_GOLLY";

/// The folders where Golly's packages and installers put it.
const SYSTEM_PLACES: &[&str] = &[
    "/usr/share/golly",
    "/usr/local/share/golly",
    "/opt/golly",
    "/var/lib/flatpak/app/io.sourceforge.Golly/current/active/files/share/golly",
    "/Applications/Golly",
    r"C:\Program Files\Golly",
];

/// Whether a path is within a Golly that the system installed, where users' own work does not belong.
pub fn is_gollys(path: &Path) -> bool {
    SYSTEM_PLACES.iter().any(|place| path.starts_with(place))
}

/// Returns the folder of the Golly to use, if there is one. `chosen` is the folder in the user's settings.
pub fn folder(chosen: Option<&Path>) -> Option<PathBuf> {
    match std::env::var_os(VARIABLE) {
        Some(named) => std::path::absolute(named).ok(),
        None => chosen
            .into_iter()
            .chain(SYSTEM_PLACES.iter().map(Path::new))
            .find(|place| place.is_dir())
            .map(Path::to_owned),
    }
}

/// Where Golly keeps the rules that its user has added. They stay there when Golly is deleted.
pub fn users_rules() -> Option<PathBuf> {
    if std::env::var_os(VARIABLE).is_some_and(|named| named.is_empty()) {
        return None;
    }
    let base = directories::BaseDirs::new()?;
    let data = if cfg!(target_os = "linux") {
        base.home_dir().join(".golly")
    } else {
        base.data_dir().join("Golly")
    };
    Some(data.join("Rules"))
}
