//! Finding the bounds of tiles of bits from only those near the edge.

use super::bit_tile::{BitTile, SIDE, TileCells};
use crate::geom::{Bounds, Cell};
use crate::tree::{Axis, occupied};

/// The pattern can shrink by this many cells on a side before the list of its outer tiles is out of date.
const SLACK: i64 = 4;

/// The tiles, with the cells of one of their two buffers.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    pub tiles: &'a [BitTile],
    pub cells: &'a [TileCells],
    pub number: usize,
}

impl Buffer<'_> {
    /// Returns the bounds of the live cells in some of the tiles. If there are none, the bounds end before they start.
    fn bounds_of(self, tiles: impl Iterator<Item = usize>) -> Bounds {
        let mut least = [i64::MAX; 2];
        let mut most = [i64::MIN; 2];
        for tile in tiles.filter(|tile| self.tiles[*tile].own[self.number] > 0) {
            let corner = self.tiles[tile].place * SIDE;
            for (i, (axis, start)) in Axis::BOTH.into_iter().zip([corner.x, corner.y]).enumerate() {
                if (start < least[i]) | (start + SIDE - 1 > most[i]) {
                    let used = occupied(&self.cells[tile].0, axis);
                    least[i] = least[i].min(start + i64::from(used.trailing_zeros()));
                    most[i] = most[i].max(start + i64::from(used.ilog2()));
                }
            }
        }
        Bounds { first: Cell::new(least[0], least[1]), last: Cell::new(most[0], most[1]) }
    }
}

/// The tiles that are not within a *core*, which lay well inside the pattern when the list was made.
#[derive(Default)]
pub struct BoundsCache {
    tiles: Vec<u32>,
    core: Option<Bounds>,
}

impl BoundsCache {
    pub fn add(&mut self, tile: usize) {
        self.tiles.push(tile as u32);
    }

    /// Returns the bounds of the buffer's live cells, of which there must be at least one.
    pub fn bounds(&mut self, buffer: Buffer) -> Bounds {
        if let Some(core) = self.core {
            // Newer tiles tend to lie further out, so with those first, few others need a closer look.
            let bounds = buffer.bounds_of(self.tiles.iter().rev().map(|tile| *tile as usize));
            let gaps = [
                core.first.x.saturating_sub(bounds.first.x),
                core.first.y.saturating_sub(bounds.first.y),
                bounds.last.x.saturating_sub(core.last.x),
                bounds.last.y.saturating_sub(core.last.y),
            ];
            if gaps.iter().all(|gap| (0..SIDE).contains(gap)) {
                return bounds;
            }
        }
        let bounds = buffer.bounds_of((0..buffer.tiles.len()).rev());
        let core = bounds.grown(-SLACK);
        let is_inside = |tile: &BitTile| {
            core.contains(tile.place * SIDE) && core.contains((tile.place + Cell::new(1, 1)) * SIDE)
        };
        let outside = (0..).zip(buffer.tiles).filter(|(_, tile)| !is_inside(tile));
        *self = Self { tiles: outside.map(|(number, _)| number).collect(), core: Some(core) };
        bounds
    }
}
