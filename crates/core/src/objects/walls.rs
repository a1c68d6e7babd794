//! The walls of a History or Super pattern, as they act on lists of live cells.

use super::cells::cells_in;
use crate::geom::{Bounds, Cell, Rect};
use crate::rule::{Rule, WALL, bit, is_cleared_beside_wall};
use crate::tree::Plane;

#[derive(Default)]
pub struct Walls {
    /// In reading order.
    cells: Vec<Cell>,
    bounds: Bounds,
    /// The moves from a cell to those that are beside it.
    sides: Vec<Cell>,
    /// Dead cells whose marks a wall is about to clear. For that one generation, nothing is born there.
    barren: Vec<Cell>,
}

impl Walls {
    /// Those in an area of a pattern's cells, counted from its corner. Only a rule with marks has any.
    pub fn within(plane: &Plane, rule: &Rule, area: &Rect) -> Self {
        let Some(neighbours) = rule.neighbours_of_a_wall() else { return Self::default() };
        let cells = cells_in(plane, area, |state| state == WALL);
        let sides = (0..9).filter(|place| neighbours & bit::NW >> place != 0).map(Cell::neighbour).collect();
        let mut walls = Self { bounds: Bounds::of(&cells), cells, sides, barren: Vec::new() };
        if !walls.is_empty() && rule.all_states().any(is_cleared_beside_wall) {
            let marked =
                cells_in(plane, area, |state| is_cleared_beside_wall(state) && !rule.is_alive(state));
            walls.barren = marked.into_iter().filter(|&cell| walls.is_beside(cell)).collect();
        }
        walls
    }

    fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    fn is_beside(&self, cell: Cell) -> bool {
        self.sides.iter().any(|&side| self.contains(cell + side))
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

    /// Whether something that moves on in this direction will ever come within `distance` of one.
    pub fn lie_ahead(&self, of: Bounds, direction: Cell, distance: i64) -> bool {
        let meets = |target| of.will_come_within(distance, target, direction);
        meets(self.bounds) && self.cells.iter().any(|&wall| meets(Bounds::of(&[wall])))
    }

    /// Takes from the next generation what the walls kill: a cell that would be born on one, and a cell that was
    /// alive beside one.
    pub fn act_on(&self, before: &[Cell], next: &mut Vec<Cell>) {
        if self.is_empty() {
            return;
        }
        next.retain(|&cell| match before.binary_search(&cell) {
            Ok(_) => !self.is_beside(cell),
            Err(_) => !self.contains(cell),
        });
    }
}
