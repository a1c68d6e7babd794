//! Copying between a tree of bytes and a flat array of states, in which rows are `stride` apart.

use super::byte_leaf::{BYTE_LEAF_LEVEL, BYTE_LEAF_SIDE};
use super::store::{Arena, Full, Id, Writer};
use crate::geom::Level;
use crate::kernel::ByteLeaf;

/// Where each quarter of a square of `level` starts.
fn quarter_starts(level: Level, stride: usize) -> [usize; 4] {
    let half = 1 << (level - 1);
    [0, half, half * stride, half * stride + half]
}

/// Copies a square to the start of `cells`. Its empty parts are left as they are.
pub fn unpack<'s>(arena: Arena<'s>, id: Id<'s>, level: Level, cells: &mut [u8], stride: usize) {
    if id.is_empty() {
        return;
    }
    if level == BYTE_LEAF_LEVEL {
        for (y, row) in arena.byte_leaf(id).iter().enumerate() {
            cells[y * stride..][..BYTE_LEAF_SIDE].copy_from_slice(&row.to_le_bytes());
        }
        return;
    }
    for (child, start) in arena.children(id).into_iter().zip(quarter_starts(level, stride)) {
        unpack(arena, child, level - 1, &mut cells[start..], stride);
    }
}

/// The leaf at the start of `cells`.
#[inline]
pub fn leaf_at(cells: &[u8], stride: usize) -> ByteLeaf {
    std::array::from_fn(|y| bytemuck::pod_read_unaligned(&cells[y * stride..][..BYTE_LEAF_SIDE]))
}

/// Adds to the store the square of `level` that lies at the start of `cells`.
pub fn pack<'s>(writer: &Writer<'_, 's>, cells: &[u8], stride: usize, level: Level) -> Result<Id<'s>, Full> {
    if level == BYTE_LEAF_LEVEL {
        return writer.byte_leaf(&leaf_at(cells, stride));
    }
    let mut children = [Id::EMPTY; 4];
    for (child, start) in children.iter_mut().zip(quarter_starts(level, stride)) {
        *child = pack(writer, &cells[start..], stride, level - 1)?;
    }
    writer.node(&children)
}
