//! Telling formats apart by their content, past whatever comes before the pattern.
//!
//! Some lines settle it: a signature such as `[M2]`, or an RLE header. Others only look like cells,
//! and count as a title if a line of the first kind follows them. A *title* is any line of prose
//! above the pattern.

use super::job::{Candidate, Opening};
use super::notes::Notes;
use super::rle_header::find_rule;
use super::syntax::{is_comment, is_markup_line, without_opening_markup};
use super::table::{Clue, FORMATS, ReadFn};
use super::text::Text;
use super::{life, picture, rle};
use crate::error::{Error, Result, quoted};

/// A file with more lines of prose than this before any pattern is taken to have none.
/// Each of them costs a search of the text ahead.
const MOST_TITLES: usize = 200;

pub struct Detected {
    pub read: ReadFn,
    pub opening: Opening,
}

impl Detected {
    fn without_header(read: ReadFn, empty_rows: u64) -> Self {
        Self { read, opening: Opening { header_line: None, empty_rows } }
    }
}

/// Reads up to where the format's own reader takes over. What it passes goes into `notes`.
pub fn detect(text: &mut Text, notes: &mut Notes) -> Result<Detected> {
    let mut preamble = Preamble::default();
    while let Some(line) = Line::peek(text)? {
        if preamble.lines_tried == MOST_TITLES {
            let limit = format!("; at most {MOST_TITLES} lines of prose may come before a pattern");
            return preamble.without_cells(text, notes).map_err(|error| match error {
                Error::Format { line, cause } => Error::Format { line, cause: cause + &limit },
                error => error,
            });
        }
        let content = line.content();
        if let Some(header) = match_header(content) {
            text.consume(line.length.min(line.indent + header.end));
            let opening = Opening { header_line: Some(content.into()), empty_rows: 0 };
            return Ok(Detected { read: header.read, opening });
        }
        if content.trim().is_empty() || is_markup_line(&line.whole) {
            preamble.blank_lines += 1;
            text.consume(line.length_with_end);
            continue;
        }
        if picture::is_cursor_command(content) {
            preamble.blank_lines = 0;
            text.consume(line.length_with_end);
            continue;
        }
        if may_be_cells(content)
            && let Some(detected) = preamble.try_as_cells(&line, text, notes)?
        {
            return Ok(detected);
        }
        preamble.keep_as_comment(&line, text, notes)?;
    }
    preamble.without_cells(text, notes)
}

/// A copy of the line that the text is at.
struct Line {
    whole: String,
    number: u64,
    /// How many bytes of spaces, mail quoting and markup it starts with.
    indent: usize,
    /// The length of the line in bytes of the text, without its line feed.
    length: usize,
    /// The length of the line in bytes of the text, with its line feed if it has one.
    length_with_end: usize,
}

impl Line {
    fn peek(text: &mut Text) -> Result<Option<Self>> {
        let number = text.line;
        let ahead = text.ahead()?;
        if ahead.is_empty() {
            return Ok(None);
        }
        let length = memchr::memchr(b'\n', ahead).unwrap_or(ahead.len());
        // Only the last character of a very long line can be cut, so offsets into the copy hold in the text.
        let whole = String::from_utf8_lossy(&ahead[..length]).into_owned();
        let indent = whole.len() - without_opening_markup(&whole).len();
        Ok(Some(Self { whole, number, indent, length, length_with_end: ahead.len().min(length + 1) }))
    }

    fn content(&self) -> &str {
        &self.whole[self.indent..]
    }

    fn is_indented_by_spaces_only(&self) -> bool {
        self.whole[..self.indent].trim().is_empty()
    }
}

/// Every clue in the table, in order, with the reader that it leads to.
fn clues() -> impl Iterator<Item = (&'static Clue, ReadFn)> {
    FORMATS.iter().flat_map(|spec| spec.recognised_by.iter().map(|clue| (clue, spec.read)))
}

struct HeaderMatch {
    read: ReadFn,
    /// Where in the line the reader takes over.
    end: usize,
}

/// The format whose signature or header this line has.
fn match_header(line: &str) -> Option<HeaderMatch> {
    // Signatures come first, because free text may follow one, and that could hold a header.
    for (clue, read) in clues() {
        if let Clue::Signature(is_signature) = clue
            && is_signature(line)
        {
            return Some(HeaderMatch { read, end: line.len() });
        }
    }
    for (clue, read) in clues() {
        if let Clue::Header(header_end) = clue
            && let Some(end) = header_end(line)
        {
            return Some(HeaderMatch { read, end });
        }
    }
    None
}

struct CellsMatch {
    read: ReadFn,
    /// How many bytes of the line come before what the reader must see.
    skip: usize,
}

