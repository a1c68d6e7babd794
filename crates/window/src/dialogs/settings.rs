//! The Settings box. Its rows come from the table of menus, so that each choice in it can also be given a key.

use egui::{Grid, ScrollArea};

use super::form::{Dialog, Ending, Form};
use crate::model::menus::{self, Place};
use crate::model::scene::Scene;

pub struct SettingsBox;

impl Dialog for SettingsBox {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Settings", 560.0);
        let height = form.room();
        ScrollArea::vertical().max_height(height).show(form.ui, |ui| {
            Grid::new("settings").num_columns(2).spacing([14.0, 10.0]).show(ui, |ui| {
                for group in menus::groups() {
                    let Place::Settings(title) = group.place else { continue };
                    ui.label(title);
                    ui.horizontal(|ui| {
                        for item in group.items {
                            let Some(intent) = scene.button(ui, item.action, item.label) else { continue };
                            form.intents.push(intent);
                            // An item that is not a switch opens a box of its own, which must not wait behind this one.
                            if item.tick.is_none() {
                                form.ending = Some(Ending::Answered);
                            }
                        }
                    });
                    ui.end_row();
                }
            });
        });
        form.close_button();
    }
}
