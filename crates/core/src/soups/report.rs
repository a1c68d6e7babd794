//! A search as JSON and as plain text. Numbers in JSON are strings, as in every command.

use serde::Serialize;

use super::search::Search;
use super::tally::Tally;
use crate::count::grouped;
use crate::objects::{ListedObject, listing_lines};

#[derive(Serialize)]
struct LongLived {
    generations: String,
    seed: String,
}

#[derive(Serialize)]
pub struct SearchReport {
    objects: Vec<ListedObject>,
    rule: String,
    symmetry: String,
    size: String,
    density: String,
    seed: String,
    soups: String,
    exploded: String,
    unsettled: String,
    exploded_seeds: Vec<String>,
    unsettled_seeds: Vec<String>,
    longest_lived: Vec<LongLived>,
    #[serde(skip)]
    summary: String,
}

impl SearchReport {
    pub fn of(search: &Search, tally: &Tally) -> Self {
        let rule = &search.rule;
        let recipe = search.first_recipe();
        let finds = tally.finds();
        let objects =
            finds.iter().map(|find| ListedObject::new(Some(&find.species), find.count, Some(find.seed)));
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
            exploded_seeds: tally.exploded_seeds.iter().map(u64::to_string).collect(),
            unsettled_seeds: tally.unsettled_seeds.iter().map(u64::to_string).collect(),
            longest_lived: longest_lived.collect(),
            summary: format!("Soups: {}, under {rule}, from {recipe}", grouped(&tally.soups.into())),
        }
    }

    pub fn text(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        lines.extend(listing_lines(&self.objects));
        for LongLived { generations, seed } in &self.longest_lived {
            lines.push(format!("Seed {seed} lives for about {generations} generations"));
        }
        if !self.unsettled_seeds.is_empty() {
            let seeds = self.unsettled_seeds.join(", ");
            lines.push(format!("Skipped, as still changing: {} (seeds {seeds})", self.unsettled));
        }
        if self.exploded != "0" {
            let seeds = self.exploded_seeds.join(", ");
            lines.push(format!("Skipped, as exploding: {} (seeds {seeds})", self.exploded));
        }
        lines.join("\n")
    }
}
