//! The one owner of a document, and what each request does to it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use num_bigint::BigUint;

use super::clipboard::Copied;
use super::file::{Destination, Loss, OwnFile, Question, Stamp, file_name};
use super::plots::{Meter, Plots};
use super::recovery::Backup;
use super::request::{Outcome, Request};
use super::resources::{Notice, Resources};
use super::scripted::OtherSelf;
use super::snapshot::{Snapshot, Span, Watch};
use super::source::Source;
use super::study::{Identity, Inventory, copies_of};
use crate::analysis::{self, MemoEntry, Recursion, Walk};
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::draft::Draft;
use crate::editor::{Clip, Command, Editor, Revision, UndoGroup};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{self, Comment, Topic};
use crate::geom::Point;
use crate::machine::is_gollys;
use crate::state::State;
use crate::tree::{Plane, TreeSize};

/// In characters.
const LONGEST_TITLE: usize = 60;

/// What is worked out about the present when there is time, and is forgotten when that changes.
#[derive(Clone, Default)]
struct Measures {
    selected_population: Option<BigUint>,
    tree_size: Option<TreeSize>,
    /// One has failed, and none is tried again.
    has_failed: bool,
}

/// Work for a panel or the status line, which can wait.
enum Chore {
    CountSelection,
    MeasureTree,
    Sample(BigUint),
}

#[derive(Clone)]
pub struct Document {
    pub(super) editor: Editor,
    pub(super) name: String,
    pub(super) file: Option<OwnFile>,
    /// The revision that can be had again, from the file or the source. `None` if none can.
    pub(super) saved: Option<Revision>,
    /// It is from a source that people browse through.
    pub(super) is_browsed: bool,
    pub(super) other_self: Option<OtherSelf>,
    plots: Plots,
    measures: Measures,
}

impl Document {
    /// A document with no file, and nothing unsaved.
    pub(super) fn new(editor: Editor, name: String) -> Self {
        let mut document = Self {
            saved: Some(editor.history.now().revision),
            editor,
            name,
            file: None,
            is_browsed: false,
            other_self: None,
            plots: Plots::default(),
            measures: Measures::default(),
        };
        document.sample_timeline();
        document
    }

    pub fn state(&self) -> &State {
        self.editor.state()
    }

    fn revision(&self) -> Revision {
        self.editor.history.now().revision
    }

    /// The work that closing would lose.
    pub fn unsaved(&self) -> Option<Revision> {
        (self.saved != Some(self.revision())).then(|| self.revision())
    }

    /// Whether another pattern may take its place without a question.
    fn is_disposable(&self) -> bool {
        let has_no_edits = self.unsaved().is_none() && !self.editor.history.was_edited();
        let was_always_empty = self.editor.history.planes().all(Plane::is_empty);
        has_no_edits && (self.is_browsed || was_always_empty)
    }

    /// What a recovery file should hold, if there is unsaved work.
    pub fn backup(&self) -> Option<Backup> {
        self.unsaved()?;
        let path = self.file.as_ref().map(|file| file.path.as_path());
        Some(Backup::of(&self.editor.history, &self.name, path))
    }

    /// The file's name, or with no file the name that the user has given the pattern.
    fn title(&self) -> String {
        let given = self.editor.comments().iter().find(|comment| comment.topic == Topic::Name);
        let given = given
            .filter(|name| self.file.is_none() && self.unsaved().is_some() && !name.text.trim().is_empty());
        given.map_or(self.name.clone(), |name| name.text.chars().take(LONGEST_TITLE).collect())
    }

