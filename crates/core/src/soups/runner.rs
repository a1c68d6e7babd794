//! Running one soup after another, each until it has settled.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::recipe::Recipe;
use super::tiles::SoupTiles;
use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{Cell, Point};
use crate::kernel::{Isa, SLAB_GENERATIONS};
use crate::objects::{
    CellList, Cluster, Effort, LONGEST_PERIOD, ObjectCache, Survey, Surveyor, Walls, least_period, plane_of,
};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::Store;

/// A soup is given this many generations to settle.
const MOST_GENERATIONS: usize = 1 << 16;
/// A soup has exploded when it has this many cells, besides twice its own area.
const EXPLODED_POPULATION: u64 = 1 << 15;
/// A soup has also exploded when it has taken this many passes over a slab for each cell that it may have.
const WORK_FOR_A_CELL: u64 = 128;
/// The period of ash usually divides this many passes. A *pass* advances a soup by `SLAB_GENERATIONS`.
const USUAL_PERIOD: usize = 3;
/// A soup is surveyed when its population has had the usual period for this many passes.
const STEADY_PASSES: usize = 10;
/// Other periods are first looked for after this many passes.
const FIRST_LONG_LOOK: usize = 256;
/// A period, with or without growth, must fit this many times in the passes that are looked at.
const FEWEST_PERIODS: usize = 2;
/// After a look or a survey that fails, the next waits until the soup is older by one part in this many.
const WAITING_SHARE: usize = 8;
/// Producers are first looked for after this many passes.
const FIRST_PRODUCER_LOOK: usize = 512;
/// After a look for producers, the next waits until the soup is older by one part in this many.
const PRODUCER_WAITING_SHARE: usize = 4;
pub enum Fate {
    /// The soup has settled except for guns, puffers or rakes.
    Growing(Vec<Cluster>),
    /// The soup has settled. `lifespan` is the generation from which its population repeats, rounded to a pass.
    Settled {
        clusters: Vec<Cluster>,
        lifespan: u64,
    },
    Unsettled,
    Exploded,
}

/// A running soup's cells, in the form that suits its rule.
enum SoupCells {
    SoupTiles(Box<SoupTiles>),
    /// A tree is used for a rule of a longer range, or with dying cells.
    Tree {
        engine: Box<Engine>,
        pattern: Pattern,
    },
}

impl SoupCells {
    fn load(&mut self, cells: impl Iterator<Item = Cell>, control: &Control) -> Result<()> {
        match self {
            Self::SoupTiles(tiles) => tiles.load(cells),
            Self::Tree { pattern, .. } => {
                let cells: Vec<Cell> = cells.collect();
                *pattern = Arc::clone(pattern.plane.store()).build(control, |builder| {
                    let plane = plane_of(builder, cells.iter().copied(), &Point::default())?;
                    pattern.with_plane(builder, plane)
                })?;
            }
        }
        Ok(())
    }

    /// Makes one pass, and returns about how many slabs' worth of work it was.
    fn pass(&mut self, control: &Control) -> Result<u64> {
        match self {
            Self::SoupTiles(tiles) => Ok(tiles.pass() as u64),
            Self::Tree { engine, pattern } => {
                *pattern =
                    engine.advance(pattern, &BigUint::from(SLAB_GENERATIONS), Stage::silent(control))?;
                Ok(self.population())
            }
        }
    }

    fn population(&self) -> u64 {
        match self {
            Self::SoupTiles(tiles) => tiles.population(),
            Self::Tree { pattern, .. } => pattern.plane.population().to_u64().unwrap_or(u64::MAX),
        }
    }

    fn list(&self) -> CellList {
        match self {
            Self::SoupTiles(tiles) => tiles.cells(),
            Self::Tree { pattern, .. } => {
                let Some(bounds) = pattern.plane.bounds() else { return CellList::default() };
                CellList::live_in(pattern, &bounds)
            }
        }
    }
}

/// Watches the population, to tell when a survey is likely to succeed.
#[derive(Default)]
struct PopulationWatch {
    /// The population after each pass.
    populations: Vec<u64>,
    steady_passes: usize,
    next_long_look: usize,
    next_survey: usize,
    next_producer_look: usize,
}

impl PopulationWatch {
    fn restart(&mut self) {
        self.populations.clear();
        self.steady_passes = 0;
        self.next_long_look = FIRST_LONG_LOOK;
        self.next_survey = 0;
        self.next_producer_look = FIRST_PRODUCER_LOOK;
    }

