//! Population over time, as the plots show it.

use std::io::Write;

use num_bigint::BigUint;

use crate::error::Result;
use crate::geom::{exp2, log2};

/// Past this many samples, the ones that matter least to either plot are dropped.
const MOST_SAMPLES: usize = 1500;
/// After thinning, samples lie further apart than this share of the [`Axis`], so at most about half of them remain.
const THINNED_SPACING: f64 = 2.0 / MOST_SAMPLES as f64;
/// A gap shows in a plot if it is wider than this share of the [`Axis`].
const WIDEST_UNSEEN_GAP: f64 = 1.0 / 64.0;
/// A gap of more doublings than this is split on the logarithmic scale, and any other on the linear one.
const MOST_LINEAR_DOUBLINGS: f64 = 3.0;
/// The growth exponent is measured over this many doublings of the generation.
const SLOPE_DOUBLINGS: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Sample {
    pub generation: BigUint,
    pub population: BigUint,
    /// The base-2 logarithms of the generation and the population, which fit in an `f64` however large those are.
    pub logs: [f64; 2],
}

impl Sample {
    fn generation_log2(&self) -> f64 {
        self.logs[0]
    }

    fn population_log2(&self) -> f64 {
        self.logs[1]
    }
}

/// A time axis halfway between a linear and a logarithmic one, so that one set of samples suits both plots.
struct Axis {
    first_generation: BigUint,
    length_log2: f64,
}

impl Axis {
    fn covering(samples: &[Sample]) -> Option<Self> {
        let first_generation = samples.first()?.generation.clone();
        let length_log2 = log2(&(&samples.last()?.generation - &first_generation)).max(1.0);
        Some(Self { first_generation, length_log2 })
    }

    /// Where a sample lies, from 0 to 1.
    fn position(&self, sample: &Sample) -> f64 {
        let elapsed_log2 = log2(&(&sample.generation - &self.first_generation));
        let linear = (elapsed_log2 - self.length_log2).exp2();
        let logarithmic = elapsed_log2.max(0.0) / self.length_log2;
        (linear + logarithmic) / 2.0
    }

    /// A generation about halfway between two samples.
    fn between(&self, earlier: &Sample, later: &Sample) -> BigUint {
        let low = &earlier.generation - &self.first_generation;
        let high = &later.generation - &self.first_generation;
        let low_log2 = log2(&low).max(0.0);
        let high_log2 = log2(&high);
        let middle = if high_log2 - low_log2 > MOST_LINEAR_DOUBLINGS {
            // A power of two is the quickest to reach.
            exp2(((low_log2 + high_log2) / 2.0).round())
        } else {
            (low + high) / 2u8
        };
        &self.first_generation + middle
    }
}

/// Populations, in order of generation.
#[derive(Clone, Debug, Default)]
pub struct Series(Vec<Sample>);

impl Series {
    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        let logs = [log2(generation), log2(&population)];
        let sample = Sample { generation: generation.clone(), population, logs };
        match self.0.binary_search_by(|sample| sample.generation.cmp(generation)) {
            Ok(at) => self.0[at] = sample,
            Err(at) => self.0.insert(at, sample),
        }
        if self.0.len() > MOST_SAMPLES {
            self.thin_out();
        }
    }

    /// Drops the samples that lie close after another. The last one always stays.
    fn thin_out(&mut self) {
        let Some(axis) = Axis::covering(&self.0) else { return };
        let last = self.0.pop();
        let mut kept_position = f64::NEG_INFINITY;
        self.0.retain(|sample| {
            let position = axis.position(sample);
            let keep = position - kept_position > THINNED_SPACING;
            if keep {
                kept_position = position;
            }
            keep
        });
        self.0.extend(last);
    }

    /// Forgets the samples from `generation` on, which an edit has made untrue.
    pub fn forget_from(&mut self, generation: &BigUint) {
        self.0.retain(|sample| sample.generation < *generation);
    }

    /// A generation to sample, if a jump has left a gap that would show in a plot.
    pub fn widest_gap(&self) -> Option<BigUint> {
        let axis = Axis::covering(&self.0)?;
        let mut widest = None;
        let mut greatest_width = WIDEST_UNSEEN_GAP;
        for (earlier, later) in self.0.iter().zip(&self.0[1..]) {
            if &earlier.generation + 1u8 == later.generation {
                continue;
            }
            let width = axis.position(later) - axis.position(earlier);
            if width > WIDEST_UNSEEN_GAP && width >= greatest_width {
                widest = Some((earlier, later));
                greatest_width = width;
            }
        }
        widest.map(|(earlier, later)| axis.between(earlier, later))
    }

    /// The slope at the end of the log-log plot: 1 for a gun, 2 for a breeder.
    pub fn growth_exponent(&self) -> Option<f64> {
        let last = self.0.last()?;
        let start_log2 = last.generation_log2() - SLOPE_DOUBLINGS;
        let earlier = self.0.iter().rfind(|sample| sample.generation_log2() <= start_log2)?;
        let rise = last.population_log2() - earlier.population_log2();
        let run = last.generation_log2() - earlier.generation_log2();
        // Neither generation 0 nor a population of 0 has a finite logarithm.
        (rise.is_finite() && run.is_finite()).then(|| rise / run)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "generation,population")?;
        for sample in &self.0 {
            writeln!(out, "{},{}", sample.generation, sample.population)?;
        }
        Ok(())
    }
}
