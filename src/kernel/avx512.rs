//! The AVX-512 back end: eight rows to a vector, and any function of three inputs in one instruction.

use std::arch::x86_64::*;

use super::block::{Backend, Rows, two_stages};
use super::circuit::{Diagram, Summed};
use super::lanes::{Lanes, Row, deal_singly};
use super::{EntryPoints, Leaf};

pub fn detect() -> Option<&'static EntryPoints> {
    let basic = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl");
    let bytewise = is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vpopcntdq");
    basic.then_some(if bytewise {
        &entry_points!(
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vpopcntdq")]
            Avx512<true>
        )
    } else {
        &entry_points!(
            #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
            Avx512<false>
        )
    })
}

/// Runs intrinsics.
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: this module's types are private, and are used only by the entry points that
        // `detect` hands out once it has found their instructions.
        unsafe { $code }
    };
}

struct Avx512<const VBMI: bool>;

impl<const VBMI: bool> Backend for Avx512<VBMI> {
    type Vector = Vector;

    #[inline(always)]
    fn many<S: Summed>(rows: &Rows, rule: [&S; 2], generations: usize) -> Leaf {
        two_stages::<Vector, S, 8, 6>(rows, rule, generations)
    }

    #[inline(always)]
    fn general(rule: &Diagram, from: &Rows, to: &mut Rows, first: usize, end: usize) {
        if VBMI && rule.gate_count() > 10 {
            simd!(look_up(&rule.bytes, from, to, first, end));
        } else {
            rule.step::<Vector>(from, to, first, end);
        }
    }
}

/// Steps a row at a time, with a byte for each cell. The whole table fits in one register.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn look_up(table: &[u8; 64], from: &Rows, to: &mut Rows, first: usize, end: usize) {
    let bytes = |each: fn(usize) -> u8| -> __m512i { bytemuck::cast(std::array::from_fn::<u8, 64, _>(each)) };
    let table: __m512i = bytemuck::cast(*table);
    let west_of_cell = bytes(|x| (x as u8).wrapping_sub(1));
    let one_bit = bytes(|i| 1 << (i % 8));
    // Byte x starts with the cells x - 1, x and x + 1.
    let spread = |y: usize| _mm512_multishift_epi64_epi8(west_of_cell, _mm512_set1_epi64(from.0[y] as i64));
    let (mut above, mut row) = (spread(first - 1), spread(first));
    for y in first..end.min(63) {
        let below = spread(y + 1);
        let upper = Vector(_mm512_set1_epi8(7)).select(Vector(above), Vector(_mm512_slli_epi16::<3>(row)));
        let entry = _mm512_permutexvar_epi8(upper.0, table);
        to.0[y] = _mm512_test_epi8_mask(entry, _mm512_permutexvar_epi8(below, one_bit));
        (above, row) = (row, below);
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Vector(__m512i);

impl Vector {
    /// Bit `4a + 2b + c` of `TABLE`.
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
    fn or(self, other: Self) -> Self {
        Self(simd!(_mm512_or_si512(self.0, other.0)))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(simd!(_mm512_xor_si512(self.0, other.0)))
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
    fn deal<const COUNT: usize>(rows: &[u64]) -> [Self; COUNT] {
        if COUNT != 8 {
            return deal_singly(rows);
        }
        // Parting the even rows from the odd ones, three times over, transposes 8 by 8.
        let evens = Self::load(&[0, 2, 4, 6, 8, 10, 12, 14]);
        let odds = evens.or(Self::splat(1));
        let mut vectors: [Self; COUNT] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..8 * COUNT]));
        for _ in 0..3 {
            let before = vectors;
            for i in 0..COUNT / 2 {
                let (a, b) = (before[2 * i].0, before[2 * i + 1].0);
                vectors[i] = Self(simd!(_mm512_permutex2var_epi64(a, evens.0, b)));
                vectors[i + COUNT / 2] = Self(simd!(_mm512_permutex2var_epi64(a, odds.0, b)));
            }
        }
        vectors
    }
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        (Self::logic::<0x96>(a, b, c), Self::logic::<0xe8>(a, b, c))
    }
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        Self::logic::<0xca>(self, one, zero)
    }

    #[inline(always)]
    fn life(above: &Row<Self>, row: &Row<Self>, below: &Row<Self>) -> Self {
        let (ones, carry) = Self::add3(above.ones, row.ones, below.ones);
        let (twos, fours) = Self::add3(above.twos, row.twos, below.twos);
        // An exhaustive search over three gates gave these tables. The last keeps a sum of 3, or
        // a sum of 4 with a live centre.
        let one_of_three = Self::logic::<0x16>(ones, carry, fours);
        let three_or_four = Self::logic::<0x29>(twos, fours, one_of_three);
        Self::logic::<0xa8>(ones, row.cells, three_or_four)
    }
}
