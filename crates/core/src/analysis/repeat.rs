//! Finding an exact repeat, by baby steps and giant steps.
//!
//! To try every period up to *n*, take the last √*n* generations one at a time, and the earlier
//! ones √*n* at a time. Every difference up to *n* lies between one of each.
//!
//! ```text
//! start                                horizon
//!   |  G       G       G       G bbbbbbb|       G: a giant step
//!      <stride>                                 b: a baby step
//! ```

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::probe::Probe;
use super::verdict::{Behaviour, Verdict};
use crate::control::Control;
use crate::engine::is_flipped;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::objects::{Heading, Trajectory, WIDEST_LOG2, Walls};
use crate::pattern::Pattern;
use crate::tree::{Key, Plane};

/// The baby steps are all held at once, so there are never more than this.
const MOST_BABY_STEPS: u32 = 1 << 14;
/// Where the stride would be no longer than this, every generation is a giant step.
const LONGEST_NEEDLESS_STRIDE: u32 = 8;

/// If a pattern has more walls than this, we do not try to prove that a spaceship misses them all.
const MOST_WALLS: u32 = 1 << 22;

/// What two patterns must share before their cells are worth comparing.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    population: BigUint,
    /// The bounds, moved to the origin along each axis on which a pattern is free to travel.
    bounds: Option<Rect>,
    /// A rule with two tables treats the same cells differently in odd and even generations.
    uses_odd_table: bool,
    /// Under a triangular rule, two patterns are the same only if their cells point the same way.
    is_flipped: bool,
}

impl Outline {
    fn of(pattern: &Pattern) -> Self {
        // A side of 0 is infinite.
        let [grid_width, grid_height] = pattern.rule.grid().map_or([0, 0], |grid| grid.size());
        let mut bounds = pattern.plane.bounds();
        let is_flipped = pattern.rule.law().is_triangular()
            && bounds.as_ref().is_some_and(|bounds| is_flipped(&bounds.first(), pattern.rule.grid()));
        if let Some(bounds) = &mut bounds {
            if grid_width == 0 {
                bounds.x = BigInt::ZERO;
            }
            if grid_height == 0 {
                bounds.y = BigInt::ZERO;
            }
        }
        let uses_odd_table = pattern.rule.law().alternates() && pattern.generation.bit(0);
        Self { population: pattern.plane.population(), bounds, uses_odd_table, is_flipped }
    }
}

/// The pattern as a tree that starts at its own top-left corner. Equal shapes are equal nodes.
fn shape_of(pattern: &Pattern, control: &Control) -> Result<Plane> {
    let Some(bounds) = pattern.plane.bounds() else { return Ok(pattern.plane.clone()) };
    pattern.plane.store().build(control, |builder| pattern.plane.cut_around(builder, &bounds))
}

/// The earliest baby step that has some shape.
struct EarliestBaby {
    generation: BigUint,
    /// Keeps the shape from being collected, and its key from passing to another.
    _shape: Plane,
}

/// The baby steps that have one outline. Their shapes are worked out only if a giant step has it too.
#[derive(Default)]
struct SameOutline {
    without_shape: Vec<Pattern>,
    by_shape: AHashMap<Key, EarliestBaby>,
}

/// A pattern whose shape comes again after `period` generations.
struct Recurrence {
    pattern: Pattern,
    period: BigUint,
}

struct BabySteps(AHashMap<Outline, SameOutline>);

impl BabySteps {
    /// Takes every generation after `last_giant`, up to the horizon.
    fn take(probe: &mut Probe, last_giant: &Pattern, horizon: &BigUint) -> Result<Self> {
        let mut by_outline = AHashMap::<Outline, SameOutline>::new();
        let end = &probe.start.generation + horizon;
        let mut pattern = last_giant.clone();
        while pattern.generation < end {
            pattern = probe.after(&pattern, &BigUint::one())?;
            let baby = pattern.without_marks(probe.control)?;
            by_outline.entry(Outline::of(&baby)).or_default().without_shape.push(baby);
        }
        Ok(Self(by_outline))
    }

    /// Looks for the first baby step that has the shape of `giant`.
    fn recurrence_of(&mut self, giant: &Pattern, control: &Control) -> Result<Option<Recurrence>> {
        let live = giant.without_marks(control)?;
        let Some(candidates) = self.0.get_mut(&Outline::of(&live)) else { return Ok(None) };
        for baby in candidates.without_shape.drain(..) {
            let shape = shape_of(&baby, control)?;
            let key = shape.key();
            candidates
                .by_shape
                .entry(key)
                .or_insert(EarliestBaby { generation: baby.generation, _shape: shape });
        }
        let shape = shape_of(&live, control)?;
        let Some(sighting) = candidates.by_shape.get(&shape.key()) else { return Ok(None) };
        Ok(Some(Recurrence { pattern: giant.clone(), period: &sighting.generation - &giant.generation }))
    }
}

