//! Finding the producers in a pattern, and proving that nothing else will ever happen in it.
//!
//! Changing clusters that lie together are a *site*, and each site must turn out to be a producer. All that a producer has
//! already made is its *trail*, which a census leaves out. Nothing else may ever meet its core or its endless streams.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use num_integer::Integer;

use super::cache::{Cluster, LONGEST_PERIOD};
use super::groups::Groups;
use super::list::CellList;
use super::producer::{Producer, Run};
use super::species::Species;
use super::survey::{Effort, Surveyor};
use super::trajectory::{Heading, Trajectory};
use crate::error::Result;
use crate::geom::{Bounds, Cell};

/// A core is the changing cells and all that lies within a margin of them. These margins are tried in turn, since a
/// part of a producer may be at rest just now, and a wide margin may take in things that do not belong to it.
const MARGINS: [i64; 4] = [3, 8, 32, SURROUNDINGS];
/// Changing clusters that are within this many cells of each other are also tried as one site.
const SURROUNDINGS: i64 = 128;
/// A pattern with more changing clusters than this is taken to be chaos.
const MOST_CHANGING: usize = 2000;
/// The periods of common ash divide this.
const ASH_PERIOD: usize = 12;

/// A pattern in which only producers go on.
pub struct Steady {
    pub producers: Vec<Producer>,
    /// Each producer as one object, and all the other objects that are not in a trail.
    pub clusters: Vec<Cluster>,
}

fn cells_of<'a>(clusters: impl IntoIterator<Item = &'a Cluster>) -> CellList {
    CellList::union(clusters.into_iter().map(Cluster::cells))
}

/// Returns the cells of each group of clusters that are within a distance of each other.
fn sites_of(changing: &[&Cluster], distance: i64) -> Vec<CellList> {
    let mut groups = Groups::new(changing.len());
    for (a, cluster) in changing.iter().enumerate() {
        for (b, other) in changing[..a].iter().enumerate() {
            if cluster.bounds().is_within(distance, other.bounds()) {
                groups.join(a, b);
            }
        }
    }
    groups.gather(changing.iter().copied()).into_iter().map(cells_of).collect()
}

