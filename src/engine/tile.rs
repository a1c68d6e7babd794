//! One tile of the direct path's field, and its neighbours.
//!
//! The nine tiles around one, itself included, are numbered by rows. A set of them has a bit for each.
//!
//! ```text
//!   0 1 2
//!   3 4 5
//!   6 7 8
//! ```

use crate::kernel::Leaf;
use crate::tree::LEAF_SIDE;

pub const SIDE: i64 = LEAF_SIDE as i64;
pub const ITSELF: u16 = 1 << 4;

/// A tile's cells, on whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct TileCells(pub Leaf);

#[derive(Clone, Default)]
pub struct Tile {
    /// Its column and row, in tiles.
    pub place: [i64; 2],
    /// The numbers of the nine. Tile 0 is always empty, and stands for the absent ones.
    pub around: [u32; 9],
    /// In each of the two buffers.
    pub population: [u32; 2],
    /// Those of the nine that its last change can reach.
    pub disturbed: u16,
    /// Those of the nine that do not exist yet.
    pub absent: u16,
}

/// A tile that the edge of a bounded grid runs through or beside.
#[derive(Clone, Copy)]
pub struct EdgeTile {
    pub tile: usize,
    /// A bit for each of its columns, and each of its rows, that lies within the grid.
    pub inside: [u32; 2],
    /// The same for those that are the grid's first or last.
    pub border: [u32; 2],
}

impl EdgeTile {
    /// `None` if the tile lies well inside a grid of this size, where a side of 0 is infinite.
    pub fn new(tile: usize, place: [i64; 2], size: [i64; 2]) -> Option<Self> {
        let masks = |test: fn(i64, i64) -> bool| {
            [0, 1].map(|axis| {
                let passes = |i: i64| test(place[axis] * SIDE + i, size[axis]);
                (0..SIDE).fold(0, |mask, i| mask | u32::from(passes(i)) << i)
            })
        };
        let inside = masks(|at, size| size == 0 || (0..size).contains(&at));
        let border = masks(|at, size| size > 0 && (at == 0 || at == size - 1));
        (inside != [u32::MAX; 2] || border != [0; 2]).then_some(Self { tile, inside, border })
    }
}

/// The place of one of the nine tiles around `place`.
pub fn neighbour_place([x, y]: [i64; 2], which: usize) -> [i64; 2] {
    [x + which as i64 % 3 - 1, y + which as i64 / 3 - 1]
}

/// Those of the nine tiles that lie within `reach` cells of the given columns and rows of the middle one.
#[inline]
pub fn within_reach(columns: u32, rows: u32, reach: usize) -> u16 {
    let far = LEAF_SIDE - reach;
    let near_start = |used: u32| u16::from(used << far != 0);
    let near_end = |used: u32| u16::from(used >> far != 0);
    // Products in place of branches, which no processor could predict here.
    let any = u16::from(rows != 0);
    let middle = any * (near_start(columns) | 0b010 | near_end(columns) << 2);
    let top = middle * near_start(rows);
    let bottom = middle * near_end(rows);
    top | middle << 3 | bottom << 6
}
