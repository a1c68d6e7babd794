//! A tally as a file, from which a search carries on. `docs/formats.md` describes it.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::recipe::{LARGEST_SOUP, Recipe};
use super::tally::{Find, Lifespan, Tally};
use crate::draft::{Draft, end_of_links};
use crate::error::{Error, Result, plain};
use crate::geom::Cell;
use crate::objects::{ProducerKind, Species, known_name};
use crate::rule::Rule;

const VERSION: u64 = 1;
/// A file's counts must be below this, so that adding them cannot overflow. `FURTHEST_CELL` likewise limits
/// coordinates.
const LARGEST_COUNT: u64 = 1 << 56;
const FURTHEST_CELL: u64 = 1 << 32;
/// A soup would be skipped as exploding long before it left this many more objects than it had cells.
const MOST_OBJECTS_OF_A_SOUP: u64 = 1 << 20;

/// The tally of some ranges of seeds, of which no two overlap.
#[derive(Clone, Default)]
pub struct SavedTally {
    pub seeds: Vec<Range<u64>>,
    pub tally: Tally,
}

/// What two tallies must share to be added up.
#[derive(PartialEq, Serialize, Deserialize)]
struct Subject {
    rule: String,
    /// A hash of the rule's file, if it has one, since that may be edited.
    table: Option<String>,
    symmetry: String,
    size: u16,
    density: u8,
}

#[derive(Serialize, Deserialize)]
struct StoredFind {
    apgcode: String,
    name: Option<String>,
    count: u64,
    seed: u64,
    engine: Option<ProducerKind>,
    period: usize,
    shift: [i64; 2],
    cells: Vec<[i64; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    #[serde(flatten)]
    subject: Subject,
    seeds: Vec<Range<u64>>,
    exploded: u64,
    unsettled: u64,
    exploded_seeds: Vec<u64>,
    unsettled_seeds: Vec<u64>,
    longest_lived: Vec<Lifespan>,
    objects: Vec<StoredFind>,
}

impl Stored {
    fn read(path: &Path) -> Result<Self> {
        let json: serde_json::Value =
            serde_json::from_reader(BufReader::new(File::open(path)?)).map_err(damaged)?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(Error::Invalid("it is a tally from a newer release of lightcone".into()));
        }
        let stored: Self = serde_json::from_value(json).map_err(damaged)?;
        stored.fault().map_or(Ok(stored), |fault| Err(damaged(fault)))
    }

    /// Returns the reason why no search could have written this tally, if there is one.
    fn fault(&self) -> Option<&'static str> {
        let Subject { size, density, .. } = self.subject;
        if !(2..=LARGEST_SOUP).contains(&size) || !(1..=100).contains(&density) {
            return Some("no soup has its size and density");
        }
        if self.seeds.iter().any(|seeds| seeds.start > seeds.end) {
            return Some("a range of seeds runs backwards");
        }
        let soups =
            self.seeds.iter().fold(0u64, |soups, seeds| soups.saturating_add(seeds.end - seeds.start));
        let Some(counted) = soups.checked_sub(self.exploded.saturating_add(self.unsettled)) else {
            return Some("it has skipped more soups than it has run");
        };
        let lists = [
            (self.exploded_seeds.len(), self.exploded),
            (self.unsettled_seeds.len(), self.unsettled),
            (self.longest_lived.len(), counted),
        ];
        if lists.iter().any(|&(listed, all)| listed as u64 > all) {
            return Some("it lists more soups than it counts");
        }
        let skipped = self.exploded_seeds.iter().chain(&self.unsettled_seeds).copied();
        let long_lived = self.longest_lived.iter().map(|soup| soup.seed);
        let mut named = skipped.chain(long_lived).chain(self.objects.iter().map(|find| find.seed));
        if named.any(|seed| !self.seeds.iter().any(|seeds| seeds.contains(&seed))) {
            return Some("it names a seed that is outside its ranges");
        }
        if self.objects.iter().map(|find| &find.apgcode).collect::<HashSet<_>>().len() < self.objects.len() {
            return Some("it lists an object twice");
        }
        let most = counted.saturating_mul(MOST_OBJECTS_OF_A_SOUP + u64::from(size).pow(2));
        let is_possible = |find: &StoredFind| find.is_sound() && (1..=most).contains(&find.count);
        (soups >= LARGEST_COUNT || !self.objects.iter().all(is_possible))
            .then_some("it has impossible numbers")
    }
}

/// The name of the rule that the tally in a file is for, and the recipe of its first soup.
pub fn subject_of_tally(path: &Path) -> Result<(String, Recipe)> {
    let Stored { subject, seeds, .. } = Stored::read(path)?;
    let seed = seeds.first().map_or(0, |seeds| seeds.start);
    let recipe =
        Recipe { size: subject.size, percent: subject.density, symmetry: subject.symmetry.parse()?, seed };
    Ok((plain(&subject.rule), recipe))
}

impl Subject {
    fn of(rule: &Rule, recipe: &Recipe) -> Self {
        Self {
            rule: rule.to_string(),
            table: rule.file().map(|file| format!("{:x}", md5::compute(&*file.text))),
            symmetry: recipe.symmetry.to_string(),
            size: recipe.size,
            density: recipe.percent,
        }
    }
}

