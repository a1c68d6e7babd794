//! The thread's own side: choosing what to do next, doing it, and publishing the outcome.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::backups::Backups;
use super::{Activity, Event, Origin, Request, Shared, Snapshot, Span, Watch};
use crate::analysis::{self, Entry, Series, Walk, Work};
use crate::control::{Control, Stage};
use crate::count::brief;
use crate::draft::Draft;
use crate::editor::recovery::Backup;
use crate::editor::{Command, Document};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{LIMIT_LOG2, log2};
use crate::options::Options;
use crate::state::State;
use crate::tree::{Builder, Usage};

/// How many steps the plot of the engine's work goes back.
const WORK_SHOWN: usize = 300;

enum Job {
    Request(Request),
    Step(BigUint),
    /// Work for a panel or the status line, which can wait.
    Chore,
}

/// What is known about the state on show, and is forgotten when that changes.
#[derive(Default)]
struct Extras {
    selected_population: Option<BigUint>,
    distinct: Option<(usize, usize)>,
    /// A chore has failed, and is not tried again.
    failed: bool,
}

pub struct Simulation {
    pub(super) shared: Arc<Shared>,
    pub(super) backups: Option<Arc<Backups>>,
    pub(super) options: Options,
    pub(super) document: Document,
    pub(super) origin: Origin,
    /// The revision that the file holds, if any does.
    pub(super) saved: Option<u64>,
    /// The text that stands for the document's clipboard in the system's.
    pub(super) copied: Option<String>,
    pub(super) documents: u64,
    /// How many of the history's losses the user has been told of.
    losses_told: u32,
    requests: u64,
    watch: Watch,
    /// When the run's last step began. `None` before its first.
    last_step: Option<Instant>,
    /// The times and generations of the run's last second or so.
    laps: VecDeque<(Instant, BigUint)>,
    series: Series,
    work: VecDeque<Work>,
    extras: Extras,
}

impl Simulation {
    pub fn new(options: Options, shared: Arc<Shared>, backups: Option<Arc<Backups>>) -> Result<Self> {
        Ok(Self {
            shared,
            backups,
            document: Document::new(
                State::empty(&super::files::new_store(options.memory)?),
                Engine::new(options.threads)?,
            ),
            options,
            origin: Origin { name: "Untitled".into(), ..Origin::default() },
            saved: Some(0),
            copied: None,
            documents: 0,
            losses_told: 0,
            requests: 0,
            watch: Watch::default(),
            last_step: None,
            laps: VecDeque::new(),
            series: Series::default(),
            work: VecDeque::new(),
            extras: Extras::default(),
        })
    }

    pub fn run(mut self) {
        while let Some((job, control)) = self.next_job() {
            self.document.engine.insist_on_memo(self.watch.inspector);
            let outcome = match job {
                Job::Request(request) => self.serve(request, &control),
                Job::Step(count) => self.step(count, &control),
                Job::Chore => {
                    self.extras.failed =
                        self.chore(&control).is_err_and(|error| !matches!(error, Error::Cancelled));
                    Ok(())
                }
            };
            if std::mem::replace(&mut self.losses_told, self.document.history.losses) < self.losses_told {
                let what = if self.document.history.shortened {
                    "the timeline now starts later"
                } else {
                    "undo now goes back less far"
                };
                self.shared.emit(Event::Warning(format!(
                    "The memory cap has pushed out the oldest history: {what}."
                )));
            }
            let snapshot = self.snapshot(self.watch);
            let mut mailbox = self.shared.mailbox.lock();
            match outcome {
                Ok(()) | Err(Error::Cancelled) => {}
                Err(error) => mailbox.events.push(Event::Error(error.to_string())),
            }
            if mailbox.requests.is_empty() {
                self.requests = mailbox.sent;
            }
            (mailbox.activity, mailbox.snapshot) =
                (None, Some(Snapshot { requests: self.requests, ..snapshot }));
            drop(mailbox);
            (self.shared.wake)();
        }
    }

    /// Waits for something to do. `None` means that the window has gone.
    fn next_job(&mut self) -> Option<(Job, Control)> {
        let shared = Arc::clone(&self.shared);
        let mut mailbox = shared.mailbox.lock();
        let job = loop {
            if mailbox.closing {
                return None;
            }
            let running = mailbox.drive.playing && !mailbox.held;
            let news = std::mem::replace(&mut self.watch, mailbox.watch) != mailbox.watch;
            let stopped = !mailbox.drive.playing && self.last_step.take().is_some();
            if !running {
                self.laps.clear();
            }
            let due = self.last_step.map_or_else(Instant::now, |last| last + mailbox.drive.interval());
            match mailbox.requests.pop_front() {
                Some(request) => break Job::Request(request),
                None if running && due <= Instant::now() => {
                    break mailbox
                        .drive
                        .next_step(&self.document.state().generation)
                        .map_or(Job::Chore, Job::Step);
                }
                None if running => drop(shared.changed.wait_until(&mut mailbox, due)),
                None if news || stopped || self.has_chore() => break Job::Chore,
                None => shared.changed.wait(&mut mailbox),
            }
        };
        let (label, yields) = match &job {
            Job::Request(request) => (request.label(), false),
            Job::Step(_) => ("Stepping", true),
            Job::Chore => ("Sampling", true),
        };
        let control = Control::new();
        mailbox.activity = Some(Activity { label, control: control.clone(), began: Instant::now(), yields });
        Some((job, control))
    }

