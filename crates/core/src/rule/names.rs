//! The names by which people know rules.

/// Well-known two-state rules, for the window to offer.
pub const NAMED: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Replicator", "B1357/S1357"),
    ("Diamoeba", "B35678/S5678"),
    ("Morley", "B368/S245"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Maze", "B3/S12345"),
    ("Coral", "B3/S45678"),
    ("Anneal", "B4678/S35678"),
    ("Pedestrian Life", "B38/S23"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
];

/// The rules of other families that the window offers.
pub const NAMED_WITH_STATES: &[(&str, &str)] = &[
    ("LifeHistory", "LifeHistory"),
    ("LifeSuper", "LifeSuper"),
    ("WireWorld", "WireWorld"),
    ("Langton's ant", "Langtons-Ant"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("JvN29", "JvN29"),
];

/// Names that are understood, but not offered.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("3-4 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Coagulations", "B378/S235678"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("H-trees", "B1/S012345678"),
    ("HexLife", "B2o/S2m34H"),
    ("Holstein", "B35678/S4678"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("InverseLife", "B0123478/S34678"),
    ("LeapLife", "B2n3/S23-q"),
    ("Live Free or Die", "B2/S0"),
    ("Long Life", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Mazectric", "B3/S1234"),
    ("Move", "B368/S245"),
    ("Persian Rug", "B234/S"),
    ("Pseudo Life", "B357/S238"),
    ("Serviettes", "B234/S"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
    ("Bloomerang", "234/34678/24"),
    ("Brian's Brain", "/2/3"),
    ("Burst", "0235678/3468/9"),
    ("Caterpillars", "124567/378/4"),
    ("Ebb and Flow", "012478/36/18"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Lines", "012345/458/3"),
    ("Nova", "45678/2478/25"),
    ("SediMental", "45678/25678/4"),
    ("Spirals", "2/234/5"),
    ("Star Wars", "345/2/4"),
    ("Transers", "345/26/5"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// A name without what people vary in it: case, spaces, apostrophes, and a hyphen between two words. Any other hyphen
/// stays, since `Conway--` is not Life.
pub fn simplified(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and").replace([' ', '\'', '’'], "");
    if name.split('-').any(str::is_empty) { name } else { name.replace('-', "") }
}

/// Whether a text names a rule that is known here, as a `.rule` file might be called too.
pub fn is_common_name(name: &str) -> bool {
    notation_of_foremost(name).or(notation_of_other(name)).is_some()
}

fn notation_in(list: &[(&str, &'static str)], wanted: &str) -> Option<&'static str> {
    list.iter().find(|(name, _)| simplified(name) == wanted).map(|(_, notation)| *notation)
}

/// The notation of the rule in [`NAMED`] that this name means.
pub fn notation_of_foremost(name: &str) -> Option<&'static str> {
    match simplified(name).as_str() {
        "conway" | "conwayslife" | "conwaylife" => notation_in(NAMED, "life"),
        wanted => notation_in(NAMED, wanted),
    }
}

pub fn notation_of_other(name: &str) -> Option<&'static str> {
    notation_in(OTHER_NAMES, &simplified(name))
}
