//! Vectors of 32 cells, with a byte for each.

use bytemuck::cast;
use wide::u8x16;

pub const WIDTH: usize = 32;

/// A vector of 32 cells, with a byte for each. A *mask* is a vector that has all ones or all zeros in each byte.
pub trait ByteLanes: bytemuck::Pod {
    fn splat(byte: u8) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Adds each pair of bytes, wrapping on overflow.
    fn add(self, other: Self) -> Self;
    /// Returns a mask of the bytes that are equal in both vectors.
    fn equals(self, other: Self) -> Self;
    /// `one` where this mask is set, and `zero` elsewhere.
    fn select(self, one: Self, zero: Self) -> Self;
    /// Replaces each byte, which must be below 16, with that entry of `table`.
    fn look_up(self, table: &[u8; 16]) -> Self;
    /// A bit for each byte of this mask.
    fn bits(self) -> u32;

    #[inline(always)]
    fn load(cells: &[u8]) -> Self {
        bytemuck::pod_read_unaligned(&cells[..WIDTH])
    }

    #[inline(always)]
    fn store(self, cells: &mut [u8]) {
        cells[..WIDTH].copy_from_slice(bytemuck::bytes_of(&self));
    }

    /// Loads the 32 cells starting at `at` and their neighbours, as nine vectors in reading order. Rows
    /// are `stride` apart.
    #[inline(always)]
    fn load_around(cells: &[u8], at: usize, stride: usize) -> [Self; 9] {
        let cells = &cells[at - stride - 1..at + stride + 1 + WIDTH];
        let mut around = [Self::splat(0); 9];
        for (place, vector) in around.iter_mut().enumerate() {
            *vector = Self::load(&cells[place / 3 * stride + place % 3..]);
        }
        around
    }
}

/// The vector that needs no special instructions. It compiles to SSE2 on x86-64 and to NEON on ARM.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Portable(u8x16, u8x16);

impl ByteLanes for Portable {
    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(u8x16::splat(byte), u8x16::splat(byte))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(self.0.simd_eq(other.0), self.1.simd_eq(other.1))
    }
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        zero.xor(self.and(one.xor(zero)))
    }
    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        let table: u8x16 = cast(*table);
        Self(table.shuffle(self.0), table.shuffle(self.1))
    }
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask() | self.1.to_bitmask() << 16
    }
}
