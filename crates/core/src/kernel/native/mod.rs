//! Compiling a rule to the processor's own instructions, so that it runs nearly as fast as Life.
//!
//! | File | Job |
//! |---|---|
//! | `truth`, `circuit` | Sets of neighbourhoods, and gates that compute them |
//! | `synthesis` | Finding a small circuit for a rule |
//! | `program` | The circuit, repeated for every row and given registers |
//! | `x86`, `arm` | The instructions as bytes |
//! | `code` | Those bytes, ready to call |

#[cfg(target_arch = "aarch64")]
mod arm;
mod circuit;
mod code;
mod program;
mod synthesis;
mod truth;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;
use std::sync::Arc;

#[cfg(target_arch = "aarch64")]
pub use arm::PORTABLE;
#[cfg(target_arch = "x86_64")]
pub use x86::{AVX2, PORTABLE};
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub const PORTABLE: Option<Target> = None;

pub use code::Target;
use code::{Code, Rows};

use super::lanes::Lanes;
use super::sweep::{Surroundings, Sweep};
use crate::rule::Table;

/// The fewest rows that a sweep takes. Every sweep takes 16, 32, 48 or 64.
const FEWEST_ROWS: usize = 16;

/// The machine code for one generation of a rule, compiled once for each number of rows that a sweep takes.
#[derive(Clone)]
pub struct Native(Arc<[Code; 4]>);

impl Native {
    /// Compiles a rule. Returns `None` if its circuit would be too large to be worth it, or if the
    /// system forbids new code.
    pub fn new(target: &Target, table: &Table) -> Option<Self> {
        let circuit = synthesis::smallest_circuit(table, target.most_gates)?;
        let compile = |size: usize| Code::new(target, &circuit, size * FEWEST_ROWS / target.lanes);
        Some(Self(Arc::new([compile(1)?, compile(2)?, compile(3)?, compile(4)?])))
    }
}

impl Sweep for Native {
    #[inline(always)]
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        vectors: [V; COUNT],
        generations: Range<usize>,
        surroundings: &mut impl Surroundings<V>,
    ) -> [V; COUNT] {
        let mut first = Rows { above: vectors[0], vectors, below: vectors[0] };
        let mut second = first;
        let mut from = &mut first;
        let mut to = &mut second;
        for generation in generations {
            let [over, under] = surroundings.outside(generation % 2);
            from.above = from.vectors[COUNT - 1].previous_lane(over.cells);
            from.below = from.vectors[0].next_lane(under.cells);
            rules[generation % 2].0[COUNT * V::LANES / FEWEST_ROWS - 1].run(from, &mut to.vectors);
            surroundings.watch((generation + 1) % 2, [to.vectors[0], to.vectors[COUNT - 1]]);
            std::mem::swap(&mut from, &mut to);
        }
        from.vectors
    }
}
