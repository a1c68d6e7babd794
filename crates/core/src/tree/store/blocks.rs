//! Which parts of the arena are free.
//!
//! A thread takes a whole block and fills its free slots alone, so threads meet only once in hundreds
//! of nodes.

#![expect(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use super::id::{Key, SquareKind};
use super::mark_bits::{BLOCK_BYTES, BLOCK_UNITS, MarkBits, UNITS_IN_WORD, WORDS_IN_BLOCK};
use super::memory::Reservation;

/// Why nothing more can be added until every thread has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Index,
    Arena,
}

/// Blocks that threads take in turn.
#[derive(Default)]
struct Queue {
    blocks: Vec<u32>,
    taken: AtomicUsize,
}

impl Queue {
    fn new(blocks: Vec<u32>) -> Self {
        Self { blocks, taken: AtomicUsize::new(0) }
    }

    fn take(&self) -> Option<u32> {
        // Looking first spares the threads a write to a shared line once the queue is empty.
        if self.rest().is_empty() {
            return None;
        }
        self.blocks.get(self.taken.fetch_add(1, Relaxed)).copied()
    }

    fn rest(&self) -> &[u32] {
        self.blocks.get(self.taken.load(Relaxed)..).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Blocks {
    /// What survived the last collection.
    survivors: MarkBits,
    /// The blocks that have both survivors and free slots, for each kind of square.
    partly_used: [Queue; SquareKind::COUNT],
    /// Empty blocks that still take memory.
    spare: Queue,
    /// Empty blocks whose memory has been given back to the system, in order.
    released: Queue,
    /// Blocks from here on have never been used.
    top: AtomicUsize,
    /// How many blocks take memory. It is shared so that it can be read during a job.
    pub resident: Arc<AtomicUsize>,
    /// How many slots are filled, or in a thread's hands.
    claimed: AtomicUsize,
    pub most_resident: usize,
    pub most_claimed: usize,
}

/// Adds to a counter, unless that takes it past `most`.
fn add_within(counter: &AtomicUsize, amount: usize, most: usize) -> bool {
    let added = |count: usize| Some(count + amount).filter(|sum| *sum <= most);
    counter.fetch_update(Relaxed, Relaxed, added).is_ok()
}

fn slots_in_block(kind: SquareKind) -> usize {
    BLOCK_UNITS / kind.units()
}

/// A bit for each unit of a word at which a slot starts: every one for nodes, fewer for leaves.
fn slot_starts(kind: SquareKind) -> u64 {
    u64::MAX / ((1 << kind.units()) - 1)
}

impl Blocks {
    /// Makes the blocks of an empty arena. Block 0 is never handed out: it stays zero, for the empty square.
    pub fn new() -> Self {
        Self { top: 1.into(), resident: Arc::new(1.into()), ..Self::default() }
    }

    pub fn top(&self) -> usize {
        self.top.load(Relaxed)
    }

    pub fn resident(&self) -> usize {
        self.resident.load(Relaxed)
    }

    pub fn claimed(&self) -> usize {
        self.claimed.load(Relaxed)
    }

    /// The squares that were there before any [`Cursor`] had a block.
    pub fn survivors(&self) -> MarkBits {
        self.survivors.widened(self.top())
    }

    /// How many more squares of this kind would fit.
    pub fn room(&self, kind: SquareKind) -> usize {
        let slots = slots_in_block(kind);
        let empty_blocks = self.spare.rest().len() + self.most_resident.saturating_sub(self.resident());
        let partly_used = self.partly_used[kind as usize].rest().iter();
        let gaps: usize = partly_used.map(|&block| slots - self.survivors.count_in(block as usize)).sum();
        empty_blocks * slots + gaps
    }

    /// A block for one thread to fill.
    fn take(&self, kind: SquareKind, reservation: &Reservation) -> Result<u32, Full> {
        let slots = slots_in_block(kind);
        if !add_within(&self.claimed, slots, self.most_claimed) {
            return Err(Full::Index);
        }
        let resident = self.partly_used[kind as usize].take().or_else(|| self.spare.take());
        let Some(block) = resident.or_else(|| self.take_new_memory(reservation)) else {
            self.claimed.fetch_sub(slots, Relaxed);
            return Err(Full::Arena);
        };
        // Its survivors were counted already.
        self.claimed.fetch_sub(self.survivors.count_in(block as usize), Relaxed);
        Ok(block)
    }

    fn take_new_memory(&self, reservation: &Reservation) -> Option<u32> {
        if !add_within(&self.resident, 1, self.most_resident) {
            return None;
        }
        let block = self.released.take().unwrap_or_else(|| self.top.fetch_add(1, Relaxed) as u32);
        let start = block as usize * BLOCK_BYTES;
        // A block that the system refuses is counted as resident, and is tried again after a collection.
        reservation.commit(start..start + BLOCK_BYTES).then_some(block)
    }

    /// Frees every square but `survivors`. The caller must reset every [`Cursor`] too.
    pub fn sweep(&mut self, survivors: MarkBits, reservation: &Reservation) {
        let released = self.released.rest().to_vec();
        let mut partly_used = [const { Vec::new() }; SquareKind::COUNT];
        let mut spare = Vec::new();
        let mut claimed = 0;
        for block in 1..self.top() {
            let count = survivors.count_in(block);
            let kind = survivors.kind_of(block);
            claimed += count;
            if count > 0 {
                if count < slots_in_block(kind) {
                    partly_used[kind as usize].push(block as u32);
                }
            } else if released.binary_search(&(block as u32)).is_err()
                && reservation.commit(block * BLOCK_BYTES..(block + 1) * BLOCK_BYTES)
            {
                spare.push(block as u32);
            }
        }
        self.partly_used = partly_used.map(Queue::new);
        self.spare = Queue::new(spare);
        self.released = Queue::new(released);
        self.survivors = survivors;
        self.claimed = claimed.into();
    }

    /// Gives the empty blocks' memory back to the system.
    ///
    /// # Safety
    /// `reservation` must be the arena that these blocks are of.
    pub unsafe fn release_spare(&mut self, reservation: &Reservation) {
        let spare = std::mem::take(&mut self.spare);
        self.resident.fetch_sub(spare.rest().len(), Relaxed);
        let mut blocks = [self.released.rest(), spare.rest()].concat();
        blocks.sort_unstable();
        for run in blocks.chunk_by(|a, b| a + 1 == *b) {
            let start = run[0] as usize * BLOCK_BYTES;
            // SAFETY: these blocks hold nothing live, and each is committed and written before it is read.
            unsafe { reservation.release(start..start + run.len() * BLOCK_BYTES) };
        }
        self.released = Queue::new(blocks);
    }
}

/// One thread's place in a block of one kind. The fields are atomic only so that the threads' cursors
/// can be kept together; no other thread touches them.
#[derive(Default)]
pub(super) struct Cursor {
    /// The word of the bitmap that the cursor is at, or 0 before it has a block.
    word: AtomicU32,
    /// A bit for each free slot in the current word.
    free: AtomicU64,
    /// The blocks that this cursor has had. All but the last are full.
    taken: Mutex<Vec<u32>>,
}

impl Cursor {
    /// The next free slot, which stays free until [`advance`](Self::advance).
    #[inline(always)]
    pub fn peek(&self, blocks: &Blocks, reservation: &Reservation, kind: SquareKind) -> Result<Key, Full> {
        if self.free.load(Relaxed) == 0 {
            self.refill(blocks, reservation, kind)?;
        }
        let first_unit = self.word.load(Relaxed) * UNITS_IN_WORD as u32;
        Ok(Key::at(first_unit + self.free.load(Relaxed).trailing_zeros(), kind))
    }

    #[inline(always)]
    pub fn advance(&self) {
        let free = self.free.load(Relaxed);
        self.free.store(free & (free - 1), Relaxed);
    }

    /// Adds to `squares` every square that this cursor has placed.
    pub fn add_to(&self, squares: &mut MarkBits, kind: SquareKind) {
        let current = self.word.load(Relaxed) as usize;
        for &block in self.taken.lock().iter() {
            let first = block as usize * WORDS_IN_BLOCK;
            for word in first..first + WORDS_IN_BLOCK {
                let free = if word == current { self.free.load(Relaxed) } else { 0 };
                squares.insert_word(word, slot_starts(kind) & !free, kind);
                if word == current {
                    break;
                }
            }
        }
    }

    #[cold]
    fn refill(&self, blocks: &Blocks, reservation: &Reservation, kind: SquareKind) -> Result<(), Full> {
        while self.free.load(Relaxed) == 0 {
            let last = self.word.load(Relaxed) as usize;
            let mut word = last + 1;
            if last == 0 || word.is_multiple_of(WORDS_IN_BLOCK) {
                let block = blocks.take(kind, reservation)?;
                self.taken.lock().push(block);
                word = block as usize * WORDS_IN_BLOCK;
            }
            self.word.store(word as u32, Relaxed);
            self.free.store(slot_starts(kind) & !blocks.survivors.word(word), Relaxed);
        }
        Ok(())
    }
}
