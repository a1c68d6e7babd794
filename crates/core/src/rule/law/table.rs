//! What every two-state notation comes down to: the next state of each 3×3 neighbourhood.

/// Each cell's bit in the number of a neighbourhood. In octal, each digit of that number is a row.
///
/// ```text
/// NW  N  NE      256 128  64
///  W  C  E        32  16   8
/// SW  S  SE        4   2   1
/// ```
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
    pub const HEXAGONAL: usize = NEIGHBOURS ^ NE ^ SW;
    pub const VON_NEUMANN: usize = N | W | E | S;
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
        Self::from_fn(|cells| {
            let alive = cells & bit::C != 0;
            let neighbours = (cells & bit::NEIGHBOURS).count_ones();
            neighbours == 3 || (alive && neighbours == 2)
        })
    }

    pub fn lives(&self, cells: usize) -> bool {
        self.0[cells / 64] & (1 << (cells % 64)) != 0
    }
}

/// What reading a two-state rule in any notation gives.
#[derive(Clone)]
pub struct Parsed {
    pub table: Table,
    /// The [`bit`]s of the rule's neighbourhood.
    pub neighbours: usize,
    /// The rule's canonical spelling in that notation.
    pub canonical: String,
}

/// The tables that step from an even and from an odd generation.
///
/// Under B0 the empty background comes alive, so what is stored is the cells that differ from
/// the background. Both tables here leave empty space empty, which HashLife depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phases(pub [Table; 2]);

impl Phases {
    pub fn of(table: &Table) -> Self {
        let background_is_born = table.lives(0);
        let background_survives = table.lives(bit::ALL);
        if !background_is_born {
            Self([*table; 2])
        } else if background_survives {
            // The stored cells are always holes in the background, so both sides are inverted.
            Self([Table::from_fn(|holes| !table.lives(holes ^ bit::ALL)); 2])
        } else {
            // The background blinks, so the stored cells are holes at odd generations only.
            let from_even = Table::from_fn(|cells| !table.lives(cells));
            let from_odd = Table::from_fn(|holes| table.lives(holes ^ bit::ALL));
            Self([from_even, from_odd])
        }
    }

    /// Whether a step depends on the parity of the generation.
    pub fn alternate(&self) -> bool {
        self.0[0] != self.0[1]
    }
}
