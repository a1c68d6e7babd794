//! Writing a pattern in a chosen format, and saying what that loses.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use num_bigint::BigUint;

use super::comment::Comment;
use super::extensions::lossless_extensions;
use super::job::WriteJob;
use super::label::with_labels_moved;
use super::limits::{LARGEST_FILE, file_too_large};
use super::rle::corner_without_position;
use super::stored_labels::comments_to_write;
use super::table::{Format, GollyLimit, row_of};
use crate::control::Control;
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::options::Options;
use crate::pattern::Pattern;
use crate::rule::{Law, Rule, RulePlaces};

/// Golly keeps positions in RLE and Life 1.06 files only up to this many cells from the origin.
const GOLLY_FURTHEST: u32 = 1_000_000_000;
/// Golly reads the rest of a line of this many characters as a new line.
const GOLLY_LINE: u32 = 20_000;
/// The size limit and cancellation are checked once for each buffer of this size.
const BUFFER_BYTES: usize = 64 << 10;

/// A pattern that is to be saved so that it can be opened again.
#[derive(Clone, Copy)]
pub struct Saver<'a> {
    pub pattern: &'a Pattern,
    pub comments: &'a [Comment],
    /// The options that say where the user's own rules are.
    pub options: &'a Options,
    pub control: &'a Control,
}

pub struct Saved {
    /// The pattern as it was written. Its rule says whether the file carries the rule's text.
    pub pattern: Pattern,
    pub notices: Vec<String>,
}

impl Saver<'_> {
    /// Writes atomically, in the format that the file's name asks for.
    pub fn save(self, path: &Path) -> Result<Saved> {
        let (format, is_gzipped) = Format::of_path(path)?;
        self.save_as(path, format, is_gzipped)
    }

    /// Writes atomically, whatever the file's name.
    pub fn save_as(self, path: &Path, format: Format, is_gzipped: bool) -> Result<Saved> {
        let pattern = self.for_reading_with(&RulePlaces::usual(self.options).beside(path));
        let notices = Draft::new(path)?.finish(|out| {
            if !is_gzipped {
                return write(out, format, &pattern, self.comments, self.control);
            }
            let mut out = GzEncoder::new(out, flate2::Compression::default());
            let notices = write(&mut out, format, &pattern, self.comments, self.control)?;
            out.finish()?;
            Ok(notices)
        })?;
        Ok(Saved { pattern, notices })
    }

    /// Writes to a stream, which has no folder for a rule's file to be in.
    pub fn write(self, out: &mut dyn Write, format: Format) -> Result<Vec<String>> {
        let pattern = self.for_reading_with(&RulePlaces::usual(self.options));
        write(out, format, &pattern, self.comments, self.control)
    }

    /// Returns an RLE with no position or generation, as people post one. Its labels stay with its cells.
    pub fn rle_without_place(self) -> Result<String> {
        let pattern = self.for_reading_with(&RulePlaces::usual(self.options));
        let frame = pattern.plane.bounds().unwrap_or_else(|| Rect::new(Point::default(), 0u8, 0u8));
        let corner = corner_without_position(&pattern.rule, &frame);
        let comments = comments_to_write(&pattern, self.comments, false);
        let comments = &with_labels_moved(&comments, || corner).unwrap_or(comments);

        rle_in_frame(&pattern, comments, &frame, LARGEST_FILE, self.control)
    }

    fn for_reading_with(self, places: &RulePlaces) -> Pattern {
        Pattern { rule: self.pattern.rule.carried_unless_in(places), ..self.pattern.clone() }
    }
}

/// A piece of a pattern as RLE, with the blank margins that it has within `frame`.
pub fn piece_as_rle(pattern: &Pattern, frame: &Rect, most_bytes: u64, control: &Control) -> Result<String> {
    rle_in_frame(pattern, &[], frame, most_bytes, control)
}

fn rle_in_frame(
    pattern: &Pattern,
    comments: &[Comment],
    frame: &Rect,
    most_bytes: u64,
    control: &Control,
) -> Result<String> {
    let mut bytes = Vec::new();
    let (spec, _) = row_of(Format::Rle);
    let out = &mut bytes;
    let job =
        WriteJob { out, most_bytes, format_name: spec.name, pattern, comments, frame: Some(frame), control };
    write_within_limit(Format::Rle, job)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn write_within_limit(format: Format, job: WriteJob) -> Result<()> {
    let (_, writer) = row_of(format);
    let limited = LimitedOutput { out: job.out, bytes_left: job.most_bytes, control: job.control };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, limited);
    (writer.write)(WriteJob { out: &mut out, ..job }).map_err(unwrap_own_error)?;
    out.flush().map_err(|error| unwrap_own_error(error.into()))
}

