//! A tree's live cells as runs in reading order, for the formats that are written row by row.
//!
//! A *strip* is a row of squares of one level. The root is a strip of one square, and each strip
//! splits into a north and a south strip of the level below, down to the leaves. Empty squares are
//! left out and equal neighbours are held once, so a long run costs no more than a short one.

use std::ops::Range;

use super::limits::too_large_for;
use crate::control::Control;
use crate::error::Result;
use crate::geom::Level;
use crate::tree::byte_leaf::BYTE_LEAF_SIDE;
use crate::tree::{Arena, Id, LEAF_LEVEL, Layout, Plane, Run};

/// The most unlike squares side by side in one strip, which is held in memory whole.
const WIDEST_STRIP: usize = 1 << 23;
const LEAF_SIDE: u128 = 1 << LEAF_LEVEL;

/// A run of cells in one state other than 0, and the way to it from the end of the one before.
pub struct LiveRun {
    /// How many rows below the previous run this one is. If it is not 0, `dead` counts from the left edge of the
    /// pattern's bounds.
    pub rows_down: u128,
    /// How many dead cells come before the run.
    pub dead: u128,
    pub live: u128,
    pub state: u8,
}

/// Calls `visit` with each run of live cells, in reading order. The pattern's sides must be no longer than
/// [`LONGEST_RUN`](super::limits::LONGEST_RUN).
pub fn each_live_run(
    plane: &Plane,
    control: &Control,
    visit: impl FnMut(LiveRun) -> Result<()>,
) -> Result<()> {
    let Some(bounds) = plane.bounds() else { return Ok(()) };
    let corner = &bounds.first() - plane.origin();
    let left = u128::try_from(corner.x).unwrap_or_default();
    let top = u128::try_from(corner.y).unwrap_or_default();
    plane.read(|arena, root| {
        let mut walk = Walk { arena, layout: root.layout, control, visit, state: 1, left, x: left, y: top };
        walk.strip(&[Run { start: 0, end: 1, value: root.id }], root.level, 0)
    })
}

/// A walk through a tree that visits its runs. Its positions are in cells from the root's top-left corner.
struct Walk<'a, 's, F> {
    arena: Arena<'s>,
    control: &'a Control,
    visit: F,
    layout: Layout,
    /// The state of the cells in the run that is open.
    state: u8,
    /// The left edge of the pattern's bounds.
    left: u128,
    /// The column just past the last run that was visited.
    x: u128,
    y: u128,
}

impl<'s, F: FnMut(LiveRun) -> Result<()>> Walk<'_, 's, F> {
    fn strip(&mut self, squares: &[Run<Id<'s>>], level: Level, top: u128) -> Result<()> {
        self.control.check()?;
        if level == self.layout.leaf_level() {
            for row in 0..1 << level {
                match self.layout {
                    Layout::Bits => self.row(squares, row, top + row as u128)?,
                    Layout::Bytes => self.row_of_states(squares, row, top + row as u128)?,
                }
            }
            return Ok(());
        }
        for half in 0..2 {
            let children = self.half_strip(squares, half)?;
            if !children.is_empty() {
                let rows_above = (half as u128) << (level - 1);
                self.strip(&children, level - 1, top + rows_above)?;
            }
        }
        Ok(())
    }

    /// The strip of the squares' north children if `half` is 0, and of their south children if it is 1.
    fn half_strip(&self, squares: &[Run<Id<'s>>], half: usize) -> Result<Vec<Run<Id<'s>>>> {
        let mut children = Vec::new();
        for run in squares {
            let quarters = self.arena.children(run.value);
            let west = quarters[half * 2];
            let east = quarters[half * 2 + 1];
            if west == east {
                Run { start: run.start * 2, end: run.end * 2, value: west }.append_to(&mut children);
                continue;
            }
            for column in run.start * 2..run.end * 2 {
                let value = if column % 2 == 0 { west } else { east };
                Run { start: column, end: column + 1, value }.append_to(&mut children);
                if children.len() > WIDEST_STRIP {
                    return Err(too_large_for("this format", "its rows have too many runs"));
                }
            }
        }
        Ok(children)
    }

    /// Visits the runs in one row of a strip of leaves.
    fn row(&mut self, leaves: &[Run<Id<'s>>], row: usize, y: u128) -> Result<()> {
        // The latest run, which may yet go on into the next leaf.
        let mut open = 0..0;
        for run in leaves {
            let cells = self.arena.leaf(run.value)[row];
            if cells == 0 {
                continue;
            }
            if cells == u32::MAX {
                self.extend(&mut open, run.start * LEAF_SIDE..run.end * LEAF_SIDE, y)?;
                continue;
            }
            for column in run.start..run.end {
                let leaf_x = column * LEAF_SIDE;
                // In 64 bits, so that all 32 can be shifted out.
                let mut unvisited = u64::from(cells);
                while unvisited != 0 {
                    let start = unvisited.trailing_zeros();
                    let end = start + (unvisited >> start).trailing_ones();
                    self.extend(&mut open, leaf_x + u128::from(start)..leaf_x + u128::from(end), y)?;
                    unvisited &= u64::MAX << end;
                }
            }
        }
        self.close(&open, y)
    }

    /// Visits the runs in one row of a strip of leaves of bytes.
    fn row_of_states(&mut self, leaves: &[Run<Id<'s>>], row: usize, y: u128) -> Result<()> {
        const SIDE: u128 = BYTE_LEAF_SIDE as u128;
        let mut open = 0..0;
        let mut add = |walk: &mut Self, cells: Range<u128>, state: u8| {
            if state != walk.state {
                walk.close(&std::mem::replace(&mut open, 0..0), y)?;
                walk.state = state;
            }
            if state == 0 { Ok(()) } else { walk.extend(&mut open, cells, y) }
        };
        for run in leaves {
            let states = self.arena.byte_leaf(run.value)[row].to_le_bytes();
            if states == [states[0]; BYTE_LEAF_SIDE] {
                add(self, run.start * SIDE..run.end * SIDE, states[0])?;
                continue;
            }
            for x in run.start * SIDE..run.end * SIDE {
                add(self, x..x + 1, states[(x % SIDE) as usize])?;
            }
        }
        self.close(&open, y)
    }

    /// Joins `cells` to the open run if they touch it. Otherwise closes that, and opens them in its place.
    fn extend(&mut self, open: &mut Range<u128>, cells: Range<u128>, y: u128) -> Result<()> {
        if open.end != cells.start {
            self.close(open, y)?;
            open.start = cells.start;
        }
        open.end = cells.end;
        Ok(())
    }

    fn close(&mut self, cells: &Range<u128>, y: u128) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        let rows_down = y - self.y;
        let from_x = if rows_down == 0 { self.x } else { self.left };
        self.x = cells.end;
        self.y = y;
        (self.visit)(LiveRun {
            rows_down,
            dead: cells.start - from_x,
            live: cells.end - cells.start,
            state: self.state,
        })
    }
}
