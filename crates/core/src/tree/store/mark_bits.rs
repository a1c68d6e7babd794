//! A set of squares, as the collector needs it.

use super::id::{Key, SquareKind, UNIT};

/// A word of the bitmap has a bit for each of this many units.
pub const UNITS_IN_WORD: usize = 64;
/// The number of words of the bitmap that cover one block. The arena is handed out in blocks, each of which holds
/// squares of only one kind.
pub const WORDS_IN_BLOCK: usize = 4;
pub const BLOCK_UNITS: usize = WORDS_IN_BLOCK * UNITS_IN_WORD;
pub const BLOCK_BYTES: usize = BLOCK_UNITS * UNIT;

/// A bit for each unit at which a member starts, and the kind of each block that has members.
#[derive(Clone, Default)]
pub struct MarkBits {
    words: Vec<u64>,
    kinds: Vec<SquareKind>,
    units: usize,
}

impl MarkBits {
    /// A set that has only the empty square.
    pub fn new(blocks: usize) -> Self {
        let mut words = vec![0; blocks * WORDS_IN_BLOCK];
        words[0] = 1;
        Self { words, kinds: vec![SquareKind::Node; blocks], units: 0 }
    }

    /// The units that the members cover.
    pub fn units(&self) -> usize {
        self.units
    }

    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        let unit = key.unit();
        self.words[unit / UNITS_IN_WORD] >> (unit % UNITS_IN_WORD) & 1 == 1
    }

    /// Adds a square to the set, and returns whether it was new.
    #[inline]
    pub fn insert(&mut self, key: Key) -> bool {
        if self.contains(key) {
            return false;
        }
        let unit = key.unit();
        self.words[unit / UNITS_IN_WORD] |= 1 << (unit % UNITS_IN_WORD);
        self.kinds[unit / BLOCK_UNITS] = key.kind();
        self.units += key.kind().units();
        true
    }

    /// How many blocks the set has room for.
    pub fn blocks(&self) -> usize {
        self.kinds.len()
    }

    /// Returns a copy of the set that has room for `blocks` blocks.
    pub fn widened(&self, blocks: usize) -> Self {
        let mut wider = Self::new(blocks);
        wider.words[..self.words.len()].copy_from_slice(&self.words);
        wider.kinds[..self.kinds.len()].copy_from_slice(&self.kinds);
        wider.units = self.units;
        wider
    }

    /// Adds the squares that start at the set bits of one word of the bitmap.
    pub fn insert_word(&mut self, number: usize, bits: u64, kind: SquareKind) {
        self.units += (bits & !self.words[number]).count_ones() as usize * kind.units();
        self.words[number] |= bits;
        self.kinds[number / WORDS_IN_BLOCK] = kind;
    }

    /// The members in one block, in order of address.
    #[inline(always)]
    pub fn in_block(&self, block: usize) -> impl Iterator<Item = Key> {
        let kind = self.kinds[block];
        (block * WORDS_IN_BLOCK..(block + 1) * WORDS_IN_BLOCK).flat_map(move |number| {
            let first_unit = (number * UNITS_IN_WORD) as u32;
            set_bits(self.words[number]).map(move |bit| Key::at(first_unit + bit, kind))
        })
    }

    /// One word of the bitmap. Blocks that are newer than the set have no members.
    pub fn word(&self, number: usize) -> u64 {
        self.words.get(number).copied().unwrap_or(0)
    }

    pub fn count_in(&self, block: usize) -> usize {
        (0..WORDS_IN_BLOCK).map(|i| self.word(block * WORDS_IN_BLOCK + i).count_ones() as usize).sum()
    }

    pub fn kind_of(&self, block: usize) -> SquareKind {
        self.kinds[block]
    }
}

#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}
