//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates.

use std::io::Write;

use super::notes::{Notes, is_wrapper, pair, tagged};
use super::picture;
use super::scan::{self, LONGEST_RUN};
use super::text::Text;
use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::geom::Point;
use crate::tree::{Builder, Plane, Scatter};

fn position(text: &str) -> Result<(i128, i128)> {
    let small = |&(x, y): &(i128, i128)| x.unsigned_abs().max(y.unsigned_abs()) <= LONGEST_RUN;
    pair(text).filter(small).ok_or_else(|| {
        Error::Invalid(format!(
            "{} is not a row of . and *, or two whole numbers of up to 30 digits",
            quoted(text)
        ))
    })
}

pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let (mut cells, mut left, mut y) = (Scatter::default(), 0, 0);
    text.each_line(|bytes, number| {
        let line = String::from_utf8_lossy(bytes);
        let data = line.split("[/").next().unwrap_or_default();
        if line.starts_with('#') {
            match tagged(&line) {
                ("N" | "n", "") => notes.rule = None,
                ("R" | "r", rule) => notes.rule = Some((rule.into(), number)),
                ("P" | "p", "") => (left, y) = (0, 0),
                ("P" | "p", corner) => (left, y) = position(corner)?,
                _ => notes.comment_line(&line)?,
            }
        } else if !line.starts_with(|c: char| c.is_ascii_digit() || ".*-".contains(c)) && is_wrapper(&line) {
            return Ok(false);
        } else if data.is_empty() {
        } else if let Some(row) = data.bytes().map(picture::cell).collect::<Option<Vec<_>>>() {
            (left..).zip(row).filter(|(_, alive)| *alive).for_each(|(x, _)| cells.set(x, y));
            y += 1;
        } else {
            let (x, y) = position(data)?;
            cells.set(x, y);
        }
        builder.reserve(cells.bytes())?;
        Ok(true)
    })?;
    notes.trailer(text)?;
    builder.reserve(cells.bytes() / 3)?;
    let plane = cells.finish(builder, &Point::default());
    builder.reserve(0)?;
    plane
}

/// Writes Life 1.06.
pub fn write(out: &mut dyn Write, plane: &Plane, control: &Control) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = plane.bounds() else { return Ok(()) };
    let corner = i128::try_from(&bounds.x).and_then(|x| Ok((x, i128::try_from(&bounds.y)?)));
    let Some((left, mut y)) = corner.ok().filter(|_| bounds.reach() <= (LONGEST_RUN / 2).into()) else {
        return Err(scan::unwritable("Life 1.06", "its coordinates would have 30 digits or more"));
    };
    scan::check_size(
        "Life 1.06",
        plane.population() * (bounds.width.to_string().len() + bounds.height.to_string().len() + 1),
    )?;
    let mut x = left;
    scan::runs(plane, control, |rows, dead, live| {
        y += rows as i128;
        let start = if rows > 0 { left } else { x } + dead as i128;
        x = start + live as i128;
        Ok((start..x).try_for_each(|x| writeln!(out, "{x} {y}"))?)
    })
}
