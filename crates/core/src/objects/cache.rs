//! What a group of cells does when it is left alone. Each shape is worked out once.

use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;

use super::cycle::{Cycle, MOST_GROWTH};
use super::list::CellList;
use super::separating::separate;
use super::species::Species;
use super::stepper::ListStepper;
use super::symmetries::symmetries_of;
use super::trajectory::{Heading, Trajectory};
use super::walls::Walls;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation};
use crate::rule::Rule;

/// The longest period that a census recognises.
pub const LONGEST_PERIOD: usize = 4096;
/// Most objects have no longer period than this.
const LONGEST_USUAL_PERIOD: usize = 4;
/// Everything is forgotten when the shapes that are remembered have this many cells, which take 4 MiB.
const MOST_REMEMBERED_CELLS: usize = 1 << 17;

/// What is known of some cells that are left alone. Its places are counted from the first of them.
pub struct Shape {
    pub cells: CellList,
    pub heading: Heading,
    /// Every cell that is ever alive, as [`Cycle::envelope`] gives them. It is empty if the cells do not repeat.
    pub envelope: CellList,
    /// The bounds of the envelope, or of the cells if they do not repeat.
    pub bounds: Bounds,
    /// The objects that it separates into, each with the place of its first cell. There are none if the cells do not
    /// repeat, or need a wall to do so.
    pub objects: Vec<(Arc<Species>, Cell)>,
}

impl Shape {
    /// Describes cells that are no object. If they do not repeat, the envelope is empty.
    fn unclassified(cells: CellList, envelope: CellList) -> Self {
        let bounds = if envelope.is_empty() { cells.bounds() } else { envelope.bounds() };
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
    /// Makes one object of some cells that were recognised in another way, as producers and replicators are.
    pub(super) fn of_species(species: &Arc<Species>, origin: Cell) -> Self {
        let shape = Shape {
            heading: Heading::new(species.shift, species.period),
            objects: vec![(Arc::clone(species), Cell::default())],
            ..Shape::unclassified(species.cells.clone(), species.cells.clone())
        };
        Self { origin, shape: Rc::new(shape) }
    }

    pub fn is_changing(&self) -> bool {
        self.shape.envelope.is_empty()
    }

    pub fn bounds(&self) -> Bounds {
        self.shape.bounds.moved(self.origin)
    }

    /// Returns where it will be if nothing disturbs it. That means nothing for a cluster that is changing.
    pub fn trajectory(&self) -> Trajectory {
        Trajectory::new(self.bounds(), self.shape.heading)
    }

    pub fn cells(&self) -> CellList {
        self.shape.cells.moved(self.origin)
    }

    /// Returns its objects, each with the place of its first cell.
    pub fn objects(&self) -> impl Iterator<Item = (&Arc<Species>, Cell)> {
        self.shape.objects.iter().map(|(species, at)| (species, *at + self.origin))
    }
}

/// Remembers what shapes do under one rule. It knows nothing of any one pattern.
pub struct ObjectCache {
    pub stepper: ListStepper,
    orientations: Vec<Orientation>,
    longest_period: usize,
    known: AHashMap<CellList, Rc<Shape>>,
    remembered_cells: usize,
}

impl ObjectCache {
    /// Under a rule with marks, the cache is for the live cells.
    pub fn new(rule: &Rule, longest_period: usize) -> Result<Self> {
        let rule = rule.without_marks();
        Ok(Self {
            stepper: ListStepper::of(&rule)?,
            orientations: symmetries_of(&rule),
            longest_period,
            known: AHashMap::new(),
            remembered_cells: 0,
        })
    }

    /// Makes a cache that is quick enough for what follows the pointer, on any grid. There is none for a rule that has
    /// no census, or a long range.
    pub fn for_glances(rule: &Rule, longest_period: usize) -> Option<Self> {
        Self::new(&rule.unbounded(), longest_period).ok().filter(|cache| cache.stepper.radius() == 1)
    }

