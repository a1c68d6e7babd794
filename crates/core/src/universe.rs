//! The library's public face: one pattern, with the engine that runs it.

use std::io::{Read, Write};
use std::path::Path;

use num_bigint::{BigInt, BigUint};

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::{Format, PatternFile, Reader, Saver};
use crate::geom::{Point, Rect, check_limit};
use crate::options::Options;
use crate::pattern::Pattern;
use crate::render::{self, Style};
use crate::rule::Rule;
use crate::tree::{Plane, Store};

/// A pattern at some generation, under some rule.
///
/// Every method that fails, or is cancelled through its [`Control`], leaves the universe as it was.
pub struct Universe {
    #[doc(hidden)]
    pub file: PatternFile,
    #[doc(hidden)]
    pub engine: Engine,
    #[doc(hidden)]
    pub options: Options,
}

impl Universe {
    /// An empty universe under Life.
    pub fn new(options: &Options) -> Result<Self> {
        Self::load(options, None, &Control::new(), |reader| Ok(PatternFile::of(Pattern::empty(reader.store))))
    }

    /// Opens a file of any supported format, plain, gzipped or in a zip. Its content decides, not its name.
    pub fn open(path: impl AsRef<Path>, options: &Options, control: &Control) -> Result<Self> {
        Self::load(options, None, control, |reader| reader.open(path.as_ref()))
    }

    /// Reads a pattern as [`open`](Self::open) does, from anywhere.
    pub fn read(input: impl Read, options: &Options, control: &Control) -> Result<Self> {
        Self::load(options, None, control, |reader| reader.read(input, None))
    }

    /// Makes a store and an engine, and lets `read` fill the store. A `rule` overrides the file's own.
    #[doc(hidden)]
    pub fn load(
        options: &Options,
        rule: Option<&str>,
        control: &Control,
        read: impl FnOnce(Reader) -> Result<PatternFile>,
    ) -> Result<Self> {
        let engine = Engine::new(options.threads)?;
        let store = Store::new(options.memory)?;
        let file = read(Reader { store: &store, rule, options, control })?;
        Ok(Self { file, engine, options: options.clone() })
    }

    fn saver<'a>(&'a self, control: &'a Control) -> Saver<'a> {
        Saver { pattern: &self.file.pattern, comments: &self.file.comments, options: &self.options, control }
    }

    /// What was doubtful about the file that was read, such as that it looks cut off.
    pub fn warnings(&self) -> &[String] {
        &self.file.warnings
    }

    /// The generation that the pattern is at.
    pub fn generation(&self) -> &BigUint {
        &self.file.pattern.generation
    }

    /// The number of cells that are not in state 0. Under a History or Super rule, that includes the marks.
    pub fn population(&self) -> BigUint {
        self.file.pattern.plane.population()
    }

    /// The smallest rectangle that holds every cell that is not in state 0, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.file.pattern.plane.bounds()
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> &Rule {
        &self.file.pattern.rule
    }

    /// Changes the rule. Cells outside its grid, if it has one, are removed, and states that it does not have
    /// become those of its own that are most like them.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let control = Control::new();
        let before = &self.file.pattern;
        self.file.pattern =
            before.plane.store().build(&control, |builder| before.with_rule(builder, &rule))?;
        Ok(())
    }

    /// The state of the cell in column `x` of row `y`.
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        self.file.pattern.plane.state_at(&Point::new(x, y))
    }

    /// Whether the cell in column `x` of row `y` is alive: in an odd state under a History or Super rule, and in
    /// any state but 0 under other rules.
    pub fn is_alive(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.rule().is_alive(self.state(x, y))
    }

    /// Sets or clears one cell. A cell outside a bounded grid stays dead.
    pub fn set_alive(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        self.set_state(x, y, alive.into())
    }

    /// Gives one cell a state, which the rule must have. A cell outside a bounded grid stays in state 0.
    pub fn set_state(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) -> Result<()> {
        self.rule().check_state(state)?;
        let before = &self.file.pattern;
        let cell = Rect::new(Point::new(x, y), 1u8, 1u8);
        check_limit(&cell.furthest_coordinate(), "a cell's position")?;
        let control = Control::new();
        self.file.pattern = before.plane.store().build(&control, |builder| {
            let cell = Plane::solid(builder, &cell)?;
            let plane = before.plane.painted(builder, &cell, state)?;
            before.with_plane(builder, plane)
        })?;
        Ok(())
    }

    /// Moves forward by any number of generations.
    pub fn advance(&mut self, generations: impl Into<BigUint>, control: &Control) -> Result<()> {
        self.file.pattern =
            self.engine.advance(&self.file.pattern, &generations.into(), Stage::whole(control))?;
        Ok(())
    }

    /// A picture of the whole pattern, shaded by density: four bytes of RGBA for each pixel, by
    /// rows from the top. Each side is from 1 to 8192 pixels.
    pub fn render(&self, width: usize, height: usize) -> Result<Vec<u8>> {
        render::check_size([width, height])?;
        Ok(render::picture(&self.file.pattern, [width, height], None, &Style::default()).into_raw())
    }

    /// Writes the pattern, and returns notices for the user, such as what the format could not keep.
    pub fn write(&self, mut output: impl Write, format: Format, control: &Control) -> Result<Vec<String>> {
        self.saver(control).write(&mut output, format)
    }

    /// Writes a file atomically, in the format that its extension names; `.gz` may follow that.
    /// Returns notices as [`write`](Self::write) does.
    pub fn save(&self, path: impl AsRef<Path>, control: &Control) -> Result<Vec<String>> {
        Ok(self.saver(control).save(path.as_ref())?.notices)
    }
}
