//! Bounded grids: single generations near an edge, jumps away from it, and no work at all once the
//! pattern repeats.

use num_bigint::BigUint;
use num_traits::Zero;

use super::field::{self, Field};
use super::stepper::{Form, Stepper};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::geom::{Rect, fraction, pow2};
use crate::rule::Grid;
use crate::tree::Plane;

/// With this many cells between it and the edge, a pattern is worth a jump through the memo.
const LEAST_JUMP: u32 = 256;
/// How many single generations pass between looks at the distance to the edge.
const PASSES_BETWEEN_LOOKS: u64 = 64;

/// What is cheap to find, and must be equal before two states' cells are worth comparing.
#[derive(PartialEq)]
struct Outline {
    population: BigUint,
    odd: bool,
}

/// An earlier state, that later ones are compared with.
struct Mark {
    plane: Plane,
    generation: BigUint,
    outline: Outline,
    fingerprint: Option<u64>,
}

/// A run on a bounded grid. It looks for a cycle by Brent's method: each state is compared with a marked
/// one, and the mark moves up after twice as many moves each time.
#[derive(Default)]
pub struct BoundedRun {
    mark: Option<Mark>,
    moves: u64,
    /// A number of generations after which the pattern is the same again.
    period: Option<BigUint>,
    passes_since_look: u64,
}

impl BoundedRun {
    pub fn advance_to(
        &mut self,
        stepper: &mut Stepper,
        grid: &Grid,
        target: &BigUint,
        stage: Stage,
    ) -> Result<()> {
        let whole = target - &stepper.generation;
        loop {
            let mut left = target - &stepper.generation;
            if let Some(period) = &self.period {
                left %= period;
                stepper.generation = target - &left;
            }
            if left.is_zero() {
                return Ok(());
            }
            if stepper.field().is_none() || self.passes_since_look >= PASSES_BETWEEN_LOOKS {
                stage.report(1.0 - fraction(&left, &whole));
                self.passes_since_look = 0;
                let Some(bounds) = stepper.census().bounds else {
                    stepper.generation.clone_from(target);
                    return Ok(());
                };
                let margin = grid.margin(&bounds).into_parts().1;
                if margin >= LEAST_JUMP.into() {
                    let longest_safe_step = pow2(margin.bits() as u32 - 1);
                    stepper.jump(&left.min(longest_safe_step), Stage::silent(stage.control))?;
                    self.look_for_cycle(stepper)?;
                    continue;
                }
                if stepper.field().is_none_or(Field::is_overgrown) {
                    lay_out(stepper, grid, &grid.rect_around(&bounds))?;
                }
            }
            stepper.pass(1)?;
            self.passes_since_look += 1;
            self.look_for_cycle(stepper)?;
        }
    }

    fn look_for_cycle(&mut self, stepper: &mut Stepper) -> Result<()> {
        if self.period.is_some() {
            return Ok(());
        }
        let outline = Outline { population: stepper.population(), odd: stepper.is_odd() };
        if let Some(mark) = &self.mark
            && mark.outline == outline
            && mark.fingerprint == stepper.field().map(Field::fingerprint)
        {
            let plane = stepper.plane()?;
            if stepper.jumper.store.build(|builder| plane.has_cells_of(builder, &mark.plane))? {
                self.period = Some(&stepper.generation - &mark.generation);
            }
        }
        self.moves += 1;
        if self.moves.is_power_of_two() {
            self.mark = Some(Mark {
                plane: stepper.plane()?,
                generation: stepper.generation.clone(),
                outline,
                fingerprint: stepper.field().map(Field::fingerprint),
            });
        }
        Ok(())
    }
}

/// Puts the cells on a field that starts at the corner of `area`.
fn lay_out(stepper: &mut Stepper, grid: &Grid, area: &Rect) -> Result<()> {
    let plane = stepper.plane()?;
    let aligned = stepper.jumper.store.build(|builder| plane.cut_around(builder, area))?;
    if aligned.level() > field::HIGHEST_LEVEL {
        let level = field::HIGHEST_LEVEL;
        return Err(Error::Limit(format!("on a bounded grid a pattern can be at most 2^{level} cells long")));
    }
    let most_tiles = stepper.memory_limit() / field::TILE_BYTES;
    if aligned.count_leaves(most_tiles).is_none() {
        return Err(Error::OutOfMemory);
    }
    stepper.form = Form::Field { field: Box::new(Field::new(&aligned, Some(grid))), tree: Some(plane) };
    Ok(())
}
