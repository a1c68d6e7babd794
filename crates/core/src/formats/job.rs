//! What each format's functions are given: to recognise it, to read it and to write it.

use std::io::Write;

use super::comment::Comment;
use super::notes::Notes;
use super::text::Text;
use crate::control::Control;
use crate::geom::Rect;
use crate::pattern::Pattern;
use crate::tree::Builder;

/// A line that may be the first line of cells. Neither line has its indent or mail quoting.
pub struct Candidate<'a> {
    pub line: &'a str,
    /// The next line that is not blank, or nothing.
    pub next: &'a str,
    /// Whether prose came before the line. If so, the line may be prose too, and must look more surely like cells.
    pub after_title: bool,
}

/// What a reader may need from the text that was consumed in finding its format.
#[derive(Default)]
pub struct Opening {
    /// The line with the format's signature or header, if there was one.
    pub header_line: Option<String>,
    /// The blank lines between `!` comments and the cells, which are rows of a picture.
    pub empty_rows: u64,
}

pub struct ReadJob<'a, 't, 's> {
    pub text: &'a mut Text<'t>,
    pub opening: Opening,
    /// The reader puts here all that the file says besides its cells.
    pub notes: &'a mut Notes,
    pub builder: &'a mut Builder<'s>,
    pub threads: usize,
}

pub struct WriteJob<'a> {
    pub out: &'a mut dyn Write,
    /// The most bytes that `out` will take.
    pub most_bytes: u64,
    /// The name of the format, for use in messages.
    pub format_name: &'static str,
    pub pattern: &'a Pattern,
    pub comments: &'a [Comment],
    /// If a copied piece is being written, this is its rectangle, with any blank margins. Only RLE keeps it.
    pub frame: Option<&'a Rect>,
    pub control: &'a Control,
}
