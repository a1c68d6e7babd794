//! Ending a script on Esc.
//!
//! The script first gets an error that it can catch, as in Golly, where many put things back before they end.
//! After a short *grace*, nothing can catch it.

use std::cell::OnceCell;
use std::time::Duration;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};

pub const GRACE: Duration = Duration::from_millis(50);

pub struct Stopper {
    /// The control that Esc cancels.
    pub escape: Control,
    grace: OnceCell<Control>,
}

impl Stopper {
    pub fn new(escape: Control) -> Self {
        Self { escape, grace: OnceCell::new() }
    }

    /// Returns the control for the work that a call does. That is `escape` until Esc has been noticed, and then one
    /// that is cancelled when the grace ends.
    pub fn control(&self) -> &Control {
        self.grace.get().unwrap_or(&self.escape)
    }

    /// Fails once when Esc has been pressed, and every time after the grace.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if !self.control().is_cancelled() {
            return Ok(());
        }
        self.grace.get_or_init(|| {
            let grace = Control::new();
            let ending = grace.clone();
            let timer = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(GRACE);
                ending.cancel();
            });
            if timer.is_err() {
                grace.cancel();
            }
            grace
        });
        Err(Error::Cancelled)
    }

    #[cfg(feature = "lua")]
    pub fn is_over(&self) -> bool {
        self.grace.get().is_some_and(Control::is_cancelled)
    }
}
