//! What can be asked of a document, and what comes of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lightcone_core::analysis::{Census, Found, Recursion, Walk};
use lightcone_core::circuits::Machine;
use lightcone_core::editor::{Command, Revision, UndoGroup};
use lightcone_core::geom::Level;
use lightcone_core::geom::Point;
use lightcone_core::rule::RuleText;
use lightcone_core::tree::Plane;

use super::description::{CancelPolicy, Description};
use super::file::{Destination, Loss, Output, Question, file_name};
use super::source::Source;
use super::study::{Answer, Study};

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
    /// Copies the pattern with its comments, between a forum's tags.
    CopyForForum,
    Cut,
    /// Selects the part that has this cell, or else the object.
    SelectPart(Point),
    /// Takes up the system clipboard's text as the ghost, or what was last copied if that is the same.
    Paste(Option<String>),
    /// Fills the selection with copies of the clipboard, whose text this is.
    Tile(Option<String>),
    /// Looks for the selected cells, or else for the clipboard's.
    Find(Option<String>),
    /// Takes up a pattern as the ghost.
    Stamp(Source),
    /// Builds a gun or a loop, and takes it up as the ghost. The stamps in the folder may serve as reflectors.
    Build {
        machine: Machine,
        period: i64,
        stamps_folder: Option<PathBuf>,
    },
    /// Puts a rule's file among the user's own, and makes it the rule.
    InstallRule {
        text: RuleText,
        may_replace: bool,
    },
    /// Goes over to the rule as its file has it now, if that has been edited.
    RereadRule,
    /// Saves in the document's own file, if that loses no more than the user has accepted.
    Save {
        accepted: Vec<Loss>,
    },
    /// Saves when the drawings are about to be saved too, or have been given up. So it does not ask about replacing
    /// a generation that has been drawn in since.
    SaveBeforeDrawings,
    /// Saves the drawings that no file holds, beside the document's own file.
    SaveDrawings,
    Write(Output, Destination),
    /// Starts again from an empty grid that has no name and no file. Undo brings all of that back.
    Clear,
    Study(Study),
    /// Moves to the generation of a census, and finds the copies in one of its entries.
    LightUp(Arc<Census>, usize),
    /// Walks through the recursion for one of the pattern's nodes, which is first given a margin if it is below this level.
    Explain(Plane, Level, Recursion),
}

impl Request {
    pub fn describe(&self) -> Description {
        use CancelPolicy::{AfterAsking, Freely, Never};
        let job = Description::new;
        match self {
            Self::Do(command, _) if command.is_travel() => job("Stepping", Freely),
            Self::Do(..)
            | Self::SelectPart(_)
            | Self::Copy
            | Self::CopyForForum
            | Self::Cut
            | Self::Clear => job("Editing", Never),
            Self::Paste(_) => job("Reading", Never).to("paste the clipboard"),
            Self::Tile(_) => job("Editing", Never).to("tile with the clipboard"),
            Self::Stamp(source) => job("Reading", Never).to(format!("paste {}", source.name())),
            Self::InstallRule { text, .. } => job("Reading", Never).to(format!("add the rule {}", text.name)),
            Self::RereadRule => job("Reading", Never),
            Self::Build { .. } => job("Building", Freely),
            Self::Find(_) => job("Searching", Freely).to("look for the selection or the clipboard"),
            Self::Study(study) => study.describe(),
            Self::LightUp(..) | Self::Explain(..) => job("Working", Freely),
            Self::Save { .. } | Self::SaveBeforeDrawings => job("Saving", Never).to("save the pattern"),
            Self::SaveDrawings => job("Saving", Never).to("save the drawings"),
            Self::Write(Output::Pattern, to) => {
                job("Saving", Never).to(format!("save {}", file_name(&to.path)))
            }
            Self::Write(Output::Stamp(name), _) => job("Saving", Never).to(format!("keep {name}")),
            Self::Write(Output::Picture(_) | Output::Populations | Output::Tally(_), to) => {
                job("Exporting", AfterAsking).to(format!("export {}", file_name(&to.path)))
            }
        }
    }

    pub fn is_save(&self) -> bool {
        matches!(
            self,
            Self::Save { .. }
                | Self::SaveBeforeDrawings
                | Self::SaveDrawings
                | Self::Write(Output::Pattern, _)
        )
    }
}

impl From<Command> for Request {
    /// Makes a request of a command that is an undo step of its own.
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

pub enum Outcome {
    Done,
    /// The text for the system clipboard.
    Copied(String),
    Saved(PathBuf),
    /// Nothing was written, because the user must first answer this.
    Asks(Question),
    Answered(Answer),
    /// The copies, and the cells that they were found among.
    Found(Found, Plane),
    /// A piece could not be wound back because of these cells, which are counted from its corner.
    NotWoundBack(Plane),
    Explained(Box<Walk>),
    Opened,
    /// The document that was closed under this id is open again.
    Reopened(DocumentId),
    NothingToReopen,
    Closed,
    /// The document was not closed, because it has work that the consent does not cover.
    KeptOpen,
}
