//! Population, bounds and the size of a tree. This only reads, so any thread may ask.

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;

use super::layout::Layout;
use super::leaf::Axis;
use super::packed_population::PackedPopulation;
use super::plane::Plane;
use super::square::Square;
use super::stack::with_stack;
use super::store::{Arena, Id, UNIT};
use crate::geom::{Level, Point, Rect};
use crate::kernel::Leaf;

/// A list of squares longer than this is worth sorting to drop its repeats.
const FEW_SQUARES: usize = 16;

/// What is reported of a pattern after each step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

/// How many different squares a tree has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TreeSize {
    pub nodes: usize,
    pub leaves: usize,
}

impl TreeSize {
    /// Measures several trees in one store, counting the squares that they share only once.
    pub fn of_all<'a>(planes: impl IntoIterator<Item = &'a Plane>) -> Self {
        let mut size = Self::default();
        let mut seen = AHashSet::new();
        for plane in planes {
            plane.read(|arena, root| {
                let mut open = vec![(root.id, root.level)];
                while let Some((id, level)) = open.pop() {
                    if id.is_empty() || !seen.insert(id.key()) {
                        continue;
                    }
                    if level == root.layout.leaf_level() {
                        size.leaves += 1;
                    } else {
                        size.nodes += 1;
                        open.extend(arena.children(id).map(|child| (child, level - 1)));
                    }
                }
            });
        }
        size
    }

    /// The most memory that the squares can take. It counts every leaf as one of bits, and a leaf of bytes is smaller.
    pub fn bytes(self) -> usize {
        self.nodes * UNIT + self.leaves * size_of::<Leaf>()
    }

    pub fn squares(self) -> usize {
        self.nodes + self.leaves
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}

impl Plane {
    pub fn population(&self) -> BigUint {
        self.read(|arena, root| {
            with_stack(root.level, || {
                exact_population(arena, root.id, root.level, root.layout, &mut AHashMap::new())
            })
        })
    }

    pub fn extent(&self) -> Extent {
        Extent { population: self.population(), bounds: self.bounds() }
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        self.read(|arena, root| {
            let corner = |end| {
                let [x, y] = Axis::BOTH.map(|axis| outermost(arena, &root, axis, end));
                &root.origin + &Point::new(x, y)
            };
            Some(Rect::spanning(&corner(End::First), &corner(End::Last)))
        })
    }

    /// How many squares of `counted_level` are not empty, counting repeats, or `None` if more than `most`.
    pub fn count_squares(&self, counted_level: Level, most: usize) -> Option<usize> {
        self.read(|arena, root| {
            let mut count = 0;
            let mut open = vec![(root.id, root.level)];
            while let Some((id, level)) = open.pop() {
                let children = arena.children(id).into_iter().filter(|child| !child.is_empty());
                if level <= counted_level + 1 {
                    count += children.count();
                } else {
                    open.extend(children.map(|child| (child, level - 1)));
                }
                if count > most {
                    return None;
                }
            }
            Some(count)
        })
    }

    pub fn tree_size(&self) -> TreeSize {
        TreeSize::of_all([self])
    }
}

/// Returns a square's exact population. A packed population is exact for all but the top of a huge tree, so only that
/// part needs big integers.
fn exact_population<'s>(
    arena: Arena<'s>,
    id: Id<'s>,
    level: Level,
    layout: Layout,
    known: &mut AHashMap<Id<'s>, BigUint>,
) -> BigUint {
    if let Some(count) = PackedPopulation::of(arena, id, level, layout).exact() {
        return count.into();
    }
    if let Some(count) = known.get(&id) {
        return count.clone();
    }
    let children = arena.children(id);
    let count: BigUint =
        children.iter().map(|child| exact_population(arena, *child, level - 1, layout, known)).sum();
    known.insert(id, count.clone());
    count
}

/// The first or last live column or row, counted from the root's corner.
///
/// It goes down a level at a time with the squares that lie furthest that way. If any of them has cells in
/// its outer half, those halves are the next candidates, and otherwise the inner ones. Each choice is one
/// binary digit of the answer.
fn outermost<'s>(arena: Arena<'s>, root: &Square<'s>, axis: Axis, end: End) -> BigUint {
    let quadrants_by_half = match axis {
        Axis::X => [[0, 2], [1, 3]],
        Axis::Y => [[0, 1], [2, 3]],
    };
    let outer_then_inner = if end == End::First { [0, 1] } else { [1, 0] };
    let mut candidates = Vec::with_capacity(2 * FEW_SQUARES);
    let mut next = Vec::with_capacity(2 * FEW_SQUARES);
    candidates.push(root.id);
    let mut position = BigUint::default();
    for level in (root.layout.leaf_level()..root.level).rev() {
        for half in outer_then_inner {
            for &id in &candidates {
                let children = arena.children(id);
                let in_half = quadrants_by_half[half].iter().map(|&quadrant| children[quadrant]);
                next.extend(in_half.filter(|id| !id.is_empty()));
            }
            if !next.is_empty() {
                position.set_bit(level.into(), half == 1);
                break;
            }
        }
        if next.len() > FEW_SQUARES {
            next.sort_unstable();
            next.dedup();
        }
        std::mem::swap(&mut candidates, &mut next);
        next.clear();
    }
    let used = candidates.iter().fold(0, |used, id| used | root.layout.occupied(arena, *id, axis));
    position + if end == End::First { used.trailing_zeros() } else { used.ilog2() }
}
