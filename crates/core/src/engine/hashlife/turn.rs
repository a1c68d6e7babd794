//! A limit on the memo's time, which gives way while the memo is doing work that no other way could spare.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::engine::chooser::Clock;
use crate::engine::threads::{Threads, WorkCounts};

/// The memo is *productive* while the kernel's share of its results, times the number of threads, is above this. A
/// lower value lets the memo keep its turn for longer before ships are held.
const PRODUCTIVE_SHARE: f64 = 0.22;
/// A productive memo is judged again when its turn has grown by this factor. A larger factor interrupts it less often,
/// but wastes more time once it has stopped being productive.
const TURN_GROWTH: f64 = 1.4;

pub struct Turn {
    clock: Clock,
    /// The clock's reading when the turn began.
    start: f64,
    /// The memo is next judged when the turn has lasted this many seconds, held as the bits of an `f64`.
    end: AtomicU64,
    /// The counts of work when the memo was last judged, or `None` once the turn is over.
    counts: Mutex<Option<WorkCounts>>,
}

impl Turn {
    /// Starts a turn that lasts for some seconds, and then for as long as the memo is productive.
    pub fn new(clock: &Clock, seconds: f64, threads: &Threads) -> Self {
        let counts = Some(threads.counts()).into();
        Self { clock: Arc::clone(clock), start: clock(), end: seconds.to_bits().into(), counts }
    }

    pub fn is_over(&self, threads: &Threads) -> bool {
        let seconds = (self.clock)() - self.start;
        let is_due = || seconds >= f64::from_bits(self.end.load(Relaxed));
        if !is_due() {
            return false;
        }
        let mut counts = self.counts.lock();
        // Another thread may have just judged it.
        if let Some(before) = counts.filter(|_| is_due()) {
            let now = threads.counts();
            let kernel_share =
                (now.by_kernel - before.by_kernel) as f64 / (now.computed - before.computed) as f64;
            let is_productive = kernel_share * threads.count() as f64 > PRODUCTIVE_SHARE;
            *counts = is_productive.then_some(now);
            if is_productive {
                self.end.store((seconds * TURN_GROWTH).to_bits(), Relaxed);
            }
        }
        counts.is_none()
    }
}
