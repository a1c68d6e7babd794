//! Recognising a *Herschel*, the seven cells that conduits carry from place to place.

use std::sync::LazyLock;

use crate::geom::{Cell, Orientation};
use crate::objects::CellList;
use crate::rule::Rule;

const HERSCHEL_CELLS: usize = 7;

/// A Herschel in each of its turns and flips.
static SHAPES: LazyLock<[CellList; 8]> = LazyLock::new(|| {
    let herschel = CellList::from_picture("O O.O OOO ..O");
    Orientation::ALL.map(|orientation| herschel.turned(orientation))
});

/// Whether a rule is Life, with or without marks. Those seven cells are nothing special under any other.
pub fn has_herschels(rule: &Rule) -> bool {
    rule.without_marks().law() == Rule::default().law()
}

/// Returns each Herschel that no other cell of a list touches.
pub fn herschels_in(cells: &CellList) -> impl Iterator<Item = CellList> + use<> {
    let is_herschel = |group: &CellList| {
        group.len() == HERSCHEL_CELLS && SHAPES.iter().any(|shape| shape.shift_to(group).is_some())
    };
    cells.groups(1).into_iter().filter(is_herschel)
}

/// Returns the first Herschel of a list, with how it is turned and then moved from the usual one.
pub fn placed_herschel_in(cells: &CellList) -> Option<(CellList, Orientation, Cell)> {
    let herschel = herschels_in(cells).next()?;
    let fit =
        |(shape, orientation): (&CellList, Orientation)| Some((orientation, shape.shift_to(&herschel)?));
    let (orientation, shift) = SHAPES.iter().zip(Orientation::ALL).find_map(fit)?;
    Some((herschel, orientation, shift))
}
