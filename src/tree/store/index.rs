//! The hash table that finds a square from its contents.
//!
//! Open addressing with linear probing. A slot holds 32 bits of hash beside the key, so a probe rarely
//! touches a square that it does not want, and growing never touches one at all.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::id::{Key, SquareKind};
use super::memory::Region;
use crate::control::Control;

pub const SLOT_BYTES: usize = size_of::<AtomicU64>();
const SLOTS_IN_PAGE: usize = 4096 / SLOT_BYTES;
/// A table is resized in stretches of this many slots, which threads share out.
const STRETCH: usize = 1 << 16;
/// Occupied slots are picked out this many slots at a time.
const GATHERED: usize = 256;

/// Arbitrary odd constants with about half their bits set.
const SALTS: [u64; 16] = {
    let mut salts = [0; 16];
    let mut state = 0x243f_6a88_85a3_08d3_u64;
    let mut i = 0;
    while i < salts.len() {
        state = folded_product(state, 0x9e37_79b9_7f4a_7c15).wrapping_add(i as u64);
        salts[i] = state | 1;
        i += 1;
    }
    salts
};

/// Both halves of a 128-bit product, combined. Every bit of either factor affects most of the result.
#[inline(always)]
const fn folded_product(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

/// The highest bits choose the slot. The lowest two are the square's kind, so one kind never matches another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Hash(u32);

impl Hash {
    #[inline(always)]
    fn finish(mixed: u64, kind: SquareKind) -> Self {
        let spread = (mixed.wrapping_mul(SALTS[2]) >> 32) as u32;
        Self(spread & !0b11 | kind as u32)
    }

    #[inline(always)]
    pub fn of_node(children: [Key; 4]) -> Self {
        let [north, south]: [u64; 2] = bytemuck::cast(children.map(|key| key.0));
        Self::finish(folded_product(north ^ SALTS[0], south ^ SALTS[1]), SquareKind::Node)
    }

    #[inline(always)]
    pub fn of_leaf<const WORDS: usize>(words: [u64; WORDS], kind: SquareKind) -> Self {
        let mut mixed = 0u64;
        for i in (0..words.len()).step_by(2) {
            mixed = mixed.wrapping_add(folded_product(words[i] ^ SALTS[i], words[i + 1] ^ SALTS[i + 1]));
        }
        Self::finish(mixed, kind)
    }

    /// The slot at which the search starts, in a table of `slots`.
    #[inline(always)]
    pub fn home(self, slots: usize) -> usize {
        ((u64::from(self.0) * slots as u64) >> 32) as usize
    }
}

/// What a slot holds: a hash above a key.
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

impl Entry {
    pub const VACANT: Self = Self(0);

    #[inline(always)]
    pub fn new(hash: Hash, key: Key) -> Self {
        Self(u64::from(hash.0) << 32 | u64::from(key.0))
    }

    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.0 == Self::VACANT.0
    }

    #[inline(always)]
    pub fn hash(self) -> Hash {
        Hash((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn key(self) -> Key {
        Key(self.0 as u32)
    }
}

fn read(slot: &AtomicU64) -> Entry {
    Entry(slot.load(Relaxed))
}

pub struct Index(Region);

impl Index {
    pub fn new(slots: usize) -> Option<Self> {
        let region = Region::reserve(slots * SLOT_BYTES, 0)?;
        region.commit(0..region.len()).then_some(Self(region))
    }

    #[inline(always)]
    pub fn slots(&self) -> &[AtomicU64] {
        // SAFETY: the region is committed, page-aligned and zeroed, and is only ever seen as atomics.
        unsafe { std::slice::from_raw_parts(self.0.start().cast(), self.0.len() / SLOT_BYTES) }
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.slots().iter().map(read).filter(|entry| !entry.is_vacant()).map(Entry::key)
    }

    /// Adds an entry that is known to be absent, while no other thread writes.
    fn put(&self, entry: Entry) {
        let slots = self.slots();
        let mut at = entry.hash().home(slots.len());
        while !read(&slots[at]).is_vacant() {
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        slots[at].store(entry.0, Relaxed);
    }

    /// The same entries in a table of another size. `None` if cancelled or out of memory.
    pub fn resized(&self, size: usize, pool: Option<&ThreadPool>, control: &Control) -> Option<Self> {
        let new = Self::new(size)?;
        let copy = |(number, stretch): (usize, &[AtomicU64])| {
            if control.is_cancelled() {
                Vec::new()
            } else {
                self.copy_stretch(number * STRETCH, stretch, &new)
            }
        };
        let overflows: Vec<Vec<Entry>> = match pool {
            Some(pool) => pool.install(|| self.slots().par_chunks(STRETCH).enumerate().map(copy).collect()),
            None => self.slots().chunks(STRETCH).enumerate().map(copy).collect(),
        };
        for entry in overflows.into_iter().flatten() {
            new.put(entry);
        }
        (!control.is_cancelled()).then_some(new)
    }

    /// Slots are in order of hash, so the stretch that begins at `start` maps to a stretch of the new
    /// table, which one thread can fill alone. Returns the entries that fall outside it.
    fn copy_stretch(&self, start: usize, stretch: &[AtomicU64], new: &Self) -> Vec<Entry> {
        let size = new.slots().len();
        let scaled = |at: usize| (at as u128 * size as u128 / self.slots().len() as u128) as usize;
        let first = scaled(start);
        let own = &new.slots()[first..scaled(start + stretch.len())];
        // A write first, so that each page faults once, and not once to be read and again to be written.
        for slot in own.iter().step_by(SLOTS_IN_PAGE) {
            slot.store(Entry::VACANT.0, Relaxed);
        }
        let mut overflow = Vec::new();
        let mut occupied = [Entry::VACANT; GATHERED];
        for slots in stretch.chunks(GATHERED) {
            for &entry in gather(slots, &mut occupied, |_| true) {
                let mut at = entry.hash().home(size).wrapping_sub(first);
                while own.get(at).is_some_and(|slot| !read(slot).is_vacant()) {
                    at += 1;
                }
                match own.get(at) {
                    Some(slot) => slot.store(entry.0, Relaxed),
                    None => overflow.push(entry),
                }
            }
        }
        overflow
    }

    /// Removes, in place, the entries that fail `keep`.
    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        let slots = self.slots();
        // No run of entries crosses a vacant slot, so from there each moves only into slots already seen.
        let start = slots.iter().position(|slot| read(slot).is_vacant()).unwrap_or(0);
        let (before, after) = slots.split_at(start);
        let mut buffer = [Entry::VACANT; GATHERED];
        for stretch in after.chunks(GATHERED).chain(before.chunks(GATHERED)) {
            let kept = gather(stretch, &mut buffer, &keep);
            for slot in stretch {
                slot.store(Entry::VACANT.0, Relaxed);
            }
            for &entry in kept {
                self.put(entry);
            }
        }
    }
}

/// The entries that pass `keep`. Each is copied, and counted or not, because no processor could predict
/// a branch on it.
#[inline(always)]
fn gather<'a>(
    slots: &[AtomicU64],
    buffer: &'a mut [Entry; GATHERED],
    keep: impl Fn(Key) -> bool,
) -> &'a [Entry] {
    let mut count = 0;
    for entry in slots.iter().map(read) {
        buffer[count] = entry;
        count += usize::from(!entry.is_vacant() & keep(entry.key()));
    }
    &buffer[..count]
}
