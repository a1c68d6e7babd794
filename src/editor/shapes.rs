//! Cells that are made from nothing: lines, and random fills.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::tree::{Builder, Layout, Plane, Rows, Scatter};

/// Random cells have no structure for a tree to share, so they cost by area: 32 MiB at this limit.
const LARGEST_FILL: u32 = 1 << 28;
const LONGEST_FILL_SIDE: u32 = 1 << 20;
/// No stroke on any screen comes near this.
const LONGEST_LINE: i128 = 1 << 20;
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

/// A rectangle in which each cell is alive with the chance `density`, to the nearest 1/256.
pub fn random_fill(builder: &mut Builder, rect: &Rect, density: f64, seed: u64) -> Result<Plane> {
    let short = |side: &BigUint| side.to_u32().filter(|side| *side <= LONGEST_FILL_SIDE);
    let size = short(&rect.width).zip(short(&rect.height));
    let Some((width, height)) = size.filter(|_| &rect.width * &rect.height <= LARGEST_FILL.into()) else {
        let limit =
            "a random fill is limited to 2^28 cells (16,384 by 16,384), and 2^20 on a side; select less";
        return Err(Error::Limit(limit.into()));
    };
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
