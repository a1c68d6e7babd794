//! One thread's part of a pass over tiles of bits.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::bit_tile::{BitTile, TileCells, tiles_within};
use crate::kernel::Kernel;
use crate::tree::each;

/// The tiles that are awake are picked out this many at a time.
const PICKED: usize = 256;

/// What all the threads of a pass read.
pub struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub generations: usize,
    pub odd: bool,
    /// Every tile's cells in the buffer that holds the present.
    pub from: &'a [TileCells],
    /// The number of the buffer that this pass writes.
    pub next: usize,
    /// Whether this pass must step each tile, indexed by the tile's number.
    pub awake: &'a [AtomicBool],
    /// Whether the next pass must step each tile, indexed by the tile's number.
    pub awake_next: &'a [AtomicBool],
}

/// The tiles from number `start` on, and their cells in the buffer that is being written.
pub struct TileRange<'a> {
    pub start: usize,
    pub tiles: &'a mut [BitTile],
    pub to: &'a mut [TileCells],
}

#[derive(Default)]
pub struct PassChanges {
    pub cells_gained: i64,
    /// Tiles whose changes reach tiles that do not exist yet, with the set that they reach.
    pub spreading: Vec<(usize, u16)>,
}

impl Pass<'_> {
    /// Steps the tiles, shared among threads whose parts meet at `borders`. If there are any borders, it must be called
    /// on a pool.
    pub fn share(&self, part: TileRange, borders: &[usize]) -> PassChanges {
        if borders.is_empty() {
            return self.step(part);
        }
        let middle = borders.len() / 2;
        let (first_tiles, tiles) = part.tiles.split_at_mut(borders[middle] - part.start);
        let (first_to, to) = part.to.split_at_mut(borders[middle] - part.start);
        let (mut first, second) = rayon::join(
            || {
                self.share(
                    TileRange { start: part.start, tiles: first_tiles, to: first_to },
                    &borders[..middle],
                )
            },
            || self.share(TileRange { start: borders[middle], tiles, to }, &borders[middle + 1..]),
        );
        first.cells_gained += second.cells_gained;
        first.spreading.extend(second.spreading);
        first
    }

    fn step(&self, TileRange { start, tiles, to }: TileRange) -> PassChanges {
        let mut outcome = PassChanges::default();
        for (first, flags) in (0..).step_by(PICKED).zip(self.awake[start..][..tiles.len()].chunks(PICKED)) {
            // Each is written down, and only one that is awake is counted, since a branch could not be predicted.
            let mut picked = [0u8; PICKED];
            let mut count = 0;
            for (i, flag) in flags.iter().enumerate() {
                picked[count % PICKED] = i as u8;
                count += usize::from(flag.load(Relaxed));
                flag.store(false, Relaxed);
            }
            for i in picked[..count].iter().map(|i| first + usize::from(*i)) {
                let tile = &mut tiles[i];
                let around = each(&tile.around, |near| &self.from[*near as usize].0);
                let change = self.kernel.tile(&around, self.generations, self.odd, &mut to[i].0);
                outcome.cells_gained += i64::from(change.population) - i64::from(tile.own[self.next]);
                tile.own[self.next] = change.population;
                let disturbed = tiles_within(change.columns, change.rows, self.generations);
                if disturbed & tile.absent != 0 {
                    outcome.spreading.push((start + i, disturbed));
                }
                self.wake(start + i, tile, disturbed & !tile.absent);
            }
        }
        outcome
    }

    /// Wakes the tiles in `set` for the next pass. Flags are only ever set, so threads need not read them. In place of
    /// each neighbour that sleeps on, the tile sets its own flag again, which spares a branch.
    #[inline(always)]
    fn wake(&self, number: usize, tile: &BitTile, set: u16) {
        if set == 0 {
            return;
        }
        for (which, &neighbour) in tile.around.iter().enumerate() {
            let woken = select_unpredictable(set >> which & 1 == 1, neighbour as usize, number);
            self.awake_next[woken].store(true, Relaxed);
        }
    }
}
