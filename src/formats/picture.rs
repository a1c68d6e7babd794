//! Pictures with a character for each cell, and `.cells`, which is a picture with `!` comments.

use std::io::{self, Read, Write};

use super::notes::{Comment, Notes, Topic};
use super::scan;
use super::text::{Text, stray};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::tree::{Builder, Plane, Rows};

/// Whether a character is a live cell, a dead one, or no cell.
pub fn cell(byte: u8) -> Option<bool> {
    match byte {
        b'O' | b'o' | b'*' | b'X' | b'x' | b'#' => Some(true),
        b'.' => Some(false),
        _ => None,
    }
}

pub fn is_row(line: &str) -> bool {
    let line = line.split("[/").next().unwrap_or(line).trim_end();
    let known = |byte: u8| cell(byte).is_some() || byte.is_ascii_digit() || byte.is_ascii_whitespace();
    line.bytes().all(known) && line.bytes().last().and_then(cell).is_some()
}

/// Spaces are ignored, which is safe only if dots mark the dead cells or every row has the same indent.
#[derive(Default)]
struct Spacing {
    dots: bool,
    indent: Option<usize>,
    spaces: usize,
    in_row: bool,
    /// The first line on which a space might be a dead cell.
    doubtful: Option<u64>,
}

impl Spacing {
    fn cell(&mut self, alive: bool, line: u64) {
        let expected = if self.in_row { 0 } else { *self.indent.get_or_insert(self.spaces) };
        if self.spaces != expected {
            self.doubtful.get_or_insert(line);
        }
        (self.spaces, self.in_row, self.dots) = (0, true, self.dots || !alive);
    }
}

pub fn read(text: &mut Text, empty_rows: u64, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let mut rows = Rows::new(builder);
    rows.next_row(empty_rows.into())?;
    let (mut count, mut spacing) = (None, Spacing::default());
    loop {
        let mut line = text.line;
        let (bytes, mut at) = (text.ahead()?, 0);
        let mut feed = || -> Result<()> {
            for &byte in bytes {
                match (byte, cell(byte)) {
                    (_, Some(alive)) => {
                        if count == Some(0) {
                            return Err(Error::Invalid(
                                "a run has a count of 0; a live cell is the letter O".into(),
                            ));
                        }
                        spacing.cell(alive, line);
                        rows.run(alive, count.take().unwrap_or(1))?;
                    }
                    (b'0'..=b'9', _) => count = Some(scan::more_digits(count.unwrap_or(0), byte)?),
                    _ if count.is_some() => {
                        return Err(Error::Invalid("a number has no cell after it".into()));
                    }
                    (b' ' | b'\t', _) => spacing.spaces += 1,
                    (b'>', _) if !spacing.in_row => {}
                    (b'\n', _) => {
                        rows.next_row(1)?;
                        (spacing.spaces, spacing.in_row, line) = (0, false, line + 1);
                    }
                    _ => break,
                }
                at += 1;
            }
            Ok(())
        };
        let outcome = feed();
        let stopped = at < bytes.len();
        text.consume(at);
        outcome.map_err(|error| text.locate(error))?;
        match text.ahead()? {
            [] => break,
            _ if !stopped => {}
            [b'!', ..] if !spacing.in_row => {
                spacing.spaces = 0;
                text.take_line(|line, _| notes.comment_line(line))?;
            }
            [b'[', b'/', ..] | [b'<', b'/', ..] | [b'`', ..] => break,
            rest => {
                let error = stray(rest, "a picture, whose cells are . and O");
                return Err(text.locate(error));
            }
        }
    }
    if let Some(line) = spacing.doubtful.filter(|_| !spacing.dots) {
        return Err(Error::Format {
            line,
            cause: "the spaces here may or may not be dead cells; write those as dots".into(),
        });
    }
    notes.trailer(text)?;
    rows.finish(Point::default())
}

pub fn write(out: &mut dyn Write, plane: &Plane, comments: &[Comment], control: &Control) -> Result<()> {
    if let Some(bounds) = plane.bounds() {
        scan::check_size(".cells", (bounds.width + 1u8) * bounds.height)?;
    }
    // Other programs know the format by the `!` that it starts with.
    if comments.is_empty() {
        writeln!(out, "!")?;
    }
    for (topic, text) in comments.iter().flat_map(scan::comment_lines) {
        let label = match topic {
            Topic::Name => "Name: ",
            Topic::Author => "Author: ",
            Topic::Remark if text.starts_with(' ') => " ",
            Topic::Remark => "",
        };
        writeln!(out, "!{label}{text}")?;
    }
    scan::runs(plane, control, |rows, dead, live| {
        // Golly would skip a line with nothing on it.
        (0..rows).try_for_each(|row| out.write_all(if row == 0 { b"\n" } else { b".\n" }))?;
        io::copy(&mut io::repeat(b'.').take(dead as u64).chain(io::repeat(b'O').take(live as u64)), out)?;
        Ok(())
    })?;
    Ok(if plane.is_empty() { Ok(()) } else { writeln!(out) }?)
}
