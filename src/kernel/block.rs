//! The kernel proper, written once for every back end: 64×64 cells in, the centre 32×32 out.
//!
//! Each generation spoils one more ring of cells at the block's edge, and after 16 the damage
//! just fails to reach the centre. So the edges need no care, and rows that can no longer
//! reach the centre need no computing.

use super::circuit::{Circuit, Diagram, Life, Summed};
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
pub fn quad<B: Backend>(circuit: &Circuit, [nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
    let mut rows = Rows([0; 80]);
    for y in 0..32 {
        rows.0[y] = u64::from(nw[y]) | u64::from(ne[y]) << 32;
        rows.0[y + 32] = u64::from(sw[y]) | u64::from(se[y]) << 32;
    }
    advance::<B>(circuit, &mut rows, MOST_GENERATIONS, false)
}

/// The middle one of nine leaves, advanced by 1 to 16 generations.
#[inline(always)]
pub fn tile<B: Backend>(circuit: &Circuit, around: &[&Leaf; 9], generations: usize, odd: bool) -> Leaf {
    #[inline(always)]
    fn fill<const COUNT: usize>(rows: &mut [u64], leaves: &[&Leaf], first: usize) {
        for (row, y) in rows[..COUNT].iter_mut().zip(first..) {
            *row =
                u64::from(leaves[0][y]) >> 16 | u64::from(leaves[1][y]) << 16 | u64::from(leaves[2][y]) << 48;
        }
    }
    let mut rows = Rows([0; 80]);
    fill::<32>(&mut rows.0[16..], &around[3..], 0);
    if generations <= 8 {
        fill::<8>(&mut rows.0[8..], &around[..], 24);
        fill::<8>(&mut rows.0[48..], &around[6..], 0);
    } else {
        fill::<16>(&mut rows.0, &around[..], 16);
        fill::<16>(&mut rows.0[48..], &around[6..], 0);
    }
    advance::<B>(circuit, &mut rows, generations, odd)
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

#[inline(always)]
fn advance<B: Backend>(circuit: &Circuit, rows: &mut Rows, generations: usize, odd: bool) -> Leaf {
    let (first, second) = (usize::from(odd), usize::from(!odd));
    match circuit {
        Circuit::Life => summed::<B, _>(rows, [&Life; 2], generations),
        Circuit::Counting(counts) => summed::<B, _>(rows, [&counts[first], &counts[second]], generations),
        Circuit::General(diagrams) => {
            let mut other = Rows([0; 80]);
            let (mut from, mut to) = (rows, &mut other);
            for done in 0..generations {
                let margin = generations - 1 - done;
                B::general(&diagrams[(first + done) % 2], from, to, 16 - margin, 48 + margin);
                (from, to) = (to, from);
            }
            centre(&from.0[16..48])
        }
    }
}

#[inline(always)]
fn summed<B: Backend, S: Summed>(rows: &Rows, rule: [&S; 2], generations: usize) -> Leaf {
    if generations > 1 {
        return B::many(rows, rule, generations);
    }
    // For one generation, summing each row three times is cheaper than rearranging the rows.
    let mut next = [0; 32];
    for y in (0..32).step_by(B::Vector::LANES) {
        let above = Row::of(B::Vector::load(&rows.0[y + 15..]));
        let row = Row::of(B::Vector::load(&rows.0[y + 16..]));
        let below = Row::of(B::Vector::load(&rows.0[y + 17..]));
        rule[0].next(&above, &row, &below).store(&mut next[y..]);
    }
    centre(&next)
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
    let mut vectors = [V::splat(0); COUNT];
    let mut lanes = [0; MOST_LANES];
    for i in 0..COUNT {
        for lane in 0..V::LANES {
            lanes[lane] = from[lane * COUNT + i];
        }
        vectors[i] = V::load(&lanes);
    }
    for generation in generations {
        let rule = rule[generation % 2];
        let (first, last) = (Row::of(vectors[0]), Row::of(vectors[COUNT - 1]));
        let (mut above, mut row) = (last.previous_lane(), first);
        for i in 0..COUNT - 2 {
            let below = Row::of(vectors[i + 1]);
            vectors[i] = rule.next(&above, &row, &below);
            (above, row) = (row, below);
        }
        vectors[COUNT - 2] = rule.next(&above, &row, &last);
        vectors[COUNT - 1] = rule.next(&row, &last, &first.next_lane());
    }
    for i in 0..COUNT {
        vectors[i].store(&mut lanes);
        for lane in 0..V::LANES {
            to[lane * COUNT + i] = lanes[lane];
        }
    }
}
