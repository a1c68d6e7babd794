//! The engine's threads, and their record of the work done.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::step::Step;
use crate::geom::Level;
use crate::tree::Bookmark;

/// A step begins on the calling thread, and wakes the others after this many results. A lower number shares the work
/// sooner, but makes short steps pay for waking the threads.
const RESULTS_ALONE: u64 = 1500;
/// If a collection leaves fewer free bytes than this for each thread, the step goes on with one thread, since several
/// would only push each other's work out.
const LEAST_ROOM: usize = 1 << 20;
/// How many recent results are noted.
const MOST_RECENT: usize = 12;
/// The size of each thread's stack. It is enough for all but the deepest trees, which get a new stack as they need one.
const STACK_BYTES: usize = 16 << 20;

/// A count that only one thread writes, so that adding to it needs no locked instruction.
#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    #[inline(always)]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn add(&self, amount: usize) {
        self.0.store(self.get() + amount as u64, Relaxed);
    }
}

/// One thread's counts of results, on cache lines of their own.
#[derive(Default)]
#[repr(align(128))]
pub struct Counters {
    pub asked: Counter,
    pub computed: Counter,
    pub by_kernel: Counter,
}

/// How many results have been asked for, how many of those were not in the memo, and how many the kernel gave.
#[derive(Clone, Copy, Debug)]
pub struct WorkCounts {
    pub asked: u64,
    pub computed: u64,
    pub by_kernel: u64,
}

/// A node whose result was computed.
#[derive(Clone, Copy)]
pub struct Computed {
    pub node: Bookmark,
    pub level: Level,
    pub step: Step,
}

pub struct Threads {
    pool: OnceLock<Option<Arc<ThreadPool>>>,
    /// Each thread's counters, indexed by its number. A thread that works alone uses the first.
    pub counters: Vec<Counters>,
    pub results_alone: u64,
    pub least_room: usize,
    /// A sample of the latest work, for the inspector, newest first.
    recent: Mutex<VecDeque<Computed>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self {
            pool: OnceLock::new(),
            counters: (0..count.max(1)).map(|_| Counters::default()).collect(),
            results_alone: RESULTS_ALONE,
            least_room: LEAST_ROOM,
            recent: Mutex::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.counters.len()
    }

    /// Returns the pool, and starts its threads on the first call. It returns `None` if there is to be only one thread,
    /// or the others could not be started.
    pub fn pool(&self) -> Option<&ThreadPool> {
        self.shared_pool().map(Arc::as_ref)
    }

    pub fn shared_pool(&self) -> Option<&Arc<ThreadPool>> {
        let builder = || ThreadPoolBuilder::new().num_threads(self.count()).stack_size(STACK_BYTES);
        let start = || builder().build().ok().map(Arc::new);
        self.pool.get_or_init(|| if self.count() > 1 { start() } else { None }).as_ref()
    }

    /// Whether the caller is one of the pool's threads, for which handing work to another is cheap.
    pub fn is_on_pool(&self) -> bool {
        self.pool.get().and_then(Option::as_ref).is_some_and(|pool| pool.current_thread_index().is_some())
    }

    pub fn note_recent(&self, latest: impl Iterator<Item = Computed>) {
        let mut recent = self.recent.lock();
        for computed in latest {
            recent.push_front(computed);
        }
        recent.truncate(MOST_RECENT);
    }

    pub fn forget_recent(&self) {
        self.recent.lock().clear();
    }

    pub fn recent(&self) -> Vec<Computed> {
        self.recent.lock().iter().copied().collect()
    }

    pub fn counts(&self) -> WorkCounts {
        WorkCounts {
            asked: self.counters.iter().map(|counters| counters.asked.get()).sum(),
            computed: self.counters.iter().map(|counters| counters.computed.get()).sum(),
            by_kernel: self.counters.iter().map(|counters| counters.by_kernel.get()).sum(),
        }
    }
}
