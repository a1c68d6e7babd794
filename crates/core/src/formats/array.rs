//! Arrays of 0 and 1, as programs and spreadsheets give them: JSON and its likes, CSV, or bare rows such as `010`.
//!
//! Rows of two numbers may instead be coordinates. Both readings are kept up until one of them stops making sense.

use super::job::{Candidate, ReadJob};
use super::limits::LONGEST_RUN;
use super::notes::Notes;
use super::syntax::{
    before_closing_tag, is_comment, number_pair, starts_with_closing_markup, with_plain_minus,
};
use super::text::{Text, stray_character};
use super::trailer::read_trailer;
use crate::error::{Error, Result, quoted};
use crate::geom::Point;
use crate::tree::{Plane, Scatter};

/// The most values in one row, which is held whole until it ends.
const LONGEST_ROW: usize = 1 << 20;
const OPENING_BRACKETS: [char; 3] = ['[', '{', '('];
const PUNCTUATION: [char; 12] = ['[', ']', '{', '}', '(', ')', ',', ';', ' ', '\t', '"', '\''];
const TYPESET_MINUS: &[u8] = "−".as_bytes();

/// The whole number that a word stands for, as in `1`, `1.0`, `1.0e+00` or `true`.
fn value_of(word: &str) -> Option<i128> {
    /// Beyond this, not every whole number is a float.
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let float =
        || word.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && value.abs() <= LARGEST_EXACT);
    let truth = || ["false", "true"].iter().position(|truth| word.eq_ignore_ascii_case(truth));
    word.parse().ok().or_else(|| Some(float()? as i128)).or_else(|| Some(truth()? as i128))
}

