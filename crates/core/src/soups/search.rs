//! Sharing a range of soups among threads.
//!
//! Each takes a *batch* of seeds at a time. Batches are added to the tally in order, so that whenever the search
//! is stopped, the tally is that of an unbroken range.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::recipe::Recipe;
use super::runner::SoupRunner;
use super::tally::Tally;
use super::tally_file::SavedTally;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::objects::ListStepper;
use crate::rule::Rule;

/// A thread's batches grow until one takes this long.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// The most that one thread's tree is given, under a rule that needs one.
const TREE_MEMORY: usize = 64 << 20;

const ATTENDING_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Progress {
    /// How many soups have been handed out.
    taken: u64,
    /// Finished batches that wait for an earlier one, by the number of their first soup.
    waiting: BTreeMap<u64, Tally>,
    tally: Tally,
    has_failed: bool,
}

pub struct Search {
    pub rule: Rule,
    /// The recipe of the first soup that this search runs. Each later soup has the next seed.
    pub recipe: Recipe,
    soups: u64,
    /// The tally of earlier searches, which this one adds to.
    earlier: SavedTally,
    progress: Mutex<Progress>,
}

impl Search {
    /// Makes a search with an empty tally. If `soups` is `None`, it goes on until it is cancelled.
    pub fn new(rule: &Rule, recipe: Recipe, soups: Option<u64>) -> Result<Self> {
        Self::after(SavedTally::default(), rule, recipe, soups)
    }

    /// Makes a search that adds to an earlier tally, and never runs one of that tally's soups again. It starts at the
    /// recipe's seed, or at the next one that the tally lacks.
    pub fn after(earlier: SavedTally, rule: &Rule, mut recipe: Recipe, soups: Option<u64>) -> Result<Self> {
        ListStepper::check_rule(&rule.without_marks())?;
        let free = earlier.free_from(recipe.seed);
        recipe.seed = free.start;
        let seeds_left = free.end - free.start;
        if soups.is_some_and(|soups| soups > seeds_left) {
            let end = if free.end == u64::MAX {
                "2^64 - 1".into()
            } else {
                format!("{}, which the tally already has", free.end)
            };
            return Err(Error::Limit(format!("the soups' seeds must stay below {end}")));
        }
        let rule = rule.without_marks();
        Ok(Self { rule, recipe, soups: soups.unwrap_or(seeds_left), earlier, progress: Mutex::default() })
    }

    /// Returns the tally of all the soups so far, including the earlier ones. Any thread may call this.
    pub fn tally(&self) -> Tally {
        self.saved_tally().tally
    }

    fn saved_tally(&self) -> SavedTally {
        let tally = self.progress.lock().tally.clone();
        let seeds = std::iter::once(self.recipe.seed..self.recipe.seed + tally.soups).collect();
        let mut saved = self.earlier.clone();
        saved.add(SavedTally { seeds, tally }).expect("its own seeds are not among the earlier ones");
        saved
    }

    /// Returns the recipe of the first soup in the tally, which may come from an earlier search.
    pub fn first_recipe(&self) -> Recipe {
        Recipe {
            seed: self.earlier.seeds.first().map_or(self.recipe.seed, |seeds| seeds.start),
            ..self.recipe
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        self.saved_tally().save(path, &self.rule, &self.recipe)
    }

    /// Runs the soups on several threads. After a cancel, another call carries on from the end of the tally.
    pub fn run(&self, threads: usize, memory: usize, control: &Control) -> Result<()> {
        self.run_with(threads, memory, control, || Ok(()))
    }

    /// Runs the soups as `run` does. It also calls `attend` every few seconds and at the end, even after an error.
    pub fn run_with(
        &self,
        threads: usize,
        memory: usize,
        control: &Control,
        mut attend: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        {
            let mut progress = self.progress.lock();
            *progress = Progress {
                taken: progress.tally.soups,
                tally: progress.tally.clone(),
                ..Progress::default()
            };
        }
        let memory = (memory / threads).min(TREE_MEMORY);
        let work = || self.work(memory, control).inspect_err(|_| self.progress.lock().has_failed = true);
        let outcome = std::thread::scope(|scope| {
            // Nothing is ever sent. The wait ends when every thread has dropped its sender.
            let (working, ended) = mpsc::channel::<()>();
            let spawn = |working| {
                std::thread::Builder::new().name("search".into()).spawn_scoped(scope, move || {
                    let _working = working;
                    work()
                })
            };
            let workers = vec![working; threads].into_iter().map(spawn).collect::<Result<Vec<_>, _>>()?;
            while ended.recv_timeout(ATTENDING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                attend().inspect_err(|_| self.progress.lock().has_failed = true)?;
            }
            workers.into_iter().try_for_each(|worker| worker.join().expect("a search does not panic"))
        });
        attend().and(outcome)
    }

    fn work(&self, memory: usize, control: &Control) -> Result<()> {
        let mut runner = SoupRunner::new(&self.rule, memory)?;
        let mut batch_size = 1;
        while let Some(batch) = self.take(batch_size) {
            let start = Instant::now();
            let mut tally = Tally::default();
            for number in batch.clone() {
                let seed = self.recipe.seed + number;
                tally.add(seed, &runner.run(&Recipe { seed, ..self.recipe }, control)?);
            }
            batch_size = if start.elapsed() < BATCH_TIME { batch_size * 2 } else { batch_size.div_ceil(2) };
            self.hand_in(batch.start, tally, control);
        }
        Ok(())
    }

    fn take(&self, most: u64) -> Option<Range<u64>> {
        let mut progress = self.progress.lock();
        let batch = progress.taken..progress.taken + most.min(self.soups - progress.taken);
        progress.taken = batch.end;
        (!batch.is_empty() && !progress.has_failed).then_some(batch)
    }

    fn hand_in(&self, first: u64, batch: Tally, control: &Control) {
        let Progress { waiting, tally, .. } = &mut *self.progress.lock();
        waiting.insert(first, batch);
        while let Some(next) = waiting.remove(&tally.soups) {
            tally.append(next);
        }
        control.report(tally.soups as f32 / self.soups as f32);
    }
}
