//! Making an object from gliders, or removing one with them.
//!
//! Gliders are added in the order in which they arrive. The first collisions are finite in number. A later glider can be
//! any number of generations later, so those are tried in rounds of ever longer delays.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use ahash::{AHashMap, AHashSet};

use super::collisions::{Collider, Collision};
use super::limits::{Conclusion, Limits};
use super::site::Site;
use super::symmetry::PROBE;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Cell, Orientation};
use crate::objects::{CellList, Cluster, Cycle, LONGEST_PERIOD};
use crate::rule::Rule;
use crate::soups::{Fate, SoupRunner};

const MOST_GLIDERS: usize = 4;
pub const GLIDER: &str = ".O. ..O OOO";
const GLIDER_PERIOD: usize = 4;
/// Each round tries the delays from one of these up to the next.
const DELAYS: [i64; 18] = [0, 2, 4, 7, 10, 14, 19, 25, 32, 42, 56, 75, 100, 140, 200, 280, 380, 512];

/// What a collision is to leave, with nothing else.
#[derive(Clone)]
pub struct Product {
    /// Its shape in every phase and orientation, with the turn that takes each to one of its own phases.
    shapes: AHashMap<CellList, Orientation>,
    /// Its own phases, in their places.
    phases: Vec<CellList>,
    /// The gliders of the syntheses that the user has already seen.
    seen: Vec<CellList>,
}

impl Product {
    pub fn nothing() -> Self {
        Self {
            shapes: [(CellList::default(), Orientation::SAME)].into(),
            phases: Vec::new(),
            seen: Vec::new(),
        }
    }

    /// Takes a site's cells as the product. They must repeat.
    pub fn of(site: &Site) -> Result<Self> {
        let Some(cycle) = Cycle::find(&site.stepper, &site.cells, LONGEST_PERIOD) else {
            let rule = &site.rule;
            return Err(Error::Invalid(format!(
                "what is to be made is not a still life, an oscillator or a spaceship under {rule}"
            )));
        };
        let mut shapes = AHashMap::new();
        for &turn in &site.symmetries {
            let undoes = |back: &&Orientation| back.apply(turn.apply(PROBE)) == PROBE;
            let back = *site.symmetries.iter().find(undoes).expect("symmetries form a group");
            for phase in &cycle.phases {
                shapes.entry(phase.turned(turn).at_origin()).or_insert(back);
            }
        }
        Ok(Self { shapes, phases: cycle.phases, seen: Vec::new() })
    }

    /// Rules out the gliders of a synthesis, so that another is found.
    pub fn rule_out(&mut self, gliders: CellList) {
        self.seen.push(gliders);
    }

    fn is(&self, cells: &CellList) -> bool {
        self.shapes.contains_key(&cells.at_origin())
    }

