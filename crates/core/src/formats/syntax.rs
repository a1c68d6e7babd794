//! Small pieces of syntax that several formats share, and the markup that forums put around a pattern.

use std::borrow::Cow;

/// How a forum's closing tag starts. It often follows a pattern on its last line, as in `3o![/code]`.
pub const CLOSING_TAG: &str = "[/";

pub fn starts_with_any_case(line: &str, prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

/// Splits `#C text` into its tag and its text. The tag is the first word, whether or not it is a known one.
pub fn split_tag(line: &str) -> (&str, &str) {
    let line = line.strip_prefix('#').unwrap_or(line);
    // Some programs leave out the space before a position or a rule, as in `#P-30,-20` and `#R23/3`.
    match line.split_at_checked(1) {
        Some((tag @ "P", text)) if number_pair::<i128>(text).is_some() => return (tag, text.trim()),
        Some((tag @ ("R" | "r"), text)) if is_plain_rule(text.trim_end()) => return (tag, text.trim_end()),
        _ => {}
    }
    let (tag, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    (tag, text.trim_end())
}

fn is_plain_rule(text: &str) -> bool {
    text.contains('/') && text.chars().all(|c| "012345678/BS".contains(c))
}

/// Replaces typeset minus signs, which text from a web page or a word processor may have, with plain ones.
pub fn with_plain_minus(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.replace(['−', '–'], "-").into() }
}

/// Two whole numbers, as in `-3 4` or `-3,4`.
pub fn number_pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
    let text = with_plain_minus(text);
    let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let x = words.next()?.parse().ok()?;
    let y = words.next()?.parse().ok()?;
    words.next().is_none().then_some((x, y))
}

/// Whether a line only opens or closes a block of code on a forum or a web page.
pub fn is_markup_line(line: &str) -> bool {
    const TAGS: [&str; 8] =
        ["[code]", "[/code]", "[/quote]", "</pre>", "</code>", "</code></pre>", "code:", "code: select all"];
    let line = line.trim().to_ascii_lowercase();
    // A Markdown fence may name a language.
    let is_fence = |mark| {
        line.strip_prefix(mark).is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || c == '`'))
    };
    is_fence("`") || is_fence("~~~") || TAGS.contains(&line.as_str())
}

/// A line without its indent, mail quoting or opening code tag.
pub fn without_opening_markup(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '\t', '>', '`']);
    match ["[code]", "<pre>", "<code>"].into_iter().find(|tag| starts_with_any_case(line, tag)) {
        Some(tag) => line[tag.len()..].trim_start(),
        None => line,
    }
}

pub fn before_closing_tag(line: &str) -> &str {
    line.split(CLOSING_TAG).next().unwrap_or(line)
}

#[inline]
pub fn starts_with_closing_tag(text: &[u8]) -> bool {
    text.starts_with(CLOSING_TAG.as_bytes())
}

/// Whether a block of code ends here, on a forum, on a web page or in Markdown.
pub fn starts_with_closing_markup(text: &[u8]) -> bool {
    starts_with_closing_tag(text) || text.starts_with(b"</") || text.starts_with(b"`")
}
