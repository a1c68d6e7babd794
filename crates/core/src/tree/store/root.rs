//! The store itself, and the roots that keep trees in it.

#![expect(unsafe_code)]

use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::fence;
use std::sync::{Arc, Weak};
use std::thread::ThreadId;

use parking_lot::Mutex;

use super::arena::Arena;
use super::heap::{Gauge, Heap};
use super::id::{Id, Key, MOST_UNITS, UNIT};
use super::mark_bits::BLOCK_BYTES;
use super::memory::Reservation;
use crate::error::{Error, Result};

const LARGEST_ARENA: u64 = MOST_UNITS as u64 * UNIT as u64;
const SMALLEST_ARENA: usize = 64 << 10;
/// This much of an arena keeps to small pages, so that a small pattern takes little memory.
const SMALL_PAGES: usize = 2 << 20;

pub struct Store {
    pub(super) reservation: Reservation,
    pub(super) heap: Mutex<Heap>,
    /// The thread that took the heap's lock, while that is held.
    pub(super) holder: Mutex<Option<ThreadId>>,
    gauge: Gauge,
    pins: Mutex<Vec<Weak<Pin>>>,
}

struct Pin {
    key: Key,
    store: Arc<Store>,
}

/// A square that the collector leaves alone, with all under it, for as long as any clone lives.
#[derive(Clone)]
pub struct Root(Arc<Pin>);

/// Reserves address space for `bytes`. If the system refuses so much, it takes half of what can be had, to leave some
/// for other uses.
fn reserve_arena(bytes: usize) -> Option<Reservation> {
    let reserve = |bytes| Reservation::reserve(bytes, SMALL_PAGES);
    if let Some(reservation) = reserve(bytes) {
        return Some(reservation);
    }
    let halves = std::iter::successors(Some(bytes / 2), |bytes| Some(bytes / 2));
    let mut sizes = halves.take_while(|bytes| *bytes >= 2 * SMALLEST_ARENA);
    let largest = sizes.find(|bytes| reserve(*bytes).is_some())?;
    reserve(largest / 2)
}

impl Store {
    /// A store that takes up to `limit` bytes, as it needs them.
    pub fn new(limit: usize) -> Result<Arc<Self>> {
        let bytes = ((limit as u64).min(LARGEST_ARENA) as usize).max(SMALLEST_ARENA);
        let reservation = reserve_arena(bytes).ok_or(Error::OutOfMemory)?;
        // The first block is the empty square.
        if !reservation.commit(0..BLOCK_BYTES) {
            return Err(Error::OutOfMemory);
        }
        let heap = Heap::new(reservation.len()).ok_or(Error::OutOfMemory)?;
        Ok(Arc::new(Self {
            reservation,
            gauge: heap.gauge.clone(),
            heap: Mutex::new(heap),
            holder: Mutex::default(),
            pins: Mutex::default(),
        }))
    }

    /// The memory that the store takes just now, even in the middle of a job.
    pub fn bytes(&self) -> usize {
        self.gauge.bytes()
    }

    pub fn empty_root(self: &Arc<Self>) -> Root {
        // SAFETY: the empty square is never collected.
        unsafe { self.pin(Key::EMPTY) }
    }

    /// # Safety
    /// The key must name a square of this store that cannot be collected before this returns.
    pub(super) unsafe fn pin(self: &Arc<Self>, key: Key) -> Root {
        let pin = Arc::new(Pin { key, store: Arc::clone(self) });
        let mut pins = self.pins.lock();
        if pins.len() == pins.capacity() {
            // Room for as many again, so that clearing out the dropped ones costs little for each pin.
            pins.retain(|pin| pin.strong_count() > 0);
            fence(Acquire);
            let live = pins.len();
            pins.reserve(live + 16);
        }
        pins.push(Arc::downgrade(&pin));
        Root(pin)
    }

    /// The squares that have roots. One that is pinned later lies under one of these, or is the work of
    /// a builder, which cannot run during a collection.
    pub(super) fn pinned(&self) -> Vec<Key> {
        let keys = self.pins.lock().iter().filter_map(Weak::upgrade).map(|pin| pin.key).collect();
        // Dropping a root is a release, but finding it dropped is only a relaxed load. This fence puts the
        // last reads through that root before the writes that reuse its memory.
        fence(Acquire);
        keys
    }
}

impl Root {
    pub fn key(&self) -> Key {
        self.0.key
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.0.store
    }

    /// Calls `read` with the arena and this root's id. It takes no lock.
    pub fn read<T>(&self, read: impl for<'s> FnOnce(Arena<'s>, Id<'s>) -> T) -> T {
        // SAFETY: `read` must work for any `'s`, so its only ids are this one and those under it, all of
        // which this root keeps.
        let (arena, id) = unsafe { (Arena::new(&self.store().reservation), Id::new(self.key())) };
        read(arena, id)
    }

    /// Pins the square under this root that `choose` picks. It takes no lock that a step holds.
    pub fn descendant(&self, choose: impl for<'s> FnOnce(Arena<'s>, Id<'s>) -> Id<'s>) -> Self {
        let key = self.read(|arena, id| choose(arena, id).key());
        // SAFETY: the square lies under this root, which outlives the call.
        unsafe { self.store().pin(key) }
    }
}
