//! Recognising a *producer*: a gun, a puffer or a rake. Other programs call it an engine.
//!
//! Its *core* is the cells that are changing, and its *window* is their bounds with a margin. That is run alone with its
//! surroundings, until the cells in the window come back, perhaps moved. Whatever the surroundings gain in a period is what it
//! makes. All that it has made is its *trail*, which a census leaves out.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use num_integer::Integer;

use super::cache::{Cluster, Heading, LONGEST_PERIOD, ObjectCache, ProducerKind, Shape, Species};
use super::cells::{moved, without};
use super::groups::{Groups, grouped};
use super::growth::{PERIODS_FOR_A_CODE, growth_code, name_of_growth};
use super::stepper::ListStepper;
use super::survey::{Effort, has_settled, survey};
use crate::control::Control;
use crate::error::Result;
use crate::geom::{Bounds, Cell};

/// In cells: a window's margin, and how far its surroundings go. Changing clusters that are further apart than that
/// belong to different producers.
const MARGIN: i64 = 8;
const SURROUNDINGS: i64 = 128;
/// A producer is run until it has had this many cells, over all its generations.
const MOST_WORK: usize = 1 << 24;
/// A pattern with more changing clusters than this is chaos.
const MOST_CHANGING: usize = 2000;

pub struct Producer {
    pub species: Arc<Species>,
    pub products: Products,
    window: Bounds,
    bystanders: Vec<Cluster>,
    /// Its surroundings some periods later, moved back by as far as it has gone. All that it makes is there again.
    later: Vec<Cell>,
}

/// With how many of each are made in a period.
pub type Products = Vec<(Arc<Species>, usize)>;

/// The cells of a producer's surroundings, as they run alone.
struct Trial<'a> {
    stepper: &'a ListStepper,
    cells: Vec<Cell>,
    populations: Vec<i64>,
    work: usize,
}

impl Trial<'_> {
    fn generation(&self) -> usize {
        self.populations.len()
    }

    /// Returns false if that takes too long, or everything dies.
    fn run_to(&mut self, generation: usize, control: &Control) -> Result<bool> {
        while self.generation() < generation {
            control.check()?;
            self.work += self.cells.len() * self.stepper.cost();
            if self.work > MOST_WORK || self.cells.is_empty() {
                return Ok(false);
            }
            self.populations.push(self.cells.len() as i64);
            self.cells = self.stepper.step(&self.cells);
        }
        Ok(true)
    }

    fn has_in(&self, window: Bounds, contents: &[Cell], shift: Cell) -> bool {
        let window = window.moved(shift);
        self.cells.iter().copied().filter(|cell| window.contains(*cell)).eq(moved(contents, shift))
    }

    /// How far the contents of a window have moved, if they are back. `core` is the part that is quickest to rule out.
    fn shift_of(&self, window: Bounds, contents: &[Cell], core: &[Cell]) -> Option<Cell> {
        let furthest = self.generation() as i64 * self.stepper.radius();
        let shifts = self.cells.iter().map(|&cell| cell - core[0]);
        shifts.filter(|shift| shift.x.abs().max(shift.y.abs()) <= furthest).find(|&shift| {
            moved(core, shift).all(|cell| self.cells.binary_search(&cell).is_ok())
                && self.has_in(window, contents, shift)
        })
    }
}

fn cells_of<'a>(clusters: impl IntoIterator<Item = &'a Cluster>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = clusters.into_iter().flat_map(Cluster::cells).collect();
    cells.sort_unstable();
    cells
}

/// Without any part of what touches the window.
fn cells_outside(cells: &[Cell], window: Bounds) -> Vec<Cell> {
    let pieces =
        grouped(cells, 1).into_iter().filter(|piece| !piece.iter().any(|cell| window.contains(*cell)));
    let mut outside: Vec<Cell> = pieces.flatten().collect();
    outside.sort_unstable();
    outside
}

