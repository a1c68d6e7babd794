//! What the window and the worker's thread leave for each other.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_core::tree::Usage;
use parking_lot::{Condvar, Mutex};

use super::lead::Lead;
use super::playback::Playback;
use crate::document::{CancelPolicy, DocumentId, Message, Notice, Outcome, Request, Snapshot, Watch};
use crate::script::{Effect, Query, Sight};

/// Makes the window look for news, from any thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

pub struct Letter {
    pub document: DocumentId,
    pub message: Message,
}

impl Letter {
    /// Folds a later letter into this one, if this one alone then does both. They then share a reply.
    pub(super) fn absorb(&mut self, later: &Self) -> bool {
        match (&mut self.message, &later.message) {
            (
                Message::Request(Request::Do(command, group)),
                Message::Request(Request::Do(next, next_group)),
            ) => self.document == later.document && group == next_group && command.absorb(next),
            _ => false,
        }
    }
}

pub struct Reply {
    pub document: DocumentId,
    /// The message that this reply answers.
    pub message: Message,
    pub outcome: Result<Outcome>,
}

impl Reply {
    pub(super) fn to(Letter { document, message }: Letter, outcome: Result<Outcome>) -> Self {
        Self { document, message, outcome }
    }
}

/// What has happened since the window last looked. A snapshot is never older than a reply that comes with it.
#[derive(Default)]
pub struct News {
    pub snapshots: BTreeMap<DocumentId, Snapshot>,
    pub replies: Vec<Reply>,
    pub notices: Vec<Notice>,
    pub effects: Vec<Effect>,
    pub query: Option<Query>,
}

/// What the window has left for a script.
#[derive(Default)]
pub struct ForScript {
    /// The answer to the script's query, once there is one. The inner `None` means that the user cancelled.
    pub answer: Option<Option<String>>,
    pub events: VecDeque<String>,
    pub sight: Option<Sight>,
}

/// What the thread is doing now.
#[derive(Clone)]
pub struct Activity {
    pub document: DocumentId,
    pub label: &'static str,
    pub control: Control,
    pub began: Instant,
    pub(super) cancel_policy: CancelPolicy,
}

/// The document on show, which is the only one that runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Front {
    pub document: DocumentId,
    pub watch: Watch,
}

#[derive(Default)]
pub struct Mailbox {
    pub letters: VecDeque<Letter>,
    pub front: Option<Front>,
    pub playbacks: BTreeMap<DocumentId, Playback>,
    pub lead: Option<Lead>,
    pub for_script: ForScript,
    /// The window has gone.
    pub is_closed: bool,

    pub activity: Option<Activity>,
    pub news: News,
    pub usage: Usage,
}

impl Mailbox {
    pub fn playback(&mut self, document: DocumentId) -> &mut Playback {
        self.playbacks.entry(document).or_default()
    }

    /// Whether there is a lead, and nothing has happened for which the document must catch up with it.
    pub fn can_lead(&self) -> bool {
        let Some(lead) = &self.lead else { return false };
        let goes_on = |playback: &Playback| {
            playback.active_run() == Some(lead.run)
                && !playback.is_hyperspeed()
                && *playback.step() == lead.step
                && lead.step < lead.batch.into()
                && lead.batch <= playback.most_lag
        };
        self.letters.is_empty()
            && self.front.is_some_and(|front| front.document == lead.document && !front.watch.inspector)
            && self.playbacks.get(&lead.document).is_some_and(goes_on)
    }

    /// Cancels a step or an idle task, if that is what the thread is doing.
    pub fn interrupt(&self) {
        if let Some(activity) = &self.activity
            && activity.cancel_policy == CancelPolicy::ByAnyMessage
        {
            activity.control.cancel();
        }
    }

    /// The document and the cancel policy of each message that is waiting or under way.
    pub fn unfinished(&self) -> impl Iterator<Item = (DocumentId, CancelPolicy)> {
        let under_way = self.activity.iter().map(|activity| (activity.document, activity.cancel_policy));
        let under_way = under_way.filter(|(_, policy)| *policy != CancelPolicy::ByAnyMessage);
        let catching_up = self.lead.iter().filter(|lead| lead.shown > lead.behind && !self.can_lead());
        under_way.chain(catching_up.map(|lead| (lead.document, CancelPolicy::Never))).chain(
            self.letters.iter().map(|letter| (letter.document, letter.message.describe().cancel_policy)),
        )
    }

    /// Answers as cancelled the waiting messages that pass `test`.
    pub fn withdraw(&mut self, test: impl Fn(DocumentId, CancelPolicy) -> bool) {
        for letter in std::mem::take(&mut self.letters) {
            if test(letter.document, letter.message.describe().cancel_policy) {
                self.news.replies.push(Reply::to(letter, Err(Error::Cancelled)));
            } else {
                self.letters.push_back(letter);
            }
        }
    }
}

pub struct Shared {
    pub mailbox: Mutex<Mailbox>,
    /// Tells the thread that the window has changed the mailbox.
    pub changed: Condvar,
    pub wake_window: Waker,
}

impl Shared {
    /// Changes the mailbox from the window's side.
    pub fn change<T>(&self, change: impl FnOnce(&mut Mailbox) -> T) -> T {
        let value = change(&mut self.mailbox.lock());
        self.changed.notify_one();
        value
    }

    pub fn notify(&self, notice: Notice) {
        self.mailbox.lock().news.notices.push(notice);
        (self.wake_window)();
    }
}
