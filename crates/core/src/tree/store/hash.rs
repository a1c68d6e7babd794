//! The hash that places a square in the index.

use super::id::Key;

/// Arbitrary odd constants with about half their bits set.
const SALTS: [u64; 16] = {
    let mut salts = [0; 16];
    let mut state = 0x243f_6a88_85a3_08d3_u64;
    let mut i = 0;
    while i < salts.len() {
        state = folded_product(state, 0x9e37_79b9_7f4a_7c15).wrapping_add(i as u64);
        salts[i] = state | 1;
        i += 1;
    }
    salts
};

/// Both halves of a 128-bit product, combined. Every bit of either factor affects most of the result.
#[inline(always)]
const fn folded_product(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

/// Where the search for a square starts, and what it looks for there.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub bucket: u32,
    /// Eight more bits of the hash. It is never 0, which marks a vacant entry.
    pub tag: u8,
}

#[derive(Clone, Copy)]
pub struct Hash(u64);

impl Hash {
    #[inline(always)]
    pub fn of_node(children: [Key; 4]) -> Self {
        let [north, south]: [u64; 2] = bytemuck::cast(children.map(|key| key.0));
        Self(folded_product(north ^ SALTS[0], south ^ SALTS[1]))
    }

    #[inline(always)]
    pub fn of_leaf<const WORDS: usize>(words: [u64; WORDS]) -> Self {
        let mut mixed = 0u64;
        for i in (0..words.len()).step_by(2) {
            mixed = mixed.wrapping_add(folded_product(words[i] ^ SALTS[i], words[i + 1] ^ SALTS[i + 1]));
        }
        Self(mixed)
    }

    /// Returns this hash's bucket and tag in a table of `buckets` buckets, which must be fewer than 2^32.
    #[inline(always)]
    pub fn address(self, buckets: usize) -> Address {
        let spread = self.0.wrapping_mul(SALTS[2]);
        let scaled = (spread >> 32) * buckets as u64;
        Address { bucket: (scaled >> 32) as u32, tag: ((spread >> 24) as u8).max(1) }
    }
}
