//! The direct path for cells of a byte each. Tiles have two buffers and sleep as those of bits do, but
//! they are as large as the rule's range asks, and a pass is always one generation.

use std::cell::RefCell;

use ahash::RandomState;
use rayon::prelude::*;

use super::byte_edges::{clipped, each_joined};
use crate::engine::threads::Threads;
use crate::engine::tile_map::{ABSENT, Tile, TileMap, each_tile_of};
use crate::error::Result;
use crate::geom::{Bounds, Cell, Level, Point};
use crate::kernel::{ByteKernel, Scratch, TILE_SIDE, Window};
use crate::rule::{Grid, Law, Rule};
use crate::tree::{Builder, Extent, Layout, Plane, Strips, flat};

/// A tile is about this many times as wide as the rule's radius, so that its margin does not cost more than it does.
const SIDES_TO_RADIUS: usize = 4;
const LARGEST_SIDE: usize = 1024;
/// A pass is shared among threads once it has this many cells to step. A lower number shares smaller passes, in which
/// handing the work over is more of the cost.
const LEAST_SHARED_CELLS: usize = 48 << 10;
/// This takes the place of [`LEAST_SHARED_CELLS`] when the caller is not one of the pool's threads. It is far larger,
/// because the pool must first be woken.
const LEAST_SHARED_FROM_OUTSIDE: usize = 512 << 10;
/// The tiles are laid out anew when there are this many times as many as at first, plus those of [`SPARE_CELLS`].
const MOST_GROWTH: usize = 10;
/// Tiles with this many cells in all may be added, beyond [`MOST_GROWTH`], before the tiles are laid out anew.
const SPARE_CELLS: usize = 1 << 20;

struct Contents {
    /// The tile's cells, row by row, in each of the two buffers.
    cells: [Box<[u8]>; 2],
    population: [u32; 2],
    is_awake: bool,
}

impl Contents {
    fn empty(level: Level) -> Self {
        Self {
            cells: [(); 2].map(|()| vec![0; 1 << (2 * level)].into()),
            population: [0; 2],
            is_awake: false,
        }
    }
}

/// A tile that is being stepped.
struct Job {
    tile: usize,
    /// The buffer to write, taken from the tile so that all the tiles can be read meanwhile.
    cells: Box<[u8]>,
    population: u32,
    /// Where the buffer has changed, within the tile.
    change: Option<Bounds>,
}

/// One thread's working memory.
#[derive(Default)]
struct Buffers {
    window: Vec<u8>,
    next: Vec<u8>,
    scratch: Scratch,
}

