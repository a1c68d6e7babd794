//! Run-length encoding, with Golly's `#CXRLE` line.

use std::io::Write;

use num_bigint::BigUint;

use super::notes::{Comment, Notes, Topic};
use super::scan::{self, LONGEST_RUN};
use super::text::{Text, stray};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::rule::Grid;
use crate::state::State;
use crate::tree::{Builder, Plane, Rows};

/// The size only places a pattern on a bounded grid, and shows whether a file is cut off.
pub struct Header {
    width: u128,
    height: u128,
    rule: Option<String>,
}

/// What follows `key =`, in any case and spacing.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches([' ', '\t', ',', ';']);
    let (name, rest) = text.split_at_checked(key.len())?;
    Some(rest.trim_start().strip_prefix('=').filter(|_| name.eq_ignore_ascii_case(key))?.trim_start())
}

fn size(text: &str) -> Option<(u128, &str)> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (number, rest) = digits.split_at(digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len()));
    (!number.is_empty()).then(|| (number.parse().unwrap_or(u128::MAX), rest))
}

impl Header {
    /// Finds a header anywhere in a line, and the offset at which the body may begin.
    pub fn find(line: &str) -> Option<(Self, usize)> {
        line.match_indices(['x', 'X']).find_map(|(start, _)| {
            let (width, rest) = size(after_key(&line[start..], "x")?)?;
            let (height, rest) = size(after_key(rest, "y")?)?;
            let (rule, rest) = match after_key(rest, "rule") {
                Some(rest) => rest.split_at(Self::rule_length(rest)),
                // Digits that run into the body cannot be shared out between the two.
                None if rest.starts_with(char::is_alphabetic) => return None,
                None => ("", rest.trim_start_matches([' ', ',', ';'])),
            };
            let rule = rule.trim_end_matches([' ', '\t', ',', ';']);
            Some((
                Self { width, height, rule: (!rule.is_empty()).then(|| rule.into()) },
                line.len() - rest.len(),
            ))
        })
    }

    /// What follows `rule =` anywhere in a line.
    pub fn rule_in(line: &str) -> Option<&str> {
        let rest = line.match_indices(['r', 'R']).find_map(|(start, _)| after_key(&line[start..], "rule"))?;
        Some(rest[..Self::rule_length(rest)].trim_end())
    }

    /// A rule may have spaces in it, and the body may follow on the same line.
    fn rule_length(text: &str) -> usize {
        let is_body = |word: &str| {
            let runs = word.chars().all(|c| "0123456789bo".contains(c));
            word.contains(['$', '!', '#']) || runs && (word.contains('o') || word.ends_with('b'))
        };
        let mut gaps = text.match_indices([' ', '\t']).map(|(at, _)| at);
        gaps.find(|at| text[at + 1..].split([' ', '\t']).next().is_some_and(is_body)).unwrap_or(text.len())
    }
}

/// Reads runs, across any number of pieces of text.
pub struct Body<'a, 'b> {
    pub rows: Rows<'a, 'b>,
    count: Option<u128>,
    /// A letter from `p` to `y`, which may begin a state's name or be a live cell.
    prefix: Option<u8>,
    /// Whether `B` and `O` have been `b` and `o` in capitals, or letters have named states. A file can do only one.
    shouted: Option<bool>,
}

impl<'a, 'b> Body<'a, 'b> {
    pub fn new(builder: &'a mut Builder<'b>) -> Self {
        Self { rows: Rows::new(builder), count: None, prefix: None, shouted: None }
    }

