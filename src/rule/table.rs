//! What every notation comes down to: the next state of each 3×3 neighbourhood.

/// Each cell's bit in the number of a neighbourhood.
pub mod bit {
    pub const NW: usize = 256;
    pub const N: usize = 128;
    pub const NE: usize = 64;
    pub const W: usize = 32;
    pub const C: usize = 16;
    pub const E: usize = 8;
    pub const SW: usize = 4;
    pub const S: usize = 2;
    pub const SE: usize = 1;
    pub const ALL: usize = 511;
    pub const NEIGHBOURS: usize = ALL ^ C;
}

/// The next state of the centre cell, for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table([u64; 8]);

impl Table {
    pub fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in 0..=bit::ALL {
            words[cells / 64] |= u64::from(lives(cells)) << (cells % 64);
        }
        Self(words)
    }

    pub fn life() -> Self {
        Self::from_fn(|cells| cells.count_ones() == 3 || cells.count_ones() == 4 && cells & bit::C != 0)
    }

    pub fn lives(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }
}

/// The tables that step from an even and from an odd generation.
///
/// Under B0 the empty background comes alive, so what is stored is the cells that differ from
/// the background. Both tables here leave empty space empty, which HashLife depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phases(pub [Table; 2]);

impl Phases {
    pub fn of(table: &Table) -> Self {
        Self(match (table.lives(0), table.lives(bit::ALL)) {
            (false, _) => [*table; 2],
            // The background stays alive, and the stored cells are holes in it.
            (true, true) => [Table::from_fn(|cells| !table.lives(cells ^ bit::ALL)); 2],
            // The background blinks.
            (true, false) => [
                Table::from_fn(|cells| !table.lives(cells)),
                Table::from_fn(|cells| table.lives(cells ^ bit::ALL)),
            ],
        })
    }

    /// Whether a step depends on the parity of the generation.
    pub fn alternate(&self) -> bool {
        self.0[0] != self.0[1]
    }
}
