//! Labels as files hold them, which is as LifeViewer reads them.
//!
//! In an RLE, LifeViewer counts a label's place from the cell (0, 0), wherever `Pos` or a bounded grid puts the cells. Other
//! formats have no such cell or are unknown to it, and there a label counts from the corner of the cells. Its zooms go
//! only from -32 to 64, so a label that is for another zoom has that in a comment of its own.

use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};

use super::comment::{Comment, Topic};
use super::label::{Label, with_labels_moved, with_zooms, zoom_as_word};
use super::notes::Notes;
use super::viewer_words::zoom;
use crate::geom::{Point, Rect};
use crate::pattern::Pattern;
use crate::tree::Plane;

/// The narrowest and the widest cell, in pixels, that LifeViewer takes as a label's zoom.
const VIEWER_ZOOMS: [f64; 2] = [1.0 / 32.0, 64.0];
/// This comment tells an RLE from those of earlier releases, whose labels counted from `Pos`.
const FROM_ORIGIN: &str = "Labels count from the cell (0, 0).";
/// A label is near a pattern if it is within a quarter of the pattern's longer side, plus this many cells.
const NEARBY_CELLS: u8 = 8;

fn zoom_in_viewer(zoom: f64) -> f64 {
    zoom.clamp(VIEWER_ZOOMS[0], VIEWER_ZOOMS[1])
}

fn remark(text: String) -> Comment {
    Comment { topic: Topic::Remark, text }
}

fn corner_of(plane: &Plane) -> Point {
    plane.bounds().map(|bounds| bounds.first()).unwrap_or_default()
}

/// Returns the comments with their labels counted from the corner of the pattern's bounds, or `None` if that changes
/// nothing.
pub fn labels_from_corner(pattern: &Pattern, comments: &[Comment]) -> Option<Vec<Comment>> {
    with_labels_moved(comments, || &Point::default() - &corner_of(&pattern.plane))
}

/// Returns the comments that a file gets. `has_origin` says that it is an RLE with its position.
pub fn comments_to_write(pattern: &Pattern, comments: &[Comment], has_origin: bool) -> Vec<Comment> {
    let labels = Label::all_in(comments);
    let mut written =
        with_zooms(comments, |_, label| Some(zoom_in_viewer(label.zoom)).filter(|zoom| *zoom != label.zoom));
    for (number, label) in
        labels.iter().enumerate().filter(|(_, label)| zoom_in_viewer(label.zoom) != label.zoom)
    {
        written.push(remark(format!("Label {} is for the zoom {}", number + 1, zoom_as_word(label.zoom))));
    }
    if !has_origin {
        return labels_from_corner(pattern, &written).unwrap_or(written);
    }
    if !labels.is_empty() && !corner_of(&pattern.plane).is_zero() {
        written.push(remark(FROM_ORIGIN.into()));
    }
    written
}

/// The label's number from 0 and its zoom, if this comment keeps a zoom that LifeViewer would refuse.
fn kept_zoom(comment: &Comment) -> Option<(usize, f64)> {
    let (number, word) = comment.text.strip_prefix("Label ")?.split_once(" is for the zoom ")?;
    let zoom = zoom(word).filter(|zoom| zoom_in_viewer(*zoom) != *zoom)?;
    Some((number.parse::<usize>().ok()?.checked_sub(1)?, zoom))
}

/// Makes the labels of a file that has been read as an open pattern has them. `plane` has the file's cells.
pub fn restore_labels(notes: &mut Notes, plane: &Plane) {
    let labels = Label::all_in(&notes.comments);
    if labels.is_empty() {
        return;
    }
    let origin = match (notes.label_origin.clone(), earlier_release_bounds(notes, plane)) {
        (_, Some(bounds)) => likelier_origin(&labels, &bounds, &mut notes.warnings),
        (Some(origin), None) => origin,
        (None, None) => corner_of(plane),
    };
    let zooms: HashMap<usize, f64> = notes.comments.iter().filter_map(kept_zoom).collect();
    notes.comments.retain(|comment| comment.text != FROM_ORIGIN && kept_zoom(comment).is_none());
    // A zoom that has since been changed in another program stays as it is.
    let restored = with_zooms(&notes.comments, |number, label| {
        zooms.get(&number).copied().filter(|zoom| zoom_in_viewer(*zoom) == label.zoom)
    });
    notes.comments = with_labels_moved(&restored, || origin).unwrap_or(restored);
}

/// The pattern's bounds, if the file is laid out just as an earlier release would have written it.
fn earlier_release_bounds(notes: &Notes, plane: &Plane) -> Option<Rect> {
    let has_position = notes.position.as_ref().is_some_and(|position| !position.is_zero());
    let is_marked = notes.comments.iter().any(|comment| comment.text == FROM_ORIGIN);
    if !has_position || is_marked || notes.has_trailing_comments || notes.rule.stated.is_none() {
        return None;
    }
    plane.bounds().filter(|bounds| notes.frame.as_ref() == Some(bounds))
}

/// Golly lays a file out just as the earlier releases did, so only the labels' places can tell which of them wrote it.
/// This takes the reading that leaves the labels near the cells, and warns if both do.
fn likelier_origin(labels: &[Label], bounds: &Rect, warnings: &mut Vec<String>) -> Point {
    let furthest_from = |origin: &Point| {
        labels.iter().map(|label| distance(&(&label.cell + origin), bounds)).max().unwrap_or_default()
    };
    let from_corner = furthest_from(&bounds.first());
    let from_zero = furthest_from(&Point::default());
    let nearby = bounds.longer_side() / 4u8 + NEARBY_CELLS;
    if from_corner <= nearby && from_zero <= nearby {
        warnings.push(format!(
            "its labels are counted from its corner, as earlier releases saved them; if it was made for LifeViewer, \
             add the line \"#C {FROM_ORIGIN}\""
        ));
        return bounds.first();
    }
    if from_corner < from_zero { bounds.first() } else { Point::default() }
}

/// How many cells outside a rectangle a cell is.
fn distance(cell: &Point, rect: &Rect) -> BigUint {
    let before = &rect.first() - cell;
    let after = cell - &rect.last();
    let gaps = [before.x, before.y, after.x, after.y];
    gaps.into_iter().fold(BigInt::ZERO, BigInt::max).magnitude().clone()
}
