//! The tour, which teaches Life on the canvas, one stop at a time.

use egui::{Align, Button, Layout, RichText, Ui};

use crate::model::action::TabAction;
use crate::model::intent::{Card, Intent};
use crate::model::look;
use crate::model::scene::Scene;

pub struct Stop {
    title: &'static str,
    text: &'static str,
    /// The stem of the bundled pattern that the stop opens. With none, it opens an empty grid.
    pub stem: Option<&'static str>,
    /// LifeViewer commands for the view and the speed. The view is set low, so that the card covers no cells.
    pub commands: &'static str,
    pub plays: bool,
    pub counts_neighbours: bool,
    /// The action that the text asks for, and the label of the card's own button for it.
    action: Option<(TabAction, &'static str)>,
}

pub const STOPS: [Stop; 6] = [
    Stop {
        title: "Cells",
        text: "Life is played on an endless grid. Each square is a cell, and is either alive or dead. These three are \
    alive. The eight cells round a cell are its neighbours, and they decide what becomes of it.",
        stem: Some("blinker"),
        commands: "ZOOM 48 Y 1.5 GPS 1",
        plays: false,
        counts_neighbours: false,
        action: None,
    },
    Stop {
        title: "The rules",
        text: "Each number counts a cell's live neighbours. A live cell with 2 or 3 lives on. With fewer or more it dies, as \
    the red ones will. A dead cell with exactly 3 is born, as the green ones will be. All change at once, and \
    that is one generation.",
        stem: Some("blinker"),
        commands: "ZOOM 48 Y 1.5 GPS 1",
        plays: false,
        counts_neighbours: true,
        action: Some((TabAction::Generation, "Show the next generation")),
    },
    Stop {
        title: "A glider",
        text: "Those are all the rules. Nothing in them says \"move\", yet after every four generations these five cells \
            have their first shape again, one square further on.",
        stem: Some("glider"),
        commands: "ZOOM 32 Y 3 GPS 2",
        plays: true,
        counts_neighbours: true,
        action: None,
    },
    Stop {
        title: "A gun",
        text: "This pattern makes a new glider every 30 generations, for ever. People have built whole computers from \
    such streams. Here newborn cells are yellow, old ones are blue, and the dead leave a faint trail.",
        stem: Some("gosper-glider-gun"),
        commands: "ZOOM 10 Y 14 GPS 15",
        plays: true,
        counts_neighbours: false,
        action: None,
    },
    Stop {
        title: "Hyperspeed",
        text: "What will these few cells be after a billion generations? Hyperspeed runs faster and faster, and the view \
            draws back to keep up. Pause ends it, and brings back the normal speed.",
        stem: Some("ten-cell-growth"),
        commands: "ZOOM 16 Y 4",
        plays: false,
        counts_neighbours: false,
        action: Some((TabAction::Hyperspeed, "Try Hyperspeed")),
    },
    Stop {
        title: "Your turn",
        text: "Drag on the grid to draw, and then press Play. Try a straight row of ten cells, or any scribble. Reset \
            brings your drawing back, and the Library has many more patterns.",
        stem: None,
        commands: "ZOOM 16",
        plays: false,
        counts_neighbours: false,
        action: None,
    },
];

const WIDTH: f32 = 520.0;
/// The text has this much height at every stop, so that the buttons keep still.
const TEXT_HEIGHT: f32 = 58.0;

pub fn show(ui: &mut Ui, scene: &Scene, number: usize) -> Vec<Intent> {
    let stop = &STOPS[number];
    let mut intents = Vec::new();
    ui.vertical(|ui| {
        ui.set_width(WIDTH.min(ui.available_width()));
        ui.horizontal(|ui| {
            ui.label(RichText::new(stop.title).font(look::bold(look::TITLE)).strong());
            ui.weak(format!("{} of {}", number + 1, STOPS.len()));
        });
        ui.vertical(|ui| {
            ui.set_min_height(TEXT_HEIGHT);
            ui.label(stop.text);
        });
        ui.horizontal(|ui| {
            match stop.action {
                Some(_) if scene.playback.is_hyperspeed() => {
                    intents.extend(scene.button(ui, TabAction::Play, "Pause it"))
                }
                Some((action, label)) => intents.extend(scene.button(ui, action, label)),
                None => {}
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (label, next) = match number + 1 {
                    next if next < STOPS.len() => ("Next", Intent::Tour(next)),
                    _ => ("Done", Intent::Dismiss(Card::Tour)),
                };
                if ui.add(Button::new(label).selected(true).min_size(egui::vec2(64.0, 0.0))).clicked() {
                    intents.push(next);
                }
                if number > 0 && ui.button("Back").clicked() {
                    intents.push(Intent::Tour(number - 1));
                }
            });
        });
    });
    intents
}
