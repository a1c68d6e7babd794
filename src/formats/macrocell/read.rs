//! Reading macrocell.

use super::root_origin;
use crate::error::{Error, Result};
use crate::formats::notes::{Notes, is_wrapper, tagged};
use crate::formats::text::{Text, at_line, stray};
use crate::geom::{LIMIT_LOG2, Level};
use crate::kernel::Leaf;
use crate::tree::{Builder, Id, LEAF_LEVEL, Plane, Square, each};

/// How many lines are parsed before they are built.
const BATCH: usize = 2048;

#[derive(Clone, Copy)]
enum Parsed {
    /// Up to 8×8 cells, a byte to a row.
    Cells(u64, Level),
    /// A level and four children.
    Node([u32; 5]),
}

#[derive(Clone, Copy, Default)]
struct Line<'s> {
    /// Its square, from the level of the store's leaves up.
    id: Id<'s>,
    /// Below that level, where its cells wait to be put together.
    slot: u32,
    level: u16,
    used: bool,
}

/// The lines so far. Line 0 is empty space at any level, and so is slot 0.
struct Table<'s> {
    lines: Vec<Line<'s>>,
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

/// Four squares as one of `level`, which is at most 3.
fn joined([nw, ne, sw, se]: [u64; 4], level: Level) -> u64 {
    let side = 1 << (level - 1);
    nw | ne << side | (sw | se << side) << (8 * side)
}

impl<'s> Table<'s> {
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

    fn add_all(&mut self, batch: &[(u64, Parsed)], builder: &mut Builder<'s>) -> Result<()> {
        for &(line, parsed) in batch {
            match parsed {
                Parsed::Cells(cells, level) => self.add_eight(cells, level),
                Parsed::Node(numbers) => {
                    self.add_node(numbers, builder).map_err(|error| at_line(error, line))?
                }
            }
        }
        builder.reserve(self.bytes())
    }

    fn add_node(&mut self, [level, numbers @ ..]: [u32; 5], builder: &mut Builder<'s>) -> Result<()> {
        if level == 0 || level > LIMIT_LOG2 + 2 {
            return invalid(format!("level {level} is outside the limits, 1 to {}", LIMIT_LOG2 + 2));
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
                self.add_eight(joined(slots.map(|slot| self.eights[slot as usize]), level), level);
                return Ok(());
            }
            4 => {
                line.slot = self.sixteens.len() as u32;
                self.sixteens.push(self.sixteen(slots));
            }
            LEAF_LEVEL => {
                line.id = builder.leaf(&Self::leaf(each(&slots, |slot| self.sixteens[*slot as usize])))?
            }
            _ => line.id = builder.node(ids)?,
        }
        self.lines.push(line);
        Ok(())
    }

    /// The last line, in the corner of a leaf if it is smaller than one.
    fn root(&self, builder: &mut Builder<'s>) -> Result<Square<'s>> {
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

/// Parses the lines, and hands them to `build` in batches, each with its number. Returns whether the file has a timeline.
fn parse(
    text: &mut Text,
    notes: &mut Notes,
    mut build: impl FnMut(Vec<(u64, Parsed)>) -> Result<()>,
) -> Result<bool> {
    let (mut batch, mut frames, mut has_states) = (Vec::new(), false, false);
    let outcome = text.each_line(|line, number| {
        match line.first() {
            None => {}
            Some(b'.' | b'*' | b'$') => batch.push((number, Parsed::Cells(parse_leaf(line)?, 3))),
            Some(b'0'..=b'9') => match parse_node(line)? {
                [1, states @ ..] => {
                    if !std::mem::replace(&mut has_states, true) {
                        notes.parse_rule()?;
                    }
                    let [a, b, c, d] = states.map(|state| notes.is_alive(state).map(u64::from));
                    batch.push((number, Parsed::Cells(joined([a?, b?, c?, d?], 1), 1)));
                }
                numbers => batch.push((number, Parsed::Node(numbers))),
            },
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
        if batch.len() == BATCH {
            build(std::mem::replace(&mut batch, Vec::with_capacity(BATCH)))?;
        }
        Ok(true)
    });
    // A fault in the lines still to be built comes earlier in the file.
    build(batch).and(outcome).map(|()| frames)
}

/// Reads what follows the `[M2]` line. If `parallel`, a second thread builds while this one parses.
pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder, parallel: bool) -> Result<Plane> {
    let mut table = Table { lines: vec![Line::default()], eights: vec![0], sixteens: vec![[0; 16]] };
    let frames = if parallel {
        std::thread::scope(|scope| {
            let (batches, queue) = std::sync::mpsc::sync_channel::<Vec<_>>(16);
            let building =
                scope.spawn(|| queue.into_iter().try_for_each(|batch| table.add_all(&batch, builder)));
            // If the other thread has stopped, its own error is the one reported.
            let parsed = parse(text, notes, move |batch| batches.send(batch).map_err(|_| Error::Cancelled));
            building.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(parsed)
        })
    } else {
        parse(text, notes, |batch| table.add_all(&batch, builder))
    }?;
    notes.trailer(text)?;
    builder.reserve(0)?;

    if frames {
        notes.dropped = Some("its Golly timeline");
    } else if table.lines.iter().skip(1).rev().skip(1).any(|line| !line.used) {
        notes.warnings.push("it looks cut off: its last node does not include all the earlier ones".into());
    }
    table.root(builder)?.into_plane(builder)
}