/// The clusters without the objects whose first cells are at some places.
fn without_objects(cache: &mut ObjectCache, clusters: &[Cluster], places: &AHashSet<Cell>) -> Vec<Cluster> {
    let mut kept = Vec::new();
    for cluster in clusters {
        let objects = cluster.objects().filter(|(_, at)| !places.contains(at));
        let mut cells: Vec<Cell> = objects.flat_map(|(species, at)| moved(&species.cells, at)).collect();
        cells.sort_unstable();
        if !cells.is_empty() {
            kept.push(cache.cluster(cells));
        }
    }
    kept
}

/// A close trail is part of the changing cluster that leaves it. This leaves out the cells that soon come back.
fn core_of(stepper: &ListStepper, changing: &[Cell], surroundings: &[Cell]) -> Vec<Cell> {
    /// The periods of common ash divide this.
    const ASH_PERIOD: usize = 12;
    let later = (0..ASH_PERIOD).fold(surroundings.to_vec(), |cells, _| stepper.step(&cells));
    let core = without(changing, &later);
    if core.is_empty() { changing.to_vec() } else { core }
}

/// The objects that `after` has more of than `before`, with how many more.
fn gains(cache: &mut ObjectCache, before: &[Cell], after: &[Cell], control: &Control) -> Result<Products> {
    let mut gains = BTreeMap::new();
    for (cells, sign) in [(before, -1), (after, 1)] {
        for cluster in survey(cache, cells, Effort::Last, control)?.clusters {
            for (species, _) in cluster.objects() {
                gains.entry(species.apgcode.clone()).or_insert((species.clone(), 0isize)).1 += sign;
            }
        }
    }
    Ok(gains
        .into_values()
        .filter(|(_, gain)| *gain > 0)
        .map(|(species, gain)| (species, gain.unsigned_abs()))
        .collect())
}

fn period_with(period: usize, products: &Products) -> usize {
    products.iter().fold(period, |whole, (species, _)| whole.lcm(&species.period))
}

impl Producer {
    /// After so many generations, it and all that it makes are in the same phases.
    pub fn whole_period(&self) -> usize {
        period_with(self.species.period, &self.products)
    }

    /// The one that all of a pattern's changing clusters make up.
    pub fn of_whole(
        cache: &mut ObjectCache,
        clusters: &[Cluster],
        control: &Control,
    ) -> Result<Option<Self>> {
        let changing = cells_of(clusters.iter().filter(|cluster| cluster.is_changing()));
        match Self::among(cache, &changing, clusters, control)? {
            // A gun may have parts that are still for now, and far from those that are changing.
            None => Self::find(cache, &changing, cells_of(clusters), control),
            found => Ok(found),
        }
    }

    fn among(
        cache: &mut ObjectCache,
        changing: &[Cell],
        clusters: &[Cluster],
        control: &Control,
    ) -> Result<Option<Self>> {
        let bounds = Bounds::of(changing);
        let belongs = |cluster: &&Cluster| match cluster.is_changing() {
            true => changing.binary_search(&cluster.origin).is_ok(),
            false => cluster.bounds().is_within(SURROUNDINGS, bounds),
        };
        let surroundings = cells_of(clusters.iter().filter(belongs));
        let Some(first) = Self::find(cache, changing, surroundings.clone(), control)? else {
            return Ok(None);
        };
        let bystanders = first.bystanders_among(cache, &surroundings, control)?;
        if bystanders.is_empty() {
            return Ok(Some(first));
        }
        let left_out = cells_of(&bystanders);
        let second =
            Self::find(cache, &without(changing, &left_out), without(&surroundings, &left_out), control)?;
        Ok(Some(second.map_or(first, |second| Self { bystanders, ..second })))
    }

    /// The still lifes and oscillators near a gun that make no difference to it. What moves leaves such things behind.
    fn bystanders_among(
        &self,
        cache: &mut ObjectCache,
        cells: &[Cell],
        control: &Control,
    ) -> Result<Vec<Cluster>> {
        let pieces = grouped(cells, 2 * cache.stepper.radius());
        let work = pieces.len() * cells.len() * self.species.period * cache.stepper.cost();
        if self.species.shift != Cell::default() || work > MOST_WORK {
            return Ok(Vec::new());
        }
        let stepper = cache.stepper.clone();
        let after_a_period =
            |cells: &[Cell]| (0..self.species.period).fold(cells.to_vec(), |cells, _| stepper.step(&cells));
        let all_later = after_a_period(cells);
        let mut bystanders = Vec::new();
        for piece in pieces {
            control.check()?;
            let cluster = cache.cluster(piece.clone());
            let stays = !cluster.is_changing() && cluster.shape.heading == Heading::STILL;
            if stays
                && after_a_period(&without(cells, &piece)) == without(&all_later, &after_a_period(&piece))
            {
                bystanders.push(cluster);
            }
        }
        Ok(bystanders)
    }