    /// If a request fails or is cancelled, the document is as it was.
    pub(super) fn apply(
        &mut self,
        request: &Request,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        match request {
            Request::Do(command, group) => self.edit(command, *group, resources, control)?,
            Request::Copy => {
                return Ok(publish(Copied::new(self.editor.copy_subject(control)?, control)?, resources));
            }
            Request::Cut => {
                let copied = Copied::new(self.editor.copy(control)?, control)?;
                self.edit(&Command::ClearInside, UndoGroup::unique(), resources, control)?;
                return Ok(publish(copied, resources));
            }
            Request::Paste(text) => {
                self.editor.ghost = Some(self.clipboard(text.as_deref(), resources, control)?)
            }
            Request::Stamp(source) => self.editor.ghost = Some(self.read_clip(source, resources, control)?),
            Request::Tile(text) => {
                self.editor.ghost = Some(self.clipboard(text.as_deref(), resources, control)?);
                self.edit(&Command::Tile, UndoGroup::unique(), resources, control)?;
            }
            Request::Find(text) => return self.find(text.as_deref(), resources, control),
            Request::Pursue => {
                let subject = self.editor.subject(control)?;
                return Ok(Outcome::Pursued(analysis::pursue(&mut resources.engine, &subject, control)?));
            }
            Request::KeepStamp(destination, name) => {
                return self.keep_stamp(destination, name, resources, control);
            }
            Request::Save { accepted } => return self.save(accepted, resources, control),
            Request::SaveAs(destination) => return self.save_as(destination, resources, control),
            Request::ExportPicture(destination, picture) => {
                return export(destination, &mut resources.notices, |path| {
                    picture.save(path, &mut resources.engine, self.state(), Stage::whole(control))
                });
            }
            Request::ExportPopulations(destination) => {
                return export(destination, &mut resources.notices, |path| {
                    Draft::new(path)?.finish(|out| self.plots.populations.write_csv(out))
                });
            }
            Request::ExportText(destination, text) => {
                return export(destination, &mut resources.notices, |path| {
                    Draft::new(path)?.finish(|out| Ok(writeln!(out, "{text}")?))
                });
            }
            Request::Identify => {
                let identity = Identity::of(&self.editor, &mut resources.engine, control)?;
                return Ok(Outcome::Identified(Box::new(identity)));
            }
            Request::Census => {
                let inventory = Inventory::of(&self.editor, &mut resources.engine, control)?;
                if !inventory.is_apart {
                    self.go_to(&inventory.ash.state.generation, resources, control)?;
                }
                return Ok(Outcome::Counted(inventory));
            }
            Request::LightUp(ash, entry) => {
                let found = copies_of(ash, *entry, control)?;
                self.go_to(&ash.state.generation, resources, control)?;
                return Ok(Outcome::Found(found, self.state().plane.clone()));
            }
            Request::Explain(node, recursion) => {
                return self.explain(node, *recursion, &mut resources.engine, control);
            }
        }
        Ok(Outcome::Done)
    }

    fn go_to(&mut self, generation: &BigUint, resources: &mut Resources, control: &Control) -> Result<()> {
        if *generation == self.state().generation {
            return Ok(());
        }
        self.edit(&Command::GoTo(generation.clone()), UndoGroup::unique(), resources, control)
    }

