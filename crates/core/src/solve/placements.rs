//! Trying a piece against some cells in every lane, phase and orientation, and sorting the results by what is left.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::collisions::{Collider, Collision};
use super::limits::{Conclusion, Limits};
use super::site::Site;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::Cell;
use crate::objects::{CellList, Cluster, Flight, Species};
use crate::soups::{Fate, SoupRunner};

/// The piece has at most this many cells.
const LARGEST_PIECE: usize = 256;
/// It repeats within this many generations.
const LONGEST_PIECE_PERIOD: usize = 64;

/// An object, and the place of its first cell.
type PlacedObject = (Arc<Species>, Cell);

/// What some placements of a piece leave. The *target* is what the site's cells would become if left alone.
#[derive(Clone)]
pub struct Aftermath {
    /// The objects by name, such as `2 × block, glider`, or else `nothing` or `does not settle`.
    pub title: String,
    /// One of each kind of object that is left.
    pub species: Vec<Arc<Species>>,
    /// The number of cells that are left, or `None` if it does not settle.
    pub population: Option<usize>,
    /// What stays behind, or a spaceship if only those are left.
    pub picture: CellList,
    /// Whether it settles with none of the target's objects in its place, or on its lane.
    pub removes_target: bool,
    /// Whether all of the target's objects are in their places, or on their lanes.
    pub keeps_target: bool,
    pub keeps_piece: bool,
    /// The piece's cells in each placement that leaves this, the soonest to arrive first.
    pub placements: Vec<CellList>,
}

impl Aftermath {
    /// Whether one of the objects has this apgcode, or has these words in its name.
    pub fn makes(&self, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase();
        self.species
            .iter()
            .any(|species| *species.apgcode == wanted || species.title().to_lowercase().contains(&wanted))
    }
}

pub struct TriedPlacements {
    /// Those that leave the fewest cells come first.
    pub aftermaths: Vec<Aftermath>,
    /// Whether every placement was tried in the time.
    pub is_complete: bool,
}

/// Runs every collision of a piece with a site's cells, as if there were nothing else, and no walls or edges.
pub fn try_placements(
    site: &Site,
    piece: &CellList,
    limits: &Limits,
    control: &Control,
) -> Result<TriedPlacements> {
    if piece.len() > LARGEST_PIECE {
        return Err(Error::Limit(format!("what is placed is limited to {LARGEST_PIECE} cells")));
    }
    if site.cells.is_empty() {
        return Err(Error::Invalid("there are no live cells to hit".into()));
    }
    site.check_is_open()?;
    let Some(collider) = Collider::new(site, piece, LONGEST_PIECE_PERIOD)? else {
        return Err(Error::Invalid(format!(
            "what is placed must be a still life, or an oscillator or a spaceship of period {LONGEST_PIECE_PERIOD} or less"
        )));
    };
    let list = |_, stop: &Control| collider.first_collisions(stop).map(Some);
    let Some(collisions) = limits.share_out(1, control, list)?.found() else {
        return Ok(TriedPlacements { aftermaths: Vec::new(), is_complete: false });
    };

    let taken = AtomicUsize::new(0);
    let tried = Mutex::new(Vec::new());
    let conclusion = limits.share_out(limits.threads, control, |_, stop| {
        let mut runner = SoupRunner::new(&site.rule, limits.memory / limits.threads)?;
        let target = objects_left(&mut runner, &site.cells, stop)?.unwrap_or_default();
        loop {
            let number = taken.fetch_add(1, Relaxed);
            let Some(collision) = collisions.get(number) else { return Ok(None::<()>) };
            if collider.can_come_from_far_away(collision, stop)? {
                let aftermath = aftermath_of(&collider, collision, &target, &mut runner, stop)?;
                tried.lock().push((number, aftermath));
            }
            control.report(number as f32 / collisions.len() as f32);
        }
    })?;
    Ok(TriedPlacements {
        aftermaths: merged(tried.into_inner()),
        is_complete: conclusion != Conclusion::GaveUp,
    })
}

