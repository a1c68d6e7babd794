//! What a range of soups has left. The tallies of two ranges add up to that of both.

use std::cmp::Reverse;
use std::sync::Arc;

use ahash::AHashMap;

use super::runner::Fate;
use crate::objects::{Cluster, Species};

/// A tally lists at most this many soups of each kind: the longest-lived, the exploded and the unsettled.
const LISTED_SOUPS: usize = 10;

#[derive(Clone)]
pub struct Find {
    pub species: Arc<Species>,
    pub count: u64,
    /// The seed of the first soup that made one.
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Lifespan {
    pub generations: u64,
    pub seed: u64,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub soups: u64,
    /// How many soups exploded. Their objects are not counted.
    pub exploded: u64,
    /// How many soups did not settle in time. Their objects are not counted.
    pub unsettled: u64,
    /// The seeds of the first few soups that exploded.
    pub exploded_seeds: Vec<u64>,
    /// The seeds of the first few soups that did not settle.
    pub unsettled_seeds: Vec<u64>,
    /// The soups that lived longest, with the longest first.
    pub longest_lived: Vec<Lifespan>,
    finds: AHashMap<Arc<str>, Find>,
}

fn keep_first(seeds: &mut Vec<u64>, more: impl IntoIterator<Item = u64>) {
    seeds.extend(more);
    seeds.sort_unstable();
    seeds.truncate(LISTED_SOUPS);
}

impl Tally {
    /// Counts one more soup. The order in which soups and tallies are added makes no difference.
    pub fn add(&mut self, seed: u64, outcome: &Fate) {
        self.soups += 1;
        match outcome {
            Fate::Exploded => {
                self.exploded += 1;
                keep_first(&mut self.exploded_seeds, [seed]);
            }
            Fate::Unsettled => {
                self.unsettled += 1;
                keep_first(&mut self.unsettled_seeds, [seed]);
            }
            Fate::Growing(clusters) => self.add_clusters(clusters, seed),
            Fate::Settled { clusters, lifespan } => {
                self.add_clusters(clusters, seed);
                self.add_lifespan(Lifespan { generations: *lifespan, seed });
            }
        }
    }

    /// Whether so many soups have exploded that a search of this rule will find little.
    pub fn is_explosive(&self) -> bool {
        const FEWEST_SOUPS: u64 = 4;
        self.soups >= FEWEST_SOUPS && 2 * self.exploded > self.soups
    }

    fn add_clusters(&mut self, clusters: &[Cluster], seed: u64) {
        for (species, _) in clusters.iter().flat_map(|cluster| cluster.objects()) {
            self.add_objects(species, 1, seed);
        }
    }

    pub fn append(&mut self, later: Self) {
        self.soups += later.soups;
        self.exploded += later.exploded;
        self.unsettled += later.unsettled;
        keep_first(&mut self.exploded_seeds, later.exploded_seeds);
        keep_first(&mut self.unsettled_seeds, later.unsettled_seeds);
        for lifespan in later.longest_lived {
            self.add_lifespan(lifespan);
        }
        for find in later.finds.values() {
            self.add_objects(&find.species, find.count, find.seed);
        }
    }

    pub(super) fn add_objects(&mut self, species: &Arc<Species>, count: u64, seed: u64) {
        if let Some(find) = self.finds.get_mut(&species.apgcode) {
            find.count = find.count.saturating_add(count);
            if seed < find.seed {
                find.seed = seed;
                find.species = species.clone();
            }
        } else {
            self.finds.insert(species.apgcode.clone(), Find { species: species.clone(), count, seed });
        }
    }

    fn add_lifespan(&mut self, lifespan: Lifespan) {
        let order = |soup: &Lifespan| (Reverse(soup.generations), soup.seed);
        let rank = self.longest_lived.partition_point(|other| order(other) <= order(&lifespan));
        self.longest_lived.insert(rank, lifespan);
        self.longest_lived.truncate(LISTED_SOUPS);
    }

    /// Returns all that was found, with the commonest first.
    pub fn finds(&self) -> Vec<Find> {
        let mut finds: Vec<Find> = self.finds.values().cloned().collect();
        finds.sort_unstable_by_key(|find| (Reverse(find.count), find.species.apgcode.clone()));
        finds
    }
}
