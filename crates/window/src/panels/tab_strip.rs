//! The strip of tabs, which shows once there are two.

use egui::scroll_area::{ScrollBarVisibility, ScrollSource};
use egui::{
    Align2, Context, CornerRadius, FontId, Frame, Id, Margin, Rect, Response, ScrollArea, Sense, Stroke,
    TextWrapMode, TopBottomPanel, Ui, WidgetInfo, WidgetText, WidgetType, vec2,
};
use lightcone_core::error::plain;
use lightcone_documents::document::{DocumentId, Snapshot};

use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::Scene;

const HEIGHT: f32 = 26.0;
/// The least and the greatest width of a tab, in points. The strip scrolls if the tabs do not fit at the least.
const WIDTHS: std::ops::RangeInclusive<f32> = 96.0..=210.0;
const GAP: f32 = 2.0;
const NEW_TAB_WIDTH: f32 = 30.0;
const PADDING: f32 = 9.0;
const MARK_RADIUS: f32 = 3.5;

pub struct Title {
    pub id: DocumentId,
    pub name: String,
    place: Option<String>,
    is_unsaved: bool,
}

pub fn titles<'a>(tabs: impl Iterator<Item = (DocumentId, &'a Snapshot)>) -> Vec<Title> {
    let title = |(id, snapshot): (DocumentId, &Snapshot)| Title {
        id,
        name: snapshot.name.clone(),
        place: snapshot.path.as_ref().map(|path| plain(&path.to_string_lossy())),
        is_unsaved: snapshot.is_changed,
    };
    tabs.map(title).collect()
}

pub fn show(context: &Context, scene: &Scene, titles: &[Title], front: DocumentId) -> Vec<Intent> {
    let mut intents = Vec::new();
    if titles.len() < 2 {
        return intents;
    }
    // Scrolling to the front tab only when that changes leaves the user free to scroll away from it.
    let memory = Id::new("front tab");
    let front_is_new = context.data(|data| data.get_temp(memory)) != Some(front);
    context.data_mut(|data| data.insert_temp(memory, front));

    let frame = Frame::NONE.inner_margin(Margin { left: 8, right: 8, top: 3, bottom: 0 });
    TopBottomPanel::top("tabs").frame(frame).show(context, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.style_mut().always_scroll_the_only_direction = true;
        let room = ui.available_width() - NEW_TAB_WIDTH - GAP;
        let width = (room / titles.len() as f32 - GAP).clamp(*WIDTHS.start(), *WIDTHS.end());
        ui.horizontal(|ui| {
            let area = ScrollArea::horizontal().max_width(room).scroll_source(ScrollSource::MOUSE_WHEEL);
            area.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
                for (position, title) in titles.iter().enumerate() {
                    let (_, rect) = ui.allocate_space(vec2(width, HEIGHT));
                    let tab = TabButton { title, rect, position, is_front: title.id == front };
                    if tab.is_front && front_is_new {
                        ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
                    }
                    tab.show(ui, scene, &mut intents);
                }
            });
            ui.spacing_mut().button_padding = vec2(6.0, 0.0);
            intents.extend(scene.icon_button(ui, WindowAction::NewTab, icon::PLUS));
        });
    });
    intents
}

struct TabButton<'a> {
    title: &'a Title,
    rect: Rect,
    position: usize,
    is_front: bool,
}

impl TabButton<'_> {
    fn show(&self, ui: &mut Ui, scene: &Scene, intents: &mut Vec<Intent>) {
        let Title { id, name, place, is_unsaved } = self.title;
        let response = ui.interact(self.rect, Id::new(id), Sense::CLICK | Sense::DRAG);
        let state = if *is_unsaved { ", not saved" } else { "" };
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, true, self.is_front, format!("Tab {name}{state}"))
        });
        let cross = Align2::RIGHT_CENTER.align_size_within_rect(vec2(20.0, 20.0), self.rect.shrink(3.0));
        let close = ui.interact(cross, response.id.with("close"), Sense::CLICK);
        close.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Close {name}")));
        self.paint(ui, &close);

        if close.clicked() || response.middle_clicked() {
            intents.push(Intent::CloseTab(*id));
        } else if response.clicked() || response.drag_started() {
            intents.push(Intent::ShowTab(*id));
        }
        if (response.dragged() || response.drag_stopped())
            && let Some(pointer) = response.interact_pointer_pos()
        {
            let places = ((pointer.x - self.rect.left()) / (self.rect.width() + GAP)).floor() as isize;
            if places != 0 {
                intents.push(Intent::MoveTab {
                    tab: *id,
                    position: self.position.saturating_add_signed(places),
                });
            }
        }
        response.context_menu(|ui| {
            if ui.button("Duplicate tab").clicked() {
                intents.push(Intent::DuplicateTab(*id));
            }
            if ui.button("Close tab").clicked() {
                intents.push(Intent::CloseTab(*id));
            }
        });
        close.on_hover_text(scene.settings.keys.with_hint("Close tab", WindowAction::CloseTab));
        response.on_hover_text(format!("{}{state}", place.as_ref().unwrap_or(name)));
    }

    fn paint(&self, ui: &Ui, close: &Response) {
        let visuals = ui.visuals();
        let painter = ui.painter();
        let is_hovered = ui.rect_contains_pointer(self.rect);
        if self.is_front || is_hovered {
            let widget = if self.is_front { &visuals.widgets.hovered } else { &visuals.widgets.inactive };
            painter.rect_filled(self.rect, CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 }, widget.bg_fill);
        }
        if self.is_front {
            painter.hline(self.rect.x_range(), self.rect.bottom() - 1.0, Stroke::new(2.0, look::BLUE));
        }

        let mut start = self.rect.left_center() + vec2(PADDING, 0.0);
        if self.title.is_unsaved {
            painter.circle_filled(
                start + vec2(MARK_RADIUS, 0.0),
                MARK_RADIUS,
                look::ink(ui.ctx(), look::AMBER),
            );
            start.x += 2.0 * MARK_RADIUS + 5.0;
        }
        let colour = if self.is_front { visuals.strong_text_color() } else { visuals.weak_text_color() };
        let room = close.rect.left() - start.x;
        let name = WidgetText::from(&self.title.name).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            room,
            FontId::proportional(look::COMPACT),
        );
        painter.galley(Align2::LEFT_CENTER.anchor_size(start, name.size()).min, name, colour);

        if close.hovered() {
            painter.rect_filled(close.rect, 4, visuals.widgets.active.bg_fill);
        }
        if self.is_front || is_hovered {
            painter.text(
                close.rect.center(),
                Align2::CENTER_CENTER,
                icon::X,
                FontId::proportional(look::COMPACT),
                colour,
            );
        }
    }
}
