//! Bounded grids: their notation, and how their edges are joined.
//!
//! Positions here count from the grid's top-left cell. A generation on a bounded grid fills a
//! one-cell ring round it with copies of edge cells, steps as on the plane, and clears the outside.

use std::fmt;

use num_bigint::BigInt;

use crate::geom::{Point, Rect};

const LARGEST: i64 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Shape {
    Plane,
    Torus,
    Klein,
    CrossSurface,
    Sphere,
}

/// One dimension of a grid, with the join of the two edges that run along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Side {
    /// 0 is infinite.
    size: i64,
    twisted: bool,
    shift: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Shape,
    sides: [Side; 2],
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let twisted = size.ends_with('*') || shift.ends_with('*');
        let size = size.strip_suffix('*').unwrap_or(size).parse().ok().filter(|size| *size <= LARGEST);
        let size = size.ok_or("needs grid sizes from 0 to 2,000,000,000, as in :T30,20")?;
        let shift = match shift.strip_suffix('*').unwrap_or(shift) {
            "" => 0,
            shift => shift.parse().map_err(|_| "has a grid shift that is not a number")?,
        };
        Ok(Self { size, twisted, shift })
    }

    fn wrap(&self, position: i64) -> i64 {
        if self.size == 0 { position } else { position.rem_euclid(self.size) }
    }

    /// Where `position` along this side lands after crossing an edge in direction `crossed`.
    fn across(&self, position: i64, crossed: i64) -> i64 {
        match (crossed, self.twisted) {
            (0, _) => position,
            (_, true) => self.size - 1 - self.shift - position,
            (_, false) => position + crossed * self.shift,
        }
    }

    /// -1 before the grid, 1 past it, and 0 inside.
    fn beyond(&self, position: i64) -> i64 {
        if self.size == 0 { 0 } else { i64::from(position >= self.size) - i64::from(position < 0) }
    }
}

