//! Taking a rule over all the rows, so that the sum of each is worked out only once.

use std::ops::Range;

use super::block::{MARGIN, MOST_GENERATIONS, centre};
use super::counting::CountingRule;
use super::lanes::{Lanes, Row};
use super::leaf::{Leaf, Traced};
use super::slab::{self, SLAB_GENERATIONS};

/// In this many last generations, only this many rows of the margin can still affect the centre. That leaves 48 rows,
/// which fill whole vectors on every back end.
const LATE_MARGIN: usize = 8;
const LATE_ROWS: Range<usize> = MARGIN - LATE_MARGIN..MARGIN + 32 + LATE_MARGIN;

/// What lies above and below the rows of a sweep.
pub trait Surroundings<V> {
    /// The rows just outside, in every lane, at an even or an odd generation.
    fn outside(&self, parity: usize) -> [Row<V>; 2];

    /// Receives the first and the last vector of each new generation.
    fn watch(&mut self, parity: usize, ends: [V; 2]);
}

/// Surroundings of empty space. The real surroundings may not be empty, but the error spoils only the margin.
pub struct Void;

impl<V: Lanes> Surroundings<V> for Void {
    #[inline(always)]
    fn outside(&self, _: usize) -> [Row<V>; 2] {
        [Row::new(V::splat(0)); 2]
    }

    #[inline(always)]
    fn watch(&mut self, _: usize, _: [V; 2]) {}
}

/// A rule that can take vectors of rows through some generations.
pub trait Sweep {
    /// Takes the vectors through `generations`, with the two `rules` taking turns. Each lane has a run of consecutive
    /// rows. With 4 lanes and 3 vectors, the rows would be:
    ///
    /// ```text
    /// above vector 0   -1   2   5   8    vector 2, with its lanes moved
    /// vector 0          0   3   6   9
    /// vector 1          1   4   7  10
    /// vector 2          2   5   8  11
    /// below vector 2    3   6   9  12    vector 0, with its lanes moved
    /// ```
    ///
    /// So the rows above and below a vector are simply the vectors before and after it, and lanes
    /// move only at the two ends.
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        vectors: [V; COUNT],
        generations: Range<usize>,
        surroundings: &mut impl Surroundings<V>,
    ) -> [V; COUNT];
}

/// Takes all 64 rows of a block through `generations`, which end by the 16th, and returns its centre.
///
/// The early generations are run on all the rows, and the last eight on the middle 48.
#[inline(always)]
pub fn advance<V: Lanes, R: Sweep, const OF_64: usize, const OF_48: usize>(
    rules: [&R; 2],
    rows: [V; OF_64],
    generations: Range<usize>,
) -> Leaf {
    const { assert!(OF_64 * V::LANES == 64 && OF_48 * V::LANES == 48) };
    let first_late = generations.end.saturating_sub(LATE_MARGIN).max(generations.start);
    let mut after_early = [0; 64];
    let early = R::advance_vectors(rules, rows, generations.start..first_late, &mut Void);
    V::store_transposed(&early, &mut after_early);
    advance_late::<V, R, OF_48>(rules, &after_early, first_late..generations.end)
}

/// Does what [`advance`] does, for a block that is not yet in vectors.
#[inline(always)]
pub fn advance_block<V: Lanes, R: Sweep, const OF_64: usize, const OF_48: usize>(
    rules: [&R; 2],
    rows: &[u64],
    generations: usize,
) -> Leaf {
    if generations <= LATE_MARGIN {
        return advance_late::<V, R, OF_48>(rules, rows, 0..generations);
    }
    advance::<V, R, OF_64, OF_48>(rules, V::load_transposed(rows), 0..generations)
}

#[inline(always)]
fn advance_late<V: Lanes, R: Sweep, const OF_48: usize>(
    rules: [&R; 2],
    rows: &[u64],
    generations: Range<usize>,
) -> Leaf {
    let late =
        R::advance_vectors(rules, V::load_transposed::<OF_48>(&rows[LATE_ROWS]), generations, &mut Void);
    let mut after_late = [0; 48];
    V::store_transposed(&late, &mut after_late);
    centre(&after_late[LATE_MARGIN..])
}

