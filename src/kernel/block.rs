//! The kernel proper, written once for every back end: 64×64 cells in, the centre 32×32 out.
//!
//! Each generation spoils one more ring of cells at the block's edge, and after 16 the damage
//! just fails to reach the centre. So the edges need no care, and rows that can no longer
//! reach the centre need no computing.

use super::circuit::{Diagram, Summed};
use super::lanes::{Lanes, MOST_LANES, Row};
use super::{Change, Leaf, MOST_GENERATIONS};

/// The block's 64 rows, and spare ones for whole vectors to run over into.
#[repr(align(64))]
pub struct Rows(pub [u64; 80]);

/// An instruction set's way through the kernel.
pub trait Backend {
    type Vector: Lanes;

    /// Runs [`strided`] over all 64 rows and then, from 8 generations to go, the middle 48.
    fn many<S: Summed>(rows: &Rows, rule: [&S; 2], generations: usize) -> Leaf;

    /// One generation of a general rule.
    #[inline(always)]
    fn general(rule: &Diagram, from: &Rows, to: &mut Rows, first: usize, end: usize) {
        rule.step::<Self::Vector>(from, to, first, end);
    }
}

/// Four leaves, advanced by 16 generations from an even one.
#[inline(always)]
pub fn quad<B: Backend, L: Logic>(rule: &[L; 2], [nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
    // Copies, which the compiler knows cannot overlap the rows.
    let (mut rows, nw, ne, sw, se) = (Rows([0; 80]), *nw, *ne, *sw, *se);
    for y in 0..32 {
        rows.0[y] = u64::from(nw[y]) | u64::from(ne[y]) << 32;
        rows.0[y + 32] = u64::from(sw[y]) | u64::from(se[y]) << 32;
    }
    L::advance::<B>([&rule[0], &rule[1]], &mut rows, MOST_GENERATIONS)
}

/// The middle one of nine leaves, advanced by 1 to 16 generations.
#[inline(always)]
pub fn tile<B: Backend, L: Logic>(rule: &[L; 2], around: &[&Leaf; 9], generations: usize, odd: bool) -> Leaf {
    #[inline(always)]
    fn fill<const COUNT: usize>(rows: &mut [u64], leaves: &[&Leaf], first: usize) {
        let (west, middle, east) = (*leaves[0], *leaves[1], *leaves[2]);
        for (row, y) in rows[..COUNT].iter_mut().zip(first..) {
            *row = u64::from(west[y]) >> 16 | u64::from(middle[y]) << 16 | u64::from(east[y]) << 48;
        }
    }
    let rule = [&rule[usize::from(odd)], &rule[usize::from(!odd)]];
    if generations == 1
        && let Some(leaf) = rule[0].once::<B::Vector>(around)
    {
        return leaf;
    }
    let mut rows = Rows([0; 80]);
    fill::<16>(&mut rows.0, &around[..], 16);
    fill::<32>(&mut rows.0[16..], &around[3..], 0);
    fill::<16>(&mut rows.0[48..], &around[6..], 0);
    L::advance::<B>(rule, &mut rows, generations)
}

/// How `new` differs from `old`. It lives here to be compiled with the back end's instructions.
#[inline(always)]
pub fn compare(new: &Leaf, old: &Leaf) -> Change {
    let mut change = Change::default();
    for y in 0..32 {
        let differing = new[y] ^ old[y];
        change.columns |= differing;
        change.rows |= u32::from(differing != 0) << y;
        change.population += new[y].count_ones();
    }
    change
}

/// How one kind of rule advances a block. `rule` has the logic for the first generation and the second.
pub trait Logic {
    fn advance<B: Backend>(rule: [&Self; 2], rows: &mut Rows, generations: usize) -> Leaf;

    /// One generation of the middle leaf, if there is a quicker way to it than through a block.
    fn once<V: Lanes>(&self, around: &[&Leaf; 9]) -> Option<Leaf>;
}

impl Logic for Diagram {
    #[inline(always)]
    fn advance<B: Backend>(rule: [&Self; 2], rows: &mut Rows, generations: usize) -> Leaf {
        let mut other = Rows([0; 80]);
        let (mut from, mut to) = (rows, &mut other);
        for done in 0..generations {
            let margin = generations - 1 - done;
            B::general(rule[done % 2], from, to, 16 - margin, 48 + margin);
            (from, to) = (to, from);
        }
        centre(&from.0[16..48])
    }

    #[inline(always)]
    fn once<V: Lanes>(&self, _: &[&Leaf; 9]) -> Option<Leaf> {
        None
    }
}

impl<S: Summed> Logic for S {
    #[inline(always)]
    fn advance<B: Backend>(rule: [&Self; 2], rows: &mut Rows, generations: usize) -> Leaf {
        B::many(rows, rule, generations)
    }

    /// Works on the leaves as they are stored, with two rows to a lane.
    #[inline(always)]
    fn once<V: Lanes>(&self, around: &[&Leaf; 9]) -> Option<Leaf> {
        #[inline(always)]
        fn sums<V: Lanes>(leaves: &[&Leaf], y: usize) -> Row<V> {
            let cells = V::load_halves(&leaves[1][y..]);
            let west =
                V::splat(1 << 32 | 1).select(V::load_halves(&leaves[0][y..]).shift_right(31), cells.west());
            let east = V::splat(1 << 63 | 1 << 31)
                .select(V::load_halves(&leaves[2][y..]).shift_left(31), cells.east());
            Row::between(west, cells, east)
        }
        let height = 2 * V::LANES;
        let mut next = [0u64; 16];
        let (mut before, mut row) = (sums::<V>(around, 32 - height), sums::<V>(&around[3..], 0));
        for i in 1..32 / height + 1 {
            let after = sums::<V>(&around[3 + i * height / 32 * 3..], i * height % 32);
            let above =
                row.with_sums(row.ones.previous_half(before.ones), row.twos.previous_half(before.twos));
            let below = row.with_sums(row.ones.next_half(after.ones), row.twos.next_half(after.twos));
            self.next(&above, &row, &below).store(&mut next[(i - 1) * V::LANES..]);
            (before, row) = (row, after);
        }
        Some(bytemuck::cast(next))
    }
}

#[inline(always)]
fn centre(rows: &[u64]) -> Leaf {
    let mut leaf = [0; 32];
    for y in 0..32 {
        leaf[y] = (rows[y] >> 16) as u32;
    }
    leaf
}

/// Advances by up to 16 generations, with `TALL` vectors holding 64 rows and `SHORT` holding 48.
#[inline(always)]
pub fn two_stages<V: Lanes, S: Summed, const TALL: usize, const SHORT: usize>(
    rows: &Rows,
    rule: [&S; 2],
    generations: usize,
) -> Leaf {
    let early = generations.saturating_sub(8);
    let mut middle = [0; 64];
    if early > 0 {
        strided::<V, S, TALL>(&rows.0, &mut middle, rule, 0..early);
    } else {
        middle[8..56].copy_from_slice(&rows.0[8..56]);
    }
    let mut last = [0; 48];
    strided::<V, S, SHORT>(&middle[8..], &mut last, rule, early..generations);
    centre(&last[8..40])
}

/// Runs some generations with row `l * COUNT + i` in lane `l` of vector `i`. The rows above and
/// below are then whole vectors, and only the first and last need their lanes moved.
#[inline(always)]
fn strided<V: Lanes, S: Summed, const COUNT: usize>(
    from: &[u64],
    to: &mut [u64],
    rule: [&S; 2],
    generations: std::ops::Range<usize>,
) {
    let mut vectors = V::deal::<COUNT>(from);
    for generation in generations {
        let rule = rule[generation % 2];
        let (first, last) = (Row::of(vectors[0]), Row::of(vectors[COUNT - 1]));
        let mut above =
            last.with_sums(last.ones.previous_lane(last.ones), last.twos.previous_lane(last.twos));
        let end = first.with_sums(first.ones.next_lane(first.ones), first.twos.next_lane(first.twos));
        let mut row = first;
        for i in 0..COUNT - 2 {
            let below = Row::of(vectors[i + 1]);
            vectors[i] = rule.next(&above, &row, &below);
            (above, row) = (row, below);
        }
        vectors[COUNT - 2] = rule.next(&above, &row, &last);
        vectors[COUNT - 1] = rule.next(&row, &last, &end);
    }
    let mut lanes = [0; MOST_LANES];
    for i in 0..COUNT {
        vectors[i].store(&mut lanes);
        for lane in 0..V::LANES {
            to[lane * COUNT + i] = lanes[lane];
        }
    }
}
