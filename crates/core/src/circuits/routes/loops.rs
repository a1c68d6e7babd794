//! Loops and guns of any period. Each is one part, and a route from its output back to its input.

use std::sync::LazyLock;

use super::component::{Component, Placed};
use super::footprint::FAR;
use super::glider::Glider;
use super::journey::names_of;
use super::kit::{Kit, bundled_component};
use super::obstacles::{Leg, Obstacles};
use super::runner::Runner;
use super::search::{Effort, Goal, Search, Way};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::objects::CellList;

/// The longest period of a loop or a gun.
pub const LONGEST_LOOP_PERIOD: i64 = 1 << 32;
/// A loop that is too short for one glider is made as many times as long, for up to this many.
const MOST_GLIDERS: i64 = 32;
/// Nothing is in the way, so a search that has tried this many turns has too short a loop.
const EFFORT: Effort = Effort { most_turns: 400, turns_to_improve: 150 };

static SNARK: LazyLock<Component> = LazyLock::new(|| bundled_component("snark"));
static SPLITTER: LazyLock<Component> = LazyLock::new(|| bundled_component("splitter"));

/// Gliders that go round for ever. It has been run, and repeats.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Its cells, with their bounds starting at (0, 0).
    pub cells: CellList,
    /// The names of its parts, in order.
    pub parts: Vec<String>,
    /// How many gliders go round it.
    pub gliders: i64,
    /// The first glider that a gun fires, where it leaves the part that makes it.
    pub output: Option<Glider>,
}

/// A loop that has been laid out, and has no gliders yet.
struct Ring<'a> {
    first: Placed<'a>,
    way: Way<'a>,
    period: i64,
    gliders: i64,
    output: Option<Glider>,
}

impl Ring<'_> {
    /// Returns the cells at a generation, less the gliders that have been fired.
    fn cells_at(&self, runner: &mut Runner, now: i64) -> Result<CellList> {
        runner.go_to(now)?;
        let fired = self.output.into_iter().flat_map(|first| {
            (0..)
                .map(move |count| first.delayed(count * self.period))
                .take_while(move |glider| glider.time <= now)
        });
        let fired = CellList::union(fired.map(|glider| glider.cells_at(now)));
        // A glider that should have been fired and was not shows as a difference too.
        Ok(runner.cells()?.differences(&fired))
    }

    /// Puts the gliders in, one in each period. Returns `None` unless it then repeats.
    fn started(&self, control: &Control) -> Result<Option<Loop>> {
        let parts = self.way.parts.iter().chain([&self.first]);
        let mut runner = Runner::new(&CellList::union(parts.map(|part| part.cells_at(0))), control)?;
        let input = self.first.input();
        for count in 0..self.gliders {
            runner.go_to(count * self.period)?;
            runner.paint(&input.cells_at(0), 1)?;
        }
        // The parts are most likely to be at rest when a glider is halfway along the longest leg.
        let longest = self.way.legs.iter().max_by_key(|leg| leg.length).expect("a way has a leg");
        let now = self.gliders * self.period + longest.start.forward(longest.length / 2).time;
        let cells = self.cells_at(&mut runner, now)?;
        if cells != self.cells_at(&mut runner, now + self.period)? {
            return Ok(None);
        }
        let to_origin = -cells.bounds().first;
        let next =
            |first: Glider| Glider { time: (first.time - now - 1).rem_euclid(self.period) + 1, ..first };
        Ok(Some(Loop {
            cells: cells.moved(to_origin),
            parts: [vec![self.first.component.name.to_string()], names_of(&self.way)].concat(),
            gliders: self.gliders,
            output: self.output.map(|first| next(first).moved(to_origin)),
        }))
    }
}

impl Kit {
    /// Builds an oscillator of exactly this period, in which gliders go round a loop.
    pub fn glider_loop(&self, period: i64, control: &Control) -> Result<Loop> {
        self.closed("loop", &SNARK, period, control)
    }

    /// Builds a loop of exactly this period that fires one glider in each.
    pub fn gun(&self, period: i64, control: &Control) -> Result<Loop> {
        self.closed("gun", &SPLITTER, period, control)
    }

    /// Leads an output of a part back to its input. Any other output is left to fly away.
    fn closed(&self, kind: &str, part: &Component, period: i64, control: &Control) -> Result<Loop> {
        if period > LONGEST_LOOP_PERIOD {
            return Err(Error::Limit(format!("a {kind} can have a period of at most 2^32")));
        }
        let refuse = |why: &str| {
            Err(Error::Invalid(format!("no {kind} of period {period} can be built, because {why}")))
        };
        if period < 1 || !part.takes_gap(period) {
            let needed = (period.max(0) + 1..).find(|gap| part.takes_gap(*gap)).unwrap_or_default();
            return refuse(&format!(
                "the {} is not that quick; the next period that it takes is {needed}",
                part.name
            ));
        }
        let reflectors = self.reflectors_for(&[period], control)?;
        let first = part.taking(Glider { time: 0, ..part.input });
        for gliders in 1..=MOST_GLIDERS {
            for returning in 0..part.outputs.len() {
                let output = (0..part.outputs.len())
                    .find(|index| *index != returning)
                    .map(|index| first.output(index));
                let mut obstacles = Obstacles::default();
                obstacles.add(&first);
                obstacles.traffic.extend(output.map(|output| Leg::new(output, FAR, period)));
                let to = first.input().delayed(gliders * period);
                let goal = Goal { from: first.output(returning), to, is_timed: true, period };
                if let Some(way) = Search::new(goal, &obstacles, &reflectors, EFFORT).next_way(control)?
                    && let Some(built) = (Ring { first, way, period, gliders, output }).started(control)?
                {
                    return Ok(built);
                }
            }
        }
        refuse("the reflectors that are quick enough give no loop of the right length")
    }
}