/// Whether a word is a whole row, as `010` is.
fn is_bare_row(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

/// Whether a line has nothing but numbers and punctuation.
fn has_only_numbers(line: &str) -> bool {
    let line = line.split("//").next().unwrap_or_default();
    let line = with_plain_minus(before_closing_tag(line).split('#').next().unwrap_or_default());
    let mut words = line.split(PUNCTUATION).filter(|word| !word.is_empty());
    words.all(|word| word.parse::<f64>().is_ok() || value_of(word).is_some())
}

/// Where a line's array begins, if it is in brackets. A name may come first, as in `grid = np.array([[0, 1],`.
fn first_bracket(line: &str) -> Option<usize> {
    line.match_indices(OPENING_BRACKETS).map(|(start, _)| start).find(|&start| {
        let name = line[..start].trim_end();
        let follows_name = name.ends_with(['=', ':', '(']) && !line[start..].starts_with('(');
        // The array ends before whatever closes the call or the object round it.
        let own = line[start..].find("]]").map_or(&line[start..], |end| &line[start..start + end]);
        let is_plainly_json = name.is_empty() && line[start..].starts_with("[[") && line.contains("],");
        is_plainly_json || ((name.is_empty() || follows_name) && has_only_numbers(own))
    })
}

pub fn resembles(candidate: &Candidate) -> bool {
    let &Candidate { line, next, .. } = candidate;
    if is_comment(line) {
        return false;
    }
    if let Some(start) = first_bracket(line) {
        let array = &line[start..];
        let has_values = array.contains(|c: char| c.is_ascii_alphanumeric());
        // One row under a name is more often a size or a position than the cells.
        let is_one_row = array.matches(OPENING_BRACKETS).count() == 1 && array.contains([']', '}']);
        let goes_on = !next.is_empty() && has_only_numbers(next);
        return if is_one_row { start == 0 && (goes_on || next.is_empty()) } else { has_values || goes_on };
    }
    // Life 1.06's reader is quicker, and takes what can only be coordinates.
    let is_coordinates = |line: &str| number_pair::<i128>(line).is_some_and(|(x, y)| (x | y) & !1 != 0);
    if is_coordinates(line) && number_pair::<i128>(next).is_some() {
        return false;
    }
    let has_values = !line.starts_with("//") && line.contains(|c: char| c.is_ascii_alphanumeric());
    let is_last = next.is_empty() || starts_with_closing_markup(next.as_bytes());
    has_values && has_only_numbers(line) && (is_last || has_only_numbers(next))
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let ahead = String::from_utf8_lossy(text.ahead()?).into_owned();
    let first_line = ahead.lines().next().unwrap_or_default();
    let bracket = first_bracket(first_line);
    let name = &first_line[..bracket.unwrap_or(0)];
    text.consume(name.len());

    if let Some(above) =
        notes.comments.last().filter(|above| bracket.is_none() && is_damaged_row(&above.text))
    {
        return Err(Error::Format { line: text.line - 1, cause: damaged_row(&above.text) });
    }

    let mut parser = Parser::new(&ahead, bracket.is_some());
    loop {
        text.each_chunk(|chunk, taken| {
            parser.feed(chunk, taken)?;
            builder.reserve(parser.readings.bytes())
        })?;
        if parser.has_ended || !parser.pass_other_text(text, notes)? {
            break;
        }
    }
    parser.finish().map_err(|error| text.locate(error))?;
    if bracket.is_some() {
        // What is left of the line closes a call or an object, and is no comment.
        text.take_line(|rest, number| {
            take_json_rule(rest, number, notes);
            Ok(())
        })?;
    }
    let is_headed_as_coordinates = notes.comments.last().is_some_and(|title| is_x_and_y(&title.text));
    read_trailer(text, notes)?;
    take_json_rule(&format!("{name}{}", notes.comment_lines), 1, notes);

    let (cells, warning) = parser.readings.choose(is_headed_as_coordinates)?;
    notes.warnings.extend(warning);
    notes.label_origin = Some(Point::default());
    builder.reserve(0)?;
    cells.finish(builder, &Point::default())
}

/// Whether a line that passes for a title or a comment is more likely a row with a bad field, as `#N/A,1,0` is.
fn is_damaged_row(line: &str) -> bool {
    let fields: Vec<&str> = line.split([',', ';', '\t']).collect();
    let cells = fields
        .iter()
        .filter(|field| matches!(value_of(field.trim_matches(PUNCTUATION)), Some(0 | 1)))
        .count();
    fields.len() > 1 && 2 * cells >= fields.len()
}

fn damaged_row(line: &str) -> String {
    format!("{} has a field that is neither 0 nor 1", quoted(line))
}

fn is_x_and_y(title: &str) -> bool {
    title.replace(PUNCTUATION, "").eq_ignore_ascii_case("xy")
}

/// Takes the rule from text such as `"rule": "B36/S23"`, which a JSON object may have beside its cells.
fn take_json_rule(text: &str, line: u64, notes: &mut Notes) {
    let value = text.split_once("\"rule\"").and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
    if let Some(rule) = value.and_then(|value| value.trim_start().strip_prefix('"')?.split('"').next()) {
        notes.rule.set(&rule.replace("\\/", "/"), line);
    }
}

/// Cuts the text into values and rows, across any number of pieces of it.
struct Parser {
    readings: Readings,
    is_bracketed: bool,
    /// What parts the fields of a line. Where that is not the comma, a comma is a decimal point.
    separator: u8,
    /// Whether dead cells are written as 0. If they are, a row of empty fields is no row.
    writes_zeros: bool,
    depth: usize,
    /// The depth of the brackets that the values are in, once one has been seen.
    row_depth: Option<usize>,
    word: String,
    is_word_quoted: bool,
    /// The row's values so far. `None` is an empty field.
    row: Vec<Option<i128>>,
    /// The row's first word, if that may be the whole row.
    bare_row: Option<String>,
    is_field_empty: bool,
    has_ended: bool,
}

impl Parser {
    fn new(start: &str, is_bracketed: bool) -> Self {
        let rows = || start.lines().map(str::trim).filter(|line| !is_comment(line) && has_only_numbers(line));
        let is_used = |separator: &u8| rows().any(|row| row.as_bytes().contains(separator));
        let has_commas = is_used(&b',');
        let separator =
            [b';', b'\t'].into_iter().find(|other| is_used(other) && (*other == b';' || !has_commas));
        Self {
            readings: Readings::default(),
            is_bracketed,
            separator: separator.filter(|_| !is_bracketed).unwrap_or(b','),
            writes_zeros: rows().any(|row| row.split(PUNCTUATION).any(|word| value_of(word) == Some(0))),
            depth: 0,
            row_depth: None,
            word: String::new(),
            is_word_quoted: false,
            row: Vec::new(),
            bare_row: None,
            is_field_empty: true,
            has_ended: false,
        }
    }

    /// Takes bytes up to the first that is no part of the array, and counts them in `taken`.
    fn feed(&mut self, bytes: &[u8], taken: &mut usize) -> Result<()> {
        for (at, &byte) in bytes.iter().enumerate() {
            let is_between_rows = self.row.is_empty() && self.word.is_empty();
            match byte {
                _ if self.has_ended => break,
                b'[' | b'<' | b'`' if starts_with_closing_markup(&bytes[at..]) => break,
                b'[' | b'{' | b'(' if self.is_bracketed => self.open_bracket()?,
                b']' | b'}' | b')' if self.is_bracketed && self.depth > 0 => self.close_bracket()?,
                b';' if self.is_bracketed => self.end_row()?,
                b',' if self.is_bracketed => self.end_word()?,
                b'\n' if self.is_bracketed => self.end_word()?,
                b'\n' => self.end_row()?,
                _ if byte == self.separator => self.end_field()?,
                b',' => self.word.push('.'),
                b'"' | b'\'' => self.is_word_quoted = true,
                b' ' | b'\t' => self.end_word()?,
                b'>' if is_between_rows => {}
                _ if byte.is_ascii_alphanumeric() || b".+-".contains(&byte) => {
                    if self.is_bracketed && self.depth == 0 {
                        self.has_ended = true;
                        break;
                    }
                    self.word.push(byte.into());
                }
                _ => break,
            }
            if self.word.len().max(self.row.len()) > LONGEST_ROW {
                return Err(Error::Limit("a row of an array has at most 2^20 values".into()));
            }
            *taken += 1;
        }
        Ok(())
    }

    /// Deals with whatever [`feed`](Self::feed) stopped at. Returns whether the array goes on after it.
    fn pass_other_text(&mut self, text: &mut Text, notes: &mut Notes) -> Result<bool> {
        match text.ahead()? {
            [] => return Ok(false),
            rest if starts_with_closing_markup(rest) => return Ok(false),
            rest if rest.starts_with(TYPESET_MINUS) => {
                self.word.push('-');
                text.consume(TYPESET_MINUS.len());
            }
            [b'#', ..] | [b'/', b'/', ..] => text.take_line(|line, _| {
                let is_field = !self.row.is_empty() && self.is_field_empty && self.word.is_empty();
                if !self.is_bracketed && (is_field || is_damaged_row(line)) {
                    return Err(Error::Invalid(damaged_row(line)));
                }
                if self.is_bracketed { self.end_word() } else { self.end_row() }?;
                notes.add_comment_line(line)
            })?,
            rest => {
                let error = stray_character(rest, "an array of 0 and 1");
                return Err(text.locate(error));
            }
        }
        Ok(true)
    }

    fn open_bracket(&mut self) -> Result<()> {
        self.depth += 1;
        if self.row_depth.is_some_and(|row_depth| self.depth > row_depth) {
            return Err(Error::Invalid("the array has both numbers and rows in one list".into()));
        }
        Ok(())
    }

    fn close_bracket(&mut self) -> Result<()> {
        self.end_row()?;
        self.depth -= 1;
        // Rows that are in no outer list may follow one another, so only the end of such a list ends the array.
        self.has_ended = self.depth == 0 && self.row_depth != Some(1);
        Ok(())
    }

    fn end_word(&mut self) -> Result<()> {
        if self.word.is_empty() {
            return Ok(());
        }
        if self.depth > 2 {
            return Err(Error::Invalid(
                "the array has more than two dimensions; give one list of rows".into(),
            ));
        }
        if self.is_bracketed && *self.row_depth.get_or_insert(self.depth) != self.depth {
            return Err(Error::Invalid("the array has both numbers and rows in one list".into()));
        }
        let may_be_row = self.row.is_empty() && is_bare_row(&self.word);
        let is_row_of_a_list = may_be_row && self.is_bracketed && self.is_word_quoted;
        let value = value_of(&self.word);
        if value.is_none() && !may_be_row {
            return Err(Error::Invalid(format!("{} is neither 0 nor 1", quoted(&self.word))));
        }
        // A bare row may be too long to be a number, and is then no coordinate either.
        self.row.push(value.or(Some(i128::MAX)));
        if may_be_row {
            self.bare_row = Some(self.word.clone());
        }
        self.word.clear();
        self.is_word_quoted = false;
        self.is_field_empty = false;
        if is_row_of_a_list { self.end_row() } else { Ok(()) }
    }

    fn end_field(&mut self) -> Result<()> {
        self.end_word()?;
        if self.is_field_empty {
            self.row.push(None);
        }
        self.is_field_empty = true;
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        self.end_word()?;
        let has_fields = !self.row.is_empty();
        while self.row.last() == Some(&None) {
            self.row.pop();
        }
        if let Some(digits) = self.bare_row.take().filter(|_| self.row.len() == 1) {
            self.readings.coordinates = None;
            self.row = digits.bytes().map(|digit| Some((digit - b'0').into())).collect();
        }
        if !self.row.is_empty() || (has_fields && !self.writes_zeros) {
            self.readings.add_row(&self.row)?;
        }
        self.readings.may_be_ragged = !self.writes_zeros && !self.is_bracketed;
        self.row.clear();
        self.is_field_empty = true;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        if self.depth > 0 && !self.has_ended {
            return Err(Error::Invalid("the array's brackets are never closed, so it may be cut off".into()));
        }
        self.end_row()
    }
}

/// The cells that the rows so far would give, if they are an array and if they are coordinates.
struct Readings {
    /// This is `None` once a value has been neither 0 nor 1.
    array: Option<Scatter>,
    /// This is `None` once a row has not been two numbers.
    coordinates: Option<Scatter>,
    /// The first value that was neither 0 nor 1.
    other_value: i128,
    rows: i128,
    first_width: usize,
    is_ragged: bool,
    /// Whether dead cells are empty fields, so that rows may well differ in length.
    may_be_ragged: bool,
    /// Which of the four rows of two cells there have been, and whether one has come twice.
    seen_pairs: [[bool; 2]; 2],
    repeats_a_pair: bool,
}

impl Default for Readings {
    fn default() -> Self {
        Self {
            array: Some(Scatter::default()),
            coordinates: Some(Scatter::default()),
            other_value: 0,
            rows: 0,
            first_width: 0,
            is_ragged: false,
            may_be_ragged: false,
            seen_pairs: Default::default(),
            repeats_a_pair: false,
        }
    }
}

impl Readings {
    fn bytes(&self) -> usize {
        self.array.iter().chain(&self.coordinates).map(Scatter::bytes).sum()
    }

    fn add_row(&mut self, row: &[Option<i128>]) -> Result<()> {
        match (row, &mut self.coordinates) {
            (&[Some(x), Some(y)], Some(cells)) if x.unsigned_abs().max(y.unsigned_abs()) <= LONGEST_RUN => {
                cells.set(x, y)
            }
            _ => self.coordinates = None,
        }
        if let &[Some(x @ 0..=1), Some(y @ 0..=1)] = row {
            self.repeats_a_pair |= std::mem::replace(&mut self.seen_pairs[x as usize][y as usize], true);
        }
        for (x, value) in (0..).zip(row) {
            match (value.unwrap_or(0), &mut self.array) {
                (0, _) | (_, None) => {}
                (1, Some(cells)) => cells.set(x, self.rows),
                (other, Some(_)) => {
                    self.other_value = other;
                    self.array = None;
                }
            }
        }
        if self.rows == 0 {
            self.first_width = row.len();
        }
        self.is_ragged |= row.len() != self.first_width;
        self.rows += 1;
        if self.array.is_none() && self.coordinates.is_none() { Err(self.neither()) } else { Ok(()) }
    }

    fn neither(&self) -> Error {
        let value = self.other_value;
        Error::Invalid(format!("{value} is neither 0 nor 1, and the rows are not a list of x and y either"))
    }

    /// Returns the cells of the only reading that makes sense, with a warning if it is doubtful.
    fn choose(self, is_headed_as_coordinates: bool) -> Result<(Scatter, Option<String>)> {
        let at_start = |cause: String| Err(Error::Format { line: 1, cause });
        let neither = self.neither().to_string();
        match (self.array, self.coordinates) {
            _ if self.rows == 0 => at_start("the array is empty".into()),
            (_, Some(cells)) if is_headed_as_coordinates => Ok((cells, None)),
            (None, Some(cells)) if self.rows > 1 => Ok((cells, None)),
            (None, _) => at_start(neither),
            // No list of cells names one of them twice.
            (Some(_), Some(_)) if !self.repeats_a_pair => at_start(
                "two columns of 0 and 1 may be an array or coordinates; add a column of zeros to an array, or put \
                 the line x,y above coordinates"
                    .into(),
            ),
            (Some(cells), _) => {
                let is_doubtful = self.is_ragged && !self.may_be_ragged;
                Ok((cells, is_doubtful.then(|| "its rows differ in length, so the short ones end in dead cells".into())))
            }
        }
    }
}
