//! The kernels for bytes, compiled for AVX2. A processor with AVX-512 runs these too.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

use super::lanes::ByteLanes;
use super::near::{self, ByteBlock, NearLogic};
use super::range::{RangeLogic, Scratch};
use super::window::Window;
use crate::kernel::leaf::ByteLeaf;

#[target_feature(enable = "avx2")]
pub fn block(logic: &NearLogic, block: &mut ByteBlock, generations: usize, odd: bool) -> ByteLeaf {
    near::block::<Vector>(logic, block, generations, odd)
}

#[target_feature(enable = "avx2")]
pub fn tile(logic: &NearLogic, window: &Window, out: &mut [u8]) {
    near::tile::<Vector>(logic, window, out);
}

#[target_feature(enable = "avx2")]
pub fn range(logic: &RangeLogic, window: &Window, out: &mut [u8], scratch: &mut Scratch) {
    logic.step(window, out, scratch);
}

/// Runs code whose only need is that the processor has AVX2.
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: this is used only in the methods of `Vector`. That type is private, and is reached only
        // from the functions above.
        unsafe { $code }
    };
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Vector(__m256i);

impl ByteLanes for Vector {
    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(simd!(_mm256_set1_epi8(byte as i8)))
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
    fn add(self, other: Self) -> Self {
        Self(simd!(_mm256_add_epi8(self.0, other.0)))
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(simd!(_mm256_cmpeq_epi8(self.0, other.0)))
    }
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        Self(simd!(_mm256_blendv_epi8(zero.0, one.0, self.0)))
    }
    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(simd!(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytemuck::cast(*table)), self.0)))
    }
    #[inline(always)]
    fn bits(self) -> u32 {
        simd!(_mm256_movemask_epi8(self.0)) as u32
    }
}
