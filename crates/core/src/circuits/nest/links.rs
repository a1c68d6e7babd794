//! The size and the period of the square, and the lanes on which a live one signals to its neighbours.

use crate::circuits::routes::{Glider, Placed, eaters_for};
use crate::geom::{Bounds, Cell, Level};

pub const SIDE_LEVEL: Level = 12;
/// The width and the height of the square that plays one cell.
pub const SIDE: i64 = 1 << SIDE_LEVEL;
/// The generations in which it plays one generation.
pub const PERIOD: i64 = 1 << 16;
pub const SQUARE: Bounds = Bounds { first: Cell::new(0, 0), last: Cell::new(SIDE - 1, SIDE - 1) };

/// The width of the streets along the top and the left of the square. They hold all of the circuit but the display.
pub const STREET: i64 = 720;

pub const NORTH_EAST: Cell = Cell::new(1, -1);
pub const SOUTH_EAST: Cell = Cell::new(1, 1);
pub const SOUTH_WEST: Cell = Cell::new(-1, 1);
pub const NORTH_WEST: Cell = Cell::new(-1, -1);

/// The eater for a link that would leave an array is this many cells of flight before the edge.
const EATER_DISTANCE: i64 = 14;

pub const fn glider(heading: Cell, x: i64, y: i64, time: i64) -> Glider {
    Glider { heading, lead: Cell::new(x, y), time }
}

/// One straight flight from a square into a neighbour. It passes through no square but those that touch both.
#[derive(Clone, Copy)]
pub struct Link {
    pub start: Glider,
    pub length: i64,
}

/// The links that go along two sides of the display, and so take longest.
pub const LONG_LINKS: [Link; 2] = [
    Link { start: glider(NORTH_EAST, SIDE - 24, 72, 0), length: 96 },
    Link { start: glider(SOUTH_WEST, 100, SIDE - 24, 0), length: 124 },
];
/// The links that go along one side of the display, or through it along its diagonal.
pub const SHORT_LINKS: [Link; 6] = [
    Link { start: glider(NORTH_EAST, 260, 24, 0), length: 48 },
    Link { start: glider(SOUTH_EAST, 420, SIDE - 24, 0), length: 48 },
    Link { start: glider(NORTH_EAST, SIDE - 24, 340, 0), length: 48 },
    Link { start: glider(SOUTH_WEST, 24, 400, 0), length: 48 },
    Link { start: glider(SOUTH_EAST, STREET + 10, STREET - 14, 0), length: SIDE - STREET + 38 },
    Link { start: glider(NORTH_WEST, 24, 48, 0), length: SIDE - STREET + 38 },
];

/// Returns the same glider, with its place counted from the corner of the square that it is in.
fn in_own_square(glider: Glider) -> Glider {
    glider.moved((glider.lead >> SIDE_LEVEL) * -SIDE)
}

impl Link {
    /// Returns the glider at the end of the flight, as the neighbour has it.
    pub fn end(self) -> Glider {
        in_own_square(self.start.forward(self.length))
    }

    /// Returns each side by which it leaves a square, as a move, with an eater that would stop it there.
    pub fn exits(self) -> impl Iterator<Item = (Cell, Placed<'static>)> {
        let square_at = move |cells: i64| self.start.forward(cells).lead >> SIDE_LEVEL;
        (0..self.length).filter_map(move |cells| {
            let side = square_at(cells + 1) - square_at(cells);
            let eater = eaters_for(in_own_square(self.start.forward(cells - EATER_DISTANCE))).next()?;
            (side != Cell::default()).then_some((side, eater))
        })
    }
}

/// Returns the [exits](Link::exits) of all the links.
pub fn all_exits() -> impl Iterator<Item = (Cell, Placed<'static>)> {
    LONG_LINKS.into_iter().chain(SHORT_LINKS).flat_map(Link::exits)
}
