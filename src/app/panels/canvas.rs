//! The canvas's place in the window, and the outlines that egui draws over its cells.

use egui::{CentralPanel, Color32, Context, Frame, Painter, Pos2, Shape, Stroke};

use super::inspector::Inspector;
use crate::app::intent::Intent;
use crate::app::look;
use crate::app::pointer::{Canvas, Pointer};
use crate::app::scene::Scene;
use crate::app::view::View;

/// How strongly the inside of an outline is tinted.
const SELECTION_TINT: f32 = 0.14;
const GHOST_TINT: f32 = 0.05;

fn outline(painter: &Painter, corners: Vec<Pos2>, colour: Color32, tint: f32) {
    painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(tint), Stroke::new(1.0, colour)));
}

pub fn show(
    context: &Context,
    scene: &Scene,
    view: &mut View,
    pointer: &mut Pointer,
    inspector: &mut Inspector,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
        if pointer.is_busy() {
            // The tab strip can come or go in mid-stroke, and the cells must not slide under the pointer.
            let slide = ui.max_rect().center() - view.rect.center();
            if slide != egui::Vec2::ZERO {
                view.drag(-slide);
            }
        }
        view.rect = ui.max_rect();
        // The inspector shows the tree's own squares.
        let wants_hexagons = scene.settings.hexagons && !scene.choices.shows_inspector;
        view.camera.is_slanted = wants_hexagons && scene.snapshot.state.rule.look().is_hexagonal;
        view.track(&scene.snapshot.state);
        let mut canvas = Canvas { scene, view, intents: &mut intents, picked: None };
        pointer.follow(
            context,
            |point| ui.max_rect().contains(point) && scene.is_exposed(ui, point),
            &mut canvas,
        );
        if let Some(cell) = canvas.picked {
            intents.extend(inspector.pick(&cell, scene, view));
        }

        let painter = ui.painter_at(view.rect);
        if let Some(selection) = &scene.snapshot.selection {
            outline(&painter, view.outline(selection), look::GREEN, SELECTION_TINT);
        }
        if let Some(ghost) = &scene.snapshot.ghost {
            outline(&painter, view.outline(&pointer.placed(ghost, view).rect), look::AMBER, GHOST_TINT);
        }
        if scene.choices.shows_inspector {
            inspector.draw_overlay(&painter, scene, view, pointer.position);
        }
    });
    intents
}
