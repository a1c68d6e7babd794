//! Writing apgcodes, which `formats::apgcode` reads and describes.

use std::fmt::Display;

use super::list::{ALIVE, CellList};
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

    /// Returns Catagolue's code for anything of this kind that is too large to spell out.
    pub fn oversized(&self) -> String {
        format!("ov_{}", self.prefix())
    }

    /// Returns the shortest code of any phase in any orientation, and of those the first in the alphabet. `last_state`
    /// is the highest state of the rule.
    pub fn code(&self, phases: &[CellList], last_state: u8, orientations: &[Orientation]) -> String {
        if phases.iter().any(|cells| cells.bounds().longer_side() > LONGEST_SIDE) {
            return self.oversized();
        }
        let layered: Vec<Vec<Vec<Cell>>> = phases.iter().map(|cells| layers_of(cells, last_state)).collect();
        let spellings =
            layered.iter().flat_map(|layers| orientations.iter().map(|turn| spelling(layers, *turn)));
        let best = spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        format!("x{}_{}", self.prefix(), best.unwrap_or_default())
    }
}

/// Divides cells as Catagolue does: each state has a number, and each binary digit of those has a layer.
fn layers_of(cells: &CellList, last_state: u8) -> Vec<Vec<Cell>> {
    let number = |state: u8| if state == ALIVE { 1 } else { 4 * u32::from(last_state - state) + 2 };
    let digits = cells.with_states().map(|(_, state)| number(state).ilog2() + 1).max().unwrap_or(1);
    let layer = |digit| {
        let in_layer = cells.with_states().filter(|(_, state)| number(*state) >> digit & 1 == 1);
        in_layer.map(|(cell, _)| cell).collect()
    };
    (0..digits).map(layer).collect()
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
    // Each cell's strip, column and row within the strip are packed in one number, which sorts several times as quickly.
    const FIELD_BITS: u32 = 20;
    const FIELD: i64 = (1 << FIELD_BITS) - 1;
    let packed = |&cell: &Cell| {
        let Cell { x, y } = cell - corner;
        ((y / STRIP_HEIGHT) << FIELD_BITS | x) << FIELD_BITS | (y % STRIP_HEIGHT)
    };
    let mut cells: Vec<i64> = cells.iter().map(packed).collect();
    cells.sort_unstable();
    let mut text = String::new();
    let mut next = Cell::default();
    for column in cells.chunk_by(|a, b| a >> FIELD_BITS == b >> FIELD_BITS) {
        let place = Cell::new(column[0] >> FIELD_BITS & FIELD, column[0] >> (2 * FIELD_BITS));
        while next.y < place.y {
            text.push('z');
            next = Cell::new(0, next.y + 1);
        }
        push_gap(&mut text, place.x - next.x);
        text.push(digit(column.iter().map(|cell| 1 << (cell & FIELD)).sum()));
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
