//! Reading a tree's cells one by one, for work that is small enough to list them.

use super::layout::Layout;
use super::plane::Plane;
use super::store::{Arena, Id};
use crate::geom::{Cell, Level, Rect};

/// Up to this level, a square that overlaps the area has all its places within an `i64` of the area's corner.
const HIGHEST_SMALL_LEVEL: Level = 61;

/// A walk over the cells of a tree that are not in state 0, and that lie from (0, 0) to before `size`.
pub struct CellWalk<'s, V> {
    pub arena: Arena<'s>,
    pub layout: Layout,
    pub size: Cell,
    pub visit: V,
}

impl<'s, V: FnMut(Cell, u8)> CellWalk<'s, V> {
    /// Visits the cells of one square, whose top-left cell is `corner`.
    pub fn square(&mut self, id: Id<'s>, level: Level, corner: Cell) {
        let Self { arena, layout, size, .. } = *self;
        let Cell { x: left, y: top } = corner;
        let side = 1 << level;
        if id.is_empty() || left + side <= 0 || top + side <= 0 || left >= size.x || top >= size.y {
            return;
        }
        if level > layout.leaf_level() {
            for (quadrant, child) in (0..).zip(arena.children(id)) {
                self.square(child, level - 1, corner + Cell::new(quadrant % 2, quadrant / 2) * (side / 2));
            }
            return;
        }
        for y in (-top).max(0)..side.min(size.y - top) {
            let mut candidates =
                if layout == Layout::Bits { arena.leaf(id)[y as usize] } else { u8::MAX.into() };
            while candidates != 0 {
                let x = i64::from(candidates.trailing_zeros());
                candidates &= candidates - 1;
                let state = layout.state(arena, id, x as usize, y as usize);
                if state != 0 && (0..size.x).contains(&(left + x)) {
                    (self.visit)(corner + Cell::new(x, y), state);
                }
            }
        }
    }
}

impl Plane {
    /// The cells of an area that are not in state 0, in reading order, counted as by [`each_cell_in`](Self::each_cell_in).
    pub fn states_in(&self, area: &Rect) -> Vec<(Cell, u8)> {
        let mut cells = Vec::new();
        self.each_cell_in(area, |cell, state| cells.push((cell, state)));
        cells.sort_unstable();
        cells
    }

    /// Calls `visit`, in no particular order, with the place and the state of each cell of `area` that is not in
    /// state 0. Places are counted from the corner of the area, whose sides are below 2^61. It takes no lock.
    pub fn each_cell_in(&self, area: &Rect, visit: impl FnMut(Cell, u8)) {
        let size = Cell::of_point(&area.size()).expect("the area is small");
        self.read(|arena, root| {
            let mut walk = CellWalk { arena, layout: root.layout, size, visit };
            let mut open = vec![root];
            while let Some(square) = open.pop() {
                if square.id.is_empty() || !square.rect().overlaps(area) {
                    continue;
                }
                if square.level > HIGHEST_SMALL_LEVEL {
                    open.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
                    continue;
                }
                let corner = Cell::of_point(&(&square.origin - &area.first())).expect("the square is near");
                walk.square(square.id, square.level, corner);
            }
        });
    }
}
