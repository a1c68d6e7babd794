//! Closing a tab and quitting, neither of which may lose anything unasked.
//!
//! Both wait until a document has answered every message sent to it. Its snapshot then says whether it has
//! unsaved work, and nothing can change that before the window acts, since only the window sends edits.

use std::collections::BTreeMap;

use super::tab::Tab;
use super::tabs::Tabs;
use crate::document::{Consent, DocumentId};

/// The next thing to do.
pub enum Step {
    AskAboutExport(DocumentId),
    AskAboutEdits(DocumentId, Consent),
    /// The last tab cannot be closed until there is another.
    OpenEmptyTab,
    Close(DocumentId, Consent),
    Quit,
}

/// What stands between a tab and its closing.
enum Obstacle {
    Work,
    Question(Step),
}

/// What the user has asked to close, and has answered about it so far.
#[derive(Default)]
pub struct Leaving {
    closing: Vec<DocumentId>,
    is_quitting: bool,
    consents: BTreeMap<DocumentId, Consent>,
    /// The documents whose exports are waited for.
    finishing: Vec<DocumentId>,
}

impl Leaving {
    pub fn close(&mut self, id: DocumentId) {
        self.closing.push(id);
    }

    pub fn quit(&mut self) {
        self.is_quitting = true;
    }

    pub fn discard(&mut self, id: DocumentId, consent: Consent) {
        self.consents.insert(id, consent);
    }

    pub fn wait_for_export(&mut self, id: DocumentId) {
        self.finishing.push(id);
    }

    pub fn cancel(&mut self) {
        *self = Self::default();
    }

    fn consent(&self, id: DocumentId) -> Consent {
        self.consents.get(&id).copied().unwrap_or_default()
    }

    fn obstacle(&self, tab: &Tab) -> Option<Obstacle> {
        let id = tab.id();
        if tab.document.is_exporting() && !self.finishing.contains(&id) {
            Some(Obstacle::Question(Step::AskAboutExport(id)))
        } else if !tab.document.is_idle() {
            Some(Obstacle::Work)
        } else if !self.consent(id).covers(tab.snapshot.unsaved) {
            Some(Obstacle::Question(Step::AskAboutEdits(id, Consent(tab.snapshot.unsaved))))
        } else {
            None
        }
    }

    /// `None` if there is nothing to do, or nothing yet.
    pub fn next_step(&mut self, tabs: &Tabs) -> Option<Step> {
        self.closing.retain(|id| tabs.get(*id).is_some());
        let is_leaving = |tab: &&Tab| self.is_quitting || self.closing.contains(&tab.id());
        let mut is_waiting = tabs.is_expecting();
        for tab in tabs.all().iter().filter(is_leaving) {
            match self.obstacle(tab) {
                Some(Obstacle::Question(question)) => return Some(question),
                Some(Obstacle::Work) => is_waiting = true,
                None if self.is_quitting => {}
                None if tabs.all().len() > 1 => return Some(Step::Close(tab.id(), self.consent(tab.id()))),
                None if !tabs.is_expecting() => return Some(Step::OpenEmptyTab),
                None => {}
            }
        }
        (self.is_quitting && !is_waiting).then_some(Step::Quit)
    }
}
