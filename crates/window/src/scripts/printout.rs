//! What the last script printed, and its traceback if it failed. It floats in a corner of the canvas.

use std::collections::VecDeque;

use egui::{Align, Align2, Area, Context, Id, Label, Layout, Rect, RichText, ScrollArea, vec2};
use lightcone_core::error::plain;

use crate::model::look::{self, icon};

/// The printout keeps only this many of the latest lines.
const MOST_LINES: usize = 500;
/// A line of the printout is cut to this many characters.
const LONGEST_LINE: usize = 400;
/// The printout is at most this many points wide.
const WIDEST: f32 = 520.0;
/// The printout takes at most this share of the canvas's width.
const WIDTH_SHARE: f32 = 0.6;
/// The printout's text takes at most this share of the canvas's height.
const HEIGHT_SHARE: f32 = 0.4;

#[derive(Default)]
pub struct Printout {
    /// The lines that have been printed. The last one is still unfinished.
    lines: VecDeque<String>,
}

impl Printout {
    pub fn clear(&mut self) {
        self.lines.clear();
    }

    pub fn add(&mut self, text: &str) {
        let text = self.lines.pop_back().unwrap_or_default() + text;
        let tidied = |line: &str| plain(line).chars().take(LONGEST_LINE).collect::<String>();
        self.lines.extend(text.split('\n').map(tidied));
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    pub fn show(&mut self, context: &Context, canvas: Rect) {
        if self.lines.is_empty() {
            return;
        }
        let text = self.lines.make_contiguous().join("\n");
        let corner = canvas.right_top() + vec2(-look::INSET, look::INSET);
        let area = Area::new(Id::new("printout")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false);
        area.show(context, |ui| {
            look::floating(context).show(ui, |ui| {
                ui.set_width(WIDEST.min(canvas.width() * WIDTH_SHARE));
                ui.horizontal(|ui| {
                    ui.strong("The script printed");
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if look::icon_button(ui, icon::X, "Close the printout").clicked() {
                            self.clear();
                        }
                    });
                });
                let label = Label::new(RichText::new(text.trim_end()).monospace()).selectable(true).wrap();
                let height = canvas.height() * HEIGHT_SHARE;
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .stick_to_bottom(true)
                    .show(ui, |ui| ui.add(label));
            });
        });
    }
}
