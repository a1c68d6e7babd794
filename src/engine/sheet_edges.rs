//! What a bounded grid's edges mean for the tiles of a sheet. Positions count from the grid's top-left cell.

use std::ops::Range;

use crate::rule::Grid;

/// Columns, and rows.
pub type Area = [Range<i64>; 2];

/// The part of an area that is within `margin` cells of the grid.
pub fn clipped(grid: &Grid, area: &Area, margin: i64) -> Area {
    let size = grid.size();
    [0, 1].map(|axis| match size[axis] {
        0 => area[axis].clone(),
        size => area[axis].start.max(-margin)..area[axis].end.min(size + margin),
    })
}

/// Calls `visit` with cells of `area` that are outside the grid, and with the cell that each stands for. It
/// takes every `spacing`th one each way, and those at the ends.
pub fn each_joined(
    grid: &Grid,
    area: &Area,
    reach: i64,
    spacing: i64,
    mut visit: impl FnMut([i64; 2], [i64; 2]),
) {
    let near = clipped(grid, area, reach);
    let inside = clipped(grid, area, 0);
    if !grid.has_joins() || near == inside {
        return;
    }
    let [columns, rows] = [0, 1].map(|axis| {
        let (near, inside) = (&near[axis], &inside[axis]);
        [near.start..inside.start, inside.clone(), inside.end..near.end]
    });
    let samples = |range: &Range<i64>| {
        let last = range.end - 1;
        (range.start..last).step_by(spacing as usize).chain((!range.is_empty()).then_some(last))
    };
    // The ninth part in the middle is the inside.
    for part in (0..9).filter(|part| *part != 4 && !columns[part % 3].is_empty()) {
        for y in samples(&rows[part / 3]) {
            for x in samples(&columns[part % 3]) {
                if let Some(source) = grid.source(x, y) {
                    visit([x, y], source.into());
                }
            }
        }
    }
}
