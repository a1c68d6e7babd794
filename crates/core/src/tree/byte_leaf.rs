//! The cells within a leaf of bytes.

use super::leaf::Axis;
use crate::geom::Level;
use crate::kernel::ByteLeaf;

pub const BYTE_LEAF_LEVEL: Level = 3;
pub const BYTE_LEAF_SIDE: usize = 1 << BYTE_LEAF_LEVEL;

/// A leaf's states, by rows.
pub type States = [[u8; BYTE_LEAF_SIDE]; BYTE_LEAF_SIDE];

#[inline]
pub fn states(leaf: &ByteLeaf) -> &States {
    bytemuck::cast_ref(leaf)
}

/// The leaf that has the state `state(x, y)` in each cell.
pub fn from_fn(state: impl Fn(usize, usize) -> u8) -> ByteLeaf {
    std::array::from_fn(|y| u64::from_le_bytes(std::array::from_fn(|x| state(x, y))))
}

#[inline]
pub fn population(leaf: &ByteLeaf) -> u32 {
    states(leaf).as_flattened().iter().map(|state| u8::from(*state != 0)).sum::<u8>().into()
}

/// A bit for each column (along x) or each row (along y) that is not empty.
pub fn occupied(leaf: &ByteLeaf, axis: Axis) -> u32 {
    let lines: [u64; BYTE_LEAF_SIDE] = match axis {
        Axis::X => leaf.iter().fold(0, |used, row| used | row).to_le_bytes().map(u64::from),
        Axis::Y => *leaf,
    };
    lines.iter().enumerate().fold(0, |used, (at, line)| used | u32::from(*line != 0) << at)
}

/// The leaf whose top-left cell is (`x`, `y`) of the first of four.
pub fn cut_from(leaves: [&ByteLeaf; 4], x: usize, y: usize) -> ByteLeaf {
    std::array::from_fn(|row| {
        let row = y + row;
        let west = row / BYTE_LEAF_SIDE * 2;
        let [west, east] = [west, west + 1].map(|leaf| u128::from(leaves[leaf][row % BYTE_LEAF_SIDE]));
        ((west | east << u64::BITS) >> (8 * x)) as u64
    })
}
