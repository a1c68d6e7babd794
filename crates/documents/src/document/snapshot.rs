//! A document at one moment, for another thread to draw.

use std::path::PathBuf;
use std::sync::Arc;

use lightcone_core::analysis::MemoEntry;
use lightcone_core::editor::{Clip, Lifted, Region, Revision};
use lightcone_core::formats::Comment;
use lightcone_core::geom::Rect;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::{Plane, TreeSize};
use num_bigint::BigUint;

use super::file::FileVersion;
use super::plots::Plots;

/// Which panels are open. What they show is gathered only then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Watch {
    pub plots: bool,
    pub inspector: bool,
}

/// The span of the timeline.
#[derive(Clone)]
pub struct Span {
    pub first: BigUint,
    pub last: BigUint,
    /// The generations after the first that have edits.
    pub edits: Vec<BigUint>,
    /// The memory cap has pushed the first generation out.
    pub is_shortened: bool,
}

/// A read-only copy of a document at one moment. It holds the roots of its trees, so it stays whole whatever happens to
/// the document next.
#[derive(Clone)]
pub struct Snapshot {
    pub name: String,
    pub path: Option<PathBuf>,
    /// The file's version when it was read or last written, if that is known.
    pub file_version: Option<FileVersion>,
    pub comments: Arc<[Comment]>,
    pub revision: Revision,
    /// The present revision, if closing the document would lose work.
    pub unsaved: Option<Revision>,
    /// Whether the document has been edited since it was opened or saved.
    pub is_changed: bool,
    /// The pattern as it was left at each generation that has edits which no file holds.
    pub drawings: Vec<Pattern>,
    /// Whether another pattern may take this document's place without the user being asked.
    pub is_disposable: bool,

    pub pattern: Pattern,
    /// The generation that the window shows. It is the pattern's, unless the window has stepped what is in view further.
    pub generation_on_show: BigUint,
    pub population: BigUint,
    pub selection: Option<Rect>,
    /// The selected cells, if they are not a whole rectangle.
    pub selected_shape: Option<Plane>,
    /// The number of live cells in the selection, or `None` until they have been counted.
    pub selected_population: Option<BigUint>,
    /// The selection and what is under it, if it has just been put down.
    pub loose_selection: Option<Lifted>,
    pub ghost: Option<Clip>,
    pub span: Span,
    pub can_undo: bool,
    pub can_redo: bool,

    /// The data for the plots. It is empty unless a [`Watch`] asks for the plots.
    pub plots: Plots,
    /// The memo's latest entries. The list is empty unless a [`Watch`] asks for the inspector.
    pub recent: Vec<MemoEntry>,
    /// The size of the pattern's tree. It is measured only when a [`Watch`] asks for the inspector.
    pub tree_size: Option<TreeSize>,
}

impl Snapshot {
    pub fn region(&self) -> Option<Region> {
        Some(Region { rect: self.selection.clone()?, shape: self.selected_shape.clone() })
    }
    /// The drawings that would still be in no file after saving what needs to be saved.
    pub fn other_drawings(&self) -> impl Iterator<Item = &Pattern> {
        self.drawings
            .iter()
            .filter(|drawing| !self.is_changed || drawing.generation != self.pattern.generation)
    }
}
