//! The named rules that are built in. Their states are numbered as Golly numbers them.

use super::definition::Definition;
use super::icons::Icon;
use super::law::{CENTRE, Cellwise, Neighbourhood};
use super::look::Look;
use super::names::simplified;
use super::table::bit;
use super::von_neumann::{self, Variant};

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

/// Langton's ant is this state plus its heading on a cell of colour 0, and four more on one of colour 1.
const FIRST_ANT: u8 = 2;
/// The headings run north, east, south and west. This is the neighbour from which an ant with each arrives.
const PLACE_BEHIND: [usize; 4] = [7, 3, 1, 5];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Classic {
    WireWorld,
    LangtonsAnt,
    VonNeumann(Variant),
}

pub fn named(name: &str) -> Option<Definition> {
    let (name, classic) = match simplified(name).as_str() {
        "wireworld" => ("WireWorld", Classic::WireWorld),
        "langtonsant" => ("Langtons-Ant", Classic::LangtonsAnt),
        "jvn29" => ("JvN29", Classic::VonNeumann(Variant::Original)),
        "nobili32" | "jvn32" => ("Nobili32", Classic::VonNeumann(Variant::Nobili)),
        "hutton32" | "modjvn32" => ("Hutton32", Classic::VonNeumann(Variant::Hutton)),
        _ => return None,
    };
    Some(Definition::new(name, Cellwise::Classic(classic).into(), classic.look()))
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

    fn look(self) -> Look {
        match self {
            Self::WireWorld => Look::of(&[0x40a0ff, 0xffffff, 0xd07820]).named([
                "empty",
                "electron head",
                "electron tail",
                "wire",
            ]),
            Self::LangtonsAnt => ant_look(),
            Self::VonNeumann(variant) => von_neumann::look(variant),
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

/// An ant turns right on colour 0 and left on colour 1, flips the colour, and moves on. Ants that meet vanish.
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

fn ant_look() -> Look {
    const HEADINGS: [(&str, [f32; 2]); 4] =
        [("north", [0.0, -1.0]), ("east", [1.0, 0.0]), ("south", [0.0, 1.0]), ("west", [-1.0, 0.0])];
    let colours = [&[0x3c9cc8][..], &[0xff5040; 4], &[0xffc040; 4]].concat();
    let mut look = Look::of(&colours).named(["empty", "painted"]);
    look.icons.push(Icon::square());
    for ground in ["empty", "painted"] {
        for (heading, direction) in HEADINGS {
            look.names.push(format!("ant facing {heading}, on {ground}"));
            look.icons.push(Icon::arrow(direction));
        }
    }
    look
}
