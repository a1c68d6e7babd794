//! What each action does, and when it is available.

use num_bigint::BigUint;
use num_traits::One;

use super::actions::{Action, Tool};
use super::dialogs::Dialog;
use super::files::{Next, Purpose};
use super::view::Tracking;
use super::{App, catalogue, look};
use crate::editor::{Command, PasteMode};
use crate::geom::{Point, Rect, pow2};
use crate::library::Bundled;
use crate::worker::{Drive, Request, Source};

impl App {
    /// For greying out. A key is not held to this, since the snapshot may lag behind the last key.
    pub(super) fn is_available(&self, action: Action) -> bool {
        use Action::*;
        let snapshot = &self.snapshot;
        match action {
            Undo => snapshot.can_undo,
            Redo => snapshot.can_redo,
            Cut | Copy | Deselect | Shrink | ClearInside | ClearOutside | Fill | FitSelection => {
                snapshot.selection.is_some()
            }
            AdvancePiece | Transform(_) | Nudge(..) => {
                snapshot.selection.is_some() || snapshot.ghost.is_some()
            }
            BackOne | BackStep => snapshot.state.generation > snapshot.span.first,
            _ => true,
        }
    }

    /// Whether an action that is a choice or a switch is on.
    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        let settings = &self.settings.now;
        Some(match action {
            Action::Use(tool) => self.tool == tool,
            Action::AutoFit => self.view.tracking == Tracking::Fit,
            Action::Follow => matches!(self.view.tracking, Tracking::Follow(_)),
            Action::GridLines => settings.grid_lines,
            Action::Shade(shading) => settings.shading == shading,
            Action::Coarseness(coarseness) => settings.coarseness == coarseness,
            Action::LightTheme => settings.light,
            Action::Library => self.library.open,
            Action::Plots => self.plots.open,
            Action::Inspector => self.inspector.open,
            _ => return None,
        })
    }

    /// Whether both side panels are open in a window that has room for only one.
    fn is_cramped(&self) -> bool {
        self.library.open && self.inspector.open && self.context.content_rect().width() < 1000.0
    }

    pub(super) fn pause(&self) {
        self.worker.steer(Drive::pause);
    }

    /// Notes the step and the view that Reset goes back to, if time is about to move from the start.
    pub(super) fn before_moving(&mut self) {
        if self.snapshot.state.generation == self.snapshot.span.first
            && self.worker.is_current(&self.snapshot)
            && !self.worker.drive().playing
        {
            (self.first_step, self.first_view) =
                (Some(self.worker.drive().step), Some(self.view.camera.clone()));
        }
    }

    /// Pauses, and moves in time.
    pub(super) fn travel(&mut self, command: Command) {
        self.before_moving();
        self.pause();
        self.command(command);
    }

    pub(super) fn perform(&mut self, action: Action) {
        use Action::*;
        let step = self.worker.drive().step;
        match action {
            New => self.open(Source::Empty, None),
            Open => self.choose_file(Purpose::Open),
            OpenPath => self.type_path(Purpose::Open),
            OpenClipboard | Paste => {
                (self.wants_clipboard, self.files.opens_clipboard) = (true, action == OpenClipboard)
            }
            Soup => self.open(Source::Soup { density: 0.375, seed: fastrand::u64(..) }, None),
            Billion => self.open(Bundled::named("row-of-2-20").into(), Some(pow2(19))),
            Galaxy => match catalogue::galaxy() {
                Some(path) => self.open(Source::File(path), None),
                None => self.dialogs.open(Dialog::MorePatterns),
            },
            Save => self.save(),
            SaveAs => self.choose_file(Purpose::Save),
            SavePath => self.type_path(Purpose::Save),
            Export => self.dialogs.open(self.export_dialog()),
            Info => self.dialogs.open(Dialog::Info),
            MorePatterns => self.dialogs.open(Dialog::MorePatterns),
            Memory => self.dialogs.open(Dialog::Memory(format!("{}M", self.snapshot.usage.limit >> 20))),
            Help => self.dialogs.open(Dialog::Help),
            Quit => self.leave(Next::Quit),

            Undo => self.travel(Command::Undo),
            Redo => self.travel(Command::Redo),
            Cut => self.command(Command::Cut),
            Copy => self.command(Command::Copy),
            NextPasteMode => self.paste_mode = PasteMode::ALL[(self.paste_mode as usize + 1) % 4],
            Use(tool) => {
                (self.tool, self.inspector.open) = (tool, self.inspector.open || tool == Tool::Inspect)
            }
            Rule => self.dialogs.open(Dialog::Rule(self.snapshot.state.rule.to_string())),
            SelectAll => self.command(Command::SelectAll),
            Deselect => self.command(Command::Select(None)),
            Shrink => self.command(Command::ShrinkSelection),
            ClearInside => self.command(Command::ClearInside),
            ClearOutside => self.command(Command::ClearOutside),
            Fill => self.dialogs.open(Dialog::Fill(self.dialogs.last_density.clone().unwrap_or("50".into()))),
            AdvancePiece => self.command(Command::AdvancePiece),
            Transform(symmetry) => self.command(Command::Transform(symmetry)),
            Nudge(x, y) if self.snapshot.ghost.is_some() => {
                self.canvas.nudge = &self.canvas.nudge + &Point::new(x, y)
            }
            Nudge(x, y) => self.command(Command::MoveSelection { by: Point::new(x, y), continues: false }),

            Play | Generation if self.worker.drive().playing => self.pause(),
            Play => {
                self.before_moving();
                self.worker.steer(|drive| drive.playing = true);
            }
            Hyperspeed => {
                self.before_moving();
                // Someone who has zoomed in on a part is left there.
                let whole = self.snapshot.state.plane.bounds().is_none_or(|bounds| self.view.shows(&bounds));
                if whole && self.view.tracking == Tracking::Off && !self.worker.drive().is_hyper() {
                    self.view.tracking = Tracking::Fit;
                }
                self.worker.steer(Drive::toggle_hyper);
            }
            Stop if self.worker.cancel() => {}
            Stop if self.snapshot.ghost.is_some() => self.command(Command::DropGhost),
            Stop => (self.notices, self.verdict) = Default::default(),
            Generation => self.travel(Command::Advance { count: BigUint::one(), continues: false }),
            Step => self.travel(Command::Advance { count: step, continues: false }),
            BackOne => self.travel(Command::Back(BigUint::one())),
            BackStep => self.travel(Command::Back(step)),
            GoTo => self.dialogs.open(Dialog::GoTo(self.snapshot.state.generation.to_string())),
            Reset => {
                self.pause();
                self.command(Command::Reset);
                if let (Some(step), Some(camera)) = (self.first_step.clone(), self.first_view.clone()) {
                    self.worker.steer(|drive| drive.set_step(step));
                    self.view.steer(|own, _| *own = camera);
                    self.view.tracking = Tracking::Off;
                }
            }
            Faster => self.worker.steer(Drive::faster),
            Slower => self.worker.steer(Drive::slower),
            SetStep => self.dialogs.open(Dialog::Step(step.to_string())),

            Fit => self.view.fit(self.snapshot.state.extent()),
            FitSelection => {
                self.snapshot.selection.clone().into_iter().for_each(|rect| self.view.fit(Some(rect)))
            }
            AutoFit | Follow if self.is_on(action) == Some(true) => self.view.tracking = Tracking::Off,
            AutoFit => {
                self.view.tracking = Tracking::Fit;
                self.view.fit(self.snapshot.state.extent());
            }
            Follow => {
                let ship = self
                    .verdict
                    .as_ref()
                    .map(|verdict| verdict.kind.clone())
                    .filter(|kind| kind.speed().is_some());
                let subject = self
                    .snapshot
                    .selection
                    .clone()
                    .filter(|_| ship.is_some())
                    .or_else(|| self.snapshot.state.plane.bounds());
                subject.iter().for_each(|subject| self.view.steer(|camera, _| camera.centre_on(subject)));
                self.view.tracking = Tracking::Follow(ship);
            }
            Origin => self.view.steer(|camera, _| camera.centre_on(&Rect::new(Point::default(), 1u8, 1u8))),
            ZoomIn => self.view.set_zoom((self.view.camera.zoom() + 1e-6).floor() + 1.0),
            ZoomOut => self.view.set_zoom((self.view.camera.zoom() - 1e-6).ceil() - 1.0),
            CellSize(log2) => self.view.set_zoom(log2.into()),
            Pan(x, y) => self.view.steer(|camera, _| camera.pan([x, y].map(|way| f64::from(way) * 64.0))),
            GridLines => self.settings.now.grid_lines ^= true,
            Shade(shading) => self.settings.now.shading = shading,
            Coarseness(coarseness) => self.settings.now.coarseness = coarseness,
            LightTheme => {
                self.settings.now.light ^= true;
                look::apply(&self.context, self.settings.now.light);
            }

            Library => {
                self.library.open ^= true;
                if self.inspector.open && self.is_cramped() {
                    self.perform(Inspector);
                }
            }
            Plots => self.plots.open ^= true,
            Inspector => {
                self.inspector.open ^= true;
                self.library.open &= !self.is_cramped();
                if self.inspector.open || self.tool == Tool::Inspect {
                    self.tool = if self.inspector.open { Tool::Inspect } else { Tool::Draw };
                }
            }
            Identify => {
                self.pause();
                self.worker.send(Request::Identify);
            }
        }
        self.context.request_repaint();
    }
}
