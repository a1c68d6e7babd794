//! The kernel proper, compiled for one instruction set and reached through function pointers.

use super::block::Block;
use super::counting::{CountTable, Life};
use super::diagram::Diagram;
use super::leaf::{Change, Leaf, Traced};
use super::native::{Native, Target};
use super::slab::{Slab, SlabChange};

/// The kernel's functions for one instruction set. Each kind of rule has its own, so that Life does not pay for the
/// stack that the others need.
pub struct EntryPoints {
    pub life: Functions<Life>,
    pub counting: Functions<CountTable>,
    pub diagram: Functions<Diagram>,
    pub native: Functions<Native>,
    /// Steps a leaf by a single generation of Life, without building a block.
    pub life_once: OnceFn<Life>,
    /// Steps a leaf by a single generation of any counting rule, without building a block.
    pub counting_once: OnceFn<CountTable>,
    pub target: Option<Target>,
}

/// The kernel's functions for one kind of rule.
///
/// # Safety
///
/// These may be called only on a processor that has the instructions they were compiled with.
pub struct Functions<L> {
    pub quad: QuadFn<L>,
    pub tile: TileFn<L>,
    pub slab: SlabFn<L>,
    pub trace: unsafe fn(rule: &L, block: &Block) -> Traced,
}

type QuadFn<L> = unsafe fn(phases: &[L; 2], leaves: &[&Leaf; 4], out: &mut Leaf);
type OnceFn<R> = unsafe fn(rule: &R, around: &[&Leaf; 9], leaf: &mut Leaf) -> Change;
type SlabFn<L> = unsafe fn(rule: &L, around: &[&Slab; 9], out: &mut Slab) -> SlabChange;
type TileFn<L> =
    unsafe fn(phases: &[L; 2], around: &[&Leaf; 9], generations: usize, odd: bool, leaf: &mut Leaf) -> Change;

/// Makes a back end's [`EntryPoints`], each compiled with the given attributes. It is a macro
/// because a function cannot be generic over `#[target_feature]`.
macro_rules! compile_entry_points {
    ($(#[$attribute:meta])* $backend:ty) => {{
        use $crate::kernel::backend::{self, Logic};
        use $crate::kernel::entry_points::{EntryPoints, Functions};
        use $crate::kernel::leaf::{Change, Leaf, Traced};
        use $crate::kernel::slab::{Slab, SlabChange};
        use $crate::kernel::{block::Block, counting::CountingRule, sweep};

        type Vector = <$backend as backend::Backend>::Vector;

        $(#[$attribute])*
        fn once<R: CountingRule>(rule: &R, around: &[&Leaf; 9], leaf: &mut Leaf) -> Change {
            let new = sweep::advance_once::<Vector, R>(rule, around);
            let change = Change::between::<Vector>(leaf, &new);
            *leaf = new;
            change
        }

        $(#[$attribute])*
        fn quad<L: Logic>(phases: &[L; 2], leaves: &[&Leaf; 4], out: &mut Leaf) {
            *out = backend::quad::<$backend, L>(phases, *leaves);
        }

        $(#[$attribute])*
        fn tile<L: Logic>(
            phases: &[L; 2],
            around: &[&Leaf; 9],
            generations: usize,
            odd: bool,
            leaf: &mut Leaf,
        ) -> Change {
            let new = backend::tile::<$backend, L>(phases, around, generations, odd);
            let change = Change::between::<Vector>(leaf, &new);
            *leaf = new;
            change
        }

        $(#[$attribute])*
        fn slab<L: Logic>(rule: &L, around: &[&Slab; 9], out: &mut Slab) -> SlabChange {
            *out = backend::slab::<$backend, L>(rule, around);
            out.change_from(around[4])
        }

        $(#[$attribute])*
        fn trace<L: Logic>(rule: &L, block: &Block) -> Traced {
            rule.trace::<$backend>(block)
        }

        EntryPoints {
            life: Functions { quad, tile, slab, trace },
            counting: Functions { quad, tile, slab, trace },
            diagram: Functions { quad, tile, slab, trace },
            native: Functions { quad, tile, slab, trace },
            life_once: once,
            counting_once: once,
            target: <$backend as backend::Backend>::TARGET,
        }
    }};
}

pub(super) use compile_entry_points;
