//! The safe way into the kernel: each call goes to the entry point for its rule and instruction set.

#![expect(unsafe_code)]

use super::block::Block;
use super::counting::{CountTable, Life};
use super::diagram::Diagram;
use super::entry_points::{EntryPoints, Functions};
use super::isa::Isa;
use super::leaf::{Change, Leaf, Traced};
use super::native::Native;
use super::slab::{Slab, SlabChange};
use crate::rule::{Law, Phases, Rule, Table};

/// The cheapest logic that computes a rule. A pair steps from an even and from an odd generation.
enum Circuit {
    Life,
    Counting(Box<[CountTable; 2]>),
    Diagram(Box<[Diagram; 2]>),
}

impl Circuit {
    fn new(Phases([even, odd]): &Phases) -> Self {
        let life = Table::life();
        if *even == life && *odd == life {
            return Self::Life;
        }
        match (CountTable::new(even), CountTable::new(odd)) {
            (Some(even), Some(odd)) => Self::Counting(Box::new([even, odd])),
            _ => Self::Diagram(Box::new([Diagram::new(even), Diagram::new(odd)])),
        }
    }
}

/// A rule, ready to run on one instruction set.
pub struct Kernel {
    /// The kernel's functions. They come from an [`Isa`], so the processor has their instructions.
    entry_points: &'static EntryPoints,
    circuit: Circuit,
    /// The rule as machine code, for even and odd generations. If it was compiled, it is quicker than `circuit`.
    compiled: Option<Box<[Native; 2]>>,
    /// The entry points that run `compiled`.
    native: &'static Functions<Native>,
}

impl Kernel {
    pub fn new(isa: Isa, phases: &Phases) -> Self {
        let entry_points = isa.entry_points();
        let circuit = Circuit::new(phases);
        let for_compiled = match circuit {
            Circuit::Counting(_) => isa.entry_points_for_counting(),
            Circuit::Life | Circuit::Diagram(_) => entry_points,
        };
        let target = if matches!(circuit, Circuit::Life) { None } else { for_compiled.target.as_ref() };
        let compiled = target.and_then(|target| {
            let even = Native::new(target, &phases.0[0])?;
            let odd = if phases.alternate() { Native::new(target, &phases.0[1])? } else { even.clone() };
            Some(Box::new([even, odd]))
        });
        Self { entry_points, circuit, compiled, native: &for_compiled.native }
    }

    /// Makes the kernel for a rule, or returns `None` unless the rule has two states and a radius of 1.
    pub fn for_rule(isa: Isa, rule: &Rule) -> Option<Self> {
        let Law::TwoState(phases) = rule.law() else { return None };
        Some(Self::new(isa, phases))
    }

    /// Replaces the circuit with a wrong one, so that a test can pass only by running the compiled code. Returns false
    /// if the kernel has no compiled code.
    pub fn spoil_the_circuit(&mut self) -> bool {
        self.circuit = Circuit::new(&Phases::of(&Table::from_fn(|_| false)));
        self.compiled.is_some()
    }

    /// Writes the centre of 2×2 leaves, which are in reading order, 16 generations on from an even generation.
    #[inline]
    pub fn quad(&self, leaves: &[&Leaf; 4], out: &mut Leaf) {
        let EntryPoints { life, counting, diagram, .. } = self.entry_points;
        // SAFETY: the entry points come from an `Isa`, so the processor has their instructions.
        unsafe {
            match (&self.circuit, &self.compiled) {
                (Circuit::Life, _) => (life.quad)(&[Life, Life], leaves, out),
                (_, Some(phases)) => (self.native.quad)(phases, leaves, out),
                (Circuit::Counting(phases), _) => (counting.quad)(phases, leaves, out),
                (Circuit::Diagram(phases), _) => (diagram.quad)(phases, leaves, out),
            }
        }
    }

    /// The centre of a block 16 generations on, and its trail, under a rule that is the same in every generation.
    #[inline]
    pub fn trace(&self, block: &Block) -> Traced {
        let EntryPoints { life, counting, diagram, .. } = self.entry_points;
        // SAFETY: the entry points come from an `Isa`, so the processor has their instructions.
        unsafe {
            match (&self.circuit, &self.compiled) {
                (Circuit::Life, _) => (life.trace)(&Life, block),
                (_, Some(phases)) => (self.native.trace)(&phases[0], block),
                (Circuit::Counting(phases), _) => (counting.trace)(&phases[0], block),
                (Circuit::Diagram(phases), _) => (diagram.trace)(&phases[0], block),
            }
        }
    }

    /// Writes the middle one of 3×3 slabs, one pass on, under a rule that is the same in every generation.
    #[inline]
    pub fn slab(&self, around: &[&Slab; 9], out: &mut Slab) -> SlabChange {
        let EntryPoints { life, counting, diagram, .. } = self.entry_points;
        // SAFETY: the entry points come from an `Isa`, so the processor has their instructions.
        unsafe {
            match (&self.circuit, &self.compiled) {
                (Circuit::Life, _) => (life.slab)(&Life, around, out),
                (_, Some(phases)) => (self.native.slab)(&phases[0], around, out),
                (Circuit::Counting(phases), _) => (counting.slab)(&phases[0], around, out),
                (Circuit::Diagram(phases), _) => (diagram.slab)(&phases[0], around, out),
            }
        }
    }

    /// Overwrites `leaf` with the middle one of 3×3, 1 to 16 generations on, and says how that
    /// differs from what it held. `odd` is the parity of the generation that the nine are at.
    #[inline]
    pub fn tile(&self, around: &[&Leaf; 9], generations: usize, odd: bool, leaf: &mut Leaf) -> Change {
        let EntryPoints { life, counting, diagram, life_once, counting_once, .. } = self.entry_points;
        // SAFETY: the entry points come from an `Isa`, so the processor has their instructions.
        unsafe {
            match (&self.circuit, &self.compiled) {
                (Circuit::Life, _) if generations == 1 => life_once(&Life, around, leaf),
                (Circuit::Counting(phases), _) if generations == 1 => {
                    counting_once(&phases[usize::from(odd)], around, leaf)
                }
                (Circuit::Life, _) => (life.tile)(&[Life, Life], around, generations, odd, leaf),
                (_, Some(phases)) => (self.native.tile)(phases, around, generations, odd, leaf),
                (Circuit::Counting(phases), _) => (counting.tile)(phases, around, generations, odd, leaf),
                (Circuit::Diagram(phases), _) => (diagram.tile)(phases, around, generations, odd, leaf),
            }
        }
    }
}
