//! A text that holds many patterns, as search programs and collections give them.

use std::io::Read;
use std::ops::Range;

use super::apgcode::is_apgcode;
use super::comment::{Topic, split_topic};
use super::link::is_link;
use super::syntax::{is_markup_line, without_opening_markup};
use super::text::Text;
use super::trailer::starts_rule_data;
use super::{life, macrocell, mcell, picture, rle};
use crate::control::Control;
use crate::error::{Error, Result, plain};

/// The text is held whole, up to this size.
const LARGEST_COLLECTION: usize = 256 << 20;

/// What a line means for telling patterns apart.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Blank,
    /// An RLE's header, or runs with no header. The comments above it are its pattern's.
    Runs,
    /// A line that is always a pattern's first: a format's signature.
    Signature,
    /// An apgcode or a link, which is a pattern by itself or else the title of one.
    Code,
    /// A row of a picture.
    Row,
    /// The name at the top of a `.cells` file.
    Name,
    Rule,
    Other,
}

impl Line {
    fn of(whole: &str) -> Self {
        let line = without_opening_markup(whole).trim_end();
        match line {
            _ if line.is_empty() || is_markup_line(whole) => Self::Blank,
            _ if line.starts_with("@RULE") => Self::Rule,
            _ if line.starts_with("!Name:") => Self::Name,
            _ if macrocell::is_signature(line) || life::is_signature(line) || mcell::is_signature(line) => {
                Self::Signature
            }
            _ if is_link(line) || is_apgcode(line) => Self::Code,
            _ if rle::header_end(line).is_some() || rle::starts_body(line) => Self::Runs,
            _ if picture::is_row(line) => Self::Row,
            _ => Self::Other,
        }
    }
}

/// Whether the text that follows a pattern holds another. A code counts only after a code, since people often add a
/// pattern's own code or link to it.
pub fn has_more_patterns(trailer: &str, follows_code: bool) -> bool {
    trailer.lines().map(Line::of).any(|line| match line {
        Line::Runs | Line::Signature | Line::Name => true,
        Line::Code => follows_code,
        _ => false,
    })
}

/// Whether a text has nothing but codes, links and comments, so that none of them is only a title.
pub fn has_only_codes(text: &str) -> bool {
    text.lines().all(|line| line.starts_with('#') || matches!(Line::of(line), Line::Blank | Line::Code))
}

/// The part of a text that one pattern takes.
struct Excerpt {
    bytes: Range<usize>,
    first_line: u64,
}

/// A text cut into its patterns. It has at least one part, though that may turn out to be no pattern.
pub struct Collection {
    text: String,
    excerpts: Vec<Excerpt>,
    /// The rule files in the text, which any of its patterns may name.
    rules: Vec<Range<usize>>,
}

impl Collection {
    pub fn read(input: impl Read, control: &Control) -> Result<Self> {
        let mut bytes = Vec::new();
        Text::new(input, None, control)?.each_chunk(|chunk, taken| {
            bytes.extend_from_slice(chunk);
            *taken = chunk.len();
            if bytes.len() > LARGEST_COLLECTION {
                return Err(Error::Limit("a text of many patterns is limited to 256 MiB; split it".into()));
            }
            Ok(())
        })?;
        let text = String::from_utf8(bytes).expect("the text was decoded as it was read");
        let mut splitter = Splitter::default();
        let has_cells =
            text.lines().map(Line::of).any(|line| matches!(line, Line::Runs | Line::Signature | Line::Row));
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            control.check()?;
            splitter.take(line, number, has_cells);
        }
        let (excerpts, rules) = splitter.finish();
        Ok(Self { text, excerpts, rules })
    }

    pub fn count(&self) -> usize {
        self.excerpts.len()
    }

    /// The line of the whole text on which a pattern's part begins.
    pub fn first_line(&self, number: usize) -> u64 {
        self.excerpts[number].first_line
    }

    fn own_text(&self, number: usize) -> &str {
        &self.text[self.excerpts[number].bytes.clone()]
    }

    /// The name that a pattern's comments or its title give it, or else its number from 1.
    pub fn name(&self, number: usize) -> String {
        let lines = || self.own_text(number).lines().map(without_opening_markup);
        let named = lines().map(split_topic).find(|(topic, _)| *topic == Topic::Name).map(|(_, name)| name);
        let opening = lines().filter(|line| Line::of(line) != Line::Blank && !line.starts_with("#CXRLE"));
        let title = || {
            opening
                .take(1)
                .find(|line| matches!(Line::of(line), Line::Code | Line::Other))
                .map(|line| split_topic(line).1)
        };
        match named.or_else(title).map(str::trim).filter(|name| !name.is_empty()) {
            Some(name) => plain(name),
            None => format!("Pattern {}", number + 1),
        }
    }

    /// One pattern's text, followed by any rule files from elsewhere in the whole that it names.
    pub fn text_of(&self, number: usize) -> String {
        let mut text = self.own_text(number).to_owned();
        for rule in self.rules.iter().filter(|rule| !self.excerpts[number].bytes.contains(&rule.start)) {
            let file = &self.text[rule.clone()];
            let name = file.split_whitespace().find(|word| !word.ends_with("@RULE") && *word != ">");
            if name.is_some_and(|name| self.own_text(number).contains(name)) {
                text.extend(["\n", file]);
            }
        }
        text
    }
}

