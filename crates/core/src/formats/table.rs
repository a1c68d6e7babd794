//! The list of formats. To add one, give it a file and a row in [`FORMATS`], and a variant of
//! [`Format`] if it can be written.

use super::job::{Candidate, ReadJob, WriteJob};
use super::{apgcode, array, bitmap, life, macrocell, mcell, picture, rle};
use crate::error::Result;
use crate::tree::Plane;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`: run-length encoding. It keeps everything.
    Rle,
    /// `.mc`: Golly's macrocell. It keeps everything at any size.
    Macrocell,
    /// `.cells`: a picture. It keeps the cells and the comments.
    Cells,
    /// `.lif`: Life 1.06. It keeps the cells and their position.
    Life106,
}

/// Every format that can be read, with its writer if it has one. Where a line looks like the cells of two formats, as
/// `2o` does, the earlier row wins.
pub static FORMATS: &[FormatSpec] = &[
    FormatSpec {
        name: "RLE",
        extensions: &["rle"],
        recognised_by: &[Clue::Header(rle::header_end), Clue::Cells(rle::resembles)],
        read: rle::read,
        writer: Some(Writer {
            format: Format::Rle,
            write: rle::write,
            keeps: Keeps::EVERYTHING,
            golly_limit: Some(GollyLimit::Position),
        }),
    },
    FormatSpec {
        name: "macrocell",
        extensions: &["mc"],
        recognised_by: &[Clue::Signature(macrocell::is_signature)],
        read: macrocell::read,
        writer: Some(Writer {
            format: Format::Macrocell,
            write: macrocell::write,
            keeps: Keeps::EVERYTHING,
            golly_limit: Some(GollyLimit::HashLifeRules),
        }),
    },
    FormatSpec {
        name: ".cells",
        extensions: &["cells"],
        recognised_by: &[Clue::IndentedCells(picture::resembles)],
        read: picture::read,
        writer: Some(Writer {
            format: Format::Cells,
            write: picture::write,
            keeps: Keeps { rule: false, position: false, generation: false, comments: true },
            golly_limit: Some(GollyLimit::RowLength),
        }),
    },
    FormatSpec {
        name: "Netpbm",
        extensions: &[],
        recognised_by: &[Clue::Cells(bitmap::resembles_netpbm)],
        read: bitmap::read_netpbm,
        writer: None,
    },
    FormatSpec {
        name: "array",
        extensions: &[],
        recognised_by: &[Clue::IndentedCells(array::resembles)],
        read: array::read,
        writer: None,
    },
    // This row reads Life 1.05 too, which has the same extensions.
    FormatSpec {
        name: "Life 1.06",
        extensions: &["lif", "life"],
        recognised_by: &[Clue::Signature(life::is_signature), Clue::Cells(life::resembles)],
        read: life::read,
        writer: Some(Writer {
            format: Format::Life106,
            write: life::write,
            keeps: Keeps { rule: false, position: true, generation: false, comments: false },
            golly_limit: Some(GollyLimit::Position),
        }),
    },
    FormatSpec {
        name: "MCell",
        extensions: &["mcl"],
        recognised_by: &[Clue::Signature(mcell::is_signature)],
        read: mcell::read,
        writer: None,
    },
    FormatSpec {
        name: "apgcode",
        extensions: &[],
        recognised_by: &[Clue::Cells(apgcode::resembles)],
        read: apgcode::read,
        writer: None,
    },
];

pub type ReadFn = fn(ReadJob) -> Result<Plane>;

pub struct FormatSpec {
    /// The name that messages give the format.
    pub name: &'static str,
    /// The format's file extensions, in lower case and with no dot. Messages suggest the first.
    pub extensions: &'static [&'static str],
    pub recognised_by: &'static [Clue],
    pub read: ReadFn,
    pub writer: Option<Writer>,
}

/// A way to recognise a format from a line of text, from the surest to the least sure.
pub enum Clue {
    /// The line names the format, as `[M2]` does. The reader starts at the end of that line.
    Signature(fn(&str) -> bool),
    /// The line has a header somewhere in it. The reader starts at the offset returned.
    Header(fn(&str) -> Option<usize>),
    /// The line looks like the first line of cells. The reader starts after its indent.
    Cells(fn(&Candidate) -> bool),
    /// The line looks like the first line of cells. The reader sees its indent too, because spaces might stand for
    /// cells.
    IndentedCells(fn(&Candidate) -> bool),
}

pub struct Writer {
    pub format: Format,
    pub write: fn(WriteJob) -> Result<()>,
    pub keeps: Keeps,
    pub golly_limit: Option<GollyLimit>,
}

/// What a written file holds besides the cells.
#[derive(PartialEq, Eq)]
pub struct Keeps {
    pub rule: bool,
    pub position: bool,
    pub generation: bool,
    pub comments: bool,
}

impl Keeps {
    pub const EVERYTHING: Self = Self { rule: true, position: true, generation: true, comments: true };
}

/// What makes Golly misread a correct file.
#[derive(Clone, Copy)]
pub enum GollyLimit {
    Position,
    RowLength,
    /// Only its HashLife reads the format, and that cannot run every rule.
    HashLifeRules,
}

/// The formats that can be written, each with its writer.
pub fn writable() -> impl Iterator<Item = (&'static FormatSpec, &'static Writer)> {
    FORMATS.iter().filter_map(|spec| Some((spec, spec.writer.as_ref()?)))
}

pub fn row_of(format: Format) -> (&'static FormatSpec, &'static Writer) {
    writable().find(|(_, writer)| writer.format == format).expect("every `Format` has a row in the table")
}
