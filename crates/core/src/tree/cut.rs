//! Cutting a square out of a tree at any place, which is what shifts a pattern onto another's grid.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};

use super::layout::Layout;
use super::plane::Plane;
use super::square::{Square, level_for};
use super::stack::with_stack;
use super::store::{Builder, Id, Quad, quad_at};
use super::{byte_leaf, leaf};
use crate::error::Result;
use crate::geom::{Level, Point, Rect, pow2};

/// Cuts a square out of four of its own size, at one offset from the corner of the first.
struct Cutter<'s> {
    layout: Layout,
    x: BigUint,
    y: BigUint,
    /// Up to this level the offset is a whole number of squares, so there is nothing to cut.
    aligned_level: u64,
    known: AHashMap<Quad<'s>, Id<'s>>,
}

impl<'s> Cutter<'s> {
    fn cut(&mut self, builder: &mut Builder<'s>, quad: Quad<'s>, level: Level) -> Result<Id<'s>> {
        if u64::from(level) <= self.aligned_level || quad == [Id::EMPTY; 4] {
            return Ok(quad[0]);
        }
        if let Some(&id) = self.known.get(&quad) {
            return Ok(id);
        }
        let arena = builder.arena();
        let id = if level == self.layout.leaf_level() {
            let within_leaf = |offset: &BigUint| offset.iter_u32_digits().next().unwrap_or(0) % (1 << level);
            let [x, y] = [&self.x, &self.y].map(|offset| within_leaf(offset) as usize);
            match self.layout {
                Layout::Bits => builder.leaf(&leaf::cut_from(quad.map(|id| arena.leaf(id)), x, y))?,
                Layout::Bytes => {
                    builder.byte_leaf(&byte_leaf::cut_from(quad.map(|id| arena.byte_leaf(id)), x, y))?
                }
            }
        } else {
            // The offset's digit for this level says in which of the sixteen children the cut starts.
            let grid = arena.sixteen(quad);
            let [x, y] = [&self.x, &self.y].map(|offset| usize::from(offset.bit(u64::from(level - 1))));
            let mut children = [Id::EMPTY; 4];
            for (i, child) in children.iter_mut().enumerate() {
                *child = self.cut(builder, quad_at(&grid, x + i % 2, y + i / 2), level - 1)?;
            }
            builder.node(children)?
        };
        self.known.insert(quad, id);
        Ok(id)
    }
}

impl Plane {
    /// The square of `level` whose top-left cell is `origin`, wherever the tree's own grid lies.
    pub fn cut<'s>(&self, builder: &mut Builder<'s>, origin: &Point, level: Level) -> Result<Square<'s>> {
        let mut own = self.square_in(builder)?;
        while own.level < level {
            own = own.doubled(builder)?;
        }
        let quad = own.quad_at(builder.arena(), origin, level);
        let offset = origin - &own.origin;
        let within_square = pow2::<BigInt>(level) - 1;
        let [x, y] = [offset.x, offset.y].map(|offset| BigInt::into_parts(offset & &within_square).1);
        let aligned_level = (&x | &y).trailing_zeros().unwrap_or(u64::MAX);
        let mut cutter = Cutter { layout: own.layout, x, y, aligned_level, known: AHashMap::new() };
        let id = with_stack(level, || cutter.cut(builder, quad, level))?;
        Ok(Square { id, level, origin: origin.clone(), layout: own.layout })
    }

    /// The smallest tree that holds `area` and shares its top-left cell. Two patterns have the same
    /// shape exactly when these trees of their bounds have the same key.
    pub fn cut_around(&self, builder: &mut Builder, area: &Rect) -> Result<Self> {
        Ok(self.cut(builder, &area.first(), level_for(area.longer_side()))?.pinned(builder))
    }
}
