//! File names. They choose the format to write and the files to list, but never how a file is read.

use std::path::Path;

use super::table::{self, FORMATS, Format, Keeps};
use crate::error::{Error, Result, quoted};
use crate::tree::Plane;

/// How a file's name ends.
struct Ending {
    /// The extension before any `.gz`, in lower case. It is empty if the name has none.
    extension: String,
    gzip: bool,
}

impl Ending {
    fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let without_gz = name.strip_suffix(".gz");
        let (_, extension) = without_gz.unwrap_or(&name).rsplit_once('.').unwrap_or_default();
        Self { extension: extension.into(), gzip: without_gz.is_some() }
    }

    fn is_among(&self, extensions: &[&str]) -> bool {
        extensions.contains(&self.extension.as_str())
    }
}

impl Format {
    /// The format that a file name asks for, and whether it asks for gzip.
    #[doc(hidden)]
    pub fn of_path(path: &Path) -> Result<(Self, bool)> {
        let ending = Ending::of(path);
        match table::writable().find(|(spec, _)| ending.is_among(spec.extensions)) {
            Some((_, writer)) => Ok((writer.format, ending.gzip)),
            None => Err(Error::Invalid(format!(
                "{} names no format; end it in {}, with or without .gz",
                quoted(&path.file_name().unwrap_or_default().to_string_lossy()),
                writable_extensions()
            ))),
        }
    }
}

/// The extensions of every format, with no dot. Any of them may be followed by `.gz`.
pub fn readable_extensions() -> Vec<&'static str> {
    FORMATS.iter().flat_map(|spec| spec.extensions).copied().collect()
}

/// Whether a file is named as a pattern, in any letter case, with or without `.gz`.
pub fn has_pattern_extension(path: &Path) -> bool {
    Ending::of(path).is_among(&readable_extensions())
}

/// Lists the extensions that can be written, for use in messages: ".rle, .mc, .cells or .lif".
pub fn writable_extensions() -> String {
    in_words(table::writable().map(|(spec, _)| spec.extensions[0]), "or")
}

/// Lists the extensions of the formats that keep everything, for use in messages: ".rle and .mc".
pub fn lossless_extensions() -> String {
    let lossless = table::writable().filter(|(_, writer)| writer.keeps == Keeps::EVERYTHING);
    in_words(lossless.map(|(spec, _)| spec.extensions[0]), "and")
}

fn in_words(extensions: impl Iterator<Item = &'static str>, conjunction: &str) -> String {
    let dotted: Vec<String> = extensions.map(|extension| format!(".{extension}")).collect();
    match dotted.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => dotted.concat(),
    }
}

/// The extension that suits a pattern. Macrocell is the only format that a very large or a very wide one fits.
pub fn usual_extension(plane: &Plane) -> &'static str {
    const LARGEST_RLE_POPULATION: u32 = 10_000_000;
    /// A pattern whose longer side reaches 2 to this power is best saved as macrocell. Other programs misplace cells
    /// that are further apart in an RLE, and RLE cannot go far beyond it.
    const WIDEST_RLE_LOG2: u64 = 30;
    let is_wide = plane.bounds().is_some_and(|bounds| bounds.longer_side().bits() > WIDEST_RLE_LOG2);
    if is_wide || plane.population() > LARGEST_RLE_POPULATION.into() { "mc" } else { "rle" }
}
