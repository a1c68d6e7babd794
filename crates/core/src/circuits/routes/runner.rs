//! Running some cells under Life, in a store of their own, with gliders added and taken away as they go.

use std::sync::Arc;

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::Reader;
use crate::geom::{Bounds, Point};
use crate::objects::{CellList, plane_of};
use crate::options::Options;
use crate::pattern::Pattern;
use crate::tree::Store;

const MEMORY: usize = 64 << 20;
/// The most cells that are ever listed.
const MOST_CELLS: u32 = 1 << 17;

/// Returns the live cells of a small pattern file's text.
pub fn read(text: &str) -> Result<CellList> {
    let store = &Store::new(MEMORY)?;
    let reader = Reader { store, rule: None, options: &Options::default(), control: &Control::new() };
    let pattern = reader.read(text.as_bytes(), None)?.pattern;
    Ok(pattern.plane.bounds().map(|area| CellList::live_in(&pattern, &area)).unwrap_or_default())
}

pub struct Runner<'a> {
    store: Arc<Store>,
    engine: Engine,
    pattern: Pattern,
    /// The generation that the cells are at.
    pub now: i64,
    control: &'a Control,
}

impl<'a> Runner<'a> {
    pub fn new(cells: &CellList, control: &'a Control) -> Result<Self> {
        let store = Store::new(MEMORY)?;
        let mut runner =
            Self { pattern: Pattern::empty(&store), store, engine: Engine::new(1)?, now: 0, control };
        runner.paint(cells, 1)?;
        Ok(runner)
    }

    /// Gives some cells a state.
    pub fn paint(&mut self, cells: &CellList, state: u8) -> Result<()> {
        self.pattern = self.store.build(self.control, |builder| {
            let cells = plane_of(builder, cells.iter().copied(), &Point::default())?;
            let plane = self.pattern.plane.painted(builder, &cells, state)?;
            self.pattern.with_plane(builder, plane)
        })?;
        Ok(())
    }

    /// Runs on to a generation, which must not be past.
    pub fn go_to(&mut self, generation: i64) -> Result<()> {
        let count = (generation - self.now).unsigned_abs().into();
        self.pattern = self.engine.advance(&self.pattern, &count, Stage::silent(self.control))?;
        self.now = generation;
        Ok(())
    }

    pub fn cells_in(&self, area: Bounds) -> CellList {
        CellList::live_in(&self.pattern, &area.rect()).moved(area.first)
    }

    pub fn cells(&self) -> Result<CellList> {
        if self.pattern.plane.population() > MOST_CELLS.into() {
            return Err(Error::Limit("a route can be laid among at most 2^17 cells".into()));
        }
        let area = self.pattern.plane.bounds().and_then(|area| Bounds::of_rect(&area, &Point::default()));
        Ok(area.map(|area| self.cells_in(area)).unwrap_or_default())
    }
}
