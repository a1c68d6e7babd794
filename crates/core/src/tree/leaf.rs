//! The cells within a leaf.

use crate::geom::Level;
use crate::kernel::Leaf;

pub const LEAF_LEVEL: Level = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];
}

/// A bit for each column (along x) or each row (along y) that has a live cell.
#[inline]
pub fn occupied(leaf: &Leaf, axis: Axis) -> u32 {
    match axis {
        Axis::X => leaf.iter().fold(0, |used, row| used | row),
        Axis::Y => leaf.iter().enumerate().fold(0, |used, (y, row)| used | u32::from(*row != 0) << y),
    }
}

#[inline]
pub fn population(leaf: &Leaf) -> u32 {
    let words: [u64; 16] = bytemuck::cast(*leaf);
    words.iter().map(|word| word.count_ones()).sum()
}

/// The leaf whose top-left cell is (`x`, `y`) of the first of four.
pub fn cut_from(leaves: [&Leaf; 4], x: usize, y: usize) -> Leaf {
    std::array::from_fn(|row| {
        let row = y + row;
        let (west, east) = if row < LEAF_SIDE { (leaves[0], leaves[1]) } else { (leaves[2], leaves[3]) };
        let both = u64::from(west[row % LEAF_SIDE]) | u64::from(east[row % LEAF_SIDE]) << LEAF_SIDE;
        (both >> x) as u32
    })
}

pub fn flipped_x(leaf: Leaf) -> Leaf {
    leaf.map(u32::reverse_bits)
}

pub fn flipped_y(mut leaf: Leaf) -> Leaf {
    leaf.reverse();
    leaf
}

/// Exchanges a leaf's rows and columns, by swapping the north-east and south-west quarters of ever smaller blocks.
pub fn transposed(mut leaf: Leaf) -> Leaf {
    /// Half of a block's width, and the cells in the western half of every such block.
    const BLOCKS: [(usize, u32); 5] =
        [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    for (half, west) in BLOCKS {
        for y in (0..LEAF_SIDE).filter(|y| y & half == 0) {
            let differing = (leaf[y] >> half ^ leaf[y + half]) & west;
            leaf[y] ^= differing << half;
            leaf[y + half] ^= differing;
        }
    }
    leaf
}
