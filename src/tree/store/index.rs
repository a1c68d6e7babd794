//! The hash table that finds a square's id from its contents.
//!
//! Open addressing with linear probing. A slot holds 32 bits of hash beside the id, so a probe
//! rarely touches a node that it does not want, and growing never touches one at all.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::blocks::Kind;
use super::memory::Region;
use super::node::{Id, Quad};
use crate::control::Control;
use crate::kernel::Leaf;

pub const SLOT: usize = size_of::<AtomicU64>();

/// The lowest bit tells leaves from nodes; the highest bits choose the slot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Hash(u32);

/// Arbitrary odd constants with about half their bits set.
const KEYS: [u64; 16] = {
    let (mut keys, mut i, mut state) = ([0; 16], 0, 0x243f_6a88_85a3_08d3_u64);
    while i < 16 {
        state = fold(state, 0x9e37_79b9_7f4a_7c15).wrapping_add(i as u64);
        keys[i] = state | 1;
        i += 1;
    }
    keys
};

#[inline(always)]
const fn fold(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

impl Hash {
    #[inline(always)]
    fn finish(mixed: u64, kind: Kind) -> Self {
        Self((mixed.wrapping_mul(KEYS[2]) >> 32) as u32 & !1 | kind as u32)
    }

    #[inline(always)]
    pub fn of_node(children: &Quad) -> Self {
        let [north, south]: [u64; 2] = bytemuck::cast(children.map(|id| id.0));
        Self::finish(fold(north ^ KEYS[0], south ^ KEYS[1]), Kind::Node)
    }

    #[inline(always)]
    pub fn of_leaf(leaf: &Leaf) -> Self {
        let words: [u64; 16] = bytemuck::cast(*leaf);
        let mut mixed = 0u64;
        for i in (0..16).step_by(2) {
            mixed = mixed.wrapping_add(fold(words[i] ^ KEYS[i], words[i + 1] ^ KEYS[i + 1]));
        }
        Self::finish(mixed, Kind::Leaf)
    }
}

/// A slot's contents. 0 is a vacant slot.
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

impl Entry {
    #[inline(always)]
    pub fn new(hash: Hash, id: Id) -> Self {
        Self(u64::from(hash.0) << 32 | u64::from(id.0))
    }
    #[inline(always)]
    pub fn hash(self) -> Hash {
        Hash((self.0 >> 32) as u32)
    }
    #[inline(always)]
    pub fn id(self) -> Id {
        Id(self.0 as u32)
    }
    pub fn kind(self) -> Kind {
        if self.hash().0 & 1 == Kind::Leaf as u32 { Kind::Leaf } else { Kind::Node }
    }
}

#[inline(always)]
pub fn home(hash: Hash, slots: usize) -> usize {
    ((u64::from(hash.0) * slots as u64) >> 32) as usize
}

pub struct Index(Region);

impl Index {
    pub fn new(slots: usize) -> Option<Self> {
        Region::new(slots * SLOT, 0).map(Self)
    }

    #[inline(always)]
    pub fn slots(&self) -> &[AtomicU64] {
        // SAFETY: the region is page-aligned, starts as zeros, and is only ever seen as atomics.
        unsafe { std::slice::from_raw_parts(self.0.start().cast(), self.0.len() / SLOT) }
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.slots().iter().map(|slot| Entry(slot.load(Relaxed))).filter(|entry| entry.0 != 0)
    }

    fn put(&self, entry: Entry) {
        let slots = self.slots();
        let mut at = home(entry.hash(), slots.len());
        while slots[at].load(Relaxed) != 0 {
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        slots[at].store(entry.0, Relaxed);
    }

    /// The same entries in a table of another size. `None` if cancelled or out of memory.
    ///
    /// Slots are in order of hash, so each stretch of this table maps to a stretch of the new one.
    pub fn resized(&self, size: usize, pool: Option<&ThreadPool>, control: &Control) -> Option<Self> {
        const STRETCH: usize = 1 << 16;
        let new = Self::new(size)?;
        let (old, slots) = (self.slots(), new.slots());
        let scaled = |at: usize| (at as u128 * size as u128 / old.len() as u128) as usize;
        let copy = |(number, stretch): (usize, &[AtomicU64])| {
            let mut strays = Vec::new();
            if control.is_cancelled() {
                return strays;
            }
            let first = scaled(number * STRETCH);
            let own = &slots[first..scaled(number * STRETCH + stretch.len())];
            // A write first, so that each page faults once, and not once to be read and again to be written.
            own.iter().step_by(512).for_each(|slot| slot.store(0, Relaxed));
            for_occupied(stretch, |entry| {
                let mut at = home(entry.hash(), size).wrapping_sub(first);
                while own.get(at).is_some_and(|slot| slot.load(Relaxed) != 0) {
                    at += 1;
                }
                match own.get(at) {
                    Some(slot) => slot.store(entry.0, Relaxed),
                    None => strays.push(entry),
                }
            });
            strays
        };
        let strays: Vec<Vec<Entry>> = match pool {
            Some(pool) => pool.install(|| old.par_chunks(STRETCH).enumerate().map(copy).collect()),
            None => old.chunks(STRETCH).enumerate().map(copy).collect(),
        };
        strays.into_iter().flatten().for_each(|entry| new.put(entry));
        (!control.is_cancelled()).then_some(new)
    }

    /// Removes, in place, the entries that fail `keep`.
    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        let slots = self.slots();
        // No run of entries crosses a vacant slot, so from there each moves only into slots already seen.
        let start = slots.iter().position(|slot| slot.load(Relaxed) == 0).unwrap_or(0);
        let (before, after) = slots.split_at(start);
        for stretch in after.chunks(GATHERED).chain(before.chunks(GATHERED)) {
            let (mut kept, mut count) = ([Entry(0); GATHERED], 0);
            for slot in stretch {
                let entry = Entry(slot.load(Relaxed));
                slot.store(0, Relaxed);
                kept[count] = entry;
                count += usize::from((entry.0 != 0) & keep(entry.id()));
            }
            kept[..count].iter().for_each(|entry| self.put(*entry));
        }
    }
}

const GATHERED: usize = 256;

/// Visits the occupied slots, without a branch on each slot, which no processor could predict.
fn for_occupied(slots: &[AtomicU64], mut visit: impl FnMut(Entry)) {
    let mut occupied = [Entry(0); GATHERED];
    for stretch in slots.chunks(GATHERED) {
        let mut count = 0;
        for slot in stretch {
            occupied[count] = Entry(slot.load(Relaxed));
            count += usize::from(occupied[count].0 != 0);
        }
        occupied[..count].iter().for_each(|entry| visit(*entry));
    }
}
