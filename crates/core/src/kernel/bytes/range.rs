//! Larger than Life and HROT. These are plain loops over whole windows, which the compiler makes vectors of.
//!
//! A window is treated as one long row. Sums run on from the end of one row into the next, and overflow, but
//! the taps subtract all that again exactly.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::square::SlidingSquare;
use super::taps::{MOST_PASSES, Plan};
use super::window::Window;
use crate::geom::Bounds;
use crate::rule::RangeLaw;

/// Totals are worked out for this many cells at a time, which stay in registers.
const CHUNK: usize = 64;
/// Sums along a row are carried forward this many at a time.
const STRIDE: usize = 32;
/// From this radius up, a window is cropped to the cells that could be alive next. Smaller windows are not worth the
/// cost of cropping.
const SHORTEST_CROPPED: usize = 12;
/// From this radius up, a square neighbourhood is counted by sliding it along, because its running sums
/// would not stay in the cache.
const SHORTEST_SLIDING: usize = 24;

/// An unsigned type that can tell every possible total from every other.
trait Total: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + 'static {
    fn wrapping_from(value: u32) -> Self;
}

impl<T> Total for T
where
    T: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + 'static,
    u32: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrapping_from(value: u32) -> Self {
        value.as_()
    }
}

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    bytes: Vec<u8>,
    narrow: Vec<u16>,
    wide: Vec<u32>,
    cropped: Vec<u8>,
    /// For each cell of the crop, whether its total has it live, the right way up and upside down.
    lives: [Vec<u8>; 2],
}

pub struct RangeLogic {
    law: Arc<RangeLaw>,
    /// The plans for adding up a neighbourhood. There is usually one, a second for triangular cells that are upside
    /// down, and none for a square that is counted by sliding.
    plans: Vec<Plan>,
    /// The highest total less the lowest.
    spread: u32,
    /// No cell is born further than this outside the bounds of the existing cells.
    birth_distance: i64,
}

/// The cells of a window that are stepped, with their margin, by rows and with [`Window::SLACK`] more bytes.
struct Crop<'a> {
    cells: &'a [u8],
    width: usize,
    height: usize,
    odd: bool,
}

/// Returns how far outside the bounds of the existing cells a cell can be born. The further out a cell is, the fewer
/// rows or columns of its neighbourhood lie within the bounds, and so the lower its total must be.
fn birth_distance(law: &RangeLaw, heaviest_state: u8) -> i64 {
    if law.state_weights.as_ref().is_some_and(|weights| weights[0] != 0) {
        return law.radius as i64;
    }
    let first_births = law.phases.iter().filter_map(|outcomes| outcomes.birth.first());
    let least_total = first_births.map(|totals| u64::from(*totals.start())).min().unwrap_or(u64::MAX);
    let heaviest_weight = law.weights.values.iter().copied().max().unwrap_or(0).max(1).unsigned_abs();
    let heaviest_line =
        law.weights.side() as u64 * u64::from(heaviest_weight) * u64::from(heaviest_state.max(1));
    let least_lines = least_total.div_ceil(heaviest_line).clamp(1, law.radius as u64 + 1);
    law.radius as i64 + 1 - least_lines as i64
}

impl RangeLogic {
    pub fn new(law: &Arc<RangeLaw>) -> Self {
        let is_square = law.state_weights.is_none() && law.weights.values.iter().all(|weight| *weight == 1);
        let ways_up: &[bool] = match law.is_triangular {
            true => &[false, true],
            false if is_square && law.radius >= SHORTEST_SLIDING => &[],
            false => &[false],
        };
        let heaviest_state = law.state_weights.iter().flatten().copied().max().unwrap_or(1);
        Self {
            law: Arc::clone(law),
            plans: ways_up.iter().map(|is_flipped| Plan::new(&law.weights, *is_flipped)).collect(),
            spread: law.weights.spread() * u32::from(heaviest_state),
            birth_distance: birth_distance(law, heaviest_state),
        }
    }

    #[inline(always)]
    pub fn step(&self, window: &Window, out: &mut [u8], scratch: &mut Scratch) {
        let inner = window.inner_part(self.law.radius);
        if self.law.radius < SHORTEST_CROPPED {
            return self.step_by_taps(window, inner, out, scratch);
        }
        out.fill(0);
        let Some(used) = window.used_part() else { return };
        let Some(part) = used.grown(self.birth_distance).intersection(inner) else { return };
        if self.plans.is_empty() {
            self.step_by_sliding(window, used, part, out, scratch);
        } else {
            self.step_by_taps(window, part, out, scratch);
        }
    }

