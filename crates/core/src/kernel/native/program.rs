//! A circuit, repeated for every vector of rows and given registers.
//!
//! Equal work is done once, so a row's sum serves the rows above and below it.

use std::collections::VecDeque;

use ahash::AHashMap;

use super::circuit::{Circuit, Gate, Operation};

/// The most vectors that a program may set aside for want of registers.
pub const MOST_SPILLS: usize = 64;

/// The three arrays of vectors that a program is given, in the order of its arguments.
#[derive(Clone, Copy)]
pub enum Array {
    Input,
    Output,
    Spills,
}

pub type Register = u8;

#[derive(Clone, Copy)]
pub enum Instruction {
    Load {
        to: Register,
        array: Array,
        index: usize,
    },
    Store {
        from: Register,
        array: Array,
        index: usize,
    },
    /// Shifts each lane by one bit. A shift to the left gives each cell its neighbour to the west.
    Shift {
        to: Register,
        from: Register,
        is_left: bool,
    },
    Logic {
        to: Register,
        operation: Operation,
        a: Register,
        b: Register,
    },
}

/// One step of the work. Its inputs are the numbers of earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Input(usize),
    Shift { of: usize, is_left: bool },
    Logic(Operation, usize, usize),
    Output { of: usize, index: usize },
}

impl Work {
    fn inputs(self) -> Vec<usize> {
        match self {
            Self::Input(_) => Vec::new(),
            Self::Shift { of, .. } | Self::Output { of, .. } => vec![of],
            Self::Logic(_, a, b) => vec![a, b],
        }
    }
}

#[derive(Default)]
struct Plan {
    steps: Vec<Work>,
    numbers: AHashMap<Work, usize>,
}

impl Plan {
    fn step(&mut self, work: Work) -> usize {
        *self.numbers.entry(work).or_insert_with(|| {
            self.steps.push(work);
            self.steps.len() - 1
        })
    }

    /// The step that computes a gate for the output `index`, whose three rows are the inputs from `index` on.
    fn gate(&mut self, circuit: &Circuit, gate: usize, index: usize, known: &mut [Option<usize>]) -> usize {
        if let Some(step) = known[gate] {
            return step;
        }
        let work = match circuit.gates[gate] {
            Gate::Off => {
                let any = self.step(Work::Input(index));
                Work::Logic(Operation::Xor, any, any)
            }
            Gate::Cell { column: 1, row } => Work::Input(index + row),
            Gate::Cell { column, row } => {
                Work::Shift { of: self.step(Work::Input(index + row)), is_left: column == 0 }
            }
            Gate::Logic(operation, a, b) => {
                // The later gate has more under it, and going there first leaves fewer values waiting.
                self.gate(circuit, a.max(b), index, known);
                Work::Logic(
                    operation,
                    self.gate(circuit, a, index, known),
                    self.gate(circuit, b, index, known),
                )
            }
        };
        *known[gate].insert(self.step(work))
    }
}

/// Gives out registers. When all are taken, the value that is next needed latest gives up its own.
struct Allocator {
    instructions: Vec<Instruction>,
    /// For each step, the later steps that still need its value.
    uses: Vec<VecDeque<usize>>,
    /// For each register, the step whose value it holds.
    holders: Vec<Option<usize>>,
    /// For each step, where its value is in memory, if it is there.
    homes: Vec<Option<(Array, usize)>>,
    free_spills: Vec<usize>,
}

impl Allocator {
    fn register_of(&self, step: usize) -> Option<Register> {
        self.holders.iter().position(|holder| *holder == Some(step)).map(|register| register as Register)
    }

    fn take_register(&mut self, step: usize) -> Option<Register> {
        let next_use = |holder: Option<usize>| holder.map_or(usize::MAX, |step| self.uses[step][0]);
        let register = (0..self.holders.len()).max_by_key(|register| next_use(self.holders[*register]))?;
        if let Some(old) = self.holders[register].replace(step)
            && self.homes[old].is_none()
        {
            let (array, index) = *self.homes[old].insert((Array::Spills, self.free_spills.pop()?));
            self.instructions.push(Instruction::Store { from: register as Register, array, index });
        }
        Some(register as Register)
    }

    fn fetch(&mut self, step: usize) -> Option<Register> {
        if let Some(register) = self.register_of(step) {
            return Some(register);
        }
        let (array, index) = self.homes[step]?;
        let to = self.take_register(step)?;
        self.instructions.push(Instruction::Load { to, array, index });
        Some(to)
    }

    /// Counts one use of a value. After the last, its register and its place in memory are free.
    fn release(&mut self, step: usize, register: Register) {
        self.uses[step].pop_front();
        if self.uses[step].is_empty() {
            self.holders[usize::from(register)] = None;
            if let Some((Array::Spills, index)) = self.homes[step] {
                self.free_spills.push(index);
            }
        }
    }

    fn add(&mut self, step: usize, work: Work) -> Option<()> {
        let inputs = work.inputs();
        let from: Vec<Register> = inputs.iter().map(|input| self.fetch(*input)).collect::<Option<_>>()?;
        for (&input, &register) in inputs.iter().zip(&from) {
            self.release(input, register);
        }
        // An input's own register is best, since SSE2 overwrites one of its operands.
        let mut target = || match from.iter().find(|from| self.holders[usize::from(**from)].is_none()) {
            Some(&register) => {
                self.holders[usize::from(register)] = Some(step);
                Some(register)
            }
            None => self.take_register(step),
        };
        let instruction = match work {
            Work::Input(index) => {
                self.homes[step] = Some((Array::Input, index));
                return Some(());
            }
            Work::Shift { is_left, .. } => Instruction::Shift { to: target()?, from: from[0], is_left },
            Work::Logic(operation, ..) => {
                Instruction::Logic { to: target()?, operation, a: from[0], b: from[1] }
            }
            Work::Output { index, .. } => Instruction::Store { from: from[0], array: Array::Output, index },
        };
        self.instructions.push(instruction);
        Some(())
    }
}

/// Returns instructions that read `outputs + 2` vectors and write `outputs`, or `None` if they would need to spill too
/// many vectors to memory.
pub fn compile(circuit: &Circuit, outputs: usize, registers: usize) -> Option<Vec<Instruction>> {
    let mut plan = Plan::default();
    for index in 0..outputs {
        let of = plan.gate(circuit, circuit.output, index, &mut vec![None; circuit.gates.len()]);
        plan.step(Work::Output { of, index });
    }
    let mut allocator = Allocator {
        instructions: Vec::new(),
        uses: vec![VecDeque::new(); plan.steps.len()],
        holders: vec![None; registers],
        homes: vec![None; plan.steps.len()],
        free_spills: (0..MOST_SPILLS).rev().collect(),
    };
    for (step, work) in plan.steps.iter().enumerate() {
        for input in work.inputs() {
            allocator.uses[input].push_back(step);
        }
    }
    for (step, &work) in plan.steps.iter().enumerate() {
        allocator.add(step, work)?;
    }
    Some(allocator.instructions)
}
