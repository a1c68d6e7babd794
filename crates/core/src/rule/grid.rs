//! Bounded grids: their notation, and how their edges are joined.
//!
//! Positions here count from the grid's top-left cell. A generation on a bounded grid fills a
//! one-cell ring round it with copies of edge cells, steps as on the plane, and clears the outside.
//!
//! These are the rings of three 3×3 grids, without their corners:
//!
//! ```text
//!     g h i            i h g            a d g
//!   +-------+        +-------+        +-------+
//! c | a b c | a    c | a b c | a    a | a b c | g
//! f | d e f | d    f | d e f | d    b | d e f | h
//! i | g h i | g    i | g h i | g    c | g h i | i
//!   +-------+        +-------+        +-------+
//!     a b c            c b a            c f i
//!
//!  torus, T3,3     Klein, K3*,3     sphere, S3
//! ```
//!
//! A cross-surface reverses both pairs of edges as this Klein bottle does its top and bottom.

use std::fmt;

use num_bigint::BigInt;

use crate::geom::{Point, Rect};

/// The longest side that a bounded grid may have, which is the same as in Golly.
const LARGEST_SIZE: i64 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Topology {
    Plane,
    Torus,
    Klein,
    CrossSurface,
    Sphere,
}

/// One dimension of a grid, with the join of the two edges that run along it. So the width has the
/// join of the top and bottom edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Side {
    /// The number of cells along this side, or 0 if it is infinite.
    size: i64,
    /// Whether one edge is reversed before the two are joined.
    twisted: bool,
    /// One edge is slid along by this many cells before the two are joined.
    shift: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Topology,
    width: Side,
    height: Side,
}

impl Side {
    /// Parses a size and perhaps a signed shift. A star after either marks a twist.
    fn parse(text: &str) -> Result<Self, String> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let twisted = size.ends_with('*') || shift.ends_with('*');
        let size = match size.strip_suffix('*').unwrap_or(size).parse() {
            Ok(size) if size <= LARGEST_SIZE => size,
            _ => return Err("needs grid sizes from 0 to 2,000,000,000, as in :T30,20".into()),
        };
        let shift = match shift.strip_suffix('*').unwrap_or(shift) {
            "" => 0,
            shift => shift.parse().map_err(|_| "has a grid shift that is not a number")?,
        };
        Ok(Self { size, twisted, shift })
    }

    fn is_infinite(&self) -> bool {
        self.size == 0
    }

    /// Brings the shift to its canonical form.
    fn reduce_shift(&mut self, shape: Topology) -> Result<(), String> {
        if self.shift == 0 {
            return Ok(());
        }
        self.shift %= self.size;
        if shape == Topology::Klein {
            if !self.twisted {
                return Err("shifts the side of a Klein bottle that has no star".into());
            }
            // As in Golly, a twisted side shifts only if its size is even, and then only by 1.
            self.shift = if self.shift != 0 && self.size % 2 == 0 { 1 } else { 0 };
        }
        Ok(())
    }

    fn wrap(&self, position: i64) -> i64 {
        if self.is_infinite() { position } else { position.rem_euclid(self.size) }
    }

    /// Where `position` along this side lands after crossing its join, forward (1), backward (-1)
    /// or not at all (0).
    fn after_crossing(&self, position: i64, direction: i64) -> i64 {
        let landing = if direction == 0 {
            position
        } else if self.twisted {
            self.size - 1 - self.shift - position
        } else {
            position + direction * self.shift
        };
        self.wrap(landing)
    }

    /// Returns -1 if `position` is before the grid, 1 if it is past it, and 0 if it is inside.
    fn overshoot(&self, position: i64) -> i64 {
        if self.is_infinite() || (0..self.size).contains(&position) {
            0
        } else if position < 0 {
            -1
        } else {
            1
        }
    }
}

