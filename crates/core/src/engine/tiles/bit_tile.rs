//! One tile of bits, and which of its neighbours a change in it can affect.

use std::ops::Range;

use crate::engine::tile_map::{MIDDLE, Tile};
use crate::geom::Cell;
use crate::kernel::{Leaf, MOST_GENERATIONS};
use crate::tree::LEAF_SIDE;

pub const SIDE: i64 = LEAF_SIDE as i64;
pub const ITSELF: u16 = 1 << MIDDLE;

/// A tile's cells, on whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct TileCells(pub Leaf);

/// A tile of bits, whose `own` field is its population in each of the two buffers. All of it fits one cache line.
pub type BitTile = Tile<[u32; 2]>;

/// A tile that the edge of a bounded grid runs through, or that a pass can reach from there.
#[derive(Clone, Copy)]
pub struct EdgeTile {
    pub tile: usize,
    /// A bit for each of its columns, and each of its rows, that lies within the grid.
    pub inside: [u32; 2],
    /// A bit for each of the tile's columns, and each of its rows, that is the grid's first or last.
    pub border: [u32; 2],
}

impl EdgeTile {
    /// Describes a tile at the edge of a grid of this size, or returns `None` if the tile lies well inside it. A side
    /// of 0 is infinite.
    pub fn new(tile: usize, place: Cell, size: [i64; 2]) -> Option<Self> {
        let mask = |axis: usize, cells: Range<i64>| {
            let start = [place.x, place.y][axis] * SIDE;
            if size[axis] == 0 { u32::MAX } else { bits_within(cells.start - start..cells.end - start) }
        };
        let within = |margin: i64| [0, 1].map(|axis| mask(axis, margin..size[axis] - margin));
        let inside = within(0);
        let border = [0, 1].map(|axis| inside[axis] & !within(1)[axis]);
        (within(MOST_GENERATIONS as i64) != [u32::MAX; 2]).then_some(Self { tile, inside, border })
    }
}

/// A bit for each of a tile's columns, or rows, that is in `range`.
pub fn bits_within(range: Range<i64>) -> u32 {
    let below = |end: i64| ((1u64 << end.clamp(0, SIDE)) - 1) as u32;
    below(range.end) & !below(range.start)
}

/// Returns a bit for each of the nine tiles that lies within `radius` cells of the given columns and rows of the middle
/// one.
#[inline]
pub fn tiles_within(columns: u32, rows: u32, radius: usize) -> u16 {
    let far = LEAF_SIDE - radius;
    let near_start = |used: u32| u16::from(used << far != 0);
    let near_end = |used: u32| u16::from(used >> far != 0);
    // Products in place of branches, which no processor could predict here.
    let any = u16::from(rows != 0);
    let middle = any * (near_start(columns) | 0b010 | near_end(columns) << 2);
    let top = middle * near_start(rows);
    let bottom = middle * near_end(rows);
    top | middle << 3 | bottom << 6
}
