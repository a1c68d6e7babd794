//! Larger than Life and HROT: rules that add up the live cells within some range.

mod notation;
mod shape;

use std::ops::RangeInclusive;

pub use notation::parse;
pub use shape::Weights;

/// Some totals, as sorted intervals with gaps between them.
pub type Totals = Vec<RangeInclusive<u32>>;

/// The totals at which a cell is alive next. A total includes the cell itself, at its weight.
#[derive(Clone, PartialEq, Eq)]
pub struct Outcomes {
    pub birth: Totals,
    pub survival: Totals,
}

#[derive(PartialEq, Eq)]
pub struct RangeLaw {
    /// States from 2 are the stages of dying, as under Generations.
    pub states: usize,
    pub reach: usize,
    pub weights: Weights,
    /// What each state's weight is multiplied by. With none, only state 1 counts.
    pub state_weights: Option<Vec<u8>>,
    /// The weights are turned upside down for a cell whose x + y is odd.
    pub is_triangular: bool,
    /// For a step from an even and from an odd generation.
    pub phases: [Outcomes; 2],
}

/// Sorts intervals, and joins those that touch.
fn tidied(mut intervals: Totals) -> Totals {
    intervals.sort_unstable_by_key(|interval| *interval.start());
    let mut totals = Totals::new();
    for interval in intervals {
        match totals.last_mut() {
            Some(last) if *interval.start() <= last.end() + 1 => {
                *last = *last.start()..=*last.end().max(interval.end())
            }
            _ => totals.push(interval),
        }
    }
    totals
}

fn contains(totals: &Totals, total: u32) -> bool {
    totals.iter().any(|interval| interval.contains(&total))
}

impl Outcomes {
    /// The same outcomes for cells that are stored inverted. `full` is the total when all are alive.
    fn of_holes(&self, full: u32) -> Self {
        let mirrored = |totals: &Totals| {
            let possible = totals.iter().filter(|interval| *interval.start() <= full);
            tidied(
                possible
                    .map(|interval| full.saturating_sub(*interval.end())..=full - interval.start())
                    .collect(),
            )
        };
        Self { birth: mirrored(&self.survival), survival: mirrored(&self.birth) }
    }

    /// The outcomes that give the next generation inverted.
    fn to_holes(&self, full: u32) -> Self {
        let others = |totals: &Totals| {
            let starts = std::iter::once(0).chain(totals.iter().map(|interval| interval.end() + 1));
            let ends = totals.iter().map(|interval| *interval.start()).chain([full + 1]);
            starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| start..=end - 1).collect()
        };
        Self { birth: others(&self.birth), survival: others(&self.survival) }
    }

    /// As [`Phases::of`](super::Phases::of): under B0, what is stored is the cells that differ from the background.
    fn phases(self, full: u32) -> [Self; 2] {
        if !contains(&self.birth, 0) {
            [self.clone(), self]
        } else if contains(&self.survival, full) {
            [(); 2].map(|()| self.of_holes(full).to_holes(full))
        } else {
            [self.to_holes(full), self.of_holes(full)]
        }
    }
}
