//! Bounded grids: passes over tiles near an edge, jumps away from it, and no work at all once the
//! pattern repeats. A rule whose range is too long for the memo runs here too, as if an edge were always near.

pub mod wide;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::stepper::Stepper;
use super::tiles::{LONGEST_SMALL_STEP, Tiles};
use crate::control::Stage;
use crate::error::Result;
use crate::geom::{Rect, fraction, pow2};
use crate::tree::{Layout, Plane};

/// A pattern of bits jumps through the memo if it cannot reach the edge in this many generations.
const LEAST_JUMP: u32 = 256;
/// A pattern of bytes jumps through the memo if it cannot reach the edge in this many generations. Bytes are slower
/// than bits to step directly, so a jump pays sooner.
const LEAST_JUMP_OF_BYTES: u32 = 64;
/// The distance to the edge is measured again after this many passes. Fewer would notice sooner that a jump is
/// possible, but spend longer in finding the pattern's bounds.
const PASSES_BETWEEN_LOOKS: u64 = 64;

/// Facts about a pattern that are cheap to find. Two patterns' cells are compared only if these are equal.
#[derive(PartialEq)]
struct Outline {
    population: BigUint,
    odd: bool,
}

/// An earlier moment, that later ones are compared with.
struct Mark {
    plane: Plane,
    generation: BigUint,
    outline: Outline,
    fingerprint: Option<u64>,
}

/// A run on a bounded grid. It looks for a cycle by Brent's method: each moment is compared with a marked
/// one, and the mark moves up after twice as many moves each time.
#[derive(Default)]
pub struct BoundedRun {
    mark: Option<Mark>,
    moves: u64,
    /// Once a cycle has been found, the pattern is known to repeat after this many generations.
    period: Option<BigUint>,
    passes_since_look: u64,
}

impl BoundedRun {
    pub fn advance_to(&mut self, stepper: &mut Stepper, target: &BigUint, stage: Stage) -> Result<()> {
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
            if stepper.tiles().is_none() || self.passes_since_look >= PASSES_BETWEEN_LOOKS {
                stage.report(1.0 - fraction(&left, &whole));
                self.passes_since_look = 0;
                let Some(bounds) = stepper.extent()?.bounds else {
                    stepper.generation.clone_from(target);
                    return Ok(());
                };
                if let Some(longest_safe_step) = longest_jump(stepper, &bounds) {
                    stepper.jump(&left.min(longest_safe_step), Stage::silent(stage.control))?;
                    self.look_for_cycle(stepper)?;
                    continue;
                }
                if stepper.tiles().is_none_or(Tiles::is_overgrown) {
                    let is_wide = wide::is_wide(&stepper.plane()?, stepper);
                    if is_wide && wide::take_round(stepper, &bounds, &left, Stage::silent(stage.control))? {
                        self.look_for_cycle(stepper)?;
                        continue;
                    }
                    stepper.lay_out_on_grid(bounds)?;
                }
            }
            let left = left.to_usize().unwrap_or(usize::MAX);
            let stride = |tiles: &Tiles| match whole.to_usize() {
                Some(whole @ ..=LONGEST_SMALL_STEP) => tiles.stride_for(whole),
                _ => tiles.longest_pass(),
            };
            stepper.pass(stepper.tiles().map_or(1, stride).min(left))?;
            self.passes_since_look += 1;
            self.look_for_cycle(stepper)?;
        }
    }

    fn look_for_cycle(&mut self, stepper: &mut Stepper) -> Result<()> {
        if self.period.is_some() {
            return Ok(());
        }
        let outline = Outline { population: stepper.population()?, odd: stepper.is_odd() };
        if let Some(mark) = &self.mark
            && mark.outline == outline
            && mark.fingerprint == stepper.tiles().map(Tiles::fingerprint)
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
                fingerprint: stepper.tiles().map(Tiles::fingerprint),
            });
        }
        Ok(())
    }
}

/// Returns the largest power of two of generations in which the pattern cannot reach the edge, or `None` if that is too
/// few to be worth a jump or the rule does not use the memo.
fn longest_jump(stepper: &Stepper, bounds: &Rect) -> Option<BigUint> {
    let scale = stepper.jumper.compiled.scale?;
    let generations = stepper.rule.grid()?.margin(bounds).into_parts().1 / stepper.rule.law().radius();
    let least = if scale.layout == Layout::Bits { LEAST_JUMP } else { LEAST_JUMP_OF_BYTES };
    (generations >= least.into()).then(|| pow2(generations.bits() as u32 - 1))
}
