//! Separating a cycle into as many pieces as can each go on alone.
//!
//! An *island* is the cells that touch, within a phase or from one to the next. It is never divided. An island
//! that needs others is joined with those that are near where it would go wrong. That may join too many, so
//! a small piece is then divided in every possible way.

use ahash::AHashSet;

use super::cycle::Cycle;
use super::groups::{Groups, link_at, link_to_row, link_within};
use super::stepper::ListStepper;
use crate::geom::Cell;

/// Every subset of the islands is tried only if there are at most this many.
const MOST_ISLANDS: usize = 12;
/// Trying every subset may step at most this many cells.
const MOST_WORK: usize = 1 << 22;

/// A cycle, with a number for each cell of each phase.
struct Labelled<'a> {
    cycle: &'a Cycle,
    labels: Vec<Vec<usize>>,
    count: usize,
}

impl<'a> Labelled<'a> {
    fn by_island(cycle: &'a Cycle, stepper: &ListStepper) -> Self {
        let mut starts = vec![0];
        for cells in &cycle.phases {
            starts.push(starts[starts.len() - 1] + cells.len());
        }
        let neighbours = stepper.neighbours();
        let is_whole_square = stepper.radius() == 1 && neighbours.len() == 9;
        let mut islands = Groups::new(starts[cycle.period()]);
        for (phase, cells) in cycle.phases.iter().enumerate() {
            let own = starts[phase];
            let next = starts[(phase + 1) % cycle.period()];
            let after = cycle.after(phase);
            // The usual neighbourhood takes five passes over the cells this way, where it would take eighteen.
            if is_whole_square {
                link_within(cells, 1, |a, b| islands.join(own + a, own + b));
                for rows_down in -1..=1 {
                    link_to_row(&after, cells, rows_down, 1, &mut |a, b| islands.join(next + a, own + b));
                }
                continue;
            }
            for &offset in neighbours.iter() {
                link_at(cells, cells, offset, |a, b| islands.join(own + a, own + b));
                link_at(&after, cells, offset, |a, b| islands.join(next + a, own + b));
            }
        }
        let all = islands.labels();
        let labels = starts.windows(2).map(|ends| all[ends[0]..ends[1]].to_vec()).collect();
        Self { cycle, labels, count: islands.count() }
    }

    /// Returns the cycles that result from sending each label to one of `count` pieces.
    fn divided(&self, count: usize, piece_of: impl Fn(usize) -> usize) -> Vec<Cycle> {
        let empty = || Cycle { phases: Vec::new(), shift: self.cycle.shift };
        let mut pieces: Vec<Cycle> = (0..count).map(|_| empty()).collect();
        for (cells, labels) in self.cycle.phases.iter().zip(&self.labels) {
            let shares = cells.divided(count, labels.iter().map(|&label| piece_of(label)));
            for (piece, share) in pieces.iter_mut().zip(shares) {
                piece.phases.push(share);
            }
        }

        pieces
    }

    /// Whether the islands of a subset, which has a bit for each, go through the cycle by themselves.
    fn stand_alone(&self, stepper: &ListStepper, subset: usize) -> bool {
        let share = |phase: usize| {
            self.cycle.phases[phase]
                .divided(2, self.labels[phase].iter().map(|island| subset >> island & 1))
                .swap_remove(1)
        };
        let last = self.cycle.period() - 1;
        (0..last).all(|phase| stepper.step(&share(phase)) == share(phase + 1))
            && stepper.step(&share(last)) == share(0).moved(self.cycle.shift)
    }

    fn labels_near(&self, phase: usize, centre: Cell, radius: i64) -> Vec<usize> {
        let cells = &self.cycle.phases[phase];
        let in_row = |dy| {
            let start = cells.partition_point(|cell| *cell < centre + Cell::new(-radius, dy));
            let end = cells.partition_point(|cell| *cell <= centre + Cell::new(radius, dy));
            &self.labels[phase][start..end]
        };
        (-radius..=radius).flat_map(in_row).copied().collect()
    }
}

/// Returns pieces that stand alone, though perhaps not the smallest.
fn joined_at_faults(stepper: &ListStepper, islands: &Labelled) -> Vec<Cycle> {
    let mut groups = Groups::new(islands.count);
    // A piece that has not grown since it was checked stands alone, and need not be stepped again.
    let mut checked = AHashSet::new();
    loop {
        let piece_of = groups.labels();
        let pieces = islands.divided(groups.count(), |island| piece_of[island]);
        for (piece, members) in pieces.iter().zip(groups.gather(0..islands.count)) {
            if !checked.insert(members) {
                continue;
            }
            for (phase, cells) in piece.phases.iter().enumerate() {
                let [alone, together] = [stepper.step(cells), piece.after(phase)];
                if alone == together {
                    continue;
                }
                for fault in alone.differences(&together) {
                    for pair in islands.labels_near(phase, fault, stepper.radius()).windows(2) {
                        groups.join(pair[0], pair[1]);
                    }
                }
            }
        }
        if groups.count() == pieces.len() {
            return pieces;
        }
        if groups.count() == 1 {
            return islands.divided(1, |_| 0);
        }
    }
}

/// Returns the best of all the ways to divide a piece, or the piece itself if there are too many.
fn finest(stepper: &ListStepper, piece: Cycle) -> Vec<Cycle> {
    // Two islands were joined because one of them cannot stand alone, so only more than two can be divided.
    const FEWEST_ISLANDS: usize = 3;
    let work = piece.phases.iter().map(|cells| cells.len()).sum::<usize>() * stepper.cost();
    if work << FEWEST_ISLANDS > MOST_WORK {
        return vec![piece];
    }
    let islands = Labelled::by_island(&piece, stepper);
    if islands.count < FEWEST_ISLANDS || islands.count > MOST_ISLANDS || work << islands.count > MOST_WORK {
        return vec![piece];
    }
    // A subset of the islands is a number with a bit for each.
    let subsets = 1 << islands.count;
    let subset = |set: usize| islands.divided(2, |island| set >> island & 1).swap_remove(1);
    let sound: Vec<usize> = (1..subsets).filter(|&set| islands.stand_alone(stepper, set)).collect();
    // For each subset, the longest list of sound ones that make it up.
    let mut best: Vec<Option<Vec<usize>>> = vec![Some(Vec::new())];
    for set in 1..subsets {
        let within = sound.iter().filter(|&&part| part & !set == 0);
        let ways = within.filter_map(|&part| Some((part, best[set ^ part].as_ref()?)));
        best.push(ways.max_by_key(|(_, rest)| rest.len()).map(|(part, rest)| [rest, &[part][..]].concat()));
    }
    best[subsets - 1].iter().flatten().map(|&set| subset(set)).collect()
}

/// Separates a cycle into the cycles of its pieces. They keep its period, though their own may be shorter.
pub fn separate(stepper: &ListStepper, cycle: Cycle) -> Vec<Cycle> {
    let islands = Labelled::by_island(&cycle, stepper);
    if islands.count == 1 {
        return vec![cycle];
    }
    joined_at_faults(stepper, &islands).into_iter().flat_map(|piece| finest(stepper, piece)).collect()
}
