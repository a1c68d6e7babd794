//! Catagolue's names for still lifes, oscillators and spaceships, such as `xq4_153`.

use super::notes::{Notes, Topic};
use super::text::{Text, stray};
use crate::error::{Error, Result};
use crate::geom::Point;
use crate::tree::{Builder, Plane, Scatter};

/// The part after the underscore, in lower case.
fn strips(line: &str) -> Option<String> {
    let code = line.split(['[', '`']).next()?.trim().to_ascii_lowercase();
    let (kind, strips) = code.split_once('_')?;
    let period = kind.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    (period.parse::<u128>().is_ok() && !strips.contains(' ')).then(|| strips.into())
}

pub fn is_code(line: &str) -> bool {
    strips(line).is_some()
}

pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let mut cells = Scatter::default();
    text.take_line(|line, _| {
        notes.comment(Topic::Name, line)?;
        let code = strips(line).unwrap_or_default();
        let mut digits = code
            .chars()
            .map(|c| c.to_digit(36).ok_or_else(|| stray(c.to_string().as_bytes(), "a two-state apgcode")));
        let (mut x, mut top) = (0, 0);
        while let Some(digit) = digits.next().transpose()? {
            match digit {
                // w, x, y and z.
                32 => x += 2,
                33 => x += 3,
                34 => {
                    x +=
                        4 + i128::from(digits.next().unwrap_or(Err(Error::Invalid(
                            "the apgcode ends in y, so it is cut off".into(),
                        )))?)
                }
                35 => (x, top) = (0, top + 5),
                column => {
                    (0..5).filter(|y| column >> y & 1 == 1).for_each(|y| cells.set(x, top + y));
                    x += 1;
                }
            }
        }
        Ok(())
    })?;
    notes.trailer(text)?;
    cells.finish(builder, &Point::default())
}
