//! John von Neumann's 29-state rule, and its 32-state forms by Renato Nobili and Tim Hutton.
//!
//! | States | Meaning |
//! |---|---|
//! | 1 to 8 | Sensitised: being built, by the pulses that arrive |
//! | 9 to 24 | Arrows, which carry pulses: ordinary, excited ordinary, special and excited special |
//! | 25 to 28 | Confluent cells, which join and delay pulses |
//! | 29 to 31 | Crossings that carry a pulse horizontally, vertically or both ways |

use super::neighbourhood::{CENTRE, Neighbourhood};

/// The first state of an ordinary arrow. An arrow's state is the first of its kind plus its direction, and directions
/// run east, north, west and south.
pub const ORDINARY: u8 = 9;
const EXCITED_ORDINARY: u8 = 13;
const SPECIAL: u8 = 17;
const EXCITED_SPECIAL: u8 = 21;
const CONFLUENT: u8 = 25;
const FIRST_CROSSING: u8 = 29;

/// Where the neighbour in each direction is.
const PLACES: [usize; 4] = [5, 1, 3, 7];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Original,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy)]
struct Arrow {
    direction: u8,
    is_special: bool,
    is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let number = (ORDINARY..CONFLUENT).contains(&state).then(|| state - ORDINARY)?;
        Some(Self { direction: number % 4, is_special: number >= 8, is_excited: number % 8 >= 4 })
    }

    fn excited_if(self, is_excited: bool) -> u8 {
        let unexcited = if self.is_special { SPECIAL } else { ORDINARY };
        unexcited + 4 * u8::from(is_excited) + self.direction
    }
}

/// Some of a cell's four sides, with a bit for each direction.
type Sides = u8;

const HORIZONTAL: Sides = 0b0101;
const VERTICAL: Sides = 0b1010;

/// What a cell has on its sides. An *input* is an arrow that points at it.
#[derive(Default)]
struct Around {
    ordinary_inputs: Sides,
    special_inputs: Sides,
    excited_ordinary: Sides,
    excited_special: Sides,
    other_arrows: Sides,
    /// The sides that have a confluent cell or a crossing which passes this cell a pulse.
    firing: Sides,
}

impl Around {
    fn of(cells: &Neighbourhood) -> Self {
        let mut around = Self::default();
        for (direction, place) in (0..).zip(PLACES) {
            let side = 1 << direction;
            match Arrow::of(cells[place]) {
                Some(arrow) if arrow.direction != (direction + 2) % 4 => around.other_arrows |= side,
                Some(Arrow { is_special: true, is_excited, .. }) => {
                    around.special_inputs |= side;
                    around.excited_special |= side * u8::from(is_excited);
                }
                Some(Arrow { is_excited, .. }) => {
                    around.ordinary_inputs |= side;
                    around.excited_ordinary |= side * u8::from(is_excited);
                }
                None => match cells[place] {
                    27 | 28 | 31 => around.firing |= side,
                    29 => around.firing |= side & HORIZONTAL,
                    30 => around.firing |= side & VERTICAL,
                    _ => {}
                },
            }
        }
        around
    }

    fn all_ordinary_inputs_fire(&self) -> bool {
        self.ordinary_inputs != 0 && self.excited_ordinary == self.ordinary_inputs
    }

    fn next_confluent(&self, state: u8) -> u8 {
        CONFLUENT + 2 * u8::from(matches!(state, 26 | 28)) + u8::from(self.all_ordinary_inputs_fire())
    }

    fn next_crossing(&self) -> u8 {
        match [HORIZONTAL, VERTICAL].map(|axis| self.excited_ordinary & axis != 0) {
            [false, false] => CONFLUENT,
            [true, false] => FIRST_CROSSING,
            [false, true] => FIRST_CROSSING + 1,
            [true, true] => FIRST_CROSSING + 2,
        }
    }
}

impl Variant {
    pub fn states(self) -> usize {
        if self == Self::Original { 29 } else { 32 }
    }

    pub fn next(self, cells: &Neighbourhood) -> u8 {
        let state = cells[CENTRE];
        let around = Around::of(cells);
        match (Arrow::of(state), self) {
            (Some(arrow), Self::Hutton) => {
                next_hutton_arrow(arrow, cells[PLACES[usize::from(arrow.direction)]], &around)
            }
            (Some(arrow), _) => next_arrow(arrow, &around),
            (None, Self::Hutton) if state < ORDINARY => next_hutton_sensitised(state, &around),
            (None, _) if state < ORDINARY => next_sensitised(state, &around),
            (None, _) if around.excited_special != 0 => 0,
            (None, _) => self.next_junction(state, &around),
        }
    }

