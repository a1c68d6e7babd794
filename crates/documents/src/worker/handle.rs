//! The window's side of the worker.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lightcone_core::error::Result;
use lightcone_core::options::Options;
use lightcone_core::tree::Usage;
use num_bigint::BigUint;
use parking_lot::{Condvar, Mutex};

use super::backups::Backups;
use super::mailbox::{Activity, ForScript, Front, Letter, News, Shared, Waker};
use super::playback::Playback;
use super::script_host::WindowHost;
use super::simulation::Simulation;
use crate::document::{CancelPolicy, DocumentId, Message, Request, Watch, Workspace};
use crate::script::{self, Effect, Setup, Sight};

/// Stop does not cancel an edit or a save that has run for less than this, so that it never loses the end of a stroke.
const QUICK_WORK: Duration = Duration::from_millis(50);

pub struct Worker {
    shared: Arc<Shared>,
    backups: Arc<Backups>,
}

impl Worker {
    /// Makes a worker and its simulation, which does nothing until it is given a thread or driven by hand. Unsaved work
    /// is backed up in `recovery_folder`.
    pub fn new(
        options: &Options,
        recovery_folder: Option<PathBuf>,
        wake_window: Waker,
    ) -> Result<(Self, Simulation)> {
        let shared = Arc::new(Shared { mailbox: Mutex::default(), changed: Condvar::new(), wake_window });
        let backups = Backups::start(recovery_folder, Arc::clone(&shared))?;
        let simulation = Simulation::new(Workspace::new(options)?, Arc::clone(&shared), Arc::clone(&backups));
        Ok((Self { shared, backups }, simulation))
    }

    /// Returns a handle with a new id, for a document that is yet to be opened.
    pub fn new_document(&self) -> DocumentHandle {
        self.handle_of(DocumentId::unique())
    }

    /// Tells the worker which document is on show, and which panels are open. The document that was on show before is
    /// paused.
    pub fn show(&self, document: DocumentId, watch: Watch) {
        let front = Front { document, watch };
        if self.shared.mailbox.lock().front == Some(front) {
            return;
        }
        self.shared.change(|mailbox| {
            if let Some(old) = mailbox.front.filter(|old| old.document != document) {
                if let Some(playback) = mailbox.playbacks.get_mut(&old.document) {
                    playback.pause();
                }
                mailbox.interrupt();
            }
            mailbox.front = Some(front);
        });
    }

    /// Starts a script. The reply that says how it ended is addressed to `document`.
    pub fn run_script(&self, document: &DocumentHandle, setup: Setup) {
        let (shared, backups) = (Arc::clone(&self.shared), Arc::clone(&self.backups));
        self.shared.mailbox.lock().for_script = ForScript::default();
        document.send(Message::Script(Arc::new(move |workspace, control| {
            let mut host = WindowHost { shared: Arc::clone(&shared), backups: Arc::clone(&backups) };
            script::run(&setup, workspace, &mut host, control)
        })));
    }

    /// Answers the script's question. `None` means that the user cancelled it.
    pub fn answer_script(&self, answer: Option<String>) {
        self.shared.change(|mailbox| mailbox.for_script.answer = Some(answer));
    }

    pub fn send_event(&self, event: String) {
        self.shared.change(|mailbox| mailbox.for_script.events.push_back(event));
    }

    /// Tells the script what the user is looking at. The sight is dropped as out of date if the script has moved the
    /// view again.
    pub fn show_script(&self, sight: Sight) {
        let mut mailbox = self.shared.mailbox.lock();
        if !mailbox.news.effects.iter().any(|effect| matches!(effect, Effect::View(..))) {
            mailbox.for_script.sight = Some(sight);
        }
    }

    /// Returns a handle for the document with this id, such as one that a script has made.
    pub fn handle_of(&self, id: DocumentId) -> DocumentHandle {
        DocumentHandle { id, shared: Arc::clone(&self.shared) }
    }

    pub fn take_news(&self) -> News {
        std::mem::take(&mut self.shared.mailbox.lock().news)
    }

    pub fn activity(&self) -> Option<Activity> {
        self.shared.mailbox.lock().activity.clone()
    }

    pub fn usage(&self) -> Usage {
        self.shared.mailbox.lock().usage
    }

    /// Whether every message has been answered, and every answer taken.
    pub fn is_idle(&self) -> bool {
        let mailbox = self.shared.mailbox.lock();
        mailbox.unfinished().next().is_none() && mailbox.news.replies.is_empty()
    }

