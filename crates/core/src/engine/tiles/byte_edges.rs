//! What a bounded grid's edges mean for tiles of bytes. Positions count from the grid's top-left cell.

use std::ops::Range;

use crate::engine::tile_map::MIDDLE;
use crate::geom::{Bounds, Cell};
use crate::rule::Grid;

/// The part of an area that is within `margin` cells of the grid.
pub fn clipped(grid: &Grid, area: Bounds, margin: i64) -> Bounds {
    let [width, height] = grid.size();
    let clip = |span: Range<i64>, side: i64| match side {
        0 => span,
        _ => span.start.max(-margin)..span.end.min(side + margin),
    };
    Bounds::of_spans(clip(area.columns(), width), clip(area.rows(), height))
}

/// Calls `visit` with cells of `area` that are outside the grid, and with the cell that each stands for. It
/// takes every `spacing`th one each way, and those at the ends.
pub fn each_joined(grid: &Grid, area: Bounds, radius: i64, spacing: i64, mut visit: impl FnMut(Cell, Cell)) {
    let near = clipped(grid, area, radius);
    let inside = clipped(grid, area, 0);
    if !grid.has_joins() || near == inside {
        return;
    }
    let thirds = |near: Range<i64>, inside: Range<i64>| {
        [near.start..inside.start, inside.clone(), inside.end..near.end]
    };
    let columns = thirds(near.columns(), inside.columns());
    let rows = thirds(near.rows(), inside.rows());
    let samples = |range: &Range<i64>| {
        let last = range.end - 1;
        (range.start..last).step_by(spacing as usize).chain((!range.is_empty()).then_some(last))
    };
    // The ninth part in the middle is the inside.
    for part in (0..9).filter(|part| *part != MIDDLE && !columns[part % 3].is_empty()) {
        for y in samples(&rows[part / 3]) {
            for x in samples(&columns[part % 3]) {
                if let Some((source_x, source_y)) = grid.source(x, y) {
                    visit(Cell::new(x, y), Cell::new(source_x, source_y));
                }
            }
        }
    }
}
