//! The menus, and the toolbar under them.

use egui::{
    Align, Area, Button, Context, Frame, Id, Layout, Margin, MenuBar, Popup, Rect, Response, ScrollArea,
    Sense, TopBottomPanel, Ui, vec2,
};
use lightcone_core::editor::Command;
use lightcone_core::formats::{Bookmark, Comment};
use lightcone_documents::document::{Source, file_name};

use super::toolbar;
use crate::model::action::{Action, WindowAction as W};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::menus::{Group, MENUS, Place};
use crate::model::scene::Scene;
use crate::scripts::menu;

const HEIGHT: f32 = look::CONTROL + toolbar::HEIGHT + 12.0;
/// A window narrower than this many points has no room for the tour's button beside the menus.
const WIDTH_FOR_TOUR: f32 = 520.0;
/// A menu leaves this much of the window's height to the bar above it and to its own frame.
const SPARE_HEIGHT: f32 = 50.0;

pub fn show(context: &Context, scene: &Scene) -> Vec<Intent> {
    let mut intents = Vec::new();
    let frame =
        Frame::side_top_panel(&context.style()).inner_margin(Margin { left: 8, right: 8, top: 3, bottom: 5 });
    TopBottomPanel::top("bars").frame(frame).exact_height(HEIGHT).show(context, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
        if Popup::is_any_open(context) {
            shield(context, ui.max_rect().top() + ui.spacing().interact_size.y);
        }
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(7.0, 2.0);
            let titles: Vec<Response> = MENUS
                .iter()
                .map(|menu| {
                    ui.menu_button(menu.title, |ui| intents.extend(menu_contents(ui, menu.groups, scene)))
                        .response
                })
                .collect();
            follow_pointer(context, &titles);
            if context.content_rect().width() >= WIDTH_FOR_TOUR {
                ui.spacing_mut().button_padding.y = 0.0;
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    intents.extend(scene.flat_button(
                        ui,
                        W::Tour,
                        icon::GRADUATION_CAP,
                        Some("What is Life?"),
                    ));
                });
            }
        });
        intents.extend(toolbar::show(ui, scene));
    });
    intents
}

/// While one menu is open, pointing at another's title opens that one.
fn follow_pointer(context: &Context, titles: &[Response]) {
    let is_open = |title: &Response| Popup::is_id_open(context, Popup::default_response_id(title));
    if titles.iter().any(is_open)
        && let Some(next) = titles.iter().find(|title| title.hovered() && !is_open(title))
    {
        Popup::open_id(context, Popup::default_response_id(next));
        context.request_repaint();
    }
}

fn recent_files(ui: &mut Ui, scene: &Scene) -> Option<Intent> {
    let mut chosen = None;
    if scene.settings.recent.is_empty() {
        return None;
    }
    ui.add_enabled_ui(scene.script.is_none(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &scene.settings.recent {
                if ui.button(file_name(path)).on_hover_text(path.to_string_lossy()).clicked() {
                    chosen = Some(Intent::Open(Source::File(path.clone())));
                }
            }
        })
    });
    chosen
}

fn bookmarks(ui: &mut Ui, scene: &Scene) -> Option<Intent> {
    let comments = &scene.snapshot.comments;
    let all = Bookmark::all_in(comments);
    if all.is_empty() {
        return None;
    }
    ui.separator();
    let mut intent = None;
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() / 2.0).show(ui, |ui| {
        for bookmark in all {
            ui.horizontal(|ui| {
                let name = Button::new((icon::BOOKMARK_SIMPLE, bookmark.name.as_str(), egui::Atom::grow()))
                    .truncate();
                if ui.add_sized(vec2(look::MENU_WIDTH - look::CONTROL, look::CONTROL), name).clicked() {
                    intent = Some(Intent::Visit(bookmark.clone()));
                }
                if look::icon_button(ui, icon::TRASH, "Remove the bookmark").clicked() {
                    let is_other = |comment: &&Comment| Bookmark::of(comment).as_ref() != Some(&bookmark);
                    intent =
                        Some(Command::Describe(comments.iter().filter(is_other).cloned().collect()).into());
                }
            });
        }
    });
    intent
}

/// Covers the window from `top` down, under any menu and over all else. A click that closes the menu lands
/// on this, and so does nothing more.
fn shield(context: &Context, top: f32) {
    let covered = Rect::everything_below(top).intersect(context.content_rect());
    let area = Area::new(Id::new("shield")).fixed_pos(covered.min).constrain(false).fade_in(false);
    context.move_to_top(area.layer());
    area.default_size(covered.size())
        .show(context, |ui| ui.allocate_exact_size(covered.size(), Sense::CLICK | Sense::DRAG));
}

/// Shows the list that follows an item in its menu, such as the recent files, which the table of menus cannot know.
fn list_after(ui: &mut Ui, action: Action, scene: &Scene) -> Option<Intent> {
    match action {
        Action::Window(W::Open) => recent_files(ui, scene),
        Action::Window(W::AddBookmark) => bookmarks(ui, scene),
        Action::Window(W::RunAgain) => menu::show(ui, scene).pop(),
        _ => None,
    }
}

fn menu_contents(ui: &mut Ui, groups: &[Group], scene: &Scene) -> Vec<Intent> {
    look::lay_out_as_menu(ui);
    let mut intents = Vec::new();
    let height = ui.ctx().content_rect().height() - SPARE_HEIGHT;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (i, group) in groups.iter().filter(|group| scene.offers_any(group)).enumerate() {
            if i > 0 && group.place == Place::Menu {
                ui.separator();
            }
            intents.extend(scene.menu_group(ui, group, |ui, action| list_after(ui, action, scene)));
        }
    });
    intents
}
