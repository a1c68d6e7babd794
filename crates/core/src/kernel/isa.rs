//! Choosing an instruction set that this processor has.

use super::entry_points::EntryPoints;
use super::portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::error::{Error, Result, quoted};

/// An instruction set. Having one proves that this processor can run it.
#[derive(Clone, Copy)]
pub struct Isa {
    name: &'static str,
    entry_points: &'static EntryPoints,
}

impl Isa {
    /// The names of the instruction sets, fastest first.
    pub const NAMES: [&str; 3] = ["avx512", "avx2", "portable"];

    const PORTABLE: Self = Self { name: "portable", entry_points: portable::ENTRY_POINTS };

    /// The named instruction set, if this processor has it.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            #[cfg(target_arch = "x86_64")]
            "avx512" => Some(Self { name: "avx512", entry_points: avx512::detect()? }),
            #[cfg(target_arch = "x86_64")]
            "avx2" => Some(Self { name: "avx2", entry_points: avx2::detect()? }),
            "portable" => Some(Self::PORTABLE),
            _ => None,
        }
    }

    /// Returns the instruction set that `LIGHTCONE_KERNEL` names, or else the fastest that this processor has.
    pub fn choose() -> Result<Self> {
        let mut available = Self::NAMES.into_iter().filter_map(Self::named);
        let forced = std::env::var_os("LIGHTCONE_KERNEL").unwrap_or_default();
        if forced.is_empty() {
            return Ok(available.next().unwrap_or(Self::PORTABLE));
        }
        let forced = forced.to_string_lossy();
        Self::named(&forced).ok_or_else(|| {
            let forced = quoted(&forced);
            let names = available.map(Self::name).collect::<Vec<_>>().join(", ");
            Error::Invalid(format!("LIGHTCONE_KERNEL is {forced}, but this processor runs only {names}"))
        })
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    #[cfg(target_arch = "x86_64")]
    pub(super) fn has_avx2(self) -> bool {
        self.name != Self::PORTABLE.name && is_x86_feature_detected!("avx2")
    }

    /// Whether rules can be compiled to machine code for this instruction set.
    pub fn has_compiler(self) -> bool {
        self.entry_points().target.is_some()
    }

    /// Returns the entry points that run a compiled rule which only counts neighbours. For AVX-512 they are AVX2's:
    /// AVX-512 has no compiler, and code compiled for AVX2 is quicker than its general logic.
    pub(super) fn entry_points_for_counting(self) -> &'static EntryPoints {
        let instead = Self::named("avx2").filter(|_| self.name == "avx512");
        instead.unwrap_or(self).entry_points
    }

    /// Returns the kernel's functions for this instruction set, which this processor can run.
    pub(super) fn entry_points(self) -> &'static EntryPoints {
        self.entry_points
    }
}
