//! Where the recursion ends: nodes that are small enough for the kernel.

use arrayvec::ArrayVec;

use super::squares::BATCH;
use crate::engine::step::Step;
use crate::kernel::{Kernel, Leaf, MOST_GENERATIONS};
use crate::tree::{Full, Id, LEAF_SIDE, Quad, Writer, each, quad_at};

/// The full results of nodes of four leaves.
#[inline(never)]
pub fn full_results<'s>(
    writer: &Writer<'_, 's>,
    kernel: &Kernel,
    nodes: &[Id<'s>],
    results: &mut [Id<'s>],
) -> Result<(), Full> {
    let arena = writer.arena();
    let mut centres = ArrayVec::<Leaf, BATCH>::new();
    for (i, &id) in nodes.iter().enumerate() {
        centres.push([0; LEAF_SIDE]);
        kernel.quad(&each(&arena.children(id), |leaf| arena.leaf(*leaf)), &mut centres[i]);
    }
    writer.leaves(&centres, results)
}

/// The results of nodes of 4×4 leaves, over a step that the kernel can take in one call. Each of the four
/// central leaves is stepped from the nine around it, and is looked up only if it has changed.
#[inline(never)]
pub fn short_results<'s>(
    writer: &Writer<'_, 's>,
    kernel: &Kernel,
    step: Step,
    nodes: &[Id<'s>],
    results: &mut [Id<'s>],
) -> Result<(), Full> {
    let arena = writer.arena();
    let generations = MOST_GENERATIONS.min(1 << step.log2);
    let grids: ArrayVec<_, BATCH> = nodes.iter().map(|id| arena.sixteen(arena.children(*id))).collect();
    for &id in grids.as_flattened().as_flattened() {
        arena.prefetch_leaf(id);
    }
    let mut centres: ArrayVec<Quad, BATCH> = grids.iter().map(|grid| quad_at(grid, 1, 1)).collect();
    let mut changed = ArrayVec::<Leaf, { 4 * BATCH }>::new();
    // For each changed leaf, its place among all the centres' leaves.
    let mut places = ArrayVec::<usize, { 4 * BATCH }>::new();
    for place in 0..4 * nodes.len() {
        let grid = &grids[place / 4];
        let (left, top) = (place % 2, place / 2 % 2);
        let around: [Id; 9] = std::array::from_fn(|i| grid[top + i / 3][left + i % 3]);
        if around == [Id::EMPTY; 9] {
            continue;
        }
        let mut leaf = *arena.leaf(around[4]);
        let change = kernel.tile(&each(&around, |id| arena.leaf(*id)), generations, step.odd, &mut leaf);
        if change.rows != 0 {
            changed.push(leaf);
            places.push(place);
        }
    }
    let mut ids = [Id::EMPTY; 4 * BATCH];
    writer.leaves(&changed, &mut ids)?;
    for (&place, id) in places.iter().zip(ids) {
        centres.as_flattened_mut()[place] = id;
    }
    writer.nodes(&centres, results)
}
