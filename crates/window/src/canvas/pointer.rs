//! Following the pointer over a tab's canvas.

use egui::{Context, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Vec2, vec2};
use lightcone_core::circuits::{LiftedPart, Proposal, Snap};
use lightcone_core::editor::{Clip, Command, Lifted, PasteMode};
use lightcone_core::geom::Point;
use lightcone_core::pattern::Pattern;
use lightcone_documents::document::Snapshot;
use lightcone_documents::worker::Waker;

use super::gesture::{Canvas, Gesture, snap_reach};
use super::lookahead::{InHand, Lookahead};
use crate::model::action::Direction;
use crate::model::intent::Intent;
use crate::model::settings::Settings;
use crate::model::view::View;
use crate::scripts::events;

/// One line of a wheel's scrolling zooms by this many doublings.
const ZOOM_PER_LINE: f64 = 0.25;
/// One point of a trackpad's scrolling zooms by this many doublings.
const ZOOM_PER_POINT: f64 = 0.01;
const POINTS_PER_LINE: f32 = 40.0;
/// A drag scrolls the view from this many points inside its edge, since the screen may end there too.
const SCROLL_MARGIN: f32 = 6.0;
/// A drag scrolls the view by this many points a second, for each point that it is past `SCROLL_MARGIN`.
const SCROLL_RATE: f32 = 20.0;
/// Scrolling at the edge counts no frame as longer than this many seconds, so that a slow frame makes no jump.
const LONGEST_FRAME: f32 = 0.05;
/// The clicks of a double click are at most this many seconds apart.
const DOUBLE_CLICK_SECONDS: f64 = 0.5;
/// The clicks of a double click are at most this many points apart.
const DOUBLE_CLICK_REACH: f32 = 8.0;

#[derive(Default)]
pub struct Pointer {
    gesture: Option<Gesture>,
    /// Where the pointer is, or `None` if it is not on the canvas.
    pub position: Option<Pos2>,
    /// Where the pointer last was on the canvas. The ghost hangs there.
    last_position: Option<Pos2>,
    /// How many cells the keys have moved the ghost from its place under the pointer.
    pub nudge: Point,
    pub lookahead: Lookahead,
    /// Where and when the last click was that changed nothing, in case it is the first half of a double click.
    last_click: Option<(Pos2, f64)>,
    /// The right button has just asked for the context menu.
    pub wants_menu: bool,
}

