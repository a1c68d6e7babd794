//! The row of tabs: their order, which is in front, and where a new one goes.
//!
//! A document that is being opened has no tab until it is ready, and never reuses one. *Taking over* a tab
//! means appearing beside it and then closing it, once its own document has said that this loses nothing.
//! So whatever the user does to the old pattern meanwhile stays with the old pattern.

use std::collections::VecDeque;

use lightcone_documents::document::{Consent, DocumentId, Message, Snapshot};
use lightcone_documents::worker::DocumentHandle;
use lightcone_patterns::Bundled;

use super::pair::{Lock, Pair};
use super::tab::{Arrangement, Launch, Tab};
use crate::model::scene::Pairing;

/// How many closed tabs are remembered. This is far more than the documents that can be reopened, since those are not
/// simply the latest ones.
const MOST_CLOSED: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// The document takes the current tab's place if that is disposable, and otherwise gets a new tab.
    Current,
    NewTab,
    /// The document gets a new tab that does not come to the front.
    Behind,
    /// The document goes beside this tab, which it is a copy of.
    CopyOf(DocumentId),
    /// The document goes beside this tab, which has the same file, and takes its view.
    ReloadOf(DocumentId),
}

/// A document that has been asked for, and is not ready yet.
pub struct Opening {
    pub document: DocumentHandle,
    pub placement: Placement,
    pub bundled: Option<&'static Bundled>,
    /// Whether the pattern was picked from the library, in which case the next pick cancels its opening.
    pub is_browsed: bool,
    pub is_soup: bool,
    /// What to look for in the pattern.
    pub caption: Option<String>,
    pub launch: Launch,
    /// LifeViewer commands for the view and the speed, which overrule those in the pattern's comments.
    pub commands: &'static str,
}

/// What is kept of a closed tab, in case its document is reopened. It holds no cells.
struct ClosedTab {
    id: DocumentId,
    position: usize,
    arrangement: Arrangement,
    bundled: Option<&'static Bundled>,
}

impl Opening {
    /// Returns an opening that starts paused, for a document that is not read from any source.
    pub fn paused(document: DocumentHandle, placement: Placement) -> Self {
        Self {
            document,
            placement,
            bundled: None,
            is_browsed: false,
            is_soup: false,
            launch: Launch::Paused,
            commands: "",
            caption: None,
        }
    }
}

/// The row of tabs, which always has at least one.
pub struct Tabs {
    tabs: Vec<Tab>,
    front: DocumentId,
    pair: Option<Pair>,
    /// A new tab that comes to the front as soon as the user is not in the middle of something.
    arriving: Option<DocumentId>,
    /// The empty tab that stands in until the first pattern is ready.
    placeholder: DocumentId,
    openings: Vec<Opening>,
    /// Tabs that have been taken over, and are closed unless they turn out to have been edited.
    taken_over: Vec<DocumentId>,
    /// The tabs that have been closed, with the latest first.
    closed: VecDeque<ClosedTab>,
}

impl Tabs {
    pub fn new(placeholder: Tab) -> Self {
        let id = placeholder.id();
        Self {
            tabs: vec![placeholder],
            front: id,
            pair: None,
            arriving: None,
            placeholder: id,
            openings: Vec::new(),
            taken_over: Vec::new(),
            closed: VecDeque::new(),
        }
    }

    pub fn all(&self) -> &[Tab] {
        &self.tabs
    }

