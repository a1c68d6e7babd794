//! Where the recursion ends in a tree of bytes.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::squares::BATCH;
use crate::engine::step::Step;
use crate::geom::Level;
use crate::kernel::{BLOCK_GENERATIONS, ByteBlock, ByteKernel, ByteLeaf, Scratch, Window};
use crate::tree::byte_leaf::{self, BYTE_LEAF_SIDE};
use crate::tree::{Full, Id, Writer, each, flat, quad_at};

/// The full results of nodes of four leaves.
#[inline(never)]
pub fn full_results<'s>(
    writer: &Writer<'_, 's>,
    kernel: &ByteKernel,
    nodes: &[Id<'s>],
    results: &mut [Id<'s>],
) -> Result<(), Full> {
    let arena = writer.arena();
    let mut centres = ArrayVec::<ByteLeaf, BATCH>::new();
    let mut block = ByteBlock::EMPTY;
    for &id in nodes {
        block.fill(each(&arena.children(id), |leaf| arena.byte_leaf(*leaf)));
        centres.push(kernel.block(&mut block, BLOCK_GENERATIONS, false));
    }
    writer.byte_leaves(&centres, results)
}

/// The results of nodes of 4×4 leaves, over a step that the kernel can take in one call. Each of the four
/// central leaves is stepped from the block that has it in the middle.
#[inline(never)]
pub fn short_results<'s>(
    writer: &Writer<'_, 's>,
    kernel: &ByteKernel,
    step: Step,
    nodes: &[Id<'s>],
    results: &mut [Id<'s>],
) -> Result<(), Full> {
    const HALF: usize = BYTE_LEAF_SIDE / 2;
    let arena = writer.arena();
    let mut centres = ArrayVec::<ByteLeaf, { 4 * BATCH }>::new();
    let mut block = ByteBlock::EMPTY;
    for &id in nodes {
        let grid = arena.sixteen(arena.children(id));
        let between: [ByteLeaf; 9] = std::array::from_fn(|i| {
            byte_leaf::cut_from(
                each(&quad_at(&grid, i % 3, i / 3), |leaf| arena.byte_leaf(*leaf)),
                HALF,
                HALF,
            )
        });
        for first in [0, 1, 3, 4] {
            block.fill([&between[first], &between[first + 1], &between[first + 3], &between[first + 4]]);
            centres.push(kernel.block(&mut block, 1 << step.log2, step.odd));
        }
    }
    let mut ids = [Id::EMPTY; 4 * BATCH];
    writer.byte_leaves(&centres, &mut ids)?;
    writer.nodes(ids[..centres.len()].as_chunks().0, results)
}

/// The cells of a node that is being stepped as one window.
#[derive(Default)]
struct Flat {
    cells: Vec<u8>,
    next: Vec<u8>,
    scratch: Scratch,
}

thread_local! {
    static FLAT: RefCell<Flat> = RefCell::default();
}

/// The results of nodes of `level` under a rule of longer range. Each generation uses up `radius` of the margin.
#[inline(never)]
pub fn window_results<'s>(
    writer: &Writer<'_, 's>,
    kernel: &ByteKernel,
    radius: usize,
    step: Step,
    level: Level,
    nodes: &[Id<'s>],
    results: &mut [Id<'s>],
) -> Result<(), Full> {
    let whole = 1 << level;
    let generations = 1 << step.log2;
    FLAT.with_borrow_mut(|Flat { cells, next, scratch }| {
        for (&id, result) in nodes.iter().zip(results) {
            next.clear();
            next.resize(whole * whole, 0);
            flat::unpack(writer.arena(), id, level, next, whole);
            let mut side = whole / 2 + 2 * radius * generations;
            let unused = (whole - side) / 2;
            cells.clear();
            for row in next.chunks(whole).skip(unused).take(side) {
                cells.extend_from_slice(&row[unused..unused + side]);
            }
            for done in 0..generations {
                cells.resize(side * side + Window::SLACK, 0);
                // A node's corner is the right way up, and so is every cell on its diagonal.
                let window = Window { cells, side, odd: step.odd != (done % 2 == 1), is_flipped: false };
                side -= 2 * radius;
                next.resize(side * side, 0);
                kernel.window(&window, next, scratch);
                std::mem::swap(cells, next);
            }
            *result = flat::pack(writer, cells, side, level - 1)?;
        }
        Ok(())
    })
}
