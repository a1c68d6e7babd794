//! A wide, low tile that advances only a few generations at a time, for the thin chaos of a small soup.
//!
//! Its margin is a quarter of a block's, so little of the work is spent there, and few neighbours are disturbed.

use std::ops::Range;

use super::lanes::Lanes;
use crate::geom::{Bounds, Cell};

/// The number of generations that one pass advances a slab, which is also the margin that it needs.
pub const SLAB_GENERATIONS: usize = 4;
const MARGIN: usize = SLAB_GENERATIONS;
/// The number of rows in a slab with its margin.
pub const ROWS: usize = 32;
const OWN_ROWS: usize = ROWS - 2 * MARGIN;
pub const SLAB_WIDTH: i64 = 64 - 2 * MARGIN as i64;
pub const SLAB_HEIGHT: i64 = OWN_ROWS as i64;
const OWN_COLUMNS: u64 = u64::MAX << MARGIN & u64::MAX >> MARGIN;

/// A tile of 56×24 cells. Each row has its cells in the middle bits, with room for the margin at both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Slab([u64; OWN_ROWS]);

#[derive(Clone, Copy, Default)]
pub struct SlabChange {
    /// A bit for each of the 3×3 slabs round this one, in reading order, that can see a cell that has changed.
    pub affected: u32,
    pub population: u32,
}

/// Returns the bits of a slab's row that lie in the columns of `area`.
fn mask_of(area: Bounds) -> u64 {
    let before = |x: i64| (1 << (x.clamp(0, SLAB_WIDTH) as usize + MARGIN)) - 1;
    before(area.columns().end) - before(area.columns().start)
}

fn rows_of(area: Bounds) -> Range<usize> {
    area.rows().start.clamp(0, SLAB_HEIGHT) as usize..area.rows().end.clamp(0, SLAB_HEIGHT) as usize
}

/// Cells and areas are counted from the slab's corner. What an area has outside the slab is passed over.
impl Slab {
    pub fn has_cells_in(&self, area: Bounds) -> bool {
        self.0[rows_of(area)].iter().fold(0, |any, row| any | row) & mask_of(area) != 0
    }

    /// Removes the cells of an area, and returns them.
    pub fn take(&mut self, area: Bounds) -> Self {
        let mut taken = Self::default();
        for y in rows_of(area) {
            taken.0[y] = self.0[y] & mask_of(area);
            self.0[y] ^= taken.0[y];
        }
        taken
    }

    /// Returns the smallest area that holds all the differences from `other`, or `None` if it is wider or higher than
    /// `longest_side` or there are no differences.
    pub fn small_difference(&self, other: &Self, longest_side: i64) -> Option<Bounds> {
        let pairs = || self.0.iter().zip(&other.0);
        let changed = pairs().fold(0, |any, (a, b)| any | (a ^ b)) >> MARGIN;
        let columns = i64::from(changed.trailing_zeros())..i64::from(u64::BITS - changed.leading_zeros());
        if columns.end - columns.start > longest_side {
            return None;
        }
        let top = pairs().position(|(a, b)| a != b)? as i64;
        let bottom = pairs().rposition(|(a, b)| a != b)? as i64;
        (bottom - top < longest_side).then_some(Bounds::of_spans(columns, top..bottom + 1))
    }

    pub fn set(&mut self, Cell { x, y }: Cell) {
        self.0[y as usize] |= 1 << (x as usize + MARGIN);
    }

    pub fn each_cell(&self, mut visit: impl FnMut(Cell)) {
        for (y, mut row) in (0..).zip(self.0) {
            while row != 0 {
                visit(Cell::new(i64::from(row.trailing_zeros()) - MARGIN as i64, y));
                row &= row - 1;
            }
        }
    }

    #[inline(always)]
    pub fn change_from(&self, old: &Self) -> SlabChange {
        let mut top = 0;
        let mut bottom = 0;
        let mut anywhere = 0;
        let mut population = 0;
        for y in 0..MARGIN {
            top |= self.0[y] ^ old.0[y];
            bottom |= self.0[OWN_ROWS - 1 - y] ^ old.0[OWN_ROWS - 1 - y];
        }
        for y in 0..OWN_ROWS {
            anywhere |= self.0[y] ^ old.0[y];
            population += self.0[y].count_ones();
        }
        SlabChange { affected: seen_by(top) | seen_by(anywhere) << 3 | seen_by(bottom) << 6, population }
    }

    /// The middle one of 3×3 slabs, which are in reading order, with a margin from the others.
    #[inline(always)]
    pub(super) fn with_margin<V: Lanes>(around: &[&Self; 9]) -> [u64; ROWS] {
        // Whole vectors are taken from above and below, which may be more than the margin.
        const SPARE: usize = super::lanes::MOST_LANES;
        let mut rows = [0; OWN_ROWS + 2 * SPARE];
        let outside = MARGIN.max(V::LANES);
        join_three::<V>(&mut rows[SPARE - outside..SPARE], &around[..3], OWN_ROWS - outside);
        join_three::<V>(&mut rows[SPARE..SPARE + OWN_ROWS], &around[3..6], 0);
        join_three::<V>(&mut rows[SPARE + OWN_ROWS..][..outside], &around[6..], 0);
        let mut wanted = [0; ROWS];
        wanted.copy_from_slice(&rows[SPARE - MARGIN..][..ROWS]);
        wanted
    }

    #[inline(always)]
    pub(super) fn without_margin(rows: &[u64; ROWS]) -> Self {
        let mut slab = Self([0; OWN_ROWS]);
        for y in 0..OWN_ROWS {
            slab.0[y] = rows[MARGIN + y] & OWN_COLUMNS;
        }
        slab
    }
}

/// A bit for each of three slabs side by side that can see one of these columns of the middle one.
#[inline(always)]
fn seen_by(columns: u64) -> u32 {
    u32::from(columns << SLAB_WIDTH != 0)
        | u32::from(columns != 0) << 1
        | u32::from(columns >> SLAB_WIDTH != 0) << 2
}

/// Fills rows from three slabs that lie side by side, starting at their row `top`.
#[inline(always)]
fn join_three<V: Lanes>(rows: &mut [u64], slabs: &[&Slab], top: usize) {
    for vector in 0..rows.len() / V::LANES {
        let y = vector * V::LANES;
        let west = V::load(&slabs[0].0[top + y..]).shift_right(SLAB_WIDTH as u32);
        let east = V::load(&slabs[2].0[top + y..]).shift_left(SLAB_WIDTH as u32);
        V::load(&slabs[1].0[top + y..]).or(west).or(east).store(&mut rows[y..]);
    }
}
