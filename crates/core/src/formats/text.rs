//! The text that every format reads, in chunks or in lines. Line ends and odd spaces are tidied
//! here, once, and the line number is kept for errors.

use std::io::Read;

use super::source::{CHUNK, Source};
use crate::control::Control;
use crate::error::{Error, Result};

/// The longest line, in the formats and parts of them that are read by lines.
const LONGEST_LINE: usize = 1 << 20;
/// Up to this many carriage returns before a line feed are part of one line end, since some transfers double the
/// return.
const MOST_RETURNS_IN_LINE_END: usize = 2;

const DOS_END_OF_FILE: char = '\x1a';
const SOFT_HYPHEN: char = '\u{ad}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';
const BYTE_ORDER_MARK: char = '\u{feff}';

/// What [`Text::each_line`] does after a line.
pub enum Flow {
    Continue,
    /// Stops, and leaves that line unread.
    Stop,
}

pub struct Text<'a> {
    source: Source<'a>,
    /// The last piece from the source, before tidying.
    untidy: Vec<u8>,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    start: usize,
    /// How many carriage returns have been held back, because their meaning depends on what follows them.
    pending_returns: usize,
    source_ended: bool,
    /// The line that the next byte is on, from 1.
    pub line: u64,
}

impl<'a> Text<'a> {
    pub fn new(input: impl Read + 'a, size: Option<u64>, control: &'a Control) -> Result<Self> {
        Ok(Self {
            source: Source::new(input, size, control)?,
            untidy: vec![0; CHUNK],
            buffer: Vec::new(),
            start: 0,
            pending_returns: 0,
            source_ended: false,
            line: 1,
        })
    }

    /// An error at the current line.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::Format { line: self.line, cause: cause.into() }
    }

    /// Puts the current line on an error that says only what is wrong.
    pub fn locate(&self, error: Error) -> Error {
        at_line(error, self.line)
    }

    /// Reads more into the buffer.
    fn fill(&mut self) -> Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let count = self.source.read(&mut self.untidy).map_err(|error| self.locate(error))?;
        self.source_ended = count == 0;
        append_tidied(&mut self.buffer, &self.untidy[..count], &mut self.pending_returns);
        Ok(())
    }

    /// The text from here on: 64 KiB or more, or all that is left.
    #[inline]
    pub fn ahead(&mut self) -> Result<&[u8]> {
        while self.buffer.len() - self.start < CHUNK && !self.source_ended {
            self.fill()?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// Moves past bytes that [`ahead`](Self::ahead) showed.
    pub fn consume(&mut self, count: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.buffer[self.start..self.start + count]).count() as u64;
        self.start += count;
    }

    /// Gives the text to `take` a chunk at a time, until it ends or `take` stops short of a chunk's end.
    /// `take` counts the bytes that it has taken in its second argument, so that an error has its line too.
    #[inline]
    pub fn each_chunk(&mut self, mut take: impl FnMut(&[u8], &mut usize) -> Result<()>) -> Result<()> {
        loop {
            let chunk = self.ahead()?;
            if chunk.is_empty() {
                return Ok(());
            }
            let mut taken = 0;
            let outcome = take(chunk, &mut taken);
            let stopped_short = taken < chunk.len();
            self.consume(taken);
            outcome.map_err(|error| self.locate(error))?;
            if stopped_short {
                return Ok(());
            }
        }
    }

    /// The rest of this line, without its end, or `None` if the text has ended. It stays the
    /// current line until [`skip_line`](Self::skip_line) is told its length.
    #[inline]
    fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        let length = loop {
            let rest = &self.buffer[self.start..];
            match memchr::memchr(b'\n', rest) {
                Some(length) => break length,
                None if self.source_ended && rest.is_empty() => return Ok(None),
                None if self.source_ended => break rest.len(),
                None if rest.len() > LONGEST_LINE => {
                    return Err(self.error("this line is over the limit of 1 MiB"));
                }
                None => self.fill()?,
            }
        };
        Ok(Some(&self.buffer[self.start..self.start + length]))
    }

    #[inline]
    fn skip_line(&mut self, length: usize) {
        self.start = self.buffer.len().min(self.start + length + 1);
        self.line += 1;
    }

    /// Gives each remaining line and its number to `take`, without its surrounding spaces or mail quoting.
    /// An error from `take` is put at that line.
    #[inline]
    pub fn each_line(&mut self, mut take: impl FnMut(&[u8], u64) -> Result<Flow>) -> Result<()> {
        loop {
            let number = self.line;
            let Some(line) = self.peek_line()? else { return Ok(()) };
            let length = line.len();
            match take(unquoted(line), number) {
                Ok(Flow::Continue) => self.skip_line(length),
                Ok(Flow::Stop) => return Ok(()),
                Err(error) => return Err(self.locate(error)),
            }
        }
    }

    /// Gives the rest of this line to `take`, as [`each_line`](Self::each_line) would.
    pub fn take_line(&mut self, take: impl FnOnce(&str, u64) -> Result<()>) -> Result<()> {
        let number = self.line;
        let Some(line) = self.peek_line()? else { return Ok(()) };
        let length = line.len();
        take(&String::from_utf8_lossy(unquoted(line)), number).map_err(|error| self.locate(error))?;
        self.skip_line(length);
        Ok(())
    }
}

/// Makes every line end a line feed and every non-ASCII space a plain one, and drops invisible characters.
fn append_tidied(buffer: &mut Vec<u8>, untidy: &[u8], pending_returns: &mut usize) {
    let is_tidy = untidy.is_ascii() && memchr::memchr2(b'\r', DOS_END_OF_FILE as u8, untidy).is_none();
    if is_tidy && *pending_returns == 0 {
        buffer.extend_from_slice(untidy);
        return;
    }
    for c in String::from_utf8_lossy(untidy).chars() {
        match c {
            '\r' if *pending_returns < MOST_RETURNS_IN_LINE_END => *pending_returns += 1,
            // The oldest of the returns is too far from any line feed, so it ends a line by itself.
            '\r' => buffer.push(b'\n'),
            '\n' => {
                buffer.push(b'\n');
                *pending_returns = 0;
            }
            _ => {
                buffer.extend(std::iter::repeat_n(b'\n', *pending_returns));
                *pending_returns = 0;
                append_visible(buffer, c);
            }
        }
    }
}

fn append_visible(buffer: &mut Vec<u8>, c: char) {
    match c {
        DOS_END_OF_FILE | SOFT_HYPHEN | ZERO_WIDTH_SPACE | BYTE_ORDER_MARK => {}
        _ if c.is_ascii() => buffer.push(c as u8),
        _ if c.is_whitespace() => buffer.push(b' '),
        _ => buffer.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

#[inline]
fn unquoted(mut line: &[u8]) -> &[u8] {
    while let [b'>' | b' ' | b'\t', rest @ ..] = line {
        line = rest;
    }
    line.trim_ascii_end()
}

/// Puts a line number on an error that says only what is wrong.
pub fn at_line(error: Error, line: u64) -> Error {
    match error {
        Error::Invalid(cause) => Error::Format { line, cause },
        error => error,
    }
}

/// The error for a character that has no place where it is. `rest` starts with it.
pub fn stray_character(rest: &[u8], place: &str) -> Error {
    const LONGEST_CHARACTER: usize = 4;
    let start = String::from_utf8_lossy(&rest[..rest.len().min(LONGEST_CHARACTER)]);
    let character = start.chars().next().unwrap_or(' ');
    Error::Invalid(format!("{character:?} has no meaning in {place}"))
}
