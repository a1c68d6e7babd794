//! A pattern that is being edited, and what each command does to it.

use num_bigint::BigUint;
use num_traits::One;

use super::clip::{Clip, PasteMode};
use super::command::{Command, Pen};
use super::history::{History, Revision, UndoGroup};
use super::shapes;
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::rule::{ENVELOPE, Marks, Rule};
use crate::state::State;
use crate::tree::{Builder, Layout, Mix, Plane, Symmetry};

/// A pattern in two layers.
#[derive(Clone)]
struct Lifted {
    /// All but the selected cells.
    outside: Plane,
    inside: Clip,
}

/// How the last edit was made, kept so that the next can redo it differently.
#[derive(Clone)]
enum Layers {
    /// The pattern before a stroke.
    UnderStroke(Plane),
    /// A selection that has been put down, so that moving it on does not pick up what it landed on.
    Loose(Box<Lifted>),
}

#[derive(Clone)]
pub struct Editor {
    pub history: History,
    /// What is about to be pasted.
    pub ghost: Option<Clip>,
    layers: Option<(Revision, Layers)>,
}

/// One command being carried out.
struct Edit<'a> {
    editor: &'a mut Editor,
    engine: &'a mut Engine,
    control: &'a Control,
    group: UndoGroup,
    /// The pattern before the command.
    before: State,
}

impl Editor {
    pub fn new(state: State) -> Self {
        Self { history: History::new(state), ghost: None, layers: None }
    }

    pub fn state(&self) -> &State {
        &self.history.now().state
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.history.now().selection.as_ref()
    }

    fn required_selection(&self) -> Result<&Rect> {
        self.selection().ok_or_else(|| Error::Invalid("nothing is selected".into()))
    }

    /// The selected cells.
    pub fn copy(&self, control: &Control) -> Result<Clip> {
        let rect = self.required_selection()?;
        self.state().plane.store().build(control, |builder| Clip::cut_from(builder, self.state(), rect))
    }

    /// The selected cells, or else the whole pattern.
    pub fn subject(&self, control: &Control) -> Result<State> {
        if self.selection().is_some() { Ok(self.copy(control)?.state) } else { Ok(self.state().clone()) }
    }

    /// The pattern at any generation on the timeline or after it.
    pub fn state_at(&self, generation: &BigUint, engine: &mut Engine, stage: Stage) -> Result<State> {
        let timeline = self.history.timeline();
        let Some(base) = timeline.iter().rfind(|moment| moment.state.generation <= *generation) else {
            return Err(self.too_early());
        };
        engine.advance(&base.state, &(generation - &base.state.generation), stage)
    }

    fn too_early(&self) -> Error {
        let first = brief(&self.history.first_generation());
        let why = if self.history.is_shortened() {
            "the memory cap has pushed out the earlier ones"
        } else {
            "Life cannot be run backwards from where it was opened"
        };
        Error::Invalid(format!("the timeline starts at generation {first}: {why}"))
    }

    /// Carries out a command. If that fails or is cancelled, the pattern is as it was.
    pub fn apply(
        &mut self,
        command: &Command,
        group: UndoGroup,
        engine: &mut Engine,
        control: &Control,
    ) -> Result<()> {
        let before = self.state().clone();
        let mut edit = Edit { editor: self, engine, control, group, before };
        match command {
            Command::Draw { from, to, state, pen } => edit.draw(from, to, *state, *pen)?,
            Command::Select(rect) => self.history.select(rect.clone()),
            Command::SelectAll => self.history.select(self.state().plane.bounds()),
            Command::ShrinkSelection => self.history.select(self.copy(control)?.state.plane.bounds()),
            Command::ClearInside => edit.clear_inside()?,
            Command::ClearOutside => edit.clear_outside()?,
            Command::RandomFill { density, seed } => edit.fill(*density, *seed)?,
            Command::MoveSelection(by) => edit.move_selection(by)?,
            Command::AdvancePiece => edit.advance_piece()?,
            Command::Transform(symmetry) => edit.transform(*symmetry)?,
            Command::PlaceGhost { centre, mode } => edit.place_ghost(centre, *mode)?,
            Command::DropGhost => self.ghost = None,
            Command::SetRule(rule) => edit.set_rule(rule)?,
            Command::ToggleHistory => edit.toggle_history()?,
            Command::ClearEnvelope => edit.clear_envelope()?,
            Command::GoTo(generation) => edit.go_to(generation)?,
            Command::Advance(count) => edit.go_to(&(&edit.before.generation + count))?,
            Command::Back(count) => edit.go_back(count)?,
            Command::Reset => edit.go_to(&edit.editor.history.first_generation())?,
            Command::Undo => self.history.undo(),
            Command::Redo => self.history.redo(),
        }
        Ok(())
    }

