//! What belongs to one tab, and the actions that need nothing else.

use num_bigint::BigUint;
use num_traits::One;

use super::action::TabAction;
use super::panels::Scrubbing;
use super::pointer::Pointer;
use super::settings::RememberedTab;
use super::view::{Tracking, View, ZOOM_ROUNDING};
use crate::analysis::Verdict;
use crate::document::{DocumentId, Request, Snapshot};
use crate::editor::{Command, UndoGroup};
use crate::geom::{Point, Rect};
use crate::library::Bundled;
use crate::render::Camera;
use crate::worker::{DocumentHandle, Drive};

/// How many pixels an arrow key moves the view.
const PAN_STEP: f64 = 64.0;

/// How things were when time first moved from the start. Reset goes back to this.
#[derive(Clone)]
struct Start {
    step: BigUint,
    camera: Camera,
}

pub struct Tab {
    pub document: DocumentHandle,
    /// What is on show. It may lag behind the messages that have been sent.
    pub snapshot: Snapshot,
    pub view: View,
    pub pointer: Pointer,
    pub scrubbing: Option<Scrubbing>,
    pub verdict: Option<Verdict>,
    /// The bundled pattern that it began as.
    pub bundled: Option<&'static Bundled>,
    start: Option<Start>,
}

impl Tab {
    pub fn new(document: DocumentHandle, snapshot: Snapshot) -> Self {
        Self {
            document,
            snapshot,
            view: View::default(),
            pointer: Pointer::default(),
            scrubbing: None,
            verdict: None,
            bundled: None,
            start: None,
        }
    }

    pub fn id(&self) -> DocumentId {
        self.document.id()
    }

    /// Takes the view and the speed of the tab that this one is a copy of.
    pub fn imitate(&mut self, original: &Self) {
        self.view = original.view.clone();
        self.start.clone_from(&original.start);
        let mut copy = original.document.drive();
        copy.pause();
        copy.is_held = false;
        self.document.steer(|drive| *drive = copy);
    }

    /// How the next start can open it again, if it can.
    pub fn remembered(&self) -> Option<RememberedTab> {
        let file = self.snapshot.path.clone().map(RememberedTab::File);
        file.or_else(|| Some(RememberedTab::Bundled(self.bundled?.stem.into())))
    }

    pub fn update(&mut self, snapshot: Snapshot) {
        if snapshot.revision != self.snapshot.revision {
            self.verdict = None;
            let grid = snapshot.state.rule.grid();
            self.view.wants_fit |= grid.is_some() && grid != self.snapshot.state.rule.grid();
        }
        self.snapshot = snapshot;
    }

    /// Whether the user is in the middle of a drag.
    pub fn is_in_use(&self) -> bool {
        self.pointer.is_busy() || self.scrubbing.is_some()
    }

    /// Another tab is coming to the front.
    pub fn hide(&mut self) {
        self.pointer.leave();
        self.scrubbing = None;
        self.document.steer(|drive| {
            drive.pause();
            drive.is_held = false;
        });
    }

    pub fn pause(&self) {
        self.document.steer(Drive::pause);
    }

    pub fn pause_and_request(&self, request: impl Into<Request>) {
        self.pause();
        self.document.request(request);
    }

    /// Sends a command. One that moves in time pauses the run first.
    pub fn apply(&mut self, command: Command, group: UndoGroup) {
        if command.is_travel() || matches!(command, Command::Undo | Command::Redo) {
            self.note_start();
            self.pause();
        }
        self.document.request(Request::Do(command, group));
    }

    /// Sends a command that is an undo step of its own.
    fn command(&mut self, command: Command) {
        self.apply(command, UndoGroup::unique());
    }

    /// Time is about to move. If it is at the start, this is what Reset will bring back.
    fn note_start(&mut self) {
        let drive = self.document.drive();
        let is_at_start = self.snapshot.state.generation == self.snapshot.span.first;
        if is_at_start && self.document.is_idle() && !drive.is_playing() {
            self.start = Some(Start { step: drive.step().clone(), camera: self.view.camera.clone() });
        }
    }

