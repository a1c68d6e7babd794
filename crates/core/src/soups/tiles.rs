//! Running a small soup with no tree and no memo, which chaos would not repay.
//!
//! The plane is covered with slabs as they are needed. A slab sleeps while neither it nor the edges of its
//! neighbours change from one pass to the next, as is so for still lifes and for periods of 2 and 4.
//!
//! Half of what would stay awake is gliders on their way out. So a small change that keeps a slab's population
//! is tried as a [`Ship`], which is lifted off the slabs, and is put back if anything comes near it.

use super::ships::{CLEARANCE, LONGEST_SHIP, Ship};
use crate::engine::{ABSENT, TileMap};
use crate::geom::{Bounds, Cell};
use crate::kernel::{Isa, Kernel, SLAB_HEIGHT, SLAB_WIDTH, Slab, SlabChange};
use crate::objects::CellList;
use crate::rule::{Phases, Table};
use crate::tree::each;

/// Ships are looked for in one pass of this many.
const PASSES_BETWEEN_LOOKS: u32 = 6;
/// No more than this many ships are lifted at once, because each new one is compared with all the others.
const MOST_SHIPS: usize = 128;

#[derive(Clone, Default)]
struct Activity {
    population: u32,
    is_awake: bool,
}

pub struct SoupTiles {
    kernel: Kernel,
    tiles: TileMap<Activity>,
    /// The cells of each tile, by the tile's number.
    slabs: Vec<Slab>,
    /// The slabs as they were a pass ago. A slab that changes is awake in the next pass, so a sleeping one is the same
    /// here as in `slabs`.
    earlier: Vec<Slab>,
    awake: Vec<usize>,
    /// What a pass has done to each tile that was awake.
    changes: Vec<(usize, SlabChange)>,
    /// These bounds contain the place of every tile.
    extent: Bounds,
    /// The ships that have been lifted off the slabs. No two of them will ever meet.
    ships: Vec<Ship>,
    passes: u32,
    /// The number of live cells, including those of the lifted ships.
    population: u64,
}

/// Where the cell (0, 0) is in its slab, so that a small soup begins in only one.
const CENTRE: Cell = Cell::new(SLAB_WIDTH / 2, SLAB_HEIGHT / 2);

/// The place of the tile that holds a cell.
fn place_of(cell: Cell) -> Cell {
    let Cell { x, y } = cell + CENTRE;
    Cell::new(x.div_euclid(SLAB_WIDTH), y.div_euclid(SLAB_HEIGHT))
}

/// The top-left cell of the tile at a place.
fn corner_of(place: Cell) -> Cell {
    Cell::new(place.x * SLAB_WIDTH, place.y * SLAB_HEIGHT) - CENTRE
}

impl SoupTiles {
    pub fn new(isa: Isa, table: &Table) -> Self {
        Self {
            kernel: Kernel::new(isa, &Phases::of(table)),
            tiles: TileMap::new(Activity::default()),
            slabs: Vec::new(),
            earlier: Vec::new(),
            awake: Vec::new(),
            changes: Vec::new(),
            extent: Bounds::default(),
            ships: Vec::new(),
            passes: 0,
            population: 0,
        }
    }

    /// Starts again with these cells.
    pub fn load(&mut self, cells: impl Iterator<Item = Cell>) {
        self.tiles.clear();
        self.slabs.clear();
        self.earlier.clear();
        self.awake.clear();
        self.slabs.push(Slab::default());
        self.earlier.push(Slab::default());
        self.extent = Bounds::default();
        self.ships.clear();
        self.passes = 0;
        self.population = 0;
        self.add_cells(cells);
    }

    fn add_cells(&mut self, cells: impl Iterator<Item = Cell>) {
        let mut cells = cells.peekable();
        while let Some(&first) = cells.peek() {
            let place = place_of(first);
            let index = match self.tiles.number_at(place) {
                ABSENT => self.add_tile(place),
                found => found,
            };
            let mut slab = self.slabs[index];
            while let Some(cell) = cells.next_if(|cell| place_of(*cell) == place) {
                slab.set(cell - corner_of(place));
            }
            self.replace(index, slab);
        }
    }

    fn replace(&mut self, index: usize, slab: Slab) {
        self.note(index, slab.change_from(&self.slabs[index]));
        self.slabs[index] = slab;
    }