    /// Finds what a group of at least one cell does among some walls.
    pub fn cluster_among(&mut self, cells: CellList, walls: &Walls) -> Cluster {
        let alone = self.cluster(cells);
        // A spaceship is one until it meets a wall, as it is until it meets anything else.
        if walls.is_empty() || alone.shape.heading != Heading::STILL {
            return alone;
        }
        let furthest_touched = if alone.is_changing() { MOST_GROWTH } else { 1 };
        if walls.any_in(alone.bounds().grown(furthest_touched)) { self.walled(alone, walls) } else { alone }
    }

    /// Finds what becomes of a cluster that a wall may act on. That depends on its place, so it is not remembered.
    fn walled(&self, alone: Cluster, walls: &Walls) -> Cluster {
        let cells = alone.cells();
        let cycle_under = |stepper| Cycle::find(stepper, &cells, self.longest_period);
        let among_walls = self.stepper.among(walls);
        let mut envelope = CellList::default();
        let can_repeat = !walls.any_barren_in(cells.bounds().grown(1));
        if can_repeat
            && let Some(cycle) = cycle_under(&among_walls).filter(|cycle| cycle.shift == Cell::default())
        {
            if cycle_under(&self.stepper).is_some_and(|free| free.phases == cycle.phases) {
                return alone;
            }
            envelope = cycle.envelope().moved(-alone.origin);
        }
        Cluster {
            origin: alone.origin,
            shape: Rc::new(Shape::unclassified(alone.shape.cells.clone(), envelope)),
        }
    }

    /// Finds what a group of at least one cell does where there are no walls.
    pub fn cluster(&mut self, mut cells: CellList) -> Cluster {
        let origin = cells[0];
        cells.move_by(-origin);
        if let Some(shape) = self.known.get(&cells) {
            return Cluster { origin, shape: shape.clone() };
        }
        let shape = Rc::new(self.work_out(cells.clone()));
        self.remembered_cells += shape.cells.len() + shape.envelope.len();
        if self.remembered_cells > MOST_REMEMBERED_CELLS {
            self.known.clear();
            self.remembered_cells = 0;
        } else {
            self.known.insert(cells, shape.clone());
        }
        Cluster { origin, shape }
    }

    fn work_out(&mut self, cells: CellList) -> Shape {
        let changing = |cells| Shape::unclassified(cells, CellList::default());
        let Some(cycle) = Cycle::find(&self.stepper, &cells, self.longest_period) else {
            return changing(cells);
        };
        let envelope = cycle.envelope();
        let heading = Heading::new(cycle.shift, cycle.period());
        // Objects that never come near each other are parted at once, however long their periods are together.
        let regions = if heading == Heading::STILL {
            envelope.groups(self.stepper.safe_distance())
        } else {
            Vec::new()
        };
        let mut objects = Vec::new();
        let mut smaller = Vec::new();
        if regions.len() > 1 {
            smaller.extend(regions.iter().map(|region| cells.filtered(|cell| region.has(cell))));
        } else {
            let pieces = separate(&self.stepper, cycle);
            let is_whole = pieces.len() == 1;
            for piece in pieces {
                let first = &piece.phases[0];
                let has_shorter_period =
                    piece.phases[1..].iter().any(|phase| first.shift_to(phase).is_some());
                // A small piece is likely to be known already.
                if is_whole || (!has_shorter_period && piece.period() > LONGEST_USUAL_PERIOD) {
                    let phases = piece.phases.iter().map(|phase| phase.moved(-first[0])).collect();
                    let species =
                        Species::of(&Cycle { phases, shift: piece.shift }, &self.stepper, &self.orientations);
                    objects.push((Arc::new(species), first[0]));
                } else {
                    smaller.push(first.clone());
                }
            }
        }
        for piece in smaller {
            let piece = self.cluster(piece);
            if piece.is_changing() {
                return changing(cells);
            }
            objects.extend(piece.objects().map(|(species, at)| (species.clone(), at)));
        }
        Shape { cells, heading, bounds: envelope.bounds(), envelope, objects }
    }
}
