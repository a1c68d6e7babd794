//! The direct path: leaf-sized tiles, stepped in place with no hashing.
//!
//! It serves chaos at small steps, where the memo never hits, and bounded grids, whose edges
//! HashLife cannot see. Each tile has two buffers, used in turn, so the one about to be written
//! holds the tile as it was two passes ago. If nothing near a tile differs from two passes ago,
//! that buffer is already right, and the tile sleeps. Still lifes and blinkers so cost nothing.

use ahash::{AHashMap, RandomState};
use rayon::prelude::*;

use super::crew::Crew;
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::kernel::{Kernel, Leaf};
use crate::rule::Grid;
use crate::tree::{Builder, Census, Id, LEAF_LEVEL, MOST_AT_ONCE, Plane, Strips, each, occupied};

/// The deepest tree whose cells' positions fit the tiles' coordinates, with room to travel.
pub const HIGHEST_LEVEL: u32 = 60;
/// A tile's memory, with its share of the table and room for the arrays to double.
pub const TILE_BYTES: usize = 3 * (2 * size_of::<Leaf>() + size_of::<Tile>() + 40);
/// A pass is shared among threads in parts of this many tiles, if several parts' worth are awake.
const PART: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Cells(Leaf);

#[derive(Clone, Default)]
struct Tile {
    place: [i64; 2],
    /// The 3×3 tiles around it, by rows. Tile 0 is always empty, and stands for the absent ones.
    around: [u32; 9],
    population: [u32; 2],
    /// A bit for each of the nine that its last change can reach.
    disturbed: u16,
    absent: u16,
}

/// A tile that the edge of a bounded grid runs through or beside. Masks are for columns and rows.
struct EdgeTile {
    tile: usize,
    inside: [u32; 2],
    border: [u32; 2],
}

pub struct Field {
    origin: Point,
    grid: Option<Grid>,
    tiles: Vec<Tile>,
    cells: [Vec<Cells>; 2],
    current: usize,
    by_place: AHashMap<[i64; 2], u32>,
    edges: Vec<EdgeTile>,
    awake: Vec<bool>,
    /// The tiles of the last pass.
    active: Vec<u32>,
    /// The generations in each pass so far, or 0 before the first.
    stride: usize,
    population: [u64; 2],
    first_size: usize,
}

/// The tiles, of the nine, that lie within `reach` of the given columns and rows of the middle one.
fn within_reach(columns: u32, rows: u32, reach: usize) -> u16 {
    let sides =
        |used: u32| u16::from(used << (32 - reach) != 0) | 2 | u16::from(used >> (32 - reach) != 0) << 2;
    let (across, down) = (sides(columns), sides(rows));
    u16::from(rows != 0) * across * (down & 1 | 8 | (down & 4) << 4)
}

