//! Counting the runs of live cells in a tree's rows, without visiting them and without adding to the store.

use ahash::AHashMap;
use num_bigint::BigUint;

use super::byte_leaf::states;
use super::layout::Layout;
use super::plane::Plane;
use super::stack::with_stack;
use super::store::{Arena, Id};
use crate::geom::Level;

struct Counter<'s> {
    arena: Arena<'s>,
    layout: Layout,
    known: AHashMap<[Id<'s>; 2], BigUint>,
}

impl<'s> Counter<'s> {
    /// A bit for each cell of a leaf's row that is not in state 0.
    fn row(&self, leaf: Id<'s>, y: usize) -> u64 {
        match self.layout {
            Layout::Bits => self.arena.leaf(leaf)[y].into(),
            Layout::Bytes => states(self.arena.byte_leaf(leaf))[y]
                .iter()
                .rev()
                .fold(0, |row, state| row << 1 | u64::from(*state != 0)),
        }
    }

    /// Counts the live cells of `square` that have no live cell on their left. `west` is the square on its left.
    fn starts(&mut self, west: Id<'s>, square: Id<'s>, level: Level) -> BigUint {
        if square.is_empty() {
            return BigUint::ZERO;
        }
        if level == self.layout.leaf_level() {
            let side = 1 << level;
            let in_row = |y: usize| {
                self.row(square, y) & !(self.row(square, y) << 1 | self.row(west, y) >> (side - 1))
            };
            return (0..side).map(|y| in_row(y).count_ones()).sum::<u32>().into();
        }
        if let Some(count) = self.known.get(&[west, square]) {
            return count.clone();
        }
        let [_, before_nw, _, before_sw] = self.arena.children(west);
        let [nw, ne, sw, se] = self.arena.children(square);
        let pairs = [(before_nw, nw), (nw, ne), (before_sw, sw), (sw, se)];
        let count: BigUint =
            pairs.into_iter().map(|(west, square)| self.starts(west, square, level - 1)).sum();
        self.known.insert([west, square], count.clone());
        count
    }
}

impl Plane {
    pub fn run_count(&self) -> BigUint {
        self.read(|arena, root| {
            let mut counter = Counter { arena, layout: root.layout, known: AHashMap::new() };
            with_stack(root.level, || counter.starts(Id::EMPTY, root.id, root.level))
        })
    }
}
