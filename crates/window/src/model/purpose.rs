//! What a path is wanted for.

use std::path::PathBuf;

use lightcone_core::formats::usual_extension;
use lightcone_core::pattern::Pattern;
use lightcone_documents::document::Output;

#[derive(Clone)]
pub enum Purpose {
    Open,
    Write(Output),
    Folder,
    Zip,
    Script,
    ScriptsFolder,
    GollyFolder,
    /// A script has asked for the path.
    ForScript {
        title: String,
        folder: PathBuf,
        name: String,
        is_new: bool,
        is_folder: bool,
    },
}

impl Purpose {
    pub fn title(&self) -> &str {
        match self {
            Self::Open => "Open a pattern",
            Self::Write(Output::Pattern) => "Save the pattern",
            Self::Write(Output::Stamp(_)) => "Keep a stamp",
            Self::Write(Output::Picture(_)) => "Export a picture",
            Self::Write(Output::Populations) => "Export the populations",
            Self::Write(Output::Tally(_)) => "Export the tally",
            Self::Folder => "Add a folder to the library",
            Self::Zip => "Add a zip to the library",
            Self::Script => "Run a script",
            Self::ScriptsFolder => "Choose the folder of your scripts",
            Self::GollyFolder => "Choose Golly's folder",
            Self::ForScript { title, .. } => title,
        }
    }

    /// The extension of a file that is written, if the user gives none.
    pub fn extension_for(&self, pattern: &Pattern) -> Option<&'static str> {
        if matches!(self, Self::Write(Output::Pattern)) {
            Some(usual_extension(&pattern.plane))
        } else {
            self.extension()
        }
    }

    /// The usual extension of a file that is written.
    pub fn extension(&self) -> Option<&'static str> {
        let Self::Write(output) = self else { return None };
        Some(match output {
            Output::Pattern | Output::Stamp(_) => "rle",
            Output::Picture(export) => export.medium.extension(),
            Output::Populations => "csv",
            Output::Tally(_) => "json",
        })
    }
}
