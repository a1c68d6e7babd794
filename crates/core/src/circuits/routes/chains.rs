//! Joining a syringe, Herschel conduits and a converter into one part that takes a glider and gives gliders.

use lightcone_patterns::Bundled;

use super::glider::LIFE;
use crate::geom::{Cell, Orientation};
use crate::objects::CellList;

/// No bundled conduit takes longer than this.
const LONGEST_CONDUIT: usize = 256;

/// Returns the cells of a bundled two-state pattern.
pub fn bundled_cells(stem: &str) -> CellList {
    super::runner::read(Bundled::named(stem).text).expect("a bundled pattern can be read")
}

/// Returns a Herschel that touches no other cell, with how it is turned and then moved from the usual one.
fn herschel_in(cells: &CellList) -> Option<(CellList, Orientation, Cell)> {
    let usual = CellList::from_picture("O O.O OOO ..O");
    cells.groups(1).into_iter().filter(|group| group.len() == usual.len()).find_map(|group| {
        let fit = |orientation| Some((orientation, usual.turned(orientation).shift_to(&group)?));
        let (orientation, shift) = Orientation::ALL.into_iter().find_map(fit)?;
        Some((group, orientation, shift))
    })
}

/// Joins bundled parts, each to the Herschel that the one before makes. The first keeps its input glider.
pub fn chain(stems: &[&str]) -> CellList {
    let mut latest = bundled_cells(stems[0]);
    let mut cells = latest.clone();
    for stem in &stems[1..] {
        let mut run = LIFE.phases(&latest).take(LONGEST_CONDUIT).skip(1);
        let (_, orientation, shift) = run.find_map(|phase| herschel_in(&phase)).expect("it makes a Herschel");
        let next = bundled_cells(stem);
        // Every bundled part that takes a Herschel is drawn with it the usual way up.
        let (input, _, corner) = herschel_in(&next).expect("it takes a Herschel");
        let in_place = |cells: &CellList| cells.moved(-corner).turned(orientation).moved(shift);
        cells = CellList::union([cells, in_place(&next.without(&input))]);
        latest = in_place(&next);
    }
    cells
}
