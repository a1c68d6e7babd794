//! The tests' own reading of a two-state rule in canonical form.

use super::cells::Cell;

/// One example of each of Hensel's letters, as its top, middle and bottom rows.
const MOORE_LETTERS: &str = "1c000000001 1e000000010 2a000000011 2c000000101 2e000001010 2i000101000 2k000100001 \
    2n001000100 3a000001011 3c001000101 3e000101010 3i000000111 3j000001110 3k001100010 3n000001101 3q001000110 \
    3r000101001 3y001100001 4a000001111 4c101000101 4e010101010 4i000101101 4j001101010 4k001100011 4n001000111 \
    4q001100110 4r000101011 4t001101001 4w001001110 4y001100101 4z001101100";
/// One example of each letter of the hexagonal neighbourhood, as its ring in the order N, E, SE, S, W, NW.
const HEXAGONAL_LETTERS: &str =
    "2o110000 2m101000 2p100100 3o111000 3m110100 3p101010 4o111100 4m111010 4p110110";

const MOORE: [Cell; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const HEXAGONAL: [Cell; 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
const VON_NEUMANN: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// Returns the bit for the cell at an offset from the middle. A neighbourhood is nine bits, in reading order from the
/// highest.
pub fn bit_at((dx, dy): Cell) -> usize {
    256 >> (3 * (dy + 1) + dx + 1)
}

pub struct BaseRule {
    /// The offsets of a cell's neighbours, clockwise from the north.
    pub ring: &'static [Cell],
    lives: Vec<bool>,
}

impl BaseRule {
    pub fn read(text: &str) -> Self {
        let text = if text == "Life" { "B3/S23" } else { text };
        let ring: &[Cell] = match (text.strip_prefix("MAP").map(str::len), text.chars().last()) {
            (Some(22), _) | (None, Some('H')) => &HEXAGONAL,
            (Some(6), _) | (None, Some('V')) => &VON_NEUMANN,
            _ => &MOORE,
        };
        let lives = |cells: usize| {
            let is_alive = |offset: Cell| cells & bit_at(offset) != 0;
            if let Some(digits) = text.strip_prefix("MAP") {
                return lives_by_map(digits, is_alive);
            }
            if let Some(number) = text.strip_prefix('W') {
                return is_alive((0, 0)) || number.parse::<usize>().unwrap() >> (cells / 64) & 1 == 1;
            }
            let (birth, survival) = text[1..].trim_end_matches(['H', 'V']).split_once("/S").unwrap();
            let around: Vec<bool> = ring.iter().map(|offset| is_alive(*offset)).collect();
            qualifies(if is_alive((0, 0)) { survival } else { birth }, &around)
        };
        Self { ring, lives: (0..512).map(lives).collect() }
    }

    fn is_background_alive(&self, generation: u64) -> bool {
        self.lives[0] && (self.lives[511] || generation % 2 == 1)
    }

    /// Whether a cell will differ from the background, given which of the nine around it do now.
    pub fn differs_next(&self, differing: usize, generation: u64) -> bool {
        let alive = if self.is_background_alive(generation) { 511 - differing } else { differing };
        self.lives[alive] != self.is_background_alive(generation + 1)
    }
}

fn lives_by_map(digits: &str, is_alive: impl Fn(Cell) -> bool) -> bool {
    const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let order: Vec<Cell> = match digits.len() {
        6 => vec![(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)],
        22 => vec![(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)],
        _ => (0..9).map(|i| (i % 3 - 1, i / 3 - 1)).collect(),
    };
    let position = order.into_iter().fold(0, |position, offset| 2 * position + usize::from(is_alive(offset)));
    BASE_64.find(&digits[position / 6..][..1]).unwrap() & 32 >> (position % 6) != 0
}

/// Whether conditions such as `2-a34q` hold of a ring of neighbours.
fn qualifies(conditions: &str, around: &[bool]) -> bool {
    let count = around.iter().filter(|is_alive| **is_alive).count();
    let Some((_, rest)) = conditions.split_once(&count.to_string()) else { return false };
    let letters = rest.split(|c: char| c.is_ascii_digit()).next().unwrap();
    let is_listed = letters.chars().any(|letter| has_shape(around, count, letter));
    letters.is_empty() || is_listed != letters.starts_with('-')
}

fn has_shape(around: &[bool], count: usize, letter: char) -> bool {
    let size = around.len();
    let is_inverted = size == 8 && count > 4;
    let name = format!("{}{letter}", if is_inverted { 8 - count } else { count });
    let mut examples = if size == 8 { MOORE_LETTERS } else { HEXAGONAL_LETTERS }.split_whitespace();
    let Some(example) = examples.find_map(|example| example.strip_prefix(&name)) else { return false };
    let place = |i: usize| if size == 8 { (3 * MOORE[i].1 + MOORE[i].0 + 4) as usize } else { i };
    let is_set = |i: usize| (example.as_bytes()[place(i % size)] == b'1') != is_inverted;
    // A square turns by two places of its ring, and a hexagon by one.
    let mut turns = (0..size).step_by(if size == 8 { 2 } else { 1 });
    turns.any(|turn| {
        [1, size - 1].into_iter().any(|way| (0..size).all(|i| around[i] == is_set(turn + way * i)))
    })
}
