//! Finding cells from a place that may be far from any. This only reads, so any thread may ask.

use num_bigint::BigInt;

use super::plane::Plane;
use super::square::Square;
use crate::geom::{Level, Point, Rect};

/// At each level, the search goes on in this many of the nearest squares. Keeping more would find the very nearest cell
/// more often, but take longer.
const SQUARES_KEPT: usize = 6;

fn distance_squared(from: &Point, to: &Rect) -> BigInt {
    let (first, last) = (to.first(), to.last());
    let gap = |at: &BigInt, first: BigInt, last: BigInt| (first - at).max(at - last).max(BigInt::ZERO).pow(2);
    gap(&from.x, first.x, last.x) + gap(&from.y, first.y, last.y)
}

impl Plane {
    /// Of the cells that are not in state 0, returns the nearest to `place` or one that is not much further.
    pub fn cell_near(&self, place: &Point) -> Option<Point> {
        let leaves: Vec<Rect> = self.read(|arena, root| {
            let mut squares = vec![root];
            while squares.first().is_some_and(|square| square.level > self.layout().leaf_level()) {
                let children =
                    squares.iter().flat_map(|square| (0..4).map(|quadrant| square.child(arena, quadrant)));
                squares = children.filter(|child| !child.id.is_empty()).collect();
                squares.sort_by_cached_key(|square| distance_squared(place, &square.rect()));
                squares.truncate(SQUARES_KEPT);
            }
            squares.iter().map(Square::rect).collect()
        });
        let cells_of = |leaf: &Rect| {
            let corner = leaf.first();
            self.states_in(leaf).into_iter().map(move |(cell, _)| &corner + &cell.point())
        };
        leaves
            .iter()
            .flat_map(cells_of)
            .min_by_key(|cell| distance_squared(place, &Rect::spanning(cell, cell)))
    }

    /// Whether any occupied square of `level`, or any occupied leaf if those are larger, overlaps an area.
    pub fn touches(&self, area: &Rect, level: Level) -> bool {
        let level = level.max(self.layout().leaf_level());
        self.read(|arena, root| {
            let mut open = vec![root];
            while let Some(square) = open.pop() {
                if square.id.is_empty() || !square.rect().overlaps(area) {
                    continue;
                }
                if square.level <= level {
                    return true;
                }
                open.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
            }
            false
        })
    }
}