    fn find(
        cache: &mut ObjectCache,
        changing: &[Cell],
        surroundings: Vec<Cell>,
        control: &Control,
    ) -> Result<Option<Self>> {
        if changing.is_empty() || !cache.walls.is_empty() || cache.decay.is_some() {
            return Ok(None);
        }
        let core = &core_of(&cache.stepper, changing, &surroundings);
        let window = Bounds::of(core).grown(MARGIN);
        let contents: Vec<Cell> =
            surroundings.iter().copied().filter(|cell| window.contains(*cell)).collect();
        let stepper = cache.stepper.clone();
        let mut trial = Trial { stepper: &stepper, cells: surroundings, populations: Vec::new(), work: 0 };
        let shift = loop {
            if trial.generation() == LONGEST_PERIOD || !trial.run_to(trial.generation() + 1, control)? {
                return Ok(None);
            }
            if let Some(shift) = trial.shift_of(window, &contents, core) {
                break shift;
            }
        };
        let period = trial.generation();
        let after_one = cells_outside(&trial.cells, window.moved(shift));
        if !trial.run_to(2 * period, control)? || !trial.has_in(window, &contents, shift * 2) {
            return Ok(None);
        }
        let after_two = cells_outside(&trial.cells, window.moved(shift * 2));
        let products = gains(cache, &after_one, &after_two, control)?;
        let whole_period = period_with(period, &products);
        if products.is_empty() || !trial.run_to(PERIODS_FOR_A_CODE * whole_period, control)? {
            return Ok(None);
        }
        let whole_shift = shift * (trial.generation() / period) as i64;
        let is_still_there = trial.has_in(window, &contents, whole_shift);
        let Some(code) = growth_code(&trial.populations).filter(|_| is_still_there) else { return Ok(None) };

        let kind = match products.iter().all(|(species, _)| species.shift != Cell::default()) {
            _ if shift == Cell::default() => ProducerKind::Gun,
            true => ProducerKind::Rake,
            false => ProducerKind::Puffer,
        };
        let name = name_of_growth(&code);
        let species = Species {
            apgcode: code.into(),
            name,
            period,
            shift,
            cells: contents,
            producer: Some(kind),
            lead: None,
        };
        let later = moved(&trial.cells, -whole_shift).collect();
        Ok(Some(Self { species: Arc::new(species), products, window, bystanders: Vec::new(), later }))
    }

    /// The places of the objects that it has made. They lie in unbroken rows of copies, and the newest of each row is
    /// near the window and will be made again.
    fn trail_among(&self, objects: &AHashMap<Cell, Arc<Species>>) -> AHashSet<Cell> {
        let mut trail = AHashSet::new();
        for (&newest, species) in objects {
            let whole_period = self.species.period.lcm(&species.period);
            let shift_of = |species: &Species| species.shift * (whole_period / species.period) as i64;
            let spacing = shift_of(species) - shift_of(&self.species);
            let has_copy = |at: &Cell| objects.get(at).is_some_and(|other| other.cells == species.cells);
            let widest_gap = spacing.x.abs().max(spacing.y.abs()) + MARGIN;
            let starts_a_row = !has_copy(&(newest - spacing))
                && self.window.is_within(widest_gap, Bounds::of(&species.cells).moved(newest))
                && moved(&species.cells, newest).all(|cell| self.later.binary_search(&cell).is_ok());
            if starts_a_row {
                trail.extend(
                    std::iter::successors(Some(newest), |&at| Some(at + spacing)).take_while(has_copy),
                );
            }
        }
        trail
    }

