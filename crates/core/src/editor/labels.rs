//! Labels that go along with a piece of pattern as it is moved, turned, cut or pasted.

use crate::error::Result;
use crate::formats::{Comment, Label, LabelEdit};
use crate::geom::{Orientation, Point, Rect};

/// Returns the labels that lie in a rectangle, each with its number among all the labels.
pub fn labels_within(comments: &[Comment], rect: &Rect) -> Vec<(usize, Label)> {
    Label::all_in(comments).into_iter().enumerate().filter(|(_, label)| rect.contains(&label.cell)).collect()
}

/// How a piece has gone from one place to another.
pub struct Displacement<'a> {
    pub from: &'a Rect,
    pub to: &'a Rect,
    pub orientation: Orientation,
}

impl Displacement<'_> {
    /// Returns where one of the piece's cells has gone. If the piece has changed its size, it keeps its place from the middle.
    pub fn place_of(&self, cell: &Point) -> Point {
        let turned = self.orientation.apply_to_rect(self.from);
        &self.to.centre() + &(&self.orientation.apply_to_point(cell) - &turned.centre())
    }

    pub fn carry(&self, labels: &mut [Label]) {
        for label in labels {
            label.cell = self.place_of(&label.cell);
        }
    }

    /// Returns the comments with the labels of some numbers carried along.
    pub fn carry_in(&self, comments: &[Comment], numbers: &[usize]) -> Vec<Comment> {
        let labels = Label::all_in(comments);
        let mut moved = comments.to_vec();
        for (number, label) in numbers.iter().filter_map(|number| Some((*number, labels.get(*number)?))) {
            moved = LabelEdit::Move(&(&self.place_of(&label.cell) - &label.cell)).applied_to(&moved, number);
        }
        moved
    }
}

pub fn with_labels(comments: &[Comment], labels: &[Label]) -> Result<Vec<Comment>> {
    labels.iter().try_fold(comments.to_vec(), |comments, label| label.added_to(&comments))
}

/// Returns the comments without the labels of some numbers, which are in rising order.
pub fn without_labels(comments: &[Comment], numbers: &[usize]) -> Vec<Comment> {
    numbers
        .iter()
        .rev()
        .fold(comments.to_vec(), |comments, number| LabelEdit::Delete.applied_to(&comments, *number))
}
