//! The row of buttons under the menus.

use egui::{Align, Button, Color32, Layout, RichText, Ui, vec2};

use super::speed_slider;
use crate::model::action::{Action, TabAction as T, Tool, WindowAction as W};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::scene::Scene;

pub const HEIGHT: f32 = 30.0;
/// In a window that is narrower than this, only the buttons that a newcomer needs first keep their labels.
const WIDTH_FOR_ALL_LABELS: f32 = 1190.0;
/// In a window that is narrower than this, the labels of Library, Reset and Erase are left out too.
const WIDTH_FOR_ALL_BUTTONS: f32 = 970.0;
/// In a window that is narrower than this, Draw loses its label, and the Save and Undo buttons are left out.
const WIDTH_FOR_ANY_LABELS: f32 = 760.0;
const PALE_AMBER: Color32 = Color32::from_rgb(255, 226, 130);

struct Toolbar<'a> {
    scene: &'a Scene<'a>,
    width: f32,
    intents: Vec<Intent>,
}

pub fn show(ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
    let mut bar = Toolbar { scene, width: ui.ctx().content_rect().width(), intents: Vec::new() };
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = if bar.width >= WIDTH_FOR_ALL_LABELS { 7.0 } else { 5.0 };
    ui.horizontal(|ui| {
        bar.files(ui);
        bar.divide(ui);
        bar.time(ui);
        bar.speed(ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| bar.tools(ui));
    });
    bar.intents
}

impl Toolbar<'_> {
    fn divide(&self, ui: &mut Ui) {
        ui.add(egui::Separator::default().spacing(look::GAP).shrink(6.0));
    }

    /// Adds a button, with its label if the window is at least `least_width` wide.
    fn add(&mut self, ui: &mut Ui, action: impl Into<Action>, icon: &str, label: &str, least_width: f32) {
        let label = (self.width >= least_width).then_some(label);
        self.intents.extend(self.scene.flat_button(ui, action, icon, label));
    }

    fn files(&mut self, ui: &mut Ui) {
        self.add(ui, W::Library, icon::BOOKS, "Library", WIDTH_FOR_ALL_BUTTONS);
        self.add(ui, W::Open, icon::FOLDER_OPEN, "Open", WIDTH_FOR_ALL_LABELS);
        if self.width >= WIDTH_FOR_ANY_LABELS {
            self.add(ui, T::Save, icon::FLOPPY_DISK, "Save", WIDTH_FOR_ALL_LABELS);
        }
    }

    fn time(&mut self, ui: &mut Ui) {
        self.add(ui, T::Reset, icon::SKIP_BACK, "Reset", WIDTH_FOR_ALL_BUTTONS);
        let (icon, label) =
            if self.scene.playback.is_playing() { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
        // The button is wide enough for each of its texts, so that the buttons after it keep still.
        let play = Button::new((RichText::new(icon).size(look::ICON), label)).min_size(vec2(76.0, 0.0));
        self.intents.extend(self.scene.named_button(ui, T::Play, play, label));
        self.add(ui, T::Generation, icon::CARET_LINE_RIGHT, "Step", WIDTH_FOR_ALL_LABELS);
    }

    fn speed(&mut self, ui: &mut Ui) {
        self.intents.extend(speed_slider::show(ui, self.scene, HEIGHT));
        let (fill, label) = if self.scene.playback.is_hyperspeed() {
            (PALE_AMBER, "Hold this speed")
        } else {
            (look::AMBER, "Hyperspeed")
        };
        let bolt = RichText::new(icon::LIGHTNING).size(look::ICON).color(look::TEXT_ON_AMBER);
        let text = RichText::new(label).font(look::bold(look::BODY)).color(look::TEXT_ON_AMBER);
        let hyperspeed = Button::new((egui::Atom::grow(), bolt, text, egui::Atom::grow())).fill(fill);
        self.intents.extend(self.scene.named_button(
            ui,
            T::Hyperspeed,
            hyperspeed.min_size(vec2(142.0, 0.0)),
            label,
        ));
    }

    /// Adds the buttons for the tools, Undo and Clear, from right to left.
    fn tools(&mut self, ui: &mut Ui) {
        self.add(ui, T::Clear, icon::BROOM, "Clear", WIDTH_FOR_ALL_LABELS);
        if self.width >= WIDTH_FOR_ANY_LABELS {
            self.intents.extend(self.scene.icon_button(ui, T::Undo, icon::ARROW_U_UP_LEFT));
        }
        self.divide(ui);
        // A tool that is found only in the menu takes the place of the one that moves the view while it is in use.
        let (tool, icon, label) = match self.scene.choices.tool {
            Tool::Lasso => (Tool::Lasso, icon::LASSO, "Lasso"),
            Tool::Measure => (Tool::Measure, icon::RULER, "Ruler"),
            Tool::Route => (Tool::Route, icon::PATH, "Route"),
            Tool::Label => (Tool::Label, icon::TEXT_T, "Label"),
            Tool::Inspect => (Tool::Inspect, icon::CURSOR_CLICK, "Pick"),
            _ => (Tool::Pan, icon::HAND, "Move"),
        };
        self.add(ui, W::Use(tool), icon, label, WIDTH_FOR_ALL_LABELS);
        self.add(ui, W::Use(Tool::Select), icon::SELECTION, "Select", WIDTH_FOR_ALL_LABELS);
        self.add(ui, W::Use(Tool::Erase), icon::ERASER, "Erase", WIDTH_FOR_ALL_BUTTONS);
        self.add(ui, W::Use(Tool::Draw), icon::PENCIL_SIMPLE, "Draw", WIDTH_FOR_ANY_LABELS);
    }
}
