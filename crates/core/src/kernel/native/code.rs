//! A program in executable memory. The memory is never writable and executable at once.

#![expect(unsafe_code)]

use std::mem::MaybeUninit;

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

use super::circuit::Circuit;
use super::program::{self, Instruction, MOST_SPILLS};

/// An instruction set that programs can be compiled for.
pub struct Target {
    /// The number of rows in one vector.
    pub(super) lanes: usize,
    pub(super) registers: usize,
    /// Whether this processor has the instructions.
    pub(super) is_available: fn() -> bool,
    /// A rule that needs more gates than this is not compiled, because the kernel's other ways are then quicker.
    pub(super) most_gates: usize,
    /// Turns instructions into the machine code of a whole function, which takes a pointer to each array.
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

/// The type of a compiled program. The System V convention lets it use every vector register, on Windows too.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*const u8, *mut u8, *mut u8);
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*const u8, *mut u8, *mut u8);

pub struct Code {
    memory: Mmap,
    lanes: usize,
    outputs: usize,
}

/// Makes new code safe to run on ARM, whose instruction cache does not see stores until it is told to.
#[cfg(target_arch = "aarch64")]
fn flush_instruction_cache(code: &[u8]) {
    #[cfg(target_vendor = "apple")]
    {
        unsafe extern "C" {
            fn sys_icache_invalidate(start: *const u8, length: usize);
        }
        // SAFETY: the bytes are mapped, and the call changes none of them.
        unsafe { sys_icache_invalidate(code.as_ptr(), code.len()) };
    }
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        // SAFETY: the bytes are mapped, and the call changes none of them.
        unsafe { __clear_cache(code.as_ptr(), code.as_ptr_range().end) };
    }
    let _ = code;
}

impl Code {
    pub fn new(target: &Target, circuit: &Circuit, outputs: usize) -> Option<Self> {
        if !(target.is_available)() {
            return None;
        }
        let bytes = (target.assemble)(&program::compile(circuit, outputs, target.registers)?);
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        let memory = memory.make_exec().ok()?;
        #[cfg(target_arch = "aarch64")]
        flush_instruction_cache(&memory);
        Some(Self { memory, lanes: target.lanes, outputs })
    }

    #[inline(always)]
    pub fn run<V: Pod, const COUNT: usize>(&self, from: &Rows<V, COUNT>, to: &mut [V; COUNT]) {
        // The code moves whole, aligned vectors.
        let vector_bytes = self.lanes * size_of::<u64>();
        assert!(size_of::<V>() == vector_bytes && align_of::<V>() >= vector_bytes && self.outputs == COUNT);
        let mut spills = MaybeUninit::<[V; MOST_SPILLS]>::uninit();
        // SAFETY: the memory holds a function of this type. It touches only these three arrays, whose sizes and
        // alignment were just checked, and reads no spill before writing it. Any bits are a valid `V`, which is `Pod`.
        // `new` checked that the processor has the instructions.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.memory.as_ptr());
            function(std::ptr::from_ref(from).cast(), to.as_mut_ptr().cast(), spills.as_mut_ptr().cast());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::native::{PORTABLE, synthesis};
    use crate::rule::Table;

    fn run_on<V: Pod>() -> bool {
        let target = PORTABLE.expect("this processor has a compiler");
        let circuit = synthesis::smallest_circuit(&Table::life(), target.most_gates).unwrap();
        let code = Code::new(&target, &circuit, 8).unwrap();
        let run = || {
            code.run(
                &Rows { above: V::zeroed(), vectors: [V::zeroed(); 8], below: V::zeroed() },
                &mut [V::zeroed(); 8],
            )
        };
        std::panic::catch_unwind(run).is_ok()
    }

    #[test]
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
    fn vectors_of_the_wrong_size_or_alignment_are_refused() {
        assert_eq!([run_on::<u128>(), run_on::<u64>(), run_on::<[u8; 16]>()], [true, false, false]);
    }
}
