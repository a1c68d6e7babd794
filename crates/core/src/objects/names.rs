//! What Life's common objects are called.

use super::cells::shift_between;
use super::stepper::ListStepper;
use crate::geom::Cell;
use crate::rule::Table;

pub const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs8_31248c", "very long snake"),
    ("xs9_31ego", "integral sign"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_4aar", "hat"),
    ("xs9_25ako", "very long boat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_69ar", "loop"),
    ("xs10_32qr", "block on table"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_4hh186z07", "caterer"),
    ("xp4_37bkic", "mold"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
];

/// The name itself, if it is one that an object can have.
pub fn known_name(name: &str) -> Option<&'static str> {
    NAMES.iter().chain(super::growth::NAMES).map(|(_, known)| *known).find(|known| *known == name)
}

/// Under another rule, an object keeps its name only if it goes through the same phases as in Life.
pub fn name_of(apgcode: &str, phases: &[Vec<Cell>]) -> Option<&'static str> {
    let &(_, name) = NAMES.iter().find(|(code, _)| *code == apgcode)?;
    let life = ListStepper::Table(Table::life());
    let mut steps = phases.iter().zip(phases.iter().cycle().skip(1));
    steps.all(|(cells, next)| shift_between(&life.step(cells), next).is_some()).then_some(name)
}
