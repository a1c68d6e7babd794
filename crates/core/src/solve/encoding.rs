//! A puzzle as a formula, with a literal for each cell of each generation.
//!
//! The generations are built one from another. A cell that its neighbours decide, whatever is chosen, is a constant. So
//! the live cells that are far from the area cost no clauses.

use std::collections::BTreeMap;

use batsat::Lit;
use num_integer::Integer;

use super::clauses::{Implication, decided_by, implications_of};
use super::formula::Formula;
use super::puzzle::{Puzzle, Wanted};
use crate::error::Result;
use crate::geom::{Bounds, Cell};
use crate::objects::CellList;
use crate::rule::{Table, bit};

/// The literal of each cell that may be alive in one generation.
type Literals = BTreeMap<Cell, Lit>;

/// An entry of [`Literals`] takes about this many bytes.
const BYTES_FOR_AN_ENTRY: usize = 40;

/// Where the generations before the last may have cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// An ancestor closes in on the site's cells by one cell in each generation, and is this far from them in its last.
    Tapering(usize),
    /// They keep to the area, and to what the live cells outside it can reach. What is being eaten keeps to its own path.
    Confined,
    Anywhere,
}

/// A table with its clauses.
struct TableClauses {
    table: Table,
    implications: Vec<Implication>,
}

impl TableClauses {
    fn of(table: Table) -> Self {
        Self { implications: implications_of(&table), table }
    }
}

struct Encoder<'a> {
    puzzle: &'a Puzzle,
    formula: &'a mut Formula,
    usual: TableClauses,
    /// The clauses for a cell that is beside a wall, if there are walls.
    beside_a_wall: Option<TableClauses>,
}

/// Adds a puzzle's clauses to a formula, and returns the variable of each cell that may be chosen.
pub fn encode(puzzle: &Puzzle, spread: Spread, formula: &mut Formula) -> Result<Vec<(Cell, Lit)>> {
    let site = &puzzle.site;
    let never_surviving =
        || TableClauses::of(Table::from_fn(|cells| cells & bit::C == 0 && site.table.lives(cells)));
    let beside_a_wall = (!site.walls.is_empty()).then(never_surviving);
    let mut encoder = Encoder { puzzle, formula, usual: TableClauses::of(site.table), beside_a_wall };

    let free = puzzle.area.without(puzzle.kept());
    let chosen: Literals = free.iter().map(|&cell| (cell, encoder.formula.variable())).collect();
    if let Some(near) = encoder.room_near_the_target(spread, 0) {
        for (_, &alive) in chosen.iter().filter(|(cell, _)| !near.has(**cell)) {
            encoder.formula.require_any([!alive]);
        }
    }
    let mut first = encoder.constants(puzzle.kept());
    first.extend(&chosen);
    let last = match puzzle.wanted {
        Wanted::Ancestor => encoder.constants(&site.cells),
        Wanted::Repeat { shift } => moved(&first, shift),
        Wanted::Eater => chosen.clone(),
    };
    let generations = encoder.run(first, &last, spread)?;
    match puzzle.wanted {
        Wanted::Ancestor => {}
        Wanted::Repeat { shift } => encoder.require_an_exact_period(&generations, shift, spread),
        Wanted::Eater => {
            encoder.require_step(&chosen, &chosen)?;
            encoder.formula.require_any(chosen.values().copied());
        }
    }
    let symmetric = if puzzle.stays_symmetric() { &generations[..] } else { &generations[..1] };
    symmetric.iter().for_each(|generation| encoder.require_symmetry(generation));
    if !puzzle.asks_for_an_object() {
        for seen in &puzzle.seen {
            encoder.formula.require_any(seen.iter().filter_map(|cell| chosen.get(cell)).map(|&alive| !alive));
        }
    }
    Ok(chosen.into_iter().collect())
}

fn moved(literals: &Literals, by: Cell) -> Literals {
    literals.iter().map(|(&cell, &literal)| (cell + by, literal)).collect()
}

