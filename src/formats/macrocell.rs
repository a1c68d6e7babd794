//! Golly's macrocell format: a quadtree, a node to a line, with 8×8 leaves.

use std::io::Write;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::notes::{Comment, Notes, is_wrapper, tagged};
use super::rle::write_comments;
use super::text::{Text, stray};
use crate::engine::State;
use crate::error::{Error, Result};
use crate::geom::{LIMIT_LOG2, Level, Point};
use crate::kernel::Leaf;
use crate::tree::{Arena, Builder, Id, LEAF_LEVEL, Plane, Quad, Square, each, with_stack};

/// A root's top-left cell. Golly's tree has y pointing up, which moves it down by one.
fn root_origin(level: Level) -> Point {
    &Point::new(0, 1) - &Point::diagonal(level - 1)
}

#[derive(Clone, Copy, Default)]
struct Line {
    /// Its square, from the level of the store's leaves up.
    id: Id,
    /// Below that level, where its cells wait to be put together.
    slot: u32,
    level: u16,
    used: bool,
}

/// The lines so far. Line 0 is empty space at any level, and so is slot 0.
struct Table {
    lines: Vec<Line>,
    /// Squares of up to 8×8 cells, a byte to a row.
    eights: Vec<u64>,
    sixteens: Vec<[u16; 16]>,
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(Error::Invalid(cause))
}

fn parse_leaf(line: &[u8]) -> Result<u64> {
    let (mut cells, mut x, mut y, mut outside) = (0u64, 0u32, 0u32, false);
    for (at, &byte) in line.iter().enumerate() {
        let (alive, row_end) = (byte == b'*', byte == b'$');
        if !(alive | row_end | (byte == b'.')) {
            return if line[at..].starts_with(b"[/") {
                Ok(cells)
            } else {
                Err(stray(&line[at..], "a macrocell leaf"))
            };
        }
        outside |= !row_end & (x | y > 7);
        cells |= u64::from(alive).wrapping_shl(y * 8 + x);
        (x, y) = ((x + 1) * u32::from(!row_end), y + u32::from(row_end));
    }
    if outside { invalid("this leaf is larger than 8 by 8 cells".into()) } else { Ok(cells) }
}

