//! Finding every copy of a small pattern, the *needle*, however it is turned or flipped.
//!
//! A copy has the needle's cells, and nothing else touching them. Whether a cell is part of one depends only on
//! the 3×3 squares around its own, if those are as large as the needle. So each distinct such group is searched once.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use num_bigint::BigUint;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Cell, Level, Orientation};
use crate::pattern::Pattern;
use crate::tree::{Arena, Builder, CellWalk, Id, LEAF_LEVEL, LEAF_SIDE, Layout, Plane, Square, with_stack};

const LONGEST_NEEDLE: u32 = 1000;
const MOST_NEEDLE_CELLS: u32 = 1 << 16;

/// A block of 3×3 squares, listed by rows. The middle one is being searched.
type Group<'s> = [Id<'s>; 9];

pub struct Found {
    /// The cells of all the copies.
    pub cells: Plane,
    pub count: BigUint,
}

/// The needle in one orientation, counted from its first live cell.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Image {
    /// Each cell with the state that it must have: the live ones first, since those rule most places out.
    checks: Vec<(Cell, u8)>,
    live: usize,
}

fn images_of(needle: &Plane) -> BTreeSet<Image> {
    let cells = needle.states_in(&needle.rect());
    let image = |orientation: Orientation| {
        let first = cells.iter().map(|(cell, _)| orientation.apply(*cell)).min().unwrap_or_default();
        let from_first = |&(cell, state): &(Cell, u8)| (orientation.apply(cell) - first, state);
        let live: BTreeMap<Cell, u8> = cells.iter().map(from_first).collect();
        let touching = live.keys().flat_map(|&cell| (0..9).map(move |i| cell + Cell::neighbour(i)));
        let dead: BTreeSet<Cell> = touching.filter(|cell| !live.contains_key(cell)).collect();
        Image {
            live: live.len(),
            checks: live.into_iter().chain(dead.into_iter().map(|cell| (cell, 0))).collect(),
        }
    };
    Orientation::ALL.into_iter().map(image).collect()
}

struct Search<'s> {
    layout: Layout,
    images: BTreeSet<Image>,
    /// No cell of an image is further than this from its first.
    margin: i64,
    /// The level at which groups are searched cell by cell.
    base: Level,
    known: AHashMap<Group<'s>, (Id<'s>, BigUint)>,
}

impl<'s> Search<'s> {
    /// The cells of copies that lie in the middle square, and how many copies have their first cell there.
    fn search(
        &mut self,
        builder: &mut Builder<'s>,
        group: Group<'s>,
        level: Level,
    ) -> Result<(Id<'s>, BigUint)> {
        if group[4].is_empty() {
            return Ok(Default::default());
        }
        if let Some(known) = self.known.get(&group) {
            return Ok(known.clone());
        }
        let arena = builder.arena();
        let found = if level == self.base {
            builder.control().check()?;
            let (cells, count) = self.search_cells(arena, &group);
            (square_of(builder, &cells, level)?, count.into())
        } else {
            let quarters = group.map(|id| arena.children(id));
            let among_children = |x: usize, y: usize| quarters[y / 2 * 3 + x / 2][y % 2 * 2 + x % 2];
            let mut children = [Id::EMPTY; 4];
            let mut count = BigUint::ZERO;
            for (quadrant, child) in children.iter_mut().enumerate() {
                let around = std::array::from_fn(|i| {
                    among_children(1 + quadrant % 2 + i % 3, 1 + quadrant / 2 + i / 3)
                });
                let (id, own_count) = self.search(builder, around, level - 1)?;
                *child = id;
                count += own_count;
            }
            (builder.node(children)?, count)
        };
        self.known.insert(group, found.clone());
        Ok(found)
    }

    /// Returns the state of a cell in a group. The cell is counted from the corner of the middle square.
    #[inline]
    fn state_at(&self, arena: Arena<'s>, group: &Group<'s>, Cell { x, y }: Cell) -> u8 {
        let mut id = group[(((y >> self.base) + 1) * 3 + (x >> self.base) + 1) as usize];
        let leaf_level = self.layout.leaf_level();
        for level in (leaf_level..self.base).rev() {
            id = arena.children(id)[((y >> level & 1) * 2 + (x >> level & 1)) as usize];
        }
        let within = (1 << leaf_level) - 1;
        self.layout.state(arena, id, (x & within) as usize, (y & within) as usize)
    }

