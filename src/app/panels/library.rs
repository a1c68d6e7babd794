//! The library: bundled patterns, recent files and folders, with search and thumbnails.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use egui::{
    Align2, Button, CollapsingHeader, Context, FontId, Image, ScrollArea, Sense, SidePanel, TextEdit,
    TextureHandle, Ui, vec2,
};

use crate::app::actions::Action;
use crate::app::catalogue::{self, Done, Item, MOST_FILES, Task};
use crate::app::files::Purpose;
use crate::app::{App, Waker, look};
use crate::render::Style;
use crate::worker::{Request, Source};

const ROW: f32 = 50.0;
/// Past this many thumbnails, all are dropped and those in view are made again.
const MOST_THUMBNAILS: usize = 600;

enum Wish {
    Open(Source),
    Stamp(Source),
    Remove(PathBuf),
}

pub struct Library {
    pub open: bool,
    search: String,
    wake: Waker,
    /// Started when the panel is first opened.
    thread: Option<(Sender<Task>, Receiver<Done>)>,
    /// By label: what was asked for, and what has been found.
    shelves: HashMap<String, (Vec<PathBuf>, Arc<[Item]>)>,
    bundled: Vec<(&'static str, Arc<[Item]>)>,
    /// `None` while one is being made, or if it cannot be.
    thumbnails: HashMap<String, Option<TextureHandle>>,
    style: Style,
}

impl Library {
    pub fn new(wake: Waker) -> Self {
        let (search, shelves, bundled, thumbnails, style) = Default::default();
        Self { open: false, search, wake, thread: None, shelves, bundled, thumbnails, style }
    }

    fn ask(&mut self, task: Task) {
        let (tasks, _) = self.thread.get_or_insert_with(|| catalogue::start(Arc::clone(&self.wake)));
        // The thread ends only when this side is dropped.
        let _ = tasks.send(task);
    }

    fn refresh(&mut self, context: &Context, style: Style) {
        if self.bundled.is_empty() {
            self.bundled = Item::bundled().into_iter().map(|(group, items)| (group, items.into())).collect();
        }
        for done in self.thread.iter().flat_map(|(_, done)| done.try_iter()) {
            match done {
                Done::List(label, items) => self.shelves.entry(label).or_default().1 = items.into(),
                Done::Thumbnail(key, picture) => {
                    drop(self.thumbnails.insert(key, picture.map(|picture| look::texture(context, &picture))))
                }
            }
        }
        if std::mem::replace(&mut self.style, style) != style || self.thumbnails.len() > MOST_THUMBNAILS {
            self.thumbnails.clear();
        }
    }

    /// The items under some paths, or none until they have been listed.
    fn listed(&mut self, label: &str, roots: &[PathBuf]) -> Arc<[Item]> {
        let (known, items) = self.shelves.entry(label.into()).or_default();
        let items = items.clone();
        if known != roots {
            *known = roots.to_vec();
            self.ask(Task::List(label.into(), roots.to_vec()));
        }
        items
    }

    fn shelf(
        &mut self,
        ui: &mut Ui,
        title: &str,
        items: &[Item],
        open: bool,
        wish: &mut Option<Wish>,
    ) -> Option<egui::Response> {
        let search = self.search.to_lowercase();
        let shown: Vec<&Item> = items
            .iter()
            .filter(|item| search.split_whitespace().all(|word| item.words.contains(word)))
            .collect();
        if shown.is_empty() && !search.is_empty() {
            return None;
        }
        let count = format!("{}{}", if items.len() == MOST_FILES { "first " } else { "" }, shown.len());
        let header = CollapsingHeader::new(format!("{title}  ({count})"))
            .id_salt((title, search.is_empty()))
            .default_open(open || !search.is_empty());
        Some(
            header
                .show_unindented(ui, |ui| shown.into_iter().for_each(|item| self.row(ui, item, wish)))
                .header_response,
        )
    }

