//! The *body* of a pattern: all of it but the small things that have left it behind.
//!
//! It goes down the tree a level at a time. At each, squares that touch form a *cluster*, and the clusters
//! that have escaped are dropped. It stops once what is left is wide enough for gaps in it to be its own.

use num_bigint::BigInt;

use crate::geom::{Cell, Level, Point, Rect};
use crate::objects::groups::Groups;
use crate::tree::{Arena, PackedPopulation, Plane, Square, with_stack};

/// Things that are closer together than a square of this level always belong together.
const LOWEST_LEVEL: Level = 6;
/// The search ends when the body is this many squares wide.
const WIDEST: usize = 8;
/// A cluster away from home stays in the body only if it has this share of the heaviest cluster's cells.
const LEAST_SHARE: f64 = 0.25;
/// A cluster with at most this many cells may be a few small spaceships, and is left out when it is away from home.
const MOST_ESCAPING_CELLS: u32 = 60;

#[derive(Clone, Default)]
pub struct Body {
    pub bounds: Option<Rect>,
    /// The rough position of each thing that has left the body.
    pub escaped: Vec<Point>,
}

/// A square, with its column and row among those of its level that are left.
struct PlacedSquare<'s> {
    square: Square<'s>,
    place: [usize; 2],
}

struct SquareGroup<'s> {
    parts: Vec<PlacedSquare<'s>>,
    /// The group's share of the whole pattern's cells.
    share: f64,
    is_large: bool,
    is_at_home: bool,
}

impl Body {
    /// Finds the body of a plane. `home` is where the pattern was at first. It takes no lock.
    pub fn of(plane: &Plane, home: Option<&Rect>) -> Self {
        let mut escaped = Vec::new();
        let kept: Vec<(Point, Level)> = plane.read(|arena, root| {
            with_stack(root.level, || {
                let whole = PackedPopulation::of(arena, root.id, root.level, root.layout);
                let mut parts = vec![PlacedSquare { square: root, place: [0, 0] }];
                while parts.first().is_some_and(|part| part.square.level > LOWEST_LEVEL)
                    && width(&parts) < WIDEST
                {
                    let clusters = clustered(children_of(arena, &parts));
                    parts = body_among(
                        clusters.into_iter().map(|parts| weighed(arena, parts, whole, home)).collect(),
                        &mut escaped,
                    );
                }
                parts.into_iter().map(|part| (part.square.origin, part.square.level)).collect()
            })
        });
        if escaped.is_empty() {
            return Self { bounds: plane.bounds(), escaped };
        }
        let bounds = kept.iter().filter_map(|(corner, level)| plane.part_at(corner, *level).bounds());
        Self { bounds: bounds.reduce(|a, b| a.union(&b)), escaped }
    }
}

fn least_place(parts: &[PlacedSquare]) -> [usize; 2] {
    [0, 1].map(|axis| parts.iter().map(|part| part.place[axis]).min().unwrap_or(0))
}

fn width(parts: &[PlacedSquare]) -> usize {
    let least = least_place(parts);
    parts.iter().flat_map(|part| [0, 1].map(|axis| part.place[axis] - least[axis] + 1)).max().unwrap_or(0)
}

fn children_of<'s>(arena: Arena<'s>, parts: &[PlacedSquare<'s>]) -> Vec<PlacedSquare<'s>> {
    let [left, top] = least_place(parts);
    let child = |part: &PlacedSquare<'s>, quadrant: usize| {
        let place = [2 * (part.place[0] - left) + quadrant % 2, 2 * (part.place[1] - top) + quadrant / 2];
        PlacedSquare { square: part.square.child(arena, quadrant), place }
    };
    let children = parts.iter().flat_map(|part| (0..4).map(move |quadrant| child(part, quadrant)));
    children.filter(|part| !part.square.id.is_empty()).collect()
}

fn clustered(mut parts: Vec<PlacedSquare<'_>>) -> Vec<Vec<PlacedSquare<'_>>> {
    let place_of = |part: &PlacedSquare| Cell::new(part.place[0] as i64, part.place[1] as i64);
    parts.sort_by_key(place_of);
    let places: Vec<Cell> = parts.iter().map(place_of).collect();
    Groups::within(&places, 1).gather(parts)
}

fn weighed<'s>(
    arena: Arena<'s>,
    parts: Vec<PlacedSquare<'s>>,
    whole: PackedPopulation,
    home: Option<&Rect>,
) -> SquareGroup<'s> {
    let populations = parts.iter().map(|PlacedSquare { square, .. }| {
        PackedPopulation::of(arena, square.id, square.level, square.layout)
    });
    let share = populations.clone().map(|population| population.share_of(whole)).sum();
    let cells = populations.fold(0u32, |cells, population| cells.saturating_add(population.0));
    let is_at_home = home.is_some_and(|home| parts.iter().any(|part| part.square.rect().overlaps(home)));
    SquareGroup { parts, share, is_large: cells > MOST_ESCAPING_CELLS, is_at_home }
}

fn body_among<'s>(clusters: Vec<SquareGroup<'s>>, escaped: &mut Vec<Point>) -> Vec<PlacedSquare<'s>> {
    let heaviest = clusters.iter().map(|cluster| cluster.share).fold(0.0, f64::max);
    let is_heavy = |cluster: &SquareGroup| cluster.share >= heaviest * LEAST_SHARE;
    // A spaceship that leaves a speck behind is itself the body.
    let has_home = clusters.iter().any(|cluster| cluster.is_at_home && is_heavy(cluster));
    let mut body = Vec::new();
    for cluster in clusters {
        let belongs = if has_home {
            cluster.is_at_home || (cluster.is_large && is_heavy(&cluster))
        } else {
            is_heavy(&cluster)
        };
        if belongs {
            body.extend(cluster.parts);
        } else {
            let Square { origin, level, .. } = &cluster.parts[0].square;
            let half = BigInt::from(1) << (level - 1);
            escaped.push(origin + &Point::new(half.clone(), half));
        }
    }
    body
}
