//! What someone who has just arrived is shown: what this is, where to begin, a few showpieces, and a hint on an empty grid.

use egui::{
    Align2, Button, Context, FontId, Image, Rect, RichText, Sense, StrokeKind, TextureHandle, Ui, Vec2,
    WidgetInfo, WidgetType, vec2,
};
use image::RgbaImage;
use lightcone_core::circuits::nest::nest;
use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::options::Options;
use lightcone_core::render::{Size, Style, picture};
use lightcone_core::universe::Universe;
use lightcone_documents::document::Source;
use lightcone_documents::worker::Waker;
use lightcone_patterns::Bundled;
use num_bigint::BigUint;

use crate::model::action::{Action, Tool, WindowAction};
use crate::model::background::Job;
use crate::model::environment::Environment;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::{Pairing, Scene};

/// The size of a showpiece's picture, in points. It is drawn with two pixels to a point.
const PICTURE_SIZE: Vec2 = vec2(116.0, 56.0);
const PICTURE_MEMORY: usize = 32 << 20;
/// A canvas with less room than this shows no pictures.
const ROOM_FOR_PICTURES: Vec2 = vec2(600.0, 560.0);

struct Showpiece {
    title: &'static str,
    /// The bundled pattern that a click opens.
    stem: &'static str,
    /// The generation at which the pattern is pictured.
    generation: u32,
}

/// The showpieces on the welcome card. A click on the first grows it to a billion cells, so its picture is of a shorter
/// row, which looks the same and takes no time.
const SHOWPIECES: [Showpiece; 4] = [
    Showpiece { title: "A billion cells", stem: "row-of-2-20", generation: 256 },
    Showpiece { title: "Life inside Life", stem: GALAXY, generation: 0 },
    Showpiece { title: "A glider gun", stem: "gosper-glider-gun", generation: 60 },
    Showpiece { title: "A stormy seed", stem: "acorn", generation: 300 },
];
/// The showpiece that is shown nested.
pub const GALAXY: &str = "koks-galaxy";
const SHORT_ROW: &str = "512o!";

fn pictures(style: Style, control: &Control) -> Result<Vec<RgbaImage>> {
    let size: Size = [PICTURE_SIZE.x, PICTURE_SIZE.y].map(|side| 2 * side as usize);
    let options = Options::default().limited_to(PICTURE_MEMORY, 1);
    let picture_of = |(number, showpiece): (usize, &Showpiece)| {
        let text = if number == 0 { SHORT_ROW } else { Bundled::named(showpiece.stem).text };
        let mut universe = Universe::read(text.as_bytes(), &options, control)?;
        universe.advance(showpiece.generation, control)?;
        let mut pattern = universe.file.pattern;
        if showpiece.stem == GALAXY {
            pattern = nest(&pattern, &BigUint::ZERO, control)?;
        }
        Ok(picture(&pattern, size, None, &style))
    };
    SHOWPIECES.iter().enumerate().map(picture_of).collect()
}

pub struct Welcome {
    wake: Waker,
    /// The style that the pictures were asked for in.
    style: Option<Style>,
    job: Option<Job<Vec<RgbaImage>>>,
    textures: Vec<TextureHandle>,
}

impl Welcome {
    pub fn new(environment: &Environment) -> Self {
        Self { wake: environment.wake.clone(), style: None, job: None, textures: Vec::new() }
    }