    fn has_chore(&self) -> bool {
        let uncounted =
            self.document.history.now().selection.is_some() && self.extras.selected_population.is_none();
        let unmeasured = self.watch.inspector && self.extras.distinct.is_none();
        !self.extras.failed
            && (uncounted || unmeasured || self.watch.plots && self.series.widest_gap().is_some())
    }

    fn chore(&mut self, control: &Control) -> Result<()> {
        if self.document.history.now().selection.is_some() && self.extras.selected_population.is_none() {
            self.extras.selected_population = Some(self.document.subject(control)?.plane.population());
        } else if self.watch.inspector && self.extras.distinct.is_none() {
            self.extras.distinct =
                Some(self.document.state().plane.tree_size()).map(|size| (size.nodes, size.leaves));
        } else if let Some(generation) = self.series.widest_gap().filter(|_| self.watch.plots) {
            let state = self.document.state_at(&generation, Stage::whole(control))?;
            self.series.record(&generation, state.plane.population());
        }
        Ok(())
    }

    fn step(&mut self, count: BigUint, control: &Control) -> Result<()> {
        let (began, generation) = (Instant::now(), self.document.state().generation.clone());
        let outcome = self.command(
            &Command::Advance { count: count.clone(), continues: self.last_step.is_some() },
            control,
        );
        let mut mailbox = self.shared.mailbox.lock();
        match outcome {
            Ok(()) => {
                mailbox.drive.record(&count, began.elapsed().as_secs_f64());
                self.last_step = Some(began);
                self.laps.push_back((began, generation));
                while self.laps.len() > 2 && self.laps[0].0.elapsed() > Duration::from_secs(1) {
                    self.laps.pop_front();
                }
            }
            Err(Error::Cancelled) => {}
            Err(Error::Limit(_)) if mailbox.drive.is_hyper() => {
                mailbox.drive.stop();
                mailbox.events.push(Event::Notice(format!(
                    "Paused: the next step would pass the limit of 2^{LIMIT_LOG2}."
                )));
                return Ok(());
            }
            Err(_) => mailbox.drive.stop(),
        }
        outcome
    }

    /// Applies a command, and keeps the plots and the backup in line with it.
    pub(super) fn command(&mut self, command: &Command, control: &Control) -> Result<()> {
        let (began, counts, usage) = (Instant::now(), self.document.engine.counts(), self.usage());
        let revision = self.document.history.now().revision;
        self.document.apply(command, control)?;
        self.extras = Extras::default();
        let now = self.document.history.now();
        if now.revision != revision {
            let undone = matches!(command, Command::Undo | Command::Redo);
            self.series.forget_from(if undone { &BigUint::ZERO } else { &now.state.generation });
        }
        self.sample(now.revision != revision);
        if matches!(command, Command::Advance { .. } | Command::GoTo { .. }) {
            let (after, crate::engine::WorkCounts { asked, computed }) =
                (self.usage(), self.document.engine.counts());
            let (asked, computed) = ((asked - counts.asked) as f64, (computed - counts.computed) as f64);
            self.work.push_back(Work {
                number: self.work.back().map_or(1, |last| last.number + 1),
                seconds: began.elapsed().as_secs_f64(),
                squares: after.squares,
                bytes: after.bytes,
                hit_rate: (asked > 0.0).then(|| (1.0 - computed / asked).max(0.0)),
                collected: after.collections > usage.collections,
            });
            self.work.drain(..self.work.len().saturating_sub(WORK_SHOWN));
        }
        self.back_up();
        Ok(())
    }

    /// Records the population now, or at every moment of the timeline.
    fn sample(&mut self, all: bool) {
        let moments = if all { self.document.history.timeline() } else { vec![self.document.history.now()] };
        moments
            .into_iter()
            .for_each(|moment| self.series.record(&moment.state.generation, moment.state.plane.population()));
    }

    /// The latest generation on the timeline that has an edit.
    fn last_edit(&self) -> Option<BigUint> {
        self.document
            .history
            .timeline()
            .iter()
            .rfind(|moment| moment.edit)
            .map(|moment| moment.state.generation.clone())
    }

    fn is_unsaved(&self) -> bool {
        self.saved != Some(self.document.history.now().revision)
    }

    pub(super) fn back_up(&self) {
        let Some(backups) = &self.backups else { return };
        let Origin { name, path, comments, .. } = &self.origin;
        let backup = || Backup::of(&self.document, name, path.as_deref(), Arc::clone(comments));
        backups.offer(
            self.is_unsaved().then(|| ((self.documents, self.document.history.now().revision), backup())),
        );
    }