    /// Cancels the messages, waiting or under way, that pass `test`.
    pub fn cancel(&self, test: impl Fn(DocumentId, CancelPolicy) -> bool) {
        self.shared.change(|mailbox| {
            mailbox.withdraw(&test);
            if let Some(activity) = &mailbox.activity
                && activity.cancel_policy != CancelPolicy::ByAnyMessage
                && test(activity.document, activity.cancel_policy)
            {
                activity.control.cancel();
            }
        });
        (self.shared.wake_window)();
    }

    /// Cancels whatever slow thing is under way, and what waits and would lose nothing. Edits and saves that
    /// wait are still carried out. Returns whether there was anything to cancel.
    pub fn stop(&self) -> bool {
        let was_busy = self.shared.mailbox.lock().unfinished().next().is_some();
        self.cancel(|_, policy| policy == CancelPolicy::Freely);
        if let Some(activity) = self.activity().filter(|activity| activity.began.elapsed() > QUICK_WORK) {
            activity.control.cancel();
        }
        was_busy
    }

    /// Returns a function that writes every backup that is waiting, for a program that is about to be ended.
    pub fn backup_flusher(&self) -> impl Fn() + Send + 'static + use<> {
        let backups = Arc::clone(&self.backups);
        move || backups.flush()
    }

    /// Deletes the recovery files, for a program that is ending in good order. Merely closing the worker keeps them.
    pub fn finish(&self) {
        self.backups.delete_all();
    }

    /// Ends the work under way. Whatever is unsaved is backed up for the next start.
    pub fn close(&self) {
        self.backups.stop();
        self.shared.change(|mailbox| {
            mailbox.is_closed = true;
            if let Some(activity) = &mailbox.activity {
                activity.control.cancel();
            }
        });
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.close();
    }
}

/// Which generation of a document the window is to show.
pub enum OnShow {
    /// It is to show the generation of the latest snapshot.
    Snapshot,
    /// It is to show a later generation, by stepping what is in view.
    Ahead(BigUint),
    /// It is to go on showing what it has until it has taken the news.
    Unchanged,
}

/// The window's handle on one document. Nothing sent through it can reach another.
pub struct DocumentHandle {
    id: DocumentId,
    shared: Arc<Shared>,
}

impl DocumentHandle {
    pub fn id(&self) -> DocumentId {
        self.id
    }

    pub fn send(&self, message: Message) {
        let letter = Letter { document: self.id, message };
        self.shared.change(|mailbox| {
            let is_absorbed = mailbox.letters.back_mut().is_some_and(|last| last.absorb(&letter));
            if !is_absorbed {
                mailbox.letters.push_back(letter);
            }
            mailbox.interrupt();
        });
    }

    pub fn request(&self, request: impl Into<Request>) {
        self.send(Message::Request(request.into()));
    }

    /// Whether every message to this document has been answered, and every answer taken. Only then does
    /// its last snapshot say what closing it would lose.
    pub fn is_idle(&self) -> bool {
        let mailbox = self.shared.mailbox.lock();
        mailbox.unfinished().all(|(document, _)| document != self.id)
            && mailbox.news.replies.iter().all(|reply| reply.document != self.id)
    }

    pub fn is_exporting(&self) -> bool {
        self.shared
            .mailbox
            .lock()
            .unfinished()
            .any(|unfinished| unfinished == (self.id, CancelPolicy::AfterAsking))
    }

    pub fn playback(&self) -> Playback {
        self.shared.mailbox.lock().playback(self.id).clone()
    }

    /// Returns what to show in a frame that comes some seconds after the last. `most_lag` is the number of generations
    /// for which the views could do without a new picture of the whole.
    pub fn next_frame(&self, seconds: f64, most_lag: u32) -> OnShow {
        let mut mailbox = self.shared.mailbox.lock();
        mailbox.playback(self.id).most_lag = most_lag;
        let can_lead = mailbox.can_lead();
        let has_news = mailbox.news.snapshots.contains_key(&self.id);
        let Some(lead) = mailbox.lead.as_mut().filter(|lead| lead.document == self.id) else {
            return if has_news { OnShow::Unchanged } else { OnShow::Snapshot };
        };
        if can_lead {
            lead.pass(seconds);
        }
        self.shared.changed.notify_one();
        if has_news { OnShow::Unchanged } else { OnShow::Ahead(lead.shown.clone()) }
    }

    /// Changes how the pattern runs. A step under way that is no longer wanted is dropped.
    pub fn steer(&self, change: impl FnOnce(&mut Playback)) {
        self.shared.change(|mailbox| {
            let playback = mailbox.playback(self.id);
            let before = playback.clone();
            change(playback);
            if playback.is_playing() != before.is_playing() || playback.step() != before.step() {
                mailbox.interrupt();
            }
        });
    }
}
