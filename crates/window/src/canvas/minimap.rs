//! Finding the way from a view that shows little or nothing: a map of the whole pattern, and a pointer to its nearest cell.

use egui::{
    Align2, Area, Button, Context, Id, Image, Sense, Stroke, StrokeKind, TextureHandle, Vec2, WidgetInfo,
    WidgetType, vec2,
};
use lightcone_core::geom::Rect;
use lightcone_core::render::{Camera, Size, Style, picture};
use lightcone_core::tree::Plane;

use super::drawing::direction_to;
use crate::model::look::{self, icon};
use crate::model::scene::Scene;
use crate::model::view::{Tracking, View};

/// The size of the minimap, in points.
pub const MAP_SIZE: Vec2 = vec2(132.0, 100.0);
const SMALLEST_FRAME: f32 = 7.0;
/// The map shows once the pattern is 2 to this power times as large as the view.
const LEAST_ZOOM_IN: f64 = 2.0;
/// A view that is smaller than this many maps each way has no room for one.
const LEAST_ROOM: f32 = 2.8;
/// The icons of the eight arrows, clockwise from the east.
const ARROWS: [&str; 8] = [
    icon::ARROW_RIGHT,
    icon::ARROW_DOWN_RIGHT,
    icon::ARROW_DOWN,
    icon::ARROW_DOWN_LEFT,
    icon::ARROW_LEFT,
    icon::ARROW_UP_LEFT,
    icon::ARROW_UP,
    icon::ARROW_UP_RIGHT,
];

/// A picture of a whole pattern, and what it was drawn from.
struct Map {
    plane: Plane,
    style: Style,
    camera: Camera,
    size: Size,
    texture: TextureHandle,
}

#[derive(Default)]
pub struct Minimaps {
    last: Option<Map>,
}

impl Minimaps {
    /// Shows the minimap and the button that points to the nearest cells, where they are needed. Returns whether the
    /// map is on show.
    pub fn show(&mut self, context: &Context, scene: &Scene, view: &mut View) -> bool {
        let plane = &scene.snapshot.pattern.plane;
        // Cells that are running may be gone by the time that the view gets there, and the Follow button serves for those.
        if !scene.playback.is_playing() && !view.is_gliding() && !view.shows_any_of(plane) {
            point_to_nearest(context, plane, view);
        }
        let has_room = (view.rect.size() / MAP_SIZE).min_elem() >= LEAST_ROOM;
        // A view that fits itself to the pattern has no need of a map, and needs none drawn for every frame.
        let may_be_lost =
            matches!(view.tracking, Tracking::Off | Tracking::Landed { .. } | Tracking::Follow(_));
        let is_small_part = |whole: &Rect| {
            view.camera.zoom() > view.fitting_in(whole, view.size(), f64::MAX).zoom() + LEAST_ZOOM_IN
        };
        match (has_room && may_be_lost).then(|| plane.bounds()).flatten().filter(is_small_part) {
            Some(whole) => self.map_of(context, scene, &whole, view).show(context, view),
            // An old map would keep its tree from being collected.
            None => self.last = None,
        }
        self.last.is_some()
    }

    fn map_of(&mut self, context: &Context, scene: &Scene, whole: &Rect, view: &View) -> &Map {
        let pattern = &scene.snapshot.pattern;
        let style = scene.settings.thumbnail_style();
        let size = [MAP_SIZE.x, MAP_SIZE.y].map(|side| (side * view.scale) as usize);
        self.last
            .take_if(|map| !map.plane.is_same_tree(&pattern.plane) || map.style != style || map.size != size);
        self.last.get_or_insert_with(|| {
            let camera = view.fitting_in(whole, size, 0.0);
            let texture = look::texture(context, &picture(pattern, size, Some(&camera), &style));
            Map { plane: pattern.plane.clone(), style, camera, size, texture }
        })
    }
}

impl Map {
    /// Shows the map, with a frame round the part that is in view. A click or a drag on it moves the view.
    fn show(&self, context: &Context, view: &mut View) {
        let corner = view.rect.right_top() + vec2(-look::INSET, look::INSET);
        let area = Area::new(Id::new("minimap")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false);
        area.show(context, |ui| {
            let (rect, response) = ui.allocate_exact_size(MAP_SIZE, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Minimap"));
            if let Some(point) = response.interact_pointer_pos() {
                let pixel = (rect.clamp(point) - rect.min) * view.scale;
                let cell = self.camera.cell_at([pixel.x, pixel.y].map(f64::from), self.size);
                let cell = self.plane.cell_near(&cell).unwrap_or(cell);
                view.steer(|camera, _| camera.centre_on(&Rect::new(cell, 1u8, 1u8)));
            }
            Image::new(&self.texture).corner_radius(look::CORNER).paint_at(ui, rect);
            ui.painter().rect_stroke(rect, look::CORNER, ui.visuals().window_stroke, StrokeKind::Inside);
            let corners = self.camera.pixels_of(&view.camera.view(view.size()), self.size);
            let [first, last] = corners.map(|[x, y]| {
                rect.shrink(SMALLEST_FRAME).clamp(rect.min + vec2(x as f32, y as f32) / view.scale)
            });
            let frame = egui::Rect::from_center_size(
                first.lerp(last, 0.5),
                (last - first).max(Vec2::splat(SMALLEST_FRAME)),
            );
            ui.painter().rect_stroke(
                frame,
                1,
                Stroke::new(1.5, look::ink(context, look::AMBER)),
                StrokeKind::Middle,
            );
        });
    }
}

fn point_to_nearest(context: &Context, plane: &Plane, view: &mut View) {
    /// The button lies this far from the middle of the view toward the cells, as a share of the way to its edge.
    const TOWARD: f32 = 0.55;
    let Some(nearest) = plane.cell_near(&view.cell(view.rect.center())) else { return };
    let direction = direction_to(&nearest, view);
    let eighths = (direction.angle() / std::f32::consts::FRAC_PI_4).round().rem_euclid(8.0);
    let place = view.rect.center() + direction * view.rect.size() / 2.0 * TOWARD;
    let area = Area::new(Id::new("nearest")).pivot(Align2::CENTER_CENTER).fixed_pos(place).fade_in(false);
    area.constrain_to(view.rect).show(context, |ui| {
        let button = Button::new(format!("{}  Nearest cells", ARROWS[eighths as usize]))
            .wrap_mode(egui::TextWrapMode::Extend);
        if ui.add(button).clicked() {
            view.centre_on(nearest);
            context.request_repaint();
        }
    });
}
