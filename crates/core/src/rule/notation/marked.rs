//! The History, Super and Investigator forms of a two-state rule, with their names and colours.

use crate::rule::definition::Definition;
use crate::rule::law::marked::{HISTORY_STATES, INVESTIGATOR_STATES, SUPER_STATES};
use crate::rule::law::table::{Parsed, Phases};
use crate::rule::law::{Cellwise, Law};
use crate::rule::look::Look;

const HISTORY_COLOURS: [u32; HISTORY_STATES - 1] =
    [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER_COLOURS: [u32; SUPER_STATES - 1] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0,
    0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR_COLOURS: [u32; INVESTIGATOR_STATES - 1] = [
    0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000, 0x82c800,
    0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8, 0x00987f, 0x00493b,
];

const HISTORY_NAMES: [&str; HISTORY_STATES] =
    ["empty", "alive", "envelope", "marked, alive", "marked, dead", "start, alive", "wall"];
const MORE_SUPER_NAMES: [&str; 6] =
    ["second mark, alive", "second mark, dead", "blue, alive", "blue trail", "green, alive", "green trail"];

fn suffixed(base: &Parsed, suffix: &str) -> String {
    format!("{}{suffix}", if base.canonical == "B3/S23" { "Life" } else { &base.canonical })
}

pub fn history(base: Parsed) -> Definition {
    let law = Law::History { phases: Phases::of(&base.table), neighbours: base.neighbours };
    let name = suffixed(&base, "History");
    let look = Look::of(&HISTORY_COLOURS).named(HISTORY_NAMES).on(base.neighbours);
    Definition { base: Some(base), ..Definition::new(name, law, look) }
}

/// Returns the Super form of a rule. A B0 rule whose background blinks gets its History form instead, since a cellwise
/// law has only one phase.
pub fn super_rule(base: Parsed) -> Definition {
    let phases = Phases::of(&base.table);
    if phases.alternate() {
        return history(base);
    }
    let law = Cellwise::Super { table: phases.0[0], neighbours: base.neighbours };
    let look = Look::of(&SUPER_COLOURS).named(HISTORY_NAMES.into_iter().chain(MORE_SUPER_NAMES));
    let definition = Definition::new(suffixed(&base, "Super"), law.into(), look.on(base.neighbours));
    Definition { base: Some(base), ..definition }
}

pub fn investigator(base: Parsed) -> Result<Definition, String> {
    let phases = Phases::of(&base.table);
    if phases.alternate() {
        return Err("has B0, which needs survival with every neighbour too".into());
    }
    let law = Cellwise::Investigator { table: phases.0[0], neighbours: base.neighbours };
    let look = Look::of(&INVESTIGATOR_COLOURS).named(["empty", "alive"]).on(base.neighbours);
    Ok(Definition::new(suffixed(&base, "Investigator"), law.into(), look))
}
