//! What every box is made of: a title, perhaps a line to type in, and a row of buttons.

use egui::{Align, Button, Event, Id, Key, Layout, Modifiers, RichText, TextEdit, Ui, Vec2, vec2};
use lightcone_core::error::Result;

use crate::model::intent::Intent;
use crate::model::scene::Scene;
use crate::model::{keys, look};

const BUTTON_SIZE: Vec2 = vec2(76.0, 26.0);
/// A box leaves at least this many points of the window's width free.
const SPARE_WIDTH: f32 = 70.0;
/// The height in points that a box's title, buttons and margin take from the window.
const SPARE_HEIGHT: f32 = 160.0;

pub trait Dialog {
    /// Shows the box for one pass. `scene` is that of the tab which the box is about.
    fn show(&mut self, form: &mut Form, scene: &Scene);

    /// Takes a key, named as in the table of menus, if the box is waiting for one.
    fn take_key(&mut self, _key: &str) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Answered,
    Cancelled,
}

/// One pass over a box's contents.
pub struct Form<'a> {
    pub ui: &'a mut Ui,
    /// The box has only just appeared, and takes no keys yet.
    pub is_opening: bool,
    pub ending: Option<Ending>,
    pub intents: Vec<Intent>,
}

/// What a typed line means, and a sentence that says so.
pub struct Reading<T> {
    pub value: T,
    pub description: String,
}

impl Form<'_> {
    pub fn set_width(&mut self, width: f32) {
        self.ui.set_width(width.min(self.ui.ctx().content_rect().width() - SPARE_WIDTH));
    }

    pub fn title(&mut self, title: &str, width: f32) {
        self.set_width(width);
        self.ui.label(RichText::new(title).font(look::bold(look::TITLE)).strong());
        self.ui.add_space(6.0);
    }

    /// The most height that the contents can have.
    pub fn room(&self) -> f32 {
        self.ui.ctx().content_rect().height() - SPARE_HEIGHT
    }

    /// A line to type in, which starts with the focus and with its text selected. Under it is what `read`
    /// makes of the text, or why it makes nothing.
    pub fn field<T>(
        &mut self,
        text: &mut String,
        read: impl FnOnce(&str) -> Result<Reading<T>>,
    ) -> Option<T> {
        let line = TextEdit::singleline(text).id(Id::new("field")).desired_width(f32::INFINITY).margin(6);
        let field = self.ui.add(line);
        field.request_focus();
        if self.is_opening {
            look::select_all(self.ui.ctx(), field.id);
        }

        match read(text) {
            Ok(Reading { value, description }) => {
                self.ui.weak(description);
                Some(value)
            }
            Err(error) => {
                self.ui
                    .colored_label(look::ink(self.ui.ctx(), look::RED), look::sentence(&error.to_string()));
                None
            }
        }
    }

    /// The keys that were held with Enter, if it has been pressed.
    pub fn enter_pressed(&self) -> Option<Modifiers> {
        let held_with_enter = |event: &Event| match event {
            Event::Key { key: Key::Enter, pressed: true, modifiers, .. } => Some(*modifiers),
            _ => None,
        };
        if self.is_opening {
            None
        } else {
            self.ui.input(|input| input.events.iter().find_map(held_with_enter))
        }
    }

    /// The row of buttons: the answers, and the way out if that needs one. Returns the answer chosen.
    fn buttons<T>(&mut self, answers: Vec<(&str, Option<T>)>, way_out: Option<&str>) -> Option<T> {
        let chosen = self.enter_pressed().map(|_| 0);
        self.buttons_or(chosen, answers, way_out)
    }

    /// Shows the row of buttons, and returns the answer chosen. `chosen` is the index of an answer that a key has
    /// already chosen.
    fn buttons_or<T>(
        &mut self,
        mut chosen: Option<usize>,
        mut answers: Vec<(&str, Option<T>)>,
        way_out: Option<&str>,
    ) -> Option<T> {
        self.ui.add_space(10.0);
        let mut is_cancelled = false;
        self.ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (i, (label, answer)) in answers.iter().enumerate() {
                    let button = Button::new(*label).selected(i == 0).min_size(BUTTON_SIZE);
                    if ui.add_enabled(answer.is_some(), button).clicked() {
                        chosen = Some(i);
                    }
                }
                if let Some(label) = way_out {
                    is_cancelled = ui.add(Button::new(label).min_size(BUTTON_SIZE)).clicked();
                }
            })
        });
        if is_cancelled {
            self.ending = Some(Ending::Cancelled);
            return None;
        }
        let (_, answer) = answers.swap_remove(chosen?);
        answer.inspect(|_| self.ending = Some(Ending::Answered))
    }

    /// Ends a question about a loss. Enter takes the first answer, which must lose nothing. Ctrl+Enter takes the
    /// second, which loses something, and any others have no key.
    pub fn choose_before_loss<T>(&mut self, answers: Vec<(&str, T)>, way_out: &str) -> Option<T> {
        let chosen = self.enter_pressed().map(|held| usize::from(held.command));
        let [safe, lossy] = [0, 1].map(|i| answers[i].0.trim_end_matches('…'));
        self.ui.add_space(4.0);
        self.ui.weak(format!("Enter: {safe}.  {}: {lossy}.", keys::label("Ctrl+Enter")));
        let answers = answers.into_iter().map(|(label, answer)| (label, Some(answer))).collect();
        self.buttons_or(chosen, answers, Some(way_out))
    }

    /// Ends the box with one of several answers. It has no button that cancels.
    pub fn choose_or_escape<T>(&mut self, answers: Vec<(&str, T)>) -> Option<T> {
        self.buttons(answers.into_iter().map(|(label, answer)| (label, Some(answer))).collect(), None)
    }

    /// Ends a question about a loss as [`choose_before_loss`](Self::choose_before_loss) does, and passes on the intent
    /// that is chosen.
    pub fn ask_before_loss(&mut self, answers: Vec<(&str, Intent)>) {
        let intent = self.choose_before_loss(answers, "Cancel");
        self.intents.extend(intent);
    }

    /// The buttons of a box that does one thing. Until there is an intent, it can only be cancelled.
    pub fn submit(&mut self, label: &str, intent: Option<Intent>) {
        let intent = self.buttons(vec![(label, intent)], Some("Cancel"));
        self.intents.extend(intent);
    }

    pub fn close_button(&mut self) {
        self.choose_or_escape(vec![("Close", ())]);
    }
}
