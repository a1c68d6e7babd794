//! The node store: every distinct square, held once.
//!
//! | Who | Can |
//! |---|---|
//! | Anyone with a [`Root`] | Read its tree through an [`Arena`], with no lock |
//! | The holder of the [`StoreLock`] | Collect, and start a [`Builder`] |
//! | A [`Builder`] | Add squares, grow the index, and lend a [`Writer`] to each of several threads |
//!
//! # Why safe code cannot misuse it
//!
//! Reading a square is a bare load from memory that the collector reuses, so three things must hold.
//!
//! 1. **The id is this store's, and has not been collected.** Ids exist only inside the closure given to
//!    [`Root::read`] or [`StoreLock::build`]. Each call marks its ids with a lifetime `'s` of its own, so
//!    the compiler stops them from leaving the closure or reaching another call's arena. A reader's ids
//!    all lie under its root. A builder's are safe because collecting needs the lock that it borrows.
//! 2. **A leaf is not read as a node, or a node as a leaf.** An id's number says which it is. Asked
//!    for the wrong kind, the arena panics or gives the empty leaf.
//! 3. **No two threads fill the same slot.** A writer cannot leave its thread, and each thread of a pool
//!    gets the allocator that has its own number.
//!
//! So this compiles:
//!
//! ```
//! # use lightcone_core::{control::Control, tree::Store};
//! # let (store, other, control) = (Store::new(1 << 20)?, Store::new(1 << 20)?, Control::new());
//! let root = store.build(&control, |builder| builder.leaf(&[1; 32]).map(|id| builder.pin(id)))?;
//! assert_eq!(root.read(|arena, id| arena.leaf(id)[0]), 1);
//! let mut lock = store.lock(&control);
//! lock.build_once(|builder| builder.leaf(&[2; 32]).map(drop))?;
//! lock.shrink()?;
//! # Ok::<(), lightcone_core::error::Error>(())
//! ```
//!
//! But an id cannot leave a build,
//!
//! ```compile_fail
//! # use lightcone_core::{control::Control, tree::Store};
//! # let (store, other, control) = (Store::new(1 << 20)?, Store::new(1 << 20)?, Control::new());
//! let id = store.build(&control, |builder| builder.leaf(&[1; 32]))?;
//! # Ok::<(), lightcone_core::error::Error>(())
//! ```
//!
//! or a read,
//!
//! ```compile_fail
//! # use lightcone_core::{control::Control, tree::Store};
//! # let (store, other, control) = (Store::new(1 << 20)?, Store::new(1 << 20)?, Control::new());
//! let id = store.empty_root().read(|_, id| id);
//! # Ok::<(), lightcone_core::error::Error>(())
//! ```
//!
//! or reach another store's arena,
//!
//! ```compile_fail
//! # use lightcone_core::{control::Control, tree::Store};
//! # let (store, other, control) = (Store::new(1 << 20)?, Store::new(1 << 20)?, Control::new());
//! store.empty_root().read(|_, id| other.empty_root().read(|arena, _| arena.leaf(id)[0]));
//! # Ok::<(), lightcone_core::error::Error>(())
//! ```
//!
//! or last through a collection.
//!
//! ```compile_fail
//! # use lightcone_core::{control::Control, tree::Store};
//! # let (store, other, control) = (Store::new(1 << 20)?, Store::new(1 << 20)?, Control::new());
//! let mut lock = store.lock(&control);
//! lock.build_once(|builder| builder.leaf(&[2; 32]).and_then(|_| lock.shrink()))?;
//! # Ok::<(), lightcone_core::error::Error>(())
//! ```

mod arena;
mod blocks;
mod builder;
mod collect;
mod hash;
mod heap;
mod huge_array;
mod id;
mod index;
mod lock;
mod mark_bits;
mod memory;
mod node;
#[cfg(unix)]
mod pages_unix;
#[cfg(windows)]
mod pages_windows;
mod rehash;
mod root;
#[cfg(test)]
mod tests;
mod writer;

pub use arena::Arena;
pub use blocks::Full;
pub use builder::{Bookmark, Builder, Writers};
pub use heap::{Usage, WhoseResults};
pub use huge_array::HugeArray;
pub use id::{Id, Key, Quad, SharedId, UNIT, each, quad_at};
pub use lock::StoreLock;
pub use memory::prefetch;
pub use node::Advance;
pub use root::{Root, Store};
pub use writer::{MOST_AT_ONCE, Writer};
