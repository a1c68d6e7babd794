//! A soup search while it runs, on threads of its own.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use lightcone_core::error::Result;
use lightcone_core::machine::lower_priority;
use lightcone_core::options::Options;
use lightcone_core::soups::{Search, lock_tally};
use lightcone_documents::worker::Waker;

use crate::model::background::Job;

/// Where a search keeps its tally. No other search can use it until this is dropped.
pub struct TallyFile {
    pub path: PathBuf,
    _lock: File,
}

impl TallyFile {
    pub fn claim(path: PathBuf) -> Result<Self> {
        std::fs::create_dir_all(path.with_file_name(""))?;
        Ok(Self { _lock: lock_tally(&path)?, path })
    }
}

/// A search that is running in the background. It stops soon after this is dropped.
pub struct SearchRun {
    pub job: Job<()>,
    began: Instant,
    soups_before: u64,
}

impl SearchRun {
    /// Starts running a search, and keeps its tally up to date in `file`.
    pub fn start(search: Arc<Search>, file: Option<TallyFile>, options: Options, wake: Waker) -> Self {
        let soups_before = search.tally().soups;
        let job = Job::start("search", wake, move |control| {
            lower_priority();
            let keep = || file.as_ref().map_or(Ok(()), |file| search.save(&file.path));
            search.run_with(options.threads, options.memory, control, keep)
        });
        Self { job, began: Instant::now(), soups_before }
    }

    /// Returns the rate since this run began. `soups` is the tally's total, which includes earlier runs.
    pub fn soups_a_second(&self, soups: u64) -> f64 {
        soups.saturating_sub(self.soups_before) as f64 / self.began.elapsed().as_secs_f64()
    }
}
