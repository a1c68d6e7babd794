//! What a file says besides its cells, gathered while it is read.

use num_bigint::{BigInt, BigUint};

use super::comment::{Comment, Topic, split_topic};
use super::file_rule::FileRule;
use super::syntax::{number_pair, split_tag, with_plain_minus};
use crate::error::{Error, Result, plain, quoted};
use crate::geom::{LIMIT_LOG2, Point, Rect, check_limit};
use crate::rule::Rule;

/// The most comment text that a file may hold.
const MOST_COMMENT_BYTES: usize = 32 << 20;
/// Each comment counts as this many bytes besides its text, so that endless empty ones reach the limit too.
const COMMENT_OVERHEAD: usize = 32;
/// The most characters in a position or a generation. It is a little more than the digits of 2^[`LIMIT_LOG2`].
pub const LONGEST_NUMBER: usize = 3100;

#[derive(Default)]
pub struct Notes {
    pub comments: Vec<Comment>,
    /// The comments as the file spells them.
    pub comment_lines: String,
    comment_bytes: usize,
    pub warnings: Vec<String>,
    pub rule: FileRule,
    pub position: Option<Point>,
    pub generation: BigUint,
    /// What the file holds that saving over it would drop.
    pub dropped: Vec<&'static str>,
    /// The cell that the labels count from, or `None` if that is the corner of the pattern's bounds.
    pub label_origin: Option<Point>,
    /// Whether any comments follow an RLE's runs.
    pub has_trailing_comments: bool,
    /// Where in `comment_lines` the text that follows the pattern begins.
    pub trailer_start: usize,
    /// The rectangle that a header says the cells are in.
    pub frame: Option<Rect>,
}

impl Notes {
    pub fn new(rule: FileRule) -> Self {
        Self { rule, ..Self::default() }
    }

    pub fn has_name(&self) -> bool {
        self.comments.iter().any(|comment| comment.topic == Topic::Name)
    }

    pub fn add_comment(&mut self, topic: Topic, text: &str) -> Result<()> {
        self.comment_bytes += text.len() + COMMENT_OVERHEAD;
        if self.comment_bytes > MOST_COMMENT_BYTES {
            return Err(Error::Limit("the comments are over the limit of 32 MiB; shorten them".into()));
        }
        self.comments.push(Comment { topic, text: plain(text).trim_end().into() });
        Ok(())
    }

    /// Takes a comment line that starts with `#` or `!`, or a line of free text.
    pub fn add_comment_line(&mut self, line: &str) -> Result<()> {
        let (topic, text) = split_topic(line);
        self.add_comment(topic, text)?;
        self.comment_lines += &plain(line);
        self.comment_lines.push('\n');
        Ok(())
    }

    /// Takes a `#` line as RLE has them, which may give the rule, the position or the generation.
    pub fn add_hash_line(&mut self, line: &str, number: u64) -> Result<()> {
        match split_tag(line) {
            (tag, fields) if tag.eq_ignore_ascii_case("CXRLE") => self.add_cxrle_fields(fields)?,
            // An old way to give a position, which Golly ignores too.
            ("P" | "R", text) if text.is_empty() || number_pair::<i128>(text).is_some() => {}
            ("r", rule) => self.rule.set(rule, number),
            ("R", rule) if rule.parse::<Rule>().is_ok() => self.rule.set(rule, number),
            _ => self.add_comment_line(line)?,
        }
        Ok(())
    }

    /// Takes `Pos=x,y Gen=n`, in any order, case and spacing.
    fn add_cxrle_fields(&mut self, fields: &str) -> Result<()> {
        let fields: String = fields.to_ascii_lowercase().split_whitespace().collect();
        if let Some(position) = cxrle_value(&fields, "pos=") {
            let (x, y) = position.split_once(',').unwrap_or((position, ""));
            self.position = Some(Point::new(big_number(x, "the position")?, big_number(y, "the position")?));
        }
        if let Some(generation) = cxrle_value(&fields, "gen=") {
            self.set_generation(generation)?;
        }
        Ok(())
    }

    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        let generation = big_number(&text.trim().replace(',', ""), "the generation")?.try_into();
        self.generation = generation.map_err(|_| Error::Invalid("the generation is negative".into()))?;
        Ok(())
    }
}

/// What lies between `key` and the next key, in fields that are in lower case and have no spaces.
fn cxrle_value<'a>(fields: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = fields.split_once(key)?;
    let next_key = ["pos=", "gen="].iter().filter_map(|key| rest.find(key)).min();
    Some(rest[..next_key.unwrap_or(rest.len())].trim_end_matches(','))
}

/// Parses a whole number within the limit, which errors call `what`. The length is checked first, because the time that
/// parsing takes grows with its square.
fn big_number(text: &str, what: &str) -> Result<BigInt> {
    if text.len() > LONGEST_NUMBER {
        return Err(Error::Limit(format!("{what} is past the limit of 2^{LIMIT_LOG2}")));
    }
    let number: BigInt = with_plain_minus(text)
        .parse()
        .map_err(|_| Error::Invalid(format!("{what} {} is not a whole number", quoted(text))))?;
    check_limit(number.magnitude(), what)?;
    Ok(number)
}
