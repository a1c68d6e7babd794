//! The box with the version, and the notices of all that is built into the program.

use egui::{Label, RichText, ScrollArea, TextStyle};

use super::form::{Dialog, Form};
use crate::model::scene::Scene;

/// `packaging/notices` writes this file.
const NOTICES: &str = include_str!("notices.txt");
const WIDTH: f32 = 760.0;
/// The height of the lines above the notices.
const HEADING_HEIGHT: f32 = 60.0;

pub struct About {
    lines: Vec<&'static str>,
}

impl Default for About {
    fn default() -> Self {
        Self { lines: NOTICES.lines().collect() }
    }
}

impl Dialog for About {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(concat!("lightcone ", env!("CARGO_PKG_VERSION")), WIDTH);
        form.ui.label(
            "A viewer and editor for Conway's Life, under the MIT or the Apache 2.0 licence, at your option.",
        );
        form.ui.separator();
        let line_height = form.ui.text_style_height(&TextStyle::Monospace);
        let height = form.room() - HEADING_HEIGHT;
        form.ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink(false);
            area.show_rows(ui, line_height, self.lines.len(), |ui, shown| {
                for line in &self.lines[shown] {
                    ui.add(Label::new(RichText::new(*line).monospace()).extend());
                }
            });
        });
        form.close_button();
    }
}
