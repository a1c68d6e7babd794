//! Cells that are made from nothing: lines, the inside of a loop, an object, and random fills.

use ahash::AHashSet;
use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::pattern::Pattern;
use crate::tree::{Builder, Layout, Plane, Rows, Scatter};

/// The most cells in a random fill. Random cells have no structure for a tree to share, so they cost by area: 32 MiB at
/// this limit.
const LARGEST_FILL: u32 = 1 << 28;
const LONGEST_FILL_SIDE: u32 = 1 << 20;
/// The most cells that a line or a lasso may span. No stroke on any screen comes near this.
const LONGEST_LINE: i128 = 1 << 20;
/// Cells belong to one object if they are this near, since they then share a neighbour.
const OBJECT_GAP: i64 = 2;
const LARGEST_OBJECT: usize = 100_000;
/// A cell's chance of being alive has this many binary digits.
const CHANCE_DIGITS: u32 = 8;
const CERTAIN: u32 = 1 << CHANCE_DIGITS;

/// The cells nearest to a straight line, one for each step along its longer axis.
pub fn line(builder: &mut Builder, from: &Point, to: &Point) -> Result<Plane> {
    let Point { x, y } = to - from;
    let short = |length: BigInt| length.to_i128().filter(|length| length.abs() <= LONGEST_LINE);
    let (Some(dx), Some(dy)) = (short(x), short(y)) else {
        return Err(Error::Limit("a line can be at most 2^20 cells long".into()));
    };
    let steps = dx.abs().max(dy.abs()).max(1);
    let nearest = |distance: i128, step: i128| (2 * distance * step + steps).div_euclid(2 * steps);
    let mut cells = Scatter::default();
    for step in 0..=steps {
        cells.set(nearest(dx, step), nearest(dy, step));
    }
    cells.finish(builder, from)
}

/// The cells inside a closed path, and those on it.
pub fn enclosed(builder: &mut Builder, corners: &[Point]) -> Result<Plane> {
    let bounds = corners.iter().map(|corner| Rect::spanning(corner, corner)).reduce(|a, b| a.union(&b));
    let Some(bounds) = bounds.filter(|bounds| *bounds.longer_side() <= LONGEST_LINE.unsigned_abs().into())
    else {
        return Err(Error::Limit("a lasso can be at most 2^20 cells wide".into()));
    };
    let within = |corner: &Point| {
        let Point { x, y } = corner - &bounds.first();
        [x, y].map(|at| at.to_i64().unwrap_or_default())
    };
    // By row: where the path crosses it, and the spans of the path itself.
    let height = bounds.height.to_usize().unwrap_or_default();
    let mut crossings = vec![Vec::new(); height];
    let mut spans = vec![Vec::new(); height];
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [mut upper, mut lower] = [from, to].map(within);
        if upper[1] > lower[1] {
            std::mem::swap(&mut upper, &mut lower);
        }
        for y in upper[1]..lower[1] {
            crossings[y as usize]
                .push(upper[0] + (lower[0] - upper[0]) * (y - upper[1]) / (lower[1] - upper[1]));
        }
        let other_end = if upper[1] == lower[1] { upper[0] } else { lower[0] };
        spans[lower[1] as usize].push([lower[0].min(other_end), lower[0].max(other_end)]);
    }
    let mut rows = Rows::new(builder, Layout::Bits);
    for (mut crossings, mut spans) in crossings.into_iter().zip(spans) {
        crossings.sort_unstable();
        spans.extend(crossings.as_chunks::<2>().0);
        spans.sort_unstable();
        let mut done = 0;
        for [first, last] in spans {
            let (start, end) = (first.max(done), (last + 1).max(done));
            rows.run(0, (start - done) as u128)?;
            rows.run(1, (end - start) as u128)?;
            done = end;
        }
        rows.next_row(1)?;
    }
    rows.finish(bounds.first())
}

/// The live cells that are joined to `start` through others that are near. Empty if `start` is dead.
pub fn object_at(builder: &mut Builder, pattern: &Pattern, start: &Point) -> Result<Plane> {
    let mut cells = Scatter::default();
    let mut seen = AHashSet::from([Cell::default()]);
    let mut open = vec![Cell::default()];
    let mut count = 0;
    while let Some(cell) = open.pop() {
        if !pattern.rule.is_alive(pattern.plane.state_at(&(start + &cell.point()))) {
            continue;
        }
        builder.control().check()?;
        count += 1;
        if count > LARGEST_OBJECT {
            return Err(Error::Limit("this object has over 100,000 cells; drag round it instead".into()));
        }
        cells.set(cell.x.into(), cell.y.into());
        open.extend(Bounds::of(&[cell]).grown(OBJECT_GAP).cells().filter(|near| seen.insert(*near)));
    }
    cells.finish(builder, start)
}

/// 32 cells, each alive with a chance of `chance` in [`CERTAIN`].
fn random_cells(random: &mut Rng, chance: u32) -> u32 {
    if chance == CERTAIN {
        return u32::MAX;
    }
    // Each binary digit of the chance, from the lowest, goes half of the way to always or to never.
    let mut cells = 0;
    for digit in 0..CHANCE_DIGITS {
        let coin = random.u32(..);
        cells = if chance >> digit & 1 == 1 { cells | coin } else { cells & coin };
    }
    cells
}

/// Returns the width and the height of a rectangle, or an error if it is too large for a random fill.
fn size_to_fill(rect: &Rect) -> Result<(u32, u32)> {
    let short = |side: &BigUint| side.to_u32().filter(|side| *side <= LONGEST_FILL_SIDE);
    let is_small = &rect.width * &rect.height <= LARGEST_FILL.into();
    let (Some(width), Some(height), true) = (short(&rect.width), short(&rect.height), is_small) else {
        let limit =
            "a random fill is limited to 2^28 cells (16,384 by 16,384), and 2^20 on a side; select less";
        return Err(Error::Limit(limit.into()));
    };
    Ok((width, height))
}

/// Returns a rectangle in which each cell is alive with the chance `density`, in a random state from 1 to `highest`.
pub fn random_states(
    builder: &mut Builder,
    rect: &Rect,
    density: f64,
    highest: u8,
    seed: u64,
) -> Result<Plane> {
    let (width, height) = size_to_fill(rect)?;
    let mut random = Rng::with_seed(seed);
    let mut rows = Rows::new(builder, Layout::Bytes);
    for _ in 0..height {
        for _ in 0..width {
            rows.run(if random.f64() < density { random.u8(1..=highest) } else { 0 }, 1)?;
        }
        rows.next_row(1)?;
    }
    rows.finish(rect.first())
}

/// A rectangle in which each cell is alive with the chance `density`, to the nearest 1/256.
pub fn random_fill(builder: &mut Builder, rect: &Rect, density: f64, seed: u64) -> Result<Plane> {
    let (width, height) = size_to_fill(rect)?;
    let chance = (density.clamp(0.0, 1.0) * f64::from(CERTAIN)).round() as u32;
    let mut random = Rng::with_seed(seed);
    let mut rows = Rows::new(builder, Layout::Bits);
    for _ in 0..height {
        for left in (0..width).step_by(u32::BITS as usize) {
            let count = (width - left).min(u32::BITS);
            rows.bits(random_cells(&mut random, chance) >> (u32::BITS - count), count)?;
        }
        rows.next_row(1)?;
    }
    rows.finish(rect.first())
}
