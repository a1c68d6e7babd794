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
use crate::tree::{Arena, Builder, Id, LEAF_LEVEL, Plane, Quad, Square, with_stack};

/// A root's top-left cell. Golly's tree has y pointing up, which moves it down by one.
fn root_origin(level: Level) -> Point {
    &Point::new(0, 1) - &Point::diagonal(level - 1)
}

/// What a line holds. Squares smaller than the store's leaves wait here to be put together.
#[derive(Clone, Copy)]
enum Piece {
    /// Up to 8×8 cells, a byte to a row.
    Cells(u64),
    /// 16×16 cells, as the numbers of four lines.
    Lines([u32; 4]),
    Stored(Id),
}

#[derive(Clone, Copy)]
struct Line {
    piece: Piece,
    level: u16,
    used: bool,
}

/// The lines so far. Line 0 is empty space, at any level.
struct Table(Vec<Line>);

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

/// A level and four children.
fn parse_node(line: &[u8]) -> Result<[u32; 5]> {
    let (mut numbers, mut rest) = ([0; 5], line);
    for number in &mut numbers {
        let (mut value, mut digits) = (0u64, 0);
        while let Some(digit @ b'0'..=b'9') = rest.get(digits) {
            value = (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
            digits += 1;
        }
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
    fn cells(&self, number: u32) -> u64 {
        if let Piece::Cells(cells) = self.0[number as usize].piece { cells } else { 0 }
    }

    /// Adds the cells of a line of level 4 or less to a leaf.
    fn draw(&self, number: u32, leaf: &mut Leaf, x: usize, y: usize) {
        let quad = match self.0[number as usize].piece {
            Piece::Lines(lines) => lines.map(|line| self.cells(line).to_le_bytes()),
            _ => [self.cells(number), 0, 0, 0].map(u64::to_le_bytes),
        };
        for (half, rows) in leaf[y..y + 16].chunks_mut(8).enumerate() {
            for (i, row) in rows.iter_mut().enumerate() {
                *row |= (u32::from(quad[half * 2][i]) | u32::from(quad[half * 2 + 1][i]) << 8) << x;
            }
        }
    }

    fn node(
        &mut self,
        [level, children @ ..]: [u32; 5],
        notes: &mut Notes,
        builder: &mut Builder,
    ) -> Result<Piece> {
        if level == 0 || level > LIMIT_LOG2 + 2 {
            return invalid(format!("level {level} is outside the limits, 1 to {}", LIMIT_LOG2 + 2));
        }
        let side = 1 << (level - 1).min(3);
        let join = |parts: [u64; 4]| {
            Piece::Cells(parts[0] | parts[1] << side | (parts[2] | parts[3] << side) << (8 * side))
        };
        if level == 1 {
            let [a, b, c, d] = children.map(|state| notes.is_alive(state).map(u64::from));
            return Ok(join([a?, b?, c?, d?]));
        }
        for child in children {
            match self.0.get_mut(child as usize) {
                Some(line) if (child == 0) | (Level::from(line.level) + 1 == level) => line.used = true,
                Some(line) => {
                    return invalid(format!(
                        "a node of level {level} has node {child}, of level {}, as a child",
                        line.level
                    ));
                }
                None => return invalid(format!("node {child} is used before it is defined")),
            }
        }
        Ok(match level {
            2 | 3 => join(children.map(|child| self.cells(child))),
            4 => Piece::Lines(children),
            LEAF_LEVEL => {
                let mut leaf = [0; 32];
                (0..4).for_each(|i| self.draw(children[i], &mut leaf, i % 2 * 16, i / 2 * 16));
                Piece::Stored(builder.leaf(&leaf)?)
            }
            _ => {
                let stored = |child: u32| {
                    if let Piece::Stored(id) = self.0[child as usize].piece { id } else { Id::EMPTY }
                };
                Piece::Stored(builder.node(children.map(stored), level)?)
            }
        })
    }
}

/// Reads what follows the `[M2]` line.
pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let mut table = Table(vec![Line { piece: Piece::Cells(0), level: 0, used: true }]);
    let mut frames = false;
    text.each_line(|line, number| {
        let (piece, level) = match line.first() {
            None => return Ok(true),
            Some(b'.' | b'*' | b'$') => (Piece::Cells(parse_leaf(line)?), 3),
            Some(b'0'..=b'9') => {
                if table.0.len() == 1 {
                    notes.parse_rule()?;
                }
                let numbers = parse_node(line)?;
                (table.node(numbers, notes, builder)?, numbers[0] as u16)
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
                return Ok(true);
            }
        };
        if table.0.len() == table.0.capacity() {
            let more = table.0.len() / 4 + 1024;
            builder.reserve((table.0.len() + more) * size_of::<Line>())?;
            table.0.reserve_exact(more);
        }
        table.0.push(Line { piece, level, used: false });
        Ok(true)
    })?;
    notes.trailer(text)?;
    builder.reserve(0)?;

    let last = table.0.len() - 1;
    if frames {
        notes.dropped = Some("its Golly timeline");
    } else if table.0[..last].iter().any(|line| !line.used) {
        notes.warnings.push("it looks cut off: its last node does not include all the earlier ones".into());
    }
    let level = Level::from(table.0[last].level).max(1);
    let id = if let Piece::Stored(id) = table.0[last].piece {
        id
    } else {
        let mut leaf = [0; 32];
        table.draw(last as u32, &mut leaf, 0, 0);
        builder.leaf(&leaf)?
    };
    Square { id, level: level.max(LEAF_LEVEL), origin: root_origin(level) }.into_plane(builder)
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
