//! Taking a rule over all the rows, so that the sum of each is worked out only once.

use std::ops::Range;

use super::block::{Block, MARGIN, centre};
use super::counting::CountingRule;
use super::lanes::{Lanes, Row};
use super::leaf::Leaf;

/// With this many generations to go, only this much of the margin can still affect the centre.
/// That leaves 48 rows, which fill whole vectors on every back end.
const LATE_MARGIN: usize = 8;
const LATE_ROWS: Range<usize> = MARGIN - LATE_MARGIN..MARGIN + 32 + LATE_MARGIN;

/// A rule that can take vectors of rows through some generations.
pub trait Sweep {
    /// `rules` take turns. Each lane has a run of consecutive rows. With 4 lanes and 3 vectors, they would be:
    ///
    /// ```text
    /// above vector 0   11   2   5   8    vector 2, with its lanes moved
    /// vector 0          0   3   6   9
    /// vector 1          1   4   7  10
    /// vector 2          2   5   8  11
    /// below vector 2    3   6   9   0    vector 0, with its lanes moved
    /// ```
    ///
    /// So the rows above and below a vector are simply the vectors before and after it, and lanes
    /// move only at the two ends. The top and bottom rows meet, which spoils only the margin.
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        vectors: [V; COUNT],
        generations: Range<usize>,
    ) -> [V; COUNT];
}

/// The centre of a block, up to 16 generations on. `rules` take turns, starting with the first.
///
/// The early generations are run on all 64 rows, which take `EARLY_VECTORS` vectors, and the last
/// eight on the middle 48, which take `LATE_VECTORS`.
#[inline(always)]
pub fn advance<V: Lanes, R: Sweep, const EARLY_VECTORS: usize, const LATE_VECTORS: usize>(
    rules: [&R; 2],
    block: &Block,
    generations: usize,
) -> Leaf {
    const { assert!(EARLY_VECTORS * V::LANES == 64 && LATE_VECTORS * V::LANES == 48) };
    let early = generations.saturating_sub(LATE_MARGIN);
    let mut after_early = [0; 64];
    if early > 0 {
        advance_rows::<V, R, EARLY_VECTORS>(rules, &block.rows, &mut after_early, 0..early);
    } else {
        after_early[LATE_ROWS].copy_from_slice(&block.rows[LATE_ROWS]);
    }
    let mut after_late = [0; 48];
    advance_rows::<V, R, LATE_VECTORS>(rules, &after_early[LATE_ROWS], &mut after_late, early..generations);
    centre(&after_late[LATE_MARGIN..])
}

/// Runs some generations on as many rows as `COUNT` vectors hold.
#[inline(always)]
fn advance_rows<V: Lanes, R: Sweep, const COUNT: usize>(
    rules: [&R; 2],
    from: &[u64],
    to: &mut [u64],
    generations: Range<usize>,
) {
    let vectors = R::advance_vectors(rules, V::load_transposed::<COUNT>(from), generations);
    V::store_transposed(&vectors, to);
}

impl<R: CountingRule> Sweep for R {
    #[inline(always)]
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        mut vectors: [V; COUNT],
        generations: Range<usize>,
    ) -> [V; COUNT] {
        for generation in generations {
            let rule = rules[generation % 2];
            let first = Row::new(vectors[0]);
            let last = Row::new(vectors[COUNT - 1]);
            let above_first = last.sum.previous_lane(last.sum);
            let below_last = first.sum.next_lane(first.sum);

            let mut above = above_first;
            let mut row = first;
            for i in 0..COUNT - 2 {
                let below = Row::new(vectors[i + 1]);
                vectors[i] = rule.next(above, &row, below.sum);
                above = row.sum;
                row = below;
            }
            vectors[COUNT - 2] = rule.next(above, &row, last.sum);
            vectors[COUNT - 1] = rule.next(row.sum, &last, below_last);
        }
        vectors
    }
}

/// The middle one of 3×3 leaves, one generation on.
///
/// Building a block would cost more than the generation does, so this works on the leaves as they
/// are stored, with a row in each half of a lane.
#[inline(always)]
pub fn advance_once<V: Lanes, R: CountingRule>(rule: &R, around: &[&Leaf; 9]) -> Leaf {
    let rows_per_vector = 2 * V::LANES;
    let mut next = [0u64; 16];
    let mut before = middle_rows::<V>(around, 32 - rows_per_vector);
    let mut row = middle_rows::<V>(around, 32);
    for i in 0..32 / rows_per_vector {
        let after = middle_rows::<V>(around, 32 + (i + 1) * rows_per_vector);
        let above = row.sum.previous_half(before.sum);
        let below = row.sum.next_half(after.sum);
        rule.next(above, &row, below).store(&mut next[i * V::LANES..]);
        before = row;
        row = after;
    }
    bytemuck::cast(next)
}

/// A vector of rows from the middle column of 3×3 leaves. `top` counts from the top of all nine.
#[inline(always)]
fn middle_rows<V: Lanes>(around: &[&Leaf; 9], top: usize) -> Row<V> {
    // These are in both halves of a lane.
    const FIRST_COLUMN: u64 = 0x0000_0001_0000_0001;
    const LAST_COLUMN: u64 = FIRST_COLUMN << 31;

    let side_by_side = &around[top / 32 * 3..];
    let y = top % 32;
    let cells = V::load_halves(&side_by_side[1][y..]);
    // The first and last columns have their outer neighbours in the leaves on either side.
    let from_west_leaf = V::load_halves(&side_by_side[0][y..]).shift_right(31);
    let west = V::splat(FIRST_COLUMN).select(from_west_leaf, cells.west());
    let from_east_leaf = V::load_halves(&side_by_side[2][y..]).shift_left(31);
    let east = V::splat(LAST_COLUMN).select(from_east_leaf, cells.east());
    Row::between(west, cells, east)
}
