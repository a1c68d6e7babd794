//! Rebuilding a tree: in another store, or turned or flipped.

use ahash::AHashMap;

use super::layout::Layout;
use super::plane::Plane;
use super::square::Square;
use super::stack::with_stack;
use super::store::{Arena, Builder, Id};
use super::symmetry::Symmetry;
use crate::error::Result;
use crate::geom::Level;

struct Copier<'from, 'to> {
    from: Arena<'from>,
    layout: Layout,
    symmetry: Option<Symmetry>,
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
            builder.node(self.symmetry.map_or(children, |symmetry| symmetry.apply_to_quad(children)))?
        };
        self.copies.insert(id, copy);
        Ok(copy)
    }

    fn copy_leaf(&self, builder: &mut Builder<'to>, id: Id<'from>) -> Result<Id<'to>> {
        match self.layout {
            Layout::Bits => {
                let leaf = *self.from.leaf(id);
                builder.leaf(&self.symmetry.map_or(leaf, |symmetry| symmetry.apply_to_leaf(leaf)))
            }
            Layout::Bytes => {
                let leaf = self.from.byte_leaf(id);
                builder.byte_leaf(&self.symmetry.map_or(*leaf, |symmetry| symmetry.apply_to_byte_leaf(leaf)))
            }
        }
    }
}

impl Plane {
    fn rebuilt<'s>(&self, builder: &mut Builder<'s>, symmetry: Option<Symmetry>) -> Result<Square<'s>> {
        let id = self.read(|from, root| {
            let mut copier = Copier { from, layout: root.layout, symmetry, copies: AHashMap::new() };
            with_stack(root.level, || copier.copy(builder, root.id, root.level))
        })?;
        let rect = symmetry.map_or_else(|| self.rect(), |symmetry| symmetry.apply_to_rect(&self.rect()));
        Ok(Square { id, level: self.level(), origin: rect.first(), layout: self.layout() })
    }

    /// The root, in the builder's store. A pattern from another store is copied in.
    pub fn square_in<'s>(&self, builder: &mut Builder<'s>) -> Result<Square<'s>> {
        match self.own_square(builder) {
            Some(square) => Ok(square),
            None => self.rebuilt(builder, None),
        }
    }

    /// Turned or flipped about the cell (0, 0).
    pub fn transformed(&self, builder: &mut Builder, symmetry: Symmetry) -> Result<Self> {
        self.rebuilt(builder, Some(symmetry))?.into_plane(builder)
    }
}
