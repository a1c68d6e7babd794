//! The direct path for cells of a byte each. Tiles have two buffers and sleep as those of a `Field` do, but
//! they are as large as the rule's range asks, and a pass is always one generation.

use std::ops::Range;

use ahash::{AHashMap, RandomState};
use rayon::prelude::*;

use super::sheet_edges::{Area, clipped, each_joined};
use super::threads::Threads;
use super::tile::neighbour_place;
use crate::error::Result;
use crate::geom::{Level, Point, Rect};
use crate::kernel::{ByteKernel, Scratch, TILE_SIDE, Window};
use crate::rule::{Grid, Law, Rule};
use crate::tree::{Builder, Census, Layout, Plane, Strips, flat};

/// A tile is about this many times as wide as the reach, so that its margin does not cost more than it does.
const SIDES_TO_REACH: usize = 4;
const LARGEST_SIDE: usize = 1024;
/// A pass is worth sharing among threads once it has this many cells: far more, if the pool must first be woken.
const LEAST_SHARED_CELLS: usize = 48 << 10;
const LEAST_SHARED_FROM_OUTSIDE: usize = 512 << 10;
/// A sheet is made anew when it has this many times the tiles that it began with, and the spare ones.
const MOST_GROWTH: usize = 10;
const SPARE_CELLS: usize = 1 << 20;

#[derive(Default)]
struct Tile {
    /// Its column and row, in tiles.
    place: [i64; 2],
    /// The numbers of the nine tiles around it, by rows. Tile 0 is always empty, and stands for the absent ones.
    around: [u32; 9],
    /// By rows, in each of the two buffers.
    cells: [Box<[u8]>; 2],
    population: [u32; 2],
    is_awake: bool,
}

/// A tile that is being stepped.
struct Job {
    tile: usize,
    /// The buffer to write, taken from the tile so that all the tiles can be read meanwhile.
    cells: Box<[u8]>,
    population: u32,
    /// Where the buffer has changed, within the tile.
    change: Option<Area>,
}

/// One thread's working memory.
#[derive(Default)]
struct Bench {
    window: Vec<u8>,
    next: Vec<u8>,
    scratch: Scratch,
}

pub struct Sheet {
    /// The top-left cell of the tile in column 0 and row 0.
    origin: Point,
    /// That cell is a triangle that is upside down.
    is_flipped: bool,
    grid: Option<Grid>,
    level: Level,
    reach: usize,
    tiles: Vec<Tile>,
    by_place: AHashMap<[i64; 2], u32>,
    /// The tiles that the next pass must step.
    awake: Vec<usize>,
    passes: u64,
    population: [u64; 2],
    first_size: usize,
    bench: Bench,
}

/// Whether the triangular cell at a place is upside down. Its parity counts from the corner of a bounded grid.
pub fn is_flipped(cell: &Point, grid: Option<&Grid>) -> bool {
    let from_corner = cell - &grid.map(Grid::corner).unwrap_or_default();
    from_corner.x.bit(0) != from_corner.y.bit(0)
}

impl Sheet {
    pub fn tile_level(law: &Law) -> Level {
        (SIDES_TO_REACH * law.reach()).next_power_of_two().clamp(TILE_SIDE, LARGEST_SIDE).ilog2()
    }

    /// A tile's memory, with room for the lists to double.
    pub fn tile_bytes(level: Level) -> usize {
        (2 << (2 * level)) + 3 * (size_of::<Tile>() + size_of::<Job>())
    }

