//! The swatches of a rule's states, from which the one to draw in is picked. They float at the top of the canvas.

use egui::{
    Align2, Area, Color32, Context, FontId, Id, Margin, Rect, RichText, ScrollArea, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
};
use lightcone_core::render::colour_of_state;

use crate::model::action::{Tool, WindowAction};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::Scene;

/// The swatches scroll past this share of the canvas's width.
const WIDEST_SHARE: f32 = 0.4;
const WIDEST_NAME: f32 = 190.0;

pub fn show(context: &Context, scene: &Scene, canvas: Rect) -> Vec<Intent> {
    let rule = &scene.snapshot.pattern.rule;
    let mut intents = Vec::new();
    if rule.states() == 2 {
        return intents;
    }
    let pen = scene.choices.pen_under(rule);
    let area = Area::new(Id::new("palette")).fixed_pos(canvas.min + Vec2::splat(look::INSET)).fade_in(false);
    area.constrain_to(canvas).show(context, |ui| {
        ui.set_max_width(canvas.width() - 2.0 * look::INSET);
        look::floating(context).inner_margin(Margin { left: 4, right: 10, top: 3, bottom: 3 }).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
                    intents.extend(scene.icon_button(
                        ui,
                        WindowAction::Use(Tool::Eyedropper),
                        icon::EYEDROPPER,
                    ));
                    let widest = canvas.width() * WIDEST_SHARE;
                    ScrollArea::horizontal().max_width(widest).min_scrolled_width(widest).show(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        for state in rule.all_states() {
                            intents.extend(swatch(ui, scene, state, state == pen));
                        }
                    });
                    let name =
                        RichText::new(format!("Drawing {}", rule.look().label(pen))).size(look::COMPACT);
                    let room = egui::vec2(WIDEST_NAME, look::CONTROL);
                    ui.allocate_ui(room, |ui| ui.add(egui::Label::new(name).truncate()));
                });
            },
        );
    });
    intents
}

fn swatch(ui: &mut Ui, scene: &Scene, state: u8, is_chosen: bool) -> Option<Intent> {
    /// Above this luminance, black has the better contrast.
    const MID_LUMINANCE: f32 = 0.18;
    let rule_look = scene.snapshot.pattern.rule.look();
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(look::CONTROL), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, rule_look.label(state)));
    let colour = look::colour32(colour_of_state(rule_look, state, &scene.settings.style().palette));
    let edge = if is_chosen {
        Stroke::new(2.0, ui.visuals().strong_text_color())
    } else {
        ui.visuals().window_stroke
    };
    ui.painter().rect(rect.shrink(1.0), 4, colour, edge, StrokeKind::Middle);
    let ink = if look::luminance(colour) > MID_LUMINANCE { Color32::BLACK } else { Color32::WHITE };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, state, FontId::proportional(look::SMALL), ink);
    response.on_hover_text(rule_look.label(state)).clicked().then_some(Intent::SetPen(state))
}
