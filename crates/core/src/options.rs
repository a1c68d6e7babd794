//! How much of the machine may be used, and how files are read.

use std::num::NonZero;
use std::path::PathBuf;

/// The default cap is never less than this.
const LEAST_DEFAULT_MEMORY: usize = 256 << 20;

/// How much of the machine a [`Universe`](crate::Universe) may use, and how it reads files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The memory cap in bytes, which is taken only as needed. The default is half of the machine's memory.
    pub memory: usize,
    /// The number of threads to use. The default is one for each core.
    pub threads: usize,
    /// Folders of `.rule` files. They are searched after the pattern's own file and folder, and before the
    /// user's own rules folder, the built-in rules and an installed Golly's.
    pub rules: Vec<PathBuf>,
    #[doc(hidden)]
    pub user_rules: Option<PathBuf>,
    /// The folders and zips of the window's library, which have rules anywhere within them.
    #[doc(hidden)]
    pub collections: Vec<PathBuf>,
    /// Where Golly is installed.
    #[doc(hidden)]
    pub golly: Option<PathBuf>,
}

impl Options {
    /// Returns these options with another memory cap and another number of threads.
    #[doc(hidden)]
    pub fn limited_to(self, memory: usize, threads: usize) -> Self {
        Self { memory, threads, ..self }
    }

    /// Returns these options without the user's own rules folder and without an installed Golly.
    #[doc(hidden)]
    pub fn isolated(self) -> Self {
        Self { user_rules: None, golly: None, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        let total = crate::machine::memory();
        let memory = usize::try_from(total / 2).unwrap_or(usize::MAX / 4).max(LEAST_DEFAULT_MEMORY);
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        let folders = directories::ProjectDirs::from("", "", "lightcone");
        let user_rules = folders.map(|folders| folders.data_dir().join("rules"));
        Self {
            memory,
            threads,
            rules: Vec::new(),
            user_rules,
            collections: Vec::new(),
            golly: crate::golly::folder(None),
        }
    }
}