    /// On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, rule: &Rule) -> Self {
        let mut sheet = Self {
            origin: plane.origin().clone(),
            is_flipped: is_flipped(plane.origin(), rule.grid()),
            grid: rule.grid().cloned(),
            level: Self::tile_level(rule.law()),
            reach: rule.law().reach(),
            tiles: Vec::new(),
            by_place: AHashMap::new(),
            awake: Vec::new(),
            passes: 0,
            population: [0; 2],
            first_size: 0,
            bench: Bench::default(),
        };
        sheet.tiles.push(Tile { cells: sheet.empty_buffers(), ..Tile::default() });
        let side = sheet.side();
        plane.read(|arena, root| {
            let mut open = vec![(root.id, root.level, [0, 0])];
            while let Some((id, level, [x, y])) = open.pop() {
                if id.is_empty() {
                    continue;
                }
                if level > sheet.level {
                    let children = (0..4).zip(arena.children(id));
                    open.extend(
                        children.map(|(i, child)| (child, level - 1, [x * 2 + i % 2, y * 2 + i / 2])),
                    );
                    continue;
                }
                let number = sheet.tile_at([x, y]);
                let tile = &mut sheet.tiles[number];
                flat::unpack(arena, id, level, &mut tile.cells[0], side);
                tile.population[0] = population(&tile.cells[0]);
                sheet.population[0] += u64::from(tile.population[0]);
            }
        });
        sheet.first_size = sheet.tiles.len();
        sheet
    }

    fn side(&self) -> usize {
        1 << self.level
    }

    /// Which buffer holds the present.
    fn current(&self) -> usize {
        (self.passes % 2) as usize
    }

    fn empty_buffers(&self) -> [Box<[u8]>; 2] {
        [(); 2].map(|()| vec![0; self.side() * self.side()].into())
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
    fn tile_at(&mut self, place: [i64; 2]) -> usize {
        let new = self.tiles.len();
        let found = *self.by_place.entry(place).or_insert(new as u32) as usize;
        if found != new {
            return found;
        }
        self.tiles.push(Tile { place, cells: self.empty_buffers(), ..Tile::default() });
        for which in 0..9 {
            if let Some(&neighbour) = self.by_place.get(&neighbour_place(place, which)) {
                self.tiles[new].around[which] = neighbour;
                self.tiles[neighbour as usize].around[8 - which] = new as u32;
            }
        }
        new
    }

    /// A part of a tile, with a margin round it, counted from the origin.
    fn area_of(&self, tile: usize, part: &Area, margin: usize) -> Area {
        [0, 1].map(|axis| {
            let start = self.tiles[tile].place[axis] << self.level;
            start + part[axis].start - margin as i64..start + part[axis].end + margin as i64
        })
    }

    fn whole_tile(&self) -> Area {
        [0..self.side() as i64, 0..self.side() as i64]
    }

    fn wake(&mut self, tile: usize) {
        if !std::mem::replace(&mut self.tiles[tile].is_awake, true) {
            self.awake.push(tile);
        }
    }

    /// Wakes the tiles that a change in part of one can reach, making those that are absent.
    fn disturb(&mut self, tile: usize, part: &Area) {
        let mut area = self.area_of(tile, part, self.reach);
        if let Some(grid) = self.grid.clone() {
            let reach = self.reach as i64;
            each_joined(&grid, &area, reach, reach, |_, source| {
                let far = self.tile_at(source.map(|at| at >> self.level));
                self.wake(far);
            });
            area = clipped(&grid, &area, 0);
        }
        let Tile { place, around, .. } = self.tiles[tile];
        let [columns, rows] = area.map(|range| range.start >> self.level..=(range.end - 1) >> self.level);
        for y in rows {
            for x in columns.clone() {
                let which = (y - place[1] + 1) * 3 + (x - place[0] + 1);
                let near = match around[which as usize] {
                    0 => self.tile_at([x, y]),
                    near => near as usize,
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
                    self.disturb(tile, &used);
                }
                self.wake(tile);
            }
        }
        let next = 1 - self.current();
        let take = |tile: usize| {
            let own = &mut self.tiles[tile];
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
            let own = &mut self.tiles[tile];
            self.population[next] += u64::from(population);
            self.population[next] -= u64::from(own.population[next]);
            own.population[next] = population;
            own.cells[next] = cells;
            if let Some(change) = change {
                self.disturb(tile, &change);
            }
        }
        self.passes += 1;
    }

    fn run(&mut self, jobs: &mut [Job], kernel: &ByteKernel, odd: bool, threads: &Threads) {
        let least = if threads.is_on_pool() { LEAST_SHARED_CELLS } else { LEAST_SHARED_FROM_OUTSIDE };
        let is_worth_sharing = jobs.len() << (2 * self.level) >= least;
        if is_worth_sharing && let Some(pool) = threads.pool() {
            let parts = jobs.par_chunks_mut(jobs.len().div_ceil(4 * threads.count()));
            pool.install(|| {
                parts.for_each_init(Bench::default, |bench, part| {
                    part.iter_mut().for_each(|job| self.step(job, kernel, odd, bench));
                });
            });
            return;
        }
        let mut bench = std::mem::take(&mut self.bench);
        for job in jobs {
            self.step(job, kernel, odd, &mut bench);
        }
        self.bench = bench;
    }

    fn step(&self, job: &mut Job, kernel: &ByteKernel, odd: bool, bench: &mut Bench) {
        let side = self.side();
        let window_side = side + 2 * self.reach;
        bench.window.resize(window_side * window_side + Window::SLACK, 0);
        bench.next.resize(side * side, 0);
        // With constants, the usual case copies its rows in single moves.
        if (side, self.reach) == (TILE_SIDE, 1) {
            self.gather(job.tile, TILE_SIDE, 1, &mut bench.window);
        } else {
            self.gather(job.tile, side, self.reach, &mut bench.window);
        }
        if let Some(grid) = &self.grid {
            self.copy_across_joins(grid, job.tile, &mut bench.window);
        }
        let window = Window { cells: &bench.window, side: window_side, odd, is_flipped: self.is_flipped };
        kernel.window(&window, &mut bench.next, &mut bench.scratch);
        if let Some(grid) = &self.grid {
            self.clear_outside(grid, job.tile, &mut bench.next);
        }
        job.change = differing_part(&bench.next, &job.cells, side);
        if job.change.is_some() {
            job.cells.copy_from_slice(&bench.next);
            job.population = population(&job.cells);
        }
    }

    /// Copies a tile, and a margin from those around it, to `window`.
    #[inline(always)]
    fn gather(&self, tile: usize, side: usize, reach: usize, window: &mut [u8]) {
        let mut window_rows = window.chunks_exact_mut(side + 2 * reach);
        let side_by_side = self.tiles[tile].around.as_chunks::<3>().0;
        for (numbers, rows) in side_by_side.iter().zip([side - reach..side, 0..side, 0..reach]) {
            let [west, middle, east] =
                numbers.map(|number| &self.tiles[number as usize].cells[self.current()]);
            for (y, row) in rows.zip(&mut window_rows) {
                let start = y * side;
                row[..reach].copy_from_slice(&west[start + side - reach..][..reach]);
                row[reach..][..side].copy_from_slice(&middle[start..][..side]);
                row[reach + side..][..reach].copy_from_slice(&east[start..][..reach]);
            }
        }
    }

    /// Fills the cells of a tile's window that are outside the grid.
    fn copy_across_joins(&self, grid: &Grid, tile: usize, window: &mut [u8]) {
        let area = self.area_of(tile, &self.whole_tile(), self.reach);
        let stride = area[0].end - area[0].start;
        let mut last_tile = &self.tiles[tile];
        each_joined(grid, &area, self.reach as i64, 1, |[x, y], source| {
            let place = source.map(|at| at >> self.level);
            // Tile 0 has no place of its own.
            if last_tile.place != place || last_tile.around[4] == 0 {
                last_tile = &self.tiles[self.by_place.get(&place).copied().unwrap_or(0) as usize];
            }
            let [column, row] = source.map(|at| at as usize % self.side());
            let at = (y - area[1].start) * stride + (x - area[0].start);
            window[at as usize] = last_tile.cells[self.current()][row << self.level | column];
        });
    }

    fn clear_outside(&self, grid: &Grid, tile: usize, cells: &mut [u8]) {
        let area = self.area_of(tile, &self.whole_tile(), 0);
        // A tile starts within the grid, so only its last columns and rows can stick out.
        let [width, height] = clipped(grid, &area, 0).map(|range| (range.end - range.start) as usize);
        cells[height * self.side()..].fill(0);
        if width < self.side() {
            cells.chunks_mut(self.side()).for_each(|row| row[width..].fill(0));
        }
    }

    /// The smallest part of a tile that holds all its cells that are not 0.
    fn used_part(&self, tile: usize) -> Option<Area> {
        differing_part(&self.tiles[tile].cells[self.current()], &self.tiles[0].cells[0], self.side())
    }

    fn live_tiles(&self) -> impl DoubleEndedIterator<Item = (usize, &Tile)> {
        self.tiles.iter().enumerate().filter(|(_, tile)| tile.population[self.current()] > 0)
    }

    pub fn fingerprint(&self) -> u64 {
        let hasher = RandomState::with_seeds(1, 2, 3, 4);
        let hashes =
            self.live_tiles().map(|(_, tile)| hasher.hash_one((tile.place, &tile.cells[self.current()])));
        hashes.fold(0, u64::wrapping_add)
    }

    pub fn census(&self) -> Census {
        let mut bounds: Option<Area> = None;
        // Newer tiles tend to lie further out, so with those first, few others need a closer look.
        for (tile, _) in self.live_tiles().rev() {
            let whole = self.area_of(tile, &self.whole_tile(), 0);
            if bounds.as_ref().is_none_or(|bounds| union(bounds, &whole) != *bounds)
                && let Some(used) = self.used_part(tile)
            {
                let used = self.area_of(tile, &used, 0);
                bounds = Some(union(bounds.as_ref().unwrap_or(&used), &used));
            }
        }
        let rect = |[columns, rows]: Area| {
            let corner = &self.origin + &Point::new(columns.start, rows.start);
            Rect::new(corner, columns.end.abs_diff(columns.start), rows.end.abs_diff(rows.start))
        };
        Census { population: self.population().into(), bounds: bounds.map(rect) }
    }

    pub fn to_plane(&self, builder: &mut Builder) -> Result<Plane> {
        let mut squares = Vec::new();
        for (_, tile) in self.live_tiles() {
            let cells = &tile.cells[self.current()];
            let id = builder.write(|writer| flat::pack(&writer, cells, self.side(), self.level))?;
            squares.push((tile.place.map(i128::from), id));
        }
        Strips::new(Layout::Bytes, self.level).gather(builder, squares, &self.origin)
    }
}

