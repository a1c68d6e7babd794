//! The direct path: leaf-sized tiles, stepped in place with no hashing.
//!
//! It serves chaos at small steps, where the memo never hits, and bounded grids, whose edges
//! HashLife cannot see. Each tile has two buffers, used in turn, so the one about to be written
//! holds the tile as it was two passes ago. If nothing near a tile differs from two passes ago,
//! that buffer is already right, and the tile sleeps. Still lifes and blinkers so cost nothing.

use std::sync::atomic::AtomicBool;

use ahash::RandomState;

use super::bit_edges::{copies_in_ring, copies_round_torus};
use super::bit_pass::{Pass, PassChanges, TileRange};
use super::bit_tile::{BitTile, EdgeTile, ITSELF, TileCells, tiles_within};
use super::bounds_cache::{BoundsCache, Buffer};
use crate::engine::threads::Threads;
use crate::engine::tile_map::{ABSENT, TileMap, each_tile_of, plane_of_leaves};
use crate::error::Result;
use crate::geom::{Cell, Point};
use crate::kernel::{Kernel, Leaf, MOST_GENERATIONS};
use crate::rule::Grid;
use crate::tree::{Axis, Builder, Extent, LEAF_LEVEL, LEAF_SIDE, Plane, occupied};

/// A tile's share of the table of places, and of the lists of those awake.
const TABLE_BYTES: usize = 40;
/// A tile's memory, with room for the arrays to double while the old ones still exist.
pub const TILE_BYTES: usize = 3 * (2 * size_of::<Leaf>() + size_of::<BitTile>() + TABLE_BYTES);
/// Loading and storing a tile costs about as much as this many generations of it.
const TILE_OVERHEAD: usize = 1;
/// A pass uses only as many threads as can each have this much work, counted in generations of one tile. A lower number
/// shares smaller passes, in which handing the work over is more of the cost.
const LEAST_SHARE: usize = 640;
/// This takes the place of [`LEAST_SHARE`] when the caller is not one of the pool's threads. It is far larger, because
/// the pool must first be woken.
const LEAST_SHARE_FROM_OUTSIDE: usize = 4096;
/// The threads keep their parts, and so their caches, for this many passes. Fewer passes would keep the parts more
/// equal, but move tiles between caches more often.
const PASSES_BETWEEN_SHARINGS: u32 = 16;
/// The tiles are laid out anew once their number has grown by a quarter, plus this many. That is needed because new
/// tiles go at the end, away from their neighbours.
const SPARE_TILES: usize = 64;

pub struct BitTiles {
    /// The top-left cell of the tile in column 0 and row 0.
    origin: Point,
    grid: Option<Grid>,
    tiles: TileMap<[u32; 2]>,
    buffers: [Vec<TileCells>; 2],
    /// Which buffer holds the present.
    current: usize,
    edges: Vec<EdgeTile>,
    /// Whether the pass that reads a buffer must step a tile, indexed by the buffer and then by the tile.
    awake: [Vec<AtomicBool>; 2],
    /// The numbers of the tiles at which one thread's part ends and the next begins.
    borders: Vec<usize>,
    passes: u32,
    bounds_cache: BoundsCache,
    /// The generations in each pass so far, or 0 before the first.
    stride: usize,
    /// The number of live cells in each of the two buffers.
    population: [u64; 2],
    first_size: usize,
}

/// The place of the tile that holds a cell, and the cell's column and row within it.
fn locate(x: i64, y: i64) -> (Cell, [usize; 2]) {
    (Cell::new(x, y) >> LEAF_LEVEL, [x as usize % LEAF_SIDE, y as usize % LEAF_SIDE])
}