thread_local! {
    /// Each thread keeps its buffers between passes. For a long range they are megabytes, which would take longer to
    /// allocate for each pass than to use.
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub struct ByteTiles {
    /// The top-left cell of the tile in column 0 and row 0.
    origin: Point,
    /// Whether the cell at `origin` is upside down, under a triangular rule.
    is_flipped: bool,
    grid: Option<Grid>,
    level: Level,
    radius: usize,
    tiles: TileMap<Contents>,
    /// The tiles that the next pass must step.
    awake: Vec<usize>,
    passes: u64,
    population: [u64; 2],
    first_size: usize,
}

/// Whether the triangular cell at a place is upside down. Its parity counts from the corner of a bounded grid.
pub fn is_flipped(cell: &Point, grid: Option<&Grid>) -> bool {
    let from_corner = cell - &grid.map(Grid::corner).unwrap_or_default();
    from_corner.x.bit(0) != from_corner.y.bit(0)
}

impl ByteTiles {
    pub fn tile_level(law: &Law) -> Level {
        (SIDES_TO_RADIUS * law.radius()).next_power_of_two().clamp(TILE_SIDE, LARGEST_SIDE).ilog2()
    }

    /// A tile's memory, with room for the lists to double.
    pub fn tile_bytes(level: Level) -> usize {
        (2 << (2 * level)) + 3 * (size_of::<Tile<Contents>>() + size_of::<Job>())
    }

    /// Lays a tree out as tiles. On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, rule: &Rule) -> Self {
        let level = Self::tile_level(rule.law());
        let mut laid_out = Self {
            origin: plane.origin().clone(),
            is_flipped: is_flipped(plane.origin(), rule.grid()),
            grid: rule.grid().cloned(),
            level,
            radius: rule.law().radius(),
            tiles: TileMap::new(Contents::empty(level)),
            awake: Vec::new(),
            passes: 0,
            population: [0; 2],
            first_size: 0,
        };
        let side = laid_out.side();
        plane.read(|arena, root| {
            each_tile_of(arena, &root, level, |place, id, own_level| {
                let number = laid_out.tile_at(place);
                let tile = &mut laid_out.tiles[number].own;
                flat::unpack(arena, id, own_level, &mut tile.cells[0], side);
                tile.population[0] = population(&tile.cells[0]);
                laid_out.population[0] += u64::from(tile.population[0]);
            });
        });
        laid_out.first_size = laid_out.tiles.len();
        laid_out
    }

    fn side(&self) -> usize {
        1 << self.level
    }

    /// Which buffer holds the present.
    fn current(&self) -> usize {
        (self.passes % 2) as usize
    }

    fn cells(&self, tile: usize) -> &[u8] {
        &self.tiles[tile].own.cells[self.current()]
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * Self::tile_bytes(self.level)
    }

    pub fn is_overgrown(&self) -> bool {
        self.tiles.len() > MOST_GROWTH * self.first_size + (SPARE_CELLS >> (2 * self.level))
    }

    pub fn population(&self) -> u64 {
        self.population[self.current()]
    }

    /// The number of the tile at a place, which is made if it is absent.
    fn tile_at(&mut self, place: Cell) -> usize {
        match self.tiles.number_at(place) {
            ABSENT => self.tiles.add(place, Contents::empty(self.level)),
            found => found,
        }
    }

    /// Converts `part`, which is counted from a tile's corner, to an area counted from the origin.
    fn area_of(&self, tile: usize, part: Bounds) -> Bounds {
        part.moved(self.tiles[tile].place * self.side() as i64)
    }

    fn whole_area_of(&self, tile: usize) -> Bounds {
        let side = self.side() as i64;
        self.area_of(tile, Bounds::of_spans(0..side, 0..side))
    }

    fn wake(&mut self, tile: usize) {
        if !std::mem::replace(&mut self.tiles[tile].own.is_awake, true) {
            self.awake.push(tile);
        }
    }

    /// Wakes the tiles that a change in part of one can reach, making those that are absent.
    fn disturb(&mut self, tile: usize, part: Bounds) {
        let radius = self.radius as i64;
        let mut area = self.area_of(tile, part).grown(radius);
        if let Some(grid) = self.grid.clone() {
            each_joined(&grid, area, radius, radius, |_, source| {
                let far = self.tile_at(source >> self.level);
                self.wake(far);
            });
            area = clipped(&grid, area, 0);
        }
        let Tile { place, around, .. } = self.tiles[tile];
        let places = Bounds { first: area.first >> self.level, last: area.last >> self.level };
        for y in places.rows() {
            for x in places.columns() {
                let which = (y - place.y + 1) * 3 + (x - place.x + 1);
                let near = match around[which as usize] as usize {
                    ABSENT => self.tile_at(Cell::new(x, y)),
                    near => near,
                };
                self.wake(near);
            }
        }
    }

    /// Advances by one generation.
    pub fn pass(&mut self, kernel: &ByteKernel, odd: bool, threads: &Threads) {
        // The other buffer is no guide until it has been written, and what was written there has been stepped.
        if self.passes < 2 {
            for tile in 1..self.tiles.len() {
                if let Some(used) = self.used_part(tile) {
                    self.disturb(tile, used);
                }
                self.wake(tile);
            }
        }
        let next = 1 - self.current();
        let take = |tile: usize| {
            let own = &mut self.tiles[tile].own;
            own.is_awake = false;
            Job {
                tile,
                cells: std::mem::take(&mut own.cells[next]),
                population: own.population[next],
                change: None,
            }
        };
        let mut jobs: Vec<Job> = self.awake.drain(..).map(take).collect();
        self.run(&mut jobs, kernel, odd, threads);
        for Job { tile, cells, population, change } in jobs {
            let own = &mut self.tiles[tile].own;
            self.population[next] += u64::from(population);
            self.population[next] -= u64::from(own.population[next]);
            own.population[next] = population;
            own.cells[next] = cells;
            if let Some(change) = change {
                self.disturb(tile, change);
            }
        }
        self.passes += 1;
    }

    fn run(&self, jobs: &mut [Job], kernel: &ByteKernel, odd: bool, threads: &Threads) {
        let step_all = |jobs: &mut [Job]| {
            BUFFERS.with_borrow_mut(|buffers| {
                jobs.iter_mut().for_each(|job| self.step(job, kernel, odd, buffers))
            });
        };
        let least = if threads.is_on_pool() { LEAST_SHARED_CELLS } else { LEAST_SHARED_FROM_OUTSIDE };
        let is_worth_sharing = jobs.len() << (2 * self.level) >= least;
        if is_worth_sharing && let Some(pool) = threads.pool() {
            let parts = jobs.par_chunks_mut(jobs.len().div_ceil(4 * threads.count()));
            pool.install(|| parts.for_each(step_all));
        } else {
            step_all(jobs);
        }
    }

    fn step(&self, job: &mut Job, kernel: &ByteKernel, odd: bool, buffers: &mut Buffers) {
        let side = self.side();
        let window_side = side + 2 * self.radius;
        buffers.window.resize(window_side * window_side + Window::SLACK, 0);
        buffers.next.resize(side * side, 0);
        // With constants, the usual case copies its rows in single moves.
        if (side, self.radius) == (TILE_SIDE, 1) {
            self.gather(job.tile, TILE_SIDE, 1, &mut buffers.window);
        } else {
            self.gather(job.tile, side, self.radius, &mut buffers.window);
        }
        if let Some(grid) = &self.grid {
            self.copy_across_joins(grid, job.tile, &mut buffers.window);
        }
        let window = Window { cells: &buffers.window, side: window_side, odd, is_flipped: self.is_flipped };
        kernel.window(&window, &mut buffers.next, &mut buffers.scratch);
        if let Some(grid) = &self.grid {
            self.clear_outside(grid, job.tile, &mut buffers.next);
        }
        job.change = differing_part(&buffers.next, &job.cells, side);
        if job.change.is_some() {
            job.cells.copy_from_slice(&buffers.next);
            job.population = population(&job.cells);
        }
    }

    /// Copies a tile, and a margin from those around it, to `window`.
    #[inline(always)]
    fn gather(&self, tile: usize, side: usize, radius: usize, window: &mut [u8]) {
        let mut window_rows = window.chunks_exact_mut(side + 2 * radius);
        let side_by_side = self.tiles[tile].around.as_chunks::<3>().0;
        for (numbers, rows) in side_by_side.iter().zip([side - radius..side, 0..side, 0..radius]) {
            let [west, middle, east] = numbers.map(|number| self.cells(number as usize));
            for (y, row) in rows.zip(&mut window_rows) {
                let start = y * side;
                row[..radius].copy_from_slice(&west[start + side - radius..][..radius]);
                row[radius..][..side].copy_from_slice(&middle[start..][..side]);
                row[radius + side..][..radius].copy_from_slice(&east[start..][..radius]);
            }
        }
    }

    /// Fills the cells of a tile's window that are outside the grid.
    fn copy_across_joins(&self, grid: &Grid, tile: usize, window: &mut [u8]) {
        let area = self.whole_area_of(tile).grown(self.radius as i64);
        if grid.is_plain_torus() {
            return self.copy_round_torus(grid, area, window);
        }
        let mut last_place = self.tiles[tile].place;
        let mut last_cells = self.cells(tile);
        each_joined(grid, area, self.radius as i64, 1, |cell, source| {
            if source >> self.level != last_place {
                last_place = source >> self.level;
                last_cells = self.cells(self.tiles.number_at(last_place));
            }
            let [column, row] = [source.x, source.y].map(|at| at as usize % self.side());
            let Cell { x, y } = cell - area.first;
            window[(y * area.size().x + x) as usize] = last_cells[row << self.level | column];
        });
    }

    /// Fills the cells of a window that are outside a plain torus. It copies a run of cells at a time, since the margin
    /// of a long range has millions.
    fn copy_round_torus(&self, grid: &Grid, area: Bounds, window: &mut [u8]) {
        let near = clipped(grid, area, self.radius as i64);
        if near == clipped(grid, area, 0) {
            return;
        }
        let side = self.side() as i64;
        let [width, _] = grid.size();
        for y in near.rows() {
            let mut x = near.first.x;
            while x <= near.last.x {
                let Some((source_x, source_y)) = grid.source(x, y) else {
                    x = if width == 0 { near.last.x + 1 } else { width };
                    continue;
                };
                let source = Cell::new(source_x, source_y);
                let place = source >> self.level;
                let within = source - place * side;
                let to_edge = if width == 0 { side } else { width - source.x };
                let length = (near.last.x + 1 - x).min(side - within.x).min(to_edge);
                let from = &self.cells(self.tiles.number_at(place))[(within.y * side + within.x) as usize..];
                let to = &mut window[((y - area.first.y) * area.size().x + x - area.first.x) as usize..];
                to[..length as usize].copy_from_slice(&from[..length as usize]);
                x += length;
            }
        }
    }

    fn clear_outside(&self, grid: &Grid, tile: usize, cells: &mut [u8]) {
        // A tile starts within the grid, so only its last columns and rows can stick out.
        let inside = clipped(grid, self.whole_area_of(tile), 0).size();
        let [width, height] = [inside.x, inside.y].map(|cells| cells as usize);
        cells[height * self.side()..].fill(0);
        if width < self.side() {
            cells.chunks_mut(self.side()).for_each(|row| row[width..].fill(0));
        }
    }

    /// The smallest part of a tile that holds all its cells that are not 0.
    fn used_part(&self, tile: usize) -> Option<Bounds> {
        differing_part(self.cells(tile), self.cells(ABSENT), self.side())
    }

    fn live_tiles(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.tiles.len()).filter(|&tile| self.tiles[tile].own.population[self.current()] > 0)
    }

    pub fn fingerprint(&self) -> u64 {
        let hasher = RandomState::with_seeds(1, 2, 3, 4);
        let hashes =
            self.live_tiles().map(|tile| hasher.hash_one((self.tiles[tile].place, self.cells(tile))));
        hashes.fold(0, u64::wrapping_add)
    }

    pub fn extent(&self) -> Extent {
        let mut bounds: Option<Bounds> = None;
        // Newer tiles tend to lie further out, so with those first, few others need a closer look.
        for tile in self.live_tiles().rev() {
            if bounds.is_none_or(|bounds| bounds.union(self.whole_area_of(tile)) != bounds)
                && let Some(used) = self.used_part(tile)
            {
                let used = self.area_of(tile, used);
                bounds = Some(used.union(bounds.unwrap_or(used)));
            }
        }
        Extent {
            population: self.population().into(),
            bounds: bounds.map(|bounds| bounds.rect().moved(&self.origin)),
        }
    }

    pub fn to_plane(&self, builder: &mut Builder) -> Result<Plane> {
        let mut squares = Vec::new();
        for tile in self.live_tiles() {
            let id =
                builder.write(|writer| flat::pack(&writer, self.cells(tile), self.side(), self.level))?;
            let Cell { x, y } = self.tiles[tile].place;
            squares.push(([x, y].map(i128::from), id));
        }
        Strips::new(Layout::Bytes, self.level).gather(builder, squares, &self.origin)
    }
}

