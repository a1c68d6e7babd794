//! Writing macrocell.

use std::io::Write;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::layout::{LEVEL_16, Square8, TABLE_TAG, root_origin};
use crate::error::{Error, Result};
use crate::formats::comment::{Comment, write_hash_comments};
use crate::formats::job::WriteJob;
use crate::formats::trailer::write_rule;
use crate::geom::{Level, Point};
use crate::kernel::Leaf;
use crate::pattern::Pattern;
use crate::tree::byte_leaf::{self, States};
use crate::tree::{Arena, Builder, Id, LEAF_LEVEL, Layout, Store, with_stack};

/// The most bytes in a leaf's line: eight rows, each of eight cells and a `$`, and the line's end.
const LONGEST_LEAF_LINE: usize = 8 * 9 + 1;
/// When a save needs a spare store, that store's cap is this many times the pattern's own. Cutting a tree anew can part
/// squares that were equal, so the copy may be many times as large.
const SPARE_STORE_RATIO: usize = 64;
/// At least this many squares smaller than a leaf are remembered, so as not to write them twice. That only shortens the
/// file, so they can be forgotten when there are too many.
const FEWEST_REMEMBERED: usize = 100_000;
/// The store's bytes divided by this is how many small squares are remembered, if that is more than
/// [`FEWEST_REMEMBERED`].
const STORE_BYTES_FOR_EACH_REMEMBERED: usize = 64;

pub fn write(job: WriteJob) -> Result<()> {
    let WriteJob { out, pattern, comments, control, .. } = job;
    // The format has no position, so the tree is cut anew with its root centred on the origin.
    let furthest = pattern.plane.bounds().map(|bounds| bounds.furthest_coordinate()).unwrap_or_default();
    let level = (furthest.bits() as Level + 1).max(LEAF_LEVEL + 1);
    let centred =
        |builder: &mut Builder| Ok(pattern.plane.cut(builder, &root_origin(level), level)?.pinned(builder));
    let plane = match pattern.plane.store().build(control, centred) {
        // A save must not fail for the cap, so the second tree goes outside it for as long as this takes.
        // The same goes for a store that a fault has damaged.
        Err(Error::OutOfMemory | Error::Invalid(_)) => {
            Store::new(SPARE_STORE_RATIO * pattern.plane.store().usage().limit)?.build(control, centred)
        }
        built => built,
    }?;
    write_tree(out, &Pattern { plane, ..pattern.clone() }, comments)?;
    Ok(())
}

