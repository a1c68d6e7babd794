//! The populations of the squares in view, one to a *dot*, in tiles of 32×32 dots.
//!
//! A dot that is one cell holds its state. Under a rule with colours, a larger one holds the blended colour of its cells.
//!
//! A dot is the smallest square of the tree that is at least a pixel wide. A tile is itself a square of the
//! tree, so equal tiles are worked out once. Big integers are spent only on finding the few squares that
//! cover the view.
//!
//! ```text
//! +-------+-------+-------+    Dots and tiles are counted from the corner
//! |  .....|.......|....   |    of the tile that holds the first pixel.
//! |  : the canvas |   :   |
//! +-------+-------+-------+
//! |  :....|.......|...:   |
//! |       |       |       |
//! +-------+-------+-------+
//! ```

use ahash::AHashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::camera::{Camera, FRACTION_BITS, Size};
use super::colours::StateColours;
use crate::geom::{Level, Point};
use crate::kernel::Leaf;
use crate::tree::byte_leaf::{self, BYTE_LEAF_SIDE};
use crate::tree::{Arena, Id, Key, Layout, PackedPopulation, Plane, with_stack};

/// A tile is this many levels above a dot.
const TILE_LEVELS: Level = 5;
const TILE_SIDE: usize = 1 << TILE_LEVELS;
const TILE_DOTS: usize = TILE_SIDE * TILE_SIDE;
/// *Patches* of 8×8 dots are remembered too, since distinct tiles share most of them.
const PATCH_LEVELS: Level = 3;
/// The number of the tile that has no live cells.
const EMPTY_TILE: u32 = 0;
/// A zoom that misses a whole number only by rounding gets the dots of that number.
const ZOOM_TOLERANCE: f64 = 1e-9;

/// A value for each dot, by rows. 0 is an empty dot.
type Tile = [u32; TILE_DOTS];

/// How the pixels along one side of the canvas fall on dots and tiles.
#[derive(Default)]
pub struct Axis {
    pub dot_of_pixel: Vec<u32>,
    /// How far across its dot the middle of each pixel is, out of 256.
    pub fraction_of_dot: Vec<u8>,
    tiles: usize,
}

impl Axis {
    /// Works out which dot each pixel falls on, and returns how many tiles the first tile is from the corner of the
    /// tree. `first_pixel` is the camera's position for the first pixel, counted from that corner.
    fn lay_out(&mut self, first_pixel: BigInt, pixels: usize, camera: &Camera, dot_level: Level) -> BigInt {
        let tile_bits = dot_level + TILE_LEVELS + FRACTION_BITS;
        let first_tile = &first_pixel >> tile_bits;
        // Measured in dots from the first tile, positions are small enough for machine integers.
        let in_dots = |length: BigInt| (length >> dot_level).to_u64().unwrap_or_default();
        let start = in_dots(first_pixel - (&first_tile << tile_bits));
        let pixel_width = in_dots(camera.pixel_width());
        let dot_of = |pixel: u64| ((start + pixel * pixel_width) >> FRACTION_BITS) as u32;
        self.dot_of_pixel.clear();
        self.dot_of_pixel.extend((0..pixels as u64).map(dot_of));
        let fraction_of = |pixel: u64| ((start + pixel * pixel_width) >> (FRACTION_BITS - u8::BITS)) as u8;
        self.fraction_of_dot.clear();
        self.fraction_of_dot.extend((0..pixels as u64).map(fraction_of));
        self.tiles = self.dot_of_pixel.last().map_or(0, |dot| *dot as usize / TILE_SIDE + 1);
        first_tile
    }

    /// A pixel that shows this dot, if it is on the canvas.
    fn pixel_of(&self, dot: usize) -> Option<i64> {
        self.dot_of_pixel.binary_search(&(dot as u32)).ok().map(|pixel| pixel as i64)
    }

    fn overlaps(&self, first_tile: i64, tiles: i64) -> bool {
        first_tile + tiles > 0 && first_tile < self.tiles as i64
    }
}

#[derive(Default)]
pub struct Tiles {
    pub dot_level: Level,
    /// The colours of the rule's states. If this is `None`, dots hold populations.
    pub colours: Option<StateColours>,
    leaves: Layout,
    pub across: Axis,
    pub down: Axis,
    /// For each tile in view, by rows, its number in `distinct`.
    layout: Vec<u32>,
    distinct: Vec<Tile>,
    tile_numbers: AHashMap<Key, u32>,
    /// Where each patch was first drawn, as an index into [`dots_mut`](Self::dots_mut).
    patch_starts: AHashMap<Key, usize>,
}

