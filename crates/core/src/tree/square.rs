//! A node or a leaf, with its size and its place.

use num_bigint::{BigInt, BigUint};

use super::layout::Layout;
use super::leaf::LEAF_LEVEL;
use super::store::{Arena, Builder, Id, Quad, quad_at};
use crate::error::Result;
use crate::geom::{Level, Point, Rect, pow2};

/// The lowest level of a pattern's root, which is always a node and never a leaf, in either layout.
pub(super) const LOWEST_ROOT: Level = LEAF_LEVEL + 1;

/// A square somewhere on the plane. It lasts only for the scope `'s`; a `Plane` keeps one for longer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Square<'s> {
    pub id: Id<'s>,
    pub level: Level,
    /// The square's top-left cell.
    pub origin: Point,
    pub layout: Layout,
}

/// The corner of the square in column `x` and row `y` of a grid of squares of `level`.
fn corner(x: usize, y: usize, level: Level) -> Point {
    Point::new(BigInt::from(x) << level, BigInt::from(y) << level)
}

/// The cells that a square of `level` covers.
pub(super) fn square_rect(origin: &Point, level: Level) -> Rect {
    Rect::new(origin.clone(), pow2::<BigUint>(level), pow2::<BigUint>(level))
}

/// The lowest level that a root can have and be `side` cells wide.
pub(super) fn level_for(side: &BigUint) -> Level {
    ((side - 1u8).bits() as Level).max(LOWEST_ROOT)
}

impl<'s> Square<'s> {
    pub fn rect(&self) -> Rect {
        square_rect(&self.origin, self.level)
    }

    /// The child in one quadrant.
    pub fn child(&self, arena: Arena<'s>, quadrant: usize) -> Self {
        let level = self.level - 1;
        let origin = &self.origin + &corner(quadrant % 2, quadrant / 2, level);
        Self { id: arena.children(self.id)[quadrant], level, origin, layout: self.layout }
    }

    /// The square of twice the width that has this one in its north-west.
    pub(super) fn doubled(self, builder: &mut Builder<'s>) -> Result<Self> {
        let id = builder.node([self.id, Id::EMPTY, Id::EMPTY, Id::EMPTY])?;
        Ok(Self { id, level: self.level + 1, ..self })
    }

    /// The square of a higher level that has this one, a node, at its centre.
    pub fn padded(self, builder: &mut Builder<'s>, level: Level) -> Result<Self> {
        if level <= self.level {
            return Ok(self);
        }
        let mut quad = builder.arena().children(self.id);
        for _ in self.level..level {
            for (quadrant, id) in quad.iter_mut().enumerate() {
                // Each quarter goes in the corner of a larger one that is nearest to the centre.
                let mut children = [Id::EMPTY; 4];
                children[3 - quadrant] = *id;
                *id = builder.node(children)?;
            }
        }
        let margin = &Point::diagonal(level - 1) - &Point::diagonal(self.level - 1);
        Ok(Self { id: builder.node(quad)?, level, origin: &self.origin - &margin, ..self })
    }

    /// The smallest node on this square's grid that still holds every live cell.
    pub(super) fn trimmed(mut self, builder: &mut Builder<'s>) -> Result<Self> {
        if self.id.is_empty() {
            return Ok(Self { id: Id::EMPTY, level: LOWEST_ROOT, origin: Point::default(), ..self });
        }
        while self.level < LOWEST_ROOT {
            self = self.doubled(builder)?;
        }
        let arena = builder.arena();
        while self.level > LOWEST_ROOT {
            let grid = arena.sixteen(arena.children(self.id));
            let Some((x, y)) = occupied_half(&grid) else { break };
            self.level -= 1;
            self.id = builder.node(quad_at(&grid, x, y))?;
            self.origin = &self.origin + &corner(x, y, self.level - 1);
        }
        Ok(self)
    }

    /// Returns this tree's square of `level` that holds `cell`, and its neighbours to the east, south and south-east.
    /// `level` may not be above this square's.
    pub fn quad_at(&self, arena: Arena<'s>, cell: &Point, level: Level) -> Quad<'s> {
        // Count from the corner of a quad that has this square in its south-east, so that nothing is negative.
        let offset = &(cell - &self.origin) + &Point::diagonal(self.level);
        let in_quad = |at: BigInt| at.to_biguint().filter(|at| at.bits() <= u64::from(self.level) + 1);
        let (Some(x), Some(y)) = (in_quad(offset.x), in_quad(offset.y)) else { return [Id::EMPTY; 4] };
        let starts_west = !x.bit(self.level.into());
        let starts_north = !y.bit(self.level.into());
        let mut quad = [Id::EMPTY; 4];
        quad[usize::from(starts_west) + 2 * usize::from(starts_north)] = self.id;
        for bit in (u64::from(level)..u64::from(self.level)).rev() {
            quad = quad_at(&arena.sixteen(quad), x.bit(bit).into(), y.bit(bit).into());
        }
        quad
    }

    /// Returns the four squares that [`quad_at`](Self::quad_at) finds, each with its place.
    pub fn squares_at(&self, arena: Arena<'s>, cell: &Point, level: Level) -> [Self; 4] {
        let quad = self.quad_at(arena, cell, level);
        let first = self.corner_at(cell, level);
        let layout = self.layout;
        std::array::from_fn(|i| Self {
            id: quad[i],
            level,
            origin: &first + &corner(i % 2, i / 2, level),
            layout,
        })
    }

    /// The top-left cell of this tree's square of `level` that holds `cell`.
    pub(super) fn corner_at(&self, cell: &Point, level: Level) -> Point {
        let offset = cell - &self.origin;
        &self.origin + &Point::new(offset.x >> level << level, offset.y >> level << level)
    }
}

/// The first column and row of a 2×2 part of the grid that has all its live cells, if there is one.
fn occupied_half(grid: &[[Id; 4]; 4]) -> Option<(usize, usize)> {
    let mut columns = 0u8;
    let mut rows = 0u8;
    for (y, row) in grid.iter().enumerate() {
        for (x, _) in row.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            columns |= 1 << x;
            rows |= 1 << y;
        }
    }
    // A child comes before the middle, because it is a node already.
    let first_of_pair = |used: u8| [0, 2, 1].into_iter().find(|first| used & !(0b11 << first) == 0);
    Some((first_of_pair(columns)?, first_of_pair(rows)?))
}
