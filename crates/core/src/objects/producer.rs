//! Proving that some cells are a *producer*: a gun, a puffer or a rake. Other programs call it an engine.
//!
//! The cells, its *core*, are run alone until all of them are back, perhaps moved. Whatever else there is then is one
//! period's *products*. The run goes on until the first products are clear of all that the core ever covers, and must be
//! exactly the core and each period's products, undisturbed. Beyond that, their trajectories show that they never meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_integer::Integer;

use super::cache::{Cluster, ObjectCache};
use super::cycle::{FEWEST_PERIODS, travelled};
use super::growth::{growth_code, name_of_growth};
use super::list::CellList;
use super::species::{ProducerKind, Species};
use super::stepper::ListStepper;
use super::survey::{Effort, Surveyor};
use super::trajectory::{Emitter, Heading, Trajectory};
use super::walls::Walls;
use crate::control::Control;
use crate::error::Result;
use crate::geom::Cell;

/// A run is given up when it has had this many cells over all its generations without coming back. That takes about
/// half a second, and is enough for Golly's gun of 2c/5 spaceships.
const MOST_WORK_FOR_A_PERIOD: usize = 1 << 23;
/// A run that has come back may go on until it has had this many cells.
const MOST_WORK: usize = 1 << 25;
/// A producer and its products must be back in the same phases within this many generations.
const LONGEST_WHOLE_PERIOD: usize = 1 << 16;

/// Each kind of object that a producer makes, with how many it makes in a period.
pub type Products = Vec<(Arc<Species>, usize)>;

/// Some cells that are running alone.
#[derive(Clone)]
pub(super) struct Run {
    stepper: ListStepper,
    pub cells: CellList,
    pub generation: usize,
    work: usize,
}

impl Run {
    pub fn new(stepper: &ListStepper, cells: CellList) -> Self {
        Self { stepper: stepper.clone(), cells, generation: 0, work: 0 }
    }

    /// Goes on by some generations. Returns false if that takes too long, or everything dies.
    fn advance(&mut self, generations: usize, control: &Control) -> Result<bool> {
        for _ in 0..generations {
            control.check()?;
            self.work += self.cells.len() * self.stepper.cost();
            if self.work > MOST_WORK || self.cells.is_empty() {
                return Ok(false);
            }
            self.cells = self.stepper.step(&self.cells);
            self.generation += 1;
        }
        Ok(true)
    }

    /// Goes on until all the cells of `wanted` are there, no later than `last_generation`, and returns how far they
    /// have moved. `unusual` is a part of them that is quick to rule out.
    pub fn until_back(
        &mut self,
        wanted: &CellList,
        unusual: &CellList,
        last_generation: usize,
        control: &Control,
    ) -> Result<Option<Cell>> {
        while self.generation < last_generation
            && self.work < MOST_WORK_FOR_A_PERIOD
            && self.advance(1, control)?
        {
            let furthest = self.generation as i64 * self.stepper.radius();
            // The shifts are tried in reading order, so a few cells can each be looked for with a cursor that only moves on.
            let mut probes = [1, 2, 3, 4].map(|quarter| (unusual[(unusual.len() - 1) * quarter / 4], 0));
            let is_back = |&shift: &Cell| {
                let has_probe = |(probe, cursor): &mut (Cell, usize)| {
                    while self.cells.get(*cursor).is_some_and(|cell| *cell < *probe + shift) {
                        *cursor += 1;
                    }
                    self.cells.get(*cursor) == Some(&(*probe + shift))
                };
                shift.x.abs().max(shift.y.abs()) <= furthest
                    && probes.iter_mut().all(has_probe)
                    && self.cells.has_all(unusual, shift)
                    && self.cells.has_all(wanted, shift)
            };
            if let Some(shift) = self.cells.iter().map(|&cell| cell - unusual[0]).find(is_back) {
                return Ok(Some(shift));
            }
        }
        Ok(None)
    }
}

/// A gun, a puffer or a rake in its place, which has been proved to go on for ever if it is left alone.
pub struct Producer {
    pub species: Arc<Species>,
    pub products: Products,
    pub(super) core: CellList,
    /// Every cell that is alive during one period of the core, as seen by someone who travels with it.
    pub(super) envelope: CellList,
    /// One period's products, where they would be now if they had just been made.
    pub(super) newest: Vec<Cluster>,
}

