//! What the window asks of the worker, and what it gets back.

use std::path::PathBuf;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::analysis::{Entry, Recursion, Series, Verdict, Walk, Work};
use crate::editor::{Clip, Command};
use crate::export::Export;
use crate::formats::Comment;
use crate::geom::Rect;
use crate::state::State;
use crate::tree::{Plane, Usage};

/// Where a pattern comes from.
#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    /// A name, and the pattern's text.
    Text(String, Arc<str>),
    Empty,
    Soup {
        density: f64,
        seed: u64,
    },
    Recovery(PathBuf),
}

pub enum Request {
    Do(Command),
    /// Replaces the document. Hyperspeed then runs to the generation, if one is given.
    Open(Source, Option<BigUint>),
    /// Takes up a pattern as the ghost.
    Stamp(Source),
    /// Takes up the system clipboard's text as the ghost, or what was last copied if that is the same.
    Paste(Option<String>),
    /// Saves a document, by its number, unless another has been opened meanwhile.
    Save(PathBuf, u64),
    Export(PathBuf, Export),
    ExportCsv(PathBuf),
    Identify,
    Explain(Plane, Recursion),
    SetMemory(usize),
}

impl Request {
    /// What to show while it takes a while.
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Do(Command::GoTo { .. } | Command::Advance { .. } | Command::Back(_)) => "Stepping",
            Self::Do(_) => "Editing",
            Self::Open(..) | Self::Stamp(_) | Self::Paste(_) => "Reading",
            Self::Save(..) | Self::Export(..) | Self::ExportCsv(_) => "Saving",
            Self::Identify => "Identifying",
            Self::Explain(..) | Self::SetMemory(_) => "Working",
        }
    }

    /// Folds a later request into this one, if doing this one alone then does both.
    pub(super) fn absorb(&mut self, later: &Self) -> bool {
        use Command::{GoTo, MoveSelection, Select};
        let (Self::Do(earlier), Self::Do(later)) = (self, later) else { return false };
        match (earlier, later) {
            (Select(rect), Select(new)) => rect.clone_from(new),
            (GoTo { generation, .. }, GoTo { generation: new, continues: true }) => {
                generation.clone_from(new)
            }
            (MoveSelection { by, .. }, MoveSelection { by: more, continues: true }) => *by = &*by + more,
            _ => return false,
        }
        true
    }
}

pub enum Event {
    /// Another document has been opened, from this file if any.
    Opened(Option<PathBuf>),
    /// A request to save has ended. There is a path if the file now holds all the work.
    Saved(Option<PathBuf>),
    /// For the system clipboard.
    Copied(String),
    Identified(Verdict),
    Explained(Walk),
    Notice(String),
    Warning(String),
    Error(String),
}

/// Where a document came from, and what saving over that would lose.
#[derive(Clone, Default)]
pub struct Origin {
    pub name: String,
    pub path: Option<PathBuf>,
    pub comments: Arc<[Comment]>,
    /// The generation that the file holds.
    pub generation: BigUint,
    pub dropped: Option<&'static str>,
}

/// The span of the timeline.
#[derive(Clone)]
pub struct Span {
    pub first: BigUint,
    pub last: BigUint,
    pub edits: Vec<BigUint>,
    /// The memory cap has pushed the first generation out.
    pub shortened: bool,
}

/// All that the window draws from. It holds roots, so it stays whole whatever the worker does next.
#[derive(Clone)]
pub struct Snapshot {
    /// Counts the documents opened, and the edits to this one.
    pub document: u64,
    pub revision: u64,
    /// How many requests it reflects.
    pub requests: u64,
    pub origin: Origin,
    pub state: State,
    pub population: BigUint,
    pub selection: Option<Rect>,
    /// `None` until it has been counted.
    pub selected_population: Option<BigUint>,
    pub ghost: Option<Clip>,
    pub span: Span,
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
    pub usage: Usage,
    /// The base-2 logarithm of the generations a second, while running.
    pub speed_log2: Option<f64>,
    /// These are empty unless [`Watch`] asks for them.
    pub series: Series,
    pub work: Vec<Work>,
    pub recent: Vec<Entry>,
    /// The distinct nodes and leaves in the tree.
    pub distinct: Option<(usize, usize)>,
}

/// Which panels are open. What they show is gathered only then.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Watch {
    pub plots: bool,
    pub inspector: bool,
}
