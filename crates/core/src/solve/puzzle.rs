//! Which cells may be filled in, what is wanted of them, and checking a result by running it.

use std::sync::LazyLock;

use super::site::{MOST_GENERATIONS, Site};
use super::symmetry::{AreaSymmetry, PlacedSymmetry};
use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell};
use crate::objects::CellList;

/// The area's cells times the generations may be at most this.
const MOST_UNKNOWN_CELLS: usize = 1 << 16;
/// The live cells that stay, times the generations, may be at most this.
const MOST_KNOWN_CELLS: usize = 1 << 20;
/// Returns the room round a pattern that an ancestor is given, unless the user says otherwise.
pub fn usual_margin(generations: usize) -> usize {
    generations.saturating_add(1).min(MOST_GENERATIONS)
}

/// How a pattern is to repeat.
#[derive(Clone)]
pub struct Repetition {
    pub period: usize,
    pub shift: Cell,
    pub symmetry: AreaSymmetry,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// The chosen cells become the site's.
    Ancestor,
    /// The chosen cells and the site's come back, moved by this, and no sooner.
    Repeat { shift: Cell },
    /// The chosen cells are a still life, and are all that is left of themselves and the site's.
    Eater,
}

impl Wanted {
    pub fn shift(self) -> Cell {
        if let Self::Repeat { shift } = self { shift } else { Cell::default() }
    }
}

/// A search for cells in an area. A *solution* is the live cells that are chosen there.
#[derive(Clone)]
pub struct Puzzle {
    pub site: Site,
    pub(super) wanted: Wanted,
    /// The generations after which what is wanted must hold.
    pub(super) generations: usize,
    /// The places that a solution may use, and those among them where the site's cells stay.
    pub(super) area: CellList,
    pub(super) symmetry: PlacedSymmetry,
    /// The solutions that the user has already seen.
    pub(super) seen: Vec<CellList>,
}

impl Puzzle {
    /// Asks for cells that become exactly the site's after some generations. They lie within `margin` of its bounds.
    pub fn ancestor(site: Site, generations: usize, margin: usize) -> Result<Self> {
        if margin > MOST_GENERATIONS {
            return Err(Error::Limit(format!("a margin is at most {MOST_GENERATIONS} cells")));
        }
        let rect = site.cells.bounds().grown(margin as i64).rect().moved(&site.origin);
        let area = site.places_in(&rect)?;
        Self::new(site, Wanted::Ancestor, generations, &area, &AreaSymmetry::default())
    }

    /// Asks for cells to add to the site's, so that the whole repeats.
    pub fn repeat(site: Site, area: &CellList, repetition: &Repetition) -> Result<Self> {
        let Repetition { period, shift, ref symmetry } = *repetition;
        let area = area.filtered(|cell| site.has_place(cell));
        let puzzle = Self::new(site, Wanted::Repeat { shift }, period, &area, symmetry)?;
        if shift != Cell::default() && !puzzle.site.is_open_in(puzzle.reach()) {
            let room = period + 1;
            return Err(Error::Invalid(format!(
                "a spaceship's area must be {room} cells clear of walls and of the grid's edges"
            )));
        }
        Ok(puzzle)
    }

    /// Asks for a still life that does not touch the site's cells, and is all that is left after some generations.
    pub fn eater(site: Site, area: &CellList, generations: usize) -> Result<Self> {
        if site.cells.is_empty() {
            return Err(Error::Invalid("there are no live cells to eat".into()));
        }
        let touching = site.within_touch_of(site.cells.clone());
        Self::new(site, Wanted::Eater, generations, &area.without(&touching), &AreaSymmetry::default())
    }

    fn new(
        site: Site,
        wanted: Wanted,
        generations: usize,
        area: &CellList,
        symmetry: &AreaSymmetry,
    ) -> Result<Self> {
        if generations == 0 {
            return Err(Error::Invalid("a period, or a number of generations, is at least 1".into()));
        }
        if generations > MOST_GENERATIONS {
            return Err(Error::Limit(format!("solving is limited to {MOST_GENERATIONS} generations")));
        }
        let symmetry = symmetry.placed_in(area.bounds(), wanted.shift());
        let is_usable =
            |cell| site.has_place(cell) && symmetry.frame.contains(cell) && !site.walls.kill(cell, false);
        let area = area.filtered(is_usable);
        let puzzle = Self { site, wanted, generations, area, symmetry, seen: Vec::new() };
        let unknown = puzzle.unknown_cells();
        if unknown > MOST_UNKNOWN_CELLS {
            return Err(Error::Limit(format!(
                "the area's cells times the generations are {unknown}, and solving is limited to \
                 {MOST_UNKNOWN_CELLS}; choose a smaller area or fewer generations"
            )));
        }
        if puzzle.kept().len() * generations > MOST_KNOWN_CELLS {
            return Err(Error::Limit(format!(
                "solving is limited to {MOST_KNOWN_CELLS} live cells times generations; use a smaller part of the pattern"
            )));
        }
        puzzle.site.check_walls(puzzle.reach())?;
        Ok(puzzle)
    }