    #[inline(always)]
    fn step_by_sliding(
        &self,
        window: &Window,
        used: Bounds,
        part: Bounds,
        out: &mut [u8],
        scratch: &mut Scratch,
    ) {
        let Scratch { wide: totals, lives: [lives, _], .. } = scratch;
        let width = (part.size().x as usize).next_multiple_of(CHUNK);
        totals.resize(width, 0);
        lives.resize(width, 0);
        let mut square = SlidingSquare::new(window, self.law.radius, used, part);
        for y in part.rows() {
            square.totals_of_row(y, totals);
            let states = window.row(y, part.first.x..part.first.x + width as i64);
            let chunks = totals.as_chunks().0.iter().zip(states.chunks(CHUNK)).zip(lives.chunks_mut(CHUNK));
            for ((totals, states), lives) in chunks {
                self.judge_chunk(totals, states, window.odd, lives);
            }
            self.write_row(window, y, part, lives, out);
        }
    }

    #[inline(always)]
    fn step_by_taps(&self, window: &Window, part: Bounds, out: &mut [u8], scratch: &mut Scratch) {
        let Scratch { bytes, narrow, wide, cropped, lives } = scratch;
        let radius = self.law.radius;
        let area = part.grown(radius as i64);
        let (width, height) = (area.size().x as usize, area.size().y as usize);
        let mut crop = Crop { cells: window.cells, width, height, odd: window.odd };
        if [width, height] != [window.side; 2] {
            cropped.clear();
            for y in area.rows() {
                cropped.extend_from_slice(window.row(y, area.columns()));
            }
            cropped.extend([0; Window::SLACK]);
            crop.cells = cropped;
        }
        for (plan, lives) in self.plans.iter().zip(&mut *lives) {
            // The narrower the totals, the more of them fit in a vector.
            if self.spread <= u8::MAX.into() {
                self.judge(plan, &crop, bytes, lives);
            } else if self.spread <= u16::MAX.into() {
                self.judge(plan, &crop, narrow, lives);
            } else {
                self.judge(plan, &crop, wide, lives);
            }
        }
        let [lives, if_flipped] = lives;
        for y in part.rows() {
            let start = (y - area.first.y) as usize * width + radius;
            let lives = &mut lives[start..start + width - 2 * radius];
            if self.law.is_triangular {
                let first_flipped = ((part.first.x + y + 1) as usize + usize::from(window.is_flipped)) % 2;
                for x in (first_flipped..lives.len()).step_by(2) {
                    lives[x] = if_flipped[start + x];
                }
            }
            self.write_row(window, y, part, lives, out);
        }
    }

    /// Writes the next states of one row of a part of the window.
    #[inline(always)]
    fn write_row(&self, window: &Window, y: i64, part: Bounds, lives: &[u8], out: &mut [u8]) {
        let radius = self.law.radius;
        let start = (y as usize - radius) * (window.side - 2 * radius) + part.first.x as usize - radius;
        // The number of states wraps to 0 if there are 256.
        let states = self.law.states as u8;
        for ((next, &state), &lives) in out[start..].iter_mut().zip(window.row(y, part.columns())).zip(lives)
        {
            let older = state.wrapping_add(1);
            let unless_alive = if (state == 0) | (older == states) { 0 } else { older };
            *next = if lives != 0 { 1 } else { unless_alive };
        }
    }

    /// Fills `lives` for the cells within the crop's margin.
    #[inline(always)]
    fn judge<T: Total>(&self, plan: &Plan, crop: &Crop, sums: &mut Vec<T>, lives: &mut Vec<u8>) {
        let Crop { cells, width, height, odd } = *crop;
        let radius = self.law.radius;
        let padding = (MOST_PASSES * (width + 1)).max(CHUNK + STRIDE);
        sums.clear();
        sums.resize((width * height + 2 * padding).next_multiple_of(STRIDE), T::zero());
        self.weigh(&cells[..width * height], &mut sums[padding..]);
        for [dx, dy] in &plan.passes {
            match (dy * width as isize + dx) as usize {
                1 => run_sums_along(sums),
                distance => run_sums(&mut sums[padding..], distance),
            }
        }

        lives.resize(width * height + CHUNK, 0);
        // A chunk may run on into the next row.
        let mut start = 0;
        for y in radius..height - radius {
            start = start.max(y * width + radius);
            while start < (y + 1) * width - radius {
                let totals = totals_from(plan, sums, padding + start, width);
                self.judge_chunk(&totals, &cells[start..], odd, &mut lives[start..]);
                start += CHUNK;
            }
        }
    }

