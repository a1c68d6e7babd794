//! Racing several solvers on one puzzle, each on a thread of its own.
//!
//! How long a solver takes varies widely with the order in which it tries things. So each thread searches the whole
//! puzzle in another order, and the first to finish ends the race.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::backtracking::Backtracker;
use super::best::BestSoFar;
use super::encoding::Spread;
use super::formula::Formula;
use super::guessing::try_guesses;
use super::limits::{Conclusion, Limits};
use super::puzzle::{Puzzle, Wanted};
use super::satisfying::Satisfier;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::objects::CellList;

/// The SAT solver takes about this many bytes for each unknown cell, with as much again for what it learns.
const BYTES_FOR_A_CELL: usize = 40 << 10;
/// The last look, for something that repeats but spreads out of its area, ends after this many dead ends.
const DEAD_ENDS_FOR_A_LAST_LOOK: u64 = 500;
/// It is taken only if the area's cells times the generations are no more than this.
const LARGEST_LAST_LOOK: usize = 400;
/// In an area with no more empty cells than this, the last look runs every subset of them instead.
const MOST_CELLS_FOR_SUBSETS: usize = 16;
/// It does so only beside this many live cells or fewer.
const MOST_KEPT_FOR_SUBSETS: usize = 64;
/// A thread that has other work makes guesses for this many rounds, which take up to a second.
const ROUNDS_OF_QUICK_GUESSES: u32 = 3;
/// A spare thread makes them for this many. So does another, where the whole area is unlikely to be searched in time.
const ROUNDS_OF_SLOW_GUESSES: u32 = 5;
/// That is taken to be so when the area's cells times the generations are more than this.
const LARGEST_FOR_QUICK_GUESSES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The live cells that were chosen.
    pub cells: CellList,
    /// Whether it has been proved that no solution within the area has fewer.
    pub is_smallest: bool,
}

/// Returns the first solution that is found.
pub fn first_solution(puzzle: &Puzzle, limits: &Limits, control: &Control) -> Result<Conclusion<CellList>> {
    Ok(race(&BestSoFar::new(puzzle, None), limits, control)?.map(|solution| solution.cells))
}

/// Goes on to ever smaller solutions, telling `on_smaller` of each, until one is proved the smallest or time is up.
pub fn smallest_solution(
    puzzle: &Puzzle,
    limits: &Limits,
    control: &Control,
    on_smaller: impl Fn(&CellList) + Sync,
) -> Result<Conclusion<Solution>> {
    race(&BestSoFar::new(puzzle, Some(&on_smaller)), limits, control)
}

fn race(best: &BestSoFar, limits: &Limits, control: &Control) -> Result<Conclusion<Solution>> {
    let puzzle = best.puzzle;
    if puzzle.cannot_move_so() {
        return Ok(Conclusion::Impossible);
    }
    // The cells may do what is wanted just as they are.
    best.offer(CellList::default());
    let room_for = limits.memory / (puzzle.unknown_cells() * BYTES_FOR_A_CELL).max(1);
    let threads = limits.threads.min(room_for).max(1);
    let backtracker = Backtracker::of(puzzle);
    let ran_out_of_memory = AtomicBool::new(false);
    let ending = limits.share_out(threads, control, |number, stop| {
        let racer = Racer { best, number, threads, memory: limits.memory / threads, stop };
        match racer.search(backtracker.as_ref()) {
            // The others may need less, and what has been found is still good.
            Err(Error::OutOfMemory) => ran_out_of_memory.store(true, Relaxed),
            is_done => return Ok(is_done?.then_some(())),
        }
        Ok(None)
    })?;
    if let Some(cells) = best.solution() {
        return Ok(Conclusion::Found(Solution { cells, is_smallest: ending == Conclusion::Found(()) }));
    }
    match ending {
        Conclusion::Found(()) => take_a_last_look(best, limits, control),
        Conclusion::Impossible if ran_out_of_memory.load(Relaxed) => Err(Error::OutOfMemory),
        Conclusion::Impossible | Conclusion::GaveUp => Ok(Conclusion::GaveUp),
    }
}

