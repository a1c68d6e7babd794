//! Mirek's Cellebration: settings on `#` lines, and an RLE spread over the `#L` lines.

use num_bigint::BigInt;
use num_integer::Integer;

use super::notes::{Notes, is_wrapper, pair, tagged};
use super::rle::Body;
use super::text::{Text, stray};
use crate::error::{Error, Result, quoted};
use crate::geom::Point;
use crate::tree::{Builder, Plane};

pub fn read(text: &mut Text, notes: &mut Notes, builder: &mut Builder) -> Result<Plane> {
    let (mut body, mut board, mut wraps) = (Body::new(builder), None, false);
    // The rule comes from `#GOLLY`, or a game that is not Life makes `#RULE` unreadable.
    let (mut named, mut game, mut begun) = (false, None, false);
    text.each_line(|bytes, number| {
        let line = String::from_utf8_lossy(bytes);
        let (tag, value) = tagged(&line);
        match tag.to_ascii_uppercase().as_str() {
            _ if line.is_empty() => {}
            _ if is_wrapper(&line) => return Ok(false),
            _ if !line.starts_with('#') => {
                return Err(Error::Invalid(format!("{} is not an MCell line", quoted(&line))));
            }
            "GOLLY" => (notes.rule, named) = (Some((value.into(), number)), true),
            "GAME" if !value.trim().eq_ignore_ascii_case("life") => game = Some(value.to_owned()),
            "RULE" if !named => match &game {
                Some(game) => {
                    let (rule, game) = (quoted(value), quoted(game));
                    return Err(Error::Invalid(format!(
                        "the rule {rule} is of MCell's {game} family; only its Life family can be run"
                    )));
                }
                None => notes.rule = Some((value.into(), number)),
            },
            "BOARD" => {
                let size = pair::<u32>(&value.replace(['x', 'X'], " "));
                board =
                    Some(size.ok_or_else(|| Error::Invalid("the board needs a size such as 60x40".into()))?);
            }
            "WRAP" => wraps = value.trim() == "1",
            "L" => {
                if !std::mem::replace(&mut begun, true) {
                    notes.parse_rule()?;
                }
                let (runs, mut at) = (value.as_bytes(), 0);
                body.feed(runs, &mut at, notes)?;
                if at < runs.len() && !runs[at..].starts_with(b"[/") && runs[at] != b'!' {
                    return Err(stray(&runs[at..], "an MCell pattern"));
                }
            }
            "D" | "N" | "C" => notes.comment_line(&line)?,
            _ => {}
        }
        Ok(true)
    })?;
    notes.trailer(text)?;
    body.end()?;
    let plane = body.rows.finish(Point::default())?;
    let Some((width, height)) = board else { return Ok(plane) };
    let (rule, _) = notes.rule.get_or_insert(("B3/S23".into(), 1));
    if !rule.contains(':') {
        *rule += &format!(":{}{width},{height}", if wraps { 'T' } else { 'P' });
    }
    let size = plane.bounds().map(|bounds| bounds.size()).unwrap_or_default();
    let centred = |side: u32, size: BigInt| (BigInt::from(side) + 1u8 - size).div_floor(&2.into()) - side / 2;
    Ok(plane.moved(&Point::new(centred(width, size.x), centred(height, size.y))))
}
