//! How fast the front of a pattern moves: a spaceship, or a puffer's engine and not its debris.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::pattern::Pattern;
use crate::tree::Axis;
use crate::velocity::Velocity;

/// By this generation, what is fastest is usually in front.
const HEAD_START: u32 = 1 << 9;
/// Nearly every known engine's period divides this, which makes the speed exact.
const SPAN: u32 = 64 * 9 * 5 * 7;
/// An edge that moves fewer cells than this in `SPAN` generations is taken to flicker, and not to travel.
const LEAST_DISTANCE: u32 = 64;
/// The front is the cells within this many of the pattern's leading edge.
const FRONT_DEPTH: u8 = 16;

#[derive(Clone)]
pub struct Pursuit {
    pub velocity: Velocity,
    /// The middle of the front, and the generation at which it is there.
    pub place: Point,
    pub generation: BigUint,
}

/// One of a rectangle's four edges.
#[derive(Clone, Copy)]
struct Edge {
    axis: Axis,
    is_last: bool,
}

impl Edge {
    fn of(self, rect: &Rect) -> BigInt {
        let corner = if self.is_last { rect.last() } else { rect.first() };
        if self.axis == Axis::X { corner.x } else { corner.y }
    }

    /// The middle of the cells that are near this edge of a pattern.
    fn front(self, pattern: &Pattern, bounds: &Rect, control: &Control) -> Result<Point> {
        let mut strip = bounds.clone();
        let start = if self.is_last { self.of(bounds) - (FRONT_DEPTH - 1) } else { self.of(bounds) };
        match self.axis {
            Axis::X => (strip.x, strip.width) = (start, FRONT_DEPTH.into()),
            Axis::Y => (strip.y, strip.height) = (start, FRONT_DEPTH.into()),
        }
        let front = pattern.plane.store().build(control, |builder| pattern.plane.cropped(builder, &strip))?;
        Ok(front.bounds().unwrap_or(strip).centre())
    }
}

pub fn pursue(engine: &mut Engine, start: &Pattern, control: &Control) -> Result<Pursuit> {
    let nothing_moves =
        || Error::Invalid("nothing here keeps moving; select a spaceship, or type a velocity".into());
    let start = start.simplified(control)?;
    let start = Pattern { rule: start.rule.unbounded(), ..start };
    let early = engine.advance(&start, &HEAD_START.into(), Stage::silent(control))?;
    let late = engine.advance(&early, &SPAN.into(), Stage::whole(control))?;
    let early = early.without_marks(control)?;
    let late = late.without_marks(control)?;
    let (before, after) = early.plane.bounds().zip(late.plane.bounds()).ok_or_else(nothing_moves)?;
    let outward =
        |edge: &Edge| -> BigInt { (edge.of(&after) - edge.of(&before)) * if edge.is_last { 1 } else { -1 } };
    let edges = Axis::BOTH.into_iter().flat_map(|axis| [false, true].map(|is_last| Edge { axis, is_last }));
    let edge = edges
        .max_by_key(outward)
        .filter(|edge| outward(edge).abs() >= LEAST_DISTANCE.into())
        .ok_or_else(nothing_moves)?;
    let place = edge.front(&early, &before, control)?;
    let velocity = Velocity::new(&(&edge.front(&late, &after, control)? - &place), &SPAN.into());
    Ok(Pursuit { velocity, place, generation: early.generation })
}
