//! Named views of a pattern. Each is one of its comments, so that it is saved with it and other programs keep it:
//!
//! ```text
//! Bookmark at (120, -35), zoom -2.5: The north arm
//! ```

use super::comment::{Comment, Topic};
use super::notes::LONGEST_NUMBER;
use crate::geom::Point;

/// At most this many of a pattern's bookmarks are read, since more would not fit a menu.
const MOST_BOOKMARKS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub name: String,
    /// The cell in the middle of the view.
    pub cell: Point,
    /// A cell is 2 to this power points wide.
    pub zoom: f64,
}

impl Bookmark {
    pub fn all_in(comments: &[Comment]) -> Vec<Self> {
        comments.iter().filter_map(Self::of).take(MOST_BOOKMARKS).collect()
    }

    pub fn of(comment: &Comment) -> Option<Self> {
        let (x, rest) = comment.text.strip_prefix("Bookmark at (")?.split_once(", ")?;
        let (y, rest) = rest.split_once("), zoom ")?;
        let (zoom, name) = rest.split_once(": ")?;
        let coordinate = |digits: &str| (digits.len() <= LONGEST_NUMBER).then(|| digits.parse().ok())?;
        let cell = Point { x: coordinate(x)?, y: coordinate(y)? };
        Some(Self { name: name.into(), cell, zoom: zoom.parse().ok().filter(|zoom: &f64| zoom.is_finite())? })
    }

    pub fn comment(&self) -> Comment {
        let Self { name, cell, zoom } = self;
        Comment {
            topic: Topic::Remark,
            text: format!("Bookmark at ({}, {}), zoom {zoom:.2}: {name}", cell.x, cell.y),
        }
    }
}