/// Looks for a repeat that is complete within `horizon` generations.
pub fn find_repeat(probe: &mut Probe, horizon: &BigUint) -> Result<Option<Verdict>> {
    let Some(Recurrence { pattern, period }) = find_recurrence(probe, horizon)? else { return Ok(None) };
    let shift = shift_after(probe, &pattern, &period)?.unwrap_or_default();
    verdict_on(probe, &pattern, period, shift)
}

/// Returns the verdict, given a pattern that is known to repeat with this least period.
pub fn verdict_on(
    probe: &mut Probe,
    pattern: &Pattern,
    period: BigUint,
    shift: Point,
) -> Result<Option<Verdict>> {
    // A simplified pattern has marks only if it has walls, which stay behind while a spaceship moves.
    let passes_walls = pattern.rule.has_marks() && !shift.is_zero();
    if passes_walls && may_meet_a_wall(probe, pattern, &period, &shift)? {
        return Ok(None);
    }
    let is_in_cycle = |probe: &mut Probe, earlier: &Pattern| {
        let repeats = shift_after(probe, earlier, &period)?.is_some();
        if !repeats || !passes_walls {
            return Ok(repeats);
        }
        // A wall may have turned it on its way here.
        let periods = (&pattern.generation - &earlier.generation).div_ceil(&period);
        let whole_shift = shift.times(&periods.clone().into());
        Ok(shift_after(probe, earlier, &(periods * &period))? == Some(whole_shift))
    };
    let since = probe.first_generation(&pattern.generation, is_in_cycle)?;
    Ok(Some(Verdict::proved(Behaviour::Repeats { period, shift }, since)))
}

/// Whether a spaceship may ever touch a wall. A result of false is certain, but true may be only caution.
fn may_meet_a_wall(probe: &Probe, ship: &Pattern, period: &BigUint, shift: &Point) -> Result<bool> {
    let walls = ship.wall_plane(probe.control)?;
    let Some((mut own, wall_bounds)) = probe.live(ship)?.bounds().zip(walls.bounds()) else {
        return Ok(false);
    };
    if let Some(grid) = ship.rule.grid() {
        // Some of its phases may come round the tube.
        own = grid.rect_around(&own);
    }
    let area = own.union(&wall_bounds);
    let can_be_listed = area.longer_side().bits() <= WIDEST_LOG2 && walls.population() <= MOST_WALLS.into();
    let (true, Some(own), Some(direction), Some(period)) =
        (can_be_listed, Bounds::of_rect(&own, &area.first()), Cell::of_point(shift), period.to_u32())
    else {
        return Ok(true);
    };
    // Within a period it spreads no faster than light, and a wall acts on the cells beside it.
    let trajectory = Trajectory::new(own, Heading::new(direction, 1));
    Ok(Walls::within(&walls, &ship.rule, &area).lie_on(&trajectory, i64::from(period) + 1))
}

/// The length of a giant step, which is also the number of baby steps.
fn stride_for(horizon: &BigUint) -> BigUint {
    // Half of the square root, since a baby step costs more than a giant one, which the memo has seen most of.
    let ideal = (horizon.sqrt() / 2u8).to_u32().unwrap_or(u32::MAX).min(MOST_BABY_STEPS);
    if ideal <= LONGEST_NEEDLESS_STRIDE { BigUint::one() } else { ideal.next_power_of_two().into() }
}

fn find_recurrence(probe: &mut Probe, horizon: &BigUint) -> Result<Option<Recurrence>> {
    let stride = stride_for(horizon);
    if *horizon < stride {
        return Ok(None);
    }
    let last_giant = probe.at(&(horizon - &stride))?;
    let mut babies = BabySteps::take(probe, &last_giant, horizon)?;

    // Short periods are the usual ones, and the last giant step alone finds those.
    if let Some(recurrence) = babies.recurrence_of(&last_giant, probe.control)? {
        return Ok(Some(recurrence));
    }
    // The latest match is the nearest to the baby steps, and so gives the least period.
    let mut latest = None;
    let mut giant = probe.at(&(horizon % &stride))?;
    while giant.generation < last_giant.generation {
        if let Some(recurrence) = babies.recurrence_of(&giant, probe.control)? {
            latest = Some(recurrence);
        }
        giant = probe.after(&giant, &stride)?;
    }
    Ok(latest)
}

/// How far the live cells have moved after `period`, if they are otherwise the same.
pub fn shift_after(probe: &mut Probe, pattern: &Pattern, period: &BigUint) -> Result<Option<Point>> {
    let later = probe.after(pattern, period)?;
    shift_between(pattern, &later, probe.control)
}

/// How far the live cells have moved from one pattern to another, if they are otherwise the same.
pub fn shift_between(earlier: &Pattern, later: &Pattern, control: &Control) -> Result<Option<Point>> {
    let earlier = earlier.without_marks(control)?;
    let later = later.without_marks(control)?;
    if Outline::of(&earlier) != Outline::of(&later) {
        return Ok(None);
    }
    let before = shape_of(&earlier, control)?;
    let after = shape_of(&later, control)?;
    Ok((before.key() == after.key()).then(|| after.origin() - before.origin()))
}
