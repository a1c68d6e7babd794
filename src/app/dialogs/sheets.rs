//! The boxes that are only to be read.

use egui::{Grid, Label, RichText, ScrollArea, TextStyle};

use super::Form;
use crate::app::actions::MENUS;
use crate::app::{App, keys, look};
use crate::count::brief_signed;
use crate::error::plain;

const MOUSE: &[(&str, &str)] = &[
    ("Left", "Draw, or erase from a live cell"),
    ("…then Shift", "Make the stroke straight"),
    ("Shift+drag", "Select"),
    ("Drag a selection", "Move it"),
    ("Middle, right", "Pan"),
    ("Wheel, pinch", "Zoom about the pointer"),
    ("Two fingers", "Pan; with Ctrl, zoom"),
];

fn most_height(form: &Form) -> f32 {
    form.ui.ctx().content_rect().height() - 160.0
}

pub fn help(form: &mut Form) {
    form.title("Keys and mouse", 1060.0);
    let section = |menu: usize| {
        let rows = MENUS[menu].1.iter().flat_map(|group| {
            let keyed = group.1.iter().filter(|entry| !entry.keys.is_empty());
            match group.0 {
                "" => keyed
                    .map(|entry| (keys::label(&entry.keys.join("  ")), entry.label.trim_end_matches('…')))
                    .collect(),
                name => Some(keyed.map(|entry| entry.keys[0]).collect::<Vec<_>>().join(" "))
                    .filter(|keys| !keys.is_empty())
                    .map(|keys| {
                        (
                            keys::label(
                                &keys
                                    .replace("Left Right Up Down", "Arrows")
                                    .replace("Alt+Left Alt+Right Alt+Up Alt+Down", "Alt+arrows"),
                            ),
                            name,
                        )
                    })
                    .into_iter()
                    .collect::<Vec<_>>(),
            }
        });
        (MENUS[menu].0, rows.collect::<Vec<_>>())
    };
    let mouse = ("Mouse", MOUSE.iter().map(|(how, what)| (how.to_string(), *what)).collect());
    let sections: Vec<_> = (0..MENUS.len()).map(section).chain([mouse]).collect();
    let height = most_height(form);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(form.ui, |ui| {
        let count = ((ui.available_width() / 330.0) as usize).clamp(1, 3);
        ui.columns(count, |columns| {
            for (title, rows) in sections {
                let Some(ui) =
                    columns.iter_mut().min_by(|a, b| a.min_rect().height().total_cmp(&b.min_rect().height()))
                else {
                    return;
                };
                ui.label(RichText::new(title).color(look::BLUE).strong());
                Grid::new(title).min_col_width(140.0).min_row_height(0.0).spacing([8.0, 2.0]).show(
                    ui,
                    |ui| {
                        for (keys, what) in rows {
                            ui.strong(keys);
                            ui.label(what);
                            ui.end_row();
                        }
                    },
                );
                ui.add_space(8.0);
            }
        });
    });
    form.buttons(&["Close"], true, None);
}

pub fn more_patterns(form: &mut Form) {
    form.title("Get more patterns", 470.0);
    let ui = &mut *form.ui;
    ui.label("The metapixel galaxy, which is Life running inside Life, comes with Golly as metapixel-galaxy.mc.gz, under Patterns/HashLife. If Golly is installed, its collection is already in the library.");
    ui.hyperlink("https://golly.sourceforge.io");
    ui.add_space(8.0);
    ui.label("LifeWiki has thousands of patterns. Unpack its collection and add the folder to the library, or copy the RLE from any of its pages and choose File, Open the clipboard.");
    ui.hyperlink("https://conwaylife.com/wiki");
    ui.hyperlink("https://conwaylife.com/patterns/all.zip");
    form.buttons(&["Close"], true, None);
}

impl App {
    pub(super) fn info_sheet(&mut self, form: &mut Form) {
        let (snapshot, origin) = (&self.snapshot, &self.snapshot.origin);
        form.title(&origin.name, 640.0);
        origin.path.iter().for_each(|path| drop(form.ui.weak(plain(&path.to_string_lossy()))));
        form.ui.horizontal_wrapped(|ui| {
            look::figure(ui, &snapshot.population);
            ui.label(format!("cells under {}", snapshot.state.rule));
            if let Some(bounds) = snapshot.state.plane.bounds() {
                ui.label("in");
                look::figure(ui, &bounds.width);
                ui.label("by");
                look::figure(ui, &bounds.height);
                ui.label(format!("from ({}, {})", brief_signed(&bounds.x), brief_signed(&bounds.y)));
            }
        });
        form.ui.separator();
        let (line, height) =
            (form.ui.text_style_height(&TextStyle::Monospace), most_height(form).min(420.0) - 60.0);
        ScrollArea::both().max_height(height).min_scrolled_height(height).show_rows(
            form.ui,
            line,
            origin.comments.len(),
            |ui, rows| {
                for comment in &origin.comments[rows] {
                    let text: String = comment.text.chars().take(2000).collect();
                    ui.add(Label::new(RichText::new(text).monospace()).extend().selectable(true));
                }
            },
        );
        if origin.comments.is_empty() {
            form.ui.weak("It has no comments.");
        }
        form.buttons(&["Close"], true, None);
    }
}