impl Grid {
    /// Parses what follows the colon. `None` is a grid that is infinite both ways.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        let shape = match text.chars().next().map(|letter| letter.to_ascii_uppercase()) {
            Some('P') => Shape::Plane,
            Some('T') => Shape::Torus,
            Some('K') => Shape::Klein,
            Some('C') => Shape::CrossSurface,
            Some('S') => Shape::Sphere,
            _ => return Err("has an unknown grid; the grids are P, T, K, C and S".into()),
        };
        let mut sides = match text[1..].split_once(',') {
            Some((width, height)) => [Side::parse(width)?, Side::parse(height)?],
            None => {
                Side::parse(&text[1..]).map(|side| [side, Side { size: side.size, ..Side::default() }])?
            }
        };
        let count = |test: fn(&Side) -> bool| sides.iter().filter(|side| test(side)).count();
        let infinite = count(|side| side.size == 0);
        let twists = count(|side| side.twisted);
        let shifts = count(|side| side.shift != 0);
        if infinite > 0 && (shifts > 0 || !matches!(shape, Shape::Plane | Shape::Torus)) {
            return Err("has an infinite side, which only a plane or an unshifted torus can have".into());
        }
        if twists > usize::from(shape == Shape::Klein) {
            return Err("has a star too many: only a Klein bottle has one, on one side".into());
        }
        if shifts > usize::from(matches!(shape, Shape::Torus | Shape::Klein)) {
            return Err("has a shift too many: only a torus or a Klein bottle has one, on one side".into());
        }
        if shape == Shape::Sphere && sides[0].size != sides[1].size {
            return Err("has a sphere that is not square".into());
        }
        sides[1].twisted |= shape == Shape::Klein && twists == 0;
        for side in sides.iter_mut().filter(|side| side.shift != 0) {
            side.shift %= side.size;
            if shape == Shape::Klein {
                if !side.twisted {
                    return Err("shifts the side of a Klein bottle that has no star".into());
                }
                side.shift = i64::from(side.shift != 0 && side.size % 2 == 0);
            }
        }
        Ok((infinite < 2).then_some(Self { shape, sides }))
    }

    /// Width and height; 0 is infinite.
    pub fn size(&self) -> [i64; 2] {
        self.sides.map(|side| side.size)
    }

    /// The top-left cell, with 0 for an infinite side.
    pub fn corner(&self) -> Point {
        let [width, height] = self.size();
        Point::new(-(width / 2), -(height / 2))
    }

    /// The grid, with an infinite side cut down to that of `area`.
    pub fn rect_around(&self, area: &Rect) -> Rect {
        let (corner, mut rect) = (self.corner(), area.clone());
        let [width, height] = self.size().map(i64::unsigned_abs);
        if width > 0 {
            (rect.x, rect.width) = (corner.x, width.into());
        }
        if height > 0 {
            (rect.y, rect.height) = (corner.y, height.into());
        }
        rect
    }

    /// How many cells lie between `area` and the nearest edge. Negative if it sticks out.
    pub fn margin(&self, area: &Rect) -> BigInt {
        let grid = self.rect_around(area);
        let (before, after) = (&area.first() - &grid.first(), &grid.last() - &area.last());
        let gaps = [before.x.min(after.x), before.y.min(after.y)];
        let finite = gaps.into_iter().zip(self.size()).filter(|(_, size)| *size > 0);
        finite.map(|(gap, _)| gap).min().unwrap_or_default()
    }

    /// The cell that a cell just outside the grid stands for.
    pub fn source(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let [across, down] = &self.sides;
        let (w, h) = (across.size, down.size);
        let (out_x, out_y) = (across.beyond(x), down.beyond(y));
        match self.shape {
            _ if out_x == 0 && out_y == 0 => None,
            Shape::Plane => None,
            Shape::Torus | Shape::Klein => {
                Some((across.wrap(across.across(x, out_y)), down.wrap(down.across(y, out_x))))
            }
            _ if out_x != 0 && out_y != 0 => Some((x - out_x, y - out_y)),
            Shape::CrossSurface if out_y != 0 => Some((w - 1 - x, down.wrap(y))),
            Shape::CrossSurface => Some((across.wrap(x), h - 1 - y)),
            Shape::Sphere => Some((y - out_y, x - out_x)),
        }
    }

    /// Calls `visit` with each ring cell that copies the cell (`x`, `y`).
    pub fn copies(&self, x: i64, y: i64, mut visit: impl FnMut(i64, i64)) {
        // Joins are mutual: if the step from a cell over an edge leads to another, then one of
        // that other cell's steps over an edge leads back.
        let [across, down] = &self.sides;
        let (w, h) = (across.size, down.size);
        let mut offer = |ring_x, ring_y| {
            if self.source(ring_x, ring_y) == Some((x, y)) {
                visit(ring_x, ring_y);
            }
        };
        let edges = [(x == 0, -1, 0), (x == w - 1, 1, 0), (y == 0, 0, -1), (y == h - 1, 0, 1)];
        for (_, dx, dy) in edges.into_iter().filter(|(on_edge, ..)| *on_edge) {
            if let Some((far_x, far_y)) = self.source(x + dx, y + dy) {
                let (back_x, back_y) = if self.shape == Shape::Sphere { (dy, dx) } else { (-dx, -dy) };
                offer(far_x + back_x, far_y + back_y);
            }
        }
    }

    /// The four corners of the ring, which [`copies`](Self::copies) leaves out.
    pub fn ring_corners(&self) -> impl Iterator<Item = (i64, i64)> {
        let [w, h] = self.size();
        [(-1, -1), (w, -1), (-1, h), (w, h)].into_iter().filter(move |_| w > 0 && h > 0)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.size, if self.twisted { "*" } else { "" })?;
        if self.shift != 0 { write!(f, "{:+}", self.shift) } else { Ok(()) }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [width, height] = &self.sides;
        match self.shape {
            Shape::Plane => write!(f, "P{width},{height}"),
            Shape::Torus => write!(f, "T{width},{height}"),
            Shape::Klein => write!(f, "K{width},{height}"),
            Shape::CrossSurface => write!(f, "C{width},{height}"),
            Shape::Sphere => write!(f, "S{width}"),
        }
    }
}