/// The format whose cells this line looks like.
fn match_cells(line: &Line, candidate: &Candidate) -> Option<CellsMatch> {
    clues().find_map(|(clue, read)| match clue {
        Clue::Cells(resembles) if resembles(candidate) => Some(CellsMatch { read, skip: line.indent }),
        Clue::IndentedCells(resembles) if resembles(candidate) => {
            let skip = if line.is_indented_by_spaces_only() { 0 } else { line.indent };
            Some(CellsMatch { read, skip })
        }
        _ => None,
    })
}

/// Whether a line could begin a pattern. A comment cannot, but a `#P` line and a row such as `#.#` only look like
/// comments.
fn may_be_cells(line: &str) -> bool {
    !is_comment(line) || life::starts_block(line) || picture::is_row_from_hash(line)
}

struct Title {
    text: String,
    line: u64,
}

/// What is known about the lines that have been passed in looking for the pattern.
#[derive(Default)]
struct Preamble {
    /// How many lines have been tried as cells.
    lines_tried: usize,
    first_title: Option<Title>,
    /// Whether there has been a `!` comment, which is the mark of a `.cells` file.
    has_bang_comments: bool,
    /// How many blank lines there have been since the last line that had something on it.
    blank_lines: u64,
}

impl Preamble {
    /// Decides whether the pattern begins at this line, and if so moves the text to its start.
    fn try_as_cells(&mut self, line: &Line, text: &mut Text, notes: &mut Notes) -> Result<Option<Detected>> {
        self.lines_tried += 1;
        let content = line.content();
        let rest = String::from_utf8_lossy(&text.ahead()?[line.length..]).into_owned();
        let mut later_lines = rest.lines().map(without_opening_markup).filter(|line| !line.trim().is_empty());
        let next = later_lines.clone().next().unwrap_or_default();

        let yields_to_later_header =
            !rle::is_whole_body(content) && later_lines.any(|line| match_header(line).is_some());
        let candidate = Candidate { line: content, next, after_title: self.first_title.is_some() };
        if !yields_to_later_header && let Some(cells) = match_cells(line, &candidate) {
            self.warn_of_title(notes);
            text.consume(cells.skip);
            let empty_rows = if self.has_bang_comments { self.blank_lines } else { 0 };
            return Ok(Some(Detected::without_header(cells.read, empty_rows)));
        }

        if is_comment(content) {
            return Ok(None);
        }
        if content.contains('\0') {
            return Err(
                text.error("this is binary data, or UTF-16 with no byte-order mark; save it as UTF-8 text")
            );
        }
        // Between `!` comments and a row, this is a damaged first row. Its reader will say what is wrong.
        if self.has_bang_comments && self.first_title.is_none() && picture::is_row(next) {
            return Ok(Some(Detected::without_header(picture::read, self.blank_lines)));
        }
        // The line is a title. If it is really a damaged header, its rule still counts.
        if let Some(rule) = find_rule(content) {
            notes.rule.set(rule, line.number);
        }
        if self.first_title.is_none() {
            self.first_title = Some(Title { text: content.into(), line: line.number });
        }
        Ok(None)
    }

    /// Warns that a line was taken as a title, if one was. With no header to show where the pattern begins, a title may
    /// really be a damaged part of it.
    fn warn_of_title(&self, notes: &mut Notes) {
        if let Some(Title { text, line }) = &self.first_title {
            notes.warnings.push(format!(
                "line {line}, {}, was taken as a title and not as a part of the pattern",
                quoted(text)
            ));
        }
    }

    fn keep_as_comment(&mut self, line: &Line, text: &mut Text, notes: &mut Notes) -> Result<()> {
        self.has_bang_comments |= line.content().starts_with('!');
        self.blank_lines = 0;
        // `line` may be only the start of a very long line, so this reads it again.
        text.take_line(|line, number| {
            let line = without_opening_markup(line);
            if line.starts_with('#') {
                notes.add_hash_line(line, number)
            } else {
                notes.add_comment_line(line)
            }
        })
    }

    /// The outcome when no cells were found: an empty `.cells` file, or else the likeliest fault.
    fn without_cells(self, text: &Text, notes: &Notes) -> Result<Detected> {
        if let Some(title) = self.first_title {
            let cause = if title.text.starts_with('<') {
                "this is a web page, not a pattern; the download may have failed".into()
            } else {
                format!("{} is not a pattern in any known format, and none follows it", quoted(&title.text))
            };
            Err(Error::Format { line: title.line, cause })
        } else if self.has_bang_comments {
            Ok(Detected::without_header(picture::read, 0))
        } else if notes.comments.is_empty() {
            Err(Error::Format { line: 1, cause: "there is no pattern: the text is empty".into() })
        } else {
            Err(text.error("there is no pattern after the comments; the file may be cut off"))
        }
    }
}
