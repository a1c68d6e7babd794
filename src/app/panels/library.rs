//! The library: bundled patterns, recent files and folders, with search and thumbnails.

use std::path::{Path, PathBuf};

use egui::{
    Align2, Button, CollapsingHeader, Color32, Context, FontId, Image, Pos2, Rect, Response, ScrollArea,
    Sense, SidePanel, TextEdit, TextWrapMode, Ui, UiBuilder, WidgetInfo, WidgetText, WidgetType, vec2,
};

use crate::app::action::WindowAction;
use crate::app::catalogue::{Catalogue, Listing, MOST_FILES};
use crate::app::environment::Environment;
use crate::app::files::Purpose;
use crate::app::intent::Intent;
use crate::app::scene::Scene;
use crate::document::{Request, file_name};
use crate::render::Style;

const WIDTH: f32 = 290.0;
const ROW_HEIGHT: f32 = 50.0;
const LONGEST_TIP: usize = 400;

pub struct Library {
    search: String,
    catalogue: Catalogue,
    golly_patterns: Option<PathBuf>,
}

/// How a shelf starts out.
#[derive(Clone, Copy, PartialEq)]
enum Shelf {
    Open,
    Closed,
}

impl Library {
    pub fn new(environment: &Environment) -> Self {
        Self {
            search: String::new(),
            catalogue: Catalogue::new(environment),
            golly_patterns: environment.golly_patterns.clone(),
        }
    }

    pub fn show(&mut self, context: &Context, scene: &Scene) -> Vec<Intent> {
        let mut intents = Vec::new();
        if !scene.choices.shows_library {
            self.catalogue.forget_folders();
            return intents;
        }
        self.catalogue.refresh(context, Style { coarseness: 0, grid_lines: true, ..scene.settings.style() });
        SidePanel::left("library").exact_width(WIDTH).resizable(false).show(context, |ui| {
            ui.add_space(8.0);
            let search = TextEdit::singleline(&mut self.search).hint_text("Search names and comments");
            ui.add(search.desired_width(f32::INFINITY).margin(5));
            ui.horizontal(|ui| {
                if ui.button("Add a folder…").clicked() {
                    intents.push(Intent::ChooseFile(Purpose::Folder));
                }
                if ui.button("Add a zip…").clicked() {
                    intents.push(Intent::ChooseFile(Purpose::Zip));
                }
                intents.extend(scene.button(ui, WindowAction::MorePatterns, "More…"));
            });
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.shelves(ui, scene, &mut intents));
        });
        intents
    }

    fn shelves(&mut self, ui: &mut Ui, scene: &Scene, intents: &mut Vec<Intent>) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let recent = self.catalogue.listed("recent", &scene.settings.recent);
        if !recent.is_empty() {
            self.shelf(ui, "Recent files", &recent, Shelf::Closed, intents);
        }
        // The bundled patterns are few and well chosen, so they lead the results of a search.
        if !self.search.is_empty() {
            self.bundled_shelves(ui, intents);
        }
        for folder in &scene.settings.folders {
            let Some(header) = self.folder_shelf(ui, &file_name(folder), folder, intents) else { continue };
            header.on_hover_text("Right-click to remove").context_menu(|ui| {
                if ui.button("Remove from the library").clicked() {
                    intents.push(Intent::RemoveFolder(folder.clone()));
                }
            });
        }
        if let Some(folder) = self.golly_patterns.clone() {
            self.folder_shelf(ui, "Golly's collection", &folder, intents);
        }
        if self.search.is_empty() {
            self.bundled_shelves(ui, intents);
        }
    }

    fn bundled_shelves(&mut self, ui: &mut Ui, intents: &mut Vec<Intent>) {
        for (title, listings) in Listing::bundled() {
            self.shelf(ui, title, listings, Shelf::Open, intents);
        }
    }

    fn folder_shelf(
        &mut self,
        ui: &mut Ui,
        title: &str,
        folder: &Path,
        intents: &mut Vec<Intent>,
    ) -> Option<Response> {
        let listings = self.catalogue.listed(&folder.to_string_lossy(), &[folder.to_owned()]);
        ui.push_id(folder, |ui| self.shelf(ui, title, &listings, Shelf::Closed, intents)).inner
    }

    /// Returns its header, unless the search has left it with nothing to show.
    fn shelf(
        &mut self,
        ui: &mut Ui,
        title: &str,
        listings: &[Listing],
        start: Shelf,
        intents: &mut Vec<Intent>,
    ) -> Option<Response> {
        let search = self.search.to_lowercase();
        let is_searching = !search.is_empty();
        let shown: Vec<&Listing> = listings.iter().filter(|listing| listing.matches(&search)).collect();
        if shown.is_empty() && is_searching {
            return None;
        }
        let cut_off = if listings.len() == MOST_FILES { "first " } else { "" };
        let header = CollapsingHeader::new(format!("{title}  ({cut_off}{})", shown.len()))
            .id_salt((title, is_searching))
            .default_open(start == Shelf::Open || is_searching);
        let rows = header.show_unindented(ui, |ui| {
            intents.extend(shown.into_iter().filter_map(|listing| self.row(ui, listing)))
        });
        Some(rows.header_response)
    }

    fn row(&mut self, ui: &mut Ui, listing: &Listing) -> Option<Intent> {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        if !ui.is_rect_visible(rect) {
            return None;
        }
        let response = ui.interact(rect, id, Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &listing.name));
        let is_hovered = ui.rect_contains_pointer(rect);
        if is_hovered {
            ui.painter().rect_filled(rect, 6, ui.visuals().widgets.inactive.bg_fill);
        }
        let picture = Rect::from_min_size(rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(3.0);
        ui.painter().rect_filled(picture, 4, ui.visuals().extreme_bg_color);
        if let Some(texture) = self.catalogue.thumbnail(listing) {
            Image::new(texture).corner_radius(4).paint_at(ui, picture);
        }

        // The name stands on this line and the detail hangs from it. A name alone is lowered to the middle.
        let stamp = Align2::RIGHT_CENTER.align_size_within_rect(vec2(56.0, 24.0), rect.shrink(4.0));
        let start = picture.right_center() + vec2(8.0, if listing.detail.is_empty() { 8.0 } else { 0.0 });
        let end = if is_hovered { stamp.left() } else { rect.right() };
        let line = Line { start, width: end - start.x - 4.0 };
        line.paint(ui, &listing.name, 13.5, ui.visuals().text_color(), Align2::LEFT_BOTTOM);
        line.paint(ui, &listing.detail, 11.0, ui.visuals().weak_text_color(), Align2::LEFT_TOP);

        if is_hovered {
            let button = Button::new("Stamp").fill(ui.visuals().selection.bg_fill);
            let response = ui.new_child(UiBuilder::new().max_rect(stamp).id_salt(id)).add(button);
            if response.on_hover_text("Paste it into the open pattern").clicked() {
                return Some(Intent::Request(Request::Stamp(listing.source.clone())));
            }
        }
        let response = response.on_hover_ui(|ui| {
            ui.strong(&listing.name);
            ui.label(listing.comments.chars().take(LONGEST_TIP).collect::<String>());
        });
        response.clicked().then(|| Intent::Open(listing.source.clone()))
    }
}

/// Where a row's text goes.
struct Line {
    start: Pos2,
    width: f32,
}

impl Line {
    fn paint(&self, ui: &Ui, text: &str, size: f32, colour: Color32, anchor: Align2) {
        let galley = WidgetText::from(text).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            self.width,
            FontId::proportional(size),
        );
        ui.painter().galley(anchor.anchor_size(self.start, galley.size()).min, galley, colour);
    }
}
