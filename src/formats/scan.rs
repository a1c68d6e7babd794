//! A tree's live cells as runs in reading order, and what else the row-by-row formats share.

use num_bigint::BigUint;

use super::LARGEST_FILE;
use super::notes::{Comment, Topic};
use crate::control::Control;
use crate::error::{Error, Result, plain};
use crate::geom::Level;
use crate::tree::{Arena, Id, LEAF_LEVEL, Plane, Run};

/// A count has at most 30 digits.
pub const LONGEST_RUN: u128 = 10u128.pow(30) - 1;
/// The most unlike squares side by side in one strip, which is held in memory whole.
const WIDEST_STRIP: usize = 1 << 23;

pub fn more_digits(count: u128, digit: u8) -> Result<u128> {
    let count = Some(count * 10 + u128::from(digit - b'0')).filter(|count| *count <= LONGEST_RUN);
    count.ok_or_else(|| {
        Error::Invalid("a count has more than 30 digits, which is the limit; use macrocell (.mc)".into())
    })
}

pub fn unwritable(format: &str, why: &str) -> Error {
    Error::Limit(format!("the pattern is too large for {format}: {why}; save it as macrocell (.mc)"))
}

pub fn check_size(format: &str, bytes: BigUint) -> Result<()> {
    if bytes > LARGEST_FILE.into() {
        Err(unwritable(format, "the file would pass the limit of 2 GiB"))
    } else {
        Ok(())
    }
}

/// A comment as lines that are safe to write. Golly reads the rest of a very long line as a new one.
pub fn comment_lines(comment: &Comment) -> Vec<(Topic, String)> {
    let characters: Vec<char> = plain(&comment.text).chars().collect();
    let lines = characters.chunks(2000).map(|line| line.iter().collect());
    lines.chain(characters.is_empty().then(String::new)).map(|line| (comment.topic, line)).collect()
}

/// Calls `visit(rows, dead, live)` for each run of live cells: go down that many rows, if any,
/// to the left edge of the bounds; skip that many cells; and then that many are alive.
/// The pattern's sides must be no longer than [`LONGEST_RUN`].
pub fn runs(
    plane: &Plane,
    control: &Control,
    visit: impl FnMut(u128, u128, u128) -> Result<()>,
) -> Result<()> {
    let Some(bounds) = plane.bounds() else { return Ok(()) };
    let corner = &bounds.first() - plane.origin();
    let [left, top] = [corner.x, corner.y].map(|offset| u128::try_from(offset).unwrap_or_default());
    plane.read(|arena, root| {
        let mut scan = Scan { arena, control, visit, left, at: (left, top) };
        scan.strip(&[Run { start: 0, end: 1, value: root.id }], root.level, 0)
    })
}

struct Scan<'a, 's, F> {
    arena: Arena<'s>,
    control: &'a Control,
    visit: F,
    left: u128,
    /// Just past the last run.
    at: (u128, u128),
}

impl<'s, F: FnMut(u128, u128, u128) -> Result<()>> Scan<'_, 's, F> {
    fn strip(&mut self, squares: &[Run<Id<'s>>], level: Level, top: u128) -> Result<()> {
        self.control.check()?;
        if level == LEAF_LEVEL {
            return (0..32).try_for_each(|row| self.row(squares, row, top + row as u128));
        }
        for half in 0..2 {
            let mut children = Vec::new();
            for run in squares {
                let [west, east] = [0, 1].map(|side| self.arena.children(run.value)[half * 2 + side]);
                if west == east {
                    Run { start: run.start * 2, end: run.end * 2, value: west }.append_to(&mut children);
                    continue;
                }
                for start in run.start * 2..run.end * 2 {
                    Run { start, end: start + 1, value: if start % 2 == 0 { west } else { east } }
                        .append_to(&mut children);
                    if children.len() > WIDEST_STRIP {
                        return Err(unwritable("this format", "its rows have too many runs"));
                    }
                }
            }
            if !children.is_empty() {
                self.strip(&children, level - 1, top + ((half as u128) << (level - 1)))?;
            }
        }
        Ok(())
    }

    fn row(&mut self, leaves: &[Run<Id<'s>>], row: usize, y: u128) -> Result<()> {
        let mut open = 0..0;
        for run in leaves {
            let word = self.arena.leaf(run.value)[row];
            if word == u32::MAX {
                self.extend(&mut open, run.start * 32..run.end * 32, y)?;
                continue;
            }
            for column in (run.start..run.end).take_while(|_| word != 0) {
                let mut rest = u64::from(word);
                while rest != 0 {
                    let start = rest.trailing_zeros();
                    let end = start + (rest >> start).trailing_ones();
                    self.extend(
                        &mut open,
                        column * 32 + u128::from(start)..column * 32 + u128::from(end),
                        y,
                    )?;
                    rest &= u64::MAX << end;
                }
            }
        }
        self.extend(&mut open, 0..0, y)
    }

    /// Joins `cells` to the open run if they touch it, and otherwise reports that and starts anew.
    fn extend(
        &mut self,
        open: &mut std::ops::Range<u128>,
        cells: std::ops::Range<u128>,
        y: u128,
    ) -> Result<()> {
        if open.end == cells.start {
            open.end = cells.end;
            return Ok(());
        }
        let done = std::mem::replace(open, cells);
        if done.is_empty() {
            return Ok(());
        }
        let (x, last_row) = std::mem::replace(&mut self.at, (done.end, y));
        (self.visit)(
            y - last_row,
            done.start - if y == last_row { x } else { self.left },
            done.end - done.start,
        )
    }
}
