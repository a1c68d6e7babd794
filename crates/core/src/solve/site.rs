//! The cells that a search starts from, and all that decides how cells change there.

use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Orientation, Point, Rect};
use crate::objects::{CellList, ListStepper, Walls, symmetries_of};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule, Table, bit};
use crate::tree::Plane;

/// A search looks no further ahead than this many generations, and so no further than this from its area.
pub const MOST_GENERATIONS: usize = 256;
/// A search reads at most 2 to this power cells of a pattern.
const MOST_CELLS_LOG2: u64 = 20;
/// Those cells lie within a square whose side is 2 to this power.
const WIDEST_SITE_LOG2: u64 = 24;
/// An area that is to be filled in has at most this many cells.
const LARGEST_AREA: u32 = 1 << 16;
/// Cells that are further apart than this have no neighbour in common.
const TOUCHING_DISTANCE: i64 = 2;

/// A bounded grid, among the places of a site.
#[derive(Clone)]
struct PlacedGrid {
    grid: Grid,
    /// The grid's cells. An infinite side is cut down to that of the site.
    bounds: Bounds,
}

/// Part of a pattern, as a list of live cells.
#[derive(Clone)]
pub struct Site {
    /// The two-state rule that the live cells follow, on the unbounded plane.
    pub rule: Rule,
    /// The place that all the site's cells are counted from.
    pub origin: Point,
    pub cells: CellList,
    pub(super) table: Table,
    pub(super) symmetries: Vec<Orientation>,
    pub(super) walls: Walls,
    /// The stepper for the rule among the walls. It knows nothing of the grid.
    pub(super) stepper: ListStepper,
    is_on_a_grid: bool,
    /// The grid, if one of its edges is near.
    grid: Option<PlacedGrid>,
    /// The part of the pattern that was read.
    read: Bounds,
}

impl Site {
    /// Returns the table that a rule's live cells follow, or says why nothing can be solved under it.
    pub fn check_rule(rule: &Rule) -> Result<Table> {
        let two_state = rule.without_marks().unbounded();
        // A background that is always alive is held as empty space, so the law alone does not show B0.
        let mut transitions = two_state.transitions().into_iter().flatten();
        let has_b0 = transitions.any(|(case, lives)| lives && case.count == 0 && !case.is_survival);
        let is_suited =
            |stepper: &ListStepper| stepper.radius() == 1 && !stepper.has_dying_cells() && !has_b0;
        let Some(stepper) = ListStepper::of(&two_state).ok().filter(is_suited) else {
            return Err(Error::Invalid(format!(
                "solving needs a two-state rule of range 1 without B0, or its History form, which {rule} is not"
            )));
        };
        // A Larger than Life rule of range 1 has no table of its own.
        let lives = |cells: usize| {
            let around =
                (0..9).filter(|number| cells & bit::NW >> number != 0).map(Cell::neighbour).collect();
            stepper.step(&around).has(Cell::default())
        };
        Ok(stepper.table().copied().unwrap_or_else(|| Table::from_fn(lives)))
    }