/// Writes a pattern, up to the size of the largest file that can be read back. Returns notices about what the format
/// or other programs lose of it.
pub fn write(
    out: &mut dyn Write,
    format: Format,
    pattern: &Pattern,
    comments: &[Comment],
    control: &Control,
) -> Result<Vec<String>> {
    let (spec, writer) = row_of(format);
    let written = &if writer.keeps.rule { pattern.clone() } else { in_two_states(pattern, control)? };
    let written_comments = &comments_to_write(written, comments, format == Format::Rle);
    let job = WriteJob {
        out,
        most_bytes: LARGEST_FILE,
        format_name: spec.name,
        pattern: written,
        comments: written_comments,
        frame: None,
        control,
    };
    write_within_limit(format, job)?;

    let mut notices = Vec::new();
    let losses = format.losses(pattern, comments);
    if !losses.is_empty() {
        let losses = losses.join(" or ");
        notices.push(format!("this format does not keep {losses}; {} do", lossless_extensions()));
    }
    if let Some(limit) = writer.golly_limit {
        notices.extend(notice_if_past(limit, written));
    }
    Ok(notices)
}

/// Returns the cells that a format of two states gets, which leaves out dead marks and dying cells.
fn in_two_states(pattern: &Pattern, control: &Control) -> Result<Pattern> {
    if pattern.rule.states() == 2 {
        return Ok(pattern.clone());
    }
    pattern.plane.store().build(control, |builder| pattern.with_rule(builder, &Rule::default()))
}

/// How the rule is named among a format's losses.
pub const LOST_RULE: &str = "the rule";

impl Format {
    /// What this format cannot keep of a pattern.
    #[doc(hidden)]
    pub fn losses(self, pattern: &Pattern, comments: &[Comment]) -> Vec<&'static str> {
        let (_, writer) = row_of(self);
        let keeps = &writer.keeps;
        let mut losses = Vec::new();
        if !keeps.rule && pattern.rule != Rule::default() {
            losses.push(LOST_RULE);
        }
        if !keeps.rule && pattern.plane.states_used().iter().any(|state| *state > 1) {
            losses.push("the cells' states");
        }
        if !keeps.position && pattern.plane.bounds().is_some_and(|bounds| !bounds.first().is_zero()) {
            losses.push("the position");
        }
        if !keeps.generation && pattern.generation != BigUint::ZERO {
            losses.push("the generation");
        }
        if !keeps.comments && !comments.is_empty() {
            losses.push("the comments");
        }
        losses
    }
}

fn notice_if_past(limit: GollyLimit, pattern: &Pattern) -> Option<String> {
    let bounds = pattern.plane.bounds()?;
    match limit {
        GollyLimit::RowLength if bounds.width >= GOLLY_LINE.into() => Some(format!(
            "Golly misreads rows of 20,000 cells or more in this format; {} are safe",
            lossless_extensions()
        )),
        GollyLimit::Position if bounds.furthest_coordinate() > GOLLY_FURTHEST.into() => {
            Some("cells lie beyond ±10^9, where other programs misplace them; .mc is safe".into())
        }
        GollyLimit::HashLifeRules if matches!(pattern.rule.law(), Law::Range(_)) => {
            Some("Golly cannot open a .mc file under a Larger than Life or HROT rule; .rle is safe".into())
        }
        GollyLimit::HashLifeRules if pattern.rule.law().alternates() => {
            Some("Golly cannot open a .mc file whose B0 rule makes the background blink; .rle is safe".into())
        }
        _ => None,
    }
}

/// Fails once more than its allowance has been written, or the job is cancelled.
struct LimitedOutput<'a> {
    out: &'a mut dyn Write,
    bytes_left: u64,
    control: &'a Control,
}

impl Write for LimitedOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        if bytes.len() as u64 > self.bytes_left {
            return Err(io::Error::other(file_too_large()));
        }
        self.bytes_left -= bytes.len() as u64;
        self.out.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// [`LimitedOutput`] has to wrap its errors in an `io::Error`. This takes them out again.
fn unwrap_own_error(error: Error) -> Error {
    match error {
        Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
        error => error,
    }
}
