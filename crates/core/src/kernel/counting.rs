//! The logic of rules that care how many neighbours a cell has, and not which.

use super::lanes::{Lanes, Row, Sum};
use crate::rule::{Table, bit};

/// A rule that needs only the sums of the rows above and below.
pub trait CountingRule {
    /// The next state of `row`.
    fn next<V: Lanes>(&self, above: Sum<V>, row: &Row<V>, below: Sum<V>) -> V;

    /// The next states of a row and of the one below it.
    #[inline(always)]
    fn next_two<V: Lanes>(&self, above: Sum<V>, [upper, lower]: [&Row<V>; 2], below: Sum<V>) -> [V; 2] {
        [self.next(above, upper, lower.sum), self.next(upper.sum, lower, below)]
    }
}

/// B3/S23, for which each back end has logic of its own.
pub struct Life;

impl CountingRule for Life {
    #[inline(always)]
    fn next<V: Lanes>(&self, above: Sum<V>, row: &Row<V>, below: Sum<V>) -> V {
        V::life(above, row, below)
    }

    #[inline(always)]
    fn next_two<V: Lanes>(&self, above: Sum<V>, rows: [&Row<V>; 2], below: Sum<V>) -> [V; 2] {
        V::life_of_two(above, rows, below)
    }
}

/// Any counting rule: what becomes of the centre, for each total of all nine cells.
pub struct CountTable([NextState; 10]);

/// The next state of the centre. It is repeated in all 64 bits, ready to fill a vector.
#[derive(Clone, Copy, Default)]
struct NextState {
    if_dead: u64,
    if_alive: u64,
}

impl CountTable {
    /// Returns the rule's outcome for each total, or `None` if the rule depends on more than the count of neighbours.
    pub fn new(table: &Table) -> Option<Self> {
        let mut outcomes = [NextState::default(); 10];
        for cells in (0..=bit::ALL).filter(|&cells| table.lives(cells)) {
            let outcome = &mut outcomes[cells.count_ones() as usize];
            if cells & bit::C == 0 {
                outcome.if_dead = u64::MAX;
            } else {
                outcome.if_alive = u64::MAX;
            }
        }
        let by_counting = Table::from_fn(|cells| {
            let outcome = outcomes[cells.count_ones() as usize];
            let next = if cells & bit::C == 0 { outcome.if_dead } else { outcome.if_alive };
            next != 0
        });
        (by_counting == *table).then_some(Self(outcomes))
    }

    /// The next states, supposing that every cell has this total.
    #[inline(always)]
    fn next_if<V: Lanes>(&self, total: usize, centre: V) -> V {
        centre.select(V::splat(self.0[total].if_alive), V::splat(self.0[total].if_dead))
    }

    /// The next states, supposing that every cell has the total `even + ones`.
    #[inline(always)]
    fn next_if_either<V: Lanes>(&self, even: usize, ones: V, centre: V) -> V {
        ones.select(self.next_if(even + 1, centre), self.next_if(even, centre))
    }
}

impl CountingRule for CountTable {
    /// Works out the answer for every total, and lets each cell's own total select among them.
    #[inline(always)]
    fn next<V: Lanes>(&self, above: Sum<V>, row: &Row<V>, below: Sum<V>) -> V {
        let Sum { low: ones, high: carry } = V::add3(above.low, row.sum.low, below.low);
        let Sum { low: twos, high: fours } = V::add3(above.high, row.sum.high, below.high);
        // The total is ones + 2 * (carry + twos) + 4 * fours.
        let one_two = carry.xor(twos);
        let two_twos = carry.and(twos);

        let if_0_or_1 = self.next_if_either(0, ones, row.cells);
        let if_2_or_3 = self.next_if_either(2, ones, row.cells);
        let if_4_or_5 = self.next_if_either(4, ones, row.cells);
        let if_6_or_7 = self.next_if_either(6, ones, row.cells);
        let if_8_or_9 = self.next_if_either(8, ones, row.cells);

        let with_a_four = two_twos.select(if_8_or_9, if_4_or_5);
        let without_a_four = two_twos.select(if_4_or_5, if_0_or_1);
        let unless_one_two = fours.select(with_a_four, without_a_four);
        let if_one_two = fours.select(if_6_or_7, if_2_or_3);
        one_two.select(if_one_two, unless_one_two)
    }
}