impl Producer {
    /// Tries to prove that a core is a producer. `run` has taken it on by one period, in which it has moved by `shift`.
    pub(super) fn prove(
        cache: &mut ObjectCache,
        core: &CellList,
        run: &Run,
        shift: Cell,
        control: &Control,
    ) -> Result<Option<Self>> {
        let period = run.generation;
        let made = run.cells.moved(-shift).without(core);
        let survey = Surveyor { cache, walls: &Walls::default(), control }.survey(&made, Effort::Quick)?;
        let products = products_of(&survey.clusters);
        let whole_period = period_with(period, &products);
        if made.is_empty() || !survey.is_settled || whole_period > LONGEST_WHOLE_PERIOD {
            return Ok(None);
        }

        let mut envelope = CellList::default();
        let mut core_populations = Vec::new();
        for (time, cells) in cache.stepper.phases(core).take(period + 1).enumerate() {
            control.check()?;
            envelope = CellList::union([envelope, cells.moved(-travelled(shift, period, time))]);
            core_populations.push(cells.len() as i64);
        }
        let made_period = period_with(1, &products);
        let made_populations: Vec<i64> =
            cache.stepper.phases(&made).take(made_period).map(|cells| cells.len() as i64).collect();
        let population_at = |time: usize| {
            let ages = (period..=time).step_by(period).map(|birth| time - birth);
            core_populations[time % period] + ages.map(|age| made_populations[age % made_period]).sum::<i64>()
        };
        let populations: Vec<i64> = (0..FEWEST_PERIODS * whole_period).map(population_at).collect();
        let Some(code) = growth_code(&populations) else { return Ok(None) };

        let kind = match products.iter().all(|(species, _)| species.moves()) {
            _ if shift == Cell::default() => ProducerKind::Gun,
            true => ProducerKind::Rake,
            false => ProducerKind::Puffer,
        };
        let species = Species {
            name: name_of_growth(&code),
            apgcode: code.into(),
            period,
            shift,
            cells: core.at_origin(),
            producer: Some(kind),
            ..Species::default()
        };
        let producer =
            Self { species: species.into(), products, core: core.clone(), envelope, newest: survey.clusters };
        Ok(producer.goes_on_for_ever(cache, run.clone(), control)?.then_some(producer))
    }

    /// Runs on from the end of the first period, for as long as trajectories cannot tell what will happen.
    fn goes_on_for_ever(&self, cache: &mut ObjectCache, mut run: Run, control: &Control) -> Result<bool> {
        let Species { period, shift, .. } = *self.species;
        let distance = cache.stepper.safe_distance();
        if self.newest.iter().any(|product| product.shape.heading == self.trajectory().heading) {
            return Ok(false);
        }
        let mut expected = run.cells.moved(-shift);
        let mut oldest = self.newest.clone();
        let mut periods_since_clear = 0;
        // Products of one heading keep their places among each other, so one more period shows each beside all its neighbours.
        while periods_since_clear < 2 {
            let aged = oldest.iter().map(|product| self.aged(&cache.stepper, &product.cells()));
            let aged: Vec<CellList> = aged.collect();
            expected = CellList::union(aged.iter().chain([&expected]));
            let periods = (run.generation / period + 1) as i64;
            if !run.advance(period, control)? || run.cells != expected.moved(shift * periods) {
                return Ok(false);
            }
            oldest = aged.into_iter().map(|cells| cache.cluster(cells)).collect();
            let is_clear = |product: &Cluster| !product.trajectory().may_meet(&self.trajectory(), distance);
            periods_since_clear += usize::from(oldest.iter().all(is_clear));
        }
        let may_cross = |old: Trajectory| {
            self.streams().any(|new| new.heading != old.heading && new.may_meet(&old, distance))
        };
        Ok(!oldest.iter().any(|product| may_cross(product.trajectory().repeated_by(self.emitter()))))
    }

    /// Returns a product as it is one period later, seen from the core. Its elder twin is there now.
    pub(super) fn aged(&self, stepper: &ListStepper, product: &CellList) -> CellList {
        stepper.advance(product, self.species.period).moved(-self.species.shift)
    }

    fn emitter(&self) -> Emitter {
        Emitter { shift: self.species.shift, period: self.species.period }
    }

    /// Returns the trajectory of all that the core covers.
    pub(super) fn trajectory(&self) -> Trajectory {
        Trajectory::new(self.envelope.bounds(), Heading::new(self.species.shift, self.species.period))
    }

    /// Returns the trajectories of all that it is going to make.
    pub(super) fn streams(&self) -> impl Iterator<Item = Trajectory> {
        self.newest.iter().map(|product| product.trajectory().repeated_by(self.emitter()))
    }

    /// After this many generations, it and all that it makes are in the same phases again.
    pub fn whole_period(&self) -> usize {
        period_with(self.species.period, &self.products)
    }
}

fn period_with(period: usize, products: &Products) -> usize {
    // A period that has passed the limit is not made any longer, so that it cannot overflow.
    let with = |whole: usize, (species, _): &(Arc<Species>, usize)| {
        if whole > LONGEST_WHOLE_PERIOD { whole } else { whole.lcm(&species.period) }
    };
    products.iter().fold(period, with)
}

fn products_of(clusters: &[Cluster]) -> Products {
    let mut by_code = BTreeMap::new();
    for (species, _) in clusters.iter().flat_map(Cluster::objects) {
        by_code.entry(&species.apgcode).or_insert((Arc::clone(species), 0)).1 += 1;
    }
    by_code.into_values().collect()
}
