//! Advancing cells that have a byte each, for every rule but those of two states and a range of 1.
//!
//! | File | Job |
//! |---|---|
//! | `lanes` | The vector operations that the two below are written in |
//! | `layered` | Generations and History: a two-state table, with vector logic for the other states |
//! | `quiet`, `cellwise` | Any other rule of range 1, a cell at a time, where something has changed |
//! | `near` | Taking either of those over a block or a tile |
//! | `taps`, `square`, `range` | Longer ranges, by running sums |
//! | `avx2` | The same code, compiled for wider vectors |

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cellwise;
mod lanes;
mod layered;
mod near;
mod quiet;
mod range;
mod square;
mod taps;
mod window;

use cellwise::CellCache;
use lanes::Portable;
use layered::Layered;
use near::NearLogic;
pub use near::{BLOCK_GENERATIONS, ByteBlock, TILE_SIDE};
use range::RangeLogic;
pub use range::Scratch;
pub use window::Window;

use super::isa::Isa;
use super::leaf::ByteLeaf;
use crate::rule::Law;

enum Logic {
    Near(NearLogic),
    Range(RangeLogic),
}

/// A rule, ready to run on one instruction set.
pub struct ByteKernel {
    logic: Logic,
    /// Whether to use AVX2. This comes from an [`Isa`], so it is true only if the processor has the instructions.
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

/// Calls a function of `near` or `range`, in the widest vectors that the kernel may use.
macro_rules! dispatch {
    ($kernel:expr, $avx2:ident, $portable:expr, $($argument:expr),*) => {{
        #[cfg(target_arch = "x86_64")]
        if $kernel.has_avx2 {
            // SAFETY: `has_avx2` comes from an `Isa`.
            return unsafe { avx2::$avx2($($argument),*) };
        }
        $portable($($argument),*)
    }};
}

#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
impl ByteKernel {
    /// Prepares a law to run on an instruction set. The law must not be `Law::TwoState`, which has a kernel of its own.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(isa: Isa, law: &Law) -> Self {
        let near = |logic| Logic::Near(logic);
        let logic = match law {
            Law::TwoState(_) => unreachable!("two states have a kernel of their own"),
            Law::Generations { table, states } => {
                near(NearLogic::Layered(Layered::generations(table, *states)))
            }
            Law::History { phases, neighbours } => {
                near(NearLogic::Layered(Layered::history(phases, *neighbours)))
            }
            Law::Cellwise(law) => near(NearLogic::Cellwise(CellCache::new(law))),
            Law::Range(law) => Logic::Range(RangeLogic::new(law)),
        };
        Self {
            logic,
            #[cfg(target_arch = "x86_64")]
            has_avx2: isa.has_avx2(),
        }
    }

    /// Whether the rule has a range of 1, so that [`block`](Self::block) can step it.
    pub fn is_near(&self) -> bool {
        matches!(self.logic, Logic::Near(_))
    }

    /// Returns the centre of a block, 1 to [`BLOCK_GENERATIONS`] generations on. `odd` says whether the block starts at
    /// an odd generation.
    #[inline]
    pub fn block(&self, block: &mut ByteBlock, generations: usize, odd: bool) -> ByteLeaf {
        let Logic::Near(logic) = &self.logic else { unreachable!("a longer range needs a window") };
        dispatch!(self, block, near::block::<Portable>, logic, block, generations, odd)
    }

    /// Writes the cells within a window's margin, one generation on, by rows and with no gaps. For a rule
    /// that [`is_near`](Self::is_near) there must be [`TILE_SIDE`] of them each way.
    pub fn window(&self, window: &Window, out: &mut [u8], scratch: &mut Scratch) {
        match &self.logic {
            Logic::Near(logic) => dispatch!(self, tile, near::tile::<Portable>, logic, window, out),
            Logic::Range(logic) => dispatch!(self, range, RangeLogic::step, logic, window, out, scratch),
        }
    }
}
