//! What the rule is about to do to each cell of an area, for someone who is learning it.

use crate::geom::{Cell, Point, Rect};
use crate::objects::table_of;
use crate::pattern::Pattern;
use crate::rule::{Rule, Table, WALL, bit};

/// One cell that is alive, or has a live neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    /// The cell's place, counted from the corner of the area.
    pub cell: Cell,
    pub neighbours: u32,
    pub is_alive: bool,
    pub will_live: bool,
}

fn table_for(rule: &Rule) -> Option<Table> {
    let two_state = rule.without_marks();
    table_of(two_state.law()).filter(|_| two_state.states() == 2)
}

/// The neighbours that can make a difference under a table, which under a hexagonal rule are only six.
fn counted_neighbours(table: &Table) -> usize {
    let matters =
        |neighbour: &usize| (0..=bit::ALL).any(|cells| table.lives(cells) != table.lives(cells ^ neighbour));
    (0..9).map(|place| 1 << place).filter(matters).sum::<usize>() & bit::NEIGHBOURS
}

/// The states of an area and of the ring of cells round it, in reading order. Beyond a joined edge they are copies.
fn states_round(pattern: &Pattern, area: &Rect, size: Cell) -> Vec<u8> {
    let width = size.x + 2;
    let mut states = vec![0; (width * (size.y + 2)) as usize];
    let ringed = area.grown(1u8);
    pattern.plane.each_cell_in(&ringed, |cell, state| states[(cell.y * width + cell.x) as usize] = state);
    let Some(grid) = pattern.rule.grid() else { return states };
    // A grid counts its cells from its own corner.
    let corner = grid.corner();
    let first = &ringed.first() - &corner;
    let (Ok(left), Ok(top)) = (i64::try_from(&first.x), i64::try_from(&first.y)) else { return states };
    for (index, state) in (0..).zip(&mut states) {
        let (x, y) = (left + index % width, top + index / width);
        let is_in_ring = grid.margin(&Rect::new(&corner + &Point::new(x, y), 1u8, 1u8)) == (-1).into();
        if is_in_ring && let Some((x, y)) = grid.source(x, y) {
            *state = pattern.plane.state_at(&(&corner + &Point::new(x, y)));
        }
    }
    states
}

impl Forecast {
    /// Whether a rule has two states and a radius of 1 and no B0, or is such a rule with marks.
    pub fn suits(rule: &Rule) -> bool {
        table_for(rule).is_some()
    }

    /// Returns the forecasts for an area, which must be small enough to list cell by cell. There are none under a rule
    /// that `suits` rejects.
    pub fn all_in(pattern: &Pattern, area: &Rect) -> Vec<Self> {
        let rule = &pattern.rule;
        let (Some(table), Ok(width), Ok(height)) =
            (table_for(rule), (&area.width).try_into(), (&area.height).try_into())
        else {
            return Vec::new();
        };
        let counted = counted_neighbours(&table);
        let beside_a_wall = rule.neighbours_of_a_wall().unwrap_or(0);
        let states = states_round(pattern, area, Cell::new(width, height));

        let mut forecasts = Vec::new();
        for cell in (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y))) {
            let (mut live, mut walls) = (0, 0);
            for place in 0..9 {
                let state = states[((cell.y + place / 3) * (width + 2) + cell.x + place % 3) as usize];
                live = live << 1 | usize::from(rule.is_alive(state));
                walls = walls << 1 | usize::from(state == WALL);
            }
            let is_on_grid = || {
                let place = Rect::new(&area.first() + &cell.point(), 1u8, 1u8);
                rule.grid().is_none_or(|grid| grid.margin(&place) >= 0.into())
            };
            if live & (counted | bit::C) != 0 && is_on_grid() {
                // A wall never lives, and kills a live cell beside it, but does not stop one from being born there.
                let is_alive = live & bit::C != 0;
                let is_walled = walls & bit::C != 0 || is_alive && walls & beside_a_wall != 0;
                forecasts.push(Self {
                    cell,
                    neighbours: (live & counted).count_ones(),
                    is_alive,
                    will_live: table.lives(live) && !is_walled,
                });
            }
        }
        forecasts
    }
}
