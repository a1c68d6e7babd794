//! Random soups. A recipe makes the same soup in every release, so nothing here may change its arithmetic.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::geom::{Cell, Orientation};

pub const LARGEST_SOUP: u16 = 4096;

/// Where the centre of a symmetry lies along one side, which decides whether that side is odd or even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Centre {
    Anywhere,
    OnACell,
    BetweenCells,
}

/// A symmetry that a soup can have, under the name that Catagolue gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    moves: &'static [Orientation],
    /// Where the centre lies along the soup's width, and then along its height.
    centre: [Centre; 2],
}

impl SoupSymmetry {
    pub const ALL: [Self; 16] = {
        use Centre::{Anywhere, BetweenCells, OnACell};
        const C2: &[Orientation] = &[Orientation::HALF_TURN];
        const C4: &[Orientation] = &[Orientation::CLOCKWISE];
        const D2: &[Orientation] = &[Orientation::FLIP_Y];
        const D4: &[Orientation] = &[Orientation::FLIP_X, Orientation::FLIP_Y];
        const D4_DIAGONAL: &[Orientation] = &[Orientation::TRANSPOSE, Orientation::HALF_TURN];
        const D8: &[Orientation] = &[Orientation::TRANSPOSE, Orientation::CLOCKWISE];
        [
            Self { name: "C1", moves: &[], centre: [Anywhere; 2] },
            Self { name: "C2_1", moves: C2, centre: [OnACell; 2] },
            Self { name: "C2_2", moves: C2, centre: [BetweenCells, OnACell] },
            Self { name: "C2_4", moves: C2, centre: [BetweenCells; 2] },
            Self { name: "C4_1", moves: C4, centre: [OnACell; 2] },
            Self { name: "C4_4", moves: C4, centre: [BetweenCells; 2] },
            Self { name: "D2_+1", moves: D2, centre: [Anywhere, OnACell] },
            Self { name: "D2_+2", moves: D2, centre: [Anywhere, BetweenCells] },
            Self { name: "D2_x", moves: &[Orientation::TRANSPOSE], centre: [Anywhere; 2] },
            Self { name: "D4_+1", moves: D4, centre: [OnACell; 2] },
            Self { name: "D4_+2", moves: D4, centre: [BetweenCells, OnACell] },
            Self { name: "D4_+4", moves: D4, centre: [BetweenCells; 2] },
            Self { name: "D4_x1", moves: D4_DIAGONAL, centre: [OnACell; 2] },
            Self { name: "D4_x4", moves: D4_DIAGONAL, centre: [BetweenCells; 2] },
            Self { name: "D8_1", moves: D8, centre: [OnACell; 2] },
            Self { name: "D8_4", moves: D8, centre: [BetweenCells; 2] },
        ]
    };

    /// The width and the height of a soup, with `free` for a side that has no centre.
    pub fn sides(self, size: i64, free: i64) -> [i64; 2] {
        self.centre.map(|centre| match centre {
            Centre::Anywhere => free,
            Centre::OnACell => (size - 1) | 1,
            Centre::BetweenCells => size & !1,
        })
    }

    /// Returns every turn and flip that leaves a pattern of this symmetry as it is.
    pub fn images(self) -> Vec<Orientation> {
        Orientation::generated_by(self.moves)
    }

    /// Returns the side that a search uses by default. It has room for 16 random cells, and for any image beside them.
    pub fn usual_size(self) -> u16 {
        if self.centre == [Centre::Anywhere; 2] { 16 } else { 32 }
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// A family's name, such as `D4`, means its first variant. Catagolue writes `G` for `C` and `H` for `D` in the
    /// censuses that are made on graphics cards.
    fn from_str(text: &str) -> Result<Self> {
        let wanted = match text.trim().split_at_checked(1) {
            Some(("G" | "g", rest)) => format!("C{rest}"),
            Some(("H" | "h", rest)) => format!("D{rest}"),
            _ => text.trim().into(),
        };
        let is_named = |symmetry: &Self| {
            let family = symmetry.name.split('_').next().unwrap_or_default();
            [symmetry.name, family].iter().any(|name| name.eq_ignore_ascii_case(&wanted))
        };
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(|symmetry| symmetry.name).join(", ");
            Error::Invalid(format!("{} is not a symmetry; they are {names}", quoted(text)))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// The soup's side, from 2 to [`LARGEST_SOUP`]. A side is one cell shorter where the symmetry needs that.
    pub size: u16,
    /// The chance of each cell to be alive.
    pub percent: u8,
    pub symmetry: SoupSymmetry,
    pub seed: u64,
}

/// The last step of the SplitMix64 generator, by Steele, Lea and Flood, with Stafford's constants.
fn scrambled(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Numbers a soup's cells under one turn or flip: each cell gets the position of its image in reading order.
struct Numbering {
    first: i64,
    by_column: i64,
    by_row: i64,
}

impl Numbering {
    fn of(image: Orientation, width: i64, height: i64) -> Self {
        let number = |x: i64, y: i64| {
            // In half cells from the centre.
            let turned = image.apply(Cell::new(2 * x + 1 - width, 2 * y + 1 - height));
            (turned.y + height - 1) / 2 * width + (turned.x + width - 1) / 2
        };
        let first = number(0, 0);
        Self { first, by_column: number(1, 0) - first, by_row: number(0, 1) - first }
    }

    fn at(&self, cell: Cell) -> i64 {
        self.first + cell.x * self.by_column + cell.y * self.by_row
    }
}

impl Recipe {
    /// Gives each live cell in reading order. The soup is centred on the cell (0, 0).
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        let size = i64::from(self.size);
        let [width, height] = self.symmetry.sides(size, size);
        let images = self.symmetry.images();
        let numberings: Vec<_> = images.iter().map(|image| Numbering::of(*image, width, height)).collect();
        let stream = scrambled(self.seed.wrapping_add(GOLDEN_STEP));
        let percent = u64::from(self.percent);
        let is_alive = move |cell: &Cell| {
            // A cell and its images all draw the number of the first.
            let draw = numberings.iter().map(|numbering| numbering.at(*cell)).fold(i64::MAX, i64::min);
            let bits = scrambled(stream.wrapping_add(GOLDEN_STEP.wrapping_mul(draw as u64)));
            ((bits >> 32) * 100) >> 32 < percent
        };
        let all = (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)));
        all.filter(is_alive).map(move |cell| cell - Cell::new(width / 2, height / 2))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { size, percent, symmetry, seed } = self;
        write!(f, "size {size}, density {percent}%, symmetry {symmetry}, seed {seed}")
    }
}
