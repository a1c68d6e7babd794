//! The lines of text in a view's top-left corner: about the selection, a measurement, and the object under the pointer.

use egui::{Color32, FontId, Painter, StrokeKind, Vec2, vec2};
use lightcone_core::count::{brief, brief_signed};
use lightcone_core::geom::Point;
use lightcone_core::objects::{PlacedFlight, Pointed};
use lightcone_core::velocity::compass_point;
use lightcone_documents::document::Snapshot;
use num_traits::Signed;

use crate::model::action::Tool;
use crate::model::look;
use crate::model::measurement::Measurement;
use crate::model::scene::Scene;
use crate::model::view::View;

const LONGEST_CODE_SHOWN: usize = 48;
const PADDING: Vec2 = vec2(8.0, 3.0);
/// The room that the palette of states takes at the top of the canvas.
const PALETTE_HEIGHT: f32 = 44.0;

fn of_selection(snapshot: &Snapshot) -> Option<String> {
    let selection = snapshot.selection.as_ref()?;
    let mut text = format!("Selection: {} by {}", brief(&selection.width), brief(&selection.height));
    if let Some(count) = &snapshot.selected_population {
        // Under other rules the count takes in states, such as dying ones, that nobody calls alive.
        let rule = &snapshot.pattern.rule;
        let counted = if rule.states() == 2 || rule.has_marks() { "alive" } else { "not empty" };
        text += &format!(", {} {counted}", brief(count));
    }
    Some(format!("{text}   x {}   y {}", brief_signed(&selection.x), brief_signed(&selection.y)))
}

fn of_ruler([from, to]: &[Point; 2]) -> String {
    let Point { x, y } = to - from;
    let sideways = if x.is_negative() { "left" } else { "right" };
    let upright = if y.is_negative() { "up" } else { "down" };
    let [falling, rising] = [&x - &y, &x + &y].map(|lanes| brief(lanes.magnitude()));
    let [x, y] = [x, y].map(|cells| brief(cells.magnitude()));
    format!("Ruler: {x} {sideways}, {y} {upright}   NW–SE lanes {falling}   NE–SW lanes {rising}")
}

fn of_flight(flight: &PlacedFlight) -> String {
    format!("{}: {}", look::capitalised(&flight.species.title()), flight.description())
}

/// Plain words come first. The lane and the timing are for someone who is measuring.
fn of_object(Pointed { species, flight }: &Pointed, is_measuring: bool) -> String {
    let name = look::capitalised(&species.title());
    let words = match flight {
        Some(flight) if is_measuring => of_flight(flight),
        Some(_) => format!("{name}, flying {}", compass_point(species.shift)),
        None if species.name.is_none() => name,
        None if species.period == 1 => format!("{name}, which never changes"),
        None => format!("{name}, which repeats every {} generations", species.period),
    };
    let shows_code = is_measuring && species.apgcode.len() <= LONGEST_CODE_SHOWN;
    if shows_code { format!("{words}   ({})", species.apgcode) } else { words }
}

fn all(scene: &Scene, measurement: &Measurement, pointed: Option<&Pointed>) -> Vec<(String, Color32)> {
    let is_measuring = scene.choices.tool == Tool::Measure;
    let mut captions = Vec::from_iter(of_selection(scene.snapshot).map(|text| (text, look::GREEN)));
    captions.extend(measurement.ruler.as_ref().map(|ends| (of_ruler(ends), look::PINK)));
    captions.extend(measurement.ships().map(|flight| (of_flight(flight), look::PINK)));
    let pointed_flight = pointed.and_then(|pointed| pointed.flight.as_ref());
    let is_picked = pointed_flight.is_some_and(|flight| measurement.ships().any(|own| own.is_same(flight)));
    captions
        .extend(pointed.filter(|_| !is_picked).map(|pointed| (of_object(pointed, is_measuring), look::BLUE)));
    if let Some(first) = &measurement.first_ship
        && let Some(second) = pointed_flight.filter(|_| !is_picked).or(measurement.second_ship.as_ref())
    {
        captions.push((format!("Beside the first: {}", second.difference_from(first)), look::AMBER));
    }
    captions
}

pub fn draw(
    painter: &Painter,
    scene: &Scene,
    measurement: &Measurement,
    pointed: Option<&Pointed>,
    view: &View,
) {
    let visuals = &painter.ctx().style().visuals;
    let mut corner = view.rect.left_top() + Vec2::splat(look::INSET);
    if scene.snapshot.pattern.rule.states() > 2 {
        corner.y += PALETTE_HEIGHT;
    }
    for (text, colour) in all(scene, measurement, pointed) {
        let colour = look::ink(painter.ctx(), colour);
        let width = view.rect.width() - 2.0 * (look::INSET + PADDING.x);
        let galley = painter.layout(text, FontId::proportional(look::COMPACT), colour, width);
        let pill = egui::Rect::from_min_size(corner, galley.size() + 2.0 * PADDING);
        painter.rect(pill, look::CORNER, visuals.window_fill, visuals.window_stroke, StrokeKind::Inside);
        painter.galley(corner + PADDING, galley, colour);
        corner.y = pill.bottom() + look::GAP;
    }
}
