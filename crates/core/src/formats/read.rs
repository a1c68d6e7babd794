//! Reading a pattern in whatever format it turns out to be.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::archive::{self, Archive};
use super::comment::Comment;
use super::detect::detect;
use super::file_rule::FileRule;
use super::job::ReadJob;
use super::label::with_labels_moved;
use super::notes::Notes;
use super::resolve_rule::resolve_rule;
use super::syntax::{is_comment, split_tag};
use super::text::{Flow, Text};
use super::viewer::warning_of_left_out;
use crate::control::Control;
use crate::error::{Result, quoted};
use crate::geom::Rect;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::rule::RulePlaces;
use crate::tree::Store;

/// All that was read from a file.
#[derive(Clone)]
pub struct PatternFile {
    pub pattern: Pattern,
    pub comments: Vec<Comment>,
    /// The comments as the file spells them.
    pub comment_lines: String,
    pub warnings: Vec<String>,
    /// What the file holds that saving over it would drop.
    pub dropped: Vec<&'static str>,
    /// Whether the rule was stated, and is not just the default.
    pub names_rule: bool,
    /// The rectangle that its header gives, which may have blank margins.
    pub frame: Option<Rect>,
}

impl PatternFile {
    pub fn of(pattern: Pattern) -> Self {
        Self {
            pattern,
            comments: Vec::new(),
            comment_lines: String::new(),
            warnings: Vec::new(),
            dropped: Vec::new(),
            names_rule: false,
            frame: None,
        }
    }
}

/// Where a pattern is read to, and how.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub store: &'a Arc<Store>,
    /// A rule to use in place of the file's own.
    pub rule: Option<&'a str>,
    /// The options that say how many threads to use, and where rule files are.
    pub options: &'a Options,
    pub control: &'a Control,
}

impl Reader<'_> {
    /// Reads the pattern in a file. The path may lead on into a zip, as `patterns.zip/glider.rle` does.
    pub fn open(self, path: &Path) -> Result<PatternFile> {
        let (path, member) = archive::split_path(path);
        let places = RulePlaces::of(self.options).beside(path);
        let mut file = File::open(path)?;
        // A pipe or a device has no length to go by.
        let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        if size.is_some() {
            let is_zip = archive::take_signature(&mut file)? == archive::SIGNATURE;
            file.rewind()?;
            if is_zip {
                return self.read_zip(&file, member.as_deref(), places);
            }
        }
        self.read_any(file, size, places)
    }

    /// Reads any format, plain, gzipped or in a zip. `size` is the input's, if known.
    pub fn read(self, input: impl Read, size: Option<u64>) -> Result<PatternFile> {
        self.read_any(input, size, RulePlaces::of(self.options))
    }

    fn read_any(self, mut input: impl Read, size: Option<u64>, places: RulePlaces) -> Result<PatternFile> {
        let signature = archive::take_signature(&mut input)?;
        let mut input = signature.as_slice().chain(input);
        if signature == archive::SIGNATURE {
            return self.read_zip(Cursor::new(&archive::hold(input)?[..]), None, places);
        }
        self.read_text(&mut input, size, places)
    }

    fn read_zip(
        self,
        input: impl Read + Seek + Clone,
        member: Option<&str>,
        mut places: RulePlaces,
    ) -> Result<PatternFile> {
        let mut archive = Archive::new(input)?;
        places.carried = archive.rules()?;
        let names = archive.patterns();
        let Some(name) = member.or(names.first().map(String::as_str)) else {
            return Err(archive.lacks_patterns());
        };
        let mut file = archive.read(name, |input, size| self.read_text(input, Some(size), places))?;
        if member.is_none() && names.len() > 1 {
            let advice = "add the zip to the window's library to see them all";
            file.warnings.push(format!(
                "opened {}, the first of its {} patterns; {advice}",
                quoted(name),
                names.len()
            ));
        }
        Ok(file)
    }

    fn read_text(self, input: &mut dyn Read, size: Option<u64>, places: RulePlaces) -> Result<PatternFile> {
        let mut text = Text::new(input, size, self.control)?;
        let mut store = self.store.lock(self.control);
        let mut notes = Notes::new(FileRule::new(places, self.rule));
        let detected = detect(&mut text, &mut notes)?;
        let plane = store.build_once(|builder| {
            (detected.read)(ReadJob {
                text: &mut text,
                opening: detected.opening,
                notes: &mut notes,
                builder,
                threads: self.options.threads,
            })
        });
        // What a reader had counted against the cap is gone, whether or not it succeeded.
        store.reserve(0)?;
        let plane = plane?;
        let pattern = resolve_rule(plane.clone(), &mut notes, &mut store)?;
        notes.warnings.extend(warning_of_left_out(&notes.comments));
        let live_corner = || plane.bounds().map(|bounds| bounds.first()).unwrap_or_default();
        let corner = || notes.corner.unwrap_or_else(live_corner);
        Ok(PatternFile {
            pattern,
            comments: with_labels_moved(&notes.comments, corner).unwrap_or(notes.comments),
            comment_lines: notes.comment_lines,
            warnings: notes.warnings,
            dropped: notes.dropped,
            names_rule: notes.rule.stated.is_some(),
            frame: notes.frame,
        })
    }
}

/// The comments in a file's first few thousand characters, for listing it without reading it all.
pub fn opening_comments(input: impl Read) -> Vec<Comment> {
    let mut notes = Notes::default();
    // What cannot be read has no more comments to list.
    let _ = read_opening_comments(input, &mut notes);
    notes.comments
}

fn read_opening_comments(input: impl Read, notes: &mut Notes) -> Result<()> {
    /// This many bytes at the start of a file are searched for comments, which is enough for a name, an author and a
    /// paragraph or two.
    const OPENING_BYTES: usize = 4000;
    /// The tags of the `#` lines that give a position, a rule, a generation or cells, and so are not comments.
    const DATA_TAGS: [&str; 5] = ["CXRLE", "R", "G", "P", "L"];

    let control = Control::new();
    let mut bytes_left = OPENING_BYTES;
    Text::new(input, None, &control)?.each_line(|line, _| {
        let line = String::from_utf8_lossy(&line[..line.len().min(bytes_left)]);
        let (tag, _) = split_tag(&line);
        if is_comment(&line) && !DATA_TAGS.contains(&tag) {
            notes.add_comment_line(&line)?;
        }
        bytes_left = bytes_left.saturating_sub(line.len() + 1);
        Ok(if bytes_left > 0 { Flow::Continue } else { Flow::Stop })
    })
}