    fn take_count(&mut self) -> Result<u128> {
        match self.count.take() {
            Some(0) => Err(Error::Invalid("a run has a count of 0".into())),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn cells(&mut self, alive: bool) -> Result<()> {
        let count = self.take_count()?;
        self.rows.run(alive, count)
    }

    /// Takes runs up to the first byte that is no part of one. `at` is left on that byte, or on
    /// the one that caused the error.
    pub fn feed(&mut self, bytes: &[u8], at: &mut usize, notes: &mut Notes) -> Result<()> {
        loop {
            if self.count.is_none() && self.prefix.is_none() {
                *at += self.short_runs(&bytes[*at..])?;
            }
            let Some(&byte) = bytes.get(*at) else { return Ok(()) };
            let prefix = self.prefix.take();
            if prefix.is_some() && !byte.is_ascii_uppercase() {
                self.cells(true)?;
            }
            match byte {
                b'0'..=b'9' => self.count = Some(scan::more_digits(self.count.unwrap_or(0), byte)?),
                b'b' | b'.' => self.cells(false)?,
                b'o' | b'*' => self.cells(true)?,
                b'B' | b'O' if !notes.annotated && prefix.is_none() && *self.shouted.get_or_insert(true) => {
                    self.cells(byte == b'O')?
                }
                b'A'..=b'X' if *self.shouted.get_or_insert(false) => {
                    return Err(Error::Invalid(
                        "it has cells in several states, which its rule does not have".into(),
                    ));
                }
                b'A'..=b'X' => {
                    let state =
                        prefix.map_or(0, |prefix| 24 * u32::from(prefix - b'o')) + u32::from(byte - b'@');
                    self.cells(notes.is_alive(state)?)?;
                }
                b'p'..=b'y' => self.prefix = Some(byte),
                b'$' => {
                    let count = self.take_count()?;
                    self.rows.next_row(count)?;
                }
                b' ' | b'\t' | b'\n' | b'\x0c' => {}
                _ => return Ok(()),
            }
            *at += 1;
        }
    }

    /// The usual case, with no branch on what kind of run comes next: `b` or `o`, and a count
    /// of at most one digit. Returns how many bytes it took.
    #[inline]
    fn short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        /// A digit's value, or 16 for a dead cell and 17 for a live one. 0 is anything else.
        const MEANINGS: [u8; 256] = {
            let (mut meanings, mut digit) = ([0; 256], 1);
            while digit < 10 {
                meanings[(b'0' + digit) as usize] = digit;
                digit += 1;
            }
            (meanings[b'b' as usize], meanings[b'o' as usize]) = (16, 17);
            meanings
        };
        // `count` is the digit just seen, or 0.
        let (mut taken, mut count) = (0, 0u32);
        for meaning in bytes.iter().map(|byte| u32::from(MEANINGS[usize::from(*byte)])) {
            // After a digit, only a cell will do.
            if meaning <= count.min(1) * 15 {
                break;
            }
            let (is_cell, length) = (meaning >> 4, count.max(1));
            let alive = meaning & is_cell;
            self.rows.bits((alive << length) - alive, length * is_cell)?;
            (taken, count) = (taken + 1, meaning * (1 - is_cell));
        }
        Ok(taken - usize::from(count > 0))
    }

    /// Returns whether a count was left without its run.
    pub fn end(&mut self) -> Result<bool> {
        if self.prefix.take().is_some() {
            self.cells(true)?;
        }
        Ok(self.count.is_some())
    }
}

pub fn read(
    text: &mut Text,
    header: Option<Header>,
    notes: &mut Notes,
    builder: &mut Builder,
) -> Result<Plane> {
    if let Some(rule) = header.as_ref().and_then(|header| header.rule.clone()) {
        notes.rule = Some((rule, text.line));
    }
    let rule = notes.parse_rule()?;
    let mut body = Body::new(builder);
    let closed = loop {
        let (bytes, mut at) = (text.ahead()?, 0);
        if bytes.is_empty() {
            break false;
        }
        let outcome = body.feed(bytes, &mut at, notes);
        let stopped = at < bytes.len();
        text.consume(at);
        outcome.map_err(|error| text.locate(error))?;
        match text.ahead()? {
            _ if !stopped => {}
            [b'!', ..] => {
                text.consume(1);
                break true;
            }
            [b'#', ..] if notes.rule.is_none() => {
                text.take_line(|line, number| notes.rle_line(line, number))?
            }
            [b'#', ..] => text.take_line(|line, _| notes.comment_line(line))?,
            // The quoting of a mail.
            [b'>', ..] => text.consume(1),
            [b'[', b'/', ..] | [b'<', b'/', ..] | [b'`', ..] => break false,
            rest => {
                let error = stray(rest, "an RLE pattern");
                return Err(text.locate(error));
            }
        }
    };
    let dangling = body.end()?;
    let (width, height) = header.map_or((0, 0), |header| (header.width, header.height));
    let rows = body.rows.row().saturating_add(1);
    if !closed && rows < height {
        notes
            .warnings
            .push(format!("it looks cut off: it has no final \"!\", and only {rows} of its {height} rows"));
    } else if !closed && dangling {
        notes.warnings.push("it looks cut off: it ends in the middle of a run".into());
    }
    notes.trailer(text)?;
    let placed = || rule.grid().map(|grid| place_on(grid, width, height)).unwrap_or_default();
    body.rows.finish(notes.position.clone().unwrap_or_else(placed))
}

/// A pattern whose header fits the grid is centred on it, and any other starts at its corner.
fn place_on(grid: &Grid, width: u128, height: u128) -> Point {
    let fits = |(size, side): (u128, i64)| size > 0 && (side == 0 || size <= side as u128);
    if [width, height].into_iter().zip(grid.size()).all(fits) {
        &Point::default() - &Point::new(width / 2, height / 2)
    } else {
        grid.corner()
    }
}

/// Writes comments as `#` lines, as RLE and macrocell both have them.
pub fn write_comments(out: &mut dyn Write, comments: &[Comment]) -> Result<()> {
    for (topic, text) in comments.iter().flat_map(scan::comment_lines) {
        let tag = match topic {
            Topic::Name => "#N",
            Topic::Author => "#O",
            Topic::Remark => "#C",
        };
        writeln!(out, "{}", format!("{tag} {text}").trim_end())?;
    }
    Ok(())
}

/// Breaks runs into lines of at most 70 characters.
struct Lines<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Lines<'_> {
    fn run(&mut self, count: u128, tag: u8) -> Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.push(tag);
        if self.line.len() > 70 {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }
}

