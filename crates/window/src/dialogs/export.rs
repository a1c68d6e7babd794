//! The box that sets up a picture or an animation.

use egui::{Button, DragValue, Grid, Image, TextEdit, TextureHandle, Ui, Vec2, vec2};
use lightcone_core::analysis::Itinerary;
use lightcone_core::count::parse_count;
use lightcone_core::export::{Export, Length, MOST_FRAMES, MOST_FRAMES_A_SECOND, whole_area};
use lightcone_core::export::{FlightFilm, Medium};
use lightcone_core::formats::Bookmark;
use lightcone_core::formats::Label;
use lightcone_core::geom::Rect;
use lightcone_core::render::{
    CLOSEST_ZOOM, Camera, FITTED_SHARE, LARGEST_PICTURE, Shading, Size, Style, draw_labels, picture,
};
use lightcone_core::tree::Plane;
use lightcone_documents::document::{Output, Snapshot};
use num_bigint::BigUint;
use num_traits::Zero;

use super::form::{Dialog, Form};
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;
use crate::model::settings::Settings;
use crate::model::view::{Tracking, View};

const USUAL_FRAMES: usize = 30;
const USUAL_FRAMES_A_SECOND: u32 = 20;
/// A picture of the selection is first given cells at most 2 to this power pixels wide.
const SELECTION_ZOOM: f64 = 4.0;
/// The largest size of the preview, in points.
const PREVIEW_SIZE: Vec2 = vec2(420.0, 170.0);
/// The height of the rows under the preview.
const ROWS_HEIGHT: f32 = 232.0;

/// A small copy of the first frame, and what it was drawn with.
struct Preview {
    camera: Camera,
    size: Size,
    style: Style,
    has_labels: bool,
    texture: TextureHandle,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Still,
    Animation,
    Loop,
    Flight(Itinerary),
}

#[derive(Clone, Copy, PartialEq)]
enum Area {
    View,
    Whole,
    Selection,
}

pub struct ExportPicture {
    /// The pattern's labels when the box opened.
    labels: Vec<Label>,
    /// The view when the box opened.
    view: View,
    /// The selection when the box opened.
    selection: Option<Rect>,
    /// The earlier frames that trails are drawn from, as they were when the box opened.
    earlier: Vec<Plane>,
    kind: Kind,
    /// The kind of file for a film. A still is always a PNG.
    medium: Medium,
    bookmarks: Vec<Bookmark>,
    area: Area,
    shading: Shading,
    has_labels: bool,
    size: Size,
    frames: usize,
    frames_a_second: u32,
    step: String,
    preview: Option<Preview>,
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

fn choice_row<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: &[(T, &str)]) {
    row(ui, label, |ui| {
        for &(option, name) in options {
            if ui.add(Button::new(name).selected(*value == option)).clicked() {
                *value = option;
            }
        }
    });
}

impl ExportPicture {
    pub fn new(
        snapshot: &Snapshot,
        view: &View,
        earlier: &[Plane],
        step: &BigUint,
        settings: &Settings,
    ) -> Self {
        let selection = snapshot.selection.clone();
        let mut dialog = Self {
            labels: Label::all_in(&snapshot.comments),
            has_labels: true,
            view: view.clone(),
            area: if selection.is_some() { Area::Selection } else { Area::View },
            selection,
            earlier: earlier.to_vec(),
            kind: Kind::Still,
            medium: Medium::Gif,
            bookmarks: Bookmark::all_in(&snapshot.comments),
            shading: settings.shading,
            size: Size::default(),
            frames: USUAL_FRAMES,
            frames_a_second: USUAL_FRAMES_A_SECOND,
            step: step.to_string(),
            preview: None,
        };
        dialog.size = dialog.usual_size();
        dialog
    }

    fn chosen_selection(&self) -> Option<&Rect> {
        if self.area == Area::Selection { self.selection.as_ref() } else { None }
    }

    fn chosen_labels(&self) -> &[Label] {
        if self.has_labels { &self.labels } else { &[] }
    }

