//! A census as JSON and as plain text. Numbers in JSON are strings, as in every command.

use serde::Serialize;

use super::census::Census;
use crate::count::brief;
use crate::objects::{ListedObject, listing_lines};

#[derive(Serialize)]
pub struct CensusReport {
    objects: Vec<ListedObject>,
    settled: bool,
    generation: String,
    #[serde(skip)]
    summary: String,
}

impl Census {
    pub fn summary(&self) -> String {
        let generation = brief(&self.pattern.generation);
        match (self.is_settled, self.entries.is_empty()) {
            (true, true) => format!("Nothing lives at generation {generation}."),
            (true, false) => format!("It has settled by generation {generation}."),
            (false, _) if self.has_producers() => {
                format!(
                    "By generation {generation} only guns, puffers or rakes go on. What they make is not counted."
                )
            }
            (false, _) => {
                format!("It has not settled by generation {generation}. This is what there is then.")
            }
        }
    }
}

impl CensusReport {
    pub fn of(census: &Census) -> Self {
        let objects = census
            .entries
            .iter()
            .map(|entry| ListedObject::new(entry.species.as_deref(), entry.copies.len() as u64, None));
        Self {
            objects: objects.collect(),
            settled: census.is_settled,
            generation: census.pattern.generation.to_string(),
            summary: census.summary(),
        }
    }

    pub fn text(&self) -> String {
        [vec![self.summary.clone()], listing_lines(&self.objects)].concat().join("\n")
    }
}
