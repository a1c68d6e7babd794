//! Turns and flips, and which of them a rule cannot tell apart.

use super::cells::Cell;
use super::physics::{table_of, weights_of};
use crate::rule::{Law, Rule, Table, bit};

/// Where the cells (1, 0) and (0, 1) go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(Cell, Cell);

impl Orientation {
    pub const SAME: Self = Self(Cell::new(1, 0), Cell::new(0, 1));
    pub const QUARTER_TURN: Self = Self(Cell::new(0, 1), Cell::new(-1, 0));
    pub const HALF_TURN: Self = Self(Cell::new(-1, 0), Cell::new(0, -1));
    pub const FLIP_X: Self = Self(Cell::new(-1, 0), Cell::new(0, 1));
    pub const FLIP_Y: Self = Self(Cell::new(1, 0), Cell::new(0, -1));
    pub const TRANSPOSE: Self = Self(Cell::new(0, 1), Cell::new(1, 0));
    /// Of hexagons, which are held as a sheared square grid.
    const SIXTH_TURN: Self = Self(Cell::new(1, 1), Cell::new(-1, 0));

    pub fn apply(self, Cell { x, y }: Cell) -> Cell {
        Cell::new(x * self.0.x + y * self.1.x, x * self.0.y + y * self.1.y)
    }

    /// All that can be reached by some moves, taken in any order and any number of times.
    pub fn generated_by(moves: &[Self]) -> Vec<Self> {
        let mut all = vec![Self::SAME];
        let mut done = 0;
        while let Some(&Self(across, down)) = all.get(done) {
            for next in moves {
                let product = Self(next.apply(across), next.apply(down));
                if !all.contains(&product) {
                    all.push(product);
                }
            }
            done += 1;
        }
        all
    }

    /// Those in which every pattern behaves the same, under a two-state rule.
    pub fn all_under(rule: &Rule) -> Vec<Self> {
        let turn = if rule.look().is_hexagonal { Self::SIXTH_TURN } else { Self::QUARTER_TURN };
        let mut all = Self::generated_by(&[turn, Self::TRANSPOSE]);
        match rule.law() {
            Law::TwoState(phases) => all.retain(|it| phases.0.iter().all(|table| it.keeps(table))),
            Law::Range(law) => {
                let weights = weights_of(law);
                all.retain(|it| {
                    weights.iter().all(|&(at, weight)| weights.binary_search(&(it.apply(at), weight)).is_ok())
                });
            }
            law => {
                let table = table_of(law);
                all.retain(|it| table.is_some_and(|table| it.keeps(&table)));
            }
        }
        all
    }

    /// A neighbour that leaves the 3×3 cells is lost, which is right only if the table ignores it.
    fn keeps(self, table: &Table) -> bool {
        let moved_bit = |place: i64| {
            let Cell { x, y } = self.apply(Cell::new(place % 3 - 1, place / 3 - 1));
            if x.abs() > 1 || y.abs() > 1 { 0 } else { bit::NW >> ((y + 1) * 3 + x + 1) }
        };
        let moved = |cells: usize| (0..9).filter(|place| cells & bit::NW >> place != 0).map(moved_bit).sum();
        (0..=bit::ALL).all(|cells| table.lives(cells) == table.lives(moved(cells)))
    }
}
