//! The 64×64 cells that the kernel works on: the leaf that is wanted, and a margin round it.
//!
//! ```text
//!     0    16        48   64
//!   0 +-------------------+
//!     |      margin       |
//!  16 |    +---------+    |
//!     |    | centre  |    |
//!  48 |    +---------+    |
//!     |                   |
//!  64 +-------------------+
//! ```
//!
//! The cells at the edge lack neighbours, so they come out wrong, and each generation spreads
//! that one cell inward. After 16 it has used up the margin and not touched the centre. So the
//! edges need no care, and rows that can no longer affect the centre need no computing.

use super::leaf::Leaf;

/// The cells between the block's edge and its centre.
pub const MARGIN: usize = 16;

/// The most generations that one call to the kernel can advance.
pub const MOST_GENERATIONS: usize = MARGIN;

/// Rows are computed in batches, and the last batch may run this far past the end of the block.
pub const SPARE_ROWS: usize = 16;

/// The 64×64 cells that the kernel steps. A block starts on a cache line, which is also the size of the widest vector.
#[repr(align(64))]
pub struct Block {
    /// The cell at (x, y) is bit `x` of `rows[y]`.
    pub rows: [u64; 64 + SPARE_ROWS],
}

impl Block {
    pub const EMPTY: Self = Self { rows: [0; 64 + SPARE_ROWS] };

    /// Takes the whole of 2×2 leaves, which are in reading order.
    #[inline(always)]
    pub fn fill_from_four(&mut self, leaves: [&Leaf; 4]) {
        // These are copies, so that the compiler knows that they do not overlap the rows.
        let [nw, ne, sw, se] = [*leaves[0], *leaves[1], *leaves[2], *leaves[3]];
        for y in 0..32 {
            self.rows[y] = u64::from(nw[y]) | u64::from(ne[y]) << 32;
            self.rows[y + 32] = u64::from(sw[y]) | u64::from(se[y]) << 32;
        }
    }

    /// Takes the middle one of 3×3 leaves, which are in reading order, and a margin from the others.
    #[inline(always)]
    pub fn fill_from_nine(&mut self, leaves: &[&Leaf; 9]) {
        join_three::<MARGIN>(&mut self.rows, &leaves[..3], 32 - MARGIN);
        join_three::<32>(&mut self.rows[MARGIN..], &leaves[3..6], 0);
        join_three::<MARGIN>(&mut self.rows[MARGIN + 32..], &leaves[6..], 0);
    }
}

/// Fills `COUNT` rows from three leaves that lie side by side, starting at their row `top`.
#[inline(always)]
fn join_three<const COUNT: usize>(rows: &mut [u64], leaves: &[&Leaf], top: usize) {
    // These are copies, as in `fill_from_four`.
    let [west, middle, east] = [*leaves[0], *leaves[1], *leaves[2]];
    for (row, y) in rows[..COUNT].iter_mut().zip(top..) {
        let west_margin = u64::from(west[y]) >> (32 - MARGIN);
        let centre = u64::from(middle[y]) << MARGIN;
        let east_margin = u64::from(east[y]) << (MARGIN + 32);
        *row = west_margin | centre | east_margin;
    }
}

/// The first 32 of these rows, without their margins to the west and east.
#[inline(always)]
pub fn centre(rows: &[u64]) -> Leaf {
    let mut leaf = [0; 32];
    for y in 0..32 {
        leaf[y] = (rows[y] >> MARGIN) as u32;
    }
    leaf
}
