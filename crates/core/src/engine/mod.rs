//! Advancing a pattern by any number of generations. [`hashlife::evolve`] explains HashLife itself.
//!
//! From the top down: an [`Engine`] starts a [`Run`], which picks a way to take each step. A `Stepper`
//! takes it by a `Jumper` through the memo, directly on tiles (`BitTiles` or `ByteTiles`), or in a `Sky`, which moves
//! spaceships by arithmetic. The `Chooser` picks between the memo and the other two.

pub mod bounded;
pub mod chooser;
mod compiled;
pub mod hashlife;

mod pace;
mod race;
mod run;
pub mod ships;
mod step;
pub mod stepper;
mod threads;
mod tile_map;
mod tiles;

use chooser::Way;
use compiled::Compiled;
use hashlife::jump::Jumper;
pub use hashlife::squares::{Ids, centres_of_four, four_squares, nine_squares};

use num_bigint::BigUint;
pub use pace::{DOUBLING_SECONDS, Pace};
use run::Experience;
pub use run::Run;
pub use ships::STRIDE;
pub use step::{Scale, Step};
use threads::Threads;
pub use threads::{Computed, WorkCounts};
pub use tile_map::{ABSENT, TileMap};
pub use tiles::bytes::is_flipped;

use crate::control::{Control, Stage};
use crate::error::Result;
use crate::kernel::Isa;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::{Plane, StoreLock};

/// Takes patterns forward. It works in the store that each pattern's tree is in.
pub struct Engine {
    pub isa: Isa,
    /// The rule last run.
    pub compiled: Compiled,
    pub threads: Threads,
    pub experience: Experience,
}

impl Engine {
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self::with_isa(threads, Isa::choose()?))
    }

    pub fn with_isa(threads: usize, isa: Isa) -> Self {
        Self {
            isa,
            compiled: Compiled::new(isa, Rule::default().law()),
            threads: Threads::new(threads),
            experience: Experience::default(),
        }
    }

    pub fn counts(&self) -> WorkCounts {
        self.threads.counts()
    }

    /// Runs a job of many short steps on one of the engine's own threads, so that the others can share them.
    pub fn on_own_thread<T: Send>(&mut self, job: impl FnOnce(&mut Self) -> T + Send) -> T {
        match self.threads.shared_pool().cloned() {
            Some(pool) => pool.install(|| job(self)),
            None => job(self),
        }
    }

    /// Whether the last run ended with ships held. A step then costs in proportion to its length.
    pub fn holds_ships(&self) -> bool {
        self.experience.last_run.as_ref().is_some_and(|last| last.holds_ships())
    }

    /// Lets go of the last pattern, and of what was learnt about it.
    pub fn forget(&mut self) {
        self.experience.last_run = None;
    }

    /// Locks a pattern's store, and makes the kernel and the memo those of its rule.
    pub fn prepare<'a>(&mut self, pattern: &'a Pattern, control: &'a Control) -> Result<StoreLock<'a>> {
        if self.compiled.law != *pattern.rule.law() {
            self.compiled = Compiled::new(self.isa, pattern.rule.law());
            self.threads.forget_recent();
        }
        let mut store = pattern.plane.store().lock(control);
        store.keep_results_of(self.compiled.results)?;
        Ok(store)
    }

    /// Begins a series of steps, which holds the store's lock until it is finished or dropped.
    pub fn start<'a>(&'a mut self, pattern: &'a Pattern, control: &'a Control) -> Result<Run<'a>> {
        let store = self.prepare(pattern, control)?;
        let jumper = Jumper::new(store, &self.compiled, &self.threads);
        Run::new(jumper, &mut self.experience, pattern)
    }

    pub fn advance(&mut self, pattern: &Pattern, count: &BigUint, stage: Stage) -> Result<Pattern> {
        let mut run = self.start(pattern, stage.control)?;
        run.advance(count, stage)?;
        run.finish()
    }

    /// Whether the memo has the result of the root of a pattern's tree.
    pub fn has_result(&mut self, pattern: &Pattern, step: Step, control: &Control) -> Result<bool> {
        let Some(scale) = Scale::of(pattern.rule.law()) else { return Ok(false) };
        self.prepare(pattern, control)?.build(|builder| {
            let root = pattern.plane.square_in(builder)?;
            Ok(builder.writer().memo(root.id, step.advance(root.level, scale)).is_known())
        })
    }

    /// The result of the root of a pattern's tree, just as the recursion gives and remembers it.
    pub fn result(&mut self, pattern: &Pattern, step: Step, control: &Control) -> Result<Plane> {
        let store = self.prepare(pattern, control)?;
        let mut jumper = Jumper::new(store, &self.compiled, &self.threads);
        jumper.result(&pattern.plane, step, Stage::silent(control))
    }

    /// Whether the memo is that of this rule.
    pub fn last_ran(&self, rule: &Rule) -> bool {
        self.compiled.law == *rule.law()
    }

    /// Some nodes whose results were computed lately, newest first.
    pub fn recent(&self) -> Vec<Computed> {
        self.threads.recent()
    }

    /// Sends even the smallest steps through the memo, for someone who is watching it.
    pub fn insist_on_memo(&mut self, insist: bool) {
        self.experience.forced_for_small_steps = insist.then_some(Way::Memo);
        self.experience.forced_for_long_steps = insist.then_some(Way::Memo);
    }
}
