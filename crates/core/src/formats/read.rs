//! Reading a pattern in whatever format it turns out to be.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::apgcode::is_apgcode;
use super::archive::{self, Archive};
use super::bitmap::{BITMAP_HEAD, Bitmap, is_bitmap};
use super::collection::{Collection, has_more_patterns, has_only_codes};
use super::comment::Comment;
use super::detect::detect;
use super::extensions::has_pattern_extension;
use super::file_rule::FileRule;
use super::job::ReadJob;
use super::link::{is_link, text_behind, text_in_path};
use super::notes::Notes;
use super::resolve_rule::resolve_rule;
use super::stored_labels::restore_labels;
use super::syntax::{is_comment, is_markup_line, split_tag};
use super::text::{Flow, Text};
use super::tracing::Tracing;
use super::viewer::warning_of_left_out;
use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::geom::Rect;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::rule::RulePlaces;
use crate::tree::{Builder, Plane, Store};

const MORE_PATTERNS: &str = "more patterns follow the first one, and are kept only as comments; the window lists them, and --each takes them in turn";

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
    /// Reads the pattern in a file. The path may lead on into a zip, as `patterns.zip/glider.rle` does. A
    /// link or an apgcode may stand in its place.
    pub fn open(self, path: &Path) -> Result<PatternFile> {
        if let Some(text) = text_in_path(path) {
            return self.read(text.as_bytes(), None);
        }
        let (path, member) = archive::split_path(path);
        let places = RulePlaces::of(self.options).beside(path);
        let mut file = File::open(path)?;
        // A pipe or a device has no length to go by.
        let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        if size.is_some() {
            let head = take_head(&mut file)?;
            file.rewind()?;
            // Such a file is a mistake, and saving the pattern would overwrite the picture.
            if is_bitmap(&head) && has_pattern_extension(path) {
                let cause = "this is an image under a pattern's name; to turn it into cells, give it a picture's name, such as .png";
                return Err(Error::Format { line: 1, cause: cause.into() });
            }
            if head.starts_with(archive::SIGNATURE) {
                return self.read_zip(&file, member.as_deref(), places);
            }
        }
        self.read_any(file, size, places)
    }

    /// Reads any format, plain, gzipped or in a zip, or a picture. `size` is the input's, if known.
    pub fn read(self, input: impl Read, size: Option<u64>) -> Result<PatternFile> {
        self.read_any(input, size, RulePlaces::of(self.options))
    }

    fn read_any(self, mut input: impl Read, size: Option<u64>, places: RulePlaces) -> Result<PatternFile> {
        let head = take_head(&mut input)?;
        let mut input = head.as_slice().chain(input);
        if is_bitmap(&head) {
            return self.trace(&Bitmap::read(input)?, None);
        }
        if head.starts_with(archive::SIGNATURE) {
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

    /// Turns a picture into cells, in the way that the user has chosen or else in the likeliest.
    pub fn trace(self, bitmap: &Bitmap, chosen: Option<Tracing>) -> Result<PatternFile> {
        let notes = Notes::new(FileRule::new(RulePlaces::of(self.options), self.rule));
        self.build(notes, |notes, builder| bitmap.cells(chosen, notes, builder))
    }

    /// Reads one pattern of a collection. `path` is that of the collection's file, if it has one.
    pub fn read_one_of(
        self,
        collection: &Collection,
        number: usize,
        path: Option<&Path>,
    ) -> Result<PatternFile> {
        let places = RulePlaces::of(self.options);
        let places = path.map(|path| places.beside(path)).unwrap_or(places);
        self.read_text(&mut collection.text_of(number).as_bytes(), None, places).map_err(
            |error| match error {
                Error::Format { line, cause } => {
                    Error::Format { line: line + collection.first_line(number) - 1, cause }
                }
                error => error,
            },
        )
    }

    fn read_text(self, input: &mut dyn Read, size: Option<u64>, places: RulePlaces) -> Result<PatternFile> {
        let mut text = Text::new(input, size, self.control)?;
        let Some(behind_link) = follow_link(&mut text)? else { return self.read_format(&mut text, places) };
        let mut file =
            self.read_format(&mut Text::new(behind_link.as_bytes(), None, self.control)?, places)?;
        if has_more_patterns(&String::from_utf8_lossy(text.ahead()?), true) {
            file.warnings.push(MORE_PATTERNS.into());
        }
        Ok(file)
    }

    fn read_format(self, text: &mut Text, places: RulePlaces) -> Result<PatternFile> {
        let mut notes = Notes::new(FileRule::new(places, self.rule));
        let detected = detect(text, &mut notes)?;
        let is_code = String::from_utf8_lossy(text.ahead()?).lines().next().is_some_and(is_apgcode);
        self.build(notes, |notes, builder| {
            let threads = self.options.threads;
            let plane =
                (detected.read)(ReadJob { text, opening: detected.opening, notes, builder, threads })?;
            if has_more_patterns(&notes.comment_lines[notes.trailer_start..], is_code) {
                notes.warnings.push(MORE_PATTERNS.into());
            }
            Ok(plane)
        })
    }

    /// Lets `read` make the cells and add to the notes, and then puts the cells under their rule.
    fn build(
        self,
        mut notes: Notes,
        read: impl FnOnce(&mut Notes, &mut Builder) -> Result<Plane>,
    ) -> Result<PatternFile> {
        let mut store = self.store.lock(self.control);
        let plane = store.build_once(|builder| read(&mut notes, builder));
        // What a reader had counted against the cap is gone, whether or not it succeeded.
        store.reserve(0)?;
        let plane = plane?;
        let pattern = resolve_rule(plane.clone(), &mut notes, &mut store)?;
        notes.warnings.extend(warning_of_left_out(&notes.comments));
        restore_labels(&mut notes, &plane);
        Ok(PatternFile {
            pattern,
            comments: notes.comments,
            comment_lines: notes.comment_lines,
            warnings: notes.warnings,
            dropped: notes.dropped,
            names_rule: notes.rule.stated.is_some(),
            frame: notes.frame,
        })
    }
}

/// Reads enough to tell a zip or a picture from text.
fn take_head(input: &mut impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(BITMAP_HEAD).read_to_end(&mut head)?;
    Ok(head)
}

/// If a text begins with a link that is not just the title of a pattern, moves past it and returns what it links to.
fn follow_link(text: &mut Text) -> Result<Option<String>> {
    let ahead = String::from_utf8_lossy(text.ahead()?).into_owned();
    let is_blank = |line: &&str| line.trim().is_empty() || is_markup_line(line);
    let blank_bytes: usize = ahead.split_inclusive('\n').take_while(is_blank).map(str::len).sum();
    if !ahead[blank_bytes..].lines().next().is_some_and(is_link) || !has_only_codes(&ahead) {
        return Ok(None);
    }
    text.consume(blank_bytes);
    let mut behind = None;
    text.take_line(|line, _| {
        behind = Some(text_behind(line)?);
        Ok(())
    })?;
    Ok(behind)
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