    #[inline(always)]
    fn judge_chunk<T: Total>(&self, totals: &[T; CHUNK], states: &[u8], odd: bool, lives: &mut [u8]) {
        let outcomes = &self.law.phases[usize::from(odd)];
        let is_born = within(totals, &outcomes.birth);
        let survives = within(totals, &outcomes.survival);
        let states = &states[..CHUNK];
        for (i, lives) in lives[..CHUNK].iter_mut().enumerate() {
            *lives = u8::from(states[i] == 0) & is_born[i] | u8::from(states[i] == 1) & survives[i];
        }
    }

    #[inline(always)]
    fn weigh<T: Total>(&self, states: &[u8], values: &mut [T]) {
        let pairs = values.iter_mut().zip(states);
        match &self.law.state_weights {
            None => pairs.for_each(|(value, state)| *value = u8::from(*state == 1).into()),
            Some(weights) => pairs.for_each(|(value, state)| *value = weights[usize::from(*state)].into()),
        }
    }
}

/// Does what [`run_sums`] does for a distance of 1, but in vectors. The first [`CHUNK`] + [`STRIDE`] values must be 0.
#[inline(always)]
fn run_sums_along<T: Total>(values: &mut [T]) {
    // Each round doubles how many values each is the sum of. It goes backwards, so that it reads only old ones.
    for doubling in 0..STRIDE.ilog2() {
        let distance = 1 << doubling;
        let mut end = values.len();
        while end >= CHUNK + distance {
            let start = end - CHUNK;
            let mut before = [T::zero(); CHUNK];
            before.copy_from_slice(&values[start - distance..][..CHUNK]);
            for (value, sum) in values[start..][..CHUNK].iter_mut().zip(&before) {
                *value = value.wrapping_add(sum);
            }
            end = start;
        }
    }
    let mut sums = [T::zero(); STRIDE];
    for run in values.as_chunks_mut::<STRIDE>().0 {
        for (sum, value) in sums.iter_mut().zip(&*run) {
            *sum = sum.wrapping_add(value);
        }
        *run = sums;
    }
}

/// Adds to each value the sum that is `distance` before it.
#[inline(always)]
fn run_sums<T: Total>(values: &mut [T], distance: usize) {
    let mut rows = values.chunks_mut(distance);
    let Some(mut above) = rows.next() else { return };
    for row in rows {
        for (value, sum) in row.iter_mut().zip(&*above) {
            *value = value.wrapping_add(sum);
        }
        above = row;
    }
}

#[inline(always)]
fn totals_from<T: Total>(plan: &Plan, sums: &[T], start: usize, width: usize) -> [T; CHUNK] {
    let mut totals = [T::zero(); CHUNK];
    for tap in &plan.taps {
        let [dx, dy] = tap.offset;
        let sums = &sums[start.wrapping_add_signed(dy * width as isize + dx)..][..CHUNK];
        let pairs = totals.iter_mut().zip(sums);
        match tap.weight {
            1 => pairs.for_each(|(total, sum)| *total = total.wrapping_add(sum)),
            -1 => pairs.for_each(|(total, sum)| *total = total.wrapping_sub(sum)),
            weight => {
                let weight = T::wrapping_from(weight as u32);
                pairs.for_each(|(total, sum)| *total = total.wrapping_add(&sum.wrapping_mul(&weight)));
            }
        }
    }
    totals
}

/// Returns 1 for each total that is in one of the intervals, and 0 for the others. A negative total has wrapped round
/// to above every interval.
#[inline(always)]
fn within<T: Total>(totals: &[T; CHUNK], intervals: &[RangeInclusive<u32>]) -> [u8; CHUNK] {
    let mut is_within = [0; CHUNK];
    for interval in intervals {
        let least = T::wrapping_from(*interval.start());
        let width = T::wrapping_from(interval.end() - interval.start());
        for (is_within, total) in is_within.iter_mut().zip(totals) {
            *is_within |= u8::from(total.wrapping_sub(&least) <= width);
        }
    }
    is_within
}