    pub fn perform(&mut self, action: TabAction) {
        use TabAction::*;
        let drive = self.document.drive();
        let zoom = self.view.camera.zoom();
        match action {
            Save => self.pause_and_request(Request::Save { accepted: Vec::new() }),
            Undo => self.command(Command::Undo),
            Redo => self.command(Command::Redo),
            Cut => self.document.request(Request::Cut),
            Copy => self.document.request(Request::Copy),
            SelectAll => self.command(Command::SelectAll),
            Deselect => self.command(Command::Select(None)),
            Shrink => self.command(Command::ShrinkSelection),
            ClearInside => self.command(Command::ClearInside),
            ClearOutside => self.command(Command::ClearOutside),
            ToggleHistory => self.command(Command::ToggleHistory),
            ClearEnvelope => self.command(Command::ClearEnvelope),
            AdvancePiece => self.command(Command::AdvancePiece),
            Transform(symmetry) => self.command(Command::Transform(symmetry)),
            Nudge(x, y) if self.snapshot.ghost.is_some() => {
                self.pointer.nudge = &self.pointer.nudge + &Point::new(x, y)
            }
            Nudge(x, y) => self.command(Command::MoveSelection(Point::new(x, y))),

            Play | Generation if drive.is_playing() => self.pause(),
            Play => {
                self.note_start();
                self.document.steer(Drive::play);
            }
            Hyperspeed => self.toggle_hyperspeed(&drive),
            Generation => self.command(Command::Advance(BigUint::one())),
            Step => self.command(Command::Advance(drive.step().clone())),
            BackOne => self.command(Command::Back(BigUint::one())),
            BackStep => self.command(Command::Back(drive.step().clone())),
            Reset => self.reset(),
            Faster => self.document.steer(Drive::faster),
            Slower => self.document.steer(Drive::slower),

            Fit => self.view.fit(self.snapshot.state.extent()),
            FitSelection if self.snapshot.selection.is_none() => {}
            FitSelection => self.view.fit(self.snapshot.selection.clone()),
            AutoFit if self.view.tracking == Tracking::Fit => self.view.tracking = Tracking::Off,
            AutoFit => {
                self.view.tracking = Tracking::Fit;
                self.view.fit(self.snapshot.state.extent());
            }
            Follow if matches!(self.view.tracking, Tracking::Follow(_)) => self.view.tracking = Tracking::Off,
            Follow => self.follow(),
            Origin => self.view.steer(|camera, _| camera.centre_on(&Rect::new(Point::default(), 1u8, 1u8))),
            ZoomIn => self.view.set_zoom((zoom + ZOOM_ROUNDING).floor() + 1.0),
            ZoomOut => self.view.set_zoom((zoom - ZOOM_ROUNDING).ceil() - 1.0),
            CellSize(log2) => self.view.set_zoom(log2.into()),
            Pan(x, y) => self.view.steer(|camera, _| camera.pan([x, y].map(|way| f64::from(way) * PAN_STEP))),
            Identify => self.pause_and_request(Request::Identify),
        }
    }

    fn toggle_hyperspeed(&mut self, drive: &Drive) {
        self.note_start();
        // Someone who has zoomed in on a part is left there.
        let shows_all = self.snapshot.state.plane.bounds().is_none_or(|bounds| self.view.shows(&bounds));
        if shows_all && self.view.tracking == Tracking::Off && !drive.is_hyperspeed() {
            self.view.tracking = Tracking::Fit;
        }
        self.document.steer(Drive::toggle_hyperspeed);
    }

    fn reset(&mut self) {
        self.pause_and_request(Command::Reset);
        if let Some(Start { step, camera }) = self.start.clone() {
            self.document.steer(|drive| drive.set_step(step));
            self.view.steer(|own, _| *own = camera);
            self.view.tracking = Tracking::Off;
        }
    }

    /// Follows the spaceship that was last identified, or else the whole pattern.
    fn follow(&mut self) {
        let identified = self.verdict.as_ref().map(|verdict| verdict.behaviour.clone());
        let ship = identified.filter(|behaviour| behaviour.speed().is_some());
        let selected_ship = self.snapshot.selection.clone().filter(|_| ship.is_some());
        if let Some(subject) = selected_ship.or_else(|| self.snapshot.state.plane.bounds()) {
            self.view.steer(|camera, _| camera.centre_on(&subject));
        }
        self.view.tracking = Tracking::Follow(ship);
    }
}