impl Encoder<'_> {
    fn constants(&self, alive: &CellList) -> Literals {
        alive.iter().map(|&cell| (cell, self.formula.truth)).collect()
    }

    fn literal(&self, literals: &Literals, cell: Cell) -> Lit {
        literals.get(&cell).copied().unwrap_or(!self.formula.truth)
    }

    /// Returns the places that a generation may use, if the spread tapers.
    fn room_near_the_target(&self, spread: Spread, time: usize) -> Option<CellList> {
        let Spread::Tapering(last_distance) = spread else { return None };
        let Puzzle { site, generations, area, .. } = self.puzzle;
        let distance = last_distance + (generations - 1 - time);
        Some(
            (0..distance)
                .fold(site.cells.clone(), |near, _| site.beside(near).filtered(|cell| area.has(cell))),
        )
    }

    /// Requires that one generation becomes another in the puzzle's time. Returns it and those between.
    fn run(&mut self, first: Literals, last: &Literals, spread: Spread) -> Result<Vec<Literals>> {
        let puzzle = self.puzzle;
        let site = &puzzle.site;
        let mut reached = puzzle.kept().without(&puzzle.area);
        let mut undisturbed = puzzle.kept().clone();
        let mut generations = vec![first];
        for time in 1..puzzle.generations {
            if puzzle.wanted == Wanted::Eater {
                reached = CellList::union([reached, site.within_touch_of(undisturbed.clone())]);
                undisturbed = site.step(&undisturbed);
            } else {
                reached = site.beside(reached);
            }
            let near = self.room_near_the_target(spread, time);
            let has_room = |cell| match &near {
                Some(near) => near.has(cell),
                None => spread == Spread::Anywhere || puzzle.area.has(cell) || reached.has(cell),
            };
            let before = &generations[time - 1];
            let mut next = Literals::new();
            for cell in site.beside(before.keys().copied()) {
                let required = (!has_room(cell)).then_some(!self.formula.truth);
                let literal = self.next_state(before, cell, required)?;
                if literal != !self.formula.truth {
                    next.insert(cell, literal);
                }
            }
            // Live cells far from the area have no clauses, but under an explosive rule there are millions of them.
            self.formula.count_against_memory(next.len() * BYTES_FOR_AN_ENTRY);
            generations.push(next);
        }
        self.require_step(&generations[puzzle.generations - 1], last)?;
        Ok(generations)
    }

    fn require_step(&mut self, before: &Literals, after: &Literals) -> Result<()> {
        let affected = self.puzzle.site.beside(before.keys().copied());
        for cell in CellList::union([affected, after.keys().copied().collect()]) {
            self.next_state(before, cell, Some(self.literal(after, cell)))?;
        }
        Ok(())
    }

    /// Returns the literal of a cell in the next generation, which is the `required` one if there is one.
    fn next_state(&mut self, before: &Literals, cell: Cell, required: Option<Lit>) -> Result<Lit> {
        self.formula.check()?;
        let site = &self.puzzle.site;
        let truth = self.formula.truth;
        let inputs =
            site.neighbourhood(cell).map(|seen| seen.map_or(!truth, |seen| self.literal(before, seen)));
        let bits_of = |literal: Lit| -> usize {
            (0..9).filter(|&number| inputs[number] == literal).map(|number| bit::NW >> number).sum()
        };
        let (alive, dead) = (bits_of(truth), bits_of(!truth));
        let clauses = match &self.beside_a_wall {
            Some(clauses) if site.walls.kill(cell, true) => clauses,
            _ => &self.usual,
        };
        let is_wall = site.walls.kill(cell, false);
        let decided = if is_wall { Some(false) } else { decided_by(&clauses.table, alive | dead, alive) };
        if let Some(lives) = decided {
            let constant = self.formula.constant(lives);
            self.formula.require_equal(constant, required.unwrap_or(constant));
            return Ok(required.unwrap_or(constant));
        }
        let next = required.unwrap_or_else(|| self.formula.variable());
        for implication in &clauses.implications {
            let asked = (0..9).filter(|number| implication.known & bit::NW >> number != 0);
            let is_otherwise = |number: usize| inputs[number] ^ (implication.alive & bit::NW >> number != 0);
            let conclusion = next ^ !implication.lives;
            self.formula.require_any([conclusion].into_iter().chain(asked.map(is_otherwise)));
        }
        Ok(next)
    }

    /// Rules out the empty pattern, and whatever comes back in a part of the period.
    fn require_an_exact_period(&mut self, generations: &[Literals], shift: Cell, spread: Spread) {
        let first = &generations[0];
        self.formula.require_any(first.values().copied());
        let period = generations.len() as i64;
        let common = period.gcd(&shift.x).gcd(&shift.y);
        let is_prime = |number: &i64| (2..*number).all(|factor| number % factor != 0);
        for parts in (2..=common).filter(|parts| common % parts == 0).filter(is_prime) {
            let sooner = &generations[(period / parts) as usize];
            let same = moved(first, Cell::new(shift.x / parts, shift.y / parts));
            let places: CellList = sooner.keys().chain(same.keys()).copied().collect();
            let pairs: Vec<_> =
                places.iter().map(|&cell| (self.literal(sooner, cell), self.literal(&same, cell))).collect();
            self.formula.require_a_difference(pairs);
        }
        if spread == Spread::Confined {
            self.require_a_place_in_the_corner(generations);
        }
    }

    /// An object that fits anywhere in an empty rectangle also fits against its top and left sides. Asking for that
    /// spares searching every other place.
    fn require_a_place_in_the_corner(&mut self, generations: &[Literals]) {
        let puzzle = self.puzzle;
        let Bounds { first, .. } = puzzle.area.bounds();
        if puzzle.can_slide() && puzzle.symmetry.is_trivial() {
            let cells = || generations.iter().flatten();
            self.formula.require_any(cells().filter(|(cell, _)| cell.y == first.y).map(|(_, &alive)| alive));
            self.formula.require_any(cells().filter(|(cell, _)| cell.x == first.x).map(|(_, &alive)| alive));
        }
    }

    fn require_symmetry(&mut self, generation: &Literals) {
        for (&cell, &alive) in generation {
            for image in self.puzzle.symmetry.images(cell).filter(|image| *image != cell) {
                self.formula.require_any([!alive, self.literal(generation, image)]);
            }
        }
    }
}
