//! The AVX2 back end: four rows to a vector.

use std::arch::x86_64::*;

use super::block::{Backend, Rows, two_stages};
use super::circuit::{Diagram, Summed};
use super::lanes::Lanes;
use super::{EntryPoints, Leaf};

pub fn detect() -> Option<&'static EntryPoints> {
    is_x86_feature_detected!("avx2").then_some(&entry_points!(
        #[target_feature(enable = "avx2")]
        Avx2
    ))
}

/// Runs intrinsics.
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: this module's types are private, and are used only by the entry points that
        // `detect` hands out once it has found AVX2.
        unsafe { $code }
    };
}

struct Avx2;

impl Backend for Avx2 {
    type Vector = Vector;

    #[inline(always)]
    fn many<S: Summed>(rows: &Rows, rule: [&S; 2], generations: usize) -> Leaf {
        two_stages::<Vector, S, 16, 12>(rows, rule, generations)
    }

    #[inline(always)]
    fn general(rule: &Diagram, from: &Rows, to: &mut Rows, first: usize, end: usize) {
        if rule.gate_count() > 24 {
            simd!(look_up(&rule.bytes, from, to, first, end));
        } else {
            rule.step::<Vector>(from, to, first, end);
        }
    }
}

/// Steps half a row at a time, with a byte for each cell and the table in four byte shuffles.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up(table: &[u8; 64], from: &Rows, to: &mut Rows, first: usize, end: usize) {
    let bytes = |each: fn(usize) -> u8| -> __m256i { bytemuck::cast(std::array::from_fn::<u8, 32, _>(each)) };
    let [a, b, c, d]: [__m128i; 4] = bytemuck::cast(*table);
    let quarter = |part| _mm256_broadcastsi128_si256(part);
    let (a, b, c, d) = (quarter(a), quarter(b), quarter(c), quarter(d));
    let (byte_of_cell, one_bit) = (bytes(|x| x as u8 / 8), bytes(|x| 1 << (x % 8)));
    let alive = |cells: u64| {
        let spread = _mm256_shuffle_epi8(_mm256_set1_epi32(cells as i32), byte_of_cell);
        _mm256_cmpeq_epi8(_mm256_and_si256(spread, one_bit), one_bit)
    };
    let weighted = |alive, weight| _mm256_and_si256(alive, _mm256_set1_epi8(weight));
    let end = end.min(63);
    to.0[first..end].fill(0);
    for half in [0, 32] {
        // The three cells around each byte: as a number, the west one times 8, and the other two.
        let spread = |y: usize| {
            let cells = from.0[y];
            let (west, centre, east) =
                (alive(cells << 1 >> half), alive(cells >> half), alive(cells >> 1 >> half));
            let three =
                _mm256_or_si256(_mm256_or_si256(weighted(west, 1), weighted(centre, 2)), weighted(east, 4));
            (three, weighted(west, 8), centre, east)
        };
        let (mut above, mut row) = (spread(first - 1).0, spread(first));
        for y in first..end {
            let below = spread(y + 1);
            let (three, west, centre, east) = row;
            let index = _mm256_or_si256(above, west);
            let by_centre = |dead, live| {
                _mm256_blendv_epi8(_mm256_shuffle_epi8(dead, index), _mm256_shuffle_epi8(live, index), centre)
            };
            let entry = _mm256_blendv_epi8(by_centre(a, b), by_centre(c, d), east);
            let wanted = _mm256_shuffle_epi8(one_bit, below.0);
            let lives = _mm256_cmpeq_epi8(_mm256_and_si256(entry, wanted), wanted);
            to.0[y] |= u64::from(_mm256_movemask_epi8(lives) as u32) << half;
            (above, row) = (three, below);
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Vector(__m256i);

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
    fn or(self, other: Self) -> Self {
        Self(simd!(_mm256_or_si256(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(simd!(_mm256_xor_si256(self.0, other.0)))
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
    fn previous_lane(self, before: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0))))
    }
    #[inline(always)]
    fn next_lane(self, after: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0)))
    }
    #[inline(always)]
    fn previous_half(self, before: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0))))
    }
    #[inline(always)]
    fn next_half(self, after: Self) -> Self {
        Self(simd!(_mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0)))
    }
}