/// `most` is the most bytes that `out` will take.
pub fn write(
    out: &mut dyn Write,
    most: u64,
    state: &State,
    comments: &[Comment],
    control: &Control,
) -> Result<()> {
    let bounds = state.plane.bounds();
    let (corner, size) = bounds.as_ref().map(|bounds| (bounds.first(), bounds.size())).unwrap_or_default();
    if bounds.as_ref().is_some_and(|bounds| *bounds.longer_side() > LONGEST_RUN.into()) {
        return Err(scan::unwritable("RLE", "its counts would have more than 30 digits"));
    }
    if state.plane.population() > BigUint::from(most / 128) {
        let beside = state.plane.moved(&Point::new(1, 0));
        let starts = state
            .plane
            .store()
            .build(control, |builder| state.plane.mixed(builder, crate::tree::Mix::Minus, &beside))?;
        // A run and the gap before it take two bytes at the very least, and seldom under three.
        scan::check_size("RLE", starts.population() * 3u8 * (super::LARGEST_FILE / most))?;
    }
    write!(out, "#CXRLE Pos={},{}", corner.x, corner.y)?;
    if state.generation != BigUint::ZERO {
        write!(out, " Gen={}", state.generation)?;
    }
    writeln!(out)?;
    write_comments(out, comments)?;
    writeln!(out, "x = {}, y = {}, rule = {}", size.x, size.y, state.rule)?;
    let mut lines = Lines { out, line: Vec::new() };
    scan::runs(&state.plane, control, |rows, dead, live| {
        lines.run(rows, b'$')?;
        lines.run(dead, b'b')?;
        lines.run(live, b'o')
    })?;
    lines.run(1, b'!')?;
    lines.line.push(b'\n');
    Ok(lines.out.write_all(&lines.line)?)
}
