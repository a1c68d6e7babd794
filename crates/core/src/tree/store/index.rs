//! The hash table that finds a square from its contents.
//!
//! A bucket is one cache line: twelve keys, and a byte of each one's hash. One vector comparison of those
//! *tags* nearly always names the only square worth reading, with no branch. A full bucket spills into the next.
//! Entries are never removed or moved. After a collection, or to grow, a new table is filled from the arena.

#![expect(unsafe_code)]

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use wide::{u8x16, u64x2};

use super::hash::Address;
use super::id::Key;
use super::mark_bits::set_bits;
use super::memory::Reservation;

pub const BUCKET_ENTRIES: usize = 12;
pub const BUCKET_BYTES: usize = size_of::<Bucket>();
const TAGS_IN_WORD: usize = size_of::<u64>();
const BUCKETS_IN_PAGE: usize = 4096 / BUCKET_BYTES;

/// One cache line of the index. Its entries fill in order: a thread takes one by setting its tag, and
/// then stores the key.
#[repr(C, align(64))]
pub struct Bucket {
    tags: [AtomicU64; 2],
    keys: [AtomicU32; BUCKET_ENTRIES],
}

/// A bucket's tags, as they were at one moment.
#[derive(Clone, Copy)]
pub struct Tags(u64x2);

impl Tags {
    /// A bit for each byte that is `tag`.
    #[inline(always)]
    fn equal_to(self, tag: u8) -> u32 {
        bytemuck::cast::<_, u8x16>(self.0).simd_eq(u8x16::splat(tag)).to_bitmask()
    }

    /// The entries that have this tag.
    #[inline(always)]
    pub fn matching(self, tag: u8) -> impl Iterator<Item = usize> {
        set_bits(self.equal_to(tag).into()).map(|entry| entry as usize)
    }

    #[inline(always)]
    pub fn first_vacant(self) -> Option<usize> {
        Some(self.equal_to(0).trailing_zeros() as usize).filter(|entry| *entry < BUCKET_ENTRIES)
    }
}

impl Bucket {
    #[inline(always)]
    pub fn tags(&self) -> Tags {
        Tags(u64x2::from_array([self.tags[0].load(Relaxed), self.tags[1].load(Relaxed)]))
    }

    /// Returns the first key with this tag. If there is none, it returns some other key or the empty square's.
    #[inline(always)]
    pub fn likeliest(&self, tag: u8) -> Key {
        let entry = (self.tags().equal_to(tag) | 1 << (BUCKET_ENTRIES - 1)).trailing_zeros();
        Key(self.keys[entry as usize].load(Acquire))
    }

    /// The key of an entry that has a tag.
    #[inline(always)]
    pub fn key(&self, entry: usize) -> Key {
        loop {
            let key = Key(self.keys[entry].load(Acquire));
            if key != Key::EMPTY {
                return key;
            }
            // Another thread is between its two stores.
            std::thread::yield_now();
        }
    }

    /// Fills the first entry that was vacant in `seen`. Returns false if another thread took it first.
    #[inline(always)]
    pub fn try_add(&self, seen: Tags, entry: usize, (tag, key): (u8, Key), has_company: bool) -> bool {
        let word = entry / TAGS_IN_WORD;
        let [first, second] = seen.0.to_array();
        let old = select_unpredictable(word == 0, first, second);
        let new = old | u64::from(tag) << (entry % TAGS_IN_WORD * 8);
        if !has_company {
            self.tags[word].store(new, Relaxed);
        } else if self.tags[word].compare_exchange(old, new, Relaxed, Relaxed).is_err() {
            return false;
        }
        self.keys[entry].store(key.0, Release);
        true
    }
}

#[inline(always)]
pub fn bucket_after(buckets: &[Bucket], at: usize) -> usize {
    if at + 1 == buckets.len() { 0 } else { at + 1 }
}

pub struct Index(Reservation);

impl Index {
    pub fn new(buckets: usize) -> Option<Self> {
        let reservation = Reservation::reserve(buckets * BUCKET_BYTES, 0)?;
        reservation.commit(0..reservation.len()).then_some(Self(reservation))
    }

    #[inline(always)]
    pub fn buckets(&self) -> &[Bucket] {
        // SAFETY: the reservation is committed, page-aligned and zeroed, and is only ever seen as atomics.
        unsafe { std::slice::from_raw_parts(self.0.start().cast(), self.0.len() / BUCKET_BYTES) }
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// Writes to some buckets of an empty table, so that each page faults once, and not once to be read and
    /// again to be written.
    pub fn touch(buckets: &[Bucket]) {
        for bucket in buckets.iter().step_by(BUCKETS_IN_PAGE) {
            bucket.tags[0].store(0, Relaxed);
        }
    }

    /// Adds a square that is known to be absent.
    #[inline(always)]
    pub fn put(&self, address: Address, key: Key, has_company: bool) {
        let buckets = self.buckets();
        let mut at = address.bucket as usize;
        loop {
            let seen = buckets[at].tags();
            match seen.first_vacant() {
                Some(entry) if buckets[at].try_add(seen, entry, (address.tag, key), has_company) => return,
                Some(_) => {}
                None => at = bucket_after(buckets, at),
            }
        }
    }
}
