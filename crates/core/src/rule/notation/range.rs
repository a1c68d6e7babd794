//! The four notations: MCell's `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's `5,34,45,34,58`, HROT's
//! `R2,C3,S2-3,5,B3,NN`, and Catagolue's `r5b34t45s34t58`.

use std::sync::Arc;

use super::shape::{self, hex_digits};
use crate::rule::definition::Definition;
use crate::rule::law::Law;
use crate::rule::law::range::{Outcomes, RangeLaw, Totals, contains, tidied};
use crate::rule::look::{Look, RED, YELLOW};

const LONGEST_RANGE: u32 = 500;
const ADVICE: &str = "is not written as R5,C0,M1,S34..58,B34..45,NM or as R2,C3,S2-3,5,B3,NN";

/// A rule's parts, as they were written.
struct Fields<'a> {
    range: u32,
    states: u32,
    /// Whether the counts include the centre cell. It is `None` in HROT's notation, which never counts the centre.
    counts_centre: Option<bool>,
    survival: Totals,
    birth: Totals,
    /// What follows the `N`.
    neighbourhood: &'a str,
}

/// Parses lower-case text with no spaces. Returns `None` if the text is in none of the four notations.
pub fn parse(text: &str) -> Option<Result<Definition, String>> {
    let Some((first, _)) = text.split_once(',') else { return catagolue_fields(text).map(define) };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let fields = match first.strip_prefix('r') {
        Some(range) if is_number(range) => lettered_fields(&text[1..]),
        None if is_number(first) => evans_fields(text),
        _ => return None,
    };
    Some(fields.ok_or_else(|| ADVICE.into()).and_then(define))
}

/// Parses a number, which must be far enough below the largest `u32` that one can be added to it.
fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number| *number < u32::MAX - 1)
}

fn evans_fields(text: &str) -> Option<Fields<'_>> {
    let numbers: Vec<u32> = text.split(',').map(number).collect::<Option<_>>()?;
    let [range, least_birth, most_birth, least_survival, most_survival] = numbers[..] else { return None };
    let (birth, survival) = (vec![least_birth..=most_birth], vec![least_survival..=most_survival]);
    Some(Fields { range, states: 2, counts_centre: Some(true), survival, birth, neighbourhood: "m" })
}

/// Parses Catagolue's notation, which may start with `g` and a number of states, and counts the centre cell.
fn catagolue_fields(text: &str) -> Option<Fields<'_>> {
    let (states, text) = text.split_once('r')?;
    let states = if states.is_empty() { 2 } else { number(states.strip_prefix('g')?)? };
    let (range, text) = text.split_once('b')?;
    let (birth, survival) = text.split_once('s')?;
    let span = |text: &str| {
        let (least, most) = text.split_once('t')?;
        Some(vec![number(least)?..=number(most)?])
    };
    let (birth, survival) = (span(birth)?, span(survival)?);
    Some(Fields {
        range: number(range)?,
        states,
        counts_centre: Some(true),
        survival,
        birth,
        neighbourhood: "m",
    })
}

/// Parses MCell's or HROT's notation. The text starts after the `R`.
fn lettered_fields(text: &str) -> Option<Fields<'_>> {
    let (text, neighbourhood) = text.split_once(",n").unwrap_or((text, "m"));
    let (text, birth) = text.split_once(",b")?;
    let (text, survival) = text.split_once(",s")?;
    let (text, counts_centre) = match text.split_once(",m") {
        Some((text, flag @ ("0" | "1"))) => (text, Some(flag == "1")),
        Some(_) => return None,
        None => (text, None),
    };
    let (range, states) = text.split_once(",c")?;
    let (survival, birth) = (counts(survival)?, counts(birth)?);
    Some(Fields {
        range: number(range)?,
        states: number(states)?,
        counts_centre,
        survival,
        birth,
        neighbourhood,
    })
}

/// Parses a list of counts, such as `2-3,5` or `34..58`.
fn counts(text: &str) -> Option<Totals> {
    let interval = |item: &str| {
        let (least, most) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        Some(number(least)?..=number(most)?)
    };
    text.split(',').filter(|item| !item.is_empty()).map(interval).collect()
}

