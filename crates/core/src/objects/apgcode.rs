//! Writing apgcodes, which `formats::apgcode` reads and describes.

use std::fmt::Display;

use crate::geom::{Bounds, Cell, Orientation};

/// Empty space is spelt out, so a code is written only for a pattern of at most this side.
const LONGEST_SIDE: i64 = 1 << 12;
const STRIP_HEIGHT: i64 = 5;
/// The empty columns that `y0` and `yz` stand for.
const LONG_GAPS: [i64; 2] = [4, 39];

/// What a code says before its cells.
#[derive(Clone, Copy)]
pub enum Kind<N> {
    StillLife { population: N },
    Oscillator { period: N },
    Spaceship { period: N },
}

impl<N: Display> Kind<N> {
    fn prefix(&self) -> String {
        match self {
            Self::StillLife { population } => format!("s{population}"),
            Self::Oscillator { period } => format!("p{period}"),
            Self::Spaceship { period } => format!("q{period}"),
        }
    }

    /// Catagolue's code for anything of this kind that is too large to spell out.
    pub fn oversized(&self) -> String {
        format!("ov_{}", self.prefix())
    }

    /// The shortest code of any phase in any orientation, and of those the first in the alphabet.
    pub fn code(&self, phases: &[Vec<Cell>], orientations: &[Orientation]) -> String {
        let layered: Vec<_> = phases.iter().map(std::slice::from_ref).collect();
        self.layered_code(&layered, orientations)
    }

    /// The same, where each phase is several layers of cells.
    pub fn layered_code(&self, phases: &[impl AsRef<[Vec<Cell>]>], orientations: &[Orientation]) -> String {
        if phases.iter().any(|layers| Bounds::of(&layers.as_ref().concat()).longer_side() > LONGEST_SIDE) {
            return self.oversized();
        }
        let spellings =
            phases.iter().flat_map(|layers| orientations.iter().map(|turn| spelling(layers.as_ref(), *turn)));
        let best = spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        format!("x{}_{}", self.prefix(), best.unwrap_or_default())
    }
}

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).expect("a column or a gap is below 36")
}

fn spelling(layers: &[Vec<Cell>], orientation: Orientation) -> String {
    let turned: Vec<Vec<Cell>> =
        layers.iter().map(|cells| cells.iter().map(|&cell| orientation.apply(cell)).collect()).collect();
    let corner = Bounds::of(&turned.concat()).first;
    let spell = |cells: &Vec<Cell>| if cells.is_empty() { "0".into() } else { strips(cells, corner) };
    turned.iter().map(spell).collect::<Vec<_>>().join("_")
}

fn strips(cells: &[Cell], corner: Cell) -> String {
    let place_and_bit = |&cell: &Cell| {
        let Cell { x, y } = cell - corner;
        (Cell::new(x, y / STRIP_HEIGHT), 1 << (y % STRIP_HEIGHT))
    };
    let mut bits: Vec<(Cell, i64)> = cells.iter().map(place_and_bit).collect();
    bits.sort_unstable();

    let mut text = String::new();
    let mut next = Cell::default();
    for column in bits.chunk_by(|a, b| a.0 == b.0) {
        let place = column[0].0;
        while next.y < place.y {
            text.push('z');
            next = Cell::new(0, next.y + 1);
        }
        push_gap(&mut text, place.x - next.x);
        text.push(digit(column.iter().map(|(_, bit)| bit).sum()));
        next.x = place.x + 1;
    }
    text
}

fn push_gap(text: &mut String, mut columns: i64) {
    let [shortest, longest] = LONG_GAPS;
    while columns >= shortest {
        let skipped = columns.min(longest);
        text.extend(['y', digit(skipped - shortest)]);
        columns -= skipped;
    }
    text.push_str(["", "0", "w", "x"][columns as usize]);
}
