//! How cells change under the named rules that are built in. Their states are numbered as Golly numbers them.

use super::neighbourhood::{CENTRE, Neighbourhood};
use super::table::bit;
use super::von_neumann::Variant;

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

/// Langton's ant is this state plus its heading on a cell of colour 0, and four more on one of colour 1.
const FIRST_ANT: u8 = 2;
/// For each heading, the place of the neighbour from which an ant with that heading arrives. The headings run north,
/// east, south and west.
const PLACE_BEHIND: [usize; 4] = [7, 3, 1, 5];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Classic {
    WireWorld,
    LangtonsAnt,
    VonNeumann(Variant),
}

impl Classic {
    pub fn states(self) -> usize {
        match self {
            Self::WireWorld => 4,
            Self::LangtonsAnt => 10,
            Self::VonNeumann(variant) => variant.states(),
        }
    }

    pub fn neighbours(self) -> usize {
        if self == Self::WireWorld { bit::NEIGHBOURS } else { bit::VON_NEUMANN }
    }

    pub fn next(self, cells: &Neighbourhood) -> u8 {
        match self {
            Self::WireWorld => next_in_wireworld(cells),
            Self::LangtonsAnt => next_for_ant(cells),
            Self::VonNeumann(variant) => variant.next(cells),
        }
    }
}

fn next_in_wireworld(cells: &Neighbourhood) -> u8 {
    let heads = cells.iter().filter(|state| **state == HEAD).count();
    match cells[CENTRE] {
        HEAD => TAIL,
        TAIL => WIRE,
        WIRE if matches!(heads, 1 | 2) => HEAD,
        state => state,
    }
}

/// Returns a cell's next state under Langton's ant. An ant turns right on colour 0 and left on colour 1, flips the
/// colour, and moves on. Ants that meet vanish.
fn next_for_ant(cells: &Neighbourhood) -> u8 {
    let colour_and_heading = |state: u8| state.checked_sub(FIRST_ANT).map(|ant| (ant / 4, ant % 4));
    let heading_after_turn =
        |state| colour_and_heading(state).map(|(colour, heading)| (heading + 1 + 2 * colour) % 4);
    let colour = colour_and_heading(cells[CENTRE]).map_or(cells[CENTRE], |(colour, _)| 1 - colour);
    let arrives =
        |heading: &u8| heading_after_turn(cells[PLACE_BEHIND[usize::from(*heading)]]) == Some(*heading);
    let mut arrivals = (0..4).filter(arrives);
    match (arrivals.next(), arrivals.next()) {
        (Some(heading), None) => FIRST_ANT + 4 * colour + heading,
        _ => colour,
    }
}
