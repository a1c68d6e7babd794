//! A rule's table as clauses, such as "any four live neighbours make the next cell dead".

use crate::rule::{Table, bit};

const NEIGHBOURHOODS: usize = bit::ALL + 1;

/// Says that if some cells of a neighbourhood are alive and some others are dead, the centre has a certain next state.
#[derive(Clone, Copy)]
pub struct Implication {
    /// The [`bit`]s of the cells that it asks about.
    pub known: usize,
    /// The bits of those that are alive.
    pub alive: usize,
    pub lives: bool,
}

/// Returns every number whose bits are all among these.
pub fn subsets(bits: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), move |subset| subset.checked_sub(1).map(|lower| lower & bits))
}

/// Returns the next state, if the cells that are known decide it.
pub fn decided_by(table: &Table, known: usize, alive: usize) -> Option<bool> {
    let lives = table.lives(alive);
    subsets(bit::ALL ^ known).all(|others| table.lives(alive | others) == lives).then_some(lives)
}

impl Implication {
    fn neighbourhoods(self) -> impl Iterator<Item = usize> {
        subsets(bit::ALL ^ self.known).map(move |others| self.alive | others)
    }
}

/// Returns every true implication that would be false if it asked about one cell fewer.
fn prime_implications(table: &Table) -> Vec<Implication> {
    let mut primes = Vec::new();
    for known in 0..NEIGHBOURHOODS {
        for alive in subsets(known) {
            let Some(lives) = decided_by(table, known, alive) else { continue };
            let is_needed = |cell: usize| decided_by(table, known & !cell, alive & !cell).is_none();
            if (0..9).map(|number| 1 << number).filter(|cell| known & cell != 0).all(is_needed) {
                primes.push(Implication { known, alive, lives });
            }
        }
    }
    primes
}

/// Returns a few implications that say all that a table does. Life has 190.
pub fn implications_of(table: &Table) -> Vec<Implication> {
    let mut primes = prime_implications(table);

    let mut covering = [0; NEIGHBOURHOODS];
    for cells in primes.iter().flat_map(|prime| prime.neighbourhoods()) {
        covering[cells] += 1;
    }
    // The longest go first, since a short clause lets the solver deduce more.
    primes.sort_by_key(|prime| std::cmp::Reverse(prime.known.count_ones()));
    primes.retain(|prime| {
        let is_spare = prime.neighbourhoods().all(|cells| covering[cells] > 1);
        if is_spare {
            prime.neighbourhoods().for_each(|cells| covering[cells] -= 1);
        }
        !is_spare
    });
    primes
}
