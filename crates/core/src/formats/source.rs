//! From a file's bytes to UTF-8: gzip, byte-order marks and the limit on size.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::limits::{LARGEST_FILE, file_too_large};
use crate::control::Control;
use crate::error::{Error, Result};

/// The number of bytes that are read at a time.
pub const CHUNK: usize = 64 << 10;
/// This much of a gzip stream is held, so that it can be inflated ahead of the parser.
/// Deflate packs up to 1,000 bytes into one, so that is enough to show a bomb for what it is.
const HELD_GZIP: u64 = 16 << 20;
/// A stream that inflates to more than this many times its size may be a bomb.
const SUSPECT_RATIO: u64 = 32;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// This many bytes at the start of a file are enough to recognise gzip and each of [`NOT_PATTERNS`].
const MAGIC_BYTES: u64 = 8;

/// Files that people take for patterns, by their first bytes.
const NOT_PATTERNS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip within a zip; unpack the outer one first"),
    (b"7z\xbc\xaf", "a 7z archive; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"BZh9", "compressed with bzip2; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"),
    (b"\x89PNG", "a PNG picture within a zip; unpack it first"),
    (b"\xff\xd8\xff", "a JPEG picture within a zip; unpack it first"),
    (b"GIF8", "a GIF picture within a zip; unpack it first"),
    (b"RIFF", "a WebP picture or a recording; save a picture as PNG"),
    (b"%PDF", "a PDF document, not a pattern"),
    (b"{\\rtf", "rich text; save it again as plain text"),
];

/// Counts the bytes that pass through. The count is shared, since the decoders own the reader.
struct Counted<R> {
    inner: R,
    total: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.total.set(self.total.get() + count as u64);
        Ok(count)
    }
}

pub struct Source<'a> {
    utf8: Box<dyn Read + 'a>,
    control: &'a Control,
    input_size: Option<u64>,
    /// Bytes taken from the input so far.
    input_bytes: Rc<Cell<u64>>,
    /// The bytes that the input so far came to, after inflating any gzip.
    inflated_bytes: Rc<Cell<u64>>,
    is_gzip: bool,
    /// The start of a gzip stream, until it has been checked for being a bomb.
    held_gzip: Option<Rc<[u8]>>,
}

impl<'a> Source<'a> {
    pub fn new(mut input: impl Read + 'a, input_size: Option<u64>, control: &'a Control) -> Result<Self> {
        let mut head = Vec::new();
        input.by_ref().take(MAGIC_BYTES).read_to_end(&mut head)?;
        if let Some((_, what)) = NOT_PATTERNS.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::Format { line: 1, cause: format!("this is {what}") });
        }
        let is_gzip = head.starts_with(GZIP_MAGIC);
        if is_gzip {
            input.by_ref().take(HELD_GZIP).read_to_end(&mut head)?;
        } else if input_size.is_some_and(|size| size > LARGEST_FILE) {
            return Err(file_too_large());
        }
        let head: Rc<[u8]> = head.into();

        let input_bytes = Rc::default();
        let input = Cursor::new(Rc::clone(&head)).chain(input);
        let input = Counted { inner: input, total: Rc::clone(&input_bytes) };

        let inflated_bytes = Rc::default();
        let inflated: Box<dyn Read> = if is_gzip {
            Box::new(MultiGzDecoder::new(io::BufReader::with_capacity(CHUNK, input)))
        } else {
            Box::new(input)
        };
        let inflated = Counted { inner: inflated, total: Rc::clone(&inflated_bytes) };

        let utf8 = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(inflated, vec![0; CHUNK])?;
        let held_gzip = is_gzip.then_some(head);
        Ok(Self {
            utf8: Box::new(utf8),
            control,
            input_size,
            input_bytes,
            inflated_bytes,
            is_gzip,
            held_gzip,
        })
    }

    /// Reads whole characters of valid UTF-8, and returns how many bytes they take: 0 at the end.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = loop {
            self.control.check()?;
            match self.utf8.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // An error that is not the system's is the decompressor's.
                Err(error) if self.is_gzip && error.raw_os_error().is_none() => {
                    return Err(Error::Invalid(format!("the gzip data is cut off or damaged ({error})")));
                }
                outcome => break outcome?,
            }
        };
        self.check_size()?;
        if let Some(size) = self.input_size {
            self.control.report(self.input_bytes.get() as f32 / size as f32);
        }
        Ok(count)
    }

    fn check_size(&mut self) -> Result<()> {
        let inflated = self.inflated_bytes.get();
        if inflated > LARGEST_FILE {
            return Err(file_too_large());
        }
        let may_be_bomb = inflated > HELD_GZIP && inflated > SUSPECT_RATIO * self.input_bytes.get();
        if !may_be_bomb {
            return Ok(());
        }
        match self.held_gzip.take() {
            Some(gzip) => check_inflated_size(&gzip, self.control),
            None => Ok(()),
        }
    }
}

/// Fails if a gzip stream inflates to more than the largest file. It inflates without parsing, which reaches the limit
/// far sooner than the parser would.
fn check_inflated_size(gzip: &[u8], control: &Control) -> Result<()> {
    let mut decoder = MultiGzDecoder::new(gzip);
    let mut discarded = vec![0; 16 * CHUNK];
    let mut total = 0;
    // An error here is the end of what is held, or will be met again in its place.
    while let Ok(count @ 1..) = decoder.read(&mut discarded) {
        control.check()?;
        total += count as u64;
        if total > LARGEST_FILE {
            return Err(file_too_large());
        }
    }
    Ok(())
}
