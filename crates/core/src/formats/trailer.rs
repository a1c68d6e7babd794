//! The text that follows a pattern, in any format.

use std::io::Write;

use super::notes::Notes;
use super::rle_header::Header;
use super::syntax::{CLOSING_TAG, before_closing_tag, is_markup_line, without_opening_markup};
use super::text::{Flow, Text};
use crate::error::{Error, Result, plain};
use crate::rule::{LARGEST_RULE_FILE, RuleText};

/// How messages name the place of a rule that follows the pattern in its file.
pub const INLINE_PLACE: &str = "the pattern's file";

/// A rule's file, from its `@RULE` line on.
pub struct InlineRule {
    name: String,
    first_line: u64,
    text: String,
}

impl InlineRule {
    /// Starts a rule if `line` is an `@RULE` line, and otherwise returns `None`. The caller must still add that line.
    pub fn begun_by(line: &str, number: u64) -> Option<Self> {
        let name = line.strip_prefix("@RULE")?.trim().into();
        Some(Self { name, first_line: number, text: String::new() })
    }

    /// Adds a line to the rule's text. `total_bytes` counts the text of all of a file's rules, and it is an error for
    /// that to pass the limit.
    pub fn add_line(&mut self, line: &str, total_bytes: &mut usize) -> Result<()> {
        self.text.extend([line, "\n"]);
        *total_bytes += line.len() + 1;
        if *total_bytes > LARGEST_RULE_FILE {
            return Err(Error::Limit("the rules in the pattern's file are over the limit of 16 MiB".into()));
        }
        Ok(())
    }

    pub fn finish(self) -> RuleText {
        let Self { name, first_line, text } = self;
        let text = RuleText::plain_lines(&text);
        RuleText { name, text, is_carried: true, place: INLINE_PLACE.into(), first_line }
    }
}

/// Reads pasted text as a rule's file, or returns `None` if it does not start as one. Any forum tags round it are left
/// out.
pub fn pasted_rule(text: &str) -> Option<Result<RuleText>> {
    let is_blank = |line: &&str| line.trim().is_empty() || is_markup_line(line);
    let mut lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .skip_while(is_blank)
        .map(without_opening_markup)
        .peekable();
    let mut rule = InlineRule::begun_by(before_closing_tag(lines.peek()?), 1)?;
    let mut total_bytes = 0;
    for line in lines.take_while(|line| !is_markup_line(line)) {
        let own = before_closing_tag(line);
        if let Err(error) = rule.add_line(own, &mut total_bytes) {
            return Some(Err(error));
        }
        if own.len() < line.len() {
            break;
        }
    }
    Some(Ok(RuleText { is_carried: false, place: "the clipboard".into(), ..rule.finish() }))
}

/// Writes a rule's file into a pattern's, with `tag` before each line, so that a reader finds all of it and
/// nothing else.
pub fn write_rule(file: &RuleText, tag: &str, out: &mut dyn Write) -> Result<()> {
    // A file from a zip was found by its own name, which its first line need not have.
    writeln!(out, "{tag}@RULE {}", plain(&file.name))?;
    let is_heading = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("@RULE");
    for line in file.text.lines().skip_while(is_heading) {
        let line = plain(line);
        let line = line.trim();
        // What the reader would take for something else is changed in a way that means the same inside a rule.
        let prefix = match line {
            _ if line.starts_with("@RULE") => "@",
            _ if line.starts_with('>') || is_markup_line(line) => "# ",
            _ => "",
        };
        writeln!(out, "{tag}{prefix}{}", line.replace(CLOSING_TAG, "(/"))?;
    }
    Ok(())
}

/// If a line begins a section of a rule's file, returns whether that is one of data. An RLE after such a section is
/// another pattern, while one in the prose of any other section is the rule's example.
pub fn starts_rule_data(line: &str) -> Option<bool> {
    let heading = line.strip_prefix('@')?.trim_end();
    Some(["TABLE", "TREE", "COLORS", "NAMES", "ICONS"].contains(&heading))
}

/// Keeps the rest of the text as rules and comments.
pub fn read_trailer(text: &mut Text, notes: &mut Notes) -> Result<()> {
    notes.trailer_start = notes.comment_lines.len();
    let mut rules: Vec<InlineRule> = Vec::new();
    let mut is_in_rule = false;
    let mut is_in_data = false;
    let mut rule_bytes = 0;
    text.each_line(|line, number| {
        let line = String::from_utf8_lossy(line);
        if let Some(rule) = InlineRule::begun_by(&line, number) {
            rules.push(rule);
            is_in_rule = true;
        }
        is_in_data = starts_rule_data(&line).unwrap_or(is_in_data);
        let starts_pattern = is_in_data && !line.starts_with('#') && Header::find(&line).is_some();
        is_in_rule &= !is_markup_line(&line) && !starts_pattern;
        if is_in_rule && let Some(rule) = rules.last_mut() {
            let own = before_closing_tag(&line);
            is_in_rule = own.len() == line.len();
            rule.add_line(own, &mut rule_bytes)?;
        } else if !line.is_empty() && !is_markup_line(&line) {
            notes.add_comment_line(&line)?;
        }
        Ok(Flow::Continue)
    })?;

    let carried = rules.into_iter().map(InlineRule::finish);
    // They come before any that are beside the pattern in a zip.
    notes.rule.places.carried.splice(..0, carried);
    Ok(())
}
