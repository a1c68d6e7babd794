//! A `@TREE` once it is read: a decision tree that looks at one cell on each level.

use super::neighbourhood::Neighbourhood;
use super::table::bit;

/// The places that are looked at, from the root down. A tree of four neighbours has the last five.
const ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

#[derive(PartialEq, Eq)]
pub struct RuleTree {
    pub states: usize,
    pub depth: usize,
    /// For each node, an entry for each state: an earlier node's number, or on the lowest level the next state.
    pub entries: Vec<u32>,
}

impl RuleTree {
    pub fn neighbours(&self) -> usize {
        if self.depth == ORDER.len() { bit::NEIGHBOURS } else { bit::VON_NEUMANN }
    }

    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        let root = self.entries.len() / self.states - 1;
        let descend = |node: usize, place: &usize| {
            self.entries[node * self.states + usize::from(cells[*place])] as usize
        };
        ORDER[ORDER.len() - self.depth..].iter().fold(root, descend) as u8
    }
}
