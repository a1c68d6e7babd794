//! Edits as pure functions from cells to cells. The editor's commands and the scripts' calls both use these, so
//! they agree.

use num_bigint::BigUint;

use super::clip::{Clip, PasteMode};
use super::region::Region;
use super::shapes::random_fill;
use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{Cell, Point};
use crate::objects;
use crate::pattern::{Pattern, layout_of, live_cells};
use crate::rule::{ENVELOPE, WALL};
use crate::tree::{Builder, Layout, Mix, Plane};

/// One of the two parts that a selection divides the plane into.
#[derive(Clone, Copy)]
pub enum Side {
    Inside,
    Outside,
}

fn only(builder: &mut Builder, plane: &Plane, region: &Region, part: Side) -> Result<Plane> {
    match part {
        Side::Inside => region.inside(builder, plane),
        Side::Outside => region.outside(builder, plane),
    }
}

pub fn cleared(builder: &mut Builder, plane: &Plane, region: &Region, part: Side) -> Result<Plane> {
    match part {
        Side::Inside => region.outside(builder, plane),
        Side::Outside => region.inside(builder, plane),
    }
}

/// Returns the plane with its cells on one side of the region replaced by those that `new` has there.
pub fn replaced(
    builder: &mut Builder,
    plane: &Plane,
    region: &Region,
    part: Side,
    new: &Plane,
) -> Result<Plane> {
    let new = only(builder, new, region, part)?;
    cleared(builder, plane, region, part)?.mixed(builder, Mix::Or, &new)
}

pub fn filled(
    builder: &mut Builder,
    plane: &Plane,
    region: &Region,
    density: f64,
    seed: u64,
) -> Result<Plane> {
    let cells = random_fill(builder, &region.rect, density, seed)?;
    replaced(builder, plane, region, Side::Inside, &cells)
}

/// Pastes a clip on a pattern. The clip's cells take the states of the pattern's rule that are most like their own.
pub fn pasted(builder: &mut Builder, pattern: &Pattern, clip: &Clip, mode: PasteMode) -> Result<Plane> {
    clip.under_rule_of(builder, pattern)?.pasted_on(builder, &pattern.plane, mode)
}

/// Pastes a clip that has the plane's rule, as the window does. Unlike in Golly, the Or mode never lets a mark of where
/// cells have lived replace a live cell.
pub fn placed(builder: &mut Builder, clip: &Clip, plane: &Plane, mode: PasteMode) -> Result<Plane> {
    let pasted = clip.pasted_on(builder, plane, mode)?;
    let rule = &clip.pattern.rule;
    if mode != PasteMode::Or || !rule.has_marks() {
        return Ok(pasted);
    }
    let dead_marks = clip.pattern.plane.restated(builder, Layout::Bytes, |state| {
        (state != 0 && state != WALL && !rule.is_alive(state)).into()
    })?;
    let under_marks = plane.mixed(builder, Mix::And, &dead_marks)?;
    let spared =
        under_marks.restated(builder, Layout::Bytes, |state| if state == ENVELOPE { 0 } else { state })?;
    pasted.mixed(builder, Mix::Or, &spared)
}

/// Returns the pattern with its live cells as they were `count` generations earlier. Dead marks stay where they are.
pub fn wound_back(pattern: &Pattern, count: &BigUint, control: &Control) -> Result<Pattern> {
    let (cells, origin) = objects::wound_back(pattern, count, control)?;
    pattern.plane.store().build(control, |builder| {
        let live = live_cells(builder, &pattern.plane, &pattern.rule)?;
        let earlier = objects::plane_of(builder, cells.iter().copied(), &origin)?;
        let gone = live.mixed(builder, Mix::Minus, &earlier)?;
        let new = earlier.mixed(builder, Mix::Minus, &live)?;
        let plane = pattern.plane.painted(builder, &gone, 0)?.painted(builder, &new, 1)?;
        Ok(Pattern { plane: plane.in_layout(builder, layout_of(pattern.rule.law()))?, ..pattern.clone() })
    })
}

/// Advances only the cells on one side of the region. They run as if the other side were empty in every generation, so
/// what they send there is lost.
pub fn advanced(
    engine: &mut Engine,
    pattern: &Pattern,
    region: &Region,
    part: Side,
    count: &BigUint,
    stage: Stage,
) -> Result<Plane> {
    let store = pattern.plane.store();
    let cropped = |whole: Pattern| -> Result<Pattern> {
        let plane = store.build(stage.control, |builder| only(builder, &whole.plane, region, part))?;
        Ok(Pattern { plane, ..whole })
    };
    let mut now = cropped(pattern.clone())?;
    let mut end = &now.generation + count;
    // Once it is back at a checkpoint, whole periods can be skipped. The checkpoints are ever further apart.
    let mut checkpoint = now.clone();
    while now.generation < end {
        now = cropped(engine.advance(&now, &BigUint::from(1u8), stage)?)?;
        let since = &now.generation - &checkpoint.generation;
        if now.plane.is_same_tree(&checkpoint.plane) && !since.bit(0) {
            end = &now.generation + (&end - &now.generation) % since;
        }
        if (&now.generation - &pattern.generation).count_ones() == 1 {
            checkpoint = now.clone();
        }
    }
    store.build(stage.control, |builder| replaced(builder, &pattern.plane, region, part, &now.plane))
}

/// Returns a plane with some cells, which lie near each other, made empty.
pub fn without_cells(builder: &mut Builder, plane: &Plane, cells: &[Point]) -> Result<Plane> {
    let Some(origin) = cells.first() else { return Ok(plane.clone()) };
    let cells = cells.iter().filter_map(|cell| Cell::of_point(&(cell - origin)));
    let shape = objects::plane_of(builder, cells, origin)?;
    plane.painted(builder, &shape, 0)
}
