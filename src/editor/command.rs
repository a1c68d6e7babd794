//! Everything that can be done to a pattern.

use num_bigint::BigUint;

use super::clip::PasteMode;
use crate::geom::{Point, Rect};
use crate::rule::Rule;
use crate::tree::Symmetry;

/// What a line does to the lines before it in the same stroke, which is one undo group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Add,
    Replace,
}

/// The *ghost* is a piece of pattern that hangs under the pointer, waiting to be pasted.
#[derive(Clone, Debug)]
pub enum Command {
    /// A line with no gaps, both ends included.
    Draw {
        from: Point,
        to: Point,
        state: u8,
        pen: Pen,
    },
    Select(Option<Rect>),
    SelectAll,
    ShrinkSelection,
    ClearInside,
    ClearOutside,
    RandomFill {
        density: f64,
        seed: u64,
    },
    MoveSelection(Point),
    /// Advances the ghost by a generation if there is one, and otherwise the selection.
    AdvancePiece,
    /// Turns or flips the ghost if there is one, and otherwise the selection.
    Transform(Symmetry),
    /// `centre` is where the ghost's middle cell goes.
    PlaceGhost {
        centre: Point,
        mode: PasteMode,
    },
    DropGhost,
    SetRule(Rule),
    /// Turns a two-state pattern into its History form, or a History or Super pattern into its two-state form.
    ToggleHistory,
    /// Forgets where cells have lived, in the selection or else everywhere.
    ClearEnvelope,
    GoTo(BigUint),
    Advance(BigUint),
    Back(BigUint),
    Reset,
    Undo,
    Redo,
}

impl Command {
    /// Whether all it does is move in time, which can take long and loses nothing if it is cancelled.
    pub fn is_travel(&self) -> bool {
        matches!(self, Self::GoTo(_) | Self::Advance(_) | Self::Back(_) | Self::Reset)
    }

    /// Folds a later command of the same undo group into this one, if this one alone then does both.
    pub fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (Self::Select(rect), Self::Select(new)) => rect.clone_from(new),
            (Self::GoTo(generation), Self::GoTo(new)) => generation.clone_from(new),
            (Self::MoveSelection(by), Self::MoveSelection(more)) => *by = &*by + more,
            _ => return false,
        }
        true
    }
}
