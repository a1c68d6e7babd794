//! All the cells that are not in a held ship, on two grids of leaf-sized tiles that take turns.
//!
//! The odd grid is the even one, moved half a tile down and across. So each tile lies in the centre of four of the
//! other grid, and those decide what it holds after the next pass.
//!
//! ```text
//!   +-------+-------+
//!   |   +---+---+   |     A tile's place is counted in half tiles. That makes its four
//!   +---+  odd  +---+     inputs its diagonal neighbours, and they are also the four
//!   |   +---+---+   |     tiles that depend on it.
//!   +-------+-------+
//! ```
//!
//! A tile sleeps while its inputs are what they were when it was last computed.

use ahash::AHashMap;

use super::meetings::CLAIM_SIDE;
use super::outcomes::{Inputs, LeafNumber, LeafResult, Outcomes, PATCH_LEVEL};
use super::traffic::{Placed, Presence};
use crate::geom::{Bounds, Cell};
use crate::kernel::{Kernel, Leaf};
use crate::tree::{LEAF_LEVEL, LEAF_SIDE, population};

const HALF_TILE: i64 = CLAIM_SIDE;
/// The offsets from a tile to the four that it depends on, which also depend on it.
const DIAGONALS: [Cell; 4] = [Cell::new(-1, -1), Cell::new(1, -1), Cell::new(-1, 1), Cell::new(1, 1)];
/// The patches in each quarter of a tile, in reading order.
const QUARTERS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// A tile's outcome is prefetched this many tiles before it is stepped. Too few would leave the step waiting for
/// memory, and too many could lose the outcome from the cache again.
const FETCHED_AHEAD: usize = 24;
const BATCH: usize = 16;
/// The number of a tile that has no place and stays empty.
const ABSENT: u32 = 0;
/// A tile's memory, with its place and its share of the tables, and with room for the arrays to double.
pub const TILE_BYTES: usize = 2 * (size_of::<Tile>() + 56);

/// One tile of matter. All that a step reads of it is on one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile {
    /// The leaves of this tile's four diagonal neighbours, which write them here when they change.
    inputs: Inputs,
    /// The numbers of this tile's four diagonal neighbours, which are made when it first has cells.
    dependents: [u32; 4],
    /// The patches in which cells were alive during the last pass that led to this tile, with a bit for each.
    trail: u64,
    /// The patches that this tile has claimed, with a bit for each. A trail claims the whole of any quarter that it
    /// enters.
    claimed: u64,
    leaf: LeafNumber,
    population: u16,
    is_awake: bool,
}

/// A list of tiles that is added to without a branch, since the processor could not predict one.
#[derive(Default)]
struct TileList {
    numbers: Vec<u32>,
    length: usize,
}

impl TileList {
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, tile: u32) {
        match self.numbers.get_mut(self.length) {
            Some(spare) => *spare = tile,
            None => self.numbers.push(tile),
        }
        self.length += usize::from(is_wanted);
    }

    fn tiles(&self) -> &[u32] {
        &self.numbers[..self.length]
    }
}

/// What stepping tiles has turned up.
#[derive(Default)]
pub struct Findings {
    /// The places of the squares, half a tile wide, that a trail has entered for the first time.
    pub claims: Vec<Cell>,
    /// The ships that were found among the matter, and were clear of everything when the pass began.
    pub ships: Vec<Placed>,
}

pub struct Matter {
    pub outcomes: Outcomes,
    tiles: Vec<Tile>,
    places: Vec<Cell>,
    by_place: AHashMap<Cell, u32>,
    /// The tiles that need stepping, on the even grid and on the odd one.
    awake: [TileList; 2],
    population: [u64; 2],
}

/// Returns the grid that holds the cells when a pass begins: 0 for the even grid, and 1 for the odd one.
fn grid_of(pass: i64) -> usize {
    pass as usize % 2
}

/// Calls `visit` with each tile of a grid that an area overlaps, as its column and row in whole tiles, and its corner.
#[inline(always)]
pub fn each_tile_in(area: Bounds, grid: usize, mut visit: impl FnMut(Cell, Cell)) {
    let offset = Cell::new(HALF_TILE, HALF_TILE) * grid as i64;
    let first = (area.first - offset) >> LEAF_LEVEL;
    let last = (area.last - offset) >> LEAF_LEVEL;
    for y in first.y..last.y + 1 {
        for x in first.x..last.x + 1 {
            let place = Cell::new(x, y);
            visit(place, place * LEAF_SIDE as i64 + offset);
        }
    }
}

