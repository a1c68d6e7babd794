//! The engine's threads, and their counts of the work done.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::evolve::Step;
use crate::geom::Level;
use crate::tree::{Id, LEAF_LEVEL, SharedId};

/// A step begins on the calling thread, and wakes the others after this many results.
const SOLO_RESULTS: u64 = 1500;
/// How many recent results are noted.
const RECENT: usize = 12;

/// One thread's count of results asked for and computed. Only that thread writes it.
#[derive(Default)]
#[repr(align(128))]
pub struct Counters {
    pub asked: AtomicU64,
    pub computed: AtomicU64,
    /// The last node computed at each of the lowest levels.
    pub last: [SharedId; 4],
}

/// A node whose result was computed, with its level and the step that it was for.
pub type Computed = (Id, Level, Step);

/// The threads, and their counts of the work done.
pub struct Crew {
    pool: OnceLock<Option<ThreadPool>>,
    pub counters: Vec<Counters>,
    pub solo_results: u64,
    /// A sample of the latest work, for the inspector, and the count of collections that it is good for.
    recent: Mutex<(u64, Vec<Computed>)>,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        let counters = (0..threads.max(1)).map(|_| Counters::default()).collect();
        Self { pool: OnceLock::new(), counters, solo_results: SOLO_RESULTS, recent: Mutex::default() }
    }

    pub fn threads(&self) -> usize {
        self.counters.len()
    }

    /// Starts the threads when first asked. `None` if one is all there is to be.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads()).stack_size(16 << 20).build().ok();
        self.pool.get_or_init(|| (self.threads() > 1).then(start).flatten()).as_ref()
    }

    /// Adds the last node of each low level that the attempt just ended has computed.
    pub fn note_recent(&self, step: Step, collections: u64) {
        let (valid_for, recent) = &mut *self.recent.lock();
        if std::mem::replace(valid_for, collections) != collections {
            recent.clear();
        }
        for (level, last) in self.counters.iter().flat_map(|counters| (LEAF_LEVEL + 1..).zip(&counters.last))
        {
            recent.extend(last.take().map(|id| (id, level, step)));
        }
        recent.drain(..recent.len().saturating_sub(RECENT));
    }

    /// Newest first.
    pub fn recent(&self, collections: u64) -> Vec<Computed> {
        let (valid_for, recent) = &*self.recent.lock();
        recent.iter().rev().copied().filter(|_| *valid_for == collections).collect()
    }

    /// How many results have been asked for, and how many of those had to be computed.
    pub fn counts(&self) -> (u64, u64) {
        self.counters.iter().fold((0, 0), |(asked, computed), counters| {
            (asked + counters.asked.load(Relaxed), computed + counters.computed.load(Relaxed))
        })
    }
}
