//! The populations of the nodes in view, one to a *dot*, in tiles of 32×32 dots.
//!
//! A tile is itself a node, so equal tiles are worked out once. Big integers are spent only on
//! finding the few nodes that cover the view.

use ahash::AHashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::camera::{Camera, PLACES, Size};
use crate::geom::{Level, Point};
use crate::kernel::Leaf;
use crate::tree::{Arena, Id, Key, LEAF_LEVEL, Plane, Tally, with_stack};

pub const SIDE: usize = 32;
const TILE_LEVELS: Level = 5;
/// Squares of 8×8 dots are remembered too, since distinct tiles share most of them.
const PATCH_LEVELS: Level = 3;

/// A value for each dot, by rows. 0 is an empty dot.
pub type Tile = [u32; SIDE * SIDE];

#[derive(Default)]
pub struct Tiles {
    /// The level of a dot's node.
    pub level: Level,
    /// For each column and each row of pixels, its dot.
    pub dots: [Vec<u32>; 2],
    /// How many tiles are in view, across and down.
    pub extent: [usize; 2],
    /// For each place, by rows, which of `distinct` is there. The first of those is empty.
    pub places: Vec<u32>,
    pub distinct: Vec<Tile>,
    known: AHashMap<Key, u32>,
    /// The tile and the offset at which a patch was first drawn.
    patches: AHashMap<Key, (usize, usize)>,
}

impl Tiles {
    pub fn gather(&mut self, plane: &Plane, camera: &Camera, size: Size, coarseness: u32) {
        self.level = ((-camera.zoom() - 1e-9).ceil() + f64::from(coarseness)).max(0.0) as Level;
        let tile_level = self.level + TILE_LEVELS;
        let first = camera.position_at([0.5; 2], size);
        let first = [first.x - (&plane.origin().x << PLACES), first.y - (&plane.origin().y << PLACES)];
        let corner = first.each_ref().map(|at| at >> (tile_level + PLACES));
        let small = |value: BigInt| (value >> self.level).to_u64().unwrap_or_default();
        let stride = small(camera.pixel());
        for axis in 0..2 {
            let start = small(&first[axis] - (&corner[axis] << (tile_level + PLACES)));
            self.dots[axis].clear();
            self.dots[axis]
                .extend((0..size[axis] as u64).map(|pixel| ((start + pixel * stride) >> PLACES) as u32));
            self.extent[axis] = self.dots[axis].last().map_or(0, |dot| *dot as usize / SIDE + 1);
        }
        self.places.clear();
        self.places.resize(self.extent[0] * self.extent[1], 0);
        self.distinct.clear();
        self.distinct.push([0; SIDE * SIDE]);
        self.known.clear();
        self.patches.clear();

        // Any 2×2 squares of this many levels above a tile cover the view.
        let span = self.extent[0].max(self.extent[1]).next_power_of_two().ilog2();
        let level = tile_level + span;
        plane.read(|arena, root| {
            with_stack(root.level.min(level), || {
                if plane.level() > level {
                    let cell =
                        plane.origin() + &Point::new(&corner[0] << tile_level, &corner[1] << tile_level);
                    let [x, y] =
                        corner.map(|at| (at & BigInt::from((1 << span) - 1)).to_i64().unwrap_or_default());
                    for (i, id) in (0..).zip(root.quad_at(arena, &cell, level)) {
                        self.place(arena, id, level, [((i % 2) << span) - x, ((i / 2) << span) - y]);
                    }
                } else if let (Some(x), Some(y)) = (corner[0].to_i32(), corner[1].to_i32()) {
                    self.place(arena, root.id, plane.level(), [-i64::from(x), -i64::from(y)]);
                }
            })
        });
    }

    fn place<'s>(&mut self, arena: Arena<'s>, id: Id<'s>, level: Level, at: [i64; 2]) {
        let side = 1 << level.saturating_sub(self.level + TILE_LEVELS);
        if id.is_empty() || (0..2).any(|axis| at[axis] + side <= 0 || at[axis] >= self.extent[axis] as i64) {
            return;
        }
        if side > 1 {
            for (i, child) in (0..).zip(arena.children(id)) {
                self.place(arena, child, level - 1, [at[0] + i % 2 * side / 2, at[1] + i / 2 * side / 2]);
            }
            return;
        }
        let new = self.distinct.len() as u32;
        let number = *self.known.entry(id.key()).or_insert(new);
        self.places[at[1] as usize * self.extent[0] + at[0] as usize] = number;
        if number == new {
            self.distinct.push([0; SIDE * SIDE]);
            self.fill(arena, id, level, 0);
        }
    }

    /// Draws a square into the newest tile.
    fn fill<'s>(&mut self, arena: Arena<'s>, id: Id<'s>, level: Level, offset: usize) {
        let tile = self.distinct.len() - 1;
        if level <= self.level {
            self.distinct[tile][offset] = Tally::of(arena, id, level).0;
            return;
        }
        let side = 1 << (level - self.level);
        if level == (self.level + PATCH_LEVELS).max(LEAF_LEVEL) && side < SIDE {
            let (from, start) = *self.patches.entry(id.key()).or_insert((tile, offset));
            if (from, start) != (tile, offset) {
                let dots = self.distinct.as_flattened_mut();
                for row in (0..side).map(|row| row * SIDE) {
                    let source = from * SIDE * SIDE + start + row;
                    dots.copy_within(source..source + side, tile * SIDE * SIDE + offset + row);
                }
                return;
            }
        }
        if level == LEAF_LEVEL {
            let count = [
                count_blocks::<0>,
                count_blocks::<1>,
                count_blocks::<2>,
                count_blocks::<3>,
                count_blocks::<4>,
            ];
            return count[self.level as usize](arena.leaf(id), &mut self.distinct[tile][offset..]);
        }
        for (i, child) in arena.children(id).into_iter().enumerate().filter(|(_, child)| !child.is_empty()) {
            self.fill(arena, child, level - 1, offset + (i % 2 + i / 2 * SIDE) * side / 2);
        }
    }
}

/// Adds up the cells of a leaf in blocks of `LEVEL`.
fn count_blocks<const LEVEL: usize>(leaf: &Leaf, dots: &mut [u32]) {
    const LOW_HALVES: [u32; 4] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff];
    for (y, &row) in leaf.iter().enumerate().filter(|(_, row)| **row != 0) {
        let sums =
            (0..LEVEL).fold(row, |sums, i| (sums & LOW_HALVES[i]) + (sums >> (1 << i) & LOW_HALVES[i]));
        for (x, dot) in dots[(y >> LEVEL) * SIDE..][..32 >> LEVEL].iter_mut().enumerate() {
            *dot += sums >> (x << LEVEL) & ((1 << (1 << LEVEL)) - 1);
        }
    }
}
