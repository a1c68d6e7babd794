//! Run-length encoding, with Golly's `#CXRLE` line. `rle_header` and `rle_body` parse its two parts.

use std::io::Write;

use num_bigint::BigUint;

use super::comment::write_hash_comments;
use super::file_rule::CellRange;
use super::job::{Candidate, ReadJob, WriteJob};
use super::limits::{LARGEST_FILE, LONGEST_RUN, check_estimated_size, too_large_for};
use super::notes::Notes;
use super::rle_body::{Body, Dialect, name_of_state};
use super::rle_header::Header;
use super::runs::each_live_run;
use super::syntax::{is_comment, starts_with_closing_markup};
use super::text::{Text, stray_character};
use super::trailer::{read_trailer, write_rule};
use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::rule::{Grid, Rule, is_common_name};
use crate::tree::Plane;

/// A line of runs is written with at most this many characters, as is the format's convention.
const LONGEST_WRITTEN_LINE: usize = 70;
/// No live cell takes more bytes than this to write, even with counts of 30 digits for the rows and the gap before it.
const MOST_BYTES_PER_CELL: u64 = 128;
/// A file's size is estimated at this many bytes for each run. A run and the gap before it take two bytes at the very
/// least, and seldom under three.
const FEWEST_BYTES_PER_RUN: u8 = 3;

/// Where the body may begin, if this line has a header.
pub fn header_end(line: &str) -> Option<usize> {
    if is_comment(line) { None } else { Header::find(line).map(|header| header.end) }
}

/// Whether a body with no header begins here.
pub fn resembles(candidate: &Candidate) -> bool {
    let &Candidate { line, next, after_title } = candidate;
    looks_like_runs(line) && (!after_title || line.contains(['$', '!']) || looks_like_runs(next))
}

/// Whether a line is a pattern by itself, with rows and an end, and so too unlikely as a title.
pub fn is_whole_body(line: &str) -> bool {
    looks_like_runs(line) && line.contains('$') && line.contains('!')
}

/// Whether a line that follows another pattern begins runs with no header.
pub fn starts_body(line: &str) -> bool {
    looks_like_runs(line) && line.contains(['$', '!']) && line.contains(['o', 'A'])
}

fn looks_like_runs(line: &str) -> bool {
    let (body, _) = line.split_once('!').unwrap_or((line, ""));
    let has_only = |alphabet: &str| body.chars().all(|c| alphabet.contains(c));
    // Capitals and dots count only beside a row end, or a word such as "BOO!" would qualify.
    if body.contains('$') {
        return has_only("0123456789bo$ \tBOA.*") || has_only("0123456789.$ABCDEFGHIJKLMNOPQRSTUVWXp");
    }
    let has_counted_run = body.contains(|c: char| c.is_ascii_digit()) && body.contains(['b', 'o']);
    let has_cell_and_end = body.contains('o') && line.contains('!');
    has_only("0123456789bo \t") && (has_counted_run || has_cell_and_end)
}

pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, opening, notes, builder, .. } = job;
    let header = opening.header_line.as_deref().and_then(Header::find).unwrap_or_default();
    if let Some(rule) = &header.rule {
        notes.rule.set(rule, text.line);
    }
    let range =
        if may_have_other_states(text.ahead()?, notes) { CellRange::ANY } else { notes.rule.cell_range() };

    let mut body = Body::new(builder, range, Dialect::Rle);
    let ending = read_body(text, &mut body, notes)?;
    body.end()?;
    if ending == Ending::Unmarked {
        notes.warnings.extend(cut_off_warning(&body, &header));
    }
    if let Some(letter) = body.other_letter {
        notes
            .warnings
            .push(format!("it has the letter {}, which was taken as a live cell", char::from(letter)));
    }
    let comments_before_end = notes.comments.len();
    read_trailer(text, notes)?;
    notes.has_trailing_comments = notes.comments.len() > comments_before_end;

    let rule = notes.rule.so_far()?;
    let origin = match (&notes.position, rule.grid()) {
        (Some(position), _) => position.clone(),
        (None, Some(grid)) => place_on(grid, &header),
        (None, None) => Point::default(),
    };
    // LifeViewer counts labels from the cell (0, 0) wherever it puts the cells.
    notes.label_origin = Some(Point::default());
    notes.frame = (header.width > 0 && header.height > 0)
        .then(|| Rect::new(origin.clone(), header.width, header.height));
    body.rows.finish(origin)
}

