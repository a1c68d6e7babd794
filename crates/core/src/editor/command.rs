//! Everything that can be done to a pattern.

use std::sync::Arc;

use num_bigint::BigUint;

use super::clip::{Clip, PasteMode};
use crate::formats::Comment;
use crate::geom::{Cell, Orientation, Point, Rect};
use crate::rule::Rule;
use crate::velocity::Velocity;

/// What a line does to the lines before it in the same stroke, which is one undo group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Add,
    Replace,
}

/// Something that can be done to a pattern. The *ghost* is a piece of pattern that hangs under the pointer, waiting to
/// be pasted.
#[derive(Clone, Debug)]
pub enum Command {
    /// Draws a line with no gaps, both ends included.
    Draw {
        from: Point,
        to: Point,
        state: u8,
        pen: Pen,
    },
    Select(Option<Rect>),
    /// Selects what a closed path goes round.
    Lasso(Vec<Point>),
    /// Selects the object that has this cell, or nothing if the cell is dead.
    SelectObject(Point),
    /// Selects just these cells, which are counted from the point.
    SelectCells(Arc<[Cell]>, Point),
    /// Makes the selection move with the generations, or stop doing so.
    Carry(Option<Velocity>),
    SelectAll,
    ShrinkSelection,
    ClearInside,
    ClearOutside,
    Invert,
    /// Fills the selection with copies of the ghost, and drops the ghost.
    Tile,
    AdvanceOutside,
    RandomFill {
        density: f64,
        seed: u64,
    },
    MoveSelection(Point),
    /// Puts a clip in place of the selection, once the cells `in_the_way` are taken out. The clip is the selected part,
    /// fitted to a lane.
    MovePart {
        clip: Box<Clip>,
        in_the_way: Vec<Point>,
    },
    /// Advances the ghost by some generations if there is one, and otherwise the selection.
    AdvancePiece(BigUint),
    /// Winds the ghost back by some generations if there is one, and otherwise the selection.
    WindBack(BigUint),
    /// Makes the edits of later generations at the start, if that gives the same future.
    MoveEditsToStart,
    /// Turns or flips the ghost if there is one, and otherwise the selection.
    Transform(Orientation),
    /// Pastes the ghost with its middle cell at `centre`.
    PlaceGhost {
        centre: Point,
        mode: PasteMode,
    },
    /// Pastes a clip that has been fitted to its place, once the cells `in_the_way` are taken out. It drops any ghost.
    PlaceSnapped {
        clip: Box<Clip>,
        mode: PasteMode,
        in_the_way: Vec<Point>,
    },
    DropGhost,
    SetRule(Rule),
    /// Turns a two-state pattern into its History form, or a History or Super pattern into its two-state form.
    ToggleHistory,
    /// Forgets where cells have lived, in the selection or else everywhere.
    ClearEnvelope,
    /// Marks the selected live cells, or unmarks them if all are marked.
    ToggleMarks,
    /// Replaces the name, the author and the remarks.
    Describe(Arc<[Comment]>),
    /// Renumbers the present generation, and makes it the start of the timeline.
    Restart(BigUint),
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

    /// Whether it chooses other cells to be the selection.
    pub fn selects(&self) -> bool {
        matches!(
            self,
            Self::Select(_)
                | Self::Lasso(_)
                | Self::SelectObject(_)
                | Self::SelectCells(..)
                | Self::SelectAll
        )
    }

    /// Folds a later command of the same undo group into this one, if this one alone then does both.
    pub fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (Self::Select(rect), Self::Select(new)) => rect.clone_from(new),
            (Self::GoTo(generation), Self::GoTo(new)) => generation.clone_from(new),
            (Self::MoveSelection(by), Self::MoveSelection(more)) => *by = &*by + more,
            (Self::Describe(comments), Self::Describe(new)) => comments.clone_from(new),
            _ => return false,
        }
        true
    }
}
