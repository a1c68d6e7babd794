//! A document: a pattern with its history, its file and its plots.

use std::sync::Arc;

use lightcone_core::analysis::MemoEntry;
use lightcone_core::control::{Control, Stage};
use lightcone_core::count::brief;
use lightcone_core::editor::{Command, Editor, Revision, UndoGroup};
use lightcone_core::engine::Engine;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::Topic;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::{Plane, TreeSize};
use num_bigint::BigUint;

use super::drawings::KeptDrawings;
use super::file::OwnFile;
use super::plots::{Meter, Plots};
use super::recovery::Backup;
use super::resources::{Notice, Resources};
use super::snapshot::{Snapshot, Span, Watch};

/// A name that the user has given the pattern is cut to this many characters when it serves as the title.
const LONGEST_TITLE: usize = 60;

/// Figures about the present pattern. They are worked out when the worker is idle, and forgotten when the pattern
/// changes.
#[derive(Clone, Default)]
struct Measures {
    selected_population: Option<BigUint>,
    tree_size: Option<TreeSize>,
    /// An idle task has failed, so no more are tried until the measures are reset.
    has_failed: bool,
}

/// Work for a panel or the status line, which can wait.
enum IdleTask {
    CountSelection,
    MeasureTree,
    Sample(BigUint),
}

/// The name and the file that a document had before a script replaced its pattern. Undo swaps them with the document's
/// own, so it then holds those from after the script.
#[derive(Clone)]
pub(super) struct ReplacedFile {
    /// The last revision before the script ran.
    pub revision: Revision,
    pub is_undone: bool,
    pub name: String,
    pub file: Option<OwnFile>,
}

#[derive(Clone)]
pub struct Document {
    pub(super) editor: Editor,
    pub(super) name: String,
    pub(super) file: Option<OwnFile>,
    /// The revision that can be had again from the file or the source, or `None` if no revision can.
    pub(super) saved: Option<Revision>,
    pub(super) kept_drawings: KeptDrawings,
    /// The document came from the clipboard, a recipe or the like, so only a recovery file can restore it after a
    /// crash.
    pub(super) is_fleeting: bool,
    /// The document came from a source that people browse through, such as the library.
    pub(super) is_browsed: bool,
    /// For a soup, the revision at which nothing but its rule had been changed. Its recipe can make it again.
    pub(super) untouched_soup: Option<Revision>,
    pub(super) replaced_file: Option<ReplacedFile>,
    pub(super) plots: Plots,
    measures: Measures,
}

impl Document {
    /// A document with no file, and nothing unsaved.
    pub(super) fn new(editor: Editor, name: String) -> Self {
        let mut document = Self {
            saved: Some(editor.history.now().revision),
            kept_drawings: KeptDrawings::default(),
            is_fleeting: false,
            editor,
            name,
            file: None,
            is_browsed: false,
            untouched_soup: None,
            replaced_file: None,
            plots: Plots::default(),
            measures: Measures::default(),
        };
        document.sample_timeline();
        document
    }

    pub fn pattern(&self) -> &Pattern {
        self.editor.pattern()
    }

    pub(super) fn revision(&self) -> Revision {
        self.editor.history.now().revision
    }

    /// Whether the document has been edited since it was opened or saved.
    fn is_changed(&self) -> bool {
        self.saved != Some(self.revision())
    }

    /// Returns the present revision if closing the document would lose work, and otherwise `None`.
    pub fn unsaved(&self) -> Option<Revision> {
        (self.is_changed() || !self.unsaved_drawings().is_empty()).then(|| self.revision())
    }

    /// Whether nothing lives, and no later edit brings anything to life.
    pub fn has_died(&self) -> bool {
        !self.pattern().has_live_cells() && self.next_edit().is_none()
    }

    fn has_no_edits(&self) -> bool {
        self.unsaved().is_none() && !self.editor.history.was_edited()
    }

    /// Whether the document has no edits, and has never held any cells.
    pub(super) fn is_blank(&self) -> bool {
        self.has_no_edits() && self.editor.history.planes().all(Plane::is_empty)
    }

    /// Whether the document is just as it was opened.
    pub(super) fn is_untouched(&self) -> bool {
        self.has_no_edits() && !self.editor.history.can_undo() && !self.editor.history.can_redo()
    }

