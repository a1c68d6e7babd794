//! The library: bundled patterns, stamps, recent files and folders, with search and thumbnails.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{
    Align2, Button, Color32, FontId, Id, Image, Pos2, Rect, Response, ScrollArea, Sense, TextEdit,
    TextWrapMode, Ui, UiBuilder, WidgetInfo, WidgetText, WidgetType, vec2,
};
use lightcone_core::render::Style;
use lightcone_documents::document::{Request, Source, file_name};

use super::catalogue::{Catalogue, Listing, MOST_FILES};
use super::tree::{Content, Folder, LibraryTree, Row, Section};
use crate::model::action::WindowAction;
use crate::model::environment::Environment;
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::{Scene, offer_to_add_to_library};

const PATTERN_HEIGHT: f32 = 50.0;
const FOLDER_HEIGHT: f32 = 26.0;
const INDENT: f32 = 12.0;
const LONGEST_TIP: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

pub struct Library {
    search: String,
    catalogue: Catalogue,
    sections: LibraryTree,
    golly_patterns: Option<PathBuf>,
    stamps_folder: Option<PathBuf>,
    /// The key of the row that was last picked.
    cursor: Option<(String, String)>,
    /// The panel was the last to be clicked or typed in, so the arrow keys are its own.
    is_browsing: bool,
    /// The panel has just been opened, so what is typed next is a search.
    wants_focus: bool,
    /// The arrow keys that have been pressed since the last frame.
    arrows: Vec<Arrow>,
}

fn height(row: &Row) -> f32 {
    if matches!(row.content, Content::Folder(_)) { FOLDER_HEIGHT } else { PATTERN_HEIGHT }
}

impl Library {
    pub fn new(environment: &Environment) -> Self {
        Self {
            search: String::new(),
            catalogue: Catalogue::new(environment),
            sections: LibraryTree::default(),
            golly_patterns: environment.golly_patterns(),
            stamps_folder: environment.stamps_folder.clone(),
            cursor: None,
            is_browsing: false,
            wants_focus: false,
            arrows: Vec::new(),
        }
    }

    /// Makes the library read its folders afresh the next time that they show.
    pub fn read_again(&mut self) {
        self.catalogue.forget_folders();
    }

    pub fn begin_search(&mut self) {
        self.wants_focus = true;
    }

    pub fn hide(&mut self) {
        self.read_again();
        self.is_browsing = false;
        self.wants_focus = false;
    }

    /// Takes a key, named as in the table of menus, if it is one that browses.
    pub fn take_key(&mut self, key: &str, is_in_text: bool) -> bool {
        let arrow = match key {
            _ if !self.is_browsing => return false,
            "Esc" => {
                self.is_browsing = false;
                return false;
            }
            "Up" => Arrow::Up,
            "Down" => Arrow::Down,
            "Left" if !is_in_text => Arrow::Left,
            "Right" if !is_in_text => Arrow::Right,
            _ => return false,
        };
        self.arrows.push(arrow);
        true
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let mut intents = Vec::new();
        self.catalogue.refresh(ui.ctx(), Style { grid_lines: true, ..scene.settings.thumbnail_style() });
        if let Some(point) =
            ui.input(|input| input.pointer.any_pressed().then(|| input.pointer.interact_pos()).flatten())
        {
            self.is_browsing = ui.max_rect().contains(point);
        }
        let search = TextEdit::singleline(&mut self.search).hint_text("Search names and comments");
        let search = ui.add(search.desired_width(f32::INFINITY).margin(5));
        search.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Search"));
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }
        if search.changed() {
            self.cursor = None;
            self.is_browsing = true;
        }
        if search.lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
            && self.cursor.is_none()
        {
            self.arrows.push(Arrow::Down);
        }
        ui.horizontal(|ui| {
            intents.extend(offer_to_add_to_library(ui));
            intents.extend(scene.button(ui, WindowAction::MorePatterns, "More…"));
        });
        let sections = self.gather(scene);
        self.sections.update(sections, &self.search);
        let has_browsed = !self.arrows.is_empty();
        // Of several patterns that were passed in one frame, only the last is opened.
        let arrows = std::mem::take(&mut self.arrows);
        intents.extend(arrows.into_iter().fold(None, |opened, arrow| self.browse(arrow).or(opened)));
        if self.sections.rows().is_empty() {
            ui.weak("No pattern has those words.");
        }
        let mut area = ScrollArea::vertical().auto_shrink(false).animated(false);
        if search.changed() {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show(ui, |ui| intents.extend(self.show_rows(ui, has_browsed)));
        intents
    }

