//! Proving that a pattern has settled, and separating it into objects.
//!
//! Cells that can affect each other now form *clusters*, and each is followed alone. Clusters that could touch in
//! some other phase are merged. One that does not repeat is *changing*. It may be only part of an oscillator, so
//! it is merged with ever more of its surroundings. The pattern has settled if every cluster repeats, and none is
//! on course to meet another or a wall.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::cache::{Cluster, Heading, ObjectCache};
use super::cells::moved;
use super::groups::{Groups, grouped, link_within};
use crate::control::Control;
use crate::error::Result;
use crate::geom::{Bounds, Cell};

/// A changing cluster takes in what lies within each of these distances in turn, times the rule's radius.
const MERGING_DISTANCES: [i64; 7] = [3, 4, 6, 9, 14, 24, 40];
/// A pattern with more changing shapes than this is taken to be still changing.
const MOST_CHANGING_SHAPES: usize = 64;
/// Up to this many clusters, comparing their bounds in pairs is sure to be quick.
const MOST_COMPARED: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Gives up early on a pattern that seems to be still changing.
    Quick,
    /// Also tries all that is not escaping as one object, such as a loop of gliders.
    Thorough,
    /// Never gives up.
    Last,
}

#[derive(Default)]
pub struct Survey {
    /// None, if it gave up.
    pub clusters: Vec<Cluster>,
    pub is_settled: bool,
}

pub fn survey(cache: &mut ObjectCache, cells: &[Cell], effort: Effort, control: &Control) -> Result<Survey> {
    let radius = cache.stepper.radius();
    let mut clusters = Vec::new();
    let mut changing_shapes = AHashSet::new();
    for group in grouped(cells, 2 * radius) {
        control.check()?;
        let cluster = cache.cluster(group);
        if cluster.is_changing() && effort < Effort::Last {
            changing_shapes.insert(cluster.shape.cells.clone());
            if changing_shapes.len() > MOST_CHANGING_SHAPES {
                return Ok(Survey::default());
            }
        }
        clusters.push(cluster);
    }
    clusters = merge_companions(cache, clusters, control)?;
    for distance in MERGING_DISTANCES {
        if !clusters.iter().any(Cluster::is_changing) {
            break;
        }
        let groups = around_changing(&clusters, distance * radius, MERGING_DISTANCES[0] * radius, control)?;
        clusters = merge(cache, clusters, &groups, control)?;
        clusters = merge_companions(cache, clusters, control)?;
    }
    let is_settled = has_settled(cache, &clusters);
    if !is_settled
        && effort >= Effort::Thorough
        && let Some(clusters) = as_one_machine(cache, &clusters, control)?
    {
        return Ok(Survey { clusters, is_settled: true });
    }
    Ok(Survey { clusters, is_settled })
}

fn merge(
    cache: &mut ObjectCache,
    clusters: Vec<Cluster>,
    groups: &Groups,
    control: &Control,
) -> Result<Vec<Cluster>> {
    let mut merged = Vec::with_capacity(groups.count());
    for mut members in groups.gather(clusters) {
        control.check()?;
        if members.len() > 1 {
            let mut cells: Vec<Cell> = members.iter().flat_map(Cluster::cells).collect();
            cells.sort_unstable();
            merged.push(cache.cluster(cells));
        } else {
            merged.append(&mut members);
        }
    }
    Ok(merged)
}

/// The indices of the clusters that have each velocity.
fn by_heading(clusters: &[Cluster]) -> BTreeMap<Heading, Vec<usize>> {
    let mut by_heading = BTreeMap::<Heading, Vec<usize>>::new();
    for (index, cluster) in clusters.iter().enumerate() {
        by_heading.entry(cluster.shape.heading).or_default().push(index);
    }
    by_heading
}

/// Leaves out the members whose bounds are far from all the others'. That spares sorting their cells.
fn without_loners(clusters: &[Cluster], members: Vec<usize>, distance: i64) -> Vec<usize> {
    if members.len() > MOST_COMPARED {
        return members;
    }
    let by_top = sorted_by_top(clusters, members);
    let mut close = Vec::new();
    for rank in 0..by_top.len() {
        for &(other, index) in level_with(&by_top, rank, distance) {
            if by_top[rank].0.is_within(distance, other) {
                close.extend([by_top[rank].1, index]);
            }
        }
    }
    close.sort_unstable();
    close.dedup();
    close
}

/// The bounds of some of the clusters, each with its index.
fn sorted_by_top(clusters: &[Cluster], indices: impl IntoIterator<Item = usize>) -> Vec<(Bounds, usize)> {
    let mut by_top: Vec<_> = indices.into_iter().map(|index| (clusters[index].bounds(), index)).collect();
    by_top.sort_unstable_by_key(|(bounds, _)| bounds.first.y);
    by_top
}

