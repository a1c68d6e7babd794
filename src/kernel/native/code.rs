//! A program in executable memory. The memory is never writable and executable at once.

use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use super::circuit::Circuit;
use super::program::{self, Instruction, MOST_SPILLS};
use crate::kernel::lanes::Lanes;

/// An instruction set that programs can be compiled for.
pub struct Target {
    /// Rows to a vector.
    pub(super) lanes: usize,
    pub(super) registers: usize,
    /// Past this, the kernel's other ways are quicker.
    pub(super) most_gates: usize,
    /// A whole function, which takes a pointer to each array.
    pub(super) assemble: fn(&[Instruction]) -> Vec<u8>,
}

/// A program's input: vectors of rows, between those that lie above the first and below the last.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rows<V, const COUNT: usize> {
    pub above: V,
    pub vectors: [V; COUNT],
    pub below: V,
}

/// On Windows too, this convention lets a function use every vector register.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*const u8, *mut u8, *mut u8);
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*const u8, *mut u8, *mut u8);

pub struct Code {
    memory: Mmap,
    lanes: usize,
    outputs: usize,
}

impl Code {
    pub fn new(target: &Target, circuit: &Circuit, outputs: usize) -> Option<Self> {
        let bytes = (target.assemble)(&program::compile(circuit, outputs, target.registers)?);
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        let memory = memory.make_exec().ok()?;
        #[cfg(target_arch = "aarch64")]
        super::arm::flush_instruction_cache(&memory);
        Some(Self { memory, lanes: target.lanes, outputs })
    }

    #[inline(always)]
    pub fn run<V: Lanes, const COUNT: usize>(&self, from: &Rows<V, COUNT>, to: &mut [V; COUNT]) {
        assert!(self.lanes == V::LANES && self.outputs == COUNT);
        let mut spills = MaybeUninit::<[V; MOST_SPILLS]>::uninit();
        // SAFETY: the memory holds a function of this type. It touches only these three arrays, whose sizes
        // were just checked, and reads no spill before writing it. Only the back end with vectors of this width
        // has a `V`, so the processor has its instructions.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.memory.as_ptr());
            function(std::ptr::from_ref(from).cast(), to.as_mut_ptr().cast(), spills.as_mut_ptr().cast());
        }
    }
}