    fn gather(&mut self, scene: &Scene) -> Vec<Section> {
        let mut of_folder = |title: &str, folder: &Path| Section {
            title: title.into(),
            listings: self.catalogue.listed(&folder.to_string_lossy(), &[folder.to_owned()]),
            is_bundled: false,
            added: None,
        };
        let mut sections = Vec::new();
        sections.extend(self.stamps_folder.as_ref().map(|folder| of_folder("My stamps", folder)));
        for folder in &scene.settings.folders {
            sections.push(Section { added: Some(folder.clone()), ..of_folder(&file_name(folder), folder) });
        }
        sections.extend(self.golly_patterns.as_ref().map(|folder| of_folder("Golly's collection", folder)));
        let listings = self.catalogue.listed("recent", &scene.settings.recent);
        sections
            .insert(0, Section { title: "Recent files".into(), listings, is_bundled: false, added: None });
        for (title, listings) in Listing::bundled() {
            sections.push(Section {
                title: title.to_string(),
                listings: Arc::clone(listings),
                is_bundled: true,
                added: None,
            });
        }
        sections.retain(|section| !section.listings.is_empty() || section.added.is_some());
        sections
    }

    fn cursor_position(&self) -> Option<usize> {
        let (section, key) = self.cursor.as_ref()?;
        self.sections.rows().iter().position(|row| self.sections.key_of(row) == (section, key))
    }

    /// Puts the cursor on a row. If the row is a pattern, it returns the intent that opens it.
    fn move_cursor(&mut self, position: usize) -> Option<Intent> {
        let row = self.sections.rows().get(position)?;
        let (section, key) = self.sections.key_of(row);
        self.cursor = Some((section.into(), key.into()));
        let Content::PatternFile(index) = row.content else { return None };
        let source = self.sections.section(row).listings[index].source.clone();
        // Some showpieces are only specks until they have run for a while.
        let is_showpiece = matches!(source, Source::Bundled(pattern) if pattern.group == "Showpieces");
        Some(if is_showpiece { Intent::Show(source) } else { Intent::Open(source) })
    }

    fn browse(&mut self, arrow: Arrow) -> Option<Intent> {
        let Some(position) = self.cursor_position() else { return self.move_cursor(0) };
        let rows = self.sections.rows();
        match (arrow, &rows[position]) {
            (Arrow::Up, _) => self.move_cursor(position.checked_sub(1)?),
            (Arrow::Down, _) => self.move_cursor(position + 1),
            (_, Row { content: Content::Folder(folder), .. }) if folder.is_open == (arrow == Arrow::Left) => {
                self.sections.set_open(folder.key.clone(), !folder.is_open);
                None
            }
            (Arrow::Left, Row { content, depth, .. }) => {
                let depth =
                    if matches!(content, Content::Folder(_)) { depth.checked_sub(1)? } else { *depth };
                let is_parent = |row: &Row| matches!(row.content, Content::Folder(_)) && row.depth == depth;
                self.move_cursor(rows[..position].iter().rposition(is_parent)?)
            }
            (Arrow::Right, _) => None,
        }
    }

