//! What a file says besides its cells.

use num_bigint::{BigInt, BigUint};

use super::text::Text;
use crate::error::{Error, Result, plain, quoted};
use crate::geom::{LIMIT_LOG2, Point, check_limit};
use crate::rule::Rule;

/// The most comment text that a file may hold. Each line counts as 32 bytes more than its text.
const MOST_COMMENTS: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Topic {
    Name,
    Author,
    Remark,
}

/// One line of plain text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Comment {
    pub topic: Topic,
    pub text: String,
}

#[derive(Default)]
pub struct Notes {
    pub comments: Vec<Comment>,
    comment_bytes: usize,
    pub warnings: Vec<String>,
    /// The file's rule as written, and its line.
    pub rule: Option<(String, u64)>,
    /// What to use in place of the file's rule.
    pub imposed: Option<Rule>,
    pub position: Option<Point>,
    pub generation: BigUint,
    /// The rule is a History or Super rule.
    pub annotated: bool,
    walls: bool,
    /// What the file holds that saving over it would drop.
    pub dropped: Option<&'static str>,
}

/// Whether a line only opens or closes a block of code on a forum or a web page.
pub fn is_wrapper(line: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let fence = |mark| {
        line.strip_prefix(mark).is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || c == '`'))
    };
    let tags =
        ["[code]", "[/code]", "[/quote]", "</pre>", "</code>", "</code></pre>", "code:", "code: select all"];
    fence("`") || fence("~~~") || tags.contains(&line.as_str())
}

/// Splits `#C text` into its tag and its text. A line such as `#rabbits` has no tag.
pub fn tagged(line: &str) -> (&str, &str) {
    let line = line.strip_prefix('#').unwrap_or(line);
    let (tag, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    (tag, text.trim_end())
}

/// Two whole numbers, as in `-3 4` or `-3,4`.
pub fn pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
    let mut numbers = text.split([' ', '\t', ',']).filter(|part| !part.is_empty()).map(str::parse);
    match (numbers.next()?, numbers.next()?, numbers.next()) {
        (Ok(x), Ok(y), None) => Some((x, y)),
        _ => None,
    }
}

/// Checks the length first, because parsing takes time by its square.
fn big_number(text: &str, what: &str) -> Result<BigInt> {
    if text.len() > 3100 {
        return Err(Error::Limit(format!("{what} is past the limit of 2^{LIMIT_LOG2}")));
    }
    let number: BigInt =
        text.parse().map_err(|_| Error::Invalid(format!("{what} {} is not a whole number", quoted(text))))?;
    check_limit(number.magnitude(), what)?;
    Ok(number)
}

impl Notes {
    pub fn comment(&mut self, topic: Topic, text: &str) -> Result<()> {
        self.comment_bytes += text.len() + 32;
        if self.comment_bytes > MOST_COMMENTS {
            return Err(Error::Limit("the comments are over the limit of 32 MiB; shorten them".into()));
        }
        self.comments.push(Comment { topic, text: plain(text).trim_end().into() });
        Ok(())
    }

    /// Takes a comment line that starts with `#` or `!`, or a line of free text.
    pub fn comment_line(&mut self, line: &str) -> Result<()> {
        let (topic, text) = if let Some(text) = line.strip_prefix('!') {
            let labelled =
                |label, topic| text.trim_start().strip_prefix(label).map(|text: &str| (topic, text.trim()));
            let remark = (Topic::Remark, text.strip_prefix(' ').unwrap_or(text));
            labelled("Name:", Topic::Name).or_else(|| labelled("Author:", Topic::Author)).unwrap_or(remark)
        } else {
            match line.strip_prefix('#').map(|rest| (tagged(line), rest)) {
                Some((("N", text), _)) => (Topic::Name, text),
                Some((("O", text), _)) => (Topic::Author, text),
                Some((("C" | "c" | "D" | "", text), _)) => (Topic::Remark, text),
                Some((_, rest)) => (Topic::Remark, rest),
                None => (Topic::Remark, line),
            }
        };
        self.comment(topic, text)
    }

    /// Takes a `#` line of an RLE, which may give the rule, the position or the generation.
    pub fn rle_line(&mut self, line: &str, number: u64) -> Result<()> {
        match tagged(line) {
            (tag, fields) if tag.eq_ignore_ascii_case("CXRLE") => self.extended_rle(fields)?,
            ("P" | "R", text) if text.is_empty() || pair::<i128>(text).is_some() => {}
            ("r", rule) => self.rule = Some((rule.into(), number)),
            ("R", rule) if Rule::parse_annotated(rule).is_ok() => self.rule = Some((rule.into(), number)),
            _ => self.comment_line(line)?,
        }
        Ok(())
    }

    fn extended_rle(&mut self, fields: &str) -> Result<()> {
        let fields = fields.to_ascii_lowercase().split_whitespace().collect::<String>();
        let value = |key| {
            let rest = fields.split_once(key)?.1;
            let end = ["pos=", "gen="].iter().filter_map(|key| rest.find(key)).min();
            Some(rest[..end.unwrap_or(rest.len())].trim_end_matches(','))
        };
        if let Some(position) = value("pos=") {
            let (x, y) = position.split_once(',').unwrap_or((position, ""));
            self.position = Some(Point::new(big_number(x, "the position")?, big_number(y, "the position")?));
        }
        value("gen=").map_or(Ok(()), |generation| self.set_generation(generation))
    }

    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        let generation = big_number(&text.trim().replace(',', ""), "the generation")?.try_into();
        self.generation = generation.map_err(|_| Error::Invalid("the generation is negative".into()))?;
        Ok(())
    }

    /// The rule that the file's cells are laid out for.
    pub fn parse_rule(&mut self) -> Result<Rule> {
        let Some((text, line)) = self.rule.as_ref().filter(|(text, _)| !text.trim().is_empty()) else {
            return Ok(Rule::default());
        };
        match Rule::parse_annotated(text) {
            Ok((rule, annotated)) => {
                self.annotated = annotated;
                Ok(rule)
            }
            Err(error) => {
                self.imposed.clone().ok_or_else(|| Error::Format { line: *line, cause: error.to_string() })
            }
        }
    }

    /// Whether a cell in `state` is alive.
    pub fn is_alive(&mut self, state: u32) -> Result<bool> {
        if state > if self.annotated { 25 } else { 1 } {
            return Err(Error::Invalid(format!("a cell is in state {state}, which its rule does not have")));
        }
        self.walls |= state == 6;
        Ok(state % 2 == 1)
    }

    /// Keeps the text that follows a pattern as comments.
    pub fn trailer(&mut self, text: &mut Text) -> Result<()> {
        let mut others = false;
        text.each_line(|line, _| {
            let line = String::from_utf8_lossy(line);
            others |= !line.starts_with('#') && super::rle::Header::find(&line).is_some();
            if !line.is_empty() && !is_wrapper(&line) {
                self.comment_line(&line)?;
            }
            Ok(true)
        })?;
        if others {
            self.warnings.push("more patterns follow the first one; they are kept only as comments".into());
        }
        Ok(())
    }

    /// Adds the warnings about a reduced rule.
    pub fn note_reduction(&mut self, rule: &Rule) {
        if let Some((name, _)) = self.rule.as_ref().filter(|_| self.annotated) {
            self.dropped = Some("its extra cell states");
            let name = plain(name.trim());
            self.warnings
                .push(format!("opened {name} as two-state {rule}; its history and markings are left out"));
        }
        if self.walls {
            self.warnings.push(
                "it has state-6 walls, which kill their neighbours, so it may run differently here".into(),
            );
        }
    }
}
