//! The tiles of a field that its bounds depend on.

use super::tile::{SIDE, Tile, TileCells};
use crate::tree::{Axis, occupied};

/// The least and the greatest column and row of the live cells.
pub type Extremes = [[i64; 2]; 2];

/// The tiles outside a *core*, which lay well inside the pattern when the list was made.
#[derive(Default)]
pub struct Rim {
    tiles: Vec<u32>,
    core: Option<Extremes>,
}

fn extremes(
    numbers: impl Iterator<Item = usize>,
    (tiles, cells, buffer): (&[Tile], &[TileCells], usize),
) -> Extremes {
    let mut least = [i64::MAX; 2];
    let mut most = [i64::MIN; 2];
    for number in numbers.filter(|number| tiles[*number].population[buffer] > 0) {
        for (i, axis) in Axis::BOTH.into_iter().enumerate() {
            let start = tiles[number].place[i] * SIDE;
            if (start < least[i]) | (start + SIDE - 1 > most[i]) {
                let used = occupied(&cells[number].0, axis);
                least[i] = least[i].min(start + i64::from(used.trailing_zeros()));
                most[i] = most[i].max(start + i64::from(used.ilog2()));
            }
        }
    }
    [least, most]
}

impl Rim {
    /// How far the pattern can shrink before the list is out of date.
    const SLACK: i64 = 4;

    pub fn add(&mut self, tile: usize) {
        self.tiles.push(tile as u32);
    }

    /// The field must have a live cell. It is given as its tiles, their cells, and which buffer those are.
    pub fn extremes(&mut self, field: (&[Tile], &[TileCells], usize)) -> Extremes {
        if let Some([first, last]) = self.core {
            // Newer tiles tend to lie further out, so with those first, few others need a closer look.
            let [least, most] = extremes(self.tiles.iter().rev().map(|tile| *tile as usize), field);
            let is_near = |gap: i64| (0..SIDE).contains(&gap);
            let covers_core = |i: usize| {
                is_near(first[i].saturating_sub(least[i])) && is_near(most[i].saturating_sub(last[i]))
            };
            if covers_core(0) && covers_core(1) {
                return [least, most];
            }
        }
        let (tiles, ..) = field;
        let [least, most] = extremes((0..tiles.len()).rev(), field);
        let (first, last) = (least.map(|at| at + Self::SLACK), most.map(|at| at - Self::SLACK));
        let is_inside =
            |tile: &Tile, i: usize| first[i] <= tile.place[i] * SIDE && (tile.place[i] + 1) * SIDE <= last[i];
        let outside = (0..).zip(tiles).filter(|(_, tile)| !(is_inside(tile, 0) && is_inside(tile, 1)));
        *self = Self { tiles: outside.map(|(number, _)| number).collect(), core: Some([first, last]) };
        [least, most]
    }
}