    /// Returns the size that the picture starts with: the canvas's, or one that has the selection's shape.
    fn usual_size(&self) -> Size {
        let canvas = self.view.size().map(|side| side.min(LARGEST_PICTURE));
        let (Some(selection), false) = (self.chosen_selection(), self.view.camera.is_slanted) else {
            return canvas;
        };
        let [first, end] =
            self.view.fitting_in(selection, canvas, SELECTION_ZOOM).pixels_of(selection, canvas);
        [0, 1].map(|axis| (((end[axis] - first[axis]) / FITTED_SHARE).round() as usize + 2).min(canvas[axis]))
    }

    fn rows(&mut self, ui: &mut Ui) {
        let mut kinds = vec![
            (Kind::Still, "Still"),
            (Kind::Animation, "Animation"),
            (Kind::Loop, "One period"),
            (Kind::Flight(Itinerary::Out), "Flight"),
        ];
        kinds.extend((self.bookmarks.len() > 1).then_some((Kind::Flight(Itinerary::Bookmarks), "Bookmarks")));
        choice_row(ui, "Kind", &mut self.kind, &kinds);
        if self.kind == Kind::Still {
            row(ui, "File", |ui| _ = ui.weak("PNG"));
        } else {
            let media =
                [(Medium::Gif, "GIF"), (Medium::USUAL_VIDEO, "Video"), (Medium::Png, "Numbered PNGs")];
            choice_row(ui, "File", &mut self.medium, &media);
        }
        let mut areas = vec![(Area::View, "This view"), (Area::Whole, "Whole pattern")];
        areas.extend(self.selection.as_ref().map(|_| (Area::Selection, "The selection")));
        let area = self.area;
        match self.kind {
            Kind::Flight(Itinerary::Out) => {
                row(ui, "Area", |ui| _ = ui.weak("From one glider out to the whole"))
            }
            Kind::Flight(Itinerary::Bookmarks) => {
                row(ui, "Area", |ui| _ = ui.weak("From each bookmark to the next"))
            }
            _ => choice_row(ui, "Area", &mut self.area, &areas),
        }
        if (self.area == Area::Selection) != (area == Area::Selection) {
            self.size = self.usual_size();
        }
        choice_row(
            ui,
            "Shading",
            &mut self.shading,
            &[(Shading::Density, "Density"), (Shading::AnyAlive, "Any alive")],
        );
        row(ui, "Pixels", |ui| {
            let [width, height] = &mut self.size;
            ui.add(DragValue::new(width).range(1..=LARGEST_PICTURE));
            ui.label("×");
            ui.add(DragValue::new(height).range(1..=LARGEST_PICTURE));
            if !self.labels.is_empty() {
                ui.add_space(look::WIDE_GAP);
                ui.checkbox(&mut self.has_labels, "Labels");
            }
        });
        // These rows are always there, so that the buttons above keep still.
        let is_animated = self.kind != Kind::Still;
        row(ui, "Frames", |ui| {
            if matches!(self.kind, Kind::Loop | Kind::Flight(_)) {
                ui.weak("As many as it takes");
            } else {
                ui.add_enabled(is_animated, DragValue::new(&mut self.frames).range(2..=MOST_FRAMES));
            }
            let rate =
                DragValue::new(&mut self.frames_a_second).range(1..=MOST_FRAMES_A_SECOND).suffix(" a second");
            ui.add_enabled(is_animated, rate);
        });
        row(ui, "Step", |ui| {
            if matches!(self.kind, Kind::Flight(_)) {
                ui.weak("As suits the scale in view");
            } else {
                ui.add_enabled(is_animated, TextEdit::singleline(&mut self.step).desired_width(120.0));
            }
        });
    }

    /// Returns a camera that shows the same cells as the canvas does, at the picture's size.
    fn scaled_camera(&self) -> Camera {
        let canvas = self.view.size();
        let [across, down] = [0, 1].map(|axis| self.size[axis] as f64 / canvas[axis] as f64);
        let middle = canvas.map(|side| (side / 2) as f64);
        let mut camera = self.view.camera.clone();
        camera.zoom_about(camera.zoom() + across.min(down).log2(), middle, canvas);
        camera
    }