    /// Reads the live cells and the walls in and near an area.
    pub fn around(pattern: &Pattern, area: &Rect) -> Result<Self> {
        let Pattern { plane, rule, .. } = pattern;
        let table = Self::check_rule(rule)?;
        if *area.longer_side() > BigUint::from(1u32 << WIDEST_SITE_LOG2) {
            return Err(Error::Limit(format!("solving is limited to 2^{WIDEST_SITE_LOG2} cells across")));
        }
        if rule.grid().is_some_and(|grid| !grid.rect_around(area).overlaps(area)) {
            return Err(Error::Invalid(format!("the area is outside the grid of {rule}")));
        }
        let mut rect = area.grown(MOST_GENERATIONS);
        let near_grid = rule.grid().filter(|grid| grid.margin(&rect) <= BigInt::ZERO);
        // What is near a joined edge is also near the other side of the grid.
        if let Some(grid) = near_grid.filter(|grid| grid.has_joins()) {
            rect = rect.union(&grid.rect_around(&rect));
        }
        let population: BigUint = plane.parts_over(&rect).iter().map(Plane::population).sum();
        if population > BigUint::from(1u32 << MOST_CELLS_LOG2) {
            return Err(Error::Limit(format!(
                "solving is limited to 2^{MOST_CELLS_LOG2} cells nearby; copy a smaller part to a pattern of its own"
            )));
        }
        let origin = rect.first();
        let place = |grid: &Grid| {
            let bounds = Bounds::of_rect(&grid.rect_around(&rect), &origin)?;
            Some(PlacedGrid { grid: grid.clone(), bounds })
        };
        let walls = Walls::within(plane, rule, &rect);
        let two_state = rule.without_marks().unbounded();
        Ok(Self {
            cells: CellList::live_in(pattern, &rect),
            table,
            symmetries: symmetries_of(&two_state),
            stepper: ListStepper::of_table(table).among(&walls),
            walls,
            is_on_a_grid: rule.grid().is_some(),
            grid: near_grid.and_then(place),
            read: Bounds::of_rect(&rect, &origin).unwrap_or_default(),
            rule: two_state,
            origin,
        })
    }

    /// Reads a whole pattern, with room for an area that may lie outside it.
    pub fn whole(pattern: &Pattern, area: Option<&Rect>) -> Result<Self> {
        let rects = pattern.plane.bounds().into_iter().chain(area.cloned());
        let rect = rects.reduce(|a, b| a.union(&b)).unwrap_or_else(|| Bounds::default().rect());
        Self::around(pattern, &rect)
    }

    /// Makes a site that has only some cells, on the unbounded plane.
    pub fn of_cells(rule: &Rule, cells: CellList) -> Result<Self> {
        let table = Self::check_rule(rule)?;
        let rule = rule.without_marks().unbounded();
        Ok(Self {
            symmetries: symmetries_of(&rule),
            rule,
            origin: Point::default(),
            read: cells.bounds().grown(MOST_GENERATIONS as i64),
            cells,
            table,
            walls: Walls::default(),
            stepper: ListStepper::of_table(table),
            is_on_a_grid: false,
            grid: None,
        })
    }

    /// Returns this site with only the cells that are in an area or touch it, and all that touch those in turn.
    pub fn touching(self, area: &CellList) -> Result<Self> {
        let mut touching = AHashSet::new();
        let mut newest = area.clone();
        while !newest.is_empty() {
            let near = self.within_touch_of(newest);
            newest = near.into_iter().filter(|&cell| self.cells.has(cell) && touching.insert(cell)).collect();
        }
        let is_cut_off = |&cell: &Cell| !self.read.grown(-TOUCHING_DISTANCE).contains(cell);
        if self.grid.as_ref().is_none_or(|placed| !placed.grid.has_joins()) && touching.iter().any(is_cut_off)
        {
            return Err(Error::Limit(format!(
                "the cells that touch the area go on for more than {MOST_GENERATIONS} cells; use a smaller part"
            )));
        }
        Ok(Self { cells: touching.into_iter().collect(), ..self })
    }

    /// Returns every cell that has a neighbour in common with one of these.
    pub(super) fn within_touch_of(&self, cells: CellList) -> CellList {
        (0..TOUCHING_DISTANCE).fold(cells, |cells, _| self.beside(cells))
    }

    /// Lists the places of a rectangle that was within the area when the site was read.
    pub fn places_in(&self, area: &Rect) -> Result<CellList> {
        if (&area.width * &area.height).to_u32().is_none_or(|size| size > LARGEST_AREA) {
            return Err(too_large_an_area());
        }
        Ok(Bounds::of_rect(area, &self.origin).ok_or_else(too_large_an_area)?.cells().collect())
    }

