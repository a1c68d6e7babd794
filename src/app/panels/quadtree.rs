//! The inspector's overlay: the engine's own quadtree, drawn on the canvas.

use egui::{Painter, Stroke, StrokeKind};

use crate::app::{App, look};
use crate::geom::{Level, Point};
use crate::tree::{LEAF_LEVEL, Plane};

impl App {
    /// The lowest level that is drawn, whose squares are some tens of points wide.
    pub(super) fn overlay_level(&self) -> Level {
        let natural = (5.6 + f64::from(self.view.scale).log2() - self.view.camera.zoom()).ceil() as i32
            + self.inspector.coarser;
        (natural.max(0) as Level).clamp(LEAF_LEVEL, self.snapshot.state.plane.level())
    }

    /// The squares in view that are not empty, from a few levels above the lowest down to it.
    fn squares_in_view(&self) -> Vec<(crate::tree::Key, Level, crate::geom::Rect)> {
        let (plane, lowest) = (&self.snapshot.state.plane, self.overlay_level());
        let view = self.view.camera.view(self.view.size());
        let top = (view.longer_side().bits() as Level).max(lowest);
        plane.read(|arena, root| {
            let mut open = if top < root.level {
                root.squares_at(arena, &view.first(), top).to_vec()
            } else {
                vec![root]
            };
            let mut squares = Vec::new();
            while let Some(square) = open.pop() {
                if !square.id.is_empty() && self.view.screen_rect(&square.rect()).intersects(self.view.rect) {
                    open.extend(
                        (0..4)
                            .filter(|_| square.level > lowest)
                            .map(|quadrant| square.child(arena, quadrant)),
                    );
                    squares.push((square.id.key(), square.level, square.rect()));
                }
            }
            squares
        })
    }

    /// The square of `level` that holds a cell, unless it is empty.
    pub(super) fn node_at(&self, cell: &Point, level: Level) -> Option<Plane> {
        Some(self.snapshot.state.plane.part_at(cell, level)).filter(|part| !part.is_empty())
    }

    pub(in crate::app) fn draw_quadtree(&mut self, painter: &Painter) {
        if !self.inspector.open {
            return;
        }
        let lowest = self.overlay_level();
        let hovered = self.canvas.pointer.and_then(|pointer| self.node_at(&self.view.cell(pointer), lowest));
        let mut uses = 0;
        for (key, level, cells) in self.squares_in_view() {
            let (rect, height) = (self.view.screen_rect(&cells), (level - lowest) as f32);
            let line = Stroke::new(
                (1.0 + height * 0.3).min(2.0),
                look::BLUE.gamma_multiply((0.3 + height * 0.12).min(0.8)),
            );
            painter.rect_stroke(rect, 0, line, StrokeKind::Middle);
            if let Some(hovered) = hovered.as_ref().filter(|hovered| hovered.key() == key) {
                let tint = look::AMBER.gamma_multiply(if hovered.rect() == cells { 0.3 } else { 0.18 });
                painter.rect(rect, 0, tint, Stroke::new(1.5, look::AMBER), StrokeKind::Inside);
                uses += 1;
            }
        }
        let stands = |picked: &&Plane| {
            self.node_at(picked.origin(), picked.level()).is_some_and(|now| now.is_same_tree(picked))
        };
        if let Some(picked) = self.inspector.picked.as_ref().filter(stands) {
            let line = Stroke::new(2.0, look::ink(&self.context, look::GREEN));
            painter.rect_stroke(self.view.screen_rect(&picked.rect()), 0, line, StrokeKind::Outside);
        }
        self.inspector.hover(hovered.map(|square| (square, uses)), &self.context);
    }
}
