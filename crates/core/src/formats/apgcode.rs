//! Catagolue's names for still lifes, oscillators and spaceships, such as `xq4_153`.
//!
//! After the underscore come strips of five rows, from the top. Each character from `0` to `v` is
//! one column of a strip, as a number in base 32 whose lowest bit is the top cell.

use super::comment::Topic;
use super::job::{Candidate, ReadJob};
use super::text::stray_character;
use super::trailer::{MORE_PATTERNS, read_trailer};
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::tree::{Plane, Scatter};

const STRIP_HEIGHT: i128 = 5;

pub fn resembles(candidate: &Candidate) -> bool {
    strips_of(candidate.line).is_some()
}

pub fn is_apgcode(text: &str) -> bool {
    text.trim().lines().count() == 1 && strips_of(text).is_some()
}

/// The part after the underscore, in lower case, if the line is an apgcode.
fn strips_of(line: &str) -> Option<String> {
    let before_markup = line.split(['[', '`']).next()?;
    let code = before_markup.trim().to_ascii_lowercase();
    let (prefix, strips) = code.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    (number.parse::<u128>().is_ok() && !strips.contains(' ')).then(|| strips.into())
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut cells = Scatter::default();
    text.take_line(|line, _| {
        notes.add_comment(Topic::Name, line)?;
        decode(&strips_of(line).unwrap_or_default(), &mut cells)
    })?;
    let own_comments = notes.comments.len();
    read_trailer(text, notes)?;
    if notes.comments[own_comments..].iter().any(|comment| strips_of(&comment.text).is_some()) {
        notes.warnings.push(MORE_PATTERNS.into());
    }
    cells.finish(builder, &Point::default())
}

fn decode(strips: &str, cells: &mut Scatter) -> Result<()> {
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
                        cells.set(x, top + y);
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
    let stray = || stray_character(character.to_string().as_bytes(), "a two-state apgcode");
    character.to_digit(36).ok_or_else(stray)
}
