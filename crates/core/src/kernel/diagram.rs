//! The logic of any rule at all, as a binary decision diagram over the nine cells.
//!
//! The diagram is run as a small program. Each gate chooses between two registers according to
//! one of the cells, and puts its choice in a register of its own:
//!
//! ```text
//! register   0     1       2   3  4   5  6  7  8   9  10    11       12       ...
//! holds      dead  alive   SE  S  SW  E  C  W  NE  N  NW    gate 0   gate 1   ...
//! ```

#![expect(unsafe_code)]

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::block::{Block, SPARE_ROWS};
use super::lanes::Lanes;
use crate::rule::{Table, bit};

/// A register's number. No diagram over nine cells has more than 141 gates, so a byte is enough.
type Register = u8;

const DEAD: Register = 0;
const ALIVE: Register = 1;
/// The register of the first of the nine cells. They are in the order of their [`bit`]s, lowest first.
const FIRST_CELL: Register = 2;
const FIRST_GATE: Register = FIRST_CELL + 9;
/// There is a register for every possible number, so that reading one needs no bounds check.
const REGISTERS: usize = 1 << Register::BITS;

/// This many rows go through each gate together. More rows spread the cost of reading the gate, and fewer keep the
/// registers in the first-level cache.
const BATCH: usize = 16;
const _: () = assert!(BATCH <= SPARE_ROWS);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gate {
    cell: Register,
    if_alive: Register,
    if_dead: Register,
}

pub struct Diagram {
    /// The gates, in order. Each must read only constants, cells and earlier gates, or `step` is unsound.
    gates: Vec<Gate>,
    /// The register that holds the answer. It must be a constant, a cell or one of the gates, or `step` is unsound.
    output: Register,
    /// The rule as a table, for back ends that look cells up when a diagram has too many gates.
    #[cfg(target_arch = "x86_64")]
    pub byte_table: ByteTable,
}

/// A rule's table, laid out for byte shuffles. With a row of three cells read as the number
/// `west + 2 * centre + 4 * east`, the next state is bit `below` of byte `above + 8 * middle`.
pub type ByteTable = [u8; 64];

pub fn byte_table(table: &Table) -> ByteTable {
    let mut bytes = [0; 64];
    for (above_and_middle, byte) in bytes.iter_mut().enumerate() {
        for below in 0..8 {
            // This has the north-west cell in its lowest bit, and `Table` has it in its highest.
            let reversed = above_and_middle | below << 6;
            let cells = reversed.reverse_bits() >> (usize::BITS - 9);
            *byte |= u8::from(table.lives(cells)) << below;
        }
    }
    bytes
}

impl Diagram {
    pub fn new(table: &Table) -> Self {
        let mut gates = Vec::new();
        let mut register_of_gate = HashMap::new();
        // For each state of the cells that no gate has looked at yet, the register with the answer.
        // Each round merges the pairs that differ only in one cell, until one answer is left.
        let mut answers: Vec<Register> =
            (0..=bit::ALL).map(|cells| if table.lives(cells) { ALIVE } else { DEAD }).collect();
        for cell in FIRST_CELL..FIRST_GATE {
            let mut merged = Vec::new();
            for &[if_dead, if_alive] in answers.as_chunks().0 {
                let register = if if_alive == if_dead {
                    if_alive
                } else if if_alive == ALIVE && if_dead == DEAD {
                    cell
                } else {
                    let gate = Gate { cell, if_alive, if_dead };
                    *register_of_gate.entry(gate).or_insert_with(|| {
                        let register = FIRST_GATE + gates.len() as Register;
                        gates.push(gate);
                        register
                    })
                };
                merged.push(register);
            }
            answers = merged;
        }
        Self {
            gates,
            output: answers[0],
            #[cfg(target_arch = "x86_64")]
            byte_table: byte_table(table),
        }
    }

    #[cfg(target_arch = "x86_64")]
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    /// Computes these rows of the next generation, and as many more as fill the last batch.
    #[inline(always)]
    pub fn step<V: Lanes>(&self, from: &Block, to: &mut Block, rows: Range<usize>) {
        // The registers take 32 KiB, which is too much to clear for each generation.
        let mut registers = [MaybeUninit::<[u64; BATCH]>::uninit(); REGISTERS];
        registers[usize::from(DEAD)].write([0; BATCH]);
        registers[usize::from(ALIVE)].write([u64::MAX; BATCH]);
        for top in rows.step_by(BATCH) {
            // The cells' registers run from south to north, and from east to west in each row.
            for rows_up in 0..3 {
                let mut east_to_west = [[0; BATCH]; 3];
                for i in (0..BATCH).step_by(V::LANES) {
                    let row = V::load(&from.rows[top + 1 - rows_up + i..]);
                    row.east().store(&mut east_to_west[0][i..]);
                    row.store(&mut east_to_west[1][i..]);
                    row.west().store(&mut east_to_west[2][i..]);
                }
                for (column, cells) in east_to_west.into_iter().enumerate() {
                    registers[usize::from(FIRST_CELL) + rows_up * 3 + column].write(cells);
                }
            }
            for (gate, register) in self.gates.iter().zip(FIRST_GATE..) {
                // SAFETY: a gate reads only constants and cells, which are written above, and
                // earlier gates, which this loop has written.
                let [cell, if_alive, if_dead] = unsafe {
                    [
                        registers[usize::from(gate.cell)].assume_init_ref(),
                        registers[usize::from(gate.if_alive)].assume_init_ref(),
                        registers[usize::from(gate.if_dead)].assume_init_ref(),
                    ]
                };
                let mut chosen = [0; BATCH];
                for i in (0..BATCH).step_by(V::LANES) {
                    let choice = V::load(&cell[i..]).select(V::load(&if_alive[i..]), V::load(&if_dead[i..]));
                    choice.store(&mut chosen[i..]);
                }
                registers[usize::from(register)].write(chosen);
            }
            // SAFETY: the output is a constant, a cell or a gate, and all of those are written.
            let output = unsafe { registers[usize::from(self.output)].assume_init_ref() };
            to.rows[top..top + BATCH].copy_from_slice(output);
        }
    }
}
