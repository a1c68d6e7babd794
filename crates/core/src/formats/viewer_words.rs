//! The words of LifeViewer's commands, and their places in the comments.

use std::ops::Range;

use super::comment::Comment;

/// Commands beyond this much text are not looked for.
const MOST_BYTES: usize = 1 << 20;
const FURTHEST: f64 = 1e9;

/// The words of a script. Text in quotes is one word, and keeps its opening quote.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => {
                quoted.split_once('"').map_or((text, ""), |(inside, rest)| (&text[..=inside.len()], rest))
            }
            None => text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())),
        };
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

pub fn number(word: &str) -> Option<f64> {
    let value = match word.split_once('/') {
        Some((above, below)) => above.parse::<f64>().ok()? / below.parse::<f64>().ok()?,
        None => word.parse().ok()?,
    };
    (value.abs() <= FURTHEST).then_some(value)
}

/// Parses a zoom as the width of a cell in pixels. A negative zoom is written as so many cells to a pixel.
pub fn zoom(word: &str) -> Option<f64> {
    number(word).filter(|zoom| *zoom != 0.0).map(|zoom| if zoom < 0.0 { -1.0 / zoom } else { zoom })
}

/// The comments from the first that has commands, as one text, since a block of commands may span lines.
pub struct Joined {
    text: String,
    /// The number of each comment that is in the text, and where it starts there.
    starts: Vec<(usize, usize)>,
}

impl Joined {
    pub fn of(comments: &[Comment]) -> Self {
        let mut joined = Self { text: String::new(), starts: Vec::new() };
        for (number, comment) in comments.iter().enumerate().skip_while(|(_, it)| !it.text.contains("[[")) {
            if joined.text.len() > MOST_BYTES {
                break;
            }
            joined.starts.push((number, joined.text.len()));
            joined.text.extend([comment.text.as_str(), " "]);
        }
        joined
    }

    pub fn words(&self) -> Vec<&str> {
        let blocks = self.text.split("[[").skip(1).filter_map(|block| Some(block.split_once("]]")?.0));
        blocks.flat_map(words).collect()
    }

    /// Where one of the words is in the text, with its closing quote if it has one.
    pub fn place_of(&self, word: &str) -> Range<usize> {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        let end = start + word.len();
        let is_quoted = word.starts_with('"') && self.text[end..].starts_with('"');
        start..end + usize::from(is_quoted)
    }

    /// Replaces part of the text in the comments that it came from. Of several parts, the last must go first.
    pub fn replace(&self, comments: &mut [Comment], place: Range<usize>, mut new: &str) {
        let first = self.starts.partition_point(|(_, start)| *start <= place.start) - 1;
        for &(number, start) in self.starts[first..].iter().take_while(|(_, start)| *start < place.end) {
            let text = &mut comments[number].text;
            let within = place.start.saturating_sub(start)..text.len().min(place.end - start);
            text.replace_range(within, std::mem::take(&mut new));
        }
    }
}
