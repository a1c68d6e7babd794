//! The status line.

use egui::{Align, Context, Label, Layout, RichText, Sense, TopBottomPanel, Ui};

use crate::app::actions::Action;
use crate::app::{App, look};
use crate::count::{brief, brief_signed, brief_size, brief_step};
use crate::geom::exp2;

/// As cells to pixels: `1:16` close up, and `2^40:1` from far out.
fn scale(zoom: f64) -> String {
    let ratio = |log2: f64| match log2.exp2() {
        _ if log2 > 13.0 => format!("2^{log2:.1}").replace(".0", ""),
        ratio if ratio >= 10.0 => format!("{ratio:.0}"),
        ratio => format!("{ratio:.1}").replace(".0", ""),
    };
    if zoom >= 0.0 { format!("1:{}", ratio(zoom)) } else { format!("{}:1", ratio(-zoom)) }
}

/// A named value. It takes whole steps of width, so that its neighbours keep still as its digits change.
fn field(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui)) {
    let start = ui.cursor().left();
    ui.weak(name);
    value(ui);
    let width = ui.cursor().left() - start;
    ui.add_space(((width + 10.0) / 24.0).ceil() * 24.0 - width);
}

impl App {
    pub(in crate::app) fn status_line(&mut self, context: &Context) {
        TopBottomPanel::bottom("status").exact_height(26.0).show(context, |ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.5));
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (5.0, 18.0);
            ui.horizontal_centered(|ui| {
                let text = |text: String| move |ui: &mut Ui| drop(ui.strong(text));
                field(ui, "Generation", |ui| look::figure(ui, &self.snapshot.state.generation));
                field(ui, "Population", |ui| look::figure(ui, &self.snapshot.population));
                field(ui, "Rule", |ui| {
                    let rule = self.snapshot.state.rule.to_string();
                    let short = if rule.len() > 26 { format!("{}…", &rule[..24]) } else { rule.clone() };
                    let response = ui.add(Label::new(RichText::new(short).strong()).sense(Sense::CLICK));
                    if response.on_hover_text(format!("{rule}\nClick to change")).clicked() {
                        self.perform(Action::Rule);
                    }
                });
                field(ui, "Step", text(brief_step(&self.worker.drive().step)));
                let speed = self.snapshot.speed_log2.filter(|_| self.worker.drive().playing);
                field(ui, "Gen/s", text(speed.map_or("–".into(), |log2| brief(&exp2(log2)))));
                field(ui, "Zoom", text(scale(self.view.camera.zoom())));
                if let Some(cell) = self.canvas.pointer.map(|pointer| self.view.cell(pointer)) {
                    field(ui, "Cell", text(format!("{}, {}", brief_signed(&cell.x), brief_signed(&cell.y))));
                }
                if ui.available_width() > 110.0 {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let usage = self.snapshot.usage;
                        ui.strong(brief_size(usage.bytes))
                            .on_hover_text(format!("The cap is {}", brief_size(usage.limit)));
                        ui.weak("Memory");
                    });
                }
            });
        });
    }
}
