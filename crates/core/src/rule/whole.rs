//! A rule as the rest of the program has it: its definition, and its grid.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::definition::Definition;
use super::grid::Grid;
use super::icons::Rgb;
use super::law::Law;
use super::law::table::{self, Table, bit};
use super::look::Look;
use super::lookup::RulePlaces;
use super::notation::hensel::Transition;
use super::notation::{self, hensel, marked};
use super::text::RuleText;
use crate::error::{Error, Result, quoted};
use crate::options::Options;

/// A rule and the grid that it runs on. The default is Life on the unbounded plane.
///
/// Parse one from any common notation, or from the name of one that is built in; it displays in canonical
/// form. [`Rule::find`] looks in `.rule` files too.
///
/// ```
/// # use lightcone_core::rule::Rule;
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lightcone_core::error::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rule {
    definition: Arc<Definition>,
    grid: Option<Grid>,
}

impl Rule {
    /// Parses a rule, whose name may also be that of a `.rule` file: in [`Options::rules`], in the user's own rules
    /// folder, or in an installed Golly's.
    pub fn find(text: &str, options: &Options) -> Result<Self> {
        Self::look_up(text, &RulePlaces::of(options))
    }

    /// How many states a cell can have, from 2 to 256.
    pub fn states(&self) -> usize {
        self.law().states()
    }

    #[doc(hidden)]
    pub fn look_up(text: &str, places: &RulePlaces) -> Result<Self> {
        let refuse = |why: String| Error::Invalid(format!("the rule {} {why}", quoted(text.trim())));
        let without_spaces: String = text.split_whitespace().collect();
        let (name, grid) = without_spaces.split_once(':').unwrap_or((&without_spaces, "P"));
        let mut grid = Grid::parse(grid).map_err(refuse)?;
        let definition = places.define(name).map_err(refuse)?;
        if let (Law::Range(law), Some(grid)) = (&definition.law, &mut grid) {
            grid.fit_to_radius(law.radius).map_err(refuse)?;
        }
        Ok(Self { definition: Arc::new(definition), grid })
    }

    #[doc(hidden)]
    pub fn check_state(&self, state: u8) -> Result<()> {
        if usize::from(state) < self.states() {
            return Ok(());
        }
        Err(Error::Invalid(format!("the rule {self} has no state {state}")))
    }

    #[doc(hidden)]
    pub fn highest_state(&self) -> u8 {
        (self.states() - 1) as u8
    }

    /// All of the rule's states, starting from 0.
    #[doc(hidden)]
    pub fn all_states(&self) -> std::ops::RangeInclusive<u8> {
        0..=self.highest_state()
    }

    #[doc(hidden)]
    pub fn law(&self) -> &Law {
        &self.definition.law
    }

    #[doc(hidden)]
    pub fn look(&self) -> &Look {
        &self.definition.look
    }

    #[doc(hidden)]
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The file that defines this rule, if one does.
    #[doc(hidden)]
    pub fn file(&self) -> Option<&RuleText> {
        self.definition.file.as_ref()
    }

    /// Whether this rule's file is to be saved inside a pattern's file.
    #[doc(hidden)]
    pub fn is_carried(&self) -> bool {
        self.file().is_some_and(|file| file.is_carried)
    }

    /// Returns this rule, marked to be carried inside a pattern's file unless its name alone would find it in `places`.
    #[doc(hidden)]
    pub fn carried_unless_in(&self, places: &RulePlaces) -> Self {
        let Some(file) = self.file() else { return self.clone() };
        if file.is_carried || Self::look_up(&self.to_string(), places).is_ok_and(|found| found == *self) {
            return self.clone();
        }
        let file = Some(RuleText { is_carried: true, ..file.clone() });
        self.redefined(Definition { file, ..Definition::clone(&self.definition) })
    }

    /// Returns this rule on the unbounded plane.
    #[doc(hidden)]
    pub fn unbounded(&self) -> Self {
        Self { grid: None, ..self.clone() }
    }

    fn redefined(&self, definition: Definition) -> Self {
        Self { definition: Arc::new(definition), grid: self.grid.clone() }
    }

    /// Returns this rule with other colours for the states from 1 on.
    #[doc(hidden)]
    pub fn recoloured(&self, colours: Vec<Rgb>) -> Self {
        let look = Look { colours, ..self.look().clone() };
        self.redefined(Definition { look, ..Definition::clone(&self.definition) })
    }

    /// Whether it is a History or Super rule, whose states *mark* the cells of a two-state rule.
    #[doc(hidden)]
    pub fn has_marks(&self) -> bool {
        self.definition.base.is_some()
    }

    /// Whether a cell in this state is part of an object. Everything that asks about objects goes by this.
    #[doc(hidden)]
    pub fn is_alive(&self, state: u8) -> bool {
        if self.has_marks() { state % 2 == 1 } else { state != 0 }
    }

    /// Returns the [`bit`]s of the neighbours that a wall kills, or `None` if the rule has no walls.
    #[doc(hidden)]
    pub fn neighbours_of_a_wall(&self) -> Option<usize> {
        Some(self.definition.base.as_ref()?.neighbours)
    }

    /// Returns the two-state rule that the live cells of a History or Super rule follow. Any other rule
    /// is returned unchanged.
    #[doc(hidden)]
    pub fn without_marks(&self) -> Self {
        match &self.definition.base {
            Some(base) => self.redefined(Definition::two_state(base.clone())),
            None => self.clone(),
        }
    }

    /// Returns the least and the greatest isotropic rule that agree with this one in the neighbourhoods that were
    /// `seen`. Returns `None` unless this rule is two-state and isotropic, on the unbounded plane and without B0.
    #[doc(hidden)]
    pub fn range_over(&self, seen: &Table) -> Option<[String; 2]> {
        let own = notation::parse_two_state(&self.definition.name).ok()?;
        if self.grid.is_some() || own.table.lives(0) {
            return None;
        }
        hensel::range_of_rules(&own, seen)
    }

    /// Lists each case of birth or survival, with whether this rule has it. Returns `None` unless the rule is two-state
    /// and isotropic.
    #[doc(hidden)]
    pub fn transitions(&self) -> Option<Vec<(Transition, bool)>> {
        hensel::transitions_of(
            &notation::parse_two_state(&self.definition.name).ok().filter(|_| self.file().is_none())?,
        )
    }

    /// The rule with the same neighbourhood and grid that has just these [`transitions`](Self::transitions).
    #[doc(hidden)]
    pub fn with_transitions(&self, living: &[Transition]) -> Option<Self> {
        let neighbours = notation::parse_two_state(&self.definition.name).ok()?.neighbours;
        Some(self.redefined(Definition::two_state(hensel::of_transitions(neighbours, living))))
    }

    /// Returns this rule's History form, or `None` unless it has two states and a range of 1.
    #[doc(hidden)]
    pub fn history_form(&self) -> Option<Self> {
        let base = notation::parse_two_state(&self.definition.name).ok()?;
        Some(self.redefined(marked::history(base)))
    }
}

impl Default for Rule {
    fn default() -> Self {
        let life =
            table::Parsed { table: Table::life(), neighbours: bit::NEIGHBOURS, canonical: "B3/S23".into() };
        Self { definition: Arc::new(Definition::two_state(life)), grid: None }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::look_up(text, &RulePlaces::default())
    }
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.definition.name, &self.grid).hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.grid {
            Some(grid) => write!(f, "{}:{grid}", self.definition.name),
            None => f.write_str(&self.definition.name),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
