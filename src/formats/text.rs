//! From bytes as they arrive to tidy text: gzip, byte-order marks, line ends and odd spaces are
//! dealt with here, once, for every format.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::LARGEST_FILE;
use crate::control::Control;
use crate::error::{Error, Result};

/// How much is read at a time, and how far ahead a reader can look.
const CHUNK: usize = 64 << 10;
/// The longest line, in the formats and parts of them that are read by lines.
const LONGEST_LINE: usize = 1 << 20;
/// This much of a gzip stream is held, so that it can be inflated ahead of the parser.
const HELD_GZIP: u64 = 16 << 20;

/// Files that people take for patterns, by their first bytes.
const NOT_PATTERNS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive or an office document; unpack it, and open a pattern from inside"),
    (b"7z\xbc\xaf", "a 7z archive; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"BZh9", "compressed with bzip2; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"),
    (b"\x89PNG", "a PNG image, not a pattern"),
    (b"\xff\xd8\xff", "a JPEG image, not a pattern"),
    (b"GIF8", "a GIF image, not a pattern"),
    (b"%PDF", "a PDF document, not a pattern"),
    (b"{\\rtf", "rich text; save it again as plain text"),
];

pub fn too_large() -> Error {
    Error::Limit(
        "the file holds more than 2 GiB, which is the limit; use macrocell (.mc) for huge patterns".into(),
    )
}

/// Counts the bytes that pass through.
struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get() + count as u64);
        Ok(count)
    }
}

pub struct Text<'a> {
    source: Box<dyn Read + 'a>,
    control: &'a Control,
    /// Bytes taken from the input, and how many it has if that is known.
    taken: (Rc<Cell<u64>>, Option<u64>),
    inflated: Rc<Cell<u64>>,
    /// The start of a gzip stream, until it has been checked for being a bomb.
    held: Option<Rc<[u8]>>,
    gzip: bool,
    raw: Vec<u8>,
    buffer: Vec<u8>,
    start: usize,
    /// Carriage returns whose meaning depends on what follows them.
    returns: usize,
    ended: bool,
    /// The line that the next byte is on, from 1.
    pub line: u64,
}

