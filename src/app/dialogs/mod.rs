//! Boxes that wait for an answer. Enter takes the first button, and Esc cancels.

mod entry;
mod export;
mod questions;
mod sheets;

use std::path::PathBuf;

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, Context, Id, Key, Layout, Modal, RichText, TextEdit, Ui};

use super::files::{Next, Purpose};
use super::{App, look};
use crate::error::Result;
use crate::worker::Abandoned;

/// Those with a `String` hold what has been typed.
pub enum Dialog {
    GoTo(String),
    Step(String),
    Rule(String),
    Fill(String),
    Memory(String),
    Path(Purpose, String),
    Export(export::Form),
    Discard(Next),
    /// Saving to the open file would lose these.
    Overwrite(PathBuf, Vec<String>),
    Replace(Purpose, PathBuf),
    Recovery(Vec<Abandoned>),
    Info,
    Help,
    MorePatterns,
}

#[derive(Default)]
pub struct Dialogs {
    current: Option<Dialog>,
    /// How many passes it has been shown for. egui only measures a box on its first.
    age: u32,
    pub last_density: Option<String>,
}

impl Dialogs {
    pub fn open(&mut self, dialog: Dialog) {
        (self.current, self.age) = (Some(dialog), 0);
    }

    pub fn is_open(&self) -> bool {
        self.current.is_some()
    }

    /// It cannot take typing yet.
    pub fn is_opening(&self) -> bool {
        self.is_open() && self.age < 3
    }
}

/// One pass over a box's contents.
struct Form<'a> {
    ui: &'a mut Ui,
    opening: bool,
    /// The box is to close after this pass.
    done: bool,
    cancelled: bool,
}

impl Form<'_> {
    fn title(&mut self, title: &str, width: f32) {
        self.ui.set_width(width.min(self.ui.ctx().content_rect().width() - 70.0));
        self.ui.label(RichText::new(title).size(17.0).strong());
        self.ui.add_space(6.0);
    }

    /// A line to type in, which starts with the focus and with its text selected, and under it
    /// what `read` makes of the text: a value and its description, or why there is none.
    fn field<T>(&mut self, text: &mut String, read: impl FnOnce(&str) -> Result<(T, String)>) -> Option<T> {
        let mut output = TextEdit::singleline(text)
            .id(Id::new("field"))
            .desired_width(f32::INFINITY)
            .margin(6)
            .show(self.ui);
        output.response.request_focus();
        if self.opening {
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            output.state.store(self.ui.ctx(), output.response.id);
        }
        let outcome = read(text);
        match &outcome {
            Ok((_, description)) => self.ui.weak(description),
            Err(error) => self.ui.colored_label(look::RED, look::sentence(&error.to_string())),
        };
        outcome.ok().map(|(value, _)| value)
    }

    /// The row of buttons. Returns which of `labels` was chosen; `cancel` names the way out, if it needs a button.
    fn buttons(&mut self, labels: &[&str], enabled: bool, cancel: Option<&str>) -> Option<usize> {
        self.ui.add_space(10.0);
        let mut chosen =
            (enabled && !self.opening && self.ui.input(|input| input.key_pressed(Key::Enter))).then_some(0);
        self.ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (i, label) in labels.iter().enumerate() {
                    let response = ui.add_enabled(
                        enabled,
                        Button::new(*label).selected(i == 0).min_size([76.0, 26.0].into()),
                    );
                    chosen = response.clicked().then_some(i).or(chosen);
                }
                self.cancelled = cancel
                    .is_some_and(|label| ui.add(Button::new(label).min_size([76.0, 26.0].into())).clicked());
            })
        });
        self.done = chosen.is_some();
        chosen.filter(|_| !self.cancelled)
    }

    /// The buttons of a box that yields one value.
    fn submit<T>(&mut self, label: &str, value: Option<T>) -> Option<T> {
        self.buttons(&[label], value.is_some(), Some("Cancel")).and(value)
    }
}

impl App {
    pub(super) fn dialog(&mut self, context: &Context) {
        let opening = self.dialogs.is_opening();
        let Some(mut dialog) = self.dialogs.current.take() else { return };
        self.dialogs.age += 1;
        let frame = egui::Frame::popup(&context.style()).inner_margin(18).corner_radius(10);
        let response =
            Modal::new(Id::new(std::mem::discriminant(&dialog))).frame(frame).show(context, |ui| {
                let form = &mut Form { ui, opening, done: false, cancelled: false };
                match &mut dialog {
                    Dialog::GoTo(text) => self.go_to_box(form, text),
                    Dialog::Step(text) => self.step_box(form, text),
                    Dialog::Rule(text) => self.rule_box(form, text),
                    Dialog::Fill(text) => self.fill_box(form, text),
                    Dialog::Memory(text) => self.memory_box(form, text),
                    Dialog::Path(purpose, text) => self.path_box(form, purpose, text),
                    Dialog::Export(export) => self.export_box(form, export),
                    Dialog::Discard(next) => self.discard_question(form, next),
                    Dialog::Overwrite(path, losses) => self.overwrite_question(form, path, losses),
                    Dialog::Replace(purpose, path) => self.replace_question(form, purpose, path),
                    Dialog::Recovery(abandoned) => self.recovery_question(form, abandoned),
                    Dialog::Info => self.info_sheet(form),
                    Dialog::Help => sheets::help(form),
                    Dialog::MorePatterns => sheets::more_patterns(form),
                }
                (form.done, form.cancelled)
            });
        let (done, cancelled) = (response.inner.0, response.inner.1 || response.should_close());
        if cancelled {
            self.files.after_save = None;
        }
        if done || cancelled {
            context.memory_mut(|memory| memory.stop_text_input());
        } else {
            self.dialogs.current.get_or_insert(dialog);
        }
        if opening || done || cancelled {
            context.request_repaint();
        }
    }
}
