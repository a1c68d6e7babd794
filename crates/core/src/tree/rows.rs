//! Building a tree from cells: in reading order, or in any order.

use ahash::AHashMap;

use super::byte_leaf::BYTE_LEAF_SIDE;
use super::layout::Layout;
use super::leaf::{LEAF_LEVEL, LEAF_SIDE};
use super::plane::Plane;
use super::store::{Builder, Id};
use super::strips::{Run, Strips};
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::kernel::Leaf;

/// Cells are gathered in words of this many bits: a row of a leaf of bits, or half a row of a leaf of bytes.
const WORD: u32 = LEAF_SIDE as u32;
/// A band may hold this many runs before its memory is counted against the cap.
const UNCOUNTED_RUNS: usize = 1 << 16;
/// A run in the band is counted this many times over, for the strips that the band turns into.
const COPIES_OF_A_RUN: usize = 3;

/// Takes runs of cells in reading order, and holds only the *band* of rows, one leaf high, that it is working on.
pub struct Rows<'a, 's> {
    builder: &'a mut Builder<'s>,
    layout: Layout,
    strips: Strips<'s>,
    /// Each row of the band, as runs of equal words.
    band: [Vec<Run<u32>>; LEAF_SIDE],
    /// How many more runs the band may take before it must count more memory against the cap.
    allowance: usize,
    reserved_bytes: usize,
    y: u128,
    /// The word being filled: its column, its cells, and how many of its bits are done.
    column: u128,
    word: u64,
    filled: u32,
}

impl<'a, 's> Rows<'a, 's> {
    pub fn new(builder: &'a mut Builder<'s>, layout: Layout) -> Self {
        Self {
            builder,
            layout,
            strips: Strips::new(layout, layout.leaf_level()),
            band: Default::default(),
            allowance: UNCOUNTED_RUNS,
            reserved_bytes: 0,
            y: 0,
            column: 0,
            word: 0,
            filled: 0,
        }
    }

    /// The row that the next cell goes in.
    pub fn row(&self) -> u128 {
        self.y
    }

    /// Adds `count` cells to a tree of bits, taking them from the low bits of `cells`.
    #[inline(always)]
    pub fn bits(&mut self, cells: u32, count: u32) -> Result<()> {
        self.word |= u64::from(cells) << self.filled;
        self.filled += count;
        if self.filled >= WORD {
            let full = self.word as u32;
            self.word >>= WORD;
            self.filled -= WORD;
            self.add_words(full, 1)?;
        }
        Ok(())
    }

    /// Adds any number of equal cells.
    #[inline(always)]
    pub fn run(&mut self, state: u8, cells: u128) -> Result<()> {
        let (whole_word, count) = match self.layout {
            Layout::Bits => (if state == 0 { 0 } else { u32::MAX }, cells),
            Layout::Bytes => (u32::from_ne_bytes([state; 4]), cells * u128::from(u8::BITS)),
        };
        let first_cells = |count: u32| whole_word & ((1u64 << count) - 1) as u32;
        if count <= WORD.into() {
            return self.bits(first_cells(count as u32), count as u32);
        }
        let head = WORD - self.filled;
        self.bits(first_cells(head), head)?;
        let rest = count - u128::from(head);
        self.add_words(whole_word, rest / u128::from(WORD))?;
        let tail = rest as u32 % WORD;
        self.bits(first_cells(tail), tail)
    }

    fn add_words(&mut self, value: u32, count: u128) -> Result<()> {
        let start = self.column;
        self.column += count;
        let row = &mut self.band[self.y as usize % (1 << self.layout.leaf_level())];
        let capacity = row.capacity();
        Run { start, end: self.column, value }.append_to(row);
        let growth = row.capacity() - capacity;
        if growth > self.allowance {
            self.reserved_bytes += COPIES_OF_A_RUN * growth * size_of::<Run<u32>>();
            self.builder.reserve(self.reserved_bytes)?;
        } else {
            self.allowance -= growth;
        }
        Ok(())
    }

