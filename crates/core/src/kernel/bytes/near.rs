//! Rules of range 1, over the 16×16 block at the base of the recursion, or over a tile of the direct path.
//!
//! A block is one run of bytes, so a vector holds two of its rows. The cells at its sides see the ends of other
//! rows, and come out wrong. As in the kernel for bits, that spoils only the margin.

use super::cellwise::CellCache;
use super::lanes::{ByteLanes, WIDTH};
use super::layered::Layered;
use super::window::Window;
use crate::kernel::leaf::ByteLeaf;

const SIDE: usize = 16;
const MARGIN: usize = 4;
pub const BLOCK_GENERATIONS: usize = MARGIN;
pub const TILE_SIDE: usize = WIDTH;

/// The index of a block's first cell. There is padding round the cells, because vectors reach a little before the first
/// row and past the last.
const FIRST_CELL: usize = WIDTH;
const BLOCK_BYTES: usize = FIRST_CELL + SIDE * SIDE + WIDTH;

pub enum NearLogic {
    Layered(Layered),
    Cellwise(CellCache),
}

#[derive(Clone)]
#[repr(align(32))]
pub struct ByteBlock([u8; BLOCK_BYTES]);

impl ByteBlock {
    pub const EMPTY: Self = Self([0; BLOCK_BYTES]);

    /// Takes 2×2 leaves, which are in reading order.
    #[inline(always)]
    pub fn fill(&mut self, leaves: [&ByteLeaf; 4]) {
        let rows = self.0[FIRST_CELL..].as_chunks_mut::<SIDE>().0;
        for (y, row) in rows[..SIDE].iter_mut().enumerate() {
            let west = y / 8 * 2;
            *row = bytemuck::cast([leaves[west][y % 8], leaves[west + 1][y % 8]]);
        }
    }

    #[inline(always)]
    fn centre(&self) -> ByteLeaf {
        let mut leaf = [0; 8];
        for (y, row) in leaf.iter_mut().enumerate() {
            *row = bytemuck::pod_read_unaligned(&self.0[FIRST_CELL + (MARGIN + y) * SIDE + MARGIN..][..8]);
        }
        leaf
    }
}

/// Returns the start of each vector that is needed to cover the rows that can still affect the centre.
#[inline(always)]
fn vector_starts(generations_to_go: usize) -> impl Iterator<Item = usize> {
    let first = FIRST_CELL + (MARGIN - generations_to_go) * SIDE;
    (0..MARGIN + generations_to_go).map(move |pair| first + pair * WIDTH)
}

#[inline(always)]
pub fn block<V: ByteLanes>(
    logic: &NearLogic,
    block: &mut ByteBlock,
    generations: usize,
    odd: bool,
) -> ByteLeaf {
    assert!(generations <= BLOCK_GENERATIONS);
    match logic {
        NearLogic::Layered(logic) => layered_block::<V>(logic, block, generations, odd),
        NearLogic::Cellwise(cache) => cellwise_block::<V>(cache, block, generations),
    }
}

#[inline(always)]
fn layered_block<V: ByteLanes>(
    logic: &Layered,
    block: &mut ByteBlock,
    generations: usize,
    mut odd: bool,
) -> ByteLeaf {
    let [mut first, mut second] = [ByteBlock::EMPTY; 2];
    let (mut alive, mut alive_next) = (&mut first, &mut second);
    let mut walls = V::splat(0);
    for at in vector_starts(MARGIN) {
        let cells = V::load(&block.0[at..]);
        logic.alive(cells).store(&mut alive.0[at..]);
        walls = walls.or(logic.walls(cells));
    }
    let has_walls = walls.bits() != 0;
    for to_go in (0..generations).rev() {
        for at in vector_starts(to_go) {
            // Walls never come or go, so it does no harm that the rows above have been stepped already.
            let is_beside_wall = if has_walls {
                Some(logic.is_beside_wall(&V::load_around(&block.0, at, SIDE)))
            } else {
                None
            };
            let next =
                logic.next(V::load(&block.0[at..]), &V::load_around(&alive.0, at, SIDE), is_beside_wall, odd);
            next.store(&mut block.0[at..]);
            logic.alive(next).store(&mut alive_next.0[at..]);
        }
        std::mem::swap(&mut alive, &mut alive_next);
        odd = !odd;
    }
    block.centre()
}

/// Steps a block a cell at a time, and returns its centre. It visits only the cells that can change: at first those
/// near a cell that is not quiet, and later those near a cell that has just changed.
#[inline(always)]
fn cellwise_block<V: ByteLanes>(cache: &CellCache, block: &mut ByteBlock, generations: usize) -> ByteLeaf {
    let mut changes = ByteBlock::EMPTY;
    for at in vector_starts(MARGIN) {
        cache.quiet.lively(V::load(&block.0[at..])).store(&mut changes.0[at..]);
    }
    let mut next = block.clone();
    for to_go in (0..generations).rev() {
        let columns = ((1 << (8 + 2 * to_go)) - 1) << (MARGIN - to_go);
        let in_both_rows: u32 = columns | columns << SIDE;
        for at in vector_starts(to_go) {
            let wanted = cache.near_any::<V>(&changes.0, at, SIDE) & in_both_rows;
            cache.step(&block.0, at, SIDE, wanted, &mut next.0[at..]);
        }
        if to_go == 0 {
            break;
        }
        let mut any_change = V::splat(0);
        for at in vector_starts(to_go) {
            let cells = V::load(&next.0[at..]);
            let change = cells.xor(V::load(&block.0[at..]));
            change.store(&mut changes.0[at..]);
            cells.store(&mut block.0[at..]);
            any_change = any_change.or(change);
        }
        if any_change.equals(V::splat(0)).bits() == u32::MAX {
            break;
        }
    }
    next.centre()
}

#[inline(always)]
pub fn tile<V: ByteLanes>(logic: &NearLogic, window: &Window, out: &mut [u8]) {
    const STRIDE: usize = TILE_SIDE + 2;
    assert!(window.side == STRIDE && out.len() == TILE_SIDE * TILE_SIDE);
    const VECTORS: usize = (STRIDE * STRIDE).div_ceil(WIDTH);
    // A mask of the cells that are alive, or that are lively.
    let mut mask = [0; VECTORS * WIDTH];
    for at in (0..mask.len()).step_by(WIDTH) {
        let cells = V::load(&window.cells[at..]);
        match logic {
            NearLogic::Layered(logic) => logic.alive(cells).store(&mut mask[at..]),
            NearLogic::Cellwise(cache) => cache.quiet.lively(cells).store(&mut mask[at..]),
        }
    }
    for (y, row) in out.as_chunks_mut::<TILE_SIDE>().0.iter_mut().enumerate() {
        let at = (y + 1) * STRIDE + 1;
        let own = V::load(&window.cells[at..]);
        match logic {
            NearLogic::Layered(logic) => {
                let is_beside_wall = logic.is_beside_wall(&V::load_around(window.cells, at, STRIDE));
                logic
                    .next(own, &V::load_around(&mask, at, STRIDE), Some(is_beside_wall), window.odd)
                    .store(row);
            }
            NearLogic::Cellwise(cache) => {
                own.store(row);
                cache.step(window.cells, at, STRIDE, cache.near_any::<V>(&mask, at, STRIDE), row);
            }
        }
    }
}
