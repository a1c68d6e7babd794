//! Guessing how many ships a tree has, and how much moving matter, from a few of its leaves.

use fastrand::Rng;

use super::shapes::{ShipPhases, flip};
use crate::kernel::{Block, Kernel, MARGIN};
use crate::tree::{
    Arena, Id, LEAF_LEVEL, LEAF_SIDE, Layout, PackedPopulation, Plane, Square, each, population,
};

const WALKS: u32 = 128;

/// Estimates for a whole tree, made from a few of its leaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub leaves: f64,
    pub ships: f64,
    /// The leaves that would change in a pass, even without the ships.
    pub busy_leaves: f64,
}

/// Returns the 3×3 leaves centred on the one that holds live cell number `cell`, counting through the tree's quadrants
/// in order.
fn leaves_round<'s>(arena: Arena<'s>, root: &Square<'s>, mut cell: u32) -> [Id<'s>; 9] {
    let mut around = [Id::EMPTY; 9];
    around[4] = root.id;
    for level in (LEAF_LEVEL..root.level).rev() {
        let children = around.map(|id| arena.children(id));
        let mut quadrant = 0;
        while let Some(rest) =
            cell.checked_sub(PackedPopulation::of(arena, children[4][quadrant], level, Layout::Bits).0)
        {
            cell = rest;
            quadrant += 1;
        }
        around = std::array::from_fn(|which| {
            // `x` and `y` are a column and a row among the 6×6 children of the nine squares.
            let x = 1 + quadrant % 2 + which % 3;
            let y = 1 + quadrant / 2 + which / 3;
            children[y / 2 * 3 + x / 2][y % 2 * 2 + x % 2]
        });
    }
    around
}

impl Sample {
    /// Samples a tree, or returns `None` if it has no cells or far too many for a sky.
    pub fn of(plane: &Plane, shapes: &ShipPhases, kernel: &Kernel) -> Option<Self> {
        let mut random = Rng::with_seed(0);
        plane.read(|arena, root| {
            let cells = PackedPopulation::of(arena, root.id, root.level, root.layout)
                .exact()
                .filter(|cells| *cells > 0)?;
            let mut sample = Self::default();
            for _ in 0..WALKS {
                let around = leaves_round(arena, &root, random.u32(..cells));
                let mut block = Block::EMPTY;
                block.fill_from_nine(&each(&around, |id| arena.leaf(*id)));
                let chance = f64::from(population(arena.leaf(around[4]))) / f64::from(cells);
                sample.add(&mut block, 1.0 / (chance * f64::from(WALKS)), shapes, kernel);
            }
            Some(sample)
        })
    }

    /// Adds the leaf in the centre of `block` to the estimates. `weight` is how many leaves it stands for.
    fn add(&mut self, block: &mut Block, weight: f64, shapes: &ShipPhases, kernel: &Kernel) {
        self.leaves += weight;
        while let Some(sighting) = shapes.find(block) {
            flip(block, shapes.get(sighting.shape), sighting.anchor());
            self.ships += weight;
        }
        // A ship whose anchor is in the next leaf is still there, so the edges of this one are left out.
        const EDGE: usize = 8;
        const INNER_COLUMNS: u32 = u32::MAX << EDGE & u32::MAX >> EDGE;
        let after = kernel.trace(block).leaf;
        let has_changed =
            |y: usize| (after[y] ^ (block.rows[MARGIN + y] >> MARGIN) as u32) & INNER_COLUMNS != 0;
        if (EDGE..LEAF_SIDE - EDGE).any(has_changed) {
            self.busy_leaves += weight;
        }
    }
}