    /// Whether another pattern may take this document's place without the user being asked.
    fn is_disposable(&self) -> bool {
        let is_untouched_soup =
            self.untouched_soup == Some(self.revision()) && !self.editor.history.can_redo();
        self.is_blank() || (self.is_browsed && (self.has_no_edits() || is_untouched_soup))
    }

    /// What a recovery file should hold, if a crash would lose anything.
    pub fn backup(&self) -> Option<Backup> {
        if self.unsaved().is_none() && !(self.is_fleeting && self.file.is_none()) {
            return None;
        }
        let path = self.file.as_ref().map(|file| file.path.as_path());
        Some(Backup::of(&self.editor.history, &self.name, path))
    }

    /// Returns the document's title. That is its name, unless it is unsaved work with no file and the user has named
    /// the pattern.
    fn title(&self) -> String {
        let given = self.editor.comments().iter().find(|comment| comment.topic == Topic::Name);
        let given = given
            .filter(|name| self.file.is_none() && self.unsaved().is_some() && !name.text.trim().is_empty());
        given.map_or(self.name.clone(), |name| name.text.chars().take(LONGEST_TITLE).collect())
    }

    /// Applies a command, and keeps the plots in line with it.
    pub(super) fn edit(
        &mut self,
        command: &Command,
        group: UndoGroup,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<()> {
        let Resources { engine, store, notices, .. } = resources;
        let meter = Meter::start(engine, store);
        let before = self.pattern().clone();
        let ghost = self.editor.ghost.clone();
        let revision = self.revision();
        let keeps_later_edits = command.is_travel() || matches!(command, Command::MoveEditsToStart);
        let had_later_edits = !keeps_later_edits && self.next_edit().is_some();
        self.editor.apply(command, group, engine, control)?;
        if matches!(command, Command::SetRule(_))
            && self.untouched_soup == Some(revision)
            && self.file.is_none()
        {
            self.untouched_soup = Some(self.revision());
            self.saved = self.untouched_soup;
            self.kept_drawings.let_go(self.revision());
        }

        self.follow_undo(matches!(command, Command::Undo | Command::Redo));
        self.measures = Measures::default();
        if self.revision() == revision || matches!(command, Command::Describe(_)) {
            self.plots.sample(self.editor.pattern());
        } else if matches!(
            command,
            Command::Undo | Command::Redo | Command::Restart(_) | Command::MoveEditsToStart
        ) {
            self.plots.populations.forget_from(&BigUint::ZERO);
            self.sample_timeline();
        } else {
            self.plots.populations.forget_from(&before.generation);
            self.sample_timeline();
            if had_later_edits {
                let text =
                    "This edit replaces those that you made at later generations. Undo brings them back.";
                notices.push(Notice::warning(text));
            }
        }
        if matches!(command, Command::Advance(_) | Command::GoTo(_)) {
            self.plots.record_step(&meter, engine, store);
        }
        let rule = &self.pattern().rule;
        let converted = match command {
            Command::SetRule(_) | Command::ToggleHistory => Some(&before),
            Command::PlaceGhost { .. } | Command::PlaceSnapped { .. } => {
                ghost.as_ref().map(|ghost| &ghost.pattern)
            }
            _ => None,
        };
        if let Some(loss) = converted.and_then(|pattern| pattern.states_lost_under(rule)) {
            notices.push(Notice::warning(format!("Under {rule}, {loss}. Undo takes this back.")));
        } else if matches!(command, Command::SetRule(_)) {
            let (was, is) = (before.plane.population(), self.pattern().plane.population());
            if is < was {
                let removed = brief(&(was - is));
                let text = format!("{removed} cells outside the grid were removed. Undo brings them back.");
                notices.push(Notice::warning(text));
            }
        }
        Ok(())
    }

    /// Swaps the name and the file when undo or redo passes the point at which a script replaced the pattern.
    fn follow_undo(&mut self, is_undo_or_redo: bool) {
        let revision = self.editor.history.now().revision;
        let Some(other) = &mut self.replaced_file else { return };
        let is_before = revision <= other.revision;
        if is_before == other.is_undone {
            return;
        }
        if is_undo_or_redo {
            std::mem::swap(&mut other.name, &mut self.name);
            std::mem::swap(&mut other.file, &mut self.file);
            other.is_undone = is_before;
        } else {
            self.replaced_file = None;
        }
    }

    /// Drops the measures and samples the populations afresh. Call this when something other than a command has changed
    /// the history.
    pub(super) fn forget_measures(&mut self) {
        self.measures = Measures::default();
        self.plots.populations.forget_from(&BigUint::ZERO);
        self.sample_timeline();
    }

    fn sample_timeline(&mut self) {
        for moment in self.editor.history.timeline() {
            self.plots.sample(&moment.pattern);
        }
    }

    /// The first generation after the present that has an edit.
    pub(crate) fn next_edit(&self) -> Option<BigUint> {
        self.editor.history.edited_generations().into_iter().find(|edit| *edit > self.pattern().generation)
    }

    fn next_idle_task(&self, watch: Watch) -> Option<IdleTask> {
        if self.measures.has_failed {
            None
        } else if self.editor.selection().is_some() && self.measures.selected_population.is_none() {
            Some(IdleTask::CountSelection)
        } else if watch.inspector && self.measures.tree_size.is_none() {
            Some(IdleTask::MeasureTree)
        } else if watch.plots {
            self.plots.populations.widest_gap().map(IdleTask::Sample)
        } else {
            None
        }
    }

    /// Whether something that a panel shows is still to be worked out.
    pub fn has_idle_task(&self, watch: Watch) -> bool {
        self.next_idle_task(watch).is_some()
    }

    pub(super) fn do_idle_task(&mut self, watch: Watch, engine: &mut Engine, control: &Control) {
        let Some(task) = self.next_idle_task(watch) else { return };
        // The flag is set first, so that not even a task that panics is tried again.
        self.measures.has_failed = true;
        let outcome = match task {
            IdleTask::CountSelection => self.editor.copy(control).and_then(|selected| {
                self.measures.selected_population = Some(selected.pattern.live_plane(control)?.population());
                Ok(())
            }),
            IdleTask::MeasureTree => {
                self.measures.tree_size = Some(self.pattern().plane.tree_size());
                Ok(())
            }
            IdleTask::Sample(generation) => self
                .editor
                .pattern_at(&generation, engine, Stage::whole(control))
                .map(|pattern| self.plots.sample(&pattern)),
        };
        self.measures.has_failed = !matches!(outcome, Ok(()) | Err(Error::Cancelled));
    }

    pub(super) fn snapshot(&self, watch: Watch, engine: &Engine) -> Snapshot {
        let history = &self.editor.history;
        let timeline = history.timeline();
        let later_edits = timeline[1..].iter().filter(|moment| moment.is_edit);
        let span = Span {
            first: timeline[0].pattern.generation.clone(),
            last: timeline[timeline.len() - 1].pattern.generation.clone(),
            edits: later_edits.map(|moment| moment.pattern.generation.clone()).collect(),
            is_shortened: history.is_shortened(),
        };
        Snapshot {
            name: self.title(),
            path: self.file.as_ref().map(|file| file.path.clone()),
            file_version: self.file.as_ref().and_then(|file| file.version),
            comments: Arc::clone(self.editor.comments()),
            revision: self.revision(),
            unsaved: self.unsaved(),
            is_changed: self.is_changed(),
            drawings: self.unsaved_drawings().into_iter().map(|moment| moment.pattern.clone()).collect(),
            is_disposable: self.is_disposable(),
            pattern: self.pattern().clone(),
            generation_on_show: self.pattern().generation.clone(),
            population: self.pattern().plane.population(),
            selection: self.editor.selection().cloned(),
            selected_shape: self.editor.region().and_then(|region| region.shape.clone()),
            selected_population: self.measures.selected_population.clone(),
            loose_selection: self.editor.loose_selection().cloned(),
            ghost: self.editor.ghost.clone(),
            span,
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            plots: if watch.plots { self.plots.clone() } else { Plots::default() },
            recent: if watch.inspector { MemoEntry::recent(engine, self.pattern()) } else { Vec::new() },
            tree_size: self.measures.tree_size,
        }
    }
}
