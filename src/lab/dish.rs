//! Running a small soup with no tree and no memo, which chaos would not repay.
//!
//! The plane is covered with slabs as they are needed. A slab sleeps while neither it nor the edges of its
//! neighbours change from one pass to the next, as is so for still lifes and for periods of 2 and 4.

use ahash::AHashMap;

use super::cells::Cell;
use crate::kernel::{Isa, Kernel, SLAB_HEIGHT, SLAB_WIDTH, Slab, SlabChange};
use crate::rule::{Phases, Table};

/// The index of a slab that stays empty, and stands for all that have not been made.
const NOWHERE: usize = 0;
/// A slab's own place among the 3×3 round it.
const MIDDLE: usize = 4;

#[derive(Clone, Default)]
struct Tile {
    /// Its column and row.
    place: Cell,
    /// The indices of the 3×3 tiles round it, in reading order.
    around: [usize; 9],
    population: u32,
    is_awake: bool,
}

pub struct Dish {
    kernel: Kernel,
    tiles: Vec<Tile>,
    /// One for each tile.
    slabs: Vec<Slab>,
    by_place: AHashMap<Cell, usize>,
    awake: Vec<usize>,
    /// What a pass has computed, until all of it has read the old slabs.
    results: Vec<(usize, Slab, SlabChange)>,
    population: u64,
}

fn step_to(neighbour: usize) -> Cell {
    Cell::new(neighbour as i64 % 3 - 1, neighbour as i64 / 3 - 1)
}

impl Dish {
    pub fn new(isa: Isa, table: &Table) -> Self {
        Self {
            kernel: Kernel::new(isa, &Phases::of(table)),
            tiles: Vec::new(),
            slabs: Vec::new(),
            by_place: AHashMap::new(),
            awake: Vec::new(),
            results: Vec::new(),
            population: 0,
        }
    }

    /// Starts again with these cells.
    pub fn sow(&mut self, cells: impl Iterator<Item = Cell>) {
        self.tiles.clear();
        self.slabs.clear();
        self.by_place.clear();
        self.awake.clear();
        self.tiles.push(Tile::default());
        self.slabs.push(Slab::default());
        self.population = 0;
        let mut index = NOWHERE;
        for cell in cells {
            let Cell { x, y } = cell + Self::CENTRE;
            let place = Cell::new(x.div_euclid(SLAB_WIDTH), y.div_euclid(SLAB_HEIGHT));
            if index == NOWHERE || self.tiles[index].place != place {
                index = self.by_place.get(&place).copied().unwrap_or_else(|| self.add_tile(place));
            }
            self.slabs[index].set(x.rem_euclid(SLAB_WIDTH), y.rem_euclid(SLAB_HEIGHT));
            self.tiles[index].population += 1;
            self.population += 1;
        }
        for index in 1..self.tiles.len() {
            self.wake_around(index, self.slabs[index].change_from(&Slab::default()));
        }
    }

    /// Where the cell (0, 0) is in its slab, so that a small soup begins in only one.
    const CENTRE: Cell = Cell::new(SLAB_WIDTH / 2, SLAB_HEIGHT / 2);

    fn add_tile(&mut self, place: Cell) -> usize {
        let index = self.tiles.len();
        self.by_place.insert(place, index);
        self.tiles.push(Tile { place, ..Tile::default() });
        self.slabs.push(Slab::default());
        for neighbour in 0..9 {
            if let Some(&other) = self.by_place.get(&(place + step_to(neighbour))) {
                self.tiles[index].around[neighbour] = other;
                self.tiles[other].around[2 * MIDDLE - neighbour] = index;
            }
        }
        index
    }

    #[inline]
    fn wake_around(&mut self, index: usize, change: SlabChange) {
        let mut affected = change.affected;
        while affected != 0 {
            let neighbour = affected.trailing_zeros() as usize;
            affected &= affected - 1;
            let mut other = self.tiles[index].around[neighbour];
            if other == NOWHERE {
                other = self.add_tile(self.tiles[index].place + step_to(neighbour));
            }
            if !std::mem::replace(&mut self.tiles[other].is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Advances by four generations, and returns how many slabs were awake.
    pub fn pass(&mut self) -> usize {
        let count = self.awake.len();
        let mut results = std::mem::take(&mut self.results);
        if results.len() < count {
            results.resize(count, Default::default());
        }
        for (index, (owner, slab, change)) in self.awake.drain(..).zip(&mut results) {
            let tile = &mut self.tiles[index];
            tile.is_awake = false;
            *owner = index;
            *change = self.kernel.slab(&tile.around.map(|other| &self.slabs[other]), slab);
        }
        for (index, slab, change) in results[..count].iter().filter(|(.., change)| change.affected != 0) {
            self.slabs[*index] = *slab;
            let before = std::mem::replace(&mut self.tiles[*index].population, change.population);
            self.population = self.population + u64::from(change.population) - u64::from(before);
            self.wake_around(*index, *change);
        }
        self.results = results;
        count
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population as usize);
        for (tile, slab) in self.tiles.iter().zip(&self.slabs).filter(|(tile, _)| tile.population > 0) {
            let corner = Cell::new(tile.place.x * SLAB_WIDTH, tile.place.y * SLAB_HEIGHT) - Self::CENTRE;
            slab.each_cell(|x, y| cells.push(corner + Cell::new(x, y)));
        }
        cells.sort_unstable();
        cells
    }
}
