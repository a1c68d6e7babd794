//! Writing macrocell.

use std::io::Write;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::root_origin;
use crate::control::Control;
use crate::error::Result;
use crate::formats::notes::Comment;
use crate::formats::rle::write_comments;
use crate::geom::{Level, Point};
use crate::kernel::Leaf;
use crate::state::State;
use crate::tree::{Arena, Id, LEAF_LEVEL, Quad, with_stack};

/// Writes each distinct square once, and remembers its line's number.
struct Lines<'a, 's> {
    out: &'a mut dyn Write,
    arena: Arena<'s>,
    count: u32,
    eights: AHashMap<u64, u32>,
    sixteens: AHashMap<[u32; 4], u32>,
    stored: AHashMap<Id<'s>, u32>,
}

impl<'s> Lines<'_, 's> {
    fn node(&mut self, level: Level, [a, b, c, d]: [u32; 4]) -> Result<u32> {
        writeln!(self.out, "{level} {a} {b} {c} {d}")?;
        self.count += 1;
        Ok(self.count)
    }

    fn eight(&mut self, leaf: &Leaf, x: usize, y: usize) -> Result<u32> {
        let rows: [u8; 8] = std::array::from_fn(|i| (leaf[y + i] >> x) as u8);
        let cells = u64::from_le_bytes(rows);
        if let Some(&number) = self.eights.get(&cells) {
            return Ok(number);
        }
        let mut line = Vec::with_capacity(80);
        for row in &rows[..8 - cells.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        self.count += 1;
        self.eights.insert(cells, self.count);
        Ok(self.count)
    }

    fn sixteen(&mut self, leaf: &Leaf, x: usize, y: usize) -> Result<u32> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| self.eight(leaf, x + i % 2 * 8, y + i / 2 * 8));
        let children = [a?, b?, c?, d?];
        if let Some(&number) = self.sixteens.get(&children) {
            return Ok(number);
        }
        let number = self.node(4, children)?;
        self.sixteens.insert(children, number);
        Ok(number)
    }

    fn square(&mut self, id: Id<'s>, level: Level) -> Result<u32> {
        if let Some(&number) = self.stored.get(&id) {
            return Ok(number);
        }
        let (arena, mut numbers) = (self.arena, [0; 4]);
        for (i, number) in numbers.iter_mut().enumerate() {
            *number = if level == LEAF_LEVEL {
                self.sixteen(arena.leaf(id), i % 2 * 16, i / 2 * 16)?
            } else {
                let children: Quad = arena.children(id);
                self.square(children[i], level - 1)?
            };
        }
        let number = self.node(level, numbers)?;
        self.stored.insert(id, number);
        Ok(number)
    }
}

/// Writes a tree just as it is cut up, and returns where a reader will put its top-left cell.
/// This only reads the store.
pub fn write_tree(out: &mut dyn Write, state: &State, comments: &[Comment]) -> Result<Point> {
    writeln!(out, "[M2] (lightcone {})\n#R {}", env!("CARGO_PKG_VERSION"), state.rule)?;
    if state.generation != BigUint::ZERO {
        writeln!(out, "#G {}", state.generation)?;
    }
    write_comments(out, comments)?;
    let plane = &state.plane;
    let (eights, sixteens) = ([(0, 0)].into(), [([0; 4], 0)].into());
    plane.read(|arena, root| {
        let stored = [(Id::EMPTY, 0)].into();
        let mut lines = Lines { out, arena, count: 0, eights, sixteens, stored };
        with_stack(root.level, || lines.square(root.id, root.level))
    })?;
    Ok(root_origin(plane.level()))
}

pub fn write(out: &mut dyn Write, state: &State, comments: &[Comment], control: &Control) -> Result<()> {
    // The format has no position: its root is always centred on the origin.
    let reach = state.plane.bounds().map(|bounds| bounds.reach()).unwrap_or_default();
    let level = (reach.bits() as Level + 1).max(LEAF_LEVEL + 1);
    let plane = state.plane.store().build(control, |builder| {
        let square = state.plane.cut(builder, &root_origin(level), level)?;
        Ok(square.pinned(builder))
    })?;
    write_tree(out, &State { plane, ..state.clone() }, comments).map(drop)
}
