//! The boxes that are waiting to be answered, of which the first is on show.

use std::collections::VecDeque;

use egui::{Context, Frame, Id, Modal};
use lightcone_documents::document::{DocumentId, Notice};

use super::arrival::Arrival;
use super::form::{Dialog, Ending, Form};
use super::pattern_list::PatternList;
use super::trace_picture::TracePicture;
use crate::model::background::Job;
use crate::model::intent::Intent;
use crate::model::scene::Scene;

/// A box's field has the focus only after this many passes, since egui merely measures a box on its first.
const PASSES_TO_OPEN: u32 = 3;

struct Waiting {
    /// The document that the box is about. Its tab is in front while the box shows.
    document: Option<DocumentId>,
    dialog: Box<dyn Dialog>,
    /// The id by which egui remembers the box's size.
    id: Id,
    passes: u32,
}

#[derive(Default)]
pub struct Dialogs {
    queue: VecDeque<Waiting>,
    /// The files and clipboards that are being looked through, in the order in which they were opened.
    arrivals: VecDeque<Job<Arrival>>,
    /// What was last typed for a random fill.
    pub last_density: Option<String>,
}

impl Dialogs {
    pub fn open<D: Dialog + 'static>(&mut self, document: Option<DocumentId>, dialog: D) {
        let id = Id::new(std::any::type_name::<D>());
        self.queue.push_back(Waiting { document, dialog: Box::new(dialog), id, passes: 0 });
    }

    /// Opens whatever box a file or the clipboard needs, once a job has found out what that holds.
    pub fn expect(&mut self, arrival: Job<Arrival>) {
        self.arrivals.push_back(arrival);
    }

    #[cfg(test)]
    pub fn is_expecting(&self) -> bool {
        !self.arrivals.is_empty()
    }

    /// Opens the boxes for what has arrived, and returns the intents for what needs no box.
    fn take_arrivals(&mut self) -> Vec<Intent> {
        let mut intents = Vec::new();
        while let Some(outcome) = self.arrivals.front().and_then(Job::take_outcome) {
            self.arrivals.pop_front();
            match outcome {
                Ok(Arrival::Picture { name, bitmap, wanted_for }) if bitmap.is_plain() => {
                    intents.push(wanted_for.intent(&name, &bitmap, bitmap.tracing))
                }
                Ok(Arrival::Picture { name, bitmap, wanted_for }) => {
                    self.open(None, TracePicture::new(name, bitmap, wanted_for))
                }
                Ok(Arrival::Patterns { name, collection, path }) => {
                    self.open(None, PatternList::new(name, collection, path))
                }
                Ok(Arrival::Failure(text)) => intents.push(Intent::Notify(Notice::error(text))),
                Ok(Arrival::OnePattern) | Err(_) => {}
            }
        }
        intents
    }

    pub fn close_all(&mut self) {
        self.arrivals.clear();
        self.queue.clear();
    }

    pub fn is_open(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the first box has been drawn. Until then, a click is still meant for what is under it.
    pub fn has_been_seen(&self) -> bool {
        self.queue.front().is_some_and(|waiting| waiting.passes > 0)
    }

    /// Whether the box on show has only just appeared, and cannot take typing yet.
    pub fn is_opening(&self) -> bool {
        self.queue.front().is_some_and(|waiting| waiting.passes < PASSES_TO_OPEN)
    }

    /// The document that the box on show is about.
    pub fn document(&self) -> Option<DocumentId> {
        self.queue.front()?.document
    }

    pub fn is_about_a_document(&self) -> bool {
        self.queue.iter().any(|waiting| waiting.document.is_some())
    }

    pub fn take_key(&mut self, key: &str) -> bool {
        self.queue.front_mut().is_some_and(|waiting| waiting.dialog.take_key(key))
    }

    pub fn show(&mut self, context: &Context, scene: &Scene) -> Vec<Intent> {
        let mut intents = self.take_arrivals();
        intents.extend(self.show_first(context, scene));
        intents
    }

    fn show_first(&mut self, context: &Context, scene: &Scene) -> Vec<Intent> {
        let is_opening = self.is_opening();
        let Some(waiting) = self.queue.front_mut() else { return Vec::new() };
        waiting.passes += 1;
        let frame = Frame::popup(&context.style()).inner_margin(18).corner_radius(10);
        let response = Modal::new(waiting.id).frame(frame).show(context, |ui| {
            let mut form = Form { ui, is_opening, ending: None, intents: Vec::new() };
            waiting.dialog.show(&mut form, scene);
            (form.ending, form.intents)
        });
        let dismissed = response.should_close().then_some(Ending::Cancelled);
        let (ending, mut intents) = response.inner;
        let ending = ending.or(dismissed);
        if ending == Some(Ending::Cancelled) {
            intents.push(Intent::Cancel);
        }
        if ending.is_some() {
            self.queue.pop_front();
            context.memory_mut(|memory| memory.stop_text_input());
        }
        if is_opening || ending.is_some() {
            context.request_repaint();
        }
        intents
    }
}
