//! Turns and flips, of points, nodes and leaves.

use super::byte_leaf::{self, BYTE_LEAF_SIDE};
use super::leaf::{flipped_x, flipped_y, transposed};
use crate::geom::{Point, Rect};
use crate::kernel::{ByteLeaf, Leaf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Left and right change places.
    FlipX,
    /// Top and bottom change places.
    FlipY,
    Clockwise,
    Anticlockwise,
}

impl Symmetry {
    /// Where a cell goes. The cell (0, 0) stays put.
    pub fn apply(self, Point { x, y }: &Point) -> Point {
        match self {
            Self::FlipX => Point::new(-x, y.clone()),
            Self::FlipY => Point::new(x.clone(), -y),
            Self::Clockwise => Point::new(-y, x.clone()),
            Self::Anticlockwise => Point::new(y.clone(), -x),
        }
    }

    pub fn apply_to_rect(self, rect: &Rect) -> Rect {
        Rect::spanning(&self.apply(&rect.first()), &self.apply(&rect.last()))
    }

    pub(super) fn apply_to_quad<T>(self, [nw, ne, sw, se]: [T; 4]) -> [T; 4] {
        match self {
            Self::FlipX => [ne, nw, se, sw],
            Self::FlipY => [sw, se, nw, ne],
            Self::Clockwise => [sw, nw, se, ne],
            Self::Anticlockwise => [ne, se, nw, sw],
        }
    }

    pub(super) fn apply_to_byte_leaf(self, leaf: &ByteLeaf) -> ByteLeaf {
        const LAST: usize = BYTE_LEAF_SIDE - 1;
        let states = byte_leaf::states(leaf);
        byte_leaf::from_fn(|x, y| match self {
            Self::FlipX => states[y][LAST - x],
            Self::FlipY => states[LAST - y][x],
            Self::Clockwise => states[LAST - x][y],
            Self::Anticlockwise => states[x][LAST - y],
        })
    }

    pub(super) fn apply_to_leaf(self, leaf: Leaf) -> Leaf {
        match self {
            Self::FlipX => flipped_x(leaf),
            Self::FlipY => flipped_y(leaf),
            Self::Clockwise => flipped_x(transposed(leaf)),
            Self::Anticlockwise => flipped_y(transposed(leaf)),
        }
    }
}