/// One of the threads of a race.
struct Racer<'a> {
    best: &'a BestSoFar<'a>,
    number: usize,
    threads: usize,
    memory: usize,
    stop: &'a Control,
}

impl Racer<'_> {
    /// Searches in the way that goes with its number. Returns whether no other solution could be of use.
    fn search(&self, backtracker: Option<&Backtracker>) -> Result<bool> {
        let Self { best, stop, .. } = *self;
        if self.number == 1 || self.threads == 1 {
            let is_large = best.puzzle.unknown_cells() > LARGEST_FOR_QUICK_GUESSES;
            try_guesses(best, if is_large { ROUNDS_OF_SLOW_GUESSES } else { ROUNDS_OF_QUICK_GUESSES }, stop)?;
        } else if self.number == 2 {
            try_guesses(best, ROUNDS_OF_SLOW_GUESSES, stop)?;
        }
        match (backtracker, self.number) {
            _ if best.is_enough() => Ok(true),
            (Some(backtracker), 0) => backtracker.search(best, u64::MAX, stop),
            (Some(backtracker), 2) => backtracker.trying_dead_first().search(best, u64::MAX, stop),
            _ if best.puzzle.wanted == Wanted::Ancestor && best.puzzle.generations > 1 => {
                self.find_an_ancestor()
            }
            _ => self.satisfy(Spread::Confined),
        }
    }

    /// An ancestor's later generations may go anywhere, but one that keeps close is found many times sooner. So each
    /// thread begins with one of these spreads, and goes on to the next when it has ruled that out.
    fn find_an_ancestor(&self) -> Result<bool> {
        const NARROWER: [Spread; 3] = [Spread::Tapering(1), Spread::Tapering(2), Spread::Confined];
        for &spread in &NARROWER[self.number % (NARROWER.len() + 1)..] {
            self.satisfy(spread)?;
            if self.best.is_enough() {
                return Ok(true);
            }
        }
        self.satisfy(Spread::Anywhere)
    }

    fn satisfy(&self, spread: Spread) -> Result<bool> {
        let formula = Formula::new(self.number, self.memory, self.stop);
        Satisfier::new(self.best, spread, formula)?.search(u64::MAX)
    }
}

/// Concludes a search that has found nothing whose phases all keep to the area. It first looks briefly for something
/// that only begins there, since a user who selects 3×3 cells and asks for a glider expects to get one.
fn take_a_last_look(best: &BestSoFar, limits: &Limits, control: &Control) -> Result<Conclusion<Solution>> {
    let puzzle = best.puzzle;
    let can_spread = matches!(puzzle.wanted, Wanted::Repeat { .. }) && puzzle.generations > 1;
    let free = puzzle.area.without(puzzle.kept());
    let has_few_subsets =
        free.len() <= MOST_CELLS_FOR_SUBSETS && puzzle.kept().len() <= MOST_KEPT_FOR_SUBSETS;
    if can_spread && (has_few_subsets || puzzle.unknown_cells() <= LARGEST_LAST_LOOK) {
        let look = |_, stop: &Control| {
            if has_few_subsets {
                return offer_subsets(best, &free, stop).map(Some);
            }
            let formula = Formula::new(0, limits.memory, stop);
            Satisfier::new(best, Spread::Anywhere, formula)?
                .search(DEAD_ENDS_FOR_A_LAST_LOOK)
                .map(|_| Some(()))
        };
        match limits.share_out(1, control, look) {
            Ok(_) | Err(Error::OutOfMemory) => {}
            Err(error) => return Err(error),
        }
    }
    let spreading = best.solution().map(|cells| Solution { cells, is_smallest: false });
    Ok(spreading.map_or(Conclusion::Impossible, Conclusion::Found))
}

fn offer_subsets(best: &BestSoFar, cells: &CellList, stop: &Control) -> Result<()> {
    for subset in (0..1usize << cells.len()).take_while(|_| !best.is_enough()) {
        stop.check()?;
        best.offer(
            (0..cells.len()).filter(|index| subset >> index & 1 == 1).map(|index| cells[index]).collect(),
        );
    }
    Ok(())
}
