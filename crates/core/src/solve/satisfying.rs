//! Solving a puzzle with the SAT solver.

use batsat::Lit;

use super::best::BestSoFar;
use super::encoding::{Spread, encode};
use super::formula::Formula;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Level};
use crate::objects::CellList;

/// Tidying looks at a square of 2 to this power cells a side at a time.
const PATCH_LEVEL: Level = 3;
/// It leaves a square as it is after this many dead ends.
const DEAD_ENDS_FOR_A_PATCH: u64 = 500;
/// Counting all the chosen cells takes about their number times that of the places. Past this, only tidying is tried.
const LARGEST_COUNT: usize = 1 << 21;

pub struct Satisfier<'a> {
    formula: Formula,
    /// The variable of each cell that may be chosen.
    variables: Vec<(Cell, Lit)>,
    best: &'a BestSoFar<'a>,
}

/// Returns the cells that are alive in the formula's last solution.
fn chosen_in(formula: &Formula, variables: &[(Cell, Lit)]) -> CellList {
    variables.iter().filter(|(_, alive)| formula.is_true(*alive)).map(|(cell, _)| *cell).collect()
}

impl<'a> Satisfier<'a> {
    pub fn new(best: &'a BestSoFar<'a>, spread: Spread, mut formula: Formula) -> Result<Self> {
        let variables = encode(best.puzzle, spread, &mut formula)?;
        Ok(Self { formula, variables, best })
    }

    /// Offers ever smaller solutions. Returns true when no other could be of use, and false if it has to leave that open.
    pub fn search(&mut self, most_dead_ends: u64) -> Result<bool> {
        let mut count: Option<Vec<Lit>> = None;
        while !self.best.is_enough() {
            if let Some(size) = self.best.size() {
                if count.is_none() {
                    if size * self.variables.len() > LARGEST_COUNT {
                        return Ok(false);
                    }
                    let literals: Vec<Lit> = self.variables.iter().map(|(_, alive)| *alive).collect();
                    count = Some(self.formula.count(&literals, size)?);
                }
                let is_as_large = count.as_ref().and_then(|count| count[..size].last().copied());
                self.formula.require_any(is_as_large.map(|literal| !literal));
            }
            match self.formula.solve(&[], most_dead_ends)? {
                None => return Ok(false),
                Some(false) => break,
                Some(true) => {
                    let chosen = chosen_in(&self.formula, &self.variables);
                    if self.best.offer(chosen.clone()) {
                        self.tidy(chosen)?;
                    } else {
                        let is_otherwise =
                            self.variables.iter().map(|&(cell, alive)| alive ^ chosen.has(cell));
                        self.formula.require_any(is_otherwise);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Makes a solution smaller by changing one square of it at a time. A first solution is full of stray cells, and
    /// this removes them far sooner than a limit on the whole does.
    fn tidy(&mut self, mut solution: CellList) -> Result<()> {
        let area = &self.best.puzzle.area;
        let first_cell = area.bounds().first;
        // The squares overlap by half, and each place of the area is in the middle of one.
        let square_round = |&cell: &Cell| (cell - first_cell) >> (PATCH_LEVEL - 1);
        let squares: CellList = area.iter().map(square_round).collect();
        let half = 1 << (PATCH_LEVEL - 1);
        let mut size = usize::MAX;
        while solution.len() < size && !self.best.is_enough() {
            size = solution.len();
            for &square in squares.iter() {
                let first = first_cell + square * half;
                let middle = Bounds { first, last: first + Cell::new(half - 1, half - 1) };
                solution = self.tidy_patch(solution, middle.grown(half / 2))?;
            }
        }
        Ok(())
    }

    fn tidy_patch(&mut self, mut solution: CellList, patch: Bounds) -> Result<CellList> {
        let size_of = |cells: &CellList| cells.iter().filter(|cell| patch.contains(**cell)).count();
        if size_of(&solution) == 0 {
            return Ok(solution);
        }
        let mut inside = Vec::new();
        let mut assumptions = Vec::new();
        for &(cell, alive) in &self.variables {
            if patch.contains(cell) {
                inside.push(alive);
            } else {
                assumptions.push(alive ^ !solution.has(cell));
            }
        }
        let Self { formula, variables, best } = self;
        formula.with_count(&inside, size_of(&solution), |formula, count| {
            while let Some(fewer) = size_of(&solution).checked_sub(1) {
                assumptions.push(!count[fewer]);
                if formula.solve(&assumptions, DEAD_ENDS_FOR_A_PATCH)? != Some(true) {
                    break;
                }
                let smaller = chosen_in(formula, variables);
                if !best.offer(smaller.clone()) {
                    break;
                }
                solution = smaller;
            }
            Ok(solution)
        })
    }
}