    fn update_pictures(&mut self, context: &Context, style: Style) {
        if self.style.replace(style) != Some(style) {
            self.job =
                Some(Job::start("showpieces", self.wake.clone(), move |control| pictures(style, control)));
        }
        if let Some(outcome) = self.job.as_ref().and_then(Job::take_outcome) {
            self.textures =
                outcome.unwrap_or_default().iter().map(|picture| look::texture(context, picture)).collect();
            self.job = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, canvas: Rect) -> Option<Intent> {
        let mut intent = None;
        ui.vertical(|ui| {
            ui.add_space(2.0);
            ui.label(
                RichText::new("This is Conway's Life: cells that are born and die by three simple rules.")
                    .strong(),
            );
            ui.horizontal(|ui| {
                let tour = Button::new("Take the two-minute tour").selected(true);
                intent = scene.styled_button(ui, WindowAction::Tour, tour).or(scene.button(
                    ui,
                    WindowAction::New,
                    "Draw your own",
                ));
            });
            if (canvas.size() - ROOM_FOR_PICTURES).min_elem() < 0.0 {
                return;
            }
            self.update_pictures(ui.ctx(), scene.settings.thumbnail_style());
            ui.horizontal(|ui| {
                for (number, showpiece) in SHOWPIECES.iter().enumerate() {
                    if show_piece(ui, showpiece, self.textures.get(number)) {
                        let source = Source::Bundled(Bundled::named(showpiece.stem));
                        intent = Some(if number == 0 {
                            WindowAction::Billion.into()
                        } else if showpiece.stem == GALAXY {
                            WindowAction::Galaxy.into()
                        } else {
                            Intent::Show(source)
                        });
                    }
                }
            });
        });
        intent
    }
}

/// Shows a showpiece's picture and title, and returns whether it has been clicked.
fn show_piece(ui: &mut Ui, showpiece: &Showpiece, texture: Option<&TextureHandle>) -> bool {
    let (rect, response) = ui.allocate_exact_size(PICTURE_SIZE + vec2(0.0, look::CONTROL), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, showpiece.title));
    let place = Rect::from_min_size(rect.min, PICTURE_SIZE);
    if let Some(texture) = texture {
        Image::new(texture).corner_radius(look::CORNER).paint_at(ui, place);
    }
    let visuals = ui.visuals();
    let edge = if response.hovered() { egui::Stroke::new(1.5, look::BLUE) } else { visuals.window_stroke };
    ui.painter().rect_stroke(place, look::CORNER, edge, StrokeKind::Inside);
    let font = FontId::proportional(look::COMPACT);
    ui.painter().text(
        place.center_bottom() + vec2(0.0, 3.0),
        Align2::CENTER_TOP,
        showpiece.title,
        font,
        visuals.text_color(),
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

/// Shows a hint on how to begin, if the grid is empty. The hint is only painted, so that a drag over it still draws.
pub fn hint_at_empty_grid(context: &Context, scene: &Scene, canvas: Rect) {
    let snapshot = scene.snapshot;
    let is_blank =
        snapshot.pattern.plane.is_empty() && scene.tool() == Tool::Draw && snapshot.ghost.is_none();
    if !is_blank || snapshot.selection.is_some() || scene.script.is_some() || scene.pairing != Pairing::Alone
    {
        return;
    }
    let keys = &scene.settings.keys;
    let ways: [(Action, &str); 3] = [
        (WindowAction::Paste.into(), "pastes"),
        (WindowAction::Library.into(), "opens the library"),
        (WindowAction::CommandPalette.into(), "finds anything"),
    ];
    let ways: Vec<String> = ways
        .iter()
        .filter_map(|(action, effect)| Some(format!("{} {effect}", keys.hint(*action)?)))
        .collect();
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(canvas);
    let visuals = &context.style().visuals;
    let title = painter.layout_no_wrap(
        "Drag to draw some cells, then press Play".into(),
        look::bold(look::TITLE),
        visuals.text_color(),
    );
    let width = canvas.width() - 4.0 * look::WIDE_GAP;
    let rest = painter.layout(
        ways.join("   ·   "),
        FontId::proportional(look::BODY),
        visuals.weak_text_color(),
        width,
    );
    let title_place = Align2::CENTER_BOTTOM.anchor_size(canvas.center(), title.size());
    let rest_place = Align2::CENTER_TOP.anchor_size(canvas.center() + vec2(0.0, look::GAP), rest.size());
    painter.add(
        look::floating(context)
            .shadow(egui::Shadow::NONE)
            .paint(title_place.union(rest_place).expand(look::INSET)),
    );
    painter.galley(title_place.min, title, visuals.text_color());
    painter.galley(rest_place.min, rest, visuals.text_color());
}
