//! A pattern's comments, and how they look as lines of a file.

use std::io::Write;

use super::syntax::split_tag;
use crate::error::{Result, plain};

/// A comment is written in lines of at most this many characters. Golly reads the rest of a very long line as a new
/// one, which it could take for cells.
const LONGEST_WRITTEN_LINE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Topic {
    Name,
    Author,
    Remark,
}

impl Topic {
    /// The tag that starts a comment line of this topic in an RLE.
    pub fn hash_tag(self) -> &'static str {
        match self {
            Self::Name => "#N",
            Self::Author => "#O",
            Self::Remark => "#C",
        }
    }
}

/// One line of plain text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Comment {
    pub topic: Topic,
    pub text: String,
}

/// The topic and text of a line that starts with `#` or `!`, or of a line of free text.
pub fn split_topic(line: &str) -> (Topic, &str) {
    if let Some(rest) = line.strip_prefix('!') {
        if let Some(name) = rest.trim_start().strip_prefix("Name:") {
            (Topic::Name, name.trim())
        } else if let Some(author) = rest.trim_start().strip_prefix("Author:") {
            (Topic::Author, author.trim())
        } else {
            (Topic::Remark, rest.strip_prefix(' ').unwrap_or(rest))
        }
    } else if let Some(rest) = line.strip_prefix('#') {
        match split_tag(line) {
            ("N", name) => (Topic::Name, name),
            ("O", author) => (Topic::Author, author),
            ("C" | "c" | "D" | "", remark) => (Topic::Remark, remark),
            // The first word is no tag, as in `#rabbits`.
            _ => (Topic::Remark, rest),
        }
    } else {
        (Topic::Remark, line)
    }
}

/// Writes comments as `#` lines, as RLE and macrocell have them.
pub fn write_hash_comments(out: &mut dyn Write, comments: &[Comment]) -> Result<()> {
    for comment in comments {
        let tag = comment.topic.hash_tag();
        for line in safe_lines(&comment.text) {
            writeln!(out, "{}", format!("{tag} {line}").trim_end())?;
        }
    }
    Ok(())
}

/// Writes comments as `!` lines, as `.cells` has them.
pub fn write_bang_comments(out: &mut dyn Write, comments: &[Comment]) -> Result<()> {
    for comment in comments {
        for line in safe_lines(&comment.text) {
            let label = match comment.topic {
                Topic::Name => "Name: ",
                Topic::Author => "Author: ",
                // Reading drops one space after the `!`.
                Topic::Remark if line.starts_with(' ') => " ",
                Topic::Remark => "",
            };
            writeln!(out, "!{label}{line}")?;
        }
    }
    Ok(())
}

/// A comment's text as one or more short lines with no control characters.
fn safe_lines(text: &str) -> Vec<String> {
    if text.is_empty() {
        return vec![String::new()];
    }
    let characters: Vec<char> = plain(text).chars().collect();
    characters.chunks(LONGEST_WRITTEN_LINE).map(|line| line.iter().collect()).collect()
}
