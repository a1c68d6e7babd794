//! Choosing, for long steps, between the memo and a sky of held ships.
//!
//! A sky's time is in proportion to the step, so it can be foreseen. The memo's cannot: it may take a thousandth of
//! that, or a thousand times. So the two take turns at the same step, and the first to finish has taken it.
//!
//! The memo goes first, and most steps end there. It keeps its turn while much of its work is in the kernel, since a
//! sky would have to do that work too. Beyond that it gets a small share of the time that the sky is going to need.

use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::hashlife::jump::Jump;
use super::hashlife::turn::{TURN_GROWTH, Turn};
use super::ships::{HIGHEST_LEVEL, MOST_GENERATIONS, STRIDE, Sample, ShipPhases, Sky};
use super::stepper::{Form, Stepper};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::rule::Law;
use crate::tree::{LEAF_LEVEL, Plane};

/// In seconds: a step that the memo takes so quickly is not worth looking for ships in.
const FIRST_TURN: f64 = 0.005;
/// Of the time that the sky is going to need.
const MEMO_SHARE: f64 = 1.0 / 24.0;
/// Rough costs in seconds, for the first guess at that: of a leaf in making a sky, and of a busy leaf in a stride.
const LEAF_COST: f64 = 1.5e-6;
const BUSY_LEAF_COST: f64 = 0.1e-6;
/// A sample misses a few busy leaves among many ships, so at least so many are assumed.
const FEWEST_BUSY_LEAVES: f64 = 4.0;
/// A sky is made only if there are so many ships for each busy leaf.
const SHIPS_PER_BUSY_LEAF: f64 = 8.0;
/// A sky steps about so many tiles between looks at the clock, the cap and the control.
const TILES_PER_SLICE: usize = 1 << 15;
/// A sky may take one part in this many of the cap, and forgets its outcomes to stay within that.
const SKY_SHARE: usize = 2;
/// After each loss in a row, the memo sits out twice as many steps, up to 2 to this power.
const LONGEST_REST_LOG2: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Memo,
    Sky,
}

/// What earlier steps have shown.
#[derive(Default)]
pub struct Race {
    memo_losses: u32,
    /// The steps that the memo has yet to sit out.
    memo_rest: u32,
    /// Overrides the clock.
    pub forced: Option<Way>,
}

/// One step, and the memo's attempt at it.
struct Attempt<'r, 'a> {
    stepper: &'r mut Stepper<'a>,
    count: u64,
    stage: Stage<'r>,
    /// `None` if the memo sits this one out.
    jump: Option<Jump>,
    memo_seconds: f64,
}

/// Why a sky has stopped.
enum Flight {
    Arrived,
    Overtaken,
    OutOfRoom,
}

/// A look at a tree. `None` unless it is mostly ships and still matter.
fn promising_sample(stepper: &Stepper, plane: &Plane) -> Option<Sample> {
    let (shapes, kernel) = stepper.jumper.compiled.ships().filter(|_| plane.level() <= HIGHEST_LEVEL)?;
    let mut sample = Sample::of(plane, shapes, kernel)?;
    sample.busy_leaves = sample.busy_leaves.max(FEWEST_BUSY_LEAVES);
    (sample.ships >= SHIPS_PER_BUSY_LEAF * sample.busy_leaves).then_some(sample)
}

fn sky_room(stepper: &Stepper) -> usize {
    stepper.memory_limit() / SKY_SHARE
}

/// The shapes for a sky of this tree, if one can be made.
fn shapes_for<'a>(stepper: &Stepper<'a>, plane: &Plane) -> Option<&'a Arc<ShipPhases>> {
    let (shapes, _) = stepper.jumper.compiled.ships().filter(|_| plane.level() <= HIGHEST_LEVEL)?;
    plane.count_squares(LEAF_LEVEL, sky_room(stepper) / Sky::LEAF_BYTES).map(|_| shapes)
}

/// Makes the stepper's tree a sky, if that can be done.
fn make_sky(stepper: &mut Stepper) -> Result<bool> {
    let plane = stepper.tree_for_memo()?;
    let Some(shapes) = shapes_for(stepper, &plane) else { return Ok(false) };
    let sky = Box::new(Sky::new(&plane, shapes, stepper.jumper.store.control())?);
    stepper.form = Form::Sky { sky, lag: 0, tree: Some(plane) };
    Ok(true)
}

/// Makes a sky with no race, if the pattern is mostly ships and still matter. Returns whether there is one.
pub fn hold_ships(stepper: &mut Stepper) -> Result<bool> {
    if matches!(stepper.form, Form::Sky { .. }) {
        return Ok(true);
    }
    let plane = stepper.plane()?;
    Ok(promising_sample(stepper, &plane).is_some() && make_sky(stepper)?)
}