    fn search_cells(&self, arena: Arena<'s>, group: &Group<'s>) -> (Vec<Cell>, u64) {
        let side = 1 << self.base;
        let is_within = |cell: Cell| cell >> self.base == Cell::default();
        let mut cells = Vec::new();
        let mut count = 0;
        // The cells are read from the corner of the reach.
        let margin = Cell::new(self.margin, self.margin);
        let try_at = |cell: Cell, _| {
            let first = cell - margin;
            for Image { checks, live } in &self.images {
                let placed = checks.iter().map(|&(offset, state)| (first + offset, state));
                if placed.clone().all(|(cell, state)| self.state_at(arena, group, cell) == state) {
                    count += u64::from(is_within(first));
                    cells.extend(placed.take(*live).map(|(cell, _)| cell).filter(|cell| is_within(*cell)));
                }
            }
        };
        let mut walk =
            CellWalk { arena, layout: self.layout, size: Cell::new(side, side) + margin * 2, visit: try_at };
        for (i, &id) in group.iter().enumerate() {
            walk.square(id, self.base, Cell::neighbour(i) * side + margin);
        }
        (cells, count)
    }
}

/// The square of bits that has these cells. Only the low digits of their places are looked at.
fn square_of<'s>(builder: &mut Builder<'s>, cells: &[Cell], level: Level) -> Result<Id<'s>> {
    if cells.is_empty() {
        return Ok(Id::EMPTY);
    }
    if level == LEAF_LEVEL {
        let mut leaf = [0; LEAF_SIDE];
        for &Cell { x, y } in cells {
            leaf[y as usize % LEAF_SIDE] |= 1 << (x as usize % LEAF_SIDE);
        }
        return builder.leaf(&leaf);
    }
    let mut children = [Id::EMPTY; 4];
    for (quadrant, child) in (0..).zip(&mut children) {
        let is_own = |Cell { x, y }: &Cell| (y >> (level - 1) & 1) * 2 + (x >> (level - 1) & 1) == quadrant;
        *child = square_of(builder, &cells.iter().copied().filter(is_own).collect::<Vec<_>>(), level - 1)?;
    }
    builder.node(children)
}

/// The copies of a needle's live cells among those of a pattern under the same rule.
pub fn find(pattern: &Pattern, needle: &Pattern, control: &Control) -> Result<Found> {
    let among = pattern.live_plane(control)?;
    let needle = needle.live_plane(control)?;
    among.store().build(control, |builder| find_cells(builder, &among, &needle))
}

fn find_cells(builder: &mut Builder, pattern: &Plane, needle: &Plane) -> Result<Found> {
    let bounds =
        needle.bounds().ok_or_else(|| Error::Invalid("there are no live cells to look for".into()))?;
    let is_small = needle.population() <= MOST_NEEDLE_CELLS.into();
    let (Ok(side @ ..=LONGEST_NEEDLE), true) = (u32::try_from(bounds.longer_side()), is_small) else {
        return Err(Error::Limit(
            "what is looked for can be at most 1,000 cells wide and have 65,536 live cells".into(),
        ));
    };
    let images = images_of(&needle.cut_around(builder, &bounds)?);
    // A copy that touches the middle square, and the dead cells round it, must stay within the group.
    let base = (2 * side).next_power_of_two().ilog2().max(LEAF_LEVEL);
    let root = pattern.square_in(builder)?.padded(builder, base)?;
    let mut search =
        Search { layout: root.layout, images, margin: side.into(), base, known: AHashMap::new() };
    let mut group = [Id::EMPTY; 9];
    group[4] = root.id;
    let (id, count) = with_stack(root.level, || search.search(builder, group, root.level))?;
    Ok(Found { cells: Square { id, layout: Layout::Bits, ..root }.into_plane(builder)?, count })
}