/// The number that `text` starts with, and how many digits it has.
#[inline]
fn leading_number(text: &[u8]) -> (u64, usize) {
    // Up to seven digits at once, since a loop over them would mispredict its end at every number.
    if let Some(bytes) = text.first_chunk() {
        let values = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
        let digits = ((values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080)
            .trailing_zeros()
            / 8;
        if (1..8).contains(&digits) {
            let values = values << (64 - 8 * digits);
            let pairs = (values.wrapping_mul(10) + (values >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            return ((fours & 0xffff) * 10_000 + (fours >> 32), digits as usize);
        }
    }
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, count), digit| {
        ((value * 10 + u64::from(digit - b'0')).min(u32::MAX.into()), count + 1)
    })
}

/// A level and four children.
fn parse_node(line: &[u8]) -> Result<[u32; 5]> {
    let (mut numbers, mut rest) = ([0; 5], line);
    for number in &mut numbers {
        let (value, digits) = leading_number(rest);
        match rest {
            [] => return invalid("a node needs a level and four children; the file may be cut off".into()),
            _ if digits == 0 => return Err(stray(rest, "a macrocell node")),
            _ => (*number, rest) = (value as u32, rest[digits..].trim_ascii_start()),
        }
    }
    if rest.is_empty() || rest.starts_with(b"[/") {
        Ok(numbers)
    } else {
        invalid("a node has more than a level and four children".into())
    }
}

impl Table {
    fn bytes(&self) -> usize {
        size_of::<Line>() * self.lines.capacity() + 8 * self.eights.capacity() + 32 * self.sixteens.capacity()
    }

    fn add_eight(&mut self, cells: u64, level: Level) {
        self.lines.push(Line { slot: self.eights.len() as u32, level: level as u16, ..Line::default() });
        self.eights.push(cells);
    }

    fn sixteen(&self, slots: [u32; 4]) -> [u16; 16] {
        let eights = each(&slots, |slot| self.eights[*slot as usize].to_le_bytes());
        std::array::from_fn(|y| u16::from_le_bytes([eights[y / 8 * 2][y % 8], eights[y / 8 * 2 + 1][y % 8]]))
    }

    fn leaf(sixteens: [[u16; 16]; 4]) -> Leaf {
        let half = |west: usize| {
            std::array::from_fn(|y| u32::from(sixteens[west][y]) | u32::from(sixteens[west + 1][y]) << 16)
        };
        bytemuck::cast::<[[u32; 16]; 2], _>([half(0), half(2)])
    }

    fn add_node(
        &mut self,
        [level, numbers @ ..]: [u32; 5],
        notes: &mut Notes,
        builder: &mut Builder,
    ) -> Result<()> {
        if level == 0 || level > LIMIT_LOG2 + 2 {
            return invalid(format!("level {level} is outside the limits, 1 to {}", LIMIT_LOG2 + 2));
        }
        let side = 1 << (level - 1).min(3);
        let join =
            |parts: [u64; 4]| parts[0] | parts[1] << side | (parts[2] | parts[3] << side) << (8 * side);
        if level == 1 {
            let [a, b, c, d] = numbers.map(|state| notes.is_alive(state).map(u64::from));
            self.add_eight(join([a?, b?, c?, d?]), level);
            return Ok(());
        }
        let (mut ids, mut slots) = ([Id::EMPTY; 4], [0; 4]);
        for (i, child) in numbers.into_iter().enumerate() {
            match self.lines.get_mut(child as usize) {
                Some(line) if (child == 0) | (Level::from(line.level) + 1 == level) => {
                    (ids[i], slots[i], line.used) = (line.id, line.slot, true)
                }
                Some(line) => {
                    return invalid(format!(
                        "a node of level {level} has node {child}, of level {}, as a child",
                        line.level
                    ));
                }
                None => return invalid(format!("node {child} is used before it is defined")),
            }
        }
        let mut line = Line { level: level as u16, ..Line::default() };
        match level {
            2 | 3 => {
                self.add_eight(join(slots.map(|slot| self.eights[slot as usize])), level);
                return Ok(());
            }
            4 => {
                line.slot = self.sixteens.len() as u32;
                self.sixteens.push(self.sixteen(slots));
            }
            LEAF_LEVEL => {
                line.id = builder.leaf(&Self::leaf(each(&slots, |slot| self.sixteens[*slot as usize])))?
            }
            _ => line.id = builder.node(ids, level)?,
        }
        self.lines.push(line);
        Ok(())
    }

    /// The last line, in the corner of a leaf if it is smaller than one.
    fn root(&self, builder: &mut Builder) -> Result<Square> {
        let line = self.lines[self.lines.len() - 1];
        let level = Level::from(line.level).max(1);
        let mut in_corner = |sixteen| builder.leaf(&Self::leaf([sixteen, [0; 16], [0; 16], [0; 16]]));
        let id = match level {
            ..=3 => in_corner(self.sixteen([line.slot, 0, 0, 0]))?,
            4 => in_corner(self.sixteens[line.slot as usize])?,
            _ => line.id,
        };
        Ok(Square { id, level: level.max(LEAF_LEVEL), origin: root_origin(level) })
    }
}

/// Reads what follows the `[M2]` line.
pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let mut table = Table { lines: vec![Line::default()], eights: vec![0], sixteens: vec![[0; 16]] };
    let mut frames = false;
    text.each_line(|line, number| {
        match line.first() {
            None => {}
            Some(b'.' | b'*' | b'$') => table.add_eight(parse_leaf(line)?, 3),
            Some(b'0'..=b'9') => {
                if table.lines.len() == 1 {
                    notes.parse_rule()?;
                }
                table.add_node(parse_node(line)?, notes, builder)?;
            }
            Some(first) => {
                let text = String::from_utf8_lossy(line);
                match tagged(&text) {
                    _ if is_wrapper(&text) => return Ok(false),
                    _ if *first != b'#' => return Err(stray(line, "a macrocell file")),
                    ("R" | "r", rule) => notes.rule = Some((rule.into(), number)),
                    ("G" | "g", generation) => notes.set_generation(generation)?,
                    ("FRAMES" | "FRAME", _) => frames = true,
                    _ => notes.comment_line(&text)?,
                }
            }
        }
        if table.lines.len().is_multiple_of(4096) {
            builder.reserve(table.bytes())?;
        }
        Ok(true)
    })?;
    notes.trailer(text)?;
    builder.reserve(0)?;

    if frames {
        notes.dropped = Some("its Golly timeline");
    } else if table.lines.iter().skip(1).rev().skip(1).any(|line| !line.used) {
        notes.warnings.push("it looks cut off: its last node does not include all the earlier ones".into());
    }
    table.root(builder)?.into_plane(builder)
}

/// Writes each distinct square once, and remembers its line's number.
struct Lines<'a> {
    out: &'a mut dyn Write,
    arena: &'a Arena,
    count: u32,
    eights: AHashMap<u64, u32>,
    sixteens: AHashMap<[u32; 4], u32>,
    stored: AHashMap<Id, u32>,
}

impl Lines<'_> {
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

    fn square(&mut self, id: Id, level: Level) -> Result<u32> {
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
    let (eights, sixteens, stored) = ([(0, 0)].into(), [([0; 4], 0)].into(), [(Id::EMPTY, 0)].into());
    let mut lines = Lines { out, arena: plane.arena(), count: 0, eights, sixteens, stored };
    with_stack(plane.level, || lines.square(plane.id(), plane.level))?;
    Ok(root_origin(plane.level))
}

pub fn write(out: &mut dyn Write, state: &State, comments: &[Comment], builder: &mut Builder) -> Result<()> {
    // The format has no position: its root is always centred on the origin.
    let reach = state.plane.bounds().map(|bounds| bounds.reach()).unwrap_or_default();
    let level = (reach.bits() as Level + 1).max(LEAF_LEVEL + 1);
    let plane = builder.retrying(|builder| {
        let square = state.plane.cut(builder, &root_origin(level), level)?;
        Ok(Plane::pinned(builder, square))
    })?;
    write_tree(out, &State { plane, ..state.clone() }, comments).map(drop)
}
