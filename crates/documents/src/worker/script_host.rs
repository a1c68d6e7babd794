//! The host through which a script on the worker's thread talks to the window.

use std::mem::discriminant;
use std::sync::Arc;
use std::time::Duration;

use lightcone_core::control::Control;
use lightcone_core::error::Result;

use super::backups::Backups;
use super::mailbox::{Mailbox, Shared};
use crate::document::{DocumentId, Workspace};
use crate::script::{Effect, Host, Query, Sight};

/// A script that waits for an answer looks for Esc this often, and an idle one waits this long for an event.
const PATIENCE: Duration = Duration::from_millis(5);
/// With more effects than this waiting for the window, further notices and events are dropped.
const MOST_WAITING: usize = 64;

/// At least this many of the last bytes that a script prints between two frames reach the window.
const PRINTED_BYTES_KEPT: usize = 64 << 10;

pub struct WindowHost {
    pub shared: Arc<Shared>,
    pub backups: Arc<Backups>,
}

/// Whether the window has no more use for an effect once it has a later one.
fn is_overruled(earlier: &Effect, later: &Effect) -> bool {
    match (earlier, later) {
        (Effect::View(a, _), Effect::View(b, _)) | (Effect::Step(a, ..), Effect::Step(b, ..)) => a == b,
        (Effect::Switch(a, _), Effect::Switch(b, _)) => a == b,
        (Effect::NewLayer(..) | Effect::CloseLayer(..) | Effect::Notice(_) | Effect::Event(_), _) => false,
        _ => discriminant(earlier) == discriminant(later),
    }
}

impl WindowHost {
    /// Adds news to the mailbox, and wakes the window unless earlier news has. A script can have news far more often
    /// than the window draws.
    fn add_news(&self, add: impl FnOnce(&mut Mailbox)) {
        let mut mailbox = self.shared.mailbox.lock();
        let is_first = mailbox.news.snapshots.is_empty() && mailbox.news.effects.is_empty();
        add(&mut mailbox);
        drop(mailbox);
        if is_first {
            (self.shared.wake_window)();
        }
    }
}

impl Host for WindowHost {
    fn publish(&mut self, workspace: &Workspace, id: DocumentId) {
        self.backups.offer(id, workspace.document(id).and_then(|document| document.backup()));
        let watch = self.shared.mailbox.lock().front.map(|front| front.watch).unwrap_or_default();
        if let Some(snapshot) = workspace.snapshot(id, watch) {
            self.add_news(|mailbox| _ = mailbox.news.snapshots.insert(id, snapshot));
        }
    }

    fn tell(&mut self, effect: Effect) -> Result<()> {
        self.add_news(|mailbox| {
            if matches!(effect, Effect::View(..)) {
                mailbox.for_script.sight = None;
            }
            let effects = &mut mailbox.news.effects;
            if let Effect::Printed(later) = &effect
                && let Some(Effect::Printed(earlier)) =
                    effects.iter_mut().find(|it| matches!(it, Effect::Printed(_)))
            {
                earlier.push_str(later);
                if earlier.len() > 2 * PRINTED_BYTES_KEPT {
                    earlier.drain(..earlier.ceil_char_boundary(earlier.len() - PRINTED_BYTES_KEPT));
                }
                return;
            }
            effects.retain(|earlier| !is_overruled(earlier, &effect));
            if effects.len() < MOST_WAITING || !matches!(effect, Effect::Notice(_) | Effect::Event(_)) {
                effects.push(effect);
            }
        });
        Ok(())
    }

    fn ask(&mut self, query: Query, control: &Control) -> Result<Option<String>> {
        self.add_news(|mailbox| {
            mailbox.for_script.answer = None;
            mailbox.news.query = Some(query);
        });
        let mut mailbox = self.shared.mailbox.lock();
        loop {
            control.check()?;
            if let Some(answer) = mailbox.for_script.answer.take() {
                return Ok(answer);
            }
            self.shared.changed.wait_for(&mut mailbox, PATIENCE);
        }
    }

    fn next_event(&mut self, is_idle: bool) -> Result<Option<String>> {
        let mut mailbox = self.shared.mailbox.lock();
        if is_idle && mailbox.for_script.events.is_empty() {
            self.shared.changed.wait_for(&mut mailbox, PATIENCE);
        }
        Ok(mailbox.for_script.events.pop_front())
    }

    fn sight(&self) -> Option<Sight> {
        self.shared.mailbox.lock().for_script.sight.clone()
    }
}
