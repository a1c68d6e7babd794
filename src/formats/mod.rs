//! Reading and writing pattern files, straight to and from trees.

mod apgcode;
mod life;
mod macrocell;
mod mcell;
mod notes;
mod picture;
mod rle;
mod scan;
mod sniff;
#[cfg(test)]
mod tests;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use flate2::write::GzEncoder;
use num_bigint::BigUint;

pub use macrocell::write_tree;
pub use notes::{Comment, Topic};

use crate::control::Control;
use crate::draft::Draft;
use crate::error::{Error, Result, quoted};
use crate::rule::Rule;
use crate::state::State;
use crate::tree::Store;
use notes::Notes;
use sniff::Kind;
use text::Text;

/// The most that a file may hold, once decompressed.
const LARGEST_FILE: u64 = 2 << 30;
/// Golly keeps positions in RLE and Life 1.06 files only up to this.
const GOLLY_REACH: u32 = 1_000_000_000;

/// Golly reads the rest of a line this long as a new one.
const GOLLY_LINE: u32 = 20_000;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`: run-length encoding. It keeps everything.
    Rle,
    /// `.mc`: Golly's macrocell. It keeps everything, at any size.
    Macrocell,
    /// `.cells`: a picture. It keeps the cells and the comments.
    Cells,
    /// `.lif`: Life 1.06. It keeps the cells and their position.
    Life106,
}

impl Format {
    /// The format that a file name asks for, and whether it asks for gzip.
    pub(crate) fn of_path(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let lower = name.to_ascii_lowercase();
        let bare = lower.strip_suffix(".gz");
        let format = match bare.unwrap_or(&lower).rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Self::Rle,
            Some("mc") => Self::Macrocell,
            Some("cells") => Self::Cells,
            Some("lif" | "life") => Self::Life106,
            _ => {
                let name = quoted(&name);
                return Err(Error::Invalid(format!(
                    "{name} names no format; end it in .rle, .mc, .cells or .lif, with or without .gz"
                )));
            }
        };
        Ok((format, bare.is_some()))
    }

    /// What this format cannot keep of a pattern.
    pub(crate) fn losses(self, state: &State, comments: &[Comment]) -> Vec<&'static str> {
        let bare = matches!(self, Self::Cells | Self::Life106);
        let moved = || state.plane.bounds().is_some_and(|bounds| !bounds.first().is_zero());
        let losses = [
            (bare && state.rule != Rule::default(), "the rule"),
            (self == Self::Cells && moved(), "the position"),
            (bare && state.generation != BigUint::ZERO, "the generation"),
            (self == Self::Life106 && !comments.is_empty(), "the comments"),
        ];
        losses.into_iter().filter_map(|(lost, what)| lost.then_some(what)).collect()
    }
}

/// All that was read from a file.
#[derive(Clone)]
pub struct Pattern {
    pub state: State,
    pub comments: Vec<Comment>,
    pub warnings: Vec<String>,
    /// What the file holds that saving over it would drop.
    pub dropped: Option<&'static str>,
    /// Whether the rule was stated, and is not just the default.
    pub names_rule: bool,
}

impl Pattern {
    pub fn of(state: State) -> Self {
        Self { state, comments: Vec::new(), warnings: Vec::new(), dropped: None, names_rule: false }
    }
}

/// Where a pattern is read to, and how.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub store: &'a Arc<Store>,
    /// Replaces the file's rule.
    pub rule: Option<&'a Rule>,
    pub threads: usize,
    pub control: &'a Control,
}

impl Reader<'_> {
    pub fn open(self, path: &Path) -> Result<Pattern> {
        let file = File::open(path)?;
        let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        self.read(file, size)
    }

    /// Reads any format, plain or gzipped. `size` is the input's, if known.
    pub fn read(self, input: impl Read, size: Option<u64>) -> Result<Pattern> {
        let text = &mut Text::new(input, size, self.control)?;
        let mut store = self.store.lock(self.control);
        let mut notes = Notes::default();
        notes.imposed = self.rule.cloned();
        let kind = sniff::sniff(text, &mut notes)?;
        let plane = store.build_once(|builder| match kind {
            Kind::Rle(header) => rle::read(text, header, &mut notes, builder),
            Kind::Macrocell => macrocell::read(text, &mut notes, builder, self.threads > 1),
            Kind::Life => life::read(text, &mut notes, builder),
            Kind::MCell => mcell::read(text, &mut notes, builder),
            Kind::Picture(empty_rows) => picture::read(text, empty_rows, &mut notes, builder),
            Kind::Apgcode => apgcode::read(text, &mut notes, builder),
        });
        // What a reader had counted against the cap is gone, whether or not it succeeded.
        store.reserve(0)?;
        let plane = plane?;
        let own_rule = notes.parse_rule()?;
        notes.note_reduction(&own_rule);
        let whole = State { plane, generation: notes.generation, rule: notes.imposed.unwrap_or(own_rule) };
        let state = store.build(|builder| whole.with_plane(builder, whole.plane.clone()))?;
        if !state.plane.is_same_tree(&whole.plane) {
            let outside = whole.plane.population() - state.plane.population();
            notes.warnings.push(format!(
                "{outside} of its cells lie outside the grid of {}, and are left out",
                state.rule
            ));
            notes.dropped = Some("its cells outside the grid");
        }
        Ok(Pattern {
            state,
            comments: notes.comments,
            warnings: notes.warnings,
            dropped: notes.dropped,
            names_rule: notes.rule.is_some(),
        })
    }
}

/// The comments in a file's first few thousand characters, for listing it without reading it all.
pub fn opening_comments(input: impl Read) -> Vec<Comment> {
    let (mut notes, mut left, control) = (Notes::default(), 4000usize, Control::new());
    // What cannot be read has no more comments to list.
    let _ = Text::new(input, None, &control).and_then(|mut text| {
        text.each_line(|line, _| {
            let line = String::from_utf8_lossy(&line[..line.len().min(left)]);
            if line.starts_with(['#', '!'])
                && !["CXRLE", "R", "G", "P", "L"].contains(&notes::tagged(&line).0)
            {
                notes.comment_line(&line)?;
            }
            left = left.saturating_sub(line.len() + 1);
            Ok(left > 0)
        })
    });
    notes.comments
}

/// Fails once more than its allowance has been written, or the job is cancelled.
struct Limited<'a> {
    out: &'a mut dyn Write,
    left: u64,
    control: &'a Control,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.left =
            self.left.checked_sub(bytes.len() as u64).ok_or_else(|| io::Error::other(text::too_large()))?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes a pattern in at most `most` bytes, and returns notices about what other programs or the format lose.
pub fn write_within(
    out: &mut dyn Write,
    most: u64,
    format: Format,
    pattern: (&State, &[Comment]),
    control: &Control,
) -> Result<Vec<String>> {
    let (state, comments) = pattern;
    let mut out = BufWriter::with_capacity(1 << 16, Limited { out, left: most, control });
    let written = match format {
        Format::Rle => rle::write(&mut out, most, state, comments, control),
        Format::Macrocell => macrocell::write(&mut out, state, comments, control),
        Format::Cells => picture::write(&mut out, &state.plane, comments, control),
        Format::Life106 => life::write(&mut out, &state.plane, control),
    };
    written.and_then(|()| Ok(out.flush()?)).map_err(|error| match error {
        Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
        error => error,
    })?;

    let mut notices = Vec::new();
    let losses = format.losses(state, comments);
    if !losses.is_empty() {
        notices.push(format!("this format does not keep {}; .rle and .mc do", losses.join(" or ")));
    }
    let bounds = state.plane.bounds();
    if format == Format::Cells && bounds.as_ref().is_some_and(|bounds| bounds.width >= GOLLY_LINE.into()) {
        notices
            .push("Golly misreads rows of 20,000 cells or more in this format; .rle and .mc are safe".into());
    }
    if matches!(format, Format::Rle | Format::Life106)
        && bounds.is_some_and(|bounds| bounds.reach() > GOLLY_REACH.into())
    {
        notices.push("cells lie beyond ±10^9, where other programs misplace them; .mc is safe".into());
    }
    Ok(notices)
}

pub fn write(
    out: &mut dyn Write,
    format: Format,
    pattern: (&State, &[Comment]),
    control: &Control,
) -> Result<Vec<String>> {
    write_within(out, LARGEST_FILE, format, pattern, control)
}

/// Writes atomically, in the format that the file's name asks for.
pub fn save(path: &Path, pattern: (&State, &[Comment]), control: &Control) -> Result<Vec<String>> {
    let (format, gzip) = Format::of_path(path)?;
    Draft::new(path)?.finish(|out| {
        if !gzip {
            return write(out, format, pattern, control);
        }
        let mut out = GzEncoder::new(out, flate2::Compression::default());
        let notices = write(&mut out, format, pattern, control)?;
        out.finish()?;
        Ok(notices)
    })
}
