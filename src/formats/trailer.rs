//! The text that follows a pattern, in any format.

use super::notes::Notes;
use super::rle_header::Header;
use super::syntax::is_markup_line;
use super::text::{Flow, Text};
use crate::error::Result;

/// Keeps the rest of the text as comments, and warns if it holds more patterns.
pub fn read_trailer(text: &mut Text, notes: &mut Notes) -> Result<()> {
    let mut has_more_patterns = false;
    text.each_line(|line, _| {
        let line = String::from_utf8_lossy(line);
        if !line.starts_with('#') && Header::find(&line).is_some() {
            has_more_patterns = true;
        }
        if !line.is_empty() && !is_markup_line(&line) {
            notes.add_comment_line(&line)?;
        }
        Ok(Flow::Continue)
    })?;
    if has_more_patterns {
        notes.warnings.push("more patterns follow the first one; they are kept only as comments".into());
    }
    Ok(())
}
