//! The buttons that float on a view: those that zoom, those for the selection, and the menu of the right button.

use egui::containers::menu::{MenuButton, menu_style};
use egui::{
    Align2, Area, Button, Context, Id, Margin, Popup, PopupKind, RichText, SetOpenCommand, Ui, WidgetInfo,
    WidgetType, vec2,
};
use lightcone_core::analysis::Itinerary;
use lightcone_core::geom::Orientation;

use super::legend;
use crate::model::action::{Action, TabAction as T, Tool, WindowAction as W};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::menus::{self, Item, Place};
use crate::model::scene::Scene;
use crate::model::view::View;

/// The groups of the Edit menu that act on a selection.
const SELECTION_PLACES: [Place; 3] =
    [Place::Submenu("Selection"), Place::Submenu("Turn and time"), Place::Submenu("Marks")];

fn floating_bar<T>(context: &Context, area: Area, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = look::floating(context).inner_margin(Margin::same(3));
    let shown = area.fade_in(false).show(context, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.spacing_mut().button_padding = vec2(5.0, 2.0);
        frame.show(ui, |ui| ui.horizontal(contents).inner).inner
    });
    shown.inner
}

pub fn show_zoom_buttons(context: &Context, scene: &Scene, view: &View) -> Vec<Intent> {
    let corner = view.rect.right_bottom() - vec2(look::INSET, look::INSET + legend::HEIGHT);
    let area = Area::new(Id::new("zoom buttons")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner);
    let mut intents = Vec::new();
    let top = floating_bar(context, area, |ui| {
        ui.vertical(|ui| {
            // Unlike their keys, these gather speed when they are clicked again and again.
            intents.extend(scene.icon_button(ui, T::ZoomIn, icon::PLUS).map(|_| Intent::Zoom(1.0)));
            intents.extend(scene.icon_button(ui, T::ZoomOut, icon::MINUS).map(|_| Intent::Zoom(-1.0)));
            intents.extend(scene.icon_button(ui, T::Fit, icon::CORNERS_OUT));
            intents.extend(scene.icon_button(ui, T::Fly(Itinerary::Out), icon::AIRPLANE_TAKEOFF));
        });
        ui.min_rect().top()
    });
    if scene.is_available(T::FollowBody.into()) {
        let corner = egui::pos2(corner.x, top - look::INSET);
        let area = Area::new(Id::new("follow button")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner);
        // Few people want this button while nothing moves, so it then shows only its icon.
        let label = scene.playback.is_playing().then_some("Follow the pattern");
        intents.extend(floating_bar(context, area, |ui| {
            scene.flat_button(ui, T::FollowBody, icon::CROSSHAIR, label)
        }));
    }
    intents
}

fn selection_submenus(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let groups = menus::groups().filter(|group| SELECTION_PLACES.contains(&group.place));
    groups.flat_map(|group| scene.menu_group(ui, group, |_, _| None)).collect()
}

/// The contents of the bar that floats on the canvas while there is a selection.
pub fn selection_buttons(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding = vec2(6.0, 1.0);
    let buttons = [
        (T::Cut, icon::SCISSORS, Some("Cut")),
        (T::Copy, icon::COPY, Some("Copy")),
        (T::ClearInside, icon::TRASH, Some("Delete")),
        (T::Transform(Orientation::CLOCKWISE), icon::ARROW_ARC_RIGHT, None),
        (T::Transform(Orientation::FLIP_X), icon::FLIP_HORIZONTAL, None),
        (T::Identify, icon::MAGNIFYING_GLASS, Some("Identify")),
    ];
    let button = |(action, icon, label)| scene.flat_button(ui, action, icon, label);
    let mut intents: Vec<Intent> = buttons.into_iter().filter_map(button).collect();
    let more = Button::new(RichText::new(icon::DOTS_THREE).size(look::ICON)).frame_when_inactive(false);
    let (more, _) = MenuButton::from_button(more).ui(ui, |ui| intents.extend(context_items(ui, scene)));
    more.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "More for the selection"));
    intents
}

fn context_items(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let actions: &[Action] = if scene.snapshot.selection.is_some() {
        &[
            T::Cut.into(),
            T::Copy.into(),
            W::Paste.into(),
            T::ClearInside.into(),
            T::Identify.into(),
            W::Find.into(),
            W::Solve.into(),
            W::KeepStamp.into(),
        ]
    } else {
        &[
            T::Undo.into(),
            W::Paste.into(),
            T::SelectAll.into(),
            T::Fit.into(),
            T::Identify.into(),
            W::Use(Tool::Route).into(),
        ]
    };
    look::lay_out_as_menu(ui);
    let mut intents: Vec<Intent> =
        actions.iter().filter_map(|action| scene.menu_item(ui, Item::of(*action))).collect();
    intents.extend(selection_submenus(ui, scene));
    intents
}

pub fn show_context_menu(ui: &Ui, scene: &Scene, is_asked_for: bool) -> Vec<Intent> {
    let id = Id::new("context menu");
    let menu = Popup::new(id, ui.ctx().clone(), egui::PopupAnchor::PointerFixed, ui.layer_id())
        .kind(PopupKind::Menu)
        .layout(egui::Layout::top_down_justified(egui::Align::Min))
        .style(menu_style)
        .open_memory(is_asked_for.then_some(SetOpenCommand::Bool(true)));
    menu.show(|ui| context_items(ui, scene)).map(|shown| shown.inner).unwrap_or_default()
}
