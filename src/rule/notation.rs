//! Telling which notation a rule is in. The text here has no spaces and no grid.

use super::table::{Parsed, Table, bit};
use super::{hensel, map};

/// Well-known rules. Their names are accepted wherever a rule is.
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

pub fn parse(text: &str) -> Result<Parsed, String> {
    if let Some(notation) = look_up_name(text) {
        return parse(notation);
    }
    let lower = text.to_ascii_lowercase();
    let is_digit = |c: char| c.is_ascii_digit();
    let number_after = |letter: char| lower.strip_prefix(letter).filter(|rest| rest.starts_with(is_digit));
    if lower.starts_with("map") {
        // Case matters in base64.
        map::parse(&text["map".len()..])
    } else if let Some(number) = number_after('w') {
        parse_wolfram(number)
    } else if number_after('r').is_some() && lower.contains(',') {
        Err("is a Larger than Life rule; only two-state rules of range 1 can be run".into())
    } else if lower.matches(['/', '_']).count() > 1 {
        Err("is a Generations rule; only two-state rules can be run".into())
    } else if lower.contains(is_digit) || lower.contains('/') || lower == "bs" {
        hensel::parse(&lower)
    } else {
        Err("is not a known two-state rule; write one as B3/S23".into())
    }
}

/// The two-state rule under one such as `LifeHistory` or `B36/S23Super`. `None` for anything else.
pub fn parse_base_of_annotated(text: &str) -> Option<Parsed> {
    let lower = text.to_ascii_lowercase();
    let base = lower.strip_suffix("history").or_else(|| lower.strip_suffix("super"))?;
    // The original text, since a MAP rule needs its case.
    parse(&text[..base.len()]).ok()
}

/// The notation of the rule in [`NAMED`] that this name means.
fn look_up_name(name: &str) -> Option<&'static str> {
    let simplified = |name: &str| name.to_lowercase().replace('&', "and").replace([' ', '\''], "");
    let mut wanted = simplified(name);
    if matches!(wanted.as_str(), "conway" | "conwayslife" | "conwaylife") {
        wanted = "life".into();
    }
    NAMED.iter().find(|(name, _)| simplified(name) == wanted).map(|(_, notation)| *notation)
}

/// A one-dimensional rule that prints its history downward: live cells stay alive, and the three
/// cells above a dead one pick a bit of the number. An odd number would fill all of empty space.
fn parse_wolfram(number: &str) -> Result<Parsed, String> {
    let number = match number.parse::<u8>() {
        Ok(number) if number.is_multiple_of(2) => number,
        _ => return Err("needs an even number from 0 to 254 after the W".into()),
    };
    let table = Table::from_fn(|cells| {
        let alive = cells & bit::C != 0;
        let row_above = cells >> 6;
        alive || number & (1 << row_above) != 0
    });
    Ok(Parsed { table, canonical: format!("W{number}") })
}
