//! What the plots show: population over time, and the engine's work for each step.

use std::io::Write;

use num_bigint::BigUint;

use crate::error::Result;
use crate::geom::{exp2, log2};

/// Past this many samples, the ones that matter least to either plot are dropped.
const MOST_SAMPLES: usize = 1500;

#[derive(Clone, Debug)]
pub struct Sample {
    pub generation: BigUint,
    pub population: BigUint,
    /// The base-2 logarithms of both, which stay in range however large they are.
    pub logs: [f64; 2],
}

/// What one step cost.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub number: u64,
    pub seconds: f64,
    /// Nodes and leaves in the store.
    pub squares: usize,
    pub bytes: usize,
    /// `None` if the memo was not asked.
    pub hit_rate: Option<f64>,
    pub collected: bool,
}

/// Populations, in order of generation.
#[derive(Clone, Debug, Default)]
pub struct Series(Vec<Sample>);

impl Series {
    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        let sample = Sample {
            logs: [log2(generation), log2(&population)],
            generation: generation.clone(),
            population,
        };
        match self.0.binary_search_by(|sample| sample.generation.cmp(generation)) {
            Ok(at) => self.0[at] = sample,
            Err(at) => self.0.insert(at, sample),
        }
        if self.0.len() > MOST_SAMPLES {
            let place = self.places();
            let (mut last, end) = (f64::NEG_INFINITY, self.0[self.0.len() - 1].generation.clone());
            self.0.retain(|sample| {
                let keep = place(sample) - last > 2.0 / MOST_SAMPLES as f64 || sample.generation == end;
                last = if keep { place(sample) } else { last };
                keep
            });
        }
    }

    /// Where a sample lies from 0 to 1: the mean of its places on a linear and a logarithmic axis.
    fn places(&self) -> impl Fn(&Sample) -> f64 + use<> {
        let first = self.0.first().map(|sample| sample.generation.clone()).unwrap_or_default();
        let span = self.0.last().map_or(0.0, |last| log2(&(&last.generation - &first))).max(1.0);
        move |sample| {
            let since = log2(&(&sample.generation - &first));
            ((since - span).exp2() + since.max(0.0) / span) / 2.0
        }
    }

    /// Forgets the samples from `generation` on, which an edit has made untrue.
    pub fn forget_from(&mut self, generation: &BigUint) {
        self.0.retain(|sample| sample.generation < *generation);
    }

    /// A generation to sample, if a jump has left a gap that would show in a plot.
    pub fn widest_gap(&self) -> Option<BigUint> {
        let place = self.places();
        let gaps = self.0.windows(2).filter(|pair| &pair[0].generation + 1u8 < pair[1].generation);
        let gaps = gaps.map(|pair| (place(&pair[1]) - place(&pair[0]), pair));
        let (_, pair) = gaps.filter(|(gap, _)| *gap > 1.0 / 64.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let first = &self.0[0].generation;
        let [low, high] = [0, 1].map(|i| &pair[i].generation - first);
        let (low_log, high_log) = (log2(&low).max(0.0), log2(&high));
        // Round numbers of generations are the quickest to reach.
        let middle = if high_log - low_log > 3.0 {
            exp2(((low_log + high_log) / 2.0).round())
        } else {
            (low + high) / 2u8
        };
        Some(first + middle)
    }

    /// The slope of the log-log plot over its last three doublings: 1 for a gun, 2 for a breeder.
    pub fn growth_exponent(&self) -> Option<f64> {
        let last = self.0.last()?;
        let earlier = self.0.iter().rfind(|sample| sample.logs[0] <= last.logs[0] - 3.0)?;
        Some((last.logs[1] - earlier.logs[1]) / (last.logs[0] - earlier.logs[0]))
            .filter(|slope| slope.is_finite() && earlier.logs[0].is_finite())
    }

    pub fn write_csv(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "generation,population")?;
        Ok(self
            .0
            .iter()
            .try_for_each(|sample| writeln!(out, "{},{}", sample.generation, sample.population))?)
    }
}
