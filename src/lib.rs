//! A fast, exact engine for Conway's Life and other cellular automata, of up to 256 states.
//!
//! ```
//! use lightcone::{Control, Options, Universe};
//!
//! let control = Control::new();
//! let mut glider = Universe::read("bo$2bo$3o!".as_bytes(), &Options::default(), &control)?;
//! glider.advance(4_000_000_000_000u64, &control)?;
//! assert_eq!(glider.population(), 5u8.into());
//! assert_eq!(glider.bounds().unwrap().x, 1_000_000_000_000u64.into());
//! # Ok::<(), lightcone::Error>(())
//! ```
//!
//! What is documented here keeps working in every later release.

mod cli;

pub use lightcone_core::control::Control;
pub use lightcone_core::error::Error;
pub use lightcone_core::formats::Format;
pub use lightcone_core::geom::Rect;
pub use lightcone_core::options::Options;
pub use lightcone_core::rule::Rule;
pub use lightcone_core::universe::Universe;
pub use num_bigint::{BigInt, BigUint};

/// For the program, its benchmarks and its tests. It is not offered to users, and any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{arguments, main};
}
