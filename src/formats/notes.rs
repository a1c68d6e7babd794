//! What a file says besides its cells, gathered while it is read.

use num_bigint::{BigInt, BigUint};

use super::comment::{Comment, Topic, split_topic};
use super::syntax::{number_pair, split_tag};
use crate::error::{Error, Result, plain, quoted};
use crate::geom::{LIMIT_LOG2, Point, check_limit};
use crate::rule::Rule;

/// The most comment text that a file may hold.
const MOST_COMMENT_BYTES: usize = 32 << 20;
/// What a comment counts for besides its text, so that endless empty ones reach the limit too.
const COMMENT_OVERHEAD: usize = 32;
/// A little more than the digits of 2^[`LIMIT_LOG2`].
const LONGEST_NUMBER: usize = 3100;
/// The highest state of a Super rule. History rules are given the same allowance.
const HIGHEST_ANNOTATED_STATE: u32 = 25;
/// In History and Super rules, the one state that a two-state pattern cannot stand in for.
const WALL_STATE: u32 = 6;

/// A rule as the file has it. It is parsed late, because a later line may replace it.
pub struct StatedRule {
    pub text: String,
    pub line: u64,
}

#[derive(Default)]
pub struct Notes {
    pub comments: Vec<Comment>,
    comment_bytes: usize,
    pub warnings: Vec<String>,
    pub rule: Option<StatedRule>,
    /// The rule that the caller will run, which excuses a file whose own rule cannot be parsed.
    replacement_rule: Option<Rule>,
    pub position: Option<Point>,
    pub generation: BigUint,
    /// The rule is a History or Super rule, whose extra states annotate a two-state pattern.
    /// [`parse_rule`](Self::parse_rule) sets this.
    pub rule_is_annotated: bool,
    has_walls: bool,
    /// What the file holds that saving over it would drop.
    pub dropped: Option<&'static str>,
}

impl Notes {
    pub fn new(replacement_rule: Option<Rule>) -> Self {
        Self { replacement_rule, ..Self::default() }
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
        self.add_comment(topic, text)
    }

    /// Takes a `#` line as RLE has them, which may give the rule, the position or the generation.
    pub fn add_hash_line(&mut self, line: &str, number: u64) -> Result<()> {
        match split_tag(line) {
            (tag, fields) if tag.eq_ignore_ascii_case("CXRLE") => self.add_cxrle_fields(fields)?,
            // An old way to give a position, which Golly ignores too.
            ("P" | "R", text) if text.is_empty() || number_pair::<i128>(text).is_some() => {}
            ("r", rule) => self.set_rule(rule, number),
            ("R", rule) if Rule::parse_annotated(rule).is_ok() => self.set_rule(rule, number),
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

    pub fn set_rule(&mut self, text: &str, line: u64) {
        self.rule = Some(StatedRule { text: text.into(), line });
    }

    /// The rule that the file's cells are laid out for. A reader calls this before it asks
    /// [`is_alive`](Self::is_alive), since the rule says which states there are.
    pub fn parse_rule(&mut self) -> Result<Rule> {
        let Some(stated) = self.rule.as_ref().filter(|stated| !stated.text.trim().is_empty()) else {
            return Ok(Rule::default());
        };
        match Rule::parse_annotated(&stated.text) {
            Ok((rule, is_annotated)) => {
                self.rule_is_annotated = is_annotated;
                Ok(rule)
            }
            Err(error) => match &self.replacement_rule {
                Some(rule) => Ok(rule.clone()),
                None => Err(Error::Format { line: stated.line, cause: error.to_string() }),
            },
        }
    }

    /// Whether a cell in `state` is alive. Every format that numbers its states decides it here.
    pub fn is_alive(&mut self, state: u32) -> Result<bool> {
        let highest = if self.rule_is_annotated { HIGHEST_ANNOTATED_STATE } else { 1 };
        if state > highest {
            return Err(Error::Invalid(format!("a cell is in state {state}, which its rule does not have")));
        }
        self.has_walls |= state == WALL_STATE;
        Ok(state % 2 == 1)
    }

    /// Says what was lost if a History or Super rule was opened as the two-state `rule`.
    pub fn warn_of_lost_states(&mut self, rule: &Rule) {
        if self.rule_is_annotated
            && let Some(stated) = &self.rule
        {
            self.dropped = Some("its extra cell states");
            let name = plain(stated.text.trim());
            self.warnings
                .push(format!("opened {name} as two-state {rule}; its history and markings are left out"));
        }
        if self.has_walls {
            self.warnings.push(
                "it has state-6 walls, which kill their neighbours, so it may run differently here".into(),
            );
        }
    }
}

/// What lies between `key` and the next key, in fields that are in lower case and have no spaces.
fn cxrle_value<'a>(fields: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = fields.split_once(key)?;
    let next_key = ["pos=", "gen="].iter().filter_map(|key| rest.find(key)).min();
    Some(rest[..next_key.unwrap_or(rest.len())].trim_end_matches(','))
}

/// Checks the length first, because parsing takes time by its square.
fn big_number(text: &str, what: &str) -> Result<BigInt> {
    if text.len() > LONGEST_NUMBER {
        return Err(Error::Limit(format!("{what} is past the limit of 2^{LIMIT_LOG2}")));
    }
    let number: BigInt =
        text.parse().map_err(|_| Error::Invalid(format!("{what} {} is not a whole number", quoted(text))))?;
    check_limit(number.magnitude(), what)?;
    Ok(number)
}
