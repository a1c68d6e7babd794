//! The canvas: what the pointer does on it, and what is drawn in it.

use egui::{
    CentralPanel, Color32, Context, CursorIcon, Event, Frame, Modifiers, MouseWheelUnit, PointerButton, Pos2,
    Stroke, StrokeKind, Ui,
};

use super::actions::Tool;
use super::{App, look};
use crate::editor::{Clip, Command, Pen};
use crate::geom::{Point, Rect};
use crate::render::{Camera, Raster, Size, Style, Target};
use crate::tree::Plane;

/// Doublings of the zoom for one line of the wheel.
const ZOOM_PER_LINE: f64 = 0.25;

enum Gesture {
    Pan(Pos2),
    Stroke {
        first: Point,
        last: Point,
        alive: bool,
    },
    /// The first corner, and whether the pointer has left it.
    Select(Point, bool),
    /// Where the selection is held, and whether it has moved yet.
    Move(Point, bool),
}

/// All that decides the picture, so that an unchanged one is not drawn again.
struct Painted {
    /// The backdrop, and the corner and size of the cells within it.
    layout: (Color32, [Size; 2]),
    planes: [Option<Plane>; 2],
    rest: (Camera, Style, crate::rule::Rule),
}

#[derive(Default)]
pub struct Canvas {
    /// The gesture under way, and the button that ends it.
    gesture: Option<(Gesture, PointerButton)>,
    /// The pointer, while it is over the canvas.
    pub pointer: Option<Pos2>,
    /// Where the pointer last was on the canvas, and how far keys have moved the ghost from there.
    parked: Option<Pos2>,
    pub nudge: Point,
    raster: Raster,
    painted: Option<Painted>,
}

