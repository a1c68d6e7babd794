//! The inspector's overlay: the engine's own quadtree, drawn on the canvas.

use egui::{Painter, Stroke, StrokeKind};
use lightcone_core::geom::{Level, Rect};
use lightcone_core::tree::{Key, Plane};

use crate::model::look;
use crate::model::view::View;

/// The lowest squares drawn are about 2 to this power points wide.
const SQUARE_POINTS_LOG2: f64 = 5.6;

/// A square that is not empty, and is in view.
struct Outline {
    key: Key,
    level: Level,
    cells: Rect,
}

/// The level whose squares have a good size at the view's zoom.
pub fn natural_level(view: &View) -> i32 {
    (SQUARE_POINTS_LOG2 + f64::from(view.scale).log2() - view.camera.zoom()).ceil() as i32
}

/// The lowest level that is drawn, which is `coarser` levels above the one that suits the zoom.
pub fn lowest_level(plane: &Plane, view: &View, coarser: i32) -> Level {
    ((natural_level(view) + coarser).max(0) as Level).clamp(plane.layout().leaf_level(), plane.level())
}

/// Lists the squares in view that are not empty, from those that cover the view down to the level `lowest`.
fn outlines(plane: &Plane, view: &View, lowest: Level) -> Vec<Outline> {
    let in_view = view.camera.view(view.size());
    let highest = (in_view.longer_side().bits() as Level).max(lowest);
    plane.read(|arena, root| {
        let mut open = if highest < root.level {
            root.squares_at(arena, &in_view.first(), highest).to_vec()
        } else {
            vec![root]
        };
        let mut outlines = Vec::new();
        while let Some(square) = open.pop() {
            if square.id.is_empty() || !view.screen_rect(&square.rect()).intersects(view.rect) {
                continue;
            }
            if square.level > lowest {
                open.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
            }
            outlines.push(Outline { key: square.id.key(), level: square.level, cells: square.rect() });
        }
        outlines
    })
}

/// Draws the tree, with every copy of the `hovered` square lit up. Returns how many copies there are.
pub fn draw(painter: &Painter, plane: &Plane, view: &View, lowest: Level, hovered: Option<&Plane>) -> usize {
    let mut copies = 0;
    for Outline { key, level, cells } in outlines(plane, view, lowest) {
        // Larger squares get wider and stronger lines.
        let height = (level - lowest) as f32;
        let width = (1.0 + height * 0.3).min(2.0);
        let strength = (0.3 + height * 0.12).min(0.8);
        let rect = view.screen_rect(&cells);
        painter.rect_stroke(
            rect,
            0,
            Stroke::new(width, look::BLUE.gamma_multiply(strength)),
            StrokeKind::Middle,
        );
        if let Some(hovered) = hovered.filter(|hovered| hovered.key() == key) {
            let tint = look::AMBER.gamma_multiply(if hovered.rect() == cells { 0.3 } else { 0.18 });
            painter.rect(rect, 0, tint, Stroke::new(1.5, look::AMBER), StrokeKind::Inside);
            copies += 1;
        }
    }
    copies
}
