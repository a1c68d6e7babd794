//! Larger than Life and HROT: rules that add up the live cells within some range.

use std::ops::RangeInclusive;

/// Some totals, as sorted intervals with gaps between them.
pub type Totals = Vec<RangeInclusive<u32>>;

/// The totals at which a cell is alive next. A total includes the cell itself, at its weight.
#[derive(Clone, PartialEq, Eq)]
pub struct Outcomes {
    pub birth: Totals,
    pub survival: Totals,
}

/// What each cell within the radius adds to a total.
#[derive(PartialEq, Eq)]
pub struct Weights {
    pub radius: usize,
    /// The weights by rows, over a square that is `2 * radius + 1` cells wide.
    pub values: Vec<i16>,
}

impl Weights {
    pub fn from_fn(radius: i32, weight: impl Fn(i32, i32) -> i32) -> Self {
        let span = || -radius..=radius;
        let values =
            span().flat_map(|y| span().map(move |x| (x, y))).map(|(x, y)| weight(x, y) as i16).collect();
        Self { radius: radius as usize, values }
    }

    /// Gives a weight of 1 to each cell for which `is_in` is true. The centre is always included, since a solid shape
    /// is the quickest to add up, and the totals for survival allow for that.
    pub fn of_cells(radius: i32, is_in: impl Fn(i32, i32) -> bool) -> Self {
        Self::from_fn(radius, |x, y| (is_in(x, y) || (x, y) == (0, 0)).into())
    }

    pub fn side(&self) -> usize {
        2 * self.radius + 1
    }

    /// The sum of the positive weights.
    pub fn most(&self) -> u32 {
        self.values.iter().map(|weight| u32::from(weight.max(&0).unsigned_abs())).sum()
    }

    /// The sum of the weights, whatever their signs.
    pub fn spread(&self) -> u32 {
        self.values.iter().map(|weight| u32::from(weight.unsigned_abs())).sum()
    }
}

#[derive(PartialEq, Eq)]
pub struct RangeLaw {
    /// The number of states. Those from 2 on are the stages of dying, as under Generations.
    pub states: usize,
    pub radius: usize,
    pub weights: Weights,
    /// For each state, what the weight of a cell in that state is multiplied by. If this is `None`,
    /// only state 1 counts.
    pub state_weights: Option<Vec<u8>>,
    /// Whether cells are triangles, so that the weights are turned upside down for a cell whose x + y is odd.
    pub is_triangular: bool,
    /// The outcomes for a step from an even generation and from an odd one.
    pub phases: [Outcomes; 2],
}

/// Sorts intervals, and joins those that touch.
pub fn tidied(mut intervals: Totals) -> Totals {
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

pub fn contains(totals: &Totals, total: u32) -> bool {
    totals.iter().any(|interval| interval.contains(&total))
}

impl Outcomes {
    /// Returns these outcomes as they apply to cells that are stored inverted. `full` is the total when
    /// all cells are alive.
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

    /// Returns the outcomes for a step from an even and from an odd generation. Under B0, what is stored is the cells
    /// that differ from the background, as in [`Phases::of`](super::table::Phases::of).
    pub fn phases(self, full: u32) -> [Self; 2] {
        if !contains(&self.birth, 0) {
            [self.clone(), self]
        } else if contains(&self.survival, full) {
            [(); 2].map(|()| self.of_holes(full).to_holes(full))
        } else {
            [self.to_holes(full), self.of_holes(full)]
        }
    }
}
