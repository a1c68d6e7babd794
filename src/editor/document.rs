//! An open pattern, and what each command does to it.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::clip::{self, Clip};
use super::history::History;
use super::{Command, PasteMode, Pen};
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::state::State;
use crate::tree::{Builder, Mix, Plane};

/// What the last edit was made on, kept for as long as the next may build on it.
struct Underlay {
    revision: u64,
    generation: BigUint,
    /// The pattern before a stroke, or without the selection that is being moved.
    plane: Plane,
    /// The selection's own cells, so that moving it over others does not pick those up.
    lifted: Option<Clip>,
}

pub struct Document {
    pub history: History,
    pub engine: Engine,
    /// What was last copied. It may be in another document's store.
    pub clipboard: Option<Clip>,
    /// What is about to be pasted.
    pub ghost: Option<Clip>,
    underlay: Option<Underlay>,
}

impl Document {
    pub fn new(state: State, engine: Engine) -> Self {
        Self { history: History::new(state), engine, clipboard: None, ghost: None, underlay: None }
    }

    pub fn state(&self) -> &State {
        &self.history.now().state
    }

    fn selection(&self) -> Result<Rect> {
        self.history.now().selection.clone().ok_or_else(|| Error::Invalid("nothing is selected".into()))
    }

    fn build<T>(&self, control: &Control, job: impl FnMut(&mut Builder) -> Result<T>) -> Result<T> {
        self.state().plane.store().build(control, job)
    }