fn define(fields: Fields) -> Result<Definition, String> {
    if !(1..=LONGEST_RANGE).contains(&fields.range) {
        return Err(format!("needs a range from 1 to {LONGEST_RANGE}"));
    }
    if fields.states > 256 {
        return Err("needs from 2 to 256 states".into());
    }
    let states = fields.states.max(2) as usize;
    let (shape, state_weights) = match fields.neighbourhood.split_once(',') {
        Some((shape, digits)) if shape.starts_with('w') => (shape, Some(hex_digits(digits)?)),
        _ => (fields.neighbourhood, None),
    };
    if state_weights.as_ref().is_some_and(|weights| weights.len() != states) {
        return Err(format!("needs a weight for each of its {states} states"));
    }
    let is_gaussian = shape == "g";
    let shape = shape::parse(shape, fields.range as i32)?;
    let heaviest_state = state_weights.iter().flatten().copied().max().unwrap_or(1);
    let full = shape.weights.most() * u32::from(heaviest_state);
    let counts_centre = fields.counts_centre == Some(true);
    fields.check_counts(if shape.is_weighted { full + 1 } else { full - u32::from(!counts_centre) })?;

    // From the counts as written to totals, in which the centre always has its own weight.
    let shift = match (shape.is_weighted, counts_centre) {
        (false, false) => 1,
        (true, true) if is_gaussian => -1,
        _ => 0,
    };
    let shifted = |count: &u32| count.saturating_add_signed(shift).min(full);
    let survival = fields.survival.iter().map(|counts| shifted(counts.start())..=shifted(counts.end()));
    let birth = fields.birth.iter().filter(|counts| *counts.start() <= full);
    let birth = birth.map(|counts| *counts.start()..=full.min(*counts.end()));
    let outcomes = Outcomes { birth: tidied(birth.collect()), survival: tidied(survival.collect()) };

    let signed_sum: i64 = shape.weights.values.iter().copied().map(i64::from).sum();
    let in_empty_space = signed_sum * state_weights.as_ref().map_or(0, |weights| i64::from(weights[0]));
    let fills_space = u32::try_from(in_empty_space).is_ok_and(|total| contains(&outcomes.birth, total));
    if fills_space && (states > 2 || state_weights.is_some() || signed_sum != i64::from(full)) {
        return Err(
            "has births in empty space, which needs two states and no negative or state weights".into()
        );
    }
    let phases = if fills_space { outcomes.phases(full) } else { [outcomes.clone(), outcomes] };
    let look = Look { is_hexagonal: shape.is_hexagonal, ..Look::of_decay(states, YELLOW, RED) };
    let radius = shape.weights.radius;
    let is_triangular = shape.is_triangular;
    let law = RangeLaw { states, radius, weights: shape.weights, state_weights, is_triangular, phases };
    Ok(Definition::new(fields.canonical(), Law::Range(Arc::new(law)), look))
}

impl Fields<'_> {
    fn check_counts(&self, most: u32) -> Result<(), String> {
        for counts in self.birth.iter().chain(&self.survival) {
            if counts.is_empty() {
                return Err(format!("has a span of counts that runs backwards, from {}", counts.start()));
            }
            if *counts.end() > most {
                return Err(format!("counts {} cells, but its neighbourhood has only {most}", counts.end()));
            }
        }
        Ok(())
    }

    /// Returns the rule's canonical name, in HROT's notation if it was written in that, and otherwise in MCell's, which
    /// is the only one that old programs read.
    fn canonical(&self) -> String {
        let states = if self.states < 3 { 0 } else { self.states };
        let (letter, digits) = self.neighbourhood.split_at(1);
        let neighbourhood = letter.to_ascii_uppercase() + &digits.replace('h', "H").replace('l', "L");
        let spell = |counts: &Totals| {
            let spell_one = |counts: &std::ops::RangeInclusive<u32>| match self.counts_centre {
                Some(_) => format!("{}..{}", counts.start(), counts.end()),
                None if counts.start() == counts.end() => counts.start().to_string(),
                None => format!("{}-{}", counts.start(), counts.end()),
            };
            tidied(counts.clone()).iter().map(spell_one).collect::<Vec<_>>().join(",")
        };
        let (range, survival, birth) = (self.range, spell(&self.survival), spell(&self.birth));
        match self.counts_centre.map(u8::from) {
            Some(centre) => format!("R{range},C{states},M{centre},S{survival},B{birth},N{neighbourhood}"),
            None if neighbourhood == "M" => format!("R{range},C{states},S{survival},B{birth}"),
            None => format!("R{range},C{states},S{survival},B{birth},N{neighbourhood}"),
        }
    }
}
