//! The box for a label's text.

use lightcone_core::editor::Command;
use lightcone_core::formats::{Label, LabelEdit};

use super::form::{Dialog, Form, Reading};
use crate::model::intent::Intent;
use crate::model::scene::Scene;

const WIDTH: f32 = 420.0;

pub struct WriteLabel {
    /// The label's index among the pattern's labels, or `None` for a new label.
    number: Option<usize>,
    label: Label,
    typed: String,
}

impl WriteLabel {
    pub fn new(number: Option<usize>, label: Label) -> Self {
        Self { number, typed: label.text_to_edit(), label }
    }
}

impl Dialog for WriteLabel {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        let comments = &scene.snapshot.comments;
        form.title(if self.number.is_some() { "Edit the label" } else { "Add a label" }, WIDTH);
        let edited = form.field(&mut self.typed, |typed| {
            let text = Label::text_from(typed)?;
            let value = match self.number {
                Some(number) if text.is_empty() => Some(LabelEdit::Delete.applied_to(comments, number)),
                Some(number) => Some(LabelEdit::Reword(&text).applied_to(comments, number)),
                None if text.is_empty() => None,
                None => Some(Label { text, ..self.label.clone() }.added_to(comments)?),
            };
            let advice = if self.number.is_some() {
                "Clear it to delete it."
            } else {
                "It is saved with the pattern."
            };
            Ok(Reading { value, description: format!("\\n starts a new line. {advice}") })
        });
        let verb = match self.number {
            Some(_) if self.typed.trim().is_empty() => "Delete",
            Some(_) => "Change",
            None => "Add",
        };
        form.submit(verb, edited.flatten().map(|comments| Intent::from(Command::Describe(comments.into()))));
    }
}