    /// Runs `job`, giving up more and more of the history for as long as it runs out of memory.
    pub fn shedding<T>(&mut self, mut job: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            match job(self) {
                Err(Error::OutOfMemory) if self.is_history_in_the_way()? && self.history.shed() => {
                    self.engine.forget()
                }
                outcome => return outcome,
            }
        }
    }

    /// Whether the history takes enough of the store for its loss to be likely to help.
    fn is_history_in_the_way(&self) -> Result<bool> {
        let control = Control::new();
        let mut builder = self.state().plane.store().lock(&control);
        builder.reserve(0)?;
        builder.shrink()?;
        let others =
            1.0 - self.state().plane.tree_size().squares() as f32 / builder.usage().squares.max(1) as f32;
        Ok(others * (1.0 - builder.headroom()) > 0.2)
    }

    /// The selected cells, or else the whole pattern.
    pub fn subject(&self, control: &Control) -> Result<State> {
        match &self.history.now().selection {
            Some(rect) => {
                Ok(self.build(control, |builder| Clip::cut_from(builder, self.state(), rect))?.state)
            }
            None => Ok(self.state().clone()),
        }
    }

    /// Takes up a piece, from any store, as the ghost.
    pub fn hold(&mut self, clip: &Clip, control: &Control) -> Result<()> {
        let own = Arc::ptr_eq(clip.state.plane.store(), self.state().plane.store());
        let clip = if own {
            clip.clone()
        } else {
            self.shedding(|this| this.build(control, |builder| clip.imported(builder)))?
        };
        self.ghost = Some(clip);
        Ok(())
    }

    /// The pattern at any generation on the timeline or after it.
    pub fn state_at(&mut self, generation: &BigUint, stage: Stage) -> Result<State> {
        let timeline = self.history.timeline();
        let Some(base) = timeline.iter().rfind(|moment| moment.state.generation <= *generation) else {
            return Err(self.too_early());
        };
        self.engine.advance(&base.state, &(generation - &base.state.generation), stage)
    }

    fn too_early(&self) -> Error {
        let first = brief(&self.history.timeline()[0].state.generation);
        let why = if self.history.shortened {
            "the memory cap has pushed out the earlier ones"
        } else {
            "Life cannot be run backwards from where it was opened"
        };
        Error::Invalid(format!("the timeline starts at generation {first}: {why}"))
    }

    /// Carries out a command. If that fails or is cancelled, the pattern is as it was.
    pub fn apply(&mut self, command: &Command, control: &Control) -> Result<()> {
        self.shedding(|this| this.apply_once(command, control))
    }

    fn apply_once(&mut self, command: &Command, control: &Control) -> Result<()> {
        let now = self.state().clone();
        match command {
            Command::Draw { from, to, alive, pen } => self.draw(from, to, *alive, *pen, control)?,
            Command::Select(rect) => self.history.select(rect.clone()),
            Command::SelectAll => self.history.select(now.plane.bounds()),
            Command::ShrinkSelection => self.history.select(self.lift(control)?.1.state.plane.bounds()),
            Command::Copy => self.clipboard = Some(self.lift(control)?.1),
            Command::Cut => {
                let clip = self.lift(control)?.1;
                self.apply_once(&Command::ClearInside, control)?;
                self.clipboard = Some(clip);
            }
            Command::ClearInside => {
                self.commit(self.lift(control)?.0, self.selection().ok(), false, control)?
            }
            Command::ClearOutside => {
                self.commit(self.lift(control)?.1.state.plane, self.selection().ok(), false, control)?
            }
            Command::RandomFill { density, seed } => {
                let rect = self.selection()?;
                let plane = self.build(control, |builder| {
                    let fill = clip::random_fill(builder, &rect, *density, *seed)?;
                    now.plane.cleared(builder, &rect)?.mixed(builder, Mix::Or, &fill)
                })?;
                self.commit(plane, Some(rect), false, control)?;
            }
            Command::AdvancePiece if self.ghost.is_none() => {
                let (under, clip) = self.lift_again(control)?;
                let next = self.engine.advance(&clip.state, &BigUint::one(), Stage::whole(control))?;
                self.put_down(under, clip.grown_to(next), false, control)?;
            }
            Command::MoveSelection { by, continues } => {
                let amend = *continues && self.underlay().is_some();
                let (under, clip) = self.lift_again(control)?;
                self.put_down(under, clip.moved(by), amend, control)?;
            }
            Command::Transform(symmetry) => match &self.ghost {
                Some(ghost) => {
                    self.ghost = Some(self.build(control, |builder| ghost.transformed(builder, *symmetry))?)
                }
                None => {
                    let (under, clip) = self.lift_again(control)?;
                    let clip = self.build(control, |builder| clip.transformed(builder, *symmetry))?;
                    self.put_down(under, clip, false, control)?;
                }
            },
            Command::AdvancePiece => {
                let Some(ghost) = &self.ghost else { return Ok(()) };
                // It will run under this document's rule, and is nowhere on its grid yet.
                let state = State { rule: now.rule.unbounded(), ..ghost.state.clone() };
                let next = self.engine.advance(&state, &BigUint::one(), Stage::whole(control))?;
                self.ghost = Some(ghost.grown_to(State { rule: ghost.state.rule.clone(), ..next }));
            }
            Command::PlaceGhost { centre, mode } => {
                let Some(ghost) =
                    self.ghost.as_ref().map(|ghost| ghost.moved(&(centre - &ghost.rect.centre())))
                else {
                    return Ok(());
                };
                if *mode == PasteMode::Or {
                    // It stays selected and loose, so that a near miss can be nudged into place.
                    self.put_down(
                        now.plane.clone(),
                        Clip { state: State { plane: ghost.state.plane, ..now }, rect: ghost.rect },
                        false,
                        control,
                    )?;
                } else {
                    let plane = self.build(control, |builder| ghost.pasted_on(builder, &now.plane, *mode))?;
                    self.commit(plane, Some(ghost.rect), false, control)?;
                }
                self.ghost = None;
            }
            Command::DropGhost => self.ghost = None,
            Command::SetRule(rule) if *rule == now.rule => {}
            Command::SetRule(rule) => {
                let state = State { rule: rule.clone(), ..now };
                let state = self.build(control, |builder| state.with_plane(builder, state.plane.clone()))?;
                self.history.edit(state, self.selection().ok(), false);
            }
            Command::GoTo { generation, continues } => self.go_to(generation, *continues, control)?,
            Command::Advance { count, continues } => {
                self.go_to(&(now.generation + count), *continues, control)?
            }
            Command::Back(count) => {
                let first = self.history.timeline()[0].state.generation.clone();
                if now.generation == first {
                    return Err(self.too_early());
                }
                self.go_to(&((&first + count).max(now.generation) - count), false, control)?;
            }
            Command::Reset => {
                self.go_to(&self.history.timeline()[0].state.generation.clone(), false, control)?
            }
            Command::Undo => self.history.undo(),
            Command::Redo => self.history.redo(),
        }
        Ok(())
    }

    fn go_to(&mut self, generation: &BigUint, continues: bool, control: &Control) -> Result<()> {
        if *generation != self.state().generation {
            let state = self.state_at(generation, Stage::whole(control))?;
            self.history.travel(state, continues);
        }
        Ok(())
    }

    fn commit(
        &mut self,
        plane: Plane,
        selection: Option<Rect>,
        amend: bool,
        control: &Control,
    ) -> Result<()> {
        let state = self.build(control, |builder| self.state().with_plane(builder, plane.clone()))?;
        self.history.edit(state, selection, amend);
        Ok(())
    }

    fn underlay(&self) -> Option<&Underlay> {
        let now = self.history.now();
        self.underlay.as_ref().filter(|under| {
            now.edit && under.revision == now.revision && under.generation == now.state.generation
        })
    }

    fn keep_underlay(&mut self, plane: Plane, lifted: Option<Clip>) {
        let now = self.history.now();
        self.underlay = Some(Underlay {
            revision: now.revision,
            generation: now.state.generation.clone(),
            plane,
            lifted,
        });
    }

    fn draw(&mut self, from: &Point, to: &Point, alive: bool, pen: Pen, control: &Control) -> Result<()> {
        let before = self
            .underlay()
            .filter(|under| pen != Pen::Begin && under.lifted.is_none())
            .map(|under| under.plane.clone());
        let now = self.state().plane.clone();
        let base = before.as_ref().filter(|_| pen == Pen::Replace).unwrap_or(&now);
        let plane = self.build(control, |builder| {
            let line = clip::line(builder, from, to)?;
            base.mixed(builder, if alive { Mix::Or } else { Mix::Minus }, &line)
        })?;
        self.commit(plane, self.selection().ok(), before.is_some(), control)?;
        self.keep_underlay(before.unwrap_or(now), None);
        Ok(())
    }

    /// The pattern without the selection, and the selection.
    fn lift(&self, control: &Control) -> Result<(Plane, Clip)> {
        let (rect, now) = (self.selection()?, self.state());
        self.build(control, |builder| {
            Ok((now.plane.cleared(builder, &rect)?, Clip::cut_from(builder, now, &rect)?))
        })
    }

    /// As [`lift`](Self::lift), but if the selection was just put down, without what it landed on.
    fn lift_again(&self, control: &Control) -> Result<(Plane, Clip)> {
        match self.underlay() {
            Some(Underlay { plane, lifted: Some(clip), .. }) if clip.rect == self.selection()? => {
                Ok((plane.clone(), clip.clone()))
            }
            _ => self.lift(control),
        }
    }

    fn put_down(&mut self, under: Plane, clip: Clip, amend: bool, control: &Control) -> Result<()> {
        let plane = self.build(control, |builder| clip.pasted_on(builder, &under, PasteMode::Or))?;
        self.commit(plane, Some(clip.rect.clone()), amend, control)?;
        self.keep_underlay(under, Some(clip));
        Ok(())
    }
}
