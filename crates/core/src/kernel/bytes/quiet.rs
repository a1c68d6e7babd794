//! *Quiet* states: where a neighbourhood has only these, its centre stays as it is.
//!
//! Most of a machine is wire and sheath, and most of an ant's world is paint. Knowing that spares the look-ups
//! for all but the few cells that are near a signal.

use super::lanes::ByteLanes;
use crate::rule::{Cellwise, bit};

/// Only this many of the lowest states are tried, so that two shuffles can test for them.
const CANDIDATES: usize = 32;
/// The most work to spend on proving states quiet, in units of [`Cellwise::cost`]. A larger limit may find more of
/// them, but makes a rule slower to set up.
const EFFORT: usize = 1 << 17;

/// A law's quiet states, as a table for each 16 of the candidates. The entry for a state's low four bits is that state
/// if it is quiet, and otherwise a different one.
pub struct QuietStates([[u8; 16]; CANDIDATES / 16]);

impl QuietStates {
    /// Finds a law's quiet states. It tries each state in turn, and takes it if it is quiet together
    /// with those already taken.
    pub fn of(law: &Cellwise) -> Self {
        let seen = law.neighbours() | bit::C;
        let places: Vec<usize> = (0..9).filter(|place| seen & bit::NW >> place != 0).collect();
        let mut quiet = vec![0];
        for state in 1..law.states().min(CANDIDATES) as u8 {
            if (quiet.len() + 1).pow(places.len() as u32) * law.cost() > EFFORT {
                break;
            }
            if is_quiet_among(law, &places, state, &quiet) {
                quiet.push(state);
            }
        }
        let entry = |state: u8| if quiet.contains(&state) { state } else { state + 1 };
        Self(std::array::from_fn(|half| std::array::from_fn(|low| entry((16 * half + low) as u8))))
    }

    /// A mask of the cells that are not quiet.
    #[inline(always)]
    pub fn lively<V: ByteLanes>(&self, cells: V) -> V {
        let low_bits = cells.and(V::splat(15));
        let is_quiet =
            cells.equals(low_bits.look_up(&self.0[0])).or(cells.equals(low_bits.look_up(&self.0[1])));
        is_quiet.xor(V::splat(u8::MAX))
    }
}

/// Whether the centre stays as it is in every neighbourhood that has the state `new` and otherwise only `quiet` states.
fn is_quiet_among(law: &Cellwise, places: &[usize], new: u8, quiet: &[u8]) -> bool {
    const CENTRE: usize = 4;
    let states = [&[new], quiet].concat();
    // The choice at each place counts up like a digit.
    let mut choices = [0; 9];
    loop {
        let mut cells = [0; 9];
        for &place in places {
            cells[place] = states[choices[place]];
        }
        if cells.contains(&new) && law.next(&cells) != cells[CENTRE] {
            return false;
        }
        let Some(carries) = places.iter().position(|place| choices[*place] + 1 < states.len()) else {
            return true;
        };
        places[..carries].iter().for_each(|place| choices[*place] = 0);
        choices[places[carries]] += 1;
    }
}
