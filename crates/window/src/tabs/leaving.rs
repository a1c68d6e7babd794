//! Closing a tab and quitting, neither of which may lose anything unasked.
//!
//! Both wait until a document has answered every message sent to it. Its snapshot then says whether it has
//! unsaved work, and nothing can change that before the window acts, since only the window sends edits.

use std::collections::BTreeMap;

use lightcone_documents::document::{Consent, DocumentId};

use super::row::Tabs;
use super::tab::Tab;
use crate::model::intent::OtherDrawings;

/// The next thing to do.
pub enum Step {
    AskAboutExport(DocumentId),
    /// Ask about unsaved edits. The list has the consent that each leaving tab still needs, and the first is asked
    /// about now.
    AskAboutEdits(Vec<(DocumentId, Consent)>),
    SaveDrawings(DocumentId),
    /// Open an empty tab, since the last tab cannot be closed until there is another.
    OpenEmptyTab,
    Close(DocumentId, Consent),
    Quit,
}

/// What the user has asked to close, and has answered about it so far.
#[derive(Default)]
pub struct Leaving {
    closing: Vec<DocumentId>,
    is_quitting: bool,
    consents: BTreeMap<DocumentId, Consent>,
    /// The documents whose exports are waited for.
    finishing: Vec<DocumentId>,
    /// The documents whose present is being saved, and what is to become of their other drawings after that.
    saving: BTreeMap<DocumentId, OtherDrawings>,
}

impl Leaving {
    pub fn close(&mut self, id: DocumentId) {
        self.closing.push(id);
    }

    pub fn quit(&mut self) {
        self.is_quitting = true;
    }

    pub fn discard(&mut self, consents: Vec<(DocumentId, Consent)>) {
        self.consents.extend(consents);
    }

    pub fn wait_for_save(&mut self, id: DocumentId, others: OtherDrawings) {
        self.saving.insert(id, others);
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

    fn needs_consent(&self, tab: &Tab) -> bool {
        !self.consent(tab.id()).covers(tab.snapshot.unsaved)
    }

    /// Returns the next step in closing or quitting, or `None` if there is nothing to do yet.
    pub fn next_step(&mut self, tabs: &Tabs) -> Option<Step> {
        self.closing.retain(|id| tabs.get(*id).is_some());
        let is_saved = |tab: &&Tab| {
            self.saving.contains_key(&tab.id()) && tab.document.is_idle() && !tab.snapshot.is_changed
        };
        if let Some(tab) = tabs.all().iter().find(is_saved) {
            match self.saving.remove(&tab.id()) {
                Some(OtherDrawings::Save) if !tab.snapshot.drawings.is_empty() => {
                    return Some(Step::SaveDrawings(tab.id()));
                }
                _ if self.is_quitting || self.closing.contains(&tab.id()) => {
                    self.discard(vec![(tab.id(), Consent(tab.snapshot.unsaved))])
                }
                _ => {}
            }
        }
        let is_leaving = |tab: &&Tab| self.is_quitting || self.closing.contains(&tab.id());
        let leaving: Vec<&Tab> = tabs.all().iter().filter(is_leaving).collect();
        // All tabs share one queue, so any of them may be waiting behind an export.
        let has_export = |tab: &&&Tab| tab.document.is_exporting() && !self.finishing.contains(&tab.id());
        if let Some(tab) = leaving.iter().find(has_export) {
            return Some(Step::AskAboutExport(tab.id()));
        }
        // A save may bring questions of its own, so the questions about the next tab wait until it is done.
        if !leaving.iter().all(|tab| tab.document.is_idle()) {
            return None;
        }
        let unsaved = leaving.iter().filter(|tab| self.needs_consent(tab));
        let consents: Vec<_> = unsaved.map(|tab| (tab.id(), Consent(tab.snapshot.unsaved))).collect();
        if !consents.is_empty() {
            return Some(Step::AskAboutEdits(consents));
        }
        match leaving.first()? {
            tab if !self.is_quitting && tabs.all().len() > 1 => {
                Some(Step::Close(tab.id(), self.consent(tab.id())))
            }
            _ if tabs.is_expecting() => None,
            _ if self.is_quitting => Some(Step::Quit),
            _ => Some(Step::OpenEmptyTab),
        }
    }
}