impl Race {
    pub fn advance(&mut self, stepper: &mut Stepper, count: &BigUint, stage: Stage) -> Result<()> {
        let flown = if let Form::Sky { sky, .. } = &stepper.form { Some(sky.generations()) } else { None };
        let most_generations = MOST_GENERATIONS.saturating_sub(flown.unwrap_or(0));
        let could_fly = matches!(stepper.rule.law(), Law::TwoState(_)) && self.forced != Some(Way::Memo);
        let Some(count) = count.to_u64().filter(|count| could_fly && *count <= most_generations) else {
            return stepper.jump(count, stage);
        };
        let is_race = self.forced.is_none();
        let mut attempt = Attempt { stepper, count, stage, jump: None, memo_seconds: 0.0 };
        if flown.is_none() {
            self.memo_losses = 0;
            self.memo_rest = 0;
            if attempt.begin_with_memo(is_race)? {
                return Ok(());
            }
        } else if let Form::Sky { tree: Some(tree), .. } = &attempt.stepper.form {
            attempt.jump = Some(Jump::new(tree, &count.into(), false));
        }
        if !is_race || self.memo_rest > 0 {
            self.memo_rest = self.memo_rest.saturating_sub(1);
            attempt.jump = None;
        }
        attempt.fly()?;
        if attempt.memo_seconds > 0.0 {
            self.memo_losses = (self.memo_losses + 1).min(LONGEST_REST_LOG2);
            self.memo_rest = 1 << self.memo_losses;
        }
        Ok(())
    }
}

impl Attempt<'_, '_> {
    /// Returns true if the memo has taken the step. Otherwise the stepper has a sky.
    fn begin_with_memo(&mut self, is_race: bool) -> Result<bool> {
        let plane = self.stepper.tree_for_memo()?;
        self.jump = Some(Jump::new(&plane, &self.count.into(), self.stepper.is_odd()));
        if is_race {
            if self.give_memo_a_turn(FIRST_TURN)? {
                return Ok(true);
            }
            let strides = (self.count / STRIDE) as f64;
            let sky_seconds = promising_sample(self.stepper, &plane).map_or(f64::INFINITY, |sample| {
                sample.leaves * LEAF_COST + strides * sample.busy_leaves * BUSY_LEAF_COST
            });
            if self.give_memo_a_turn(MEMO_SHARE * sky_seconds)? {
                return Ok(true);
            }
        }
        Ok(!make_sky(self.stepper)? && self.give_memo_a_turn(f64::INFINITY)?)
    }

    /// Returns whether the memo has taken the step. `total_seconds` includes its earlier turns.
    fn give_memo_a_turn(&mut self, total_seconds: f64) -> Result<bool> {
        let Some(jump) = self.jump.as_mut().filter(|_| total_seconds > self.memo_seconds) else {
            return Ok(false);
        };
        let jumper = &mut self.stepper.jumper;
        let start = Instant::now();
        if !jumper.finish_in(Turn::new(self.memo_seconds, total_seconds, jumper.threads), jump, self.stage)? {
            self.memo_seconds += start.elapsed().as_secs_f64();
            return Ok(false);
        }
        self.stepper.form = Form::Tree(jump.plane.clone());
        self.stepper.generation += self.count;
        self.stepper.jumper.store.reserve(0)?;
        Ok(true)
    }

    /// Takes the step with the stepper's sky, unless the memo overtakes it.
    fn fly(&mut self) -> Result<()> {
        let empty = Form::Tree(Plane::empty(self.stepper.jumper.store.store()));
        let Form::Sky { mut sky, lag, .. } = std::mem::replace(&mut self.stepper.form, empty) else {
            unreachable!("a sky was made")
        };
        let end = sky.generations() + lag + self.count;
        let flight = self.take_turns(&mut sky, end)?;
        let lag = end - sky.generations();
        match flight {
            Flight::Overtaken => return Ok(()),
            Flight::Arrived => self.stepper.form = Form::Sky { sky, lag, tree: None },
            Flight::OutOfRoom => {
                let jumper = &mut self.stepper.jumper;
                jumper.store.reserve(0)?;
                let plane = jumper.store.build(|builder| sky.to_plane(builder))?;
                drop(sky);
                self.stepper.form = Form::Tree(jumper.jump(&plane, &lag.into(), false, self.stage)?);
            }
        }
        self.stepper.generation += self.count;
        Ok(())
    }

    fn take_turns(&mut self, sky: &mut Sky, end: u64) -> Result<Flight> {
        let (_, kernel) = self.stepper.jumper.compiled.ships().expect("there is a sky");
        let first = sky.generations();
        let mut sky_seconds = 0.0;
        while sky.generations() + STRIDE <= end {
            self.stage.control.check()?;
            let start = Instant::now();
            sky.fly(end, TILES_PER_SLICE, kernel);
            if !self.make_room_for(sky)? {
                return Ok(Flight::OutOfRoom);
            }
            sky_seconds += start.elapsed().as_secs_f64();
            let done = (sky.generations() - first) as f64 / (end - first) as f64;
            self.stage.report(done as f32);

            // A sky starts slowly, so what it is going to need is trusted only as far as it has got.
            let memo_seconds = MEMO_SHARE * sky_seconds / done.sqrt();
            let is_memos_turn = done < 0.5 && memo_seconds > FIRST_TURN.max(TURN_GROWTH * self.memo_seconds);
            if is_memos_turn && self.give_memo_a_turn(memo_seconds)? {
                return Ok(Flight::Overtaken);
            }
        }
        Ok(Flight::Arrived)
    }

    /// Counts a sky's memory against the cap. Returns false if it cannot fit.
    fn make_room_for(&mut self, sky: &mut Sky) -> Result<bool> {
        let room = sky_room(self.stepper);
        if sky.bytes() > room {
            sky.tidy(false);
            // It would otherwise do little but tidy.
            if sky.bytes() > room / 2 {
                return Ok(false);
            }
        }
        match self.stepper.jumper.store.reserve(sky.bytes()) {
            Err(Error::OutOfMemory) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}