    /// What it is leaving behind, though that is still in one cluster with it.
    fn left_behind(
        &self,
        cache: &mut ObjectCache,
        clusters: &[Cluster],
        control: &Control,
    ) -> Result<Vec<Cluster>> {
        if self.species.shift == Cell::default() {
            return Ok(Vec::new());
        }
        let cells = cells_of(clusters.iter().filter(|cluster| self.touches(cluster)));
        let mut found = survey(cache, &cells_outside(&cells, self.window), Effort::Last, control)?.clusters;
        let heading = Heading::new(self.species.shift, self.species.period);
        found.retain(|cluster| !cluster.is_changing() && cluster.shape.heading != heading);
        Ok(found)
    }

    fn touches(&self, cluster: &Cluster) -> bool {
        self.window.is_within(0, cluster.bounds())
    }

    /// One object, in place of all that it has made.
    fn as_cluster(&self) -> Cluster {
        let Species { cells, shift, period, .. } = &*self.species;
        let origin = cells[0];
        let cells: Vec<Cell> = moved(cells, -origin).collect();
        let species = Species { cells: cells.clone(), ..Species::clone(&self.species) };
        let shape = Shape {
            heading: Heading::new(*shift, *period),
            bounds: Bounds::of(&cells),
            envelope: cells.clone(),
            cells,
            objects: vec![(Arc::new(species), Cell::default())],
        };
        Cluster { origin, shape: Rc::new(shape) }
    }
}

/// The cells of each group of changing clusters that are within a distance of each other.
fn sites_of(changing: &[&Cluster], distance: i64) -> Vec<Vec<Cell>> {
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

/// The clusters with each producer as one object and without its trail, if nothing else will ever happen.
pub fn with_producers(
    cache: &mut ObjectCache,
    clusters: &[Cluster],
    control: &Control,
) -> Result<Option<Vec<Cluster>>> {
    let changing: Vec<&Cluster> = clusters.iter().filter(|cluster| cluster.is_changing()).collect();
    if !(1..=MOST_CHANGING).contains(&changing.len()) {
        return Ok(None);
    }
    // Each may be a producer by itself, or a part of one.
    let [apart, together] = [0, SURROUNDINGS].map(|distance| sites_of(&changing, distance));
    match as_producers(cache, &apart, clusters, control)? {
        None if together.len() < apart.len() => as_producers(cache, &together, clusters, control),
        found => Ok(found),
    }
}

fn as_producers(
    cache: &mut ObjectCache,
    sites: &[Vec<Cell>],
    clusters: &[Cluster],
    control: &Control,
) -> Result<Option<Vec<Cluster>>> {
    let mut producers = Vec::new();
    for cells in sites {
        let Some(producer) = Producer::among(cache, cells, clusters, control)? else { return Ok(None) };
        producers.push(producer);
    }
    let is_in_a_window = |cluster: &Cluster| producers.iter().any(|producer| producer.touches(cluster));
    let mut others: Vec<Cluster> =
        clusters.iter().filter(|cluster| !is_in_a_window(cluster)).cloned().collect();
    if !has_settled(cache, &others) {
        return Ok(None);
    }
    for producer in &producers {
        others.extend(producer.left_behind(cache, clusters, control)?);
    }
    let objects =
        others.iter().flat_map(Cluster::objects).map(|(species, at)| (at, species.clone())).collect();
    let mut trails = AHashSet::new();
    for producer in &producers {
        let trail = producer.trail_among(&objects);
        let mut foreign = without_objects(cache, &others, &trail);
        foreign.push(producer.as_cluster());
        if !has_settled(cache, &foreign) {
            return Ok(None);
        }
        trails.extend(trail);
    }
    let mut others = without_objects(cache, &others, &trails);
    let mut listed: AHashSet<Cell> = others.iter().flat_map(Cluster::cells).collect();
    let bystanders = producers.iter().flat_map(|producer| &producer.bystanders);
    others.extend(bystanders.filter(|cluster| listed.insert(cluster.origin)).cloned());
    others.extend(producers.iter().map(Producer::as_cluster));
    Ok(has_settled(cache, &others).then_some(others))
}
