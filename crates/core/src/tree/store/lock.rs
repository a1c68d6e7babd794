//! The sole right to change a store: to build in it, and between builds to collect it.

#![expect(unsafe_code)]

use std::sync::Arc;
use std::thread;

use parking_lot::MutexGuard;
use rayon::ThreadPool;

use super::builder::Builder;
use super::heap::{Heap, Usage, WhoseResults};
use super::root::Store;
use crate::control::Control;
use crate::error::{Error, Result};

pub struct StoreLock<'a> {
    store: &'a Arc<Store>,
    heap: MutexGuard<'a, Heap>,
    control: &'a Control,
}

impl Store {
    /// Waits for the right to change the store. Work under it ends early if `control` is cancelled.
    pub fn lock<'a>(self: &'a Arc<Self>, control: &'a Control) -> StoreLock<'a> {
        let heap = self.wait_for_heap();
        *self.holder.lock() = Some(thread::current().id());
        StoreLock { store: self, heap, control }
    }

    /// Takes the heap's lock. It panics if this thread holds the lock already, since it would wait for ever.
    fn wait_for_heap(&self) -> MutexGuard<'_, Heap> {
        self.heap.try_lock().unwrap_or_else(|| {
            assert!(
                *self.holder.lock() != Some(thread::current().id()),
                "this thread already holds the store's lock"
            );
            self.heap.lock()
        })
    }

    /// Takes the store's lock, and runs a job as [`StoreLock::build`] does.
    pub fn build<T>(
        self: &Arc<Self>,
        control: &Control,
        job: impl for<'s> FnMut(&mut Builder<'s>) -> Result<T>,
    ) -> Result<T> {
        self.lock(control).build(job)
    }

    /// Returns what the store holds and has done. It waits for any job that holds the lock.
    pub fn usage(&self) -> Usage {
        self.wait_for_heap().usage()
    }
}

impl Drop for StoreLock<'_> {
    fn drop(&mut self) {
        *self.store.holder.lock() = None;
    }
}

impl<'a> StoreLock<'a> {
    pub fn store(&self) -> &'a Arc<Store> {
        self.store
    }

    pub fn control(&self) -> &'a Control {
        self.control
    }

    pub fn usage(&self) -> Usage {
        self.heap.usage()
    }

    /// Finishes what a collection, a growth of the index or a change of rule has left to do.
    pub fn rehash(&mut self, pool: Option<&ThreadPool>) -> Result<()> {
        // SAFETY: the heap and the reservation are of one store.
        unsafe { self.heap.rehash(&self.store.reservation, pool, self.control) }
    }

    /// Runs a job that adds squares. Its ids end with it, so it must pin what it returns.
    pub fn build_once<T>(&mut self, job: impl for<'s> FnOnce(&mut Builder<'s>) -> Result<T>) -> Result<T> {
        self.rehash(None)?;
        // SAFETY: the heap is the store's, and `job` must work for any `'s`, so it has no ids from elsewhere.
        job(&mut unsafe { Builder::new(self.store, &mut self.heap, self.control) })
    }

    /// Runs a job as [`build_once`](Self::build_once) does, but if the store fills up, collects and runs the job again.
    pub fn build<T>(&mut self, mut job: impl for<'s> FnMut(&mut Builder<'s>) -> Result<T>) -> Result<T> {
        match self.build_once(&mut job) {
            Err(Error::OutOfMemory) => {
                self.shrink()?;
                self.build_once(job)
            }
            outcome => outcome,
        }
    }

    /// Makes room in the index. Returns false if the cap forbids it.
    pub fn grow_index(&mut self) -> bool {
        self.heap.grow_index()
    }

    /// Counts `bytes` of other memory against the cap, in place of the last such amount. It collects if need be.
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.build(|builder| builder.reserve(bytes))
    }

    /// Changes the cap, which cannot rise above the one that the store was made with.
    pub fn set_limit(&mut self, limit: usize) -> Result<()> {
        self.heap.set_limit(limit);
        if self.usage().bytes > limit { self.shrink() } else { Ok(()) }
    }

    /// Drops every result, unless they are already `whose`.
    pub fn keep_results_of(&mut self, whose: WhoseResults) -> Result<()> {
        // SAFETY: the heap and the reservation are of one store.
        unsafe { self.heap.keep_results_of(whose, &self.store.reservation, self.control) }
    }

    /// Frees what is not under a root. Unfinished squares survive with their results, and so do other
    /// results, for as long as the survivors take less than `share` of the arena.
    pub fn collect(&mut self, share: f32, pool: Option<&ThreadPool>) -> Result<()> {
        let roots = self.store.pinned();
        // SAFETY: no builder exists while the lock is borrowed here, so all that can be read is under a root.
        unsafe { self.heap.collect(&self.store.reservation, &roots, share, pool, self.control) }
    }

    /// Keeps only what is under a root, and gives the rest of the memory back to the system.
    pub fn shrink(&mut self) -> Result<()> {
        self.heap.unfinished.clear();
        self.collect(0.0, None)?;
        // SAFETY: the heap and the reservation are of one store.
        unsafe { self.heap.release_memory(&self.store.reservation) };
        Ok(())
    }

    /// The share of the store that is free, from 0 to 1.
    pub fn headroom(&self) -> f32 {
        self.heap.headroom()
    }
}
