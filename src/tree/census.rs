//! Population and bounds. Reading only, so any thread may ask.

use std::sync::atomic::Ordering::Relaxed;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;

use super::plane::Plane;
use super::store::{Arena, Id, LEAF_LEVEL, each};
use super::with_stack;
use crate::geom::{Level, Point, Rect};

/// A population in 32 bits: exact below 2^31, and above that a float with 15 bits of exponent.
/// Tallies sort as their populations do, and only an empty square's is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tally(pub u32);

const ROUNDED: u32 = 1 << 31;

impl Tally {
    pub fn exact(self) -> Option<u32> {
        (self.0 < ROUNDED).then_some(self.0)
    }

    /// The population as `mantissa` × 2^`exponent`.
    fn parts(self) -> (f64, i32) {
        match self.exact() {
            Some(count) => (f64::from(count), 0),
            None => (1.0 + f64::from(self.0 & 0xffff) / 65536.0, ((self.0 - ROUNDED) >> 16) as i32),
        }
    }

    /// This population divided by one that is no smaller.
    pub fn share_of(self, whole: Self) -> f64 {
        let ((part, part_exponent), (whole, exponent)) = (self.parts(), whole.parts());
        part / whole * 2f64.powi(part_exponent - exponent)
    }

    fn sum(parts: [Self; 4]) -> Self {
        let total: u64 = parts.iter().map(|part| u64::from(part.0)).sum();
        if total < u64::from(ROUNDED) {
            return Self(total as u32);
        }
        let largest = parts.into_iter().max().unwrap_or_default();
        let (mantissa, exponent) = largest.parts();
        let bits = (mantissa * parts.iter().map(|part| part.share_of(largest)).sum::<f64>()).to_bits();
        let exponent = (exponent + (bits >> 52) as i32 - 1023) as u32;
        Self(ROUNDED | exponent << 16 | (bits >> 36) as u32 & 0xffff)
    }
}

/// What is reported of a pattern after each step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

impl Arena {
    /// A square's population, which its node then remembers. Call it under [`with_stack`].
    #[inline]
    pub fn tally(&self, id: Id, level: Level) -> Tally {
        if level == LEAF_LEVEL {
            let words: [u64; 16] = bytemuck::cast(*self.leaf(id));
            return Tally(words.iter().map(|word| word.count_ones()).sum());
        }
        match self.node(id).tally.load(Relaxed) {
            0 if !id.is_empty() => self.count(id, level),
            known => Tally(known),
        }
    }

    fn count(&self, id: Id, level: Level) -> Tally {
        let children = self.children(id);
        children.iter().for_each(|child| self.prefetch_leaf(*child));
        let tally = Tally::sum(each(&children, |child| self.tally(*child, level - 1)));
        self.node(id).tally.store(tally.0, Relaxed);
        tally
    }

    pub fn population(&self, id: Id, level: Level) -> BigUint {
        with_stack(level, || self.exact_population(id, level, &mut AHashMap::new()))
    }

    fn exact_population(&self, id: Id, level: Level, known: &mut AHashMap<Id, BigUint>) -> BigUint {
        if let Some(count) = self.tally(id, level).exact() {
            return count.into();
        }
        if let Some(count) = known.get(&id) {
            return count.clone();
        }
        let count: BigUint =
            self.children(id).iter().map(|child| self.exact_population(*child, level - 1, known)).sum();
        known.insert(id, count.clone());
        count
    }
}

impl Plane {
    pub fn population(&self) -> BigUint {
        self.arena().population(self.id(), self.level)
    }

    pub fn census(&self) -> Census {
        Census { population: self.population(), bounds: self.bounds() }
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let corner = |far| &self.origin + &Point::new(self.extreme(false, far), self.extreme(true, far));
        Some(Rect::spanning(&corner(false), &corner(true)))
    }

    /// The first or last live column or row, from the origin. It follows, level by level, the
    /// distinct squares that might hold it.
    fn extreme(&self, vertical: bool, far: bool) -> BigUint {
        let halves = if vertical { [[0, 1], [2, 3]] } else { [[0, 2], [1, 3]] };
        let (mut front, mut next) = (Vec::with_capacity(32), Vec::with_capacity(32));
        front.push(self.id());
        let mut position = BigUint::default();
        for level in (LEAF_LEVEL..self.level).rev() {
            for second in [far, !far] {
                for &id in &front {
                    let children = self.arena().children(id);
                    next.extend(
                        halves[usize::from(second)].iter().map(|&i| children[i]).filter(|id| !id.is_empty()),
                    );
                }
                if !next.is_empty() {
                    position.set_bit(level.into(), second);
                    break;
                }
            }
            if next.len() > 16 {
                next.sort_unstable();
                next.dedup();
            }
            std::mem::swap(&mut front, &mut next);
            next.clear();
        }
        let used = front.iter().fold(0, |used, id| used | occupied(self.arena().leaf(*id), vertical));
        position + if far { 31 - used.leading_zeros() } else { used.trailing_zeros() }
    }

    /// How many leaves are not empty, counting repeats, or `None` if more than `most`.
    pub fn count_leaves(&self, most: usize) -> Option<usize> {
        let (mut count, mut stack) = (0, vec![(self.id(), self.level)]);
        while let Some((id, level)) = stack.pop().filter(|_| count <= most) {
            let children = self.arena().children(id).into_iter().filter(|child| !child.is_empty());
            if level == LEAF_LEVEL + 1 {
                count += children.count();
            } else {
                stack.extend(children.map(|child| (child, level - 1)));
            }
        }
        (count <= most).then_some(count)
    }

    /// How many distinct nodes and leaves the tree has.
    pub fn count_distinct(&self) -> (usize, usize) {
        let (mut nodes, mut squares) = (0, AHashSet::from_iter([self.id()]));
        for _ in LEAF_LEVEL..self.level {
            squares.remove(&Id::EMPTY);
            nodes += squares.len();
            squares = squares.iter().flat_map(|id| self.arena().children(*id)).collect();
        }
        squares.remove(&Id::EMPTY);
        (nodes, squares.len())
    }
}

/// A bit for each row, or for each column, that has a live cell.
pub fn occupied(leaf: &crate::kernel::Leaf, rows: bool) -> u32 {
    if rows {
        leaf.iter().enumerate().fold(0, |used, (y, row)| used | u32::from(*row != 0) << y)
    } else {
        leaf.iter().fold(0, |used, row| used | row)
    }
}