/// Pans or zooms the view for a scroll event. A trackpad pans, a wheel does as the settings say, and with Ctrl both
/// zoom.
fn scroll(canvas: &mut Canvas, at: Pos2, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) {
    let is_trackpad = unit == MouseWheelUnit::Point;
    let (points_per_unit, zoom_per_unit) =
        if is_trackpad { (1.0, ZOOM_PER_POINT) } else { (POINTS_PER_LINE, ZOOM_PER_LINE) };
    let zooms = modifiers.command || !(is_trackpad || canvas.scene.settings.wheel_pans);
    let pan = if zooms { vec2(delta.x, 0.0) } else { delta };
    if pan != Vec2::ZERO && !modifiers.command {
        canvas.view.drag(pan * points_per_unit);
    }
    if zooms && delta.y != 0.0 {
        let pattern = &canvas.scene.snapshot.pattern;
        let doublings = canvas.view.hurry(f64::from(delta.y) * zoom_per_unit, canvas.time, pattern);
        canvas.view.zoom_holding_on(at, doublings, &pattern.plane);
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
        self.lookahead = Lookahead::default();
    }

    /// The cells that a lasso has gone through so far.
    pub fn path(&self) -> &[Point] {
        self.gesture.as_ref().map_or(&[], Gesture::path)
    }

    /// The ghost with its middle under the pointer, or else `part` as far as it has been dragged.
    fn holding<'a>(
        &self,
        snapshot: &'a Snapshot,
        part: Option<&'a LiftedPart>,
        view: &View,
    ) -> Option<InHand<'a>> {
        if let Some(ghost) = &snapshot.ghost {
            let point =
                self.last_position.filter(|point| view.rect.contains(*point)).unwrap_or(view.rect.center());
            let offset = &(&view.cell(point) + &self.nudge) - &ghost.region.rect.centre();
            return Some(InHand { ghost, unsnapped: ghost, under: &snapshot.pattern, offset });
        }
        let LiftedPart { body, ghost, under } = part?;
        Some(InHand { ghost, unsnapped: body, under, offset: self.part_offset().unwrap_or_default() })
    }

    fn part_offset(&self) -> Option<Point> {
        self.gesture.as_ref()?.part_offset()
    }

    /// The ghost, or the part that is being dragged.
    pub fn in_hand<'a>(&'a self, snapshot: &'a Snapshot, view: &View) -> Option<InHand<'a>> {
        self.holding(snapshot, self.part_offset().and(self.lookahead.selected_part(snapshot)), view)
    }

    pub fn snap(&self, snapshot: &Snapshot, view: &View) -> Option<Snap> {
        let piece = self.in_hand(snapshot, view)?;
        if let Some((conduit, outlet)) = self.lookahead.conduit_and_outlet(&piece) {
            return outlet.snap(conduit, &piece.hanging());
        }
        let (part, lanes) = self.lookahead.part_and_lanes(&piece)?;
        let reach = snap_reach(view);
        if snapshot.ghost.is_some() {
            lanes.snap(part, &piece.hanging(), reach)
        } else {
            lanes.slide(part, &piece.hanging(), reach)
        }
    }

    /// What a click would paste, or where a dragged part would be left.
    pub fn placed(&self, snapshot: &Snapshot, view: &View) -> Option<Clip> {
        let piece = self.in_hand(snapshot, view)?;
        Some(self.snap(snapshot, view).map_or_else(|| piece.unsnapped.moved(&piece.offset), |snap| snap.clip))
    }

    /// What a click would paste, or what is being dragged.
    fn proposal(&self, snapshot: &Snapshot, view: &View, mode: PasteMode) -> Option<Proposal> {
        if let Some(piece) = self.in_hand(snapshot, view) {
            let mode = if snapshot.ghost.is_some() { mode } else { PasteMode::Or };
            return Some(match self.snap(snapshot, view) {
                Some(snap) => snap.proposal(piece.under.clone(), mode),
                None => Proposal::new(piece.under.clone(), piece.unsnapped.moved(&piece.offset), mode),
            });
        }
        let is_dragged = self.gesture.as_ref().is_some_and(Gesture::is_moving_selection);
        let Lifted { outside, inside, .. } = snapshot.loose_selection.clone().filter(|_| is_dragged)?;
        Some(Proposal::new(Pattern { plane: outside, ..snapshot.pattern.clone() }, inside, PasteMode::Or))
    }

    /// Keeps the lanes and the preview up with the pointer. A pattern that is running would leave both behind.
    pub fn look_ahead(
        &mut self,
        snapshot: &Snapshot,
        view: &View,
        is_still: bool,
        settings: &Settings,
        mode: PasteMode,
        wake: &Waker,
    ) {
        let snaps = is_still && settings.snaps;
        let is_moving_cells = self.gesture.as_ref().is_some_and(Gesture::is_moving_selection);
        self.lookahead.ask_about_selection(Some(snapshot).filter(|_| snaps && !is_moving_cells), wake);
        // A selected part's lanes are found before it is dragged, so that it snaps from the first.
        let part = self.lookahead.selected_part(snapshot).cloned();
        let piece = self.holding(snapshot, part.as_ref(), view).filter(|_| snaps);
        let may_be_a_part = snapshot.selected_shape.is_some() || snapshot.loose_selection.is_some();
        let is_at_rest =
            snaps && snapshot.ghost.is_none() && self.part_offset().is_none() && !is_moving_cells;
        let selected = snapshot.selection.as_ref().filter(|_| may_be_a_part && is_at_rest);
        self.lookahead.ask_where_to_snap(
            piece.as_ref(),
            selected.map(|rect| (rect, &snapshot.pattern)),
            wake,
        );
        let proposal = self.proposal(snapshot, view, mode).filter(|_| is_still && settings.previews);
        self.lookahead.ask_for_preview(proposal, wake);
    }

    /// Acts on this frame's pointer events. It reads the events themselves, and not egui's summary of them, so that no
    /// part of a quick stroke is lost. `is_exposed` says whether a point is on the canvas with nothing over it.
    pub fn follow(&mut self, context: &Context, is_exposed: impl Fn(Pos2) -> bool, canvas: &mut Canvas) {
        self.position = context.pointer_latest_pos().filter(|point| is_exposed(*point));
        self.last_position = self.position.or(self.last_position);
        if canvas.scene.snapshot.ghost.is_none() {
            self.nudge = Point::default();
        }
        let (events, held) = context.input(|input| (input.events.clone(), input.modifiers));
        let is_heard = canvas.scene.script.is_some_and(|run| run.is_listening);
        let is_for_script = |button| is_heard && button != PointerButton::Middle;
        for event in events {
            match (event, self.position) {
                (Event::PointerButton { pos, button, pressed, modifiers }, _)
                    if is_for_script(button) && !self.is_busy() =>
                {
                    let event = match pressed {
                        true if is_exposed(pos) => {
                            events::button_pressed(&canvas.view.cell(pos), button, modifiers)
                        }
                        true => continue,
                        false => events::button_released(button),
                    };
                    canvas.intents.push(Intent::ScriptEvent(event));
                }
                (Event::Key { key, pressed: false, .. }, _) if is_heard => {
                    canvas.intents.push(Intent::ScriptEvent(events::key_released(key)));
                }
                (Event::PointerButton { pos, button, pressed: true, modifiers }, _) if is_exposed(pos) => {
                    self.press(pos, button, modifiers, canvas);
                }
                (Event::PointerButton { button, pressed: false, .. }, _) => {
                    self.release(Some(button), canvas)
                }
                (Event::WindowFocused(false), _) => self.release(None, canvas),
                (Event::PointerMoved(pos), _) => {
                    if let Some(gesture) = &mut self.gesture {
                        gesture.drag(pos, held, canvas);
                    }
                }
                (Event::MouseWheel { unit, delta, modifiers }, Some(at)) => {
                    scroll(canvas, at, unit, delta, modifiers)
                }
                (Event::Zoom(factor), Some(at)) => canvas.view.zoom_holding_on(
                    at,
                    f64::from(factor).log2(),
                    &canvas.scene.snapshot.pattern.plane,
                ),
                _ => {}
            }
        }
        self.scroll_past_edge(context, held, canvas);
        match (&self.gesture, self.position) {
            (Some(gesture), _) => context.set_cursor_icon(gesture.cursor()),
            (None, Some(position)) => context.set_cursor_icon(canvas.cursor(position, held)),
            (None, None) => {}
        }
    }

    fn scroll_past_edge(&mut self, context: &Context, modifiers: Modifiers, canvas: &mut Canvas) {
        let Some(gesture) = &mut self.gesture else { return };
        let Some(point) = gesture.scrolling_point() else { return };
        let back_inside = canvas.view.rect.shrink(SCROLL_MARGIN).clamp(point) - point;
        if back_inside != Vec2::ZERO {
            let seconds = context.input(|input| input.stable_dt).min(LONGEST_FRAME);
            canvas.view.drag(back_inside * SCROLL_RATE * seconds);
            gesture.drag(point, modifiers, canvas);
            context.request_repaint();
        }
    }

    fn press(&mut self, point: Pos2, button: PointerButton, modifiers: Modifiers, canvas: &mut Canvas) {
        if self.is_busy() {
            return;
        }
        if button == PointerButton::Primary && canvas.scene.snapshot.ghost.is_some() {
            self.place_ghost(point, canvas);
        } else if button == PointerButton::Extra1 {
            canvas.view.revisit(Direction::Back);
        } else if button == PointerButton::Extra2 {
            canvas.view.revisit(Direction::Forward);
        } else {
            let is_part_selected = self.lookahead.selected_part(canvas.scene.snapshot).is_some();
            self.gesture = Gesture::begin(point, button, modifiers, is_part_selected, canvas);
        }
    }

    fn place_ghost(&mut self, point: Pos2, canvas: &mut Canvas) {
        self.last_position = Some(point);
        let snapshot = canvas.scene.snapshot;
        let mode = canvas.scene.choices.paste_mode;
        let command = match self.snap(snapshot, canvas.view) {
            Some(snap) => {
                // The snapped part's phase is right only for the generation on show, which may be behind a step that
                // was just asked for.
                canvas.intents.push(Command::GoTo(snapshot.pattern.generation.clone()).into());
                Command::PlaceSnapped { clip: Box::new(snap.clip), mode, in_the_way: snap.in_the_way }
            }
            None => Command::PlaceGhost { centre: &canvas.view.cell(point) + &self.nudge, mode },
        };
        canvas.intents.push(command.into());
    }

    /// Ends the gesture if `button` began it. With no button, it ends any gesture.
    fn release(&mut self, button: Option<PointerButton>, canvas: &mut Canvas) {
        let is_its_button = |gesture: &mut Gesture| button.is_none_or(|button| button == gesture.button);
        let snap = self.part_offset().and_then(|_| self.snap(canvas.scene.snapshot, canvas.view));
        if let Some(gesture) = self.gesture.take_if(is_its_button) {
            if let Some(offset) = gesture.part_offset() {
                let snapped =
                    |snap: Snap| Command::MovePart { clip: Box::new(snap.clip), in_the_way: snap.in_the_way };
                canvas.intents.push(snap.map_or(Command::MoveSelection(offset), snapped).into());
            }
            match (gesture.idle_click(), button) {
                (Some(point), Some(PointerButton::Primary)) => self.fly_if_double_click(point, canvas),
                (Some(_), Some(PointerButton::Secondary)) => self.wants_menu = true,
                _ => {}
            }
            gesture.end(canvas);
        }
    }

    fn fly_if_double_click(&mut self, point: Pos2, canvas: &mut Canvas) {
        let is_second = self.last_click.replace((point, canvas.time)).is_some_and(|(first, time)| {
            canvas.time - time <= DOUBLE_CLICK_SECONDS && first.distance(point) <= DOUBLE_CLICK_REACH
        });
        if is_second && !canvas.view.can_aim_at_cells() {
            let cell = canvas.view.cell_meant_at(point, &canvas.scene.snapshot.pattern.plane);
            canvas.intents.push(Intent::FlyTo(cell));
        }
    }
}