/// Finds where each pattern begins, a line at a time. Its places are a byte of the text and the number of that line.
#[derive(Default)]
struct Splitter {
    excerpts: Vec<Excerpt>,
    rules: Vec<Range<usize>>,
    /// How many bytes have been taken.
    taken: usize,
    /// Where the present pattern begins, or `None` for the start of the text.
    start: Option<(usize, u64)>,
    /// Where the next pattern would begin if it came now, which is above the comments that lead up to it.
    lead: Option<(usize, u64)>,
    /// Whether a blank line has parted the present pattern, with any comments under it, from what follows.
    is_parted: bool,
    has_cells: bool,
    /// Whether an RLE's runs have begun and not yet ended.
    is_in_runs: bool,
    /// Whether the present pattern began with a signature, so that its lines may look like anything.
    is_signed: bool,
    is_in_rule: bool,
    is_in_rule_data: bool,
}

impl Splitter {
    /// `codes_are_titles` says that the text has patterns of other kinds.
    fn take(&mut self, text: &str, number: u64, codes_are_titles: bool) {
        let here = (self.taken, number);
        let content = without_opening_markup(text);
        self.is_in_rule_data = starts_rule_data(content).unwrap_or(self.is_in_rule_data);
        let is_example = self.is_in_rule && !self.is_in_rule_data;
        let has_header = rle::header_end(content).is_some() && !is_example;
        let is_note = ["#N", "#O", "#C", "#r"].iter().any(|tag| content.starts_with(tag));
        match Line::of(text) {
            Line::Rule => {
                self.rules.push(self.taken..self.taken);
                self.is_in_rule = true;
                self.is_in_runs = false;
                self.lead = None;
            }
            Line::Signature => {
                self.begin(here);
                self.is_signed = true;
            }
            Line::Runs if has_header || !(self.is_in_runs || self.is_in_rule || self.is_signed) => {
                self.begin(self.lead.unwrap_or(here));
                self.is_in_runs = true;
            }
            Line::Code if !codes_are_titles => self.begin(self.lead.unwrap_or(here)),
            Line::Name if self.has_cells => {
                self.begin(here);
                self.has_cells = false;
            }
            Line::Blank => {
                self.is_in_rule &= !is_markup_line(text);
                // Comments that hang under a pattern and end in a blank line are its own, unless they name another.
                if !std::mem::replace(&mut self.is_parted, true) {
                    self.lead = None;
                }
            }
            _ if self.is_in_runs || is_example => {}
            _ if self.is_in_rule || self.is_signed => self.lead = is_note.then(|| self.lead.unwrap_or(here)),
            Line::Row => {
                self.has_cells = true;
                self.lead = None;
                self.is_parted = false;
            }
            _ => {
                self.lead.get_or_insert(here);
                self.is_parted |= content.starts_with("#N") || content.starts_with("#CXRLE");
            }
        }
        self.is_in_runs &= content.starts_with('#') || !content.contains('!');
        self.taken += text.len();
        if let Some(rule) = self.rules.last_mut().filter(|_| self.is_in_rule && self.lead.is_none()) {
            rule.end = self.taken;
        }
    }

    /// Notes that a pattern begins at a place. What comes before the first pattern belongs to that.
    fn begin(&mut self, place: (usize, u64)) {
        if self.has_cells {
            self.end_excerpt(place.0);
            self.start = Some(place);
        }
        self.has_cells = true;
        self.lead = None;
        self.is_parted = false;
        self.is_in_runs = false;
        self.is_signed = false;
        self.is_in_rule = false;
    }

    fn end_excerpt(&mut self, end: usize) {
        let (start, first_line) = self.start.unwrap_or((0, 1));
        self.excerpts.push(Excerpt { bytes: start..end, first_line });
    }

    fn finish(mut self) -> (Vec<Excerpt>, Vec<Range<usize>>) {
        self.end_excerpt(self.taken);
        (self.excerpts, self.rules)
    }
}
