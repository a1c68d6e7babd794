//! Reading a `@TABLE`: three settings, and then variables and transitions.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::sections::{Fault, Section};
use super::symmetry::{Symmetry, places_of};
use crate::error::quoted;
use crate::rule::law::rule_table::RuleTable;

/// With more states than this, a line needs commas or spaces between its entries.
const MOST_STATES_IN_DIGITS: usize = 10;

#[derive(Default)]
struct Settings {
    states: Option<usize>,
    places: Option<&'static [usize]>,
    symmetry: Option<Symmetry>,
}

impl Settings {
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key.to_ascii_lowercase().as_str() {
            "n_states" => {
                let states = value.parse().ok().filter(|states| (2..=256).contains(states));
                self.states = Some(states.ok_or("n_states must be from 2 to 256")?);
            }
            "neighborhood" | "neighbourhood" => {
                let known = "the neighborhoods are vonNeumann, Moore, hexagonal and oneDimensional";
                self.places = Some(places_of(value).ok_or(known)?);
                self.symmetry = None;
            }
            "symmetries" => {
                let ring = self.places.ok_or("the neighborhood must come before the symmetries")?.len() - 1;
                let unknown = || format!("this neighborhood has no symmetry called {}", quoted(value));
                self.symmetry = Some(Symmetry::named(value, ring).ok_or_else(unknown)?);
            }
            _ => return Err(format!("{} is not a setting of a table", quoted(key))),
        }
        Ok(())
    }

    fn reader<'a>(&self) -> Result<Reader<'a>, String> {
        let (Some(states), Some(places), Some(symmetry)) = (self.states, self.places, self.symmetry) else {
            return Err("n_states, neighborhood and symmetries must come first".into());
        };
        let mut reader = Reader {
            table: RuleTable::new(states, places),
            inputs: places.len(),
            symmetry,
            variables: AHashMap::new(),
            sets: Vec::new(),
            set_numbers: AHashMap::new(),
        };
        for state in 0..states {
            reader.number_of(vec![state as u8]);
        }
        Ok(reader)
    }
}

pub fn parse(section: &Section) -> Result<RuleTable, Fault> {
    let mut settings = Settings::default();
    let mut lines = section.lines.iter().filter(|line| !line.before_comment().is_empty()).peekable();
    while let Some(line) = lines.peek()
        && let Some((key, value)) = line.before_comment().split_once(':')
    {
        settings.set(key.trim(), value.trim()).map_err(|cause| line.fault(cause))?;
        lines.next();
    }
    let first = lines.peek().map_or(section.heading, |line| **line);
    let mut reader = settings.reader().map_err(|cause| first.fault(cause))?;
    for line in lines {
        reader.read(line.before_comment()).map_err(|cause| line.fault(cause))?;
    }
    Ok(reader.table)
}

struct Variable {
    /// The variable's states in the order declared, which decides the order of the rows that a line expands to.
    values: Vec<u8>,
    set: u32,
}

struct Reader<'a> {
    table: RuleTable,
    inputs: usize,
    symmetry: Symmetry,
    variables: AHashMap<&'a str, Variable>,
    /// Each distinct set of states, sorted. The set of one state has that state as its number.
    sets: Vec<Vec<u8>>,
    set_numbers: AHashMap<Vec<u8>, u32>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', '=', '{', '}', '[', ']', '(', ')']).filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    fn number_of(&mut self, mut states: Vec<u8>) -> u32 {
        states.sort_unstable();
        *self.set_numbers.entry(states).or_insert_with_key(|states| {
            self.sets.push(states.clone());
            self.sets.len() as u32 - 1
        })
    }

    /// The number of the set that a variable or a state stands for.
    fn set_named(&self, word: &str) -> Result<u32, String> {
        if let Some(variable) = self.variables.get(word) {
            return Ok(variable.set);
        }
        let last = self.table.states as u32 - 1;
        let state = word.parse().ok().filter(|state| *state <= last);
        state.ok_or_else(|| format!("{} is neither a variable nor a state from 0 to {last}", quoted(word)))
    }

    fn read(&mut self, line: &'a str) -> Result<(), String> {
        let mut entries: Vec<&str> = words(line).collect();
        if let [keyword, name, members @ ..] = &entries[..]
            && keyword.eq_ignore_ascii_case("var")
        {
            return self.declare(name, members);
        }
        if let [digits] = entries[..]
            && self.table.states <= MOST_STATES_IN_DIGITS
        {
            entries = digits.split_inclusive(|_| true).collect();
        }
        match entries.get(..=self.inputs) {
            Some(entries) => self.expand(entries),
            None => Err(format!("a transition needs {} inputs and an output", self.inputs)),
        }
    }

    fn declare(&mut self, name: &'a str, members: &[&str]) -> Result<(), String> {
        let mut values = Vec::new();
        let mut is_member = [false; 256];
        for member in members {
            let states = match self.variables.get(member) {
                Some(variable) => &variable.values,
                None => &self.sets[self.set_named(member)? as usize],
            };
            values.extend(
                states.iter().filter(|state| !std::mem::replace(&mut is_member[usize::from(**state)], true)),
            );
        }
        if values.is_empty() {
            return Err("a variable needs at least one state".into());
        }
        let set = self.number_of(values.clone());
        self.variables.insert(name, Variable { values, set });
        Ok(())
    }

    /// Adds a row for each way to bind the variables that occur twice, and for each symmetric image of that.
    fn expand(&mut self, entries: &[&str]) -> Result<(), String> {
        let mut sets = entries.iter().map(|entry| self.set_named(entry)).collect::<Result<Vec<u32>, _>>()?;
        let occurs_twice = |entry: &str| entries.iter().filter(|other| **other == entry).count() > 1;
        // The name that sorts first varies fastest.
        let bound: BTreeMap<&str, &[u8]> = entries
            .iter()
            .filter_map(|entry| Some((*entry, &self.variables.get(entry)?.values[..])))
            .filter(|(name, _)| occurs_twice(name))
            .collect();
        let output = entries[self.inputs];
        if !bound.contains_key(output) && self.sets[sets[self.inputs] as usize].len() > 1 {
            return Err(format!("the output {} is a variable that no input binds", quoted(output)));
        }
        let most_rows = self.table.most_rows();
        let too_large = || format!("here the table expands past its limit of {most_rows} transitions");
        let bindings = bound.values().fold(1usize, |count, values| count.saturating_mul(values.len()));
        if bindings > most_rows {
            return Err(too_large());
        }
        for mut binding in 0..bindings {
            for (name, values) in &bound {
                let value = values[binding % values.len()];
                binding /= values.len();
                for (set, _) in sets.iter_mut().zip(entries).filter(|(_, entry)| *entry == name) {
                    *set = value.into();
                }
            }
            let output = self.sets[sets[self.inputs] as usize][0];
            self.symmetry.each_image(&sets[1..self.inputs], |ring| {
                if self.table.rows() == most_rows {
                    return Err(too_large());
                }
                let inputs = sets[..1].iter().chain(ring).map(|set| &self.sets[*set as usize][..]);
                self.table.add_row(inputs, output);
                Ok(())
            })?;
        }
        Ok(())
    }
}
