//! Telling which notation a rule is in. The text here has no spaces and no grid.

pub mod hensel;
mod map;
pub mod marked;
mod range;
mod shape;

use map::HexagonalOrder;

use super::definition::Definition;
use super::law::Law;
use super::law::table::{Parsed, Table, bit};
use super::look::{Look, RED, YELLOW};
use super::names;

/// Why a text gives no rule.
pub enum Refusal {
    /// The text is in no notation, so it may be a name.
    Unknown,
    Faulty(String),
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self::Faulty(why)
    }
}

fn faulty<T>(why: &str) -> Result<T, Refusal> {
    Err(Refusal::Faulty(why.into()))
}

pub fn parse(text: &str) -> Result<Definition, Refusal> {
    let lower = text.to_ascii_lowercase();
    // The original text is cut to the same length, since a MAP rule needs its case.
    let base_before = |suffix: &str| lower.strip_suffix(suffix).map(|base| parse_base(&text[..base.len()]));
    if let Some(base) = base_before("history") {
        return Ok(marked::history(base?));
    }
    if let Some(base) = base_before("super") {
        return Ok(marked::super_rule(base?));
    }
    if let Some(base) = base_before("investigator") {
        return Ok(marked::investigator(base?)?);
    }
    refuse_other_families(&lower)?;
    if let Some(definition) = range::parse(&lower) {
        return Ok(definition?);
    }
    let two_state = parse_two_state(text);
    match split_off_states(text) {
        Some((base, states)) if two_state.is_err() => match map_data(&base) {
            Some(data) => map_generations(data, states),
            None => generations(parse_two_state(&base)?, states),
        },
        _ => Ok(Definition::two_state(two_state?)),
    }
}

/// Refuses the notations that other programs run and this one does not.
fn refuse_other_families(lower: &str) -> Result<(), Refusal> {
    let is_margolus = ["m", "ms,d"].into_iter().any(|start| {
        let rest = lower.strip_prefix(start).unwrap_or_default();
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains([',', ';'])
    });
    let counts_neighbours = lower.starts_with('b') && lower.contains("/s");
    let is_triangular = ["l", "le", "lv", "li", "lo"].into_iter().any(|suffix| lower.ends_with(suffix));
    if is_margolus {
        faulty("is in Margolus notation, which cannot be run; a .rule file can emulate it")
    } else if lower.starts_with("2pca4,") {
        faulty("is a partitioned cellular automaton, which cannot be run; a .rule file can emulate it")
    } else if counts_neighbours && lower.contains('|') {
        faulty("alternates between two rules, which cannot be run")
    } else if counts_neighbours && is_triangular {
        faulty("is in triangular notation, which cannot be run; HROT's NL has triangular cells")
    } else {
        Ok(())
    }
}

/// Parses the two-state rule that comes before `History`, `Super` or `Investigator`.
fn parse_base(text: &str) -> Result<Parsed, Refusal> {
    let text = if text.is_empty() { "Life" } else { text };
    parse_two_state(text).or_else(|refusal| parse_two_state(names::notation_of_other(text).ok_or(refusal)?))
}

/// Parses a rule of two states and a range of 1.
pub fn parse_two_state(text: &str) -> Result<Parsed, Refusal> {
    let text = names::notation_of_foremost(text).unwrap_or(text);
    let lower = text.to_ascii_lowercase();
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(data) = map_data(text) {
        Ok(map::parse(data, HexagonalOrder::UpsideDown)?)
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| rest.starts_with(is_digit)) {
        parse_wolfram(number)
    } else if lower.contains(is_digit) || lower.contains('/') || lower == "bs" {
        Ok(hensel::parse(&lower).ok_or(Refusal::Unknown)??)
    } else {
        Err(Refusal::Unknown)
    }
}

/// Returns what follows `MAP`, if the text starts with that. The case is kept, since it matters in base64.
fn map_data(text: &str) -> Option<&str> {
    let (start, data) = text.split_at_checked("map".len())?;
    start.eq_ignore_ascii_case("map").then_some(data)
}

fn map_generations(data: &str, states: &str) -> Result<Definition, Refusal> {
    let mut base = map::parse(data, HexagonalOrder::Reading)?;
    // Without its number of states, the name would stand for the other order.
    if states.parse() == Ok(2) && base.table != map::parse(data, HexagonalOrder::UpsideDown)?.table {
        base.canonical += "/2";
    }
    generations(base, states)
}

/// Parts a Generations rule into its two-state base and its digits for the number of states. It takes
/// `345/2/4`, `B2/S345/C4`, `B2/S345/G4`, `34/2/4H` and `g4b2s345`.
fn split_off_states(text: &str) -> Option<(String, &str)> {
    let digits_in = |text: &str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    if let Some(rest) = text.strip_prefix(['g', 'G']) {
        let (states, base) = rest.split_at(digits_in(rest));
        return (!states.is_empty()).then(|| (base.into(), states));
    }
    let (base, rest) = text.rsplit_once(['/', '_'])?;
    let rest = rest.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(rest);
    let (states, suffix) = rest.split_at(digits_in(rest));
    let has_both_halves = base.contains(['/', '_', 's', 'S']) || base.to_ascii_lowercase().starts_with("map");
    let is_well_formed =
        has_both_halves && !states.is_empty() && matches!(suffix, "" | "h" | "H" | "v" | "V");
    is_well_formed.then(|| (format!("{base}{suffix}"), states))
}

/// Whether a rule's text gives a number of states, as `23/3/2` does, though that rule is Life.
pub fn is_generations_notation(text: &str) -> bool {
    let law = text.split(':').next().unwrap_or(text);
    parse_two_state(law).is_err() && split_off_states(law).is_some()
}

/// The canonical name of a two-state rule, with a number of states: `B3/S23` becomes `23/3/4`.
pub fn in_generations_notation(name: &str, states: usize) -> String {
    let (law, grid) = name.split_at(name.find(':').unwrap_or(name.len()));
    match law.strip_prefix('B').and_then(|halves| halves.split_once("/S")) {
        Some((birth, rest)) => {
            let (survival, suffix) = rest.split_at(rest.find(['H', 'V']).unwrap_or(rest.len()));
            format!("{survival}/{birth}/{states}{suffix}{grid}")
        }
        None if is_generations_notation(law) => name.into(),
        None => format!("{law}/{states}{grid}"),
    }
}

fn generations(base: Parsed, states: &str) -> Result<Definition, Refusal> {
    let states = match states.parse() {
        Ok(2) => return Ok(Definition::two_state(base)),
        Ok(states @ 3..=256) => states,
        _ => return faulty("needs from 2 to 256 states"),
    };
    if base.table.lives(0) {
        return faulty("has B0, which Generations rules cannot have");
    }
    let name = in_generations_notation(&base.canonical, states);
    let look = Look::of_decay(states, RED, YELLOW).on(base.neighbours);
    Ok(Definition::new(name, Law::Generations { table: base.table, states }, look))
}

/// A one-dimensional rule that prints its history downward: live cells stay alive, and the three
/// cells above a dead one pick a bit of the number. An odd number would fill all of empty space.
fn parse_wolfram(number: &str) -> Result<Parsed, Refusal> {
    let number = match number.parse::<u8>() {
        Ok(number) if number.is_multiple_of(2) => number,
        _ => return faulty("needs an even number from 0 to 254 after the W"),
    };
    let table = Table::from_fn(|cells| {
        let alive = cells & bit::C != 0;
        let row_above = cells >> 6;
        alive || number & (1 << row_above) != 0
    });
    Ok(Parsed { table, neighbours: bit::NEIGHBOURS, canonical: format!("W{number}") })
}