    fn row(&mut self, ui: &mut Ui, item: &Item, wish: &mut Option<Wish>) {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        if !ui.is_rect_visible(rect) {
            return;
        }
        let response = ui.interact(rect, id, Sense::CLICK);
        let hovered = ui.rect_contains_pointer(rect);
        if hovered {
            ui.painter().rect_filled(rect, 6, ui.visuals().widgets.inactive.bg_fill);
        }
        let picture = egui::Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(ROW - 6.0, ROW - 6.0));
        ui.painter().rect_filled(picture, 4, ui.visuals().extreme_bg_color);
        match self.thumbnails.get(&item.key) {
            Some(texture) => {
                texture.iter().for_each(|texture| Image::new(texture).corner_radius(4).paint_at(ui, picture))
            }
            None => {
                self.thumbnails.insert(item.key.clone(), None);
                self.ask(Task::Thumbnail(item.key.clone(), item.source.clone(), self.style));
            }
        }
        let stamp = Align2::RIGHT_CENTER.align_size_within_rect(vec2(56.0, 24.0), rect.shrink(4.0));
        let at = picture.right_center() + vec2(8.0, if item.detail.is_empty() { 8.0 } else { 0.0 });
        let width = if hovered { stamp.left() } else { rect.right() } - at.x - 4.0;
        for (text, size, colour, anchor) in [
            (&item.name, 13.5, ui.visuals().text_color(), Align2::LEFT_BOTTOM),
            (&item.detail, 11.0, ui.visuals().weak_text_color(), Align2::LEFT_TOP),
        ] {
            let line = egui::WidgetText::from(text).into_galley(
                ui,
                Some(egui::TextWrapMode::Truncate),
                width,
                FontId::proportional(size),
            );
            ui.painter().galley(anchor.anchor_size(at, line.size()).min, line, colour);
        }
        let button = Button::new("Stamp").fill(ui.visuals().selection.bg_fill);
        if hovered
            && ui
                .new_child(egui::UiBuilder::new().max_rect(stamp).id_salt(id))
                .add(button)
                .on_hover_text("Paste it into the open pattern")
                .clicked()
        {
            *wish = Some(Wish::Stamp(item.source.clone()));
        }
        let about = |ui: &mut Ui| {
            drop((ui.strong(&item.name), ui.label(item.comments.chars().take(400).collect::<String>())))
        };
        if response.on_hover_ui(about).clicked() {
            *wish = Some(Wish::Open(item.source.clone()));
        }
    }

    fn shelves(&mut self, ui: &mut Ui, recent: &[PathBuf], folders: &[PathBuf]) -> Option<Wish> {
        let mut wish = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        let items = self.listed("recent", recent);
        if !items.is_empty() {
            self.shelf(ui, "Recent files", &items, false, &mut wish);
        }
        // Few and well chosen, so they lead the results of a search.
        let bundled = |this: &mut Self, ui: &mut Ui, wish: &mut _| {
            this.bundled
                .clone()
                .into_iter()
                .for_each(|(group, items)| drop(this.shelf(ui, group, &items, true, wish)))
        };
        if !self.search.is_empty() {
            bundled(self, ui, &mut wish);
        }
        let golly = catalogue::golly().map(|folder| ("Golly's collection".to_owned(), folder));
        let own = folders.iter().map(|folder| {
            (
                crate::error::plain(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy()),
                folder.clone(),
            )
        });
        for (title, folder) in own.chain(golly) {
            let items = self.listed(&folder.to_string_lossy(), std::slice::from_ref(&folder));
            let header = ui.push_id(&folder, |ui| self.shelf(ui, &title, &items, false, &mut wish)).inner;
            if let Some(header) = header.filter(|_| folders.contains(&folder)) {
                header.on_hover_text("Right-click to remove").context_menu(|ui| {
                    if ui.button("Remove from the library").clicked() {
                        wish = Some(Wish::Remove(folder.clone()));
                    }
                });
            }
        }
        if self.search.is_empty() {
            bundled(self, ui, &mut wish);
        }
        wish
    }
}

impl App {
    pub(in crate::app) fn library_panel(&mut self, context: &Context) {
        if !self.library.open {
            // Folders are read afresh each time that the panel opens.
            return self.library.shelves.clear();
        }
        self.library.refresh(context, Style { coarseness: 0, grid_lines: true, ..self.settings.now.style() });
        SidePanel::left("library").exact_width(290.0).resizable(false).show(context, |ui| {
            ui.add_space(8.0);
            ui.add(
                TextEdit::singleline(&mut self.library.search)
                    .hint_text("Search names and comments")
                    .desired_width(f32::INFINITY)
                    .margin(5),
            );
            ui.horizontal(|ui| {
                if ui.button("Add a folder…").clicked() {
                    self.choose_file(Purpose::Folder);
                }
                self.action_button(ui, Action::MorePatterns, "Get more patterns…");
            });
            let settings = &self.settings.now;
            match ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.library.shelves(ui, &settings.recent, &settings.folders))
                .inner
            {
                Some(Wish::Open(source)) => self.open(source, None),
                Some(Wish::Stamp(source)) => {
                    self.pause();
                    self.worker.send(Request::Stamp(source));
                }
                Some(Wish::Remove(folder)) => self.settings.now.folders.retain(|known| *known != folder),
                None => {}
            }
        });
    }
}
