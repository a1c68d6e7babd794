//! Reading and writing single cells at the speed of an array.
//!
//! The parts of a tree that are touched are copied out as *patches*, and those that have changed are put back together.

use ahash::AHashMap;

use super::flat;
use super::layout::Layout;
use super::leaf::{LEAF_LEVEL, LEAF_SIDE};
use super::mix::Mix;
use super::plane::Plane;
use super::store::Builder;
use super::strips::Strips;
use crate::error::Result;
use crate::geom::{Point, Rect};

/// At this many patches the set counts as full. Putting this many back still takes only some milliseconds.
const MOST_PATCHES: usize = 4096;

struct Patch {
    /// The patch's column and row, counted in patches.
    place: [i64; 2],
    states: [u8; LEAF_SIDE * LEAF_SIDE],
    has_changed: bool,
}

/// The parts of one tree that have been copied out to be read or changed. Until [`clear`](Self::clear) is called, every
/// call must be given the same tree.
#[derive(Default)]
pub struct Patches {
    patches: Vec<Patch>,
    by_place: AHashMap<[i64; 2], usize>,
    /// The index of the patch that was last used.
    latest: usize,
}

fn index_within(x: i64, y: i64) -> usize {
    y as usize % LEAF_SIDE * LEAF_SIDE + x as usize % LEAF_SIDE
}

impl Patches {
    pub fn is_full(&self) -> bool {
        self.patches.len() >= MOST_PATCHES
    }

    pub fn clear(&mut self) {
        self.patches.clear();
        self.by_place.clear();
    }

    #[inline]
    fn patch(&mut self, plane: &Plane, x: i64, y: i64) -> &mut Patch {
        let place = [x >> LEAF_LEVEL, y >> LEAF_LEVEL];
        if self.patches.get(self.latest).is_none_or(|patch| patch.place != place) {
            self.latest = self.by_place.get(&place).copied().unwrap_or_else(|| self.copy_out(plane, place));
        }
        &mut self.patches[self.latest]
    }

    fn copy_out(&mut self, plane: &Plane, place: [i64; 2]) -> usize {
        let mut states = [0; LEAF_SIDE * LEAF_SIDE];
        if !plane.is_empty() {
            let area =
                Rect::new(Point::new(place[0] << LEAF_LEVEL, place[1] << LEAF_LEVEL), LEAF_SIDE, LEAF_SIDE);
            plane.each_cell_in(&area, |cell, state| states[index_within(cell.x, cell.y)] = state);
        }
        self.by_place.insert(place, self.patches.len());
        self.patches.push(Patch { place, states, has_changed: false });
        self.patches.len() - 1
    }

    #[inline]
    pub fn get(&mut self, plane: &Plane, x: i64, y: i64) -> u8 {
        self.patch(plane, x, y).states[index_within(x, y)]
    }

    /// Replaces the state of the cell (`x`, `y`) with `change(state)`.
    #[inline]
    pub fn change(&mut self, plane: &Plane, x: i64, y: i64, change: impl FnOnce(u8) -> u8) {
        let patch = self.patch(plane, x, y);
        let state = &mut patch.states[index_within(x, y)];
        let old = std::mem::replace(state, change(*state));
        patch.has_changed |= old != *state;
    }

    pub fn has_changes(&self) -> bool {
        self.patches.iter().any(|patch| patch.has_changed)
    }

    /// The tree with the changes in it.
    pub fn applied(&self, builder: &mut Builder, plane: &Plane, layout: Layout) -> Result<Plane> {
        let solid = builder.leaf(&[u32::MAX; LEAF_SIDE])?;
        let mut covered = Vec::new();
        let mut squares = Vec::new();
        for Patch { place, states, .. } in self.patches.iter().filter(|patch| patch.has_changed) {
            let square = match layout {
                Layout::Bytes => {
                    builder.write(|writer| flat::pack(&writer, states, LEAF_SIDE, LEAF_LEVEL))?
                }
                Layout::Bits => {
                    let bits = |row: &[u8]| {
                        row.iter().enumerate().fold(0, |bits, (x, state)| bits | u32::from(*state) << x)
                    };
                    builder.leaf(&std::array::from_fn(|y| bits(&states[y * LEAF_SIDE..][..LEAF_SIDE])))?
                }
            };
            covered.push((place.map(i128::from), solid));
            squares.push((place.map(i128::from), square));
        }
        let new = Strips::new(layout, LEAF_LEVEL).gather(builder, squares, &Point::default())?;
        if plane.is_empty() {
            return Ok(new);
        }
        let covered = Strips::new(Layout::Bits, LEAF_LEVEL).gather(builder, covered, &Point::default())?;
        plane.mixed(builder, Mix::Minus, &covered)?.mixed(builder, Mix::Or, &new)
    }
}
