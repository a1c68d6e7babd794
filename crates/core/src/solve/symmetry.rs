//! The symmetry that a result is to have, about the middle of its area.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Orientation};
use crate::soups::SoupSymmetry;

/// No two orientations take this cell to the same place.
pub(super) const PROBE: Cell = Cell::new(1, 2);

/// A symmetry as it is asked for. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AreaSymmetry {
    /// The turns and flips from which all the others follow.
    moves: Vec<Orientation>,
    /// The full name, if one was given. It says whether the centre is on a cell or between cells.
    variant: Option<SoupSymmetry>,
}

impl FromStr for AreaSymmetry {
    type Err = Error;

    /// Reads one of Catagolue's names. A family's name, such as `D4`, takes whichever centre the area has.
    fn from_str(text: &str) -> Result<Self> {
        let named: SoupSymmetry = text.parse()?;
        Ok(Self { moves: named.images(), variant: text.contains('_').then_some(named) })
    }
}

impl AreaSymmetry {
    pub fn of_moves(moves: &[Orientation]) -> Self {
        Self { moves: moves.to_vec(), variant: None }
    }

    /// Places it in an area. A name does not say which way a mirror lies, so it is given a quarter turn if only then
    /// it lies along the `shift`, or if it then fits more of the area.
    pub(super) fn placed_in(&self, area: Bounds, shift: Cell) -> PlacedSymmetry {
        let merit =
            |placed: &PlacedSymmetry| (placed.keeps(shift), placed.frame.size().x * placed.frame.size().y);
        let [upright, turned] = [false, true].map(|is_turned| self.laid_over(area, is_turned));
        if merit(&turned) > merit(&upright) { turned } else { upright }
    }

    fn laid_over(&self, area: Bounds, is_turned: bool) -> PlacedSymmetry {
        let mut orientations = Orientation::generated_by(&self.moves);
        if is_turned {
            let turned = |own: &Orientation| {
                Orientation::ANTICLOCKWISE.apply(own.apply(Orientation::CLOCKWISE.apply(PROBE)))
            };
            let images: Vec<Cell> = orientations.iter().map(turned).collect();
            orientations =
                Orientation::ALL.into_iter().filter(|any| images.contains(&any.apply(PROBE))).collect();
        }
        let mut size = area.size();
        if orientations.iter().any(|orientation| orientation.transposes()) {
            size = Cell::new(1, 1) * size.x.min(size.y);
        }
        if let Some(variant) = self.variant {
            let side = |length: i64, is_down: bool| variant.sides(length, length)[usize::from(is_down)];
            size = Cell::new(side(size.x, is_turned), side(size.y, !is_turned));
        }
        let slack = area.size() - size;
        let first = area.first + Cell::new(slack.x / 2, slack.y / 2);
        PlacedSymmetry { orientations, frame: Bounds { first, last: first + size - Cell::new(1, 1) } }
    }
}

/// A symmetry about the middle of a rectangle.
#[derive(Clone)]
pub struct PlacedSymmetry {
    pub orientations: Vec<Orientation>,
    /// The largest part of the area that has the symmetry. It may be empty.
    pub frame: Bounds,
}

impl PlacedSymmetry {
    pub fn is_trivial(&self) -> bool {
        self.orientations.len() == 1
    }

    /// Whether something with this symmetry looks the same after it has made a move.
    pub fn keeps(&self, shift: Cell) -> bool {
        self.orientations.iter().all(|orientation| orientation.apply(shift) == shift)
    }

    /// Returns the cells that must have the same state as this one.
    pub fn images(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        // The centre may lie between cells, so the arithmetic is in half cells.
        let centre = self.frame.first + self.frame.last;
        self.orientations.iter().map(move |orientation| (orientation.apply(cell * 2 - centre) + centre) >> 1)
    }
}
