//! A tree with a place on the plane.

use std::sync::Arc;

use super::layout::Layout;
use super::square::{LOWEST_ROOT, Square, square_rect};
use super::store::{Arena, Builder, Id, Key, Root, Store};
use crate::error::Result;
use crate::geom::{Bounds, Cell, Level, Point, Rect, pow2};

/// A whole pattern: one pinned square, and nothing outside it. It never changes, and is cheap to clone.
///
/// The origin is free, so moving a pattern costs nothing, and a tree is only as deep as its pattern is
/// wide, however far away that is.
#[derive(Clone)]
pub struct Plane {
    root: Root,
    level: Level,
    origin: Point,
    layout: Layout,
}

impl<'s> Square<'s> {
    /// Pins the smallest square on this one's grid that still holds every live cell.
    pub fn into_plane(self, builder: &mut Builder<'s>) -> Result<Plane> {
        Ok(self.trimmed(builder)?.pinned(builder))
    }

    /// Pins this square as it is, however much empty space it has. A leaf may be pinned only to be drawn.
    pub fn pinned(self, builder: &Builder<'s>) -> Plane {
        Plane { root: builder.pin(self.id), level: self.level, origin: self.origin, layout: self.layout }
    }
}

impl Plane {
    pub fn empty(store: &Arc<Store>) -> Self {
        Self { root: store.empty_root(), level: LOWEST_ROOT, origin: Point::default(), layout: Layout::Bits }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The root is 2 to this power cells wide.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The root's top-left cell.
    pub fn origin(&self) -> &Point {
        &self.origin
    }

    /// The cells that the root covers.
    pub fn rect(&self) -> Rect {
        square_rect(&self.origin, self.level)
    }

    pub fn key(&self) -> Key {
        self.root.key()
    }

    pub fn store(&self) -> &Arc<Store> {
        self.root.store()
    }

    pub fn is_empty(&self) -> bool {
        self.root.read(|_, id| id.is_empty())
    }

    /// Calls `read` with the arena and the root. It takes no lock, so any thread may do this at any time.
    pub fn read<T>(&self, read: impl for<'s> FnOnce(Arena<'s>, Square<'s>) -> T) -> T {
        self.root.read(|arena, id| read(arena, self.square(id)))
    }

    fn square<'s>(&self, root: Id<'s>) -> Square<'s> {
        Square { id: root, level: self.level, origin: self.origin.clone(), layout: self.layout }
    }

    /// The root, if it is in the builder's store.
    pub(super) fn own_square<'s>(&self, builder: &Builder<'s>) -> Option<Square<'s>> {
        Some(self.square(builder.id_of(&self.root)?))
    }

    /// Whether this and `other` are the same tree in the same place. Trees that differ may still have equal cells, cut
    /// up differently.
    pub fn is_same_tree(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.store(), other.store()) && self.key() == other.key() && self.origin == other.origin
    }

    pub fn moved(&self, by: &Point) -> Self {
        Self { origin: &self.origin + by, ..self.clone() }
    }

    /// Returns this tree's own square of `level` that holds `cell`. If the root is of a lower level, that level is used
    /// instead. It takes no lock.
    pub fn part_at(&self, cell: &Point, level: Level) -> Self {
        let level = level.min(self.level);
        let root = self.root.descendant(|arena, id| self.square(id).quad_at(arena, cell, level)[0]);
        Self { root, level, origin: self.read(|_, whole| whole.corner_at(cell, level)), layout: self.layout }
    }

    /// Some of this tree's own squares, which have all the cells of an area and not many more. It takes no lock.
    pub fn parts_over(&self, area: &Rect) -> Vec<Self> {
        /// The area is at most 2 to this power squares wide.
        const SQUARES_LOG2: Level = 2;
        let level = (area.longer_side().bits() as Level).saturating_sub(SQUARES_LOG2).max(LOWEST_ROOT);
        if level >= self.level {
            return vec![self.clone()];
        }
        let steps = Bounds { first: Cell::default(), last: Cell::new(1 << SQUARES_LOG2, 1 << SQUARES_LOG2) };
        let part = |step: Cell| self.part_at(&(&area.first() + &step.point().times(&pow2(level))), level);
        steps.cells().map(part).filter(|part| !part.is_empty() && part.rect().overlaps(area)).collect()
    }

    pub fn state_at(&self, cell: &Point) -> u8 {
        let leaf_level = self.layout.leaf_level();
        self.read(|arena, whole| {
            let leaf = whole.quad_at(arena, cell, leaf_level)[0];
            let within = cell - &whole.corner_at(cell, leaf_level);
            let [x, y] = [within.x, within.y].map(|at| usize::try_from(at).unwrap_or_default());
            self.layout.state(arena, leaf, x, y)
        })
    }
}
