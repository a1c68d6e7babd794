//! The box that sets up a picture or an animation.

use egui::{DragValue, Grid, TextEdit};
use num_traits::Zero;

use super::Dialog;
use crate::app::App;
use crate::app::files::Purpose;
use crate::count::parse_count;
use crate::export::Export;
use crate::render::{LARGEST_PICTURE, Shading, Size};

pub struct Form {
    whole: bool,
    size: Size,
    shading: Shading,
    animated: bool,
    frames: usize,
    step: String,
}

impl App {
    pub(in crate::app) fn export_dialog(&self) -> Dialog {
        let (size, step) =
            (self.view.size().map(|side| side.min(LARGEST_PICTURE)), self.worker.drive().step.to_string());
        Dialog::Export(Form {
            whole: false,
            size,
            shading: self.settings.now.shading,
            animated: false,
            frames: 30,
            step,
        })
    }

    pub(super) fn export_box(&mut self, form: &mut super::Form, export: &mut Form) {
        form.title("Export a picture", 380.0);
        Grid::new("export").num_columns(2).spacing([14.0, 8.0]).show(form.ui, |ui| {
            let mut row = |label: &str, contents: &mut dyn FnMut(&mut egui::Ui)| {
                ui.label(label);
                ui.horizontal(contents);
                ui.end_row();
            };
            row("Kind", &mut |ui| {
                drop((
                    ui.radio_value(&mut export.animated, false, "PNG"),
                    ui.radio_value(&mut export.animated, true, "Animated GIF"),
                ))
            });
            row("Area", &mut |ui| {
                drop((
                    ui.radio_value(&mut export.whole, false, "This view"),
                    ui.radio_value(&mut export.whole, true, "Whole pattern"),
                ))
            });
            row("Shading", &mut |ui| {
                ui.radio_value(&mut export.shading, Shading::Density, "Density");
                ui.radio_value(&mut export.shading, Shading::AnyAlive, "Any alive");
            });
            row("Pixels", &mut |ui| {
                export
                    .size
                    .iter_mut()
                    .for_each(|side| drop(ui.add(DragValue::new(side).range(1..=LARGEST_PICTURE))))
            });
            if export.animated {
                row("Frames", &mut |ui| drop(ui.add(DragValue::new(&mut export.frames).range(2..=10_000))));
                row("Step", &mut |ui| {
                    drop(ui.add(TextEdit::singleline(&mut export.step).desired_width(120.0)))
                });
            }
        });
        let step = parse_count(&export.step).ok().filter(|step| !step.is_zero());
        if let Some(step) = form.submit("Export…", step) {
            // The same cells as the canvas shows, at the picture's size.
            let (mut camera, canvas) = (self.view.camera.clone(), self.view.size());
            let ratio = |axis: usize| export.size[axis] as f64 / canvas[axis] as f64;
            camera.zoom_about(
                camera.zoom() + ratio(0).min(ratio(1)).log2(),
                canvas.map(|side| (side / 2) as f64),
                canvas,
            );
            self.choose_file(Purpose::Picture(Box::new(Export {
                size: export.size,
                style: crate::render::Style { shading: export.shading, ..self.settings.now.style() },
                camera: (!export.whole).then_some(camera),
                frames: if export.animated { export.frames } else { 1 },
                step,
                frames_a_second: 20,
            })));
        }
    }
}
