//! Which parts of the arena are free.
//!
//! The arena is handed out in blocks, each holding only nodes or only leaves. A thread takes a
//! block and fills its free slots alone, so threads meet only once in hundreds of nodes.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::node::{Arena, Id, UNIT};

/// A word of a bitmap covers 64 units.
const WORDS: usize = 4;
pub const BLOCK_UNITS: usize = WORDS * 64;
pub const BLOCK_BYTES: usize = BLOCK_UNITS * UNIT;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Node,
    Leaf,
}

impl Kind {
    pub fn units(self) -> usize {
        if self == Self::Leaf { 4 } else { 1 }
    }

    /// The units of a word at which a slot starts.
    fn starts(self) -> u64 {
        if self == Self::Leaf { 0x1111_1111_1111_1111 } else { u64::MAX }
    }
}

/// Why nothing more can be added until every thread has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Index,
    Arena,
}

/// A set of ids: a bit for each unit, and the kind of each block.
#[derive(Clone, Default)]
pub struct Marks {
    words: Vec<u64>,
    kinds: Vec<Kind>,
    /// The units that the members cover.
    pub units: usize,
}

impl Marks {
    /// A set that has only the empty square.
    pub fn new(blocks: usize) -> Self {
        let mut words = vec![0; blocks * WORDS];
        words[0] = 1;
        Self { words, kinds: vec![Kind::Node; blocks], units: 0 }
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        self.words[id.0 as usize / 64] >> (id.0 % 64) & 1 == 1
    }

    /// Returns whether it was new.
    #[inline]
    pub fn insert(&mut self, id: Id, kind: Kind) -> bool {
        let new = !self.contains(id);
        if new {
            self.words[id.0 as usize / 64] |= 1 << (id.0 % 64);
            self.kinds[id.0 as usize / BLOCK_UNITS] = kind;
            self.units += kind.units();
        }
        new
    }

    /// The nodes, without the empty one, in order of address.
    pub fn nodes(&self) -> impl Iterator<Item = Id> {
        let words = self.words.iter().enumerate().skip(WORDS);
        words.filter(|(i, _)| self.kinds[i / WORDS] == Kind::Node).flat_map(|(i, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|rest| *rest != 0).map(move |rest| Id(i as u32 * 64 + rest.trailing_zeros()))
        })
    }

    fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    fn count(&self, block: usize) -> usize {
        (0..WORDS).map(|i| self.word(block * WORDS + i).count_ones() as usize).sum()
    }
}

/// Blocks that threads take in turn.
#[derive(Default)]
struct Queue {
    blocks: Vec<u32>,
    taken: AtomicUsize,
}

impl Queue {
    fn take(&self) -> Option<u32> {
        self.rest().first()?;
        self.blocks.get(self.taken.fetch_add(1, Relaxed)).copied()
    }

