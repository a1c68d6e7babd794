//! The node store: every distinct square, held once.
//!
//! Three kinds of access share it. Anyone who holds a [`Root`] reads the [`Arena`] with no lock.
//! One [`Builder`] at a time may add to it. That builder lends a [`Writer`] to each of several
//! threads, and when they have all stopped it can grow the index or collect, which moves nothing.

#![allow(unsafe_code)]

mod blocks;
mod builder;
mod collect;
mod index;
mod memory;
mod node;
mod writer;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

pub use blocks::Full;
pub use builder::{Builder, Usage};
pub use node::{Advance, Arena, Id, LEAF_LEVEL, Node, Quad, SharedId, UNIT, each, quad_at};
pub use writer::{MOST_AT_ONCE, Writer};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Level;
use builder::Heap;
use memory::Region;

/// Ids have 32 bits, and the highest few are not ids.
const LARGEST_ARENA: u64 = ((1 << 32) - 4096) * UNIT as u64;
const SMALLEST_ARENA: usize = 64 << 10;

pub struct Store {
    arena: Arena,
    heap: Mutex<Heap>,
    pins: Mutex<Vec<Weak<Pin>>>,
}

struct Pin {
    id: Id,
    level: Level,
    store: Arc<Store>,
}

/// A node that the collector leaves alone, with all under it, for as long as any clone lives.
#[derive(Clone)]
pub struct Root(Arc<Pin>);

impl Store {
    /// A store that takes up to `limit` bytes, as it needs them.
    pub fn new(limit: usize) -> Result<Arc<Self>> {
        let wanted = (limit as u64).min(LARGEST_ARENA) as usize;
        let reserve = |bytes| Region::new(bytes, 2 << 20);
        let region = reserve(wanted.max(SMALLEST_ARENA)).or_else(|| {
            // Address space is limited. Take half of what can be had, and leave the rest for other uses.
            let sizes =
                (1..32).map(|halvings| wanted >> halvings).filter(|bytes| *bytes >= 2 * SMALLEST_ARENA);
            sizes.into_iter().find(|bytes| reserve(*bytes).is_some()).and_then(|bytes| reserve(bytes / 2))
        });
        let region = region.ok_or(Error::OutOfMemory)?;
        let heap = Heap::new(region.len()).ok_or(Error::OutOfMemory)?;
        Ok(Arc::new(Self { arena: Arena(region), heap: Mutex::new(heap), pins: Mutex::default() }))
    }

    /// Waits for the right to add to the store. Building ends early if `control` is cancelled.
    pub fn builder<'a>(self: &'a Arc<Self>, control: &'a Control) -> Builder<'a> {
        Builder::new(self, control)
    }

    /// Pins a node that is safe from the collector now.
    pub fn pin(self: &Arc<Self>, id: Id, level: Level) -> Root {
        let pin = Arc::new(Pin { id, level, store: Arc::clone(self) });
        let mut pins = self.pins.lock();
        if pins.len() == pins.capacity() {
            pins.retain(|pin| pin.strong_count() > 0);
            let live = pins.len();
            pins.reserve(live + 16);
        }
        pins.push(Arc::downgrade(&pin));
        Root(pin)
    }

    fn pinned(&self) -> Vec<(Id, Level)> {
        self.pins.lock().iter().filter_map(|pin| pin.upgrade().map(|pin| (pin.id, pin.level))).collect()
    }
}

impl Root {
    pub fn id(&self) -> Id {
        self.0.id
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.0.store
    }

    pub fn arena(&self) -> &Arena {
        &self.0.store.arena
    }
}
