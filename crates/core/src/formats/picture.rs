//! Pictures with a character for each cell, and `.cells`, which is a picture with `!` comments.
//! As in Golly, a cell may have a count before it: `3O2.O`.

use std::io::{self, Read};

use super::comment::write_bang_comments;
use super::job::{Candidate, ReadJob, WriteJob};
use super::limits::{append_digit, check_estimated_size};
use super::runs::each_live_run;
use super::syntax::{before_closing_tag, starts_with_closing_markup};
use super::text::stray_character;
use super::trailer::read_trailer;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::tree::{Layout, Plane, Rows};

/// Whether a character is a live cell or a dead one, or `None` if it is no cell.
pub fn is_alive(mark: u8) -> Option<bool> {
    match mark {
        b'O' | b'o' | b'*' | b'X' | b'x' | b'#' => Some(true),
        b'.' => Some(false),
        _ => None,
    }
}

pub fn is_row(line: &str) -> bool {
    let line = before_closing_tag(line).trim_end();
    let is_cell = |byte: u8| is_alive(byte).is_some();
    let belongs = |byte: u8| is_cell(byte) || byte.is_ascii_digit() || byte.is_ascii_whitespace();
    line.bytes().all(belongs) && line.bytes().last().is_some_and(is_cell)
}

/// Whether a line that starts as a comment does could be a row, such as `#.#`.
pub fn is_row_from_hash(line: &str) -> bool {
    line.starts_with('#') && line.trim_end().len() > 1 && is_row(line)
}

/// David Bell's format starts with a line such as `19k47h@!`, which moves a cursor and holds no cells.
pub fn is_cursor_command(line: &str) -> bool {
    line.trim_end()
        .strip_suffix("@!")
        .is_some_and(|moves| moves.chars().all(|c| "0123456789hjkl".contains(c)))
}

/// Whether a picture begins here.
pub fn resembles(candidate: &Candidate) -> bool {
    let &Candidate { line, next, after_title } = candidate;
    if is_row_from_hash(line) {
        // Over a picture that is drawn with something else, hashes are only a banner.
        return is_row(next) && next.trim().chars().all(|c| ".# ".contains(c));
    }
    if after_title {
        let is_ellipsis = line.trim_end().chars().all(|c| c == '.');
        return is_row(line) && is_row(next) && !is_ellipsis;
    }
    is_row(line)
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, opening, notes, builder, .. } = job;
    let mut picture =
        Picture { rows: Rows::new(builder, Layout::Bits), count: None, spacing: Spacing::default(), line: 0 };
    picture.rows.next_row(opening.empty_rows.into())?;
    loop {
        picture.line = text.line;
        text.each_chunk(|chunk, taken| picture.feed(chunk, taken))?;
        match text.ahead()? {
            [] => break,
            // A second name begins another pattern.
            rest if rest.starts_with(b"!Name:") && notes.has_name() && picture.spacing.indent.is_some() => {
                break;
            }
            [b'!', ..] if !picture.spacing.row_has_cells => {
                picture.spacing.start_row();
                text.take_line(|line, _| notes.add_comment_line(line))?;
            }
            rest if starts_with_closing_markup(rest) => break,
            rest => {
                let error = stray_character(rest, "a picture, whose cells are . and O");
                return Err(text.locate(error));
            }
        }
    }
    picture.spacing.check()?;
    read_trailer(text, notes)?;
    notes.label_origin = Some(Point::default());
    picture.rows.finish(Point::default())
}

/// Reads rows, across any number of pieces of text.
struct Picture<'a, 's> {
    rows: Rows<'a, 's>,
    /// The digits that are waiting for their cell.
    count: Option<u128>,
    spacing: Spacing,
    /// The line of the file that is being read.
    line: u64,
}

impl Picture<'_, '_> {
    /// Takes bytes up to the first that is no part of a row, and counts them in `taken`.
    fn feed(&mut self, bytes: &[u8], taken: &mut usize) -> Result<()> {
        for &byte in bytes {
            match (byte, is_alive(byte)) {
                (_, Some(alive)) => {
                    let count = self.take_count()?;
                    self.spacing.note_cell(self.line);
                    self.spacing.has_dots |= !alive;
                    self.rows.run(alive.into(), count)?;
                }
                (b'0'..=b'9', _) => self.count = Some(append_digit(self.count.unwrap_or(0), byte)?),
                _ if self.count.is_some() => {
                    return Err(Error::Invalid("a number has no cell after it".into()));
                }
                (b' ' | b'\t', _) => self.spacing.spaces += 1,
                // A `>` before a row's cells is an email's quoting.
                (b'>', _) if !self.spacing.row_has_cells => {}
                (b'\n', _) => {
                    self.rows.next_row(1)?;
                    self.spacing.start_row();
                    self.line += 1;
                }
                _ => break,
            }
            *taken += 1;
        }
        Ok(())
    }

    fn take_count(&mut self) -> Result<u128> {
        match self.count.take() {
            Some(0) => Err(Error::Invalid("a run has a count of 0; a live cell is the letter O".into())),
            count => Ok(count.unwrap_or(1)),
        }
    }
}

/// Tracks the spaces in a picture. They are ignored, which is safe only if dots mark the dead cells or every row has
/// the same indent.
#[derive(Default)]
struct Spacing {
    has_dots: bool,
    /// The number of spaces before the first row's cells.
    indent: Option<usize>,
    /// The number of spaces since the last cell, or since the start of the row.
    spaces: usize,
    row_has_cells: bool,
    /// The first line on which a space might be a dead cell.
    ambiguous_line: Option<u64>,
}

impl Spacing {
    fn start_row(&mut self) {
        self.spaces = 0;
        self.row_has_cells = false;
    }

    fn note_cell(&mut self, line: u64) {
        let harmless_spaces = if self.row_has_cells { 0 } else { *self.indent.get_or_insert(self.spaces) };
        if self.spaces != harmless_spaces && self.ambiguous_line.is_none() {
            self.ambiguous_line = Some(line);
        }
        self.spaces = 0;
        self.row_has_cells = true;
    }

    fn check(&self) -> Result<()> {
        match self.ambiguous_line {
            Some(line) if !self.has_dots => Err(Error::Format {
                line,
                cause: "the spaces here may or may not be dead cells; write those as dots".into(),
            }),
            _ => Ok(()),
        }
    }
}

/// Writes `.cells`.
pub fn write(job: WriteJob) -> Result<()> {
    let WriteJob { out, format_name, pattern, comments, control, .. } = job;
    let plane = &pattern.plane;
    if let Some(bounds) = plane.bounds() {
        let bytes_per_row = bounds.width + 1u8;
        check_estimated_size(format_name, bytes_per_row * bounds.height)?;
    }
    // Other programs know the format by the `!` that it starts with.
    if comments.is_empty() {
        writeln!(out, "!")?;
    }
    write_bang_comments(out, comments)?;
    each_live_run(plane, control, |run| {
        if run.rows_down > 0 {
            out.write_all(b"\n")?;
        }
        // An empty row gets a dot, because Golly would skip a line with nothing on it.
        for _ in 1..run.rows_down {
            out.write_all(b".\n")?;
        }
        let dead = io::repeat(b'.').take(run.dead as u64);
        let live = io::repeat(b'O').take(run.live as u64);
        io::copy(&mut dead.chain(live), out)?;
        Ok(())
    })?;
    if !plane.is_empty() {
        writeln!(out)?;
    }
    Ok(())
}
