//! A search of the Solve panel while it runs, on threads of its own, and what it has found.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use lightcone_core::control::Control;
use lightcone_core::editor::Clip;
use lightcone_core::error::{Error, Result};
use lightcone_core::machine::lower_priority;
use lightcone_core::objects::{CellList, plane_of};
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Store;
use lightcone_documents::document::DocumentId;
use lightcone_documents::worker::Waker;

use super::problem::{Problem, SolveEnding, Solved};
use crate::model::annotations::SolvedGhost;
use crate::model::background::Job;

/// The memory for a ghost's cells, which have a store of their own so that the window never waits for the worker's.
const GHOST_MEMORY: usize = 16 << 20;

pub enum Standing {
    Searching(Job<SolveEnding>),
    Ended(SolveEnding),
    Stopped,
    Failed(Error),
}

pub struct ShownResult {
    pub solved: Solved,
    pub ghost: SolvedGhost,
    /// What placing it pastes, unless it changes nothing.
    pub clip: Option<Clip>,
}

impl ShownResult {
    fn of(solved: Solved, pattern: &Pattern) -> Result<Self> {
        let Solved { chosen, replacement, .. } = &solved;
        let (ghost, clip) = Store::new(GHOST_MEMORY)?.build(&Control::new(), |builder| {
            let mut plane = |cells: &CellList| plane_of(builder, cells.iter().copied(), &replacement.origin);
            let ghost = SolvedGhost { chosen: plane(chosen)?, removed: plane(&replacement.removed)? };
            Ok((ghost, replacement.clip_for(builder, pattern)?))
        })?;
        Ok(Self { solved, ghost, clip })
    }
}

/// The search stops soon after this is dropped.
pub struct SolveRun {
    pub document: DocumentId,
    pub problem: Problem,
    pub standing: Standing,
    results: Receiver<Solved>,
    pub shown: Option<ShownResult>,
    /// The view has yet to be moved so that the result can be seen.
    pub wants_view: bool,
    pub is_placed: bool,
}

impl SolveRun {
    pub fn start(document: DocumentId, problem: Problem, options: Options, wake: &Waker) -> Self {
        let (sender, results) = mpsc::channel();
        let own_problem = problem.clone();
        let own_wake = Arc::clone(wake);
        let job = Job::start("solve", Arc::clone(wake), move |control| {
            lower_priority();
            own_problem.search(&options, control, |solved| {
                // The window may have stopped listening.
                _ = sender.send(solved);
                own_wake();
            })
        });
        let standing = Standing::Searching(job);
        Self { document, problem, standing, results, shown: None, wants_view: true, is_placed: false }
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.standing, Standing::Searching(_))
    }

    /// Whether its results hold for a pattern, because that has the cells and the rule that were searched.
    pub fn is_about(&self, pattern: &Pattern) -> bool {
        let searched = &self.problem.pattern;
        searched.plane.is_same_tree(&pattern.plane) && searched.rule == pattern.rule
    }

    /// Takes in what the search has sent since the last time, and returns whether there was anything.
    pub fn take_news(&mut self) -> bool {
        let Standing::Searching(job) = &self.standing else { return false };
        // The outcome is taken first, so that no result that came before it is missed.
        let outcome = job.take_outcome();
        let latest = self.results.try_iter().last();
        let has_news = outcome.is_some() || latest.is_some();
        if let Some(outcome) = outcome {
            self.standing = outcome.map_or_else(Standing::Failed, Standing::Ended);
        }
        if let Some(solved) = latest {
            self.show(solved);
        }
        has_news
    }

    /// Stops the search, and keeps the result that is on show. Returns whether it was going on.
    pub fn stop(&mut self) -> bool {
        let was_searching = self.is_searching();
        if was_searching {
            self.standing = Standing::Stopped;
        }
        was_searching
    }

    pub fn show(&mut self, solved: Solved) {
        match ShownResult::of(solved, &self.problem.pattern) {
            Ok(shown) => self.shown = Some(shown),
            Err(error) => self.standing = Standing::Failed(error),
        }
        self.is_placed = false;
    }
}
