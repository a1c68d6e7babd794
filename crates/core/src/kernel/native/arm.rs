//! Programs as NEON instructions.

use super::circuit::Operation;
use super::code::Target;
use super::program::{Instruction, Register};

/// The NEON target, which exists only on Unix. Windows has its own call to flush the instruction cache, so there the
/// kernel runs rules without compiling them.
pub const PORTABLE: Option<Target> = if cfg!(unix) {
    Some(Target { lanes: 2, registers: 24, is_available: || true, most_gates: 260, assemble })
} else {
    None
};

const RETURN: u32 = 0xd65f_03c0;
const LOAD: u32 = 0x3dc0_0000;
const STORE: u32 = 0x3d80_0000;
/// The encoding of `shl` by 1, on 64-bit lanes.
const SHIFT_LEFT: u32 = 0x4f41_5400;
/// The encoding of `ushr` by 1, on 64-bit lanes.
const SHIFT_RIGHT: u32 = 0x6f7f_0400;

/// Returns the NEON register for a program's register. It passes over v8 to v15, which a function must preserve.
fn vector(register: Register) -> u32 {
    u32::from(if register < 8 { register } else { register + 8 })
}

fn encode(instruction: Instruction) -> u32 {
    // The arguments are in x0, x1 and x2, and an offset counts whole vectors.
    match instruction {
        Instruction::Load { to, array, index } => {
            LOAD | (index as u32) << 10 | (array as u32) << 5 | vector(to)
        }
        Instruction::Store { from, array, index } => {
            STORE | (index as u32) << 10 | (array as u32) << 5 | vector(from)
        }
        Instruction::Shift { to, from, is_left } => {
            (if is_left { SHIFT_LEFT } else { SHIFT_RIGHT }) | vector(from) << 5 | vector(to)
        }
        Instruction::Logic { to, operation, a, b } => {
            let opcode = match operation {
                Operation::And => 0x4e20_1c00,
                Operation::AndNot => 0x4e60_1c00,
                Operation::Or => 0x4ea0_1c00,
                Operation::Xor => 0x6e20_1c00,
            };
            opcode | vector(a) << 16 | vector(b) << 5 | vector(to)
        }
    }
}

fn assemble(instructions: &[Instruction]) -> Vec<u8> {
    instructions.iter().copied().map(encode).chain([RETURN]).flat_map(u32::to_le_bytes).collect()
}