impl<'a> Text<'a> {
    pub fn new(mut input: impl Read + 'a, size: Option<u64>, control: &'a Control) -> Result<Self> {
        let mut head = Vec::new();
        input.by_ref().take(8).read_to_end(&mut head)?;
        if let Some((_, what)) = NOT_PATTERNS.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::Format { line: 1, cause: format!("this is {what}") });
        }
        let gzip = head.starts_with(b"\x1f\x8b");
        if gzip {
            input.by_ref().take(HELD_GZIP).read_to_end(&mut head)?;
        } else if size.is_some_and(|size| size > LARGEST_FILE) {
            return Err(too_large());
        }
        let head: Rc<[u8]> = head.into();
        let (taken, inflated) = (Rc::default(), Rc::default());
        let bytes = Counted(Cursor::new(Rc::clone(&head)).chain(input), Rc::clone(&taken));
        let bytes: Box<dyn Read> = if gzip {
            Box::new(MultiGzDecoder::new(io::BufReader::with_capacity(CHUNK, bytes)))
        } else {
            Box::new(bytes)
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        Ok(Self {
            source: Box::new(
                decoder.build_with_buffer(Counted(bytes, Rc::clone(&inflated)), vec![0; CHUNK])?,
            ),
            control,
            taken: (taken, size),
            inflated,
            held: gzip.then_some(head),
            gzip,
            raw: vec![0; CHUNK],
            buffer: Vec::new(),
            start: 0,
            returns: 0,
            ended: false,
            line: 1,
        })
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::Format { line: self.line, cause: cause.into() }
    }

    /// Reads more into the buffer.
    fn fill(&mut self) -> Result<()> {
        self.control.check()?;
        self.buffer.drain(..std::mem::take(&mut self.start));
        let count = match self.source.read(&mut self.raw) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) if self.gzip && error.raw_os_error().is_none() => {
                return Err(self.error(format!("the gzip data is cut off or damaged ({error})")));
            }
            outcome => outcome?,
        };
        self.ended = count == 0;
        self.check_size()?;
        if let (taken, Some(size)) = &self.taken {
            self.control.report(taken.get() as f32 / *size as f32);
        }
        let new = &self.raw[..count];
        if self.returns == 0 && new.is_ascii() && memchr::memchr2(b'\r', 0x1a, new).is_none() {
            self.buffer.extend_from_slice(new);
            return Ok(());
        }
        // The decoder hands out whole characters of valid UTF-8.
        for c in String::from_utf8_lossy(new).chars() {
            match c {
                '\r' => self.returns += 1,
                // Some transfers double the carriage return before a line feed.
                '\n' if self.returns <= 2 => self.returns = 0,
                _ => self.buffer.extend(std::iter::repeat_n(b'\n', std::mem::take(&mut self.returns))),
            }
            match c {
                '\r' if self.returns > 2 => {
                    self.returns -= 1;
                    self.buffer.push(b'\n');
                }
                '\r' | '\x1a' | '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
                _ if c.is_ascii() => self.buffer.push(c as u8),
                _ if c.is_whitespace() => self.buffer.push(b' '),
                _ => self.buffer.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        Ok(())
    }

    /// Parsing is slower than inflating, so a stream that proves large is first only inflated.
    fn check_size(&mut self) -> Result<()> {
        if self.inflated.get() > LARGEST_FILE {
            return Err(too_large());
        }
        let suspect = self.inflated.get() > HELD_GZIP.max(32 * self.taken.0.get());
        if let Some(held) = self.held.take_if(|_| suspect) {
            let (mut ahead, mut total) = (MultiGzDecoder::new(&held[..]), 0);
            // An error here is the end of what is held, or will be met again in its place.
            while let Ok(count @ 1..) = ahead.read(&mut vec![0; 16 * CHUNK]) {
                self.control.check()?;
                total += count as u64;
                if total > LARGEST_FILE {
                    return Err(too_large());
                }
            }
        }
        Ok(())
    }

    /// The text from here on: 64 KiB or more, or all that is left.
    #[inline]
    pub fn ahead(&mut self) -> Result<&[u8]> {
        while self.buffer.len() - self.start < CHUNK && !self.ended {
            self.fill()?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// Moves past bytes that [`ahead`](Self::ahead) showed.
    pub fn consume(&mut self, count: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.buffer[self.start..self.start + count]).count() as u64;
        self.start += count;
    }

    /// The rest of this line, without its end, or `None` if the text has ended. It stays the
    /// current line until [`skip_line`](Self::skip_line) is told its length.
    #[inline]
    fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        let length = loop {
            let rest = &self.buffer[self.start..];
            match memchr::memchr(b'\n', rest) {
                Some(length) => break length,
                None if self.ended && rest.is_empty() => return Ok(None),
                None if self.ended => break rest.len(),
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

    /// Gives each remaining line to `take`, without its surrounding spaces or mail quoting, until that returns
    /// false. A cause that it returns becomes an error at that line.
    #[inline]
    pub fn each_line(&mut self, mut take: impl FnMut(&[u8], u64) -> Result<bool>) -> Result<()> {
        loop {
            let number = self.line;
            let Some(line) = self.peek_line()? else { return Ok(()) };
            let length = line.len();
            match take(unquoted(line), number) {
                Ok(true) => self.skip_line(length),
                Ok(false) => return Ok(()),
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

    /// Puts the current line on an error that says only what is wrong.
    pub fn locate(&self, error: Error) -> Error {
        at_line(error, self.line)
    }
}

pub fn at_line(error: Error, line: u64) -> Error {
    if let Error::Invalid(cause) = error { Error::Format { line, cause } } else { error }
}

/// The error for a character that has no place where it is. `rest` starts with it.
pub fn stray(rest: &[u8], place: &str) -> Error {
    let character = String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next().unwrap_or(' ');
    Error::Invalid(format!("{character:?} has no meaning in {place}"))
}

#[inline]
fn unquoted(mut line: &[u8]) -> &[u8] {
    while let [b'>' | b' ' | b'\t', rest @ ..] = line {
        line = rest;
    }
    line.trim_ascii_end()
}
