//! A pattern while a script works on it. Its document gets the changes only when the script updates or ends.

use std::path::PathBuf;
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::editor::{History, Region};
use lightcone_core::error::Result;
use lightcone_core::formats::Comment;
use lightcone_core::geom::Cell;
use lightcone_core::pattern::{Pattern, layout_of};
use lightcone_core::rule::Rule;
use lightcone_core::tree::{Patches, Plane};
use num_bigint::BigUint;

use super::algorithm::Algorithm;
use super::golly_list::GollyList;
use super::value::{checked_coordinate, invalid};
use crate::document::Rewrite;

/// The step is `base` to the power `exponent`. A negative exponent is a step of 1, with a delay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Speed {
    pub base: u32,
    pub exponent: i32,
}

impl Speed {
    fn usual(algorithm: Algorithm) -> Self {
        Self { base: algorithm.usual_base(), exponent: 0 }
    }

    /// Expresses a step as a base and an exponent. A step that is too large to be a base is rounded down to a power of
    /// two.
    pub fn of(step: &BigUint, rule: &Rule) -> Self {
        match u32::try_from(step) {
            Ok(1) => Self::usual(Algorithm::of(rule)),
            Ok(base) if !base.is_power_of_two() => Self { base, exponent: 1 },
            _ => Self { base: 2, exponent: step.bits() as i32 - 1 },
        }
    }

    /// Whether two speeds have the same step and delay. The base makes no difference unless the exponent is above 0.
    pub fn is_as_fast_as(self, other: Self) -> bool {
        self.exponent == other.exponent && (self.base == other.base || self.exponent <= 0)
    }

    pub fn step(self) -> BigUint {
        BigUint::from(self.base).pow(self.exponent.max(0).unsigned_abs())
    }
}

/// How things were when a script first ran a pattern from its starting generation. `reset` goes back to it.
struct Start {
    pattern: Pattern,
    selection: Option<Region>,
    speed: Speed,
    algorithm: Algorithm,
}

pub struct ScriptPattern {
    /// The pattern, without the changes that are still waiting in `patches`.
    pattern: Pattern,
    patches: Patches,
    pub selection: Option<Region>,
    pub rewrite: Rewrite,
    pub path: Option<PathBuf>,
    pub speed: Speed,
    /// The algorithm that the script sees. It is always one that can run the pattern's rule.
    algorithm: Algorithm,
    start: Option<Start>,
    /// A counter that goes up with every change to the pattern or the selection.
    pub version: u64,
}

