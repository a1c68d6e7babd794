//! The simulation thread. The window sends it requests and draws its snapshots, and never waits for it.
//!
//! The thread does one thing at a time: a request if there is one, or else a step of the run if
//! one is due, or else a chore for an open panel. A request cancels a step or a chore at once,
//! which costs little, because the memo keeps what had been computed.

mod backups;
mod drive;
mod files;
mod message;
mod simulation;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

pub use backups::Abandoned;
pub use drive::Drive;
pub use message::{Event, Origin, Request, Snapshot, Source, Span, Watch};

use crate::control::Control;
use crate::error::Result;
use crate::options::Options;
use backups::Backups;
use simulation::Simulation;

/// What the thread is doing now.
#[derive(Clone)]
pub struct Activity {
    pub label: &'static str,
    pub control: Control,
    pub began: Instant,
    /// It is a step or a chore, which any request interrupts.
    yields: bool,
}

#[derive(Default)]
struct Mailbox {
    requests: VecDeque<Request>,
    /// How many requests have been sent.
    sent: u64,
    drive: Drive,
    /// The run waits, as during a stroke.
    held: bool,
    watch: Watch,
    closing: bool,
    activity: Option<Activity>,
    snapshot: Option<Snapshot>,
    events: Vec<Event>,
}

impl Mailbox {
    fn interrupt(&self) {
        if let Some(activity) = self.activity.as_ref().filter(|activity| activity.yields) {
            activity.control.cancel();
        }
    }
}

struct Shared {
    mailbox: Mutex<Mailbox>,
    changed: Condvar,
    /// Tells the window that there is news.
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    fn emit(&self, event: Event) {
        self.mailbox.lock().events.push(event);
        (self.wake)();
    }
}

pub struct Worker {
    shared: Arc<Shared>,
    backups: Option<Arc<Backups>>,
}

impl Worker {
    /// Starts on an empty document. Unsaved work is backed up in `recovery_folder`.
    pub fn start(
        options: Options,
        recovery_folder: Option<PathBuf>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<(Self, Snapshot)> {
        let shared =
            Arc::new(Shared { mailbox: Mutex::default(), changed: Condvar::new(), wake: Box::new(wake) });
        let backups =
            recovery_folder.map(|folder| Backups::start(folder, Arc::clone(&shared))).transpose()?;
        let mut simulation = Simulation::new(options, Arc::clone(&shared), backups.clone())?;
        let snapshot = simulation.snapshot(Watch::default());
        std::thread::Builder::new().name("simulation".into()).stack_size(16 << 20).spawn(move || {
            // With every core stepping, drawing should come first. Only Linux keeps a niceness for
            // each thread, which the engine's threads then inherit.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(5);
            simulation.run();
        })?;
        Ok((Self { shared, backups }, snapshot))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Mailbox) -> T) -> T {
        let value = change(&mut self.shared.mailbox.lock());
        self.shared.changed.notify_one();
        value
    }

    pub fn send(&self, request: Request) {
        self.change(|mailbox| {
            mailbox.sent += 1;
            if !mailbox.requests.back_mut().is_some_and(|last| last.absorb(&request)) {
                mailbox.requests.push_back(request);
            }
            mailbox.interrupt();
        });
    }

    /// Whether a snapshot reflects every request so far.
    pub fn is_current(&self, snapshot: &Snapshot) -> bool {
        snapshot.requests == self.shared.mailbox.lock().sent
    }

    pub fn drive(&self) -> Drive {
        self.shared.mailbox.lock().drive.clone()
    }

    /// Changes how the pattern runs. A step under way that is no longer wanted is dropped.
    pub fn steer(&self, change: impl FnOnce(&mut Drive)) {
        self.change(|mailbox| {
            let before = mailbox.drive.clone();
            change(&mut mailbox.drive);
            if (before.playing, &before.step) != (mailbox.drive.playing, &mailbox.drive.step) {
                mailbox.interrupt();
            }
        });
    }

    pub fn hold(&self, held: bool) {
        self.change(|mailbox| mailbox.held = held);
    }

    pub fn watch(&self, watch: Watch) {
        if self.shared.mailbox.lock().watch != watch {
            self.change(|mailbox| mailbox.watch = watch);
        }
    }

    /// Stops the run, and cancels the request under way with those that wait behind it.
    /// Returns whether there was anything to stop.
    pub fn cancel(&self) -> bool {
        self.change(|mailbox| {
            let busy =
                mailbox.drive.playing || mailbox.activity.as_ref().is_some_and(|activity| !activity.yields);
            mailbox.drive.stop();
            // A quick request is left to finish, so that Esc never eats the end of a stroke.
            let slow = |activity: &&Activity| {
                activity.yields || activity.began.elapsed() > Duration::from_millis(50)
            };
            if let Some(activity) = mailbox.activity.as_ref().filter(slow) {
                activity.control.cancel();
                if !activity.yields {
                    mailbox.requests.retain(|request| matches!(request, Request::Save(..)));
                }
            }
            busy
        })
    }

    pub fn activity(&self) -> Option<Activity> {
        self.shared.mailbox.lock().activity.clone()
    }

    /// The newest snapshot, if there is one since the last call, and what has happened.
    pub fn news(&self) -> (Option<Snapshot>, Vec<Event>) {
        let mailbox = &mut *self.shared.mailbox.lock();
        (mailbox.snapshot.take(), std::mem::take(&mut mailbox.events))
    }

    /// Ends in good order, which deletes the recovery file. Merely dropping the worker keeps that.
    pub fn close(&self) {
        self.backups.iter().for_each(|backups| backups.close());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.change(|mailbox| {
            mailbox.closing = true;
            mailbox.activity.iter().for_each(|activity| activity.control.cancel());
        });
    }
}
