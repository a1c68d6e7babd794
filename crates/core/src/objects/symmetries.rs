//! The turns and flips that a rule cannot tell apart.

use super::stepper::{table_of, weights_of};
use crate::geom::{Cell, Orientation};
use crate::rule::{Law, Rule, Table, bit};

/// Returns the orientations in which every pattern behaves the same, under a two-state or a Generations rule.
pub fn symmetries_of(rule: &Rule) -> Vec<Orientation> {
    let turn = if rule.look().is_hexagonal { Orientation::SIXTH_TURN } else { Orientation::CLOCKWISE };
    let mut all = Orientation::generated_by(&[turn, Orientation::TRANSPOSE]);
    match rule.law() {
        Law::TwoState(phases) => all.retain(|&turn| phases.0.iter().all(|table| keeps(turn, table))),
        Law::Generations { table, .. } => all.retain(|&turn| keeps(turn, table)),
        Law::Range(law) => {
            let weights = weights_of(law);
            all.retain(|turn| {
                weights.iter().all(|&(at, weight)| weights.binary_search(&(turn.apply(at), weight)).is_ok())
            });
        }
        law => {
            let table = table_of(law);
            all.retain(|&turn| table.is_some_and(|table| keeps(turn, &table)));
        }
    }
    all
}

/// Whether a table is the same when it is turned. A neighbour that leaves the 3×3 cells is lost, which is right only if the table ignores it.
fn keeps(orientation: Orientation, table: &Table) -> bool {
    let moved_bit = |place: usize| {
        let Cell { x, y } = orientation.apply(Cell::neighbour(place));
        if x.abs() > 1 || y.abs() > 1 { 0 } else { bit::NW >> ((y + 1) * 3 + x + 1) }
    };
    let moved = |cells: usize| (0..9).filter(|place| cells & bit::NW >> place != 0).map(moved_bit).sum();
    (0..=bit::ALL).all(|cells| table.lives(cells) == table.lives(moved(cells)))
}
