//! Advancing a block of bits, with the widest vectors that the processor has.

#![allow(unsafe_code)]

/// Makes the table of a back end's entry points, each compiled with the given attributes.
macro_rules! entry_points {
    ($(#[$attribute:meta])* $backend:ty) => {{
        use $crate::kernel::block::{self, Logic};
        use $crate::kernel::{Calls, Change, EntryPoints, Leaf};
        $(#[$attribute])*
        fn quad<L: Logic>(rule: &[L; 2], leaves: &[&Leaf; 4], out: &mut Leaf) {
            *out = block::quad::<$backend, L>(rule, *leaves);
        }
        $(#[$attribute])*
        fn tile<L: Logic>(rule: &[L; 2], around: &[&Leaf; 9], generations: usize, odd: bool, leaf: &mut Leaf) -> Change {
            let new = block::tile::<$backend, L>(rule, around, generations, odd);
            let change = block::compare(&new, leaf);
            *leaf = new;
            change
        }
        EntryPoints { life: Calls { quad, tile }, counting: Calls { quad, tile }, general: Calls { quad, tile } }
    }};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod circuit;
mod lanes;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result, quoted};
use crate::rule::Phases;
use circuit::{Circuit, Counts, Diagram, Life, Summed};

/// 32×32 cells: bit `x` of row `y`.
pub type Leaf = [u32; 32];

/// How far one call can advance.
pub const MOST_GENERATIONS: usize = 16;

/// Where a leaf has changed, and how many cells it has now.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub columns: u32,
    pub rows: u32,
    pub population: u32,
}

type TileFn<L> = unsafe fn(&[L; 2], &[&Leaf; 9], usize, bool, &mut Leaf) -> Change;

struct Calls<L> {
    quad: unsafe fn(&[L; 2], &[&Leaf; 4], &mut Leaf),
    tile: TileFn<L>,
}

/// Each kind of rule has functions of its own, so that Life does not pay for the others' stack.
struct EntryPoints {
    life: Calls<Life>,
    counting: Calls<Counts>,
    general: Calls<Diagram>,
}

/// An instruction set. Having one proves that this processor can run it.
#[derive(Clone, Copy)]
pub struct Isa {
    name: &'static str,
    entry: &'static EntryPoints,
}

impl Isa {
    /// Fastest first.
    pub const NAMES: [&str; 3] = ["avx512", "avx2", "portable"];

    const PORTABLE: Self = Self { name: "portable", entry: &entry_points!(Portable) };

    /// The named instruction set, if this processor has it.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            #[cfg(target_arch = "x86_64")]
            "avx512" => avx512::detect().map(|entry| Self { name: "avx512", entry }),
            #[cfg(target_arch = "x86_64")]
            "avx2" => avx2::detect().map(|entry| Self { name: "avx2", entry }),
            "portable" => Some(Self::PORTABLE),
            _ => None,
        }
    }

    /// The one that `LIGHTCONE_KERNEL` names, or else the fastest.
    pub fn choose() -> Result<Self> {
        let mut available = Self::NAMES.into_iter().filter_map(Self::named);
        let Some(forced) = std::env::var_os("LIGHTCONE_KERNEL").filter(|name| !name.is_empty()) else {
            return Ok(available.next().unwrap_or(Self::PORTABLE));
        };
        let forced = forced.to_string_lossy();
        Self::named(&forced).ok_or_else(|| {
            let names: Vec<_> = available.map(Self::name).collect();
            let (forced, names) = (quoted(&forced), names.join(", "));
            Error::Invalid(format!("LIGHTCONE_KERNEL is {forced}, but this processor runs only {names}"))
        })
    }

    pub fn name(self) -> &'static str {
        self.name
    }
}

/// A rule, ready to run on one instruction set.
pub struct Kernel {
    entry: &'static EntryPoints,
    circuit: Circuit,
}

impl Kernel {
    pub fn new(isa: Isa, phases: &Phases) -> Self {
        Self { entry: isa.entry, circuit: Circuit::new(phases) }
    }

    /// Writes the centre of four leaves, 16 generations on from an even one.
    #[inline]
    pub fn quad(&self, leaves: &[&Leaf; 4], out: &mut Leaf) {
        // SAFETY: the entry points come from an `Isa`, so the processor has their instructions.
        unsafe {
            match &self.circuit {
                Circuit::Life => (self.entry.life.quad)(&[Life, Life], leaves, out),
                Circuit::Counting(rule) => (self.entry.counting.quad)(rule, leaves, out),
                Circuit::General(rule) => (self.entry.general.quad)(rule, leaves, out),
            }
        }
    }

    /// Overwrites `leaf` with the middle one of nine, 1 to 16 generations on, and says how that
    /// differs from what it held. `odd` is the parity of the generation that the nine are at.
    #[inline]
    pub fn tile(&self, around: &[&Leaf; 9], generations: usize, odd: bool, leaf: &mut Leaf) -> Change {
        // SAFETY: as in `quad`.
        unsafe {
            match &self.circuit {
                Circuit::Life => (self.entry.life.tile)(&[Life, Life], around, generations, odd, leaf),
                Circuit::Counting(rule) => (self.entry.counting.tile)(rule, around, generations, odd, leaf),
                Circuit::General(rule) => (self.entry.general.tile)(rule, around, generations, odd, leaf),
            }
        }
    }
}

struct Portable;

impl block::Backend for Portable {
    type Vector = wide::u64x2;

    #[inline(always)]
    fn many<S: Summed>(rows: &block::Rows, rule: [&S; 2], generations: usize) -> Leaf {
        block::two_stages::<Self::Vector, S, 32, 24>(rows, rule, generations)
    }
}
