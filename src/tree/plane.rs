//! A tree with a place on the plane.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::Signed;

use super::store::{Arena, Builder, Id, LEAF_LEVEL, Quad, Root, Store, quad_at};
use crate::error::Result;
use crate::geom::{Level, Point, pow2};

/// Roots are always nodes, never leaves.
const LOWEST_ROOT: Level = LEAF_LEVEL + 1;

/// A square somewhere on the plane. It does not keep its node from the collector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Square {
    pub id: Id,
    pub level: Level,
    /// Its top-left cell.
    pub origin: Point,
}

/// A whole pattern: one pinned square, and nothing outside it. It never changes, and is cheap to clone.
///
/// The origin is free, so moving a pattern costs nothing, and a tree is only as deep as its
/// pattern is wide, however far away that is.
#[derive(Clone)]
pub struct Plane {
    root: Root,
    pub level: Level,
    pub origin: Point,
}

impl Square {
    /// The square of twice the width that has this one in the given quadrant.
    pub(super) fn grown(&self, builder: &mut Builder, quadrant: usize) -> Result<Self> {
        let mut children = [Id::EMPTY; 4];
        children[quadrant] = self.id;
        let id = builder.node(children, self.level + 1)?;
        Ok(Self {
            id,
            level: self.level + 1,
            origin: &self.origin - &corner(quadrant % 2, quadrant / 2, self.level),
        })
    }

    /// The square of a higher level that has this one, a node, at its centre.
    pub fn padded(&self, builder: &mut Builder, level: Level) -> Result<Self> {
        if level <= self.level {
            return Ok(self.clone());
        }
        let mut quad = builder.arena().children(self.id);
        for child_level in self.level..level {
            for (quadrant, id) in quad.iter_mut().enumerate() {
                let mut children = [Id::EMPTY; 4];
                children[3 - quadrant] = *id;
                *id = builder.node(children, child_level)?;
            }
        }
        let margin = &Point::diagonal(level - 1) - &Point::diagonal(self.level - 1);
        Ok(Self { id: builder.node(quad, level)?, level, origin: &self.origin - &margin })
    }

    /// Pins the smallest square on this one's grid that still holds every live cell.
    pub fn into_plane(mut self, builder: &mut Builder) -> Result<Plane> {
        if self.id.is_empty() {
            return Ok(Plane {
                root: builder.pin(Id::EMPTY, LOWEST_ROOT),
                level: LOWEST_ROOT,
                origin: Point::default(),
            });
        }
        if self.level < LOWEST_ROOT {
            self = self.grown(builder, 0)?;
        }
        while self.level > LOWEST_ROOT {
            let grid = builder.arena().sixteen(builder.arena().children(self.id));
            let (mut columns, mut rows) = (0u8, 0u8);
            for (x, y) in (0..16).map(|i| (i % 4, i / 4)).filter(|&(x, y)| !grid[y][x].is_empty()) {
                (columns, rows) = (columns | 1 << x, rows | 1 << y);
            }
            let fit = |used: u8| [0, 2, 1].into_iter().find(|first| used & !(0b11 << first) == 0);
            let (Some(x), Some(y)) = (fit(columns), fit(rows)) else { break };
            self.level -= 1;
            self.id = builder.node(quad_at(&grid, x, y), self.level)?;
            self.origin = &self.origin + &corner(x, y, self.level - 1);
        }
        Ok(Plane::pinned(builder, self))
    }

    /// The child in one quadrant.
    pub fn child(&self, arena: &Arena, quadrant: usize) -> Self {
        let origin = &self.origin + &corner(quadrant % 2, quadrant / 2, self.level - 1);
        Self { id: arena.children(self.id)[quadrant], level: self.level - 1, origin }
    }
}

/// The corner of the square in column `x` and row `y` of a grid of squares of `level`.
fn corner(x: usize, y: usize, level: Level) -> Point {
    Point::new(BigInt::from(x) << level, BigInt::from(y) << level)
}

impl Plane {
    pub fn empty(store: &Arc<Store>) -> Self {
        Self { root: store.pin(Id::EMPTY, LOWEST_ROOT), level: LOWEST_ROOT, origin: Point::default() }
    }

    /// Pins a node as it is, however much empty space it has. A leaf may be pinned only to be drawn.
    pub fn pinned(builder: &Builder, Square { id, level, origin }: Square) -> Self {
        Self { root: builder.pin(id, level), level, origin }
    }

    /// Pins one of this tree's own nodes. This needs no builder.
    pub fn part(&self, Square { id, level, origin }: Square) -> Self {
        Self { root: self.store().pin(id, level), level, origin }
    }

    pub fn id(&self) -> Id {
        self.root.id()
    }

    pub fn store(&self) -> &Arc<Store> {
        self.root.store()
    }

    pub fn arena(&self) -> &Arena {
        self.root.arena()
    }

    pub fn is_empty(&self) -> bool {
        self.id().is_empty()
    }

    pub fn square(&self) -> Square {
        Square { id: self.id(), level: self.level, origin: self.origin.clone() }
    }

    /// Whether both are one tree in one place. Equal cells can also be cut up differently.
    pub fn is_same_tree(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.store(), other.store()) && self.id() == other.id() && self.origin == other.origin
    }

    pub fn moved(&self, by: &Point) -> Self {
        Self { origin: &self.origin + by, ..self.clone() }
    }

    /// Of the tree's squares of `level`, the one that holds `cell` and its neighbours to the east,
    /// south and south-east. `level` may not be above the root's. This takes no lock.
    pub fn quad_at(&self, cell: &Point, level: Level) -> Quad {
        let offset = cell - &self.origin;
        let side: BigInt = pow2(self.level);
        if offset.x.abs() > side || offset.y.abs() > side || offset.x == side || offset.y == side {
            return [Id::EMPTY; 4];
        }
        let mut quad = [Id::EMPTY; 4];
        quad[usize::from(offset.x.is_negative()) + 2 * usize::from(offset.y.is_negative())] = self.id();
        let (x, y) = ((offset.x + &side).into_parts().1, (offset.y + &side).into_parts().1);
        for bit in (u64::from(level)..u64::from(self.level)).rev() {
            quad = quad_at(&self.arena().sixteen(quad), x.bit(bit).into(), y.bit(bit).into());
        }
        quad
    }

    /// [`quad_at`](Self::quad_at), with each square's place.
    pub fn squares_at(&self, cell: &Point, level: Level) -> [Square; 4] {
        let (offset, quad) = (cell - &self.origin, self.quad_at(cell, level));
        let first = &self.origin + &Point::new(offset.x >> level << level, offset.y >> level << level);
        std::array::from_fn(|i| Square { id: quad[i], level, origin: &first + &corner(i % 2, i / 2, level) })
    }

    pub fn is_alive(&self, cell: &Point) -> bool {
        let leaf = self.arena().leaf(self.quad_at(cell, LEAF_LEVEL)[0]);
        let offset = cell - &self.origin;
        let within = |value: BigInt| usize::try_from(value & BigInt::from(31)).unwrap_or(0);
        leaf[within(offset.y)] >> within(offset.x) & 1 == 1
    }
}
