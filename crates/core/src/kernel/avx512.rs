//! The AVX-512 back end: eight rows to a vector, and any function of three inputs in one instruction.

#![expect(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use super::backend::Backend;
use super::block::Block;
use super::diagram::{ByteTable, Diagram};
use super::entry_points::{EntryPoints, compile_entry_points};
use super::lanes::{Lanes, Row, Sum, load_transposed_row_by_row};
use super::leaf::{Leaf, Traced};
use super::slab;
use super::sweep::{self, Sweep};

/// A diagram with more gates than this is stepped by [`look_up`] instead. A diagram's time grows with its gates, while
/// a look-up takes the same time for every rule.
const MOST_GATES: usize = 10;

/// Returns the AVX-512 entry points, or `None` if this processor cannot run them.
pub fn detect() -> Option<&'static EntryPoints> {
    let has_basics = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl");
    if !has_basics {
        return None;
    }
    // The first processors with AVX-512 can neither permute bytes nor count bits in a vector.
    if is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vpopcntdq") {
        Some(&compile_entry_points!(
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vpopcntdq")]
            Avx512<true>
        ))
    } else {
        Some(&compile_entry_points!(
            #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
            Avx512<false>
        ))
    }
}

/// Runs code whose only need is that the processor has AVX-512F.
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: this is used only in the methods of `Vector`. That type is private, and is reached
        // only from the entry points that `detect` hands out once it has found AVX-512F.
        unsafe { $code }
    };
}

/// The AVX-512 back end. `VBMI` says whether the processor has the byte permutes that [`look_up`] needs.
struct Avx512<const VBMI: bool>;

impl<const VBMI: bool> Backend for Avx512<VBMI> {
    type Vector = Vector;

    #[inline(always)]
    fn sweep<R: Sweep>(rules: [&R; 2], block: &Block, generations: usize) -> Leaf {
        sweep::advance_block::<Vector, R, 8, 6>(rules, &block.rows, generations)
    }

    #[inline(always)]
    fn trace<R: Sweep>(rule: &R, block: &Block) -> Traced {
        sweep::trace::<Vector, R, 8, 6>(rule, Vector::load_transposed(&block.rows), 0, [0; 64])
    }

    #[inline(always)]
    fn sweep_slab<R: Sweep>(rule: &R, rows: &mut [u64; slab::ROWS]) {
        sweep::advance_slab::<Vector, R, 4>(rule, rows);
    }

    #[inline(always)]
    fn step_diagram(rule: &Diagram, from: &Block, to: &mut Block, rows: Range<usize>) {
        if VBMI && rule.gate_count() > MOST_GATES {
            // SAFETY: `Avx512<true>` is private, and is reached only from the entry points that
            // `detect` hands out once it has found AVX-512F, BW and VBMI.
            unsafe { look_up(&rule.byte_table, from, to, rows) };
        } else {
            rule.step::<Vector>(from, to, rows);
        }
    }
}

/// Computes these rows of the next generation, a row at a time, with a byte for each cell.
///
/// The whole table fits in one register. The row above and the middle row pick a byte of it, and
/// the row below picks a bit of that byte.
///
/// Closures are harmless here, because they inherit this function's `target_feature`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn look_up(table: &ByteTable, from: &Block, to: &mut Block, rows: Range<usize>) {
    let bytes = |each: fn(usize) -> u8| -> __m512i { bytemuck::cast(std::array::from_fn::<u8, 64, _>(each)) };
    let table: __m512i = bytemuck::cast(*table);
    let west_of_cell = bytes(|x| (x as u8).wrapping_sub(1));
    let bit_masks = bytes(|i| 1 << (i % 8));
    let low_three_bits = Vector(_mm512_set1_epi8(0b111));
    // Byte x gets the eight cells from x - 1 on. Only the low three matter: a permute ignores all
    // but six bits of an index, and `bit_masks` repeats every eight bytes.
    let byte_row =
        |y: usize| _mm512_multishift_epi64_epi8(west_of_cell, _mm512_set1_epi64(from.rows[y] as i64));

    let mut above = byte_row(rows.start - 1);
    let mut row = byte_row(rows.start);
    // The block's last row has none below it.
    for y in rows.start..rows.end.min(63) {
        let below = byte_row(y + 1);
        let row_times_8 = Vector(_mm512_slli_epi16::<3>(row));
        let index = low_three_bits.select(Vector(above), row_times_8);
        let table_byte = _mm512_permutexvar_epi8(index.0, table);
        let wanted_bit = _mm512_permutexvar_epi8(below, bit_masks);
        to.rows[y] = _mm512_test_epi8_mask(table_byte, wanted_bit);
        above = row;
        row = below;
    }
}

/// Truth tables for [`Vector::logic`], in which bit `4a + 2b + c` is the result for those inputs.
/// The table of a formula is that same formula, applied to the tables of the inputs.
mod truth {
    const A: i32 = 0b1111_0000;
    const B: i32 = 0b1100_1100;
    const C: i32 = 0b1010_1010;
    const NONE: i32 = 0b0000_0001;