/// Of bounds that are sorted by their tops, those after one that start at most `distance` below it.
fn level_with(
    by_top: &[(Bounds, usize)],
    rank: usize,
    distance: i64,
) -> impl Iterator<Item = &(Bounds, usize)> {
    let bottom = by_top[rank].0.last.y + distance;
    by_top[rank + 1..].iter().take_while(move |(other, _)| other.first.y <= bottom)
}

/// Merges clusters that have one velocity and come close in some phase, until none are left.
fn merge_companions(
    cache: &mut ObjectCache,
    mut clusters: Vec<Cluster>,
    control: &Control,
) -> Result<Vec<Cluster>> {
    let distance = 2 * cache.stepper.radius();
    loop {
        let mut groups = Groups::new(clusters.len());
        for members in by_heading(&clusters).into_values() {
            let mut owned = Vec::new();
            for index in without_loners(&clusters, members, distance) {
                let Cluster { origin, shape } = &clusters[index];
                owned.extend(moved(&shape.envelope, *origin).map(|cell| (cell, index)));
            }
            owned.sort_unstable();
            let (cells, owners): (Vec<Cell>, Vec<usize>) = owned.into_iter().unzip();
            link_within(&cells, distance, |a, b| groups.join(owners[a], owners[b]));
        }
        if groups.count() == clusters.len() {
            return Ok(clusters);
        }
        clusters = merge(cache, clusters, &groups, control)?;
    }
}

/// A spaceship is taken in only from close by, or a gun would swallow its stream.
fn around_changing(
    clusters: &[Cluster],
    distance: i64,
    distance_for_ships: i64,
    control: &Control,
) -> Result<Groups> {
    let by_top = sorted_by_top(clusters, 0..clusters.len());
    let mut groups = Groups::new(clusters.len());
    for (rank, &(bounds, a)) in by_top.iter().enumerate() {
        control.check()?;
        for &(other, b) in level_with(&by_top, rank, distance) {
            let pair = [&clusters[a], &clusters[b]];
            let has_ship = pair.iter().any(|cluster| cluster.shape.heading != Heading::STILL);
            let is_near = bounds.is_within(if has_ship { distance_for_ships } else { distance }, other);
            if is_near && pair.into_iter().any(Cluster::is_changing) {
                groups.join(a, b);
            }
        }
    }
    Ok(groups)
}

/// For each cluster that moves, whether it could ever come close to a wall, or to a cluster of another velocity.
fn on_course_to_meet(cache: &ObjectCache, clusters: &[Cluster]) -> Vec<bool> {
    // An envelope moves by whole cells, and so is up to one behind its true place.
    let distance = 2 * cache.stepper.radius() + 1;
    let by_heading = by_heading(clusters);
    let meets_a_wall = |cluster: &Cluster| {
        let heading = cluster.shape.heading;
        heading != Heading::STILL && cache.walls.lie_ahead(cluster.bounds(), heading.shift, distance)
    };
    let mut may_meet: Vec<bool> = clusters.iter().map(meets_a_wall).collect();
    for (theirs, targets) in &by_heading {
        let targets: Vec<Bounds> = targets.iter().map(|&index| clusters[index].bounds()).collect();
        let all_targets = targets.iter().copied().reduce(Bounds::union).unwrap_or_default();
        for (own, ships) in by_heading.iter().filter(|(own, _)| *own != theirs && **own != Heading::STILL) {
            let x = own.shift.x * theirs.period - theirs.shift.x * own.period;
            let y = own.shift.y * theirs.period - theirs.shift.y * own.period;
            for &ship in ships {
                let bounds = clusters[ship].bounds();
                let meets = |target: &Bounds| bounds.will_come_within(distance, *target, Cell::new(x, y));
                may_meet[ship] |= meets(&all_targets) && targets.iter().any(meets);
            }
        }
    }
    may_meet
}

pub fn has_settled(cache: &ObjectCache, clusters: &[Cluster]) -> bool {
    !clusters.iter().any(Cluster::is_changing) && !on_course_to_meet(cache, clusters).contains(&true)
}

/// The clusters, with all but the escaping ones merged, if the pattern is then seen to have settled.
fn as_one_machine(
    cache: &mut ObjectCache,
    clusters: &[Cluster],
    control: &Control,
) -> Result<Option<Vec<Cluster>>> {
    let may_meet = on_course_to_meet(cache, clusters);
    let stays = |&index: &usize| may_meet[index] || clusters[index].shape.heading == Heading::STILL;
    let staying: Vec<usize> = (0..clusters.len()).filter(stays).collect();
    let mut groups = Groups::new(clusters.len());
    for pair in staying.windows(2) {
        groups.join(pair[0], pair[1]);
    }
    let merged = merge(cache, clusters.to_vec(), &groups, control)?;
    let merged = merge_companions(cache, merged, control)?;
    Ok(has_settled(cache, &merged).then_some(merged))
}
