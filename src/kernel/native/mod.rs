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

use super::lanes::Lanes;
use super::sweep::Sweep;
use crate::rule::Table;
use code::{Code, Rows};

/// One generation of a rule, for each of the two numbers of rows that a sweep takes.
#[derive(Clone)]
pub struct Native {
    of_64_rows: Arc<Code>,
    of_48_rows: Arc<Code>,
}

impl Native {
    /// `None` if the circuit would be too large to be worth it, or the system forbids new code.
    pub fn new(target: &Target, table: &Table) -> Option<Self> {
        let circuit = synthesis::smallest_circuit(table, target.most_gates)?;
        let compile = |rows: usize| Code::new(target, &circuit, rows / target.lanes).map(Arc::new);
        Some(Self { of_64_rows: compile(64)?, of_48_rows: compile(48)? })
    }
}

impl Sweep for Native {
    #[inline(always)]
    fn advance_vectors<V: Lanes, const COUNT: usize>(
        rules: [&Self; 2],
        vectors: [V; COUNT],
        generations: Range<usize>,
    ) -> [V; COUNT] {
        let mut first = Rows { above: vectors[0], vectors, below: vectors[0] };
        let mut second = first;
        let mut from = &mut first;
        let mut to = &mut second;
        for generation in generations {
            let rule = rules[generation % 2];
            let code = if COUNT * V::LANES == 64 { &rule.of_64_rows } else { &rule.of_48_rows };
            from.above = from.vectors[COUNT - 1].previous_lane(from.vectors[COUNT - 1]);
            from.below = from.vectors[0].next_lane(from.vectors[0]);
            code.run(from, &mut to.vectors);
            std::mem::swap(&mut from, &mut to);
        }
        from.vectors
    }
}
