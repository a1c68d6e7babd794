//! Bounded grids: single generations near an edge, jumps away from it, and no work at all once
//! the pattern repeats.

use num_bigint::BigUint;
use num_traits::Zero;

use super::field::{self, Field};
use super::flight::{Body, Flight};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::geom::{fraction, pow2};
use crate::rule::Grid;
use crate::tree::Plane;

/// With this many cells between it and the edge, a pattern is worth a jump through the memo.
const ROOMY: u32 = 256;
/// How many single generations pass between looks at the distance to the edge.
const SPELL: u64 = 64;

/// The search for a cycle, by Brent's method: each state is compared with a marked one, and the
/// mark moves up after twice as many moves each time.
#[derive(Default)]
pub struct Orbit {
    mark: Option<Mark>,
    moves: u64,
    /// A number of generations after which the pattern is the same again.
    period: Option<BigUint>,
    /// Single generations since the last look at the edge.
    singles: u64,
}

struct Mark {
    plane: Plane,
    generation: BigUint,
    population: BigUint,
    fingerprint: Option<u64>,
    odd: bool,
}

impl Flight<'_> {
    pub(super) fn advance_bounded(&mut self, grid: &Grid, target: &BigUint, stage: Stage) -> Result<()> {
        let whole = target - &self.generation;
        loop {
            let mut left = target - &self.generation;
            if let Some(period) = &self.orbit.period {
                left %= period;
                self.generation = target - &left;
            }
            if left.is_zero() {
                return Ok(());
            }
            if matches!(&self.body, Body::Tree(_)) || self.orbit.singles >= SPELL {
                stage.report(1.0 - fraction(&left, &whole));
                self.orbit.singles = 0;
                let Some(bounds) = self.census().bounds else {
                    self.generation.clone_from(target);
                    return Ok(());
                };
                let margin = grid.margin(&bounds).into_parts().1;
                if margin >= ROOMY.into() {
                    self.jump(&left.min(pow2(margin.bits() as u32 - 1)), Stage::silent(stage.control))?;
                    self.look_for_cycle()?;
                    continue;
                }
                if !matches!(&self.body, Body::Field(field, _) if !field.is_overgrown()) {
                    self.lay_out(grid, &grid.rect_around(&bounds))?;
                }
            }
            self.pass(1)?;
            self.orbit.singles += 1;
            self.look_for_cycle()?;
        }
    }

    /// Makes the body a field that starts at the corner of `area`.
    fn lay_out(&mut self, grid: &Grid, area: &crate::geom::Rect) -> Result<()> {
        let plane = self.plane()?;
        let aligned = self.builder.retrying(|builder| {
            let square = plane.cut_around(builder, area)?;
            Ok(Plane::pinned(builder, square))
        })?;
        if aligned.level > field::HIGHEST_LEVEL {
            let level = field::HIGHEST_LEVEL;
            return Err(Error::Limit(format!(
                "on a bounded grid a pattern can be at most 2^{level} cells long"
            )));
        }
        aligned.count_leaves(self.builder.usage().limit / field::TILE_BYTES).ok_or(Error::OutOfMemory)?;
        self.body = Body::Field(Box::new(Field::new(&aligned, Some(grid))), Some(plane));
        Ok(())
    }

    fn fingerprint(&self) -> Option<u64> {
        match &self.body {
            Body::Field(field, _) => Some(field.fingerprint()),
            Body::Tree(_) => None,
        }
    }

    fn look_for_cycle(&mut self) -> Result<()> {
        if self.orbit.period.is_some() {
            return Ok(());
        }
        let (population, odd) = (self.population(), self.is_odd());
        if let Some(mark) = &self.orbit.mark
            && (&mark.population, mark.odd) == (&population, odd)
            && mark.fingerprint == self.fingerprint()
        {
            let (marked, period) = (mark.plane.clone(), &self.generation - &mark.generation);
            let plane = self.plane()?;
            if self.builder.retrying(|builder| plane.has_cells_of(builder, &marked))? {
                self.orbit.period = Some(period);
            }
        }
        self.orbit.moves += 1;
        if self.orbit.moves.is_power_of_two() {
            let (plane, fingerprint) = (self.plane()?, self.fingerprint());
            self.orbit.mark =
                Some(Mark { plane, generation: self.generation.clone(), population, fingerprint, odd });
        }
        Ok(())
    }
}
