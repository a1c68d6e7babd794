//! The walls of a History or Super pattern, as they act on lists of live cells.

use std::sync::Arc;

use super::list::CellList;
use super::trajectory::Trajectory;
use crate::geom::{Bounds, Cell, Rect};
use crate::rule::{Rule, WALL, bit, is_cleared_beside_wall};
use crate::tree::Plane;

/// The walls in an area. Clones share their lists.
#[derive(Clone, Default)]
pub struct Walls {
    cells: Arc<CellList>,
    bounds: Bounds,
    /// The moves from a cell to those that are beside it.
    sides: Arc<[Cell]>,
    /// The dead cells whose marks a wall is about to clear. For that one generation, nothing is born there.
    barren: Arc<CellList>,
}

impl Walls {
    /// Finds the walls in an area of a plane, counted from the area's corner. Only a rule with marks has any.
    pub fn within(plane: &Plane, rule: &Rule, area: &Rect) -> Self {
        let Some(neighbours) = rule.neighbours_of_a_wall() else { return Self::default() };
        let cells = CellList::in_states(plane, area, |state| state == WALL);
        let sides = (0..9).filter(|place| neighbours & bit::NW >> place != 0).map(Cell::neighbour).collect();
        let mut walls = Self { bounds: cells.bounds(), cells: cells.into(), sides, barren: Arc::default() };
        if !walls.is_empty() && rule.all_states().any(is_cleared_beside_wall) {
            let marked = CellList::in_states(plane, area, |state| {
                is_cleared_beside_wall(state) && !rule.is_alive(state)
            });
            walls.barren = marked.filtered(|cell| walls.is_beside(cell)).into();
        }
        walls
    }

    fn is_beside(&self, cell: Cell) -> bool {
        self.sides.iter().any(|&side| self.cells.has(cell + side))
    }

    pub fn any_barren_in(&self, area: Bounds) -> bool {
        self.barren.iter().any(|&cell| area.contains(cell))
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn any_in(&self, area: Bounds) -> bool {
        let first = self.cells.partition_point(|wall| wall.y < area.first.y);
        let mut level_with_it = self.cells[first..].iter().take_while(|wall| wall.y <= area.last.y);
        level_with_it.any(|wall| area.contains(*wall))
    }

    /// Whether something on a trajectory may ever come within `distance` of a wall.
    pub fn lie_on(&self, trajectory: &Trajectory, distance: i64) -> bool {
        let meets = |target| trajectory.may_meet(&Trajectory::still(target), distance);
        !self.is_empty() && meets(self.bounds) && self.cells.iter().any(|&wall| meets(Bounds::of(&[wall])))
    }

    /// Takes from the next generation what the walls kill: a cell that would be born on one, and a cell that was
    /// alive beside one.
    pub(super) fn act_on(&self, before: &CellList, next: &CellList) -> CellList {
        next.filtered(|cell| !self.kill(cell, before.has(cell)))
    }

    /// Whether the walls make a cell dead in the next generation, whatever its neighbours are.
    pub fn kill(&self, cell: Cell, is_alive: bool) -> bool {
        if is_alive { self.is_beside(cell) } else { self.cells.has(cell) }
    }
}
