//! A run in progress, which may hold its pattern as a tree, as a field of tiles, or as both.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::bounded::Orbit;
use super::chooser::Path;
use super::field::{self, Field};
use super::leap::Leaper;
use super::{Engine, State};
use crate::control::Stage;
use crate::error::{Error, Result};
use crate::geom::{LIMIT_LOG2, check_limit};
use crate::kernel::MOST_GENERATIONS;
use crate::rule::Rule;
use crate::tree::{Builder, Census, Plane};

/// Longer steps than this always go through the memo.
const LONGEST_DIRECT_STEP: usize = 128;
/// A field this small is not worth emptying the memo for, and is not counted against the cap.
const UNCOUNTED_BYTES: usize = 4 << 20;

/// The pattern, in one or both of its forms.
pub(super) enum Body {
    Tree(Plane),
    Field(Box<Field>, Option<Plane>),
}

/// What a finished flight leaves for the next, should that start where it ended.
pub(super) struct Landing {
    state: State,
    body: Body,
    orbit: Orbit,
}

/// Steps that add up to one change of [`State`]. Dropping it abandons them all.
pub struct Flight<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) builder: Builder<'a>,
    pub(super) rule: Rule,
    pub(super) generation: BigUint,
    pub(super) body: Body,
    pub(super) orbit: Orbit,
}

impl<'a> Flight<'a> {
    pub(super) fn new(engine: &'a mut Engine, mut builder: Builder<'a>, state: &State) -> Result<Self> {
        let (body, orbit) = match engine.landing.take() {
            Some(landing) if landing.state.is_same(state) => (landing.body, landing.orbit),
            _ => {
                builder.reserve(0)?;
                (Body::Tree(state.plane.clone()), Orbit::default())
            }
        };
        Ok(Self {
            engine,
            builder,
            rule: state.rule.clone(),
            generation: state.generation.clone(),
            body,
            orbit,
        })
    }

    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    pub fn advance(&mut self, count: &BigUint, stage: Stage) -> Result<()> {
        if count.is_zero() {
            return Ok(());
        }
        let target = &self.generation + count;
        check_limit(&target, "the generation")?;
        if let Some(grid) = self.rule.grid().cloned() {
            self.advance_bounded(&grid, &target, stage)?;
        } else if let Some(count) = count.to_usize().filter(|count| *count <= LONGEST_DIRECT_STEP) {
            let path = self.engine.chooser.choose(count);
            self.timed(|flight| flight.advance_by(path, count, stage))?;
        } else {
            self.jump(count, stage)?;
            self.engine.chooser.skip();
        }
        if let Body::Tree(plane) = &self.body
            && plane.origin.x.bits().max(plane.origin.y.bits()).max(plane.level.into()) + 1
                >= LIMIT_LOG2.into()
            && let Some(bounds) = plane.bounds()
        {
            check_limit(&bounds.reach(), "a cell's position")?;
        }
        Ok(())
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let outcome = work(self);
        self.engine.chooser.charge(start.elapsed());
        outcome
    }

    fn advance_by(&mut self, path: Path, count: usize, stage: Stage) -> Result<()> {
        if path == Path::Memo || !self.prepare_field()? {
            self.engine.chooser.refuse_direct();
            return self.jump(&count.into(), stage);
        }
        // Equal passes, so that tiles can sleep.
        let stride = (1..=MOST_GENERATIONS).rev().find(|stride| count.is_multiple_of(*stride)).unwrap_or(1);
        (0..count / stride).try_for_each(|_| self.pass(stride))
    }

    /// Makes the body a field, unless that would take too much time or memory.
    fn prepare_field(&mut self) -> Result<bool> {
        let room = (self.builder.usage().limit / 4).max(UNCOUNTED_BYTES);
        if matches!(&self.body, Body::Field(field, _) if !field.is_overgrown() && field.bytes() <= room) {
            return Ok(true);
        }
        let plane = self.plane()?;
        let most = self.engine.chooser.most_tiles().min(room / field::TILE_BYTES / 2);
        let far = plane.origin.x.bits().max(plane.origin.y.bits()) + 2 >= LIMIT_LOG2.into();
        let fits = !far && plane.level <= field::HIGHEST_LEVEL && plane.count_leaves(most).is_some();
        if fits {
            self.body = Body::Field(Box::new(Field::new(&plane, None)), Some(plane));
        }
        Ok(fits)
    }

    /// Whether the next generation is stepped by a rule's second table.
    pub(super) fn is_odd(&self) -> bool {
        self.rule.phases().alternate() && self.generation.bit(0)
    }

    /// One pass over the body, which is a field.
    pub(super) fn pass(&mut self, generations: usize) -> Result<()> {
        self.builder.control.check()?;
        let odd = self.is_odd();
        let Body::Field(field, plane) = &mut self.body else { unreachable!("the body was made a field") };
        *plane = None;
        field.pass(&self.engine.kernel, generations, odd, &self.engine.crew);
        self.generation += generations;
        let bytes = field.bytes().saturating_sub(UNCOUNTED_BYTES);
        self.builder.retrying(|builder| builder.reserve(bytes))
    }

    /// Advances through the memo, as on the unbounded plane.
    pub(super) fn jump(&mut self, count: &BigUint, stage: Stage) -> Result<()> {
        let (plane, odd) = (self.plane()?, self.is_odd());
        self.body = Body::Tree(plane.clone());
        self.builder.reserve(0)?;
        let mut leaper =
            Leaper { builder: &mut self.builder, kernel: &self.engine.kernel, crew: &self.engine.crew };
        self.body = Body::Tree(leaper.jump(&plane, count, odd, stage)?);
        self.generation += count;
        Ok(())
    }

    pub(super) fn plane(&mut self) -> Result<Plane> {
        match &mut self.body {
            Body::Tree(plane) | Body::Field(_, Some(plane)) => Ok(plane.clone()),
            Body::Field(field, plane) => {
                Ok(plane.insert(self.builder.retrying(|builder| field.to_plane(builder))?).clone())
            }
        }
    }

    pub fn census(&mut self) -> Census {
        self.timed(|flight| match &flight.body {
            Body::Tree(plane) => plane.census(),
            Body::Field(field, _) => field.census(),
        })
    }

    pub fn population(&mut self) -> BigUint {
        self.timed(|flight| match &flight.body {
            Body::Tree(plane) => plane.population(),
            Body::Field(field, _) => field.population().into(),
        })
    }

    pub fn land(mut self) -> Result<State, Error> {
        let state = State { plane: self.timed(Self::plane)?, generation: self.generation, rule: self.rule };
        self.engine.landing = Some(Landing { state: state.clone(), body: self.body, orbit: self.orbit });
        Ok(state)
    }
}