impl Grid {
    /// Parses what follows a rule's colon. Returns `None` for a grid that is infinite both ways.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        let shape = match text.chars().next().map(|letter| letter.to_ascii_uppercase()) {
            Some('P') => Topology::Plane,
            Some('T') => Topology::Torus,
            Some('K') => Topology::Klein,
            Some('C') => Topology::CrossSurface,
            Some('S') => Topology::Sphere,
            _ => return Err("has an unknown grid; the grids are P, T, K, C and S".into()),
        };
        let sides = &text[1..];
        if sides.is_empty() && matches!(shape, Topology::Plane | Topology::Torus) {
            return Ok(None);
        }
        let mut grid = match sides.split_once(',') {
            Some((width, height)) => Self { shape, width: Side::parse(width)?, height: Side::parse(height)? },
            // One number is a square. Its twist or shift belongs to the width alone.
            None => {
                let width = Side::parse(sides)?;
                Self { shape, width, height: Side { size: width.size, ..Side::default() } }
            }
        };
        grid.check_sides()?;
        if shape == Topology::Klein && !grid.width.twisted {
            grid.height.twisted = true;
        }
        grid.width.reduce_shift(shape)?;
        grid.height.reduce_shift(shape)?;
        let unbounded = grid.width.is_infinite() && grid.height.is_infinite();
        Ok(if unbounded { None } else { Some(grid) })
    }

    /// Refuses sides that this shape cannot have.
    fn check_sides(&self) -> Result<(), String> {
        let Self { shape, width, height } = *self;
        let twists = usize::from(width.twisted) + usize::from(height.twisted);
        let shifts = usize::from(width.shift != 0) + usize::from(height.shift != 0);
        let may_be_infinite = matches!(shape, Topology::Plane | Topology::Torus) && shifts == 0;
        let most_twists = if shape == Topology::Klein { 1 } else { 0 };
        let most_shifts = if matches!(shape, Topology::Torus | Topology::Klein) { 1 } else { 0 };

        if (width.is_infinite() || height.is_infinite()) && !may_be_infinite {
            return Err("has an infinite side, which only a plane or an unshifted torus can have".into());
        }
        if twists > most_twists {
            return Err("has a star too many: only a Klein bottle has one, on one side".into());
        }
        if shifts > most_shifts {
            return Err("has a shift too many: only a torus or a Klein bottle has one, on one side".into());
        }
        if shape == Topology::Sphere && width.size != height.size {
            return Err("has a sphere that is not square".into());
        }
        Ok(())
    }

    /// Enlarges the grid until no cell can reach round to itself, as Golly does for a rule of longer range. It refuses
    /// any grid but a plane or an unshifted torus.
    pub(super) fn fit_to_radius(&mut self, radius: usize) -> Result<(), String> {
        if self.shape != Topology::Plane && !self.is_plain_torus() {
            return Err(
                "has a grid that Larger than Life lacks: it has only planes and unshifted tori".into()
            );
        }
        for side in [&mut self.width, &mut self.height] {
            side.size = side.size.max(2 * radius as i64);
        }
        Ok(())
    }

    pub fn is_plain_torus(&self) -> bool {
        self.shape == Topology::Torus && self.width.shift == 0 && self.height.shift == 0
    }

    pub fn has_joins(&self) -> bool {
        self.shape != Topology::Plane
    }

    /// The grid's width and height, with 0 for a side that is infinite.
    pub fn size(&self) -> [i64; 2] {
        [self.width.size, self.height.size]
    }

    /// The length of the shortest side that is finite.
    pub fn shortest_side(&self) -> i64 {
        self.size().into_iter().filter(|size| *size > 0).min().unwrap_or(LARGEST_SIZE)
    }

    /// The top-left cell, with 0 for an infinite side.
    pub fn corner(&self) -> Point {
        let [width, height] = self.size();
        Point::new(-(width / 2), -(height / 2))
    }

    /// The grid, with an infinite side cut down to that of `area`.
    pub fn rect_around(&self, area: &Rect) -> Rect {
        let corner = self.corner();
        let mut rect = area.clone();
        if !self.width.is_infinite() {
            rect.x = corner.x;
            rect.width = self.width.size.unsigned_abs().into();
        }
        if !self.height.is_infinite() {
            rect.y = corner.y;
            rect.height = self.height.size.unsigned_abs().into();
        }
        rect
    }

    /// Returns how many cells lie between `area` and the nearest edge. The number is negative if the area sticks out.
    pub fn margin(&self, area: &Rect) -> BigInt {
        let grid = self.rect_around(area);
        let before = &area.first() - &grid.first();
        let after = &grid.last() - &area.last();
        let horizontal = before.x.min(after.x);
        let vertical = before.y.min(after.y);
        if self.width.is_infinite() {
            vertical
        } else if self.height.is_infinite() {
            horizontal
        } else {
            horizontal.min(vertical)
        }
    }

    /// The cell that a cell of the ring is a copy of. Round an unshifted torus the ring may be of any width.
    pub fn source(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let Self { shape, width, height } = self;
        let over_x = width.overshoot(x);
        let over_y = height.overshoot(y);
        if over_x == 0 && over_y == 0 {
            return None;
        }
        let nearest_x = x - over_x;
        let nearest_y = y - over_y;
        let is_corner = over_x != 0 && over_y != 0;
        match shape {
            Topology::Plane => None,
            Topology::Torus | Topology::Klein => {
                Some((width.after_crossing(x, over_y), height.after_crossing(y, over_x)))
            }
            // On these two, a corner cell is its own diagonal neighbour.
            Topology::CrossSurface | Topology::Sphere if is_corner => Some((nearest_x, nearest_y)),
            Topology::CrossSurface if over_y != 0 => Some((width.size - 1 - x, height.wrap(y))),
            Topology::CrossSurface => Some((width.wrap(x), height.size - 1 - y)),
            // The top edge is joined to the left one, and the bottom edge to the right one.
            Topology::Sphere => Some((nearest_y, nearest_x)),
        }
    }

    /// Calls `visit` with each ring cell that copies the cell (`x`, `y`).
    pub fn copies(&self, x: i64, y: i64, mut visit: impl FnMut(i64, i64)) {
        // Joins are mutual: if a step over an edge leads from this cell to a far one, then the
        // step back from the far one lands on a copy of this one.
        let mut step_over_edge = |dx: i64, dy: i64| {
            let Some((far_x, far_y)) = self.source(x + dx, y + dy) else { return };
            let (back_x, back_y) = if self.shape == Topology::Sphere { (dy, dx) } else { (-dx, -dy) };
            let ring_x = far_x + back_x;
            let ring_y = far_y + back_y;
            if self.source(ring_x, ring_y) == Some((x, y)) {
                visit(ring_x, ring_y);
            }
        };
        if x == 0 {
            step_over_edge(-1, 0);
        }
        if x == self.width.size - 1 {
            step_over_edge(1, 0);
        }
        if y == 0 {
            step_over_edge(0, -1);
        }
        if y == self.height.size - 1 {
            step_over_edge(0, 1);
        }
    }

    /// The four corners of the ring, which [`copies`](Self::copies) leaves out. A grid with an
    /// infinite side has none.
    pub fn ring_corners(&self) -> impl Iterator<Item = (i64, i64)> {
        let [width, height] = self.size();
        let has_corners = !self.width.is_infinite() && !self.height.is_infinite();
        [(-1, -1), (width, -1), (-1, height), (width, height)].into_iter().filter(move |_| has_corners)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.size)?;
        if self.twisted {
            f.write_str("*")?;
        }
        if self.shift != 0 {
            write!(f, "{:+}", self.shift)?;
        }
        Ok(())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { shape, width, height } = self;
        match shape {
            Topology::Plane => write!(f, "P{width},{height}"),
            Topology::Torus => write!(f, "T{width},{height}"),
            Topology::Klein => write!(f, "K{width},{height}"),
            Topology::CrossSurface => write!(f, "C{width},{height}"),
            Topology::Sphere => write!(f, "S{width}"),
        }
    }
}