    fn show_preview(&mut self, form: &mut Form, scene: &Scene, style: Style) {
        let room = PREVIEW_SIZE
            .min(vec2(form.ui.available_width(), form.room() - ROWS_HEIGHT))
            .max(Vec2::splat(1.0));
        let whole = vec2(self.size[0] as f32, self.size[1] as f32);
        let shrink = (room * self.view.scale / whole).min_elem().min(1.0);
        let size = self.size.map(|side| ((side as f32 * shrink) as usize).max(1));
        let pattern = &scene.snapshot.pattern;
        let labels = self.chosen_labels().to_vec();
        let whole_pattern =
            || Camera::showing(whole_area(pattern.area_to_fit(), &labels, self.size), self.size);
        let mut camera = self.framing().0.unwrap_or_else(whole_pattern);
        camera.zoom_about(camera.zoom() + f64::from(shrink).log2(), [0.0; 2], [0; 2]);
        self.preview.take_if(|old| {
            (&old.camera, old.size, old.style, old.has_labels) != (&camera, size, style, self.has_labels)
        });
        let preview = self.preview.get_or_insert_with(|| {
            let mut image = picture(pattern, size, Some(&camera), &style);
            draw_labels(&mut image, &labels, &camera, &style.palette);
            Preview {
                camera,
                size,
                style,
                has_labels: self.has_labels,
                texture: look::texture(form.ui.ctx(), &image),
            }
        });
        let (place, response) = form.ui.allocate_exact_size(room, egui::Sense::empty());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Preview"));
        let place = egui::Rect::from_center_size(place.center(), whole * shrink / self.view.scale);
        Image::new(&preview.texture).paint_at(form.ui, place);
        form.ui.painter().rect_stroke(place, 0, form.ui.visuals().window_stroke, egui::StrokeKind::Outside);
        form.ui.add_space(look::GAP);
    }

    /// Returns the export's camera, or `None` to fit the whole pattern, and the area that the export is limited to, if
    /// any.
    fn framing(&self) -> (Option<Camera>, Option<Rect>) {
        if matches!(self.kind, Kind::Flight(_)) {
            return (None, None);
        }
        if let Some(selection) = self.chosen_selection() {
            return (Some(self.view.fitting_in(selection, self.size, CLOSEST_ZOOM)), Some(selection.clone()));
        }
        if self.area == Area::Whole {
            return (None, None);
        }
        let camera = self.scaled_camera();
        let in_view = (self.kind == Kind::Loop).then(|| camera.view(self.size));
        (Some(camera), in_view)
    }
}

impl Dialog for ExportPicture {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Export a picture or a film", 440.0);
        let style = Style { shading: self.shading, ..scene.settings.style_at(&self.view.camera) };
        self.show_preview(form, scene, style);
        Grid::new("export").num_columns(2).spacing([14.0, 8.0]).show(form.ui, |ui| self.rows(ui));
        let (camera, area) = self.framing();
        let step = parse_count(&self.step).ok().filter(|step| !step.is_zero());
        let export = step.map(|step| Export {
            size: self.size,
            style,
            camera,
            area,
            follow: if let Tracking::Follow(velocity) = &self.view.tracking {
                Some(velocity.clone())
            } else {
                None
            },
            length: match self.kind {
                Kind::Still => Length::Frames(1),
                Kind::Animation => Length::Frames(self.frames),
                Kind::Loop => Length::Loop,
                Kind::Flight(itinerary) => {
                    let scale = f64::from(self.view.scale)
                        * (self.scaled_camera().zoom() - self.view.camera.zoom()).exp2();
                    Length::Flight(FlightFilm {
                        itinerary,
                        bookmarks: self.bookmarks.clone(),
                        scale,
                        frames: None,
                    })
                }
            },
            medium: if self.kind == Kind::Still { Medium::Png } else { self.medium },
            step,
            frames_a_second: self.frames_a_second,
            earlier: self.earlier.clone(),
            labels: self.chosen_labels().to_vec(),
        });
        form.submit(
            "Export…",
            export.map(|export| Intent::ChooseFile(Purpose::Write(Output::Picture(Box::new(export))))),
        );
    }
}