impl Surveyor<'_> {
    /// Returns the producers of a pattern and what else it has, if it can be proved that nothing else will ever happen.
    pub fn steady(&mut self, clusters: &[Cluster]) -> Result<Option<Steady>> {
        let changing: Vec<&Cluster> = clusters.iter().filter(|cluster| cluster.is_changing()).collect();
        if !(1..=MOST_CHANGING).contains(&changing.len()) {
            return Ok(None);
        }
        // Each changing cluster may be a producer by itself, or a part of a larger one.
        let mut divisions = vec![sites_of(&changing, 0), sites_of(&changing, SURROUNDINGS)];
        divisions.push(vec![cells_of(changing)]);
        divisions.dedup_by_key(|sites| sites.len());
        for sites in divisions {
            let mut producers = Vec::new();
            for site in &sites {
                let Some(producer) = self.producer_at(site, clusters, sites.len() == 1)? else { break };
                producers.push(producer);
            }
            if producers.len() == sites.len() {
                return self.undisturbed(producers, clusters);
            }
        }
        Ok(None)
    }

    /// Returns the one producer that all of a pattern's changing clusters make up. Something may yet disturb it.
    pub fn only_producer(&mut self, clusters: &[Cluster]) -> Result<Option<Producer>> {
        let site = cells_of(clusters.iter().filter(|cluster| cluster.is_changing()));
        self.producer_at(&site, clusters, true)
    }

    /// Looks for the producer that a site belongs to. The only site of a pattern may have parts at any distance.
    fn producer_at(
        &mut self,
        site: &CellList,
        clusters: &[Cluster],
        is_only_site: bool,
    ) -> Result<Option<Producer>> {
        if site.is_empty() || !self.walls.is_empty() {
            return Ok(None);
        }
        let others = clusters.iter().filter(|cluster| !cluster.is_changing());
        let near: Vec<&Cluster> = others
            .clone()
            .filter(|cluster| cluster.bounds().is_within(SURROUNDINGS, site.bounds()))
            .collect();
        if let Some(producer) = self.producer_among(site, &near)? {
            return Ok(Some(producer));
        }
        let all: Vec<&Cluster> = others.collect();
        if is_only_site && all.len() > near.len() { self.producer_among(site, &all) } else { Ok(None) }
    }

    fn producer_among(&mut self, site: &CellList, others: &[&Cluster]) -> Result<Option<Producer>> {
        let stepper = &self.cache.stepper;
        let surroundings = CellList::union([site, &cells_of(others.iter().copied())]);
        // A close trail is part of the changing cluster that leaves it. Unlike the rest, its cells soon come back.
        let restless = site.without(&stepper.advance(&surroundings, ASH_PERIOD));
        let restless = if restless.is_empty() { site } else { &restless };

        // One run of all the surroundings rules out chaos, and tells the period and the heading.
        let window = restless.bounds().grown(MARGINS[0]);
        let in_window = surroundings.filtered(|cell| window.contains(cell));
        let mut run = Run::new(stepper, surroundings);
        let Some(shift) = run.until_back(&in_window, restless, LONGEST_PERIOD, self.control)? else {
            return Ok(None);
        };
        let windows = MARGINS.map(|margin| (restless.bounds().grown(margin), run.generation));

        // A large machine has spaceships that fly between its parts, and may have a longer period than some of them.
        let heading = Heading::new(shift, run.generation);
        let all: Vec<Cluster> = others.iter().copied().cloned().collect();
        let is_part = all.iter().zip(self.on_course_to_meet(&all));
        let parts = is_part.filter(|(cluster, will_meet)| *will_meet || cluster.shape.heading == heading);
        let machine = parts.map(|(cluster, _)| cluster.bounds()).fold(window, Bounds::union);

        let mut tried = Vec::new();
        for (window, longest_period) in windows.into_iter().chain([(machine, LONGEST_PERIOD)]) {
            let attempt = (self.core_in(window, site, others)?, longest_period);
            if tried.contains(&attempt) {
                continue;
            }
            if let Some(producer) = self.producer_of(&attempt.0, restless, longest_period)? {
                return self.without_bystanders(producer, restless).map(Some);
            }
            tried.push(attempt);
        }
        Ok(None)
    }

    /// Returns the cells of a site and of the objects that reach into a window, less any whole objects outside it.
    fn core_in(&mut self, window: Bounds, site: &CellList, others: &[&Cluster]) -> Result<CellList> {
        let reaches_in = |cells: &CellList| cells.iter().any(|cell| window.contains(*cell));
        let outside = CellList::union(site.groups(1).into_iter().filter(|piece| !reaches_in(piece)));
        let outside = self.survey(&outside, Effort::Last)?.clusters;
        let free = cells_of(outside.iter().filter(|cluster| !cluster.is_changing()));
        let near = others.iter().filter(|cluster| cluster.bounds().is_within(0, window));
        let objects = near.flat_map(|cluster| cluster.objects()).map(|(species, at)| species.cells.moved(at));
        Ok(CellList::union(objects.filter(reaches_in).chain([site.without(&free)])))
    }

    fn producer_of(
        &mut self,
        core: &CellList,
        restless: &CellList,
        longest_period: usize,
    ) -> Result<Option<Producer>> {
        let mut run = Run::new(&self.cache.stepper, core.clone());
        match run.until_back(core, restless, longest_period, self.control)? {
            Some(shift) => Producer::prove(self.cache, core, &run, shift, self.control),
            None => Ok(None),
        }
    }

    /// Takes out of a core the objects that never come near what makes its products. They may have made its period seem longer.
    fn without_bystanders(&mut self, producer: Producer, restless: &CellList) -> Result<Producer> {
        let distance = self.cache.stepper.safe_distance() - i64::from(!producer.species.moves());
        let groups = producer.envelope.groups(distance);
        let made = cells_of(&producer.newest);
        let at_work = CellList::union(groups.iter().filter(|group| group.iter().any(|cell| made.has(*cell))));
        let core = producer.core.filtered(|cell| at_work.has(cell));
        let restless = restless.filtered(|cell| core.has(cell));
        if core == producer.core || restless.is_empty() {
            return Ok(producer);
        }
        Ok(self.producer_of(&core, &restless, producer.species.period)?.unwrap_or(producer))
    }

    /// Proves that neither the producers nor the other objects of a pattern will ever meet.
    fn undisturbed(&mut self, producers: Vec<Producer>, clusters: &[Cluster]) -> Result<Option<Steady>> {
        let cores = CellList::union(producers.iter().map(|producer| &producer.core));
        let (touched, mut others): (Vec<Cluster>, Vec<Cluster>) =
            clusters.iter().cloned().partition(|cluster| cluster.cells().iter().any(|cell| cores.has(*cell)));
        others.extend(self.survey(&cells_of(&touched).without(&cores), Effort::Last)?.clusters);
        if !self.has_settled(&others) {
            return Ok(None);
        }
        let objects = others.iter().flat_map(Cluster::objects).map(|(species, at)| (at, species)).collect();
        let mut trails = AHashSet::new();
        for (number, producer) in producers.iter().enumerate() {
            self.control.check()?;
            let trail = self.trail_of(producer, &objects);
            let foreign = self.objects_but(&others, &trail);
            let meets_object = |cluster: &Cluster| {
                self.may_disturb(producer, &cluster.trajectory(), || {
                    cluster.shape.envelope.moved(cluster.origin)
                })
            };
            let meets_producer = |other: &Producer| {
                self.may_disturb(producer, &other.trajectory(), || other.envelope.clone())
                    || other.streams().any(|stream| self.may_disturb(producer, &stream, CellList::default))
            };
            if foreign.iter().any(meets_object) || producers[..number].iter().any(meets_producer) {
                return Ok(None);
            }
            trails.extend(trail);
        }
        let mut clusters = self.objects_but(&others, &trails);
        clusters.extend(
            producers.iter().map(|producer| Cluster::of_species(&producer.species, producer.core[0])),
        );
        Ok(Some(Steady { producers, clusters }))
    }

    /// Returns the clusters without the objects whose first cells are at some places.
    fn objects_but(&mut self, clusters: &[Cluster], places: &AHashSet<Cell>) -> Vec<Cluster> {
        let mut kept = Vec::new();
        for cluster in clusters {
            if cluster.objects().all(|(_, at)| !places.contains(&at)) {
                kept.push(cluster.clone());
            } else {
                let objects = cluster.objects().filter(|(_, at)| !places.contains(at));
                kept.extend(objects.map(|(species, at)| self.cache.cluster(species.cells.moved(at))));
            }
        }
        kept
    }

    /// Whether something may ever meet a producer or its streams. If it keeps pace with the core, its `envelope` decides.
    fn may_disturb(&self, producer: &Producer, other: &Trajectory, envelope: impl Fn() -> CellList) -> bool {
        let distance = self.cache.stepper.safe_distance();
        let core = producer.trajectory();
        let keeps_pace = other.emitter.is_none() && other.heading == core.heading;
        let comes_near = || {
            let distance = distance - i64::from(core.heading == Heading::STILL);
            let is_near = |cell: &Cell| {
                Bounds::of(&[*cell]).grown(distance).cells().any(|at| producer.envelope.has(at))
            };
            envelope().iter().any(is_near)
        };
        producer.streams().any(|stream| stream.may_meet(other, distance))
            || core.may_meet(other, distance) && (!keeps_pace || comes_near())
    }

    /// Returns the places of the objects that are just where a producer would have left its earlier products.
    fn trail_of(&mut self, producer: &Producer, objects: &AHashMap<Cell, &Arc<Species>>) -> AHashSet<Cell> {
        let mut trail = AHashSet::new();
        for (species, at) in producer.newest.iter().flat_map(Cluster::objects) {
            // The copies of a product that are in one phase lie in a row.
            let rows = species.period / species.period.gcd(&producer.species.period);
            let aged = |cells: &CellList| Some(producer.aged(&self.cache.stepper, cells));
            let firsts: Vec<CellList> =
                std::iter::successors(Some(species.cells.moved(at)), aged).take(rows + 1).collect();
            let spacing = firsts[rows][0] - firsts[0][0];
            for first in &firsts[..rows] {
                let shape = first.at_origin();
                let is_there = |at: &Cell| objects.get(at).is_some_and(|other| other.cells == shape);
                trail.extend(
                    std::iter::successors(Some(first[0]), |&at| Some(at + spacing)).take_while(is_there),
                );
            }
        }
        trail
    }
}
