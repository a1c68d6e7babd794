//! The portable back end: two rows to a vector.
//!
//! It becomes SSE2 on x86-64 and NEON on ARM, neither of which needs detecting.

use wide::{u32x4, u64x2};

use super::backend::Backend;
use super::block::Block;
use super::entry_points::{EntryPoints, compile_entry_points};
use super::lanes::Lanes;
use super::leaf::{Leaf, Traced};
use super::native::{self, Target};
use super::sweep::{self, Sweep};
use super::{band, slab};

pub const ENTRY_POINTS: &EntryPoints = &compile_entry_points!(Portable);

struct Portable;

impl Backend for Portable {
    type Vector = u64x2;

    const TARGET: Option<Target> = native::PORTABLE;

    #[inline(always)]
    fn sweep<R: Sweep>(rules: [&R; 2], block: &Block, generations: usize) -> Leaf {
        band::advance::<u64x2, R, 8, 16, 24, 32>(rules, &block.rows, generations)
    }

    #[inline(always)]
    fn trace<R: Sweep>(rule: &R, block: &Block) -> Traced {
        band::trace::<u64x2, R, 8, 16, 24, 32>(rule, &block.rows)
    }

    #[inline(always)]
    fn sweep_slab<R: Sweep>(rule: &R, rows: &mut [u64; slab::ROWS]) {
        sweep::advance_slab::<u64x2, R, 16>(rule, rows);
    }
}

impl Lanes for u64x2 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self::from_array([row; 2])
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }
    #[inline(always)]
    fn negated(self) -> Self {
        Self::from_array([0; 2]) - self
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }
    #[inline(always)]
    fn halves_left(self, bits: u32) -> Self {
        bytemuck::cast(bytemuck::cast::<_, u32x4>(self) << bits)
    }
    #[inline(always)]
    fn halves_right(self, bits: u32) -> Self {
        bytemuck::cast(bytemuck::cast::<_, u32x4>(self) >> bits)
    }
    #[inline(always)]
    fn occupied_halves(self) -> u32 {
        bytemuck::cast::<_, u32x4>(self).simd_eq(u32x4::splat(0)).to_bitmask() ^ 0xf
    }
    #[inline(always)]
    fn previous_lane(self, before: Self) -> Self {
        before.next_lane(self)
    }
    #[inline(always)]
    fn next_lane(self, after: Self) -> Self {
        Self::from_array([self.to_array()[1], after.to_array()[0]])
    }
}
