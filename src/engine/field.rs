//! The direct path: leaf-sized tiles, stepped in place with no hashing.
//!
//! It serves chaos at small steps, where the memo never hits, and bounded grids, whose edges
//! HashLife cannot see. Each tile has two buffers, used in turn, so the one about to be written
//! holds the tile as it was two passes ago. If nothing near a tile differs from two passes ago,
//! that buffer is already right, and the tile sleeps. Still lifes and blinkers so cost nothing.

use ahash::{AHashMap, RandomState};
use rayon::prelude::*;

use super::threads::Threads;
use super::tile::{EdgeTile, ITSELF, SIDE, Tile, TileCells, neighbour_place, within_reach};
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::kernel::{Kernel, Leaf};
use crate::rule::Grid;
use crate::tree::{
    Axis, Builder, Census, Id, LEAF_LEVEL, LEAF_SIDE, Layout, MOST_AT_ONCE, Plane, Strips, each, occupied,
};

/// A tile's share of the table of places, and of the lists of those awake.
const TABLE_BYTES: usize = 40;
/// A tile's memory, with room for the arrays to double while the old ones still exist.
pub const TILE_BYTES: usize = 3 * (2 * size_of::<Leaf>() + size_of::<Tile>() + TABLE_BYTES);
/// A pass is shared among threads in parts of this many tiles.
const PART: usize = 512;
/// Loading and storing a tile costs about as much as this many generations of it.
const TILE_OVERHEAD: usize = 3;
/// A pass is worth sharing once it costs this many generations of one tile.
const LEAST_SHARED_WORK: usize = 32 * PART;
/// A field is made anew when it has this many times the tiles that it began with, and the spare ones.
const MOST_GROWTH: usize = 10;
const SPARE_TILES: usize = 256;

pub struct Field {
    /// The top-left cell of the tile in column 0 and row 0.
    origin: Point,
    grid: Option<Grid>,
    tiles: Vec<Tile>,
    buffers: [Vec<TileCells>; 2],
    /// Which buffer holds the present.
    current: usize,
    by_place: AHashMap<[i64; 2], u32>,
    edges: Vec<EdgeTile>,
    /// By tile: whether the next pass must step it.
    awake: Vec<bool>,
    /// The tiles of the last pass, in order.
    stepped: Vec<u32>,
    /// The generations in each pass so far, or 0 before the first.
    stride: usize,
    /// In each buffer.
    population: [u64; 2],
    first_size: usize,
}

/// The place of the tile that holds a cell, and the cell's column and row within it.
fn locate(x: i64, y: i64) -> ([i64; 2], [usize; 2]) {
    ([x >> LEAF_LEVEL, y >> LEAF_LEVEL], [x as usize % LEAF_SIDE, y as usize % LEAF_SIDE])
}

