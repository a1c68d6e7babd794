//! Finding an exact repeat, by baby steps and giant steps.
//!
//! To try every period up to *n*, take the last √*n* generations one at a time, and the earlier
//! ones √*n* at a time. Every difference up to *n* lies between one of each.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::identify::{Kind, Probe};
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::state::State;
use crate::tree::{Key, Plane};

/// The most states that are held at once.
const MOST_BABIES: u32 = 1 << 14;

/// What two states must share before their cells are worth comparing.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    population: BigUint,
    /// Moved to the origin, along each axis on which a pattern is free to travel.
    bounds: Option<Rect>,
    odd: bool,
}

impl Outline {
    fn of(state: &State) -> Self {
        let [width, height] = state.rule.grid().map_or([0, 0], |grid| grid.size());
        let fixed = |at: BigInt, size| if size == 0 { BigInt::ZERO } else { at };
        let bounds = state
            .plane
            .bounds()
            .map(|b| Rect::new(Point::new(fixed(b.x, width), fixed(b.y, height)), b.width, b.height));
        Self {
            population: state.plane.population(),
            bounds,
            odd: state.rule.phases().alternate() && state.generation.bit(0),
        }
    }
}

/// The baby steps that have one outline. Their shapes are worked out only if a giant step has it too.
#[derive(Default)]
struct Alike {
    unshaped: Vec<State>,
    /// Each shape, pinned, with the earliest generation that has it.
    shapes: AHashMap<Key, (Plane, BigUint)>,
}

impl Probe<'_> {
    /// The pattern as a tree that starts at its own top-left corner. Equal shapes are equal nodes.
    fn shape(&self, state: &State) -> Result<Plane> {
        let Some(bounds) = state.plane.bounds() else { return Ok(state.plane.clone()) };
        state.plane.store().build(self.control, |builder| state.plane.cut_around(builder, &bounds))
    }

    /// How far the pattern has moved after `period`, if it is otherwise the same.
    fn shift(&mut self, state: &State, period: &BigUint) -> Result<Option<Point>> {
        let later = self.after(state, period)?;
        if Outline::of(state) != Outline::of(&later) {
            return Ok(None);
        }
        let (before, after) = (self.shape(state)?, self.shape(&later)?);
        Ok((before.key() == after.key()).then(|| after.origin() - before.origin()))
    }

    /// A repeat that is complete within `horizon` generations, and when it begins.
    pub(super) fn repeat(&mut self, horizon: &BigUint) -> Result<Option<(Kind, BigUint)>> {
        // A baby step costs more than a giant one, which the memo has seen most of.
        let count = (horizon.sqrt() / 2u8).to_u32().unwrap_or(u32::MAX).min(MOST_BABIES);
        let stride = BigUint::from(if count <= 8 { 1 } else { count.next_power_of_two() });
        if *horizon < stride {
            return Ok(None);
        }
        let mut babies = AHashMap::<Outline, Alike>::new();
        let last_giant = self.at(&(horizon - &stride))?;
        let mut state = last_giant.clone();
        while state.generation < &self.start.generation + horizon {
            state = self.after(&state, &BigUint::one())?;
            babies.entry(Outline::of(&state)).or_default().unshaped.push(state.clone());
        }

        // Short periods are the usual ones, and the last giant step alone finds those.
        let mut found = self.matching(&mut babies, &last_giant)?;
        if found.is_none() {
            let mut giant = self.at(&(horizon % &stride))?;
            while giant.generation < last_giant.generation {
                // The latest match is the nearest, and so gives the least period.
                found = self.matching(&mut babies, &giant)?.or(found);
                giant = self.after(&giant, &stride)?;
            }
        }
        let Some((state, period)) = found else { return Ok(None) };
        let shift = self.shift(&state, &period)?.unwrap_or_default();
        let since = self
            .first_generation(&state.generation, |probe, state| Ok(probe.shift(state, &period)?.is_some()))?;
        Ok(Some((Kind::Repeats { period, shift }, since)))
    }

    /// The giant step, and how long until the first baby step with its shape.
    fn matching(
        &self,
        babies: &mut AHashMap<Outline, Alike>,
        giant: &State,
    ) -> Result<Option<(State, BigUint)>> {
        let Some(alike) = babies.get_mut(&Outline::of(giant)) else { return Ok(None) };
        for baby in alike.unshaped.drain(..) {
            let shape = self.shape(&baby)?;
            alike.shapes.entry(shape.key()).or_insert((shape, baby.generation));
        }
        let baby = alike.shapes.get(&self.shape(giant)?.key());
        Ok(baby.map(|(_, generation)| (giant.clone(), generation - &giant.generation)))
    }
}