    /// Turns and moves a start so that what it has `made` lies on the product.
    fn aim(&self, start: &CellList, made: &CellList) -> Option<CellList> {
        let turn = *self.shapes.get(&made.at_origin())?;
        let made = made.turned(turn);
        Some(start.turned(turn).moved(self.phases.iter().find_map(|phase| made.shift_to(phase))?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Synthesis {
    /// The gliders to add. With no target, they are aimed so that the product is made in its own place.
    pub gliders: CellList,
    /// The first generation at which only the product is left.
    pub generations: usize,
}

fn glider_collider(site: &Site) -> Result<Collider<'_>> {
    let is_glider =
        |(period, shift): (usize, Cell)| period == GLIDER_PERIOD && shift.x.abs() == 1 && shift.y.abs() == 1;
    let collider = Collider::new(site, &CellList::from_picture(GLIDER), GLIDER_PERIOD)?;
    collider
        .filter(|collider| collider.moves_of_the_piece().all(is_glider))
        .ok_or_else(|| Error::Invalid(format!("the glider does not fly under {}", site.rule)))
}

/// Returns the first collisions that can really happen, and only one of those that differ by a turn or a flip.
fn distinct_collisions(collider: &Collider, control: &Control) -> Result<Vec<Collision>> {
    let mut seen = AHashSet::new();
    let mut distinct = Vec::new();
    for collision in collider.first_collisions(control)? {
        control.check()?;
        let images = collider.site.symmetries.iter().map(|&turn| collision.cells.turned(turn).at_origin());
        let shape = images.min();
        if !seen.contains(&shape) && collider.can_come_from_far_away(&collision, control)? {
            seen.insert(shape);
            distinct.push(collision);
        }
    }
    Ok(distinct)
}

/// Returns each way in which two gliders collide, up to turns and flips. Life has 71.
pub fn two_glider_collisions(rule: &Rule, control: &Control) -> Result<Vec<CellList>> {
    let site = Site::of_cells(rule, CellList::default())?;
    let collider = glider_collider(&site)?;
    Ok(distinct_collisions(&collider, control)?
        .iter()
        .map(|collision| collider.pieces_of(collision))
        .collect())
}

/// Looks for a number of gliders that turn themselves and a site's cells into a product.
///
/// Only the first collisions can all be tried. So it is proved that there are none only for two gliders alone, or for
/// one glider and a target that repeats.
pub fn synthesise(
    site: &Site,
    gliders: usize,
    product: &Product,
    limits: &Limits,
    control: &Control,
) -> Result<Conclusion<Synthesis>> {
    if !(1..=MOST_GLIDERS).contains(&gliders) {
        return Err(Error::Limit(format!("a collision is limited to between 1 and {MOST_GLIDERS} gliders")));
    }
    site.check_is_open()?;
    let collider = &glider_collider(site)?;
    let in_first_collisions = if site.cells.is_empty() { gliders.min(2) } else { 1 };
    let list = |_, stop: &Control| match gliders {
        1 if site.cells.is_empty() => Ok(Some(collider.lone_pieces().collect())),
        _ => distinct_collisions(collider, stop).map(Some),
    };
    let Some(first_collisions) = limits.share_out(1, control, list)?.found() else {
        return Ok(Conclusion::GaveUp);
    };

    let later_gliders = gliders - in_first_collisions;
    let rounds = if later_gliders == 0 { 1 } else { DELAYS.len() - 1 };
    let taken = AtomicUsize::new(0);
    let has_doubts = &AtomicBool::new(later_gliders > 0 || !collider.is_exhaustive());
    let conclusion = limits.share_out(limits.threads, control, |_, stop| {
        let runner = SoupRunner::new(&site.rule, limits.memory / limits.threads)?;
        let mut searcher = Searcher { collider, product, runner, has_doubts, stop };
        loop {
            let number = taken.fetch_add(1, Relaxed);
            if number >= rounds * first_collisions.len() {
                return Ok(None);
            }
            let (round, index) = (number / first_collisions.len(), number % first_collisions.len());
            let found = searcher.try_with(
                &first_collisions[index],
                later_gliders,
                DELAYS[round]..DELAYS[round + 1],
            )?;
            if found.is_some() {
                return Ok(found);
            }
        }
    })?;
    Ok(if conclusion == Conclusion::Impossible && has_doubts.load(Relaxed) {
        Conclusion::GaveUp
    } else {
        conclusion
    })
}

/// One thread's equipment.
struct Searcher<'a> {
    collider: &'a Collider<'a>,
    product: &'a Product,
    runner: SoupRunner,
    /// Whether some collision is left out, or was not followed to its end.
    has_doubts: &'a AtomicBool,
    stop: &'a Control,
}

impl Searcher<'_> {
    /// Tries a collision with more gliders, whose delays after each other add up to one of these.
    fn try_with(
        &mut self,
        collision: &Collision,
        gliders: usize,
        delays: Range<i64>,
    ) -> Result<Option<Synthesis>> {
        if gliders == 0 {
            return self.try_one(collision);
        }
        let least_delay = if gliders == 1 { delays.start.max(0) } else { 0 };
        let times = collision.time + least_delay..collision.time + delays.end;
        let with_another = match self.collider.with_another(collision, times, self.stop) {
            // The collision has grown too large to add to, and the others may not have.
            Err(Error::Limit(_)) => return Ok(None),
            listed => listed?,
        };
        for next in with_another {
            let delay = next.time - collision.time;
            let found = self.try_with(&next, gliders - 1, delays.start - delay..delays.end - delay)?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn try_one(&mut self, collision: &Collision) -> Result<Option<Synthesis>> {
        match self.runner.run_cells(collision.cells.iter().copied(), 0, self.stop)? {
            Fate::Settled { clusters, .. } => {
                let is_made = self.product.is(&CellList::union(clusters.iter().map(Cluster::cells)));
                if is_made && self.collider.can_come_from_far_away(collision, self.stop)? {
                    return self.checked(collision);
                }
            }
            Fate::Growing(_) => {}
            Fate::Unsettled | Fate::Exploded => self.has_doubts.store(true, Relaxed),
        }
        Ok(None)
    }

    /// Runs a collision again, from its start and as a plain list, until only the product is left.
    fn checked(&self, collision: &Collision) -> Result<Option<Synthesis>> {
        let site = self.collider.site;
        let gliders = self.collider.pieces_of(collision);
        let start = CellList::union([&gliders, &site.cells]);
        for (generations, cells) in site.stepper.phases(&start).enumerate() {
            self.stop.check()?;
            if self.product.is(&cells) {
                let aimed = if site.cells.is_empty() { self.product.aim(&gliders, &cells) } else { None };
                let synthesis = Synthesis { gliders: aimed.unwrap_or(gliders), generations };
                return Ok(
                    Some(synthesis).filter(|synthesis| !self.product.seen.contains(&synthesis.gliders))
                );
            }
        }
        Ok(None)
    }
}
