//! The dying cells of a Generations pattern, as they act on lists of cells. A list then has every cell that is not empty.

use super::cycle::{Cycle, MOST_GROWTH, MOST_WORK};
use super::stepper::each_neighbourhood;
use crate::geom::{Bounds, Cell};
use crate::rule::{Law, Table};

const ALIVE: u8 = 1;

/// Cells with their states, in reading order.
pub type Phase = Vec<(Cell, u8)>;

#[derive(Clone, Copy)]
pub struct Decay {
    table: Table,
    last_state: u8,
}

pub fn places_of(phase: &[(Cell, u8)]) -> Vec<Cell> {
    phase.iter().map(|(cell, _)| *cell).collect()
}

/// 0 for a cell that is not listed.
pub fn state_in(phase: &[(Cell, u8)], cell: Cell) -> u8 {
    phase.binary_search_by_key(&cell, |(place, _)| *place).map_or(0, |index| phase[index].1)
}

/// Some cells, with the states that they have in a phase.
fn with_states(cells: &[Cell], phase: &[(Cell, u8)]) -> Phase {
    cells.iter().map(|&cell| (cell, state_in(phase, cell))).collect()
}

fn shift_between(from: &Phase, to: &Phase) -> Option<Cell> {
    let shift = to.first()?.0 - from.first()?.0;
    from.iter().map(|&(cell, state)| (cell + shift, state)).eq(to.iter().copied()).then_some(shift)
}

impl Decay {
    pub fn of(law: &Law) -> Option<Self> {
        let &Law::Generations { table, states } = law else { return None };
        Some(Self { table, last_state: (states - 1) as u8 })
    }

    pub fn step(self, phase: &[(Cell, u8)]) -> Phase {
        let live: Vec<Cell> =
            phase.iter().filter(|(_, state)| *state == ALIVE).map(|(cell, _)| *cell).collect();
        let mut next = Vec::with_capacity(phase.len() * 2);
        each_neighbourhood(&live, |cell, around| {
            if self.table.lives(around) && state_in(phase, cell) <= ALIVE {
                next.push((cell, ALIVE));
            }
        });
        let ageing =
            phase.iter().filter(|&&(cell, state)| state < self.last_state && state_in(&next, cell) == 0);
        let aged: Phase = ageing.map(|&(cell, state)| (cell, state + 1)).collect();
        next.extend(aged);
        next.sort_unstable();
        next
    }

    /// As [`Cycle::find`], with every phase's states, and those of the first again.
    pub fn cycle_of(self, first: Phase, longest_period: usize) -> Option<(Cycle, Vec<Phase>)> {
        let side = |phase: &Phase| Bounds::of(&places_of(phase)).longer_side();
        let widest = side(&first) + MOST_GROWTH;
        let mut phases = vec![first];
        let mut work = 0;
        while phases.len() <= longest_period && work <= MOST_WORK {
            let next = self.step(&phases[phases.len() - 1]);
            work += next.len();
            if let Some(shift) = shift_between(&phases[0], &next) {
                let cycle = Cycle { phases: phases.iter().map(|phase| places_of(phase)).collect(), shift };
                phases.push(next);
                return Some((cycle, phases));
            }
            let is_another_cycle =
                shift_between(&phases[phases.len().next_power_of_two() / 2], &next).is_some();
            if next.is_empty() || is_another_cycle || side(&next) > widest {
                return None;
            }
            phases.push(next);
        }
        None
    }

    /// What some of a phase's cells become by themselves, less any that the whole would put in another state.
    pub fn step_part(self, part: &[Cell], whole: &Phase, whole_after: &Phase) -> Vec<Cell> {
        let mut next = self.step(&with_states(part, whole));
        next.retain(|&(cell, state)| [0, state].contains(&state_in(whole_after, cell)));
        places_of(&next)
    }

    pub fn layers_of_each(self, phases: &[Phase]) -> Vec<Vec<Vec<Cell>>> {
        phases.iter().map(|phase| self.layers(phase)).collect()
    }

    /// A phase as Catagolue spells it: the cells that have each binary digit of a number for their state.
    fn layers(self, phase: &[(Cell, u8)]) -> Vec<Vec<Cell>> {
        let number = |state: u8| if state == ALIVE { 1 } else { 4 * u32::from(self.last_state - state) + 2 };
        let digits = phase.iter().map(|&(_, state)| number(state).ilog2() + 1).max().unwrap_or(1);
        let layer = |digit| {
            phase
                .iter()
                .filter(|(_, state)| number(*state) >> digit & 1 == 1)
                .map(|(cell, _)| *cell)
                .collect()
        };
        (0..digits).map(layer).collect()
    }
}