    /// Shows the rows, and lays out only those that are in view. `shows_cursor` scrolls to the cursor's row.
    fn show_rows(&mut self, ui: &mut Ui, shows_cursor: bool) -> Vec<Intent> {
        let rows = self.sections.rows();
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), rows.iter().map(height).sum()));
        let cursor = self.cursor_position();
        let mut intents = Vec::new();
        let mut clicked = None;
        let mut top = whole.top();
        for (position, row) in rows.iter().enumerate() {
            let rect = Rect::from_x_y_ranges(
                whole.left() + INDENT * row.depth as f32..=whole.right(),
                top..=top + height(row),
            );
            top = rect.bottom();
            let is_cursor = cursor == Some(position);
            if is_cursor && shows_cursor {
                ui.scroll_to_rect(rect, None);
            }
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let response = ui.interact(rect, Id::new((row.section, self.sections.key_of(row))), Sense::CLICK);
            if is_cursor && self.is_browsing {
                ui.painter().rect_filled(rect, 6, ui.visuals().selection.bg_fill.gamma_multiply(0.6));
            } else if is_cursor || ui.rect_contains_pointer(rect) {
                ui.painter().rect_filled(rect, 6, ui.visuals().widgets.inactive.bg_fill);
            }
            clicked = response.clicked().then_some(position).or(clicked);
            let section = self.sections.section(row);
            intents.extend(match &row.content {
                Content::Folder(folder) => show_folder(
                    ui,
                    response,
                    folder,
                    if row.depth == 0 { section.added.as_ref() } else { None },
                ),
                Content::PatternFile(index) => {
                    show_pattern(ui, response, &section.listings[*index], &mut self.catalogue)
                }
            });
        }
        if let Some(position) = clicked {
            intents.extend(self.move_cursor(position));
            if let Content::Folder(folder) = &self.sections.rows()[position].content {
                self.sections.set_open(folder.key.clone(), !folder.is_open);
                ui.ctx().request_repaint();
            }
        }
        intents
    }
}

/// Shows a folder's row. If the user added the folder, `added` is the path by which it can be taken out of the library.
fn show_folder(ui: &Ui, response: Response, folder: &Folder, added: Option<&PathBuf>) -> Option<Intent> {
    let cut_off = if folder.count == MOST_FILES { "first " } else { "" };
    let text = format!(
        "{} {}  ({cut_off}{})",
        if folder.is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT },
        folder.name,
        folder.count
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::CollapsingHeader, true, &text));
    let line =
        Line { start: response.rect.left_center() + vec2(4.0, 0.0), width: response.rect.width() - 8.0 };
    line.paint(ui, &text, look::BODY, ui.visuals().text_color(), Align2::LEFT_CENTER);
    let added = added?;
    let mut intent = None;
    response.on_hover_text("Right-click to remove").context_menu(|ui| {
        if ui.button("Remove from the library").clicked() {
            intent = Some(Intent::RemoveFolder(added.clone()));
        }
    });
    intent
}

fn show_pattern(
    ui: &mut Ui,
    response: Response,
    listing: &Listing,
    catalogue: &mut Catalogue,
) -> Option<Intent> {
    let rect = response.rect;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &listing.name));
    let is_hovered = ui.rect_contains_pointer(rect);
    let picture = Rect::from_min_size(rect.min, vec2(PATTERN_HEIGHT, PATTERN_HEIGHT)).shrink(3.0);
    ui.painter().rect_filled(picture, 4, ui.visuals().extreme_bg_color);
    if let Some(texture) = catalogue.thumbnail(listing) {
        Image::new(texture).corner_radius(4).paint_at(ui, picture);
    }

    // The name stands on this line and the detail hangs from it. A name alone is lowered to the middle.
    let stamp = Align2::RIGHT_CENTER.align_size_within_rect(vec2(56.0, 24.0), rect.shrink2(vec2(12.0, 4.0)));
    let start = picture.right_center() + vec2(8.0, if listing.detail.is_empty() { 8.0 } else { 0.0 });
    let end = if is_hovered { stamp.left() } else { rect.right() };
    let line = Line { start, width: end - start.x - 4.0 };
    line.paint(ui, &listing.name, look::BODY, ui.visuals().text_color(), Align2::LEFT_BOTTOM);
    line.paint(ui, &listing.detail, look::SMALL, ui.visuals().weak_text_color(), Align2::LEFT_TOP);

    let response = response.on_hover_ui(|ui| {
        ui.strong(&listing.name);
        ui.label(listing.comments.chars().take(LONGEST_TIP).collect::<String>());
    });
    if !is_hovered {
        return None;
    }
    let button = Button::new("Stamp").fill(ui.visuals().selection.bg_fill);
    let response = ui.new_child(UiBuilder::new().max_rect(stamp).id_salt(response.id)).add(button);
    let is_clicked = response.on_hover_text("Paste it into the open pattern").clicked();
    is_clicked.then(|| Intent::Request(Request::Stamp(listing.source.clone())))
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