    fn rest(&self) -> &[u32] {
        self.blocks.get(self.taken.load(Relaxed)..).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Blocks {
    /// What survived the last collection.
    survivors: Marks,
    /// Blocks with survivors and free slots, by kind.
    partial: [Queue; 2],
    /// Empty blocks that still take memory, and ones given back to the system.
    spare: Queue,
    released: Queue,
    /// Blocks from here on have never been used.
    top: AtomicUsize,
    resident: AtomicUsize,
    /// The slots that are filled, or in a thread's hands.
    claimed: AtomicUsize,
    /// The limits on `resident` and `claimed`.
    pub most_resident: usize,
    pub most_claimed: usize,
}

/// Adds to a counter, unless that takes it past `most`.
fn add_within(counter: &AtomicUsize, amount: usize, most: usize) -> bool {
    counter.fetch_update(Relaxed, Relaxed, |count| Some(count + amount).filter(|sum| *sum <= most)).is_ok()
}

impl Blocks {
    /// Block 0 stays zero, for the empty square.
    pub fn new() -> Self {
        Self { top: 1.into(), resident: 1.into(), ..Self::default() }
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

    /// How many more of a kind would fit.
    pub fn room(&self, kind: Kind) -> usize {
        let slots = BLOCK_UNITS / kind.units();
        let whole = self.spare.rest().len() + self.most_resident.saturating_sub(self.resident());
        let partial = self.partial[kind as usize].rest().iter();
        whole * slots + partial.map(|&block| slots - self.survivors.count(block as usize)).sum::<usize>()
    }

    fn take(&self, kind: Kind) -> Result<u32, Full> {
        let slots = BLOCK_UNITS / kind.units();
        if !add_within(&self.claimed, slots, self.most_claimed) {
            return Err(Full::Index);
        }
        let block = self.partial[kind as usize].take().or_else(|| self.spare.take()).or_else(|| {
            let unused = || self.top.fetch_add(1, Relaxed) as u32;
            add_within(&self.resident, 1, self.most_resident)
                .then(|| self.released.take().unwrap_or_else(unused))
        });
        self.claimed.fetch_sub(block.map_or(slots, |block| self.survivors.count(block as usize)), Relaxed);
        block.ok_or(Full::Arena)
    }

    /// Frees all but `survivors`. Every [`Cursor`] must be reset too.
    pub fn sweep(&mut self, survivors: Marks) {
        let released = self.released.rest().to_vec();
        let (mut partial, mut spare, mut claimed) = ([Vec::new(), Vec::new()], Vec::new(), 0);
        for block in 1..self.top() {
            let (count, kind) = (survivors.count(block), survivors.kinds[block]);
            claimed += count;
            if count == 0 && released.binary_search(&(block as u32)).is_err() {
                spare.push(block as u32);
            } else if count > 0 && count * kind.units() < BLOCK_UNITS {
                partial[kind as usize].push(block as u32);
            }
        }
        let queue = |blocks| Queue { blocks, taken: 0.into() };
        (self.partial, self.spare, self.released) = (partial.map(queue), queue(spare), queue(released));
        (self.survivors, self.claimed) = (survivors, claimed.into());
    }

    /// Gives the empty blocks' memory back to the system.
    pub fn release_spare(&mut self, arena: &Arena) {
        let spare = std::mem::take(&mut self.spare);
        *self.resident.get_mut() -= spare.rest().len();
        let mut blocks = [self.released.rest(), spare.rest()].concat();
        blocks.sort_unstable();
        for run in blocks.chunk_by(|a, b| a + 1 == *b) {
            let start = run[0] as usize * BLOCK_BYTES;
            // SAFETY: these blocks hold nothing live, and a slot is written before it is read.
            unsafe { arena.0.release(start..start + run.len() * BLOCK_BYTES) };
        }
        self.released = Queue { blocks, taken: 0.into() };
    }
}

/// One thread's place in a block of one kind. The fields are atomic only so that the threads'
/// cursors can be kept together; no other thread touches them.
#[derive(Default)]
pub struct Cursor {
    word: AtomicU32,
    free: AtomicU64,
}

impl Cursor {
    /// The next free slot, which stays free until [`advance`](Self::advance).
    #[inline(always)]
    pub fn peek(&self, blocks: &Blocks, kind: Kind) -> Result<Id, Full> {
        if self.free.load(Relaxed) == 0 {
            self.refill(blocks, kind)?;
        }
        Ok(Id(self.word.load(Relaxed) * 64 + self.free.load(Relaxed).trailing_zeros()))
    }

    #[inline(always)]
    pub fn advance(&self) {
        let free = self.free.load(Relaxed);
        self.free.store(free & (free - 1), Relaxed);
    }

    #[cold]
    fn refill(&self, blocks: &Blocks, kind: Kind) -> Result<(), Full> {
        while self.free.load(Relaxed) == 0 {
            let mut word = self.word.load(Relaxed) as usize + 1;
            if word == 1 || word.is_multiple_of(WORDS) {
                word = blocks.take(kind)? as usize * WORDS;
            }
            self.word.store(word as u32, Relaxed);
            self.free.store(kind.starts() & !blocks.survivors.word(word), Relaxed);
        }
        Ok(())
    }
}
