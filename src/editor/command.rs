//! Everything that can be done to a document.

use num_bigint::BigUint;

use crate::geom::{Point, Rect};
use crate::rule::Rule;
use crate::tree::Symmetry;

/// How pasted cells combine with those under them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    #[default]
    Or,
    Copy,
    Xor,
    And,
}

impl PasteMode {
    pub const ALL: [Self; 4] = [Self::Or, Self::Copy, Self::Xor, Self::And];
}

/// Which part of a stroke a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Begin,
    Extend,
    /// In place of all the stroke so far.
    Replace,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// A line with no gaps, both ends included.
    Draw {
        from: Point,
        to: Point,
        alive: bool,
        pen: Pen,
    },
    Select(Option<Rect>),
    SelectAll,
    ShrinkSelection,
    Copy,
    Cut,
    ClearInside,
    ClearOutside,
    RandomFill {
        density: f64,
        seed: u64,
    },
    /// Advances the ghost by a generation if there is one, and otherwise the selection.
    AdvancePiece,
    /// If it `continues` the last move, one undo takes back both.
    MoveSelection {
        by: Point,
        continues: bool,
    },
    /// Turns or flips the ghost if there is one, and otherwise the selection.
    Transform(Symmetry),
    /// `centre` is where the ghost's middle cell goes.
    PlaceGhost {
        centre: Point,
        mode: PasteMode,
    },
    DropGhost,
    SetRule(Rule),
    /// `continues` is as for a move.
    GoTo {
        generation: BigUint,
        continues: bool,
    },
    Advance {
        count: BigUint,
        continues: bool,
    },
    Back(BigUint),
    Reset,
    Undo,
    Redo,
}

impl Command {
    /// Whether it makes work that would need saving.
    pub fn edits(&self) -> bool {
        use Command::*;
        let of_selection =
            matches!(self, Cut | ClearInside | ClearOutside | RandomFill { .. } | MoveSelection { .. });
        of_selection
            || matches!(self, Draw { .. } | AdvancePiece | Transform(_) | PlaceGhost { .. } | SetRule(_))
    }
}