impl BitTiles {
    /// Lays a tree out as tiles. On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, grid: Option<&Grid>) -> Self {
        let mut laid_out = Self {
            origin: plane.origin().clone(),
            grid: grid.cloned(),
            tiles: TileMap::new([0; 2]),
            buffers: [vec![TileCells::default()], vec![TileCells::default()]],
            current: 0,
            edges: Vec::new(),
            awake: [vec![false.into()], vec![false.into()]],
            borders: Vec::new(),
            passes: 0,
            bounds_cache: BoundsCache::default(),
            stride: 0,
            population: [0; 2],
            first_size: 0,
        };
        plane.read(|arena, root| {
            each_tile_of(arena, &root, LEAF_LEVEL, |place, id, _| {
                let tile = laid_out.tile_at(place);
                *laid_out.cells_mut(tile) = *arena.leaf(id);
                laid_out.recount(tile);
            });
        });
        laid_out.first_size = laid_out.tiles.len();
        laid_out
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * TILE_BYTES
    }

    pub fn is_overgrown(&self) -> bool {
        self.tiles.len() > self.first_size + self.first_size / 4 + SPARE_TILES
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
    fn tile_at(&mut self, place: Cell) -> usize {
        let found = self.tiles.number_at(place);
        if found != ABSENT {
            return found;
        }
        let new = self.tiles.add(place, [0; 2]);
        for buffer in &mut self.buffers {
            buffer.push(TileCells::default());
        }
        for flags in &mut self.awake {
            flags.push(false.into());
        }
        self.bounds_cache.add(new);
        if let Some(grid) = &self.grid {
            self.edges.extend(EdgeTile::new(new, place, grid.size()));
        }
        new
    }

    fn recount(&mut self, tile: usize) {
        let count = self.cells(tile).iter().map(|row| row.count_ones()).sum();
        let own = &mut self.tiles[tile].own[self.current];
        self.population[self.current] -= u64::from(*own);
        self.population[self.current] += u64::from(count);
        *own = count;
    }

    /// Wakes some of the nine tiles around one, making those that are absent.
    fn wake(&mut self, tile: usize, set: u16) {
        for which in (0..9).filter(|which| set >> which & 1 == 1) {
            let BitTile { place, absent, around, .. } = self.tiles[tile];
            let is_absent = absent >> which & 1 == 1;
            let neighbour =
                if is_absent { self.tile_at(place + Cell::neighbour(which)) } else { around[which] as usize };
            *self.awake[self.current][neighbour].get_mut() = true;
        }
    }

    /// Wakes every tile, and those that their cells can reach.
    fn wake_all(&mut self) {
        for tile in 1..self.tiles.len() {
            let [columns, rows] = Axis::BOTH.map(|axis| occupied(self.cells(tile), axis));
            self.wake(tile, ITSELF | tiles_within(columns, rows, self.stride));
        }
    }

    /// The most generations that one pass can take.
    pub fn longest_pass(&self) -> usize {
        let Some(grid) = &self.grid else { return MOST_GENERATIONS };
        let longest = if grid.is_plain_torus() { grid.shortest_side() as usize } else { 1 };
        longest.min(MOST_GENERATIONS)
    }

    pub fn pass(&mut self, kernel: &Kernel, generations: usize, odd: bool, threads: &Threads) {
        // With a new stride the other buffer is no guide, on this pass or the next.
        let is_new_stride = self.stride != generations;
        self.stride = generations;
        if is_new_stride {
            self.wake_all();
        }
        self.fill_margin();
        if is_new_stride || self.passes.is_multiple_of(PASSES_BETWEEN_SHARINGS) {
            self.share_out(threads);
        }
        self.passes = self.passes.wrapping_add(1);
        let outcome = self.step_awake(kernel, odd, threads);
        self.current = 1 - self.current;
        self.population[self.current] =
            self.population[self.current].wrapping_add_signed(outcome.cells_gained);
        for (tile, set) in outcome.spreading {
            self.wake(tile, set);
        }
        self.clear_outside();
        if is_new_stride {
            self.wake_all();
        }
        // After the first pass, the count includes the empty tiles that border on the pattern's cells.
        if self.passes == 1 {
            self.first_size = self.tiles.len();
        }
    }

    /// Gives as many threads as there is work for an equal number of the tiles that are awake.
    fn share_out(&mut self, threads: &Threads) {
        let flags = &mut self.awake[self.current];
        let count = flags.iter_mut().map(|flag| usize::from(*flag.get_mut())).sum::<usize>();
        let least = if threads.is_on_pool() { LEAST_SHARE } else { LEAST_SHARE_FROM_OUTSIDE };
        let parts = (count * (self.stride + TILE_OVERHEAD) / least).clamp(1, threads.count());
        self.borders.clear();
        if parts > 1 {
            let awake =
                flags.iter_mut().enumerate().filter_map(|(tile, flag)| flag.get_mut().then_some(tile));
            self.borders.extend(awake.step_by(count.div_ceil(parts)).skip(1));
        }
    }

    /// Steps the tiles that are awake into the other buffer.
    fn step_awake(&mut self, kernel: &Kernel, odd: bool, threads: &Threads) -> PassChanges {
        let next = 1 - self.current;
        let [first, second] = &mut self.buffers;
        let (from, to) = if next == 1 { (&*first, second) } else { (&*second, first) };
        let (awake, awake_next) = (&self.awake[self.current], &self.awake[next]);
        let pass = Pass { kernel, generations: self.stride, odd, from, next, awake, awake_next };
        let whole = TileRange { start: 0, tiles: &mut self.tiles, to };
        if !self.borders.is_empty()
            && let Some(pool) = threads.pool()
        {
            return pool.install(|| pass.share(whole, &self.borders));
        }
        pass.share(whole, &[])
    }

    fn is_alive(&self, x: i64, y: i64) -> bool {
        let (place, [column, row]) = locate(x, y);
        self.cells(self.tiles.number_at(place))[row] >> column & 1 == 1
    }

    /// The cells outside a bounded grid that stand for live ones, by the places of their tiles.
    fn margin(&self, grid: &Grid) -> Vec<(Cell, Leaf)> {
        let mut copies: Vec<(Cell, Leaf)> = Vec::new();
        let live = self.edges.iter().filter(|edge| self.tiles[edge.tile].own[self.current] > 0);
        let live = live.map(|edge| (edge.border, self.tiles[edge.tile].place, self.cells(edge.tile)));
        if grid.is_plain_torus() {
            for (_, place, cells) in live {
                copies_round_torus(grid, self.stride as i64, place, cells, |place, cells| {
                    copies.push((place, cells))
                });
            }
            return copies;
        }
        let mut add = |x: i64, y: i64| {
            let (place, [column, row]) = locate(x, y);
            if copies.last().is_none_or(|(last, _)| *last != place) {
                copies.push((place, Leaf::default()));
            }
            let last = copies.len() - 1;
            copies[last].1[row] |= 1 << column;
        };
        for (x, y) in grid.ring_corners() {
            if grid.source(x, y).is_some_and(|(x, y)| self.is_alive(x, y)) {
                add(x, y);
            }
        }
        for (border, place, cells) in live {
            copies_in_ring(grid, border, place, cells, &mut add);
        }
        copies
    }

    fn fill_margin(&mut self) {
        let Some(grid) = &self.grid else { return };
        for (place, copy) in self.margin(grid) {
            let tile = self.tile_at(place);
            for (row, copied) in self.cells_mut(tile).iter_mut().zip(copy) {
                *row |= copied;
            }
            let [columns, rows] = Axis::BOTH.map(|axis| occupied(&copy, axis));
            self.wake(tile, tiles_within(columns, rows, self.stride));
        }
        // An edge tile depends on faraway ones, so it never sleeps, unless it is wholly outside.
        for edge in &self.edges {
            *self.awake[self.current][edge.tile].get_mut() = !edge.inside.contains(&0);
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

    fn live_tiles(&self) -> impl Iterator<Item = (Cell, &Leaf)> {
        let tiles = self.tiles.iter().zip(&self.buffers[self.current]);
        let live = tiles.filter(|(tile, _)| tile.own[self.current] > 0);
        live.map(|(tile, cells)| (tile.place, &cells.0))
    }

    pub fn fingerprint(&self) -> u64 {
        let hasher = RandomState::with_seeds(1, 2, 3, 4);
        self.live_tiles().fold(0, |sum, tile| sum.wrapping_add(hasher.hash_one(tile)))
    }

    pub fn extent(&mut self) -> Extent {
        let buffer = Buffer { tiles: &self.tiles, cells: &self.buffers[self.current], number: self.current };
        let bounds =
            (self.population() > 0).then(|| self.bounds_cache.bounds(buffer).rect().moved(&self.origin));
        Extent { population: self.population().into(), bounds }
    }

    pub fn to_plane(&self, builder: &mut Builder) -> Result<Plane> {
        plane_of_leaves(builder, self.live_tiles(), &self.origin)
    }
}
