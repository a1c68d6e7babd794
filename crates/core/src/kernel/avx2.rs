//! The AVX2 back end: four rows to a vector.

#![expect(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use super::backend::Backend;
use super::block::Block;
use super::diagram::{ByteTable, Diagram};
use super::entry_points::{EntryPoints, compile_entry_points};
use super::lanes::Lanes;
use super::leaf::{Leaf, Traced};
use super::native::{self, Target};
use super::sweep::{self, Sweep};
use super::{band, slab};

/// A diagram with more gates than this is stepped by [`look_up`] instead. A diagram's time grows with its gates, while
/// a look-up takes the same time for every rule.
const MOST_GATES: usize = 24;

/// Returns the AVX2 entry points, or `None` if this processor cannot run them.
pub fn detect() -> Option<&'static EntryPoints> {
    if !is_x86_feature_detected!("avx2") {
        return None;
    }
    Some(&compile_entry_points!(
        #[target_feature(enable = "avx2")]
        Avx2
    ))
}

/// Runs code whose only need is that the processor has AVX2.
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: this is used only in the methods of `Avx2` and `Vector`. Those types are private,
        // and are reached only from the entry points that `detect` hands out once it has found AVX2.
        unsafe { $code }
    };
}

struct Avx2;

impl Backend for Avx2 {
    type Vector = Vector;

    const TARGET: Option<Target> = native::AVX2;

    #[inline(always)]
    fn sweep<R: Sweep>(rules: [&R; 2], block: &Block, generations: usize) -> Leaf {
        band::advance::<Vector, R, 4, 8, 12, 16>(rules, &block.rows, generations)
    }

    #[inline(always)]
    fn trace<R: Sweep>(rule: &R, block: &Block) -> Traced {
        band::trace::<Vector, R, 4, 8, 12, 16>(rule, &block.rows)
    }

    #[inline(always)]
    fn sweep_slab<R: Sweep>(rule: &R, rows: &mut [u64; slab::ROWS]) {
        sweep::advance_slab::<Vector, R, 8>(rule, rows);
    }

    #[inline(always)]
    fn step_diagram(rule: &Diagram, from: &Block, to: &mut Block, rows: Range<usize>) {
        if rule.gate_count() > MOST_GATES {
            simd!(look_up(&rule.byte_table, from, to, rows));
        } else {
            rule.step::<Vector>(from, to, rows);
        }
    }
}

/// Half a row with a byte for each cell, in the forms that [`look_up`] needs.
#[derive(Clone, Copy)]
struct ByteRow {
    /// `west + 2 * centre + 4 * east` for each cell. It is used when this is the row above or below the
    /// one being computed.
    three_cells: __m256i,
    /// Each byte is 8 where the cell to the west is alive, and otherwise 0.
    west_times_8: __m256i,
    /// Each byte is all ones where the cell is alive.
    centre: __m256i,
    /// Each byte is all ones where the cell to the east is alive.
    east: __m256i,
}

