//! Looking for a whole object where that is quick: in small squares and narrow strips of the area, and among symmetric patterns.
//!
//! The time of a search grows steeply with the area's shorter side. Without these guesses, a spaceship that is found at
//! once in 16×6 cells would not be found at all in a generous selection. They prove nothing if they fail.

use super::backtracking::Backtracker;
use super::best::BestSoFar;
use super::puzzle::Puzzle;
use super::symmetry::PlacedSymmetry;
use crate::control::Control;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation};

/// A strip is at most about this long.
const LONGEST_STRIP: i64 = 32;
/// In the first round, a guess is given this many steps.
const FEWEST_STEPS: u64 = 20_000;
/// Each round gives it this many times more.
const GROWTH: u64 = 4;

/// The moves that give each of the symmetries of a square. The strongest are the quickest to search, and come first.
const SYMMETRIES: [&[Orientation]; 10] = [
    &[Orientation::CLOCKWISE, Orientation::TRANSPOSE],
    &[Orientation::HALF_TURN, Orientation::TRANSPOSE],
    &[Orientation::FLIP_X, Orientation::FLIP_Y],
    &[Orientation::CLOCKWISE],
    &[],
    &[Orientation::TRANSPOSE],
    &[Orientation::ANTITRANSPOSE],
    &[Orientation::FLIP_X],
    &[Orientation::FLIP_Y],
    &[Orientation::HALF_TURN],
];

/// The shape of the part of an area that a guess searches.
#[derive(Clone, Copy)]
enum GuessedPart {
    Square,
    LevelStrip,
    UprightStrip,
}

/// A symmetry, and ever wider parts of the area in which to try it.
struct Guess {
    orientations: Vec<Orientation>,
    part: GuessedPart,
    /// The least width that has not been searched to its end.
    width: i64,
}

impl Guess {
    fn all_for(puzzle: &Puzzle) -> Vec<Self> {
        let shift = puzzle.wanted.shift();
        let own = &puzzle.symmetry;
        let mut groups = vec![own.orientations.clone()];
        if own.is_trivial() {
            groups = SYMMETRIES.iter().map(|moves| Orientation::generated_by(moves)).collect();
            groups.retain(|group| group.iter().all(|orientation| orientation.apply(shift) == shift));
        }
        let mut guesses = Vec::new();
        for orientations in groups {
            // Most small oscillators are about as wide as they are high, and most small spaceships are not.
            let is_square =
                shift == Cell::default() || orientations.iter().any(|orientation| orientation.transposes());
            let parts: &[GuessedPart] = if is_square {
                &[GuessedPart::Square]
            } else {
                &[GuessedPart::LevelStrip, GuessedPart::UprightStrip]
            };
            guesses.extend(parts.iter().map(|&part| Self {
                orientations: orientations.clone(),
                part,
                width: 1,
            }));
        }
        guesses
    }

    /// Returns the part of a frame that is to be searched next, or `None` if that would be wider than the frame.
    fn part_of(&self, frame: Bounds) -> Option<Bounds> {
        let size = frame.size();
        let shortened = |length: i64| length - (length - LONGEST_STRIP).max(0) / 2 * 2;
        let part = match self.part {
            GuessedPart::Square => Cell::new(self.width, self.width),
            GuessedPart::LevelStrip => Cell::new(shortened(size.x), self.width),
            GuessedPart::UprightStrip => Cell::new(self.width, shortened(size.y)),
        };
        let first = frame.first + ((size - part) >> 1);
        (part.x <= size.x && part.y <= size.y)
            .then_some(Bounds { first, last: first + part - Cell::new(1, 1) })
    }

    /// Searches ever wider parts, until one takes too many steps. Returns whether any part is left.
    fn go_on(&mut self, best: &BestSoFar, most_steps: u64, stop: &Control) -> Result<bool> {
        let own = &best.puzzle.symmetry;
        while let Some(frame) = self.part_of(own.frame).filter(|_| !best.is_enough()) {
            let is_centred = frame.first + frame.last == own.frame.first + own.frame.last;
            let is_whole_puzzle = frame == own.frame && self.orientations.len() == own.orientations.len();
            if (own.is_trivial() || is_centred) && !is_whole_puzzle {
                let symmetry = PlacedSymmetry { orientations: self.orientations.clone(), frame };
                let Some(backtracker) = Backtracker::with_symmetry(best.puzzle, &symmetry) else { break };
                if !backtracker.search(best, most_steps, stop)? {
                    return Ok(true);
                }
            }
            self.width += 1;
        }
        Ok(false)
    }
}

/// Offers whatever the guesses find in some rounds.
pub fn try_guesses(best: &BestSoFar, rounds: u32, stop: &Control) -> Result<()> {
    if !best.puzzle.can_slide() {
        return Ok(());
    }
    let mut guesses = Guess::all_for(best.puzzle);
    for round in 0..rounds {
        for mut guess in std::mem::take(&mut guesses) {
            if guess.go_on(best, FEWEST_STEPS * GROWTH.pow(round), stop)? {
                guesses.push(guess);
            }
        }
    }
    Ok(())
}
