//! Reading a pattern in whatever format it turns out to be.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::comment::Comment;
use super::detect::detect;
use super::job::ReadJob;
use super::notes::Notes;
use super::syntax::{is_comment, split_tag};
use super::text::{Flow, Text};
use crate::control::Control;
use crate::error::Result;
use crate::rule::Rule;
use crate::state::State;
use crate::tree::Store;

/// All that was read from a file.
#[derive(Clone)]
pub struct Pattern {
    pub state: State,
    pub comments: Vec<Comment>,
    pub warnings: Vec<String>,
    /// What the file holds that saving over it would drop.
    pub dropped: Option<&'static str>,
    /// Whether the rule was stated, and is not just the default.
    pub names_rule: bool,
}

impl Pattern {
    pub fn of(state: State) -> Self {
        Self { state, comments: Vec::new(), warnings: Vec::new(), dropped: None, names_rule: false }
    }
}

/// Where a pattern is read to, and how.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub store: &'a Arc<Store>,
    /// Replaces the file's rule.
    pub rule: Option<&'a Rule>,
    pub threads: usize,
    pub control: &'a Control,
}

impl Reader<'_> {
    pub fn open(self, path: &Path) -> Result<Pattern> {
        let file = File::open(path)?;
        // A pipe or a device has no length to go by.
        let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        self.read(file, size)
    }

    /// Reads any format, plain or gzipped. `size` is the input's, if known.
    pub fn read(self, input: impl Read, size: Option<u64>) -> Result<Pattern> {
        let mut text = Text::new(input, size, self.control)?;
        let mut store = self.store.lock(self.control);
        let mut notes = Notes::new(self.rule.cloned());
        let detected = detect(&mut text, &mut notes)?;
        let plane = store.build_once(|builder| {
            (detected.read)(ReadJob {
                text: &mut text,
                opening: detected.opening,
                notes: &mut notes,
                builder,
                threads: self.threads,
            })
        });
        // What a reader had counted against the cap is gone, whether or not it succeeded.
        store.reserve(0)?;
        let plane = plane?;

        let file_rule = notes.parse_rule()?;
        notes.warn_of_lost_states(&file_rule);
        let rule = self.rule.cloned().unwrap_or(file_rule);
        let uncropped = State { plane, generation: notes.generation.clone(), rule };
        let state = store.build(|builder| uncropped.with_plane(builder, uncropped.plane.clone()))?;
        if !state.plane.is_same_tree(&uncropped.plane) {
            let outside = uncropped.plane.population() - state.plane.population();
            notes.warnings.push(format!(
                "{outside} of its cells lie outside the grid of {}, and are left out",
                state.rule
            ));
            notes.dropped = Some("its cells outside the grid");
        }
        Ok(Pattern {
            state,
            comments: notes.comments,
            warnings: notes.warnings,
            dropped: notes.dropped,
            names_rule: notes.rule.is_some(),
        })
    }
}

/// The comments in a file's first few thousand characters, for listing it without reading it all.
pub fn opening_comments(input: impl Read) -> Vec<Comment> {
    let mut notes = Notes::default();
    // What cannot be read has no more comments to list.
    let _ = read_opening_comments(input, &mut notes);
    notes.comments
}

fn read_opening_comments(input: impl Read, notes: &mut Notes) -> Result<()> {
    /// Enough for a name, an author and a paragraph or two.
    const OPENING_BYTES: usize = 4000;
    /// The `#` lines that give a position, a rule, a generation or cells.
    const DATA_TAGS: [&str; 5] = ["CXRLE", "R", "G", "P", "L"];

    let control = Control::new();
    let mut bytes_left = OPENING_BYTES;
    Text::new(input, None, &control)?.each_line(|line, _| {
        let line = String::from_utf8_lossy(&line[..line.len().min(bytes_left)]);
        let (tag, _) = split_tag(&line);
        if is_comment(&line) && !DATA_TAGS.contains(&tag) {
            notes.add_comment_line(&line)?;
        }
        bytes_left = bytes_left.saturating_sub(line.len() + 1);
        Ok(if bytes_left > 0 { Flow::Continue } else { Flow::Stop })
    })
}
