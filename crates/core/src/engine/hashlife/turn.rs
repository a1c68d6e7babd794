//! A limit on the memo's time, which gives way while the memo is doing work that no other way could spare.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

use crate::engine::threads::{Threads, WorkCounts};

/// The memo is *productive* while the kernel's share of its results, times the number of threads, is above this. A
/// lower value lets the memo keep its turn for longer before ships are held.
const PRODUCTIVE_SHARE: f64 = 0.22;
/// A productive memo is judged again when its total time has grown by this factor. A larger factor interrupts it less
/// often, but wastes more time once it has stopped being productive.
pub const TURN_GROWTH: f64 = 1.4;

pub struct Turn {
    start: Instant,
    /// The seconds that the memo had already used before this turn started.
    earlier_seconds: f64,
    /// The memo is next judged when its total time reaches this many seconds, held as the bits of an `f64`.
    end: AtomicU64,
    /// The counts of work when the memo was last judged, or `None` once the turn is over.
    counts: Mutex<Option<WorkCounts>>,
}

impl Turn {
    /// Starts a turn that lasts until the memo has had `total_seconds` in all, and then for as long as it is
    /// productive.
    pub fn new(earlier_seconds: f64, total_seconds: f64, threads: &Threads) -> Self {
        let end = total_seconds.to_bits().into();
        Self { start: Instant::now(), earlier_seconds, end, counts: Some(threads.counts()).into() }
    }

    pub fn is_over(&self, threads: &Threads) -> bool {
        let seconds = self.earlier_seconds + self.start.elapsed().as_secs_f64();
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
