//! Rebuilding a tree: in another store, or turned or flipped.

use ahash::AHashMap;

use super::layout::Layout;
use super::plane::Plane;
use super::square::Square;
use super::stack::with_stack;
use super::store::{Arena, Builder, Id};
use super::symmetry::{turned_byte_leaf, turned_leaf, turned_quad};
use crate::error::Result;
use crate::geom::{Level, Orientation};

struct Copier<'from, 'to> {
    from: Arena<'from>,
    layout: Layout,
    orientation: Orientation,
    copies: AHashMap<Id<'from>, Id<'to>>,
}

impl<'from, 'to> Copier<'from, 'to> {
    fn copy(&mut self, builder: &mut Builder<'to>, id: Id<'from>, level: Level) -> Result<Id<'to>> {
        if id.is_empty() {
            return Ok(Id::EMPTY);
        }
        if let Some(&copy) = self.copies.get(&id) {
            return Ok(copy);
        }
        let copy = if level == self.layout.leaf_level() {
            self.copy_leaf(builder, id)?
        } else {
            let mut children = [Id::EMPTY; 4];
            for (copy, child) in children.iter_mut().zip(self.from.children(id)) {
                *copy = self.copy(builder, child, level - 1)?;
            }
            builder.node(turned_quad(self.orientation, children))?
        };
        self.copies.insert(id, copy);
        Ok(copy)
    }

    fn copy_leaf(&self, builder: &mut Builder<'to>, id: Id<'from>) -> Result<Id<'to>> {
        match self.layout {
            Layout::Bits => builder.leaf(&turned_leaf(self.orientation, *self.from.leaf(id))),
            Layout::Bytes => builder.byte_leaf(&turned_byte_leaf(self.orientation, self.from.byte_leaf(id))),
        }
    }
}

impl Plane {
    fn rebuilt<'s>(&self, builder: &mut Builder<'s>, orientation: Orientation) -> Result<Square<'s>> {
        let id = self.read(|from, root| {
            let mut copier = Copier { from, layout: root.layout, orientation, copies: AHashMap::new() };
            with_stack(root.level, || copier.copy(builder, root.id, root.level))
        })?;
        let rect = orientation.apply_to_rect(&self.rect());
        Ok(Square { id, level: self.level(), origin: rect.first(), layout: self.layout() })
    }

    /// Returns the root as a square of the builder's store. A pattern from another store is copied in.
    pub fn square_in<'s>(&self, builder: &mut Builder<'s>) -> Result<Square<'s>> {
        match self.own_square(builder) {
            Some(square) => Ok(square),
            None => self.rebuilt(builder, Orientation::SAME),
        }
    }

    /// Returns this tree in the builder's store, copying it there if need be.
    pub fn copied_to(&self, builder: &mut Builder) -> Result<Self> {
        Ok(self.square_in(builder)?.pinned(builder))
    }

    /// Returns this tree turned or flipped about the cell (0, 0).
    pub fn transformed(&self, builder: &mut Builder, orientation: Orientation) -> Result<Self> {
        assert!(Orientation::ALL.contains(&orientation), "a tree is made of squares");
        self.rebuilt(builder, orientation)?.into_plane(builder)
    }
}
