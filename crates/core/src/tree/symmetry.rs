//! Turning and flipping nodes and leaves, in any of the eight orientations of a square.

use super::byte_leaf::{self, BYTE_LEAF_SIDE};
use super::leaf::{flipped_x, flipped_y, transposed};
use crate::geom::Orientation;
use crate::kernel::{ByteLeaf, Leaf};

/// The column and row of a square of `side` whose contents end up in column `x` of row `y`.
fn source(orientation: Orientation, side: usize, x: usize, y: usize) -> (usize, usize) {
    let x = if orientation.flips_x() { side - 1 - x } else { x };
    let y = if orientation.flips_y() { side - 1 - y } else { y };
    if orientation.transposes() { (y, x) } else { (x, y) }
}

pub fn turned_quad<T: Copy>(orientation: Orientation, quad: [T; 4]) -> [T; 4] {
    std::array::from_fn(|quadrant| {
        let (x, y) = source(orientation, 2, quadrant % 2, quadrant / 2);
        quad[y * 2 + x]
    })
}

pub fn turned_byte_leaf(orientation: Orientation, leaf: &ByteLeaf) -> ByteLeaf {
    let states = byte_leaf::states(leaf);
    byte_leaf::from_fn(|x, y| {
        let (x, y) = source(orientation, BYTE_LEAF_SIDE, x, y);
        states[y][x]
    })
}

pub fn turned_leaf(orientation: Orientation, mut leaf: Leaf) -> Leaf {
    if orientation.transposes() {
        leaf = transposed(leaf);
    }
    if orientation.flips_x() {
        leaf = flipped_x(leaf);
    }
    if orientation.flips_y() {
        leaf = flipped_y(leaf);
    }
    leaf
}
