//! Any law of range 1, behind a cache of the neighbourhoods that it has been asked about.
//!
//! A pattern meets only a few thousand of all the possible neighbourhoods. So one look-up serves a table of any
//! length, a tree of any depth or a law in code, and nothing has to be compiled first.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::lanes::{ByteLanes, WIDTH};
use super::quiet::QuietStates;
use crate::rule::{Cellwise, Neighbourhood, bit};

/// The number of slots in the cache. A slot has room for seven of the nine cells, above the next state, and the other
/// two are mixed into the slot's number.
const SLOTS: usize = 1 << u16::BITS;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// The places of a von Neumann neighbourhood.
const CROSS: [usize; 5] = [1, 3, 4, 5, 7];
/// The most work to spend on filling a whole table, in units of [`Cellwise::cost`]. A larger limit gives more laws a
/// table, but makes them slower to set up.
const EFFORT: usize = 1 << 21;

pub struct CellCache {
    law: Arc<Cellwise>,
    /// For each row of a neighbourhood, all ones in the bytes that the law looks at.
    row_masks: [u32; 3],
    has_corners: bool,
    /// The number of states.
    base: u16,
    pub quiet: QuietStates,
    /// For a law with few neighbourhoods, the next state of every one, by its number.
    whole_table: Option<Box<[u8; SLOTS]>>,
    /// The cache of neighbourhoods and their next states. Threads that race on a slot each write a
    /// whole and true entry.
    slots: Box<[AtomicU64; SLOTS]>,
}

impl CellCache {
    pub fn new(law: &Arc<Cellwise>) -> Self {
        let seen = law.neighbours() | bit::C;
        let byte = |place: usize| if seen & bit::NW >> place != 0 { u8::MAX } else { 0 };
        let row_masks =
            [0, 3, 6].map(|first| u32::from_le_bytes([byte(first), byte(first + 1), byte(first + 2), 0]));
        let slots: Box<[AtomicU64]> = (0..SLOTS).map(|_| AtomicU64::new(0)).collect();
        let slots = slots.try_into().expect("it has that many slots");
        let (quiet, whole_table) = (QuietStates::of(law), whole_table(law));
        Self {
            base: law.states() as u16,
            quiet,
            whole_table,
            law: Arc::clone(law),
            row_masks,
            has_corners: seen & !bit::VON_NEUMANN != bit::C,
            slots,
        }
    }

    /// Returns a bit for each of the 32 cells starting at `at` that has a byte other than 0 in its neighbourhood.
    #[inline(always)]
    pub fn near_any<V: ByteLanes>(&self, cells: &[u8], at: usize, stride: usize) -> u32 {
        let [nw, n, ne, w, c, e, sw, s, se] = V::load_around(cells, at, stride);
        let mut any = n.or(w).or(c).or(e).or(s);
        if self.has_corners {
            any = any.or(nw).or(ne).or(sw).or(se);
        }
        !any.equals(V::splat(0)).bits()
    }

    /// For each bit of `wanted`, writes to `out` the next state of the cell that far after `at`.
    #[inline(always)]
    pub fn step(&self, cells: &[u8], at: usize, stride: usize, mut wanted: u32, out: &mut [u8]) {
        if wanted == 0 {
            return;
        }
        if let Some(table) = &self.whole_table {
            let numbers = self.numbers(cells, at, stride);
            let out = &mut out[..WIDTH];
            while wanted != 0 {
                let x = wanted.trailing_zeros() as usize % WIDTH;
                wanted &= wanted - 1;
                out[x] = table[usize::from(numbers[x])];
            }
            return;
        }
        // Each cell reads four bytes of each row.
        const SPAN: usize = WIDTH + 3;
        let above = &cells[at - stride - 1..][..SPAN];
        let middle = &cells[at - 1..][..SPAN];
        let below = &cells[at + stride - 1..][..SPAN];
        let out = &mut out[..WIDTH];
        while wanted != 0 {
            let x = wanted.trailing_zeros() as usize % WIDTH;
            wanted &= wanted - 1;
            let read = |row: &[u8]| bytemuck::pod_read_unaligned::<u32>(&row[x..x + 4]);
            let rows = [
                read(above) & self.row_masks[0],
                read(middle) & self.row_masks[1],
                read(below) & self.row_masks[2],
            ];
            out[x] = self.next(rows);
        }
    }

    /// Returns the index in [`whole_table`] of the neighbourhood of each of the 32 cells starting at `at`.
    #[inline(always)]
    fn numbers(&self, cells: &[u8], at: usize, stride: usize) -> [u16; WIDTH] {
        let mut numbers = [0u16; WIDTH];
        for place in CROSS {
            let digits = &cells[at + place / 3 * stride + place % 3 - stride - 1..][..WIDTH];
            for (number, digit) in numbers.iter_mut().zip(digits) {
                *number = number.wrapping_mul(self.base).wrapping_add(u16::from(*digit));
            }
        }
        numbers
    }

    #[inline(always)]
    fn next(&self, rows: [u32; 3]) -> u8 {
        let [above, middle, below] = rows.map(u64::from);
        // Inverted, so that the entry of a common neighbourhood is never 0, which marks an unused slot.
        let seven_cells = !(above << 8 | middle << 32 | below << 56) & !0xff;
        let hash = seven_cells.wrapping_mul(MULTIPLIER) >> (u64::BITS - u16::BITS);
        let slot = &self.slots[(hash ^ below >> 8) as usize % SLOTS];
        let entry = slot.load(Relaxed);
        if entry ^ seven_cells <= 0xff && entry != 0 {
            return entry as u8;
        }
        let next = self.ask_law(rows);
        slot.store(seven_cells | u64::from(next), Relaxed);
        next
    }

    #[cold]
    #[inline(never)]
    fn ask_law(&self, rows: [u32; 3]) -> u8 {
        let cells: Neighbourhood = std::array::from_fn(|place| rows[place / 3].to_le_bytes()[place % 3]);
        self.law.next(&cells)
    }
}

/// Builds a table of the next state of every neighbourhood, indexed by the number whose digits are the states of its
/// [`CROSS`]. Returns `None` if the law looks at corners, if a `u16` cannot number every neighbourhood, or if the work
/// would pass `EFFORT`.
fn whole_table(law: &Cellwise) -> Option<Box<[u8; SLOTS]>> {
    let states = law.states();
    let size = (states as u64).pow(CROSS.len() as u32);
    if law.neighbours() & !bit::VON_NEUMANN != 0 || size > SLOTS as u64 || size as usize * law.cost() > EFFORT
    {
        return None;
    }
    let mut table = Box::new([0; SLOTS]);
    let mut cells = [0; 9];
    for next in &mut table[..size as usize] {
        *next = law.next(&cells);
        for place in CROSS.into_iter().rev() {
            cells[place] += 1;
            if usize::from(cells[place]) < states {
                break;
            }
            cells[place] = 0;
        }
    }
    Some(table)
}