    /// Puts another document in this one's place.
    pub(super) fn adopt(&mut self, mut document: Document, origin: Origin, saved: bool) {
        document.clipboard = self.document.clipboard.take();
        self.saved = saved.then_some(document.history.now().revision);
        (self.document, self.origin, self.documents) = (document, origin, self.documents + 1);
        (self.series, self.work, self.extras, self.last_step) = Default::default();
        self.sample(true);
        self.back_up();
    }

    fn serve(&mut self, request: Request, control: &Control) -> Result<()> {
        match request {
            Request::Do(command) => {
                let (before, last_edit) = (self.document.state().clone(), self.last_edit());
                self.command(&command, control)?;
                let (was, is) = (before.plane.population(), self.document.state().plane.population());
                if matches!(command, Command::SetRule(_)) && is < was {
                    self.shared.emit(Event::Warning(format!(
                        "{} cells outside the grid were removed. Undo brings them back.",
                        brief(&(was - is))
                    )));
                }
                if command.edits() && self.last_edit() < last_edit {
                    self.shared.emit(Event::Warning(
                        "This starts a new future, without the later edits. Undo brings them back.".into(),
                    ));
                }
                if matches!(command, Command::Copy | Command::Cut) {
                    self.publish_clipboard(control)?;
                }
            }
            Request::Open(source, goal) => self.open(&source, goal, control)?,
            Request::Stamp(source) => self.stamp(&source, control)?,
            Request::Paste(text) => self.paste(text, control)?,
            Request::Save(path, document) => self.save(path, document, control)?,
            Request::Export(path, export) => {
                let state = self.document.state().clone();
                let outcome = export.save(&path, &mut self.document.engine, &state, Stage::whole(control));
                self.report_export(&path, outcome)?;
            }
            Request::ExportCsv(path) => self.report_export(
                &path,
                Draft::new(&path).and_then(|draft| draft.finish(|out| self.series.write_csv(out))),
            )?,
            Request::Identify => {
                let subject = self.document.subject(control)?;
                let verdict = analysis::identify(
                    &mut self.document.engine,
                    &subject,
                    &analysis::DEFAULT_REACH.into(),
                    control,
                )?;
                self.shared.emit(Event::Identified(verdict));
            }
            Request::Explain(plane, recursion)
                if Arc::ptr_eq(plane.store(), self.document.state().plane.store()) =>
            {
                // A root gets a margin first, as it does in a step, so that its result holds the pattern.
                let level = if plane.is_same_tree(&self.document.state().plane) {
                    plane.level() + 1
                } else {
                    plane.level()
                };
                let padded = |builder: &mut Builder| {
                    Ok(plane.square_in(builder)?.padded(builder, level)?.pinned(builder))
                };
                let node =
                    State { plane: plane.store().build(control, padded)?, ..self.document.state().clone() };
                self.shared.emit(Event::Explained(Walk::new(
                    &mut self.document.engine,
                    &node,
                    recursion,
                    control,
                )?));
            }
            // The node is from a document that has since been closed.
            Request::Explain(..) => {}
            Request::SetMemory(bytes) => {
                self.options.memory = bytes;
                self.document.state().plane.store().lock(control).set_limit(bytes)?;
                if self.usage().limit < bytes {
                    self.shared.emit(Event::Notice(
                        "So large a cap applies in full from the next pattern that is opened.".into(),
                    ));
                }
            }
        }
        Ok(())
    }

    fn usage(&self) -> Usage {
        self.document.state().plane.store().usage()
    }

    pub fn snapshot(&mut self, watch: Watch) -> Snapshot {
        let (history, state) = (&self.document.history, self.document.state());
        let timeline = history.timeline();
        let generation = |index: usize| timeline[index].state.generation.clone();
        let edits = (1..timeline.len()).filter(|&i| timeline[i].edit).map(generation).collect();
        let speed_log2 = match (self.laps.front(), self.laps.back()) {
            (Some(first), Some(last)) if first.1 < last.1 => {
                Some(log2(&(&last.1 - &first.1)) - (last.0 - first.0).as_secs_f64().log2())
            }
            _ => None,
        };
        Snapshot {
            document: self.documents,
            revision: history.now().revision,
            requests: self.requests,
            origin: self.origin.clone(),
            state: state.clone(),
            population: state.plane.population(),
            selection: history.now().selection.clone(),
            selected_population: self.extras.selected_population.clone(),
            ghost: self.document.ghost.clone(),
            span: Span {
                first: generation(0),
                last: generation(timeline.len() - 1),
                edits,
                shortened: history.shortened,
            },
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            unsaved: self.is_unsaved(),
            usage: self.usage(),
            speed_log2,
            series: if watch.plots { self.series.clone() } else { Series::default() },
            work: if watch.plots { self.work.iter().copied().collect() } else { Vec::new() },
            recent: if watch.inspector { Entry::recent(&self.document.engine, state) } else { Vec::new() },
            distinct: self.extras.distinct,
        }
    }
}
