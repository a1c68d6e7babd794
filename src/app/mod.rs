//! The window: a canvas, the bars around it, and the panels that fold away.

mod actions;
mod canvas;
mod catalogue;
mod dialogs;
mod files;
mod keys;
mod look;
mod panels;
mod perform;
mod screen;
mod settings;
mod shell;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use shell::run;

use crate::analysis::Verdict;
use crate::editor::{Command, PasteMode};
use crate::error::Result;
use crate::library::Bundled;
use crate::options::Options;
use crate::worker::{Abandoned, Event, Request, Snapshot, Source, Watch, Worker};
use actions::Tool;
use canvas::Canvas;
use dialogs::{Dialog, Dialogs};
use files::Files;
use panels::{Inspector, Library, Notices, Plots, Severity, Timeline};
use settings::Stored;
use view::{Tracking, View};

/// Makes the event loop draw a frame, from any thread.
type Waker = Arc<dyn Fn() + Send + Sync>;

struct App {
    context: egui::Context,
    wake: Waker,
    worker: Worker,
    /// What is on show.
    snapshot: Snapshot,
    settings: Stored,
    view: View,
    canvas: Canvas,
    tool: Tool,
    paste_mode: PasteMode,
    dialogs: Dialogs,
    files: Files,
    notices: Notices,
    timeline: Timeline,
    library: Library,
    plots: Plots,
    inspector: Inspector,
    verdict: Option<Verdict>,
    /// The step that the first run from the start had, for Reset.
    first_step: Option<num_bigint::BigUint>,
    first_view: Option<crate::render::Camera>,
    /// The hint for a start with no file.
    welcoming: bool,
    /// An edit has been sent that the snapshot does not have yet.
    editing: bool,
    /// These three are for the shell.
    buffer_scale: f32,
    wants_clipboard: bool,
    quitting: bool,
}

impl App {
    fn new(source: Option<Source>, wake: Waker) -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "lightcone");
        let (settings, notice) =
            Stored::load(folders.as_ref().map(|folders| folders.config_dir().join("settings.json")));
        let recovery = folders.map(|folders| folders.data_local_dir().join("recovery"));
        let (abandoned, notices) = recovery.as_deref().map(Abandoned::find).unwrap_or_default();
        let mut options = Options::default();
        options.memory = settings.now.memory.map_or(options.memory, |bytes| bytes.max(1 << 20));
        let waker = Arc::clone(&wake);
        let (worker, snapshot) = Worker::start(options, recovery, move || waker())?;

        let context = egui::Context::default();
        look::apply(&context, settings.now.light);
        let mut app = Self {
            context,
            library: Library::new(Arc::clone(&wake)),
            wake,
            worker,
            snapshot,
            settings,
            view: View::default(),
            canvas: Canvas::default(),
            tool: Tool::Draw,
            paste_mode: PasteMode::default(),
            dialogs: Dialogs::default(),
            files: Files::default(),
            notices: Notices::default(),
            timeline: Timeline::default(),
            plots: Plots::default(),
            inspector: Inspector::default(),
            verdict: None,
            first_step: None,
            first_view: None,
            welcoming: source.is_none(),
            editing: false,
            buffer_scale: 1.0,
            wants_clipboard: false,
            quitting: false,
        };
        notice.into_iter().chain(notices).for_each(|notice| app.notices.add(Severity::Warning, &notice));
        app.worker
            .send(Request::Open(source.unwrap_or_else(|| Bundled::named("gosper-glider-gun").into()), None));
        if !abandoned.is_empty() {
            app.dialogs.open(Dialog::Recovery(abandoned));
        }
        Ok(app)
    }

    fn title(&self) -> String {
        format!("{}{} – lightcone", if self.snapshot.unsaved { "*" } else { "" }, self.snapshot.origin.name)
    }

    /// Whether keys are for a box or a menu, and not for the canvas.
    fn wants_keys(&self) -> bool {
        let focused = self.context.memory(|memory| memory.focused());
        let typing = focused.is_some_and(|id| egui::TextEdit::load_state(&self.context, id).is_some());
        typing || self.dialogs.is_open() || egui::Popup::is_any_open(&self.context)
    }

    fn is_box_opening(&self) -> bool {
        self.dialogs.is_opening()
    }

    fn command(&mut self, command: Command) {
        self.editing |= command.edits();
        self.worker.send(Request::Do(command));
    }

    fn take_news(&mut self) {
        let (snapshot, events) = self.worker.news();
        if let Some(snapshot) = snapshot {
            let old = std::mem::replace(&mut self.snapshot, snapshot);
            if old.document != self.snapshot.document {
                (self.view.opening, self.view.tracking) =
                    (true, if self.worker.drive().is_hyper() { Tracking::Fit } else { Tracking::Off });
                (self.first_step, self.first_view, self.verdict) = (None, None, None);
                self.welcoming &= self.snapshot.document == 1;
                self.inspector.forget();
                // Unmapping a large store takes a while.
                std::thread::spawn(move || drop(old));
            } else if old.revision != self.snapshot.revision {
                self.verdict = None;
                let grid = self.snapshot.state.rule.grid();
                self.view.opening |= grid.is_some() && grid != old.state.rule.grid();
            }
            self.editing &= !self.worker.is_current(&self.snapshot);
        }
        for event in events {
            match event {
                Event::Opened(path) => path.into_iter().for_each(|path| self.settings.now.add_recent(path)),
                Event::Saved(path) => self.saved(path),
                Event::Copied(text) => self.context.copy_text(text),
                Event::Identified(verdict) => self.verdict = Some(verdict),
                Event::Explained(walk) => self.inspector.show_walk(walk),
                Event::Notice(text) => self.notices.add(Severity::Notice, &text),
                Event::Warning(text) => self.notices.add(Severity::Warning, &text),
                Event::Error(text) => self.notices.add(Severity::Error, &look::sentence(&text)),
            }
        }
    }

    /// One pass of the interface.
    fn update(&mut self) {
        let (context, menu_was_open) = (&self.context.clone(), egui::Popup::is_any_open(&self.context));
        self.take_news();
        self.take_chosen_file();
        self.bars(context);
        self.status_line(context);
        self.library_panel(context);
        self.inspector_panel(context);
        self.plots_panel(context);
        self.timeline_panel(context);
        self.canvas_panel(context, menu_was_open);
        self.cards(context);
        self.dialog(context);

        self.worker.watch(Watch { plots: self.plots.open, inspector: self.inspector.open });
        if let Some(notice) = self.settings.save_choices() {
            self.notices.add(Severity::Warning, &notice);
        }
        // The worker sends no news in the middle of a job, but its progress must be shown.
        if self.worker.drive().playing || !self.worker.is_current(&self.snapshot) {
            context.request_repaint_after(Duration::from_millis(250));
        }
    }
}

impl From<&Bundled> for Source {
    fn from(pattern: &Bundled) -> Self {
        Self::Text(pattern.name().into(), pattern.text.into())
    }
}
