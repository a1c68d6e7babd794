//! The library's public face: one pattern, with the engine that runs it.

use std::io::{Read, Write};
use std::path::Path;

use num_bigint::{BigInt, BigUint};

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::{self, Format, Pattern, Reader};
use crate::geom::{Point, Rect, check_limit};
use crate::options::Options;
use crate::render::{self, Style};
use crate::rule::Rule;
use crate::state::State;
use crate::tree::{Mix, Plane, Store};

/// A pattern at some generation, under some rule.
///
/// Every method that fails, or is cancelled through its [`Control`], leaves the universe as it was.
pub struct Universe {
    pub(crate) pattern: Pattern,
    pub(crate) engine: Engine,
}

impl Universe {
    /// An empty universe under Life.
    pub fn new(options: &Options) -> Result<Self> {
        Self::load(options, None, &Control::new(), |reader| Ok(Pattern::of(State::empty(reader.store))))
    }

    /// Opens a file of any supported format, plain or gzipped. Its content decides, not its name.
    pub fn open(path: impl AsRef<Path>, options: &Options, control: &Control) -> Result<Self> {
        Self::load(options, None, control, |reader| reader.open(path.as_ref()))
    }

    /// Reads a pattern as [`open`](Self::open) does, from anywhere.
    pub fn read(input: impl Read, options: &Options, control: &Control) -> Result<Self> {
        Self::load(options, None, control, |reader| reader.read(input, None))
    }

    /// Makes a store and an engine, and lets `read` fill the store. A `rule` overrides the file's own.
    pub(crate) fn load(
        options: &Options,
        rule: Option<&Rule>,
        control: &Control,
        read: impl FnOnce(Reader) -> Result<Pattern>,
    ) -> Result<Self> {
        let engine = Engine::new(options.threads)?;
        let store = Store::new(options.memory)?;
        let pattern = read(Reader { store: &store, rule, threads: options.threads, control })?;
        Ok(Self { pattern, engine })
    }

    /// What was doubtful about the file that was read, such as that it looks cut off.
    pub fn warnings(&self) -> &[String] {
        &self.pattern.warnings
    }

    /// The generation that the pattern is at.
    pub fn generation(&self) -> &BigUint {
        &self.pattern.state.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.pattern.state.plane.population()
    }

    /// The smallest rectangle that holds every live cell, or `None` if nothing lives.
    pub fn bounds(&self) -> Option<Rect> {
        self.pattern.state.plane.bounds()
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> &Rule {
        &self.pattern.state.rule
    }

    /// Changes the rule. Cells outside its grid, if it has one, are removed.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let state = &self.pattern.state;
        self.pattern.state =
            state.plane.store().build(&Control::new(), |builder| state.with_rule(builder, &rule))?;
        Ok(())
    }

    /// Whether the cell in column `x` of row `y` is alive.
    pub fn is_alive(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.pattern.state.plane.is_alive(&Point::new(x, y))
    }

    /// Sets or clears one cell. A cell outside a bounded grid stays dead.
    pub fn set_alive(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        let state = &self.pattern.state;
        let cell = Rect::new(Point::new(x, y), 1u8, 1u8);
        check_limit(&cell.reach(), "a cell's position")?;
        let mix = if alive { Mix::Or } else { Mix::Minus };
        self.pattern.state = state.plane.store().build(&Control::new(), |builder| {
            let cell = Plane::solid(builder, &cell)?;
            let plane = state.plane.mixed(builder, mix, &cell)?;
            state.with_plane(builder, plane)
        })?;
        Ok(())
    }

    /// Moves forward by any number of generations.
    pub fn advance(&mut self, generations: impl Into<BigUint>, control: &Control) -> Result<()> {
        self.pattern.state =
            self.engine.advance(&self.pattern.state, &generations.into(), Stage::whole(control))?;
        Ok(())
    }

    /// A picture of the whole pattern, shaded by density: four bytes of RGBA for each pixel, by
    /// rows from the top. Each side is from 1 to 8192 pixels.
    pub fn render(&self, width: usize, height: usize) -> Result<Vec<u8>> {
        render::check_size([width, height])?;
        Ok(render::picture(&self.pattern.state, [width, height], None, &Style::default()).into_raw())
    }

    /// Writes the pattern, and returns notices for the user, such as what the format could not keep.
    pub fn write(&self, mut output: impl Write, format: Format, control: &Control) -> Result<Vec<String>> {
        formats::write(&mut output, format, (&self.pattern.state, &self.pattern.comments), control)
    }

    /// Writes a file atomically, in the format that its extension names; `.gz` may follow that.
    /// Returns notices as [`write`](Self::write) does.
    pub fn save(&self, path: impl AsRef<Path>, control: &Control) -> Result<Vec<String>> {
        formats::save(path.as_ref(), (&self.pattern.state, &self.pattern.comments), control)
    }
}
