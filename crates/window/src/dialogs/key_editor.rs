//! The sheet on which keys are bound to actions.

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::form::{Dialog, Form};
use crate::model::intent::Intent;
use crate::model::keymap::Keymap;
use crate::model::look::icon;
use crate::model::menus::{self, Item, MENUS};
use crate::model::scene::Scene;
use crate::model::{keys, look};

const TITLE_WIDTH: f32 = 190.0;
/// What the search line and the summary of clashes take of the sheet's height.
const HEADER_HEIGHT: f32 = 70.0;

#[derive(Default)]
pub struct KeyEditor {
    search: String,
    /// The item that the next key is for.
    listening: Option<&'static Item>,
    /// The key that has been pressed for the item in `listening`, and is not bound yet.
    heard: Option<String>,
}

fn has_clash(keymap: &Keymap, item: &Item) -> bool {
    keymap.keys(item).iter().any(|key| keymap.items_with(key).len() > 1)
}

fn owned_keys(keymap: &Keymap, item: &Item) -> Vec<String> {
    keymap.keys(item).into_iter().map(str::to_owned).collect()
}

/// A button with a name of its own for screen readers, since every row has one with the same text.
fn row_button(ui: &mut Ui, button: Button, name: String) -> bool {
    let response = ui.add(button);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    response.on_hover_text(name).clicked()
}

impl KeyEditor {
    fn is_found(&self, keymap: &Keymap, item: &Item) -> bool {
        let words = format!("{} {} {}", item.title(), item.tip, keymap.keys(item).join(" ")).to_lowercase();
        self.search.to_lowercase().split_whitespace().all(|word| words.contains(word))
    }

    fn row(&mut self, ui: &mut Ui, keymap: &mut Keymap, item: &'static Item) {
        let title = item.title();
        ui.allocate_ui_with_layout(vec2(TITLE_WIDTH, 0.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(TITLE_WIDTH);
            ui.add(Label::new(&title).truncate()).on_hover_text(item.tip);
        });
        let bound = owned_keys(keymap, item);
        for key in &bound {
            let label = keys::label(key);
            let mut text = RichText::new(format!("{label}  {}", icon::X));
            if keymap.items_with(key).len() > 1 {
                text = text.color(look::ink(ui.ctx(), look::RED));
            }
            if row_button(ui, Button::new(text), format!("Take {label} from {title}")) {
                keymap.set(item, bound.iter().filter(|other| *other != key).cloned().collect());
            }
        }
        if self.listening.is_some_and(|listening| listening.name == item.name) {
            ui.colored_label(look::ink(ui.ctx(), look::AMBER), "Press a key, or Esc");
        } else if row_button(ui, Button::new("+"), format!("Add a key for {title}")) {
            self.listening = Some(item);
        }
        if keymap.is_changed(item)
            && row_button(ui, Button::new("Default"), format!("Restore the keys of {title}"))
        {
            keymap.restore(item);
        }
    }

    fn list(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        for menu in MENUS {
            let items = menu.groups.iter().flat_map(|group| group.items);
            // A clash always shows both of its sides.
            let shown: Vec<_> =
                items.filter(|item| self.is_found(keymap, item) || has_clash(keymap, item)).collect();
            if !shown.is_empty() {
                ui.label(RichText::new(menu.title).color(look::ink(ui.ctx(), look::BLUE)).strong());
            }
            for item in shown {
                ui.horizontal(|ui| self.row(ui, keymap, item));
            }
        }
    }
}

/// A sentence for each key that several actions have.
fn clashes(keymap: &Keymap) -> Vec<String> {
    let mut keys: Vec<&str> = menus::items().flat_map(|item| keymap.keys(item)).collect();
    keys.sort_unstable();
    keys.dedup();
    let describe = |key: &str| {
        let titles: Vec<String> = keymap.items_with(key).iter().map(|item| item.title()).collect();
        let (winner, losers) = titles.split_first().filter(|(_, losers)| !losers.is_empty())?;
        Some(format!("Clash: {} does {winner}, and not {}.", keys::label(key), losers.join(" or ")))
    };
    keys.into_iter().filter_map(describe).collect()
}

impl Dialog for KeyEditor {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        let mut keymap = scene.settings.keys.clone();
        if let Some(key) = self.heard.take()
            && let Some(item) = self.listening.take()
            && !keymap.keys(item).contains(&key.as_str())
        {
            // The newest key comes first, and so is the one that hints show.
            keymap.set(item, [vec![key], owned_keys(&keymap, item)].concat());
        }

        form.title("Change keys", 620.0);
        form.ui.horizontal(|ui| {
            let search =
                ui.add(TextEdit::singleline(&mut self.search).hint_text("Search actions and keys").margin(5));
            if form.is_opening {
                search.request_focus();
            }
            if ui.add_enabled(keymap != Keymap::default(), Button::new("Restore all the defaults")).clicked()
            {
                keymap = Keymap::default();
            }
        });
        let clashes = clashes(&keymap);
        let summary = Label::new(RichText::new(clashes.join(" ")).color(look::ink(form.ui.ctx(), look::RED)));
        form.ui.add(summary.truncate());
        let height = form.room() - HEADER_HEIGHT;
        let area = ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
        area.show(form.ui, |ui| self.list(ui, &mut keymap));
        form.close_button();
        if keymap != scene.settings.keys {
            form.intents.push(Intent::SetKeymap(keymap));
        }
    }

    fn take_key(&mut self, key: &str) -> bool {
        if self.listening.is_none() {
            return false;
        }
        if key == "Esc" {
            self.listening = None;
        } else {
            self.heard = Some(key.into());
        }
        true
    }
}
