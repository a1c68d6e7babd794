//! Mirek's Cellebration: settings on `#` lines, and an RLE spread over the `#L` lines.

use num_bigint::BigInt;
use num_integer::Integer;

use super::job::ReadJob;
use super::notes::{Notes, StatedRule};
use super::rle_body::Body;
use super::syntax::{is_markup_line, number_pair, split_tag, starts_with_any_case, starts_with_closing_tag};
use super::text::{Flow, stray_character};
use super::trailer::read_trailer;
use crate::error::{Error, Result, quoted};
use crate::geom::Point;
use crate::tree::Plane;

pub fn is_signature(line: &str) -> bool {
    starts_with_any_case(line, "#MCell")
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut body = Body::new(builder);
    let mut settings = Settings::default();
    let mut has_parsed_rule = false;
    text.each_line(|line, number| {
        let line = String::from_utf8_lossy(line);
        if line.is_empty() {
            return Ok(Flow::Continue);
        }
        if is_markup_line(&line) {
            return Ok(Flow::Stop);
        }
        if !line.starts_with('#') {
            return Err(Error::Invalid(format!("{} is not an MCell line", quoted(&line))));
        }
        let (tag, value) = split_tag(&line);
        match tag.to_ascii_uppercase().as_str() {
            "L" => {
                if !has_parsed_rule {
                    notes.parse_rule()?;
                    has_parsed_rule = true;
                }
                add_runs(&mut body, value.as_bytes(), notes)?;
            }
            "D" | "N" | "C" => notes.add_comment_line(&line)?,
            tag => settings.set(tag, value, number, notes)?,
        }
        Ok(Flow::Continue)
    })?;
    read_trailer(text, notes)?;
    body.end()?;
    let plane = body.rows.finish(Point::default())?;

    let Some(board) = &settings.board else { return Ok(plane) };
    let rule = notes.rule.get_or_insert(StatedRule { text: "B3/S23".into(), line: 1 });
    let names_grid = rule.text.contains(':');
    if !names_grid {
        let topology = if settings.wraps { 'T' } else { 'P' };
        rule.text += &format!(":{topology}{},{}", board.width, board.height);
    }
    Ok(board.centred(&plane))
}

fn add_runs(body: &mut Body, runs: &[u8], notes: &mut Notes) -> Result<()> {
    let mut taken = 0;
    body.feed(runs, &mut taken, notes)?;
    match &runs[taken..] {
        [] | [b'!', ..] => Ok(()),
        rest if starts_with_closing_tag(rest) => Ok(()),
        rest => Err(stray_character(rest, "an MCell pattern")),
    }
}

#[derive(Default)]
struct Settings {
    /// A `#GOLLY` line gave the rule, and overrides `#RULE`.
    has_golly_rule: bool,
    /// The family of rules, if it is not Life. Each has its own notation for `#RULE`.
    other_game: Option<String>,
    board: Option<Board>,
    wraps: bool,
}

impl Settings {
    fn set(&mut self, tag: &str, value: &str, line: u64, notes: &mut Notes) -> Result<()> {
        match tag {
            "GOLLY" => {
                notes.set_rule(value, line);
                self.has_golly_rule = true;
            }
            "GAME" if !value.trim().eq_ignore_ascii_case("life") => self.other_game = Some(value.into()),
            "RULE" if !self.has_golly_rule => {
                if let Some(game) = &self.other_game {
                    return Err(Error::Invalid(format!(
                        "the rule {} is of MCell's {} family; only its Life family can be run",
                        quoted(value),
                        quoted(game)
                    )));
                }
                notes.set_rule(value, line);
            }
            "BOARD" => self.board = Some(Board::parse(value)?),
            "WRAP" => self.wraps = value.trim() == "1",
            // Such as the speed and the colours.
            _ => {}
        }
        Ok(())
    }
}

/// The size of a bounded grid.
struct Board {
    width: u32,
    height: u32,
}

impl Board {
    fn parse(text: &str) -> Result<Self> {
        match number_pair(&text.replace(['x', 'X'], " ")) {
            Some((width, height)) => Ok(Self { width, height }),
            None => Err(Error::Invalid("the board needs a size such as 60x40".into())),
        }
    }

    /// Moves a pattern from the origin to the middle of the board, rounding as Golly does.
    fn centred(&self, plane: &Plane) -> Plane {
        let offset = |board_side: u32, pattern_side: BigInt| {
            let margin = (BigInt::from(board_side) + 1u8 - pattern_side).div_floor(&2.into());
            margin - board_side / 2
        };
        let size = plane.bounds().map(|bounds| bounds.size()).unwrap_or_default();
        plane.moved(&Point::new(offset(self.width, size.x), offset(self.height, size.y)))
    }
}
