//! What can be asked of a document, and what comes of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::file::{Destination, Loss, Question};
use super::source::Source;
use super::study::{Identity, Inventory};
use super::workspace::Workspace;
use crate::analysis::{Found, Pursuit, Recursion, Walk};
use crate::control::Control;
use crate::editor::{Command, Revision, UndoGroup};
use crate::error::Result;
use crate::export::Export;
use crate::lab::Ash;
use crate::tree::Plane;

/// Names a document for as long as it is open. Another pattern is always another document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(u64);

impl DocumentId {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone)]
pub enum Request {
    Do(Command, UndoGroup),
    Copy,
    Cut,
    /// Takes up the system clipboard's text as the ghost, or what was last copied if that is the same.
    Paste(Option<String>),
    /// Fills the selection with copies of the clipboard, whose text this is.
    Tile(Option<String>),
    /// Looks for the selected cells, or else for the clipboard's.
    Find(Option<String>),
    /// Finds how fast the front of the selection, or of the whole pattern, moves.
    Pursue,
    /// Writes the selected cells to a file, under a name.
    KeepStamp(Destination, String),
    /// Takes up a pattern as the ghost.
    Stamp(Source),
    /// Saves in the document's own file, if that loses no more than the user has accepted.
    Save {
        accepted: Vec<Loss>,
    },
    SaveAs(Destination),
    ExportPicture(Destination, Box<Export>),
    ExportPopulations(Destination),
    /// Writes this text.
    ExportText(Destination, Arc<str>),
    Identify,
    /// Lists the objects of the selection or the whole, and moves to the generation at which that has settled.
    Census,
    /// Moves to the generation of a census, and finds the copies in one of its entries.
    LightUp(Arc<Ash>, usize),
    /// Walks through the recursion for one of the pattern's nodes.
    Explain(Plane, Recursion),
}

impl Request {
    /// The same request, once the user has agreed that it may replace a file.
    pub fn replacing(mut self) -> Self {
        if let Self::SaveAs(to)
        | Self::ExportPicture(to, _)
        | Self::ExportPopulations(to)
        | Self::ExportText(to, _)
        | Self::KeepStamp(to, _) = &mut self
        {
            to.may_replace = true;
        }
        self
    }
}

impl From<Command> for Request {
    /// A command that is an undo step of its own.
    fn from(command: Command) -> Self {
        Self::Do(command, UndoGroup::unique())
    }
}

/// The unsaved work that the user has agreed to lose. It does not cover any edit made since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Consent(pub Option<Revision>);

impl Consent {
    pub fn covers(self, unsaved: Option<Revision>) -> bool {
        unsaved.is_none() || unsaved == self.0
    }
}

/// What is sent to a workspace, together with the id of the document that it is for.
#[derive(Clone)]
pub enum Message {
    /// Makes the document. An empty one, or a soup with no rule, takes the rule of the document that it is `like`.
    Open {
        source: Source,
        like: Option<DocumentId>,
    },
    /// Makes the document as a copy of another, with its history and without its file.
    Duplicate(DocumentId),
    Request(Request),
    Close(Consent),
    /// Sets the cap for all documents.
    SetMemory(usize),
    /// Work on any of the documents, such as a script's.
    Errand(Arc<Errand>),
}

pub type Errand = dyn Fn(&mut Workspace, &Control) -> Result<()> + Send + Sync;

pub enum Outcome {
    Done,
    /// The text for the system clipboard.
    Copied(String),
    Saved(PathBuf),
    /// Nothing was written.
    Asks(Question),
    Identified(Box<Identity>),
    Counted(Inventory),
    /// The copies, and the cells that they were found among.
    Found(Found, Plane),
    Pursued(Pursuit),
    Explained(Box<Walk>),
    Opened,
    Closed,
    /// It was not closed, because it has work that the consent does not cover.
    KeptOpen,
}
