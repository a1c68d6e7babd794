//! The dialogs that only give information: Help and More patterns.

use egui::{Grid, Label, RichText, ScrollArea, Ui};

use super::form::{Dialog, Form};
use crate::model::action::WindowAction;
use crate::model::keymap::Keymap;
use crate::model::menus::{Group, MENUS, Place};
use crate::model::scene::Scene;
use crate::model::settings::Settings;
use crate::model::{keys, look};

const HELP_COLUMN_WIDTH: f32 = 330.0;
const KEYS_WIDTH: f32 = 140.0;
const MOST_HELP_COLUMNS: usize = 3;
const ARROWS: [&str; 4] = ["Left", "Right", "Up", "Down"];

/// A line of the help sheet.
struct Row {
    keys: String,
    effect: &'static str,
}

struct Section {
    title: &'static str,
    rows: Vec<Row>,
}

/// A row for each item that has a key, or one for a whole submenu.
fn rows_of(group: &Group, keymap: &Keymap) -> Vec<Row> {
    let rows = if let Place::Family(effect) = group.place {
        let keys: Vec<String> = group.items.iter().filter_map(|item| keymap.hint(item.action)).collect();
        let modifiers = keys.first().and_then(|key| key.strip_suffix(ARROWS[0])).unwrap_or_default();
        let are_arrows = keys == ARROWS.map(|arrow| format!("{modifiers}{arrow}"));
        vec![Row { keys: if are_arrows { format!("{modifiers}Arrows") } else { keys.join(" ") }, effect }]
    } else {
        let items = group.items.iter();
        items
            .map(|item| Row {
                keys: keymap.working_keys(item).join(" or "),
                effect: item.label.trim_end_matches('…'),
            })
            .collect()
    };
    rows.into_iter().filter(|row: &Row| !row.keys.is_empty()).collect()
}

fn mouse_section(settings: &Settings) -> Section {
    let rows = [
        ("Left", "Draw, or erase from a live cell"),
        ("…then Shift", "Make the stroke straight"),
        ("Shift+drag", "Select"),
        ("Shift+click", "Extend the selection"),
        ("Ctrl+drag", "Move the selection"),
        ("Select tool: click", "Select an object"),
        ("…or drag it", "Move or resize the selection"),
        ("Middle or right drag", "Move the view"),
        ("Right click", "Open a menu"),
        ("Double click", "Fly down to the cells"),
        ("Wheel", if settings.wheel_pans { "Pan" } else { "Zoom about the pointer" }),
        ("Sideways scroll", "Pan"),
        ("Ctrl+scroll", "Zoom about the pointer"),
    ];
    Section {
        title: "Mouse",
        rows: rows.into_iter().map(|(how, effect)| Row { keys: keys::label(how), effect }).collect(),
    }
}

impl Section {
    fn show(self, ui: &mut Ui) {
        ui.label(RichText::new(self.title).color(look::ink(ui.ctx(), look::BLUE)).strong());
        Grid::new(self.title).min_col_width(KEYS_WIDTH).min_row_height(0.0).spacing([8.0, 2.0]).show(
            ui,
            |ui| {
                for Row { keys, effect } in self.rows {
                    ui.vertical(|ui| {
                        ui.set_width(KEYS_WIDTH);
                        ui.add(Label::new(RichText::new(keys).strong()).wrap());
                    });
                    ui.label(effect);
                    ui.end_row();
                }
            },
        );
        ui.add_space(8.0);
    }
}

pub struct Help;

impl Dialog for Help {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Keys and mouse", 1060.0);
        let menus = MENUS.iter().map(|menu| Section {
            title: menu.title,
            rows: menu.groups.iter().flat_map(|group| rows_of(group, &scene.settings.keys)).collect(),
        });
        let height = form.room();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(form.ui, |ui| {
            let count = ((ui.available_width() / HELP_COLUMN_WIDTH) as usize).clamp(1, MOST_HELP_COLUMNS);
            ui.columns(count, |columns| {
                for section in menus.chain([mouse_section(scene.settings)]) {
                    let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                    section.show(shortest.expect("there is a column"));
                }
            });
        });
        let answers = vec![("Close", None), ("Change keys…", Some(WindowAction::ChangeKeys.into()))];
        let intent = form.choose_or_escape(answers).flatten();
        form.intents.extend(intent);
    }
}

pub struct MorePatterns;

impl Dialog for MorePatterns {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Get more patterns", 470.0);
        let ui = &mut *form.ui;
        ui.label(
            "Golly comes with a large collection. If Golly is installed, that is already in the library.",
        );
        ui.hyperlink("https://golly.sourceforge.io");
        ui.add_space(8.0);
        ui.label(
            "LifeWiki has thousands of patterns. Add the zip of its collection to the library as it is, or copy \
             the RLE from any of its pages and choose File, Open from, Open the clipboard.",
        );
        ui.hyperlink("https://conwaylife.com/wiki");
        ui.hyperlink("https://conwaylife.com/patterns/all.zip");
        form.close_button();
    }
}