fn population(cells: &[u8]) -> u32 {
    // A byte can count this many, and then a vector counts many at once.
    let parts = cells.as_chunks::<128>().0.iter();
    parts.map(|part| u32::from(part.iter().map(|state| u8::from(*state != 0)).sum::<u8>())).sum()
}

/// The smallest part of two tiles that holds all their differences.
fn differing_part(a: &[u8], b: &[u8], side: usize) -> Option<Bounds> {
    // With a constant, the usual case keeps its columns in registers.
    if side == TILE_SIDE {
        differing_part_by(a, b, &mut [0; TILE_SIDE])
    } else {
        differing_part_by(a, b, &mut [0; LARGEST_SIDE][..side])
    }
}

/// Returns the smallest part of two tiles that holds all their differences. `in_columns` is working memory, and must
/// start as a 0 for each column.
#[inline(always)]
fn differing_part_by(a: &[u8], b: &[u8], in_columns: &mut [u8]) -> Option<Bounds> {
    let side = in_columns.len();
    let (mut top, mut bottom) = (i64::MAX, 0);
    for (y, (a, b)) in (0..).zip(a.chunks_exact(side).zip(b.chunks_exact(side))) {
        let differs = a != b;
        if differs || side == TILE_SIDE {
            for ((in_column, a), b) in in_columns.iter_mut().zip(a).zip(b) {
                *in_column |= a ^ b;
            }
        }
        top = top.min(if differs { y } else { i64::MAX });
        bottom = if differs { y } else { bottom };
    }
    let left = in_columns.iter().position(|byte| *byte != 0)?;
    let right = in_columns.iter().rposition(|byte| *byte != 0)?;
    Some(Bounds { first: Cell::new(left as i64, top), last: Cell::new(right as i64, bottom) })
}