fn union(a: &Area, b: &Area) -> Area {
    [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
}

fn population(cells: &[u8]) -> u32 {
    // A byte can count this many, and then a vector counts many at once.
    let parts = cells.as_chunks::<128>().0.iter();
    parts.map(|part| u32::from(part.iter().map(|state| u8::from(*state != 0)).sum::<u8>())).sum()
}

/// The smallest part of two tiles that holds all their differences.
fn differing_part(a: &[u8], b: &[u8], side: usize) -> Option<Area> {
    let mut columns = None;
    let mut rows = None;
    let include = |span: &mut Option<Range<i64>>, first: usize, last: usize| {
        let (first, end) = (first as i64, last as i64 + 1);
        *span = Some(span.as_ref().map_or(first..end, |span| span.start.min(first)..span.end.max(end)));
    };
    // In upright strips that are as wide as the narrowest tile.
    for left in (0..side).step_by(TILE_SIDE) {
        let mut in_columns = [0u64; TILE_SIDE / 8];
        let (mut top, mut bottom) = (usize::MAX, 0);
        for y in 0..side {
            let words = |cells: &[u8]| -> [u64; TILE_SIDE / 8] {
                bytemuck::pod_read_unaligned(&cells[y * side + left..][..TILE_SIDE])
            };
            let mut in_row = 0;
            for ((in_columns, a), b) in in_columns.iter_mut().zip(words(a)).zip(words(b)) {
                *in_columns |= a ^ b;
                in_row |= a ^ b;
            }
            top = top.min(if in_row != 0 { y } else { usize::MAX });
            bottom = if in_row != 0 { y } else { bottom };
        }
        let in_columns: [u8; TILE_SIDE] = bytemuck::cast(in_columns);
        let differs = |byte: &u8| *byte != 0;
        if let Some((first, last)) =
            in_columns.iter().position(differs).zip(in_columns.iter().rposition(differs))
        {
            include(&mut columns, left + first, left + last);
            include(&mut rows, top, bottom);
        }
    }
    Some([columns?, rows?])
}