impl ScriptPattern {
    pub fn new(history: &History, speed: Speed) -> Self {
        Self {
            pattern: history.now().pattern.clone(),
            patches: Patches::default(),
            selection: history.now().selection.clone(),
            rewrite: Rewrite::of(history),
            path: None,
            speed,
            algorithm: Algorithm::of(&history.now().pattern.rule),
            start: None,
            version: 0,
        }
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn generation(&self) -> &BigUint {
        &self.pattern.generation
    }

    pub fn empty(&self) -> Pattern {
        Pattern { rule: self.rule().clone(), ..Pattern::empty(self.pattern.plane.store()) }
    }

    /// Returns an empty pattern with the same rule and algorithm.
    pub fn blank(&self) -> Self {
        let blank = Self::new(&History::new(self.empty(), Arc::default()), Speed::usual(self.algorithm));
        Self { algorithm: self.algorithm, ..blank }
    }

    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Changes the algorithm. The new one must be able to run the pattern's rule.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        if std::mem::replace(&mut self.algorithm, algorithm) != algorithm {
            self.speed.base = algorithm.usual_base();
        }
    }

    fn start_generation(&self) -> &BigUint {
        &self.start.as_ref().map_or(&self.rewrite.first, |start| &start.pattern).generation
    }

    fn start_at(&self, pattern: Pattern) -> Start {
        Start { pattern, selection: self.selection.clone(), speed: self.speed, algorithm: self.algorithm }
    }

    /// Replaces the pattern with the result of a run, which must have started from what [`pattern`](Self::pattern) has
    /// just returned.
    pub fn run_to(&mut self, pattern: Pattern) {
        if self.generation() == self.start_generation() {
            self.start = Some(self.start_at(self.pattern.clone()));
        }
        self.travel(pattern);
    }

    /// Gives the present another generation. As in Golly, an earlier start stays the start.
    pub fn renumber(&mut self, generation: BigUint) -> Result<()> {
        let pattern = Pattern { generation, ..self.pattern()? };
        let start = self.start_generation();
        if self.generation() == start || pattern.generation <= *start {
            self.start = None;
        } else if self.start.is_none() {
            self.start = Some(self.start_at(self.rewrite.first.clone()));
        }
        self.restart(pattern);
        Ok(())
    }

    pub fn reset(&mut self) -> Result<()> {
        if self.pattern()?.generation == *self.start_generation() {
            return Ok(());
        }
        let start = self.start.take().unwrap_or_else(|| self.start_at(self.rewrite.first.clone()));
        if start.pattern.is_same(&self.rewrite.first) {
            self.travel(start.pattern);
        } else {
            self.restart(start.pattern);
        }
        if start.algorithm.runs(self.rule()) {
            self.algorithm = start.algorithm;
        }
        self.selection = start.selection;
        self.speed = start.speed;
        Ok(())
    }

    /// Applies any changes that are waiting in the patches, and returns the whole pattern.
    pub fn pattern(&mut self) -> Result<Pattern> {
        if self.patches.has_changes() {
            // This is brief, and must work after Esc too, or cells that were set would be lost.
            self.pattern = self.pattern.plane.store().build(&Control::new(), |builder| {
                let plane =
                    self.patches.applied(builder, &self.pattern.plane, layout_of(self.rule().law()))?;
                self.pattern.with_plane(builder, plane)
            })?;
            self.rewrite.edit(&self.pattern);
            self.patches.clear();
        }
        Ok(self.pattern.clone())
    }

    fn travel(&mut self, pattern: Pattern) {
        let from = self.generation().min(&pattern.generation);
        if self.rewrite.has_edits_after(from) {
            let earlier = if pattern.generation < self.pattern.generation { &pattern } else { &self.pattern };
            self.rewrite.edit(earlier);
        }
        self.rewrite.last_edit.take_if(|edit| edit.generation > pattern.generation);
        self.replace(pattern);
    }

    /// Replaces the pattern with the result of an edit, which must have been made to what [`pattern`](Self::pattern)
    /// has just returned.
    pub fn edit(&mut self, pattern: Pattern) {
        self.rewrite.edit(&pattern);
        self.replace(pattern);
    }

    fn restart(&mut self, pattern: Pattern) {
        self.rewrite.restart(&pattern);
        self.replace(pattern);
    }

    /// Starts on another pattern.
    pub fn begin(&mut self, pattern: Pattern, comments: Arc<[Comment]>, path: Option<PathBuf>) {
        self.restart(pattern);
        self.rewrite.is_replaced = true;
        self.rewrite.comments = comments;
        self.selection = None;
        self.speed = Speed::usual(self.algorithm);
        self.start = None;
        self.path = path;
    }

    fn replace(&mut self, pattern: Pattern) {
        if pattern.rule != self.pattern.rule && !self.algorithm.runs(&pattern.rule) {
            self.set_algorithm(Algorithm::of(&pattern.rule));
        }
        self.pattern = pattern;
        self.patches.clear();
        self.version += 1;
    }

    pub fn select(&mut self, selection: Option<Region>) {
        self.selection = selection;
        self.version += 1;
    }

    pub fn is_on_grid(&self, x: i64, y: i64) -> bool {
        let is_within = |at: i64, side: i64| side == 0 || (0..side).contains(&(at + side / 2));
        self.rule().grid().is_none_or(|grid| is_within(x, grid.size()[0]) && is_within(y, grid.size()[1]))
    }

    #[inline]
    fn make_ready(&mut self, x: i64, y: i64) -> Result<()> {
        if !self.is_on_grid(checked_coordinate(x)?, checked_coordinate(y)?) {
            return invalid(format!("the cell ({x}, {y}) is outside the grid"));
        }
        if self.patches.is_full() {
            self.pattern()?;
            self.patches.clear();
        }
        Ok(())
    }

    pub fn cell(&mut self, x: i64, y: i64) -> Result<u8> {
        self.make_ready(x, y)?;
        Ok(self.patches.get(&self.pattern.plane, x, y))
    }

    /// Replaces a cell's state with what `change` makes of it, which must be one of the rule's states.
    #[inline]
    pub fn change_cell(&mut self, x: i64, y: i64, change: impl FnOnce(u8) -> u8) -> Result<()> {
        self.make_ready(x, y)?;
        self.patches.change(&self.pattern.plane, x, y, change);
        self.version += 1;
        Ok(())
    }

    pub fn set_cell(&mut self, x: i64, y: i64, state: i64) -> Result<()> {
        match u8::try_from(state) {
            Ok(state) if usize::from(state) < self.rule().states() => self.change_cell(x, y, |_| state),
            _ => invalid(format!("the rule {} has no state {state}", self.rule())),
        }
    }

    /// Combines each listed state with the one that is there.
    pub fn put(&mut self, list: &GollyList, control: &Control, combine: impl Fn(u8, u8) -> u8) -> Result<()> {
        let highest = list.cells.iter().map(|(_, state)| *state).max().unwrap_or_default();
        self.rule().check_state(highest)?;
        for &(Cell { x, y }, state) in &list.cells {
            control.check()?;
            self.change_cell(x, y, |old| combine(state, old))?;
        }
        Ok(())
    }

    /// Makes a separate pattern from a cell list, under this pattern's rule.
    pub fn pattern_of(&self, list: &GollyList, control: &Control) -> Result<Pattern> {
        let mut scratch = self.blank();
        scratch.put(list, control, |new, _| new)?;
        scratch.pattern()
    }

    pub fn list_of(&self, plane: &Plane) -> Result<GollyList> {
        GollyList::of(plane, self.rule())
    }
}
