//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates.

use super::job::{Candidate, ReadJob, WriteJob};
use super::limits::{LONGEST_RUN, check_estimated_size, too_large_for};
use super::notes::Notes;
use super::picture;
use super::runs::each_live_run;
use super::syntax::{before_closing_tag, is_markup_line, number_pair, split_tag, starts_with_any_case};
use super::text::Flow;
use super::trailer::read_trailer;
use crate::error::{Error, Result, quoted};
use crate::geom::{Point, Rect};
use crate::tree::{Plane, Scatter};

/// [`Scatter::bytes`] is this many times what it holds, to leave room for its table to double.
const SCATTER_HEADROOM: usize = 3;

pub fn is_signature(line: &str) -> bool {
    const NAME: &str = "#Life";
    starts_with_any_case(line, NAME) && line[NAME.len()..].trim_start().starts_with("1.")
}

/// Whether this is a `#P` line. Some RLEs have one too, so it is no signature.
pub fn starts_block(line: &str) -> bool {
    let (tag, _) = split_tag(line);
    line.starts_with('#') && tag == "P"
}

/// Whether a block of rows or a list of coordinates begins here.
pub fn resembles(candidate: &Candidate) -> bool {
    if starts_block(candidate.line) {
        return picture::is_row(candidate.next);
    }
    number_pair::<i128>(candidate.line).is_some() && number_pair::<i128>(candidate.next).is_some()
}

/// Reads both versions, whichever the signature names, since their lines cannot be confused.
pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut cells = Scatter::default();
    // Where the next row of a block starts.
    let mut row_start = Position::default();
    text.each_line(|line, number| {
        let line = String::from_utf8_lossy(line);
        // Looking for markup is slow, so lines that start as cells do are spared it.
        let starts_as_cells = line.starts_with(|c: char| c.is_ascii_digit() || ".*-".contains(c));
        if line.starts_with('#') {
            if is_signature(&line) {
                return Ok(Flow::Stop);
            }
            read_hash_line(&line, number, &mut row_start, notes)?;
        } else if !starts_as_cells && is_markup_line(&line) {
            return Ok(Flow::Stop);
        } else {
            read_cells(before_closing_tag(&line), &mut row_start, &mut cells)?;
        }
        builder.reserve(cells.bytes())?;
        Ok(Flow::Continue)
    })?;
    read_trailer(text, notes)?;
    // The table will grow no more, and the tree needs the room.
    builder.reserve(cells.bytes() / SCATTER_HEADROOM)?;
    let plane = cells.finish(builder, &Point::default());
    builder.reserve(0)?;
    plane
}

fn read_hash_line(line: &str, number: u64, row_start: &mut Position, notes: &mut Notes) -> Result<()> {
    match split_tag(line) {
        // Here a bare `#N` means the normal rule, and not a name.
        ("N" | "n", "") => notes.rule.stated = None,
        ("R" | "r", rule) => notes.rule.set(rule, number),
        ("P" | "p", "") => *row_start = Position::default(),
        ("P" | "p", corner) => *row_start = Position::parse(corner)?,
        _ => notes.add_comment_line(line)?,
    }
    Ok(())
}

/// Takes a row of a block, or the coordinates of one live cell.
fn read_cells(line: &str, row_start: &mut Position, cells: &mut Scatter) -> Result<()> {
    if line.is_empty() {
        return Ok(());
    }
    let is_row = line.bytes().all(|mark| picture::is_alive(mark).is_some());
    if is_row {
        for (x, mark) in (row_start.x..).zip(line.bytes()) {
            if picture::is_alive(mark) == Some(true) {
                cells.set(x, row_start.y);
            }
        }
        row_start.y += 1;
    } else {
        let cell = Position::parse(line)?;
        cells.set(cell.x, cell.y);
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Position {
    x: i128,
    y: i128,
}

impl Position {
    fn parse(text: &str) -> Result<Self> {
        match number_pair::<i128>(text) {
            Some((x, y)) if x.unsigned_abs().max(y.unsigned_abs()) <= LONGEST_RUN => Ok(Self { x, y }),
            _ => Err(Error::Invalid(format!(
                "{} is not a row of . and *, or two whole numbers of up to 30 digits",
                quoted(text)
            ))),
        }
    }
}

/// Writes Life 1.06.
pub fn write(job: WriteJob) -> Result<()> {
    let WriteJob { out, format_name, pattern, control, .. } = job;
    let plane = &pattern.plane;
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = plane.bounds() else { return Ok(()) };
    let Some(corner) = writable_corner(&bounds) else {
        return Err(too_large_for(format_name, "its coordinates would have 30 digits or more"));
    };
    let bytes_per_cell = bounds.width.to_string().len() + bounds.height.to_string().len() + 1;
    check_estimated_size(format_name, plane.population() * bytes_per_cell)?;

    let Position { mut x, mut y } = corner;
    each_live_run(plane, control, |run| {
        if run.rows_down > 0 {
            x = corner.x;
            y += run.rows_down as i128;
        }
        x += run.dead as i128;
        for _ in 0..run.live {
            writeln!(out, "{x} {y}")?;
            x += 1;
        }
        Ok(())
    })
}

/// The top-left cell, if all cells are so near the origin that no side is longer than a run can be.
fn writable_corner(bounds: &Rect) -> Option<Position> {
    if bounds.furthest_coordinate() > (LONGEST_RUN / 2).into() {
        return None;
    }
    Some(Position { x: i128::try_from(&bounds.x).ok()?, y: i128::try_from(&bounds.y).ok()? })
}
