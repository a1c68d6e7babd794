//! The kernel proper, written once for every instruction set and every kind of rule.

use std::ops::Range;

use super::block::{Block, MARGIN, MOST_GENERATIONS, centre};
use super::counting::CountingRule;
use super::diagram::Diagram;
use super::lanes::Lanes;
use super::leaf::{Leaf, Traced};
use super::native::{Native, Target};
use super::slab::{self, SLAB_GENERATIONS, Slab};
use super::sweep::Sweep;

/// What an instruction set supplies.
pub trait Backend {
    type Vector: Lanes;

    /// The instruction set that this back end compiles rules for, or `None` if it has no compiler.
    const TARGET: Option<Target> = None;

    /// Returns the centre of a block, up to 16 generations on. Each back end calls `sweep` or `band` with the numbers
    /// of its vectors that hold each count of rows, because stable Rust cannot work those out from a generic `Vector`.
    fn sweep<R: Sweep>(rules: [&R; 2], block: &Block, generations: usize) -> Leaf;

    /// Returns the centre of a block 16 generations on, and its trail. Each back end calls `sweep::trace` or
    /// `band::trace` with its own numbers of vectors.
    fn trace<R: Sweep>(rule: &R, block: &Block) -> Traced;

    /// Takes a slab and its margin through one pass. Each back end calls `sweep::advance_slab` with its
    /// own number of vectors.
    fn sweep_slab<R: Sweep>(rule: &R, rows: &mut [u64; slab::ROWS]);

    /// Computes at least these rows of the next generation.
    #[inline(always)]
    fn step_diagram(rule: &Diagram, from: &Block, to: &mut Block, rows: Range<usize>) {
        rule.step::<Self::Vector>(from, to, rows);
    }
}

/// What a kind of rule supplies.
pub trait Logic {
    /// The centre of a block, up to 16 generations on. `rules` take turns, starting with the first.
    fn advance<B: Backend>(rules: [&Self; 2], block: &mut Block, generations: usize) -> Leaf;

    /// The centre of a block 16 generations on, and its trail.
    fn trace<B: Backend>(&self, block: &Block) -> Traced;

    /// Takes a slab and its margin through one pass.
    fn advance_slab<B: Backend>(&self, rows: &mut [u64; slab::ROWS]);
}

impl<R: CountingRule> Logic for R {
    #[inline(always)]
    fn advance<B: Backend>(rules: [&Self; 2], block: &mut Block, generations: usize) -> Leaf {
        B::sweep(rules, block, generations)
    }

    #[inline(always)]
    fn trace<B: Backend>(&self, block: &Block) -> Traced {
        B::trace(self, block)
    }

    #[inline(always)]
    fn advance_slab<B: Backend>(&self, rows: &mut [u64; slab::ROWS]) {
        B::sweep_slab(self, rows);
    }
}

impl Logic for Native {
    #[inline(always)]
    fn advance<B: Backend>(rules: [&Self; 2], block: &mut Block, generations: usize) -> Leaf {
        B::sweep(rules, block, generations)
    }

    #[inline(always)]
    fn trace<B: Backend>(&self, block: &Block) -> Traced {
        B::trace(self, block)
    }

    #[inline(always)]
    fn advance_slab<B: Backend>(&self, rows: &mut [u64; slab::ROWS]) {
        B::sweep_slab(self, rows);
    }
}

impl Logic for Diagram {
    #[inline(always)]
    fn advance<B: Backend>(rules: [&Self; 2], block: &mut Block, generations: usize) -> Leaf {
        let mut scratch = Block::EMPTY;
        let mut from = block;
        let mut to = &mut scratch;
        for done in 0..generations {
            // A row matters only if there are enough generations left for it to affect the centre.
            let to_go = generations - 1 - done;
            B::step_diagram(rules[done % 2], from, to, MARGIN - to_go..MARGIN + 32 + to_go);
            std::mem::swap(&mut from, &mut to);
        }
        centre(&from.rows[MARGIN..])
    }

    #[inline(always)]
    fn trace<B: Backend>(&self, block: &Block) -> Traced {
        let mut from = &mut Block { rows: block.rows };
        let mut to = &mut Block { rows: block.rows };
        let mut trail = [0; 32];
        for to_go in (0..MOST_GENERATIONS).rev() {
            for (trail_row, row) in trail.iter_mut().zip(&from.rows[MARGIN..]) {
                *trail_row |= row;
            }
            B::step_diagram(self, from, to, MARGIN - to_go..MARGIN + 32 + to_go);
            std::mem::swap(&mut from, &mut to);
        }
        Traced { leaf: centre(&from.rows[MARGIN..]), trail: centre(&trail) }
    }

    #[inline(always)]
    fn advance_slab<B: Backend>(&self, rows: &mut [u64; slab::ROWS]) {
        const ROWS: Range<usize> = MARGIN..MARGIN + slab::ROWS;
        let mut even = Block::EMPTY;
        let mut odd = Block::EMPTY;
        even.rows[ROWS].copy_from_slice(rows);
        for _ in 0..SLAB_GENERATIONS / 2 {
            B::step_diagram(self, &even, &mut odd, ROWS);
            B::step_diagram(self, &odd, &mut even, ROWS);
        }
        rows.copy_from_slice(&even.rows[ROWS]);
    }
}

/// Returns the centre of 2×2 leaves, 16 generations on from an even generation. `phases` has the logic that steps from
/// an even generation, and then the logic that steps from an odd one.
#[inline(always)]
pub fn quad<B: Backend, L: Logic>(phases: &[L; 2], leaves: [&Leaf; 4]) -> Leaf {
    let mut block = Block::EMPTY;
    block.fill_from_four(leaves);
    L::advance::<B>([&phases[0], &phases[1]], &mut block, MOST_GENERATIONS)
}

/// Returns the middle one of 3×3 leaves, 1 to 16 generations on. `odd` says whether they start at an odd generation.
#[inline(always)]
pub fn tile<B: Backend, L: Logic>(
    phases: &[L; 2],
    around: &[&Leaf; 9],
    generations: usize,
    odd: bool,
) -> Leaf {
    let first = &phases[usize::from(odd)];
    let second = &phases[usize::from(!odd)];
    let mut block = Block::EMPTY;
    block.fill_from_nine(around);
    L::advance::<B>([first, second], &mut block, generations)
}

/// The middle one of 3×3 slabs, one pass on.
#[inline(always)]
pub fn slab<B: Backend, L: Logic>(rule: &L, around: &[&Slab; 9]) -> Slab {
    let mut rows = Slab::with_margin::<B::Vector>(around);
    rule.advance_slab::<B>(&mut rows);
    Slab::without_margin(&rows)
}
