//! A pattern that is being edited, and what each command does to it.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::clip::{Clip, PasteMode};
use super::command::{Command, Pen};
use super::edits::{self, Side};
use super::history::{History, Revision, UndoGroup};
use super::labels::{Displacement, labels_within, with_labels};
use super::region::Region;
use super::shapes;
use super::to_start::start_with_all_edits;
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{Comment, Label};
use crate::geom::{Orientation, Point, Rect};
use crate::objects::{cannot_wind_back, plane_of};
use crate::pattern::Pattern;
use crate::rule::{ENVELOPE, Rule};
use crate::tree::{Builder, Layout, Mix, Plane};
use crate::velocity::Velocity;

/// A pattern in two layers: the selected cells, and the rest beneath them.
#[derive(Clone)]
pub struct Lifted {
    /// All but the selected cells.
    pub outside: Plane,
    pub inside: Clip,
    /// The numbers of the labels that go with the selected cells.
    pub labels: Vec<usize>,
}

/// How the last edit was made, kept so that the next can redo it differently.
#[derive(Clone)]
enum Layers {
    /// The pattern before a stroke.
    UnderStroke(Plane),
    /// A selection that has been put down, so that moving it on does not pick up what it landed on.
    Loose(Box<Lifted>),
}

/// A paste of cells that were for another rule, kept so that switching to that rule loses none of their states.
#[derive(Clone)]
struct ForeignPaste {
    result: Pattern,
    under: Pattern,
    clip: Clip,
    mode: PasteMode,
}

#[derive(Clone)]
pub struct Editor {
    pub history: History,
    /// What is about to be pasted.
    pub ghost: Option<Clip>,
    /// The labels that will be pasted with the ghost, in their places among its cells.
    pub ghost_labels: Vec<Label>,
    /// The velocity at which the selection moves as the generation changes, if it moves.
    carry: Option<Velocity>,
    layers: Option<(Revision, Layers)>,
    foreign_paste: Option<ForeignPaste>,
}

/// One command being carried out.
struct Edit<'a> {
    editor: &'a mut Editor,
    engine: &'a mut Engine,
    control: &'a Control,
    group: UndoGroup,
    /// The pattern before the command.
    before: Pattern,
}

impl Editor {
    pub fn new(pattern: Pattern, comments: Arc<[Comment]>) -> Self {
        Self {
            history: History::new(pattern, comments),
            ghost: None,
            ghost_labels: Vec::new(),
            carry: None,
            layers: None,
            foreign_paste: None,
        }
    }

    pub fn pattern(&self) -> &Pattern {
        &self.history.now().pattern
    }

    pub fn comments(&self) -> &Arc<[Comment]> {
        &self.history.now().comments
    }

    pub fn region(&self) -> Option<&Region> {
        self.history.now().selection.as_ref()
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.region().map(|region| &region.rect)
    }

    fn required_selection(&self) -> Result<&Region> {
        self.region().ok_or_else(|| Error::Invalid("nothing is selected".into()))
    }

    /// The selected cells.
    pub fn copy(&self, control: &Control) -> Result<Clip> {
        let region = self.required_selection()?;
        self.pattern().plane.store().build(control, |builder| Clip::cut_from(builder, self.pattern(), region))
    }

    /// The selected cells, or else the whole pattern.
    pub fn subject(&self, control: &Control) -> Result<Pattern> {
        if self.selection().is_some() { Ok(self.copy(control)?.pattern) } else { Ok(self.pattern().clone()) }
    }

    /// Copies the selection with its dead cells, or else the whole pattern within its bounds. It fails if there is no
    /// selection and the pattern is empty.
    pub fn copy_subject(&self, control: &Control) -> Result<Clip> {
        if self.selection().is_some() {
            return self.copy(control);
        }
        Clip::whole(self.pattern().clone()).ok_or_else(|| Error::Invalid("the pattern is empty".into()))
    }