    pub const ODD: i32 = A ^ B ^ C;
    pub const MAJORITY: i32 = (A & B) | (A & C) | (B & C);
    pub const EXACTLY_ONE: i32 = ODD & !MAJORITY;
    pub const IF_A_THEN_B_ELSE_C: i32 = (A & B) | (!A & C);
    pub const NONE_OR_C_WITH_ONE_OTHER: i32 = NONE | (C & (A ^ B));
    pub const C_WITH_ANY_OTHER: i32 = C & (A | B);
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Vector(__m512i);

impl Vector {
    /// Applies one of the [`truth`] tables to each bit.
    #[inline(always)]
    fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(simd!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)))
    }
}

impl Lanes for Vector {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self(simd!(_mm512_set1_epi64(row as i64)))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(simd!(_mm512_and_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(_mm512_andnot_si512(other.0, self.0)))
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(simd!(_mm512_or_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(simd!(_mm512_xor_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn negated(self) -> Self {
        Self(simd!(_mm512_sub_epi64(_mm512_setzero_si512(), self.0)))
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn halves_left(self, bits: u32) -> Self {
        Self(simd!(_mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn halves_right(self, bits: u32) -> Self {
        Self(simd!(_mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn occupied_halves(self) -> u32 {
        simd!(_mm512_test_epi32_mask(self.0, self.0)).into()
    }
    #[inline(always)]
    fn previous_lane(self, before: Self) -> Self {
        Self(simd!(_mm512_alignr_epi64::<7>(self.0, before.0)))
    }
    #[inline(always)]
    fn next_lane(self, after: Self) -> Self {
        Self(simd!(_mm512_alignr_epi64::<1>(after.0, self.0)))
    }
    #[inline(always)]
    fn previous_half(self, before: Self) -> Self {
        Self(simd!(_mm512_alignr_epi32::<15>(self.0, before.0)))
    }
    #[inline(always)]
    fn next_half(self, after: Self) -> Self {
        Self(simd!(_mm512_alignr_epi32::<1>(after.0, self.0)))
    }
    #[inline(always)]
    fn load_transposed<const COUNT: usize>(rows: &[u64]) -> [Self; COUNT] {
        if COUNT != Self::LANES {
            return load_transposed_row_by_row(rows);
        }
        // A row's place is six bits: three for its vector and three for its lane. Moving the rows
        // in even places ahead of those in odd places rotates the bits by one, so three rounds
        // exchange vector and lane.
        let even_places = Self::load(&[0, 2, 4, 6, 8, 10, 12, 14]);
        let odd_places = even_places.or(Self::splat(1));
        let mut vectors: [Self; COUNT] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..Self::LANES * COUNT]));
        for _ in 0..3 {
            let before = vectors;
            for i in 0..COUNT / 2 {
                let first = before[2 * i].0;
                let second = before[2 * i + 1].0;
                vectors[i] = Self(simd!(_mm512_permutex2var_epi64(first, even_places.0, second)));
                vectors[i + COUNT / 2] = Self(simd!(_mm512_permutex2var_epi64(first, odd_places.0, second)));
            }
        }
        vectors
    }
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> Sum<Self> {
        Sum { low: Self::logic::<{ truth::ODD }>(a, b, c), high: Self::logic::<{ truth::MAJORITY }>(a, b, c) }
    }
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        Self::logic::<{ truth::IF_A_THEN_B_ELSE_C }>(self, one, zero)
    }

    #[inline(always)]
    fn life(above: Sum<Self>, row: &Row<Self>, below: Sum<Self>) -> Self {
        let Sum { low: ones, high: carry } = Self::add3(above.low, row.sum.low, below.low);
        let Sum { low: twos, high: fours } = Self::add3(above.high, row.sum.high, below.high);
        // The total of all nine cells is ones + 2 * (carry + twos) + 4 * fours. An exhaustive
        // search found these three gates, so the first has no meaning of its own.
        let partial = Self::logic::<{ truth::EXACTLY_ONE }>(ones, carry, fours);
        let total_is_0_3_or_4 = Self::logic::<{ truth::NONE_OR_C_WITH_ONE_OTHER }>(twos, fours, partial);
        // Of those totals, 3 is the odd one, and only 3 and 4 can have a live centre.
        Self::logic::<{ truth::C_WITH_ANY_OTHER }>(ones, row.cells, total_is_0_3_or_4)
    }

    /// Computes the two rows separately. With gates of three inputs, sharing their total would save nothing.
    #[inline(always)]
    fn life_of_two(above: Sum<Self>, [upper, lower]: [&Row<Self>; 2], below: Sum<Self>) -> [Self; 2] {
        [Self::life(above, upper, lower.sum), Self::life(upper.sum, lower, below)]
    }
}
