//! Rules: their notations, parsed once into a table, and the grids that they run on.

mod grid;
mod hensel;
mod map;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use grid::Grid;
pub use table::{Phases, Table, bit};

use crate::error::{Error, Result, quoted};

/// Well-known rules. Their names are accepted wherever a rule is.
pub const NAMED: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Replicator", "B1357/S1357"),
    ("Diamoeba", "B35678/S5678"),
    ("Morley", "B368/S245"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Maze", "B3/S12345"),
    ("Coral", "B3/S45678"),
    ("Anneal", "B4678/S35678"),
    ("Pedestrian Life", "B38/S23"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
];

/// A two-state rule and the grid that it runs on. The default is Life on the unbounded plane.
///
/// Parse one from any common notation; it displays in canonical form.
///
/// ```
/// let rule: lightcone::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lightcone::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Canonical, without the grid.
    notation: String,
    phases: Phases,
    grid: Option<Grid>,
}

impl Rule {
    /// The tables that step the stored cells.
    pub(crate) fn phases(&self) -> &Phases {
        &self.phases
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The same rule on the unbounded plane.
    pub(crate) fn unbounded(&self) -> Self {
        Self { grid: None, ..self.clone() }
    }

    /// Parses a file's rule. The flag says that it was a History or Super rule, whose odd
    /// states are the live cells of the rule returned.
    pub(crate) fn parse_annotated(text: &str) -> Result<(Self, bool)> {
        let refuse = |why: String| Error::Invalid(format!("the rule {} {why}", quoted(text.trim())));
        let packed: String = text.split_whitespace().collect();
        let (name, grid) = match packed.split_once(':') {
            Some((name, grid)) => (name, Grid::parse(grid).map_err(refuse)?),
            None => (packed.as_str(), None),
        };
        let lower = name.to_ascii_lowercase();
        let base = ["history", "super"].iter().find_map(|suffix| lower.strip_suffix(suffix));
        let reduced = base.and_then(|base| parse_table(&name[..base.len()]).ok());
        let annotated = reduced.is_some();
        let (table, notation) = reduced.map_or_else(|| parse_table(name), Ok).map_err(refuse)?;
        Ok((Self { notation, phases: Phases::of(&table), grid }, annotated))
    }
}

/// A rule's table and canonical spelling, or the end of a sentence that says why it has none.
fn parse_table(name: &str) -> Result<(Table, String), String> {
    let lower = name.to_ascii_lowercase();
    let key = |name: &str| name.to_lowercase().replace('&', "and").replace([' ', '\''], "");
    let wanted = match key(name).as_str() {
        "conway" | "conwayslife" | "conwaylife" => "life".into(),
        other => other.to_owned(),
    };
    if let Some((_, notation)) = NAMED.iter().find(|(name, _)| key(name) == wanted) {
        return parse_table(notation);
    }
    let numbered =
        |letter| lower.strip_prefix(letter).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if lower.starts_with("map") {
        map::parse(&name[3..])
    } else if let Some(number) = numbered('w') {
        wolfram(number)
    } else if numbered('r').is_some() && lower.contains(',') {
        Err("is a Larger than Life rule; only two-state rules of range 1 can be run".into())
    } else if lower.matches(['/', '_']).count() > 1 {
        Err("is a Generations rule; only two-state rules can be run".into())
    } else if lower.contains(|c: char| c.is_ascii_digit() || c == '/') || lower == "bs" {
        hensel::parse(&lower)
    } else {
        Err("is not a known two-state rule; write one as B3/S23".into())
    }
}

/// A one-dimensional rule that prints its history downward: live cells stay alive.
fn wolfram(number: &str) -> Result<(Table, String), String> {
    let number = number.parse::<u8>().ok().filter(|number| number.is_multiple_of(2));
    let number = number.ok_or("needs an even number from 0 to 254 after the W")?;
    let table = Table::from_fn(|cells| cells & bit::C != 0 || number >> (cells >> 6) & 1 == 1);
    Ok((table, format!("W{number}")))
}

impl Default for Rule {
    fn default() -> Self {
        Self { notation: "B3/S23".into(), phases: Phases::of(&Table::life()), grid: None }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::parse_annotated(text)? {
            (rule, false) => Ok(rule),
            (rule, true) => Err(Error::Invalid(format!(
                "the rule {} has more than two states; its two-state form is {rule}",
                quoted(text.trim())
            ))),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.grid {
            Some(grid) => write!(f, "{}:{grid}", self.notation),
            None => f.write_str(&self.notation),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
