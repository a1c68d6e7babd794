//! The named rules that are built in, with their colours, icons and names for their states.

use super::definition::Definition;
use super::icons::Icon;
use super::law::Cellwise;
use super::law::classics::Classic;
use super::law::von_neumann::{ORDINARY, Variant};
use super::look::Look;
use super::names::simplified;

const VON_NEUMANN_COLOURS: [u32; 31] = [
    0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff, 0x6a6aff,
    0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959,
    0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c,
    0x158989,
];

pub fn named(name: &str) -> Option<Definition> {
    let (name, classic) = match simplified(name).as_str() {
        "wireworld" => ("WireWorld", Classic::WireWorld),
        "langtonsant" => ("Langtons-Ant", Classic::LangtonsAnt),
        "jvn29" => ("JvN29", Classic::VonNeumann(Variant::Original)),
        "nobili32" | "jvn32" => ("Nobili32", Classic::VonNeumann(Variant::Nobili)),
        "hutton32" | "modjvn32" => ("Hutton32", Classic::VonNeumann(Variant::Hutton)),
        _ => return None,
    };
    Some(Definition::new(name, Cellwise::Classic(classic).into(), look_of(classic)))
}

fn look_of(classic: Classic) -> Look {
    match classic {
        Classic::WireWorld => Look::of(&[0x40a0ff, 0xffffff, 0xd07820]).named([
            "empty",
            "electron head",
            "electron tail",
            "wire",
        ]),
        Classic::LangtonsAnt => ant_look(),
        Classic::VonNeumann(variant) => von_neumann_look(variant),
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

fn von_neumann_look(variant: Variant) -> Look {
    const DIRECTIONS: [(&str, [f32; 2]); 4] =
        [("east", [1.0, 0.0]), ("north", [0.0, -1.0]), ("west", [-1.0, 0.0]), ("south", [0.0, 1.0])];
    const JUNCTIONS: [&str; 7] = [
        "confluent",
        "confluent, about to fire",
        "confluent, firing",
        "confluent, firing twice",
        "crossing, horizontal pulse",
        "crossing, vertical pulse",
        "crossing, both pulses",
    ];
    let mut look = Look::of(&VON_NEUMANN_COLOURS[..variant.states() - 1]).named(["ground"]);
    for state in 1..ORDINARY {
        look.names.push(format!("sensitised by {state:b}"));
        look.icons.push(Icon::circle());
    }
    for kind in ["ordinary", "excited ordinary", "special", "excited special"] {
        for (name, direction) in DIRECTIONS {
            look.names.push(format!("{kind} arrow, {name}"));
            look.icons.push(Icon::arrow(direction));
        }
    }
    look.names.extend(JUNCTIONS.map(String::from));
    look.icons.push(Icon::diamond());
    look
}
