//! What egui draws among the cells: outlines, labels and arrows.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, Vec2, vec2};
use lightcone_core::formats::Label;
use lightcone_core::geom::{Point, Rect};
use lightcone_core::render::{LABEL_MARGIN, LABEL_OPACITY, cells_under_label, label_size};
use lightcone_documents::document::Snapshot;
use num_traits::ToPrimitive;

use super::handles::Handle;
use crate::model::action::Tool;
use crate::model::annotations::Annotations;
use crate::model::look::{self, icon};
use crate::model::view::View;

/// How strongly the inside of the selection's outline is tinted.
const SELECTION_TINT: f32 = 0.14;
/// How strongly the inside of the ghost's outline is tinted.
const GHOST_TINT: f32 = 0.05;
/// How strongly the cell under the pencil is tinted.
const PENCIL_TINT: f32 = 0.3;
const HANDLE_SIDE: f32 = 7.0;
const VIEW_NUMBER_SIDE: f32 = 18.0;
const ARROWHEAD_LENGTH: f32 = 10.0;
/// The distance in points from the view's edge to an arrowhead that points to something which has escaped.
const MARK_INSET: f32 = 5.0;

pub fn outline(painter: &Painter, corners: Vec<Pos2>, colour: Color32, tint: f32) {
    painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(tint), Stroke::new(1.0, colour)));
}

pub fn draw_ghost_outline(painter: &Painter, cells: &Rect, view: &View) {
    outline(painter, view.outline(cells), look::ink(painter.ctx(), look::AMBER), GHOST_TINT);
}

pub fn draw_selection(painter: &Painter, snapshot: &Snapshot, view: &View) {
    let Some(selection) = &snapshot.selection else { return };
    // A selected shape gets its tint when the cells are painted, so its outline needs none.
    let tint = if snapshot.selected_shape.is_some() { 0.0 } else { SELECTION_TINT };
    outline(painter, view.outline(selection), look::GREEN, tint);
}

pub fn draw_handles(painter: &Painter, selection: &Rect, view: &View) {
    let fill = painter.ctx().style().visuals.window_fill;
    for (_, place) in Handle::all_of(selection, view) {
        let square = egui::Rect::from_center_size(place, Vec2::splat(HANDLE_SIDE));
        painter.rect(square, 1, fill, Stroke::new(1.5, look::GREEN), StrokeKind::Middle);
    }
}

/// Shows that a drag from here would draw or erase, and in which cell it would begin.
pub fn draw_pencil(painter: &Painter, point: Pos2, tool: Tool, view: &View) {
    outline(painter, view.outline(&Rect::new(view.cell(point), 1u8, 1u8)), look::BLUE, PENCIL_TINT);
    let colour = look::ink(painter.ctx(), look::BLUE);
    painter.text(
        point + vec2(7.0, -5.0),
        Align2::LEFT_BOTTOM,
        if tool == Tool::Erase { icon::ERASER } else { icon::PENCIL_SIMPLE },
        FontId::proportional(look::ICON),
        colour,
    );
}

/// The colour that tells one of a tab's views from the others, by its number.
fn colour_of_view(painter: &Painter, number: usize) -> Color32 {
    let colours = [look::BLUE, look::AMBER, look::PINK, look::GREEN];
    look::ink(painter.ctx(), colours[number % colours.len()])
}

/// Writes the number of a view in a box of its colour, whose corner is at a point.
pub fn draw_view_number(painter: &Painter, number: usize, corner: Align2, point: Pos2) {
    let place = corner.anchor_size(point, Vec2::splat(VIEW_NUMBER_SIDE));
    let (colour, fill) = (colour_of_view(painter, number), painter.ctx().style().visuals.window_fill);
    painter.rect(place, 4, fill, Stroke::new(1.5, colour), StrokeKind::Inside);
    painter.text(place.center(), Align2::CENTER_CENTER, number + 1, look::bold(look::COMPACT), colour);
}

