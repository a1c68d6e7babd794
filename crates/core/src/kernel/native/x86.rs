//! Programs as AVX2 and SSE2 instructions. Both have the same opcodes, behind different prefixes.

use super::circuit::Operation;
use super::code::Target;
use super::program::{Array, Instruction, Register};

pub const AVX2: Option<Target> = Some(Target {
    lanes: 4,
    registers: 16,
    is_available: || is_x86_feature_detected!("avx2"),
    most_gates: 130,
    assemble: avx2,
});
pub const PORTABLE: Option<Target> =
    Some(Target { lanes: 2, registers: 15, is_available: || true, most_gates: 260, assemble: sse2 });

/// SSE2 keeps this register for an `and not` that would otherwise overwrite its own input.
const SCRATCH: Register = 15;
const RETURN: u8 = 0xc3;
const LOAD: u8 = 0x6f;
const STORE: u8 = 0x7f;
const SHIFT: u8 = 0x73;

/// The operand that the low three bits of the ModRM byte name.
#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Memory(Array, usize),
}

impl Operand {
    /// The fourth bit of the operand's register number, which goes in the prefix.
    fn high_bit(self) -> u8 {
        if let Self::Register(register) = self { register >> 3 } else { 0 }
    }
}

fn opcode(operation: Operation) -> u8 {
    match operation {
        Operation::And => 0xdb,
        Operation::AndNot => 0xdf,
        Operation::Or => 0xeb,
        Operation::Xor => 0xef,
    }
}

/// Returns the code for a shift's direction, which goes where other instructions have a register.
fn direction(is_left: bool) -> u8 {
    if is_left { 6 } else { 2 }
}

/// Appends an instruction's opcode, its ModRM byte and any displacement.
fn body(bytes: &mut Vec<u8>, opcode: u8, register: Register, operand: Operand) {
    let middle = (register & 7) << 3;
    match operand {
        Operand::Register(other) => bytes.extend([opcode, 0xc0 | middle | other & 7]),
        Operand::Memory(array, offset) => {
            // The arguments are in rdi, rsi and rdx.
            let base = [7, 6, 2][array as usize];
            bytes.extend([opcode, 0x80 | middle | base]);
            bytes.extend((offset as u32).to_le_bytes());
        }
    }
}

fn avx2(instructions: &[Instruction]) -> Vec<u8> {
    /// The bits of a VEX prefix that select 256-bit vectors and the implied prefix 66.
    const WIDE_INTEGERS: u8 = 0b101;
    let mut bytes = Vec::new();
    for &instruction in instructions {
        let (opcode, register, source, operand) = match instruction {
            Instruction::Load { to, array, index } => (LOAD, to, 0, Operand::Memory(array, index * 32)),
            Instruction::Store { from, array, index } => (STORE, from, 0, Operand::Memory(array, index * 32)),
            Instruction::Shift { to, from, is_left } => {
                (SHIFT, direction(is_left), to, Operand::Register(from))
            }
            Instruction::Logic { to, operation, a, b } => (opcode(operation), to, a, Operand::Register(b)),
        };
        // The VEX prefix has its registers' bits inverted, and a short form for the first eight operands.
        let register_bit = (!register & 8) << 4;
        let last = (!source & 15) << 3 | WIDE_INTEGERS;
        if operand.high_bit() == 0 {
            bytes.extend([0xc5, register_bit | last]);
        } else {
            bytes.extend([0xc4, register_bit | 0x41, last]);
        }
        body(&mut bytes, opcode, register, operand);
        if opcode == SHIFT {
            bytes.push(1);
        }
    }
    bytes.push(RETURN);
    bytes
}

fn add_sse2(bytes: &mut Vec<u8>, opcode: u8, register: Register, operand: Operand) {
    bytes.push(0x66);
    let extension = (register >> 3) << 2 | operand.high_bit();
    if extension != 0 {
        bytes.push(0x40 | extension);
    }
    bytes.push(0x0f);
    body(bytes, opcode, register, operand);
}

fn copy(bytes: &mut Vec<u8>, to: Register, from: Register) {
    if to != from {
        add_sse2(bytes, LOAD, to, Operand::Register(from));
    }
}

fn sse2(instructions: &[Instruction]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &instruction in instructions {
        match instruction {
            Instruction::Load { to, array, index } => {
                add_sse2(&mut bytes, LOAD, to, Operand::Memory(array, index * 16));
            }
            Instruction::Store { from, array, index } => {
                add_sse2(&mut bytes, STORE, from, Operand::Memory(array, index * 16));
            }
            Instruction::Shift { to, from, is_left } => {
                copy(&mut bytes, to, from);
                add_sse2(&mut bytes, SHIFT, direction(is_left), Operand::Register(to));
                bytes.push(1);
            }
            Instruction::Logic { to, operation, a, b } => {
                let (a, b) = if to == b && operation != Operation::AndNot { (b, a) } else { (a, b) };
                let working = if to == b && to != a { SCRATCH } else { to };
                copy(&mut bytes, working, a);
                add_sse2(&mut bytes, opcode(operation), working, Operand::Register(b));
                copy(&mut bytes, to, working);
            }
        }
    }
    bytes.push(RETURN);
    bytes
}
