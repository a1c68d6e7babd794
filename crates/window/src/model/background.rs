//! The one way in which the window does work on another thread, besides sending a message to a document.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_documents::worker::Waker;

/// Work on a thread of its own. Dropping it cancels the work, and waits for nothing.
pub struct Job<T> {
    pub control: Control,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work` on a new thread. The window is woken when the work ends.
    pub fn start(name: &str, wake: Waker, work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Self {
        let control = Control::new();
        let (sender, outcome) = mpsc::channel();
        let thread_control = control.clone();
        let thread_sender = sender.clone();
        let started = std::thread::Builder::new().name(name.into()).spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&thread_control)));
            let fault = |_| Err(Error::Invalid("lightcone has met a fault of its own".into()));
            // The window may have stopped waiting.
            let _ = thread_sender.send(outcome.unwrap_or_else(fault));
            wake();
        });
        if let Err(error) = started {
            sender.send(Err(error.into())).expect("the receiver is still here");
        }
        Self { control, outcome }
    }

    /// Takes the work's result. Returns `None` until the work has ended.
    pub fn take_outcome(&self) -> Option<Result<T>> {
        self.outcome.try_recv().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