    fn add_tile(&mut self, place: Cell) -> usize {
        self.extent = self.extent.union(Bounds::of(&[place]));
        self.slabs.push(Slab::default());
        self.earlier.push(Slab::default());
        self.tiles.add(place, Activity::default())
    }

    /// Counts a tile's cells anew, and wakes the tiles that can see the change.
    #[inline(always)]
    fn note(&mut self, index: usize, change: SlabChange) {
        let before = std::mem::replace(&mut self.tiles[index].own.population, change.population);
        self.population = self.population + u64::from(change.population) - u64::from(before);
        let mut affected = change.affected;
        while affected != 0 {
            let neighbour = affected.trailing_zeros() as usize;
            affected &= affected - 1;
            let mut other = self.tiles[index].around[neighbour] as usize;
            if other == ABSENT {
                other = self.add_tile(self.tiles[index].place + Cell::neighbour(neighbour));
            }
            if !std::mem::replace(&mut self.tiles[other].own.is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Advances by four generations, and returns how many slabs were awake.
    pub fn pass(&mut self) -> usize {
        self.land_ships();
        self.ships.iter_mut().for_each(Ship::pass);
        self.passes += 1;
        let is_looking = self.passes.is_multiple_of(PASSES_BETWEEN_LOOKS) && self.ships.len() < MOST_SHIPS;
        let count = self.awake.len();
        std::mem::swap(&mut self.slabs, &mut self.earlier);
        let mut changes = std::mem::take(&mut self.changes);
        changes.extend(self.awake.drain(..).map(|index| {
            let tile = &mut self.tiles[index];
            tile.own.is_awake = false;
            let around = each(&tile.around, |other| &self.earlier[*other as usize]);
            (index, self.kernel.slab(&around, &mut self.slabs[index]))
        }));
        // Tiles, each with the part of it that may be a ship.
        let mut sightings = Vec::new();
        for (index, change) in changes.drain(..) {
            if is_looking
                && (change.affected != 0) & (change.population == self.tiles[index].own.population)
                && let Some(area) = self.slabs[index].small_difference(&self.earlier[index], LONGEST_SHIP)
            {
                sightings.push((index, area));
            }
            self.note(index, change);
        }
        self.changes = changes;
        while let Some((index, area)) = sightings.pop() {
            self.try_to_lift(index, area);
        }
        count
    }

    /// Whether the slabs have any cell close enough to affect these bounds during a pass.
    fn has_cells_near(&self, bounds: Bounds) -> bool {
        let near = bounds.grown(CLEARANCE);
        let places = Bounds { first: place_of(near.first), last: place_of(near.last) };
        let has_cells = |place: Cell| {
            let index = self.tiles.number_at(place);
            self.tiles[index].own.population > 0
                && self.slabs[index].has_cells_in(near.moved(-corner_of(place)))
        };
        places.is_within(0, self.extent) && places.cells().any(has_cells)
    }

    fn try_to_lift(&mut self, index: usize, area: Bounds) {
        let corner = corner_of(self.tiles[index].place);
        let whole = self.slabs[index];
        let taken = self.slabs[index].take(area);
        let is_alone = !self.has_cells_near(area.moved(corner));
        let rest = std::mem::replace(&mut self.slabs[index], whole);
        if !is_alone {
            return;
        }
        let mut cells = Vec::new();
        taken.each_cell(|cell| cells.push(corner + cell));
        if let Some(ship) = Ship::on_trial(&self.kernel, &cells)
            && !self.ships.iter().any(|other| ship.may_meet(other))
        {
            self.replace(index, rest);
            self.population += ship.population();
            self.ships.push(ship);
        }
    }

    fn land_ships(&mut self) {
        for number in (0..self.ships.len()).rev() {
            if self.has_cells_near(self.ships[number].bounds) {
                let ship = self.ships.swap_remove(number);
                self.population -= ship.population();
                self.add_cells(ship.cells());
            }
        }
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    pub fn cells(&self) -> CellList {
        let mut cells = Vec::with_capacity(self.population as usize);
        for (tile, slab) in self.tiles.iter().zip(&self.slabs).filter(|(tile, _)| tile.own.population > 0) {
            let corner = corner_of(tile.place);
            slab.each_cell(|cell| cells.push(corner + cell));
        }
        cells.extend(self.ships.iter().flat_map(Ship::cells));
        cells.into()
    }
}