    fn next_junction(self, state: u8, around: &Around) -> u8 {
        let is_on_both_axes = |sides: Sides| sides & HORIZONTAL != 0 && sides & VERTICAL != 0;
        let is_crossing = match self {
            Self::Original => false,
            Self::Nobili => is_on_both_axes(around.ordinary_inputs) && is_on_both_axes(around.other_arrows),
            Self::Hutton => {
                let inputs = around.ordinary_inputs | around.special_inputs;
                let is_two_by_two = inputs.count_ones() == 2 && around.other_arrows.count_ones() == 2;
                state >= FIRST_CROSSING || (state == CONFLUENT && is_two_by_two)
            }
        };
        let is_memory = self == Self::Nobili && state < FIRST_CROSSING && around.other_arrows == 0;
        if is_crossing {
            around.next_crossing()
        } else if is_memory && !around.all_ordinary_inputs_fire() {
            state
        } else {
            around.next_confluent(state)
        }
    }
}

/// Returns the next state of an empty or sensitised cell. The pulses so far are the binary digits of the state, until
/// they spell one that can be built.
fn next_sensitised(state: u8, around: &Around) -> u8 {
    const BUILT: [u8; 9] = [11, 12, 17, 18, 19, 20, 25, 9, 10];
    let pulses = 2 * state + u8::from(around.excited_ordinary | around.excited_special != 0);
    pulses.checked_sub(ORDINARY).map_or(pulses, |code| BUILT[usize::from(code)])
}

fn next_arrow(arrow: Arrow, around: &Around) -> u8 {
    let other_kind = if arrow.is_special { around.excited_ordinary } else { around.excited_special };
    if other_kind != 0 {
        return 0;
    }
    let pulses = around.excited_ordinary | around.excited_special | around.firing;
    arrow.excited_if(pulses & !(1 << arrow.direction) != 0)
}

/// Returns the next state of an arrow under Hutton's rule. `target` is the state of the neighbour that the arrow faces.
fn next_hutton_arrow(arrow: Arrow, target: u8, around: &Around) -> u8 {
    let unfaced: Sides = !(1 << arrow.direction);
    let is_fired = around.firing & unfaced != 0;
    if arrow.is_special {
        let has_ordinary_pulse = around.excited_ordinary != 0;
        let has_special_pulse = around.excited_special & unfaced != 0;
        let is_tip = arrow.is_excited && around.ordinary_inputs != 0;
        return match target {
            1..=4 if is_tip && has_ordinary_pulse => EXCITED_ORDINARY + arrow.direction,
            1..=4 if is_tip => arrow.excited_if(true),
            5..=8 if is_tip && !has_ordinary_pulse => ORDINARY + arrow.direction,
            0 if arrow.is_excited => arrow.excited_if(has_special_pulse),
            _ if has_ordinary_pulse => 0,
            _ => arrow.excited_if(has_special_pulse || is_fired),
        };
    }
    let has_pulse = around.excited_ordinary & unfaced != 0 || is_fired;
    match target {
        _ if around.excited_special != 0 => 0,
        7 if arrow.is_excited => has_pulse.into(),
        8 | 17..=20 if has_pulse => 0,
        4 if has_pulse && arrow.is_excited => 0,
        5 if has_pulse && !arrow.is_excited => 0,
        0..=3 if !has_pulse && arrow.is_excited => EXCITED_SPECIAL + arrow.direction,
        _ => arrow.excited_if(has_pulse),
    }
}

/// Returns the next state of an empty or sensitised cell under Hutton's rule. What is built is turned with the
/// *leader*, the excited input whose direction has the lowest number.
fn next_hutton_sensitised(state: u8, around: &Around) -> u8 {
    let side_behind = |direction: u8| 1 << ((direction + 2) % 4);
    let pulses = around.excited_ordinary | around.excited_special;
    let Some(leader) = (0..4).find(|direction| pulses & side_behind(*direction) != 0) else {
        return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(state)];
    };
    let ordinary = |turns: u8| ORDINARY + (leader + turns) % 4;
    let special = |turns: u8| SPECIAL + (leader + turns) % 4;
    let by_state = if around.excited_ordinary == 0 {
        [ordinary(0), 2, 4, 6, 8, ordinary(3), special(1), special(3), ordinary(0)]
    } else {
        let leader_is_special = around.excited_special & side_behind(leader) != 0;
        let from_5 = if leader_is_special { CONFLUENT + leader } else { special(0) };
        [1, 3, 5, 7, ordinary(2), from_5, special(2), CONFLUENT, ordinary(1)]
    };
    by_state[usize::from(state)]
}