/// Whether the cells are for no rule that is known yet: there is none, or a table of its name may follow them.
fn may_have_other_states(ahead: &[u8], notes: &Notes) -> bool {
    match &notes.rule.stated {
        None => names_high_states(ahead),
        Some(rule) if is_common_name(rule.text.split(':').next().unwrap_or_default()) => {
            // The table comes last, so in a long file only the letters of the runs hint at it.
            let has = |letter: u8| first_runs(ahead).contains(&letter);
            let has_lettered_states = has(b'A') || (has(b'B') && !has(b'O'));
            has_lettered_states || names_high_states(ahead) || memchr::memmem::find(ahead, b"@RULE").is_some()
        }
        Some(_) => false,
    }
}

fn first_runs(text: &[u8]) -> &[u8] {
    text.split(|byte| b"!#[<`".contains(byte)).next().unwrap_or_default()
}

/// Whether the runs at the start of some text have capitals that can only be states above 1.
fn names_high_states(text: &[u8]) -> bool {
    let runs = first_runs(text);
    let has_b_for_a_state = runs.contains(&b'B') && runs.contains(&b'A');
    has_b_for_a_state || runs.iter().any(|byte| matches!(byte, b'C'..=b'N' | b'P'..=b'X'))
}

#[derive(PartialEq, Eq)]
enum Ending {
    /// The runs end with a `!`, as they should.
    Marked,
    Unmarked,
}

/// Reads the runs, and any comments and mail quoting among them.
fn read_body(text: &mut Text, body: &mut Body, notes: &mut Notes) -> Result<Ending> {
    loop {
        text.each_chunk(|chunk, taken| body.feed(chunk, taken))?;
        match text.ahead()? {
            [] => return Ok(Ending::Unmarked),
            [b'!', ..] => {
                text.consume(1);
                return Ok(Ending::Marked);
            }
            // A `#r` line may follow a header that has no rule.
            [b'#', ..] if notes.rule.stated.is_none() => {
                text.take_line(|line, number| notes.add_hash_line(line, number))?
            }
            [b'#', ..] => text.take_line(|line, _| notes.add_comment_line(line))?,
            [b'>', ..] => text.consume(1),
            rest if starts_with_closing_markup(rest) || rest.starts_with(b"@RULE") => {
                return Ok(Ending::Unmarked);
            }
            rest => {
                let error = stray_character(rest, "an RLE pattern");
                return Err(text.locate(error));
            }
        }
    }
}

/// Returns a warning if a file with no final `!` looks cut off. Many whole files lack their `!`, so it takes a second
/// sign: missing rows, or a count with no run.
fn cut_off_warning(body: &Body, header: &Header) -> Option<String> {
    let rows = body.rows.row().saturating_add(1);
    let height = header.height;
    if rows < height {
        Some(format!("it looks cut off: it has no final \"!\", and only {rows} of its {height} rows"))
    } else if body.has_count_without_run() {
        Some("it looks cut off: it ends in the middle of a run".into())
    } else {
        None
    }
}

/// Returns where a pattern's top-left cell goes on a bounded grid. A pattern whose header fits the grid is centred on
/// it, and any other starts at its corner.
fn place_on(grid: &Grid, header: &Header) -> Point {
    let [grid_width, grid_height] = grid.size();
    // A grid's side of 0 is infinite.
    let fits = |size: u128, side: i64| size > 0 && (side == 0 || size <= side as u128);
    if fits(header.width, grid_width) && fits(header.height, grid_height) {
        &Point::default() - &Point::new(header.width / 2, header.height / 2)
    } else {
        grid.corner()
    }
}