/// Computes these rows of the next generation, half a row at a time, with a byte for each cell.
///
/// A shuffle looks up only 16 bytes, so the table is cut into quarters. The row above and the
/// cell to the west pick a byte from each quarter, the centre and the cell to the east pick the
/// quarter, and the row below picks a bit of that byte.
///
/// Closures are harmless here, because they inherit this function's `target_feature`.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up(table: &ByteTable, from: &Block, to: &mut Block, rows: Range<usize>) {
    let bytes = |each: fn(usize) -> u8| -> __m256i { bytemuck::cast(std::array::from_fn::<u8, 32, _>(each)) };
    // The quarters are named for which of the centre and the cell to the east are alive.
    let quarters: [__m128i; 4] = bytemuck::cast(*table);
    let if_neither = _mm256_broadcastsi128_si256(quarters[0]);
    let if_centre = _mm256_broadcastsi128_si256(quarters[1]);
    let if_east = _mm256_broadcastsi128_si256(quarters[2]);
    let if_both = _mm256_broadcastsi128_si256(quarters[3]);
    let byte_of_cell = bytes(|x| x as u8 / 8);
    let bit_masks = bytes(|x| 1 << (x % 8));

    // Widens each of the low 32 bits to a byte.
    let widen = |cells: u64| {
        let holding_cell = _mm256_shuffle_epi8(_mm256_set1_epi32(cells as i32), byte_of_cell);
        _mm256_cmpeq_epi8(_mm256_and_si256(holding_cell, bit_masks), bit_masks)
    };
    let times = |alive, weight| _mm256_and_si256(alive, _mm256_set1_epi8(weight));

    let first = rows.start;
    // The block's last row has none below it.
    let end = rows.end.min(63);
    to.rows[first..end].fill(0);
    for left in [0, 32] {
        let byte_row = |y: usize| {
            let cells = from.rows[y];
            let west = widen((cells << 1) >> left);
            let centre = widen(cells >> left);
            let east = widen((cells >> 1) >> left);
            let two_cells = _mm256_or_si256(times(west, 1), times(centre, 2));
            let three_cells = _mm256_or_si256(two_cells, times(east, 4));
            ByteRow { three_cells, west_times_8: times(west, 8), centre, east }
        };
        let mut above = byte_row(first - 1).three_cells;
        let mut row = byte_row(first);
        for y in first..end {
            let below = byte_row(y + 1);
            let index = _mm256_or_si256(above, row.west_times_8);
            let by_centre = |if_dead, if_alive| {
                let if_dead = _mm256_shuffle_epi8(if_dead, index);
                let if_alive = _mm256_shuffle_epi8(if_alive, index);
                _mm256_blendv_epi8(if_dead, if_alive, row.centre)
            };
            let table_byte =
                _mm256_blendv_epi8(by_centre(if_neither, if_centre), by_centre(if_east, if_both), row.east);
            let wanted_bit = _mm256_shuffle_epi8(bit_masks, below.three_cells);
            let lives = _mm256_cmpeq_epi8(_mm256_and_si256(table_byte, wanted_bit), wanted_bit);
            to.rows[y] |= u64::from(_mm256_movemask_epi8(lives) as u32) << left;
            above = row.three_cells;
            row = below;
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Vector(__m256i);

impl Vector {
    #[inline(always)]
    fn of_pairs(lower: [u64; 2], upper: [u64; 2]) -> __m256i {
        simd!(_mm256_set_m128i(bytemuck::cast(upper), bytemuck::cast(lower)))
    }

    #[inline(always)]
    fn pairs_of(vector: __m256i) -> [[u64; 2]; 2] {
        let lower = simd!(_mm256_castsi256_si128(vector));
        let upper = simd!(_mm256_extracti128_si256::<1>(vector));
        [bytemuck::cast(lower), bytemuck::cast(upper)]
    }

    /// The upper two lanes of `first`, and then the lower two of `second`.
    ///
    /// `alignr` shifts each 128-bit half of a vector by itself, so this has to supply the bytes
    /// that cross from one half to the next.
    #[inline(always)]
    fn straddling(first: Self, second: Self) -> __m256i {
        const UPPER_OF_FIRST_THEN_LOWER_OF_SECOND: i32 = 0x21;
        simd!(_mm256_permute2x128_si256::<UPPER_OF_FIRST_THEN_LOWER_OF_SECOND>(first.0, second.0))
    }
}

impl Lanes for Vector {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self(simd!(_mm256_set1_epi64x(row as i64)))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(simd!(_mm256_and_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(_mm256_andnot_si256(other.0, self.0)))
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(simd!(_mm256_or_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(simd!(_mm256_xor_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn negated(self) -> Self {
        Self(simd!(_mm256_sub_epi64(_mm256_setzero_si256(), self.0)))
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn halves_left(self, bits: u32) -> Self {
        Self(simd!(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn halves_right(self, bits: u32) -> Self {
        Self(simd!(_mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }
    #[inline(always)]
    fn occupied_halves(self) -> u32 {
        let empty = simd!(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()));
        simd!(_mm256_movemask_ps(_mm256_castsi256_ps(empty))) as u32 ^ 0xff
    }
    #[inline(always)]
    fn previous_lane(self, before: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<8>(self.0, Self::straddling(before, self))))
    }
    #[inline(always)]
    fn next_lane(self, after: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<8>(Self::straddling(self, after), self.0)))
    }
    #[inline(always)]
    fn load_transposed<const COUNT: usize>(rows: &[u64]) -> [Self; COUNT] {
        let pairs = rows[..Self::LANES * COUNT].as_chunks::<2>().0;
        let mut vectors = [Self::splat(0); COUNT];
        for i in 0..COUNT / 2 {
            // Two consecutive rows for each lane.
            let even_lanes = Self::of_pairs(pairs[i], pairs[COUNT + i]);
            let odd_lanes = Self::of_pairs(pairs[COUNT / 2 + i], pairs[3 * COUNT / 2 + i]);
            vectors[2 * i] = Self(simd!(_mm256_unpacklo_epi64(even_lanes, odd_lanes)));
            vectors[2 * i + 1] = Self(simd!(_mm256_unpackhi_epi64(even_lanes, odd_lanes)));
        }
        vectors
    }
    #[inline(always)]
    fn store_transposed<const COUNT: usize>(vectors: &[Self; COUNT], rows: &mut [u64]) {
        let pairs = rows[..Self::LANES * COUNT].as_chunks_mut::<2>().0;
        for i in 0..COUNT / 2 {
            let (first, second) = (vectors[2 * i].0, vectors[2 * i + 1].0);
            [pairs[i], pairs[COUNT + i]] = Self::pairs_of(simd!(_mm256_unpacklo_epi64(first, second)));
            [pairs[COUNT / 2 + i], pairs[3 * COUNT / 2 + i]] =
                Self::pairs_of(simd!(_mm256_unpackhi_epi64(first, second)));
        }
    }
    #[inline(always)]
    fn previous_half(self, before: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<12>(self.0, Self::straddling(before, self))))
    }
    #[inline(always)]
    fn next_half(self, after: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<4>(Self::straddling(self, after), self.0)))
    }
}
