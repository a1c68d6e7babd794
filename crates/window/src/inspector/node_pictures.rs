//! The inspector's pictures of single nodes, each kept for as long as it is on show.

use std::collections::HashMap;

use egui::{Color32, Image, Response, Sense, Stroke, StrokeKind, TextureHandle, Ui, vec2};
use lightcone_core::render::{Style, square_picture};
use lightcone_core::rule::Rule;
use lightcone_core::tree::{Key, Plane};

use crate::model::look;

const PIXELS: usize = 256;

struct Picture {
    /// The node is held here, so that its key cannot come to mean another node.
    _node: Plane,
    texture: TextureHandle,
    was_shown: bool,
}

#[derive(Default)]
pub struct NodePictures {
    pictures: HashMap<Key, Picture>,
    style: Style,
    rule: Rule,
}

impl NodePictures {
    /// Drops the pictures that the last frame did not show, or all of them if the style or the rule has changed.
    pub fn begin_frame(&mut self, style: Style, rule: &Rule) {
        let is_same_style = self.style == style && self.rule == *rule;
        self.rule.clone_from(rule);
        self.style = style;
        self.pictures.retain(|_, picture| picture.was_shown && is_same_style);
        for picture in self.pictures.values_mut() {
            picture.was_shown = false;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, node: &Plane, side: f32, border: Option<Color32>) -> Response {
        let picture = self.pictures.entry(node.key()).or_insert_with(|| {
            let texture = look::texture(ui.ctx(), &square_picture(node, &self.rule, PIXELS, &self.style));
            Picture { _node: node.clone(), texture, was_shown: true }
        });
        picture.was_shown = true;
        let response =
            ui.add(Image::new(&picture.texture).fit_to_exact_size(vec2(side, side)).sense(Sense::CLICK));
        let stroke = border.map_or(ui.visuals().window_stroke, |colour| Stroke::new(2.0, colour));
        ui.painter().rect_stroke(response.rect, 0, stroke, StrokeKind::Outside);
        response
    }
}
