//! A cheap way to add up a neighbourhood of any shape.
//!
//! Replace each cell by the running sum of those before it in some direction. A straight line of equal weights
//! in that direction then needs only the sums at its two ends, which are its *taps*. Running sums in further
//! directions do the same for the lines that the taps form. So a square comes down to four taps, a diamond to
//! eight, and a Gaussian to nine, whatever their size.

use crate::rule::Weights;

/// A step of some cells to the right and some cells down.
pub type Direction = [isize; 2];

/// The directions in which running sums can be taken, each with the rough cost of a pass, in taps. A pass along a row
/// costs most, because each sum has to wait for the last.
const DIRECTIONS: [(Direction, usize); 4] = [([0, 1], 3), ([1, 1], 3), ([-1, 1], 3), ([1, 0], 16)];
pub const MOST_PASSES: usize = 4;

pub struct Tap {
    /// The tap's position, relative to the cell whose total is wanted.
    pub offset: [isize; 2],
    pub weight: i32,
}

pub struct Plan {
    /// The directions of the running sums.
    pub passes: Vec<Direction>,
    pub taps: Vec<Tap>,
}

/// The weights that are not 0, each with its place on a page that has room for them to move, in order of place.
struct Canvas {
    side: usize,
    weights: Vec<(usize, i32)>,
}

impl Canvas {
    fn of(weights: &Weights, is_flipped: bool) -> Self {
        let room = MOST_PASSES + 1;
        let side = weights.side() + 2 * room;
        let mut rows: Vec<&[i16]> = weights.values.chunks(weights.side()).collect();
        if is_flipped {
            rows.reverse();
        }
        let placed = (room..).zip(rows).flat_map(|(y, row)| (y * side + room..).zip(row));
        let weights =
            placed.filter(|(_, weight)| **weight != 0).map(|(place, weight)| (place, (*weight).into()));
        Self { side, weights: weights.collect() }
    }

    /// The weights that give the same total from running sums in a direction.
    fn after_pass(&self, [dx, dy]: Direction) -> Self {
        let distance = (dy * self.side as isize + dx) as usize;
        let mut staying = self.weights.iter().copied().peekable();
        let mut weights = Vec::new();
        for &(further, weight) in &self.weights {
            let place = further - distance;
            weights.extend(std::iter::from_fn(|| staying.next_if(|(other, _)| *other < place)));
            let own = staying.next_if(|(other, _)| *other == place).map_or(0, |(_, own)| own);
            if own != weight {
                weights.push((place, own - weight));
            }
        }
        weights.extend(staying);
        Self { side: self.side, weights }
    }

    /// Finds the cheapest choice of at most `most` passes among `DIRECTIONS[first..]`. Returns the cost of those passes
    /// and their taps, and the passes.
    fn best_passes(&self, first: usize, most: usize) -> (usize, Vec<Direction>) {
        let mut best = (self.weights.len(), Vec::new());
        for (index, &(direction, pass_cost)) in DIRECTIONS.iter().enumerate().skip(first) {
            if most == 0 || pass_cost >= best.0 {
                continue;
            }
            let (cost, mut passes) = self.after_pass(direction).best_passes(index, most - 1);
            if cost + pass_cost < best.0 {
                passes.push(direction);
                best = (cost + pass_cost, passes);
            }
        }
        best
    }
}

impl Plan {
    /// Makes the cheapest plan for these weights, which are first turned upside down if `is_flipped`.
    pub fn new(weights: &Weights, is_flipped: bool) -> Self {
        let canvas = Canvas::of(weights, is_flipped);
        let (_, passes) = canvas.best_passes(0, MOST_PASSES);
        let Canvas { side, weights } = passes.iter().fold(canvas, |canvas, pass| canvas.after_pass(*pass));
        let from_centre = |at: usize| at as isize - side as isize / 2;
        let tap = |(i, weight): (usize, i32)| Tap {
            offset: [from_centre(i % side), from_centre(i / side)],
            weight,
        };
        Self { passes, taps: weights.into_iter().map(tap).collect() }
    }
}