    /// The layers of the last edit, if the present is still just what it made.
    fn current_layers(&self) -> Option<&Layers> {
        let now = self.history.now();
        let (revision, layers) = self.layers.as_ref()?;
        (now.is_edit && now.revision == *revision).then_some(layers)
    }
}

impl Edit<'_> {
    fn build<T>(&self, job: impl FnMut(&mut Builder) -> Result<T>) -> Result<T> {
        self.before.plane.store().build(self.control, job)
    }

    /// Makes `plane` the pattern, as an edit that undo can take back.
    fn commit(&mut self, plane: &Plane, selection: Option<Rect>) -> Result<()> {
        let state = self.build(|builder| self.before.with_plane(builder, plane.clone()))?;
        self.editor.history.edit(state, selection, self.group);
        Ok(())
    }

    fn commit_keeping_selection(&mut self, plane: &Plane) -> Result<()> {
        self.commit(plane, self.editor.selection().cloned())
    }

    fn keep_layers(&mut self, layers: Layers) {
        self.editor.layers = Some((self.editor.history.now().revision, layers));
    }

    fn draw(&mut self, from: &Point, to: &Point, state: u8, pen: Pen) -> Result<()> {
        self.before.rule.check_state(state)?;
        let is_same_stroke = self.editor.history.now().group == Some(self.group);
        let under_stroke = match self.editor.current_layers() {
            Some(Layers::UnderStroke(plane)) if is_same_stroke => plane.clone(),
            _ => self.before.plane.clone(),
        };
        let base = if pen == Pen::Replace { &under_stroke } else { &self.before.plane };
        let plane = self.build(|builder| {
            let line = shapes::line(builder, from, to)?;
            base.painted(builder, &line, state)
        })?;
        self.commit_keeping_selection(&plane)?;
        self.keep_layers(Layers::UnderStroke(under_stroke));
        Ok(())
    }

    fn clear_inside(&mut self) -> Result<()> {
        let rect = self.editor.required_selection()?;
        let plane = self.build(|builder| self.before.plane.cleared(builder, rect))?;
        self.commit_keeping_selection(&plane)
    }

    fn clear_outside(&mut self) -> Result<()> {
        let inside = self.editor.copy(self.control)?;
        self.commit_keeping_selection(&inside.state.plane)
    }

    fn fill(&mut self, density: f64, seed: u64) -> Result<()> {
        let rect = self.editor.required_selection()?;
        let plane = self.build(|builder| {
            let fill = shapes::random_fill(builder, rect, density, seed)?;
            self.before.plane.cleared(builder, rect)?.mixed(builder, Mix::Or, &fill)
        })?;
        self.commit_keeping_selection(&plane)
    }

    /// Parts the selection from the rest. If it was just put down, what it landed on stays behind.
    fn lift(&self) -> Result<Lifted> {
        let rect = self.editor.required_selection()?;
        if let Some(Layers::Loose(lifted)) = self.editor.current_layers()
            && lifted.inside.rect == *rect
        {
            return Ok(Lifted::clone(lifted));
        }
        self.build(|builder| {
            let outside = self.before.plane.cleared(builder, rect)?;
            Ok(Lifted { outside, inside: Clip::cut_from(builder, &self.before, rect)? })
        })
    }

    /// Joins the layers again, with the upper one selected and loose.
    fn put_down(&mut self, lifted: Lifted) -> Result<()> {
        let plane = self.build(|builder| lifted.inside.pasted_on(builder, &lifted.outside, PasteMode::Or))?;
        self.commit(&plane, Some(lifted.inside.rect.clone()))?;
        self.keep_layers(Layers::Loose(Box::new(lifted)));
        Ok(())
    }

    fn move_selection(&mut self, by: &Point) -> Result<()> {
        let Lifted { outside, inside } = self.lift()?;
        self.put_down(Lifted { outside, inside: inside.moved(by) })
    }

    fn next_generation(&mut self, state: &State) -> Result<State> {
        self.engine.advance(state, &BigUint::one(), Stage::whole(self.control))
    }

    fn advance_piece(&mut self) -> Result<()> {
        if let Some(ghost) = self.editor.ghost.clone() {
            // It will run under this pattern's rule, and is nowhere on its grid yet.
            let own = self.build(|builder| ghost.state.with_rule(builder, &self.before.rule.unbounded()))?;
            let next = self.next_generation(&own)?;
            let state = if ghost.state.rule.states() == 2 && next.rule.states() == 2 {
                self.build(|builder| next.with_rule(builder, &ghost.state.rule.unbounded()))?
            } else {
                next
            };
            self.editor.ghost = Some(ghost.grown_to(state));
            return Ok(());
        }
        let Lifted { outside, inside } = self.lift()?;
        let next = self.next_generation(&inside.state)?;
        self.put_down(Lifted { outside, inside: inside.grown_to(next) })
    }

    fn transform(&mut self, symmetry: Symmetry) -> Result<()> {
        if let Some(ghost) = &self.editor.ghost {
            self.editor.ghost = Some(self.build(|builder| ghost.transformed(builder, symmetry))?);
            return Ok(());
        }
        let Lifted { outside, inside } = self.lift()?;
        let inside = self.build(|builder| inside.transformed(builder, symmetry))?;
        self.put_down(Lifted { outside, inside })
    }

    fn place_ghost(&mut self, centre: &Point, mode: PasteMode) -> Result<()> {
        let Some(ghost) = &self.editor.ghost else { return Ok(()) };
        let mut ghost = ghost.centred_on(centre);
        ghost.state.plane = self.build(|builder| ghost.state.cells_under(builder, &self.before.rule))?;
        if mode == PasteMode::Or {
            // It stays loose, so that a near miss can be nudged into place.
            let inside =
                Clip { state: State { plane: ghost.state.plane, ..self.before.clone() }, rect: ghost.rect };
            self.put_down(Lifted { outside: self.before.plane.clone(), inside })?;
        } else {
            let plane = self.build(|builder| ghost.pasted_on(builder, &self.before.plane, mode))?;
            self.commit(&plane, Some(ghost.rect))?;
        }
        self.editor.ghost = None;
        Ok(())
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        if *rule != self.before.rule {
            let state = self.build(|builder| self.before.with_rule(builder, rule))?;
            self.editor.history.edit(state, self.editor.selection().cloned(), self.group);
        }
        Ok(())
    }

    fn toggle_history(&mut self) -> Result<()> {
        let rule = &self.before.rule;
        let other = rule.base().or_else(|| rule.with_marks(Marks::History));
        self.set_rule(&other.ok_or_else(|| Error::Invalid(format!("the rule {rule} has no History form")))?)
    }

    fn clear_envelope(&mut self) -> Result<()> {
        if self.before.rule.base().is_none() {
            return Err(Error::Invalid("only a History or Super pattern has an envelope".into()));
        }
        let subject = self.editor.subject(self.control)?;
        let plane = self.build(|builder| {
            let envelope =
                subject.plane.restated(builder, Layout::Bytes, |state| (state == ENVELOPE).into())?;
            self.before.plane.painted(builder, &envelope, 0)
        })?;
        self.commit_keeping_selection(&plane)
    }

    fn go_to(&mut self, generation: &BigUint) -> Result<()> {
        if *generation != self.before.generation {
            let state = self.editor.state_at(generation, self.engine, Stage::whole(self.control))?;
            self.editor.history.travel(state, self.group);
        }
        Ok(())
    }

    /// Goes back by `count`, or as far as the timeline does.
    fn go_back(&mut self, count: &BigUint) -> Result<()> {
        let available = &self.before.generation - self.editor.history.first_generation();
        if available == BigUint::ZERO {
            return Err(self.editor.too_early());
        }
        self.go_to(&(&self.before.generation - count.min(&available)))
    }
}
