//! How cells change under History, Super and Investigator: any two-state rule, with more states to mark or steer its cells.

use super::neighbourhood::{CENTRE, Neighbourhood, bit_of};
use super::table::Table;

/// The state of a dead cell that has been alive.
pub const ENVELOPE: u8 = 2;
/// The state of a wall, which never changes and kills the live cells beside it.
pub const WALL: u8 = 6;

pub const HISTORY_STATES: usize = 7;
pub const SUPER_STATES: usize = 26;
pub const INVESTIGATOR_STATES: usize = 21;

/// A cell's next state under History, given whether the base rule would have it live.
pub fn next_in_history(state: u8, lives: bool, is_beside_wall: bool) -> u8 {
    let is_killed = is_beside_wall && state % 2 == 1;
    match (state, lives && !is_killed) {
        (0 | ENVELOPE, true) => 1,
        (4, true) => 3,
        (1, false) => ENVELOPE,
        (3 | 5, false) => 4,
        _ => state,
    }
}

/// A set of states, with a bit for each.
type StateSet = u32;

const ODD: StateSet = 0xaaaa_aaaa;

fn set_of(states: &[u8]) -> StateSet {
    states.iter().fold(0, |set, state| set | 1 << state)
}

fn states_beside(cells: &Neighbourhood, neighbours: usize) -> StateSet {
    let places = (0..cells.len()).filter(|place| neighbours & bit_of(*place) != 0);
    places.fold(0, |set, place| set | 1 << cells[place])
}

/// Whether the base rule has the centre cell live, when the states in `counted` are taken as alive.
fn base_lives(table: &Table, cells: &Neighbourhood, counted: StateSet) -> bool {
    table.lives((0..cells.len()).filter(|place| counted >> cells[*place] & 1 == 1).map(bit_of).sum())
}

/// Whether a cell of Super becomes 0 beside a wall, before anything else can happen to it.
pub fn is_cleared_beside_wall(state: u8) -> bool {
    matches!(state, 7 | 8 | 13..)
}

pub fn next_super(table: &Table, neighbours: usize, cells: &Neighbourhood) -> u8 {
    let state = cells[CENTRE];
    let beside = states_beside(cells, neighbours);
    let is_beside = |states: &[u8]| beside & set_of(states) != 0;
    if is_beside(&[WALL]) && is_cleared_beside_wall(state) {
        return 0;
    }
    let lives = base_lives(table, cells, ODD);
    if state % 2 == 1 {
        return match state {
            _ if lives && !is_beside(&[WALL]) => state,
            5 => 4,
            13.. => 0,
            _ => state + 1,
        };
    }
    let is_beside_live = beside & ODD != 0;
    match state {
        WALL => WALL,
        4 | 8 if lives => state - 1,
        _ if lives => inherited(beside & ODD),
        14 => 0,
        16 if is_beside_live || is_beside(&[14]) => 14,
        18 if is_beside(&[22]) => 22,
        20 if is_beside(&[18]) => 18,
        22 if is_beside(&[20]) => 20,
        24 if is_beside_live || is_beside(&[14, 18]) => 18,
        _ => state,
    }
}

/// The state in which a cell is born, from the live states beside it.
fn inherited(parents: StateSet) -> u8 {
    const FROM_13: StateSet = StateSet::MAX << 13;
    let Some(highest) = parents.checked_ilog2().map(|state| state as u8) else { return 1 };
    let others = parents ^ 1 << highest;
    match highest {
        9.. if others == 0 => highest,
        13.. if others == set_of(&[3]) => highest,
        9 | 11 if others == set_of(&[7]) => highest,
        _ if parents & !(FROM_13 | set_of(&[7])) == 0 => 13,
        _ => 1,
    }
}

pub fn next_investigator(table: &Table, neighbours: usize, cells: &Neighbourhood) -> u8 {
    let beside = states_beside(cells, neighbours);
    let is_beside = |states: &[u8]| beside & set_of(states) != 0;
    let always_counted = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    match cells[CENTRE] {
        0 if is_beside(&[8, 9, 12, 13, 14]) => 1,
        0 if is_beside(&[15, 16]) && !is_beside(&[1]) => 0,
        0 => base_lives(table, cells, always_counted | set_of(&[17, 19])).into(),
        1 if is_beside(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => base_lives(table, cells, always_counted | set_of(&[18, 20])).into(),
        // These pairs swap in every generation.
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}
