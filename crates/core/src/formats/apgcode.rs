//! Catagolue's names for still lifes, oscillators and spaceships, such as `xq4_153`.
//!
//! After the underscore come strips of five rows, from the top. Each character from `0` to `v` is
//! one column of a strip, as a number in base 32 whose lowest bit is the top cell.
//!
//! Under a rule with more states, each state has a number, and each binary digit of those has a *layer* of strips.
//! Underscores part the layers, as in `xq1_11_66_22`. The numbers depend on how many states the rule has.

use std::collections::BTreeMap;

use super::comment::Topic;
use super::job::{Candidate, ReadJob};
use super::notes::Notes;
use super::text::stray_character;
use super::trailer::read_trailer;
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::rule::Rule;
use crate::tree::{Builder, Layout, Plane, Rows, Scatter};

const STRIP_HEIGHT: i128 = 5;
/// This many layers are enough for 256 states.
const MOST_LAYERS: usize = 10;

pub fn resembles(candidate: &Candidate) -> bool {
    strips_of(candidate.line).is_some()
}

pub fn is_apgcode(text: &str) -> bool {
    text.trim().lines().count() == 1 && strips_of(text).is_some()
}

/// Whether a text is an apgcode of several layers, which can be read only under a rule.
pub fn is_layered_apgcode(text: &str) -> bool {
    is_apgcode(text) && strips_of(text).is_some_and(|strips| strips.contains('_'))
}

/// The part after the underscore, in lower case, if the line is an apgcode.
fn strips_of(line: &str) -> Option<String> {
    // In a census, a count follows each code, and both may be in quotes.
    let line = line.trim_start().trim_start_matches('"');
    let (code, rest) = line.split_at(line.find(['[', '`', '"', ',', ';', ' ', '\t']).unwrap_or(line.len()));
    let count = rest.split(['[', '`']).next()?;
    if count.contains(char::is_alphabetic) {
        return None;
    }
    let code = code.trim().to_ascii_lowercase();
    let (prefix, strips) = code.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    number.parse::<u128>().is_ok().then(|| strips.into())
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut plane = None;
    text.take_line(|line, _| {
        notes.add_comment(Topic::Name, line)?;
        let strips = strips_of(line).unwrap_or_default();
        plane = Some(if strips.contains('_') {
            read_layers(&strips, &rule_of_layers(notes)?, builder)?
        } else {
            let mut cells = Scatter::default();
            decode(&strips, |x, y| cells.set(x, y))?;
            cells.finish(builder, &Point::default())?
        });
        Ok(())
    })?;
    read_trailer(text, notes)?;
    plane.ok_or_else(|| text.error("there is no apgcode"))
}

/// The rule that gives the layers their meaning, which is the text's own or else the caller's.
fn rule_of_layers(notes: &mut Notes) -> Result<Rule> {
    let rule = match (&notes.rule.stated, notes.rule.replacement.clone()) {
        (None, Some(replacement)) => notes.rule.look_up(&replacement)?,
        _ => notes.rule.so_far()?,
    };
    if rule.without_marks().states() == 2 {
        let advice = "paste it under that rule, or give --rule";
        return Err(Error::Invalid(format!(
            "this apgcode has layers, so it is for a rule with more states; {advice}"
        )));
    }
    Ok(rule)
}

fn read_layers(layers: &str, rule: &Rule, builder: &mut Builder) -> Result<Plane> {
    let misfit = || Error::Invalid(format!("the apgcode's layers give a state that {rule} does not have"));
    // The keys are a row and then a column, so that the cells come out in reading order.
    let mut numbers = BTreeMap::<[i128; 2], u32>::new();
    for (layer, strips) in layers.split('_').enumerate() {
        if layer == MOST_LAYERS {
            return Err(misfit());
        }
        decode(strips, |x, y| *numbers.entry([y, x]).or_default() |= 1 << layer)?;
    }
    let mut rows = Rows::new(builder, Layout::Bytes);
    let mut next_x = 0;
    for ([y, x], number) in numbers {
        let rows_down = y as u128 - rows.row();
        if rows_down > 0 {
            rows.next_row(rows_down)?;
            next_x = 0;
        }
        rows.run(0, (x - next_x) as u128)?;
        rows.run(state_with_number(number, rule).ok_or_else(misfit)?, 1)?;
        next_x = x + 1;
    }
    rows.finish(Point::default())
}

/// State 1 has the number 1. The last state has 2, and each state before it has 4 more.
fn state_with_number(number: u32, rule: &Rule) -> Option<u8> {
    if number == 1 {
        return Some(1);
    }
    let state = rule.highest_state().checked_sub(u8::try_from(number / 4).ok()?)?;
    (number % 4 == 2 && state > 1).then_some(state)
}

/// Calls `set` with the column and the row of each cell of one layer.
fn decode(strips: &str, mut set: impl FnMut(i128, i128)) -> Result<()> {
    let mut x = 0;
    let mut top = 0;
    let mut characters = strips.chars();
    while let Some(character) = characters.next() {
        match character {
            // `w`, `x` and `y` skip empty columns.
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                let Some(count) = characters.next() else {
                    return Err(Error::Invalid("the apgcode ends in y, so it is cut off".into()));
                };
                x += 4 + i128::from(digit_value(count)?);
            }
            'z' => {
                x = 0;
                top += STRIP_HEIGHT;
            }
            _ => {
                let column = digit_value(character)?;
                for y in 0..STRIP_HEIGHT {
                    let is_alive = (column >> y) & 1 == 1;
                    if is_alive {
                        set(x, top + y);
                    }
                }
                x += 1;
            }
        }
    }
    Ok(())
}

/// Returns the value of a digit in base 36, whose digits are `0` to `9` and then `a` to `z`.
fn digit_value(character: char) -> Result<u32> {
    let stray = || stray_character(character.to_string().as_bytes(), "an apgcode");
    character.to_digit(36).ok_or_else(stray)
}
