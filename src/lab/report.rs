//! A census and a search as JSON and as plain text. Numbers in JSON are strings, as in every command.

use serde::Serialize;

use super::census::Ash;
use super::fate::Species;
use super::search::Search;
use super::tally::Tally;
use crate::count::{brief, grouped};

pub const UNCLASSIFIED: &str = "unclassified";

#[derive(Serialize)]
struct Object {
    apgcode: Option<String>,
    name: Option<&'static str>,
    count: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
}

impl Object {
    fn new(species: Option<&Species>, count: u64, seed: Option<u64>) -> Self {
        Self {
            apgcode: species.map(|species| species.apgcode.to_string()),
            name: species.map_or(Some(UNCLASSIFIED), |species| species.name),
            count: count.to_string(),
            seed: seed.map(|seed| seed.to_string()),
        }
    }
}

/// A line for each object, in columns.
fn table(objects: &[Object]) -> Vec<String> {
    let widest = |width: fn(&Object) -> usize| objects.iter().map(width).max().unwrap_or(0);
    let count_width = widest(|object| object.count.len());
    let name_width = widest(|object| object.name.unwrap_or_default().len());
    let line = |Object { apgcode, name, count, seed }: &Object| {
        let name = name.unwrap_or_default();
        let apgcode = apgcode.as_deref().unwrap_or_default();
        let seed = seed.as_ref().map(|seed| format!("  (seed {seed})")).unwrap_or_default();
        format!("{count:>count_width$}  {name:name_width$}  {apgcode}{seed}").trim_end().to_owned()
    };
    objects.iter().map(line).collect()
}

#[derive(Serialize)]
pub struct CensusReport {
    objects: Vec<Object>,
    settled: bool,
    generation: String,
    #[serde(skip)]
    summary: String,
}

impl Ash {
    pub fn summary(&self) -> String {
        let generation = brief(&self.state.generation);
        match (self.is_settled, self.entries.is_empty()) {
            (true, true) => format!("Nothing lives at generation {generation}."),
            (true, false) => format!("It has settled by generation {generation}."),
            (false, _) => {
                format!("It has not settled by generation {generation}. This is what there is then.")
            }
        }
    }
}

impl CensusReport {
    pub fn of(ash: &Ash) -> Self {
        let objects = ash
            .entries
            .iter()
            .map(|entry| Object::new(entry.species.as_deref(), entry.copies.len() as u64, None));
        Self {
            objects: objects.collect(),
            settled: ash.is_settled,
            generation: ash.state.generation.to_string(),
            summary: ash.summary(),
        }
    }

    pub fn text(&self) -> String {
        [vec![self.summary.clone()], table(&self.objects)].concat().join("\n")
    }
}

#[derive(Serialize)]
struct LongLived {
    generations: String,
    seed: String,
}

#[derive(Serialize)]
pub struct SearchReport {
    objects: Vec<Object>,
    rule: String,
    symmetry: String,
    size: String,
    density: String,
    seed: String,
    soups: String,
    exploded: String,
    unsettled: String,
    unsettled_seeds: Vec<String>,
    longest_lived: Vec<LongLived>,
    #[serde(skip)]
    summary: String,
}

impl SearchReport {
    pub fn of(search: &Search, tally: &Tally) -> Self {
        let Search { rule, recipe, .. } = search;
        let finds = tally.finds();
        let objects = finds.iter().map(|find| Object::new(Some(&find.species), find.count, Some(find.seed)));
        let longest_lived = tally
            .longest_lived
            .iter()
            .map(|soup| LongLived { generations: soup.generations.to_string(), seed: soup.seed.to_string() });
        Self {
            objects: objects.collect(),
            rule: rule.to_string(),
            symmetry: recipe.symmetry.to_string(),
            size: recipe.size.to_string(),
            density: recipe.percent.to_string(),
            seed: recipe.seed.to_string(),
            soups: tally.soups.to_string(),
            exploded: tally.exploded.to_string(),
            unsettled: tally.unsettled.to_string(),
            unsettled_seeds: tally.unsettled_seeds.iter().map(u64::to_string).collect(),
            longest_lived: longest_lived.collect(),
            summary: format!("Soups: {}, under {rule}, from {recipe}", grouped(&tally.soups.into())),
        }
    }

    pub fn text(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        lines.extend(table(&self.objects));
        for LongLived { generations, seed } in &self.longest_lived {
            lines.push(format!("Seed {seed} lives for about {generations} generations"));
        }
        if !self.unsettled_seeds.is_empty() {
            let seeds = self.unsettled_seeds.join(", ");
            lines.push(format!("Skipped, as still changing: {} (seeds {seeds})", self.unsettled));
        }
        if self.exploded != "0" {
            lines.push(format!("Skipped, as exploding: {}", self.exploded));
        }
        lines.join("\n")
    }
}
