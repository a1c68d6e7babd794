//! Measuring how many generations pass in a second.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use lightcone_core::geom::log2;
use num_bigint::BigUint;

const AVERAGED_OVER: Duration = Duration::from_secs(1);

struct Lap {
    time: Instant,
    generation: BigUint,
}

#[derive(Default)]
pub struct Speedometer {
    laps: VecDeque<Lap>,
}

impl Speedometer {
    pub fn record(&mut self, time: Instant, generation: BigUint) {
        self.laps.push_back(Lap { time, generation });
        // Two always stay, so that steps longer than the average's span still give a speed.
        while self.laps.len() > 2 && self.laps[0].time.elapsed() > AVERAGED_OVER {
            self.laps.pop_front();
        }
    }

    /// The base-2 logarithm of the generations a second.
    pub fn speed_log2(&self) -> Option<f64> {
        let (first, last) = (self.laps.front()?, self.laps.back()?);
        let seconds = (last.time - first.time).as_secs_f64();
        (first.generation < last.generation)
            .then(|| log2(&(&last.generation - &first.generation)) - seconds.log2())
    }
}
