//! What the pointer does on a tab's canvas.

use egui::{CursorIcon, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Vec2, vec2};

use super::action::Tool;
use super::intent::Intent;
use super::scene::Scene;
use super::view::View;
use crate::editor::{Clip, Command, Pen, UndoGroup};
use crate::geom::{Point, Rect};
use crate::state::State;

/// Doublings of the zoom for one line of a wheel, and for one point of a trackpad's scrolling.
const ZOOM_PER_LINE: f64 = 0.25;
const ZOOM_PER_POINT: f64 = 0.01;
const POINTS_PER_LINE: f32 = 40.0;

enum Motion {
    Pan {
        last: Pos2,
    },
    Stroke {
        first: Point,
        last: Point,
        state: u8,
    },
    Select {
        corner: Point,
    },
    /// Moves the selection, which is held at this cell.
    Move {
        held: Point,
    },
}

/// What happens between the press of a button and its release.
struct Gesture {
    motion: Motion,
    button: PointerButton,
    /// All of its commands are one step for undo.
    group: UndoGroup,
    /// The pointer has left the cell that it began on.
    has_moved: bool,
}

#[derive(Default)]
pub struct Pointer {
    gesture: Option<Gesture>,
    /// Where it is, while that is on the canvas.
    pub position: Option<Pos2>,
    /// Where it last was on the canvas. The ghost hangs there.
    last_position: Option<Pos2>,
    /// How far keys have moved the ghost from there.
    pub nudge: Point,
}

/// The pointer's surroundings during one frame.
pub struct Canvas<'a> {
    pub scene: &'a Scene<'a>,
    pub view: &'a mut View,
    pub intents: &'a mut Vec<Intent>,
    /// Where the inspector's tool has been clicked.
    pub picked: Option<Point>,
}

impl Canvas<'_> {
    /// The tool that the left button is just now.
    fn tool(&self, modifiers: Modifiers) -> Tool {
        match self.scene.choices.tool {
            _ if modifiers.shift => Tool::Select,
            Tool::Draw if modifiers.alt && self.scene.snapshot.state.rule.states() > 2 => Tool::Eyedropper,
            Tool::Draw if !self.view.shows_single_cells() => Tool::Pan,
            tool => tool,
        }
    }

    /// Whether a drag from here would move the selection.
    fn would_move(&self, point: Pos2, modifiers: Modifiers) -> bool {
        let selection = self.scene.snapshot.selection.as_ref();
        !(modifiers.shift || modifiers.alt)
            && matches!(self.scene.choices.tool, Tool::Select | Tool::Draw)
            && selection.is_some_and(|rect| rect.contains(&self.view.cell(point)))
    }

    /// Puts one cell in the pen's state, or clears it if it is in that already. Returns its new state.
    fn toggle(&mut self, cell: &Point, group: UndoGroup) -> u8 {
        let State { plane, rule, .. } = &self.scene.snapshot.state;
        let pen = self.scene.choices.pen_under(rule);
        let state = if plane.state_at(cell) == pen { 0 } else { pen };
        let dot = Command::Draw { from: cell.clone(), to: cell.clone(), state, pen: Pen::Add };
        self.intents.push(Intent::Do(dot, group));
        state
    }

    /// A trackpad's points pan, and a wheel's lines do as the settings say. With Ctrl, both zoom.
    fn scroll(&mut self, at: Pos2, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) {
        let is_trackpad = unit == MouseWheelUnit::Point;
        let (points_per_unit, zoom_per_unit) =
            if is_trackpad { (1.0, ZOOM_PER_POINT) } else { (POINTS_PER_LINE, ZOOM_PER_LINE) };
        let zooms = modifiers.command || !(is_trackpad || self.scene.settings.wheel_pans);
        let pan = if zooms { vec2(delta.x, 0.0) } else { delta };
        if pan != Vec2::ZERO && !modifiers.command {
            self.view.drag(pan * points_per_unit);
        }
        if zooms && delta.y != 0.0 {
            self.view.zoom_at(at, f64::from(delta.y) * zoom_per_unit);
        }
    }
}

impl Pointer {
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    /// Ends any gesture, with no more effect.
    pub fn leave(&mut self) {
        self.gesture = None;
        self.position = None;
    }

    /// The ghost, in its place under the pointer.
    pub fn placed(&self, ghost: &Clip, view: &View) -> Clip {
        let point =
            self.last_position.filter(|point| view.rect.contains(*point)).unwrap_or(view.rect.center());
        ghost.centred_on(&(&view.cell(point) + &self.nudge))
    }

