//! What all the objects of one shape have in common.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::apgcode::Kind;
use super::cycle::Cycle;
use super::lead::Lead;
use super::list::CellList;
use super::names::name_of;
use super::stepper::ListStepper;
use crate::geom::{Cell, Orientation};
use crate::velocity::{compass_point, speed_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProducerKind {
    /// A gun stays where it is.
    Gun,
    /// A puffer moves, and leaves something behind.
    Puffer,
    /// A rake moves, and makes only spaceships.
    Rake,
}

impl ProducerKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
        }
    }
}

/// A still life, an oscillator or a spaceship that cannot be separated, or else a producer or a replicator.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Species {
    pub apgcode: Arc<str>,
    pub name: Option<&'static str>,
    pub period: usize,
    /// How far the copy that `cells` shows moves in one period.
    pub shift: Cell,
    /// One copy, with its first cell at (0, 0).
    pub cells: CellList,
    pub producer: Option<ProducerKind>,
    /// Where a replicator's copies are after one period. Nothing else has any.
    pub offspring: Vec<Cell>,
    /// The cell that stands for a spaceship, if it is one that was seen in a pattern.
    pub lead: Option<Lead>,
}

impl Species {
    /// Describes the object that goes through a cycle. `orientations` are the symmetries of the rule.
    pub(super) fn of(cycle: &Cycle, stepper: &ListStepper, orientations: &[Orientation]) -> Self {
        let cells = cycle.phases[0].clone();
        let period = cycle.period();
        let kind = match period {
            _ if cycle.shift != Cell::default() => Kind::Spaceship { period },
            1 => Kind::StillLife { population: cells.len() },
            _ => Kind::Oscillator { period },
        };
        let apgcode = kind.code(&cycle.phases, stepper.last_state(), orientations);
        Self {
            name: name_of(&apgcode, &cycle.phases),
            apgcode: apgcode.into(),
            period,
            shift: cycle.shift,
            cells,
            lead: Lead::of(cycle),
            ..Self::default()
        }
    }

    pub fn moves(&self) -> bool {
        self.shift != Cell::default()
    }

    /// Returns its name if it has one, and otherwise says what kind of thing it is.
    pub fn title(&self) -> String {
        match self.name {
            Some(name) if self.offspring.is_empty() => name.into(),
            _ => self.description(),
        }
    }

    /// Says what kind of thing it is, such as "c/4 diagonal spaceship of period 4".
    pub fn description(&self) -> String {
        let period = self.period;
        if !self.offspring.is_empty() {
            let directions: Vec<&str> = self.offspring.iter().map(|&shift| compass_point(shift)).collect();
            let directions =
                if directions.len() <= 2 { directions.join(" and ") } else { "all round".into() };
            return format!("replicator of period {period}, spreading {directions}");
        }
        let speed = speed_of(&self.shift.point(), &period.into(), false);
        match (self.producer, speed) {
            (Some(kind), Some(speed)) => format!("{speed} {} of period {period}", kind.name()),
            (Some(kind), None) => format!("{} of period {period}", kind.name()),
            (None, Some(speed)) => format!("{speed} spaceship of period {period}"),
            (None, None) if period > 1 => format!("oscillator of period {period}"),
            (None, None) => format!("still life of {} cells", self.cells.len()),
        }
    }
}
