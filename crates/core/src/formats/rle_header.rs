//! An RLE's header, `x = 3, y = 3, rule = B3/S23`, in any case and spacing.

/// The fields of an RLE's header. The size does not limit the cells: it places a pattern on a bounded grid, gives its
/// frame, and shows whether a file is cut off. The default stands for a missing header.
#[derive(Default)]
pub struct Header {
    pub width: u128,
    pub height: u128,
    pub rule: Option<String>,
    /// The offset in its line at which the body may begin.
    pub end: usize,
}

impl Header {
    /// Finds a header anywhere in a line.
    pub fn find(line: &str) -> Option<Self> {
        line.match_indices(['x', 'X']).find_map(|(start, _)| Self::parse_at(line, start))
    }

    fn parse_at(line: &str, start: usize) -> Option<Self> {
        let (width, rest) = split_size(after_key(&line[start..], "x")?)?;
        let (height, rest) = split_size(after_key(rest, "y")?)?;
        let rest = after_other_keys(rest);
        let (rule, rest) = match after_key(rest, "rule") {
            Some(rest) => rest.split_at(rule_length(rest)),
            // In `y = 32bo`, there is no telling where the height ends and the first count begins.
            None if rest.starts_with(char::is_alphabetic) => return None,
            None => ("", rest.trim_start_matches([' ', ',', ';'])),
        };
        let rest = after_other_keys(rest);
        let rule = rule.trim_end_matches([' ', '\t', ',', ';']);
        let rule = (!rule.is_empty()).then(|| rule.into());
        Some(Self { width, height, rule, end: line.len() - rest.len() })
    }
}

/// What follows `rule =` anywhere in a line.
pub fn find_rule(line: &str) -> Option<&str> {
    let rest = line.match_indices(['r', 'R']).find_map(|(start, _)| after_key(&line[start..], "rule"))?;
    Some(rest[..rule_length(rest)].trim_end())
}

/// What follows `key =` at the start of `text`.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches([' ', '\t', ',', ';']);
    let (name, rest) = text.split_at_checked(key.len())?;
    if !name.eq_ignore_ascii_case(key) {
        return None;
    }
    Some(rest.trim_start().strip_prefix('=')?.trim_start())
}

/// What follows a setting such as `, h = -4` at the start of `text`, unless that is the rule.
fn after_other_key(text: &str) -> Option<&str> {
    let (key, value) = text.trim_start().strip_prefix(',')?.split_once('=')?;
    let key = key.trim();
    let is_other =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic()) && !key.eq_ignore_ascii_case("rule");
    let value = value.trim_start();
    is_other.then(|| &value[value.find([',', ' ', '\t']).unwrap_or(value.len())..])
}

/// Skips any settings other than the rule at the start of `text`. Old programs add settings for their own view, which
/// say nothing about the cells.
fn after_other_keys(mut text: &str) -> &str {
    while let Some(rest) = after_other_key(text) {
        text = rest;
    }
    text
}

/// The size that `text` starts with, and the rest. A wrong size does no harm, so a minus sign is
/// ignored and a huge number saturates.
fn split_size(text: &str) -> Option<(u128, &str)> {
    let text = text.strip_prefix('-').unwrap_or(text);
    let length = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    if length == 0 {
        return None;
    }
    let (digits, rest) = text.split_at(length);
    Some((digits.parse().unwrap_or(u128::MAX), rest))
}

/// Returns the length of the rule that `text` starts with. A rule may have spaces in it, and the body may follow on the
/// same line. So the rule ends at the first space that is followed by a word of the body, or else at another setting.
fn rule_length(text: &str) -> usize {
    /// A setting's key and value are looked for no further ahead than this.
    const LONGEST_KEY: usize = 32;
    for (at, separator) in text.match_indices([' ', '\t', ',']) {
        let ends_here = if separator == "," {
            after_other_key(&text[at..text.floor_char_boundary(at + LONGEST_KEY)]).is_some()
        } else {
            is_body_word(text[at + 1..].split([' ', '\t']).next().unwrap_or_default())
        };
        if ends_here {
            return at;
        }
    }
    text.len()
}

fn is_body_word(word: &str) -> bool {
    let has_only_runs = word.chars().all(|c| "0123456789bo".contains(c));
    // `b3` could be half of a rule, but `3b` and `b3o` could not.
    let has_whole_run = word.contains('o') || word.ends_with('b');
    word.contains(['$', '!', '#']) || (has_only_runs && has_whole_run)
}