    /// Whether the population has lately gained the same in each of several periods, as a producer's does.
    fn grows_steadily(&self) -> bool {
        let recent = &self.populations[self.populations.len() / 4 * 3..];
        let changes: Vec<u64> = recent.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
        let period = least_period(&changes);
        period * FEWEST_PERIODS <= changes.len() && recent[period] > recent[0]
    }

    /// Whether it is time to look for producers.
    fn may_have_producers(&mut self) -> bool {
        let age = self.populations.len();
        if age < self.next_producer_look {
            return false;
        }
        self.next_producer_look = age + age / PRODUCER_WAITING_SHARE;
        self.grows_steadily()
    }

    /// Notes the population after a pass. Returns its period, in passes, if it is time for a survey.
    fn record(&mut self, population: u64) -> Option<usize> {
        let age = self.populations.len();
        let is_steady = age >= USUAL_PERIOD && self.populations[age - USUAL_PERIOD] == population;
        self.steady_passes = if is_steady { self.steady_passes + 1 } else { 0 };
        self.populations.push(population);
        if age < self.next_survey {
            return None;
        }
        let later = age + (age / WAITING_SHARE).max(STEADY_PASSES);
        let mut period = (self.steady_passes >= STEADY_PASSES).then_some(USUAL_PERIOD);
        if period.is_none() && age >= self.next_long_look {
            self.next_long_look = later;
            let latter_half = &self.populations[age / 2..];
            period =
                Some(least_period(latter_half)).filter(|period| period * FEWEST_PERIODS <= latter_half.len());
        }
        period.inspect(|_| self.next_survey = later)
    }

    fn lifespan(&self, period: usize) -> u64 {
        let last_change = self.populations.windows(period + 1).rposition(|span| span[0] != span[period]);
        (last_change.map_or(0, |pass| pass + 1) * SLAB_GENERATIONS) as u64
    }
}

/// Runs one soup after another, and reuses its memory and the objects that it has recognised. Each thread has one.
pub struct SoupRunner {
    cells: SoupCells,
    cache: ObjectCache,
    no_walls: Walls,
    watch: PopulationWatch,
}

impl SoupRunner {
    /// Makes a runner for a rule. `memory` caps the tree, where one is used.
    pub fn new(rule: &Rule, memory: usize) -> Result<Self> {
        let cache = ObjectCache::new(rule, LONGEST_PERIOD)?;
        let cells = match cache.stepper.table() {
            Some(table) => SoupCells::SoupTiles(Box::new(SoupTiles::new(Isa::choose()?, table))),
            None => {
                let pattern = Pattern { rule: rule.clone(), ..Pattern::empty(&Store::new(memory)?) };
                SoupCells::Tree { engine: Box::new(Engine::new(1)?), pattern }
            }
        };
        Ok(Self { cells, cache, no_walls: Walls::default(), watch: PopulationWatch::default() })
    }

    pub fn run(&mut self, recipe: &Recipe, control: &Control) -> Result<Fate> {
        self.run_cells(recipe.cells(), u64::from(recipe.size).pow(2), control)
    }

    /// Runs any live cells, which begin in a space of `area` cells.
    pub fn run_cells(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        area: u64,
        control: &Control,
    ) -> Result<Fate> {
        let most_cells = EXPLODED_POPULATION + 2 * area;
        self.cells.load(cells, control)?;
        self.watch.restart();
        let mut work = 0;
        for _ in 0..MOST_GENERATIONS / SLAB_GENERATIONS {
            control.check()?;
            let population = self.cells.population();
            if population > most_cells || work > most_cells * WORK_FOR_A_CELL {
                return Ok(Fate::Exploded);
            }
            if let Some(period) = self.watch.record(population) {
                let found = self.survey(control)?;
                if found.is_settled {
                    return Ok(Fate::Settled {
                        clusters: found.clusters,
                        lifespan: self.watch.lifespan(period),
                    });
                }
            }
            if self.watch.may_have_producers()
                && let Some(outcome) = self.as_growing(control)?
            {
                return Ok(outcome);
            }
            work += self.cells.pass(control)?;
        }
        Ok(self.as_growing(control)?.unwrap_or(Fate::Unsettled))
    }

    fn survey(&mut self, control: &Control) -> Result<Survey> {
        Surveyor { cache: &mut self.cache, walls: &self.no_walls, control }
            .survey(&self.cells.list(), Effort::Quick)
    }

    fn as_growing(&mut self, control: &Control) -> Result<Option<Fate>> {
        let found = self.survey(control)?;
        let steady =
            Surveyor { cache: &mut self.cache, walls: &self.no_walls, control }.steady(&found.clusters)?;
        Ok(steady.map(|steady| Fate::Growing(steady.clusters)))
    }
}