/// Returns where a reader puts the top-left cell of an RLE that has the size of `frame` and no position.
pub fn corner_without_position(rule: &Rule, frame: &Rect) -> Point {
    let [width, height] = [&frame.width, &frame.height].map(|side| u128::try_from(side).unwrap_or(u128::MAX));
    rule.grid().map(|grid| place_on(grid, &Header { width, height, ..Header::default() })).unwrap_or_default()
}

pub fn write(job: WriteJob) -> Result<()> {
    check_fits(&job)?;
    let WriteJob { out, pattern, comments, control, frame, .. } = job;
    let (corner, own_size) =
        pattern.plane.bounds().map(|bounds| (bounds.first(), bounds.size())).unwrap_or_default();
    let size = frame.map_or(own_size, Rect::size);
    let margin = frame.map(|frame| &corner - &frame.first()).unwrap_or_default();
    let [left, top] = [margin.x, margin.y].map(|cells| u128::try_from(cells).unwrap_or_default());
    // A piece has no place or time of its own.
    if frame.is_none() {
        write!(out, "#CXRLE Pos={},{}", corner.x, corner.y)?;
        if pattern.generation != BigUint::ZERO {
            write!(out, " Gen={}", pattern.generation)?;
        }
        writeln!(out)?;
    }
    write_hash_comments(out, comments)?;
    writeln!(out, "x = {}, y = {}, rule = {}", size.x, size.y, pattern.rule)?;

    let mut body = BodyWriter { out, line: Vec::new() };
    let has_states = pattern.rule.states() > 2;
    let mut is_first = true;
    each_live_run(&pattern.plane, control, |mut run| {
        if is_first || run.rows_down > 0 {
            run.dead += left;
        }
        if std::mem::take(&mut is_first) {
            run.rows_down += top;
        }
        body.add_run(run.rows_down, b"$")?;
        if has_states {
            body.add_run(run.dead, &name_of_state(0))?;
            return body.add_run(run.live, &name_of_state(run.state));
        }
        body.add_run(run.dead, b"b")?;
        body.add_run(run.live, b"o")
    })?;
    body.finish()?;
    if let Some(file) = pattern.rule.file().filter(|file| file.is_carried) {
        writeln!(out)?;
        write_rule(file, "", out)?;
    }
    Ok(())
}

/// Refuses a pattern that is too large before any of it is written.
fn check_fits(job: &WriteJob) -> Result<()> {
    let plane = &job.pattern.plane;
    if job
        .frame
        .cloned()
        .or_else(|| plane.bounds())
        .is_some_and(|bounds| *bounds.longer_side() > LONGEST_RUN.into())
    {
        return Err(too_large_for(job.format_name, "its counts would have more than 30 digits"));
    }
    if plane.population() <= BigUint::from(job.most_bytes / MOST_BYTES_PER_CELL) {
        return Ok(());
    }
    let bytes = plane.run_count() * FEWEST_BYTES_PER_RUN;
    // The check is against the largest file, so under a smaller allowance each byte counts for more.
    check_estimated_size(job.format_name, bytes * (LARGEST_FILE / job.most_bytes))
}

/// Breaks runs into lines, and never splits one.
struct BodyWriter<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl BodyWriter<'_> {
    #[inline(always)]
    fn add_run(&mut self, count: u128, tag: &[u8]) -> Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            // Most counts have one digit, and formatting is slow.
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(tag);
        if self.line.len() > LONGEST_WRITTEN_LINE {
            // This run begins the next line.
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.add_run(1, b"!")?;
        self.line.push(b'\n');
        Ok(self.out.write_all(&self.line)?)
    }
}
