//! The calls for time and for rules.

use lightcone_core::count::grouped;
use lightcone_core::error::{Result, quoted};
use lightcone_core::geom::{LIMIT_LOG2, check_limit};
use lightcone_core::pattern::{Pattern, layout_of};
use lightcone_core::rule::{Law, Rule, bit, in_generations_notation, is_generations_notation};
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::script::algorithm::Algorithm;
use crate::script::pattern::Speed;
use crate::script::session::Session;
use crate::script::value::{Arguments, invalid};

const LARGEST_BASE: i64 = 2_000_000_000;
/// Any number within the limit has fewer decimal digits than this, so a longer one is refused without being parsed.
const MOST_DIGITS: usize = LIMIT_LOG2 as usize / 3;

/// Writes a number in decimal, with the first character of `separator`, if there is one, between the thousands.
pub(super) fn with_separator(number: impl Into<BigInt>, separator: &str) -> String {
    let number = number.into();
    let Some(separator) = separator.chars().next().filter(|separator| *separator != '\0') else {
        return number.to_string();
    };
    let sign = if number.is_negative() { "-" } else { "" };
    format!("{sign}{}", grouped(number.magnitude()).replace(',', &separator.to_string()))
}

/// Parses a whole number, and ignores any punctuation among its digits.
pub(super) fn parse_loosely(text: &str) -> Result<BigInt> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    if text.contains(char::is_alphabetic) || digits.len() > MOST_DIGITS {
        return invalid(format!("{} is not a number within the limits", quoted(text)));
    }
    let magnitude: BigUint = digits.parse().unwrap_or_default();
    check_limit(&magnitude, "the number")?;
    Ok(if text.trim_start().starts_with('-') { -BigInt::from(magnitude) } else { magnitude.into() })
}

fn run_for(session: &mut Session, count: &BigUint) -> Result<()> {
    let before = session.pattern()?;
    // In Golly, time stands still once everything has died.
    if !before.plane.is_empty() {
        let after = session.advanced(&before, count)?;
        session.working().run_to(after);
    }
    Ok(())
}

pub fn run(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let count: i64 = arguments.required()?;
    run_for(session, &count.max(0).unsigned_abs().into())
}

pub fn step(session: &mut Session, _: &mut Arguments) -> Result<()> {
    let count = session.working().speed.step();
    run_for(session, &count)
}

pub fn reset(session: &mut Session, _: &mut Arguments) -> Result<()> {
    session.working().reset()
}

/// Sets the step to `base` to the power `exponent`. The exponent is clamped so that the step is within the limit.
fn set_speed(session: &Session, base: u32, exponent: i64) {
    let highest = (f64::from(LIMIT_LOG2) / f64::from(base).log2()) as i64;
    session.working().speed = Speed { base, exponent: exponent.clamp(-highest, highest) as i32 };
}

pub fn setstep(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let base = session.working().speed.base;
    set_speed(session, base, arguments.required()?);
    Ok(())
}

pub fn getstep(session: &mut Session, _: &mut Arguments) -> Result<i64> {
    Ok(session.working().speed.exponent.into())
}

pub fn setbase(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let exponent = session.working().speed.exponent;
    set_speed(session, arguments.required::<i64>()?.clamp(2, LARGEST_BASE) as u32, exponent.into());
    Ok(())
}

pub fn getbase(session: &mut Session, _: &mut Arguments) -> Result<i64> {
    Ok(session.working().speed.base.into())
}

pub fn setgen(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let text = arguments.text()?;
    let pattern = session.pattern()?;
    let mut wanted = parse_loosely(&text)?;
    if text.trim_start().starts_with(['+', '-']) {
        wanted += BigInt::from(pattern.generation.clone());
    }
    let generation = wanted.to_biguint().unwrap_or_default();
    check_limit(&generation, "the generation")?;
    if generation != pattern.generation {
        session.working().renumber(generation)?;
    }
    Ok(())
}

pub fn getgen(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    Ok(with_separator(session.working().generation().clone(), &arguments.text_or("")?))
}

