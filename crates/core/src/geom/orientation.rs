//! Turns and flips about the cell (0, 0).

use super::big::{Point, Rect};
use super::small::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    /// Where the cell (1, 0) goes.
    across: Cell,
    /// Where the cell (0, 1) goes.
    down: Cell,
}

impl Orientation {
    pub const SAME: Self = Self::new([1, 0], [0, 1]);
    pub const CLOCKWISE: Self = Self::new([0, 1], [-1, 0]);
    pub const HALF_TURN: Self = Self::new([-1, 0], [0, -1]);
    pub const ANTICLOCKWISE: Self = Self::new([0, -1], [1, 0]);
    /// The flip that exchanges left and right.
    pub const FLIP_X: Self = Self::new([-1, 0], [0, 1]);
    /// The flip that exchanges top and bottom.
    pub const FLIP_Y: Self = Self::new([1, 0], [0, -1]);
    pub const TRANSPOSE: Self = Self::new([0, 1], [1, 0]);
    pub const ANTITRANSPOSE: Self = Self::new([0, -1], [-1, 0]);
    /// A sixth of a turn on a hexagonal grid, which is held as a sheared square grid. It does not map squares to
    /// squares, so it can be applied only to single cells.
    pub const SIXTH_TURN: Self = Self::new([1, 1], [-1, 0]);

    /// The four rotations of a square, with no flips.
    pub const TURNS: [Self; 4] = [Self::SAME, Self::CLOCKWISE, Self::HALF_TURN, Self::ANTICLOCKWISE];

    /// All eight symmetries of a square: four rotations and four flips.
    pub const ALL: [Self; 8] = [
        Self::SAME,
        Self::CLOCKWISE,
        Self::HALF_TURN,
        Self::ANTICLOCKWISE,
        Self::FLIP_X,
        Self::FLIP_Y,
        Self::TRANSPOSE,
        Self::ANTITRANSPOSE,
    ];

    const fn new(across: [i64; 2], down: [i64; 2]) -> Self {
        Self { across: Cell::new(across[0], across[1]), down: Cell::new(down[0], down[1]) }
    }

    pub fn apply(self, Cell { x, y }: Cell) -> Cell {
        Cell::new(x * self.across.x + y * self.down.x, x * self.across.y + y * self.down.y)
    }

    pub fn apply_to_point(self, Point { x, y }: &Point) -> Point {
        Point::new(x * self.across.x + y * self.down.x, x * self.across.y + y * self.down.y)
    }

    pub fn apply_to_rect(self, rect: &Rect) -> Rect {
        Rect::spanning(&self.apply_to_point(&rect.first()), &self.apply_to_point(&rect.last()))
    }

    /// Whether this orientation exchanges x and y. Each symmetry of a square is an optional transposition, followed by
    /// an optional flip along each axis.
    pub fn transposes(self) -> bool {
        self.across.x == 0
    }

    pub fn flips_x(self) -> bool {
        self.across.x + self.down.x < 0
    }

    pub fn flips_y(self) -> bool {
        self.across.y + self.down.y < 0
    }

    /// Returns every orientation that can be reached by applying `moves` in any order and any number of times.
    pub fn generated_by(moves: &[Self]) -> Vec<Self> {
        let mut all = vec![Self::SAME];
        let mut done = 0;
        while let Some(&Self { across, down }) = all.get(done) {
            for next in moves {
                let product = Self { across: next.apply(across), down: next.apply(down) };
                if !all.contains(&product) {
                    all.push(product);
                }
            }
            done += 1;
        }
        all
    }
}