impl StoredFind {
    fn of(Find { species, count, seed }: Find) -> Self {
        Self {
            apgcode: species.apgcode.to_string(),
            name: species.name.map(String::from),
            count,
            seed,
            engine: species.producer,
            period: species.period,
            shift: [species.shift.x, species.shift.y],
            cells: species.cells.iter().map(|cell| [cell.x, cell.y]).collect(),
        }
    }

    fn is_sound(&self) -> bool {
        let is_near =
            self.cells.iter().chain([&self.shift]).flatten().all(|at| at.unsigned_abs() < FURTHEST_CELL);
        is_near && !self.cells.is_empty() && self.period > 0 && self.count < LARGEST_COUNT
    }

    fn species(&self) -> Species {
        let cell = |&[x, y]: &[i64; 2]| Cell::new(x, y);
        Species {
            apgcode: plain(&self.apgcode).into(),
            name: self.name.as_deref().and_then(known_name),
            period: self.period,
            shift: cell(&self.shift),
            cells: self.cells.iter().map(cell).collect(),
            producer: self.engine,
            ..Species::default()
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("it is no tally, or is damaged ({})", plain(&cause.to_string())))
}

/// Locks the tally at a path until the returned file is dropped. Two searches that shared a tally would overwrite each
/// other's soups.
pub fn lock_tally(path: &Path) -> Result<File> {
    // A save goes to the file that a link leads to, so the lock belongs beside that.
    let path = end_of_links(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let lock = File::create(path.with_file_name(format!(".{name}.lock")))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Invalid("another search is using this tally".into())),
        // Some file systems have no locks.
        _ => Ok(lock),
    }
}

impl SavedTally {
    /// Returns the seed that follows the tally's first range of seeds.
    pub fn next_seed(&self) -> Option<u64> {
        self.seeds.first().map(|seeds| seeds.end)
    }

    /// Returns the first unbroken range of seeds, at or after `seed`, that the tally does not have.
    pub fn free_from(&self, seed: u64) -> Range<u64> {
        let start = self.seeds.iter().find(|seeds| seeds.contains(&seed)).map_or(seed, |seeds| seeds.end);
        start..self.seeds.iter().map(|seeds| seeds.start).find(|next| *next > start).unwrap_or(u64::MAX)
    }

    /// Adds another tally to this one. It fails if a soup would be counted twice.
    pub fn add(&mut self, other: Self) -> Result<()> {
        let mut all: Vec<_> =
            self.seeds.iter().cloned().chain(other.seeds).filter(|seeds| !seeds.is_empty()).collect();
        all.sort_by_key(|seeds| seeds.start);
        let mut joined: Vec<Range<u64>> = Vec::new();
        for seeds in all {
            match joined.last_mut() {
                Some(last) if last.end > seeds.start => {
                    return Err(Error::Invalid(format!("the soup {} would be counted twice", seeds.start)));
                }
                Some(last) if last.end == seeds.start => last.end = seeds.end,
                _ => joined.push(seeds),
            }
        }
        self.seeds = joined;
        self.tally.append(other.tally);
        Ok(())
    }

    /// Reads a tally from a file. It fails unless the tally is for this rule and recipe, whatever the seed.
    pub fn open(path: &Path, rule: &Rule, recipe: &Recipe) -> Result<Self> {
        let stored = Stored::read(path)?;
        if stored.subject != Subject::of(rule, recipe) {
            let Subject { rule, table, symmetry, size, density } = stored.subject;
            let rule = if table.is_some() { format!("{rule} as its file was then") } else { rule };
            let subject = format!("{rule}, symmetry {symmetry}, size {size} and density {density}%");
            return Err(Error::Invalid(format!("it is the tally of another search: of {}", plain(&subject))));
        }
        let mut saved = Self::default();
        saved.add(Self { seeds: stored.seeds, tally: Tally::default() })?;
        let tally = &mut saved.tally;
        tally.soups = saved.seeds.iter().map(|seeds| seeds.end - seeds.start).sum();
        tally.exploded = stored.exploded;
        tally.unsettled = stored.unsettled;
        tally.exploded_seeds = stored.exploded_seeds;
        tally.unsettled_seeds = stored.unsettled_seeds;
        tally.longest_lived = stored.longest_lived;
        for find in &stored.objects {
            tally.add_objects(&Arc::new(find.species()), find.count, find.seed);
        }
        Ok(saved)
    }

    pub fn save(self, path: &Path, rule: &Rule, recipe: &Recipe) -> Result<()> {
        let Self { seeds, tally } = self;
        let stored = Stored {
            version: VERSION,
            subject: Subject::of(rule, recipe),
            seeds,
            objects: tally.finds().into_iter().map(StoredFind::of).collect(),
            exploded: tally.exploded,
            unsettled: tally.unsettled,
            exploded_seeds: tally.exploded_seeds,
            unsettled_seeds: tally.unsettled_seeds,
            longest_lived: tally.longest_lived,
        };
        Draft::new(path)?.finish(|out| Ok(serde_json::to_writer(out, &stored).map_err(std::io::Error::from)?))
    }
}