impl App {
    pub(super) fn canvas_panel(&mut self, context: &Context, menu_was_open: bool) {
        CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
            (self.view.rect, self.view.scale) =
                (ui.max_rect(), context.pixels_per_point() * self.buffer_scale);
            self.view.track(&self.snapshot.state);
            let (rect, free) = (self.view.rect, !menu_was_open && !self.dialogs.is_open());
            let exposed = |at: &Pos2| {
                free && rect.contains(*at)
                    && context.layer_id_at(*at).is_none_or(|layer| layer == ui.layer_id())
            };
            self.canvas.pointer = context.pointer_latest_pos().filter(exposed);
            self.canvas.parked = self.canvas.pointer.or(self.canvas.parked);
            if self.snapshot.ghost.is_none() {
                self.canvas.nudge = Point::default();
            }
            // The events themselves, and not egui's summary of them, so that no part of a quick stroke is lost.
            let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
            for event in events {
                match event {
                    Event::PointerButton { pos, button, pressed: true, modifiers } if exposed(&pos) => {
                        self.press(pos, button, modifiers)
                    }
                    Event::PointerButton { button, pressed: false, .. } => self.release(Some(button)),
                    Event::WindowFocused(false) => self.release(None),
                    Event::PointerMoved(pos) => self.drag(pos, modifiers),
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers }
                        if modifiers.command =>
                    {
                        self.zoom_by(f64::from(delta.y) / 100.0)
                    }
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. }
                        if self.canvas.pointer.is_some() =>
                    {
                        self.pan_by(delta)
                    }
                    Event::MouseWheel { delta, .. } => self.zoom_by(f64::from(delta.y) * ZOOM_PER_LINE),
                    Event::Zoom(factor) => self.zoom_by(f64::from(factor).log2()),
                    _ => {}
                }
            }
            self.decorate(ui);
        });
    }

    fn zoom_by(&mut self, doublings: f64) {
        if let Some(pixel) = self
            .canvas
            .pointer
            .filter(|_| doublings != 0.0)
            .map(|pointer| self.view.pixel(pointer).map(|at| at.floor() + 0.5))
        {
            self.view.steer(|camera, size| camera.zoom_about(camera.zoom() + doublings, pixel, size));
        }
    }

    fn pan_by(&mut self, points: egui::Vec2) {
        let pixels = [points.x, points.y].map(|points| f64::from(-points * self.view.scale));
        self.view.steer(|camera, _| camera.pan(pixels));
    }

    /// The ghost, in its place under the pointer.
    fn ghost(&self) -> Option<Clip> {
        let ghost = self.snapshot.ghost.as_ref()?;
        let point = self
            .canvas
            .parked
            .filter(|point| self.view.rect.contains(*point))
            .unwrap_or(self.view.rect.center());
        Some(ghost.moved(&(&(&self.view.cell(point) + &self.canvas.nudge) - &ghost.rect.centre())))
    }

    fn is_over_selection(&self, point: Pos2) -> bool {
        self.snapshot.selection.as_ref().is_some_and(|rect| rect.contains(&self.view.cell(point)))
    }

    /// The tool that the left button is just now.
    fn tool_in_effect(&self, modifiers: Modifiers) -> Tool {
        match self.tool {
            _ if modifiers.shift => Tool::Select,
            Tool::Draw if self.view.camera.zoom() < -1e-9 => Tool::Pan,
            tool => tool,
        }
    }

    /// Whether a drag from here would move the selection.
    fn would_move(&self, point: Pos2, modifiers: Modifiers) -> bool {
        !modifiers.shift && matches!(self.tool, Tool::Select | Tool::Draw) && self.is_over_selection(point)
    }

    fn press(&mut self, point: Pos2, button: PointerButton, modifiers: Modifiers) {
        let cell = self.view.cell(point);
        let gesture = match self.tool_in_effect(modifiers) {
            _ if self.canvas.gesture.is_some() => return,
            _ if button != PointerButton::Primary => Gesture::Pan(point),
            _ if self.snapshot.ghost.is_some() => {
                return self.command(Command::PlaceGhost {
                    centre: &cell + &self.canvas.nudge,
                    mode: self.paste_mode,
                });
            }
            _ if self.would_move(point, modifiers) => Gesture::Move(cell, false),
            Tool::Pan => Gesture::Pan(point),
            Tool::Select => Gesture::Select(cell, false),
            Tool::Inspect => return self.pick_node(&cell),
            Tool::Draw => {
                let alive = !self.snapshot.state.plane.is_alive(&cell);
                // A run waits for the stroke, which so belongs to one generation and is one undo.
                self.worker.hold(true);
                self.command(Command::Draw { from: cell.clone(), to: cell.clone(), alive, pen: Pen::Begin });
                Gesture::Stroke { first: cell.clone(), last: cell, alive }
            }
        };
        if matches!(gesture, Gesture::Move(..)) {
            self.worker.hold(true);
        }
        self.canvas.gesture = Some((gesture, button));
    }

    fn drag(&mut self, point: Pos2, modifiers: Modifiers) {
        let Some((gesture, _)) = &mut self.canvas.gesture else { return };
        let cell = self.view.cell(point);
        let command = match gesture {
            Gesture::Pan(last) => {
                let moved = point - std::mem::replace(last, point);
                return self.pan_by(moved);
            }
            Gesture::Stroke { last, .. } | Gesture::Move(last, _) | Gesture::Select(last, false)
                if *last == cell =>
            {
                return;
            }
            Gesture::Stroke { .. } if self.view.camera.zoom() < -1e-9 => return,
            Gesture::Stroke { first, last, alive } => {
                let previous = std::mem::replace(last, cell.clone());
                let (from, pen) =
                    if modifiers.shift { (first.clone(), Pen::Replace) } else { (previous, Pen::Extend) };
                Command::Draw { from, to: cell, alive: *alive, pen }
            }
            Gesture::Select(corner, moved) => {
                *moved = true;
                Command::Select(Some(Rect::spanning(corner, &cell)))
            }
            Gesture::Move(held, moved) => Command::MoveSelection {
                by: &cell - &std::mem::replace(held, cell.clone()),
                continues: std::mem::replace(moved, true),
            },
        };
        self.command(command);
    }

    /// Ends the gesture of one button, or of any.
    fn release(&mut self, button: Option<PointerButton>) {
        match self.canvas.gesture.take_if(|(_, held)| button.is_none_or(|button| button == *held)) {
            // A click that drags nowhere draws one cell, or drops the selection.
            Some((Gesture::Move(cell, false), _)) if self.tool_in_effect(Modifiers::NONE) == Tool::Draw => {
                let alive = !self.snapshot.state.plane.is_alive(&cell);
                self.command(Command::Draw { from: cell.clone(), to: cell, alive, pen: Pen::Begin });
            }
            Some((Gesture::Select(_, false) | Gesture::Move(_, false), _)) => {
                self.command(Command::Select(None))
            }
            Some(_) => {}
            None => return,
        }
        self.worker.hold(false);
    }

    /// What egui draws over the cells.
    fn decorate(&mut self, ui: &Ui) {
        let painter = ui.painter_at(self.view.rect);
        let mark = |rect: &Rect, colour: egui::Color32, tint: f32| {
            painter.rect(
                self.view.screen_rect(rect),
                0,
                colour.gamma_multiply(tint),
                Stroke::new(1.0, colour),
                StrokeKind::Outside,
            );
        };
        self.snapshot.selection.iter().for_each(|rect| mark(rect, look::GREEN, 0.14));
        self.ghost().iter().for_each(|ghost| mark(&ghost.rect, look::AMBER, 0.05));
        if let Some(pointer) = self.canvas.pointer {
            let modifiers = ui.input(|input| input.modifiers);
            ui.ctx().set_cursor_icon(match (&self.canvas.gesture, self.tool_in_effect(modifiers)) {
                (Some((Gesture::Pan(_), _)), _) => CursorIcon::Grabbing,
                (Some((Gesture::Move(..), _)), _) => CursorIcon::Move,
                _ if self.snapshot.ghost.is_some() => CursorIcon::Default,
                (None, _) if self.would_move(pointer, modifiers) => CursorIcon::Move,
                (_, Tool::Pan) => CursorIcon::Grab,
                (_, Tool::Inspect) => CursorIcon::PointingHand,
                (_, Tool::Draw | Tool::Select) => CursorIcon::Crosshair,
            });
        }
        self.draw_quadtree(&painter);
    }

    /// Draws the cells, and the panels' backdrop around them, into the window's buffer. `fresh` says
    /// that the last picture is gone from it.
    pub(super) fn paint_canvas(&mut self, pixels: &mut [[u8; 4]], buffer: Size, fresh: bool) {
        let (state, corner) = (&self.snapshot.state, self.view.corner());
        let size = [0, 1].map(|axis| self.view.size()[axis].min(buffer[axis].saturating_sub(corner[axis])));
        let ghost = self.ghost().map(|ghost| ghost.state.plane);
        let (camera, style) = (&self.view.camera, self.settings.now.style());
        let backdrop = look::backdrop(&self.context);
        let now = Painted {
            layout: (backdrop, [corner, size]),
            planes: [Some(state.plane.clone()), ghost],
            rest: (camera.clone(), style, state.rule.clone()),
        };
        self.canvas.painted.take_if(|old| fresh || old.layout != now.layout);
        if self.canvas.painted.is_none() {
            pixels.fill(backdrop.to_array());
        }
        let same_plane = |pair: (&Option<Plane>, &Option<Plane>)| match pair {
            (Some(a), Some(b)) => a.is_same_tree(b),
            (a, b) => a.is_none() && b.is_none(),
        };
        let same =
            self.canvas.painted.as_ref().is_some_and(|old| {
                old.rest == now.rest && old.planes.iter().zip(&now.planes).all(same_plane)
            });
        if size.contains(&0) || same {
            return;
        }
        let target =
            &mut Target { pixels: &mut pixels[corner[1] * buffer[0] + corner[0]..], stride: buffer[0], size };
        self.canvas.raster.draw(target, &state.plane, state.rule.grid(), camera, &style);
        if let Some(ghost) = &now.planes[1] {
            self.canvas.raster.overlay(target, ghost, camera, look::AMBER.to_array());
        }
        self.canvas.painted = Some(now);
    }
}
