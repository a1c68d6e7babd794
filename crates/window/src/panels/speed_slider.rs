//! The toolbar's slider, on which each notch is about twice as fast as the one before.

use egui::{Align2, FontId, Rangef, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lightcone_core::count::brief;
use lightcone_documents::worker::{Playback, SLOWEST_NOTCH};

use crate::model::action::TabAction;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

const WIDTH: f32 = 156.0;
/// The track stops this many points short of each end, which leaves room for the knob.
const MARGIN: f32 = 10.0;
/// The slider ends at about thirty million generations a second. Hyperspeed and a typed step go further.
const FASTEST_NOTCH: i32 = 20;
/// The Normal stop is this share of the way along the track.
const NORMAL_PLACE: f32 = 0.3;
/// The knob jumps to the Normal stop from this many points away.
const NORMAL_REACH: f32 = 5.0;

/// The speed in words, and then as a number.
fn caption(playback: &Playback) -> String {
    let words = match playback.notch() {
        _ if playback.is_hyperspeed() => return "Faster and faster…".into(),
        0 => return "Normal speed".into(),
        ..0 => "Slow",
        1..=FASTEST_NOTCH => "Fast",
        _ => return format!("{} a second", brief(&playback.wanted_speed())),
    };
    format!("{words}: {} a second", brief(&playback.wanted_speed()))
}

/// Maps notches to places on the screen. The few slow notches are further apart than the many fast ones.
struct Track(Rangef);

impl Track {
    fn normal(&self) -> f32 {
        self.0.min + self.0.span() * NORMAL_PLACE
    }

    fn place_of(&self, notch: i32) -> f32 {
        let (end, last_notch) =
            if notch < 0 { (self.0.min, SLOWEST_NOTCH) } else { (self.0.max, FASTEST_NOTCH) };
        egui::lerp(self.normal()..=end, (notch as f32 / last_notch as f32).min(1.0))
    }

    fn notch_at(&self, x: f32) -> i32 {
        if (x - self.normal()).abs() <= NORMAL_REACH {
            return 0;
        }
        let distance = |notch: &i32| (self.place_of(*notch) - x).abs();
        (SLOWEST_NOTCH..=FASTEST_NOTCH).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }
}

pub fn show(ui: &mut Ui, scene: &Scene, height: f32) -> Option<Intent> {
    let playback = &scene.playback;
    let is_enabled = scene.is_available(TabAction::Faster.into());
    let sense = if is_enabled { Sense::CLICK | Sense::DRAG } else { Sense::empty() };
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), sense);
    response.widget_info(|| WidgetInfo::slider(is_enabled, playback.notch().into(), "Speed"));
    let track = Track(rect.x_range().shrink(MARGIN));

    let (painter, visuals) = (ui.painter(), ui.visuals());
    let y = rect.bottom() - 7.0;
    let knob = track.place_of(playback.notch());
    let colour = if playback.is_hyperspeed() { look::AMBER } else { look::BLUE };
    painter.hline(track.0, y, Stroke::new(3.0, visuals.widgets.hovered.bg_fill));
    painter.hline(track.0.min..=knob, y, Stroke::new(3.0, colour));
    painter.vline(track.normal(), y - 6.0..=y + 6.0, Stroke::new(2.0, visuals.weak_text_color()));
    painter.circle(pos2(knob, y), 5.0, egui::Color32::WHITE, Stroke::new(2.0, colour));
    let font = FontId::proportional(look::SMALL);
    painter.text(rect.center_top(), Align2::CENTER_TOP, caption(playback), font, visuals.text_color());

    let notch = response.interact_pointer_pos().map(|point| track.notch_at(point.x));
    response.on_hover_text("How many generations pass in a second. The mark is the normal speed.");
    notch.filter(|notch| *notch != playback.notch() || playback.is_hyperspeed()).map(Intent::SetSpeed)
}
