//! Building a tree from cells: in reading order, or in any order.

use ahash::AHashMap;

use super::plane::Plane;
use super::store::Builder;
use super::strips::{Run, Strips};
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::kernel::Leaf;

/// Takes runs of cells in reading order, and holds only the 32 rows that it is working on.
pub struct Rows<'a, 'b> {
    builder: &'a mut Builder<'b>,
    strips: Strips,
    /// Each row of the band, as runs of equal 32-cell words.
    band: [Vec<Run<u32>>; 32],
    /// How many more runs the band may take before it must count more memory against the cap.
    allowance: usize,
    reserved: usize,
    y: u128,
    /// The word being filled: its column, its cells, and how many of them are done.
    column: u128,
    word: u64,
    filled: u32,
}

impl<'a, 'b> Rows<'a, 'b> {
    pub fn new(builder: &'a mut Builder<'b>) -> Self {
        let (strips, band) = Default::default();
        Self { builder, strips, band, allowance: 1 << 16, reserved: 0, y: 0, column: 0, word: 0, filled: 0 }
    }

    /// The row that the next cell goes in.
    pub fn row(&self) -> u128 {
        self.y
    }

    /// Adds up to 32 cells, given as the low bits of `cells`.
    #[inline(always)]
    pub fn bits(&mut self, cells: u32, count: u32) -> Result<()> {
        self.word |= u64::from(cells) << self.filled;
        self.filled += count;
        if self.filled >= 32 {
            let full = self.word as u32;
            (self.word, self.filled) = (self.word >> 32, self.filled - 32);
            self.words(full, 1)?;
        }
        Ok(())
    }

    /// Adds any number of equal cells.
    #[inline(always)]
    pub fn run(&mut self, alive: bool, count: u128) -> Result<()> {
        let cells = if alive { u32::MAX } else { 0 };
        let low = |count: u32| cells & ((1u64 << count) - 1) as u32;
        if count <= 32 {
            return self.bits(low(count as u32), count as u32);
        }
        let head = 32 - self.filled;
        self.bits(low(head), head)?;
        let rest = count - u128::from(head);
        self.words(cells, rest / 32)?;
        self.bits(low(rest as u32 % 32), rest as u32 % 32)
    }

    fn words(&mut self, value: u32, count: u128) -> Result<()> {
        let start = self.column;
        self.column += count;
        let row = &mut self.band[self.y as usize % 32];
        let capacity = row.capacity();
        Run { start, end: self.column, value }.append_to(row);
        let taken = row.capacity() - capacity;
        if taken > self.allowance {
            // Twice as much again, for the strips that the band turns into.
            self.reserved += 3 * taken * size_of::<Run<u32>>();
            self.builder.reserve(self.reserved)?;
        } else {
            self.allowance -= taken;
        }
        Ok(())
    }

    /// Moves to the start of the row `count` below.
    #[inline]
    pub fn next_row(&mut self, count: u128) -> Result<()> {
        self.words(self.word as u32, 1)?;
        (self.column, self.word, self.filled) = (0, 0, 0);
        let y = self
            .y
            .checked_add(count)
            .ok_or_else(|| Error::Limit("the pattern has over 2^128 rows".into()))?;
        if y / 32 != self.y / 32 {
            self.end_band()?;
        }
        self.y = y;
        Ok(())
    }

    fn end_band(&mut self) -> Result<()> {
        if self.band.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let mut rows = self.band.each_ref().map(Vec::as_slice);
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < u128::MAX {
            let (mut leaf, mut end) = ([0; 32], u128::MAX);
            for (word, row) in leaf.iter_mut().zip(&mut rows) {
                let (value, change) = Run::seek(row, start);
                (*word, end) = (value, end.min(change));
            }
            Run { start, end, value: self.builder.leaf(&leaf)? }.append_to(&mut runs);
            start = end;
        }
        self.band.iter_mut().for_each(Vec::clear);
        self.strips.push(self.builder, self.y / 32, runs)
    }

    /// `origin` is where the first cell goes.
    pub fn finish(mut self, origin: Point) -> Result<Plane> {
        self.words(self.word as u32, 1)?;
        self.end_band()?;
        if self.reserved > 0 {
            self.builder.reserve(0)?;
        }
        self.strips.finish(self.builder, origin)
    }
}

/// Takes cells in any order.
#[derive(Default)]
pub struct Scatter(AHashMap<[i128; 2], Leaf>);

impl Scatter {
    pub fn set(&mut self, x: i128, y: i128) {
        self.0.entry([x >> 5, y >> 5]).or_default()[y as usize % 32] |= 1 << (x & 31);
    }

    /// The memory in use, with room for the table to double.
    pub fn bytes(&self) -> usize {
        3 * self.0.capacity() * size_of::<([i128; 2], Leaf)>()
    }

    /// `origin` is where the cell (0, 0) goes.
    pub fn finish(self, builder: &mut Builder, origin: &Point) -> Result<Plane> {
        let leaves = self.0.into_iter().map(|(place, leaf)| Ok((place, builder.leaf(&leaf)?)));
        let leaves = leaves.collect::<Result<_>>()?;
        Strips::from_leaves(builder, leaves, origin)
    }
}
