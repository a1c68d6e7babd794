//! The keys in a view's corner: to the colours of ages close up, and to the scale and the densities from far out.

use egui::{Align2, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use lightcone_core::count::brief;
use lightcone_core::render::{Colour, DENSITY_ROOT, FULL_DENSITY, Palette, Shading, freshest_trail};
use lightcone_documents::document::Snapshot;
use num_bigint::BigUint;

use crate::model::look;
use crate::model::scene::Scene;
use crate::model::view::View;

/// The scale bar shows the largest round number of cells that fits in this many points.
const LONGEST_BAR: f64 = 90.0;
const KEY_WIDTH: f32 = 112.0;
const KEY_STOPS: u8 = 8;
const SWATCH: f32 = 9.0;
/// The densities that the key names, in percent.
const KEY_PERCENTS: [f64; 3] = [0.01, 3.0, 50.0];
/// The smallest view, in points, that shows a key. In a smaller one the key would hide too much.
const ROOM_FOR_KEY: egui::Vec2 = vec2(340.0, 360.0);
pub const HEIGHT: f32 = 30.0;

/// Returns the round number of cells that the scale bar shows, and the bar's length in points.
fn bar_of(view: &View) -> (BigUint, f32) {
    let cells_log10 = (LONGEST_BAR * f64::from(view.scale)).log10() - view.camera.zoom() * 2f64.log10();
    let mantissa = 10f64.powf(cells_log10.fract());
    let digit = [5u8, 2].into_iter().find(|digit| f64::from(*digit) <= mantissa).unwrap_or(1);
    (BigUint::from(10u8).pow(cells_log10 as u32) * digit, (LONGEST_BAR * f64::from(digit) / mantissa) as f32)
}

/// Draws the key to the colours of ages and trails, from right to left.
fn draw_ages(painter: &Painter, palette: &Palette, newborn: Colour, view: &View) {
    let colour = painter.ctx().style().visuals.weak_text_color();
    let ground = painter.add(Shape::Noop);
    let corner = view.rect.shrink(look::INSET).right_bottom();
    let mut end = corner - vec2(0.0, SWATCH);
    for (name, swatch) in
        [("just died", freshest_trail(palette)), ("old", palette.ramp[1]), ("newborn", newborn)]
    {
        let text = painter.text(end, Align2::RIGHT_CENTER, name, FontId::proportional(look::SMALL), colour);
        let square = Rect::from_center_size(text.left_center() - vec2(SWATCH, 0.0), Vec2::splat(SWATCH));
        painter.rect_filled(square, 1, look::colour32(swatch));
        end.x = square.left() - look::INSET;
    }
    let area = Rect::from_two_pos(end - vec2(0.0, SWATCH), corner).expand(4.0);
    painter.set(ground, Shape::rect_filled(area, look::CORNER, look::colour32(palette.background)));
}

pub fn draw(painter: &Painter, scene: &Scene, snapshot: &Snapshot, view: &View) {
    let (settings, pattern) = (scene.settings, &snapshot.pattern);
    if view.shows_single_cells() {
        let palette = settings.style().palette;
        let has_run = pattern.generation > snapshot.span.first && !pattern.plane.is_empty();
        let shows_ages = has_run && pattern.rule.states() == 2 && !scene.choices.shows_neighbour_counts;
        if let Some(newborn) = palette.newborn.filter(|_| shows_ages && view.rect.width() >= ROOM_FOR_KEY.x) {
            draw_ages(painter, &palette, newborn, view);
        }
        return;
    }
    let style = settings.style_at(&view.camera);
    let colour = painter.ctx().style().visuals.weak_text_color();
    let (cells, length) = bar_of(view);
    let text =
        painter.layout_no_wrap(format!("{} cells", brief(&cells)), FontId::proportional(look::SMALL), colour);
    let is_by_density = style.shading == Shading::Density && pattern.rule.states() == 2;
    let has_key =
        is_by_density && view.rect.width() >= ROOM_FOR_KEY.x && view.rect.height() >= ROOM_FOR_KEY.y;
    let bar_width = length.max(text.size().x);
    let width = bar_width + if has_key { KEY_WIDTH + 2.0 * look::WIDE_GAP } else { 0.0 };
    let area =
        Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(width, HEIGHT - 8.0), view.rect.shrink(look::INSET));
    painter.rect_filled(area.expand2(vec2(8.0, 4.0)), look::CORNER, look::colour32(style.palette.background));

    let line = Stroke::new(1.0, colour);
    let [left, right] = [area.right() - length, area.right()].map(f32::round);
    let (top, bottom) = (area.bottom() - 5.0, area.bottom());
    painter.line(vec![pos2(left, top), pos2(left, bottom), pos2(right, bottom), pos2(right, top)], line);
    painter.galley(pos2(area.right() - text.size().x, area.top() - 1.0), text, colour);
    if has_key {
        draw_key(painter, area.left_bottom(), &style.palette);
    }
}

fn draw_key(painter: &Painter, left_bottom: Pos2, palette: &Palette) {
    let strip = Rect::from_min_size(left_bottom - vec2(0.0, 5.0), vec2(KEY_WIDTH, 5.0));
    let mut mesh = Mesh::default();
    for stop in 0..=KEY_STOPS {
        let strength = f32::from(stop) / f32::from(KEY_STOPS);
        for down in [0.0, 1.0] {
            mesh.colored_vertex(
                strip.lerp_inside(vec2(strength, down)),
                look::colour32(palette.live(strength)),
            );
        }
    }
    for first in 0..2 * u32::from(KEY_STOPS) {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
    for percent in KEY_PERCENTS {
        let strength = (percent / 100.0 / FULL_DENSITY).powf(1.0 / DENSITY_ROOT) as f32;
        let anchor = if strength < 1.0 { Align2::CENTER_BOTTOM } else { Align2::RIGHT_BOTTOM };
        let colour = painter.ctx().style().visuals.weak_text_color();
        let place = strip.lerp_inside(vec2(strength, 0.0)) - vec2(0.0, 2.0);
        painter.text(place, anchor, format!("{percent}%"), FontId::proportional(look::SMALL), colour);
    }
}
