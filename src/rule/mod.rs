//! Rules: their notations, parsed once into a table, and the grids that they run on.
//!
//! The parsers' errors are the ends of sentences, such as "has a sphere that is not square".
//! [`Rule`] puts the rule in front.

mod grid;
mod hensel;
mod map;
mod notation;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use grid::Grid;
pub use notation::NAMED;
pub use table::{Phases, Table, bit};

use crate::error::{Error, Result, quoted};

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
        let without_spaces: String = text.split_whitespace().collect();
        let (name, grid) = match without_spaces.split_once(':') {
            Some((name, grid)) => (name, Grid::parse(grid).map_err(refuse)?),
            None => (without_spaces.as_str(), None),
        };
        let base = notation::parse_base_of_annotated(name);
        let annotated = base.is_some();
        let parsed = match base {
            Some(base) => base,
            None => notation::parse(name).map_err(refuse)?,
        };
        let rule = Self { notation: parsed.canonical, phases: Phases::of(&parsed.table), grid };
        Ok((rule, annotated))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { notation: "B3/S23".into(), phases: Phases::of(&Table::life()), grid: None }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rule, annotated) = Self::parse_annotated(text)?;
        if annotated {
            return Err(Error::Invalid(format!(
                "the rule {} has more than two states; its two-state form is {rule}",
                quoted(text.trim())
            )));
        }
        Ok(rule)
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
