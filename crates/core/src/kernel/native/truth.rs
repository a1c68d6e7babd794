//! A set of the 512 neighbourhoods, which is also the truth table of a gate.

use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Truth([u64; 8]);

impl Truth {
    pub const NONE: Self = Self([0; 8]);

    /// Returns the set of the neighbourhoods for which `is_in` is true. They are numbered as in a rule's table.
    pub fn from_fn(is_in: impl Fn(usize) -> bool) -> Self {
        let word = |number: usize| (0..64).fold(0, |word, i| word | u64::from(is_in(number * 64 + i)) << i);
        Self(std::array::from_fn(word))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn combined(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word = combine(*word, other);
        }
        self
    }
}

impl BitAnd for Truth {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.combined(other, u64::bitand)
    }
}

impl BitOr for Truth {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.combined(other, u64::bitor)
    }
}

impl BitXor for Truth {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.combined(other, u64::bitxor)
    }
}

impl Not for Truth {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; 8])
    }
}
