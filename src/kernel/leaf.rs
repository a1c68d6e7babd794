//! The square of cells that the kernel produces, and that the tree stores.

/// 32×32 cells: bit `x` of row `y`.
pub type Leaf = [u32; 32];

/// 8×8 cells of any state: byte `x` of row `y`.
pub type ByteLeaf = [u64; 8];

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
    pub(super) fn between(old: &Leaf, new: &Leaf) -> Self {
        let mut change = Self::default();
        for y in 0..32 {
            let differing = new[y] ^ old[y];
            change.columns |= differing;
            change.rows |= u32::from(differing != 0) << y;
            change.population += new[y].count_ones();
        }
        change
    }
}
