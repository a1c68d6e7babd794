//! Proving that a pattern has settled, and separating it into objects.
//!
//! Cells that can affect each other now form *clusters*, and each is followed alone. Clusters that could touch in
//! some other phase are merged. One that does not repeat is *changing*. It may be only part of an oscillator, so
//! it is merged with ever more of its surroundings. The pattern has settled if every cluster repeats, and none is
//! on course to meet another or a wall.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::cache::{Cluster, ObjectCache};
use super::groups::{Groups, link_within};
use super::list::CellList;
use super::trajectory::{Heading, Trajectory};
use super::walls::Walls;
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
    /// The survey gives up early on a pattern that seems to be still changing.
    Quick,
    /// The survey also tries all that is not escaping as one object, such as a loop of gliders.
    Thorough,
    /// The survey never gives up.
    Last,
}

#[derive(Default)]
pub struct Survey {
    /// The clusters that were found. There are none if the survey gave up.
    pub clusters: Vec<Cluster>,
    pub is_settled: bool,
}

/// Surveys the cells of one pattern, which has these walls.
pub struct Surveyor<'a> {
    pub cache: &'a mut ObjectCache,
    pub walls: &'a Walls,
    pub control: &'a Control,
}

impl Surveyor<'_> {
    pub fn survey(&mut self, cells: &CellList, effort: Effort) -> Result<Survey> {
        let radius = self.cache.stepper.radius();
        let mut clusters = Vec::new();
        let mut changing_shapes = AHashSet::new();
        for group in cells.groups(2 * radius) {
            self.control.check()?;
            let cluster = self.cache.cluster_among(group, self.walls);
            if cluster.is_changing() && effort < Effort::Last {
                changing_shapes.insert(cluster.shape.cells.clone());
                if changing_shapes.len() > MOST_CHANGING_SHAPES {
                    return Ok(Survey::default());
                }
            }
            clusters.push(cluster);
        }
        clusters = self.merge_companions(clusters)?;
        for distance in MERGING_DISTANCES {
            if !clusters.iter().any(Cluster::is_changing) {
                break;
            }
            let groups =
                around_changing(&clusters, distance * radius, MERGING_DISTANCES[0] * radius, self.control)?;
            clusters = self.merge(clusters, &groups)?;
            clusters = self.merge_companions(clusters)?;
        }
        let is_settled = self.has_settled(&clusters);
        if !is_settled
            && effort >= Effort::Thorough
            && let Some(clusters) = self.as_one_machine(&clusters)?
        {
            return Ok(Survey { clusters, is_settled: true });
        }
        Ok(Survey { clusters, is_settled })
    }

    fn merge(&mut self, clusters: Vec<Cluster>, groups: &Groups) -> Result<Vec<Cluster>> {
        let mut merged = Vec::with_capacity(groups.count());
        for mut members in groups.gather(clusters) {
            self.control.check()?;
            if members.len() > 1 {
                let cells = CellList::union(members.iter().map(Cluster::cells));
                merged.push(self.cache.cluster_among(cells, self.walls));
            } else {
                merged.append(&mut members);
            }
        }
        Ok(merged)
    }

    /// Merges clusters that have one velocity and come close in some phase, until none are left.
    fn merge_companions(&mut self, mut clusters: Vec<Cluster>) -> Result<Vec<Cluster>> {
        let distance = 2 * self.cache.stepper.radius();
        loop {
            let mut groups = Groups::new(clusters.len());
            for members in by_heading(&clusters).into_values() {
                let mut owned = Vec::new();
                for index in without_loners(&clusters, members, distance) {
                    let Cluster { origin, shape } = &clusters[index];
                    owned.extend(shape.envelope.iter().map(|&cell| (cell + *origin, index)));
                }
                owned.sort_unstable();
                let (cells, owners): (Vec<Cell>, Vec<usize>) = owned.into_iter().unzip();
                link_within(&cells, distance, |a, b| groups.join(owners[a], owners[b]));
            }
            if groups.count() == clusters.len() {
                return Ok(clusters);
            }
            clusters = self.merge(clusters, &groups)?;
        }
    }

    /// Says for each cluster whether it moves, and it could ever come close to a wall, or to a cluster of another velocity.
    pub(super) fn on_course_to_meet(&self, clusters: &[Cluster]) -> Vec<bool> {
        let distance = self.cache.stepper.safe_distance();
        let by_heading = by_heading(clusters);
        let meets_a_wall = |cluster: &Cluster| {
            cluster.shape.heading != Heading::STILL && self.walls.lie_on(&cluster.trajectory(), distance)
        };
        let mut may_meet: Vec<bool> = clusters.iter().map(meets_a_wall).collect();
        for (theirs, targets) in &by_heading {
            let targets: Vec<Bounds> = targets.iter().map(|&index| clusters[index].bounds()).collect();
            let all_targets = targets.iter().copied().reduce(Bounds::union).unwrap_or_default();
            let others = by_heading.iter().filter(|(own, _)| *own != theirs && **own != Heading::STILL);
            for &ship in others.flat_map(|(_, ships)| ships) {
                let trajectory = clusters[ship].trajectory();
                let meets =
                    |target: &Bounds| trajectory.may_meet(&Trajectory::new(*target, *theirs), distance);
                may_meet[ship] |= meets(&all_targets) && targets.iter().any(meets);
            }
        }

        may_meet
    }

    pub fn has_settled(&self, clusters: &[Cluster]) -> bool {
        !clusters.iter().any(Cluster::is_changing) && !self.on_course_to_meet(clusters).contains(&true)
    }

    /// Returns the clusters, with all but the escaping ones merged, if the pattern is then seen to have settled.
    fn as_one_machine(&mut self, clusters: &[Cluster]) -> Result<Option<Vec<Cluster>>> {
        let may_meet = self.on_course_to_meet(clusters);
        let stays = |&index: &usize| may_meet[index] || clusters[index].shape.heading == Heading::STILL;
        // A ship among the rest may be going to meet one that has yet to be made, and is left out only at first.
        let staying: Vec<usize> = (0..clusters.len()).filter(stays).collect();
        let whole =
            staying.iter().map(|&index| clusters[index].bounds()).reduce(Bounds::union).unwrap_or_default();
        let among_them: Vec<usize> =
            (0..clusters.len()).filter(|&index| clusters[index].bounds().is_within(0, whole)).collect();
        match self.with_some_merged(clusters, &staying)? {
            None if among_them.len() > staying.len() => self.with_some_merged(clusters, &among_them),
            merged => Ok(merged),
        }
    }

    /// Returns the clusters with those at some indices merged, if the pattern is then seen to have settled.
    fn with_some_merged(&mut self, clusters: &[Cluster], indices: &[usize]) -> Result<Option<Vec<Cluster>>> {
        let mut groups = Groups::new(clusters.len());
        for pair in indices.windows(2) {
            groups.join(pair[0], pair[1]);
        }
        let merged = self.merge(clusters.to_vec(), &groups)?;
        let merged = self.merge_companions(merged)?;
        Ok(self.has_settled(&merged).then_some(merged))
    }
}