pub fn setrule(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let text = arguments.text_or("")?;
    let rule = if text.is_empty() { Rule::default() } else { Rule::find(&text, &session.reading_options())? };
    change_rule(session, rule)?;
    // In Golly, `23/3/2` is a Generations rule and `B3/S23` is not.
    let mut working = session.working();
    let rule = working.rule().clone();
    if matches!(rule.law(), Law::TwoState(_)) && is_generations_notation(&text) {
        working.set_algorithm(Algorithm::Generations);
    } else if !working.algorithm().runs(&rule) {
        working.set_algorithm(Algorithm::of(&rule));
    }
    Ok(())
}

pub(super) fn change_rule(session: &mut Session, rule: Rule) -> Result<()> {
    let before = session.pattern()?;
    if rule == before.rule {
        return Ok(());
    }
    // As in Golly, states keep their numbers, and those that are too high become the highest.
    let highest = rule.highest_state();
    let after = session.build(|builder| {
        let mut plane = before.plane.clone();
        if rule.states() < before.rule.states() {
            plane = plane.restated(builder, layout_of(rule.law()), |pattern| pattern.min(highest))?;
        }
        Pattern { rule: rule.clone(), ..before.clone() }.with_plane(builder, plane)
    })?;
    session.working().edit(after);
    Ok(())
}

pub fn getrule(session: &mut Session, _: &mut Arguments) -> Result<String> {
    let working = session.working();
    let name = working.rule().to_string();
    Ok(match (working.algorithm(), working.rule().law()) {
        (Algorithm::Generations, Law::TwoState(_)) => in_generations_notation(&name, 2),
        _ => name,
    })
}

pub fn numstates(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    Ok(session.working().rule().states())
}

pub fn getwidth(session: &mut Session, _: &mut Arguments) -> Result<i64> {
    Ok(session.working().rule().grid().map_or(0, |grid| grid.size()[0]))
}

pub fn getheight(session: &mut Session, _: &mut Arguments) -> Result<i64> {
    Ok(session.working().rule().grid().map_or(0, |grid| grid.size()[1]))
}

pub fn getgridtype(session: &mut Session, _: &mut Arguments) -> Result<&'static str> {
    let rule = session.working().rule().unbounded();
    let two_state_name = rule.without_marks().to_string();
    Ok(match rule.law() {
        law if law.is_triangular() => "Triangular",
        _ if rule.look().is_hexagonal => "Hexagonal",
        Law::Cellwise(law) if law.neighbours() == bit::VON_NEUMANN => "von Neumann",
        Law::Cellwise(_) => "Square",
        _ if two_state_name.ends_with('V') || two_state_name.ends_with(",NN") => "von Neumann",
        _ => "Square",
    })
}

pub fn setalgo(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let name = arguments.text()?;
    let Some(algorithm) = Algorithm::named(&name) else {
        return invalid(format!("{} is not one of Golly's algorithms", quoted(&name)));
    };
    change_algorithm(session, algorithm)
}

pub(super) fn change_algorithm(session: &mut Session, algorithm: Algorithm) -> Result<()> {
    let is_another = algorithm != session.working().algorithm();
    if is_another && !algorithm.runs(session.working().rule()) {
        change_rule(session, algorithm.usual_rule().parse()?)?;
    }
    session.working().set_algorithm(algorithm);
    Ok(())
}

pub fn getalgo(session: &mut Session, arguments: &mut Arguments) -> Result<&'static str> {
    if let Some(index) = arguments.optional::<i64>()? {
        let algorithm = usize::try_from(index).ok().and_then(|index| Algorithm::ALL.get(index));
        return algorithm
            .map_or_else(|| invalid(format!("there is no algorithm {index}")), |it| Ok(it.name()));
    }
    Ok(session.working().algorithm().name())
}

pub fn numalgos(_: &mut Session, _: &mut Arguments) -> Result<usize> {
    Ok(Algorithm::ALL.len())
}
