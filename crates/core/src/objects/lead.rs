//! The one cell that stands for a spaceship, whichever of its phases it is seen in.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cycle::Cycle;
use super::list::CellList;
use crate::geom::{Cell, Orientation};

/// The foremost cell of one phase. For a glider that is the phase which can be turned to look like this, so its
/// colour is the one that circuit builders give it.
///
/// ```text
/// OOX
/// ..O
/// .O.
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lead {
    /// How many generations after the first phase of its cycle the lead's phase comes.
    pub phase: usize,
    pub cell: Cell,
    /// The lead's phase, turned to fly east or north of east. It tells a ship from its mirror image, where they differ.
    pub form: Arc<CellList>,
}

impl Lead {
    /// Returns the lead of a cycle, if it moves.
    pub fn of(cycle: &Cycle) -> Option<Self> {
        let faces_east = |turn: &Orientation| turn.apply(cycle.shift).x > 0 && turn.apply(cycle.shift).y <= 0;
        let turn = Orientation::TURNS.into_iter().find(faces_east)?;
        let forms = cycle.phases.iter().map(|cells| Arc::new(cells.turned(turn).at_origin())).enumerate();
        let (phase, form) = forms.min_by_key(|(_, form)| (form.len(), Arc::clone(form)))?;
        let how_far_ahead = |cell: &Cell| (cell.dot(cycle.shift), Reverse(turn.apply(*cell)));
        let cell = cycle.phases[phase].iter().copied().max_by_key(how_far_ahead)?;
        Some(Self { phase, cell, form })
    }
}
