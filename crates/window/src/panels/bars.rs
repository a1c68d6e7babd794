//! The menus, and the toolbar under them.

use egui::{
    Align, Area, Button, Context, Frame, Id, Layout, Margin, MenuBar, Popup, Rect, Response, RichText,
    ScrollArea, Sense, TopBottomPanel, Ui, vec2,
};
use lightcone_core::editor::Command;
use lightcone_core::formats::{Bookmark, Comment};
use lightcone_documents::document::{Source, file_name};

use super::toolbar;
use crate::model::action::{Action, TabAction as T, WindowAction as W};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::menus::{Group, Item, MENUS};
use crate::model::scene::Scene;
use crate::scripts::menu;

const MENU_WIDTH: f32 = 230.0;
const HEIGHT: f32 = look::CONTROL + toolbar::HEIGHT + 12.0;
/// In a narrower window the buttons beside the menus show only their icons.
const WIDTH_FOR_LABELS: f32 = 1060.0;
/// In a narrower one still, there is no room for them.
const WIDTH_FOR_BUTTONS: f32 = 740.0;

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
                    ui.menu_button(menu.title, |ui| {
                        menu_contents(ui, menu.groups, scene, &mut intents);
                        if menu.title == menu::TITLE {
                            intents.extend(menu::show(ui, scene));
                        }
                        if menu.title == "Places" {
                            intents.extend(bookmarks(ui, scene));
                        }
                    })
                    .response
                })
                .collect();
            follow_pointer(context, &titles);
            if context.content_rect().width() >= WIDTH_FOR_BUTTONS {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    intents.extend(explore_buttons(ui, scene))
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

/// From right to left.
fn explore_buttons(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let has_labels = ui.ctx().content_rect().width() >= WIDTH_FOR_LABELS;
    ui.spacing_mut().button_padding.y = 0.0;
    let buttons: [(Action, _, _); 5] = [
        (W::Inspector.into(), icon::TREE_STRUCTURE, "Inspector"),
        (W::Plots.into(), icon::CHART_LINE, "Plots"),
        (W::Lab.into(), icon::FLASK, "Lab"),
        (W::Info.into(), icon::INFO, "Info"),
        (T::Identify.into(), icon::MAGNIFYING_GLASS, "Identify"),
    ];
    let button = |(action, icon, label)| scene.flat_button(ui, action, icon, has_labels.then_some(label));
    buttons.into_iter().filter_map(button).collect()
}

fn recent_files(ui: &mut Ui, scene: &Scene) -> Option<Intent> {
    let mut chosen = None;
    ui.add_enabled_ui(!scene.settings.recent.is_empty() && scene.script.is_none(), |ui| {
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
                if ui.add_sized(vec2(MENU_WIDTH - look::CONTROL, look::CONTROL), name).clicked() {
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

fn menu_contents(ui: &mut Ui, groups: &[Group], scene: &Scene, intents: &mut Vec<Intent>) {
    ui.set_min_width(MENU_WIDTH);
    // The longest menu must fit in a window 600 points tall.
    ui.spacing_mut().item_spacing.y = 0.0;
    for (i, group) in groups.iter().enumerate() {
        let follows_submenu = i > 0 && groups[i - 1].submenu.is_some();
        if i > 0 && !(follows_submenu && group.submenu.is_some()) {
            ui.separator();
        }
        let mut items = |ui: &mut Ui| {
            for item in group.items {
                intents.extend(menu_item(ui, item, scene));
                if item.action == W::Open.into() {
                    intents.extend(recent_files(ui, scene));
                }
            }
        };
        match group.submenu {
            Some(title) => _ = ui.menu_button(title, items),
            None => items(ui),
        }
    }
}

fn menu_item(ui: &mut Ui, item: &Item, scene: &Scene) -> Option<Intent> {
    let label =
        if scene.is_on(item.action) { format!("{}  {}", item.label, icon::CHECK) } else { item.label.into() };
    let is_available = scene.is_available(item.action);
    // A weak colour that is also greyed out could not be read.
    let colour = if is_available { ui.visuals().weak_text_color() } else { ui.visuals().text_color() };
    let key = RichText::new(scene.settings.keys.hint(item.action).unwrap_or_default()).color(colour);
    let response = ui.add_enabled(is_available, Button::new(label).right_text(key));
    let response = response.on_hover_text(item.tip).on_disabled_hover_text(item.tip);
    response.clicked().then_some(Intent::Perform(item.action))
}
