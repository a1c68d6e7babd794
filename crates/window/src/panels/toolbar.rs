//! The row of buttons under the menus.

use egui::{Align, Button, Color32, Layout, RichText, Ui, vec2};
use lightcone_core::count::brief_step;
use num_traits::One;

use crate::model::action::{Action, TabAction as T, Tool, WindowAction as W};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::Scene;

pub const HEIGHT: f32 = 30.0;
/// In a narrower window most buttons show only their icons, so that they keep to one row.
const WIDTH_FOR_LABELS: f32 = 1195.0;
/// In a narrower one still, those that are least needed are left out.
const WIDTH_FOR_ALL: f32 = 925.0;
const PALE_AMBER: Color32 = Color32::from_rgb(255, 226, 130);

struct Toolbar<'a> {
    scene: &'a Scene<'a>,
    has_labels: bool,
    has_all: bool,
    intents: Vec<Intent>,
}

pub fn show(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let width = ui.ctx().content_rect().width();
    let mut bar = Toolbar {
        scene,
        has_labels: width >= WIDTH_FOR_LABELS,
        has_all: width >= WIDTH_FOR_ALL,
        intents: Vec::new(),
    };
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = if bar.has_labels { 8.0 } else { 6.0 };
    ui.horizontal(|ui| {
        bar.sources(ui);
        bar.divide(ui);
        bar.time(ui);
        bar.divide(ui);
        bar.speed(ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            bar.views(ui);
            bar.divide(ui);
            bar.tools(ui);
        });
    });
    bar.intents
}

impl Toolbar<'_> {
    fn divide(&self, ui: &mut Ui) {
        let spacing = if self.has_labels { look::WIDE_GAP } else { look::GAP };
        ui.add(egui::Separator::default().spacing(spacing).shrink(6.0));
    }

    fn labelled(&mut self, ui: &mut Ui, action: impl Into<Action>, icon: &str, label: &str) {
        self.intents.extend(self.scene.flat_button(ui, action, icon, self.has_labels.then_some(label)));
    }

    fn plain(&mut self, ui: &mut Ui, action: impl Into<Action>, icon: &str) {
        self.intents.extend(self.scene.icon_button(ui, action, icon));
    }

    fn sources(&mut self, ui: &mut Ui) {
        self.labelled(ui, W::Open, icon::FOLDER_OPEN, "Open");
        self.labelled(ui, W::Library, icon::BOOKS, "Library");
        self.labelled(ui, W::Soup, icon::DICE_FIVE, "Soup");
    }

    fn time(&mut self, ui: &mut Ui) {
        self.plain(ui, T::Reset, icon::ARROW_COUNTER_CLOCKWISE);
        if self.has_all {
            self.plain(ui, T::BackOne, icon::CARET_LEFT);
        }
        let (icon, label) =
            if self.scene.playback.is_playing() { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
        // Wide enough for each of its texts, so that the buttons after it keep still.
        let play = Button::new((RichText::new(icon).size(look::ICON), label)).min_size(vec2(78.0, 0.0));
        self.intents.extend(self.scene.styled_button(ui, T::Play, play));
        self.plain(ui, T::Generation, icon::CARET_RIGHT);
        if self.has_all {
            self.plain(ui, T::Step, icon::CARET_DOUBLE_RIGHT);
        }
    }

    fn speed(&mut self, ui: &mut Ui) {
        let playback = &self.scene.playback;
        let speed = match playback.step() {
            step if step.is_one() => format!("{} gen/s", playback.rate()),
            step => format!("Step {}", brief_step(step)),
        };
        let speed = Button::new((egui::Atom::grow(), speed, egui::Atom::grow())).frame_when_inactive(false);
        let (fill, label) = if playback.is_hyperspeed() {
            (PALE_AMBER, "Hold this step")
        } else {
            (look::AMBER, "Hyperspeed")
        };
        self.plain(ui, T::Slower, icon::MINUS);
        self.intents.extend(self.scene.styled_button(ui, W::SetStep, speed.min_size(vec2(86.0, 0.0))));
        self.plain(ui, T::Faster, icon::PLUS);
        ui.add_space(look::GAP);
        let bolt = RichText::new(icon::LIGHTNING).size(look::ICON).color(look::TEXT_ON_AMBER);
        let label = RichText::new(label).font(look::bold(look::BODY)).color(look::TEXT_ON_AMBER);
        let hyperspeed = Button::new((egui::Atom::grow(), bolt, label, egui::Atom::grow())).fill(fill);
        self.intents.extend(self.scene.styled_button(
            ui,
            T::Hyperspeed,
            hyperspeed.min_size(vec2(138.0, 0.0)),
        ));
    }

    /// From right to left.
    fn tools(&mut self, ui: &mut Ui) {
        if self.has_all {
            self.plain(ui, W::Use(Tool::Label), icon::TEXT_T);
            self.plain(ui, W::Use(Tool::Measure), icon::RULER);
        }
        self.plain(ui, W::Use(Tool::Pan), icon::HAND);
        if self.has_all {
            self.plain(ui, W::Use(Tool::Lasso), icon::LASSO);
        }
        self.labelled(ui, W::Use(Tool::Select), icon::SELECTION, "Select");
        self.labelled(ui, W::Use(Tool::Draw), icon::PENCIL_SIMPLE, "Draw");
    }

    /// From right to left.
    fn views(&mut self, ui: &mut Ui) {
        self.plain(ui, T::ShowAction, icon::BINOCULARS);
        self.plain(ui, T::Fit, icon::CORNERS_OUT);
    }
}
