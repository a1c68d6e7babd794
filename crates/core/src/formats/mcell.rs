//! Mirek's Cellebration: settings on `#` lines, and an RLE spread over the `#L` lines.

use num_bigint::BigInt;
use num_integer::Integer;

use super::file_rule::{CellRange, Stated};
use super::holdings::EXTRA_STATES;
use super::job::ReadJob;
use super::notes::Notes;
use super::rle_body::{Body, Dialect};
use super::syntax::{is_markup_line, number_pair, split_tag, starts_with_any_case, starts_with_closing_tag};
use super::text::{Flow, stray_character};
use super::trailer::read_trailer;
use crate::error::{Error, Result, quoted};
use crate::geom::Point;
use crate::tree::{Layout, Plane};

/// The values of `#GAME`, MCell's families of rules, whose notation lightcone can read.
const GAMES: [&str; 3] = ["life", "generations", "larger than life"];
/// How LifeHistory's table starts in MCell's "Rules table" game. Such a table is read as the built-in rule.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
/// WireWorld's table in MCell's "Rules table" game. Such a table is read as the built-in rule.
const WIREWORLD_TABLE: &str =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

pub fn is_signature(line: &str) -> bool {
    starts_with_any_case(line, "#MCell")
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut settings = Settings::default();
    text.each_line(|line, number| read_line(line, number, &mut settings, None, notes))?;
    settings.name_rule(notes)?;
    let range = match notes.rule.so_far() {
        Ok(rule) if rule.file().is_some() => {
            CellRange { layout: Layout::Bytes, highest: rule.highest_state() }
        }
        _ => notes.rule.cell_range(),
    };
    let mut body = Body::new(builder, range, Dialect::MCell);
    text.each_line(|line, number| read_line(line, number, &mut settings, Some(&mut body), notes))?;
    settings.name_rule(notes)?;
    read_trailer(text, notes)?;
    body.end()?;
    if body.has_excess_states {
        notes
            .warnings
            .push("some cells are in states that its rule does not have, and are taken as alive".into());
        notes.dropped.push(EXTRA_STATES);
    }
    let mut plane = body.rows.finish(Point::default())?;
    if settings.has_old_history_states() {
        plane = plane.restated(builder, Layout::Bytes, |state| match state {
            3 => 5,
            5 => 3,
            8 => 4,
            state => state,
        })?;
    }

    let Some(board) = &settings.board else { return Ok(plane) };
    let rule = notes.rule.stated.get_or_insert(Stated { text: "B3/S23".into(), line: 1 });
    let names_grid = rule.text.contains(':');
    if !names_grid {
        let topology = if settings.wraps { 'T' } else { 'P' };
        rule.text += &format!(":{topology}{},{}", board.width, board.height);
    }
    Ok(board.centred(&plane))
}

/// Takes one line of the file. If `body` is `None`, it stops at the first line of cells, since those cannot be read
/// until the rule is known.
fn read_line(
    line: &[u8],
    number: u64,
    settings: &mut Settings,
    body: Option<&mut Body>,
    notes: &mut Notes,
) -> Result<Flow> {
    let line = String::from_utf8_lossy(line);
    if line.is_empty() {
        return Ok(Flow::Continue);
    }
    if is_markup_line(&line) || is_signature(&line) {
        return Ok(Flow::Stop);
    }
    // Mail programs fold long comments.
    if !line.starts_with('#') && settings.is_in_comment {
        notes.add_comment_line(&line)?;
        return Ok(Flow::Continue);
    }
    if !line.starts_with('#') {
        return Err(Error::Invalid(format!("{} is not an MCell line", quoted(&line))));
    }
    let (tag, value) = split_tag(&line);
    settings.is_in_comment = tag.eq_ignore_ascii_case("D");
    match (tag.to_ascii_uppercase().as_str(), body) {
        ("L", None) => return Ok(Flow::Stop),
        ("L", Some(body)) => add_runs(body, value.as_bytes())?,
        ("D" | "N" | "C", _) => notes.add_comment_line(&line)?,
        (tag, _) => settings.set(tag, value, number)?,
    }
    Ok(Flow::Continue)
}

fn add_runs(body: &mut Body, runs: &[u8]) -> Result<()> {
    let mut taken = 0;
    body.feed(runs, &mut taken)?;
    match &runs[taken..] {
        [] | [b'!', ..] => Ok(()),
        rest if starts_with_closing_tag(rest) => Ok(()),
        rest => Err(stray_character(rest, "an MCell pattern")),
    }
}

#[derive(Default)]
struct Settings {
    /// The rule on a `#GOLLY` line, which overrides `#RULE`.
    golly_rule: Option<Stated>,
    rule: Option<Stated>,
    /// The family of rules, if it is not one of [`GAMES`]. Each has its own notation for `#RULE`.
    other_game: Option<String>,
    board: Option<Board>,
    wraps: bool,
    /// Whether the last line that had a tag was a `#D` comment.
    is_in_comment: bool,
}

impl Settings {
    fn set(&mut self, tag: &str, value: &str, line: u64) -> Result<()> {
        match tag {
            "GOLLY" => self.golly_rule = Some(Stated { text: value.into(), line }),
            "GAME" if !GAMES.contains(&value.trim().to_ascii_lowercase().as_str()) => {
                self.other_game = Some(value.into())
            }
            "RULE" => match &mut self.rule {
                // A table goes on over several lines.
                Some(rule) if rule.text.ends_with(',') && rule.text.len() < WIREWORLD_TABLE.len() => {
                    rule.text += value.trim()
                }
                Some(_) => {}
                None => self.rule = Some(Stated { text: value.trim().into(), line }),
            },
            "BOARD" => self.board = Some(Board::parse(value)?),
            "WRAP" => self.wraps = value.trim() == "1",
            // Other settings, such as the speed and the colours, are ignored.
            _ => {}
        }
        Ok(())
    }

    fn name_rule(&self, notes: &mut Notes) -> Result<()> {
        let Some(Stated { text, line }) = self.golly_rule.as_ref().or(self.rule.as_ref()) else {
            return Ok(());
        };
        let name = match &self.other_game {
            _ if text.starts_with(HISTORY_TABLE) => "LifeHistory",
            _ if text == WIREWORLD_TABLE => "WireWorld",
            Some(game) if self.golly_rule.is_none() && notes.rule.replacement.is_none() => {
                let runs = "only its Life, Generations and Larger than Life families can be run";
                let cause =
                    format!("the rule {} is of MCell's {} family; {runs}", quoted(text), quoted(game));
                return Err(Error::Format { line: *line, cause });
            }
            _ => text,
        };
        notes.rule.set(name, *line);
        Ok(())
    }

    /// Whether the rule is the longer form of the LifeHistory table, which numbers the marks differently.
    fn has_old_history_states(&self) -> bool {
        let rest = self.rule.as_ref().and_then(|rule| rule.text.strip_prefix(HISTORY_TABLE));
        self.golly_rule.is_none() && rest.is_some_and(|rest| rest.starts_with(','))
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