    fn position(&self, id: DocumentId) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.id() == id)
    }

    pub fn front_position(&self) -> usize {
        self.position(self.front).expect("the front tab is one of them")
    }

    pub fn front(&self) -> &Tab {
        &self.tabs[self.front_position()]
    }

    pub fn front_mut(&mut self) -> &mut Tab {
        let position = self.front_position();
        &mut self.tabs[position]
    }

    pub fn get(&self, id: DocumentId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id() == id)
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id() == id)
    }

    pub fn show(&mut self, id: DocumentId) {
        if id != self.front && self.get(id).is_some() {
            self.front_mut().hide();
            let old_front = std::mem::replace(&mut self.front, id);
            if let Some(pair) = self.pair.as_mut().filter(|pair| pair.partner == id) {
                pair.partner = old_front;
            }
            if self.pairing() == Pairing::Locked {
                self.set_pairing(Pairing::Locked);
            }
        }
    }

    pub fn pairing(&self) -> Pairing {
        match &self.pair {
            None => Pairing::Alone,
            Some(Pair { lock: None, .. }) => Pairing::SideBySide,
            Some(Pair { lock: Some(_), .. }) => Pairing::Locked,
        }
    }

    /// The tab that shows beside the front one.
    pub fn partner(&self) -> Option<&Tab> {
        self.get(self.pair.as_ref()?.partner)
    }

    /// The tabs that are on show, from the left.
    pub fn shown(&self) -> impl Iterator<Item = &Tab> {
        let partner = self.partner().map(Tab::id);
        self.tabs.iter().filter(move |tab| tab.id() == self.front || Some(tab.id()) == partner)
    }

    /// Sets whether another tab shows beside the front one. The front tab keeps its partner, or else takes a
    /// neighbouring tab.
    pub fn set_pairing(&mut self, pairing: Pairing) {
        let position = self.front_position();
        let neighbour = self.tabs.get(position + 1).or(self.tabs[..position].last());
        let partner = self.partner().or(neighbour).filter(|_| pairing != Pairing::Alone);
        self.pair = partner.map(|partner| Pair {
            partner: partner.id(),
            lock: (pairing == Pairing::Locked).then(|| Lock::new(self.front(), partner)),
        });
    }

    /// Brings a locked partner into line with the front tab.
    pub fn hold_lock(&mut self) {
        let positions =
            self.pair.as_ref().and_then(|pair| Some([self.front_position(), self.position(pair.partner)?]));
        if let (Some(Pair { lock: Some(lock), .. }), Some(positions)) = (&mut self.pair, positions)
            && let Ok([front, partner]) = self.tabs.get_disjoint_mut(positions)
        {
            lock.hold(front, partner);
        }
    }

    /// Shows the tab some places to the right, going round at the ends.
    pub fn switch(&mut self, places: isize) {
        let position = (self.front_position() as isize + places).rem_euclid(self.tabs.len() as isize);
        self.show(self.tabs[position as usize].id());
    }

    pub fn move_to(&mut self, id: DocumentId, position: usize) {
        if let Some(old) = self.position(id) {
            let tab = self.tabs.remove(old);
            self.tabs.insert(position.min(self.tabs.len()), tab);
        }
    }

    /// Closes a tab, unless it is the only one.
    pub fn close(&mut self, id: DocumentId, consent: Consent) {
        let (Some(position), 2..) = (self.position(id), self.tabs.len()) else { return };
        if id == self.front {
            self.switch(if position + 1 < self.tabs.len() { 1 } else { -1 });
        }
        self.pair.take_if(|pair| pair.partner == id);
        let tab = self.tabs.remove(position);
        self.closed.push_front(ClosedTab {
            id,
            position,
            arrangement: tab.arrangement(),
            bundled: tab.bundled,
        });
        self.closed.truncate(MOST_CLOSED);
        tab.document.send(Message::Close(consent));
    }

    /// Gives a reopened document a tab, arranged as it was when the document was closed under `old_id`.
    pub fn reopen(&mut self, document: DocumentHandle, snapshot: Snapshot, old_id: DocumentId) {
        let mut tab = Tab::new(document, snapshot);
        tab.obey_script("");
        let mut position = self.tabs.len();
        let index = self.closed.iter().position(|closed| closed.id == old_id);
        if let Some(closed) = index.and_then(|index| self.closed.remove(index)) {
            position = position.min(closed.position);
            tab.bundled = closed.bundled;
            tab.arrange(closed.arrangement);
        }
        // Closing the only tab left an empty one in its place.
        if let [only] = &self.tabs[..]
            && only.snapshot.is_disposable
            && only.snapshot.pattern.plane.is_empty()
            && !only.snapshot.can_undo
        {
            self.taken_over.push(only.id());
        }
        self.arriving = Some(tab.id());
        self.tabs.insert(position, tab);
    }

    pub fn look_for_changed_files(&mut self) {
        // A tab that is saving would take its own work for another program's.
        for tab in self.tabs.iter_mut().filter(|tab| tab.document.is_idle()) {
            tab.annotations.look_for_changed_file(&tab.snapshot);
        }
    }

    /// Adds a tab at the end, and leaves the front one where it is.
    pub fn push(&mut self, tab: Tab) {
        self.tabs.push(tab);
    }

    pub fn expect(&mut self, opening: Opening) {
        self.openings.push(opening);
    }

    pub fn is_expecting(&self) -> bool {
        !self.openings.is_empty()
    }

    pub fn is_browsing_to(&self, id: DocumentId) -> bool {
        self.openings.iter().any(|opening| {
            opening.document.id() == id && opening.is_browsed && opening.placement == Placement::Current
        })
    }

    pub fn take_opening(&mut self, id: DocumentId) -> Option<Opening> {
        let position = self.openings.iter().position(|opening| opening.document.id() == id)?;
        Some(self.openings.remove(position))
    }

    /// Gives a document that has become ready its tab.
    pub fn add(&mut self, opening: Opening, snapshot: Snapshot) {
        let mut tab = Tab::new(opening.document, snapshot);
        tab.bundled = opening.bundled;
        tab.is_soup = opening.is_soup;
        tab.obey_script(opening.commands);
        tab.annotations.caption = opening.caption;
        tab.launch = Some(opening.launch);
        let current = self.arriving.and_then(|id| self.get(id)).unwrap_or(self.front());
        let placement = match opening.placement {
            Placement::Behind if current.id() == self.placeholder => Placement::Current,
            placement => placement,
        };
        let neighbour = match placement {
            Placement::Current if current.snapshot.is_disposable => {
                let id = current.id();
                self.taken_over.push(id);
                Some(id)
            }
            Placement::CopyOf(original) | Placement::ReloadOf(original) => {
                if let Some(original) = self.get(original) {
                    tab.arrange(original.arrangement());
                }
                Some(original)
            }
            Placement::Current | Placement::NewTab | Placement::Behind => None,
        };
        if placement != Placement::Behind {
            self.arriving = Some(tab.id());
        }
        let position =
            neighbour.and_then(|id| self.position(id)).map_or(self.tabs.len(), |position| position + 1);
        self.tabs.insert(position, tab);
    }

    /// Brings a new tab to the front, and closes those that have been taken over.
    pub fn settle(&mut self) {
        if !self.front().is_in_use()
            && let Some(id) = self.arriving.take()
        {
            self.show(id);
        }
        for id in std::mem::take(&mut self.taken_over) {
            let Some(tab) = self.get(id) else { continue };
            if !tab.document.is_idle() || (id == self.front && self.arriving.is_some()) {
                self.taken_over.push(id);
            } else if tab.snapshot.is_disposable && id != self.front {
                self.close(id, Consent::default());
            }
        }
    }
}
