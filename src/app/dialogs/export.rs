//! The box that sets up a picture or an animation.

use egui::{DragValue, Grid, TextEdit, Ui};
use num_bigint::BigUint;
use num_traits::Zero;

use super::form::{Dialog, Form};
use crate::app::files::Purpose;
use crate::app::intent::Intent;
use crate::app::scene::Scene;
use crate::app::settings::Settings;
use crate::app::view::View;
use crate::count::parse_count;
use crate::export::{Export, MOST_FRAMES};
use crate::render::{Camera, LARGEST_PICTURE, Shading, Size, Style};

const USUAL_FRAMES: usize = 30;
const FRAMES_A_SECOND: u32 = 20;

pub struct ExportPicture {
    /// The canvas, as it was when the box opened.
    camera: Camera,
    canvas: Size,
    is_animated: bool,
    is_whole: bool,
    shading: Shading,
    size: Size,
    frames: usize,
    step: String,
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

fn choice_row<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: [(T, &str); 2]) {
    row(ui, label, |ui| {
        for (option, name) in options {
            ui.radio_value(value, option, name);
        }
    });
}

impl ExportPicture {
    pub fn new(view: &View, step: &BigUint, settings: &Settings) -> Self {
        Self {
            camera: view.camera.clone(),
            canvas: view.size(),
            is_animated: false,
            is_whole: false,
            shading: settings.shading,
            size: view.size().map(|side| side.min(LARGEST_PICTURE)),
            frames: USUAL_FRAMES,
            step: step.to_string(),
        }
    }

    fn rows(&mut self, ui: &mut Ui) {
        choice_row(ui, "Kind", &mut self.is_animated, [(false, "PNG"), (true, "Animated GIF")]);
        choice_row(ui, "Area", &mut self.is_whole, [(false, "This view"), (true, "Whole pattern")]);
        choice_row(
            ui,
            "Shading",
            &mut self.shading,
            [(Shading::Density, "Density"), (Shading::AnyAlive, "Any alive")],
        );
        row(ui, "Pixels", |ui| {
            for side in &mut self.size {
                ui.add(DragValue::new(side).range(1..=LARGEST_PICTURE));
            }
        });
        if self.is_animated {
            row(ui, "Frames", |ui| {
                ui.add(DragValue::new(&mut self.frames).range(2..=MOST_FRAMES));
            });
            row(ui, "Step", |ui| {
                ui.add(TextEdit::singleline(&mut self.step).desired_width(120.0));
            });
        }
    }

    /// Shows the same cells as the canvas does, at the picture's size.
    fn scaled_camera(&self) -> Camera {
        let [across, down] = [0, 1].map(|axis| self.size[axis] as f64 / self.canvas[axis] as f64);
        let middle = self.canvas.map(|side| (side / 2) as f64);
        let mut camera = self.camera.clone();
        camera.zoom_about(camera.zoom() + across.min(down).log2(), middle, self.canvas);
        camera
    }
}

impl Dialog for ExportPicture {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Export a picture", 380.0);
        Grid::new("export").num_columns(2).spacing([14.0, 8.0]).show(form.ui, |ui| self.rows(ui));
        let step = parse_count(&self.step).ok().filter(|step| !step.is_zero());
        let export = step.map(|step| Export {
            size: self.size,
            style: Style { shading: self.shading, ..scene.settings.style() },
            camera: (!self.is_whole).then(|| self.scaled_camera()),
            frames: if self.is_animated { self.frames } else { 1 },
            step,
            frames_a_second: FRAMES_A_SECOND,
        });
        form.submit("Export…", export.map(|export| Intent::ChooseFile(Purpose::Picture(Box::new(export)))));
    }
}
