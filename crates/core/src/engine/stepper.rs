//! A pattern that is being advanced, and the forms that its cells take for each way of doing that.

use num_bigint::BigUint;

use super::hashlife::jump::Jumper;
use super::ships::STRIDE;
use super::ships::Sky;
use super::tiles::bytes::is_flipped;
use super::tiles::{HIGHEST_LEVEL, Tiles};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::pattern::live_cells;
use crate::rule::Rule;
use crate::tree::{Extent, Plane};

/// This many bytes of tiles are not counted against the cap, since so little is not worth emptying the memo for.
pub const UNCOUNTED_BYTES: usize = 4 << 20;

/// The cells, in one or two of their forms.
pub enum Form {
    Tree(Plane),
    Tiles {
        tiles: Box<Tiles>,
        /// The same cells, if they have been needed as a tree since the last pass.
        tree: Option<Plane>,
    },
    Sky {
        sky: Box<Sky>,
        /// How many generations the sky is behind the pattern, since a sky takes only whole strides.
        lag: u64,
        /// The cells with the lag made up, if they have been needed as a tree since the last step.
        tree: Option<Plane>,
    },
}

pub struct Stepper<'a> {
    pub jumper: Jumper<'a>,
    pub rule: Rule,
    pub generation: BigUint,
    pub form: Form,
}

impl Stepper<'_> {
    /// Whether the next generation is stepped by a rule's second table.
    pub fn is_odd(&self) -> bool {
        self.rule.law().alternates() && self.generation.bit(0)
    }

    pub fn memory_limit(&self) -> usize {
        self.jumper.store.usage().limit
    }

    pub fn tiles(&self) -> Option<&Tiles> {
        match &self.form {
            Form::Tree(_) | Form::Sky { .. } => None,
            Form::Tiles { tiles, .. } => Some(tiles),
        }
    }

    pub fn sky(&self) -> Option<&Sky> {
        match &self.form {
            Form::Tree(_) | Form::Tiles { .. } => None,
            Form::Sky { sky, .. } => Some(sky),
        }
    }

    /// Flies the sky, which must have been made, for a short while toward a generation. Returns how many generations
    /// the pattern has gained.
    pub fn fly_toward(&mut self, target: &BigUint) -> u64 {
        let (_, kernel) = self.jumper.compiled.ships().expect("a rule with a sky has ships");
        let Form::Sky { sky, lag, tree } = &mut self.form else { unreachable!("a sky was made") };
        let before = sky.generations() + *lag;
        let end = before + u64::try_from(target - &self.generation).expect("a sky can count so far");
        sky.fly(end, kernel);
        let has_arrived = sky.generations() + STRIDE > end;
        let after = if has_arrived { end } else { sky.generations() };
        *lag = after - sky.generations();
        *tree = None;
        self.generation += after - before;
        after - before
    }

    /// Puts the cells, which have these bounds, on tiles that start at the grid's corner.
    pub fn lay_out_on_grid(&mut self, bounds: Rect) -> Result<()> {
        let area = self.rule.grid().map(|grid| grid.rect_around(&bounds)).unwrap_or(bounds);
        let plane = self.plane()?;
        let aligned = self.jumper.store.build(|builder| plane.cut_around(builder, &area))?;
        if aligned.level() > HIGHEST_LEVEL {
            return Err(Error::Limit(format!(
                "under this rule a pattern can be at most 2^{HIGHEST_LEVEL} cells long"
            )));
        }
        if !Tiles::would_fit(&aligned, self.rule.law(), usize::MAX, self.memory_limit()) {
            return Err(Error::OutOfMemory);
        }
        self.form = Form::Tiles { tiles: Box::new(Tiles::new(&aligned, &self.rule)), tree: Some(plane) };
        Ok(())
    }

    /// One pass over the tiles, which the cells must have been laid out on.
    pub fn pass(&mut self, generations: usize) -> Result<()> {
        self.jumper.store.control().check()?;
        let odd = self.is_odd();
        let Form::Tiles { tiles, tree } = &mut self.form else { unreachable!("tiles were laid out") };
        *tree = None;
        tiles.pass(self.jumper.compiled, generations, odd, self.jumper.threads);
        self.generation += generations;
        self.jumper.store.reserve(tiles.bytes().saturating_sub(UNCOUNTED_BYTES))
    }

    /// Advances through the memo, as on the unbounded plane.
    pub fn jump(&mut self, count: &BigUint, stage: Stage) -> Result<()> {
        let plane = self.tree_for_memo()?;
        let odd = self.is_odd();
        self.form = Form::Tree(self.jumper.jump(&plane, count, odd, stage)?);
        self.generation += count;
        Ok(())
    }

    /// Returns the cells as a tree and drops any tiles or sky, so that the memo can have their memory.
    pub fn tree_for_memo(&mut self) -> Result<Plane> {
        let mut plane = self.plane()?;
        // Equal nodes have equal futures only if their triangles are the same way up.
        if self.rule.law().is_triangular() && is_flipped(plane.origin(), self.rule.grid()) {
            let origin = plane.origin() - &Point::new(1, 0);
            plane = self
                .jumper
                .store
                .build(|builder| Ok(plane.cut(builder, &origin, plane.level() + 1)?.pinned(builder)))?;
        }
        self.form = Form::Tree(plane.clone());
        self.jumper.store.reserve(0)?;
        Ok(plane)
    }

    pub fn plane(&mut self) -> Result<Plane> {
        match &mut self.form {
            Form::Tree(plane)
            | Form::Tiles { tree: Some(plane), .. }
            | Form::Sky { tree: Some(plane), .. } => Ok(plane.clone()),
            Form::Sky { sky, lag, tree } => {
                let behind = self.jumper.store.build(|builder| sky.to_plane(builder))?;
                let stage = Stage::silent(self.jumper.store.control());
                let plane = self.jumper.jump(&behind, &(*lag).into(), false, stage)?;
                *tree = Some(plane.clone());
                Ok(plane)
            }
            Form::Tiles { tiles, tree } => {
                let plane = self.jumper.store.build(|builder| tiles.to_plane(builder))?;
                *tree = Some(plane.clone());
                Ok(plane)
            }
        }
    }

    pub fn extent(&mut self) -> Result<Extent> {
        match &mut self.form {
            Form::Tiles { tiles, .. } => Ok(tiles.extent()),
            Form::Tree(_) | Form::Sky { .. } => Ok(self.plane()?.extent()),
        }
    }

    pub fn live_population(&mut self) -> Result<BigUint> {
        if !self.rule.has_marks() {
            return self.population();
        }
        let plane = self.plane()?;
        Ok(self.jumper.store.build(|builder| live_cells(builder, &plane, &self.rule))?.population())
    }

    pub fn population(&mut self) -> Result<BigUint> {
        match &self.form {
            Form::Tiles { tiles, .. } => Ok(tiles.population().into()),
            Form::Sky { sky, lag: 0, .. } => Ok(sky.population().into()),
            Form::Tree(_) | Form::Sky { .. } => Ok(self.plane()?.population()),
        }
    }
}