    /// Whether there are neither walls nor edges within some bounds.
    pub(super) fn is_open_in(&self, bounds: Bounds) -> bool {
        let is_on_grid = bounds.corners().into_iter().all(|corner| self.has_place(corner));
        is_on_grid && !self.walls.any_in(bounds)
    }

    /// Fails if there is a wall or an edge anywhere in the site. What a collision sends out may go any distance.
    pub fn check_is_open(&self) -> Result<()> {
        if self.is_on_a_grid {
            return Err(Error::Invalid("collisions can be tried only on the unbounded plane".into()));
        }
        if !self.walls.is_empty() {
            return Err(Error::Invalid("collisions cannot be tried near walls".into()));
        }
        Ok(())
    }

    pub(super) fn has_place(&self, cell: Cell) -> bool {
        self.grid.as_ref().is_none_or(|placed| placed.bounds.contains(cell))
    }

    /// Returns the cell that is seen at a place. Just past a grid's edge that is a cell from the edge joined to it, or none.
    fn seen_at(&self, place: Cell) -> Option<Cell> {
        let Some(PlacedGrid { grid, bounds }) = self.grid.as_ref().filter(|_| !self.has_place(place)) else {
            return Some(place);
        };
        let Cell { x, y } = place - bounds.first;
        grid.source(x, y).map(|(x, y)| bounds.first + Cell::new(x, y))
    }

    /// Returns the 3×3 cells round a cell, in reading order.
    pub(super) fn neighbourhood(&self, cell: Cell) -> [Option<Cell>; 9] {
        std::array::from_fn(|number| self.seen_at(cell + Cell::neighbour(number)))
    }

    /// Returns every cell that has one of these in its neighbourhood.
    pub(super) fn beside(&self, cells: impl IntoIterator<Item = Cell>) -> CellList {
        cells.into_iter().flat_map(|cell| self.neighbourhood(cell)).flatten().collect()
    }

    pub(super) fn step(&self, cells: &CellList) -> CellList {
        if self.grid.is_none() {
            return self.stepper.step(cells);
        }
        self.beside(cells.iter().copied()).filtered(|cell| {
            let is_alive = |seen: &Option<Cell>| seen.is_some_and(|seen| cells.has(seen));
            let around = self.neighbourhood(cell);
            let bits =
                (0..9).filter(|&number| is_alive(&around[number])).map(|number| bit::NW >> number).sum();
            self.table.lives(bits) && !self.walls.kill(cell, cells.has(cell))
        })
    }

    /// Returns some cells and then each of their later generations, without end.
    pub(super) fn phases(&self, cells: CellList) -> impl Iterator<Item = CellList> {
        std::iter::successors(Some(cells), |phase| Some(self.step(phase)))
    }

    /// Fails if the walls within some bounds would act in a way that a search does not follow.
    pub(super) fn check_walls(&self, bounds: Bounds) -> Result<()> {
        let refuse = |what: &str| Err(Error::Invalid(format!("solving cannot allow for {what}")));
        if self.walls.any_barren_in(bounds) {
            return refuse("the marks that a wall is about to clear; advance by one generation first");
        }
        let Some(PlacedGrid { grid, bounds: whole }) = &self.grid else { return Ok(()) };
        let [top_left, top_right, bottom_left, bottom_right] = whole.corners();
        let edges = [
            [top_left, top_right],
            [top_left, bottom_left],
            [top_right, bottom_right],
            [bottom_left, bottom_right],
        ];
        let has_wall_on_an_edge = edges.iter().any(|ends| self.walls.any_in(Bounds::of(ends)));
        let reaches_an_edge = !bounds.corners().into_iter().all(|corner| self.has_place(corner));
        if grid.has_joins() && reaches_an_edge && has_wall_on_an_edge {
            return refuse("a wall on the joined edge of a grid");
        }
        Ok(())
    }
}

fn too_large_an_area() -> Error {
    Error::Limit(format!("solving is limited to an area of {LARGEST_AREA} cells; choose a smaller one"))
}
