//! One object in a list: its picture, its count and its names.

use egui::text::LayoutJob;
use egui::{Align2, FontId, Painter, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use lightcone_core::count::grouped;
use lightcone_core::geom::{Bounds, Cell};
use lightcone_core::objects::{Species, UNCLASSIFIED};
use lightcone_core::velocity::speed_of;

use crate::model::look;

pub const ROW_HEIGHT: f32 = 44.0;
const PADDING: f32 = 4.0;
/// A cell in a row's picture is drawn at least this many points wide, and at most `LARGEST_CELL`.
const SMALLEST_CELL: f32 = 1.5;
const LARGEST_CELL: f32 = 7.0;
/// If an object has more cells than this, only a sample of them is drawn.
const MOST_CELLS_DRAWN: usize = 2000;

pub struct Row<'a> {
    pub species: Option<&'a Species>,
    pub cells: &'a [Cell],
    pub count: u64,
    pub is_chosen: bool,
    pub is_hexagonal: bool,
}

/// A row of any list that has pictures.
pub struct PictureRow<'a> {
    pub title: String,
    /// The text in small print under the title.
    pub detail: String,
    pub cells: &'a [Cell],
    pub count: u64,
    pub is_chosen: bool,
}

fn draw_cells(painter: &Painter, cells: &[Cell], frame: Rect) {
    let sample: Vec<Cell> =
        cells.iter().copied().step_by(cells.len().div_ceil(MOST_CELLS_DRAWN).max(1)).collect();
    let bounds = Bounds::of(&sample);
    let fitting = (frame.width() / bounds.longer_side() as f32).min(LARGEST_CELL);
    let scale = if fitting < 1.0 { fitting } else { fitting.floor() };
    let points = |cell: Cell| vec2(cell.x as f32, cell.y as f32) * scale;
    let corner = (frame.center() - points(bounds.size()) / 2.0).round();
    // Cells that are large enough get a gap between them.
    let side = if scale >= 4.0 { scale - 1.0 } else { scale.max(SMALLEST_CELL) };
    for cell in sample {
        // A square that lies across four pixels would be too faint to see.
        let square = Rect::from_min_size((corner + points(cell - bounds.first)).round(), Vec2::splat(side));
        painter.rect_filled(square, 0, look::ink(painter.ctx(), look::BLUE));
    }
}

impl PictureRow<'_> {
    pub fn show(&self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);

        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &self.title));
        let visuals = ui.visuals();
        let painter = ui.painter();
        if self.is_chosen {
            painter.rect_filled(rect, 4, visuals.selection.bg_fill.gamma_multiply(0.5));
        } else if response.hovered() {
            painter.rect_filled(rect, 4, visuals.widgets.hovered.weak_bg_fill);
        }
        let inner = rect.shrink(PADDING);
        let frame = Rect::from_min_size(inner.min, Vec2::splat(inner.height()));
        painter.rect_filled(frame.expand(2.0), 3, visuals.extreme_bg_color);
        draw_cells(painter, self.cells, frame);

        let font = FontId::proportional(look::BODY);
        let count = grouped(&self.count.into());
        let count = painter.text(
            inner.right_top(),
            Align2::RIGHT_TOP,
            count,
            font.clone(),
            visuals.strong_text_color(),
        );
        let left = frame.right() + 3.0 * PADDING;
        let line = |text: String, font: FontId, colour, top: f32, right: f32| {
            let mut job = LayoutJob::simple_singleline(text, font, colour);
            job.wrap = egui::text::TextWrapping::truncate_at_width(right - left);
            painter.galley(egui::pos2(left, top), painter.layout_job(job), colour);
        };
        line(self.title.clone(), font, visuals.text_color(), inner.top(), count.left() - PADDING);
        let small = FontId::monospace(look::SMALL);
        line(self.detail.clone(), small, visuals.weak_text_color(), inner.center().y + 2.0, inner.right());
        response
    }
}

impl Row<'_> {
    pub fn show(&self, ui: &mut Ui) -> Response {
        let Self { species, cells, count, is_chosen, is_hexagonal } = *self;
        let title = species.map_or(UNCLASSIFIED.into(), Species::title);
        let code = species.map_or("it does not repeat", |species| &species.apgcode);
        let speed = species.and_then(|it| speed_of(&it.shift.point(), &it.period.into(), is_hexagonal));
        let detail = speed.map_or(code.into(), |speed| format!("{speed}, {code}"));
        let response = PictureRow { title, detail, cells, count, is_chosen }.show(ui);
        if let Some(species) = self.species {
            response.context_menu(|ui| {
                if ui.button("Copy the apgcode").clicked() {
                    ui.ctx().copy_text(species.apgcode.to_string());
                }
            });
        }
        response
    }
}
