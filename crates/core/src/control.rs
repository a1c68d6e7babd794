//! Cancelling a long job, and following its progress, from another thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::error::{Error, Result};

/// Cancels a job, and reports its progress, from any thread. Clones control the same job.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    /// The job's progress, as the bits of an `f32`. For numbers that are not negative the bits sort as the numbers do,
    /// so `fetch_max` works on them.
    progress: AtomicU32,
    /// The number of checks for cancellation until the job cancels itself, or 0 if it never does.
    looks_left: AtomicU32,
}

impl Control {
    /// A control for a job that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the job end soon with [`Error::Cancelled`]. This cannot be taken back.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// An estimate of how much of the job is done. It only rises, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.0.progress.load(Relaxed))
    }

    /// A control that cancels its job after `looks` checks for cancellation, whatever the clock does.
    #[doc(hidden)]
    pub fn cancelled_after_looks(looks: u32) -> Self {
        Self(Arc::new(Shared { looks_left: (looks + 1).into(), ..Shared::default() }))
    }

    #[doc(hidden)]
    pub fn is_cancelled(&self) -> bool {
        if self.0.looks_left.fetch_update(Relaxed, Relaxed, |looks| looks.checked_sub(1)) == Ok(1) {
            self.cancel();
        }
        self.0.cancelled.load(Relaxed)
    }

    /// Fails if the job has been cancelled.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    #[doc(hidden)]
    pub fn report(&self, progress: f32) {
        // The bits of a negative number or of NaN would sort above every real progress.
        if progress > 0.0 {
            self.0.progress.fetch_max(progress.min(1.0).to_bits(), Relaxed);
        }
    }
}

/// The part of a job's progress that one of its stages accounts for.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub control: &'a Control,
    /// The job's progress when this stage begins.
    start: f32,
    /// How much this stage adds to the job's progress.
    span: f32,
}

impl<'a> Stage<'a> {
    pub fn whole(control: &'a Control) -> Self {
        Self { control, start: 0.0, span: 1.0 }
    }

    /// A stage that can be cancelled but moves no progress bar.
    pub fn silent(control: &'a Control) -> Self {
        Self { control, start: 0.0, span: 0.0 }
    }

    /// The stage that runs between these two fractions of this one.
    pub fn part(self, from: f32, to: f32) -> Self {
        Self { start: self.start + self.span * from, span: self.span * (to - from), ..self }
    }

    /// Says what fraction of this stage is done.
    pub fn report(self, done: f32) {
        self.control.report(self.start + self.span * done.min(1.0));
    }
}