impl Tiles {
    /// Works out the tiles in view, in place of the last ones.
    pub fn gather(&mut self, plane: &Plane, camera: &Camera, size: Size, coarseness: u32) {
        self.leaves = plane.layout();
        let finest_level = (-camera.zoom() - ZOOM_TOLERANCE).ceil();
        self.dot_level = (finest_level + f64::from(coarseness)).max(0.0) as Level;

        let first_pixel = camera.position_at([0.5; 2], size);
        let x = first_pixel.x - (&plane.origin().x << FRACTION_BITS);
        let y = first_pixel.y - (&plane.origin().y << FRACTION_BITS);
        let first_tile = Point {
            x: self.across.lay_out(x, size[0], camera, self.dot_level),
            y: self.down.lay_out(y, size[1], camera, self.dot_level),
        };
        self.clear();
        self.place_tree(plane, &first_tile);
    }

    /// The dots of all the distinct tiles.
    pub fn dots_mut(&mut self) -> &mut [u32] {
        self.distinct.as_flattened_mut()
    }

    /// Puts one row of dots together in `buffer`. Returns `None` if all of the row's tiles are empty.
    pub fn row_of_dots<'a>(&self, y: u32, buffer: &'a mut Vec<u32>) -> Option<&'a [u32]> {
        let tile_y = y as usize / TILE_SIDE;
        let numbers = &self.layout[tile_y * self.across.tiles..][..self.across.tiles];
        if numbers.iter().all(|number| *number == EMPTY_TILE) {
            return None;
        }
        let start_in_tile = y as usize % TILE_SIDE * TILE_SIDE;
        buffer.clear();
        for &number in numbers {
            buffer.extend_from_slice(&self.distinct[number as usize][start_in_tile..][..TILE_SIDE]);
        }
        Some(buffer)
    }

    /// The pixels of the dots that have live cells, unless there are more than `most`.
    pub fn lit_pixels(&self, most: usize) -> Option<Vec<[i64; 2]>> {
        let mut lit = Vec::new();
        for (position, &number) in self.layout.iter().enumerate() {
            if number == EMPTY_TILE {
                continue;
            }
            let left = position % self.across.tiles * TILE_SIDE;
            let top = position / self.across.tiles * TILE_SIDE;
            for (i, &dot) in self.distinct[number as usize].iter().enumerate() {
                if dot != 0
                    && let Some(x) = self.across.pixel_of(left + i % TILE_SIDE)
                    && let Some(y) = self.down.pixel_of(top + i / TILE_SIDE)
                {
                    lit.push([x, y]);
                }
            }
            if lit.len() > most {
                return None;
            }
        }
        Some(lit)
    }

    fn tile_level(&self) -> Level {
        self.dot_level + TILE_LEVELS
    }

    fn clear(&mut self) {
        self.layout.clear();
        self.layout.resize(self.across.tiles * self.down.tiles, EMPTY_TILE);
        self.distinct.clear();
        self.distinct.push([0; TILE_DOTS]);
        self.tile_numbers.clear();
        self.patch_starts.clear();
    }

    /// Lays out the tiles of a tree that are in view. `first_tile` is the view's first tile, counted in tiles from the
    /// corner of the tree.
    fn place_tree(&mut self, plane: &Plane, first_tile: &Point) {
        // Squares this many tiles wide are as large as the view, so some 2×2 of them cover it.
        let cover_side = self.across.tiles.max(self.down.tiles).next_power_of_two() as i64;
        let tile_level = self.tile_level();
        let cover_level = tile_level + cover_side.ilog2();
        plane.read(|arena, root| {
            with_stack(root.level.min(cover_level), || {
                if root.level <= cover_level {
                    // A tree this small is out of view unless it is near.
                    if let (Some(x), Some(y)) = (first_tile.x.to_i32(), first_tile.y.to_i32()) {
                        self.place(arena, root.id, root.level, -i64::from(x), -i64::from(y));
                    }
                    return;
                }
                let offset = Point::new(&first_tile.x << tile_level, &first_tile.y << tile_level);
                let cover = root.quad_at(arena, &(plane.origin() + &offset), cover_level);
                // The low bits are the remainder, even of a negative number.
                let low_bits = BigInt::from(cover_side - 1);
                let left = -(&first_tile.x & &low_bits).to_i64().unwrap_or_default();
                let top = -(&first_tile.y & &low_bits).to_i64().unwrap_or_default();
                for (quadrant, id) in (0..).zip(cover) {
                    let x = left + quadrant % 2 * cover_side;
                    let y = top + quadrant / 2 * cover_side;
                    self.place(arena, id, cover_level, x, y);
                }
            })
        });
    }

    /// Lays out the tiles of a square whose top-left tile is at (`x`, `y`).
    fn place<'s>(&mut self, arena: Arena<'s>, id: Id<'s>, level: Level, x: i64, y: i64) {
        let side = 1 << level.saturating_sub(self.tile_level());
        if id.is_empty() || !self.across.overlaps(x, side) || !self.down.overlaps(y, side) {
            return;
        }
        if side > 1 {
            let half = side / 2;
            for (quadrant, child) in (0..).zip(arena.children(id)) {
                self.place(arena, child, level - 1, x + quadrant % 2 * half, y + quadrant / 2 * half);
            }
            return;
        }
        let next_number = self.distinct.len();
        let number = *self.tile_numbers.entry(id.key()).or_insert(next_number as u32);
        self.layout[y as usize * self.across.tiles + x as usize] = number;
        if number as usize == next_number {
            self.distinct.push([0; TILE_DOTS]);
            self.fill(arena, id, level, next_number * TILE_DOTS);
        }
    }

    /// Works out the dots of a square, the first of which is at `start` in [`dots_mut`](Self::dots_mut).
    fn fill<'s>(&mut self, arena: Arena<'s>, id: Id<'s>, level: Level, start: usize) {
        let dot_level = self.dot_level;
        if level <= dot_level {
            self.dots_mut()[start] = match &mut self.colours {
                Some(colours) => colours.square(arena, id, level),
                None => PackedPopulation::of(arena, id, level, self.leaves).0,
            };
            return;
        }
        let side = 1 << (level - dot_level);
        let is_patch = level == (dot_level + PATCH_LEVELS).max(self.leaves.leaf_level()) && side < TILE_SIDE;
        if is_patch {
            let first_drawn = *self.patch_starts.entry(id.key()).or_insert(start);
            if first_drawn != start {
                self.copy_patch(first_drawn, start, side);
                return;
            }
        }
        if level == self.leaves.leaf_level() {
            match self.leaves {
                Layout::Bits => count_leaf(arena.leaf(id), dot_level, &mut self.dots_mut()[start..]),
                Layout::Bytes => self.fill_from_states(byte_leaf::states(arena.byte_leaf(id)), start),
            }
            return;
        }
        let half = side / 2;
        for (quadrant, child) in arena.children(id).into_iter().enumerate() {
            if !child.is_empty() {
                let x = quadrant % 2 * half;
                let y = quadrant / 2 * half;
                self.fill(arena, child, level - 1, start + y * TILE_SIDE + x);
            }
        }
    }

    fn fill_from_states(&mut self, states: &byte_leaf::States, start: usize) {
        let dots = &mut self.distinct.as_flattened_mut()[start..];
        let dot_side = 1 << self.dot_level;
        for y in (0..BYTE_LEAF_SIDE).step_by(dot_side) {
            for x in (0..BYTE_LEAF_SIDE).step_by(dot_side) {
                dots[(y * TILE_SIDE + x) / dot_side] = match &self.colours {
                    _ if dot_side == 1 => states[y][x].into(),
                    Some(colours) => colours.part_of_leaf(states, x, y, dot_side),
                    None => {
                        let cells = states[y..y + dot_side].iter().flat_map(|row| &row[x..x + dot_side]);
                        cells.filter(|state| **state != 0).count() as u32
                    }
                };
            }
        }
    }

    fn copy_patch(&mut self, from: usize, to: usize, side: usize) {
        let dots = self.dots_mut();
        for y in 0..side {
            let source = from + y * TILE_SIDE;
            dots.copy_within(source..source + side, to + y * TILE_SIDE);
        }
    }
}

