//! The handles on a selection's corners and edges.

use egui::{CursorIcon, Pos2};
use lightcone_core::geom::{Point, Rect};

use crate::model::view::View;

/// A handle can be grabbed from this many points away.
const REACH: f32 = 6.0;
/// On a selection with a side shorter than this many points, the handles would hide it and leave nothing to drag.
const SHORTEST_SIDE: f32 = 3.0 * REACH;

/// A handle on a selection. For each axis it holds the edge that it moves: the first (-1), the last (1) or neither (0).
#[derive(Clone, Copy, PartialEq)]
pub struct Handle([i8; 2]);

impl Handle {
    /// Every handle, clockwise from the top left, with corners and edges in turn.
    const ALL: [[i8; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];

    /// Each handle of a selection, and where it is on the screen.
    pub fn all_of(selection: &Rect, view: &View) -> Vec<(Self, Pos2)> {
        let corners = view.outline(selection);
        if corners[0].distance(corners[1]).max(corners[1].distance(corners[2])) < SHORTEST_SIDE {
            return Vec::new();
        }
        let place = |i: usize| corners[i / 2].lerp(corners[i.div_ceil(2) % 4], 0.5);
        Self::ALL.into_iter().enumerate().map(|(i, edges)| (Self(edges), place(i))).collect()
    }

    pub fn at(point: Pos2, selection: &Rect, view: &View) -> Option<Self> {
        let near =
            Self::all_of(selection, view).into_iter().filter(|(_, place)| place.distance(point) <= REACH);
        near.min_by(|(_, a), (_, b)| a.distance(point).total_cmp(&b.distance(point)))
            .map(|(handle, _)| handle)
    }

    pub fn cursor(self) -> CursorIcon {
        match self.0 {
            [0, _] => CursorIcon::ResizeVertical,
            [_, 0] => CursorIcon::ResizeHorizontal,
            [x, y] if x == y => CursorIcon::ResizeNwSe,
            _ => CursorIcon::ResizeNeSw,
        }
    }

    /// The selection once this handle has been dragged by some cells.
    pub fn dragged(self, selection: &Rect, by: &Point) -> Rect {
        let share =
            |edge: i8| Point::new(&by.x * i8::from(self.0[0] == edge), &by.y * i8::from(self.0[1] == edge));
        Rect::spanning(&(&selection.first() + &share(-1)), &(&selection.last() + &share(1)))
    }
}