/// Writes a tree just as it is cut up, and returns where a reader will put its top-left cell.
/// This only reads the store.
pub fn write_tree(out: &mut dyn Write, pattern: &Pattern, comments: &[Comment]) -> Result<Point> {
    writeln!(out, "[M2] (lightcone {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_hash_comments(out, comments)?;
    if let Some(file) = pattern.rule.file().filter(|file| file.is_carried) {
        write_rule(file, TABLE_TAG, out)?;
    }
    let most_remembered =
        FEWEST_REMEMBERED.max(pattern.plane.store().bytes() / STORE_BYTES_FOR_EACH_REMEMBERED);
    pattern.plane.read(|arena, root| {
        let mut writer = NodeWriter::new(out, arena, root.layout, most_remembered);
        with_stack(root.level, || writer.write_stored(root.id, root.level))
    })?;
    Ok(root_origin(pattern.plane.level()))
}

/// Writes each distinct square once, after its children. Each `write_` method returns the square's number.
struct NodeWriter<'a, 's> {
    out: &'a mut dyn Write,
    arena: Arena<'s>,
    layout: Layout,
    last_number: u32,
    most_remembered: usize,
    numbers_of_8s: AHashMap<Square8, u32>,
    /// The numbers of the squares that are smaller than a stored leaf and are written as branches, by their level and
    /// their children.
    numbers_of_small: AHashMap<(Level, [u32; 4]), u32>,
    numbers_of_stored: AHashMap<Id<'s>, u32>,
}

impl<'a, 's> NodeWriter<'a, 's> {
    fn new(out: &'a mut dyn Write, arena: Arena<'s>, layout: Layout, most_remembered: usize) -> Self {
        // Empty space is node 0 at every size, and is never written.
        Self {
            out,
            arena,
            layout,
            last_number: 0,
            most_remembered,
            numbers_of_8s: [(0, 0)].into(),
            numbers_of_small: AHashMap::new(),
            numbers_of_stored: [(Id::EMPTY, 0)].into(),
        }
    }

    fn write_stored(&mut self, id: Id<'s>, level: Level) -> Result<u32> {
        if let Some(&number) = self.numbers_of_stored.get(&id) {
            return Ok(number);
        }
        if self.numbers_of_8s.len() + self.numbers_of_small.len() > self.most_remembered {
            self.numbers_of_8s = [(0, 0)].into();
            self.numbers_of_small.clear();
        }
        let arena = self.arena;
        let mut children = [0; 4];
        for (quarter, child) in children.iter_mut().enumerate() {
            let (x, y) = quarter_offset(quarter, 1 << (self.layout.leaf_level() - 1));
            *child = match self.layout {
                _ if level > self.layout.leaf_level() => {
                    self.write_stored(arena.children(id)[quarter], level - 1)?
                }
                Layout::Bits => self.write_16(arena.leaf(id), x, y)?,
                Layout::Bytes => {
                    self.write_states(byte_leaf::states(arena.byte_leaf(id)), level - 1, x, y)?
                }
            };
        }
        let number = self.write_branch(level, children)?;
        self.numbers_of_stored.insert(id, number);
        Ok(number)
    }

    /// Writes the 16×16 cells of `leaf` that start at (`left`, `top`), and returns their node's number.
    fn write_16(&mut self, leaf: &Leaf, left: usize, top: usize) -> Result<u32> {
        let mut children = [0; 4];
        for (quarter, child) in children.iter_mut().enumerate() {
            let (x, y) = quarter_offset(quarter, 8);
            *child = self.write_8(leaf, left + x, top + y)?;
        }
        self.write_small(LEVEL_16, children)
    }

    /// Writes the square of `level` that starts at (`left`, `top`), and returns its number. At level 0 it returns the
    /// cell's state, since the children of a node of level 1 are states.
    fn write_states(&mut self, states: &States, level: Level, left: usize, top: usize) -> Result<u32> {
        if level == 0 {
            return Ok(states[top][left].into());
        }
        let mut children = [0; 4];
        for (quarter, child) in children.iter_mut().enumerate() {
            let (x, y) = quarter_offset(quarter, 1 << (level - 1));
            *child = self.write_states(states, level - 1, left + x, top + y)?;
        }
        self.write_small(level, children)
    }

    fn write_small(&mut self, level: Level, children: [u32; 4]) -> Result<u32> {
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.numbers_of_small.get(&(level, children)) {
            return Ok(number);
        }
        let number = self.write_branch(level, children)?;
        self.numbers_of_small.insert((level, children), number);
        Ok(number)
    }

    /// Writes the 8×8 cells of `leaf` that start at (`left`, `top`), and returns their node's number.
    fn write_8(&mut self, leaf: &Leaf, left: usize, top: usize) -> Result<u32> {
        let cells = Square8::from_le_bytes(std::array::from_fn(|y| (leaf[top + y] >> left) as u8));
        if let Some(&number) = self.numbers_of_8s.get(&cells) {
            return Ok(number);
        }
        self.out.write_all(&leaf_line(cells))?;
        self.last_number += 1;
        self.numbers_of_8s.insert(cells, self.last_number);
        Ok(self.last_number)
    }

    fn write_branch(&mut self, level: Level, [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.last_number += 1;
        Ok(self.last_number)
    }
}

/// Where a quarter of this `side` starts in its parent. They are numbered from north-west to south-east.
fn quarter_offset(quarter: usize, side: usize) -> (usize, usize) {
    (quarter % 2 * side, quarter / 2 * side)
}

/// Returns the line that spells 8×8 cells. Dead cells at the end of a row, and empty rows at the bottom, are left out.
fn leaf_line(cells: Square8) -> Vec<u8> {
    let mut line = Vec::with_capacity(LONGEST_LEAF_LINE);
    let height = 8 - cells.leading_zeros() as usize / 8;
    for row in &cells.to_le_bytes()[..height] {
        let width = 8 - row.leading_zeros();
        line.extend((0..width).map(|x| if (row >> x) & 1 == 1 { b'*' } else { b'.' }));
        line.push(b'$');
    }
    line.push(b'\n');
    line
}