/// Adds a leaf's cells to dots that are smaller than it. Each level has its own code, with constant shifts.
fn count_leaf(leaf: &Leaf, dot_level: Level, dots: &mut [u32]) {
    let by_level = [count_cells::<0>, count_cells::<1>, count_cells::<2>, count_cells::<3>, count_cells::<4>];
    by_level[dot_level as usize](leaf, dots);
}

fn count_cells<const DOT_LEVEL: usize>(leaf: &Leaf, dots: &mut [u32]) {
    let dot_side = 1 << DOT_LEVEL;
    let field_mask = (1 << dot_side) - 1;
    for (y, &row) in leaf.iter().enumerate() {
        if row == 0 {
            continue;
        }
        let counts = count_in_fields::<DOT_LEVEL>(row);
        let row_of_dots = &mut dots[y / dot_side * TILE_SIDE..][..leaf.len() / dot_side];
        for (x, dot) in row_of_dots.iter_mut().enumerate() {
            *dot += (counts >> (x * dot_side)) & field_mask;
        }
    }
}

/// Replaces each field of 2^`LEVEL` bits with the number of its bits that are set. Each round adds
/// neighbouring fields in pairs:
///
/// ```text
/// 1 1 0 1 0 0 1 0  ->  10 01 00 01  ->  0011 0001
/// ```
fn count_in_fields<const LEVEL: usize>(row: u32) -> u32 {
    /// The lower field of each pair, for fields of 1, 2, 4 and 8 bits.
    const LOWER_FIELDS: [u32; 4] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff];
    let mut counts = row;
    for (round, mask) in LOWER_FIELDS[..LEVEL].iter().enumerate() {
        let field_bits = 1 << round;
        let lower = counts & mask;
        let upper = (counts >> field_bits) & mask;
        counts = lower + upper;
    }
    counts
}
