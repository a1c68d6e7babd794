//! A population in the 32 bits that a node has for it.

use super::layout::Layout;
use super::store::{Arena, Id, each};
use crate::geom::Level;

/// A population in 32 bits. It is exact below 2^31, and above that it is a float: the top bit, then 15 bits of
/// exponent, then 16 of fraction. Packed values sort as the populations do, and only an empty square's is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackedPopulation(pub u32);

const ROUNDED: u32 = 1 << 31;
const FRACTION_BITS: u32 = 16;
const FRACTION_MASK: u32 = (1 << FRACTION_BITS) - 1;
const F64_FRACTION_BITS: u32 = 52;
const F64_EXPONENT_BIAS: i32 = 1023;

impl PackedPopulation {
    /// A square's population, which its node then remembers. Call it under `with_stack`.
    #[inline]
    pub fn of<'s>(arena: Arena<'s>, id: Id<'s>, level: Level, layout: Layout) -> Self {
        if level == layout.leaf_level() {
            return Self(layout.population(arena, id));
        }
        match arena.remembered_population(id) {
            0 if !id.is_empty() => Self::count(arena, id, level, layout),
            known => Self(known),
        }
    }

    fn count<'s>(arena: Arena<'s>, id: Id<'s>, level: Level, layout: Layout) -> Self {
        let children = arena.children(id);
        for child in children {
            layout.prefetch(arena, child, level - 1);
        }
        let population = Self::sum(each(&children, |child| Self::of(arena, *child, level - 1, layout)));
        arena.remember_population(id, population.0);
        population
    }

    pub fn exact(self) -> Option<u32> {
        (self.0 < ROUNDED).then_some(self.0)
    }

    /// The population as a mantissa and the power of two that multiplies it.
    fn parts(self) -> (f64, i32) {
        if let Some(count) = self.exact() {
            return (f64::from(count), 0);
        }
        let fraction = f64::from(self.0 & FRACTION_MASK) / f64::from(1 << FRACTION_BITS);
        let exponent = (self.0 - ROUNDED) >> FRACTION_BITS;
        (1.0 + fraction, exponent as i32)
    }

    fn rounded(mantissa: f64, exponent: i32) -> Self {
        let bits = mantissa.to_bits();
        let own_exponent = (bits >> F64_FRACTION_BITS) as i32 - F64_EXPONENT_BIAS;
        let fraction = (bits >> (F64_FRACTION_BITS - FRACTION_BITS)) as u32 & FRACTION_MASK;
        Self(ROUNDED | ((exponent + own_exponent) as u32) << FRACTION_BITS | fraction)
    }

    pub fn log2(self) -> f64 {
        let (mantissa, exponent) = self.parts();
        mantissa.log2() + f64::from(exponent)
    }

    /// This population divided by one that is no smaller.
    pub fn share_of(self, whole: Self) -> f64 {
        let (part, part_exponent) = self.parts();
        let (whole, whole_exponent) = whole.parts();
        part / whole * 2f64.powi(part_exponent - whole_exponent)
    }

    fn sum(parts: [Self; 4]) -> Self {
        let total: u64 = parts.iter().map(|part| u64::from(part.0)).sum();
        if total < u64::from(ROUNDED) {
            return Self(total as u32);
        }
        let largest = parts.into_iter().max().unwrap_or_default();
        let multiple: f64 = parts.iter().map(|part| part.share_of(largest)).sum();
        let (mantissa, exponent) = largest.parts();
        Self::rounded(mantissa * multiple, exponent)
    }
}
