//! What a group of cells does when it is left alone. Each shape is worked out once.

use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::apgcode::Kind;
use super::cells::{cells_in, moved};
use super::cycle::{Cycle, MOST_GROWTH};
use super::decay::{Decay, Phase, state_in};
use super::lead::Lead;
use super::names::name_of;
use super::separating::separate;
use super::stepper::ListStepper;
use super::symmetries::symmetries_of;
use super::walls::Walls;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The longest period that a census recognises.
pub const LONGEST_PERIOD: usize = 4096;
/// Everything is forgotten when the shapes that are remembered have this many cells.
const MOST_REMEMBERED_CELLS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProducerKind {
    /// It stays where it is.
    Gun,
    /// It moves, and leaves something behind.
    Puffer,
    /// It moves, and makes only spaceships.
    Rake,
}

impl ProducerKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
        }
    }
}

/// A still life, an oscillator or a spaceship that cannot be separated, or a producer.
#[derive(Clone, Debug, PartialEq)]
pub struct Species {
    pub apgcode: Arc<str>,
    pub name: Option<&'static str>,
    pub period: usize,
    /// In one period, for the copy that `cells` shows. Those are counted from the first of them.
    pub shift: Cell,
    pub cells: Vec<Cell>,
    pub producer: Option<ProducerKind>,
    /// Of a spaceship that was seen in a pattern.
    pub lead: Option<Lead>,
}

impl Species {
    /// Its name, or else what kind of thing it is.
    pub fn title(&self) -> String {
        match (self.name, self.producer) {
            (Some(name), _) => name.into(),
            (None, Some(kind)) => format!("{} of period {}", kind.name(), self.period),
            _ if self.shift != Cell::default() => format!("spaceship of period {}", self.period),
            _ if self.period > 1 => format!("oscillator of period {}", self.period),
            _ => format!("still life of {} cells", self.cells.len()),
        }
    }
}

/// A velocity, in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Heading {
    pub shift: Cell,
    pub period: i64,
}

impl Heading {
    pub const STILL: Self = Self { shift: Cell::new(0, 0), period: 1 };

    pub fn new(shift: Cell, period: usize) -> Self {
        let period = period as i64;
        let common = period.gcd(&shift.x).gcd(&shift.y);
        Self { shift: Cell::new(shift.x / common, shift.y / common), period: period / common }
    }
}

/// What is known of some cells that are left alone. Its places are counted from the first of them.
pub struct Shape {
    pub cells: Vec<Cell>,
    pub heading: Heading,
    /// As [`Cycle::envelope`] gives it. It is empty if the cells do not repeat.
    pub envelope: Vec<Cell>,
    /// Of the envelope, or else of the cells.
    pub bounds: Bounds,
    /// Each with the place of its first cell. There are none if the cells do not repeat, or need a wall to do so.
    pub objects: Vec<(Arc<Species>, Cell)>,
}

impl Shape {
    /// Of cells that are no object, and have this envelope.
    fn unclassified(cells: Vec<Cell>, envelope: Vec<Cell>) -> Self {
        let bounds = Bounds::of(if envelope.is_empty() { &cells } else { &envelope });
        Self { cells, heading: Heading::STILL, envelope, bounds, objects: Vec::new() }
    }
}

/// A group of cells in its place.
#[derive(Clone)]
pub struct Cluster {
    pub origin: Cell,
    pub shape: Rc<Shape>,
}

impl Cluster {
    pub fn is_changing(&self) -> bool {
        self.shape.envelope.is_empty()
    }

    pub fn bounds(&self) -> Bounds {
        self.shape.bounds.moved(self.origin)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        moved(&self.shape.cells, self.origin)
    }

    /// Each with the place of its first cell.
    pub fn objects(&self) -> impl Iterator<Item = (&Arc<Species>, Cell)> {
        self.shape.objects.iter().map(|(species, at)| (species, *at + self.origin))
    }
}

/// The states of a list of cells, if cells decay. It is not an empty list otherwise, because comparing two of those took 4%
/// of a search's time under glibc with AVX-512.
type States = Option<Vec<u8>>;

pub struct ObjectCache {
    pub stepper: ListStepper,
    pub decay: Option<Decay>,
    /// Of the pattern that is being looked at: its walls, and under a Generations rule its cells' states.
    pub walls: Walls,
    states: Phase,
    orientations: Vec<Orientation>,
    longest_period: usize,
    /// By their cells, and any states of those.
    known: AHashMap<(Vec<Cell>, States), Rc<Shape>>,
    remembered_cells: usize,
}

impl ObjectCache {
    /// Under a rule with marks, it is for the live cells.
    pub fn new(rule: &Rule, longest_period: usize) -> Result<Self> {
        let rule = rule.without_marks();
        Ok(Self {
            stepper: ListStepper::of(&rule)?,
            decay: Decay::of(rule.law()),
            walls: Walls::default(),
            states: Phase::new(),
            orientations: symmetries_of(&rule),
            longest_period,
            known: AHashMap::new(),
            remembered_cells: 0,
        })
    }

    /// One that is quick enough for what follows the pointer, on any grid. `None` if the rule has no census, or a long range.
    pub fn for_glances(rule: &Rule, longest_period: usize) -> Option<Self> {
        Self::new(&rule.unbounded(), longest_period).ok().filter(|cache| cache.stepper.radius() == 1)
    }