impl Field {
    /// On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, grid: Option<&Grid>) -> Self {
        let mut field = Self {
            origin: plane.origin().clone(),
            grid: grid.cloned(),
            tiles: vec![Tile::default()],
            buffers: [vec![TileCells::default()], vec![TileCells::default()]],
            current: 0,
            by_place: AHashMap::new(),
            edges: Vec::new(),
            awake: vec![false],
            stepped: Vec::new(),
            stride: 0,
            population: [0; 2],
            first_size: 0,
        };
        plane.read(|arena, root| {
            let mut open = vec![(root.id, root.level, [0, 0])];
            while let Some((id, level, [x, y])) = open.pop() {
                if id.is_empty() {
                    continue;
                }
                if level == LEAF_LEVEL {
                    let tile = field.tile_at([x, y]);
                    *field.cells_mut(tile) = *arena.leaf(id);
                    field.recount(tile);
                    continue;
                }
                // In reverse, so that tiles that are neighbours come off the stack, and lie in memory, in order.
                for (i, child) in [0, 1, 2, 3].into_iter().zip(arena.children(id)).rev() {
                    open.push((child, level - 1, [x * 2 + i % 2, y * 2 + i / 2]));
                }
            }
        });
        field.first_size = field.tiles.len();
        field
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * TILE_BYTES
    }

    pub fn is_overgrown(&self) -> bool {
        self.tiles.len() > MOST_GROWTH * self.first_size + SPARE_TILES
    }

    pub fn population(&self) -> u64 {
        self.population[self.current]
    }

    fn cells(&self, tile: usize) -> &Leaf {
        &self.buffers[self.current][tile].0
    }

    fn cells_mut(&mut self, tile: usize) -> &mut Leaf {
        &mut self.buffers[self.current][tile].0
    }

    /// The number of the tile at a place, which is made if it is absent.
    fn tile_at(&mut self, place: [i64; 2]) -> usize {
        let new = self.tiles.len();
        let found = *self.by_place.entry(place).or_insert(new as u32) as usize;
        if found != new {
            return found;
        }
        let mut tile = Tile { place, ..Tile::default() };
        for which in 0..9 {
            let Some(&number) = self.by_place.get(&neighbour_place(place, which)) else {
                tile.absent |= 1 << which;
                continue;
            };
            tile.around[which] = number;
            if let Some(neighbour) = self.tiles.get_mut(number as usize) {
                let opposite = 8 - which;
                neighbour.around[opposite] = new as u32;
                neighbour.absent &= !(1 << opposite);
            }
        }
        self.tiles.push(tile);
        for buffer in &mut self.buffers {
            buffer.push(TileCells::default());
        }
        self.awake.push(false);
        if let Some(grid) = &self.grid {
            self.edges.extend(EdgeTile::new(new, place, grid.size()));
        }
        new
    }

    fn recount(&mut self, tile: usize) {
        let count = self.cells(tile).iter().map(|row| row.count_ones()).sum();
        let own = &mut self.tiles[tile].population[self.current];
        self.population[self.current] -= u64::from(*own);
        self.population[self.current] += u64::from(count);
        *own = count;
    }

    /// Wakes some of the nine tiles around one, making those that are absent.
    #[inline]
    fn wake(&mut self, tile: usize, set: u16) {
        let Tile { place, absent, .. } = self.tiles[tile];
        let to_make = set & absent;
        if to_make != 0 {
            for which in (0..9).filter(|which| to_make >> which & 1 == 1) {
                self.tile_at(neighbour_place(place, which));
            }
        }
        for (which, &neighbour) in self.tiles[tile].around.iter().enumerate() {
            self.awake[neighbour as usize] |= set >> which & 1 == 1;
        }
    }

    /// Wakes every tile, and those that their cells can reach.
    fn wake_all(&mut self) {
        for tile in 1..self.tiles.len() {
            let [columns, rows] = Axis::BOTH.map(|axis| occupied(self.cells(tile), axis));
            self.wake(tile, ITSELF | within_reach(columns, rows, self.stride));
        }
    }

    /// Advances by 1 to 16 generations, and by only 1 on a bounded grid.
    pub fn pass(&mut self, kernel: &Kernel, generations: usize, odd: bool, threads: &Threads) {
        // With a new stride the other buffer is no guide, on this pass or the next.
        let is_new_stride = self.stride != generations;
        self.stride = generations;
        if is_new_stride {
            self.wake_all();
        }
        self.fill_ring();
        let count = self.list_awake();
        self.step_listed(count, kernel, odd, threads);
        self.clear_outside();
        if is_new_stride {
            self.wake_all();
            return;
        }
        for i in 0..count {
            let tile = self.stepped[i] as usize;
            self.wake(tile, self.tiles[tile].disturbed);
        }
    }

    /// Moves the tiles that are awake to the start of `stepped`, without a branch, and returns their count.
    fn list_awake(&mut self) -> usize {
        self.stepped.resize(self.tiles.len(), 0);
        let mut count = 0;
        for (tile, awake) in self.awake.iter_mut().enumerate().skip(1) {
            self.stepped[count] = tile as u32;
            count += usize::from(*awake);
            *awake = false;
        }
        count
    }

    /// Steps the first `count` tiles of `stepped` into the other buffer, and makes that the current one.
    fn step_listed(&mut self, count: usize, kernel: &Kernel, odd: bool, threads: &Threads) {
        let generations = self.stride;
        let next = 1 - self.current;
        let [first, second] = &mut self.buffers;
        let (from, to) = if next == 1 { (&*first, second) } else { (&*second, first) };
        let listed = &self.stepped[..count];
        // Steps those that are in the part from tile `start`, and returns how many cells they have gained.
        let step_part = |start: usize, tiles: &mut [Tile], to: &mut [TileCells]| {
            let from_start = &listed[listed.partition_point(|tile| (*tile as usize) < start)..];
            let size = tiles.len();
            let mut gain = 0;
            for i in from_start.iter().map(|tile| *tile as usize - start).take_while(|i| *i < size) {
                let tile = &mut tiles[i];
                let around = each(&tile.around, |near| &from[*near as usize].0);
                let change = kernel.tile(&around, generations, odd, &mut to[i].0);
                tile.disturbed = within_reach(change.columns, change.rows, generations);
                gain += i64::from(change.population) - i64::from(tile.population[next]);
                tile.population[next] = change.population;
            }
            gain
        };
        let is_worth_sharing = count * (generations + TILE_OVERHEAD) > LEAST_SHARED_WORK;
        let gain = if is_worth_sharing && let Some(pool) = threads.pool() {
            pool.install(|| {
                let parts = self.tiles.par_chunks_mut(PART).zip(to.par_chunks_mut(PART)).enumerate();
                parts.map(|(number, (tiles, to))| step_part(number * PART, tiles, to)).sum()
            })
        } else {
            step_part(0, &mut self.tiles, to)
        };
        self.population[next] = self.population[next].wrapping_add_signed(gain);
        self.current = next;
    }

    fn is_alive(&self, x: i64, y: i64) -> bool {
        let (place, [column, row]) = locate(x, y);
        let tile = self.by_place.get(&place).copied().unwrap_or(0);
        self.cells(tile as usize)[row] >> column & 1 == 1
    }

    /// The cells just outside a bounded grid that stand for live ones on its border.
    fn live_ring(&self, grid: &Grid) -> Vec<(i64, i64)> {
        let is_live = |&(x, y): &(i64, i64)| grid.source(x, y).is_some_and(|(x, y)| self.is_alive(x, y));
        let mut ring: Vec<(i64, i64)> = grid.ring_corners().filter(is_live).collect();
        for &EdgeTile { tile, border: [columns, rows], .. } in &self.edges {
            if self.tiles[tile].population[self.current] == 0 {
                continue;
            }
            let [left, top] = self.tiles[tile].place.map(|at| at * SIDE);
            for (y, &row) in (0..SIDE).zip(self.cells(tile)) {
                let is_border_row = rows >> y & 1 == 1;
                let mut live = if is_border_row { row } else { row & columns };
                while live != 0 {
                    let x = i64::from(live.trailing_zeros());
                    grid.copies(left + x, top + y, |x, y| ring.push((x, y)));
                    live &= live - 1;
                }
            }
        }
        ring
    }

    /// Copies the live cells on a bounded grid's border to the ring of cells outside it.
    fn fill_ring(&mut self) {
        let Some(grid) = &self.grid else { return };
        let ring = self.live_ring(grid);
        // An edge tile depends on faraway ones, so it never sleeps.
        for edge in &self.edges {
            self.awake[edge.tile] = true;
        }
        for (x, y) in ring {
            let (place, [column, row]) = locate(x, y);
            let tile = self.tile_at(place);
            self.cells_mut(tile)[row] |= 1 << column;
            self.wake(tile, within_reach(1 << column, 1 << row, 1));
        }
    }

    fn clear_outside(&mut self) {
        for i in 0..self.edges.len() {
            let EdgeTile { tile, inside: [columns, rows], .. } = self.edges[i];
            if [columns, rows] == [u32::MAX; 2] {
                continue;
            }
            for (y, row) in self.cells_mut(tile).iter_mut().enumerate() {
                *row &= if rows >> y & 1 == 1 { columns } else { 0 };
            }
            self.recount(tile);
        }
    }

    fn live_tiles(&self) -> impl Iterator<Item = ([i64; 2], &Leaf)> {
        let tiles = self.tiles.iter().zip(&self.buffers[self.current]);
        let live = tiles.filter(|(tile, _)| tile.population[self.current] > 0);
        live.map(|(tile, cells)| (tile.place, &cells.0))
    }

    pub fn fingerprint(&self) -> u64 {
        let hasher = RandomState::with_seeds(1, 2, 3, 4);
        self.live_tiles().fold(0, |sum, tile| sum.wrapping_add(hasher.hash_one(tile)))
    }

    pub fn census(&self) -> Census {
        let mut least = [i64::MAX; 2];
        let mut most = [i64::MIN; 2];
        // Newer tiles tend to lie further out, so with those first, few others need a closer look.
        for (tile, cells) in self.tiles.iter().zip(&self.buffers[self.current]).rev() {
            for (i, axis) in Axis::BOTH.into_iter().enumerate() {
                let start = tile.place[i] * SIDE;
                let reaches_further = (start < least[i]) | (start + SIDE - 1 > most[i]);
                if reaches_further && tile.population[self.current] > 0 {
                    let used = occupied(&cells.0, axis);
                    least[i] = least[i].min(start + i64::from(used.trailing_zeros()));
                    most[i] = most[i].max(start + i64::from(used.ilog2()));
                }
            }
        }
        let bounds = (self.population() > 0).then(|| {
            let [width, height] = [0, 1].map(|axis| most[axis].abs_diff(least[axis]) + 1);
            Rect::new(&self.origin + &Point::new(least[0], least[1]), width, height)
        });
        Census { population: self.population().into(), bounds }
    }

    pub fn to_plane(&self, builder: &mut Builder) -> Result<Plane> {
        let tiles: Vec<_> = self.live_tiles().collect();
        let mut leaves = Vec::with_capacity(tiles.len());
        for part in tiles.chunks(MOST_AT_ONCE) {
            let cells: Vec<Leaf> = part.iter().map(|(_, cells)| **cells).collect();
            let mut ids = [Id::EMPTY; MOST_AT_ONCE];
            builder.write(|writer| writer.leaves(&cells, &mut ids))?;
            leaves.extend(part.iter().zip(ids).map(|((place, _), id)| (place.map(i128::from), id)));
        }
        Strips::new(Layout::Bits, LEAF_LEVEL).gather(builder, leaves, &self.origin)
    }
}