/// Draws a frame round the part of `view` that the view `closer` shows, and marks it with that view's number.
pub fn draw_place_of(painter: &Painter, number: usize, closer: &View, view: &View) {
    /// The frame is at least this many points wide and high.
    const SMALLEST_FRAME: f32 = 14.0;
    /// The other view gets a frame only if it is zoomed in further by at least this many doublings.
    const LEAST_ZOOM_IN: f64 = 1.5;
    if closer.camera.zoom() >= view.camera.zoom() + LEAST_ZOOM_IN {
        let place = view.screen_rect(&closer.camera.view(closer.size()));
        let frame =
            egui::Rect::from_center_size(place.center(), place.size().max(Vec2::splat(SMALLEST_FRAME)));
        painter.rect_stroke(frame, 2, Stroke::new(1.5, colour_of_view(painter, number)), StrokeKind::Outside);
        draw_view_number(painter, number, Align2::LEFT_CENTER, frame.right_center() + vec2(look::GAP, 0.0));
    }
}

pub fn draw_lasso(painter: &Painter, path: &[Point], view: &View) {
    let points = path.iter().map(|cell| view.middle_of(cell)).collect();
    painter.add(Shape::line(points, Stroke::new(1.5, look::GREEN)));
}

pub fn draw_labels(painter: &Painter, annotations: &Annotations, view: &View) {
    let visuals = &painter.ctx().style().visuals;
    for label in &annotations.labels {
        let Some(size) = label_size(label, view.cell_width()) else { continue };
        let middle = view.middle_of(&label.cell) + Vec2::from(label.fraction) * view.cell_width();
        if view.rect.expand(view.rect.width()).contains(middle) {
            let galley = painter.layout_no_wrap(
                label.text.clone(),
                FontId::proportional(size),
                visuals.strong_text_color(),
            );
            let place = Align2::CENTER_CENTER.anchor_size(middle, galley.size());
            painter.rect_filled(
                place.expand(size * LABEL_MARGIN),
                4,
                visuals.window_fill.gamma_multiply(LABEL_OPACITY),
            );
            painter.galley(place.min, galley, visuals.strong_text_color());
        }
    }
}

/// The number of the uppermost label that shows at a point.
pub fn label_at(point: Pos2, labels: &[Label], view: &View) -> Option<usize> {
    let cell = view.cell(point);
    labels.iter().rposition(|label| {
        label_size(label, view.cell_width()).is_some() && cells_under_label(label).contains(&cell)
    })
}

/// Returns the direction on the screen from the middle of the view to a cell, which may be any distance away.
pub fn direction_to(place: &Point, view: &View) -> Vec2 {
    direction_of(&(place - &view.cell(view.rect.center())), view)
}

/// Returns the direction on the screen of a move of any length, as a unit vector.
pub fn direction_of(Point { x, y }: &Point, view: &View) -> Vec2 {
    /// A direction needs no more binary digits than these.
    const DIGITS: u64 = 24;
    let dropped_digits = x.bits().max(y.bits()).saturating_sub(DIGITS);
    let [x, y] = [x, y].map(|cells| (cells >> dropped_digits).to_f32().unwrap_or_default());
    vec2(if view.camera.is_slanted { x - y / 2.0 } else { x }, y).normalized()
}

/// For each thing that has escaped from the view, the point on the edge that it is beyond, and its direction.
pub fn escape_marks(view: &View) -> Vec<(Pos2, Vec2)> {
    let to_edge = view.rect.shrink(MARK_INSET).size() / 2.0;
    let mark = |place: &Point| {
        let direction = direction_to(place, view);
        (view.rect.center() + direction * (to_edge / direction.abs()).min_elem(), direction)
    };
    view.escaped.iter().filter(|place| !view.rect.contains(view.point_of(place))).map(mark).collect()
}

pub fn arrowhead(tip: Pos2, direction: Vec2, colour: Color32) -> Shape {
    let base = tip - direction * ARROWHEAD_LENGTH;
    let half_width = direction.rot90() * ARROWHEAD_LENGTH * 0.4;
    Shape::convex_polygon(vec![tip, base - half_width, base + half_width], colour, Stroke::NONE)
}

pub fn draw_escapes(painter: &Painter, view: &View) {
    for (tip, direction) in escape_marks(view) {
        painter.add(arrowhead(tip, direction, look::ink(painter.ctx(), look::AMBER)));
    }
}
