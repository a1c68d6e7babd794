//! The geometry of one level of the recursion, for a batch of nodes at a time. `evolve` has the picture.

use arrayvec::ArrayVec;

use crate::tree::{Full, Id, MOST_AT_ONCE, Quad, Writer, each, quad_at};

/// The most nodes in a batch. At nine sub-squares for each node, a whole batch fits in one call to the store.
pub const BATCH: usize = MOST_AT_ONCE / 9;

pub type Ids<'s> = ArrayVec<Id<'s>, MOST_AT_ONCE>;

/// The column and row, among a node's 4×4 grandchildren, at which each sub-square starts that is not a
/// child: north, west, centre, east and south.
const BETWEEN_CHILDREN: [(usize, usize); 5] = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];
/// The column and row, among 3×3 results, at which each of the four overlapping squares starts.
const CORNERS: [(usize, usize); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// Appends the nine sub-squares of each node, by rows.
#[inline(never)]
pub fn nine_squares<'s>(writer: &Writer<'_, 's>, nodes: &[Id<'s>], nine: &mut Ids<'s>) -> Result<(), Full> {
    let arena = writer.arena();
    let mut quads = ArrayVec::<Quad, { 5 * BATCH }>::new();
    for &id in nodes {
        let grid = arena.sixteen(arena.children(id));
        quads.extend(each(&BETWEEN_CHILDREN, |&(x, y)| quad_at(&grid, x, y)));
    }
    let mut between = [Id::EMPTY; 5 * BATCH];
    writer.nodes(&quads, &mut between)?;
    for (&id, &[north, west, centre, east, south]) in nodes.iter().zip(between.as_chunks().0) {
        let [nw, ne, sw, se] = arena.children(id);
        nine.extend([nw, north, ne, west, centre, east, sw, south, se]);
    }
    Ok(())
}

#[inline(always)]
fn overlapping_quads<'s>(results: &[Id<'s>]) -> ArrayVec<Quad<'s>, { 4 * BATCH }> {
    let rows = results.as_chunks::<3>().0;
    let mut quads = ArrayVec::new();
    for grid in rows.as_chunks::<3>().0 {
        quads.extend(each(&CORNERS, |&(x, y)| quad_at(grid, x, y)));
    }
    quads
}

/// Fills `four`, which starts empty, with the four overlapping squares that each nine results make.
#[inline(never)]
pub fn four_squares<'s>(writer: &Writer<'_, 's>, results: &[Id<'s>], four: &mut Ids<'s>) -> Result<(), Full> {
    let quads = overlapping_quads(results);
    four.extend(quads.iter().map(|_| Id::EMPTY));
    writer.nodes(&quads, four)
}

/// Fills `centres`, which starts empty, with the centre of each square that [`four_squares`] would make.
#[inline(never)]
pub fn centres_of_four<'s>(
    writer: &Writer<'_, 's>,
    results: &[Id<'s>],
    centres: &mut Ids<'s>,
) -> Result<(), Full> {
    let arena = writer.arena();
    for &id in results {
        arena.prefetch_node(id);
    }
    let mut quads = overlapping_quads(results);
    for quad in &mut quads {
        *quad = quad_at(&arena.sixteen(*quad), 1, 1);
    }
    centres.extend(quads.iter().map(|_| Id::EMPTY));
    writer.nodes(&quads, centres)
}
