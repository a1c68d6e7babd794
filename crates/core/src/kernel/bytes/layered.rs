//! Generations and History. Both ask a two-state table whether a cell lives, and then pick its state.

use super::lanes::ByteLanes;
use crate::kernel::diagram::{ByteTable, byte_table};
use crate::rule::{Phases, Table, WALL, bit, next_in_history};

const CENTRE: usize = 4;
/// A state that no cell of a rule with marks is ever in.
const NO_STATE: u8 = u8::MAX;

pub struct Layered {
    /// The two-state tables for a step from an even generation and from an odd one.
    tables: [ByteTable; 2],
    layer: Layer,
}

enum Layer {
    Decay {
        /// The number of states, which wraps to 0 if there are 256.
        states: u8,
    },
    Marks {
        /// The state that counts as a wall at each of the nine places. It is `NO_STATE` outside the rule's
        /// neighbourhood.
        walls: [u8; 9],
        /// A cell's next state, indexed by whether it is beside a wall, whether the table has it live, and its state.
        next: [[[u8; 16]; 2]; 2],
    },
}

impl Layered {
    pub fn generations(table: &Table, states: usize) -> Self {
        Self { tables: [byte_table(table); 2], layer: Layer::Decay { states: states as u8 } }
    }

    pub fn history(phases: &Phases, neighbours: usize) -> Self {
        let walls =
            std::array::from_fn(|place| if neighbours & bit::NW >> place != 0 { WALL } else { NO_STATE });
        let by_state = |lives, is_beside_wall| {
            std::array::from_fn(|state| next_in_history(state as u8, lives, is_beside_wall))
        };
        let next =
            [false, true].map(|is_beside_wall| [false, true].map(|lives| by_state(lives, is_beside_wall)));
        Self { tables: phases.0.each_ref().map(byte_table), layer: Layer::Marks { walls, next } }
    }

    /// A mask of the cells that count as alive.
    #[inline(always)]
    pub fn alive<V: ByteLanes>(&self, cells: V) -> V {
        let telling_bits = if matches!(self.layer, Layer::Marks { .. }) { 1 } else { u8::MAX };
        cells.and(V::splat(telling_bits)).equals(V::splat(1))
    }

    /// A mask of the cells that are walls.
    #[inline(always)]
    pub fn walls<V: ByteLanes>(&self, cells: V) -> V {
        if matches!(self.layer, Layer::Marks { .. }) { cells.equals(V::splat(WALL)) } else { V::splat(0) }
    }

    /// Returns a mask of the cells that are beside a wall, given the nine vectors of states round them.
    #[inline(always)]
    pub fn is_beside_wall<V: ByteLanes>(&self, around: &[V; 9]) -> V {
        let mut is_beside_wall = V::splat(0);
        if let Layer::Marks { walls, .. } = &self.layer {
            for (cells, wall) in around.iter().zip(walls) {
                is_beside_wall = is_beside_wall.or(cells.equals(V::splat(*wall)));
            }
        }
        is_beside_wall
    }

    /// The next states of `own`, given masks of the cells that are alive at each place around them.
    #[inline(always)]
    pub fn next<V: ByteLanes>(&self, own: V, alive: &[V; 9], is_beside_wall: Option<V>, odd: bool) -> V {
        let lives = lives(&self.tables[usize::from(odd)], alive);
        match &self.layer {
            Layer::Decay { states } => {
                let (zero, one) = (V::splat(0), V::splat(1));
                let is_empty = own.equals(zero);
                let older = own.add(one);
                let unless_alive = is_empty.or(older.equals(V::splat(*states))).select(zero, older);
                lives.and(is_empty.or(alive[CENTRE])).select(one, unless_alive)
            }
            Layer::Marks { next: [in_the_open, by_a_wall], .. } => {
                let if_open = lives.select(own.look_up(&in_the_open[1]), own.look_up(&in_the_open[0]));
                let Some(is_beside_wall) = is_beside_wall else { return if_open };
                is_beside_wall
                    .select(lives.select(own.look_up(&by_a_wall[1]), own.look_up(&by_a_wall[0])), if_open)
            }
        }
    }
}

/// A mask of the cells that the table has live, from masks of those that are alive at each place.
///
/// A shuffle looks up only 16 bytes, so the table is cut into quarters. The row above and the cell to the
/// west pick a byte from each, the centre and the cell to the east pick the quarter, and the row below a bit.
#[inline(always)]
fn lives<V: ByteLanes>(table: &ByteTable, alive: &[V; 9]) -> V {
    const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    let [if_neither, if_centre, if_east, if_both]: &[[u8; 16]; 4] = bytemuck::cast_ref(table);
    let index = binary(&alive[..4]);
    let unless_east = alive[CENTRE].select(index.look_up(if_centre), index.look_up(if_neither));
    let with_east = alive[CENTRE].select(index.look_up(if_both), index.look_up(if_east));
    let wanted_bit = binary(&alive[6..]).look_up(&BITS);
    alive[CENTRE + 1].select(with_east, unless_east).and(wanted_bit).equals(wanted_bit)
}

/// The numbers whose binary digits, from the lowest, are these masks.
#[inline(always)]
fn binary<V: ByteLanes>(digits: &[V]) -> V {
    let mut number = V::splat(0);
    for (power, digit) in digits.iter().enumerate() {
        number = number.or(digit.and(V::splat(1 << power)));
    }
    number
}
