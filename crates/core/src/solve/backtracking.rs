//! Solving a puzzle with `rlifesrc`, which tries the cells in order and backtracks. For oscillators and spaceships in a
//! narrow box, that is often hundreds of times quicker than the SAT solver.

use rlifesrc_lib::rules::{Life, NtLife, Rule as WorldRule};
use rlifesrc_lib::{ALIVE, Config, DEAD, KnownCell, NewState, Status, Symmetry as WorldSymmetry, World};

use super::best::BestSoFar;
use super::puzzle::{Puzzle, Wanted};
use super::symmetry::PlacedSymmetry;
use crate::control::Control;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation};
use crate::objects::CellList;
use crate::rule::{Table, bit};

/// The search looks whether to stop after this many steps, which take about a millisecond.
const STEPS_BETWEEN_LOOKS: u64 = 2000;
/// Setting up cannot be stopped, and its time grows with the square of the cells times the generations.
const LARGEST_WORLD: i64 = 1 << 14;

/// A puzzle in the terms of `rlifesrc`, whose box of cells is called a *world*.
pub struct Backtracker {
    config: Config,
    bounds: Bounds,
    /// The puzzle's shift. The search cuts most corners for a ship that flies up or left, so the world is flipped to
    /// make it one.
    shift: Cell,
}

impl Backtracker {
    /// Returns `None` for a puzzle that `rlifesrc` cannot be relied on to search completely.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let is_within_area = puzzle.site.cells.iter().all(|&cell| puzzle.area.has(cell));
        Self::with_symmetry(puzzle, &puzzle.symmetry).filter(|_| is_within_area)
    }

    /// Searches only the frame of some symmetry, for what has that symmetry.
    pub fn with_symmetry(puzzle: &Puzzle, symmetry: &PlacedSymmetry) -> Option<Self> {
        let bounds = symmetry.frame;
        let Wanted::Repeat { shift } = puzzle.wanted else { return None };
        let size = bounds.size();
        let period = puzzle.generations as i64;
        // Under a period of 1, pausing the search can skip a branch. The library takes every rule to be isotropic.
        let is_suited = period > 1
            && Orientation::ALL.iter().all(|orientation| puzzle.site.symmetries.contains(orientation))
            && puzzle.site.is_open_in(puzzle.reach())
            && !puzzle.area.is_empty()
            && size.x * size.y * period <= LARGEST_WORLD;
        if !is_suited {
            return None;
        }
        let config = Config::new(size.x as i32, size.y as i32, period as i32)
            .set_translate(shift.x.abs() as i32, shift.y.abs() as i32)
            .set_symmetry(symmetry_of(&symmetry.orientations, (shift.x > 0) != (shift.y > 0)));
        let mut backtracker = Self { config, bounds, shift };
        let known = |cell, time, state| KnownCell { coord: backtracker.coordinates(cell, time), state };
        let alive = puzzle.site.cells.iter().map(|&cell| known(cell, 0, ALIVE));
        let outside = bounds.cells().filter(|&cell| !puzzle.area.has(cell));
        let dead = outside.flat_map(|cell| (0..period as i32).map(move |time| known(cell, time, DEAD)));
        backtracker.config.known_cells = alive.chain(dead).collect();
        Some(backtracker)
    }

    fn coordinates(&self, cell: Cell, time: i32) -> (i32, i32, i32) {
        let Bounds { first, last } = self.bounds;
        let x = if self.shift.x > 0 { last.x - cell.x } else { cell.x - first.x };
        let y = if self.shift.y > 0 { last.y - cell.y } else { cell.y - first.y };
        (x as i32, y as i32, time)
    }

    /// Returns the same search, but trying each cell as dead first. That finds the sparse results sooner.
    pub fn trying_dead_first(&self) -> Self {
        Self { config: self.config.clone().set_new_state(NewState::ChooseDead), ..*self }
    }

    /// Offers ever smaller solutions. Returns true when no other could be of use, and false if the steps run out first.
    pub fn search(&self, best: &BestSoFar, most_steps: u64, stop: &Control) -> Result<bool> {
        let table = &best.puzzle.site.table;
        // The neighbours are numbered in reading order, without the centre.
        let around = |neighbours: u8| usize::from(neighbours >> 4) << 5 | usize::from(neighbours & 15);
        let [births, survivals] = [0, bit::C].map(|centre| {
            (0..=u8::MAX).filter(|&neighbours| table.lives(around(neighbours) | centre)).collect::<Vec<u8>>()
        });
        if is_totalistic(table) {
            let counts = |cases: &[u8]| cases.iter().map(|case| case.count_ones() as u8).collect::<Vec<u8>>();
            self.search_under(Life::new(&counts(&births), &counts(&survivals)), best, most_steps, stop)
        } else {
            self.search_under(NtLife::new(&births, &survivals), best, most_steps, stop)
        }
    }

    fn search_under(
        &self,
        rule: impl WorldRule,
        best: &BestSoFar,
        most_steps: u64,
        stop: &Control,
    ) -> Result<bool> {
        let kept = best.puzzle.kept();
        let mut world = World::new_lifesrc(&self.config, rule);
        for _ in 0..most_steps / STEPS_BETWEEN_LOOKS {
            stop.check()?;
            if best.is_enough() {
                return Ok(true);
            }
            let most_cells = best.size().map(|size| (kept.len() + size).saturating_sub(1) as u32);
            if most_cells != world.config().max_cell_count {
                world.set_max_cell_count(most_cells);
            }
            match world.search(Some(STEPS_BETWEEN_LOOKS)) {
                Status::None => return Ok(true),
                Status::Initial | Status::Searching => {}
                Status::Found => {
                    let is_alive =
                        |&cell: &Cell| world.get_cell_state(self.coordinates(cell, 0)) == Some(ALIVE);
                    best.offer(self.bounds.cells().filter(is_alive).collect::<CellList>().without(kept));
                }
            }
        }
        Ok(false)
    }
}

/// Whether only the number of live neighbours matters.
fn is_totalistic(table: &Table) -> bool {
    let count = |cells: usize| (cells & bit::C, (cells & bit::NEIGHBOURS).count_ones());
    let like_it = |cells: usize| (0..=bit::ALL).find(|&other| count(other) == count(cells)).unwrap_or(cells);
    (0..=bit::ALL).all(|cells| table.lives(cells) == table.lives(like_it(cells)))
}

/// Names a group of turns and flips. A world that is flipped one way has its two diagonals exchanged.
fn symmetry_of(orientations: &[Orientation], is_flipped_once: bool) -> WorldSymmetry {
    let has = |orientation| orientations.contains(&orientation);
    match orientations.len() {
        1 => WorldSymmetry::C1,
        2 if has(Orientation::HALF_TURN) => WorldSymmetry::C2,
        2 if has(Orientation::FLIP_X) => WorldSymmetry::D2Col,
        2 if has(Orientation::FLIP_Y) => WorldSymmetry::D2Row,
        2 if has(Orientation::TRANSPOSE) != is_flipped_once => WorldSymmetry::D2Diag,
        2 => WorldSymmetry::D2Antidiag,
        4 if has(Orientation::CLOCKWISE) => WorldSymmetry::C4,
        4 if has(Orientation::FLIP_X) => WorldSymmetry::D4Ortho,
        4 => WorldSymmetry::D4Diag,
        _ => WorldSymmetry::D8,
    }
}
