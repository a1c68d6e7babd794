//! Reading macrocell. Lines are parsed in batches, so that a second thread can build them meanwhile.

use std::sync::mpsc;

use super::layout::TABLE_TAG;
use super::nodes::{Content, Nodes, ParsedNode};
use super::parse::{Branch, parse_branch, parse_leaf};
use crate::error::{Error, Result};
use crate::formats::file_rule::CellRange;
use crate::formats::job::ReadJob;
use crate::formats::notes::Notes;
use crate::formats::syntax::{is_markup_line, split_tag, starts_with_any_case};
use crate::formats::text::{Flow, Text, stray_character};
use crate::formats::trailer::{InlineRule, read_trailer};
use crate::tree::{Builder, Plane};

/// How many nodes are parsed before they are built.
const BATCH_SIZE: usize = 2048;
/// How far the parser may get ahead of the thread that builds.
const MOST_WAITING_BATCHES: usize = 16;

pub fn is_signature(line: &str) -> bool {
    starts_with_any_case(line, "[M2]")
}

/// Reads what follows the `[M2]` line.
pub fn read(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, threads, .. } = job;
    let mut nodes = Nodes::new();
    let mut parser = Parser { notes, range: None, has_timeline: false, table: None, table_bytes: 0 };
    if threads > 1 {
        parse_while_building(&mut parser, text, &mut nodes, builder)?;
    } else {
        parser.parse(text, |batch| nodes.add_batch(&batch, builder))?;
    }
    let Parser { has_timeline, table, .. } = parser;
    notes.rule.places.carried.splice(..0, table.map(InlineRule::finish));
    read_trailer(text, notes)?;
    builder.reserve(0)?;

    // Each frame of a timeline is a root, so there orphans are to be expected.
    if has_timeline {
        notes.dropped.push("its Golly timeline");
    } else if nodes.has_orphans() {
        notes.warnings.push("it looks cut off: its last node does not include all the earlier ones".into());
    }
    nodes.root(builder)?.into_plane(builder)
}

fn parse_while_building<'s>(
    parser: &mut Parser,
    text: &mut Text,
    nodes: &mut Nodes<'s>,
    builder: &mut Builder<'s>,
) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel::<Vec<ParsedNode>>(MOST_WAITING_BATCHES);
    std::thread::scope(|scope| {
        let building =
            scope.spawn(|| receiver.into_iter().try_for_each(|batch| nodes.add_batch(&batch, builder)));
        // The sender is dropped when parsing ends, and that ends the other thread.
        let parsed = parser.parse(text, move |batch| sender.send(batch).map_err(|_| Error::Cancelled));
        let built = building.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // Sending fails only if building has, so that error is the one to report.
        built.and(parsed)
    })
}

struct Parser<'a> {
    notes: &'a mut Notes,
    /// The states that the cells may have. It is worked out when the first node of states is met.
    range: Option<CellRange>,
    has_timeline: bool,
    table: Option<InlineRule>,
    table_bytes: usize,
}

impl Parser<'_> {
    /// Parses every line, and hands the nodes to `build` in batches.
    fn parse(&mut self, text: &mut Text, mut build: impl FnMut(Vec<ParsedNode>) -> Result<()>) -> Result<()> {
        let mut batch = Vec::new();
        let parsed = text.each_line(|line, number| {
            let content = match line.first() {
                None => return Ok(Flow::Continue),
                Some(b'.' | b'*' | b'$') => Content::Cells(parse_leaf(line)?),
                Some(b'0'..=b'9') => match parse_branch(line)? {
                    Branch { level: 1, children: states } => self.cells_in_states(states)?,
                    branch => Content::Branch(branch),
                },
                Some(_) => return self.parse_other_line(line, number),
            };
            batch.push(ParsedNode { line: number, content });
            if batch.len() == BATCH_SIZE {
                let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH_SIZE));
                build(full)?;
            }
            Ok(Flow::Continue)
        });
        // A fault in the nodes still to be built comes earlier in the file than one in parsing.
        build(batch)?;
        parsed
    }

    /// Checks the four states of a node of level 1. A file with more than two states has no 8×8 leaves, and gives its
    /// cells 2×2 at a time.
    #[inline]
    fn cells_in_states(&mut self, states: [u32; 4]) -> Result<Content> {
        let rule = &mut self.notes.rule;
        // A table that the file carries comes before any known rule of the same name.
        let is_known = rule.stated.is_some() && self.table.is_none();
        let range =
            *self.range.get_or_insert_with(|| if is_known { rule.cell_range() } else { CellRange::ANY });
        let mut cells = [0; 4];
        for (cell, state) in cells.iter_mut().zip(states) {
            *cell = range.check(state)?;
        }
        Ok(Content::States(cells))
    }

    fn parse_other_line(&mut self, bytes: &[u8], number: u64) -> Result<Flow> {
        let line = String::from_utf8_lossy(bytes);
        if is_markup_line(&line) || is_signature(&line) {
            return Ok(Flow::Stop);
        }
        if !line.starts_with('#') {
            return Err(stray_character(bytes, "a macrocell file"));
        }
        // An empty line of a table has lost the space after its tag.
        let table_line = line.strip_prefix(TABLE_TAG).or((line == TABLE_TAG.trim_end()).then_some(""));
        if let Some(table_line) = table_line {
            self.table = self.table.take().or_else(|| InlineRule::begun_by(table_line, number));
            if let Some(table) = &mut self.table {
                table.add_line(table_line, &mut self.table_bytes)?;
                return Ok(Flow::Continue);
            }
        }
        match split_tag(&line) {
            ("R" | "r", rule) => self.notes.rule.set(rule, number),
            ("G" | "g", generation) => self.notes.set_generation(generation)?,
            ("FRAMES" | "FRAME", _) => self.has_timeline = true,
            _ => self.notes.add_comment_line(&line)?,
        }
        Ok(Flow::Continue)
    }
}
