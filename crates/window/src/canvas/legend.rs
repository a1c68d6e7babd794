//! The scale bar and the key to the densities, which show once single cells cannot be seen.

use egui::{Align2, FontId, Mesh, Painter, Pos2, Rect, Stroke, pos2, vec2};
use lightcone_core::count::brief;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{DENSITY_ROOT, FULL_DENSITY, Palette, Shading};
use num_bigint::BigUint;

use crate::model::look;
use crate::model::settings::Settings;
use crate::model::view::View;

/// In points. The bar is the longest round number of cells that fits.
const LONGEST_BAR: f64 = 90.0;
const KEY_WIDTH: f32 = 112.0;
const KEY_STOPS: u8 = 8;
/// The densities that the key names, in percent.
const KEY_PERCENTS: [f64; 3] = [0.01, 3.0, 50.0];
/// In a smaller view the key would hide too much.
const ROOM_FOR_KEY: egui::Vec2 = vec2(340.0, 360.0);
pub const HEIGHT: f32 = 30.0;

/// A round number of cells, and its length in points.
fn bar_of(view: &View) -> (BigUint, f32) {
    let cells_log10 = (LONGEST_BAR * f64::from(view.scale)).log10() - view.camera.zoom() * 2f64.log10();
    let mantissa = 10f64.powf(cells_log10.fract());
    let digit = [5u8, 2].into_iter().find(|digit| f64::from(*digit) <= mantissa).unwrap_or(1);
    (BigUint::from(10u8).pow(cells_log10 as u32) * digit, (LONGEST_BAR * f64::from(digit) / mantissa) as f32)
}

pub fn draw(painter: &Painter, settings: &Settings, pattern: &Pattern, view: &View) {
    if view.shows_single_cells() {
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