    /// Turns to an area of a pattern, and returns the cells there that objects are made of, counted from its corner.
    pub fn look_at(&mut self, pattern: &Pattern, area: &Rect) -> Vec<Cell> {
        let Pattern { plane, rule, .. } = pattern;
        self.walls = Walls::within(plane, rule, area);
        if self.decay.is_some() {
            self.states = plane.states_in(area);
        }
        cells_in(plane, area, |state| rule.is_alive(state))
    }

    /// There is at least one cell.
    pub fn cluster(&mut self, cells: Vec<Cell>) -> Cluster {
        let states = self.states_of(&cells, &self.states);
        let alone = self.cluster_alone(cells, states);
        // A spaceship is one until it meets a wall, as it is until it meets anything else.
        if self.walls.is_empty() || alone.shape.heading != Heading::STILL {
            return alone;
        }
        let furthest_touched = if alone.is_changing() { MOST_GROWTH } else { 1 };
        if self.walls.any_in(alone.bounds().grown(furthest_touched)) {
            self.among_walls(alone)
        } else {
            alone
        }
    }

    /// What becomes of a cluster that a wall may act on. That depends on its place, so it is not remembered.
    fn among_walls(&self, alone: Cluster) -> Cluster {
        let cells: Vec<Cell> = alone.cells().collect();
        let cycle_among = |walls| Cycle::find(&self.stepper, walls, &cells, self.longest_period);
        let mut envelope = Vec::new();
        let can_repeat = !self.walls.any_barren_in(Bounds::of(&cells).grown(1));
        if can_repeat
            && let Some(cycle) = cycle_among(&self.walls).filter(|cycle| cycle.shift == Cell::default())
        {
            if cycle_among(&Walls::default()).is_some_and(|free| free.phases == cycle.phases) {
                return alone;
            }
            envelope.extend(moved(&cycle.envelope(), -alone.origin));
        }
        Cluster {
            origin: alone.origin,
            shape: Rc::new(Shape::unclassified(alone.shape.cells.clone(), envelope)),
        }
    }

    fn states_of(&self, cells: &[Cell], phase: &[(Cell, u8)]) -> States {
        self.decay.map(|_| cells.iter().map(|&cell| state_in(phase, cell)).collect())
    }

    /// As if there were no walls.
    fn cluster_alone(&mut self, mut cells: Vec<Cell>, states: States) -> Cluster {
        let origin = cells[0];
        for cell in &mut cells {
            *cell = *cell - origin;
        }
        let key = (cells, states);
        if let Some(shape) = self.known.get(&key) {
            return Cluster { origin, shape: shape.clone() };
        }
        let shape = Rc::new(self.work_out(key.0.clone(), key.1.as_deref().unwrap_or_default()));
        self.remembered_cells += shape.cells.len() + shape.envelope.len();
        if self.remembered_cells > MOST_REMEMBERED_CELLS {
            self.known.clear();
            self.remembered_cells = 0;
        } else {
            self.known.insert(key, shape.clone());
        }
        Cluster { origin, shape }
    }

    /// The cycle that some cells are in, and if cells decay, the states in each of its phases.
    fn cycle_of(&self, cells: &[Cell], states: &[u8]) -> Option<(Cycle, Vec<Phase>)> {
        match self.decay {
            Some(decay) => decay
                .cycle_of(cells.iter().copied().zip(states.iter().copied()).collect(), self.longest_period),
            None => {
                Some((Cycle::find(&self.stepper, &Walls::default(), cells, self.longest_period)?, Vec::new()))
            }
        }
    }

    fn work_out(&mut self, cells: Vec<Cell>, states: &[u8]) -> Shape {
        let changing = |cells| Shape::unclassified(cells, Vec::new());
        let Some((cycle, phases)) = self.cycle_of(&cells, states) else { return changing(cells) };
        let step = |phase: usize, part: &[Cell]| match self.decay {
            Some(decay) => decay.step_part(part, &phases[phase], &phases[phase + 1]),
            None => self.stepper.step(part),
        };
        let pieces = separate(&self.stepper, &step, &cycle);
        let mut objects = Vec::new();
        if pieces.len() == 1 {
            objects.push((Arc::new(self.species_of(&cycle, &phases)), Cell::default()));
        } else {
            // A piece may have a shorter period than the whole.
            for piece in pieces {
                let states = self.states_of(&piece, phases.first().map_or(&[], Vec::as_slice));
                let piece = self.cluster_alone(piece, states);
                if piece.is_changing() {
                    return changing(cells);
                }
                objects.extend(piece.objects().map(|(species, at)| (species.clone(), at)));
            }
        }
        let envelope = cycle.envelope();
        Shape {
            cells,
            heading: Heading::new(cycle.shift, cycle.period()),
            bounds: Bounds::of(&envelope),
            envelope,
            objects,
        }
    }

    fn species_of(&self, cycle: &Cycle, phases: &[Phase]) -> Species {
        let cells = cycle.phases[0].clone();
        let period = cycle.period();
        let kind = match period {
            _ if cycle.shift != Cell::default() => Kind::Spaceship { period },
            1 => Kind::StillLife { population: cells.len() },
            _ => Kind::Oscillator { period },
        };
        let apgcode = match self.decay {
            Some(decay) => kind.layered_code(&decay.layers_of_each(phases), &self.orientations),
            None => kind.code(&cycle.phases, &self.orientations),
        };
        Species {
            name: name_of(&apgcode, &cycle.phases),
            apgcode: apgcode.into(),
            period,
            shift: cycle.shift,
            cells,
            producer: None,
            lead: Lead::of(cycle),
        }
    }
}
