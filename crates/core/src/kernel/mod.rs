//! Advancing a block of bits, with the widest vectors that the processor has.
//!
//! Each file uses only those above it:
//!
//! | File | Job |
//! |---|---|
//! | `lanes` | The vector operations that everything is written in |
//! | `leaf`, `block` | The 32×32 cells that come out, and the 64×64 that go in |
//! | `slab` | A tile of another shape, for soups |
//! | `counting`, `diagram` | The logic of a rule that only counts neighbours, and of any other |
//! | `sweep`, `band` | Taking a rule over all the rows, or only the active ones |
//! | `native` | A rule, minimised and compiled to machine code |
//! | `backend` | What an instruction set supplies, and the kernel proper, written once for all of them |
//! | `entry_points` | The kernel proper, compiled for one instruction set |
//! | `portable`, `avx2`, `avx512` | The instruction sets |
//! | `isa` | Choosing one that this processor has |
//! | `dispatch` | [`Kernel`], the safe way in |
//! | `bytes` | [`ByteKernel`], for rules with more states or a longer range |
//!
//! Everything that an entry point runs is `#[inline(always)]` and free of closures. That is what
//! puts it inside the entry point's `#[target_feature]` function, where vector operations become
//! single instructions. Code that is left outside still works, but makes a call for each of them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod band;
mod block;
mod bytes;
mod counting;
mod diagram;
mod dispatch;
mod entry_points;
mod isa;
mod lanes;
mod leaf;
mod native;
mod portable;
mod slab;
mod sweep;

pub use block::{Block, MARGIN, MOST_GENERATIONS};
pub use bytes::{BLOCK_GENERATIONS, ByteBlock, ByteKernel, Scratch, TILE_SIDE, Window};
pub use dispatch::Kernel;
pub use isa::Isa;
pub use leaf::{ByteLeaf, Leaf, Traced};
pub use slab::{SLAB_GENERATIONS, SLAB_HEIGHT, SLAB_WIDTH, Slab, SlabChange};
