//! Which tiles there are, where each lies, and which are its neighbours. Every stepper of tiles keeps one.
//!
//! The nine tiles around one, itself included, are numbered in reading order. A set of them has a bit for each.
//!
//! ```text
//!   0 1 2
//!   3 4 5
//!   6 7 8
//! ```

use std::borrow::Borrow;
use std::ops::{Deref, DerefMut};

use ahash::AHashMap;

use crate::error::Result;
use crate::geom::{Cell, Level, Point};
use crate::kernel::Leaf;
use crate::tree::{Arena, Builder, Id, LEAF_LEVEL, Layout, MOST_AT_ONCE, Plane, Square, Strips};

/// The number of a tile that has no place and stays empty. It stands for all those that have not been made.
pub const ABSENT: usize = 0;
/// A tile's own position among the nine tiles around it, in reading order.
pub const MIDDLE: usize = 4;

#[derive(Clone, Default)]
pub struct Tile<T> {
    /// Its column and row, in tiles.
    pub place: Cell,
    /// The numbers of the nine tiles around this one, itself included, in reading order.
    pub around: [u32; 9],
    /// A bit for each of the nine tiles around this one that has not been made.
    pub absent: u16,
    /// The data that the stepper keeps about this tile.
    pub own: T,
}

/// A set of tiles that can be found by place. It also reads as a slice of its tiles, by number.
pub struct TileMap<T> {
    tiles: Vec<Tile<T>>,
    by_place: AHashMap<Cell, u32>,
}

impl<T> TileMap<T> {
    /// Makes a map with no tiles but the [`ABSENT`] one, whose data is `empty`.
    pub fn new(empty: T) -> Self {
        let absent = Tile { place: Cell::default(), around: [0; 9], absent: 0, own: empty };
        Self { tiles: vec![absent], by_place: AHashMap::new() }
    }

    /// Removes every tile, and keeps the memory.
    pub fn clear(&mut self) {
        self.tiles.truncate(1);
        self.by_place.clear();
    }

    #[inline]
    pub fn number_at(&self, place: Cell) -> usize {
        self.by_place.get(&place).map_or(ABSENT, |&number| number as usize)
    }

    /// Makes a tile at a place that has none, and returns its number, which is the highest.
    pub fn add(&mut self, place: Cell, own: T) -> usize {
        let new = self.tiles.len();
        self.by_place.insert(place, new as u32);
        self.tiles.push(Tile { place, around: [0; 9], absent: 0, own });
        for which in 0..9 {
            let neighbour = self.number_at(place + Cell::neighbour(which));
            if neighbour == ABSENT {
                self.tiles[new].absent |= 1 << which;
                continue;
            }
            let opposite = 2 * MIDDLE - which;
            self.tiles[new].around[which] = neighbour as u32;
            self.tiles[neighbour].around[opposite] = new as u32;
            self.tiles[neighbour].absent &= !(1 << opposite);
        }
        new
    }
}

impl<T> Deref for TileMap<T> {
    type Target = [Tile<T>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.tiles
    }
}

impl<T> DerefMut for TileMap<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.tiles
    }
}

/// Calls `visit` with the place, the id and the level of each occupied square of a tree that is to be a tile. A
/// tree that is smaller than a tile is the only one. Neighbours come one after another, and so lie close in memory.
pub fn each_tile_of<'s>(
    arena: Arena<'s>,
    root: &Square<'s>,
    tile_level: Level,
    mut visit: impl FnMut(Cell, Id<'s>, Level),
) {
    let mut open = vec![(root.id, root.level, Cell::default())];
    while let Some((id, level, place)) = open.pop() {
        if id.is_empty() {
            continue;
        }
        if level <= tile_level {
            visit(place, id, level);
            continue;
        }
        for (i, child) in [0, 1, 2, 3].into_iter().zip(arena.children(id)).rev() {
            open.push((child, level - 1, place * 2 + Cell::new(i % 2, i / 2)));
        }
    }
}

/// Builds a tree from leaves that come in any order, each with its column and row. `origin` is the corner of the leaf
/// in column 0 and row 0.
pub fn plane_of_leaves(
    builder: &mut Builder,
    mut leaves: impl Iterator<Item = (Cell, impl Borrow<Leaf>)>,
    origin: &Point,
) -> Result<Plane> {
    let mut squares = Vec::with_capacity(leaves.size_hint().0);
    let mut places = Vec::with_capacity(MOST_AT_ONCE);
    let mut cells: Vec<Leaf> = Vec::with_capacity(MOST_AT_ONCE);
    loop {
        for (place, leaf) in leaves.by_ref().take(MOST_AT_ONCE) {
            places.push([place.x, place.y].map(i128::from));
            cells.push(*leaf.borrow());
        }
        if cells.is_empty() {
            return Strips::new(Layout::Bits, LEAF_LEVEL).gather(builder, squares, origin);
        }
        let mut ids = [Id::EMPTY; MOST_AT_ONCE];
        builder.write(|writer| writer.leaves(&cells, &mut ids))?;
        squares.extend(places.drain(..).zip(ids));
        cells.clear();
    }
}
