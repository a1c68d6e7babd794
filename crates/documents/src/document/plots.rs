//! What a document's plots show: its population over time, and what its last steps cost.

use std::collections::VecDeque;
use std::time::Instant;

use lightcone_core::analysis::{Series, StepCost};
use lightcone_core::engine::{Engine, WorkCounts};
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Store;

/// How many steps the plot of the engine's work goes back.
const STEPS_SHOWN: usize = 300;

#[derive(Clone, Default)]
pub struct Plots {
    pub populations: Series,
    pub costs: VecDeque<StepCost>,
}

/// The clock and the engine's counters, before a step.
pub struct Meter {
    began: Instant,
    counts: WorkCounts,
    collections: u64,
}

impl Meter {
    pub fn start(engine: &Engine, store: &Store) -> Self {
        Self { began: Instant::now(), counts: engine.counts(), collections: store.usage().collections }
    }
}

impl Plots {
    pub fn sample(&mut self, pattern: &Pattern) {
        self.populations.record(&pattern.generation, pattern.plane.population());
    }

    pub fn record_step(&mut self, before: &Meter, engine: &Engine, store: &Store) {
        let usage = store.usage();
        let asked = (engine.counts().asked - before.counts.asked) as f64;
        let computed = (engine.counts().computed - before.counts.computed) as f64;
        self.costs.push_back(StepCost {
            number: self.costs.back().map_or(1, |last| last.number + 1),
            seconds: before.began.elapsed().as_secs_f64(),
            squares: usage.squares,
            bytes: usage.bytes,
            hit_rate: (asked > 0.0).then(|| (1.0 - computed / asked).max(0.0)),
            collected: usage.collections > before.collections,
        });
        if self.costs.len() > STEPS_SHOWN {
            self.costs.pop_front();
        }
    }
}
