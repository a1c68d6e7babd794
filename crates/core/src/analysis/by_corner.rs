//! A short cut for a large spaceship or oscillator, which costs little more than running one period.
//!
//! If the pattern comes back, so does its *corner*: the cells round its first cell in reading order. Nothing
//! travels faster than light, so that can be watched by running only its surroundings. A period at which it returns
//! is tried on small samples from all over the pattern, and only then on the whole.

use num_bigint::BigUint;
use num_traits::One;

use super::probe::Probe;
use super::repeat::shift_after;
use super::verdict::{Behaviour, Verdict};
use crate::control::Stage;
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::pattern::Pattern;
use crate::tree::{LEAF_LEVEL, Plane};

/// A pattern with fewer leaves than this is quick to search in the usual way.
const FEWEST_LEAVES: usize = 1000;
/// The periods that are looked for, in rounds. A longer one needs wider surroundings.
const HORIZONS: [u32; 4] = [32, 160, 320, 1024];
/// How many cells are compared on each side of the corner or a sample.
const RADIUS: u32 = 32;
const SAMPLES: usize = 12;
/// The short cut is given up when samples have ruled out this many periods.
const MOST_FAILED_SAMPLES: u32 = 200;
/// The short cut is given up when runs of the whole pattern have ruled out this many periods.
const MOST_FAILED_WHOLES: u32 = 3;

fn around(centre: &Point, radius: u32) -> Rect {
    let to_corner = Point::new(radius, radius);
    Rect::spanning(&(centre - &to_corner), &(centre + &to_corner))
}

fn cropped(probe: &Probe, pattern: &Pattern, area: &Rect) -> Result<Pattern> {
    let plane = pattern.plane.store().build(probe.control, |builder| pattern.plane.cropped(builder, area))?;
    Ok(Pattern { plane, ..pattern.clone() })
}

/// Returns the first cell in reading order.
fn first_cell(probe: &Probe, pattern: &Pattern) -> Result<Option<Point>> {
    let Some(bounds) = pattern.plane.bounds() else { return Ok(None) };
    let top_row = Rect { height: BigUint::one(), ..bounds };
    Ok(cropped(probe, pattern, &top_row)?.plane.bounds().map(|row| row.first()))
}

/// Returns the places of some occupied squares, from all over a tree.
fn samples_of(plane: &Plane) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(0);
    plane.read(|arena, root| {
        let mut sample = |_| {
            let mut square = root.clone();
            while square.level > LEAF_LEVEL {
                let children = (0..4).map(|quadrant| square.child(arena, quadrant));
                let mut occupied: Vec<_> = children.filter(|child| !child.id.is_empty()).collect();
                square = occupied.swap_remove(random.usize(..occupied.len()));
            }
            square.origin
        };
        (0..SAMPLES).map(&mut sample).collect()
    })
}

fn samples_return(probe: &mut Probe, samples: &[Point], period: u32, shift: &Point) -> Result<bool> {
    for sample in samples {
        let later = around(&(sample + shift), RADIUS);
        let surroundings = cropped(probe, probe.start, &around(&(sample + shift), RADIUS + period))?;
        let pattern = probe.after(&surroundings, &period.into())?;
        if pattern.plane.states_in(&later) != probe.start.plane.states_in(&around(sample, RADIUS)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Returns the verdict on a large pattern that comes back to its first shape. `None` proves nothing.
pub fn find_return(probe: &mut Probe, max_generations: &BigUint) -> Result<Option<Verdict>> {
    let start = probe.start;
    let is_plain = start.rule.grid().is_none() && start.rule.law().radius() == 1 && !start.rule.has_marks();
    if !is_plain || start.plane.count_squares(LEAF_LEVEL, FEWEST_LEAVES).is_some() {
        return Ok(None);
    }
    let Some(home) = first_cell(probe, start)? else { return Ok(None) };
    let corner = start.plane.states_in(&around(&home, RADIUS));
    let samples = samples_of(&start.plane);
    let mut failed_samples = 0;
    let mut failed_wholes = 0;
    let mut ruled_out = 0;
    for horizon in HORIZONS {
        let mut near = cropped(probe, start, &around(&home, 2 * horizon + RADIUS))?;
        for period in (1..=horizon).take_while(|period| BigUint::from(*period) <= *max_generations) {
            near = probe.after(&near, &BigUint::one())?;
            if period <= ruled_out {
                continue;
            }
            ruled_out = period;
            let within_light = cropped(probe, &near, &around(&home, period))?;
            let Some(place) = first_cell(probe, &within_light)? else { continue };
            if near.plane.states_in(&around(&place, RADIUS)) != corner {
                continue;
            }
            if samples_return(probe, &samples, period, &(&place - &home))? {
                probe.begin_round(Stage::whole(probe.control), 1.0);
                let period = BigUint::from(period);
                if let Some(shift) = shift_after(probe, start, &period)? {
                    return Ok(Some(Verdict::proved(
                        Behaviour::Repeats { period, shift },
                        start.generation.clone(),
                    )));
                }
                probe.begin_round(Stage::silent(probe.control), 1.0);
                failed_wholes += 1;
            } else {
                failed_samples += 1;
            }
            if failed_samples == MOST_FAILED_SAMPLES || failed_wholes == MOST_FAILED_WHOLES {
                return Ok(None);
            }
        }
    }
    Ok(None)
}
