//! Objects with their counts, as a census and a search list them in JSON and in plain text.

use serde::Serialize;

use super::species::Species;

pub const UNCLASSIFIED: &str = "unclassified";

#[derive(Serialize)]
pub struct ListedObject {
    apgcode: Option<String>,
    name: Option<&'static str>,
    /// What kind of thing it is, in words.
    description: Option<String>,
    #[serde(skip)]
    title: String,
    count: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
}

impl ListedObject {
    pub fn new(species: Option<&Species>, count: u64, seed: Option<u64>) -> Self {
        Self {
            apgcode: species.map(|species| species.apgcode.to_string()),
            name: species.map_or(Some(UNCLASSIFIED), |species| species.name),
            description: species.map(Species::description),
            title: species.map_or(UNCLASSIFIED.into(), Species::title),
            count: count.to_string(),
            seed: seed.map(|seed| seed.to_string()),
        }
    }
}

/// Returns a line for each object, in columns.
pub fn listing_lines(objects: &[ListedObject]) -> Vec<String> {
    let widest = |width: fn(&ListedObject) -> usize| objects.iter().map(width).max().unwrap_or(0);
    let count_width = widest(|object| object.count.len());
    let name_width = widest(|object| object.title.len());
    let line = |ListedObject { apgcode, title, count, seed, .. }: &ListedObject| {
        let apgcode = apgcode.as_deref().unwrap_or_default();
        let seed = seed.as_ref().map(|seed| format!("  (seed {seed})")).unwrap_or_default();
        format!("{count:>count_width$}  {title:name_width$}  {apgcode}{seed}").trim_end().to_owned()
    };
    objects.iter().map(line).collect()
}
