//! One view on the canvas: following the pointer over it, and what egui draws over its cells.

use egui::{Context, Id, LayerId, Order, Ui};
use lightcone_core::objects::Namer;
use lightcone_documents::document::Snapshot;

use super::close_up::CloseUp;
use super::gesture::Canvas;
use super::minimap::Minimaps;
use super::pointer::Pointer;
use super::{captions, controls, drawing, legend, neighbours, paths};
use crate::inspector::Inspector;
use crate::model::action::Tool;
use crate::model::annotations::Annotations;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;
use crate::model::view::Tracking;
use crate::model::view::View;

/// A glide or a run counts no frame as longer than this many seconds, so that a slow one does not skip most of it.
pub const LONGEST_FRAME: f32 = 0.1;

/// What the views share, and remember from one frame to the next.
pub struct Instruments<'a> {
    pub inspector: &'a mut Inspector,
    pub namer: &'a mut Namer,
    pub minimaps: &'a mut Minimaps,
    pub close_up: &'a mut CloseUp,
}

/// Brings a view up to date with its pattern.
pub fn track(context: &Context, view: &mut View, snapshot: &Snapshot, scene: &Scene) {
    // The inspector shows the tree's own squares.
    let wants_hexagons = scene.settings.hexagons && !scene.choices.shows_inspector();
    view.camera.is_slanted = wants_hexagons && snapshot.pattern.rule.look().is_hexagonal;
    let mut pattern = snapshot.pattern.clone();
    // Following at a velocity looks only at the generation, and must keep pace with the one on show.
    if matches!(view.tracking, Tracking::Follow(_)) {
        pattern.generation.clone_from(&snapshot.generation_on_show);
    }
    view.track(&pattern, context.input(|input| input.stable_dt).min(LONGEST_FRAME));
    if view.is_gliding() {
        context.request_repaint();
    }
}

/// Draws what every view has over its cells, whichever tab it belongs to.
pub fn show_any(ui: &Ui, scene: &Scene, snapshot: &Snapshot, view: &View, annotations: &Annotations) {
    let painter = &ui.painter_at(view.rect);
    if scene.choices.shows_neighbour_counts {
        neighbours::draw(painter, view.pattern(&snapshot.pattern), view);
    }
    paths::draw_measurement(painter, &annotations.measurement, view);
    drawing::draw_labels(painter, annotations, view);
    drawing::draw_escapes(painter, view);
    drawing::draw_selection(painter, snapshot, view);
    legend::draw(painter, scene, snapshot, view);
}

/// Follows the pointer over the front tab's active view, and shows the overlays and controls that only that view has.
pub fn show_active(
    ui: &Ui,
    scene: &Scene,
    view: &mut View,
    pointer: &mut Pointer,
    annotations: &Annotations,
    instruments: Instruments,
) -> Vec<Intent> {
    let context: &Context = ui.ctx();
    let mut intents = Vec::new();
    let area = view.rect;
    let mut canvas = Canvas {
        scene,
        view,
        labels: &annotations.labels,
        namer: instruments.namer,
        intents: &mut intents,
        picked: None,
        time: context.input(|input| input.time),
    };
    pointer.follow(context, |point| area.contains(point) && scene.is_exposed(ui, point), &mut canvas);
    let modifiers = context.input(|input| input.modifiers);
    let resizable = canvas.resizable(modifiers).cloned();
    let begins_on_a_live_cell =
        pointer.position.is_some_and(|point| canvas.state_drawn_from(&canvas.view.cell(point)) == 0);
    let tool = match canvas.tool(modifiers) {
        Tool::Draw if begins_on_a_live_cell => Tool::Erase,
        tool => tool,
    };
    let would_draw = matches!(tool, Tool::Draw | Tool::Erase) && scene.snapshot.ghost.is_none();
    if let Some(cell) = canvas.picked {
        intents.extend(instruments.inspector.pick(&cell, scene, view));
    }

    let painter = &ui.painter_at(view.rect);
    if scene.choices.shows_inspector() {
        instruments.inspector.draw_overlay(painter, scene, view, pointer.position);
    }
    if let Some(selection) = &resizable {
        drawing::draw_handles(painter, selection, view);
    }
    drawing::draw_lasso(painter, pointer.path(), view);
    if let Some(piece) = pointer.in_hand(scene.snapshot, view)
        && let Some((part, lanes)) = pointer.lookahead.part_and_lanes(&piece)
    {
        paths::draw_lanes(painter, part, lanes, pointer.snap(scene.snapshot, view).as_ref(), view);
    }
    if let Some(lanes) = pointer.lookahead.lanes_to_route() {
        let route = pointer.lookahead.route().and_then(|route| route.as_ref().ok());
        paths::draw_routing(painter, lanes, &annotations.route_ends.places, route, view);
    }
    if let Some(Ok(preview)) = pointer.lookahead.preview() {
        paths::draw_departures(painter, preview, view);
    }
    if let Some(ghost) = pointer.placed(scene.snapshot, view) {
        drawing::draw_ghost_outline(painter, &ghost.region.rect, view);
    }
    let resting = pointer.position.filter(|_| !pointer.is_busy() && view.shows_single_cells());
    if let Some(point) = resting.filter(|_| would_draw) {
        drawing::draw_pencil(painter, point, tool, view);
    }
    let pointed = resting.and_then(|point| {
        instruments.namer.object_at(view.pattern(&scene.snapshot.pattern), &view.cell(point))
    });
    if let Some(flight) = pointed.as_ref().and_then(|pointed| pointed.flight.as_ref()) {
        paths::draw_flight(painter, flight, look::BLUE, view);
    }
    // A layer of their own puts the captions over the pattern's labels, which are drawn later.
    let on_top = painter.clone().with_layer_id(LayerId::new(Order::Background, Id::new("captions")));
    captions::draw(&on_top, scene, &annotations.measurement, pointed.as_ref(), view);
    let has_minimap = instruments.minimaps.show(context, scene, view);
    intents.extend(instruments.close_up.show(context, scene, view, has_minimap));
    intents.extend(controls::show_zoom_buttons(context, scene, view));

    intents.extend(controls::show_context_menu(ui, scene, std::mem::take(&mut pointer.wants_menu)));
    intents
}
