//! Giving cells other states, which may change a tree's layout, and finding which states it has.

use ahash::{AHashMap, AHashSet};

use super::byte_leaf::{self, BYTE_LEAF_LEVEL};
use super::flat;
use super::layout::Layout;
use super::leaf::{LEAF_LEVEL, LEAF_SIDE};
use super::plane::Plane;
use super::square::Square;
use super::stack::with_stack;
use super::store::{Builder, Id};
use crate::error::Result;
use crate::geom::Level;

struct Restater<'s> {
    from: Layout,
    to: Layout,
    new_states: [u8; 256],
    known: AHashMap<Id<'s>, Id<'s>>,
}

impl<'s> Restater<'s> {
    fn restate(&mut self, builder: &mut Builder<'s>, id: Id<'s>, level: Level) -> Result<Id<'s>> {
        if id.is_empty() {
            return Ok(id);
        }
        if let Some(&known) = self.known.get(&id) {
            return Ok(known);
        }
        let new = if level == self.from.leaf_level().max(self.to.leaf_level()) {
            self.restate_cells(builder, id, level)?
        } else {
            let mut children = builder.arena().children(id);
            for child in &mut children {
                *child = self.restate(builder, *child, level - 1)?;
            }
            builder.node(children)?
        };
        self.known.insert(id, new);
        Ok(new)
    }

    /// Gives new states to the cells of a square that is a leaf in one of the two layouts.
    fn restate_cells(&self, builder: &mut Builder<'s>, id: Id<'s>, level: Level) -> Result<Id<'s>> {
        let arena = builder.arena();
        let side = 1 << level;
        let mut cells = [0; LEAF_SIDE * LEAF_SIDE];
        let cells = &mut cells[..side * side];
        match self.from {
            Layout::Bytes => flat::unpack(arena, id, level, cells, side),
            Layout::Bits => {
                for (row, bits) in cells.chunks_mut(side).zip(arena.leaf(id)) {
                    for (x, cell) in row.iter_mut().enumerate() {
                        *cell = (bits >> x & 1) as u8;
                    }
                }
            }
        }
        for cell in &mut *cells {
            *cell = self.new_states[usize::from(*cell)];
        }
        match self.to {
            Layout::Bytes => builder.write(|writer| flat::pack(&writer, cells, side, level)),
            Layout::Bits => {
                debug_assert_eq!(level, LEAF_LEVEL);
                let bits = |row: &[u8]| row.iter().rfold(0, |bits, cell| bits << 1 | u32::from(*cell != 0));
                builder.leaf(&std::array::from_fn(|y| bits(&cells[y * side..][..side])))
            }
        }
    }
}

impl Plane {
    /// Returns this tree in the layout `to`, with each state but 0 replaced by `new_state(state)`. In a layout of bits,
    /// any new state but 0 is alive.
    pub fn restated(&self, builder: &mut Builder, to: Layout, new_state: impl Fn(u8) -> u8) -> Result<Self> {
        let own = self.square_in(builder)?;
        let new_states = std::array::from_fn(|state| if state == 0 { 0 } else { new_state(state as u8) });
        let mut restater = Restater { from: own.layout, to, new_states, known: AHashMap::new() };
        let id = with_stack(own.level, || restater.restate(builder, own.id, own.level))?;
        Square { id, layout: to, ..own }.into_plane(builder)
    }

    pub fn in_layout(&self, builder: &mut Builder, layout: Layout) -> Result<Self> {
        if self.layout() == layout { Ok(self.clone()) } else { self.restated(builder, layout, |state| state) }
    }

    /// The states other than 0 that some cell is in, lowest first.
    pub fn states_used(&self) -> Vec<u8> {
        if self.layout() == Layout::Bits {
            return if self.is_empty() { Vec::new() } else { vec![1] };
        }
        let mut is_used = [false; 256];
        self.read(|arena, root| {
            let mut seen = AHashSet::new();
            let mut open = vec![(root.id, root.level)];
            while let Some((id, level)) = open.pop() {
                if !seen.insert(id) {
                    continue;
                }
                if level > BYTE_LEAF_LEVEL {
                    open.extend(arena.children(id).map(|child| (child, level - 1)));
                    continue;
                }
                for &state in byte_leaf::states(arena.byte_leaf(id)).as_flattened() {
                    is_used[usize::from(state)] = true;
                }
            }
        });
        (1..=u8::MAX).filter(|state| is_used[usize::from(*state)]).collect()
    }
}
