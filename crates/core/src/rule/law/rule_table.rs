//! A `@TABLE` once it is expanded: *rows* that each allow some states at each input. The first that matches wins.

use super::neighbourhood::{CENTRE, Neighbourhood, bit_of};

const ROWS_IN_WORD: usize = u64::BITS as usize;
/// A table is refused if it expands to more rows than this.
const MOST_ROWS: usize = 1 << 21;
/// A table is refused if its matrix would take more bytes than this.
const LARGEST_MATRIX: usize = 64 << 20;

#[derive(PartialEq, Eq)]
pub struct RuleTable {
    pub states: usize,
    /// Where each input is in a neighbourhood.
    places: &'static [usize],
    /// For each 64 rows, for each input and each state: a bit for each row that allows that state there.
    matrix: Vec<u64>,
    outputs: Vec<u8>,
}

impl RuleTable {
    pub fn new(states: usize, places: &'static [usize]) -> Self {
        Self { states, places, matrix: Vec::new(), outputs: Vec::new() }
    }

    fn words_in_group(&self) -> usize {
        self.places.len() * self.states
    }

    /// The number of groups of 64 rows. The rows of a group are matched all at once.
    pub fn groups(&self) -> usize {
        self.rows().div_ceil(ROWS_IN_WORD)
    }

    pub fn most_rows(&self) -> usize {
        MOST_ROWS.min(LARGEST_MATRIX / size_of::<u64>() / self.words_in_group() * ROWS_IN_WORD)
    }

    pub fn rows(&self) -> usize {
        self.outputs.len()
    }

    /// Adds a row that gives `output`. `inputs` has the states that each input allows.
    pub fn add_row<'a>(&mut self, inputs: impl Iterator<Item = &'a [u8]>, output: u8) {
        let row = self.rows();
        let group = row / ROWS_IN_WORD * self.words_in_group();
        self.matrix.resize(group + self.words_in_group(), 0);
        for (words, allowed) in self.matrix[group..].chunks_mut(self.states).zip(inputs) {
            for &state in allowed {
                words[usize::from(state)] |= 1 << (row % ROWS_IN_WORD);
            }
        }
        self.outputs.push(output);
    }

    pub fn neighbours(&self) -> usize {
        self.places[1..].iter().copied().map(bit_of).sum()
    }

    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        for (number, group) in self.matrix.chunks(self.words_in_group()).enumerate() {
            let inputs = group.chunks(self.states).zip(self.places);
            let matching =
                inputs.fold(u64::MAX, |rows, (words, place)| rows & words[usize::from(cells[*place])]);
            if matching != 0 {
                return self.outputs[number * ROWS_IN_WORD + matching.trailing_zeros() as usize];
            }
        }
        cells[CENTRE]
    }
}
