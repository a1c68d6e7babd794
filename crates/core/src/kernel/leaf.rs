//! The square of cells that the kernel produces, and that the tree stores.

use super::lanes::Lanes;

/// 32×32 cells: bit `x` of row `y`.
pub type Leaf = [u32; 32];

/// 8×8 cells of any state: byte `x` of row `y`.
pub type ByteLeaf = [u64; 8];

/// A leaf 16 generations on, and its *trail*: the cells that were alive at the start or in between.
pub struct Traced {
    pub leaf: Leaf,
    pub trail: Leaf,
}

/// Where a leaf has changed, and how many cells it has now.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Bit `x` is set if a cell in column `x` has changed.
    pub columns: u32,
    /// Bit `y` is set if a cell in row `y` has changed.
    pub rows: u32,
    pub population: u32,
}

impl Change {
    #[inline(always)]
    pub(super) fn between<V: Lanes>(old: &Leaf, new: &Leaf) -> Self {
        let mut by_lane = V::splat(0);
        let mut rows = 0;
        for y in (0..32).step_by(2 * V::LANES) {
            let differing = V::load_halves(&old[y..]).xor(V::load_halves(&new[y..]));
            by_lane = by_lane.or(differing);
            rows |= differing.occupied_halves() << y;
        }
        let columns = bytemuck::cast_slice::<V, u32>(&[by_lane]).iter().fold(0, |all, row| all | row);
        let population = bytemuck::cast::<_, [u64; 16]>(*new).iter().map(|rows| rows.count_ones()).sum();
        Self { columns, rows, population }
    }
}