    /// Returns the site's cells that stay beside a solution. An ancestor replaces them all.
    pub(super) fn kept(&self) -> &CellList {
        static NONE: LazyLock<CellList> = LazyLock::new(CellList::default);
        if self.wanted == Wanted::Ancestor { &NONE } else { &self.site.cells }
    }

    /// Returns a solution together with the cells that stay.
    pub fn completed(&self, solution: &CellList) -> CellList {
        CellList::union([solution, self.kept()])
    }

    /// Rules out a solution, so that another is found. If it is a whole object, it is ruled out in every place, phase and
    /// orientation. Otherwise, so is every solution that only adds cells to it.
    pub fn rule_out(&mut self, solution: CellList) {
        self.seen.push(solution);
    }

    /// Returns the bounds of all that could matter.
    pub(super) fn reach(&self) -> Bounds {
        let all = CellList::union([&self.area, &self.site.cells]);
        all.bounds().grown(self.generations as i64 + 1)
    }

    /// Whether a solution is a whole object, which is as good in any other place or phase.
    pub(super) fn asks_for_an_object(&self) -> bool {
        matches!(self.wanted, Wanted::Repeat { .. }) && self.site.cells.is_empty()
    }

    /// Whether a solution is a whole object in a rectangle of open space, so that it could as well lie elsewhere in it.
    pub(super) fn can_slide(&self) -> bool {
        let frame = self.symmetry.frame;
        self.asks_for_an_object()
            && self.site.is_open_in(self.reach())
            && frame.cells().eq(self.area.iter().copied())
    }

    /// Returns the area's cells times the generations.
    pub(super) fn unknown_cells(&self) -> usize {
        self.area.len() * self.generations
    }

    /// Whether every generation has the symmetry if the first one does.
    pub(super) fn stays_symmetric(&self) -> bool {
        let is_the_rules = |orientation| self.site.symmetries.contains(orientation);
        self.symmetry.orientations.iter().all(is_the_rules) && self.site.is_open_in(self.reach())
    }

    /// Whether the speed of light or the symmetry rules out the move that is wanted.
    pub(super) fn cannot_move_so(&self) -> bool {
        let shift = self.wanted.shift();
        let is_too_fast = shift.x.unsigned_abs().max(shift.y.unsigned_abs()) > self.generations as u64;
        is_too_fast || (self.stays_symmetric() && !self.symmetry.keeps(shift))
    }

    /// Runs some chosen cells, and says whether they are a solution that has not been ruled out.
    pub(super) fn is_solved_by(&self, chosen: &CellList) -> bool {
        let start = self.completed(chosen);
        let mut end = self.site.step(&start);
        let mut comes_back_sooner = false;
        for _ in 1..self.generations {
            comes_back_sooner |= start.shift_to(&end).is_some();
            end = self.site.step(&end);
        }
        let does_what_is_wanted = match self.wanted {
            Wanted::Ancestor => end == self.site.cells,
            Wanted::Eater => !chosen.is_empty() && end == *chosen && self.site.step(chosen) == *chosen,
            Wanted::Repeat { shift } => start.shift_to(&end) == Some(shift) && !comes_back_sooner,
        };
        does_what_is_wanted
            && chosen.iter().all(|&cell| self.area.has(cell))
            && start.iter().all(|&cell| self.symmetry.images(cell).all(|image| start.has(image)))
            && !self.seen.iter().any(|seen| self.repeats(seen, chosen))
    }

    /// Whether a solution is no more than one that has been seen.
    fn repeats(&self, seen: &CellList, solution: &CellList) -> bool {
        if !self.asks_for_an_object() {
            return solution.has_all(seen, Cell::default());
        }
        let images: Vec<CellList> =
            self.site.symmetries.iter().map(|&orientation| seen.turned(orientation)).collect();
        let mut phases = self.site.phases(solution.clone()).take(self.generations);
        phases.any(|phase| images.iter().any(|image| image.shift_to(&phase).is_some()))
    }

    /// Returns an object in its phase with the fewest cells that is a solution too. Any other solution is unchanged.
    pub(super) fn in_smallest_phase(&self, solution: CellList) -> CellList {
        if !self.asks_for_an_object() {
            return solution;
        }
        let mut phases: Vec<CellList> = self.site.phases(solution.clone()).take(self.generations).collect();
        phases.sort_by_key(|phase| phase.len());
        phases.into_iter().find(|phase| self.is_solved_by(phase)).unwrap_or(solution)
    }
}
