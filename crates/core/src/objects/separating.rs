//! Separating a cycle into as many pieces as can each go on alone.
//!
//! An *island* is the cells that touch, within a phase or from one to the next. It is never divided. An island
//! that needs others is joined with those that are near where it would go wrong. That may join too many, so
//! a small piece is then divided in every possible way.

use super::cells::differences;
use super::cycle::Cycle;
use super::groups::{Groups, link_at};
use super::stepper::ListStepper;
use crate::geom::Cell;

/// Every subset is tried of at most so many islands, if that steps at most so many cells.
const MOST_ISLANDS: usize = 12;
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
        let mut islands = Groups::new(starts[cycle.period()]);
        for (phase, cells) in cycle.phases.iter().enumerate() {
            let own = starts[phase];
            let next = starts[(phase + 1) % cycle.period()];
            let after = cycle.after(phase);
            for &offset in &neighbours {
                link_at(cells, cells, offset, |a, b| islands.join(own + a, own + b));
                link_at(&after, cells, offset, |a, b| islands.join(next + a, own + b));
            }
        }
        let all = islands.labels();
        let labels = starts.windows(2).map(|ends| all[ends[0]..ends[1]].to_vec()).collect();
        Self { cycle, labels, count: islands.count() }
    }

    /// The cycles that result from sending each label to one of `count` pieces.
    fn divided(&self, count: usize, piece_of: impl Fn(usize) -> usize) -> Vec<Cycle> {
        let empty = || Cycle { phases: vec![Vec::new(); self.cycle.period()], shift: self.cycle.shift };
        let mut pieces: Vec<Cycle> = (0..count).map(|_| empty()).collect();
        for (phase, (cells, labels)) in self.cycle.phases.iter().zip(&self.labels).enumerate() {
            for (&cell, &label) in cells.iter().zip(labels) {
                pieces[piece_of(label)].phases[phase].push(cell);
            }
        }
        pieces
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

/// Gives what some of a phase's cells become by themselves.
type StepPart<'a> = &'a dyn Fn(usize, &[Cell]) -> Vec<Cell>;

fn stands_alone(step: StepPart, piece: &Cycle) -> bool {
    piece.phases.iter().enumerate().all(|(phase, cells)| step(phase, cells) == piece.after(phase))
}

/// Pieces that stand alone, though perhaps not the smallest.
fn joined_at_faults(stepper: &ListStepper, step: StepPart, islands: &Labelled) -> Vec<Cycle> {
    let mut groups = Groups::new(islands.count);
    loop {
        let piece_of = groups.labels();
        let pieces = islands.divided(groups.count(), |island| piece_of[island]);
        for piece in &pieces {
            for (phase, cells) in piece.phases.iter().enumerate() {
                for fault in differences(&step(phase, cells), &piece.after(phase)) {
                    for pair in islands.labels_near(phase, fault, stepper.radius()).windows(2) {
                        groups.join(pair[0], pair[1]);
                    }
                }
            }
        }
        if groups.count() == pieces.len() {
            return pieces;
        }
    }
}

/// The best of all the ways to divide a piece, or the piece itself if there are too many.
fn finest(stepper: &ListStepper, step: StepPart, piece: Cycle) -> Vec<Cycle> {
    let islands = Labelled::by_island(&piece, stepper);
    let work = piece.phases.iter().map(Vec::len).sum::<usize>() * stepper.cost();
    // Two islands were joined because one of them cannot stand alone.
    if islands.count <= 2 || islands.count > MOST_ISLANDS || work << islands.count > MOST_WORK {
        return vec![piece];
    }
    // A subset of the islands is a number with a bit for each.
    let subsets = 1 << islands.count;
    let subset = |set: usize| islands.divided(2, |island| set >> island & 1).swap_remove(1);
    let sound: Vec<usize> = (1..subsets).filter(|&set| stands_alone(step, &subset(set))).collect();
    // For each subset, the longest list of sound ones that make it up.
    let mut best: Vec<Option<Vec<usize>>> = vec![Some(Vec::new())];
    for set in 1..subsets {
        let within = sound.iter().filter(|&&part| part & !set == 0);
        let ways = within.filter_map(|&part| Some((part, best[set ^ part].as_ref()?)));
        best.push(ways.max_by_key(|(_, rest)| rest.len()).map(|(part, rest)| [rest, &[part][..]].concat()));
    }
    best[subsets - 1].iter().flatten().map(|&set| subset(set)).collect()
}

/// The first phase of each piece.
pub fn separate(stepper: &ListStepper, step: StepPart, cycle: &Cycle) -> Vec<Vec<Cell>> {
    let islands = Labelled::by_island(cycle, stepper);
    if islands.count == 1 {
        return vec![cycle.phases[0].clone()];
    }
    let pieces =
        joined_at_faults(stepper, step, &islands).into_iter().flat_map(|piece| finest(stepper, step, piece));
    pieces.map(|mut piece| piece.phases.swap_remove(0)).collect()
}