    /// Applies a command, and keeps the plots in line with it.
    fn edit(
        &mut self,
        command: &Command,
        group: UndoGroup,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<()> {
        let Resources { engine, store, notices, .. } = resources;
        let meter = Meter::start(engine, store);
        let before = self.state().clone();
        let ghost = self.editor.ghost.clone();
        let revision = self.revision();
        let had_later_edits = !command.is_travel() && self.next_edit().is_some();
        self.editor.apply(command, group, engine, control)?;

        self.follow_undo(matches!(command, Command::Undo | Command::Redo));
        self.measures = Measures::default();
        if self.revision() == revision || matches!(command, Command::Describe(_)) {
            self.plots.sample(self.editor.state());
        } else if matches!(command, Command::Undo | Command::Redo | Command::Restart(_)) {
            self.plots.populations.forget_from(&BigUint::ZERO);
            self.sample_timeline();
        } else {
            self.plots.populations.forget_from(&before.generation);
            self.sample_timeline();
            if had_later_edits {
                let text = "This starts a new future, without the later edits. Undo brings them back.";
                notices.push(Notice::warning(text));
            }
        }
        if matches!(command, Command::Advance(_) | Command::GoTo(_)) {
            self.plots.record_step(&meter, engine, store);
        }
        let rule = &self.state().rule;
        let converted = match command {
            Command::SetRule(_) | Command::ToggleHistory => Some(&before),
            Command::PlaceGhost { .. } => ghost.as_ref().map(|ghost| &ghost.state),
            _ => None,
        };
        if let Some(loss) = converted.and_then(|state| state.states_lost_under(rule)) {
            notices.push(Notice::warning(format!("Under {rule}, {loss}. Undo takes this back.")));
        } else if matches!(command, Command::SetRule(_)) {
            let (was, is) = (before.plane.population(), self.state().plane.population());
            if is < was {
                let removed = brief(&(was - is));
                let text = format!("{removed} cells outside the grid were removed. Undo brings them back.");
                notices.push(Notice::warning(text));
            }
        }
        Ok(())
    }

    /// For when the history has been changed by something other than a command.
    pub(super) fn forget_measures(&mut self) {
        self.measures = Measures::default();
        self.plots.populations.forget_from(&BigUint::ZERO);
        self.sample_timeline();
    }

    fn sample_timeline(&mut self) {
        for moment in self.editor.history.timeline() {
            self.plots.sample(&moment.state);
        }
    }

    /// The first generation after the present that has an edit.
    fn next_edit(&self) -> Option<BigUint> {
        self.editor.history.edited_generations().into_iter().find(|edit| *edit > self.state().generation)
    }

    /// What was last copied, or else the pattern in the system clipboard's text.
    fn clipboard(&self, text: Option<&str>, resources: &mut Resources, control: &Control) -> Result<Clip> {
        if let Some(clip) = resources.clipboard.clip_for(text) {
            return Ok(clip);
        }
        let text = text.ok_or_else(|| Error::Invalid("it holds no text".into()))?;
        self.read_clip(&Source::Clipboard(text.into()), resources, control)
    }

    fn find(&self, clipboard: Option<&str>, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let needle = match self.editor.selection() {
            Some(_) => self.editor.copy(control)?,
            None => self.clipboard(clipboard, resources, control)?,
        };
        let State { plane, rule, .. } = self.state();
        let found = resources.store.build(control, |builder| {
            let needle = needle.state.cells_under(builder, rule)?;
            analysis::find(builder, plane, &needle)
        })?;
        Ok(Outcome::Found(found, plane.clone()))
    }

    fn keep_stamp(
        &self,
        to: &Destination,
        name: &str,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        if let Some(question) = to.question() {
            return Ok(Outcome::Asks(question));
        }
        let Clip { state, .. } = self.editor.copy_subject(control)?;
        let corner =
            state.plane.bounds().ok_or_else(|| Error::Invalid("it has no live cells".into()))?.first();
        let stamp = State {
            plane: state.plane.moved(&(&Point::default() - &corner)),
            rule: state.rule.unbounded(),
            generation: BigUint::ZERO,
        };
        to.path.parent().map(std::fs::create_dir_all).transpose()?;
        formats::save(&to.path, (&stamp, &[Comment { topic: Topic::Name, text: name.into() }]), control)?;
        resources.notices.push(Notice::information(format!("Kept {name} in the library, under My stamps.")));
        Ok(Outcome::Done)
    }

    fn read_clip(&self, source: &Source, resources: &mut Resources, control: &Control) -> Result<Clip> {
        let pattern = resources.read(source, control)?;
        // Text that names no rule is for whichever rule it is pasted under.
        let own = State { rule: self.state().rule.unbounded(), ..pattern.state.clone() };
        let suits_own_rule = !pattern.names_rule
            && own.plane.states_used().into_iter().all(|state| own.rule.check_state(state).is_ok());
        let state = if suits_own_rule {
            resources.store.build(control, |builder| own.with_plane(builder, own.plane.clone()))?
        } else {
            pattern.state
        };
        Clip::whole(state).ok_or_else(|| Error::Invalid("it has no live cells".into()))
    }

    fn save(&mut self, accepted: &[Loss], resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let own_file = self.file.as_ref().filter(|file| !is_gollys(&file.path));
        let Some(file) = own_file else { return Ok(Outcome::Asks(Question::Where)) };
        let Some(losses) = file.losses(self.state(), self.editor.comments()) else {
            return Ok(Outcome::Asks(Question::Where));
        };
        if !losses.iter().all(|loss| accepted.contains(loss)) {
            return Ok(Outcome::Asks(Question::Overwrite { path: file.path.clone(), losses }));
        }
        let agreed = [file.agreed.clone(), losses].concat();
        self.write(OwnFile { agreed, ..OwnFile::new(&file.path) }, resources, control)
    }

    fn save_as(&mut self, to: &Destination, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        if let Some(question) = to.question() {
            return Ok(Outcome::Asks(question));
        }
        let file = OwnFile::new(&to.path);
        let losses = file.losses(self.state(), self.editor.comments()).unwrap_or_default();
        let outcome = self.write(file, resources, control)?;
        // Under another rule it is another pattern, and someone who is quitting would never see the warning.
        if losses.contains(&Loss::Part(formats::LOST_RULE)) {
            self.saved = None;
        }
        Ok(outcome)
    }

    /// Writes the present in a file, which becomes the document's own.
    fn write(&mut self, mut file: OwnFile, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let remarks = formats::save(&file.path, (self.state(), self.editor.comments()), control)?;
        file.stamp = Stamp::of(&file.path);
        file.generation = Some(self.state().generation.clone());
        let name = file_name(&file.path);
        resources.notices.extend(remarks.iter().map(|remark| Notice::warning(format!("{name}: {remark}"))));
        if let Some(generation) = self.next_edit() {
            let text =
                format!("Saved {name}, but without the edits from generation {} on.", brief(&generation));
            resources.notices.push(Notice::warning(text));
            self.saved = None;
        } else {
            resources.notices.push(Notice::information(format!("Saved {name}.")));
            self.saved = Some(self.revision());
        }
        let outcome = Outcome::Saved(file.path.clone());
        self.name = name;
        self.file = Some(file);
        self.is_browsed = false;
        Ok(outcome)
    }

    fn explain(
        &self,
        node: &Plane,
        recursion: Recursion,
        engine: &mut Engine,
        control: &Control,
    ) -> Result<Outcome> {
        // The root gets a margin first, as it does in a step, so that its result holds the pattern.
        let is_root = node.is_same_tree(&self.state().plane);
        let level = if is_root { node.level() + 1 } else { node.level() };
        let plane =
            self.state().plane.store().build(control, |builder| {
                Ok(node.square_in(builder)?.padded(builder, level)?.pinned(builder))
            })?;
        let walk = Walk::new(engine, &State { plane, ..self.state().clone() }, recursion, control)?;
        Ok(Outcome::Explained(Box::new(walk)))
    }

    fn next_chore(&self, watch: Watch) -> Option<Chore> {
        if self.measures.has_failed {
            None
        } else if self.editor.selection().is_some() && self.measures.selected_population.is_none() {
            Some(Chore::CountSelection)
        } else if watch.inspector && self.measures.tree_size.is_none() {
            Some(Chore::MeasureTree)
        } else if watch.plots {
            self.plots.populations.widest_gap().map(Chore::Sample)
        } else {
            None
        }
    }

    /// Whether something that a panel shows is still to be worked out.
    pub fn has_chore(&self, watch: Watch) -> bool {
        self.next_chore(watch).is_some()
    }

    pub(super) fn do_chore(&mut self, watch: Watch, engine: &mut Engine, control: &Control) {
        let Some(chore) = self.next_chore(watch) else { return };
        // Set first, so that not even a chore that panics is tried again.
        self.measures.has_failed = true;
        let outcome = match chore {
            Chore::CountSelection => self.editor.copy(control).map(|selected| {
                self.measures.selected_population = Some(selected.state.plane.population());
            }),
            Chore::MeasureTree => {
                self.measures.tree_size = Some(self.state().plane.tree_size());
                Ok(())
            }
            Chore::Sample(generation) => self
                .editor
                .state_at(&generation, engine, Stage::whole(control))
                .map(|state| self.plots.sample(&state)),
        };
        self.measures.has_failed = !matches!(outcome, Ok(()) | Err(Error::Cancelled));
    }

    pub(super) fn snapshot(&self, watch: Watch, engine: &Engine) -> Snapshot {
        let history = &self.editor.history;
        let timeline = history.timeline();
        let later_edits = timeline[1..].iter().filter(|moment| moment.is_edit);
        let span = Span {
            first: timeline[0].state.generation.clone(),
            last: timeline[timeline.len() - 1].state.generation.clone(),
            edits: later_edits.map(|moment| moment.state.generation.clone()).collect(),
            is_shortened: history.is_shortened(),
        };
        Snapshot {
            name: self.title(),
            path: self.file.as_ref().map(|file| file.path.clone()),
            comments: Arc::clone(self.editor.comments()),
            revision: self.revision(),
            unsaved: self.unsaved(),
            is_disposable: self.is_disposable(),
            state: self.state().clone(),
            population: self.state().plane.population(),
            selection: self.editor.selection().cloned(),
            selected_shape: self.editor.region().and_then(|region| region.shape.clone()),
            selected_population: self.measures.selected_population.clone(),
            ghost: self.editor.ghost.clone(),
            span,
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            plots: if watch.plots { self.plots.clone() } else { Plots::default() },
            recent: if watch.inspector { MemoEntry::recent(engine, self.state()) } else { Vec::new() },
            tree_size: self.measures.tree_size,
        }
    }
}

/// Puts what was copied on the clipboard.
fn publish(copied: Copied, resources: &mut Resources) -> Outcome {
    if !copied.fits_system_clipboard() {
        let text = "Copied. It is too large for the system clipboard, so it pastes only in this window.";
        resources.notices.push(Notice::information(text));
    }
    let text = copied.text().to_owned();
    resources.clipboard.0 = Some(copied);
    Outcome::Copied(text)
}

fn export(
    destination: &Destination,
    notices: &mut Vec<Notice>,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<Outcome> {
    if let Some(question) = destination.question() {
        return Ok(Outcome::Asks(question));
    }
    write(&destination.path)?;
    notices.push(Notice::information(format!("Exported {}.", file_name(&destination.path))));
    Ok(Outcome::Done)
}
