//! Joining a syringe, Herschel conduits and a converter into one part that takes a glider and gives gliders.

use lightcone_patterns::Bundled;

use super::glider::LIFE;
use crate::circuits::herschel::placed_herschel_in;
use crate::objects::CellList;

/// No bundled conduit takes longer than this.
const LONGEST_CONDUIT: usize = 256;

/// Returns the cells of a bundled two-state pattern.
pub fn bundled_cells(stem: &str) -> CellList {
    super::runner::read(Bundled::named(stem).text).expect("a bundled pattern can be read")
}

/// Joins bundled parts, each to the Herschel that the one before makes. The first keeps its input glider.
pub fn chain(stems: &[&str]) -> CellList {
    let mut latest = bundled_cells(stems[0]);
    let mut cells = latest.clone();
    for stem in &stems[1..] {
        let mut run = LIFE.phases(&latest).take(LONGEST_CONDUIT).skip(1);
        let (_, orientation, shift) =
            run.find_map(|phase| placed_herschel_in(&phase)).expect("it makes a Herschel");
        let next = bundled_cells(stem);
        // Every bundled part that takes a Herschel is drawn with it the usual way up.
        let (input, _, corner) = placed_herschel_in(&next).expect("it takes a Herschel");
        let in_place = |cells: &CellList| cells.moved(-corner).turned(orientation).moved(shift);
        cells = CellList::union([cells, in_place(&next.without(&input))]);
        latest = in_place(&next);
    }
    cells
}
