//! Finding a population that repeats, or that gains the same amount in every period.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::identify::{Kind, Probe};
use crate::control::Stage;
use crate::error::Result;

/// The most generations in a row that are counted in the search for a period.
const LONGEST_WINDOW: usize = 1 << 14;
/// How many times a period must fit in them.
const REPEATS: usize = 3;

/// A large tree gets a shorter window: this divided by its size.
const WINDOW_EFFORT: usize = 1 << 25;
/// How many generations in a row make a sample.
const SAMPLE: usize = 8;

/// The populations from `offset` generations after the start, and how they go on.
struct Trend {
    offset: BigUint,
    counts: Vec<BigInt>,
    period: usize,
    growth: BigInt,
}

impl Trend {
    fn predict(&self, offset: BigUint) -> BigInt {
        let (periods, phase) =
            (BigInt::from(offset) - BigInt::from(self.offset.clone())).div_mod_floor(&self.period.into());
        &self.counts[phase.to_usize().unwrap_or_default()] + &self.growth * periods
    }
}

/// The least period of a sequence, from its longest prefix that is also a suffix.
fn least_period<T: PartialEq>(items: &[T]) -> usize {
    let mut borders = vec![0; items.len()];
    for i in 1..items.len() {
        let mut border = borders[i - 1];
        while border > 0 && items[i] != items[border] {
            border = borders[border - 1];
        }
        borders[i] = border + usize::from(items[i] == items[border]);
    }
    items.len() - borders.last().unwrap_or(&0)
}

impl Probe<'_> {
    /// The populations of `count` generations, the first of them `offset` from the start.
    fn populations(&mut self, offset: &BigUint, count: usize) -> Result<Vec<BigInt>> {
        let state = self.at(offset)?;
        let mut run = self.engine.start(&state, self.control)?;
        let mut populations = vec![run.population().into()];
        while populations.len() < count {
            run.advance(&BigUint::one(), Stage::silent(self.control))?;
            populations.push(run.population().into());
        }
        Ok(populations)
    }

    /// A trend in the generations before `horizon` that samples up to `reach` bear out, and when it begins.
    pub(super) fn trend(&mut self, horizon: &BigUint, reach: &BigUint) -> Result<Option<(Kind, BigUint)>> {
        // Steady growth at most doubles in twice the time, if it began early enough to be seen.
        let end = self.at(horizon)?.plane;
        if end.population() > self.at(&(horizon / 2u8))?.plane.population() * 3u8 {
            return Ok(None);
        }
        let longest = (WINDOW_EFFORT / end.tree_size().squares().max(1)).clamp(SAMPLE, LONGEST_WINDOW);
        let longest = (horizon / 2u8).to_usize().map_or(longest, |half| half.min(longest));
        for window in [longest / 64, longest / 8, longest].into_iter().filter(|window| *window >= SAMPLE) {
            let trend = self.trend_from(horizon - window, window)?;
            if trend.period * REPEATS > window
                || trend.growth < BigInt::ZERO
                || !self.is_borne_out(&trend, horizon, reach)?
            {
                continue;
            }
            let since = &self.start.generation + self.beginning(&trend, longest)?;
            return Ok(Some((
                Kind::Trend { period: trend.period.into(), growth: trend.growth.into_parts().1 },
                since,
            )));
        }
        Ok(None)
    }

    fn trend_from(&mut self, offset: BigUint, window: usize) -> Result<Trend> {
        let counts = self.populations(&offset, window + 1)?;
        let period = least_period(&counts.windows(2).map(|pair| &pair[1] - &pair[0]).collect::<Vec<_>>());
        Ok(Trend { offset, growth: &counts[period] - &counts[0], period, counts })
    }

    /// The last of `count` generations from `offset` whose population the trend gets wrong.
    fn last_miss(&mut self, trend: &Trend, offset: &BigUint, count: usize) -> Result<Option<usize>> {
        let counts = self.populations(offset, count)?;
        Ok((0..count).rfind(|&i| counts[i] != trend.predict(offset + i)))
    }

    /// Takes samples at ever greater and uneven distances.
    fn is_borne_out(&mut self, trend: &Trend, horizon: &BigUint, reach: &BigUint) -> Result<bool> {
        let mut far = horizon.clone();
        while far < *reach {
            far = (&far + &far / 3u8 + 1u8).min(reach.clone());
            if self.last_miss(trend, &(&far + 1u8 - SAMPLE), SAMPLE)?.is_some() {
                return Ok(false);
            }
        }
        Ok(horizon == reach || self.is_spreading(reach)?)
    }

    /// How far from the start a trend begins. One can come and go, so its last `window`
    /// generations at least are checked one by one; only a long way back is crossed by halving.
    fn beginning(&mut self, trend: &Trend, window: usize) -> Result<BigUint> {
        let (mut wrong, mut right) = (BigUint::ZERO, trend.offset.clone());
        while &right - &wrong > window.into() {
            let middle = (&wrong + &right) / 2u8;
            if self.last_miss(trend, &middle, SAMPLE)?.is_some() { wrong = middle } else { right = middle }
        }
        let mut end = (right + window).min(trend.offset.clone());
        while let Some(length @ 1..) = (&end).min(&window.into()).to_usize() {
            end -= length;
            if let Some(miss) = self.last_miss(trend, &end, length)? {
                return Ok(end + miss + 1u8);
            }
        }
        Ok(end)
    }
}