    /// Takes the events themselves, and not egui's summary of them, so that no part of a quick stroke is
    /// lost. `is_exposed` says whether a point is on the canvas with nothing over it.
    pub fn follow(
        &mut self,
        context: &egui::Context,
        is_exposed: impl Fn(Pos2) -> bool,
        canvas: &mut Canvas,
    ) {
        self.position = context.pointer_latest_pos().filter(|point| is_exposed(*point));
        self.last_position = self.position.or(self.last_position);
        if canvas.scene.snapshot.ghost.is_none() {
            self.nudge = Point::default();
        }
        let (events, held) = context.input(|input| (input.events.clone(), input.modifiers));
        for event in events {
            match (event, self.position) {
                (Event::PointerButton { pos, button, pressed: true, modifiers }, _) if is_exposed(pos) => {
                    self.press(pos, button, modifiers, canvas);
                }
                (Event::PointerButton { button, pressed: false, .. }, _) => {
                    self.release(Some(button), canvas)
                }
                (Event::WindowFocused(false), _) => self.release(None, canvas),
                (Event::PointerMoved(pos), _) => self.drag(pos, held, canvas),
                (Event::MouseWheel { unit, delta, modifiers }, Some(at)) => {
                    canvas.scroll(at, unit, delta, modifiers)
                }
                (Event::Zoom(factor), Some(at)) => canvas.view.zoom_at(at, f64::from(factor).log2()),
                _ => {}
            }
        }
        if let Some(position) = self.position {
            context.set_cursor_icon(self.cursor(position, held, canvas));
        }
    }

    fn cursor(&self, position: Pos2, modifiers: Modifiers, canvas: &Canvas) -> CursorIcon {
        match self.gesture.as_ref().map(|gesture| &gesture.motion) {
            Some(Motion::Pan { .. }) => CursorIcon::Grabbing,
            Some(Motion::Move { .. }) => CursorIcon::Move,
            _ if canvas.scene.snapshot.ghost.is_some() => CursorIcon::Default,
            None if canvas.would_move(position, modifiers) => CursorIcon::Move,
            _ => match canvas.tool(modifiers) {
                Tool::Pan => CursorIcon::Grab,
                Tool::Inspect | Tool::Eyedropper => CursorIcon::PointingHand,
                Tool::Draw | Tool::Select => CursorIcon::Crosshair,
            },
        }
    }

    fn press(&mut self, point: Pos2, button: PointerButton, modifiers: Modifiers, canvas: &mut Canvas) {
        if self.is_busy() {
            return;
        }
        let cell = canvas.view.cell(point);
        let group = UndoGroup::unique();
        let motion = match canvas.tool(modifiers) {
            _ if button != PointerButton::Primary => Motion::Pan { last: point },
            _ if canvas.scene.snapshot.ghost.is_some() => {
                let mode = canvas.scene.choices.paste_mode;
                canvas.intents.push(Command::PlaceGhost { centre: &cell + &self.nudge, mode }.into());
                return;
            }
            _ if canvas.would_move(point, modifiers) => {
                canvas.intents.push(Intent::Hold(true));
                Motion::Move { held: cell }
            }
            Tool::Pan => Motion::Pan { last: point },
            Tool::Select => Motion::Select { corner: cell },
            Tool::Eyedropper => {
                canvas.intents.push(Intent::SetPen(canvas.scene.snapshot.state.plane.state_at(&cell)));
                return;
            }
            Tool::Inspect => {
                canvas.picked = Some(cell);
                return;
            }
            Tool::Draw => {
                // A run waits for the stroke, which so belongs to one generation.
                canvas.intents.push(Intent::Hold(true));
                let state = canvas.toggle(&cell, group);
                Motion::Stroke { first: cell.clone(), last: cell, state }
            }
        };
        self.gesture = Some(Gesture { motion, button, group, has_moved: false });
    }

    fn drag(&mut self, point: Pos2, modifiers: Modifiers, canvas: &mut Canvas) {
        let Some(Gesture { motion, group, has_moved, .. }) = &mut self.gesture else { return };
        let cell = canvas.view.cell(point);
        let command = match motion {
            Motion::Pan { last } => {
                canvas.view.drag(point - *last);
                *last = point;
                return;
            }
            Motion::Stroke { first, last, state } if *last != cell && canvas.view.shows_single_cells() => {
                let (from, pen) =
                    if modifiers.shift { (first.clone(), Pen::Replace) } else { (last.clone(), Pen::Add) };
                last.clone_from(&cell);
                Command::Draw { from, to: cell, state: *state, pen }
            }
            Motion::Select { corner } if *has_moved || *corner != cell => {
                Command::Select(Some(Rect::spanning(corner, &cell)))
            }
            Motion::Move { held } if *held != cell => {
                let by = &cell - held;
                *held = cell;
                Command::MoveSelection(by)
            }
            _ => return,
        };
        *has_moved = true;
        canvas.intents.push(Intent::Do(command, *group));
    }

    /// Ends the gesture of one button, or of any.
    fn release(&mut self, button: Option<PointerButton>, canvas: &mut Canvas) {
        let is_its_button = |gesture: &mut Gesture| button.is_none_or(|button| button == gesture.button);
        let Some(gesture) = self.gesture.take_if(is_its_button) else { return };
        // A click that drags nowhere draws one cell, or drops the selection.
        match gesture.motion {
            _ if gesture.has_moved => {}
            Motion::Move { held } if canvas.tool(Modifiers::NONE) == Tool::Draw => {
                canvas.toggle(&held, gesture.group);
            }
            Motion::Move { .. } | Motion::Select { .. } => canvas.intents.push(Command::Select(None).into()),
            Motion::Pan { .. } | Motion::Stroke { .. } => {}
        }
        canvas.intents.push(Intent::Hold(false));
    }
}
