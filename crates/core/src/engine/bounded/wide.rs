//! A bounded grid whose pattern is too large, or too repetitive, to be worth laying out as tiles. The memo takes
//! all of a torus, and all but the edges of any other grid.

use num_bigint::{BigInt, BigUint};

use crate::control::Stage;
use crate::engine::stepper::{Form, Stepper};
use crate::engine::tiles::Tiles;
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::rule::Grid;
use crate::tree::{Mix, Plane};

/// A pattern with no more tiles than this is laid out as tiles however repetitive it is, provided that they fit in
/// memory.
const FEW_TILES: usize = 4096;
/// A pattern is repetitive if it has more than this many tiles for each of its distinct squares, and more than
/// [`FEW_TILES`] in all.
const TILES_FOR_EACH_SQUARE: usize = 16;
/// The effect of an edge travels at most this many cells inward in one round. A larger depth makes longer jumps through
/// the memo, but leaves a wider border to step on tiles.
const EDGE_DEPTH: usize = 256;

pub fn is_wide(plane: &Plane, stepper: &Stepper) -> bool {
    let fits = |most_tiles| Tiles::would_fit(plane, stepper.rule.law(), most_tiles, stepper.memory_limit());
    !fits(FEW_TILES) && !fits(plane.tree_size().squares() * TILES_FOR_EACH_SQUARE)
}

/// Returns the grid's rectangle with its edges moved out by `outward`, or `None` if that leaves nothing. An infinite
/// side is cut to what the pattern can reach by spreading `spread` cells.
fn area(grid: &Grid, bounds: &Rect, spread: usize, outward: i64) -> Option<Rect> {
    let grown = |rect: &Rect, by: i64| {
        let by = Point::new(by, by);
        let (first, last) = (&rect.first() - &by, &rect.last() + &by);
        (first.x <= last.x && first.y <= last.y).then(|| Rect::spanning(&first, &last))
    };
    let reached = grown(bounds, spread as i64 + outward.abs())?;
    grown(&grid.rect_around(&reached), outward)
}

/// Advances by as much of `left` as one round takes. Returns false, and does nothing, if the grid is too narrow.
pub fn take_round(stepper: &mut Stepper, bounds: &Rect, left: &BigUint, stage: Stage) -> Result<bool> {
    let law = stepper.rule.law();
    let (Some(grid), Some(_)) = (stepper.rule.grid().cloned(), stepper.jumper.compiled.scale) else {
        return Ok(false);
    };
    let speed = law.radius();
    let is_periodic = grid.is_plain_torus() && !law.is_triangular();
    let furthest = if is_periodic { grid.shortest_side() as usize } else { EDGE_DEPTH };
    let longest = 1 << (furthest / speed).max(1).ilog2();
    let count = usize::try_from(left).map_or(longest, |left| left.min(longest));
    let spread = count * speed;
    let area = |margins: i64| area(&grid, bounds, spread, margins * spread as i64);
    let plane = if is_periodic {
        let (Some(outer), Some(whole)) = (area(1), area(0)) else { return Ok(false) };
        round_torus(stepper, &grid, [outer, whole], count, stage)?
    } else {
        let (Some(inner), Some(core)) = (area(-1), area(-2)) else { return Ok(false) };
        inside_and_edges(stepper, [inner, core], count, stage)?
    };
    stepper.form = Form::Tree(plane);
    Ok(true)
}

/// Advances a torus by `count` generations through the memo. A torus behaves as a plane that is tiled with it, and only
/// the copies within `outer` matter.
fn round_torus(
    stepper: &mut Stepper,
    grid: &Grid,
    [outer, whole]: [Rect; 2],
    count: usize,
    stage: Stage,
) -> Result<Plane> {
    let plane = stepper.plane()?;
    let [width, height] = grid.size();
    let mut tiled = plane.clone();
    for which in 0..9 {
        let shift = Point::new(BigInt::from((which % 3 - 1) * width), BigInt::from((which / 3 - 1) * height));
        if !shift.is_zero() {
            tiled = stepper.jumper.store.build(|builder| {
                let copy = plane.moved(&shift).cropped(builder, &outer)?;
                tiled.mixed(builder, Mix::Or, &copy)
            })?;
        }
    }
    stepper.form = Form::Tree(tiled);
    stepper.jump(&count.into(), stage)?;
    let later = stepper.plane()?;
    stepper.jumper.store.build(|builder| later.cropped(builder, &whole))
}

/// Advances the inside of a grid through the memo and its edges on tiles, and joins the two. In `count` generations the
/// edges cannot affect `inner`, and `core` cannot affect what is outside `inner`.
fn inside_and_edges(
    stepper: &mut Stepper,
    [inner, core]: [Rect; 2],
    count: usize,
    stage: Stage,
) -> Result<Plane> {
    let plane = stepper.plane()?;
    stepper.jump(&count.into(), stage)?;
    let as_on_plane = stepper.plane()?;
    let mut edges = stepper.jumper.store.build(|builder| plane.cleared(builder, &core))?;
    if let Some(bounds) = edges.bounds() {
        stepper.generation -= count;
        stepper.form = Form::Tree(edges);
        stepper.lay_out_on_grid(bounds)?;
        for _ in 0..count {
            stepper.pass(1)?;
        }
        edges = stepper.plane()?;
    }
    stepper.jumper.store.build(|builder| {
        let edges = edges.cleared(builder, &inner)?;
        as_on_plane.cropped(builder, &inner)?.mixed(builder, Mix::Or, &edges)
    })
}
