//! Parts that take a glider, with their lanes and delays measured by running them.

use std::sync::Arc;

use ahash::AHashSet;

use super::footprint::{Footprint, Octagon};
use super::glider::{Glider, LIFE, PERIOD};
use crate::control::Control;
use crate::error::Result;
use crate::geom::{Cell, Orientation};
use crate::objects::{CellList, Cycle};

/// The longest period that a component can have at rest.
const LONGEST_PERIOD: usize = 256;
/// A reaction is given up if it lasts this much longer than a glider takes to cross the part, or has this many cells.
const LONGEST_REACTION: i64 = 1024;
const MOST_ACTIVE_CELLS: usize = 400;
/// A glider has left a reaction when no other active cell is ahead of a line this many cells behind it.
const HEAD_START: i64 = 5;

/// A part that takes one glider, sends out any number, and is then as it was.
pub struct Component {
    pub name: Arc<str>,
    /// Its cells at rest in each generation of its period, from generation 0.
    phases: Vec<CellList>,
    /// The last place at which the input is clear of it.
    pub input: Glider,
    /// The first place at which each output is clear of it.
    pub outputs: Vec<Glider>,
    /// The generations from the input until it is at rest again.
    duration: i64,
    /// Every cell that is ever alive between the input and the outputs.
    envelope: CellList,
    pub footprint: Footprint,
}

/// Returns a glider that is clear of a part and of the other active cells, and will stay so.
fn leaving(active: &CellList, body: &Footprint, now: i64) -> Option<Glider> {
    Glider::among(active, now).into_iter().find(|glider| {
        let others = active.without(&glider.cells_at(now));
        body.free_flight(*glider).is_none()
            && Footprint::of(others).free_flight(glider.forward(-HEAD_START)).is_none()
    })
}

impl Component {
    /// Measures a part that is drawn with its input glider. Returns `None` if the cells are no such thing.
    pub fn measure(name: &str, cells: &CellList, control: &Control) -> Result<Option<Self>> {
        // Any other gliders only show how it is used.
        let gliders = Glider::among(cells, 0);
        let body = cells.without(&CellList::union(gliders.iter().map(|glider| glider.cells_at(0))));
        let cycle = Cycle::find(&LIFE, &body, LONGEST_PERIOD).filter(|cycle| cycle.shift == Cell::default());
        let Some(cycle) = cycle else { return Ok(None) };
        for glider in gliders {
            if let Some(component) = Self::with_input(name, &cycle, glider, control)? {
                return Ok(Some(component));
            }
        }
        Ok(None)
    }

    fn with_input(name: &str, body: &Cycle, glider: Glider, control: &Control) -> Result<Option<Self>> {
        let mut envelope: AHashSet<Cell> = body.envelope().into_iter().collect();
        let at_rest = Footprint::of(envelope.iter().copied());
        let side = body.phases[0].bounds().longer_side();
        let afar = glider.forward(-side);
        let Some(approach) = at_rest.free_flight(afar) else { return Ok(None) };
        let input = afar.forward(approach);
        let mut cells = CellList::union([body.at(input.time), input.cells_at(input.time)]);
        let mut outputs = Vec::new();
        for now in input.time..input.time + LONGEST_REACTION + PERIOD * side {
            control.check()?;
            let resting = body.at(now);
            let active = cells.without(&resting);
            if active.len() > MOST_ACTIVE_CELLS {
                break;
            }
            if cells == resting {
                let component = Self {
                    name: name.into(),
                    phases: body.phases.clone(),
                    input,
                    outputs,
                    duration: now - input.time,
                    footprint: Footprint::of(envelope.iter().copied()),
                    envelope: envelope.into_iter().collect(),
                };
                // The outputs were taken away as they left, so this run is the proof.
                return Ok(component.takes_gliders(&[0]).then_some(component));
            }
            envelope.extend(active.iter());
            if now % PERIOD == 0
                && let Some(output) = leaving(&active, &at_rest, now)
            {
                cells = cells.without(&output.cells_at(now));
                outputs.push(output.forward(1));
            }
            cells = LIFE.step(&cells);
        }
        Ok(None)
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn population(&self) -> i64 {
        self.phases[0].len() as i64
    }

    /// Returns its cells at rest at a generation.
    pub fn cells_at(&self, now: i64) -> &CellList {
        &self.phases[now.rem_euclid(self.period()) as usize]
    }

    /// Whether it works for inputs that are late by each of these times, which rise from 0.
    fn takes_gliders(&self, delays: &[i64]) -> bool {
        let with_gliders = |gliders: &[Glider], now: i64| {
            let all =
                delays.iter().flat_map(|delay| gliders.iter().map(move |glider| glider.delayed(*delay)));
            CellList::union(all.map(|glider| glider.cells_at(now)).chain([self.cells_at(now).clone()]))
        };
        let generations = self.duration + delays.last().unwrap_or(&0);
        let end = LIFE.advance(&with_gliders(&[self.input], self.input.time), generations as usize);
        end == with_gliders(&self.outputs, self.input.time + generations)
    }

    /// Whether it works for gliders that come this many generations apart.
    pub fn takes_gap(&self, gap: i64) -> bool {
        // Soon after it is at rest, an output may still be crossing the lane of the next input.
        gap % self.period() == 0 && (gap > 2 * self.duration || self.takes_gliders(&[0, gap, 2 * gap]))
    }

    pub fn turned(&self, orientation: Orientation) -> Self {
        let envelope = self.envelope.turned(orientation);
        let input = self.input.turned(orientation);
        Self {
            name: self.name.clone(),
            phases: self.phases.iter().map(|phase| phase.turned(orientation)).collect(),
            input,
            outputs: self.outputs.iter().map(|output| output.turned(orientation)).collect(),
            duration: self.duration + self.input.time - input.time,
            footprint: Footprint::of(envelope.iter().copied()),
            envelope,
        }
    }

    /// Returns it in all eight orientations.
    pub fn orientations(&self) -> impl Iterator<Item = Self> {
        Orientation::ALL.into_iter().map(|orientation| self.turned(orientation))
    }

    /// Places it so that its input is this glider, which must have the same heading.
    pub fn taking(&self, glider: Glider) -> Placed<'_> {
        Placed { component: self, offset: glider.lead - self.input.lead, lag: glider.time - self.input.time }
    }
}

/// A component at a place and in a phase.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub component: &'a Component,
    pub offset: Cell,
    /// How much later everything happens than when the component was measured.
    pub lag: i64,
}

impl Placed<'_> {
    pub fn input(&self) -> Glider {
        self.component.input.moved(self.offset).delayed(self.lag)
    }

    pub fn output(&self, index: usize) -> Glider {
        self.component.outputs[index].moved(self.offset).delayed(self.lag)
    }

    pub fn outputs(&self) -> impl Iterator<Item = Glider> {
        (0..self.component.outputs.len()).map(|index| self.output(index))
    }

    /// Returns its cells at rest at a generation.
    pub fn cells_at(&self, now: i64) -> CellList {
        self.component.cells_at(now - self.lag).moved(self.offset)
    }

    /// Returns the generation at which it is at rest again.
    pub fn end(&self) -> i64 {
        self.input().time + self.component.duration
    }

    pub fn touches(&self, area: Octagon) -> bool {
        self.component.footprint.touches(area.moved(-self.offset))
    }

    pub fn touches_part(&self, other: &Placed) -> bool {
        self.component.footprint.touches_footprint(&other.component.footprint, other.offset - self.offset)
    }
}