    /// Moves to the start of the row `count` below.
    #[inline]
    pub fn next_row(&mut self, count: u128) -> Result<()> {
        self.add_words(self.word as u32, 1)?;
        self.column = 0;
        self.word = 0;
        self.filled = 0;
        let Some(y) = self.y.checked_add(count) else {
            return Err(Error::Limit("the pattern has over 2^128 rows".into()));
        };
        if (y ^ self.y) >> self.layout.leaf_level() != 0 {
            self.end_band()?;
        }
        self.y = y;
        Ok(())
    }

    /// Turns the band into a strip of leaves. A new leaf starts wherever any of its rows changes.
    fn end_band(&mut self) -> Result<()> {
        if self.band.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let leaves = match self.layout {
            Layout::Bits => self.leaves_of_bits()?,
            Layout::Bytes => self.leaves_of_bytes()?,
        };
        for row in &mut self.band {
            row.clear();
        }
        self.strips.push(self.builder, self.y >> self.layout.leaf_level(), leaves)
    }

    fn leaves_of_bits(&mut self) -> Result<Vec<Run<Id<'s>>>> {
        let mut rows = self.band.each_ref().map(Vec::as_slice);
        let mut leaves = Vec::new();
        let mut start = 0;
        while start < u128::MAX {
            let mut leaf = [0; LEAF_SIDE];
            let mut end = u128::MAX;
            for (word, row) in leaf.iter_mut().zip(&mut rows) {
                let (value, next_change) = Run::seek(row, start);
                *word = value;
                end = end.min(next_change);
            }
            Run { start, end, value: self.builder.leaf(&leaf)? }.append_to(&mut leaves);
            start = end;
        }
        Ok(leaves)
    }

    fn leaves_of_bytes(&mut self) -> Result<Vec<Run<Id<'s>>>> {
        let mut rows = self.band.each_ref().map(Vec::as_slice);
        let mut leaves = Vec::new();
        let mut start = 0;
        while start < u128::MAX / 2 {
            let mut leaf = [0; BYTE_LEAF_SIDE];
            let mut first_change = u128::MAX;
            for (cells, row) in leaf.iter_mut().zip(&mut rows) {
                let (west, next_change) = Run::seek(row, start * 2);
                let (east, _) = Run::seek(row, start * 2 + 1);
                *cells = u64::from(west) | u64::from(east) << WORD;
                first_change = first_change.min(next_change);
            }
            let end = (first_change / 2).max(start + 1);
            Run { start, end, value: self.builder.byte_leaf(&leaf)? }.append_to(&mut leaves);
            start = end;
        }
        Ok(leaves)
    }

    /// Returns the finished tree, with its first cell at `origin`.
    pub fn finish(mut self, origin: Point) -> Result<Plane> {
        self.add_words(self.word as u32, 1)?;
        self.end_band()?;
        if self.reserved_bytes > 0 {
            self.builder.reserve(0)?;
        }
        self.strips.finish(self.builder, origin)
    }
}

/// Builds a tree of bits from cells that come in any order.
#[derive(Default)]
pub struct Scatter {
    /// The leaves so far, by their column and row.
    leaves: AHashMap<[i128; 2], Leaf>,
}

impl Scatter {
    pub fn set(&mut self, x: i128, y: i128) {
        let leaf = self.leaves.entry([x >> LEAF_LEVEL, y >> LEAF_LEVEL]).or_default();
        leaf[y as usize % LEAF_SIDE] |= 1 << (x as usize % LEAF_SIDE);
    }

    /// The memory in use, with room for the table to double.
    pub fn bytes(&self) -> usize {
        3 * self.leaves.capacity() * size_of::<([i128; 2], Leaf)>()
    }

    /// Returns the finished tree, with the cell (0, 0) at `origin`.
    pub fn finish(self, builder: &mut Builder, origin: &Point) -> Result<Plane> {
        let mut leaves = Vec::with_capacity(self.leaves.len());
        for (place, leaf) in self.leaves {
            leaves.push((place, builder.leaf(&leaf)?));
        }
        Strips::new(Layout::Bits, LEAF_LEVEL).gather(builder, leaves, origin)
    }
}
