//! Guessing, from the populations that Hyperspeed passes, that a pattern has settled.

use num_bigint::BigUint;

use crate::objects::{FEWEST_PERIODS, least_period};

/// The populations after the latest steps, this many of them, must repeat. Doubling steps soon come round to the same
/// phases of the usual oscillators.
const WATCHED_STEPS: usize = 12;
/// Only steps that are at least this many binary digits long are watched.
const SHORTEST_STEP_BITS: u64 = 14;

/// Watches the population during one run of doubling steps. What it says is no proof.
#[derive(Default)]
pub struct SettlingWatch {
    populations: Vec<BigUint>,
}

impl SettlingWatch {
    fn repeats(&self) -> bool {
        self.populations.len() == WATCHED_STEPS
            && least_period(&self.populations) * FEWEST_PERIODS <= WATCHED_STEPS
    }

    /// Notes the population after a step. Returns true once, when a living pattern first seems to have settled.
    pub fn has_just_settled(&mut self, step: &BigUint, population: &BigUint) -> bool {
        if step.bits() < SHORTEST_STEP_BITS || self.repeats() {
            return false;
        }
        if self.populations.len() == WATCHED_STEPS {
            self.populations.remove(0);
        }
        self.populations.push(population.clone());
        self.repeats() && *population != BigUint::ZERO
    }
}
