//! Reading a tree's cells one by one, for work that is small enough to list them.

use num_traits::ToPrimitive;

use super::layout::Layout;
use super::plane::Plane;
use super::store::{Arena, Id};
use crate::geom::{Level, Rect};

/// Up to this level, a square that overlaps the area has all its places within an `i64` of the area's corner.
const HIGHEST_SMALL_LEVEL: Level = 61;

/// Calls `visit` with each cell of a square that is not in state 0 and that lies from (0, 0) to before `ends`.
pub fn each_cell<'s>(
    (arena, layout): (Arena<'s>, Layout),
    (id, level): (Id<'s>, Level),
    [left, top]: [i64; 2],
    ends: [i64; 2],
    visit: &mut impl FnMut([i64; 2], u8),
) {
    let side = 1 << level;
    if id.is_empty() || left + side <= 0 || top + side <= 0 || left >= ends[0] || top >= ends[1] {
        return;
    }
    if level > layout.leaf_level() {
        for (quadrant, child) in (0..).zip(arena.children(id)) {
            let corner = [left + quadrant % 2 * side / 2, top + quadrant / 2 * side / 2];
            each_cell((arena, layout), (child, level - 1), corner, ends, visit);
        }
        return;
    }
    for y in (-top).max(0)..side.min(ends[1] - top) {
        let mut candidates = if layout == Layout::Bits { arena.leaf(id)[y as usize] } else { u8::MAX.into() };
        while candidates != 0 {
            let x = i64::from(candidates.trailing_zeros());
            candidates &= candidates - 1;
            let state = layout.state(arena, id, x as usize, y as usize);
            if state != 0 && (0..ends[0]).contains(&(left + x)) {
                visit([left + x, top + y], state);
            }
        }
    }
}

impl Plane {
    /// Calls `visit`, in no particular order, with the place and the state of each cell of `area` that is not in
    /// state 0. Places are counted from the corner of the area, whose sides are below 2^61. It takes no lock.
    pub fn each_cell_in(&self, area: &Rect, mut visit: impl FnMut([i64; 2], u8)) {
        let ends = [&area.width, &area.height].map(|side| side.to_i64().expect("the area is small"));
        self.read(|arena, root| {
            let mut open = vec![root];
            while let Some(square) = open.pop() {
                if square.id.is_empty() || !square.rect().overlaps(area) {
                    continue;
                }
                if square.level > HIGHEST_SMALL_LEVEL {
                    open.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
                    continue;
                }
                let corner = &square.origin - &area.first();
                let corner = [corner.x, corner.y].map(|at| at.to_i64().expect("the square is near"));
                each_cell((arena, square.layout), (square.id, square.level), corner, ends, &mut visit);
            }
        });
    }
}
