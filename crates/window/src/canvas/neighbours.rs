//! The overlay that teaches the rule: how many neighbours each cell has, and what is about to become of it.

use egui::{Align2, Color32, Painter};
use lightcone_core::analysis::Forecast;
use lightcone_core::geom::Rect;
use lightcone_core::pattern::Pattern;

use super::drawing::outline;
use crate::model::look;
use crate::model::view::View;

/// A digit can be read in a cell that is this many points wide.
pub const NARROWEST_CELL: f32 = 12.0;
/// A digit is this share of a cell's width in size.
const DIGIT_SHARE: f32 = 0.6;
/// How strongly a cell that is about to be born is tinted. The tint is faint, since the cell is still dead.
const BIRTH_TINT: f32 = 0.22;
/// How strongly a cell that is about to die is tinted. It is filled completely.
const DEATH_TINT: f32 = 1.0;

pub fn draw(painter: &Painter, pattern: &Pattern, view: &View) {
    if view.cell_width() < NARROWEST_CELL {
        return;
    }
    let context = painter.ctx();
    let visuals = &context.style().visuals;
    // A whole number of points keeps egui from making new glyphs for every frame of a zoom.
    let font = look::bold((view.cell_width() * DIGIT_SHARE).round());
    let area = view.camera.view(view.size());
    for Forecast { cell, neighbours, is_alive, will_live } in Forecast::all_in(pattern, &area) {
        let cell = &area.first() + &cell.point();
        let corners = || view.outline(&Rect::new(cell.clone(), 1u8, 1u8));
        let ink = match (is_alive, will_live) {
            (false, false) => visuals.weak_text_color(),
            (false, true) => {
                outline(painter, corners(), look::GREEN, BIRTH_TINT);
                look::ink(context, look::GREEN)
            }
            (true, false) => {
                outline(painter, corners(), look::RED, DEATH_TINT);
                Color32::BLACK
            }
            (true, true) => visuals.extreme_bg_color,
        };
        painter.text(view.middle_of(&cell), Align2::CENTER_CENTER, neighbours, font.clone(), ink);
    }
}
