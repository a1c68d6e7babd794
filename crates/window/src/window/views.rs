//! Sharing the canvas among the views of the tabs that are on show.

use egui::{
    Align2, Area, CentralPanel, Context, CursorIcon, Frame, Id, Rect, Sense, Stroke, StrokeKind, Ui, vec2,
};
use lightcone_documents::document::DocumentId;

use crate::canvas::drawing;
use crate::canvas::panel::{self, Instruments, LONGEST_FRAME};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::{Pairing, Scene};
use crate::model::split::{SEAM, Split, side_by_side};
use crate::tabs::row::Tabs;
use crate::tabs::tab::Tab;

/// No view is narrower or lower than this share of the canvas.
const LEAST_SHARE: f32 = 0.15;

/// Gives each view on show its place, and brings it up to date. `scale` is the buffer's pixels to a point.
fn place_all(context: &Context, tabs: &mut Tabs, scene: &Scene, canvas: Rect, scale: f32) {
    let shown: Vec<DocumentId> = tabs.shown().map(Tab::id).collect();
    let front = tabs.front().id();
    let areas = if shown.len() == 1 { vec![canvas] } else { side_by_side(canvas, 0.5).into() };
    for (id, area) in shown.into_iter().zip(areas) {
        let Some(tab) = tabs.get_mut(id) else { continue };
        let seconds = context.input(|input| input.unstable_dt).min(LONGEST_FRAME);
        tab.choose_generation(seconds, scene.pairing == Pairing::Locked);
        if tab.is_leading
            || tab.snapshot.generation_on_show != scene.snapshot.generation_on_show && id == front
        {
            context.request_repaint();
        }
        let Tab { view, split, snapshot, pointer, .. } = tab;
        let places = split.places(area);
        for (view, place) in split.with_mut(view).zip(places) {
            view.scale = scale;
            view.place(place, pointer.is_busy());
            panel::track(context, view, snapshot, scene);
        }
    }
}

pub fn show(
    context: &Context,
    scene: &Scene,
    tabs: &mut Tabs,
    instruments: Instruments,
    scale: f32,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
        place_all(context, tabs, scene, ui.max_rect(), scale);
        let pointed = context.pointer_latest_pos().filter(|point| scene.is_exposed(ui, *point));
        let view_under_pointer =
            |tab: &Tab| tab.views().position(|view| pointed.is_some_and(|point| view.rect.contains(point)));
        let front = tabs.front_mut();
        if let Some(number) = view_under_pointer(front).filter(|_| !front.pointer.is_busy()) {
            front.split.activate(number, &mut front.view);
        }
        intents.extend(panel::show_active(
            ui,
            scene,
            &mut front.view,
            &mut front.pointer,
            &front.annotations,
            instruments,
        ));
        if front.split.count() > 1 {
            let area = front.views().fold(Rect::NOTHING, |area, view| area.union(view.rect));
            drag_seams(ui, &mut front.split, area, front.pointer.is_busy());
            intents.extend(show_view_frame(ui, front));
        }
        front.step_what_is_in_view();
        tabs.hold_lock();
        for tab in tabs.shown() {
            for (number, view) in tab.views().enumerate() {
                panel::show_any(ui, scene, &tab.snapshot, view, &tab.annotations);
                let painter = &ui.painter_at(view.rect);
                for (other_number, other) in tab.views().enumerate() {
                    drawing::draw_place_of(painter, other_number, other, view);
                }
                if tab.split.count() > 1 {
                    drawing::draw_view_number(
                        painter,
                        number,
                        Align2::CENTER_TOP,
                        view.rect.center_top() + vec2(0.0, look::GAP),
                    );
                }
            }
        }
        if let Some(partner) = tabs.partner() {
            show_names(ui, tabs);
            if view_under_pointer(partner).is_some() && ui.input(|input| input.pointer.any_pressed()) {
                intents.push(Intent::ShowTab(partner.id()));
            }
        }
    });
    intents
}

/// Lets the user drag the seams between views. egui also gives a seam the drags that begin close to it, which are
/// ignored if `is_view_in_use`.
fn drag_seams(ui: &Ui, split: &mut Split, area: Rect, is_view_in_use: bool) {
    let crossing = area.lerp_inside(split.seams);
    let upright = Rect::from_center_size(egui::pos2(crossing.x, area.center().y), vec2(SEAM, area.height()));
    let level = Rect::from_center_size(egui::pos2(area.center().x, crossing.y), vec2(area.width(), SEAM));
    let level = if split.count() == 3 { level.with_min_x(crossing.x) } else { level };
    let seams = [(upright, CursorIcon::ResizeHorizontal), (level, CursorIcon::ResizeVertical)];
    for (axis, (seam, cursor)) in seams.into_iter().enumerate().take(split.count() - 1) {
        let response = ui.interact(seam, Id::new(("seam", axis)), Sense::DRAG).on_hover_cursor(cursor);
        if let Some(point) = response.interact_pointer_pos().filter(|_| !is_view_in_use) {
            let share = (point - area.min)[axis] / area.size()[axis];
            split.seams[axis] = share.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
            ui.ctx().request_repaint();
        }
    }
}

/// Marks the active one of several views, and gives it a button that closes it.
fn show_view_frame(ui: &Ui, tab: &Tab) -> Option<Intent> {
    ui.painter().rect_stroke(
        tab.view.rect,
        0,
        Stroke::new(1.0, look::BLUE.gamma_multiply(0.55)),
        StrokeKind::Inside,
    );
    let corner = tab.view.rect.left_bottom() + vec2(look::GAP, -look::GAP);
    let area = Area::new(Id::new("close view")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).fade_in(false);
    let is_clicked =
        area.show(ui.ctx(), |ui| look::icon_button(ui, icon::X, "Close this view").clicked()).inner;
    is_clicked.then_some(Intent::CloseView(tab.split.active))
}

/// Shows the name of each of two tabs that are side by side.
fn show_names(ui: &Ui, tabs: &Tabs) {
    for tab in tabs.shown() {
        let area = tab.views().fold(Rect::NOTHING, |area, view| area.union(view.rect));
        let visuals = ui.visuals();
        let is_front = tab.id() == tabs.front().id();
        let (fill, colour) = match is_front {
            true => (visuals.selection.bg_fill, visuals.selection.stroke.color),
            false => (visuals.window_fill, visuals.text_color()),
        };
        let painter = ui.painter_at(area);
        let name = painter.layout_no_wrap(
            tab.snapshot.name.clone(),
            egui::FontId::proportional(look::COMPACT),
            colour,
        );
        let place = Align2::CENTER_BOTTOM.align_size_within_rect(name.size(), area.shrink(look::INSET + 3.0));
        painter.rect_filled(place.expand2(vec2(8.0, 3.0)), look::CORNER, fill);
        painter.galley(place.min, name, colour);
    }
}
