//! What the user asks the Solve panel for.

use std::ops::RangeInclusive;

use egui::{Button, ComboBox, DragValue, Grid, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use lightcone_core::editor::Clip;
use lightcone_core::geom::{Cell, Orientation};
use lightcone_core::solve::{AreaSymmetry, GLIDER, MOST_GENERATIONS, Repetition};
use lightcone_core::velocity::speed_of;

use crate::model::look::{self, icon};
use crate::model::scene::Scene;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Ancestor,
    Repeat,
    Placements,
    Synthesis,
}

/// What the empty cells are filled in to make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    StillLife,
    Oscillator,
    Spaceship,
    Eater,
}

/// What is tried in every placement.
#[derive(Clone, PartialEq)]
pub enum Missile {
    Picture(&'static str),
    Pasted(Box<Clip>),
}

const WISHES: [(Wish, &str); 4] = [
    (Wish::Ancestor, "Run it backwards"),
    (Wish::Repeat, "Make it repeat"),
    (Wish::Placements, "Try collisions"),
    (Wish::Synthesis, "How do I make it?"),
];

const FILLINGS: [(Filling, &str); 4] = [
    (Filling::StillLife, "Still life"),
    (Filling::Oscillator, "Oscillator"),
    (Filling::Spaceship, "Spaceship"),
    (Filling::Eater, "Eater"),
];

const PICTURES: [(&str, &str); 3] =
    [(GLIDER, "Glider"), ("OO OO", "Block"), ("OO.. O.O. ..O. ..OO", "Eater")];

const SYMMETRIES: [(&str, &[Orientation]); 8] = [
    ("None", &[]),
    ("Left and right", &[Orientation::FLIP_X]),
    ("Top and bottom", &[Orientation::FLIP_Y]),
    ("Diagonal", &[Orientation::TRANSPOSE]),
    ("Half a turn", &[Orientation::HALF_TURN]),
    ("A quarter turn", &[Orientation::CLOCKWISE]),
    ("Two mirrors", &[Orientation::FLIP_X, Orientation::FLIP_Y]),
    ("Every turn and flip", &[Orientation::CLOCKWISE, Orientation::FLIP_X]),
];

const LONGEST: i64 = MOST_GENERATIONS as i64;

#[derive(Clone)]
pub struct SolveForm {
    pub wish: Wish,
    pub generations_back: i64,
    /// If this is not blank, an ancestor is found for it, and not for the pattern.
    pub word: String,
    pub filling: Filling,
    period: i64,
    cells_up: i64,
    cells_right: i64,
    pub generations_to_eat: i64,
    /// An index into [`SYMMETRIES`].
    symmetry: usize,
    pub missile: Missile,
}

impl Default for SolveForm {
    fn default() -> Self {
        Self {
            wish: Wish::Ancestor,
            generations_back: 1,
            word: String::new(),
            filling: Filling::StillLife,
            period: 3,
            cells_up: 1,
            cells_right: 0,
            generations_to_eat: 12,
            symmetry: 0,
            missile: Missile::Picture(GLIDER),
        }
    }
}

/// A row of a grid, with a number that can be typed, dragged, or changed by one with a click.
fn number_row(ui: &mut Ui, label: &str, number: &mut i64, range: RangeInclusive<i64>) {
    let name = ui.label(label).id;
    ui.horizontal(|ui| {
        let step = |ui: &mut Ui, number: &mut i64, by: i64, icon: &str, word: &str| {
            let response = ui.add_enabled(range.contains(&(*number + by)), Button::new(icon));
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, response.enabled(), format!("{label}: {word}"))
            });
            if response.clicked() {
                *number += by;
            }
        };
        step(ui, number, -1, icon::MINUS, "less");
        ui.add(DragValue::new(number).range(range.clone()).speed(0.05)).labelled_by(name);
        step(ui, number, 1, icon::PLUS, "more");
    });
    ui.end_row();
}

/// Returns the words for the cells that a search would be about.
pub fn subject_in_words(has_selection: bool) -> &'static str {
    if has_selection { "the selection" } else { "the pattern" }
}

impl SolveForm {
    pub fn has_word(&self) -> bool {
        self.wish == Wish::Ancestor && !self.word.trim().is_empty()
    }

    pub fn repetition(&self) -> Repetition {
        let moves = self.filling == Filling::Spaceship;
        Repetition {
            period: if self.filling == Filling::StillLife { 1 } else { self.period as usize },
            shift: if moves { Cell::new(self.cells_right, -self.cells_up) } else { Cell::default() },
            symmetry: AreaSymmetry::of_moves(SYMMETRIES[self.symmetry].1),
        }
    }