/// Steps the vectors as [`Sweep::advance_vectors`] does, and adds the cells from before each generation to `trail`.
#[inline(always)]
pub fn trace_vectors<V: Lanes, R: Sweep, const COUNT: usize>(
    rule: &R,
    mut vectors: [V; COUNT],
    generations: Range<usize>,
    surroundings: &mut impl Surroundings<V>,
    trail: &mut [V; COUNT],
) -> [V; COUNT] {
    for generation in generations {
        for i in 0..COUNT {
            trail[i] = trail[i].or(vectors[i]);
        }
        vectors = R::advance_vectors([rule; 2], vectors, generation..generation + 1, surroundings);
    }
    vectors
}

/// Adds the live cells of the vectors to the rows at the start of `rows`.
#[inline(always)]
pub fn add_to_rows<V: Lanes, const COUNT: usize>(vectors: &[V; COUNT], rows: &mut [u64]) {
    let mut added = [0; 64];
    V::store_transposed(vectors, &mut added);
    for y in 0..COUNT * V::LANES {
        rows[y] |= added[y];
    }
}

/// Takes a block from the generation `first` to the 16th, as [`advance`] does, and returns its centre with its trail.
/// `trail` is the trail so far.
#[inline(always)]
pub fn trace<V: Lanes, R: Sweep, const OF_64: usize, const OF_48: usize>(
    rule: &R,
    rows: [V; OF_64],
    first: usize,
    trail: [u64; 64],
) -> Traced {
    const FIRST_LATE: usize = MOST_GENERATIONS - LATE_MARGIN;
    let mut early_trail = V::load_transposed::<OF_64>(&trail);
    let early = trace_vectors(rule, rows, first..FIRST_LATE, &mut Void, &mut early_trail);
    let mut rows = [0; 64];
    let mut trail = [0; 64];
    V::store_transposed(&early, &mut rows);
    V::store_transposed(&early_trail, &mut trail);

    let late = V::load_transposed::<OF_48>(&rows[LATE_ROWS]);
    let mut late_trail = V::load_transposed::<OF_48>(&trail[LATE_ROWS]);
    let late = trace_vectors(rule, late, FIRST_LATE..MOST_GENERATIONS, &mut Void, &mut late_trail);
    V::store_transposed(&late, &mut rows);
    V::store_transposed(&late_trail, &mut trail);
    Traced { leaf: centre(&rows[LATE_MARGIN..]), trail: centre(&trail[LATE_MARGIN..]) }
}

#[inline(always)]
pub fn advance_slab<V: Lanes, R: Sweep, const OF_32: usize>(rule: &R, rows: &mut [u64; slab::ROWS]) {
    const { assert!(OF_32 * V::LANES == slab::ROWS) };
    let vectors = V::load_transposed::<OF_32>(rows);
    V::store_transposed(&R::advance_vectors([rule; 2], vectors, 0..SLAB_GENERATIONS, &mut Void), rows);
}

impl<R: CountingRule> Sweep for R {
    #[inline(always)]
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        mut vectors: [V; COUNT],
        generations: Range<usize>,
        surroundings: &mut impl Surroundings<V>,
    ) -> [V; COUNT] {
        const { assert!(COUNT.is_multiple_of(2)) };
        for generation in generations {
            let rule = rules[generation % 2];
            let [over, under] = surroundings.outside(generation % 2);
            let first = Row::new(vectors[0]);
            let last = Row::new(vectors[COUNT - 1]);
            let below_last = first.sum.next_lane(under.sum);

            let mut above = last.sum.previous_lane(over.sum);
            let mut upper = first;
            for pair in 0..COUNT / 2 - 1 {
                let i = 2 * pair;
                let lower = Row::new(vectors[i + 1]);
                let below = Row::new(vectors[i + 2]);
                [vectors[i], vectors[i + 1]] = rule.next_two(above, [&upper, &lower], below.sum);
                above = lower.sum;
                upper = below;
            }
            [vectors[COUNT - 2], vectors[COUNT - 1]] = rule.next_two(above, [&upper, &last], below_last);
            surroundings.watch((generation + 1) % 2, [vectors[0], vectors[COUNT - 1]]);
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
    let side_by_side = &around[top / 32 * 3..];
    let y = top % 32;
    let cells = V::load_halves(&side_by_side[1][y..]);
    // The first and last columns have their outer neighbours in the leaves on either side.
    let west = cells.halves_left(1).or(V::load_halves(&side_by_side[0][y..]).halves_right(31));
    let east = cells.halves_right(1).or(V::load_halves(&side_by_side[2][y..]).halves_left(31));
    Row::between(west, cells, east)
}
