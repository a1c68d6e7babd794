//! The best solution so far, which the solvers of one puzzle share.

use parking_lot::Mutex;

use super::puzzle::Puzzle;
use crate::objects::CellList;

pub struct BestSoFar<'a> {
    pub puzzle: &'a Puzzle,
    best: Mutex<Option<CellList>>,
    /// If the search goes on to smaller solutions, this is told of each.
    on_smaller: Option<&'a (dyn Fn(&CellList) + Sync)>,
}

impl<'a> BestSoFar<'a> {
    pub fn new(puzzle: &'a Puzzle, on_smaller: Option<&'a (dyn Fn(&CellList) + Sync)>) -> Self {
        Self { puzzle, best: Mutex::new(None), on_smaller }
    }

    /// Takes what a solver has found, if running it shows that it is a solution, and it is the smallest yet. Returns
    /// whether it is a solution.
    pub fn offer(&self, chosen: CellList) -> bool {
        if !self.puzzle.is_solved_by(&chosen) {
            return false;
        }
        let solution = self.puzzle.in_smallest_phase(chosen);
        let mut best = self.best.lock();
        if best.as_ref().is_none_or(|best| solution.len() < best.len()) {
            if let Some(on_smaller) = self.on_smaller {
                on_smaller(&solution);
            }
            *best = Some(solution);
        }
        true
    }

    pub fn solution(&self) -> Option<CellList> {
        self.best.lock().clone()
    }

    /// Returns the number of cells that a solution must be below to be of use, once there is one.
    pub fn size(&self) -> Option<usize> {
        self.best.lock().as_ref().map(|best| best.len())
    }

    /// Whether no other solution could be of use.
    pub fn is_enough(&self) -> bool {
        self.size().is_some_and(|size| size == 0 || self.on_smaller.is_none())
    }
}