/// Returns the indices of the clusters that have each velocity.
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
        for &(other, index) in level_with(by_top[rank].0, &by_top[rank + 1..], distance) {
            if by_top[rank].0.is_within(distance, other) {
                close.extend([by_top[rank].1, index]);
            }
        }
    }
    close.sort_unstable();
    close.dedup();
    close
}

/// Returns the bounds of some of the clusters, each with its index, sorted by their tops.
fn sorted_by_top(clusters: &[Cluster], indices: impl IntoIterator<Item = usize>) -> Vec<(Bounds, usize)> {
    let mut by_top: Vec<_> = indices.into_iter().map(|index| (clusters[index].bounds(), index)).collect();
    by_top.sort_unstable_by_key(|(bounds, _)| bounds.first.y);
    by_top
}

/// Returns those of some `later` bounds, which are sorted by their tops, that start at most `distance` below others.
fn level_with(
    bounds: Bounds,
    later: &[(Bounds, usize)],
    distance: i64,
) -> impl Iterator<Item = &(Bounds, usize)> {
    later.iter().take_while(move |(other, _)| other.first.y <= bounds.last.y + distance)
}

/// Joins each changing cluster with those near it. A spaceship is taken in only from close by, or a gun would swallow its stream.
fn around_changing(
    clusters: &[Cluster],
    distance: i64,
    distance_for_ships: i64,
    control: &Control,
) -> Result<Groups> {
    let by_top = sorted_by_top(clusters, 0..clusters.len());
    let changing: Vec<_> =
        by_top.iter().copied().filter(|(_, index)| clusters[*index].is_changing()).collect();
    let mut changing_passed = 0;
    let mut groups = Groups::new(clusters.len());
    for (rank, &(bounds, a)) in by_top.iter().enumerate() {
        control.check()?;
        // A long trail has thousands of clusters side by side, which need not be compared with each other.
        let is_changing = clusters[a].is_changing();
        changing_passed += usize::from(is_changing);
        let later = if is_changing { &by_top[rank + 1..] } else { &changing[changing_passed..] };
        for &(other, b) in level_with(bounds, later, distance) {
            let pair = [&clusters[a], &clusters[b]];
            let has_ship = pair.iter().any(|cluster| cluster.shape.heading != Heading::STILL);
            if bounds.is_within(if has_ship { distance_for_ships } else { distance }, other) {
                groups.join(a, b);
            }
        }
    }
    Ok(groups)
}
