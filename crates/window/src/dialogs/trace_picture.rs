//! The box that turns a photograph or a logo into cells.

use std::sync::Arc;

use egui::{Button, Grid, Image, Slider, TextureHandle, Vec2, vec2};
use image::RgbaImage;
use lightcone_core::formats::{Bitmap, Lattice, Tracing};
use lightcone_documents::document::{Request, Source};

use super::form::{Dialog, Form};
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

/// The largest size of the preview, in points.
const PREVIEW_SIZE: Vec2 = vec2(440.0, 300.0);
/// The height of the rows under the preview.
const ROWS_HEIGHT: f32 = 110.0;
/// A picture starts with at most this many cells on its longer side, so that they can be seen one by one.
const USUAL_LONGER_SIDE: u32 = 400;
/// The slider goes down to about this many cells on the longer side.
const FEWEST_ON_LONGER_SIDE: u32 = 4;

#[derive(Clone, Copy)]
pub enum PictureUse {
    Open,
    Paste,
}

impl PictureUse {
    pub fn intent(self, name: &str, bitmap: &Arc<Bitmap>, tracing: Tracing) -> Intent {
        let source = Source::Picture { name: name.into(), bitmap: Arc::clone(bitmap), tracing };
        match self {
            Self::Open => Intent::Open(source),
            Self::Paste => Intent::Request(Request::Stamp(source)),
        }
    }
}

pub struct TracePicture {
    name: String,
    bitmap: Arc<Bitmap>,
    wanted_for: PictureUse,
    tracing: Tracing,
    /// The preview, and the tracing that it shows.
    preview: Option<(Tracing, TextureHandle)>,
}

impl TracePicture {
    pub fn new(name: String, bitmap: Arc<Bitmap>, wanted_for: PictureUse) -> Self {
        let mut dialog = Self { name, tracing: bitmap.tracing, bitmap, wanted_for, preview: None };
        if dialog.bitmap.is_shaded {
            dialog.tracing.lattice = Lattice::of_pitch(dialog.longer_side().div_ceil(USUAL_LONGER_SIDE));
        }
        dialog
    }

    fn longer_side(&self) -> u32 {
        self.bitmap.greys.width().max(self.bitmap.greys.height())
    }

    fn show_preview(&mut self, form: &mut Form, scene: &Scene) {
        let room = PREVIEW_SIZE
            .min(vec2(form.ui.available_width(), form.room() - ROWS_HEIGHT))
            .max(Vec2::splat(1.0));
        let greys = &self.bitmap.greys;
        let [columns, rows] = self.tracing.lattice.cells_in(greys);
        let cells = vec2(columns as f32, rows as f32);
        let size = cells * (room / cells).min_elem();

        self.preview.take_if(|(tracing, _)| *tracing != self.tracing);
        let (_, texture) = self.preview.get_or_insert_with(|| {
            let palette = scene.settings.thumbnail_style().palette;
            let [width, height] =
                [size.x, size.y].map(|points| ((points * form.ui.pixels_per_point()) as u32).max(1));
            // Pixels that show one cell share its answer, since that may be the mean of a great many greys.
            let mut known = vec![(u32::MAX, false); width as usize];
            let image = RgbaImage::from_fn(width, height, |x, y| {
                let along = |pixel: u32, pixels: u32, cells: u32| {
                    (u64::from(pixel) * u64::from(cells) / u64::from(pixels)) as u32
                };
                let (column, row) = (along(x, width, columns), along(y, height, rows));
                let (known_row, is_alive) = &mut known[column.min(x) as usize];
                if *known_row != row {
                    *known_row = row;
                    *is_alive = self.tracing.is_cell_alive(greys, column, row);
                }
                image::Rgba(if *is_alive { palette.ramp[2] } else { palette.background })
            });
            (self.tracing, look::texture(form.ui.ctx(), &image))
        });
        let (place, response) = form.ui.allocate_exact_size(room, egui::Sense::empty());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Preview"));
        Image::new(&*texture).paint_at(form.ui, egui::Rect::from_center_size(place.center(), size));
        form.ui.add_space(look::GAP);
    }

    fn rows(&mut self, ui: &mut egui::Ui) {
        ui.spacing_mut().slider_width = 200.0;
        ui.label("Alive");
        ui.horizontal(|ui| {
            for (is_light, label) in [(false, "What is dark"), (true, "What is light")] {
                if ui.add(Button::new(label).selected(self.tracing.is_light_alive == is_light)).clicked() {
                    self.tracing.is_light_alive = is_light;
                }
            }
        });
        ui.end_row();

        let label = ui.label("Threshold");
        ui.add(Slider::new(&mut self.tracing.threshold, 0..=u8::MAX - 1)).labelled_by(label.id);
        ui.end_row();

        let label = ui.label("Pixels to a cell");
        let mut pitch = self.tracing.lattice.pitch;
        let pitches = 1..=(self.longer_side() / FEWEST_ON_LONGER_SIDE).max(2);
        if ui.add(Slider::new(&mut pitch, pitches).logarithmic(true)).labelled_by(label.id).changed() {
            self.tracing.lattice = Lattice::of_pitch(pitch);
        }
        ui.end_row();
    }
}

impl Dialog for TracePicture {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Turn the picture into cells", PREVIEW_SIZE.x);
        self.show_preview(form, scene);
        Grid::new("tracing").num_columns(2).spacing([14.0, 8.0]).show(form.ui, |ui| self.rows(ui));
        let [columns, rows] = self.tracing.lattice.cells_in(&self.bitmap.greys);
        form.ui.weak(format!("{columns} by {rows} cells"));
        let verb = match self.wanted_for {
            PictureUse::Open => "Open",
            PictureUse::Paste => "Paste",
        };
        form.submit(verb, Some(self.wanted_for.intent(&self.name, &self.bitmap, self.tracing)));
    }
}