    /// Says what the user must do before a search can start, if anything.
    pub fn what_is_missing(&self, scene: &Scene) -> Option<&'static str> {
        let snapshot = scene.snapshot;
        let is_empty = snapshot.pattern.plane.is_empty();
        match self.wish {
            Wish::Ancestor if is_empty && !self.has_word() => Some("Draw something first, or type a word."),
            Wish::Repeat if is_empty && snapshot.selection.is_none() => Some("Select a box to fill first."),
            Wish::Repeat
                if self.filling == Filling::Spaceship && self.repetition().shift == Cell::default() =>
            {
                Some("A spaceship must move.")
            }
            Wish::Placements if is_empty => Some("Draw something to hit first."),
            Wish::Synthesis if is_empty => Some("Draw the object first."),
            _ => None,
        }
    }

    /// Returns whether the user has pressed Enter in it.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> bool {
        let width = (ui.available_width() - look::GAP) / 2.0;
        for row in WISHES.chunks(2) {
            ui.horizontal(|ui| {
                for &(wish, title) in row {
                    if ui
                        .add_sized(vec2(width, look::CONTROL), Button::new(title).selected(self.wish == wish))
                        .clicked()
                    {
                        self.wish = wish;
                    }
                }
            });
        }
        ui.separator();
        let subject = subject_in_words(scene.snapshot.selection.is_some());
        match self.wish {
            Wish::Ancestor => return self.show_ancestor(ui, subject),
            Wish::Repeat => self.show_repeat(ui, scene),
            Wish::Placements => self.show_placements(ui, scene, subject),
            Wish::Synthesis => {
                _ = ui.weak(format!("Finds two or three gliders that crash and leave just {subject}."))
            }
        }
        false
    }

    fn show_ancestor(&mut self, ui: &mut Ui, subject: &str) -> bool {
        ui.weak(format!(
            "Finds cells that turn into {}.",
            if self.has_word() { "the word" } else { subject }
        ));
        let rows = |ui: &mut Ui| {
            number_row(ui, "Generations back", &mut self.generations_back, 1..=LONGEST);
            let name = ui.label("Or type a word").id;
            let field = ui.add(TextEdit::singleline(&mut self.word)).labelled_by(name);
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        };
        Grid::new("ancestor").num_columns(2).show(ui, rows).inner
    }

    fn show_repeat(&mut self, ui: &mut Ui, scene: &Scene) {
        let place =
            if scene.snapshot.selection.is_some() { "in the selection" } else { "in and round the pattern" };
        ui.weak(format!("Live cells stay, and empty ones {place} are filled in, to make:"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            for (filling, title) in FILLINGS {
                ui.selectable_value(&mut self.filling, filling, title);
            }
        });
        Grid::new("repeat").num_columns(2).show(ui, |ui| {
            match self.filling {
                Filling::StillLife => {}
                Filling::Oscillator => number_row(ui, "Period", &mut self.period, 2..=LONGEST),
                Filling::Spaceship => self.show_speed(ui, scene),
                Filling::Eater => {
                    return number_row(ui, "Generations to eat", &mut self.generations_to_eat, 1..=LONGEST);
                }
            }
            let name = ui.label("Symmetry").id;
            let choice = ComboBox::from_id_salt("symmetry").show_index(
                ui,
                &mut self.symmetry,
                SYMMETRIES.len(),
                |index| SYMMETRIES[index].0,
            );
            choice.labelled_by(name);
        });
        if self.filling == Filling::Eater {
            ui.weak(
                "An eater is a still life that is all that is left once the live cells have run into it.",
            );
        }
    }

    fn show_speed(&mut self, ui: &mut Ui, scene: &Scene) {
        number_row(ui, "Period", &mut self.period, 1..=LONGEST);
        number_row(ui, "Cells up", &mut self.cells_up, -self.period..=self.period);
        number_row(ui, "Cells right", &mut self.cells_right, -self.period..=self.period);
        let Repetition { period, shift, .. } = self.repetition();
        let speed = speed_of(&shift.point(), &period.into(), scene.snapshot.pattern.rule.look().is_hexagonal);
        ui.label("Speed");
        ui.strong(speed.unwrap_or_default());
        ui.end_row();
    }

    fn show_placements(&mut self, ui: &mut Ui, scene: &Scene, subject: &str) {
        ui.weak(format!(
            "Tries a piece against {subject}, in every lane, phase and turn, and lists what is left."
        ));
        if let Some(ghost) = &scene.snapshot.ghost {
            self.missile = Missile::Pasted(Box::new(ghost.clone()));
        }
        ui.horizontal(|ui| {
            ui.add_enabled_ui(scene.snapshot.ghost.is_none(), |ui| {
                for (picture, title) in PICTURES {
                    ui.selectable_value(&mut self.missile, Missile::Picture(picture), title);
                }
            });
            let is_pasted = matches!(self.missile, Missile::Pasted(_));
            let tip = "To try anything else, paste it, or take it from the library";
            ui.add_enabled(is_pasted, Button::selectable(is_pasted, "Pasted")).on_disabled_hover_text(tip);
        });
    }
}
