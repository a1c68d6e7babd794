//! Gates of two inputs, over the nine cells of a neighbourhood.
//!
//! Every gate is off in empty space. No instruction is spent on `not`: a [`Signal`] only notes that it is
//! inverted, and the next gate takes that in. A rule leaves empty space empty, so its output is never inverted.

use std::ops::Not;

use super::truth::Truth;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    And,
    Or,
    Xor,
    /// The gate is on where its second input is on and its first is off.
    AndNot,
}

#[derive(Clone, Copy)]
pub enum Gate {
    Off,
    /// One of the nine cells. Its column and row count from 0, at the north-west.
    Cell {
        column: usize,
        row: usize,
    },
    /// An operation on two earlier gates, which are given by their numbers.
    Logic(Operation, usize, usize),
}

#[derive(Clone, Copy)]
pub struct Signal {
    pub gate: usize,
    pub is_inverted: bool,
}

impl Signal {
    pub const OFF: Self = Self::of(0);

    pub const fn of(gate: usize) -> Self {
        Self { gate, is_inverted: false }
    }

    pub fn cell(column: usize, row: usize) -> Self {
        Self::of(1 + row * 3 + column)
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self { is_inverted: self.is_inverted != condition, ..self }
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    truths: Vec<Truth>,
    pub output: usize,
}

impl Circuit {
    /// Makes a circuit that has the nine cells and no logic yet.
    pub fn new() -> Self {
        let mut circuit = Self { gates: vec![Gate::Off], truths: vec![Truth::NONE], output: 0 };
        for place in 0..9 {
            circuit.gates.push(Gate::Cell { column: place % 3, row: place / 3 });
            circuit.truths.push(Truth::from_fn(|cells| cells >> (8 - place) & 1 == 1));
        }
        circuit
    }

    pub fn truth(&self, signal: Signal) -> Truth {
        if signal.is_inverted { !self.truths[signal.gate] } else { self.truths[signal.gate] }
    }

    /// Adds a gate, unless one already computes the same.
    fn gate(&mut self, operation: Operation, a: usize, b: usize) -> Signal {
        let (first, second) = (self.truths[a], self.truths[b]);
        let truth = match operation {
            Operation::And => first & second,
            Operation::Or => first | second,
            Operation::Xor => first ^ second,
            Operation::AndNot => !first & second,
        };
        let known = self.truths.iter().position(|known| *known == truth);
        Signal::of(known.unwrap_or_else(|| {
            self.gates.push(Gate::Logic(operation, a, b));
            self.truths.push(truth);
            self.gates.len() - 1
        }))
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        match (a.is_inverted, b.is_inverted) {
            (false, false) => self.gate(Operation::And, a.gate, b.gate),
            (true, false) => self.gate(Operation::AndNot, a.gate, b.gate),
            (false, true) => self.gate(Operation::AndNot, b.gate, a.gate),
            (true, true) => !self.gate(Operation::Or, a.gate, b.gate),
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        self.gate(Operation::Xor, a.gate, b.gate).inverted_if(a.is_inverted != b.is_inverted)
    }

    /// Adds three signals, and returns the low and the high binary digit of the sum.
    pub fn add3(&mut self, a: Signal, b: Signal, c: Signal) -> [Signal; 2] {
        let one_of_two = self.xor(a, b);
        let both = self.and(a, b);
        let one_and_third = self.and(one_of_two, c);
        [self.xor(one_of_two, c), self.or(both, one_and_third)]
    }

    /// How many gates of logic the output needs.
    pub fn size(&self) -> usize {
        let mut is_needed = vec![false; self.gates.len()];
        is_needed[self.output] = true;
        let mut size = 0;
        for (number, gate) in self.gates.iter().enumerate().rev() {
            if let (true, Gate::Logic(_, a, b)) = (is_needed[number], *gate) {
                is_needed[a] = true;
                is_needed[b] = true;
                size += 1;
            }
        }
        size
    }
}
