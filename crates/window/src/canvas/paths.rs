//! The lines of lanes, spaceships' paths and the ruler.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use lightcone_core::circuits::{Lanes, Part, Path, PlannedRoute, Preview, Snap};
use lightcone_core::geom::{Point, Rect};
use lightcone_core::objects::PlacedFlight;

use super::drawing::{arrowhead, direction_of, outline};
use crate::model::look;
use crate::model::measurement::Measurement;
use crate::model::view::View;

/// The opacity of a lane that a part could snap to, and of a path that is in use.
const FAINT: f32 = 0.4;
const PLAIN: f32 = 0.85;
/// In points, from one arrowhead on a line to the next.
const ARROW_SPACING: f32 = 150.0;
const MOST_LANES: usize = 300;
const RULER_TINT: f32 = 0.3;
/// The ring round an end of a route has this radius in points.
const END_RADIUS: f32 = 7.0;

/// A line with arrowheads, as far as it is in view.
fn draw_arrow(painter: &Painter, from: Pos2, direction: Vec2, length: f32, colour: Color32, view: &View) {
    let to_middle = (view.rect.center() - from).dot(direction);
    let radius = view.rect.size().length() / 2.0;
    let start = (to_middle - radius).max(0.0);
    let end = (to_middle + radius).min(length);
    if start >= end {
        return;
    }
    painter.line_segment([from + direction * start, from + direction * end], Stroke::new(1.0, colour));
    let mut along = (start / ARROW_SPACING).floor() * ARROW_SPACING + (ARROW_SPACING / 2.0).min(length);
    while along <= end {
        painter.add(arrowhead(from + direction * along, direction, colour));
        along += ARROW_SPACING;
    }
}

fn draw_path(painter: &Painter, path: &Path, colour: Color32, opacity: f32, view: &View) {
    let [from, to] = [&path.from, &path.to].map(|cell| view.middle_of(cell));
    let colour = look::ink(painter.ctx(), colour).gamma_multiply(opacity);
    draw_arrow(painter, from, (to - from).normalized(), from.distance(to), colour, view);
}

pub fn draw_lanes(painter: &Painter, part: &Part, lanes: &Lanes, snap: Option<&Snap>, view: &View) {
    let in_view = view.camera.view(view.size());
    let shown = lanes.paths_for(part).filter(|path| Rect::spanning(&path.from, &path.to).overlaps(&in_view));
    for path in shown.take(MOST_LANES) {
        draw_path(painter, path, look::BLUE, FAINT, view);
    }
    if let Some(approach) = snap.and_then(|snap| snap.approach.as_ref()) {
        draw_path(painter, approach, look::BLUE, PLAIN, view);
    }
}

/// Draws what the Route tool shows: the gliders' lanes, the places that have been clicked, and the route between those.
pub fn draw_routing(
    painter: &Painter,
    lanes: &Lanes,
    places: &[Point],
    route: Option<&PlannedRoute>,
    view: &View,
) {
    for path in lanes.paths_of_gliders().take(MOST_LANES) {
        draw_path(painter, path, look::BLUE, PLAIN, view);
    }
    for leg in route.iter().flat_map(|route| &route.legs) {
        draw_path(painter, leg, look::AMBER, PLAIN, view);
    }
    for place in places {
        painter.circle_stroke(
            view.middle_of(place),
            END_RADIUS,
            Stroke::new(2.0, look::ink(painter.ctx(), look::AMBER)),
        );
    }
}

pub fn draw_departures(painter: &Painter, preview: &Preview, view: &View) {
    for departure in preview.departures.iter().take(MOST_LANES) {
        draw_path(painter, &departure.path, look::AMBER, PLAIN, view);
    }
}

/// Its whole path, past and future.
pub fn draw_flight(painter: &Painter, flight: &PlacedFlight, colour: Color32, view: &View) {
    let direction = direction_of(&flight.species.shift.point(), view);
    let nearest = view.middle_of(&flight.place_beside(&view.cell(view.rect.center())));
    let reach = view.rect.size().length();
    let colour = look::ink(painter.ctx(), colour).gamma_multiply(PLAIN);
    draw_arrow(painter, nearest - direction * reach, direction, 2.0 * reach, colour, view);
}

pub fn draw_measurement(painter: &Painter, measurement: &Measurement, view: &View) {
    for flight in measurement.ships() {
        draw_flight(painter, flight, look::PINK, view);
    }
    let Some(ends) = &measurement.ruler else { return };
    let colour = look::ink(painter.ctx(), look::PINK);
    let one_cell = |cell: &Point| Rect::new(cell.clone(), 1u8, 1u8);
    for end in ends {
        outline(painter, view.outline(&one_cell(end)), colour, RULER_TINT);
    }
    painter
        .add(Shape::line_segment(ends.each_ref().map(|cell| view.middle_of(cell)), Stroke::new(1.5, colour)));
}
