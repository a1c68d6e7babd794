//! A rule's table, turned into the cheapest logic that computes it for many cells at once.

use std::collections::HashMap;
use std::mem::MaybeUninit;

use super::block::Rows;
use super::lanes::{Lanes, Row};
use crate::rule::{Phases, Table, bit};

/// The logic of a rule, for stepping from an even and from an odd generation.
pub enum Circuit {
    Life,
    Counting(Box<[Counts; 2]>),
    General(Box<[Diagram; 2]>),
}

impl Circuit {
    pub fn new(phases: &Phases) -> Self {
        if phases.0 == [Table::life(); 2] {
            return Self::Life;
        }
        match phases.0.each_ref().map(Counts::new) {
            [Some(even), Some(odd)] => Self::Counting(Box::new([even, odd])),
            _ => Self::General(Box::new(phases.0.each_ref().map(Diagram::new))),
        }
    }
}

/// A rule that needs only the sums of three rows.
pub trait Summed {
    fn next<V: Lanes>(&self, above: &Row<V>, row: &Row<V>, below: &Row<V>) -> V;
}

pub struct Life;

impl Summed for Life {
    #[inline(always)]
    fn next<V: Lanes>(&self, above: &Row<V>, row: &Row<V>, below: &Row<V>) -> V {
        V::life(above, row, below)
    }
}

/// For each sum of all nine cells, the next state of a dead and of a live centre, in every bit.
pub struct Counts([[u64; 2]; 10]);

impl Counts {
    fn new(table: &Table) -> Option<Self> {
        let place = |cells: usize| (cells.count_ones() as usize, usize::from(cells & bit::C != 0));
        let mut states = [[0; 2]; 10];
        for (sum, centre) in (0..=bit::ALL).filter(|&cells| table.lives(cells)).map(place) {
            states[sum][centre] = u64::MAX;
        }
        let counted = Table::from_fn(|cells| states[place(cells).0][place(cells).1] != 0);
        (counted == *table).then_some(Self(states))
    }

    #[inline(always)]
    fn at<V: Lanes>(&self, sum: usize, centre: V) -> V {
        centre.select(V::splat(self.0[sum][1]), V::splat(self.0[sum][0]))
    }

    #[inline(always)]
    fn pair<V: Lanes>(&self, even_sum: usize, ones: V, centre: V) -> V {
        ones.select(self.at(even_sum + 1, centre), self.at(even_sum, centre))
    }
}

impl Summed for Counts {
    #[inline(always)]
    fn next<V: Lanes>(&self, above: &Row<V>, row: &Row<V>, below: &Row<V>) -> V {
        let (ones, carry) = V::add3(above.ones, row.ones, below.ones);
        let (twos, fours) = V::add3(above.twos, row.twos, below.twos);
        // The sum is ones + 2 * (carry + twos) + 4 * fours.
        let (one_two, two_twos) = (carry.xor(twos), carry.and(twos));
        let centre = row.cells;
        let zero = self.pair(0, ones, centre);
        let two = self.pair(2, ones, centre);
        let four = self.pair(4, ones, centre);
        let six = self.pair(6, ones, centre);
        let eight = self.pair(8, ones, centre);
        let even = fours.select(two_twos.select(eight, four), two_twos.select(four, zero));
        one_two.select(fours.select(six, two), even)
    }
}

/// Any rule, as a binary decision diagram over the nine cells.
///
/// Registers 0 and 1 hold those constants, the next nine hold the cells, lowest bit of the table
/// first, and each gate fills one more.
pub struct Diagram {
    /// A cell's register, and the registers to take where it is alive and where it is dead.
    gates: Vec<[u8; 3]>,
    output: u8,
    /// The table for byte shuffles: entry `above + 8 * row` has bit `below`, where each row is
    /// three cells with the west one lowest.
    #[cfg(target_arch = "x86_64")]
    pub bytes: [u8; 64],
}

const FIRST_CELL: u8 = 2;
const FIRST_GATE: u8 = FIRST_CELL + 9;
/// Rows that go through each gate together. More spread the cost of reading the gate; fewer keep
/// the registers in the first-level cache.
const BATCH: usize = 16;

impl Diagram {
    fn new(table: &Table) -> Self {
        let mut gates = Vec::new();
        let mut known = HashMap::new();
        // No diagram over nine cells has more than 141 gates, so a register's number fits a byte.
        let mut layer: Vec<u8> = (0..=bit::ALL).map(|cells| u8::from(table.lives(cells))).collect();
        for cell in FIRST_CELL..FIRST_GATE {
            let merge = |pair: &[u8]| match (pair[1], pair[0]) {
                (alive, dead) if alive == dead => alive,
                (1, 0) => cell,
                (alive, dead) => *known.entry([cell, alive, dead]).or_insert_with_key(|gate| {
                    gates.push(*gate);
                    FIRST_GATE + (gates.len() - 1) as u8
                }),
            };
            layer = layer.chunks(2).map(merge).collect();
        }
        Self {
            gates,
            output: layer[0],
            #[cfg(target_arch = "x86_64")]
            bytes: std::array::from_fn(|upper| {
                let cells = |below: usize| (upper | below << 6).reverse_bits() >> (usize::BITS - 9);
                (0..8).fold(0, |byte, below| byte | u8::from(table.lives(cells(below))) << below)
            }),
        }
    }

    #[cfg(target_arch = "x86_64")]
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    /// Computes at least the rows `first..end` of the next generation.
    #[inline(always)]
    pub fn step<V: Lanes>(&self, from: &Rows, to: &mut Rows, first: usize, end: usize) {
        let mut registers = [MaybeUninit::<[u64; BATCH]>::uninit(); 256];
        registers[0].write([0; BATCH]);
        registers[1].write([u64::MAX; BATCH]);
        for top in (first..end).step_by(BATCH) {
            for rows_up in 0..3 {
                let mut cells = [[0; BATCH]; 3];
                for i in (0..BATCH).step_by(V::LANES) {
                    let row = V::load(&from.0[top + 1 - rows_up + i..]);
                    row.east().store(&mut cells[0][i..]);
                    row.store(&mut cells[1][i..]);
                    row.west().store(&mut cells[2][i..]);
                }
                for (column, cells) in cells.into_iter().enumerate() {
                    registers[usize::from(FIRST_CELL) + rows_up * 3 + column].write(cells);
                }
            }
            for (gate, register) in self.gates.iter().zip(FIRST_GATE..) {
                // SAFETY: `new` makes gates that read only constants, cells and earlier gates.
                let [cell, alive, dead] =
                    gate.map(|i| unsafe { registers[usize::from(i)].assume_init_ref() });
                let mut chosen = [0; BATCH];
                for i in (0..BATCH).step_by(V::LANES) {
                    V::load(&cell[i..])
                        .select(V::load(&alive[i..]), V::load(&dead[i..]))
                        .store(&mut chosen[i..]);
                }
                registers[usize::from(register)].write(chosen);
            }
            // SAFETY: the output is a constant, a cell or a gate, and all of those are written.
            let output = unsafe { registers[usize::from(self.output)].assume_init_ref() };
            to.0[top..top + BATCH].copy_from_slice(output);
        }
    }
}
