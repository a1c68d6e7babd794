//! A series of steps, each of which is sent down the path that suits it.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::bounded::BoundedRun;
use super::chooser::{Chooser, Path};
use super::hashlife::jump::Jumper;
use super::race::{self, Race};
use super::ships::STRIDE;
use super::stepper::{Form, Stepper, UNCOUNTED_BYTES};
use super::tiles::{LONGEST_SMALL_STEP, Tiles};
use crate::control::Stage;
use crate::error::Result;
use crate::geom::{LIMIT_LOG2, check_limit};
use crate::pattern::Pattern;
use crate::tree::{Extent, Plane};

/// On the unbounded plane, tiles may take one part in this many of the cap.
const TILES_SHARE: usize = 4;

/// What a finished run leaves for the next run, which uses it only if it starts from the same pattern.
pub struct LastRun {
    pattern: Pattern,
    form: Form,
    bounded: BoundedRun,
}

impl LastRun {
    pub fn holds_ships(&self) -> bool {
        matches!(self.form, Form::Sky { .. })
    }
}

/// What an engine keeps from one run to the next.
#[derive(Default)]
pub struct Experience {
    pub chooser: Chooser,
    pub race: Race,
    pub last_run: Option<LastRun>,
}

/// Steps that add up to one change of [`Pattern`]. Dropping it abandons them all.
pub struct Run<'a> {
    stepper: Stepper<'a>,
    bounded: BoundedRun,
    experience: &'a mut Experience,
}

/// Whether a pattern may be within a doubling or two of the limit on positions.
fn is_near_limit(plane: &Plane) -> bool {
    let origin = plane.origin();
    let digits = origin.x.bits().max(origin.y.bits()).max(plane.level().into());
    digits + 2 >= LIMIT_LOG2.into()
}

impl<'a> Run<'a> {
    pub(super) fn new(
        mut jumper: Jumper<'a>,
        experience: &'a mut Experience,
        pattern: &Pattern,
    ) -> Result<Self> {
        let (form, bounded) = match experience.last_run.take().filter(|last| last.pattern.is_same(pattern)) {
            Some(last) => (last.form, last.bounded),
            None => {
                jumper.store.reserve(0)?;
                (Form::Tree(pattern.plane.clone()), BoundedRun::default())
            }
        };
        let stepper =
            Stepper { jumper, rule: pattern.rule.clone(), generation: pattern.generation.clone(), form };
        Ok(Self { stepper, bounded, experience })
    }

    pub fn generation(&self) -> &BigUint {
        &self.stepper.generation
    }

    pub fn advance(&mut self, count: &BigUint, stage: Stage) -> Result<()> {
        if count.is_zero() {
            return Ok(());
        }
        let target = self.generation() + count;
        check_limit(&target, "the generation")?;
        if self.stepper.rule.grid().is_some() || self.stepper.jumper.compiled.scale.is_none() {
            // Waking the other threads for each of many passes would take longer than the passes do.
            let threads = self.stepper.jumper.threads;
            let pool = (*count > LONGEST_SMALL_STEP.into()).then(|| threads.pool()).flatten();
            let mut job = || self.bounded.advance_to(&mut self.stepper, &target, stage);
            match pool {
                Some(pool) => pool.install(job)?,
                None => job()?,
            }
        } else if let Some(count) = count.to_usize().filter(|count| self.is_small_step(*count)) {
            let path = self.experience.chooser.choose(count);
            self.timed(|run| run.take_small_step(path, count, stage))?;
        } else {
            self.experience.race.advance(&mut self.stepper, count, stage)?;
            self.experience.chooser.skip();
        }
        if let Form::Tree(plane) = &self.stepper.form
            && is_near_limit(plane)
            && let Some(bounds) = plane.bounds()
        {
            check_limit(&bounds.furthest_coordinate(), "a cell's position")?;
        }
        Ok(())
    }

    /// Whether a step is short enough for the chooser to pick its path. If ships are held already, a whole number of
    /// strides is left to the sky, however few they are.
    fn is_small_step(&self, count: usize) -> bool {
        let suits_sky =
            matches!(self.stepper.form, Form::Sky { .. }) && (count as u64).is_multiple_of(STRIDE);
        count <= LONGEST_SMALL_STEP && !suits_sky
    }

    /// Holds the pattern's ships if it is mostly ships and still matter, and returns whether they are held. After that,
    /// a step of [`STRIDE`] and a count of the population cost only in proportion to the matter that moves.
    pub fn hold_ships(&mut self) -> Result<bool> {
        Ok(self.stepper.rule.grid().is_none() && race::hold_ships(&mut self.stepper)?)
    }

    /// Runs `work`, and counts its time as part of the cost of the path that the last step took.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let outcome = work(self);
        self.experience.chooser.charge(start.elapsed());
        outcome
    }

    fn take_small_step(&mut self, path: Path, count: usize, stage: Stage) -> Result<()> {
        if path == Path::Memo || !self.lay_out_tiles()? {
            self.experience.chooser.refuse_direct();
            return self.stepper.jump(&count.into(), stage);
        }
        let stride = self.stepper.tiles().map_or(1, |tiles| tiles.stride_for(count));
        for _ in 0..count / stride {
            self.stepper.pass(stride)?;
        }
        Ok(())
    }

    /// Puts the cells on tiles, unless that would take too much time or memory.
    fn lay_out_tiles(&mut self) -> Result<bool> {
        let room = (self.stepper.memory_limit() / TILES_SHARE).max(UNCOUNTED_BYTES);
        if self.stepper.tiles().is_some_and(|tiles| !tiles.is_overgrown() && tiles.bytes() <= room) {
            return Ok(true);
        }
        let plane = self.stepper.plane()?;
        // Half of the room is left for the tiles to grow into.
        let most_tiles = self.experience.chooser.most_tiles();
        let rule = &self.stepper.rule;
        let fits = !is_near_limit(&plane) && Tiles::would_fit(&plane, rule.law(), most_tiles, room / 2);
        if fits {
            self.stepper.form = Form::Tiles { tiles: Box::new(Tiles::new(&plane, rule)), tree: Some(plane) };
        }
        Ok(fits)
    }

    pub fn extent(&mut self) -> Result<Extent> {
        self.timed(|run| run.stepper.extent())
    }

    pub fn live_population(&mut self) -> Result<BigUint> {
        self.timed(|run| run.stepper.live_population())
    }

    pub fn finish(mut self) -> Result<Pattern> {
        let plane = self.timed(|run| run.stepper.plane())?;
        let Stepper { rule, generation, form, .. } = self.stepper;
        let pattern = Pattern { plane, generation, rule };
        self.experience.last_run = Some(LastRun { pattern: pattern.clone(), form, bounded: self.bounded });
        Ok(pattern)
    }
}