/// Runs some cells, and returns the objects that are left if they settle.
fn objects_left(
    runner: &mut SoupRunner,
    cells: &CellList,
    stop: &Control,
) -> Result<Option<Vec<PlacedObject>>> {
    let Fate::Settled { clusters, .. } = runner.run_cells(cells.iter().copied(), 0, stop)? else {
        return Ok(None);
    };
    Ok(Some(
        clusters.iter().flat_map(Cluster::objects).map(|(species, at)| (Arc::clone(species), at)).collect(),
    ))
}

/// Whether two objects are alike and in the same place or on the same lane, whatever their phases.
fn are_the_same(site: &Site, (species, at): &PlacedObject, (other, other_at): &PlacedObject) -> bool {
    if species.apgcode != other.apgcode {
        return false;
    }
    if let (Some(own), Some(other)) = (Flight::of(species, *at, 0), Flight::of(other, *other_at, 0)) {
        return own.shares_lane_with(&other);
    }
    let other = other.cells.moved(*other_at);
    site.stepper.phases(&species.cells.moved(*at)).take(species.period).any(|phase| phase == other)
}

fn aftermath_of(
    collider: &Collider,
    collision: &Collision,
    target: &[PlacedObject],
    runner: &mut SoupRunner,
    stop: &Control,
) -> Result<Aftermath> {
    let site = collider.site;
    let placement = collider.pieces_of(collision);
    let piece = objects_left(runner, &placement, stop)?.unwrap_or_default();
    let settled = objects_left(runner, &CellList::union([&placement, &site.cells]), stop)?;
    let left = settled.as_deref().unwrap_or_default();
    let is_left = |object: &PlacedObject| left.iter().any(|other| are_the_same(site, object, other));
    let are_all_left = |objects: &[PlacedObject]| !objects.is_empty() && objects.iter().all(is_left);

    let mut kinds = BTreeMap::<&str, (&Arc<Species>, usize)>::new();
    for (species, _) in left {
        kinds.entry(&species.apgcode).or_insert((species, 0)).1 += 1;
    }
    let name = |&(species, count): &(&Arc<Species>, usize)| {
        let name = species.name.unwrap_or(&species.apgcode);
        if count == 1 { name.into() } else { format!("{count} × {name}") }
    };
    let title = match &settled {
        None => "does not settle".into(),
        Some(_) if left.is_empty() => "nothing".into(),
        Some(_) => kinds.values().map(name).collect::<Vec<String>>().join(", "),
    };
    let cells_of = |(species, at): &PlacedObject| species.cells.moved(*at);
    let staying = CellList::union(left.iter().filter(|(species, _)| !species.moves()).map(cells_of));
    Ok(Aftermath {
        title,
        species: kinds.values().map(|(species, _)| Arc::clone(species)).collect(),
        population: settled.as_ref().map(|left| left.iter().map(|(species, _)| species.cells.len()).sum()),
        picture: if staying.is_empty() { left.first().map(cells_of).unwrap_or_default() } else { staying },
        removes_target: settled.is_some() && !target.iter().any(is_left),
        keeps_target: are_all_left(target),
        keeps_piece: are_all_left(&piece),
        placements: vec![placement],
    })
}

/// Makes one aftermath of all those that are alike, given each with the number of its collision.
fn merged(mut tried: Vec<(usize, Aftermath)>) -> Vec<Aftermath> {
    tried.sort_by_key(|(number, _)| *number);
    let mut alike = BTreeMap::new();
    for (_, mut aftermath) in tried {
        let Aftermath { removes_target, keeps_target, keeps_piece, .. } = aftermath;
        let placements = std::mem::take(&mut aftermath.placements);
        let key = (aftermath.title.clone(), removes_target, keeps_target, keeps_piece);
        alike.entry(key).or_insert(aftermath).placements.extend(placements);
    }
    let mut aftermaths: Vec<Aftermath> = alike.into_values().collect();
    aftermaths.sort_by_key(|aftermath| aftermath.population.unwrap_or(usize::MAX));
    aftermaths
}
