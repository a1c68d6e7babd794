//! The cells outside a bounded grid that stand for those across its joins, on tiles.

use super::bit_tile::{SIDE, bits_within};
use crate::engine::tile_map::MIDDLE;
use crate::geom::Cell;
use crate::kernel::Leaf;
use crate::rule::Grid;
use crate::tree::LEAF_SIDE;

/// Finds the copies of a tile's cells that lie within `margin` cells outside a plain torus. `visit` gets the place and
/// the cells of each tile that they fall on.
pub fn copies_round_torus(
    grid: &Grid,
    margin: i64,
    place: Cell,
    cells: &Leaf,
    mut visit: impl FnMut(Cell, Leaf),
) {
    let size = grid.size();
    // Where the tile's first column or row lands, and which of them land near enough.
    let landing = |axis: usize, direction: i64| {
        let start = [place.x, place.y][axis] * SIDE + direction * size[axis];
        let near = match direction {
            0 => u32::MAX,
            _ if size[axis] == 0 => 0,
            _ => bits_within(-margin - start..size[axis] + margin - start),
        };
        (start, near)
    };
    for direction in (0..9).filter(|which| *which != MIDDLE).map(Cell::neighbour) {
        let (left, columns) = landing(0, direction.x);
        let (top, rows) = landing(1, direction.y);
        if columns == 0 || rows == 0 {
            continue;
        }
        // The copy lies over as many as four tiles.
        let mut parts = [[0; LEAF_SIDE]; 4];
        for y in (0..LEAF_SIDE).filter(|y| rows >> y & 1 == 1) {
            let both = u64::from(cells[y] & columns) << left.rem_euclid(SIDE);
            let row = y + top.rem_euclid(SIDE) as usize;
            parts[row / LEAF_SIDE * 2][row % LEAF_SIDE] = both as u32;
            parts[row / LEAF_SIDE * 2 + 1][row % LEAF_SIDE] = (both >> LEAF_SIDE) as u32;
        }
        for (i, part) in (0..).zip(parts).filter(|(_, part)| *part != [0; LEAF_SIDE]) {
            visit(Cell::new(left.div_euclid(SIDE) + i % 2, top.div_euclid(SIDE) + i / 2), part);
        }
    }
}

/// Calls `visit` with each copy of a tile's live cells in the ring, one cell wide, that surrounds a grid of any kind.
/// It leaves out the ring's four corners.
pub fn copies_in_ring(
    grid: &Grid,
    [columns, rows]: [u32; 2],
    place: Cell,
    cells: &Leaf,
    mut visit: impl FnMut(i64, i64),
) {
    let Cell { x: left, y: top } = place * SIDE;
    for (y, &row) in (0..SIDE).zip(cells) {
        let is_border_row = rows >> y & 1 == 1;
        let mut live = if is_border_row { row } else { row & columns };
        while live != 0 {
            grid.copies(left + i64::from(live.trailing_zeros()), top + y, &mut visit);
            live &= live - 1;
        }
    }
}