    /// The pattern at any generation on the timeline or after it.
    pub fn pattern_at(&self, generation: &BigUint, engine: &mut Engine, stage: Stage) -> Result<Pattern> {
        let timeline = self.history.timeline();
        let Some(base) = timeline.iter().rfind(|moment| moment.pattern.generation <= *generation) else {
            return Err(self.too_early());
        };
        engine.advance(&base.pattern, &(generation - &base.pattern.generation), stage)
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
        let before = self.pattern().clone();
        let mut edit = Edit { editor: self, engine, control, group, before };
        match command {
            Command::Draw { from, to, state, pen } => edit.draw(from, to, *state, *pen)?,
            Command::Select(rect) => self.history.select(rect.clone().map(Region::from)),
            Command::Lasso(corners) => edit.select_shape(|builder| shapes::enclosed(builder, corners))?,
            Command::SelectObject(cell) => {
                let pattern = edit.before.clone();
                edit.select_shape(|builder| shapes::object_at(builder, &pattern, cell))?;
            }
            Command::SelectCells(cells, origin) => {
                edit.select_shape(|builder| plane_of(builder, cells.iter().copied(), origin))?;
            }
            Command::Carry(velocity) => self.carry.clone_from(velocity),
            Command::SelectAll => self.history.select(self.pattern().plane.bounds().map(Region::from)),
            Command::ShrinkSelection => edit.shrink_selection()?,
            Command::Invert => edit.invert()?,
            Command::Tile => edit.tile()?,
            Command::AdvanceOutside => edit.advance_outside()?,
            Command::Describe(comments) => self.history.describe(Arc::clone(comments), group),
            Command::Restart(generation) => edit.restart(generation)?,
            Command::ClearInside => edit.delete()?,
            Command::ClearOutside => edit.clear(Side::Outside)?,
            Command::RandomFill { density, seed } => edit.fill(*density, *seed)?,
            Command::MoveSelection(by) => edit.move_selection(by)?,
            Command::MovePart { clip, in_the_way } => edit.move_part(clip, in_the_way)?,
            Command::AdvancePiece(count) => edit.advance_piece(count)?,
            Command::WindBack(count) => edit.wind_back(count)?,
            Command::MoveEditsToStart => edit.move_edits_to_start()?,
            Command::ToggleMarks => edit.toggle_marks()?,
            Command::Transform(orientation) => edit.transform(*orientation)?,
            Command::PlaceGhost { centre, mode } => {
                if let Some(ghost) = &edit.editor.ghost {
                    edit.place(ghost.centred_on(centre), *mode, &[])?;
                }
            }
            Command::PlaceSnapped { clip, mode, in_the_way } => {
                let clip = edit.build(|builder| clip.copied_to(builder))?;
                edit.place(clip, *mode, in_the_way)?;
            }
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

    /// Returns the ghost, under the rule that it will run by, or else the selection.
    pub fn piece_to_wind(&self, control: &Control) -> Result<Clip> {
        let Some(mut ghost) = self.ghost.clone() else { return Ok(self.lifted(control)?.inside) };
        // A two-state piece will run under this pattern's rule, whatever its own is.
        let rule = self.pattern().rule.without_marks().unbounded();
        if ghost.pattern.rule.states() == 2 && rule.states() == 2 {
            ghost.pattern.rule = rule;
        }
        Ok(ghost)
    }

    /// Parts the selection from the rest. If it was just put down, what it landed on stays behind.
    pub fn lifted(&self, control: &Control) -> Result<Lifted> {
        let region = self.required_selection()?;
        if let Some(lifted) = self.loose_selection() {
            return Ok(lifted.clone());
        }
        let labels =
            labels_within(self.comments(), &region.rect).into_iter().map(|(number, _)| number).collect();
        let outside = self
            .pattern()
            .plane
            .store()
            .build(control, |builder| region.outside(builder, &self.pattern().plane))?;
        Ok(Lifted { outside, inside: self.copy(control)?, labels })
    }

    /// The selection and what is under it, if it has just been put down.
    pub fn loose_selection(&self) -> Option<&Lifted> {
        let Some(Layers::Loose(lifted)) = self.current_layers() else { return None };
        lifted.inside.region.is_same(self.region()?).then_some(lifted)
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
    fn commit(&mut self, plane: &Plane, selection: Option<Region>) -> Result<()> {
        let pattern = self.build(|builder| self.before.with_plane(builder, plane.clone()))?;
        self.editor.history.edit(pattern, selection, self.group);
        Ok(())
    }

    fn commit_keeping_selection(&mut self, plane: &Plane) -> Result<()> {
        self.commit(plane, self.editor.region().cloned())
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
        let (plane, is_unchanged) = self.build(|builder| {
            let line = shapes::line(builder, from, to)?;
            let plane = base.painted(builder, &line, state)?;
            let is_unchanged = plane.has_cells_of(builder, &self.before.plane)?;
            Ok((plane, is_unchanged))
        })?;
        // Erasing empty cells is no edit, and must leave nothing to undo or to save.
        if is_unchanged {
            return Ok(());
        }
        self.commit_keeping_selection(&plane)?;
        self.keep_layers(Layers::UnderStroke(under_stroke));
        Ok(())
    }

    fn select_shape(&mut self, shape: impl FnMut(&mut Builder) -> Result<Plane>) -> Result<()> {
        let shape = self.build(shape)?;
        self.editor.history.select(Region::shaped(shape));
        Ok(())
    }

    fn shrink_selection(&mut self) -> Result<()> {
        let Clip { pattern, region } = self.editor.copy(self.control)?;
        if region.shape.is_some() {
            return self.select_shape(|builder| pattern.plane.in_layout(builder, Layout::Bits));
        }
        self.editor.history.select(pattern.plane.bounds().map(Region::from));
        Ok(())
    }

    /// Makes an edit that is a function of the pattern's cells and the selection.
    fn edit_selection(
        &mut self,
        mut change: impl FnMut(&mut Builder, &Plane, &Region) -> Result<Plane>,
    ) -> Result<()> {
        let region = self.editor.required_selection()?;
        let plane = self.build(|builder| change(builder, &self.before.plane, region))?;
        self.commit_keeping_selection(&plane)
    }

    /// Clears the selection. If it was just put down, what it landed on stays.
    fn delete(&mut self) -> Result<()> {
        let outside = self.lift()?.outside;
        self.commit_keeping_selection(&outside)
    }

    fn clear(&mut self, part: Side) -> Result<()> {
        self.edit_selection(|builder, plane, region| edits::cleared(builder, plane, region, part))
    }

    fn fill(&mut self, density: f64, seed: u64) -> Result<()> {
        self.edit_selection(|builder, plane, region| edits::filled(builder, plane, region, density, seed))
    }

    fn invert(&mut self) -> Result<()> {
        self.edit_selection(|builder, plane, region| {
            let inverse = region.mask(builder)?.mixed(builder, Mix::Minus, plane)?;
            edits::replaced(builder, plane, region, Side::Inside, &inverse)
        })
    }

    fn tile(&mut self) -> Result<()> {
        let Some(ghost) = self.editor.ghost.take() else { return Ok(()) };
        let tile = self.build(|builder| ghost.under_rule_of(builder, &self.before))?;
        self.edit_selection(|builder, plane, region| {
            let tiles = tile.tiled(builder, &region.rect)?;
            edits::replaced(builder, plane, region, Side::Inside, &tiles)
        })
    }

    fn advance_outside(&mut self) -> Result<()> {
        let region = self.editor.required_selection()?;
        let stage = Stage::whole(self.control);
        let plane =
            edits::advanced(self.engine, &self.before, region, Side::Outside, &BigUint::one(), stage)?;
        self.commit_keeping_selection(&plane)
    }

    fn restart(&mut self, generation: &BigUint) -> Result<()> {
        if self.before.rule.law().alternates() && generation.bit(0) != self.before.generation.bit(0) {
            return Err(Error::Invalid(
                "under this B0 rule an odd generation must stay odd, and an even one even".into(),
            ));
        }
        self.editor
            .history
            .restart(Pattern { generation: generation.clone(), ..self.before.clone() }, self.group);
        Ok(())
    }

    fn lift(&self) -> Result<Lifted> {
        self.editor.lifted(self.control)
    }

    /// Joins the layers again, with the upper one selected and loose.
    fn put_down(&mut self, lifted: Lifted) -> Result<()> {
        let plane =
            self.build(|builder| edits::placed(builder, &lifted.inside, &lifted.outside, PasteMode::Or))?;
        self.commit(&plane, Some(lifted.inside.region.clone()))?;
        self.keep_layers(Layers::Loose(Box::new(lifted)));
        Ok(())
    }

    /// Puts the upper layer down as `clip`, which is that layer moved or turned, and takes its labels along.
    fn carry(&mut self, lifted: Lifted, clip: Clip, orientation: Orientation) -> Result<()> {
        let displacement =
            Displacement { from: &lifted.inside.region.rect, to: &clip.region.rect, orientation };
        let comments = (!lifted.labels.is_empty())
            .then(|| displacement.carry_in(self.editor.comments(), &lifted.labels));
        self.put_down(Lifted { inside: clip, ..lifted })?;
        if let Some(comments) = comments {
            self.editor.history.amend_comments(comments.into());
        }
        Ok(())
    }

    fn move_selection(&mut self, by: &Point) -> Result<()> {
        let lifted = self.lift()?;
        let moved = lifted.inside.moved(by);
        self.carry(lifted, moved, Orientation::SAME)
    }

    fn move_part(&mut self, clip: &Clip, in_the_way: &[Point]) -> Result<()> {
        let mut lifted = self.lift()?;
        lifted.outside = self.build(|builder| edits::without_cells(builder, &lifted.outside, in_the_way))?;
        let clip = self.build(|builder| clip.copied_to(builder)?.under_rule_of(builder, &self.before))?;
        self.carry(lifted, clip, Orientation::SAME)
    }

    fn move_edits_to_start(&mut self) -> Result<()> {
        let start = start_with_all_edits(&self.editor.history, self.engine, self.control)?;
        self.editor.history.edit(start, self.editor.region().cloned(), self.group);
        Ok(())
    }

    fn advanced(&mut self, pattern: &Pattern, count: &BigUint) -> Result<Pattern> {
        self.engine.advance(pattern, count, Stage::whole(self.control))
    }

    fn advance_piece(&mut self, count: &BigUint) -> Result<()> {
        if let Some(ghost) = self.editor.ghost.clone() {
            // It will run under this pattern's rule, and is nowhere on its grid yet.
            let own =
                self.build(|builder| ghost.pattern.with_rule(builder, &self.before.rule.unbounded()))?;
            let next = self.advanced(&own, count)?;
            let pattern = if ghost.pattern.rule.states() == 2 && next.rule.states() == 2 {
                self.build(|builder| next.with_rule(builder, &ghost.pattern.rule.unbounded()))?
            } else {
                next
            };
            self.editor.ghost = Some(self.build(|builder| ghost.grown_to(builder, &pattern))?);
            return Ok(());
        }
        let lifted = self.lift()?;
        let next = self.advanced(&lifted.inside.pattern, count)?;
        let inside = self.build(|builder| lifted.inside.grown_to(builder, &next))?;
        self.put_down(Lifted { inside, ..lifted })
    }

    /// Returns a piece as it was some generations before, once it has been seen to run forward to its present cells.
    fn wound_back(&mut self, piece: &Pattern, count: &BigUint) -> Result<Pattern> {
        let earlier = edits::wound_back(piece, count, self.control)?;
        let alone = Pattern { rule: piece.rule.unbounded(), ..earlier.clone() };
        let reached = self.advanced(&alone, count)?.live_plane(self.control)?;
        let wanted = piece.live_plane(self.control)?;
        if !self.build(|builder| reached.has_cells_of(builder, &wanted))? {
            return Err(cannot_wind_back("its objects would have met each other on the way"));
        }
        Ok(earlier)
    }

    fn wind_back(&mut self, count: &BigUint) -> Result<()> {
        if let Some(ghost) = self.editor.ghost.clone() {
            let own = self.editor.piece_to_wind(self.control)?.pattern;
            let earlier = Pattern { plane: self.wound_back(&own, count)?.plane, ..ghost.pattern.clone() };
            self.editor.ghost = Some(self.build(|builder| ghost.grown_to(builder, &earlier))?);
            return Ok(());
        }
        let lifted = self.lift()?;
        let later = lifted.inside.pattern.clone();
        let earlier = self.wound_back(&later, count)?;
        let earlier =
            Lifted { inside: self.build(|builder| lifted.inside.grown_to(builder, &earlier))?, ..lifted };
        if !self.runs_forward_to(&earlier, &later, count)? {
            return Err(cannot_wind_back("it would leave the grid, or touch what is outside the selection"));
        }
        self.put_down(earlier)
    }

    /// Whether the upper layer, in its place, has the live cells of `later` some generations on, with no effect on the
    /// lower layer.
    fn runs_forward_to(&mut self, layers: &Lifted, later: &Pattern, count: &BigUint) -> Result<bool> {
        let joined =
            self.build(|builder| edits::placed(builder, &layers.inside, &layers.outside, PasteMode::Or))?;
        let mut next_live_cells = |plane: &Plane| {
            let pattern = self.build(|builder| self.before.with_plane(builder, plane.clone()))?;
            self.advanced(&pattern, count)?.live_plane(self.control)
        };
        let together = next_live_cells(&joined)?;
        let lower_alone = next_live_cells(&layers.outside)?;
        let upper_alone = later.live_plane(self.control)?;
        self.build(|builder| {
            let apart = lower_alone.mixed(builder, Mix::Or, &upper_alone)?;
            Ok(apart.mixed(builder, Mix::Xor, &together)?.is_empty())
        })
    }

    fn toggle_marks(&mut self) -> Result<()> {
        /// The state of a live cell that is marked.
        const MARKED: u8 = 3;
        /// The state that a marked cell leaves when it dies.
        const MARKED_DEAD: u8 = 4;
        if !self.before.rule.has_marks() {
            return Err(Error::Invalid("only a History or Super pattern can have marks".into()));
        }
        let selected = self.editor.copy(self.control)?.pattern.plane;
        let has_plain_cells = selected.states_used().contains(&1);
        let new_state = |state: u8| match state {
            1 => MARKED,
            MARKED if !has_plain_cells => 1,
            MARKED_DEAD if !has_plain_cells => ENVELOPE,
            other => other,
        };
        self.edit_selection(|builder, plane, _| {
            let changed = selected.restated(builder, Layout::Bytes, new_state)?;
            plane.mixed(builder, Mix::Or, &changed)
        })
    }

    fn transform(&mut self, orientation: Orientation) -> Result<()> {
        if let Some(ghost) = &self.editor.ghost {
            let turned = self.build(|builder| ghost.transformed(builder, orientation))?;
            Displacement { from: &ghost.region.rect, to: &turned.region.rect, orientation }
                .carry(&mut self.editor.ghost_labels);
            self.editor.ghost = Some(turned);
            return Ok(());
        }
        let lifted = self.lift()?;
        let turned = self.build(|builder| lifted.inside.transformed(builder, orientation))?;
        self.carry(lifted, turned, orientation)
    }

    /// Pastes a clip in place of any ghost, with that ghost's labels.
    fn place(&mut self, ghost: Clip, mode: PasteMode, in_the_way: &[Point]) -> Result<()> {
        let mut labels = Vec::new();
        if let Some(hanging) = &self.editor.ghost {
            labels.clone_from(&self.editor.ghost_labels);
            Displacement {
                from: &hanging.region.rect,
                to: &ghost.region.rect,
                orientation: Orientation::SAME,
            }
            .carry(&mut labels);
        }
        let comments = with_labels(self.editor.comments(), &labels)?;
        self.before.plane =
            self.build(|builder| edits::without_cells(builder, &self.before.plane, in_the_way))?;
        let foreign = Some(ghost.clone()).filter(|clip| clip.pattern.rule.law() != self.before.rule.law());
        if mode == PasteMode::Or {
            // It stays loose, so that a near miss can be nudged into place.
            let inside = self.build(|builder| ghost.under_rule_of(builder, &self.before))?;
            let first_label = Label::all_in(self.editor.comments()).len();
            let labels = (first_label..first_label + labels.len()).collect();
            self.put_down(Lifted { outside: self.before.plane.clone(), inside, labels })?;
        } else {
            let plane = self.build(|builder| edits::pasted(builder, &self.before, &ghost, mode))?;
            self.commit(&plane, Some(ghost.region))?;
        }
        if !labels.is_empty() {
            self.editor.history.amend_comments(comments.into());
        }
        self.editor.ghost = None;
        let result = self.editor.pattern().clone();
        self.editor.foreign_paste =
            foreign.map(|clip| ForeignPaste { result, under: self.before.clone(), clip, mode });
        Ok(())
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        if *rule == self.before.rule {
            return Ok(());
        }
        let is_for_rule =
            |paste: &&ForeignPaste| paste.result.is_same(&self.before) && paste.clip.pattern.rule == *rule;
        let pattern = self.build(|builder| match self.editor.foreign_paste.as_ref().filter(is_for_rule) {
            Some(ForeignPaste { under, clip, mode, .. }) => {
                let under = under.with_rule(builder, rule)?;
                let plane = edits::placed(builder, clip, &under.plane, *mode)?;
                under.with_plane(builder, plane)
            }
            None => self.before.with_rule(builder, rule),
        })?;
        self.editor.history.edit(pattern, self.editor.region().cloned(), self.group);
        self.editor.foreign_paste = None;
        Ok(())
    }

    fn toggle_history(&mut self) -> Result<()> {
        let rule = &self.before.rule;
        let other = if rule.has_marks() { Some(rule.without_marks()) } else { rule.history_form() };
        self.set_rule(&other.ok_or_else(|| Error::Invalid(format!("the rule {rule} has no History form")))?)
    }

    fn clear_envelope(&mut self) -> Result<()> {
        if !self.before.rule.has_marks() {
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
            let pattern = self.editor.pattern_at(generation, self.engine, Stage::whole(self.control))?;
            self.editor.history.travel(pattern, self.group);
            if let (Some(velocity), Some(region)) = (&self.editor.carry, self.editor.region()) {
                let carried = region.moved(&velocity.between(&self.before.generation, generation));
                self.editor.history.select(Some(carried));
            }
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
