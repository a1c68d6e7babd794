//! The recovery file, from which unsaved work comes back after a crash.
//!
//! Its first line is a JSON header. After that, each state that the header lists follows as
//! macrocell text of the given length: the timeline's edits in order, and then the present.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Document;
use crate::draft::Draft;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{Comment, Reader, write_tree};
use crate::geom::Point;
use crate::state::State;

const VERSION: u32 = 1;
/// Each is a whole pattern, so only the latest generations that have edits are kept.
const MOST_EDITS: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub name: String,
    /// The file that the work began from.
    pub path: Option<PathBuf>,
    parts: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    bytes: u64,
    /// How far to move the cells, as decimal strings. A tree is written as it is cut up, since
    /// centring it would have to wait for the engine.
    offset: [String; 2],
    /// With its grid, which the text leaves out because its cells are not yet in their places.
    rule: String,
}

/// What is written. Making one is cheap, and writing it needs no lock.
pub struct Backup {
    name: String,
    path: Option<PathBuf>,
    comments: std::sync::Arc<[Comment]>,
    states: Vec<State>,
}

fn damaged(why: impl ToString) -> Error {
    Error::Invalid(format!("the recovery file is damaged ({})", why.to_string()))
}

impl Backup {
    pub fn of(
        document: &Document,
        name: &str,
        path: Option<&Path>,
        comments: std::sync::Arc<[Comment]>,
    ) -> Self {
        let edits = document.history.timeline().into_iter().filter(|moment| moment.edit);
        let mut states: Vec<State> = edits.map(|moment| moment.state.clone()).collect();
        let present =
            states.iter().rposition(|state| state.generation <= document.state().generation).unwrap_or(0);
        states.drain(..states.len().saturating_sub(MOST_EDITS).min(present));
        states.push(document.state().clone());
        Self {
            name: name.into(),
            path: path.filter(|path| path.to_str().is_some()).map(Path::to_owned),
            comments,
            states,
        }
    }

    /// Returns where a reader will put the tree.
    fn write_part(&self, index: usize, out: &mut dyn Write) -> Result<Point> {
        let state = &self.states[index];
        write_tree(
            out,
            &State { rule: state.rule.unbounded(), ..state.clone() },
            if index == 0 { &self.comments } else { &[] },
        )
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        // The parts are written twice, the first time only to measure them, so that none is held in memory.
        let mut parts = Vec::new();
        for (index, state) in self.states.iter().enumerate() {
            let mut length = Length(0);
            let offset = state.plane.origin() - &self.write_part(index, &mut length)?;
            parts.push(Part {
                bytes: length.0,
                offset: [offset.x.to_string(), offset.y.to_string()],
                rule: state.rule.to_string(),
            });
        }
        let header = Header { version: VERSION, name: self.name.clone(), path: self.path.clone(), parts };
        Draft::new(path)?.finish(|out| {
            writeln!(out, "{}", serde_json::to_string(&header).map_err(damaged)?)?;
            (0..self.states.len()).try_for_each(|index| self.write_part(index, out).map(drop))
        })
    }
}

struct Length(u64);

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The header, and the file just after it.
pub fn open(path: &Path) -> Result<(Header, BufReader<File>)> {
    let (mut file, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    file.by_ref().take(1 << 20).read_until(b'\n', &mut line)?;
    let header: serde_json::Value = serde_json::from_slice(&line).map_err(damaged)?;
    if header["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
        return Err(Error::Limit("the recovery file is from a newer version of lightcone".into()));
    }
    Ok((serde_json::from_value(header).map_err(damaged)?, file))
}

pub fn restore(path: &Path, reader: Reader, engine: Engine) -> Result<(Header, Document, Vec<Comment>)> {
    let (header, mut file) = open(path)?;
    let (mut states, mut comments) = (Vec::new(), Vec::new());
    for part in &header.parts {
        let mut text = file.by_ref().take(part.bytes);
        let pattern = reader.read(&mut text, None)?;
        if text.limit() > 0 {
            return Err(damaged("it is cut off"));
        }
        let [x, y] = part.offset.each_ref().map(|offset| offset.parse().map_err(damaged));
        states.push(State {
            plane: pattern.state.plane.moved(&Point { x: x?, y: y? }),
            rule: part.rule.parse()?,
            ..pattern.state
        });
        comments.extend(pattern.comments);
    }
    let [start, edits @ .., present] = &states[..] else { return Err(damaged("it holds no pattern")) };
    let mut document = Document::new(start.clone(), engine);
    edits.iter().for_each(|edit| document.history.edit(edit.clone(), None, false));
    if present.generation != document.state().generation {
        document.history.travel(present.clone(), false);
    }
    Ok((header, document, comments))
}