/// Moves `cells` by `by`, and flips in `leaf` each one that then lies within it.
pub fn flip_in_leaf(leaf: &mut Leaf, cells: &[Cell], by: Cell) {
    for cell in cells.iter().map(|cell| *cell + by).filter(|cell| *cell >> LEAF_LEVEL == Cell::default()) {
        leaf[cell.y as usize] ^= 1 << cell.x;
    }
}

/// Returns a bit for each patch of a tile that `area` overlaps. The area is counted from the tile's corner.
#[inline(always)]
fn patches_in(area: Bounds) -> u64 {
    let first = area.first >> PATCH_LEVEL;
    let last = area.last >> PATCH_LEVEL;
    let columns = u8::MAX << first.x.max(0) & u8::MAX >> (7 - last.x).max(0);
    let rows = u64::MAX << (8 * first.y.max(0)) & u64::MAX >> (8 * (7 - last.y).max(0));
    u64::from_le_bytes([columns; 8]) & rows
}

fn place_at(corner: Cell) -> Cell {
    corner >> HALF_TILE.ilog2()
}

impl Matter {
    /// Makes matter from leaves on the even grid, each given with its column and row in whole tiles.
    pub fn new(outcomes: Outcomes, leaves: &[(Cell, Leaf)]) -> Self {
        let mut matter = Self {
            outcomes,
            tiles: vec![Tile::default()],
            places: vec![Cell::default()],
            by_place: AHashMap::new(),
            awake: Default::default(),
            population: [0; 2],
        };
        for &(place, leaf) in leaves {
            let tile = matter.tile_at(place * 2);
            matter.edit(tile, 0, leaf);
        }
        matter
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn awake_count(&self) -> usize {
        self.awake[0].length + self.awake[1].length
    }

    /// The number of live cells on the even grid, which holds the matter when an even pass begins.
    pub fn population(&self) -> u64 {
        self.population[0]
    }

    /// Returns the leaves that have cells when an even pass begins, in the form that [`Self::new`] takes.
    pub fn leaves(&self) -> Vec<(Cell, Leaf)> {
        let live =
            self.places.iter().zip(&self.tiles).filter(|(place, tile)| tile.leaf != 0 && place.x % 2 == 0);
        live.map(|(place, tile)| (*place >> 1, *self.outcomes.leaf(tile.leaf))).collect()
    }

    /// The tile at a place, which is made if it is absent.
    fn tile_at(&mut self, place: Cell) -> u32 {
        *self.by_place.entry(place).or_insert_with(|| {
            self.tiles.push(Tile::default());
            self.places.push(place);
            self.tiles.len() as u32 - 1
        })
    }

    #[cold]
    fn make_dependents(&mut self, tile: u32) {
        let place = self.places[tile as usize];
        self.tiles[tile as usize].dependents = DIAGONALS.map(|diagonal| self.tile_at(place + diagonal));
    }

    /// Hands a tile's new leaf to the tiles that depend on it, and wakes them.
    #[inline(always)]
    fn pass_on(&mut self, tile: u32, grid: usize) {
        if self.tiles[tile as usize].dependents[0] == ABSENT {
            self.make_dependents(tile);
        }
        let Tile { leaf, dependents, .. } = self.tiles[tile as usize];
        for (number, opposite) in dependents.into_iter().zip([3, 2, 1, 0]) {
            let dependent = &mut self.tiles[number as usize];
            dependent.inputs[opposite] = leaf;
            self.awake[1 - grid].push_if(!dependent.is_awake, number);
            dependent.is_awake = true;
        }
    }

    fn edit(&mut self, number: u32, grid: usize, leaf: Leaf) {
        let tile = &mut self.tiles[number as usize];
        tile.leaf = self.outcomes.number_of(leaf);
        self.population[grid] -= u64::from(tile.population);
        tile.population = population(&leaf) as u16;
        self.population[grid] += u64::from(tile.population);
        // It now differs from the outcome of its inputs, so it cannot sleep either.
        self.awake[grid].push_if(!tile.is_awake, number);
        tile.is_awake = true;
        self.pass_on(number, grid);
    }

    /// Puts a ship's cells in, or takes them out, at the start of the pass `now`.
    pub fn flip(&mut self, cells: &[Cell], anchor: Cell, now: i64) {
        let grid = grid_of(now);
        each_tile_in(Bounds::of(cells).moved(anchor), grid, |_, corner| {
            let tile = self.tile_at(place_at(corner));
            let mut leaf = *self.outcomes.leaf(self.tiles[tile as usize].leaf);
            flip_in_leaf(&mut leaf, cells, anchor - corner);
            self.edit(tile, grid, leaf);
        });
    }

    /// Computes the tiles that are awake for the pass `now`. If it is called again after a [`Self::flip`], it computes
    /// only the tiles near the flipped cells.
    pub fn step(&mut self, now: i64, kernel: &Kernel, findings: &mut Findings) {
        let grid = grid_of(now + 1);
        let mut awake = std::mem::take(&mut self.awake[grid]);
        let (first, mut to_fetch) = awake.tiles().split_at(awake.length.min(FETCHED_AHEAD));
        for &number in first {
            self.outcomes.prefetch(self.tiles[number as usize].inputs);
        }
        // In batches, so that handing on the changes overlaps the wait for memory.
        for batch in awake.tiles().chunks(BATCH) {
            // Each tile is written down, and only one that has changed is counted.
            let mut changed = [ABSENT; BATCH];
            let mut changed_count = 0;
            for &number in batch {
                if let Some(&later) = to_fetch.split_off_first() {
                    self.outcomes.prefetch(self.tiles[later as usize].inputs);
                }
                changed[changed_count % BATCH] = number;
                changed_count += usize::from(self.step_tile(number, grid, kernel, findings));
            }
            for &number in &changed[..changed_count] {
                self.pass_on(number, grid);
            }
        }
        awake.length = 0;
        self.awake[grid] = awake;
    }

    /// Steps one tile, and returns whether its leaf has changed.
    #[inline(always)]
    fn step_tile(&mut self, number: u32, grid: usize, kernel: &Kernel, findings: &mut Findings) -> bool {
        let tile = &mut self.tiles[number as usize];
        let LeafResult { trail, leaf, population, has_ship, .. } =
            *self.outcomes.of(tile.inputs, tile.leaf, kernel);
        let has_changed = leaf != tile.leaf;
        self.population[grid] = self.population[grid] + u64::from(population) - u64::from(tile.population);
        tile.trail = trail;
        tile.leaf = leaf;
        tile.population = population;
        tile.is_awake = false;
        if (trail & !tile.claimed) | u64::from(has_ship) != 0 {
            findings.examine(tile, self.places[number as usize], &self.outcomes, has_ship != 0);
        }
        has_changed
    }

    /// Returns whether the matter has a trail, a claim or nothing in an area during the pass `now`. That pass's tiles
    /// must have been computed.
    #[inline]
    pub fn presence_in(&self, area: Bounds, now: i64) -> Presence {
        let mut trail = 0;
        let mut claimed = 0;
        each_tile_in(area, grid_of(now + 1), |_, corner| {
            let number = self.by_place.get(&place_at(corner)).unwrap_or(&ABSENT);
            let tile = &self.tiles[*number as usize];
            let patches = patches_in(area.moved(-corner));
            trail |= tile.trail & patches;
            claimed |= tile.claimed & patches;
        });
        match (trail, claimed) {
            (0, 0) => Presence::Nothing,
            (0, _) => Presence::Claim,
            _ => Presence::Trail,
        }
    }
}

impl Findings {
    #[cold]
    fn examine(&mut self, tile: &mut Tile, place: Cell, outcomes: &Outcomes, has_ship: bool) {
        for (quarter, patches) in (0..).zip(QUARTERS) {
            if tile.trail & !tile.claimed & patches != 0 {
                tile.claimed |= patches;
                self.claims.push(place + Cell::new(quarter % 2, quarter / 2));
            }
        }
        if has_ship && let Some(ship) = outcomes.ship_in(tile.inputs) {
            self.ships.push(Placed { shape: ship.shape, anchor: place * HALF_TILE + ship.anchor() });
        }
    }
}
