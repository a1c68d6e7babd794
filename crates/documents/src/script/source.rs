//! Which script is to run, and in which language.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::document::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Lua,
    Python,
}

impl Language {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "lua" => Some(Self::Lua),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Script {
    File(PathBuf),
    /// A file name, whose ending gives the language, and the script's text.
    Text(String, Arc<str>),
}

impl Script {
    /// Makes a script of pasted text, and guesses its language. A Python script must import something to be of any use,
    /// and no line of Lua starts that way.
    pub fn pasted(text: &str) -> Self {
        let imports = |line: &str| ["import ", "from "].iter().any(|word| line.starts_with(word));
        let is_python = text.lines().any(imports) && !text.contains("golly()");
        Self::Text(if is_python { "clipboard.py" } else { "clipboard.lua" }.into(), text.into())
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => file_name(path),
            Self::Text(name, _) => name.clone(),
        }
    }
}
