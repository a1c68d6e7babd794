//! Several views of one tab, and how they share the canvas.
//!
//! ```text
//!   +---+---+    +---+---+    +---+---+
//!   |   |   |    |   | 1 |    | 0 | 1 |
//!   | 0 | 1 |    | 0 +---+    +---+---+
//!   |   |   |    |   | 2 |    | 3 | 2 |
//!   +---+---+    +---+---+    +---+---+
//! ```

use egui::{Rect, Vec2};

use super::view::View;

pub const MOST_VIEWS: usize = 4;
/// The width of the gap between two views, in points.
pub const SEAM: f32 = 4.0;

/// A tab's views other than its *active* one, which is the one that the pointer was last over. Keys go to that.
#[derive(Clone)]
pub struct Split {
    /// The views other than the active one, in order.
    others: Vec<View>,
    /// The active view's index among all of the tab's views.
    pub active: usize,
    /// Where the seams are, as fractions of the canvas.
    pub seams: Vec2,
}

impl Default for Split {
    fn default() -> Self {
        Self { others: Vec::new(), active: 0, seams: Vec2::splat(0.5) }
    }
}

/// Splits an area into the parts to the left and the right of a seam, which is given as a fraction of its width.
pub fn side_by_side(area: Rect, seam: f32) -> [Rect; 2] {
    let x = (area.left() + area.width() * seam).round();
    [area.with_max_x(x - SEAM / 2.0), area.with_min_x(x + SEAM / 2.0)]
}

fn stacked(area: Rect, seam: f32) -> [Rect; 2] {
    let y = (area.top() + area.height() * seam).round();
    [area.with_max_y(y - SEAM / 2.0), area.with_min_y(y + SEAM / 2.0)]
}

impl Split {
    /// Returns the number of views, including the active one.
    pub fn count(&self) -> usize {
        self.others.len() + 1
    }

    /// Returns all the views in order, with `active` in its place among them.
    pub fn with<'a>(&'a self, active: &'a View) -> impl Iterator<Item = &'a View> {
        let (before, after) = self.others.split_at(self.active);
        before.iter().chain([active]).chain(after)
    }

    pub fn with_mut<'a>(&'a mut self, active: &'a mut View) -> impl Iterator<Item = &'a mut View> {
        let (before, after) = self.others.split_at_mut(self.active);
        before.iter_mut().chain([active]).chain(after)
    }

    /// Adds a view at the end, if there is room.
    pub fn add(&mut self, view: View) {
        if self.count() < MOST_VIEWS {
            self.others.push(view);
        }
    }

    /// Makes the view with this number the active one, by moving it into `active`.
    pub fn activate(&mut self, number: usize, active: &mut View) {
        if number != self.active && number < self.count() {
            let new = self.others.remove(if number < self.active { number } else { number - 1 });
            let old = std::mem::replace(active, new);
            self.others.insert(if number < self.active { self.active - 1 } else { self.active }, old);
            self.active = number;
        }
    }

    /// Closes a view, unless it is the only one.
    pub fn close(&mut self, number: usize, active: &mut View) {
        if number == self.active {
            self.activate(usize::from(number == 0), active);
        }
        if number < self.active {
            self.others.remove(number);
            self.active -= 1;
        } else if number > self.active && number < self.count() {
            self.others.remove(number - 1);
        }
    }

    /// Where each view goes.
    pub fn places(&self, canvas: Rect) -> Vec<Rect> {
        let [left, right] = side_by_side(canvas, self.seams.x);
        let [top_left, bottom_left] = stacked(left, self.seams.y);
        let [top_right, bottom_right] = stacked(right, self.seams.y);
        match self.count() {
            1 => vec![canvas],
            2 => vec![left, right],
            3 => vec![left, top_right, bottom_right],
            _ => vec![top_left, top_right, bottom_right, bottom_left],
        }
    }
}