impl Field {
    /// On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, grid: Option<&Grid>) -> Self {
        let mut field = Self {
            origin: plane.origin.clone(),
            grid: grid.cloned(),
            tiles: vec![Tile::default()],
            cells: [vec![Cells::default()], vec![Cells::default()]],
            current: 0,
            by_place: AHashMap::new(),
            edges: Vec::new(),
            awake: vec![false],
            active: Vec::new(),
            stride: 0,
            population: [0; 2],
            first_size: 0,
        };
        let mut stack = vec![(plane.id(), plane.level, [0, 0])];
        while let Some((id, level, [x, y])) = stack.pop() {
            if level == LEAF_LEVEL {
                let tile = field.tile_at([x, y]);
                field.cells[0][tile].0 = *plane.arena().leaf(id);
                field.recount(tile);
                continue;
            }
            let children = [0, 1, 2, 3]
                .into_iter()
                .zip(plane.arena().children(id))
                .rev()
                .filter(|(_, child)| !child.is_empty());
            stack.extend(children.map(|(i, child)| (child, level - 1, [x * 2 + i % 2, y * 2 + i / 2])));
        }
        field.first_size = field.tiles.len();
        field
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * TILE_BYTES
    }

    /// Tiles are never removed, so spaceships leave trails of empty ones until the field is made anew.
    pub fn is_overgrown(&self) -> bool {
        self.tiles.len() > 10 * self.first_size + 256
    }

    pub fn population(&self) -> u64 {
        self.population[self.current]
    }

    fn tile_at(&mut self, place: [i64; 2]) -> usize {
        let new = self.tiles.len();
        let found = *self.by_place.entry(place).or_insert(new as u32) as usize;
        if found != new {
            return found;
        }
        let mut tile = Tile { place, ..Tile::default() };
        for i in 0..9 {
            let beside = [place[0] + i as i64 % 3 - 1, place[1] + i as i64 / 3 - 1];
            tile.around[i] = self.by_place.get(&beside).copied().unwrap_or(0);
            if tile.around[i] == 0 {
                tile.absent |= 1 << i;
            } else if let Some(neighbour) = self.tiles.get_mut(tile.around[i] as usize) {
                neighbour.around[8 - i] = new as u32;
                neighbour.absent &= !(1 << (8 - i));
            }
        }
        self.tiles.push(tile);
        self.cells.iter_mut().for_each(|cells| cells.push(Cells::default()));
        self.awake.push(false);
        if let Some(size) = self.grid.as_ref().map(Grid::size) {
            let mask = |axis: usize, test: fn(i64, i64) -> bool| {
                (0..32).fold(0, |mask, i| mask | u32::from(test(place[axis] * 32 + i, size[axis])) << i)
            };
            let inside = [0, 1].map(|axis| mask(axis, |at, size| size == 0 || (0..size).contains(&at)));
            let border = [0, 1].map(|axis| mask(axis, |at, size| size > 0 && (at == 0 || at == size - 1)));
            if inside != [u32::MAX; 2] || border != [0; 2] {
                self.edges.push(EdgeTile { tile: new, inside, border });
            }
        }
        new
    }

    fn recount(&mut self, tile: usize) {
        let count = self.cells[self.current][tile].0.iter().map(|row| row.count_ones()).sum();
        let old = std::mem::replace(&mut self.tiles[tile].population[self.current], count);
        self.population[self.current] = self.population[self.current] + u64::from(count) - u64::from(old);
    }

    /// Wakes some of the nine tiles around one, making those that are absent.
    #[inline]
    fn wake(&mut self, tile: usize, which: u16) {
        let Tile { place: [x, y], absent, .. } = self.tiles[tile];
        if which & absent != 0 {
            for i in (0..9).filter(|i| (which & absent) >> i & 1 == 1) {
                self.tile_at([x + i % 3 - 1, y + i / 3 - 1]);
            }
        }
        for (i, &neighbour) in self.tiles[tile].around.iter().enumerate() {
            self.awake[neighbour as usize] |= which >> i & 1 == 1;
        }
    }

    /// Wakes every tile, and those that their cells can reach.
    fn wake_all(&mut self) {
        for tile in 1..self.tiles.len() {
            let cells = &self.cells[self.current][tile].0;
            self.wake(
                tile,
                within_reach(occupied(cells, false), occupied(cells, true), self.stride) | 1 << 4,
            );
        }
    }

    /// Advances by 1 to 16 generations, and by only 1 on a bounded grid.
    pub fn pass(&mut self, kernel: &Kernel, generations: usize, odd: bool, crew: &Crew) {
        // With a new stride the other buffer is no guide, on this pass or the next.
        let restart = std::mem::replace(&mut self.stride, generations) != generations;
        if restart {
            self.wake_all();
        }
        self.fill_ring();
        self.active.resize(self.tiles.len(), 0);
        let mut count = 0;
        for (tile, awake) in self.awake.iter_mut().enumerate().skip(1) {
            self.active[count] = tile as u32;
            count += usize::from(std::mem::take(awake));
        }

        let next = 1 - self.current;
        let [first, second] = &mut self.cells;
        let (from, to) = if next == 1 { (&*first, second) } else { (&*second, first) };
        let active = &self.active[..count];
        let step_part = |start: usize, tiles: &mut [Tile], to: &mut [Cells]| {
            let mine = &active[active.partition_point(|tile| (*tile as usize) < start)..];
            let (mut gain, size) = (0, to.len());
            for i in mine.iter().map(|tile| *tile as usize - start).take_while(|i| *i < size) {
                let tile = &mut tiles[i];
                let change = kernel.tile(
                    &each(&tile.around, |near| &from[*near as usize].0),
                    generations,
                    odd,
                    &mut to[i].0,
                );
                tile.disturbed = within_reach(change.columns, change.rows, generations);
                gain += i64::from(change.population) - i64::from(tile.population[next]);
                tile.population[next] = change.population;
            }
            gain
        };
        let gain = match (count * (generations + 3) > 32 * PART).then(|| crew.pool()).flatten() {
            Some(pool) => pool.install(|| {
                let parts = self.tiles.par_chunks_mut(PART).zip(to.par_chunks_mut(PART)).enumerate();
                parts.map(|(number, (tiles, to))| step_part(number * PART, tiles, to)).sum()
            }),
            None => step_part(0, &mut self.tiles, to),
        };
        self.population[next] = self.population[next].wrapping_add_signed(gain);
        self.current = next;

        self.clear_outside();
        if restart {
            return self.wake_all();
        }
        for i in 0..count {
            let tile = self.active[i] as usize;
            self.wake(tile, self.tiles[tile].disturbed);
        }
    }

    fn is_alive(&self, x: i64, y: i64) -> bool {
        let tile = self.by_place.get(&[x >> 5, y >> 5]).copied().unwrap_or(0);
        self.cells[self.current][tile as usize].0[y as usize % 32] >> (x & 31) & 1 == 1
    }

    /// Copies the live cells on a bounded grid's border to the ring of cells outside it.
    fn fill_ring(&mut self) {
        let Some(grid) = &self.grid else { return };
        let live_corner = |&(x, y): &(i64, i64)| grid.source(x, y).is_some_and(|(x, y)| self.is_alive(x, y));
        let mut ring: Vec<(i64, i64)> = grid.ring_corners().filter(live_corner).collect();
        for &EdgeTile { tile, border: [columns, rows], .. } in &self.edges {
            // An edge tile depends on faraway ones, so it never sleeps.
            self.awake[tile] = true;
            let [left, top] = self.tiles[tile].place.map(|at| at * 32);
            let cells = &self.cells[self.current][tile].0;
            for y in (0..32).take_while(|_| self.tiles[tile].population[self.current] > 0) {
                let mut live = cells[y] & if rows >> y & 1 == 1 { u32::MAX } else { columns };
                while live != 0 {
                    grid.copies(left + i64::from(live.trailing_zeros()), top + y as i64, |x, y| {
                        ring.push((x, y))
                    });
                    live &= live - 1;
                }
            }
        }
        for (x, y) in ring {
            let tile = self.tile_at([x >> 5, y >> 5]);
            self.cells[self.current][tile].0[y as usize % 32] |= 1 << (x & 31);
            self.wake(tile, within_reach(1 << (x & 31), 1 << (y & 31), 1));
        }
    }

    fn clear_outside(&mut self) {
        for i in 0..self.edges.len() {
            let EdgeTile { tile, inside: [columns, rows], .. } = self.edges[i];
            if [columns, rows] != [u32::MAX; 2] {
                for (y, row) in self.cells[self.current][tile].0.iter_mut().enumerate() {
                    *row &= columns * (rows >> y & 1);
                }
                self.recount(tile);
            }
        }
    }

    fn live_tiles(&self) -> impl Iterator<Item = ([i64; 2], &Leaf)> {
        let tiles = self.tiles.iter().zip(&self.cells[self.current]);
        tiles
            .filter(|(tile, _)| tile.population[self.current] > 0)
            .map(|(tile, cells)| (tile.place, &cells.0))
    }

    /// Equal for equal cells in fields that have one origin.
    pub fn fingerprint(&self) -> u64 {
        let hasher = RandomState::with_seeds(1, 2, 3, 4);
        self.live_tiles().fold(0, |sum, tile| sum.wrapping_add(hasher.hash_one(tile)))
    }

    pub fn census(&self) -> Census {
        let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
        // Newer tiles tend to lie further out, so with those first, few others need a closer look.
        for (tile, cells) in self.tiles.iter().zip(&self.cells[self.current]).rev() {
            for axis in 0..2 {
                let start = tile.place[axis] * 32;
                if ((start < least[axis]) | (start + 31 > most[axis])) && tile.population[self.current] > 0 {
                    let used = occupied(&cells.0, axis == 1);
                    least[axis] = least[axis].min(start + i64::from(used.trailing_zeros()));
                    most[axis] = most[axis].max(start + 31 - i64::from(used.leading_zeros()));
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
            builder.write(|writer| writer.intern_all(&cells, LEAF_LEVEL, &mut ids))?;
            leaves.extend(part.iter().zip(ids).map(|((place, _), id)| (place.map(i128::from), id)));
        }
        Strips::from_leaves(builder, leaves, &self.origin)
    }
}
