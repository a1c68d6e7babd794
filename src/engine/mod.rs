//! Advancing a pattern by any number of generations. [`evolve`] explains HashLife itself.

mod bounded;
mod chooser;
mod crew;
mod evolve;
mod field;
mod flight;
mod leap;
mod pace;
#[cfg(test)]
mod tests;

use std::num::NonZero;
use std::sync::Arc;

use num_bigint::BigUint;

pub use evolve::{LOWEST_STEPPED, Step, regroup, sub_squares};
pub use flight::Flight;
pub use pace::{DOUBLING_SECONDS, Pace};

use crate::control::{Control, Stage};
use crate::error::Result;
use crate::geom::{Rect, check_limit};
use crate::kernel::{Isa, Kernel};
use crate::rule::{Phases, Rule};
use crate::tree::{Builder, Plane, Store};
use chooser::{Chooser, Path};
use crew::Crew;
use flight::Landing;
use leap::Leaper;

/// How much of the machine a [`Universe`](crate::Universe) may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The memory cap in bytes, which is taken only as needed. The default is half of the machine's memory.
    pub memory: usize,
    /// The default is every core.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        let mut system = sysinfo::System::new();
        system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
        let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
        let memory = usize::try_from(total / 2).unwrap_or(usize::MAX / 4).max(256 << 20);
        Self { memory, threads: std::thread::available_parallelism().map_or(1, NonZero::get) }
    }
}

/// A pattern at one moment. These three only ever change together.
#[derive(Clone)]
pub struct State {
    pub plane: Plane,
    pub generation: BigUint,
    pub rule: Rule,
}

impl State {
    pub fn empty(store: &Arc<Store>) -> Self {
        Self { plane: Plane::empty(store), generation: BigUint::ZERO, rule: Rule::default() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.plane.is_same_tree(&other.plane)
            && self.generation == other.generation
            && self.rule == other.rule
    }

    /// What fitting the view should show: the live cells, and a bounded grid if they fill enough of it.
    pub fn extent(&self) -> Option<Rect> {
        let bounds = self.plane.bounds();
        let Some(grid) = self.rule.grid() else { return bounds };
        let bounds = bounds.unwrap_or_else(|| Rect::new(Default::default(), 16u8, 16u8));
        let whole = grid.rect_around(&bounds);
        Some(if *whole.longer_side() <= bounds.longer_side() * 4u8 + 256u16 { whole } else { bounds })
    }

    /// The same moment with other cells, less any that lie outside a bounded grid.
    pub fn with_plane(&self, builder: &mut Builder, mut plane: Plane) -> Result<Self> {
        if let Some(bounds) = plane.bounds() {
            check_limit(&bounds.reach(), "a cell's position")?;
            if let Some(grid) = self.rule.grid().filter(|grid| grid.margin(&bounds) < 0.into()) {
                plane = plane.cropped(builder, &grid.rect_around(&bounds))?;
            }
        }
        Ok(Self { plane, ..self.clone() })
    }
}

/// Takes states forward. It works in the store that each state's tree is in.
pub struct Engine {
    isa: Isa,
    phases: Phases,
    kernel: Kernel,
    crew: Crew,
    chooser: Chooser,
    landing: Option<Landing>,
}

impl Engine {
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self::with_isa(threads, Isa::choose()?))
    }

    pub fn with_isa(threads: usize, isa: Isa) -> Self {
        let phases = *Rule::default().phases();
        let (kernel, crew) = (Kernel::new(isa, &phases), Crew::new(threads));
        Self { isa, phases, kernel, crew, chooser: Chooser::default(), landing: None }
    }

    /// How many results have been asked for, and how many of those were not in the memo.
    pub fn counts(&self) -> (u64, u64) {
        self.crew.counts()
    }

    /// Lets go of the last state, and of what was learnt about it.
    pub fn forget(&mut self) {
        self.landing = None;
    }

    fn builder<'a>(&mut self, state: &'a State, control: &'a Control) -> Builder<'a> {
        if self.phases != *state.rule.phases() {
            self.phases = *state.rule.phases();
            self.kernel = Kernel::new(self.isa, &self.phases);
        }
        let mut builder = state.plane.store().builder(control);
        builder.adopt_rule(&self.phases);
        builder
    }

    /// Begins a series of steps. It holds the store's builder until it lands or is dropped.
    pub fn fly<'a>(&'a mut self, state: &'a State, control: &'a Control) -> Result<Flight<'a>> {
        let builder = self.builder(state, control);
        Flight::new(self, builder, state)
    }

    pub fn advance(&mut self, state: &State, count: &BigUint, stage: Stage) -> Result<State> {
        let mut flight = self.fly(state, stage.control)?;
        flight.advance(count, stage)?;
        flight.land()
    }

    /// The result of the root of `state`'s tree, just as the recursion gives and remembers it,
    /// and whether the memo had it already.
    pub fn result(&mut self, state: &State, step: Step, control: &Control) -> Result<(Plane, bool)> {
        let (builder, root) = (&mut self.builder(state, control), &state.plane);
        let found = root.arena().node(root.id()).memo(step.advance(root.level)).known().is_some();
        let mut leaper = Leaper { builder, kernel: &self.kernel, crew: &self.crew };
        Ok((leaper.result(root, step, Stage::silent(control))?, found))
    }

    /// Some nodes whose results were computed lately, in the one store that this engine has worked in.
    pub fn recent(&self, builder: &Builder) -> Vec<crew::Computed> {
        self.crew.recent(builder.usage().collections)
    }

    /// Sends even the smallest steps through the memo, for someone who is watching it.
    pub fn insist_on_memo(&mut self, insist: bool) {
        self.chooser.forced = insist.then_some(Path::Memo);
    }
}
