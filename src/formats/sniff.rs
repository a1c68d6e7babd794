//! Telling formats apart by their content, past whatever comes before the pattern.
//!
//! Some lines settle it: an RLE header, `[M2]`, `#Life` or `#MCell`. Others only look like cells,
//! and count as a title if a line of the first kind follows them.

use super::notes::{Notes, is_wrapper, pair, tagged};
use super::rle::Header;
use super::text::Text;
use super::{apgcode, picture};
use crate::error::{Error, Result, quoted};

/// A file with more lines of prose than this before any pattern is taken to have none.
const MOST_TITLES: usize = 200;

pub enum Kind {
    Rle(Option<Header>),
    Macrocell,
    /// Life 1.05 or 1.06.
    Life,
    MCell,
    /// With this many empty rows at its top.
    Picture(u64),
    Apgcode,
}

/// A line without its indent, mail quoting or opening code tag.
fn unwrapped(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '\t', '>', '`']);
    let tag = ["[code]", "<pre>", "<code>"].into_iter().find(|tag| starts_with(line, tag));
    tag.map_or(line, |tag| line[tag.len()..].trim_start())
}

fn starts_with(line: &str, prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The format that this line proves, and how many of its bytes that takes.
fn proof(line: &str) -> Option<(Kind, usize)> {
    if starts_with(line, "[M2]") {
        Some((Kind::Macrocell, line.len()))
    } else if starts_with(line, "#Life") && line[5..].trim_start().starts_with("1.") {
        Some((Kind::Life, line.len()))
    } else if starts_with(line, "#MCell") {
        Some((Kind::MCell, line.len()))
    } else if line.starts_with(['#', '!']) {
        None
    } else {
        Header::find(line).map(|(header, length)| (Kind::Rle(Some(header)), length))
    }
}

fn looks_like_rle(line: &str) -> bool {
    let (body, bang) = line.split_once('!').map_or((line, false), |(body, _)| (body, true));
    let has = |set: &str| body.contains(|c| set.contains(c));
    let counted = has("0123456789") && has("bo") && !has(".");
    // The other letter case and alphabet need a row end, or any shouted word might qualify.
    let alphabet = if has("$") { "0123456789bo$ \tBOA.*" } else { "0123456789bo$ \t" };
    body.chars().all(|c| alphabet.contains(c)) && (has("$") || counted || bang && has("o"))
}

/// The format that a line of cells suggests. After a title, more is asked of it.
fn guess(line: &str, next: &str, titled: bool) -> Option<Kind> {
    if looks_like_rle(line) && (!titled || line.contains(['$', '!']) || looks_like_rle(next)) {
        Some(Kind::Rle(None))
    } else if apgcode::is_code(line) {
        Some(Kind::Apgcode)
    } else if pair::<i128>(line).is_some() && pair::<i128>(next).is_some() {
        Some(Kind::Life)
    } else {
        // An ellipsis in a letter is not the start of a picture.
        let drawn = picture::is_row(next) && !line.trim_end().chars().all(|c| c == '.');
        (picture::is_row(line) && (!titled || drawn)).then_some(Kind::Picture(0))
    }
}

/// Reads up to where the format's own reader takes over.
pub fn sniff(text: &mut Text, notes: &mut Notes) -> Result<Kind> {
    let (mut doubts, mut first_title) = (0, None::<(u64, String)>);
    let (mut plaintext, mut blanks) = (false, 0);
    loop {
        let number = text.line;
        let ahead = text.ahead()?;
        if ahead.is_empty() || doubts == MOST_TITLES {
            break;
        }
        let length = memchr::memchr(b'\n', ahead).unwrap_or(ahead.len());
        let with_end = ahead.len().min(length + 1);
        // Only the last character of a very long line can be cut, so offsets into it hold.
        let whole = String::from_utf8_lossy(&ahead[..length]).into_owned();
        let line = unwrapped(&whole);
        let indent = whole.len() - line.len();
        if let Some((kind, taken)) = proof(line) {
            text.consume(length.min(indent + taken));
            return Ok(kind);
        }
        if line.trim().is_empty() || is_wrapper(&whole) {
            blanks += 1;
            text.consume(with_end);
            continue;
        }

        let block = line.starts_with("#P") && tagged(line).0 == "P";
        let drawn = line.starts_with('#') && line.trim_end().len() > 1 && picture::is_row(line);
        let comment = line.starts_with(['#', '!']);
        if !comment || block || drawn {
            doubts += 1;
            let rest = String::from_utf8_lossy(&text.ahead()?[length..]).into_owned();
            let mut later = rest.lines().map(unwrapped).filter(|line| !line.trim().is_empty());
            let next = later.clone().next().unwrap_or_default();
            let complete = looks_like_rle(line) && line.contains('$') && line.contains('!');
            let kind = match () {
                _ if !complete && later.any(|line| proof(line).is_some()) => None,
                _ if block => picture::is_row(next).then_some(Kind::Life),
                // A banner of hashes, over a picture that draws with something else.
                _ if drawn && !next.trim().chars().all(|c| ".# ".contains(c)) => None,
                _ => guess(line, next, first_title.is_some() || drawn),
            };
            // Nothing proves that this is where the pattern begins.
            if let (Some(_), Some((line, title))) = (&kind, &first_title) {
                notes.warnings.push(format!(
                    "line {line}, {}, was taken as a title and not as a part of the pattern",
                    quoted(title)
                ));
            }
            match kind {
                Some(Kind::Picture(_)) => {
                    // Plain indentation stays, for the picture's reader to compare between rows.
                    text.consume(if whole[..indent].trim().is_empty() { 0 } else { indent });
                    return Ok(Kind::Picture(if plaintext { blanks } else { 0 }));
                }
                Some(kind) => {
                    text.consume(indent);
                    return Ok(kind);
                }
                None if comment => {}
                None if line.contains('\0') => {
                    return Err(text.error(
                        "this is binary data, or UTF-16 with no byte-order mark; save it as UTF-8 text",
                    ));
                }
                None if plaintext && first_title.is_none() && picture::is_row(next) => {
                    return Ok(Kind::Picture(blanks));
                }
                None => {
                    // It may be a damaged header.
                    if let Some(rule) = Header::rule_in(line) {
                        notes.rule = Some((rule.into(), number));
                    }
                    first_title.get_or_insert((number, line.to_owned()));
                }
            }
        }
        (plaintext, blanks) = (plaintext || line.starts_with('!'), 0);
        text.take_line(|line, number| match unwrapped(line) {
            line if line.starts_with('#') => notes.rle_line(line, number),
            line => notes.comment_line(line),
        })?;
    }
    match first_title {
        Some((line, title)) if title.starts_with('<') => Err(Error::Format {
            line,
            cause: "this is a web page, not a pattern; the download may have failed".into(),
        }),
        Some((line, title)) => Err(Error::Format {
            line,
            cause: format!("{} is not a pattern in any known format, and none follows it", quoted(&title)),
        }),
        None if plaintext => Ok(Kind::Picture(0)),
        None if notes.comments.is_empty() => {
            Err(Error::Format { line: 1, cause: "there is no pattern: the text is empty".into() })
        }
        None => Err(text.error("there is no pattern after the comments; the file may be cut off")),
    }
}
